//! The new name for each old one.

use crate::shape::Family;
use foldhash::HashMap;
use itertools::Itertools;
use model::cluster::{Cluster, Workload};
use model::cluster::{RESERVATION_LABEL, app_of_reservation};
use model::naming::{Identity, Naming};
use model::rollups::is_place;
use model::tasks::{TaskView, all_tasks};

#[derive(Default)]
pub struct Aliases {
    numbers: HashMap<Family, HashMap<String, usize>>,
    /// Those that say which service or job a task is part of.
    task_ids: HashMap<String, String>,
    /// Marathon's paths, by how the labels of their reservations begin.
    apps: HashMap<String, String>,
}

impl Aliases {
    /// A service's tasks get ids in Marathon's form and a job's in Metronome's, so that they are grouped as before.
    pub fn keeping_services(cluster: &Cluster, workload: &Workload) -> Self {
        let (mut aliases, naming) = (Self::default(), Naming::new(cluster));
        aliases.apps =
            workload.marathons.iter().flat_map(|one| &one.apps).map(|app| (app.key.clone(), app.id.clone())).collect();
        for TaskView { framework, id, name, .. } in all_tasks(workload) {
            let Identity { service, instance, launch } = naming.of(framework, id, name);
            if service.is_bare_name() {
                continue;
            }
            // Spark's ids are counters that repeat in every framework, and the framework alone names the job.
            let group = if id.parse::<u64>().is_ok() { "spark".to_owned() } else { service.name() };
            let [group, instance, task] = [&*group, instance, id].map(|text| aliases.number(Family::Task, text));
            let uuid = format!("{instance:08x}-0000-4000-8000-000000000000");
            let launch = launch.map(|launch| format!(".{launch}")).unwrap_or_default();
            let alias = match service.is_job() {
                true => format!("task-{group}_19700101000000xxxxx.{uuid}"),
                false => format!("task-{group}.instance-{uuid}.task-{task}{launch}"),
            };
            aliases.task_ids.insert(id.to_owned(), alias);
        }
        aliases
    }

    pub fn of(&mut self, family: Family, name: &str) -> String {
        let stem = match family {
            _ if name.is_empty() => return String::new(),
            Family::Role if name == "*" => return name.to_owned(),
            Family::Role => return name.split('/').map(|part| format!("role-{}", self.number(family, part))).join("/"),
            Family::Address => return self.address(name),
            Family::Id if is_made_by_mesos(name) => return name.to_owned(),
            Family::Cluster => "cluster",
            Family::Host => "host",
            Family::Framework => "framework",
            Family::Principal => "principal",
            Family::Task if self.task_ids.contains_key(name) => return self.task_ids[name].clone(),
            Family::Task => "task",
            Family::Volume => "volume",
            Family::App => return format!("/task-{}", self.number(Family::Task, name)),
            Family::Label if name == RESERVATION_LABEL => return name.to_owned(),
            Family::Label => {
                let app = app_of_reservation(name).and_then(|key| self.apps.get(key).cloned());
                let owner = app.map(|app| format!("task-{}.", self.number(Family::Task, &app))).unwrap_or_default();
                return format!("{owner}label-{}", self.number(family, name));
            }
            // A rack must still be known as a place in which hosts fail together.
            Family::Attribute if is_place(name) => "zone",
            Family::Attribute => "attribute",
            Family::Value => "value",
            Family::Region => "region",
            Family::Zone => "zone",
            Family::Id => "id",
        };
        format!("{stem}-{}", self.number(family, name))
    }

    pub fn number(&mut self, family: Family, name: &str) -> usize {
        let known = self.numbers.entry(family).or_default();
        let next = known.len() + 1;
        known.get(name).copied().unwrap_or_else(|| *known.entry(name.to_owned()).or_insert(next))
    }

    /// An IP address, or a pid such as `slave(1)@10.0.0.1:5051`. The new ones are in a range that is never routed.
    fn address(&mut self, text: &str) -> String {
        if let Some((process, address)) = text.split_once('@') {
            let ip = address.rsplit_once(':').map_or(address, |(ip, _)| ip);
            let process = if process == "master" { "master" } else { "process" };
            return format!("{process}@{}:5050", self.address(ip));
        }
        let [_, high, middle, low] = (self.number(Family::Address, text) as u32).to_be_bytes();
        format!("240.{high}.{middle}.{low}")
    }
}

/// A random UUID and a counter say nothing, and let the cluster's owner find the real thing.
fn is_made_by_mesos(id: &str) -> bool {
    let Some((uuid, counter)) = id.split_at_checked(36) else { return false };
    let is_uuid =
        uuid.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && uuid.chars().all(|c| c == '-' || c.is_ascii_hexdigit());
    is_uuid && counter.chars().all(|c| c.is_ascii_digit() || "-SO".contains(c))
}
