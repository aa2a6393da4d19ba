//! The recording `offers`, read again and again with its metrics edited.

use crate::recordings::{files, folder};
use ingest::decode::decode;
use ingest::files::Opener;
use model::cluster::{FrameworkId, OfferCounts};
use model::findings::Finding;
use model::flow::{Figures, Standing};
use model::search::find_framework;
use model::snapshot::{Snapshot, Watch};
use serde_json::{Map, Value};

const START: i64 = 1_800_000_000_000;

struct Watched {
    watch: Watch,
    metrics: Map<String, Value>,
    /// Texts that are replaced in every reply.
    edits: Vec<(&'static str, &'static str)>,
}

impl Watched {
    fn new() -> Self {
        let metrics = std::fs::read(folder("offers").join("metrics/snapshot.json")).unwrap();
        Self { watch: Watch::default(), metrics: serde_json::from_slice(&metrics).unwrap(), edits: Vec::new() }
    }

    /// Its holders have answered an offer before, as a pool does.
    fn of_pools() -> Self {
        let mut watched = Self::new();
        watched.count("hoarder", "declined", 1);
        watched.count("greedy", "declined", 1);
        watched
    }

    fn count(&mut self, framework: &str, counter: &str, value: u64) {
        let (start, end) = (format!("master/frameworks/{framework}/"), format!("/offers/{counter}"));
        *self.metrics.iter_mut().find(|(key, _)| key.starts_with(&start) && key.ends_with(&end)).unwrap().1 =
            value.into();
    }

    fn lose_agents(&mut self, number: u32) {
        self.metrics["master/slaves_unreachable"] = number.into();
    }

    fn read(&mut self, seconds: i64) -> Snapshot {
        let mut opener = Opener::default();
        for (name, bytes) in files(&folder("offers")) {
            let is_metrics = name.ends_with("metrics/snapshot.json");
            let text = if is_metrics {
                Value::from(self.metrics.clone()).to_string()
            } else {
                String::from_utf8(bytes).unwrap()
            };
            let text = self.edits.iter().fold(text, |text, (from, to)| text.replace(from, to));
            opener.add(&name, text.into_bytes()).unwrap();
        }
        let mut replies = opener.finish().unwrap();
        replies.read_at = Some(START + seconds * 1000);
        replies.metrics_read_at = replies.read_at;
        decode(&replies).unwrap().into_snapshot(Some(&mut self.watch)).0
    }
}

fn id(snapshot: &Snapshot, name: &str) -> FrameworkId {
    find_framework(&snapshot.cluster, name).ok().unwrap()
}

fn figures(snapshot: &Snapshot, name: &str) -> Figures {
    snapshot.report.flow.figures(id(snapshot, name), snapshot.read_at)
}

fn of_kind<'a>(snapshot: &'a Snapshot, kind: &str) -> Vec<&'a Finding> {
    snapshot.report.findings.iter().filter(|finding| finding.kind == kind).collect()
}

#[test]
fn a_pool_is_normal_until_it_has_held_on_for_long() {
    let mut watched = Watched::of_pools();
    for seconds in [0, 20, 35] {
        let snapshot = watched.read(seconds);
        assert!(of_kind(&snapshot, "offers_held").is_empty() && snapshot.unjudged().contains(&"offers_held"));
        assert_eq!(snapshot.report.steady_capacity.firm.values().map(|split| split.offered).sum::<i64>(), 0);
    }
    let snapshot = watched.read(240);
    let finding = of_kind(&snapshot, "offers_held")[1];
    assert_eq!(
        finding.message.plain(&snapshot.cluster),
        "hoarder has held 16 of the 40 CPU on offer for at least 4 min"
    );
    assert_eq!(finding.since, Some(START));
    assert!(snapshot.stall().is_some() && snapshot.unjudged().is_empty());
    assert_eq!(snapshot.report.steady_capacity, snapshot.report.capacity);
}

#[test]
fn a_long_hold_is_no_finding_while_the_others_get_offers() {
    let mut watched = Watched::of_pools();
    for step in 0..6 {
        watched.count("waiter", "sent", 1 + step);
        watched.count("waiter", "declined", 1 + step);
        let snapshot = watched.read(step as i64 * 20);
        assert!(of_kind(&snapshot, "offers_held").iter().all(|one| one.frameworks[0] != id(&snapshot, "hoarder")));
    }
    let snapshot = watched.read(105);
    let standings: Vec<_> = snapshot.report.flow.standings_of(id(&snapshot, "waiter")).map(|(_, one)| one).collect();
    assert_eq!(standings, [&Standing::Refusing]);
    assert!(snapshot.report.flow.hold_of(id(&snapshot, "hoarder")).is_some());
}

#[test]
fn a_new_framework_has_time_to_answer_its_first_offer() {
    let mut watched = Watched::new();
    assert_eq!([0, 20, 26].map(|seconds| of_kind(&watched.read(seconds), "offers_held").len()), [0, 0, 2]);
}

#[test]
fn rates_are_of_the_last_minute_and_unknown_at_first() {
    let mut watched = Watched::new();
    assert_eq!(figures(&watched.read(0), "waiter"), Figures::default());
    watched.count("waiter", "sent", 31);
    assert_eq!(
        figures(&watched.read(30), "waiter").per_minute,
        Some(OfferCounts { sent: 60.0, ..OfferCounts::default() })
    );
    let snapshot = watched.read(75);
    let later = figures(&snapshot, "waiter");
    assert_eq!((later.per_minute.unwrap().sent, later.since_last_offer.unwrap().to_string()), (15.0, "45 s".into()));

    let slots = snapshot.report.flow.slots(id(&snapshot, "waiter"), snapshot.read_at);
    let sent: Vec<_> = slots.iter().map(|slot| slot.per_minute.map(|rates| rates.sent)).collect();
    assert_eq!(sent, [vec![None; 15], [60.0, 60.0, 0.0, 0.0, 0.0].map(Some).to_vec()].concat());
}

#[test]
fn counters_that_restart_are_no_drop() {
    let mut watched = Watched::new();
    watched.count("waiter", "sent", 500);
    watched.read(0);
    watched.count("waiter", "sent", 10);
    assert_eq!(figures(&watched.read(60), "waiter").per_minute.unwrap().sent, 10.0);

    // Under a new leader they have restarted even if they are higher.
    watched.edits.push(("\"elected_time\":1", "\"elected_time\":2"));
    watched.count("waiter", "sent", 25);
    assert_eq!(figures(&watched.read(120), "waiter").per_minute.unwrap().sent, 25.0);
}

#[test]
fn a_finding_appears_and_clears_only_once_its_condition_has_lasted() {
    let mut watched = Watched::new();
    let mut look = |seconds, lost| {
        watched.lose_agents(lost);
        let snapshot = watched.read(seconds);
        let in_seconds = |time: Option<i64>| time.map(|time| (time - START) / 1000);
        of_kind(&snapshot, "agents_lost").first().map(|one| (in_seconds(one.since), in_seconds(one.last_seen)))
    };
    assert_eq!([look(0, 0), look(5, 1), look(10, 0), look(15, 1), look(20, 1)], [None; 5]);
    assert_eq!(look(25, 1), Some((Some(15), None)));
    assert_eq!(look(30, 0), Some((Some(15), Some(25))));
    assert_eq!(look(35, 2), Some((Some(15), None)));
    assert_eq!(
        [look(95, 0), look(110, 0), look(115, 0)],
        [Some((Some(15), Some(35))), Some((Some(15), Some(35))), None]
    );
    // After a long time with no read, what is there is shown at once.
    assert_eq!(look(400, 1), Some((Some(400), None)));
}

#[test]
fn a_finding_that_is_clearing_keeps_its_owners_when_the_indexes_shift() {
    let mut watched = Watched::of_pools();
    watched.read(0);
    assert_eq!(of_kind(&watched.read(45), "offers_held").len(), 2);
    watched.edits.extend([("-O", "-O9"), ("\"hoarder\"", "\"aardvark\"")]);
    let snapshot = watched.read(50);
    let messages: Vec<_> =
        of_kind(&snapshot, "offers_held").iter().map(|one| one.message.plain(&snapshot.cluster)).collect();
    assert!(messages.iter().any(|message| message.starts_with("aardvark has held 16 of")), "{messages:?}");
    assert!(messages.iter().any(|message| message.starts_with("greedy has held 4 of")), "{messages:?}");
    assert!(snapshot.stall().is_none());
}

#[test]
fn a_read_in_which_nothing_has_happened_gives_the_same_bytes() {
    let mut watched = Watched::of_pools();
    let first = watched.read(0).to_bytes();
    watched.metrics["master/uptime_secs"] = 11.into();
    assert!(watched.read(10).to_bytes() == first);
}

#[test]
fn a_first_offer_after_a_long_wait_is_no_hoard() {
    let mut watched = Watched::new();
    watched.count("hoarder", "sent", 0);
    watched.read(0);
    watched.read(30);
    watched.count("hoarder", "sent", 2);
    watched.edits.push(("-O", "-O9"));
    let holders = [35, 50, 60].map(|seconds| {
        let snapshot = watched.read(seconds);
        snapshot.report.flow.hold_of(id(&snapshot, "hoarder")).is_some()
    });
    assert_eq!(holders, [false, false, true]);
}

#[test]
fn a_scheduler_that_hangs_is_named_though_its_offers_time_out() {
    let mut watched = Watched::of_pools();
    let mut messages = Vec::new();
    for step in 0..10 {
        if step % 2 == 0 {
            watched.edits.push(("-O", "-O9"));
            watched.count("hoarder", "rescinded", step);
            watched.count("hoarder", "sent", 3 + step);
        }
        let snapshot = watched.read(step as i64 * 5);
        messages = of_kind(&snapshot, "offers_held").iter().map(|one| one.message.plain(&snapshot.cluster)).collect();
    }
    assert_eq!(messages, ["hoarder has held 16 of the 40 CPU on offer for 5 s, and lets its offers time out"]);
}
