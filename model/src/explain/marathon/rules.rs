//! Marathon's rules for an offer, as its `ResourceMatcher` has them.

use super::case::Case;
use crate::cluster::*;
use crate::constraints::{Outcome, Starts, starts};
use crate::gates::Verdict;
use crate::words::{Text, plural, text};
use itertools::Itertools;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Rule {
    Role,
    /// By its place in the definition.
    Constraint(usize),
    Reservation,
    Maintenance,
    Region,
    Scalar(NameId),
    Volumes,
    Ports,
    GpuAgent,
    /// Those of a scheduler that is not read.
    Unknown,
}

impl Rule {
    /// Its name in JSON, which never changes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Role => "role",
            Self::Constraint(_) => "constraint",
            Self::Reservation => "reservation",
            Self::Maintenance => "maintenance",
            Self::Region => "region",
            Self::Scalar(name) => STANDARD_NAMES.get(name.index()).unwrap_or(&"resources"),
            Self::Volumes => "volumes",
            Self::Ports => "ports",
            Self::GpuAgent => "scarce_gpus",
            Self::Unknown => "own_rules",
        }
    }

    /// It goes by what the offer holds, and so says nothing new of an agent that has nothing for the app.
    pub fn is_about_amounts(self) -> bool {
        matches!(self, Self::Scalar(_) | Self::Volumes | Self::Ports)
    }
}

impl Case<'_> {
    /// Those that bear on this definition. Constraints on values come before those that count instances.
    pub fn rules(&self) -> Vec<Rule> {
        let mut names = self.spec.size.iter().map(|(name, _)| name).collect_vec();
        names.extend((self.spec.is_resident() && !names.contains(&DISK)).then_some(DISK));
        let scalars = names.into_iter().map(Rule::Scalar);
        if self.setting.source.is_none() {
            return scalars.chain([Rule::Unknown]).collect();
        }
        let constraints =
            (0..self.judges.len()).sorted_by_key(|&place| self.judges[place].counts_instances()).map(Rule::Constraint);
        let has_own_disks = self.spec.volumes.iter().any(|volume| volume.form.is_some());
        ([Rule::Role].into_iter().chain(constraints))
            .chain(self.spec.is_resident().then_some(Rule::Reservation))
            .chain([Rule::Maintenance, Rule::Region])
            .chain(scalars)
            .chain(has_own_disks.then_some(Rule::Volumes))
            .chain((!self.spec.ports.is_empty()).then_some(Rule::Ports))
            .chain([Rule::GpuAgent])
            .collect()
    }

    /// Of a constraint, this is only the part that does not count instances.
    pub fn outcome(&self, rule: Rule, agent: AgentId) -> Outcome {
        match rule {
            Rule::Role => Outcome::of(self.free_lots(agent).any(|(_, amount)| amount > 0)),
            Rule::Constraint(place) => self.judges[place].by_value(agent),
            Rule::Reservation => Outcome::of(self.is_home(agent) || !self.awaits_its_reservations),
            Rule::Maintenance => self.maintenance(agent),
            Rule::Region => Outcome::of(!self.setting.cluster.is_remote(agent) || self.names_a_fault_domain()),
            Rule::Scalar(name) => Outcome::of(self.free(agent, name) >= self.asked(agent, name)),
            Rule::Volumes if self.is_home(agent) => Outcome::Passes,
            // A volume may also name a path, a profile or a largest size, and none of those is read.
            Rule::Volumes => Outcome::of(self.volume_without_disk(agent).is_none()).max(Outcome::Doubt),
            Rule::Ports => {
                Outcome::of(self.lacking_port(agent).is_none() && self.free(agent, PORTS) >= self.asked(agent, PORTS))
            }
            Rule::GpuAgent => Outcome::of(!self.would_waste_gpus(agent)),
            Rule::Unknown => Outcome::Doubt,
        }
    }

    /// What the rule expects against what the agent has, for an agent that does not pass.
    pub fn reason(&self, rule: Rule, agent: AgentId) -> Text {
        let cluster = self.setting.cluster;
        let short_of = |name| {
            text![
                "has ",
                cluster.say(name, self.free(agent, name)),
                " free for it, and an instance needs ",
                cluster.say(name, self.asked(agent, name))
            ]
        };
        match rule {
            Rule::Role => {
                let lots = cluster.inventory().on(agent).iter().filter(|lot| lot.available(lot.offered) > 0);
                let owners =
                    lots.map(|lot| lot.owner.map_or("*", |role| &cluster.roles[role].name)).unique().map(Text::code);
                text![
                    "has free resources only in ",
                    Text::list(owners),
                    ", and the app accepts ",
                    self.say_accepted_roles()
                ]
            }
            Rule::Constraint(place) => self.judges[place].reason(agent),
            Rule::Reservation => {
                "does not have the volumes of a waiting instance, and each waits for the agent that has".into()
            }
            Rule::Maintenance => {
                let window = cluster.agents[agent].window.and_then(|window| cluster.windows.get(window as usize));
                text![
                    "has a maintenance window (",
                    window.map(Window::say).unwrap_or_default(),
                    "), in which Marathon declines its offers"
                ]
            }
            Rule::Region => {
                let region = cluster.agents[agent].region.map_or("", |region| &cluster.texts[region]);
                text![
                    "is in region ",
                    Text::code(region),
                    ", the master is in another, and no constraint names ",
                    Text::code("@region"),
                    " or ",
                    Text::code("@zone")
                ]
            }
            Rule::Scalar(name) => short_of(name),
            Rule::Volumes => match self.volume_without_disk(agent) {
                Some(AppVolume { size, form }) => text![
                    "has no unreserved ",
                    form.as_deref().unwrap_or_default(),
                    " disk with ",
                    cluster.say(DISK, *size)
                ],
                None => "has disks that are large enough, but the other conditions of the volumes are not read".into(),
            },
            Rule::Ports => match self.lacking_port(agent) {
                Some((port, true)) => format!("has port {port} in use").into(),
                Some((port, false)) => text![format!("does not offer port {port} in "), self.say_accepted_roles()],
                None => short_of(PORTS),
            },
            Rule::GpuAgent => text![
                "has ",
                plural(self.offered_gpus(agent) / ONE, "GPU"),
                " free, and Marathon keeps such offers for apps that use them"
            ],
            Rule::Unknown => "has room, but the scheduler's own rules are unknown".into(),
        }
    }

    pub fn say_accepted_roles(&self) -> Text {
        let named = self.spec.accepted_roles.iter().filter(|_| !self.spec.is_resident()).map(String::as_str);
        Text::list(self.accepted_roles.iter().copied().chain(named).unique().map(Text::code))
    }

    fn maintenance(&self, agent: AgentId) -> Outcome {
        let (cluster, heeds) =
            (self.setting.cluster, self.setting.source.is_some_and(|(marathon, _)| marathon.heeds_maintenance));
        let window =
            cluster.agents[agent].window.filter(|_| heeds).and_then(|window| cluster.windows.get(window as usize));
        match (window, self.setting.now) {
            (Some(Window { start: Some(start), duration_ms, .. }), Some(now)) => {
                Outcome::of(now <= *start || duration_ms.is_some_and(|length| now > start.saturating_add(length)))
            }
            (Some(_), None) => Outcome::Doubt,
            _ => Outcome::Passes,
        }
    }

    fn names_a_fault_domain(&self) -> bool {
        self.spec.constraints.iter().any(|one| matches!(one.selector(), Selector::Region | Selector::Zone))
    }

    fn volume_without_disk(&self, agent: AgentId) -> Option<&AppVolume> {
        let cluster = self.setting.cluster;
        let has_disk = |volume: &AppVolume| {
            cluster.inventory().on(agent).iter().any(|lot| {
                let form = cluster.kinds[lot.kind].source.as_ref().map(|source| &cluster.texts[source.form]);
                lot.owner.is_none() && form == volume.form.as_deref() && lot.available(lot.offered) >= volume.size
            })
        };
        self.spec.volumes.iter().filter(|volume| volume.form.is_some()).find(|volume| !has_disk(volume))
    }

    /// With whether that is because it is in use.
    pub fn lacking_port(&self, agent: AgentId) -> Option<(u16, bool)> {
        self.spec.fixed_ports().find_map(|port| match self.port_on(agent, port) {
            (true, false) => None,
            (is_there, _) => Some((port, is_there)),
        })
    }

    fn offered_gpus(&self, agent: AgentId) -> Milli {
        let cluster = self.setting.cluster;
        if cluster.amount(cluster.agents[agent].total, GPUS) > 0 {
            self.setting.mesos.offer(agent).get(GPUS)
        } else {
            0
        }
    }

    fn would_waste_gpus(&self, agent: AgentId) -> bool {
        let by_default = self.setting.source.is_some_and(|(marathon, _)| !marathon.is_older_than((1, 8)));
        self.spec.size.get(GPUS) == 0
            && self.spec.leaves_gpu_agents.unwrap_or(by_default)
            && !self.is_home(agent)
            && self.offered_gpus(agent) > 0
    }

    /// The agents that surely pass all but the constraints' counts, with how many instances each has room for.
    pub fn places(&self) -> Vec<(AgentId, u64)> {
        let (rules, mesos) = (self.rules(), &self.setting.mesos);
        let offered = mesos.open().without(&mesos.with_verdict(Verdict::Uncertain));
        let passing =
            offered.iter().filter(|&agent| rules.iter().all(|&rule| self.outcome(rule, agent) == Outcome::Passes));
        passing.map(|agent| (agent, self.copies(agent))).collect()
    }

    /// How many of so many more instances would start on these places.
    pub fn starts(&self, mut places: Vec<(AgentId, u64)>, mut wanted: usize) -> Starts {
        if self.spec.is_resident() {
            let at_home: u64 =
                places.iter().filter(|&&(agent, _)| self.is_home(agent)).map(|&(_, copies)| copies).sum();
            wanted = wanted.saturating_sub(self.setting.missing() - self.setting.unreserved())
                + wanted.min(at_home as usize);
        }
        let mut wanted = wanted as u64;
        if self.is_rationed() {
            let mut all = Vec::new();
            for (agent, copies) in &mut places {
                let batches =
                    self.batches(*agent, crate::constraints::room_under(&self.judges, *agent, wanted.min(*copies)));
                *copies = self.affordable(batches.clone());
                all.extend(batches);
            }
            wanted = wanted.min(self.affordable(all));
        }
        starts(&self.judges, places.into_iter(), wanted)
    }
}
