//! A cluster with its cluster-wide results, and the bytes in which both reach a browser.

use crate::cluster::RoleId;
use crate::cluster::{
    AgentId, CPUS, Clocks, Cluster, DISK, FrameworkId, MEM, NameId, Part, Quantities, Timestamp, Workload,
};
use crate::findings::CRASH_LOOP;
use crate::findings::LEAKED_RESERVATION;
use crate::findings::SERVICE_SHORT;
use crate::findings::{
    AGENTS_LOST, DECLINED_ALL, FAILING_AGENT, Finding, Kind, OFFERS_HELD, REJECTED, STARVED, Settling, findings,
};
use crate::findings::{about_service, revised};
use crate::flow::{Flow, OfferLog, Standing};
use crate::gates::Analysis;
use crate::order::Ordered;
use crate::rollups::ledger_of;
use crate::rollups::{Capacity, Fill, Reach, RoleTree, Stranded, outlooks, role_tree, stranded};
use crate::services::Releases;
use crate::services::Service;
use crate::tasks::TaskMemory;
use crate::tasks::{Endings, StuckLog, TaskTally, tally};
use crate::wire::{from_bytes, to_bytes};
use serde::{Deserialize, Serialize};

use std::sync::Arc;

/// Cheap to clone.
#[derive(Clone)]
pub struct Snapshot {
    pub cluster: Analysis,
    pub report: Arc<Report>,
    /// The time from which "5 min ago" is counted. It is not in the bytes.
    pub read_at: Option<Timestamp>,
}

/// What takes every framework against every agent to work out, and so is worked out once.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Report {
    pub capacity: Capacity,
    /// The same, with offers that merely pass through counted as free.
    pub steady_capacity: Capacity,
    /// `None` where frameworks that we cannot see might use what looks stranded.
    pub stranded: Option<Stranded>,
    /// For each framework role, in the order of the frameworks.
    pub reach: Vec<Reach>,
    pub roles: RoleTree,
    pub flow: Flow,
    /// How many there are.
    pub reservations: usize,
    pub tasks: TaskTally,
    pub endings: Endings,
    pub releases: Vec<Releases>,
    /// Those that a finding blames, in order.
    pub failing_agents: Vec<AgentId>,
    pub findings: Vec<Finding>,
    /// When events last changed its tasks, if that was after the read.
    pub caught_up_at: Option<Timestamp>,
}

/// What is remembered of a live cluster from one read to the next. Given the same read twice it tells the same, so
/// a history stores it, as JSON, to judge a past read as it was judged then.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Watch {
    pub offers: OfferLog,
    pub findings: Settling,
    pub stuck_tasks: StuckLog,
    pub ended_tasks: TaskMemory,
}

impl Watch {
    /// Gives a workload the ended tasks that the master has forgotten, and notes those that it may forget next.
    pub fn recall(&mut self, cluster: &mut Cluster, workload: &mut Workload, clocks: Clocks) {
        if let Some(now) = clocks.master_now.filter(|_| cluster.knows(Part::Tasks)) {
            workload.forgotten = self.ended_tasks.recall(cluster, workload, now);
        }
    }
}

impl Report {
    pub fn leaking_roles(&self) -> Vec<RoleId> {
        let leaks = self.findings.iter().filter(|finding| finding.kind == LEAKED_RESERVATION.name);
        leaks.flat_map(|finding| finding.roles.iter().copied()).collect()
    }
}

impl Snapshot {
    /// Without a watch, the snapshot is of one moment.
    pub fn new(cluster: Cluster, workload: &Workload, clocks: Clocks, watch: Option<&mut Watch>) -> Self {
        Self::of(Analysis::new(cluster), workload, clocks, watch)
    }

    pub fn of(analysis: Analysis, workload: &Workload, clocks: Clocks, watch: Option<&mut Watch>) -> Self {
        let is_watched = watch.is_some();
        let (log, settling, stuck_log) = match watch {
            Some(Watch { offers, findings, stuck_tasks, .. }) => (Some(offers), Some(findings), Some(stuck_tasks)),
            None => (None, None, None),
        };
        let outlooks = outlooks(&analysis);
        let flow = Flow::new(&analysis, &outlooks, clocks, log);
        let capacity = Capacity::of(&analysis, analysis.agents.indices());
        let steady_capacity =
            Capacity::counting_offers(&analysis, analysis.agents.indices(), |agent| flow.has_held_offers_on(agent));
        // The allocator's shares are of all resources, revocable ones too.
        let total: Quantities = capacity.rows().map(|row| (row.name, row.split.total())).collect();
        let sees_demand = analysis.knows(Part::Agents)
            && analysis.knows(Part::Subscriptions)
            && !analysis.coverage.partial_view
            && !analysis.coverage.has_failed_input;
        let (stranded, findings) = rayon::join(
            || sees_demand.then(|| stranded(&analysis, &outlooks)),
            || findings(&analysis, workload, &outlooks, &flow, clocks, settling, stuck_log),
        );
        let reach: Vec<Reach> = outlooks.into_iter().map(|outlook| outlook.reach).collect();
        let would_take = |one: &Reach| {
            !matches!(flow.standing(one.framework, one.role), Standing::Declined { .. } | Standing::Holding)
        };
        let roles = role_tree(&analysis, &reach, &total, would_take);
        analysis.forget();
        let failing_agents = failing_agents(&findings);
        let (tasks, endings) = (tally(&analysis, workload), Endings::of(&analysis, workload, is_watched));
        let report = Report {
            capacity,
            steady_capacity,
            stranded,
            reach,
            roles,
            flow,
            reservations: analysis.agents.indices().map(|agent| ledger_of(&analysis, agent).count()).sum(),
            tasks,
            endings,
            releases: Releases::of(workload),
            failing_agents,
            findings,
            caught_up_at: clocks.caught_up_at(),
        };
        Self { cluster: analysis, report: Arc::new(report), read_at: clocks.read_at }
    }

    /// The same read, with the tasks that events have left it. Verdicts and findings stay as they were.
    pub fn caught_up(&self, cluster: Cluster, workload: &Workload, clocks: Clocks) -> Self {
        let (tasks, endings) = (tally(&cluster, workload), Endings::of(&cluster, workload, true));
        let report = Report { tasks, endings, caught_up_at: clocks.caught_up_at(), ..Report::clone(&self.report) };
        Self { cluster: Analysis::new(cluster), report: Arc::new(report), read_at: self.read_at }
    }

    /// Judges again the services that have lost a task.
    pub fn revise_findings(&mut self, workload: &Workload, clocks: Clocks) {
        let report = Arc::make_mut(&mut self.report);
        report.findings = revised(&self.cluster, workload, &report.flow, clocks, &report.findings);
        report.failing_agents = failing_agents(&report.findings);
        self.cluster.forget();
    }

    /// The time from which the age of a task is counted.
    pub fn now(&self) -> Option<Timestamp> {
        self.read_at.max(self.report.caught_up_at)
    }

    /// For a cluster that has been edited, and is judged by the gates alone.
    pub fn imagined(cluster: Cluster) -> Self {
        Self::new(cluster, &Workload::default(), Clocks::default(), None)
    }

    pub fn reach_of(&self, framework: FrameworkId) -> &[Reach] {
        let reach = &self.report.reach;
        &reach[reach.partition_point(|one| one.framework < framework)
            ..reach.partition_point(|one| one.framework <= framework)]
    }

    /// The worst first.
    pub fn findings_about(&self, service: &Service) -> Vec<&Finding> {
        about_service(&self.cluster, &self.report.findings, service)
    }

    pub fn fill(&self, agents: &[AgentId], name: NameId) -> Fill {
        let Report { stranded, flow, .. } = &*self.report;
        Fill::of(&self.cluster, stranded.as_ref(), agents, name, |agent| flow.has_held_offers_on(agent))
    }

    /// The resources that any agent has. Without agents, the usual ones.
    pub fn resource_names(&self) -> Vec<NameId> {
        let names: Vec<NameId> = self.report.capacity.firm.keys().copied().collect();
        if names.is_empty() { vec![CPUS, MEM, DISK] } else { names }
    }

    /// Some framework asks for agents that are on offer to another.
    pub fn has_contested_offers(&self) -> bool {
        self.report.reach.iter().any(|reach| reach.asking && reach.on_offer > 0)
    }

    /// The kinds of finding that the source shows too little for, or has not been watched long enough for.
    pub fn unjudged(&self) -> Vec<&'static str> {
        let lacks_a_count = |kind: &Kind| {
            let master = &self.cluster.master;
            (kind.name == AGENTS_LOST.name && master.unreachable_agents.is_none() && !self.has_found(kind))
                // A list of agents alone is too little for an all-clear, though it can show what is wrong.
|| (kind.needs_only_agents() && kind.name != AGENTS_LOST.name && !self.cluster.knows(Part::Frameworks) && !self.has_found(kind))
|| (kind.name == REJECTED.name && master.rejections.is_none())
|| (kind.name == SERVICE_SHORT.name && !self.cluster.knows(Part::Marathon))
        };
        let unjudged = Kind::all_for(&self.cluster)
            .filter(|kind| !kind.can_be_judged(&self.cluster) || self.needs_more_time_for(kind) || lacks_a_count(kind));
        unjudged.map(|kind| kind.name).collect()
    }

    /// Whether it could be there, and only a longer watch would show it.
    pub fn needs_more_time_for(&self, kind: &Kind) -> bool {
        let Report { flow, reach, .. } = &*self.report;
        let could_wait = || reach.iter().filter(|one| one.asking && one.surely_open() > 0);
        let has_filters = |one: &Reach| self.cluster.roles[one.role].filters != Some(0);
        let could_be_there = (kind.name == OFFERS_HELD.name && self.has_contested_offers())
            || (kind.name == STARVED.name && could_wait().count() > 1)
            || (kind.name == DECLINED_ALL.name && could_wait().any(has_filters));
        could_be_there && !flow.has_lasted && kind.can_be_judged(&self.cluster) && !self.has_found(kind)
    }

    fn has_found(&self, kind: &Kind) -> bool {
        self.report.findings.iter().any(|finding| finding.kind == kind.name)
    }

    /// The finding of a framework that keeps others from their offers, or is kept from its own.
    pub fn stall(&self) -> Option<&Finding> {
        let mut current = self.report.findings.iter().filter(|finding| finding.last_seen.is_none());
        current.find(|finding| [OFFERS_HELD.name, STARVED.name].contains(&&*finding.kind))
    }

    /// The finding of a service that is down or short.
    pub fn service_in_trouble(&self) -> Option<&Finding> {
        let of_kind = |kind: &Kind| {
            self.report
                .findings
                .iter()
                .find(|finding| finding.kind == kind.name && finding.services.len() == 1 && !finding.is_symptom)
        };
        of_kind(&SERVICE_SHORT).or_else(|| of_kind(&CRASH_LOOP))
    }

    /// The bytes are private to one build. Equal clusters give equal bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        to_bytes(&(&*self.cluster, &*self.report))
    }

    pub fn from_bytes(bytes: &[u8], read_at: Option<Timestamp>) -> Option<Self> {
        let (cluster, report): (Cluster, Report) = from_bytes(bytes)?;
        Some(Self { cluster: Analysis::new(cluster), report: Arc::new(report), read_at })
    }
}

fn failing_agents(findings: &[Finding]) -> Vec<AgentId> {
    let blaming = findings.iter().filter(|finding| finding.kind == FAILING_AGENT.name);
    blaming.flat_map(|finding| finding.agents.iter().copied()).ordered().collect()
}

impl Workload {
    pub fn to_bytes(&self) -> Vec<u8> {
        to_bytes(self)
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        from_bytes(bytes)
    }
}
