//! Tasks that were killed or went wrong, and how many each framework runs.

use super::change::ChangeKind::Removed;
use super::change::Topic;
use super::differ::{Aspect, Differ};
use crate::cluster::{FrameworkId, TaskState};
use crate::tasks::Ending;
use crate::words::{Text, Thing, count, plural, text};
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
        let known: HashSet<_> = old.latest.iter().map(|one| (&one.id, one.time)).collect();
        let is_news =
            |one: &&Ending| !known.contains(&(&one.id, one.time)) && (old.cut_at.is_none() || one.time > old.cut_at);
        let news = new.latest.iter().filter(is_news).collect_vec();
        let at_least = if new.cut_at.is_some() && news.len() == new.latest.len() { "at least " } else { "" };
        let mut alike: BTreeMap<(FrameworkId, TaskState), Vec<&Ending>> = BTreeMap::new();
        news.into_iter().for_each(|one| alike.entry((one.framework, one.state)).or_default().push(one));
        let cluster = &self.new.cluster;
        for ((framework, state), tasks) in alike {
            let agents = tasks.iter().filter_map(|task| task.agent).unique().collect_vec();
            let names = Text::list(tasks.iter().map(|task| &task.name).unique().map(Text::code));
            let verb = if tasks.len() == 1 { state.as_verb() } else { state.as_verb().replace("was ", "were ") };
            let places = if agents.is_empty() { text![] } else { text![", on ", Text::list(agents.iter().copied())] };
            let number = plural(tasks.len(), "task");
            let message = text![at_least, number, " of ", framework, " ", verb, ": ", names, places].capitalized();
            let agents = agents.into_iter().map(|agent| Thing::agent(cluster, agent));
            let things = [Thing::framework(cluster, framework)].into_iter().chain(agents).collect();
            self.note((Topic::Tasks, Removed), tally(state), things, message);
        }
    }

    pub(super) fn compare_task_counts(&mut self) {
        let (old, new) = (&self.old.cluster, &self.new.cluster);
        for (before, after) in self.frameworks.pairs.clone() {
            let (was, is) = (old.frameworks[before].tasks.map(count), new.frameworks[after].tasks.map(count));
            let aspect = Aspect { name: "live tasks", tally: "frameworks run more or fewer tasks", old: was, new: is };
            self.note_aspect(Topic::Tasks, &|| (after.into(), vec![Thing::framework(new, after)]), aspect);
        }
    }
}

fn tally(state: TaskState) -> &'static str {
    match state {
        TaskState::Killed => "frameworks have had tasks killed",
        TaskState::Failed | TaskState::Error => "frameworks have had tasks fail",
        _ => "frameworks have lost tasks",
    }
}
