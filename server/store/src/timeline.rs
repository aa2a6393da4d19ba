//! Reads a timeline. Its cost follows the number of steps drawn, and not the length of the range.

use crate::error::Error;
use crate::events::{self, Chronology};
use crate::samples::{self, Figures};
use crate::{moments, things};
use itertools::Itertools;
use model::cluster::{CPUS, Timestamp};
use model::diff::Topic;
use model::history::{Event, Measure, Series, Span, Timeline};
use model::words::{Sort, Thing};
use rusqlite::Connection;
use std::cmp::Reverse;
use std::collections::HashMap;

const STEPS: i64 = 180;
const MOST_SERIES: usize = 12;
const MOST_OF_A_TOPIC: usize = 60;
const MOST_FINDINGS: usize = 300;
/// A page links only the first few of the things that an event or a finding touches.
const MOST_THINGS: usize = 3;

pub fn read(chronology: Chronology, recorded: Span, range: Span, of: Option<&Thing>) -> Result<Timeline, Error> {
    let (connection, step) = (chronology.connection, range.length() / STEPS + 1);
    let in_steps = firsts(range, step, |time| samples::first_from(connection, time))?;
    let [before, last] = [range.from, range.to].map(|time| samples::last_up_to(connection, time));
    let mut timeline = Timeline {
        recorded,
        range,
        first_moment: moments::first(connection)?,
        times: before?.into_iter().chain(in_steps).chain(last?).dedup().collect(),
        gaps: events::gaps(connection, range)?,
        ..Timeline::default()
    };
    match of {
        Some(thing) => add_one_thing(chronology, &mut timeline, thing)?,
        None => add_cluster(chronology, &mut timeline, step)?,
    }
    timeline.events.sort_by_key(|event| Reverse(event.time));
    timeline.events.iter_mut().for_each(|event| event.things.truncate(MOST_THINGS));
    timeline.findings.iter_mut().for_each(|finding| finding.things.truncate(MOST_THINGS));
    Ok(timeline)
}

/// The first time that `first_from` has in each step.
fn firsts(
    range: Span,
    step: i64,
    first_from: impl Fn(Timestamp) -> Result<Option<Timestamp>, Error>,
) -> Result<Vec<Timestamp>, Error> {
    let (mut times, mut from) = (Vec::new(), Some(range.from));
    while let Some(time) = from.map(&first_from).transpose()?.flatten().filter(|&time| time <= range.to) {
        times.push(time);
        // Steps begin at whole multiples, so that a chart holds still while its range moves on.
        from = (time - time.rem_euclid(step)).checked_add(step).filter(|&next| Some(next) > from);
    }
    Ok(times)
}

fn add_cluster(chronology: Chronology, timeline: &mut Timeline, step: i64) -> Result<(), Error> {
    let (connection, range) = (chronology.connection, timeline.range);
    timeline.series = series(connection, &timeline.times, None, vec![(None, vec![0])])?;
    for (sort, more) in [(Sort::Role, &mut timeline.more_roles), (Sort::Framework, &mut timeline.more_frameworks)] {
        let mut numbers = ranked(connection, &timeline.times, sort)?;
        *more = numbers.len().saturating_sub(MOST_SERIES);
        numbers.truncate(MOST_SERIES);
        let chosen =
            numbers.into_iter().map(|number| Ok::<_, Error>((things::numbered(connection, number)?, vec![number])));
        let chosen = chosen.filter_ok(|(thing, _)| thing.is_some()).try_collect()?;
        timeline.series.extend(series(connection, &timeline.times, Some(sort), chosen)?);
    }
    for topic in Topic::ALL {
        let latest = chronology.latest(topic, range, MOST_OF_A_TOPIC + 1)?;
        timeline.has_more_events |= latest.len() > MOST_OF_A_TOPIC;
        timeline.events.extend(latest.into_iter().take(MOST_OF_A_TOPIC));
        let marks = firsts(range, step, |time| events::first_from(connection, topic, time))?;
        timeline.marks.extend(marks.into_iter().map(|time| (topic, time)));
    }
    timeline.findings = chronology.lifetimes(range, "", MOST_FINDINGS + 1)?;
    timeline.has_more_findings = timeline.findings.len() > MOST_FINDINGS;
    timeline.findings.truncate(MOST_FINDINGS);
    Ok(())
}

fn add_one_thing(chronology: Chronology, timeline: &mut Timeline, thing: &Thing) -> Result<(), Error> {
    let connection = chronology.connection;
    let (range, mut numbers) = (timeline.range, things::numbers_like(connection, thing)?);
    numbers.truncate(MOST_SERIES);
    let mut about: Vec<Event> = Vec::new();
    for &number in &numbers {
        about.extend(chronology.latest_about(number, range, MOST_OF_A_TOPIC + 1)?);
    }
    timeline.has_more_events = about.len() > MOST_OF_A_TOPIC;
    timeline.events = about.into_iter().unique_by(|event| (event.time, event.message.to_string())).collect();
    timeline.marks = timeline.events.iter().map(|event| (event.topic, event.time)).collect();
    timeline.series = series(connection, &timeline.times, Some(thing.sort), vec![(Some(thing.clone()), numbers)])?;
    let quoted_name = serde_json::Value::from(&*thing.name).to_string();
    timeline.findings = chronology.lifetimes(range, &quoted_name, MOST_FINDINGS)?;
    timeline.findings.retain(|finding| finding.things.iter().any(|one| one.is_like(thing)));
    Ok(())
}

fn series(
    connection: &Connection,
    times: &[Timestamp],
    sort: Option<Sort>,
    wanted: Vec<(Option<Thing>, Vec<u32>)>,
) -> Result<Vec<Series>, Error> {
    let mut all = wanted.iter().map(|(thing, _)| Series { of: thing.clone(), values: Vec::new() }).collect_vec();
    for &time in times {
        let figures = samples::at(connection, sort, time)?;
        all.iter_mut().zip(&wanted).for_each(|(series, (_, numbers))| series.values.push(figures.of(numbers)));
    }
    Ok(all)
}

/// Roles with a quota before the rest, and then those that hold or are offered most. A few of the times tell enough.
fn ranked(connection: &Connection, times: &[Timestamp], sort: Sort) -> Result<Vec<u32>, Error> {
    const LOOKS: usize = 24;
    let measures = Measure::all(Some(sort));
    let weigh = |values: Vec<i64>| {
        let highest = |wanted: fn(&Measure) -> bool| {
            measures.iter().zip(&values).filter(|(one, _)| wanted(one)).map(|(_, &value)| value).max()
        };
        let has_quota = highest(|one| matches!(one, Measure::Guarantee(_) | Measure::Limit(_))) >= Some(0);
        let size = highest(|one| [Measure::Consumed(CPUS), Measure::Allocated(CPUS)].contains(one));
        (has_quota, highest(|one| *one == Measure::OffersSent), size)
    };
    let mut weights = HashMap::new();
    for &time in times.iter().rev().step_by(times.len() / LOOKS + 1) {
        let figures: Figures = samples::at(connection, Some(sort), time)?;
        for (place, number) in figures.numbers().enumerate() {
            let weight = weigh(figures.at(place));
            weights.entry(number).and_modify(|most| *most = weight.max(*most)).or_insert(weight);
        }
    }
    Ok(weights
        .into_iter()
        .sorted_by_key(|&(number, weight)| (Reverse(weight), number))
        .map(|(number, _)| number)
        .collect())
}
