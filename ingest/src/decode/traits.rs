//! What a client must know of a master before it chooses its reads.

use crate::endpoint::Endpoint;
use crate::replies::Replies;
use crate::schema::agent::AgentRecord;
use crate::schema::flags::Flags;
use crate::schema::master::{GetMaster, MasterInfo};
use crate::schema::reply::Document;
use crate::schema::resource::ResourceRecord;
use crate::wire::json::{Number, Raw, Str, at, filled, parse};
use model::cluster::version_number;
use std::borrow::Cow;

/// Where the replies do not tell, each is as is safest for a reader.
#[derive(Clone, Copy, Debug)]
pub struct MasterTraits {
    pub version: Option<(u32, u32)>,
    pub has_acls: bool,
    /// `GET_QUOTA` then leaves out, without a sign, quota that `/master/roles` shows.
    pub acls_may_hide_quota: bool,
    /// Verdicts then rest on the executors.
    pub limits_executors: bool,
    /// Beyond so many subscribers to its events, it drops the oldest.
    pub most_subscribers: Option<u64>,
}

impl MasterTraits {
    /// From the replies to `GET_MASTER` or `/version`, and to `/master/flags`.
    pub fn of(replies: &Replies) -> Self {
        let by_v1 = text(replies, Endpoint::GetMaster).and_then(|text| {
            let info = at::<GetMaster>(&text, &["get_master"]).ok()?.master_info?;
            version_number(filled(&info.version)?)
        });
        let by_v0 = || version_number(&at::<Str>(&text(replies, Endpoint::Version)?, &["version"]).ok()?);
        let flags = text(replies, Endpoint::Flags).and_then(|text| at::<Option<Flags>>(&text, &["flags"]).ok()?);
        // A path, in place of the rules, could hold anything.
        let rules_filter =
            |acls: &str| !acls.contains('{') || ["get_quotas", "false"].iter().any(|word| acls.contains(word));
        let filters_quota =
            |flags: &Flags| flags.acls.as_deref().is_some_and(rules_filter) || flags.has_custom_authorizer();
        Self {
            version: by_v1.or_else(by_v0),
            has_acls: flags.as_ref().is_none_or(Flags::has_acls),
            acls_may_hide_quota: flags.as_ref().is_none_or(filters_quota),
            most_subscribers: flags
                .as_ref()
                .and_then(|flags| flags.max_operator_event_stream_subscribers.as_deref()?.parse().ok()),
            limits_executors: flags.is_some_and(|flags| flags.max_executors_per_agent.is_some()),
        }
    }

    pub fn is_older_than(self, version: (u32, u32)) -> bool {
        self.version.is_some_and(|own| own < version)
    }
}

/// Whether `/master/slaves` shows any reservation in use, or cannot tell. v0's tasks do not say which they use.
pub fn uses_reservations(replies: &Replies) -> bool {
    let is_unreserved =
        |one: &ResourceRecord| one.reservations.is_empty() && filled(&one.role).is_none_or(|role| role == "*");
    let uses_none = |agent: &Raw| {
        let used = parse::<AgentRecord>(agent.get()).ok()?.used_resources_full?;
        Some(used.list().ok()?.iter().all(is_unreserved))
    };
    let none_is_used = text(replies, Endpoint::Slaves).and_then(|text| {
        let agents = Document::of_v0(Endpoint::Slaves, &text).ok()?.agents?;
        Some(agents.iter().all(|agent| uses_none(agent) == Some(true)))
    });
    none_is_used != Some(true)
}

/// How many follow the master's events, by its metrics.
pub fn subscribers(replies: &Replies) -> Option<u64> {
    Some(at::<Number>(&text(replies, Endpoint::Metrics)?, &["master/operator_event_stream_subscribers"]).ok()?.0 as u64)
}

/// The addresses of a master, from its `MasterInfo` as ZooKeeper holds it.
pub fn addresses_in_zookeeper(json: &str) -> Vec<String> {
    parse::<MasterInfo>(json).map(|info| info.addresses()).unwrap_or_default()
}

fn text(replies: &Replies, endpoint: Endpoint) -> Option<Cow<'_, str>> {
    replies.bodies.get(&endpoint)?.text(replies.max_bytes).ok()
}
