use super::builder::Builder;
use crate::endpoint::Endpoint;
use crate::wire::json::{Number, Str, at};
use foldhash::{HashMap, HashSet};
use model::cluster::{Part, Window};
use serde::Deserialize;

#[derive(Deserialize)]
struct WindowJson<'a> {
    #[serde(borrow, default)]
    machine_ids: Vec<Machine<'a>>,
    #[serde(default)]
    unavailability: Unavailability,
}

#[derive(Default, Deserialize)]
struct Unavailability {
    start: Option<Number>,
    duration: Option<Number>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Machine<'a> {
    #[serde(borrow)]
    hostname: Str<'a>,
    ip: Str<'a>,
}

#[derive(Deserialize)]
struct Draining<'a> {
    #[serde(borrow)]
    id: Machine<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Status<'a> {
    #[serde(borrow)]
    draining_machines: Vec<Draining<'a>>,
    down_machines: Vec<Machine<'a>>,
}

/// Hostname in lower case, and IP address.
type Key = (String, String);

impl Machine<'_> {
    fn key(&self) -> Key {
        (self.hostname.to_lowercase(), self.ip.to_string())
    }
}

pub fn read(builder: &mut Builder) {
    let status =
        builder.first_of(&[Endpoint::MaintenanceStatus, Endpoint::GetMaintenanceStatus], |_, endpoint, text| {
            let status: Status =
                at(text, if endpoint.call().is_some() { &["get_maintenance_status", "status"] } else { &[] })?;
            let down: HashSet<Key> = status.down_machines.iter().map(Machine::key).collect();
            Ok((status.draining_machines.iter().map(|machine| machine.id.key()).collect::<Vec<_>>(), down))
        });
    let endpoints = [Endpoint::MaintenanceSchedule, Endpoint::GetMaintenanceSchedule];
    let schedule = builder.first_of(&endpoints, |_, endpoint, text| {
        let path: &[&str] =
            if endpoint.call().is_some() { &["get_maintenance_schedule", "schedule", "windows"] } else { &["windows"] };
        let windows = at::<Vec<WindowJson>>(text, path)?.into_iter();
        Ok(windows.map(|json| (json.unavailability, json.machine_ids.iter().map(Machine::key).collect())).collect())
    });
    let down = status.as_ref().map(|status| status.1.clone()).unwrap_or_default();
    let windows: Vec<(Unavailability, Vec<Key>)> = match (schedule, status) {
        (Ok(windows), _) => windows,
        // The status alone names the machines, without their times.
        (_, Ok((mut machines, _))) => {
            machines.extend(itertools::sorted(down.iter().cloned()));
            (!machines.is_empty()).then(|| (Unavailability::default(), machines)).into_iter().collect()
        }
        (Err(why), _) => return builder.reader.lacks(Part::Maintenance, why),
    };

    let cluster = &mut builder.cluster;
    let mut window_of: HashMap<Key, u32> = HashMap::default();
    for (index, (times, machines)) in (0..).zip(windows) {
        let name = |(hostname, ip): &Key| if hostname.is_empty() { ip.clone() } else { hostname.clone() };
        cluster.windows.push(Window {
            start: Number::time(times.start),
            duration_ms: times.duration.map(Number::milliseconds),
            machines: machines.iter().map(name).collect(),
            down: machines.iter().filter(|machine| down.contains(machine)).map(name).collect(),
        });
        window_of.extend(machines.into_iter().map(|machine| (machine, index)));
    }
    for agent in cluster.agents.iter_mut().filter(|_| !window_of.is_empty()) {
        let address = agent.address.map_or("", |address| &cluster.texts[address]);
        let ip = address.rsplit_once(':').map_or(address, |(ip, _)| ip);
        agent.window = window_of.get(&(cluster.texts[agent.hostname].to_lowercase(), ip.to_owned())).copied();
    }
}
