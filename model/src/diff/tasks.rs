//! Tasks that were killed or went wrong, and what each framework runs.

use super::change::ChangeKind::{Added, Changed, Removed};
use super::change::Topic;
use super::differ::{Aspect, Differ};
use crate::cluster::*;
use crate::tasks::Ending;
use crate::words::{Text, Thing, count, exact, plural, text};
use foldhash::HashSet;
use itertools::Itertools;
use std::collections::BTreeMap;

impl Differ<'_> {
    pub(super) fn compare_endings(&mut self) {
        if self.are_unrelated {
            return;
        }
        let (old, new) = (&self.old.report.endings, &self.new.report.endings);
        // A scheduler may use a task's id again.
        let framework = |one: &Ending| &self.old.cluster.frameworks[one.framework].id;
        let known: HashSet<_> = old.latest.iter().map(|one| (framework(one), &one.id, one.state, one.time)).collect();
        // An ending is first seen without its time, if its scheduler is slow to acknowledge.
        let is_known = |one: &Ending| {
            [one.time, None].iter().any(|&time| {
                known.contains(&(&self.new.cluster.frameworks[one.framework].id, &one.id, one.state, time))
            })
        };
        // A read that was not watched lacks the failures of removed frameworks, which are no news for that.
        let is_old = |one: &Ending| {
            self.new.cluster.frameworks[one.framework].state == FrameworkState::Completed
                && self.old.report.flow.watched_since.is_none()
        };
        let is_news = |one: &&Ending| !is_known(one) && !is_old(one) && (old.cut_at.is_none() || one.time > old.cut_at);
        let news = new.latest.iter().filter(is_news).collect_vec();
        let at_least = if new.cut_at.is_some() && news.len() == new.latest.len() { "at least " } else { "" };
        let mut alike: BTreeMap<(FrameworkId, TaskState, bool), Vec<&Ending>> = BTreeMap::new();
        news.into_iter().for_each(|one| alike.entry((one.framework, one.state, one.is_drained)).or_default().push(one));
        let cluster = &self.new.cluster;
        for ((framework, state, is_drained), tasks) in alike {
            let agents = tasks.iter().filter_map(|task| task.agent).unique().collect_vec();
            let names = Text::list(tasks.iter().map(|task| &task.service).unique().map(Text::code));
            let (verb, cause) = (state.as_verb(tasks.len()), if is_drained { " by a drain" } else { "" });
            let places = if agents.is_empty() { text![] } else { text![", on ", Text::list(agents.iter().copied())] };
            let number = plural(tasks.len(), "task");
            let message =
                text![at_least, number, " of ", framework, " ", verb, cause, ": ", names, places].capitalized();
            let agents = agents.into_iter().map(|agent| Thing::agent(cluster, agent));
            let things = [Thing::framework(cluster, framework)].into_iter().chain(agents).collect();
            self.note((Topic::Tasks, Removed), tally(state, is_drained), things, message);
        }
    }

    pub(super) fn compare_live_tasks(&mut self) {
        let (old, new) = (&self.old.cluster, &self.new.cluster);
        for (before, after) in self.frameworks.pairs.clone() {
            let (was, is) = (&old.frameworks[before], &new.frameworks[after]);
            let about = || (after.into(), vec![Thing::framework(new, after)]);
            let counts = Aspect {
                name: "live tasks",
                tally: "frameworks run more or fewer tasks",
                old: was.tasks.map(count),
                new: is.tasks.map(count),
            };
            let sizes = Aspect {
                name: "allocation",
                tally: "frameworks hold more or less",
                old: allocation(old, was),
                new: allocation(new, is),
            };
            let is_noted = self.note_aspect(Topic::Tasks, &about, counts).is_some()
                | self.note_aspect(Topic::Tasks, &about, sizes).is_some();
            let has_other_ids = self.old.report.endings.live[before] != self.new.report.endings.live[after];
            if !is_noted && has_other_ids && was.id == is.id && self.both_know(Part::Tasks) {
                let message = text![after, " has replaced tasks with others of the same size"];
                self.note((Topic::Tasks, Changed), "frameworks have replaced tasks", about().1, message);
            }
        }
        if !self.both_know(Part::Frameworks) {
            return;
        }
        for id in self.frameworks.added.clone() {
            if let Some(work) = work(new, id) {
                self.note(
                    (Topic::Tasks, Added),
                    "new frameworks run tasks",
                    vec![Thing::framework(new, id)],
                    text![id, " runs ", work],
                );
            }
        }
        for id in self.frameworks.removed.clone() {
            if let Some(work) = work(old, id) {
                let message = text![&*old.frameworks[id].label, " ran ", work, ", which the master no longer lists"];
                self.note(
                    (Topic::Tasks, Removed),
                    "frameworks have gone with their tasks",
                    vec![Thing::framework(old, id)],
                    message,
                );
            }
        }
    }
}

/// Sources differ in which other resources they give.
fn allocation(cluster: &Cluster, framework: &Framework) -> Option<String> {
    let amounts = framework.allocated().only(|name| [CPUS, MEM, DISK, GPUS].contains(&name));
    let exactly = amounts.iter().map(|(name, amount)| format!("{} {}", exact(name, amount), cluster.noun_of(name)));
    cluster.knows(Part::Frameworks).then(|| exactly.collect_vec().into_iter().join(", "))
}

/// "3 tasks with 6 CPU", if it has any.
fn work(cluster: &Cluster, id: FrameworkId) -> Option<String> {
    let framework = &cluster.frameworks[id];
    let tasks = framework.tasks.filter(|&tasks| tasks > 0)?;
    Some(format!(
        "{} with {}",
        plural(tasks, "task"),
        cluster.say_all(&framework.allocated().only(|name| name != PORTS))
    ))
}

fn tally(state: TaskState, is_drained: bool) -> &'static str {
    match state {
        TaskState::Killed if is_drained => "frameworks have had tasks drained",
        TaskState::Killed => "frameworks have had tasks killed",
        TaskState::Failed | TaskState::Error => "frameworks have had tasks fail",
        _ => "frameworks have lost tasks",
    }
}
