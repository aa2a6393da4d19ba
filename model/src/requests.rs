//! Calls to the master's operator API, for someone to copy. We never send them.

use crate::cluster::{AgentId, Cluster};
use serde_json::{Value, json};

/// The first version of Mesos with `MARK_AGENT_GONE`.
pub const MARK_GONE_SINCE: (u32, u32) = (1, 5);

/// A call of this type, with its body under the type's own name.
pub fn call(kind: &str, body: Value) -> Value {
    json!({"type": kind, kind.to_lowercase(): body})
}

pub fn about_agent(cluster: &Cluster, kind: &str, agent: AgentId) -> Value {
    call(kind, json!({"agent_id": {"value": cluster.mesos_id(agent)}}))
}

/// All that is not printable ASCII is escaped, and so is `'`: one pair of quotes is then safe in any shell.
pub fn in_ascii(call: &Value) -> String {
    let mut text = String::new();
    for unit in call.to_string().encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ b' '..=b'~') if byte != b'\'' => text.push(byte.into()),
            _ => text += &format!("\\u{unit:04x}"),
        }
    }
    text
}

/// `None` if it is unknown, or has anything that a shell would read.
pub(crate) fn master_url(cluster: &Cluster) -> Option<&str> {
    let is_plain =
        |url: &&str| url.starts_with("http") && url.chars().all(|c| c.is_ascii_alphanumeric() || ":/.-_[]".contains(c));
    cluster.master.url.as_deref().filter(is_plain)
}

/// Without `-L`, a master that is no longer leading would answer with a redirect, and curl would report success.
pub fn curl(cluster: &Cluster, call: &Value) -> String {
    let body = in_ascii(call);
    let master = master_url(cluster).unwrap_or("http://MASTER:5050");
    format!("curl --fail-with-body -sS -L -X POST '{master}/api/v1' -H 'Content-Type: application/json' -d '{body}'")
}
