//! Secrets are hidden on every way out, ordinary values stay, and no verdict changes.

use crate::recordings;
use crate::tiny::{self, Tiny};
use ingest::decode::decode;
use ingest::files::{Opener, Privacy, save};
use ingest::scrub::for_reader;
use ingest::trim::{Trimmer, Untrimmed};
use ingest::{Body, Endpoint, Replies, safe_label_value, safe_message};
use serde::Deserialize;
use std::sync::Arc;

/// Model-labelled, by a model that had not seen the rule.
#[derive(Deserialize)]
struct Examples {
    secret: Vec<Example>,
    plain: Vec<Example>,
    /// Labelled as plain, but so like a secret that we hide them.
    #[serde(default)]
    doubtful: Vec<Example>,
}

/// Without a key it is a task's message.
#[derive(Debug, Deserialize)]
struct Example {
    key: Option<String>,
    value: String,
    #[serde(default)]
    hide: String,
}

impl Example {
    fn shown(&self) -> String {
        self.key
            .as_ref()
            .map_or_else(|| safe_message(&self.value), |key| safe_label_value(key, &self.value).into_owned())
    }
}

#[test]
fn labelled_examples_are_judged_as_labelled() {
    for (name, bytes) in recordings::files(&recordings::folder("../fixtures/secrets")) {
        let Examples { secret, plain, doubtful } = serde_json::from_slice(&bytes).unwrap();
        let leaked = secret.iter().filter(|one| one.shown().contains(&one.hide)).map(|one| format!("leaks {one:?}"));
        let is_changed = |one: &&Example| !one.value.starts_with(one.shown().trim_end_matches('…'));
        let lost =
            plain.iter().filter(is_changed).map(|one| format!("hides {:?}: {} as {}", one.key, one.value, one.shown()));
        let spared = doubtful.iter().filter(|one| !is_changed(one)).map(|one| format!("shows {one:?}"));
        let wrong: Vec<_> = leaked.chain(lost).chain(spared).collect();
        assert!(wrong.is_empty(), "{name}:\n{}", wrong.join("\n"));
    }
}

#[test]
fn reported_forms_are_hidden_in_labels_and_in_messages() {
    let keys = ["dbPass", "sshKey", "encryptionKey", "AccountKey", "DB_PW", "PGPASS", "CREDS"];
    assert_eq!(keys.map(|key| safe_label_value(key, "hunter2")), ["[redacted]"; 7]);
    let values = [
        "app:hunter2@tcp(db:3306)/shop",
        "bob:hunter2@zk-1:2181",
        "jdbc:oracle:thin:scott/hunter2@db",
        "curl -u admin:hunter2 http://api",
        "mysql -phunter2",
        "docker login -p hunter2",
        "stats auth admin:hunter2",
        "user admin insecure-password hunter2",
        "https://hooks.example.com/services/T000/B000/hunter2",
    ];
    for value in values.map(str::to_owned).into_iter().chain(keys.map(|key| format!("Name=a;{key}=hunter2"))) {
        assert!(
            !safe_label_value("note", &value).contains("hunter2") && !safe_message(&value).contains("hunter2"),
            "{value}"
        );
    }
}

#[test]
fn logins_in_other_dress_are_hidden_and_places_stay() {
    let logins = [
        "curl -sSu admin:Otter7lane http://x",
        "bob:Otter7lane",
        "db:5432:pay:bob:Otter7lane",
        "sqlplus scott/Otter7lane",
        "https://x/?next=postgres%3A%2F%2Fbob%3AOtter7lane%40db",
        "vault login Otter7lane",
    ];
    assert_eq!(logins.map(|value| safe_label_value("note", value)), ["[redacted]"; 6]);
    let places = [
        ("auth_service_url", "https://auth.example.com"),
        ("upstream", "auth:8080"),
        ("PWD", "/opt/app"),
        ("repo", "ssh://git@git.example.com/shop.git"),
    ];
    assert_eq!(places.map(|(key, value)| safe_label_value(key, value)), places.map(|(_, value)| value));
    assert_eq!(safe_message("Invalid token: expired at 12:00"), "Invalid token: expired at 12:00");
}

const SECRET_ATTRIBUTES: &str = "
    agent a1 cpus:1;mem:64 db_password:hunter2-a note:plain
    agent a2 cpus:1;mem:64 db_password:hunter2-b note:bob:hunter2@zk-1:2181
    agent a3 cpus:1;mem:64 db_password:hunter2-a
    agent a4 cpus:1;mem:64
    framework equal web where=db_password==hunter2-a
    framework unequal web where=db_password!=hunter2-b
    framework stale web where=db_password==hunter2-old
    framework pattern web where=db_password=~hunter2-[bc]
    framework unmatched web where=db_password=~hunter2-x.*
    framework mixed web where=note=~.*i.*|bob.*
";

fn reopened(replies: &Replies, privacy: Privacy) -> Replies {
    let (mut archive, mut opener) = (Vec::new(), Opener::default());
    save(replies, &decode(replies).unwrap(), privacy, &mut archive).unwrap();
    opener.add("saved", archive).unwrap();
    opener.finish().unwrap()
}

#[test]
fn a_secret_attribute_is_hidden_and_every_verdict_stays() {
    let replies = tiny::replies(SECRET_ATTRIBUTES);
    let (cluster, endpoint) = (decode(&replies).unwrap().cluster, Endpoint::GetState);
    let (body, mut proxied, mut recorded) = (&replies.bodies[&endpoint], Vec::new(), Vec::new());
    for_reader(endpoint, body, u64::MAX, &cluster, &mut proxied).unwrap();
    let reply = Untrimmed { endpoint, body, replies: &replies, cluster: &cluster };
    Trimmer::default().trim(reply, &mut |piece| recorded.extend_from_slice(piece)).unwrap();
    let with_state = |json: Vec<u8>| {
        let mut replies = replies.clone();
        replies.bodies.insert(endpoint, Body::Json(Arc::new(String::from_utf8(json).unwrap())));
        replies
    };
    let saved = reopened(&replies, Privacy::WithoutSecrets);
    let ways_out = [with_state(proxied), with_state(recorded), reopened(&saved, Privacy::WithoutSecrets), saved];
    assert!(ways_out.iter().all(|out| !out.bodies[&endpoint].text(u64::MAX).unwrap().contains("hunter2")));

    let open_to =
        |cluster: &Tiny| -> Vec<usize> { cluster.snapshot.report.reach.iter().map(|reach| reach.open()).collect() };
    for replies in ways_out.iter().chain([&replies]) {
        let cluster = Tiny::of(replies, None);
        let open = |name| {
            cluster
                .explanation(name)
                .open()
                .iter()
                .map(|agent| cluster.snapshot.cluster.hostname(agent))
                .collect::<String>()
        };
        let frameworks = ["equal", "unequal", "stale", "pattern", "unmatched", "mixed"];
        assert_eq!(frameworks.map(open), ["a1a3", "a1a3a4", "", "a2", "", "a1a2"]);
        assert!(!String::from_utf8_lossy(&cluster.snapshot.to_bytes()).contains("hunter2"));
    }
    assert_eq!(open_to(&Tiny::of(&reopened(&replies, Privacy::Anonymous), None)), open_to(&Tiny::of(&replies, None)));
}

#[test]
fn a_free_form_field_is_dropped_at_any_depth_of_an_operation() {
    let secret = r#""command": {"value": "hunter2"}"#;
    let info = format!(
        r#"{{"type": "LAUNCH", {secret}, "launch": {{"task_infos": [{{{secret}}}]}}, "create": {{{secret}}}}}"#
    );
    let body = Body::Json(Arc::new(format!(r#"{{"get_operations": {{"operations": [{{"info": {info}}}]}}}}"#)));
    let (cluster, mut out) = (decode(&tiny::replies("agent a1 cpus:1")).unwrap().cluster, Vec::new());
    for_reader(Endpoint::GetOperations, &body, u64::MAX, &cluster, &mut out).unwrap();
    let out = String::from_utf8(out).unwrap();
    assert!(out.contains("task_infos") && !out.contains("hunter2"), "{out}");
}
