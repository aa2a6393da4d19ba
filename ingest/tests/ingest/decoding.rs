//! Damaged replies give a cluster or an error, never a panic, and the cluster can be put to every use.

use crate::recordings::{files, folder, open};
use crate::seeded;
use model::cluster::{AgentSet, CPUS, Selector, Workload};
use model::explain::{Departure, constraint_table, fixes, groups, without};
use model::gates::{Analysis, Explanation, Request};
use model::pace::at_once;
use model::plan::{Work, outage};
use model::rollups::{Fill, FleetGroup, Path, fleet, ledger, portions};
use model::snapshot::Snapshot;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::{Value, json};

const REPLIES: [&str; 5] =
    ["master/api/v1/GET_STATE", "master/state", "master/state-summary", "master/slaves", "master/roles"];

fn reply(recording: &str, name: &str) -> Vec<u8> {
    std::fs::read(folder(recording).join(format!("{name}.json"))).unwrap()
}

fn use_fully((snapshot, workload): (Snapshot, Workload)) {
    let (snapshot, all) =
        (Snapshot::from_bytes(&snapshot.to_bytes(), None).unwrap(), AgentSet::all(snapshot.cluster.everyone()));
    for reach in snapshot.report.reach.iter().take(3) {
        let explanation =
            Explanation::new(&snapshot.cluster, Request::of(&snapshot.cluster, reach.framework, reach.role));
        let grouped = groups(&explanation, &all).into_iter().inspect(|group| drop(explanation.why(&group.agents)));
        assert_eq!(grouped.map(|group| group.agents.len()).sum::<usize>(), snapshot.cluster.agents.len());
        drop((constraint_table(&explanation, || 0.0), fixes(&explanation)));
    }
    for FleetGroup { agents, .. } in fleet(&snapshot.cluster, &Selector::Zone) {
        assert!(Fill::of(&snapshot.cluster, snapshot.report.stranded.as_ref(), &agents, CPUS, |_| true).usable >= 0);
    }
    ledger(&snapshot.cluster).iter().for_each(|entry| drop(entry.say_takers(&snapshot.cluster)));
    let after = Analysis::new(without(&snapshot.cluster, &all, Departure::Gone));
    drop((
        portions(&snapshot.cluster, Some(&workload), Path::default(), CPUS),
        at_once(async |pace| {
            outage(&snapshot.cluster, &Work::new(&snapshot.cluster, &workload, None), &after, &all, pace).await
        }),
    ));
}

fn pointers(value: &Value, here: String, all: &mut Vec<String>) {
    match value {
        Value::Object(fields) => fields.iter().for_each(|(key, inner)| {
            pointers(inner, format!("{here}/{}", key.replace('~', "~0").replace('/', "~1")), all);
        }),
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(at, inner)| pointers(inner, format!("{here}/{at}"), all))
        }
        _ => {}
    }
    all.push(here);
}

fn odd_value() -> impl Strategy<Value = Value> {
    let values =
        json!([null, true, 0, -1, 0.0001, 1e300, u64::MAX, "", "*", "a//b", "NaN", "[9-1]", "{}", [], {}, [[]]]);
    select(values.as_array().unwrap().clone())
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn odd_values_anywhere(
        recording in select(&["showcase", "awkward", "showcase-1.4.3"][..]),
        name in select(&REPLIES[..]),
        damage in vec((any::<Index>(), odd_value()), 1..30),
    ) {
        let (mut json, mut all): (Value, _) = (serde_json::from_slice(&reply(recording, name)).unwrap(), Vec::new());
        pointers(&json, String::new(), &mut all);
        for (place, value) in damage {
            json.pointer_mut(&all[place.index(all.len())]).into_iter().for_each(|old| *old = value.clone());
        }
        match open(vec![("reply".to_owned(), json.to_string().into_bytes())]) {
            Ok(opened) => use_fully(opened),
            Err(message) => prop_assert!(message.len() > 20),
        }
    }

    #[test]
    fn a_cut_off_reply_is_never_taken_for_a_cluster(name in select(&REPLIES[..]), end in any::<Index>()) {
        let whole = reply("showcase", name).trim_ascii_end().to_vec();
        prop_assert!(open(vec![("reply".to_owned(), whole[..end.index(whole.len())].to_vec())]).is_err());
    }
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn the_order_and_names_of_files_do_not_matter(shuffled in Just(files(&folder("failover"))).prop_shuffle()) {
        let renamed = shuffled.into_iter().enumerate().map(|(index, (_, bytes))| (format!("{index}.txt"), bytes));
        let expected = open(files(&folder("failover"))).unwrap().0;
        let opened = open(renamed.collect()).unwrap().0;
        prop_assert!(at_once(async |pace| model::diff::diff(&expected, &opened, pace).await).changes.is_empty());
        prop_assert_eq!(opened.report.findings.len(), expected.report.findings.len());
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn damage_to_a_bundle_gives_a_cluster_or_an_error(
        case in select(&["bundle-refused", "replies-refused", "secrets-survive"][..]),
        damage in vec((any::<Index>(), any::<Index>(), any::<u8>()), 1..6),
    ) {
        let mut all = files(&folder(&format!("../fixtures/cases/{case}")));
        for (file, place, byte) in damage {
            *place.get_mut(&mut file.get_mut(&mut all).1) = byte;
        }
        match open(all) {
            Ok(opened) => use_fully(opened),
            Err(message) => prop_assert!(message.len() > 20),
        }
    }
}
