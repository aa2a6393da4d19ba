use super::args::Logs;
use crate::agents::{AgentError, Agents, Caller};
use crate::mesos::{Login, Need};
use crate::printable::printable;
use crate::source::Source;
use anyhow::ensure;
use model::cluster::Part;
use model::tasks::{Sandbox, TaskKey, find_task};
use queries::commands::require;
use std::io::{self, Write};
use std::time::Duration;

const FOLLOW_EVERY: Duration = Duration::from_secs(1);
const LONGEST_LINE: usize = 1 << 20;

pub fn run(args: &Logs) -> anyhow::Result<()> {
    let is_live = matches!(args.input.source()?, Source::Masters(_));
    ensure!(is_live, "logs needs a live master. The agents of a saved SOURCE are never contacted");
    let agents = Agents::new(&args.agents, &args.input.master)?.ok_or(AgentError::Off)?;
    let decoded = args.input.load(Need::Tasks)?;
    require(&decoded.cluster, &[Part::Agents, Part::Tasks])?;
    let key = TaskKey { id: args.task.clone(), framework: args.framework.clone() };
    let sandbox = Sandbox::of(&decoded.cluster, &find_task(&decoded.cluster, &decoded.workload, &key)?)?;
    let login = Login::from_options(&args.input.master)?;
    let caller = Caller { cluster: &decoded.cluster, login: login.as_ref() };

    let mut lines = Lines::default();
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let (mut whole, mut offset) = (agents.download(caller, &sandbox, &args.file).await?, 0);
        while let Some(chunk) = whole.chunk().await.map_err(AgentError::from)? {
            offset += chunk.len() as u64;
            lines.print(&chunk)?;
        }
        if !args.follow {
            return Ok(lines.finish()?);
        }
        loop {
            let piece = agents.piece(caller, &sandbox, &args.file, Some(offset), None).await?;
            lines.print(&piece.bytes)?;
            offset = piece.end();
            if offset >= piece.file_size {
                tokio::time::sleep(FOLLOW_EVERY).await;
            }
        }
    })
}

/// A log is untrusted, so it is printed line by line, with all control characters but tabs spelt out.
#[derive(Default)]
struct Lines {
    unfinished: Vec<u8>,
}

impl Lines {
    fn print(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.unfinished.extend_from_slice(bytes);
        match self.unfinished.iter().rposition(|&byte| byte == b'\n') {
            Some(last) => {
                let rest = self.unfinished.split_off(last + 1);
                self.finish()?;
                self.unfinished = rest;
                Ok(())
            }
            None if self.unfinished.len() > LONGEST_LINE => self.finish(),
            None => Ok(()),
        }
    }

    fn finish(&mut self) -> io::Result<()> {
        let text = String::from_utf8_lossy(&self.unfinished).replace("\r\n", "\n");
        let mut out = io::BufWriter::new(io::stdout().lock());
        for piece in text.split_inclusive(['\n', '\t']) {
            let words = piece.trim_end_matches(['\n', '\t']);
            write!(out, "{}{}", printable(words), &piece[words.len()..])?;
        }
        self.unfinished.clear();
        out.flush()
    }
}
