//! A tiny cluster in a few lines. It is written out as a master's replies, and decoded like any other.
//!
//! ```text
//! master version=1.9.0 offer_timeout=3secs elected=480     also id=; other keys are flags; times are seconds ago
//! agent a1 cpus:4;mem:4096;disk(web/ops)@db:100 rack:r1    also zone= id= port= state= lacks= window= registered=
//! role web limit=cpus:2 guarantee=mem:64 weight=2 filters=3
//! framework shop web,batch sent=9 accepted=1 declined=8    also principal= state= where=rack==r1 suppressed=
//! task shop login a1 cpus:1;mem:64 copies=3                also id= state= role= executor= said= reason= statuses= list=
//! task shop login a1 cpus:1 state=killed started=90 ended=5  also healthy=false, with a flag for each status
//! executor shop runner a1 mem:64
//! offer shop a1 cpus:3;mem:4032 id=o1
//! operation shop a1
//! metric master/slaves_unreachable 1
//! ```
//!
//! A resource is `NAME(ROLE/PRINCIPAL)@DETAIL:AMOUNT`. The detail is `MOUNT`, `RAW`, `revocable` or a volume's name.

mod replies;
mod resources;

use ingest::decode::decode;
use ingest::{Endpoint, Replies};
use model::cluster::{AgentSet, Timestamp, Workload};
use model::explain::{Fit, Size, fit};
use model::findings::Finding;
use model::flow::answer;
use model::gates::{Explanation, Request, RolePath};
use model::search::{choose_agents, find_framework};
use model::snapshot::{Snapshot, Watch};
use model::words::Text;

pub const NOW: Timestamp = 1_800_000_000_000;

pub struct Tiny {
    pub snapshot: Snapshot,
    pub workload: Workload,
}

pub fn replies(lines: &str) -> Replies {
    replies::of(lines, NOW)
}

pub fn tiny(lines: &str) -> Tiny {
    Tiny::of(&replies(lines), None)
}

/// Reads every 5 s until `seconds` have passed. `lines` gives the cluster at each.
pub fn watched(seconds: i64, lines: impl Fn(i64) -> String) -> Tiny {
    watched_every(5, seconds, lines)
}

pub fn watched_every(pause: usize, seconds: i64, lines: impl Fn(i64) -> String) -> Tiny {
    let mut watch = Watch::default();
    let reads =
        (0..=seconds).step_by(pause).map(|at| Tiny::of(&replies::of(&lines(at), NOW + at * 1000), Some(&mut watch)));
    reads.last().unwrap()
}

impl Tiny {
    pub fn of(replies: &Replies, watch: Option<&mut Watch>) -> Self {
        assert!(replies.has(Endpoint::GetState));
        let (snapshot, workload) = decode(replies).unwrap().into_snapshot(watch);
        assert_eq!(snapshot.cluster.coverage.warnings, [""; 0]);
        Self { snapshot, workload }
    }

    pub fn say(&self, text: &Text) -> String {
        text.plain(&self.snapshot.cluster)
    }

    pub fn say_all(&self, texts: &[Text]) -> String {
        self.say(&Text::join(texts.iter().cloned(), " "))
    }

    pub fn hosts(&self, hosts: &str) -> AgentSet {
        let (agents, faults) = choose_agents(&self.snapshot, hosts);
        assert_eq!(faults, [""; 0]);
        agents
    }

    pub fn fit(&self, role: &str, framework: Option<&str>, size: &str) -> Fit {
        let cluster = &self.snapshot.cluster;
        let framework = framework.map(|name| find_framework(cluster, name).unwrap());
        fit(cluster, RolePath::named(cluster, role), framework, &Size::parse(cluster, size).unwrap(), &[])
    }

    pub fn kinds(&self) -> Vec<&str> {
        self.snapshot.report.findings.iter().map(|finding| &*finding.kind).collect()
    }

    pub fn finding(&self, kind: &str) -> &Finding {
        let found = self.snapshot.report.findings.iter().find(|finding| finding.kind == kind);
        found.ok_or_else(|| format!("no {kind} among {:?}", self.kinds())).unwrap()
    }

    /// Its message, detail, evidence and remedy.
    pub fn said_of(&self, kind: &str) -> String {
        let Finding { message, detail, evidence, remedy, .. } = self.finding(kind);
        format!("{}. {} {} {}", self.say(message), self.say(detail), self.say_all(evidence), self.say(remedy))
    }

    /// In its first role.
    pub fn explanation(&self, framework: &str) -> Explanation {
        let cluster = &self.snapshot.cluster;
        let id = find_framework(cluster, framework).unwrap();
        Explanation::new(cluster, Request::of(cluster, id, cluster.frameworks[id].subscriptions[0].role))
    }

    /// What `explain` leads with.
    pub fn answer(&self, framework: &str) -> String {
        let answer = answer(&self.snapshot.report.flow, &self.explanation(framework), self.snapshot.read_at);
        format!("{}. {}", self.say(&answer.title), self.say(&answer.below()))
    }
}

/// Says which words are missing from which text.
#[track_caller]
pub fn assert_says(text: &str, wanted: &[&str], unwanted: &[&str]) {
    let missing: Vec<_> = wanted.iter().filter(|words| !text.contains(**words)).collect();
    let present: Vec<_> = unwanted.iter().filter(|words| text.contains(**words)).collect();
    assert!(missing.is_empty() && present.is_empty(), "missing {missing:?}, unwanted {present:?}, in: {text}");
}
