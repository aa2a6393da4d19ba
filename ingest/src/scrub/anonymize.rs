//! Replaces every name and drops every field that is not listed here. Amounts, the role tree and verdicts stay.

use super::aliases::{Aliases, Family};
use super::numbers::regex_of;
use super::rewrite::{Action, Policy, rewrite};
use crate::endpoint::Endpoint;
use crate::fault::Fault;
use crate::metric_keys::{HIDDEN_GUARANTEES, HIDDEN_NAMES, Subject, is_counter, is_used, suppressed_role};
use crate::records::constraint::ConstraintRecord;
use crate::wire::json::{Pairs, Raw, Str, parse};
use itertools::Itertools;
use model::cluster::{Cluster, Constraint, Predicate, Selector};
use model::constraints::{Evaluator, Test};
use model::order::Ordered;
use model::words::REDACTED;
use serde_json::{Value, json};
use std::borrow::Cow;

/// Fields whose strings are Mesos's own words, and which hold no names but in their members.
const PLAIN: &str = "type state version active deactivated connected recovered checkpoint mark_gone mode weight \
    max_grace_period failover_timeout registered_time reregistered_time unregistered_time start_time elected_time \
    estimated_drain_start_time estimated_drain_start_time_seconds unreachable_slaves activated_slaves build_date \
    deactivated_slaves nanoseconds start duration scalar ranges range begin end port format TASK_STAGING \
    TASK_STARTING TASK_RUNNING TASK_KILLING timestamp healthy reason";

/// Fields that only hold other fields.
const CONTAINERS: &str = "get_state get_agents get_frameworks get_tasks get_executors get_master get_operations \
    get_roles get_quota get_maintenance_status get_maintenance_schedule status schedule recovered_agents agent_info \
    executors executor_info master_info operations info latest_status reserve unreserve create destroy grow_volume \
    shrink_volume create_disk destroy_disk drain_info config domain fault_domain capabilities offers inverse_offers \
    allocation_info reservation reservations shared revocable quota infos configs windows machine_ids unavailability \
    draining_machines down_machines offer_constraints groups min_allocatable_resources address agents slaves \
    recovered_slaves disk source mount path volume statuses";

const RESOURCES: &str = "resources total_resources allocated_resources offered_resources used_resources volumes \
    unreserved_resources unreserved_resources_full used_resources_full offered_resources_full allocated offered \
    reserved guarantee guarantees limit limits consumed";

const FLAGS: &str = "min_allocatable_resources filter_gpu_resources max_executors_per_agent role_sorter user_sorter \
    framework_sorter fair_sharing_excluded_resource_names allocator_agent_recovery_factor allocator_recovery_timeout \
    allocation_interval offer_timeout acls max_executors_per_slave offer_constraints_re2_max_program_size";

#[derive(Clone, Copy)]
pub enum Place {
    /// An object of known fields, whose `name` is of this family.
    Record(Family),
    Name(Family),
    Plain,
    Resources,
    Members,
    ByRole(Inner),
    Attributes,
    Constraints,
    Flags,
    Domain,
    Labels,
    DebugFrameworks,
    DebugEntry,
    Metrics,
}

#[derive(Clone, Copy)]
pub enum Inner {
    Record,
    Resources,
    Ids,
}

const RECORD: Place = Place::Record(Family::Id);

pub struct Anonymizer<'a> {
    cluster: &'a Cluster,
    evaluator: Evaluator,
    aliases: Aliases,
    endpoint: Endpoint,
}

fn listed(words: &str, key: &str) -> bool {
    words.split(' ').any(|word| word == key)
}

impl<'a> Anonymizer<'a> {
    pub fn new(cluster: &'a Cluster) -> Result<Self, String> {
        if let Some((id, _)) = cluster.subscriptions().find(|(_, one)| one.constraints.is_none()) {
            let name = &cluster.frameworks[id].label;
            return Err(format!("the constraints of {name} cannot be evaluated, so they cannot be anonymized"));
        }
        let mut aliases = Aliases::default();
        // Numbered in the dashboard's order, so that lists keep theirs.
        cluster.agents.indices().for_each(|agent| drop(aliases.of(Family::Host, cluster.hostname(agent))));
        cluster.frameworks.iter().for_each(|framework| drop(aliases.of(Family::Framework, &framework.name)));
        cluster.roles.iter().map(|role| &role.name).ordered().for_each(|name| drop(aliases.of(Family::Role, name)));
        Ok(Self { cluster, evaluator: Evaluator::default(), aliases, endpoint: Endpoint::State })
    }

    pub fn rewrite(&mut self, endpoint: Endpoint, text: &str) -> Result<String, Fault> {
        self.endpoint = endpoint;
        rewrite(self, if endpoint == Endpoint::Metrics { Place::Metrics } else { RECORD }, text)
    }

    fn field(&mut self, family: Family, key: &str) -> Action<Place> {
        use Family::*;
        Action::Enter(match key {
            "name" => Place::Name(family),
            "frameworks" if self.endpoint == Endpoint::ConstraintsDebug => Place::DebugFrameworks,
            "frameworks" if matches!(self.endpoint, Endpoint::Roles | Endpoint::GetRoles) => Place::Name(Id),
            "frameworks" | "completed_frameworks" | "framework_info" => Place::Record(Framework),
            "tasks" | "unreachable_tasks" | "completed_tasks" | "pending_tasks" | "orphan_tasks" => Place::Record(Task),
            "roles" => Place::Record(Role),
            "region" => Place::Record(Region),
            "zone" => Place::Record(Zone),
            "persistence" => Place::Record(Volume),
            "id" if matches!(family, Task | Volume) => Place::Name(family),
            "id" if matches!(self.endpoint, Endpoint::MaintenanceStatus | Endpoint::GetMaintenanceStatus) => RECORD,
            "id" | "framework_id" | "agent_id" | "slave_id" | "provider_id" | "unregistered_frameworks" => {
                Place::Name(Id)
            }
            "task_id" | "executor_id" => Place::Name(Task),
            "role" => Place::Name(Role),
            "hostname" => Place::Name(Host),
            "pid" | "leader" => Place::Name(Address),
            "ip" => return Action::Replace(Place::Name(Address)),
            "cluster" => Place::Name(Cluster),
            "user" | "principal" => Place::Name(Principal),
            "container_path" | "root" | "profile" => Place::Name(Volume),
            "reserved_resources" | "reserved_resources_full" => Place::ByRole(Inner::Resources),
            "role_constraints" | "offer_filters" => Place::ByRole(Inner::Record),
            "quantities" => Place::Plain,
            "flags" => Place::Flags,
            "labels" => Place::Labels,
            "set" => Place::Members,
            "capabilities" => Place::Plain,
            "attributes" => return Action::Replace(Place::Attributes),
            "attribute_constraints" => return Action::Replace(Place::Constraints),
            _ if listed(RESOURCES, key) => return Action::Replace(Place::Resources),
            _ if listed(PLAIN, key) => Place::Plain,
            _ if listed(CONTAINERS, key) => RECORD,
            _ => return Action::Drop,
        })
    }

    /// The names of resources stay, as amounts would mean nothing without them.
    fn resources(&mut self, json: &str) -> Result<String, Fault> {
        if json.starts_with('[') {
            return rewrite(self, Place::Resources, json);
        }
        let mut map: serde_json::Map<String, Value> = parse(json)?;
        for amount in map.values_mut() {
            let items = amount.as_str().and_then(model::cluster::parse_set);
            if let Some(items) = items.map(|items| items.map(|item| self.aliases.of(Family::Value, item)).join(", ")) {
                *amount = format!("{{{items}}}").into();
            }
        }
        Ok(Value::from(map).to_string())
    }

    /// A number or range becomes another of its type, which is all that a constraint can tell of it.
    fn attributes(&mut self, json: &str) -> Result<String, Fault> {
        if json.starts_with('[') {
            let typed = parse::<Vec<Value>>(json)?.into_iter().map(|one| {
                let name = self.aliases.of(Family::Attribute, one["name"].as_str().unwrap_or_default());
                let mut number = |value: &Value| self.aliases.number(Family::Value, &value.to_string());
                match (one.get("scalar"), one.get("ranges").or(one.get("set"))) {
                    (Some(scalar), _) => json!({"name": name, "type": "SCALAR", "scalar": {"value": number(&scalar["value"])}}),
                    (_, Some(ranges)) => {
                        json!({"name": name, "type": "RANGES", "ranges": {"range": [{"begin": 0, "end": number(ranges)}]}})
                    }
                    _ => {
                        let value = self.aliases.of(Family::Value, one["text"]["value"].as_str().unwrap_or_default());
                        json!({"name": name, "type": "TEXT", "text": {"value": value}})
                    }
                }
            });
            return Ok(Value::from_iter(typed).to_string());
        }
        let members = parse::<Pairs<Raw>>(json)?.0.into_iter().map(|(name, raw)| {
            let value = match parse::<Str>(raw.get()) {
                Ok(text) if text.starts_with('[') && !text.starts_with(REDACTED) => {
                    json!(format!("[0-{}]", self.aliases.number(Family::Value, &text)))
                }
                Ok(text) => json!(self.aliases.of(Family::Value, &text)),
                Err(_) => json!(self.aliases.number(Family::Value, raw.get())),
            };
            format!("{}:{value}", json!(self.aliases.of(Family::Attribute, &name)))
        });
        Ok(format!("{{{}}}", members.collect_vec().join(",")))
    }

    fn constraints(&mut self, json: &str) -> Result<String, Fault> {
        let renamed = parse::<Vec<ConstraintRecord>>(json)?.into_iter().map(|record| {
            let old = record.to_constraint()?;
            let (selector, family) = match &old.selector {
                Selector::Attribute(name) => {
                    (Selector::Attribute(self.aliases.of(Family::Attribute, name)), Family::Value)
                }
                Selector::Hostname => (Selector::Hostname, Family::Host),
                Selector::Region => (Selector::Region, Family::Region),
                Selector::Zone => (Selector::Zone, Family::Zone),
            };
            let operand = match old.predicate {
                Predicate::Matches | Predicate::NotMatches => self.alternation(&old, family)?,
                _ => self.aliases.of(family, &old.operand),
            };
            Ok(Constraint { selector, predicate: old.predicate, operand }.to_json())
        });
        Ok(renamed.collect::<Result<Value, Fault>>()?.to_string())
    }

    /// A regex becomes one that matches the new names of the values that it matched.
    fn alternation(&mut self, constraint: &Constraint, family: Family) -> Result<String, Fault> {
        let (test, column) = (Test::new(constraint)?, self.evaluator.column(self.cluster, &constraint.selector));
        let matched = column.texts(self.cluster).filter(|text| test.is_hit(text));
        let (empty, named): (Vec<_>, Vec<_>) = matched.partition(|text| text.is_empty());
        let numbered = named.first().map(|first| {
            let stem = self.aliases.of(family, first).trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
            stem + &regex_of(named.iter().map(|text| self.aliases.number(family, text)))
        });
        Ok(numbered.unwrap_or_else(|| "no-value".to_owned()) + if empty.is_empty() { "" } else { "|" })
    }

    fn metric(&mut self, key: &str) -> Option<String> {
        match Subject::of(key) {
            Subject::Role { prefix, role, suffix: "/active" } => {
                Some(format!("{prefix}{}/active", self.aliases.of(Family::Role, role)))
            }
            Subject::Framework { id, rest } => {
                let rest = match is_counter(rest) {
                    true => rest.to_owned(),
                    false => format!("roles/{}/suppressed", self.aliases.of(Family::Role, suppressed_role(rest)?)),
                };
                Some(format!("master/frameworks/framework/{}/{rest}", self.aliases.of(Family::Id, id)))
            }
            Subject::Nobody if is_used(key) || [HIDDEN_NAMES, HIDDEN_GUARANTEES].contains(&key) => Some(key.to_owned()),
            _ => None,
        }
    }
}

impl Policy for Anonymizer<'_> {
    type Place = Place;

    fn member(&mut self, place: Place, key: &str) -> Action<Place> {
        match (place, key) {
            (Place::Plain | Place::Members, _) => Action::Enter(place),
            (Place::Name(_), "value") => Action::Enter(place),
            (Place::Resources, "name") => Action::Enter(Place::Plain),
            (Place::Record(family), _) => self.field(family, key),
            (Place::Resources, _) => self.field(Family::Id, key),
            (Place::ByRole(Inner::Record), _) => Action::Rename(self.aliases.of(Family::Role, key), RECORD),
            (Place::ByRole(Inner::Ids), _) => {
                Action::Rename(self.aliases.of(Family::Role, key), Place::Name(Family::Id))
            }
            (Place::ByRole(Inner::Resources), _) => {
                Action::RenameAndReplace(self.aliases.of(Family::Role, key), Place::Resources)
            }
            (Place::Labels, "labels") => Action::Enter(place),
            (Place::Labels, "key" | "value") => Action::Enter(Place::Name(Family::Label)),
            (Place::Flags, "cluster") => Action::Enter(Place::Name(Family::Cluster)),
            (Place::Flags, "whitelist" | "allocator" | "authorizers") => Action::Replace(Place::Flags),
            (Place::Flags, "domain") => Action::Replace(Place::Domain),
            (Place::Flags, _) if listed(FLAGS, key) => Action::Enter(Place::Plain),
            (Place::DebugFrameworks, _) => Action::Rename(self.aliases.of(Family::Id, key), Place::DebugEntry),
            (Place::DebugEntry, "suppressed_roles") => Action::Enter(Place::Name(Family::Role)),
            (Place::DebugEntry, _) if key.starts_with("excluded_by_") => Action::Enter(Place::ByRole(Inner::Ids)),
            (Place::Metrics, _) => self.metric(key).map_or(Action::Drop, |key| Action::Rename(key, Place::Plain)),
            _ => Action::Drop,
        }
    }

    fn string<'s>(&mut self, place: Place, text: &'s str) -> Cow<'s, str> {
        Cow::Owned(match place {
            Place::Plain => return Cow::Borrowed(text),
            Place::Name(family) | Place::Record(family) => self.aliases.of(family, text),
            _ => self.aliases.of(Family::Value, text),
        })
    }

    fn replace(&mut self, place: Place, json: &str) -> Result<String, Fault> {
        match place {
            Place::Resources => self.resources(json),
            Place::Attributes => self.attributes(json),
            Place::Constraints => self.constraints(json),
            Place::Domain => Ok(Value::from(rewrite(self, RECORD, &parse::<Str>(json)?)?).to_string()),
            // Mesos's own settings stay. Any other is a path or a module's name.
            Place::Flags if listed("* hierarchical HierarchicalDRF local", &parse::<Str>(json)?) => Ok(json.to_owned()),
            Place::Flags => Ok(json!("custom").to_string()),
            // A master's `ip` is its address as a number, and becomes null.
            _ => Ok(json!(self.string(place, &parse::<Str>(json)?)).to_string()),
        }
    }
}
