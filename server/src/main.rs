//! offerscope's server and command line. Both only fetch and present: every Mesos rule is in the model.

mod auth;
mod cli;
mod feed;
mod mesos;
mod options;
mod pages;
mod printable;
mod source;
mod web;

use std::io::{self, Write};
use std::process::ExitCode;

fn main() -> ExitCode {
    match cli::unless_closed(cli::run(), cli::Outcome::Done) {
        Ok(cli::Outcome::Done) => ExitCode::SUCCESS,
        Ok(cli::Outcome::Negative) => ExitCode::from(1),
        Err(error) => {
            let _ = writeln!(io::stderr(), "offerscope: {}", printable::printable(&format!("{error:#}")));
            ExitCode::from(2)
        }
    }
}
