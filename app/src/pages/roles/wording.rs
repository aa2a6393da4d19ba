//! What the pages of roles all say.

use model::cluster::Cluster;
use model::rollups::Share;
use model::words::decimal;

/// "1.35% by CPU".
pub fn say_share(cluster: &Cluster, share: Option<Share>) -> String {
    let Some(Share { weighted, dominant }) = share else { return "unknown".to_owned() };
    let by = dominant.map(|name| format!(" by {}", cluster.noun_of(name)));
    let is_tiny = weighted > 0.0 && weighted < 0.000_05;
    format!(
        "{}%{}",
        if is_tiny { "under 0.01".to_owned() } else { decimal(weighted * 100.0, 2) },
        by.unwrap_or_default()
    )
}

pub fn say_weight(weight: Option<f64>) -> String {
    weight.map_or("unknown".to_owned(), |weight| decimal(weight, 3))
}

pub fn what_is_consumed(cluster: &Cluster) -> &'static str {
    if cluster.policy.quota_counts_children {
        "Consumption counts a role's children and its idle reservations."
    } else {
        "Consumption is what a role itself holds, with its idle reservations. Before Mesos 1.8, quota ignores sub-roles."
    }
}
