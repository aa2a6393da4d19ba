//! Secrets in labels.

use super::rule::safe_label_value;
use foldhash::HashMap;
use model::cluster::{numbered_stand_in, unnumbered};
use model::words::REDACTED;
use serde_json::Value;
use std::borrow::Cow;

/// Redacts every `{"key":…,"value":…}` within.
pub fn safe_labels(mut json: Value) -> Value {
    replace_values(&mut json, &mut |key, value| safe_label_value(key, value).into_owned());
    json
}

fn replace_values(json: &mut Value, safe: &mut dyn FnMut(&str, &str) -> String) {
    if let (Some(key), Some(value)) = (json["key"].as_str(), json["value"].as_str()) {
        json["value"] = safe(key, value).into();
    }
    match json {
        Value::Array(items) => items.iter_mut().for_each(|item| replace_values(item, safe)),
        Value::Object(members) => members.values_mut().for_each(|member| replace_values(member, safe)),
        _ => {}
    }
}

/// A reservation's labels are part of its identity, so secrets that differ get stand-ins that differ.
#[derive(Default)]
pub struct ReservationLabels {
    /// By key and stand-in, the number of each secret.
    numbers: HashMap<(String, String), HashMap<String, usize>>,
}

impl ReservationLabels {
    pub fn safe_value<'a>(&mut self, key: &str, value: &'a str) -> Cow<'a, str> {
        let safe = safe_label_value(key, value);
        if !safe.contains(REDACTED) {
            return safe;
        }
        if value.contains(REDACTED) && safe == unnumbered(value) {
            return Cow::Borrowed(value);
        }
        let numbers = self.numbers.entry((key.to_owned(), safe.to_string())).or_default();
        let next = numbers.len() + 1;
        Cow::Owned(numbered_stand_in(&safe, *numbers.entry(value.to_owned()).or_insert(next)))
    }

    pub fn safe_labels(&mut self, mut json: Value) -> Value {
        replace_values(&mut json, &mut |key, value| self.safe_value(key, value).into_owned());
        json
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secret_labels_are_known_by_key_or_value() {
        for key in ["DB_PASSWORD", "apiKey", "aws.access-key", "auth", "X-Token", "m.basicauth.users"] {
            assert_eq!(safe_label_value(key, "x"), REDACTED, "{key}");
        }
        for key in ["resource_id", "keyspace", "author", "compass"] {
            assert_eq!(safe_label_value(key, "x"), "x", "{key}");
        }
        assert_eq!(safe_label_value("db", "jdbc:x://h/d?password=p"), REDACTED);
        assert_eq!(safe_label_value("db", "zk://me:p/w@d@h:2181/mesos"), "zk://[redacted]@h:2181/mesos");
    }

    #[test]
    fn secrets_that_differ_stay_apart_however_often_they_are_redacted() {
        let redact = |values: [String; 3]| {
            let mut labels = ReservationLabels::default();
            values.map(|value| labels.safe_value("token", &value).into_owned())
        };
        let once = redact(["one", "two", "one"].map(str::to_owned));
        assert_eq!(once, ["[redacted]", "[redacted] #2", "[redacted]"]);
        assert_eq!(redact(once.clone()), once);
    }
}
