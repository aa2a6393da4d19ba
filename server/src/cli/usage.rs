use super::args;
use super::terminal::{BOLD, Cell, DIM, Screen, note, print_json, styled};
use crate::mesos::wall_clock;
use crate::printable::printable;
use crate::source::Recorded;
use model::usage::{Usage, UsageKey};
use model::words::{decimal, duration, utc_exact};
use queries::commands::usage::UsageAnswer;
use std::io::{self, Write};

pub fn run(args: &args::Usage) -> anyhow::Result<()> {
    let (by, span) = (&args.query.by, args.query.span(wall_clock().unwrap_or_default())?);
    let usage = Recorded::in_folder(&args.folder)?.with_store(true, |store| store.usage(span, by))?;
    if let UsageKey::Label(key) = by
        && !usage.lines.is_empty()
        && usage.lines.iter().all(|line| !line.is_named)
    {
        let others = if usage.label_keys.is_empty() {
            "It has no labels at all".to_owned()
        } else {
            format!("It has: {}", usage.label_keys.join(", "))
        };
        note(&format!("The history has no label named {key} in this time. {others}."));
    }
    if args.json {
        return print_json(&UsageAnswer::from(usage));
    }
    let limits = usage.limits();
    if args.csv {
        let csv = UsageAnswer::from(usage).csv();
        csv.split_terminator("\r\n").try_for_each(|line| write!(io::stdout(), "{}\r\n", printable(line)))?;
    } else if usage.observed_ms > 0 {
        print(&usage, by)?;
    }
    limits.iter().for_each(|limit| note(limit));
    Ok(())
}

fn print(usage: &Usage, by: &UsageKey) -> anyhow::Result<()> {
    let mut screen = Screen::new();
    screen.line(styled(BOLD, format!("From {} to {}", utc_exact(usage.span.from), utc_exact(usage.span.to))))?;
    let shown = |is_known: bool, text: String| if is_known { text } else { String::new() };
    let ([compares, is_sampled], title) = ([usage.is_compared(), usage.is_sampled()], by.noun().to_uppercase());
    let [change, cpu, memory] = [(compares, "CHANGE"), (is_sampled, "CPU USED"), (is_sampled, "MEMORY USED")]
        .map(|(is_known, text)| if is_known { text } else { "" });
    screen.heading([
        &title,
        "CPU-HOURS",
        change,
        "GIB-HOURS",
        change,
        cpu,
        memory,
        if *by == UsageKey::Service { "FRAMEWORK" } else { "" },
    ])?;
    for line in &usage.lines {
        let [cpu, memory] = line
            .used_percent()
            .map(|used| shown(is_sampled, used.map_or("unknown".to_owned(), |used| decimal(used, 0) + "%")));
        let [cpu_change, memory_change] = [0, 1].map(|at| shown(compares, line.say_change(at)));
        let [cpu_hours, gib_hours] = [line.allocated.cpu, line.allocated.gib].map(model::usage::say_hours);
        screen.row(
            [
                line.name.clone(),
                cpu_hours,
                cpu_change,
                gib_hours,
                memory_change,
                cpu,
                memory,
                line.framework.clone().unwrap_or_default(),
            ]
            .map(Cell::from),
        )?;
    }
    if let Some(summary) = usage.sizing.summary() {
        screen.line("")?;
        screen.line(summary)?;
    }
    if !usage.sizing.oversized.is_empty() {
        screen.heading(["SERVICE", "INSTANCES", "EACH HOLDS", "PEAK", "ADVISED", "SAMPLED FOR"])?;
    }
    for one in &usage.sizing.oversized {
        let [size, peak, advised] = [one.size, one.peak, one.advised].map(model::usage::say_size);
        screen.row([
            (&one.service).into(),
            decimal(one.instances, 1).into(),
            size.into(),
            peak.into(),
            styled(BOLD, advised),
            styled(DIM, duration(one.sampled_ms)),
        ])?;
    }
    screen.finish()
}
