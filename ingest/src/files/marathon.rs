//! Marathon's replies among saved files.

use super::bundle::folder_of;
use super::error::OpenError;
use crate::marathon::{MarathonReplies, Route};
use crate::wire::json::{Pairs, Raw};
use itertools::Itertools;

pub struct FoundInMarathon {
    pub file: String,
    pub route: Route,
    pub text: String,
}

/// The replies that an object holds, each as its route gives it. Most objects hold none.
pub fn in_object(document: &Pairs<Raw>, text: &str) -> Vec<(Route, String)> {
    let starts = |key: &str, sign: char| document.get(key).is_some_and(|raw| raw.get().starts_with(sign));
    let whole = |route| vec![(route, text.to_owned())];
    match () {
        () if starts("marathon_config", '{') => whole(Route::Info),
        // A group has apps too, but not those of the groups within it.
        () if (starts("apps", '[') && !starts("groups", '[')) || (starts("app", '{') && document.0.len() == 1) => {
            whole(Route::Apps)
        }
        () if starts("queue", '[') => whole(Route::Queue),
        () if starts("spec", '{') && starts("instances", '[') => {
            // DC/OS's pages put a pod's place in the queue beside its status.
            let queued = document.get("queue").map(|item| (Route::Queue, format!(r#"{{"queue":[{}]}}"#, item.get())));
            [(Route::Pods, format!("[{text}]"))].into_iter().chain(queued).collect()
        }
        () => Vec::new(),
    }
}

/// Only its name can tell whose an empty list is.
pub fn of_list(name: &str, list: &[Pairs<Raw>]) -> Option<Route> {
    let base = name.rsplit(['/', '\\']).next().unwrap_or(name);
    match list.first() {
        Some(first) if first.get("affectedApps").is_some() => Some(Route::Deployments),
        Some(first) if first.get("spec").is_some() && first.get("status").is_some() => Some(Route::Pods),
        None if base.contains("deployments") => Some(Route::Deployments),
        None if base.contains("pods") || base.contains("::status") => Some(Route::Pods),
        _ => None,
    }
}

/// `listed` are those of a snapshot's manifest. Otherwise each folder is one Marathon's, unless all files fit together.
pub fn gather(
    mut listed: Vec<MarathonReplies>,
    found: Vec<FoundInMarathon>,
) -> Result<Vec<MarathonReplies>, OpenError> {
    let (in_manifest, is_one) = (listed.len(), found.iter().map(|one| one.route).all_unique());
    let mut folders: Vec<&str> = Vec::new();
    for FoundInMarathon { file, route, text } in &found {
        let folder = if is_one { "" } else { folder_of(file) };
        let is_stored_at = |&place: &usize| file.ends_with(&format!("{}.json", route.stored_as(place)));
        let place = (0..in_manifest).find(is_stored_at).unwrap_or_else(|| {
            in_manifest
                + folders.iter().position(|known| *known == folder).unwrap_or_else(|| {
                    folders.push(folder);
                    listed.push(MarathonReplies::default());
                    folders.len() - 1
                })
        });
        let earlier = listed[place].bodies.get(route).cloned();
        listed[place].add(*route, text).map_err(|fault| OpenError::new(file, fault))?;
        let is_empty = |body: &str| body == "[]";
        match earlier {
            // A bundle has both the pods and their status, and empty lists look alike.
            Some(earlier) if is_empty(&listed[place].bodies[route]) => _ = listed[place].bodies.insert(*route, earlier),
            Some(earlier) if earlier != listed[place].bodies[route] && !is_empty(&earlier) => {
                let why = format!(
                    "and another file in its folder are different replies to Marathon's /{}. Keep one in each folder",
                    route.path()
                );
                return Err(OpenError::new(file, why));
            }
            _ => {}
        }
    }
    Ok(listed)
}
