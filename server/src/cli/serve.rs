//! `serve` and `demo`.

use super::args::ServedCluster;
use super::args::{Demo, Serve};
use super::clusters_file;
use super::terminal::{load, note};
use crate::agents::Agents;
use crate::feed::{DataSource, Folder, History, Live, Prepared, Recording, Saved};
use crate::marathon::Marathons;
use crate::mesos::{Connection, Login, Need};
use crate::options::{Access, AuthMode, HistoryOptions, Listening};
use crate::source::{self, Source};
use crate::web::{Cluster, Served};
use anyhow::Context;
use anyhow::ensure;
use clap::ArgMatches;
use ingest::Replies;
use ingest::decode::decode;
use model::cluster::Timestamp;
use model::moment::Moment;
use model::status::Origin;
use std::collections::HashMap;
use std::sync::Arc;
use store::{Limits, Lowering, Store};

const STAND_IN: &str =
    "Mesos in this recording is real. Its Marathon is a stand-in, written to answer as Marathon does";

pub fn serve(args: Serve, given: &ArgMatches) -> anyhow::Result<()> {
    check_exposure(&args.listening, &args.access)?;
    start_logging();
    let named = |(name, one): (String, ServedCluster)| {
        anyhow::Ok((name.clone(), cluster(one, &args.access).with_context(|| format!("cluster {name}"))?))
    };
    let served = match &args.clusters {
        Some(file) => {
            Served::Several(clusters_file::read(file, given)?.into_iter().map(named).collect::<Result<_, _>>()?)
        }
        None => Served::One(Box::new(cluster(args.cluster, &args.access)?)),
    };
    crate::web::run(&args.listening, &args.access, served)
}

fn cluster(args: ServedCluster, access: &Access) -> anyhow::Result<Cluster> {
    let (source, options) = (args.input.source()?, &args.input.master);
    let by_mesos = access.auth == AuthMode::Mesos;
    let has_service_account = options.credentials.is_some() || options.token_file.is_some();
    let is_recording = args.recording.history.is_some();
    ensure!(
        !by_mesos || !has_service_account || is_recording,
        "--auth mesos reads as whoever signs in, so leave out --credentials and --token-file"
    );
    ensure!(
        !by_mesos || !is_recording || has_service_account,
        "--history reads while nobody is signed in, so under --auth mesos it needs a service account. Give one with \
         --credentials, and name who may see its history with --history-readers"
    );
    ensure!(
        args.recording.history_readers.is_empty() || (by_mesos && is_recording),
        "--history-readers needs --auth mesos and --history. With other logins, all who get in see the same history"
    );
    if by_mesos && is_recording && args.recording.history_readers.is_empty() {
        tracing::warn!("--history has no --history-readers, so it is recorded but shown to nobody");
    }
    let data = if let Source::Masters(masters) = &source {
        let service = Login::from_options(options)?;
        DataSource::Live(Live::new(
            Connection::new(masters.clone(), options)?,
            Marathons::new(options, Some(masters), args.interval)?,
            service,
            args.interval,
            (args.max_kept as usize) << 20,
            recording(args.recording, options.hide_task_messages)?,
        ))
    } else {
        ensure!(!is_recording, "--history records a live master. To look at a history, give its folder as SOURCE");
        ensure!(
            !by_mesos,
            "--auth mesos needs a live master to check passwords. For a saved SOURCE use --auth htpasswd"
        );
        let (reading, decoded) = load(&source, options, Need::Everything)?;
        let history = match &source {
            Source::History(recorded) => Some(History::read_only(recorded.with_store(options.hide_task_messages, Ok)?)),
            _ => None,
        };
        DataSource::Saved(Saved { history, ..Saved::file(source.name(), Prepared::new(reading, decoded, None)) })
    };
    let agents = Agents::new(&args.agents, options)?;
    if agents.is_some() && data.live().is_none() {
        note("--agent-networks has no effect, as the agents of a saved SOURCE are never contacted.");
    }
    let agents = agents.filter(|_| data.live().is_some());
    Ok(Cluster { data, agents })
}

pub fn demo(args: Demo) -> anyhow::Result<()> {
    let access = Access { session_lifetime: std::time::Duration::from_secs(1), ..Access::default() };
    check_exposure(&args.listening, &access)?;
    start_logging();
    let prepare =
        |replies: Replies| decode(&replies).map(|decoded| Arc::new(Prepared::new(replies.into(), decoded, None)));
    let [latest, after_failover] = source::demo().map(prepare);
    let recording = |latest, store| Saved {
        origin: Origin::Demo,
        name: "the demo recording".to_owned(),
        latest,
        other_moments: HashMap::new(),
        history: Some(History::read_only(store)),
        notice: None,
    };
    let showcase = Saved {
        other_moments: [(Moment::Failover, after_failover?)].into(),
        ..recording(latest?, Store::embedded(source::DEMO_HISTORY)?)
    };
    let store = Store::embedded(source::ORDINARY_HISTORY)?;
    let ordinary = Saved {
        notice: Some(STAND_IN.to_owned()),
        ..recording(prepare(store.moment(Timestamp::MAX)?.replies)?, store)
    };
    let clusters = [("showcase", showcase), ("ordinary", ordinary)]
        .map(|(name, saved)| (name.to_owned(), Cluster { data: DataSource::Saved(saved), agents: None }));
    crate::web::run(&args.listening, &access, Served::Demo(clusters.into()))
}

fn recording(options: HistoryOptions, hides_task_messages: bool) -> anyhow::Result<Option<Recording>> {
    let Some(path) = options.history else { return Ok(None) };
    let limits =
        Limits { keep_ms: options.history_keep.as_millis() as i64, max_bytes: u64::from(options.history_max) << 20 };
    let lowering = if options.history_trim { Lowering::Trims } else { Lowering::Waits };
    let (history, watch) = History::in_folder(&Folder { path, limits, lowering, hides_task_messages })?;
    let readers = options.history_readers.iter().map(|name| name.trim().to_owned()).collect();
    Ok(Some(Recording { history, watch, readers }))
}

fn start_logging() {
    tracing_subscriber::fmt().with_writer(std::io::stderr).with_target(false).log_internal_errors(false).init();
}

fn check_exposure(listening: &Listening, access: &Access) -> anyhow::Result<()> {
    ensure!(
        listening.listen.ip().is_loopback() || access.auth != AuthMode::None || listening.allow_open_access,
        "{} is not loopback, and without logins anyone who can connect would see the cluster. Choose a login with \
         --auth, or accept that with --allow-open-access",
        listening.listen
    );
    Ok(())
}
