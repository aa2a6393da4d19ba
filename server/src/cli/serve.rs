//! `serve` and `demo`.

use super::args::{Demo, Serve};
use super::terminal::{load, note};
use crate::agents::Agents;
use crate::auth::Auth;
use crate::feed::{DataSource, Live, Prepared, Saved};
use crate::mesos::{Connection, Login, Need};
use crate::options::{Access, AuthMode, Listening};
use crate::source::{self, Source};
use anyhow::ensure;
use ingest::decode::decode;
use model::status::{Moment, Origin};
use std::sync::Arc;

pub fn serve(args: Serve) -> anyhow::Result<()> {
    check_exposure(&args.listening, &args.access)?;
    let (source, options) = (args.input.source()?, &args.input.master);
    let by_mesos = args.access.auth == AuthMode::Mesos;
    ensure!(
        !by_mesos || (options.credentials.is_none() && options.token_file.is_none()),
        "--auth mesos reads as whoever signs in, so leave out --credentials and --token-file"
    );
    let data = if let Source::Masters(masters) = &source {
        let service = Login::from_options(options)?;
        DataSource::Live(Live::new(
            Connection::new(masters.clone(), options)?,
            service,
            args.interval,
            (args.max_kept as usize) << 20,
        ))
    } else {
        ensure!(
            !by_mesos,
            "--auth mesos needs a live master to check passwords. For a saved SOURCE use --auth htpasswd"
        );
        let (reading, decoded) = load(&source, options, Need::Everything)?;
        DataSource::Saved(Saved::file(source.name(), Prepared::new(reading, decoded, None)))
    };
    let agents = Agents::new(&args.agents, options)?;
    if agents.is_some() && data.live().is_none() {
        note("--agent-networks has no effect, as the agents of a saved SOURCE are never contacted.");
    }
    let agents = agents.filter(|_| data.live().is_some());
    crate::web::run(args.listening, Auth::new(args.access)?, data, agents)
}

pub fn demo(args: Demo) -> anyhow::Result<()> {
    let access = Access { session_lifetime: std::time::Duration::from_secs(1), ..Access::default() };
    check_exposure(&args.listening, &access)?;
    let [latest, after_failover] = source::demo()
        .map(|replies| decode(&replies).map(|decoded| Arc::new(Prepared::new(replies.into(), decoded, None))));
    let data = DataSource::Saved(Saved {
        origin: Origin::Demo,
        name: "the demo recording".to_owned(),
        latest: latest?,
        other_moments: [(Moment::Failover, after_failover?)].into(),
    });
    crate::web::run(args.listening, Auth::new(access)?, data, None)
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
