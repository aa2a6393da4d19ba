//! Marathon is read with one account. Someone from whom the master hides tasks must not see more through it.

use super::replies::{MarathonReplies, Route};
use crate::wire::json::parse;
use model::cluster::{Cluster, FrameworkId, Workload};
use model::tasks::apps_with_tasks;
use serde_json::Value;
use std::collections::HashSet;

impl MarathonReplies {
    /// Leaves only the apps of which this reader sees a task, unless nothing is hidden from them. Tells whether it has
    /// changed anything. `cluster` and `workload` must have been decoded with these replies.
    pub fn narrow_all(all: &mut Vec<Self>, cluster: &Cluster, workload: &Workload) -> bool {
        if all.is_empty() || !cluster.coverage.acls_possible {
            return false;
        }
        let seen = apps_with_tasks(cluster, workload);
        // An ACL on tasks alone leaves no other sign than an app that runs without any.
        let has_unseen_tasks = workload.marathons.iter().any(|marathon| {
            let mut running = marathon.apps.iter().filter(|app| app.counts.is_some_and(|counts| counts.running > 0));
            running.any(|app| !seen.contains(&(marathon.framework, app.id.clone())))
        });
        let owner = |one: &Self| {
            cluster.frameworks.position(|framework| Some(&framework.id) == super::framework_id_in(one).as_ref())
        };
        let has_unseen_owner = all.iter().any(|one| !one.bodies.is_empty() && owner(one).is_none());
        if !cluster.coverage.partial_view && !has_unseen_tasks && !has_unseen_owner {
            return false;
        }
        all.retain_mut(|one| {
            one.bodies.is_empty() || owner(one).map(|framework| one.narrow(framework, &seen)).is_some()
        });
        true
    }

    fn narrow(&mut self, framework: FrameworkId, seen: &HashSet<(FrameworkId, String)>) {
        let is_seen = |id: &Value| id.as_str().is_some_and(|id| seen.contains(&(framework, id.to_owned())));
        let names_one_seen = |record: &Value| {
            ["/id", "/spec/id", "/app/id", "/pod/id", "/app", "/pod"]
                .iter()
                .filter_map(|path| record.pointer(path))
                .any(is_seen)
        };
        let retain = |list: Option<&mut Value>, keep: &dyn Fn(&Value) -> bool| {
            list.and_then(Value::as_array_mut).into_iter().for_each(|list| list.retain(keep))
        };
        for (route, body) in std::mem::take(&mut self.bodies) {
            let Ok(mut json) = parse::<Value>(&body) else { continue };
            match route {
                Route::Info => {}
                Route::Apps => {
                    json.as_object_mut().into_iter().for_each(|members| members.retain(|key, _| key == "apps"));
                    retain(json.get_mut("apps"), &names_one_seen);
                }
                Route::Pods => retain(Some(&mut json), &names_one_seen),
                Route::Queue => retain(json.get_mut("queue"), &names_one_seen),
                Route::Deployments => {
                    let lists = ["affectedApps", "affectedPods"];
                    for deployment in json.as_array_mut().into_iter().flatten() {
                        lists.iter().for_each(|list| retain(deployment.get_mut(list), &is_seen));
                        retain(deployment.get_mut("currentActions"), &names_one_seen);
                    }
                    retain(Some(&mut json), &|deployment| lists.iter().any(|list| deployment[list].get(0).is_some()));
                }
            }
            // One that cannot be written again is left out.
            let _ = self.add(route, &json.to_string());
        }
        self.is_narrowed = true;
    }
}
