//! Gives each Marathon's apps to its framework, and notes what could not be read of them.

mod apps;
mod definitions;

use super::builder::Builder;
use crate::marathon::{MarathonReplies, Route};
use crate::schema::marathon::MarathonInfo;
use crate::wire::json::parse;
use apps::Catalogue;
use itertools::Itertools;
use model::cluster::*;
use model::tasks::apps_with_tasks;

const USUAL_DECLINE_MS: i64 = 120_000;
const USUAL_NAME: &str = "marathon";

pub fn read(builder: &mut Builder, clocks: Clocks) {
    let all = &builder.reader.replies.marathons;
    builder.reader.coverage.has_marathon = !all.is_empty();
    // Of several addresses of one Marathon, the first that works speaks for it.
    let (unread, read): (Vec<_>, Vec<_>) = all.iter().partition(|one| one.bodies.is_empty());
    for replies in
        read.into_iter().sorted_by_key(|one| (one.fault.is_some(), std::cmp::Reverse((one.read_at, one.bodies.len()))))
    {
        if let Err(why) = add(builder, replies, clocks) {
            builder.reader.lacks(Part::Marathon, format!("{} {why}", name_of(replies)));
        }
    }
    for replies in unread {
        let why = format!("{} {}", name_of(replies), replies.fault.as_deref().unwrap_or("is still being read"));
        if builder.workload.marathons.is_empty() || may_be_another(builder, replies) {
            builder.reader.lacks(Part::Marathon, why);
        } else if !replies.is_pending() {
            builder.reader.warn(format!(
                "{why}. It is taken for a standby, since no framework that looks like Marathon is left unread."
            ));
        }
    }
}

fn name_of(replies: &MarathonReplies) -> String {
    replies.source.as_ref().map_or("Marathon".to_owned(), |address| format!("Marathon at {address}"))
}

/// An address that has never answered has not said whose it is.
fn may_be_another(builder: &Builder, replies: &MarathonReplies) -> bool {
    let (cluster, apps) = (&builder.cluster, apps_with_tasks(&builder.cluster, &builder.workload));
    let mut others = cluster.live_frameworks().filter(|(_, one)| !one.is_read_marathon);
    cluster.unread_marathons().next().is_some()
        || others.any(|(id, one)| {
            let claims_address =
                one.web_ui.as_deref().is_some_and(|own| Some(own.trim_end_matches('/')) == replies.source.as_deref());
            claims_address || apps.iter().any(|&(owner, _)| owner == id)
        })
}

fn add(builder: &mut Builder, replies: &MarathonReplies, clocks: Clocks) -> Result<(), String> {
    let has = |route| replies.bodies.contains_key(&route);
    let info: MarathonInfo = replies.bodies.get(&Route::Info).and_then(|text| parse(text).ok()).unwrap_or_default();
    let Catalogue { apps, has_list, is_spoilt, latest } = Catalogue::read(builder, replies);
    let mut apps = apps.into_values().collect_vec();
    let framework = owner(builder, &info, &apps)?;
    if builder.workload.marathons.iter().any(|one| one.framework == framework) {
        return Ok(());
    }
    let config = info.marathon_config.unwrap_or_default();
    for app in &mut apps {
        app.spec.iter_mut().for_each(|spec| spec.role = spec.role.take().or(config.mesos_role.clone()));
        app.last_failure
            .iter_mut()
            .filter(|_| builder.reader.replies.hides_messages)
            .for_each(|failure| failure.message = None);
    }
    if !has(Route::Deployments) {
        builder.reader.lacks(Part::Deployments, "the source has no /v2/deployments");
    }
    if apps.iter().any(|app| app.counts.is_some() && app.tasks.is_none()) {
        builder.reader.lacks(Part::MarathonTasks, "/v2/apps was saved without embed=apps.tasks");
    }
    let has_feature = |name: &str| config.features.iter().flatten().any(|feature| feature == name);
    let our_lead = clocks.read_at.zip(clocks.master_now).map_or(0, |(ours, masters)| ours.saturating_sub(masters));
    let mut marathon = Marathon {
        framework,
        version: info.version,
        decline_ms: config.decline_offer_duration.map_or(USUAL_DECLINE_MS, |ms| i64::from(ms.0 as u32)),
        heeds_maintenance: false,
        // Only DC/OS has this feature, and /v2/info does not show the default roles.
        accepts_only_unreserved: has_feature("vips"),
        time: replies.read_at.map(|time| time.saturating_sub(our_lead)).or(clocks.master_now.max(latest)),
        is_stale: replies.fault.is_some(),
        lists_all: has_list && has(Route::Pods) && !is_spoilt && !replies.is_narrowed,
        knows_queue: has(Route::Queue),
        apps,
    };
    marathon.heeds_maintenance =
        config.maintenance_mode.unwrap_or(has_feature("maintenance_mode") || !marathon.is_older_than((1, 7)));
    builder.cluster.frameworks[framework].is_read_marathon = has_list || !marathon.apps.is_empty();
    builder.workload.marathons.push(marathon);
    match &replies.fault {
        Some(fault) => Err(fault.clone()),
        None if is_spoilt => Err("has records that cannot be read".to_owned()),
        None if !has_list => Err("was saved without /v2/apps".to_owned()),
        None if !has(Route::Queue) => Err("was saved without /v2/queue".to_owned()),
        None => Ok(()),
    }
}

/// By its id, or else by its tasks or its name. Where the source has no frameworks, it becomes one.
fn owner(builder: &mut Builder, info: &MarathonInfo, apps: &[App]) -> Result<FrameworkId, &'static str> {
    let (cluster, id) = (&builder.cluster, info.framework_id.as_deref().filter(|id| !id.is_empty()));
    let by_tasks = || {
        let is_listed = |name: &String| apps.binary_search_by(|app| app.id.cmp(name)).is_ok();
        let counts = apps_with_tasks(cluster, &builder.workload)
            .into_iter()
            .filter(|(_, name)| is_listed(name))
            .counts_by(|(owner, _)| owner);
        counts.into_iter().max_by_key(|&(owner, number)| (number, owner)).map(|(owner, _)| owner)
    };
    let by_name =
        || cluster.live_frameworks().filter(|(_, one)| one.is_like_marathon()).exactly_one().ok().map(|(id, _)| id);
    match (id.map_or_else(|| by_tasks().or_else(by_name), |id| builder.frameworks.get(id).copied()), id) {
        (Some(found), _) => Ok(found),
        (None, _) if builder.reader.coverage.why_missing(Part::Frameworks).is_some() => {
            let name = info
                .marathon_config
                .as_ref()
                .and_then(|config| config.framework_name.clone())
                .unwrap_or_else(|| USUAL_NAME.to_owned());
            let id = id.unwrap_or(USUAL_NAME);
            let framework = Framework {
                id: id.to_owned(),
                label: name.clone(),
                name,
                state: FrameworkState::Unknown,
                ..Framework::default()
            };
            Ok(*builder.frameworks.entry(id.into()).insert_entry(builder.cluster.frameworks.push(framework)).get())
        }
        (None, Some(_)) => {
            Err("is not among the frameworks that this master lists. Check that it belongs to this cluster")
        }
        (None, None) => Err("does not say which framework it is. Add its /v2/info, or wait until it has registered"),
    }
}
