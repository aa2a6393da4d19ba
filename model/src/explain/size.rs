//! Mesos's resource syntax, as in `cpus:8;mem:32768;ports:[80-80]`.

use crate::cluster::*;
use crate::words::near_misses;

const EXAMPLE: &str = "Write it as cpus:8;mem:32GiB. Without a unit, mem and disk are in MB";
const PORTS_EXAMPLE: &str = "Write ports:2 for any two, or ports:[80] for port 80";
/// What people call Mesos's resources.
const SYNONYMS: [(&str, &[&str]); 4] = [
    ("cpus", &["cpu", "core", "cores", "vcpu", "vcpus"]),
    ("mem", &["memory", "ram"]),
    ("disk", &["storage", "disks"]),
    ("gpus", &["gpu"]),
];
const MAX_NAMES: usize = 64;

#[derive(Clone, Default)]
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
            if let Err(Unknown::Slip(message)) = known_name(cluster, name) {
                return Err(message);
            }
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
                Ok(GPUS) if amount % ONE != 0 => return Err("Mesos gives a task only whole GPUs.".to_owned()),
                Ok(id) => {
                    size.amounts.add(id, amount);
                    size.members.extend(members.map(|members| (id, members)));
                }
                Err(_) => size.absent.extend((amount > 0).then(|| name.to_owned())),
            }
        }
        if size.amounts.is_empty() && size.absent.is_empty() {
            return Err(format!("The size asks for nothing. {EXAMPLE}."));
        }
        Ok(size)
    }
}

pub(super) fn is_blank(text: &str) -> bool {
    ["", "none"].iter().any(|blank| text.trim().eq_ignore_ascii_case(blank))
}

/// Scalars only, zeros included, as quota has them.
pub(crate) fn parse_scalars(cluster: &Cluster, text: &str) -> Result<Limits, String> {
    let text = if is_blank(text) { "" } else { text };
    let amounts = entries(text)?.into_iter().map(|(name, value)| match known_name(cluster, name) {
        Ok(id) if cluster.names[id].shape != Shape::Scalar => {
            Err(format!("Mesos takes quota only of scalar resources, so leave out {name}."))
        }
        Ok(id) => Ok((id, number(name, value)?)),
        Err(Unknown::Slip(message)) => Err(message),
        Err(Unknown::Absent) => Err(format!("No agent has a resource called {name}.")),
    });
    amounts.collect()
}

/// Each name is the word before a colon, and its value runs up to the next name.
fn entries(text: &str) -> Result<Vec<(&str, &str)>, String> {
    let is_separator = |letter: char| letter == ';' || letter == ',' || letter.is_whitespace();
    let (mut names, mut values, mut rest) = (Vec::new(), Vec::new(), text);
    while let Some((before, after)) = rest.split_once(':') {
        let (value, name) = before.trim_end().rsplit_once(is_separator).unwrap_or(("", before.trim_end()));
        if name.contains('(') {
            return Err(format!("Leave the role out of {name}: it is chosen separately."));
        } else if names.len() == MAX_NAMES {
            return Err(format!("A size may name at most {MAX_NAMES} resources."));
        }
        names.push(name);
        values.push(value.trim_matches(is_separator));
        rest = after;
    }
    values.push(rest.trim_matches(is_separator));
    if !values[0].is_empty() || names.contains(&"") {
        return Err(format!(
            "\"{}\" is not NAME:AMOUNT. {EXAMPLE}.",
            if values[0].is_empty() { text } else { values[0] }
        ));
    }
    Ok(names.into_iter().zip(values.into_iter().skip(1)).collect())
}

/// In MB. As in Mesos, each unit is 1,024 of the one before, however it is spelled.
fn megabytes(value: &str) -> Option<f64> {
    let digits = value.trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
    let unit = value[digits.len()..].to_ascii_lowercase();
    let power = match unit.trim_end_matches('b').trim_end_matches('i') {
        "k" => -1,
        "m" => 0,
        "g" => 1,
        "t" => 2,
        _ => unit.is_empty().then_some(0)?,
    };
    // A comma with three digits after it marks thousands. Any other may be a decimal point.
    let is_grouped = digits.trim_end().split('.').next()?.split(',').skip(1).all(|group| group.len() == 3);
    Some(digits.trim_end().replace(',', "").parse::<f64>().ok().filter(|_| is_grouped)? * 1024_f64.powi(power))
}

fn number(name: &str, value: &str) -> Result<Milli, String> {
    let is_size = ["mem", "disk"].contains(&name);
    match if is_size { megabytes(value) } else { value.parse().ok() }.ok_or(()) {
        Ok(number) if number > 0.0 && to_milli(number) == 0 => {
            Err(format!("{name} is under Mesos's smallest amount, 0.001."))
        }
        Ok(number) if (0.0..1e15).contains(&number) => Ok(to_milli(number)),
        _ if name == "ports" => Err(format!("\"{value}\" is not an amount of ports. {PORTS_EXAMPLE}.")),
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
        let synonym = SYNONYMS.iter().find(|(_, others)| others.contains(&&*name.to_lowercase()));
        let near = synonym.map(|(meant, _)| *meant).or(near);
        near.map_or(Unknown::Absent, |near| {
            Unknown::Slip(format!("There is no resource \"{name}\". Did you mean {near}?"))
        })
    })
}
