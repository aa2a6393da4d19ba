//! A task's statuses, labels and limits. A part that is odd is left out, and spoils nothing else.

use super::resources::Seen;
use crate::schema::resource::{Label, Labels, ResourceRecord};
use crate::schema::work::{StatusRecord, TaskRecord};
use crate::secrets::{safe_label_value, safe_message};
use crate::wire::json::{Number, Pairs, Raw, Str, filled, parse};
use crate::wire::protobuf::Message;
use crate::wire::{Deferred, Encoding};
use itertools::Itertools;
use model::cluster::{
    Interval, Milli, TaskDetails, TaskFacts, TaskLabels, TaskState, TaskStatus, coalesce, parse_ranges, to_milli,
};
use std::collections::BTreeMap;
use std::sync::Arc;

type Scalars = Arc<[(String, Milli)]>;

/// Like tasks share their labels and sizes, which are read once.
#[derive(Default)]
pub struct FactReader {
    labels: Seen<TaskLabels>,
    held: Seen<Held>,
    sizes: foldhash::HashSet<Scalars>,
}

#[derive(Clone, Default)]
struct Held {
    scalars: Scalars,
    ports: Vec<Interval>,
    role: Option<String>,
}

impl FactReader {
    /// With the message of the status that ended it, but for its secrets. The caller drops that unless it ended badly.
    pub fn facts(&mut self, task: &TaskRecord) -> TaskFacts {
        let own_labels = task.labels.and_then(|all| all.0.alone());
        let labels = self.labels.get(own_labels, || Ok(own_labels.and_then(labels).unwrap_or_default().into()));
        let held = self
            .held
            .get(task.resources, || Ok(task.resources.map(|all| held(all, &mut self.sizes)).unwrap_or_default()));
        let (Held { scalars, ports, role }, statuses) = (held.unwrap_or_default(), statuses(task));
        let mut details = TaskDetails {
            agent_id: task.agent_id.as_deref().unwrap_or_default().to_owned(),
            role: filled(&task.role).map(str::to_owned).or(role),
            executor: filled(&task.executor_id).map(str::to_owned),
            statuses: Vec::with_capacity(statuses.len()),
            limits: task.limits.and_then(|all| limits(all.0)).unwrap_or_default(),
            labels: labels.unwrap_or_default(),
            resources: scalars,
            ports,
            ..TaskDetails::default()
        };
        statuses.iter().for_each(|status| add_status(&mut details, status));
        let id = task.id.as_deref().unwrap_or_default();
        TaskFacts { id: id.to_owned(), name: filled(&task.name).unwrap_or(id).to_owned(), details }
    }
}

pub fn statuses<'a>(task: &TaskRecord<'a>) -> Vec<StatusRecord<'a>> {
    task.statuses.and_then(|all| all.0.each().ok()).into_iter().flatten().flatten().collect()
}

pub fn brief(status: &StatusRecord) -> TaskStatus {
    TaskStatus {
        state: status.state.as_deref().and_then(TaskState::named).unwrap_or_default(),
        time: Number::time(status.timestamp),
        healthy: status.healthy,
        // v0 calls agents by their old name.
        reason: filled(&status.reason).map(|reason| reason.replace("SLAVE", "AGENT")),
    }
}

pub fn add_status(details: &mut TaskDetails, status: &StatusRecord) {
    let (brief, container) = (brief(status), &status.container_status);
    if container.container_id.value.is_some() || !container.network_infos.is_empty() {
        let addresses = container.network_infos.iter().flat_map(|network| &network.ip_addresses);
        let addresses = addresses.filter_map(|one| filled(&one.ip_address));
        details.addresses = match addresses.at_most_one() {
            Ok(only) => Vec::from_iter(only.map(str::to_owned)),
            Err(several) => several.unique().map(str::to_owned).collect(),
        };
        details.container = filled(&container.container_id.value).map(str::to_owned);
    }
    details.is_in_pod |= status.is_nested();
    details.message = filled(&status.message).filter(|_| brief.state.is_terminal()).map(safe_message);
    details.statuses.push(brief);
}

fn held(resources: Deferred, sizes: &mut foldhash::HashSet<Scalars>) -> Held {
    let (mut scalars, mut ports, mut role): (BTreeMap<String, Milli>, Vec<Interval>, Option<String>) =
        Default::default();
    let mut add = |name: &str, amount: Number| {
        let sum = scalars.entry(name.to_owned()).or_default();
        *sum = sum.saturating_add(to_milli(amount.0));
    };
    if let Some(object) = resources.json_object() {
        for (name, value) in parse::<Pairs<Raw>>(object).unwrap_or_default().0 {
            match (parse::<Number>(value.get()), parse::<Str>(value.get())) {
                (Ok(amount), _) => add(&name, amount),
                (_, Ok(ranges)) if &*name == "ports" => ports.extend(parse_ranges(&ranges).unwrap_or_default()),
                _ => {}
            }
        }
    } else {
        for resource in resources.list::<ResourceRecord>().unwrap_or_default() {
            resource.scalar.into_iter().for_each(|amount| add(&resource.name, amount));
            let ranges =
                resource.ranges.iter().filter(|_| &*resource.name == "ports").flat_map(|ranges| ranges.intervals());
            ports.extend(ranges);
            role = role.or_else(|| filled(&resource.allocation_info.as_ref()?.role).map(str::to_owned));
        }
    }
    let scalars: Scalars = scalars.into_iter().filter(|&(_, amount)| amount > 0).collect();
    let known = sizes.get(&scalars).cloned();
    sizes.extend(known.is_none().then(|| scalars.clone()));
    Held { scalars: known.unwrap_or(scalars), ports: coalesce(ports), role }
}

/// v0 has a list where v1 has an object that holds one.
pub fn labels(raw: Deferred) -> Option<Vec<(String, Option<String>)>> {
    let is_list = raw.encoding == Encoding::Json && raw.json_object().is_none();
    let labels = if is_list { raw.list::<Label>().ok()? } else { raw.one::<Labels>().ok()?.labels };
    let safe =
        |Label { key, value }: Label| (key.to_string(), value.map(|value| safe_label_value(&key, &value).into_owned()));
    Some(labels.into_iter().map(safe).collect())
}

/// An infinite limit is no number, in either form.
fn limits(raw: Deferred) -> Option<Vec<(String, Option<Milli>)>> {
    let limits = match raw.encoding {
        Encoding::Json => {
            let all = parse::<Pairs<Raw>>(raw.json_object()?).ok()?.0.into_iter();
            all.map(|(name, value)| (name, parse::<Number>(value.get()).ok())).collect_vec()
        }
        Encoding::Protobuf(number) => {
            let scalar = |entry: Message| Ok(entry.optional::<Message>(2)?.and_then(|scalar| scalar.double(1)));
            Message::new(raw.bytes).ok()?.map(number, scalar).ok()?.0
        }
    };
    Some(
        limits
            .into_iter()
            .map(|(name, limit)| (name.to_string(), limit.map(|limit| to_milli(limit.0))))
            .sorted()
            .collect(),
    )
}
