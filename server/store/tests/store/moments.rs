use crate::*;
use model::diff::Topic;
use offerscope_store::Lowering;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

#[test]
fn every_recording_comes_back_as_it_was_judged() {
    for name in recordings::names() {
        let (mut recorder, mut watch, replies) =
            (Recorder::in_memory(AMPLE).unwrap(), Watch::default(), replies(&name));
        let then = [0, 1, 2].map(|minute| record(&mut recorder, &replies, minute, &mut watch).to_bytes());
        assert!([0, 1, 2].map(|minute| recall(&recorder.store(), minute).to_bytes()) == then, "{name}");
    }
}

#[test]
fn protobuf_comes_back_as_it_was_judged() {
    for scenario in ["showcase", "awkward", "offers", "rule-offer-filters", "rule-mount-disk"] {
        let body = |part: Endpoint| {
            let file = format!("../fixtures/parts/{scenario}/{}.pb", part.call().unwrap());
            (part, Body::Protobuf(std::fs::read(recordings::folder(&file)).unwrap().into()))
        };
        let parts = [Endpoint::GetAgents, Endpoint::GetFrameworks, Endpoint::GetExecutors, Endpoint::GetTasks];
        let (replies, mut recorder) =
            (Replies { bodies: parts.map(body).into(), ..Replies::default() }, Recorder::in_memory(AMPLE).unwrap());
        let then = record(&mut recorder, &replies, 0, &mut Watch::default());
        let stored = recorder.store().moment(START).unwrap().replies;
        assert!(recall(&recorder.store(), 0).to_bytes() == then.to_bytes(), "{scenario}");
        assert!(
            decode(&stored).unwrap().workload.to_bytes() == decode(&replies).unwrap().workload.to_bytes(),
            "{scenario}"
        );
        assert!(!stored.bodies.values().any(|body| body.text(u64::MAX).unwrap().contains("hunter2")), "{scenario}");
    }
}

#[test]
fn no_secret_is_stored() {
    let (mut recorder, replies) = (Recorder::in_memory(AMPLE).unwrap(), replies("awkward"));
    record(&mut recorder, &replies, 0, &mut Watch::default());
    let tells = |replies: &Replies| {
        replies
            .bodies
            .values()
            .any(|body| ["hunter2", "aHVudGVyMi"].iter().any(|one| body.text(u64::MAX).unwrap().contains(one)))
    };
    assert!(tells(&replies) && !tells(&recorder.store().moment(START).unwrap().replies));
}

#[test]
fn a_change_is_the_cause_only_if_undoing_it_clears_the_finding() {
    let mut broken = replies("showcase");
    // It would still list what the typos exclude.
    broken.bodies.remove(&Endpoint::ConstraintsDebug);
    let sound = edited(&edited(&broken, "ubuntu-22.4", "ubuntu-22.04"), r#""regex":"r""#, r#""regex":"r.*""#);
    let (mut recorder, mut watch) = (Recorder::in_memory(AMPLE).unwrap(), Watch::default());
    record(&mut recorder, &edited(&sound, r#""principal":"jenkins""#, r#""principal":"ci""#), 0, &mut watch);
    record(&mut recorder, &edited(&sound, r#""name":"jenkins""#, r#""name":"hudson""#), 1, &mut watch);
    record(&mut recorder, &broken, 2, &mut watch);
    record(&mut recorder, &broken, 3, &mut watch);

    let lasting = recorder.store().lasting(None).unwrap();
    let begun: Vec<_> = lasting.iter().filter(|one| one.kind == "no_offers" && one.is_onset_seen).collect();
    assert_eq!(begun.iter().map(|one| one.since).collect::<Vec<_>>(), [START + 2 * MINUTE]);
    let (causes, others): (Vec<_>, Vec<_>) = begun[0].just_before.iter().partition(|lead| lead.is_cause);
    assert!(causes.len() == 1 && causes[0].message.to_string().contains("ubuntu-22.4"), "{causes:?}");
    assert!(others.iter().any(|lead| lead.message.to_string().contains("hudson")), "{others:?}");
}

#[test]
fn old_moments_go_first_and_the_file_stays_within_its_size() {
    let (folder, small, mut watch) = (tempfile::tempdir().unwrap(), replies("rule-owed"), Watch::default());
    let limits = Limits { max_bytes: 400_000, ..AMPLE };
    let mut recorder = Recorder::in_folder(folder.path(), limits, Lowering::Waits, START).unwrap().recorder;
    for minute in 0..400 {
        let weight = if minute == 0 { "2.0" } else { "1.0" };
        let changed = edited(&small, r#""weight":1.0"#, &format!(r#""weight":{weight}"#));
        record(&mut recorder, &changed, minute, &mut watch);
        assert!(folder.path().join("history.sqlite").metadata().unwrap().len() <= limits.max_bytes);
    }
    let store = recorder.store();
    let kept = |minutes: std::ops::Range<i64>| {
        minutes
            .map(|minute| START + minute * MINUTE)
            .filter(|&time| store.moment(time).is_ok_and(|one| one.time == time))
            .count()
    };
    assert!(kept(0..100) < 50 && kept(390..400) == 10);
    assert_eq!(store.recorded().unwrap().from, START);
    assert!(store.events(EVER).unwrap().iter().any(|event| event.topic == Topic::Quota));
}

#[test]
fn what_is_older_than_the_limit_goes() {
    let (small, mut watch) = (replies("rule-owed"), Watch::default());
    let mut recorder = Recorder::in_memory(Limits { keep_ms: 16 * MINUTE, ..AMPLE }).unwrap();
    (0..=40).for_each(|minute| drop(record(&mut recorder, &small, minute, &mut watch)));
    assert_eq!(recorder.store().recorded().unwrap(), Span { from: START + 24 * MINUTE, to: START + 40 * MINUTE });
    assert!(matches!(recorder.store().moment(START + 20 * MINUTE), Err(Error::TooEarly { .. })));
    assert!(recorder.store().moment(START + 28 * MINUTE).is_ok());
}

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn damage_gives_the_very_moment_or_an_error(damage in vec((any::<Index>(), any::<u8>()), 1..40), when in 0..=100_i64) {
        let (whole, mut bytes) = (Store::embedded(RELEASED).unwrap(), RELEASED.to_vec());
        damage.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = *byte);
        let recorded = whole.recorded().unwrap();
        if let Ok(store) = Store::embedded(bytes.leak()) {
            drop((store.events(EVER), store.timeline(None, None, None, 0), store.gone("e")));
            if let Ok(moment) = store.moment(recorded.from + recorded.length() * when / 100) {
                prop_assert!(moment.replies.bodies == whole.moment(moment.time).unwrap().replies.bodies);
            }
        }
    }
}
