//! Mesos's resource syntax, as in `cpus:8;mem:32768;ports:[80-80]`.

use crate::cluster::*;
use crate::words::near_misses;

const EXAMPLE: &str = "Write it as cpus:8;mem:32768, with mem and disk in MB";
const MAX_NAMES: usize = 64;

#[derive(Default)]
pub struct Size {
    pub amounts: Quantities,
    /// The ports or set items that are asked for by name.
    pub(crate) members: Vec<(NameId, Vec<Interval>)>,
    /// Names that no agent has.
    pub(crate) absent: Vec<String>,
}

impl Size {
    /// Fails with a sentence that says how to write it.
    pub fn parse(cluster: &Cluster, text: &str) -> Result<Self, String> {
        let mut size = Self::default();
        for (name, value) in entries(text)? {
            let set = parse_set(value).map(Iterator::collect::<Vec<_>>);
            let members = parse_ranges(value).or_else(|| set.as_ref().map(|items| set_members(cluster, items)));
            let amount = members.as_deref().map_or_else(|| number(name, value), |members| Ok(member_count(members)))?;
            match known_name(cluster, name) {
                Ok(id)
                    if members.is_some()
                        && cluster.names[id].shape != if set.is_some() { Shape::Set } else { Shape::Ranges } =>
                {
                    return Err(format!(
                        "{name} is not a {} in this cluster. {EXAMPLE}.",
                        if set.is_some() { "set" } else { "range" }
                    ));
                }
                Ok(id) => {
                    size.amounts.add(id, amount);
                    size.members.extend(members.map(|members| (id, members)));
                }
                Err(Unknown::Slip(message)) => return Err(message),
                Err(Unknown::Absent) => size.absent.extend((amount > 0).then(|| name.to_owned())),
            }
        }
        if size.amounts.is_empty() && size.absent.is_empty() {
            return Err(format!("The size asks for nothing. {EXAMPLE}."));
        }
        Ok(size)
    }
}

/// Scalars only, zeros included, as quota has them.
pub(crate) fn parse_scalars(cluster: &Cluster, text: &str) -> Result<Limits, String> {
    let amounts = entries(text)?.into_iter().map(|(name, value)| match known_name(cluster, name) {
        Ok(id) => Ok((id, number(name, value)?)),
        Err(Unknown::Slip(message)) => Err(message),
        Err(Unknown::Absent) => Err(format!("No agent has a resource called {name}.")),
    });
    amounts.collect()
}

fn entries(text: &str) -> Result<Vec<(&str, &str)>, String> {
    let entries = text.split(';').map(str::trim).filter(|entry| !entry.is_empty());
    if entries.clone().count() > MAX_NAMES {
        return Err(format!("A size may name at most {MAX_NAMES} resources."));
    }
    let split = entries.map(|entry| match entry.split_once(':').map(|(name, value)| (name.trim(), value.trim())) {
        Some((name, _)) if name.contains('(') => Err(format!("Leave the role out of {name}: it is chosen separately.")),
        Some((name, value)) if !name.is_empty() => Ok((name, value)),
        _ => Err(format!("\"{entry}\" is not NAME:AMOUNT. {EXAMPLE}.")),
    });
    split.collect()
}

fn number(name: &str, value: &str) -> Result<Milli, String> {
    match value.parse::<f64>() {
        Ok(number) if number > 0.0 && to_milli(number) == 0 => {
            Err(format!("{name} is under Mesos's least amount, 0.001."))
        }
        Ok(number) if (0.0..1e15).contains(&number) => Ok(to_milli(number)),
        _ => Err(format!("\"{value}\" is not an amount of {name}. {EXAMPLE}.")),
    }
}

/// An item that no agent has gets a number that none has either.
fn set_members(cluster: &Cluster, items: &[&str]) -> Vec<Interval> {
    let known = cluster.texts.count();
    let number = |(index, item): (usize, &&str)| {
        (0..known).find(|&sym| &cluster.texts[Sym::new(sym)] == *item).unwrap_or(known + index)
    };
    coalesce(items.iter().enumerate().map(number).map(|number| (number as u64, number as u64)).collect())
}

enum Unknown {
    Slip(String),
    Absent,
}

fn known_name(cluster: &Cluster, name: &str) -> Result<NameId, Unknown> {
    cluster.resource_named(name).ok_or_else(|| {
        let near = near_misses(name, cluster.names.iter().map(|known| &*known.name)).into_iter().next();
        let near = near.or(["memory", "ram"].contains(&name).then_some("mem"));
        near.map_or(Unknown::Absent, |near| {
            Unknown::Slip(format!("There is no resource \"{name}\". Did you mean {near}?"))
        })
    })
}
