//! What both pages of services say.

use itertools::Itertools;
use logic::look::Tone;
use model::findings::{Finding, Severity};
use model::services::{Kind, Service};
use model::words::count;

/// By its worst finding.
pub fn state(service: &Service, trouble: Option<&Finding>) -> (Tone, &'static str) {
    let scheduled = service.scheduled.as_ref();
    match trouble {
        Some(finding) => {
            let tone = match finding.severity {
                Severity::Error => Tone::Bad,
                Severity::Warning => Tone::Warn,
                Severity::Info => Tone::Info,
            };
            (tone, finding.state_of_service())
        }
        None if scheduled.is_some_and(|one| one.backoff_ms.is_some() && one.waiting > Some(0)) => {
            (Tone::Warn, "In backoff")
        }
        None if service.unhealthy > 0 => (Tone::Warn, "Unhealthy"),
        None if scheduled.is_some_and(|one| one.deployment.is_some()) => (Tone::Info, "Deploying"),
        None if !service.knows_running => (Tone::Plain, "Unknown"),
        None if service.wanted() > Some(service.running + service.pending) => (Tone::Info, "Waiting"),
        None if service.pending > 0 => (Tone::Info, "Starting"),
        None if service.running > 0 => (Tone::Good, "Running"),
        None if service.kind == Kind::Job => (Tone::Plain, "Not running"),
        None => (Tone::Plain, "Stopped"),
    }
}

/// "2 in r1, 1 in r2".
pub fn spread(service: &Service) -> String {
    const MOST_NAMED: usize = 4;
    match service.spread.len() {
        ..=MOST_NAMED => service.spread.iter().map(|(place, number)| format!("{number} in {place}")).join(", "),
        places => format!("over {}", count(places)),
    }
}
