//! offerscope's server and command line. Both only fetch and present: every Mesos rule is in the model.

mod agents;
mod auth;
mod cli;
mod feed;
mod lock;
mod marathon;
mod mesos;
mod needs;
mod options;
mod pages;
mod printable;
mod source;
mod web;

use std::io::{self, Write};
use std::process::ExitCode;

/// glibc's allocator keeps much of what a read has freed, which raises the server's peak by a third or more.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// More would shorten a read by little, and each keeps memory of its own.
const MOST_THREADS: usize = 4;

fn main() -> ExitCode {
    let threads = std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_THREADS));
    // A panic has been logged by then, and ends only the read that it was in.
    let _ = rayon::ThreadPoolBuilder::new().num_threads(threads).panic_handler(drop).build_global();
    match cli::unless_closed(cli::run(), cli::Exit::Done) {
        Ok(cli::Exit::Done) => ExitCode::SUCCESS,
        Ok(cli::Exit::Negative) => ExitCode::from(1),
        Err(error) => {
            let _ = writeln!(io::stderr(), "offerscope: {}", printable::printable(&format!("{error:#}")));
            ExitCode::from(2)
        }
    }
}
