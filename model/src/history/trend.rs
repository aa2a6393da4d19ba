//! Where the allocation of a resource is heading.

use super::samples::Measure;
use super::timeline::Timeline;
use crate::cluster::{Milli, NameId};
use crate::words::{duration, figure, plural};
use itertools::{Itertools, izip};

const DAY_MS: i64 = 86_400_000;
/// Less than a week would take the weekly rhythm of most clusters for growth.
pub const LEAST_DAYS: usize = 7;
/// The part of the peaks' variation that a straight line must account for.
const LEAST_FIT: f64 = 0.6;
const HORIZON_DAYS: f64 = 365.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Trend {
    pub name: NameId,
    pub span_ms: i64,
    /// What was allocated at the first read and at the last.
    pub first: Milli,
    pub last: Milli,
    /// What could be allocated at the last read, which leaves out what is stranded.
    pub room: Milli,
    /// The days that have a read.
    pub days: usize,
    pub runway: Runway,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Runway {
    TooFewDays,
    NoSteadyGrowth,
    Growing { per_day: f64, days_left: f64 },
}

/// `None` without two reads that show the resource.
pub fn trend(timeline: &Timeline, name: NameId) -> Option<Trend> {
    let series = timeline.of_cluster()?;
    let [allocated, offered, usable] =
        [Measure::Allocated, Measure::Offered, Measure::Usable].map(|measure| series.of_measure(measure(name)));
    let reads = izip!(&timeline.times, allocated, offered, usable).filter_map(|(&time, allocated, offered, usable)| {
        Some((time, allocated?, allocated?.saturating_add(offered?).saturating_add(usable?)))
    });
    let reads = reads.filter(|&(time, _, room)| room > 0 && time >= timeline.range.from).collect_vec();
    let &[(start, first, _), .., (end, last, room)] = &reads[..] else { return None };
    // Days count back from the end, so that the latest is whole.
    let by_day = reads.iter().chunk_by(|(time, ..)| (time - end) / DAY_MS);
    let peaks =
        by_day.into_iter().filter_map(|(day, reads)| Some((day as f64, reads.map(|read| read.1).max()? as f64)));
    let peaks = peaks.collect_vec();
    Some(Trend { name, span_ms: end - start, first, last, room, days: peaks.len(), runway: runway(&peaks, room) })
}

/// Fits a line by least squares through each day's peak, with today as day zero.
fn runway(peaks: &[(f64, f64)], room: Milli) -> Runway {
    if peaks.len() < LEAST_DAYS {
        return Runway::TooFewDays;
    }
    let mean = |of: &dyn Fn(f64, f64) -> f64| peaks.iter().map(|&(x, y)| of(x, y)).sum::<f64>() / peaks.len() as f64;
    let (mid_day, mid_peak) = (mean(&|day, _| day), mean(&|_, peak| peak));
    let together = mean(&|day, peak| (day - mid_day) * (peak - mid_peak));
    let (of_days, of_peaks) = (mean(&|day, _| (day - mid_day).powi(2)), mean(&|_, peak| (peak - mid_peak).powi(2)));
    if together <= 0.0 || together.powi(2) < LEAST_FIT * of_days * of_peaks {
        return Runway::NoSteadyGrowth;
    }
    let per_day = together / of_days;
    let today = mid_peak - per_day * mid_day;
    Runway::Growing { per_day, days_left: ((room as f64 - today) / per_day).max(0.0) }
}

impl Trend {
    /// `noun` is the resource's, such as "memory".
    pub fn past(&self, noun: &str) -> String {
        let (first, last, span) = (figure(self.name, self.first), figure(self.name, self.last), duration(self.span_ms));
        if first == last {
            format!("Allocated {noun} is {last}, as it was {span} earlier.")
        } else {
            format!("Allocated {noun} went from {first} to {last} in {span}.")
        }
    }

    /// `None` where the history is too short to say.
    pub fn future(&self) -> Option<String> {
        let days = plural(self.days, "day");
        let Runway::Growing { per_day, days_left } = self.runway else {
            return (self.runway == Runway::NoSteadyGrowth)
                .then(|| format!("Its daily peaks show no steady growth over {days}."));
        };
        let verdict = match days_left {
            ..1.0 => "At this rate its peaks are already at all that can be allocated".to_owned(),
            HORIZON_DAYS.. => "At this rate it lasts for more than a year".to_owned(),
            _ => format!("At this rate it runs out in about {}", plural(days_left.round() as u64, "day")),
        };
        Some(format!(
            "{verdict}. That rests on a straight line through the peaks of {days}, which rises by {} a day, and on \
             the {} that can be allocated today.",
            figure(self.name, per_day.round() as Milli),
            figure(self.name, self.room)
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::{CPUS, ONE};
    use crate::history::Series;

    /// Four reads a day, of which one is the day's peak, on 1,000 CPU of which 100 are stranded.
    fn of_peaks(peaks: &[i64]) -> Trend {
        let allocated = peaks.iter().flat_map(|&peak| [peak / 2, peak / 3, peak, peak / 2]).collect_vec();
        let row = |allocated: i64| {
            let value = |measure| match measure {
                Measure::Allocated(CPUS) => allocated * ONE,
                Measure::Usable(CPUS) => (900 - allocated) * ONE,
                Measure::Stranded(CPUS) => 100 * ONE,
                _ => 0,
            };
            Measure::all(None).into_iter().map(value).collect()
        };
        let timeline = Timeline {
            times: (0..allocated.len() as i64).map(|read| read * DAY_MS / 4).collect(),
            series: vec![Series { of: None, values: allocated.into_iter().map(row).collect() }],
            ..Timeline::default()
        };
        trend(&timeline, CPUS).unwrap()
    }

    #[test]
    fn steady_growth_runs_into_what_is_not_stranded() {
        let trend = of_peaks(&[540, 550, 560, 570, 580, 590, 600]);
        assert_eq!(trend.runway, Runway::Growing { per_day: 10_000.0, days_left: 30.0 });
        assert!(trend.future().unwrap().contains("in about 30 days"));
    }

    #[test]
    fn less_than_a_week_gives_no_forecast() {
        assert_eq!(of_peaks(&[100, 200, 300, 400, 500, 600]).future(), None);
    }

    #[test]
    fn a_flat_falling_or_noisy_week_is_no_growth() {
        for peaks in [[500; 7], [600, 590, 580, 570, 560, 550, 540], [500, 700, 480, 720, 470, 690, 560]] {
            assert_eq!(of_peaks(&peaks).runway, Runway::NoSteadyGrowth);
        }
    }
}
