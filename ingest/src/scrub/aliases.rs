//! The new name for each old one.

use crate::shape::Family;
use foldhash::HashMap;
use itertools::Itertools;

#[derive(Default)]
pub struct Aliases(HashMap<Family, HashMap<String, usize>>);

impl Aliases {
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
            Family::Task => "task",
            Family::Volume => "volume",
            Family::Label => "label",
            Family::Attribute => "attribute",
            Family::Value => "value",
            Family::Region => "region",
            Family::Zone => "zone",
            Family::Id => "id",
        };
        format!("{stem}-{}", self.number(family, name))
    }

    pub fn number(&mut self, family: Family, name: &str) -> usize {
        let known = self.0.entry(family).or_default();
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
