//! Who holds far more than it uses, and what size would do.

use super::accounts::Account;
use super::ledger::Tally;
use super::report::Period;
use crate::cluster::{MEM, to_milli};
use crate::words::{agree, decimal, duration, figure, plural};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

/// A shorter time would miss the peak of the day.
pub const LEAST_SAMPLED_MS: i64 = 86_400_000;
/// Over the peaks of CPU and memory. That of CPU is a mean between two samples, and so hides more.
const HEADROOM: [f64; 2] = [1.5, 1.25];
/// A size is a multiple of these.
const STEPS: [f64; 2] = [0.1, 32.0];
/// A size is advised only if it is no more than this part of the present one.
const WORTH_IT: f64 = 0.5;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sizing {
    /// The largest difference first.
    pub oversized: Vec<Oversized>,
    /// Their differences in CPU and in memory, as numbers of average hosts.
    pub hosts: [f64; 2],
    /// The services that were sampled for long enough, and those that were sampled for less.
    pub judged: usize,
    pub too_brief: usize,
}

/// Amounts are of one instance: CPU, and memory in MiB.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Oversized {
    pub service: String,
    pub framework: String,
    pub instances: f64,
    pub size: [f64; 2],
    pub peak: [f64; 2],
    /// It is the present size where that is not far too large.
    pub advised: [f64; 2],
    pub sampled_ms: i64,
    /// The difference over all instances, in average hosts.
    pub hosts: [f64; 2],
}

#[derive(Default)]
struct Service {
    whole: Tally,
    latest: Tally,
    /// The longest of its accounts, so that those side by side do not add up.
    sampled_ms: f64,
}

impl Sizing {
    /// Jobs are left out, since one run says little of the next.
    pub(super) fn of(accounts: &HashMap<u32, Account>, period: &Period) -> Self {
        let mut services: HashMap<(&str, &str), Service> = HashMap::default();
        if period.ledger.tallies.values().all(|tally| tally.sampled == [0.0; 2]) {
            return Self::default();
        }
        for (number, tally) in &period.ledger.tallies {
            let Some(account) = accounts.get(number).filter(|account| !account.is_job) else { continue };
            let service = services.entry((&account.service, &account.framework)).or_default();
            service.whole.add(tally, 1.0);
            service.latest.add(&period.latest.tallies.get(number).copied().unwrap_or_default(), 1.0);
            service.sampled_ms = service.sampled_ms.max(tally.held_ms * tally.sampled_share());
        }
        let ([cpus, mem, agents], mut sizing) = (period.latest.capacity, Self::default());
        for ((service, framework), Service { whole, latest, sampled_ms }) in services {
            let is_judged = sampled_ms >= LEAST_SAMPLED_MS as f64;
            if sampled_ms == 0.0 || latest.instances <= 0.0 {
                continue;
            }
            *(if is_judged { &mut sizing.judged } else { &mut sizing.too_brief }) += 1;
            let (size, instances) =
                (latest.allocated.map(|sum| sum / latest.instances), latest.instances / period.latest.observed_ms);
            let advised = [0, 1].map(|at| {
                let enough = (whole.peak[at] * HEADROOM[at] / STEPS[at]).ceil().max(1.0) * STEPS[at];
                if enough <= size[at] * WORTH_IT { enough } else { size[at] }
            });
            if is_judged && advised != size {
                let hosts = [(0, cpus), (1, mem)]
                    .map(|(at, all)| if all > 0.0 { (size[at] - advised[at]) * instances * agents / all } else { 0.0 });
                sizing.hosts = [0, 1].map(|at| sizing.hosts[at] + hosts[at]);
                sizing.oversized.push(Oversized {
                    service: service.to_owned(),
                    framework: framework.to_owned(),
                    instances,
                    size,
                    peak: whole.peak,
                    advised,
                    sampled_ms: sampled_ms as i64,
                    hosts,
                });
            }
        }
        let most = |one: &Oversized| one.hosts[0].max(one.hosts[1]);
        sizing.oversized.sort_by(|a, b| most(b).total_cmp(&most(a)).then_with(|| a.service.cmp(&b.service)));
        sizing
    }

    /// `None` if no service was sampled.
    pub fn summary(&self) -> Option<String> {
        let (least, number) = (duration(LEAST_SAMPLED_MS), self.oversized.len());
        let verdict = match (self.judged, number) {
            (0, _) if self.too_brief == 0 => return None,
            (0, _) => {
                return Some(format!(
                    "No size is advised yet, because no service has been sampled for {least} in this range."
                ));
            }
            (judged, 0) => format!(
                "Of {} sampled for {least} or more, none holds far more than it uses.",
                plural(judged, "service")
            ),
            _ => format!(
                "{} {} far more than {}. The difference equals the CPU of {} average hosts, and the memory of {}.",
                plural(number, "service"),
                agree(number, "holds", "hold"),
                agree(number, "it uses", "they use"),
                decimal(self.hosts[0], 1),
                decimal(self.hosts[1], 1)
            ),
        };
        let rest = (self.too_brief > 0).then(|| {
            format!(
                " {} {} sampled too briefly to judge.",
                plural(self.too_brief, "other service"),
                agree(self.too_brief, "was", "were")
            )
        });
        Some(verdict + &rest.unwrap_or_default())
    }
}

/// "0.5 CPU, 256 MiB".
pub fn say_size([cpus, mem]: [f64; 2]) -> String {
    format!("{} CPU, {}", decimal(cpus, 2), figure(MEM, to_milli(mem)))
}
