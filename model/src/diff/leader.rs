use super::change::{ChangeKind, Topic};
use super::differ::Differ;

impl Differ<'_> {
    pub(super) fn has_failed_over(&self) -> bool {
        let elections = self.old.cluster.master.elected.zip(self.new.cluster.master.elected);
        // v0 and v1 round the time differently.
        !self.are_unrelated && elections.is_some_and(|(before, after)| before.abs_diff(after) > 1)
    }

    pub(super) fn compare_leaders(&mut self) {
        if !self.has_failed_over() {
            return;
        }
        let (was, is) = (&self.old.cluster.master, &self.new.cluster.master);
        let leader = is.url.as_ref().map(|url| format!(", at {url}")).unwrap_or_default();
        let version = is
            .version
            .as_ref()
            .filter(|_| was.version != is.version)
            .map(|version| format!(". It runs Mesos {version}"));
        let message =
            format!("The master failed over, and a new leader was elected{leader}{}", version.unwrap_or_default());
        self.note((Topic::Leader, ChangeKind::Changed), "failovers", Vec::new(), message.into());
    }
}
