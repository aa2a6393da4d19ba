use super::args::Logs;
use super::loaded::Loaded;
use super::terminal::note;
use crate::agents::{AgentError, Agents, Caller};
use crate::mesos::{Login, Need};
use crate::printable::printable;
use crate::source::Source;
use anyhow::ensure;
use model::cluster::Part;
use model::cluster::TaskState;
use model::services::find_service;
use model::tasks::{Sandbox, TaskKey, find_task};
use model::words::plural;
use queries::commands::Read;
use queries::commands::require;
use std::io::{self, Write};
use std::time::Duration;

const FOLLOW_EVERY: Duration = Duration::from_secs(1);
const LONGEST_LINE: usize = 1 << 20;

const MOST_INSTANCES: usize = 40;

pub fn run(mut args: Logs) -> anyhow::Result<()> {
    // SOURCE may be left out, so a lone argument is taken for the task.
    if let Some(source) = args.task.take_if(|_| args.service.is_some()) {
        ensure!(args.input.source == std::env::var("MESOS_MASTER").ok(), "give either a TASK or --service");
        args.input.source = Some(source);
    }
    let is_live = matches!(args.input.source()?, Source::Masters(_));
    ensure!(is_live, "logs needs a live master. The agents of a saved SOURCE are never contacted");
    let agents = Agents::new(&args.agents, &args.input.master)?.ok_or(AgentError::Off)?;
    let read = Loaded::new(args.input.load(Need::Tasks)?);
    require(read.cluster(), &[Part::Agents, Part::Tasks])?;
    let open = |key: TaskKey| {
        let task = find_task(read.cluster(), read.workload(), &key)?;
        let prefix = if args.service.is_some() { format!("{}: ", printable(&task.row.id)) } else { String::new() };
        anyhow::Ok(Log {
            sandbox: Sandbox::of(read.cluster(), &task)?,
            offset: 0,
            lines: Lines { prefix, ..Lines::default() },
        })
    };
    let mut logs: Vec<Log> = tasks(&args, &read)?.into_iter().map(open).collect::<Result<_, _>>()?;
    let login = Login::from_options(&args.input.master)?;
    let caller = Caller { cluster: read.cluster(), login: login.as_ref() };
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        for log in &mut logs {
            let mut whole = agents.download(caller, &log.sandbox, &args.file).await?;
            while let Some(chunk) = whole.chunk().await.map_err(AgentError::from)? {
                log.offset += chunk.len() as u64;
                log.lines.print(&chunk)?;
            }
            if !args.follow {
                log.lines.finish()?;
            }
        }
        if args.service.is_some() && logs.iter().all(|log| log.offset == 0) {
            note(&format!("{} is empty in {}.", args.file, plural(logs.len(), "task")));
        }
        if !args.follow {
            return Ok(());
        }
        loop {
            let mut is_behind = false;
            for log in &mut logs {
                let piece = agents.piece(caller, &log.sandbox, &args.file, Some(log.offset), None).await?;
                log.lines.print(&piece.bytes)?;
                log.offset = piece.end();
                is_behind |= log.offset < piece.file_size;
            }
            if !is_behind {
                tokio::time::sleep(FOLLOW_EVERY).await;
            }
        }
    })
}

fn tasks(args: &Logs, read: &Loaded) -> anyhow::Result<Vec<TaskKey>> {
    let Some(name) = &args.service else {
        return Ok(Vec::from_iter(args.task.clone().map(|id| TaskKey {
            id,
            framework: args.framework.clone(),
            ended: None,
        })));
    };
    let service = find_service(read.cluster(), read.workload(), name, args.framework.as_deref(), None)?;
    let running: Vec<_> = service
        .tasks
        .into_iter()
        .filter(|task| task.state == TaskState::Running)
        .map(|task| TaskKey { id: task.id, framework: Some(task.framework.key), ended: None })
        .collect();
    if let Some(task) = service.service.last_failure.filter(|_| running.is_empty()) {
        note(&format!("No instance of {name} is running. This is the last one that failed."));
        return Ok(vec![TaskKey { id: task.id, framework: Some(task.framework.key), ended: task.ended }]);
    }
    ensure!(
        !running.is_empty(),
        "no instance of {name} is running. tasks --service {name} --state ended lists those that were"
    );
    ensure!(running.len() <= MOST_INSTANCES, "{name} runs more than {MOST_INSTANCES} tasks. Give the id of one");
    Ok(running)
}

struct Log {
    sandbox: Sandbox,
    offset: u64,
    lines: Lines,
}

/// A log is untrusted, so it is printed line by line, with all control characters but tabs spelt out.
#[derive(Default)]
struct Lines {
    /// Before each line.
    prefix: String,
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
        for line in text.split_inclusive('\n') {
            write!(out, "{}", self.prefix)?;
            for piece in line.split_inclusive('\t') {
                let words = piece.trim_end_matches(['\n', '\t']);
                write!(out, "{}{}", printable(words), &piece[words.len()..])?;
            }
            if !self.prefix.is_empty() && !line.ends_with('\n') {
                writeln!(out)?;
            }
        }
        self.unfinished.clear();
        out.flush()
    }
}
