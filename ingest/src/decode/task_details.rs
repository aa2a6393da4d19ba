//! A task's statuses, labels and limits. A part that is odd is left out, and spoils nothing else.

use crate::schema::Seldom;
use crate::schema::resource::{Label, Labels, ResourceRecord};
use crate::schema::work::StatusRecord;
use crate::schema::work::TaskRecord;
use crate::secrets::{safe_label_value, safe_message};
use crate::wire::json::{Number, Pairs, Raw, Str, filled, parse};
use crate::wire::protobuf::Message;
use crate::wire::{Deferred, Encoding};
use itertools::Itertools;
use model::cluster::{Interval, coalesce, parse_ranges};
use model::cluster::{Milli, TaskDetails, TaskState, TaskStatus, to_milli};
use std::collections::BTreeMap;

/// Nearly every task is healthy or has no check, so this looks at as little as it can.
pub fn is_unhealthy(task: &TaskRecord) -> bool {
    let Some(Seldom(statuses)) = task.statuses else { return false };
    match statuses.encoding {
        Encoding::Json => {
            statuses.json().is_ok_and(|text| text.contains("false"))
                && statuses
                    .list::<StatusRecord>()
                    .is_ok_and(|all| all.last().is_some_and(|last| last.healthy == Some(false)))
        }
        Encoding::Protobuf(_) => statuses.one::<StatusRecord>().is_ok_and(|last| last.healthy == Some(false)),
    }
}

/// With the message of the status that ended it, but for its secrets. The caller drops that unless it ended badly.
pub fn details(task: &TaskRecord) -> TaskDetails {
    let statuses = task.statuses.and_then(|all| all.0.each::<StatusRecord>().ok()).unwrap_or_default();
    let statuses = statuses.into_iter().flatten().collect_vec();
    let status = |status: &StatusRecord| TaskStatus {
        state: status.state.as_deref().and_then(TaskState::named).unwrap_or_default(),
        time: Number::time(status.timestamp),
        healthy: status.healthy,
        // v0 calls agents by their old name.
        reason: filled(&status.reason).map(|reason| reason.replace("SLAVE", "AGENT")),
    };
    let ending = statuses.last().filter(|last| status(last).state.is_terminal());
    let container = statuses
        .iter()
        .map(|status| &status.container_status)
        .rfind(|one| one.container_id.value.is_some() || !one.network_infos.is_empty());
    let addresses = container.into_iter().flat_map(|one| &one.network_infos).flat_map(|network| &network.ip_addresses);
    let mut details = TaskDetails {
        addresses: addresses.filter_map(|one| filled(&one.ip_address)).unique().map(str::to_owned).collect(),
        container: container.and_then(|one| filled(&one.container_id.value)).map(str::to_owned),
        agent_id: task.agent_id.as_deref().unwrap_or_default().to_owned(),
        role: filled(&task.role).map(str::to_owned),
        executor: filled(&task.executor_id).map(str::to_owned),
        is_in_pod: statuses.iter().any(StatusRecord::is_nested),
        statuses: statuses.iter().map(status).collect(),
        message: ending.and_then(|last| filled(&last.message)).map(safe_message),
        limits: task.limits.and_then(|all| limits(all.0)).unwrap_or_default(),
        labels: Some(task.labels.and_then(|all| labels(all.0)).unwrap_or_default()),
        ..TaskDetails::default()
    };
    if let Some(resources) = task.resources {
        add_resources(&mut details, resources);
    }
    details
}

fn add_resources(details: &mut TaskDetails, resources: Deferred) {
    let (mut scalars, mut ports): (BTreeMap<String, Milli>, Vec<Interval>) = Default::default();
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
            let role = resource.allocation_info.as_ref().and_then(|info| filled(&info.role));
            details.role = details.role.take().or(role.map(str::to_owned));
        }
    }
    details.resources = scalars.into_iter().filter(|&(_, amount)| amount > 0).collect();
    details.ports = coalesce(ports);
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
