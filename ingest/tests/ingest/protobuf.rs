//! Protobuf must give the very cluster that JSON gives. The fixtures are both forms of one moment on real Mesos.

use crate::seeded;
use ingest::decode::{DecodeError, Decoded, decode};
use ingest::{Body, Endpoint, Format, MAX_REPLY_BYTES, Replies};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use std::path::Path;

const SCENARIOS: [&str; 5] = ["showcase", "awkward", "offers", "rule-offer-filters", "rule-mount-disk"];
const PARTS: [Endpoint; 4] = [Endpoint::GetAgents, Endpoint::GetFrameworks, Endpoint::GetExecutors, Endpoint::GetTasks];

fn file(scenario: &str, part: Endpoint, format: Format) -> Vec<u8> {
    let name = format!("{}.{}", part.call().unwrap(), if format == Format::Json { "json" } else { "pb" });
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/parts").join(scenario).join(name))
        .unwrap()
}

fn read(scenario: &str, format: Format, edit: impl Fn(Endpoint, &mut Vec<u8>)) -> Result<Decoded, DecodeError> {
    let body = |part| {
        let mut bytes = file(scenario, part, format);
        edit(part, &mut bytes);
        (part, Body::received(bytes, format, false, MAX_REPLY_BYTES).unwrap())
    };
    decode(&Replies { bodies: PARTS.map(body).into(), ..Replies::default() })
}

fn replace(bytes: &mut [u8], from: &[u8], to: &[u8]) {
    let places: Vec<usize> = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(from)).collect();
    assert!(!places.is_empty());
    places.into_iter().for_each(|at| bytes[at..at + to.len()].copy_from_slice(to));
}

#[test]
fn both_forms_give_the_same_bytes() {
    for scenario in SCENARIOS {
        let [json, protobuf] = [Format::Json, Format::Protobuf].map(|format| {
            let decoded = read(scenario, format, |_, _| ()).unwrap();
            assert!(!decoded.cluster.agents.is_empty() && decoded.cluster.coverage.warnings.is_empty(), "{scenario}");
            let (snapshot, workload) = decoded.into_snapshot(None);
            (snapshot.to_bytes(), workload.to_bytes())
        });
        assert!(json == protobuf, "{scenario}");
    }
}

#[test]
fn text_that_is_not_utf_8_costs_no_record() {
    let damage = |part, bytes: &mut Vec<u8>| {
        if part == Endpoint::GetAgents {
            replace(bytes, b"web-1.", b"web-\xff.");
        }
    };
    let cluster = read("showcase", Format::Protobuf, damage).unwrap().cluster;
    assert_eq!(cluster.agents.len(), 19);
    assert!(cluster.agents.indices().any(|agent| cluster.hostname(agent).starts_with("web-\u{fffd}.")));
}

#[test]
fn the_tasks_of_a_framework_that_the_reader_was_not_shown_are_dropped_without_a_word() {
    let whole = read("showcase", Format::Protobuf, |_, _| ()).unwrap();
    let marathon = whole.cluster.frameworks.iter().find(|one| one.name == "marathon").unwrap();
    let hide = |part, bytes: &mut Vec<u8>| {
        if part == Endpoint::GetTasks {
            replace(bytes, marathon.id.as_bytes(), b"hidden");
        }
    };
    let decoded = read("showcase", Format::Protobuf, hide).unwrap();
    assert!(marathon.tasks > Some(0));
    assert_eq!(decoded.workload.tasks.len() as u32, whole.workload.tasks.len() as u32 - marathon.tasks.unwrap());
    assert_eq!(decoded.cluster.coverage.warnings, Vec::<String>::new());
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_cut_off_reply_is_never_taken_for_a_list(cut in select(&PARTS[..]), end in any::<Index>()) {
        let shorten = |part, bytes: &mut Vec<u8>| {
            // Its type, which is the first two bytes or the last, says nothing.
            if part == cut {
                bytes.truncate(end.index(bytes.len() - 2));
            }
        };
        prop_assert!(read("showcase", Format::Protobuf, shorten).is_err());
    }

    #[test]
    fn damage_gives_a_cluster_or_an_error(
        scenario in select(&SCENARIOS[..]),
        damaged in select(&PARTS[..]),
        damage in vec((any::<Index>(), any::<u8>()), 1..8),
    ) {
        let edit = |part, bytes: &mut Vec<u8>| {
            for (place, byte) in damage.iter().filter(|_| part == damaged) {
                *place.get_mut(bytes) = *byte;
            }
        };
        match read(scenario, Format::Protobuf, edit) {
            Ok(decoded) => prop_assert!(!decoded.into_snapshot(None).0.to_bytes().is_empty()),
            Err(error) => prop_assert!(error.to_string().contains(damaged.call().unwrap())),
        }
    }
}
