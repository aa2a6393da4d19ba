use crate::commands::command::Refusal;
use crate::commands::history::History;
use model::cluster::Timestamp;
use model::history::Span;
use model::moment::TypedTime;
use model::usage::{self, Oversized, UsageKey};
use model::words::{csv_line, rfc3339_exact};
use schemars::JsonSchema;
use serde::Serialize;

/// Sum the CPU-hours and GiB-hours in a history
#[derive(clap::Args)]
pub struct Usage {
    /// What to sum by: service, framework, role, or label:KEY as in label:team
    #[arg(long, value_name = "KEY", default_value = "service")]
    pub by: UsageKey,
    /// From this time on: RFC 3339, 03:12 in UTC, or a duration ago such as 7d
    #[arg(long, value_name = "TIME")]
    since: Option<TypedTime>,
    /// Up to this time
    #[arg(long, value_name = "TIME")]
    until: Option<TypedTime>,
}

#[derive(Serialize, JsonSchema)]
pub struct UsageAnswer {
    /// The range, cut to what the history has.
    since: String,
    until: String,
    /// It leaves out the gaps, as all figures do.
    observed_seconds: f64,
    gap_seconds: f64,
    /// Of the same length of time before the range.
    previous_observed_seconds: f64,
    /// Part of it comes from coarser figures than those of each read.
    approximate: bool,
    /// The keys of the commonest labels in the range.
    labels: Vec<String>,
    /// Those that held the most CPU first.
    usage: Vec<UsageLine>,
    /// The services that hold far more than they use, of those that were sampled for a day or more.
    oversized: Vec<OversizedLine>,
}

#[derive(Serialize, JsonSchema)]
struct UsageLine {
    /// In brackets for the tasks that lack the label, or whose role or labels are unknown.
    name: String,
    /// Only a service has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    framework: Option<String>,
    allocated: Hours,
    /// While it was sampled. It is null where agents were not.
    used: Option<Hours>,
    /// The part of its allocation that `used` covers.
    sampled_percent: f64,
    /// Allocated in the period before. It is null if too little of that was observed.
    previous: Option<Hours>,
    /// For each hour observed.
    change_percent: Change,
}

#[derive(Serialize, JsonSchema)]
struct Hours {
    cpu_hours: f64,
    gib_hours: f64,
}

#[derive(Serialize, JsonSchema)]
struct Change {
    cpu: Option<f64>,
    memory: Option<f64>,
}

#[derive(Serialize, JsonSchema)]
struct OversizedLine {
    service: String,
    framework: String,
    instances: f64,
    /// Of one instance, as are the next two.
    size: Size,
    peak: Size,
    advised: Size,
    sampled_seconds: i64,
    /// The difference over all instances, in average hosts.
    hosts: Size,
}

#[derive(Serialize, JsonSchema)]
struct Size {
    cpus: f64,
    mem: f64,
}

/// Sums of fractions end in noise.
fn rounded(value: f64) -> f64 {
    (value * 1e9).round() / 1e9 + 0.0
}

impl Usage {
    pub fn span(&self, now: Timestamp) -> Result<Span, Refusal> {
        History { since: self.since, until: self.until }.span(now)
    }
}

impl From<usage::Hours> for Hours {
    fn from(hours: usage::Hours) -> Self {
        Self { cpu_hours: rounded(hours.cpu), gib_hours: rounded(hours.gib) }
    }
}

impl From<usage::Usage> for UsageAnswer {
    fn from(usage: usage::Usage) -> Self {
        let (seconds, tenths) = (|ms: i64| ms as f64 / 1000.0, |value: f64| (value * 10.0).round() / 10.0 + 0.0);
        let line = |line: usage::UsageLine| UsageLine {
            name: line.name,
            framework: line.framework,
            allocated: line.allocated.into(),
            used: line.used.map(|(used, _)| used.into()),
            sampled_percent: tenths(100.0 * line.sampled_share),
            previous: line.earlier.map(Hours::from),
            change_percent: Change { cpu: line.change[0].map(tenths), memory: line.change[1].map(tenths) },
        };
        let oversized = |one: Oversized| {
            let [size, peak, advised, hosts] = [one.size, one.peak, one.advised, one.hosts]
                .map(|[cpus, mem]| Size { cpus: rounded(cpus), mem: rounded(mem) });
            OversizedLine {
                service: one.service,
                framework: one.framework,
                instances: tenths(one.instances),
                size,
                peak,
                advised,
                sampled_seconds: one.sampled_ms / 1000,
                hosts,
            }
        };
        Self {
            since: rfc3339_exact(usage.span.from),
            until: rfc3339_exact(usage.span.to),
            observed_seconds: seconds(usage.observed_ms),
            gap_seconds: seconds((usage.span.length() - usage.observed_ms).max(0)),
            previous_observed_seconds: seconds(usage.earlier_observed_ms),
            approximate: usage.is_approximate,
            labels: usage.label_keys,
            usage: usage.lines.into_iter().map(line).collect(),
            oversized: usage.sizing.oversized.into_iter().map(oversized).collect(),
        }
    }
}

impl UsageAnswer {
    /// A cell is empty where its figure is unknown.
    pub fn csv(&self) -> String {
        let titles = [
            "name",
            "framework",
            "cpu_hours",
            "gib_hours",
            "used_cpu_hours",
            "used_gib_hours",
            "sampled_percent",
            "previous_cpu_hours",
            "previous_gib_hours",
            "observed_seconds",
            "previous_observed_seconds",
        ];
        let row = |line: &UsageLine| {
            let pair = |hours: Option<&Hours>| [hours.map(|one| one.cpu_hours), hours.map(|one| one.gib_hours)];
            let times = [self.observed_seconds, self.previous_observed_seconds].map(Some);
            let figures = [
                &pair(Some(&line.allocated))[..],
                &pair(line.used.as_ref()),
                &[Some(line.sampled_percent)],
                &pair(line.previous.as_ref()),
                &times,
            ]
            .concat();
            let names = [line.name.clone(), line.framework.clone().unwrap_or_default()];
            csv_line(
                names
                    .into_iter()
                    .chain(figures.into_iter().map(|figure| figure.map(|value| value.to_string()).unwrap_or_default())),
            )
        };
        [csv_line(titles.into_iter().map(str::to_owned))].into_iter().chain(self.usage.iter().map(row)).collect()
    }
}
