//! Writing for people and for programs. Colour appears only on a terminal, and not under `NO_COLOR`.

use super::args::Input;
use crate::mesos::{Need, Reading};
use crate::options::MasterOptions;
use crate::printable::{PrintableJson, printable};
use crate::source::Source;
use anstyle::{AnsiColor, Style};
use anyhow::bail;
use indicatif::ProgressBar;
use ingest::decode::Decoded;
use model::cluster::Cluster;
use model::tasks::say_not_back;
use std::io::{self, BufWriter, Write};
use std::time::Duration;
use tabwriter::TabWriter;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const WARN: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();

/// Text that is safe to print.
pub struct Cell(String);

pub fn styled(style: Style, text: impl AsRef<str>) -> Cell {
    Cell(format!("{style}{}{style:#}", printable(text.as_ref())))
}

impl<T: AsRef<str>> From<T> for Cell {
    fn from(text: T) -> Self {
        Self(printable(text.as_ref()))
    }
}

/// Standard output, on which consecutive rows line up.
pub struct Screen(TabWriter<Trimmed>);

impl Screen {
    pub fn new() -> Self {
        Self(TabWriter::new(Trimmed { out: anstream::stdout(), spaces: 0 }).ansi(true).padding(2).minwidth(0))
    }

    pub fn row<const N: usize>(&mut self, cells: [Cell; N]) -> io::Result<()> {
        writeln!(self.0, "{}", cells.map(|cell| cell.0).join("\t"))
    }

    pub fn line(&mut self, text: impl Into<Cell>) -> io::Result<()> {
        self.row([text.into()])
    }

    pub fn heading<const N: usize>(&mut self, titles: [&str; N]) -> io::Result<()> {
        self.line("")?;
        self.row(titles.map(|title| styled(DIM, title)))
    }

    pub fn finish(mut self) -> anyhow::Result<()> {
        Ok(self.0.flush()?)
    }
}

/// Leaves out the padding at the end of a line.
struct Trimmed {
    out: anstream::Stdout,
    spaces: usize,
}

impl Write for Trimmed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut kept = Vec::with_capacity(bytes.len());
        for &byte in bytes {
            if byte == b' ' {
                self.spaces += 1;
                continue;
            }
            let spaces = std::mem::take(&mut self.spaces);
            kept.extend(std::iter::repeat_n(b' ', if byte == b'\n' { 0 } else { spaces }).chain([byte]));
        }
        self.out.write_all(&kept).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// A reader that has seen enough, such as `head`, is no failure.
pub fn unless_closed<T>(result: anyhow::Result<T>, otherwise: T) -> anyhow::Result<T> {
    let is_closed = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    result.or_else(|error| if error.downcast_ref().is_some_and(is_closed) { Ok(otherwise) } else { Err(error) })
}

pub fn note(message: &str) {
    let _ = writeln!(anstream::stderr(), "{WARN}note:{WARN:#} {}", printable(message));
}

/// Standard output, for JSON.
fn json_output() -> impl Write {
    PrintableJson(BufWriter::with_capacity(1 << 16, io::stdout().lock()))
}

pub fn print_json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    let mut out = json_output();
    serde_json::to_writer_pretty(&mut out, value).map_err(io::Error::from)?;
    writeln!(out)?;
    Ok(out.flush()?)
}

/// For an answer that can be gigabytes long.
pub fn print_compact_json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    let mut out = json_output();
    serde_json::to_writer(&mut out, value).map_err(io::Error::from)?;
    writeln!(out)?;
    Ok(out.flush()?)
}

impl Input {
    pub fn source(&self) -> anyhow::Result<Source> {
        let Some(source) = self.source.as_deref().filter(|source| !source.is_empty()) else {
            bail!(
                "no SOURCE. Give a master's address or a saved file, or set MESOS_MASTER. For a look around: offerscope demo"
            );
        };
        Source::parse(source)?.at(self.at)
    }

    pub fn load(&self, need: Need) -> anyhow::Result<Decoded> {
        Ok(load(&self.source()?, &self.master, need)?.1)
    }
}

/// Reads once, and says what was left out.
pub fn load(source: &Source, options: &MasterOptions, need: Need) -> anyhow::Result<(Reading, Decoded)> {
    let (reading, decoded) = read(source, options, need, None)?;
    remarks(&reading, &decoded.cluster).iter().for_each(|remark| note(remark));
    Ok((reading, decoded))
}

/// Shows progress on a terminal.
pub fn read(
    source: &Source,
    options: &MasterOptions,
    need: Need,
    earlier: Option<&Reading>,
) -> anyhow::Result<(Reading, Decoded)> {
    let spinner = spinner();
    let outcome = source.read(options, need, earlier, &|step| spinner.set_message(printable(&step)));
    spinner.finish_and_clear();
    outcome
}

fn spinner() -> ProgressBar {
    let spinner = ProgressBar::new_spinner().with_finish(indicatif::ProgressFinish::AndClear);
    spinner.enable_steady_tick(Duration::from_millis(120));
    spinner
}

/// Shows on a terminal how far the work has come.
pub fn with_progress<T>(doing: &'static str, work: impl FnOnce() -> T) -> T {
    let spinner = spinner().with_message(doing);
    let shown = spinner.clone();
    let outcome = model::pace::reporting(move |done| shown.set_message(format!("{doing}: {:.0}%", done * 100.0)), work);
    spinner.finish_and_clear();
    outcome
}

pub fn note_unlisted_tasks(cluster: &Cluster) {
    if cluster.coverage.partial_view {
        note("ACLs may hide tasks from you.");
    }
    say_not_back(cluster).iter().for_each(|one| note(one));
}

/// What a read left out.
pub fn remarks(reading: &Reading, cluster: &Cluster) -> Vec<String> {
    let failures = reading.replies.failures().map(|(endpoint, why)| format!("{endpoint} {why}."));
    reading.notice.iter().chain(&cluster.coverage.warnings).cloned().chain(failures).collect()
}
