use super::*;
use model::tasks::Sample;
use model::usage::{Meters, Usage, UsageKey};
use offerscope_store::Lowering;
use serde_json::json;

const HOUR: i64 = 60 * MINUTE;

/// Four agents of 8 CPU, and tasks given by name, team and CPU. Each has 1 GiB for each CPU.
fn cluster(tasks: &[(&str, &str, f64)]) -> Replies {
    let size = |cpus: f64| json!({"cpus": cpus, "mem": cpus * 1024.0});
    let task = |&(name, team, cpus): &(&str, &str, f64)| {
        let labels = Vec::from_iter((!team.is_empty()).then(|| json!({"key": "team", "value": team})));
        json!({"id": name, "name": name, "framework_id": "f", "slave_id": "a0", "state": "TASK_RUNNING", "role": "web", "resources": size(cpus), "labels": labels})
    };
    let agents: Vec<_> = (0..4)
        .map(|n| json!({"id": format!("a{n}"), "hostname": format!("h{n}"), "active": true, "resources": size(8.0)}))
        .collect();
    let tasks: Vec<_> = tasks.iter().map(task).collect();
    let state = json!({"version": "1.11.0", "slaves": agents, "frameworks": [{"id": "f", "name": "scheduler", "role": "web", "active": true, "tasks": tasks}]});
    Replies { bodies: [(Endpoint::State, Body::Json(Arc::new(state.to_string())))].into(), ..Replies::default() }
}

fn hold(recorder: &mut Recorder, tasks: &[(&str, &str, f64)], minutes: impl IntoIterator<Item = i64>) {
    minutes.into_iter().for_each(|minute| _ = record(recorder, &cluster(tasks), minute, &mut Watch::default()));
}

fn usage(store: &Store, from: i64, to: i64, by: &str) -> Usage {
    store.usage(Span { from: START + from * MINUTE, to: START + to * MINUTE }, &by.parse().unwrap()).unwrap()
}

fn cpu_hours(usage: &Usage) -> Vec<(&str, f64)> {
    usage.lines.iter().map(|line| (&*line.name, (line.allocated.cpu * 1e6).round() / 1e6)).collect()
}

#[test]
fn hours_add_up_by_each_key_and_over_any_range_and_are_compared_with_the_period_before() {
    let mut recorder = Recorder::in_memory(AMPLE).unwrap();
    hold(&mut recorder, &[("cart", "shop", 2.0), ("cron", "", 1.0)], (0..=120).step_by(30));
    hold(&mut recorder, &[("cart", "shop", 2.0), ("till", "shop", 2.0)], (150..=240).step_by(30));
    let store = recorder.store();
    // Between the two reads that differ, each counts for half.
    assert_eq!(cpu_hours(&usage(&store, -9, 999, "label:Team")), [("shop", 11.5), ("(no Team)", 2.25)]);
    assert_eq!(cpu_hours(&usage(&store, 0, 240, "role")), [("web", 13.75)]);
    assert_eq!(cpu_hours(&usage(&store, 15, 90, "service")), [("cart", 2.5), ("cron", 1.25)]);
    let later = usage(&store, 120, 240, "service");
    let changes: Vec<_> = later.lines.iter().map(|line| line.say_change(0)).collect();
    assert_eq!(
        (changes, later.lines[0].allocated.gib, later.lines[0].used),
        (["0%", "new", "-88%"].map(String::from).into(), 4.0, None)
    );
    assert_eq!(usage(&store, 0, 240, "service").lines[0].say_change(0), "unknown");
}

#[test]
fn a_restart_loses_nothing_and_its_gap_is_left_out() {
    let folder = tempfile::tempdir().unwrap();
    let open = || Recorder::in_folder(folder.path(), AMPLE, Lowering::Waits, START).unwrap().recorder;
    hold(&mut open(), &[("cart", "shop", 3.0)], [0, 10, 20]);
    let mut recorder = open();
    hold(&mut recorder, &[("cart", "shop", 3.0)], [40, 50]);
    let whole = usage(&recorder.store(), 0, 50, "framework");
    assert_eq!((cpu_hours(&whole), whole.observed_ms), (vec![("scheduler", 1.5)], 30 * MINUTE));
    assert!(whole.limits()[0].contains("The other 20 min are left out"), "{:?}", whole.limits());
    assert_eq!(usage(&recorder.store(), 15, 45, "role").observed_ms, 10 * MINUTE);
}

#[test]
fn totals_survive_thinning() {
    let mut recorder = Recorder::in_memory(Limits { max_bytes: 160 << 10, ..AMPLE }).unwrap();
    for minute in 0..=900 {
        hold(&mut recorder, &[("cart", "shop", f64::from(1 + minute % 2))], [minute.into()]);
    }
    assert!(!has_all(&recorder.store(), minutes(0..900)));
    assert_eq!(cpu_hours(&usage(&recorder.store(), 0, 900, "service")), [("cart", 22.5)]);
    let early = usage(&recorder.store(), 0, 30, "service");
    assert_eq!((cpu_hours(&early), early.is_approximate), (vec![("cart", 0.75)], true));
}

#[test]
fn a_history_of_format_1_is_worked_out_from_its_moments() {
    let store = Store::embedded(RELEASED).unwrap();
    let (whole, last) = (
        store.usage(EVER, &UsageKey::Framework).unwrap(),
        decode(&store.moment(Timestamp::MAX).unwrap().replies).unwrap().cluster,
    );
    let held: i64 = last.frameworks.iter().map(|framework| framework.allocated().get(model::cluster::CPUS)).sum();
    let expected = held as f64 / 1000.0 * whole.observed_ms as f64 / HOUR as f64;
    assert!(
        expected > 0.0 && (whole.total.cpu / expected - 1.0).abs() < 0.25,
        "{} against {expected}",
        whole.total.cpu
    );
    assert_eq!(store.usage(EVER, &"label:team".parse().unwrap()).unwrap().lines[0].name, "(unknown team)");
}

#[test]
fn a_size_is_advised_from_the_peak_and_only_after_a_day_of_samples() {
    let (mut recorder, tasks) =
        (Recorder::in_memory(AMPLE).unwrap(), [("idle", "", 4.0), ("busy", "", 2.0), ("unseen", "", 1.0)]);
    let decoded = decode(&cluster(&tasks)).unwrap();
    let meters = Meters::of(&decoded.cluster, &decoded.workload);
    let samples = |hour: i64| {
        let idle = (0.2 * hour as f64 + if hour >= 5 { 0.4 } else { 0.0 }, if hour == 7 { 400 } else { 100 });
        [("idle", idle), ("busy", (1.5 * hour as f64, 1800))].map(|(id, (cpu_hours, mem))| Sample {
            framework_id: "f".to_owned(),
            executor_id: id.to_owned(),
            at: 3600.0 * hour as f64,
            cpu_time: Some(3600.0 * cpu_hours),
            memory: Some(mem * 1000),
            memory_limit: None,
            periods: None,
            covers_pods: false,
        })
    };
    hold(&mut recorder, &tasks, [0]);
    for hour in 1..=25 {
        recorder.note_use(meters.read(
            meters.agents().next().unwrap(),
            &samples(hour - 1),
            &samples(hour),
            HOUR as f64,
        ));
        hold(&mut recorder, &tasks, [hour * 60]);
    }
    let (brief, day) =
        (usage(&recorder.store(), 0, 23 * 60, "service"), usage(&recorder.store(), 0, 25 * 60, "service"));
    assert_eq!((brief.sizing.oversized.len(), brief.sizing.too_brief, day.sizing.judged), (0, 2, 2));
    let [advice] = &day.sizing.oversized[..] else { panic!("{:?}", day.sizing) };
    assert_eq!(
        (&*advice.service, model::usage::say_size(advice.advised), advice.sampled_ms),
        ("idle", "0.9 CPU, 512 MiB".to_owned(), 25 * HOUR)
    );
    assert_eq!(advice.hosts.map(|hosts| (hosts * 1e4).round()), [3875.0, 4375.0]);
    assert_eq!((day.lines[1].used_percent()[0].map(f64::round), day.lines[2].used), (Some(75.0), None));
}
