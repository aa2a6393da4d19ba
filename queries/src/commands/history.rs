use crate::commands::command::Refusal;
use model::cluster::Timestamp;
use model::history::{Event, Span};
use model::moment::TypedTime;
use model::words::{Sort, rfc3339_exact, utc_exact};
use schemars::JsonSchema;
use serde::Serialize;

/// List the events in a history
#[derive(clap::Args)]
pub struct History {
    /// Only events from this time on: RFC 3339, 03:12 in UTC, or a duration ago such as 15m
    #[arg(long, value_name = "TIME")]
    pub(super) since: Option<TypedTime>,
    /// Only events up to this time
    #[arg(long, value_name = "TIME")]
    pub(super) until: Option<TypedTime>,
}

#[derive(Serialize, JsonSchema)]
pub struct HistoryAnswer {
    /// The oldest first.
    events: Vec<EventLine>,
    /// From the first read to the last. It is null if there has been none.
    recorded: Option<Recorded>,
}

#[derive(Serialize, JsonSchema)]
struct Recorded {
    from: String,
    to: String,
}

#[derive(Serialize, JsonSchema)]
struct EventLine {
    time: String,
    topic: &'static str,
    message: String,
    roles: Vec<String>,
    frameworks: Vec<String>,
    agents: Vec<String>,
}

impl History {
    pub fn span(&self, now: Timestamp) -> Result<Span, Refusal> {
        let from = self.since.map_or(Timestamp::MIN, |time| time.resolve(now));
        let to = self.until.map_or(Timestamp::MAX, |time| time.resolve(now));
        if from > to {
            return Err(Refusal::Invalid(format!(
                "--since is {}, which is after --until, {}",
                utc_exact(from),
                utc_exact(to)
            )));
        }
        Ok(Span { from, to })
    }
}

impl HistoryAnswer {
    pub fn of(recorded: Option<Span>, events: &[Event]) -> Self {
        let line = |event: &Event| {
            let names = |sort| event.names(sort).into_iter().map(str::to_owned).collect();
            EventLine {
                time: rfc3339_exact(event.time),
                topic: event.topic.name(),
                message: event.message.to_string(),
                roles: names(Sort::Role),
                frameworks: names(Sort::Framework),
                agents: names(Sort::Agent),
            }
        };
        let recorded = recorded.map(|span| Recorded { from: rfc3339_exact(span.from), to: rfc3339_exact(span.to) });
        Self { events: events.iter().map(line).collect(), recorded }
    }
}
