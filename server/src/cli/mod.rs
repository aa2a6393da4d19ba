//! The commands. Results go to standard output, and all else to standard error.

mod args;
mod check;
mod clusters_file;
mod diff;
mod explain;
mod explain_service;
mod fit;
mod history;
mod lists;
mod loaded;
mod logs;
mod plan;
mod save;
mod serve;
mod services;
mod summary;
mod tasks;
mod terminal;
mod usage;
mod watching;

pub use terminal::unless_closed;

use args::{Cli, Command};
use clap::{CommandFactory, FromArgMatches};
use std::io::Write;

pub enum Exit {
    Done,
    /// `check` found a problem, or `fit` no agent.
    Negative,
}

pub fn run() -> anyhow::Result<Exit> {
    let given = Cli::command().get_matches();
    match Cli::from_arg_matches(&given)?.command {
        Command::Check(args) => return check::run(&args),
        Command::Fit(args) => return fit::run(&args),
        Command::Serve(args) => serve::serve(*args, given.subcommand_matches("serve").unwrap_or(&given))?,
        Command::Demo(args) => serve::demo(args)?,
        Command::Summary(args) => summary::run(&args)?,
        Command::Agents(args) => lists::agents(&args)?,
        Command::Frameworks(args) => lists::frameworks(&args)?,
        Command::Roles(args) => lists::roles(&args)?,
        Command::Reservations(args) => lists::reservations(&args)?,
        Command::Services(args) => services::run(&args)?,
        Command::Tasks(args) => tasks::run(&args)?,
        Command::Logs(args) => logs::run(args)?,
        Command::Explain(args) => explain::run(&args)?,
        Command::Plan(args) => plan::run(&args)?,
        Command::Snapshot(args) => save::snapshot(&args)?,
        Command::Export(args) => save::export(&args)?,
        Command::Diff(args) => diff::run(&args)?,
        Command::History(args) => history::run(&args)?,
        Command::Usage(args) => usage::run(&args)?,
        Command::Completions { shell, .. } => {
            // The generator panics on a closed pipe.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "offerscope", &mut script);
            std::io::stdout().write_all(&script)?;
        }
        Command::Man { folder: Some(folder), .. } => clap_mangen::generate_to(Cli::command(), folder)?,
        Command::Man { folder: None, .. } => clap_mangen::Man::new(Cli::command()).render(&mut std::io::stdout())?,
    }
    Ok(Exit::Done)
}
