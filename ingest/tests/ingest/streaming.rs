//! `GET_STATE` is read as it is unpacked. That must give what reading its parts whole gives.

use crate::recordings::{folder, names};
use crate::seeded;
use ingest::decode::{DecodeError, decode};
use ingest::{Body, Endpoint, Fault, Replies};
use proptest::prelude::*;
use proptest::sample::Index;
use serde_json::{Value, json};
use std::sync::Arc;

/// Where the first piece of an unpacked reply ends.
const PIECE: usize = 256 << 10;

fn state(recording: &str) -> Option<Vec<u8>> {
    std::fs::read(folder(recording).join("master/api/v1/GET_STATE.json")).ok()
}

fn plain(bytes: &[u8]) -> Body {
    Body::Json(Arc::new(String::from_utf8_lossy(bytes).into_owned()))
}

fn only(body: Body) -> Replies {
    Replies { bodies: [(Endpoint::GetState, body)].into(), ..Replies::default() }
}

fn read(replies: &Replies) -> Result<(Vec<u8>, Vec<u8>), String> {
    let mut decoded = decode(replies).map_err(|error| error.to_string())?;
    // These say which endpoints were there.
    decoded.cluster.coverage.gaps.clear();
    decoded.cluster.coverage.partial_view = false;
    let (snapshot, workload) = decoded.into_snapshot(None);
    Ok((snapshot.to_bytes(), workload.to_bytes()))
}

fn warnings(state: &Value) -> Vec<String> {
    decode(&only(Body::gzip_of(state.to_string().as_bytes()))).unwrap().cluster.coverage.warnings
}

#[test]
fn every_recording_reads_as_its_four_parts_do() {
    let states: Vec<_> = names().into_iter().filter_map(|name| Some((state(&name)?, name))).collect();
    assert!(states.len() > 20);
    for (bytes, name) in states {
        let whole: Value = serde_json::from_slice(&bytes).unwrap();
        let parts =
            [Endpoint::GetAgents, Endpoint::GetFrameworks, Endpoint::GetTasks, Endpoint::GetExecutors].map(|part| {
                let key = part.call().unwrap().to_lowercase();
                (part, plain(json!({&key: whole["get_state"][&key]}).to_string().as_bytes()))
            });
        let expected = read(&Replies { bodies: parts.into(), ..Replies::default() }).unwrap();
        // Written anew, it has white space everywhere, and its agents before its tasks.
        let indented = serde_json::to_vec_pretty(&whole).unwrap();
        assert!(read(&only(Body::gzip_of(&indented))).unwrap() == expected, "{name}");
    }
}

#[test]
fn a_piece_may_end_inside_a_character_or_a_number() {
    let marked = "é€😀\u{fffd}".as_bytes().iter().chain(&[0xff, 0xe2, 0x82]).copied();
    let agent = br#"{"get_state":{"get_agents":{"agents":[-12.5e1,{"agent_info":{"id":{"value":"S"},"hostname":""#;
    let reply: Vec<u8> = agent.iter().copied().chain(marked).chain(*br#""}}]}}}"#).collect();
    let cluster = decode(&only(plain(&reply))).unwrap().cluster;
    assert_eq!(cluster.hostname(0usize.into()), "é€😀\u{fffd}\u{fffd}\u{fffd}");
    assert!(cluster.coverage.warnings[0].starts_with("Left out agent 1 of 2"));
    for end in 0..=reply.len() {
        let padded = [&vec![b' '; PIECE - end], &reply[..]].concat();
        assert!(read(&only(Body::gzip_of(&padded))).unwrap() == read(&only(plain(&reply))).unwrap(), "{end}");
    }
}

#[test]
fn a_record_may_be_longer_than_many_pieces() {
    let mut whole: Value = serde_json::from_slice(&state("showcase").unwrap()).unwrap();
    let expected = read(&only(plain(whole.to_string().as_bytes()))).unwrap();
    for record in ["get_tasks/tasks/0", "get_agents/agents/1", "get_frameworks"] {
        whole["get_state"].pointer_mut(&format!("/{record}")).unwrap()["data"] = "x".repeat(5 * PIECE).into();
    }
    assert!(read(&only(Body::gzip_of(whole.to_string().as_bytes()))).unwrap() == expected);
}

#[test]
fn odd_records_are_left_out_by_their_place() {
    let mut whole: Value = serde_json::from_slice(&state("showcase").unwrap()).unwrap();
    let tasks = &mut whole["get_state"]["get_tasks"]["tasks"];
    tasks[1]["framework_id"]["value"] = "stranger".into();
    tasks[4]["name"] = json!([]);
    let said = warnings(&whole);
    assert_eq!(said.len(), 2);
    assert_eq!(said[0], "Left out task 2 of 22, which belongs to a framework that the source does not list.");
    assert!(said[1].starts_with("Left out task 5 of 22, which is not as Mesos writes it"));

    whole["get_state"]["get_tasks"]["tasks"] = vec![7; 100].into();
    assert_eq!(warnings(&whole)[20..], ["Left out 80 more."]);
}

#[test]
fn what_is_no_state_is_named() {
    let cases = [
        ("", "is empty"),
        ("<html>", "is a web page"),
        (r#"{"get_state":{}}"#, "is JSON, but not that of a Mesos master"),
        (r#"{"get_state":{"get_agents":null}}"#, "is JSON, but not that of a Mesos master"),
        (r#"{"get_state":{"get_agents":{"agents":{}}}}"#, "expected a sequence"),
        (r#"{"get_state":{"get_agents":{"agents":[{},]}}}"#, "is not as Mesos writes it"),
        (r#"{{"name":"get_state"}:{"get_agents":{}}}"#, "key must be a string"),
        (r#"{"get_state":{"get_agents":{}}} {}"#, "trailing characters"),
    ];
    for (text, fault) in cases {
        let said = read(&only(Body::gzip_of(text.as_bytes()))).unwrap_err();
        assert!(said.contains(fault), "{text}: {said}");
    }
    assert!(read(&only(plain(br#"{"get_state":{"get_agents":{},"get_tasks":null}}"#))).is_ok());
}

#[test]
fn the_limit_holds_for_the_unpacked_reply() {
    let bytes = state("showcase").unwrap();
    let within = |max_bytes| decode(&Replies { max_bytes, ..only(Body::gzip_of(&bytes)) });
    assert!(within(bytes.len() as u64).is_ok());
    assert!(matches!(
        within(bytes.len() as u64 - 1),
        Err(DecodeError::Unreadable { fault: Fault::TooLarge { .. }, .. })
    ));
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_piece_may_end_anywhere(end in any::<Index>()) {
        let bytes = state("showcase").unwrap();
        let padded = [&vec![b' '; PIECE - end.index(bytes.len().min(PIECE))], &bytes[..]].concat();
        prop_assert!(read(&only(Body::gzip_of(&padded))).unwrap() == read(&only(plain(&bytes))).unwrap());
    }

    #[test]
    fn a_stream_that_is_cut_off_is_never_taken_for_a_cluster(end in any::<Index>(), is_in_the_trailer: bool) {
        let Body::GzippedJson(packed) = Body::gzip_of(&state("showcase").unwrap()) else { unreachable!() };
        let end = if is_in_the_trailer { packed.len() - 1 - end.index(8) } else { 1 + end.index(packed.len() - 1) };
        prop_assert!(read(&only(Body::GzippedJson(packed.slice(..end)))).unwrap_err().contains("is cut off"));
    }
}
