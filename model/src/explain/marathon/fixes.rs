//! The smallest edits that would start a service's missing instances. Each is checked against both halves.

use super::case::{Case, Phase};
use super::edit::AppEdit;
use super::rules::Rule;
use super::setting::Setting;
use crate::cluster::*;
use crate::constraints::{Outcome, quote};
use crate::explain::additions::add_like;
use crate::gates::Analysis;
use crate::order::Ordered;
use crate::words::{Text, count, plural, text};
use itertools::Itertools;
use std::cmp::Reverse;

const MOST_FIXES: usize = 4;
const MOST_ADDED_VALUES: usize = 6;
const MOST_KINDS_OF_HOST: usize = 3;
const MOST_ADDED_HOSTS: usize = 200;
/// A size is cut in these steps, and to no less than a tenth.
const STEPS: [(NameId, Milli); 3] = [(CPUS, 50), (MEM, 32 * ONE), (DISK, 32 * ONE)];

pub struct AppFix {
    pub remedy: Remedy,
    pub message: Text,
    /// How many of the missing instances would start, in the worst order of offers.
    pub instances: usize,
}

pub enum Remedy {
    Edit(AppEdit),
    Hosts { like: AgentId, number: usize },
}

/// One way to loosen a definition.
#[derive(Clone, Copy, PartialEq)]
enum Dial {
    Constraint(usize),
    Amount(NameId, Milli),
    Roles,
    Ports,
}

/// Those that start the most come first, and of those the ones that keep the app's spread. There is none that starts no more than would anyway.
pub(crate) fn app_fixes(setting: &Setting, start_anyway: usize) -> Vec<AppFix> {
    let Some((_, app)) = setting.source else { return Vec::new() };
    let (missing, dials, nothing) = (setting.missing(), dials(setting, app), AppEdit::default());
    let mut edits = dials.iter().filter_map(|&dial| least_turn(setting, &nothing, dial)).collect_vec();
    if edits.iter().all(|&(_, gained)| gained < missing) {
        let both = |(&first, &second): (&Dial, &Dial)| {
            let (loose, _) = least_turn(setting, turns(setting, &nothing, first).last()?, second)
                .filter(|&(_, gained)| gained == missing)?;
            least_turn(setting, &turned_back(&loose, &setting.spec, first), first)
        };
        // The later of two constraints goes first, so that dropping it leaves the other in its place.
        edits.extend(dials.iter().rev().tuple_combinations().filter_map(both).take(2));
    }
    let edits = edits
        .into_iter()
        .map(|(edit, gained)| fix(setting, edit.say(setting.cluster, &setting.spec), Remedy::Edit(edit), gained));
    let all = edits.chain(more_hosts(setting)).filter(|fix| fix.instances > start_anyway);
    all.ordered_by_key(|fix| (Reverse(fix.instances), spreads_less(setting, &fix.remedy))).take(MOST_FIXES).collect()
}

fn spreads_less(setting: &Setting, remedy: &Remedy) -> bool {
    let Remedy::Edit(AppEdit { constraints: Some(new), .. }) = remedy else { return false };
    setting.spec.constraints.iter().any(|old| !old.operator.compares() && !new.contains(old))
}

fn fix(setting: &Setting, order: Text, remedy: Remedy, instances: usize) -> AppFix {
    let outcome = match (instances, setting.missing()) {
        (1, 1) => "the missing instance".to_owned(),
        (2, 2) => "both missing instances".to_owned(),
        (_, missing) if instances == missing => format!("all {} missing instances", count(missing)),
        (_, missing) => format!("at least {} of the {} missing instances", count(instances), count(missing)),
    };
    let risk = if spreads_less(setting, &remedy) { " More instances could then fail together." } else { "" };
    AppFix { remedy, message: text![order.capitalized(), ". That would start ", outcome, ".", risk], instances }
}

/// How many new instances of an edit are sure to start, while the old ones run and once they have stopped.
pub(crate) fn starts_of(setting: &Setting, edit: &AppEdit) -> (usize, usize) {
    let starting = |phase| {
        let case = Case::new(setting, edit.apply(&setting.spec), phase);
        Some(case.starts(case.places(), setting.spec.instances))
            .filter(|starts| starts.is_sure)
            .map_or(0, |starts| starts.least as usize)
    };
    match starting(Phase::Deploying) {
        beside_the_old if beside_the_old == 0 || setting.instances.is_empty() => (beside_the_old, beside_the_old),
        beside_the_old => (beside_the_old, starting(Phase::Deployed)),
    }
}

/// An edit replaces every instance. So the new ones must find room while the old ones run, and afterwards be more.
fn gain(setting: &Setting, edit: &AppEdit) -> usize {
    let (beside_the_old, in_the_end) = starts_of(setting, edit);
    let most = setting.missing().saturating_sub(could_hang(setting, beside_the_old).into());
    beside_the_old.min(in_the_end.saturating_sub(setting.current().len())).min(most)
}

/// Each new instance ends an old one, and those may at first be the ones that only wait, which frees no room.
pub(crate) fn could_hang(setting: &Setting, beside_the_old: usize) -> bool {
    !setting.current().is_empty() && beside_the_old <= setting.missing()
}

fn dials(setting: &Setting, app: &App) -> Vec<Dial> {
    let spec = &setting.spec;
    // An edit repeats all of the constraints, and so cannot have one that is hidden.
    let constraints = (0..spec.constraints.len()).filter(|_| !spec.constraints.iter().any(AppConstraint::is_redacted));
    // A pod's size is its containers', and Marathon refuses to change what a resident instance has reserved.
    let amounts =
        STEPS.into_iter().filter(|&(name, step)| spec.size.get(name) > step && !app.is_pod && !spec.is_resident());
    let has_own_ports = spec.fixed_ports().next().is_some() && !spec.has_mapped_ports && !spec.is_resident();
    (constraints.map(Dial::Constraint))
        .chain(amounts.map(|(name, step)| Dial::Amount(name, step)))
        .chain((!spec.is_resident()).then_some(Dial::Roles))
        .chain(has_own_ports.then_some(Dial::Ports))
        .collect()
}

/// The first turn of the dial that gains as much as its last, with that gain.
fn least_turn(setting: &Setting, base: &AppEdit, dial: Dial) -> Option<(AppEdit, usize)> {
    let turns = turns(setting, base, dial);
    let best = Some(gain(setting, turns.last()?)).filter(|&best| best > 0)?;
    let falls_short = |edit: &AppEdit| gain(setting, edit) < best;
    let place = if let Dial::Amount(..) = dial {
        turns.partition_point(falls_short)
    } else {
        turns.iter().take_while(|edit| falls_short(edit)).count()
    };
    let edit = turns.into_iter().nth(place)?;
    let gained = gain(setting, &edit);
    Some((edit, gained))
}

/// `edit` with this dial as the definition has it. It must be the later one, if both are constraints.
fn turned_back(edit: &AppEdit, spec: &Spec, dial: Dial) -> AppEdit {
    let mut edit = edit.clone();
    match dial {
        Dial::Constraint(place) => {
            let all = edit.constraints.get_or_insert_default();
            // As many follow it as in the definition.
            all.insert(all.len().saturating_sub(spec.constraints.len() - place - 1), spec.constraints[place].clone());
        }
        Dial::Amount(name, _) => edit.amounts.retain(|&(edited, _)| edited != name),
        Dial::Roles => edit.accepted_roles = None,
        Dial::Ports => edit.takes_any_ports = false,
    }
    edit
}

/// `base` with ever larger changes.
fn turns(setting: &Setting, base: &AppEdit, dial: Dial) -> Vec<AppEdit> {
    let spec = base.apply(&setting.spec);
    match dial {
        Dial::Constraint(place) => {
            let old = &setting.spec.constraints[place];
            let Some(place) = spec.constraints.iter().position(|one| one == old) else { return Vec::new() };
            let with = |new: Option<AppConstraint>| {
                let mut constraints = spec.constraints.clone();
                constraints.splice(place..=place, new);
                AppEdit { constraints: Some(constraints), ..base.clone() }
            };
            wider(setting, &spec, place).into_iter().map(Some).chain([None]).map(with).collect()
        }
        Dial::Amount(name, step) => {
            let whole = spec.size.get(name);
            let step = step * (whole / step / 256).max(1).unsigned_abs().next_power_of_two() as Milli;
            let amounts = ((whole / 10 / step).max(1)..=(whole - 1) / step).rev().map(|steps| steps * step);
            amounts
                .map(|amount| AppEdit { amounts: [&base.amounts[..], &[(name, amount)]].concat(), ..base.clone() })
                .collect()
        }
        Dial::Roles => {
            let (all, now) = (
                ["*", setting.role()].into_iter().dedup().collect_vec(),
                Case::new(setting, spec, Phase::Deploying).accepted_roles,
            );
            let wider = all.iter().copied().powerset().filter(|roles| {
                roles.iter().any(|role| !now.contains(role))
                    && all.iter().all(|role| roles.contains(role) || !now.contains(role))
            });
            wider
                .map(|roles| AppEdit {
                    accepted_roles: Some(roles.into_iter().map(str::to_owned).collect()),
                    ..base.clone()
                })
                .collect()
        }
        Dial::Ports => vec![AppEdit { takes_any_ports: true, ..base.clone() }],
    }
}

/// Constraints that admit ever more than the one at this place.
fn wider(setting: &Setting, spec: &Spec, place: usize) -> Vec<AppConstraint> {
    let old = &spec.constraints[place];
    let with = |operator, value: String| AppConstraint { field: old.field.clone(), operator, value };
    // The values of the agents that pass all else, those with the most agents first.
    let values = || {
        let others = spec.constraints.iter().filter(|one| *one != old).cloned().collect();
        let (judge, case) = (
            setting.judges.judge(old, &[], spec.instances),
            Case::new(setting, Spec { constraints: others, ..spec.clone() }, Phase::Deploying),
        );
        let places = case.places();
        let wanted =
            places.iter().filter(|&&(agent, _)| judge.counts_instances() || judge.by_value(agent) == Outcome::Fails);
        let counts =
            wanted.filter_map(|&(agent, _)| judge.value(agent)).filter(|value| !value.contains(REDACTED_STEM)).counts();
        counts
            .into_iter()
            .ordered_by_key(|&(value, agents)| (Reverse(agents), value))
            .map(|(value, _)| quote(value))
            .collect_vec()
    };
    let number: usize = old.value.parse().unwrap_or(1);
    match old.operator {
        Operator::Unique | Operator::MaxPer => {
            let larger = std::iter::successors(Some(number.saturating_add(1)), |&most| most.checked_add(1 + most / 8));
            larger
                .take_while(|&most| most < spec.instances)
                .map(|most| with(Operator::MaxPer, most.to_string()))
                .collect()
        }
        Operator::GroupBy => Vec::from_iter(
            Some(values().len())
                .filter(|&groups| groups > 1 && groups != number)
                .map(|groups| with(Operator::GroupBy, groups.to_string())),
        ),
        Operator::Cluster | Operator::Is | Operator::Like if !old.value.is_empty() => {
            let first = if old.operator == Operator::Like { old.value.clone() } else { quote(&old.value) };
            let regexes = values().into_iter().take(MOST_ADDED_VALUES).scan(first, |regex, value| {
                *regex = format!("{regex}|{value}");
                Some(regex.clone())
            });
            regexes.map(|regex| with(Operator::Like, regex)).collect()
        }
        _ => Vec::new(),
    }
}

/// The fewest new hosts that help the most, of a kind that the cluster has.
fn more_hosts(setting: &Setting) -> Option<AppFix> {
    let (cluster, missing) = (setting.cluster, setting.missing());
    let case = Case::new(setting, setting.spec.clone(), Phase::Present);
    let rules =
        case.rules().into_iter().filter(|rule| matches!(rule, Rule::Constraint(_) | Rule::Region)).collect_vec();
    let is_large_enough = |agent: AgentId| {
        case.size.iter().all(|(name, asked)| cluster.amount(cluster.agents[agent].total, name) >= asked)
    };
    let is_open_to_it = |agent: AgentId| {
        cluster
            .inventory()
            .on(agent)
            .iter()
            .any(|lot| case.accepted_roles.contains(&lot.owner.map_or("*", |role| &cluster.roles[role].name)))
    };
    let shared = case
        .judges
        .iter()
        .filter(|judge| judge.constraint.selector() != Selector::Hostname)
        .map(|judge| judge.outcomes())
        .collect_vec();
    let suitable = cluster.agents.indices().filter(|&agent| {
        rules.iter().all(|&rule| case.outcome(rule, agent) == Outcome::Passes)
            && shared.iter().all(|outcome| outcome(agent) == Outcome::Passes)
            && is_large_enough(agent)
            && is_open_to_it(agent)
    });
    let kinds = suitable
        .unique_by(|&agent| (cluster.agents[agent].attributes, cluster.agents[agent].total))
        .take(MOST_KINDS_OF_HOST);
    let with_hosts = |like: AgentId| {
        let (mut larger, most) = ((**cluster).clone(), missing.min(MOST_ADDED_HOSTS));
        add_like(&mut larger, like, most);
        let larger = Analysis::new(larger);
        let setting = Setting {
            instances: setting.instances.clone(),
            now: setting.now,
            ..Setting::new(&larger, setting.source, setting.framework, setting.spec.clone())
        };
        let case = Case::new(&setting, setting.spec.clone(), Phase::Present);
        let places = case.places();
        let starting = |added: usize| {
            case.starts(
                places.iter().copied().filter(|(agent, _)| agent.index() < cluster.agents.len() + added).collect(),
                missing,
            )
            .least as usize
        };
        let best = starting(most);
        (best, (0..=most).collect_vec().partition_point(|&added| starting(added) < best), like)
    };
    let mut best = None;
    for (gained, number, like) in kinds.map(with_hosts).filter(|&(_, number, _)| number > 0) {
        best = best.max(Some((gained, Reverse(number), Reverse(like))));
        if gained == missing {
            break;
        }
    }
    let (gained, Reverse(number), Reverse(like)) = best?;
    Some(fix(setting, text!["add ", plural(number, "host"), " like ", like], Remedy::Hosts { like, number }, gained))
}
