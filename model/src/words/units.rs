use crate::cluster::{CPUS, Cluster, DISK, GPUS, MEM, Milli, Minimum, NameId, ONE, PORTS, Quantities, to_units};
use itertools::Itertools;

/// "12,345".
pub fn count(number: impl TryInto<u64>) -> String {
    decimal(number.try_into().unwrap_or(0) as f64, 0)
}

/// "1 agent", "12 agents".
pub fn plural(number: impl TryInto<u64>, noun: &str) -> String {
    counted(number.try_into().unwrap_or(0), noun)
}

fn counted(number: u64, noun: &str) -> String {
    match (number, noun.strip_suffix('y').filter(|_| noun.ends_with("py"))) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{} {stem}ies", count(number)),
        _ => format!("{} {noun}s", count(number)),
    }
}

/// The form of a verb or pronoun that agrees with the number.
pub fn agree<'a>(number: usize, one: &'a str, many: &'a str) -> &'a str {
    if number == 1 { one } else { many }
}

/// Rounds to at most `places` decimals, and groups thousands.
pub fn decimal(value: f64, places: u32) -> String {
    let scale = 10u128.pow(places);
    let scaled = (value * scale as f64).round() as u128;
    let digits = (scaled / scale).to_string();
    let mut text = String::new();
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    if !scaled.is_multiple_of(scale) {
        text = format!("{text}.{:0width$}", scaled % scale, width = places as usize).trim_end_matches('0').to_owned();
    }
    text
}

/// A whole percentage that never rounds to none or to all.
pub fn percent(part: Milli, whole: Milli) -> String {
    match (fraction(part, whole) * 100.0).round() as i64 {
        0 if part > 0 => "under 1%".to_owned(),
        100 if part < whole => "over 99%".to_owned(),
        rounded => format!("{rounded}%"),
    }
}

pub fn fraction(part: Milli, whole: Milli) -> f64 {
    if whole > 0 { part as f64 / whole as f64 } else { 0.0 }
}

/// The unit that suits amounts up to some size, so that "1.5 of 14.6 TiB" shares one.
#[derive(Clone, Copy)]
pub struct Scale {
    /// Empty for all but memory and disk.
    pub unit: &'static str,
    per_unit: f64,
}

impl Scale {
    pub fn of(name: NameId, largest: Milli) -> Self {
        const STEPS: [(&str, f64, f64); 3] =
            [("PiB", 1_073_741_824.0, 100.0), ("TiB", 1_048_576.0, 2.0), ("GiB", 1024.0, 1.0)];
        if name != MEM && name != DISK {
            return Self { unit: "", per_unit: 1.0 };
        }
        let step = STEPS.into_iter().find(|(_, size, from)| to_units(largest) >= size * from);
        step.map_or(Self { unit: "MiB", per_unit: 1.0 }, |(unit, per_unit, _)| Self { unit, per_unit })
    }

    /// The amount that reads as 1.
    pub fn one(self) -> Milli {
        ONE * self.per_unit as Milli
    }

    pub fn number(self, amount: Milli) -> String {
        let value = to_units(amount) / self.per_unit;
        let places = match value {
            _ if self.per_unit == 1.0 && value < 1000.0 => 3,
            100.0.. => 0,
            0.1.. => 1,
            _ => 3,
        };
        let number = decimal(value, places);
        if number == "0" && amount > 0 { "<0.001".to_owned() } else { number }
    }

    pub fn figure(self, amount: Milli) -> String {
        format!("{} {}", self.number(amount), self.unit).trim_end().to_owned()
    }
}

/// "2.5" or "32 GiB", for a column whose heading names the resource.
pub fn figure(name: NameId, amount: Milli) -> String {
    if amount == 0 { "0".to_owned() } else { Scale::of(name, amount).figure(amount) }
}

/// The unrounded amount in Mesos's units.
pub fn exact(name: NameId, amount: Milli) -> String {
    format!("{}{}", decimal(to_units(amount), 3), if name == MEM || name == DISK { " MB" } else { "" })
}

impl Cluster {
    /// "CPU", "Memory", "licences".
    pub fn title_of(&self, name: NameId) -> &str {
        match name {
            MEM => "Memory",
            DISK => "Disk",
            PORTS => "Ports",
            _ => self.noun_of(name),
        }
    }

    /// "CPU", "memory", "licences".
    pub fn noun_of(&self, name: NameId) -> &str {
        match name {
            CPUS => "CPU",
            MEM => "memory",
            GPUS => "GPU",
            _ => self.resource_name(name),
        }
    }

    /// "2.5 CPU", "32 GiB memory".
    pub fn say(&self, name: NameId, amount: Milli) -> String {
        let noun = self.noun_of(name);
        let noun = noun.strip_suffix('s').filter(|stem| amount == ONE && !stem.ends_with('s')).unwrap_or(noun);
        format!("{} {noun}", figure(name, amount))
    }

    /// "8 CPU, 32 GiB memory and 391 GiB disk".
    pub fn say_all(&self, amounts: &Quantities) -> String {
        self.say_each(amounts.iter())
    }

    pub fn say_each(&self, amounts: impl Iterator<Item = (NameId, Milli)>) -> String {
        let mut parts = amounts.map(|(name, amount)| self.say(name, amount)).collect_vec();
        match parts.pop() {
            None => "nothing".to_owned(),
            Some(last) if parts.is_empty() => last,
            Some(last) => format!("{} and {last}", parts.join(", ")),
        }
    }

    pub fn say_minimum(&self, minimum: &Minimum) -> String {
        if minimum.alternatives.is_empty() || minimum.alternatives.iter().any(Quantities::is_empty) {
            return "anything".to_owned();
        }
        minimum.alternatives.iter().map(|least| self.say_all(least)).join(" or ")
    }

    /// `cpus:8;mem:32768`, as Mesos's flags take it.
    pub fn syntax(&self, amounts: impl Iterator<Item = (NameId, Milli)>) -> String {
        let one = |(name, amount)| format!("{}:{}", self.resource_name(name), decimal(to_units(amount), 3));
        amounts.map(one).join(";").replace(',', "")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_read_as_people_say_them() {
        let cases = [(CPUS, 2_500, "2.5"), (CPUS, 10, "0.01"), (MEM, 8_000, "8 MiB"), (MEM, 32_768_000, "32 GiB")];
        let large = [(MEM, 1_779_712_000, "1,738 GiB"), (DISK, 15_360_000_000, "14.6 TiB")];
        for (name, amount, expected) in cases.into_iter().chain(large) {
            assert_eq!(figure(name, amount), expected);
        }
    }

    #[test]
    fn rounding_never_turns_some_into_none_or_all() {
        assert_eq!([percent(1, 1000), percent(999, 1000), percent(0, 0)], ["under 1%", "over 99%", "0%"]);
        assert_eq!(Scale::of(DISK, 15_360_000_000).number(10_000), "<0.001");
    }
}
