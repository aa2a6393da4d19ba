use serde_json::{Value, json};

fn pairs(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split(';').filter(|one| !one.is_empty()).map(|one| one.split_once(':').unwrap())
}

/// `holder` is the role that they are allocated or offered to.
pub fn resources(text: &str, holder: Option<&str>) -> Vec<Value> {
    let resource = |(kind, amount): (&str, &str)| {
        let (kind, detail) = kind.split_once('@').unwrap_or((kind, ""));
        let (name, owner) = kind.trim_end_matches(')').split_once('(').unwrap_or((kind, ""));
        let mut json = match amount.split_once('-') {
            Some((begin, end)) => {
                let range = json!({"begin": begin.parse::<u64>().unwrap(), "end": end.parse::<u64>().unwrap()});
                json!({"name": name, "ranges": {"range": [range]}})
            }
            None => json!({"name": name, "scalar": {"value": amount.parse::<f64>().unwrap()}}),
        };
        match owner.split_once('/') {
            Some((role, principal)) => {
                json["reservations"] = json!([{"type": "DYNAMIC", "role": role, "principal": principal}]);
            }
            None if !owner.is_empty() => json["reservations"] = json!([{"type": "STATIC", "role": owner}]),
            None => {}
        }
        match detail {
            "" => {}
            "revocable" => json["revocable"] = json!({}),
            "MOUNT" | "RAW" | "BLOCK" => json["disk"] = json!({"source": {"type": detail}}),
            volume => json["disk"] = json!({"persistence": {"id": volume}, "volume": {"container_path": "data"}}),
        }
        if let Some(role) = holder {
            json["allocation_info"] = json!({"role": role});
        }
        json
    };
    pairs(text).map(resource).collect()
}

pub fn amounts(text: &str) -> Value {
    pairs(text).map(|(name, amount)| (name, amount.parse::<f64>().unwrap())).collect()
}
