//! What a client must know of a master before it chooses its reads.

use super::document::{Document, flag_texts};
use super::master::{GetMaster, MasterInfo, has_acls};
use crate::endpoint::Endpoint;
use crate::records::agent::AgentRecord;
use crate::records::resource::ResourceRecord;
use crate::replies::Replies;
use crate::wire::json::{Pairs, Raw, Str, at, filled, parse};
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
}

impl MasterTraits {
    /// From the replies to `GET_MASTER` or `/version`, and to `/master/flags`.
    pub fn of(replies: &Replies) -> Self {
        let by_v1 = text(replies, Endpoint::GetMaster).and_then(|text| {
            let info = at::<GetMaster>(&text, &["get_master"]).ok()?.master_info?;
            version_number(filled(&info.version)?)
        });
        let by_v0 = || version_number(&at::<Str>(&text(replies, Endpoint::Version)?, &["version"]).ok()?);
        let flags = text(replies, Endpoint::Flags)
            .and_then(|text| at::<Option<Pairs<Raw>>>(&text, &["flags"]).ok()?.as_ref().map(flag_texts));
        let filters_quota = |(name, value): &(String, String)| match name.as_str() {
            // A path, in place of the rules, could hold anything.
            "acls" => !value.contains('{') || ["get_quotas", "false"].iter().any(|word| value.contains(word)),
            "authorizers" => value != "local",
            _ => false,
        };
        Self {
            version: by_v1.or_else(by_v0),
            has_acls: flags.as_deref().is_none_or(has_acls),
            acls_may_hide_quota: flags.as_ref().is_none_or(|flags| flags.iter().any(filters_quota)),
            limits_executors: flags.iter().flatten().any(|(name, _)| name.starts_with("max_executors_per_")),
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
        let agents = Document::read(Endpoint::Slaves, &text).ok()?.agents?;
        Some(agents.iter().all(|agent| uses_none(agent) == Some(true)))
    });
    none_is_used != Some(true)
}

/// The addresses of a master, from its `MasterInfo` as ZooKeeper holds it.
pub fn addresses_in_zookeeper(json: &str) -> Vec<String> {
    parse::<MasterInfo>(json).map(|info| info.addresses()).unwrap_or_default()
}

fn text(replies: &Replies, endpoint: Endpoint) -> Option<Cow<'_, str>> {
    replies.bodies.get(&endpoint)?.text(replies.max_bytes).ok()
}
