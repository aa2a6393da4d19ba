//! A plan as the route has it, with what is wrong in each field. A wrong field is left out of the plan.

use model::cluster::{Cluster, Part};
use model::explain::{QuotaEdit, say_bounds};
use model::plan::{MOST_ADDED, Plan};
use model::search::{AgentFilter, choose_agents, find_agent, find_or_imagine_role};
use model::snapshot::Snapshot;
use model::words::count;
use queries::routing::params::{Additions, Outage, PlannedQuota};

pub struct Draft {
    pub plan: Plan,
    /// What the fields of the quota show.
    pub quota: QuotaEdit,
    /// Its quota as it is, or the role that was probably meant.
    pub about_role: Option<String>,
    pub faults: Faults,
}

#[derive(Default)]
pub struct Faults {
    pub hosts: Option<String>,
    pub role: Option<String>,
    pub guarantee: Option<String>,
    pub limit: Option<String>,
    pub add: Option<String>,
    pub like: Option<String>,
}

impl Draft {
    pub fn new(snapshot: &Snapshot, hosts: &Outage, quota: PlannedQuota, additions: &Additions) -> Self {
        let (mut lose, unknown) = choose_agents(snapshot, &hosts.hosts);
        if let Some(filter) = &hosts.matching {
            lose.add(&AgentFilter::new(snapshot, filter).all(snapshot));
        }
        let faults = Faults { hosts: (!unknown.is_empty()).then(|| unknown.join(" ")), ..Faults::default() };
        let mut draft =
            Self { plan: Plan { lose, ..Plan::default() }, quota: QuotaEdit::default(), about_role: None, faults };
        draft.take_quota(&snapshot.cluster, quota);
        draft.take_additions(&snapshot.cluster, additions);
        draft
    }

    fn take_quota(&mut self, cluster: &Cluster, asked: PlannedQuota) {
        let (now, is_typed) =
            (QuotaEdit::current(cluster, asked.quota.trim()), asked.guarantee.is_some() || asked.limit.is_some());
        self.quota = asked.over(now);
        self.faults.role = match () {
            () if self.quota.role.is_empty() => is_typed.then(|| "Name the role.".to_owned()),
            () if !cluster.knows(Part::Quota) => Some("This source does not show quota.".to_owned()),
            () => self.quota.role_fault(cluster),
        };
        let slip = find_or_imagine_role(cluster, &self.quota.role, false)
            .err()
            .filter(|_| !self.quota.role.is_empty() && self.faults.role.is_none());
        let parsed = self.quota.parse(cluster);
        let real =
            cluster.role_named(&self.quota.role).map(|role| cluster.roles[role].quota.clone()).unwrap_or_default();
        let [guarantee, limit] = say_bounds(cluster, &real);
        self.about_role = match slip {
            Some(slip) => Some(format!("{slip}? This plan is for a new role.")),
            None if self.quota.role.is_empty() || self.faults.role.is_some() => None,
            None => Some(format!(
                "Before this plan, the guarantee of {} is {guarantee}, and its limit is {limit}.",
                self.quota.role
            )),
        };
        (self.faults.guarantee, self.faults.limit) = (parsed.guarantee_error, parsed.limit_error);
        let is_valid =
            [&self.faults.role, &self.faults.guarantee, &self.faults.limit].iter().all(|fault| fault.is_none());
        self.plan.quota = (is_valid && parsed.quota != real).then(|| (self.quota.role.clone(), parsed.quota));
    }

    fn take_additions(&mut self, cluster: &Cluster, Additions { add, like }: &Additions) {
        let (add, like) = (add.trim(), like.trim());
        let number = add.replace(',', "").parse::<usize>().ok().filter(|&number| number <= MOST_ADDED);
        let host = (!like.is_empty()).then(|| find_agent(cluster, like));
        self.faults.add =
            (!add.is_empty() && number.is_none()).then(|| format!("Give a whole number up to {}.", count(MOST_ADDED)));
        self.faults.like = match &host {
            Some(found) => found.as_ref().err().map(ToString::to_string),
            None => (number > Some(0)).then(|| "Name the host that they are like.".to_owned()),
        };
        self.plan.add = number.filter(|&number| number > 0).zip(host.and_then(Result::ok));
    }
}
