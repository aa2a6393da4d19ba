//! Marathon's apps that were created, changed, scaled or deleted, and deployments that ended.

use super::change::ChangeKind::{Added, Changed, Removed};
use super::change::Topic;
use super::differ::Differ;
use crate::cluster::{CPUS, Cluster, DISK, GPUS, MEM};
use crate::services::Release;
use crate::words::{Text, Thing, count, figure, plural, text};
use itertools::{EitherOrBoth, Itertools};

/// The tally of a change that is no cause of trouble.
pub(crate) const ENDED_WELL: &str = "deployments ended well";

impl Differ<'_> {
    pub(super) fn compare_deployments(&mut self) {
        let (old, new) = (self.old, self.new);
        for later in &new.report.releases {
            let Some(earlier) =
                old.report.releases.iter().find(|one| self.frameworks.later(one.framework) == Some(later.framework))
            else {
                continue;
            };
            let mut note = |kind, tally, message| {
                _ = self.note(
                    (Topic::Deployments, kind),
                    tally,
                    vec![Thing::framework(&new.cluster, later.framework)],
                    message,
                )
            };
            for pair in earlier.apps.iter().merge_join_by(&later.apps, |was, is| was.id.cmp(&is.id)) {
                let (was, is) = match pair {
                    EitherOrBoth::Both(was, is) => (was, is),
                    // Under ACLs an app comes and goes with its tasks.
                    _ if old.cluster.coverage.partial_view || new.cluster.coverage.partial_view => continue,
                    EitherOrBoth::Left(was) => {
                        note(Removed, "apps were deleted", text![Text::code(&was.id), " was deleted"]);
                        continue;
                    }
                    EitherOrBoth::Right(is) => {
                        note(
                            Added,
                            "apps were created",
                            text![Text::code(&is.id), " was created, with ", plural(is.spec.instances, "instance")],
                        );
                        continue;
                    }
                };
                let name = || Text::code(&is.id);
                if was.deploying_since.is_some() && is.deploying_since != was.deploying_since {
                    let (tally, ending) = match (is.deploying_since, is.is_whole) {
                        (Some(_), _) => ("deployments were replaced", " gave way to another"),
                        (None, true) => (ENDED_WELL, " ended well"),
                        (None, false) => (
                            "deployments ended short",
                            " ended without all of its instances ready, so it may have been cancelled",
                        ),
                    };
                    note(Changed, tally, text!["The deployment of ", name(), ending]);
                }
                let changes = changes(&new.cluster, was, is);
                if !changes.is_empty() || is.configured > was.configured {
                    let unseen = "it was restarted, or a field changed that is not read, such as its environment";
                    note(
                        Changed,
                        "apps were deployed",
                        text![
                            name(),
                            " was deployed: ",
                            if changes.is_empty() { unseen.into() } else { Text::join(changes, "; ") }
                        ],
                    );
                }
                if was.spec.instances != is.spec.instances {
                    note(
                        Changed,
                        "apps were scaled",
                        text![name(), " was scaled from ", count(was.spec.instances), " to ", count(is.spec.instances)],
                    );
                }
            }
        }
    }
}

fn changes(cluster: &Cluster, was: &Release, is: &Release) -> Vec<String> {
    let or_none = |text: String| if text.is_empty() { "none".to_owned() } else { text };
    let aspects = |Release { spec, image, .. }: &Release| {
        let amounts = [CPUS, MEM, DISK, GPUS].map(|name| (cluster.noun_of(name), figure(name, spec.size.get(name))));
        let others = [
            ("image", image.clone().unwrap_or_default()),
            ("constraints", spec.constraints.iter().join(", ")),
            ("accepted roles", spec.accepted_roles.join(", ")),
            ("fixed ports", spec.fixed_ports().join(", ")),
        ];
        others.into_iter().chain(amounts).collect_vec()
    };
    if (&was.spec, &was.image) == (&is.spec, &is.image) {
        return Vec::new();
    }
    let differing = aspects(was).into_iter().zip(aspects(is)).filter(|(old, new)| old != new);
    differing.map(|((name, old), (_, new))| format!("{name} from {} to {}", or_none(old), or_none(new))).collect()
}
