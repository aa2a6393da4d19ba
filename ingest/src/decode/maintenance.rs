use super::builder::Builder;
use crate::endpoint::Endpoint;
use crate::schema::master::{Machine, MaintenanceStatus, Unavailability, WindowRecord};
use crate::wire::json::{Number, at};
use foldhash::{HashMap, HashSet};
use model::cluster::{Part, Window};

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
            let status: MaintenanceStatus =
                at(text, if endpoint.call().is_some() { &["get_maintenance_status", "status"] } else { &[] })?;
            let down: HashSet<Key> = status.down_machines.iter().map(Machine::key).collect();
            Ok((status.draining_machines.iter().map(|machine| machine.id.key()).collect::<Vec<_>>(), down))
        });
    let endpoints = [Endpoint::MaintenanceSchedule, Endpoint::GetMaintenanceSchedule];
    let schedule = builder.first_of(&endpoints, |_, endpoint, text| {
        let path: &[&str] =
            if endpoint.call().is_some() { &["get_maintenance_schedule", "schedule", "windows"] } else { &["windows"] };
        let windows = at::<Vec<WindowRecord>>(text, path)?.into_iter();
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
