//! The smallest changes that bring agents back. Each is run through the gates before it is shown.

use super::repairs::{is_met_by_none, repairs};
use super::{Edit, QuotaEdit};
use crate::cluster::*;
use crate::gates::{Explanation, Request, Step, attribute_constraints, quota_headroom, quota_limit};
use crate::order::Ordered;
use crate::words::{Text, agree, count, plural, text};
use itertools::Itertools;

const MOST_CHANGES: usize = 3;
const MOST_CANDIDATES: usize = 10;
const MOST_SHOWN: usize = 4;

pub struct Fix {
    pub edit: Edit,
    pub changes: Vec<Text>,
    /// The constraints that it corrects, as they are now.
    pub typos: Vec<Text>,
    /// Agents that it would be offered and is not now, or only in offers that can start no task.
    pub gained: usize,
    /// Agents that would pass the constraints, if it changes those.
    pub matching: Option<usize>,
    pub open: usize,
}

impl Fix {
    /// "Two edits would bring back 4 agents".
    pub fn title(&self) -> String {
        let edits = ["One edit", "Two edits", "Three edits"]
            .get(self.changes.len() - 1)
            .map_or_else(|| plural(self.changes.len(), "edit"), |&edits| edits.to_owned());
        format!("{edits} would bring back {}", plural(self.gained, "agent"))
    }

    /// "7 match, 4 offerable; 3 of those are held back by something else."
    pub fn outcome(&self) -> String {
        match self.matching.map(|matching| (matching, matching.saturating_sub(self.open))) {
            Some((matching, 0)) => format!("{} match, {} offerable.", count(matching), count(self.open)),
            Some((matching, rest)) => format!(
                "{} match, {} offerable; the other {} {} held back by something else.",
                count(matching),
                count(self.open),
                count(rest),
                agree(rest, "is", "are")
            ),
            None => format!("{} offerable in all.", count(self.open)),
        }
    }
}

#[derive(Clone)]
enum Change {
    /// With what that takes.
    Awake(String),
    Repair(Constraint, Constraint),
    Gain(Capability),
    Quota(RoleId, Quota, Text),
    DefaultMinimum,
    Drop(Constraint),
}

impl Change {
    /// Mending a slip keeps what the framework wanted; dropping a demand gives it up.
    fn sacrifice(&self) -> u8 {
        match self {
            Self::Awake(_) | Self::Repair(..) => 0,
            Self::Gain(_) | Self::Quota(..) => 1,
            Self::DefaultMinimum | Self::Drop(_) => 2,
        }
    }

    fn clashes(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Repair(a, _) | Self::Drop(a), Self::Repair(b, _) | Self::Drop(b)) => a == b,
            _ => matches!((self, other), (Self::Quota(..), Self::Quota(..))),
        }
    }

    fn text(&self) -> Text {
        match self {
            Self::Awake(steps) => steps.clone().into(),
            Self::Repair(_, new) => Text::code(new),
            Self::Gain(capability) => text!["add the capability ", Text::code(capability.name())],
            Self::Quota(.., said) => said.clone(),
            Self::DefaultMinimum => "drop its own minimum offer size".into(),
            Self::Drop(old) => text!["drop ", Text::code(old)],
        }
    }
}

/// Best first.
pub fn fixes(explanation: &Explanation) -> Vec<Fix> {
    let analysis = &explanation.case.cluster;
    let candidates = candidates(explanation);
    let is_useless = super::common_flaw(explanation).is_some();
    let before = if is_useless { explanation.case.none() } else { explanation.open() };
    let repairs = (0..candidates.len()).filter(|&index| candidates[index].sacrifice() == 0).collect_vec();
    let few = (1..=MOST_CHANGES).flat_map(|size| (0..candidates.len()).combinations(size));

    let mut found: Vec<(Vec<usize>, u8, Fix)> = Vec::new();
    for picks in few.chain((repairs.len() > MOST_CHANGES).then_some(repairs)) {
        let changes = picks.iter().map(|&index| &candidates[index]).collect_vec();
        let sacrifice = changes.iter().map(|change| change.sacrifice()).max().unwrap_or(0);
        let smaller = || found.iter().filter(|(others, ..)| others.iter().all(|index| picks.contains(index)));
        // Beyond mending slips, a change that works alone needs no company.
        if changes.iter().array_combinations().any(|[a, b]| a.clashes(b))
            || (sacrifice > 0 && smaller().next().is_some())
        {
            continue;
        }
        let edit = edit_for(explanation, &changes);
        let (edited, _) = edit.apply(analysis, explanation.request().clone());
        let after = Explanation::new(analysis, edited);
        let gained = after.open().without(&before).count();
        if gained > smaller().map(|(.., fix)| fix.gained).max().unwrap_or(0) && super::common_flaw(&after).is_none() {
            let matching =
                edit.constraints.is_some().then(|| attribute_constraints::ours(&after.case).complement().count());
            let changes = changes.iter().map(|change| change.text()).collect();
            let typos = picks.iter().filter_map(|&pick| match &candidates[pick] {
                Change::Repair(old, _) => Some(Text::code(old)),
                _ => None,
            });
            let typos = typos.collect();
            found.push((picks, sacrifice, Fix { edit, changes, typos, gained, matching, open: after.open().count() }));
        }
    }
    let rank = |(picks, sacrifice, fix): &(Vec<usize>, u8, Fix)| {
        (*sacrifice, if *sacrifice > 0 { picks.len() } else { 0 }, std::cmp::Reverse(fix.gained), picks.len())
    };
    found.into_iter().ordered_by_key(rank).map(|(.., fix)| fix).take(MOST_SHOWN).collect()
}

fn edit_for(explanation: &Explanation, changes: &[&Change]) -> Edit {
    let (request, mut edit) = (explanation.request(), Edit::default());
    for change in changes {
        let groups = || request.constraints.clone().unwrap_or_default();
        match change {
            Change::Awake(_) => edit.awake = true,
            Change::DefaultMinimum => edit.default_minimum = true,
            Change::Gain(one) => {
                edit.capabilities = Some(edit.capabilities.unwrap_or(request.capabilities).with(*one, true))
            }
            Change::Quota(role, quota, _) => edit.quota = Some(QuotaEdit::of(&explanation.case.cluster, *role, quota)),
            Change::Repair(old, new) => {
                edit.constraints
                    .get_or_insert_with(groups)
                    .iter_mut()
                    .flatten()
                    .filter(|one| *one == old)
                    .for_each(|one| *one = new.clone());
            }
            Change::Drop(old) => {
                let groups = edit.constraints.get_or_insert_with(groups);
                groups.iter_mut().for_each(|group| group.retain(|one| one != old));
                // A group with nothing left lets every agent through, which Mesos takes only as no constraints.
                if groups.iter().any(Vec::is_empty) {
                    groups.clear();
                }
            }
        }
    }
    edit
}

fn candidates(explanation: &Explanation) -> Vec<Change> {
    let (analysis, request) = (&explanation.case.cluster, explanation.request());
    let fails = |step| !explanation.failing(step).is_empty();
    let constraints = || request.constraints.iter().flatten().flatten().unique().filter(|_| fails(Step::Constraints));
    let mut changes = Vec::from_iter(
        (fails(Step::Framework) && request.state != FrameworkState::Completed)
            .then(|| Change::Awake(how_to_wake(request))),
    );
    let misfits = constraints().filter(|one| is_met_by_none(analysis, one)).take(MOST_CANDIDATES);
    changes.extend(
        misfits
            .flat_map(|old| repairs(analysis, old).into_iter().map(|new| Change::Repair(old.clone(), new.constraint))),
    );
    let of_resources = [Capability::Shared, Capability::Revocable, Capability::Refinement].map(|one| (one, Step::Free));
    let capabilities =
        [(Capability::Gpu, Step::Gpu), (Capability::RegionAware, Step::Region)].into_iter().chain(of_resources);
    let exists = |one| {
        analysis.kinds.iter().any(|kind| {
            Capabilities::default().with(one, true).lacking_for(kind.traits)
                != Capabilities::default().lacking_for(kind.traits)
        })
    };
    let lacking = capabilities
        .filter(|&(one, step)| !request.capabilities.has(one) && fails(step) && (step != Step::Free || exists(one)));
    changes.extend(lacking.map(|(one, _)| Change::Gain(one)));
    changes.extend(raise_limit(explanation));
    changes.extend(lower_guarantee(explanation));
    changes.extend((request.minimum.is_some() && fails(Step::Free)).then_some(Change::DefaultMinimum));
    // Constraints that only exclude some agents are meant to.
    if explanation.open_when_awake().is_empty() {
        changes.extend(constraints().cloned().map(Change::Drop));
    }
    changes.truncate(MOST_CANDIDATES);
    changes
}

fn how_to_wake(request: &Request) -> String {
    let connect = match request.state {
        FrameworkState::Disconnected | FrameworkState::Recovered => Some("reconnect"),
        FrameworkState::Inactive => Some("subscribe again"),
        _ => None,
    };
    let ask = if request.subscribed {
        request.suppressed.then_some("ask for offers in the role")
    } else {
        Some("subscribe to the role")
    };
    let who = if connect.is_some() { "its scheduler" } else { "it" };
    format!("have {who} {}", connect.into_iter().chain(ask).join(" and "))
}

/// Room for one more task: the framework's average one, or a small one, and no less than the minimum offer.
fn one_task(explanation: &Explanation, name: NameId) -> Milli {
    let (analysis, request) = (&explanation.case.cluster, explanation.request());
    let framework = request.framework.map(|id| &analysis.frameworks[id]);
    let average =
        framework.and_then(|one| one.allocated().get(name).checked_div(one.tasks?.into())).filter(|&amount| amount > 0);
    let least = request
        .minimum
        .as_ref()
        .unwrap_or(&analysis.policy.minimum)
        .alternatives
        .iter()
        .map(|least| least.get(name))
        .max();
    let small = if name == MEM || name == DISK { 1024 * ONE } else { ONE };
    (average.unwrap_or(small).max(least.unwrap_or(0)) as u64)
        .next_multiple_of(ONE as u64)
        .try_into()
        .unwrap_or(Milli::MAX)
}

fn raise_limit(explanation: &Explanation) -> Option<Change> {
    let (case, analysis) = (&explanation.case, &explanation.case.cluster);
    let role = case.request.role.id?;
    let (old, consumed) = (case.request.quota_of(analysis, role), &analysis.accounts().consumed[role]);
    if explanation.stopped_by_gate(&quota_limit::GATE).is_empty() && super::common_flaw(explanation).is_none() {
        return None;
    }
    let short = quota_limit::exhausted(case);
    let wanted =
        |name| if short.contains(&name) { consumed.get(name).saturating_add(one_task(explanation, name)) } else { 0 };
    let limit: Limits = old.limit.iter().map(|(name, limit)| (name, limit.max(wanted(name)))).collect();
    let raised: Quantities = limit.iter().map(|(name, new)| (name, new - old.limit.cap(name))).collect();
    let to = analysis.say_each(raised.iter().map(|(name, _)| (name, limit.cap(name))));
    let said = text!["raise the limit of ", role, " by ", analysis.say_all(&raised), ", to ", to];
    let guarantee = if analysis.policy.guarantee_is_limit() { limit.iter().collect() } else { old.guarantee.clone() };
    (!raised.is_empty()).then_some(Change::Quota(role, Quota { guarantee, limit }, said))
}

fn lower_guarantee(explanation: &Explanation) -> Option<Change> {
    let (case, analysis) = (&explanation.case, &explanation.case.cluster);
    if explanation.stopped_by_gate(&quota_headroom::GATE).is_empty() && super::common_flaw(explanation).is_none() {
        return None;
    }
    let creditors = quota_headroom::creditors(case);
    let required: Quantities = creditors.iter().map(|(_, owed)| owed).sum();
    let excess = required.map(|name, amount| {
        amount.saturating_add(one_task(explanation, name)) - analysis.accounts().available.get(name)
    });
    let (role, owed) = creditors.iter().max_by_key(|(_, owed)| (owed.covers(&excess), owed.get(CPUS)))?;
    let cut = owed.map(|name, amount| amount.min(excess.get(name)));
    let old = case.request.quota_of(analysis, *role);
    let said = text!["lower the guarantee of ", *role, " by ", analysis.say_all(&cut)];
    (!cut.is_empty())
        .then(|| Change::Quota(*role, Quota { guarantee: &old.guarantee - &cut, limit: old.limit.clone() }, said))
}
