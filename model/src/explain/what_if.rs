//! Changes to a framework or to quota that are tried and never sent.

use super::QuotaEdit;
use crate::cluster::*;
use crate::gates::{Analysis, Request, RolePath};
use itertools::Itertools;

/// Beyond this a URL's constraints are ignored.
const MAX_CONSTRAINTS: usize = 200;

/// What is `None` stays as it really is. Typed text is kept as typed, right or wrong.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edit {
    pub constraints: Option<Groups>,
    pub capabilities: Option<Capabilities>,
    pub role: Option<String>,
    pub awake: bool,
    pub default_minimum: bool,
    pub quota: Option<QuotaEdit>,
    /// Why parts of the address could not be read. Left out in silence, a slip would read as dropping a constraint.
    pub unread: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    /// A part of the address that no field of the form can show.
    Address,
    /// By group and place in it.
    Constraint(usize, usize),
    Role,
    Guarantee,
    Limit,
}

impl Edit {
    /// The keys of [`Self::to_pairs`].
    pub const KEYS: [&str; 8] = ["if", "can", "as", "awake", "default_minimum", "quota", "guarantee", "limit"];

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// A field with an error is left as it really is, or left out if it is a constraint.
    pub fn apply(&self, analysis: &Analysis, mut request: Request) -> (Request, Vec<(Field, String)>) {
        let mut errors = self.unread.iter().map(|why| (Field::Address, why.clone())).collect_vec();
        if let Some(groups) = self.constraints.as_ref().filter(|_| analysis.policy.has_constraints != Some(false)) {
            let mut kept = Groups::new();
            for (group_index, group) in groups.iter().enumerate() {
                let fault = |one: &Constraint| match one.selector {
                    Selector::Attribute(ref name) if name.is_empty() => Some("choose an attribute".to_owned()),
                    Selector::Attribute(ref name) if name.starts_with('@') => Some(hint_for(name)),
                    _ => analysis.evaluator().test(one).as_ref().as_ref().err().cloned(),
                };
                errors.extend(
                    group
                        .iter()
                        .enumerate()
                        .filter_map(|(index, one)| Some((Field::Constraint(group_index, index), fault(one)?))),
                );
                kept.push(group.iter().filter(|one| fault(one).is_none()).cloned().collect());
            }
            kept.retain(|group| !group.is_empty());
            if request.constraints.as_ref() != Some(&kept) {
                request.reported.iter_mut().for_each(|reported| reported.overruled.clear());
                request.reported.take_if(|reported| reported.other_lists.is_empty());
                request.constraints = Some(kept);
            }
        }
        request.capabilities = self.capabilities.unwrap_or(request.capabilities);
        if let Some(name) = &self.role {
            match role_name_fault(name) {
                Some(fault) => errors.push((Field::Role, fault.to_owned())),
                None => (request.role, request.subscribed) = (RolePath::named(analysis, name), true),
            }
        }
        if self.default_minimum {
            request.minimum = None;
        }
        request.quota = self.quota.as_ref().and_then(|edit| {
            let role = analysis.role_named(&edit.role).ok_or_else(|| format!("There is no role {}.", edit.role));
            let role = edit
                .role_fault(analysis)
                .map_or(role, Err)
                .map_err(|fault| errors.push((Field::Guarantee, fault)))
                .ok()?;
            let parsed = edit.parse(analysis);
            errors.extend(parsed.guarantee_error.map(|error| (Field::Guarantee, error)));
            errors.extend(parsed.limit_error.map(|error| (Field::Limit, error)));
            Some((role, parsed.quota))
        });
        (if self.awake { request.awake() } else { request }, errors)
    }

    /// For a URL's query.
    pub fn to_pairs(&self) -> Vec<(&'static str, String)> {
        let mut pairs = Vec::new();
        if let Some(groups) = &self.constraints {
            for (index, group) in groups.iter().enumerate() {
                // An attribute's name never holds a colon, which separates it from its value on the agent.
                let word = |one: &Constraint| {
                    format!(
                        "{index}:{}:{}:{}",
                        one.selector.to_string().replace(':', ""),
                        one.predicate.name(),
                        one.operand
                    )
                };
                pairs.extend(group.iter().map(|one| ("if", word(one))));
            }
            if pairs.is_empty() {
                pairs.push(("if", "none".to_owned()));
            }
        }
        pairs.extend(self.capabilities.map(|set| ("can", set.iter().map(Capability::name).chain(["only"]).join(","))));
        pairs.extend(self.role.clone().map(|role| ("as", role)));
        pairs.extend(self.awake.then(|| ("awake", "1".to_owned())));
        pairs.extend(self.default_minimum.then(|| ("default_minimum", "1".to_owned())));
        if let Some(QuotaEdit { role, guarantee, limit }) = self.quota.clone() {
            pairs.extend([("quota", role), ("guarantee", guarantee), ("limit", limit)]);
        }
        pairs
    }

    pub fn from_pairs(pairs: &[(String, String)]) -> Self {
        let all =
            |key: &'static str| pairs.iter().filter(move |(name, _)| name == key).map(|(_, value)| value.as_str());
        let one = |key| all(key).next().map(str::to_owned);
        let words = all("if").filter(|&word| word != "none");
        let (constraints, mut unread): (Vec<_>, Vec<_>) = words.map(constraint_in).partition_result();
        if constraints.len() > MAX_CONSTRAINTS {
            unread.push(format!("At most {MAX_CONSTRAINTS} constraints can be tried."));
        }
        let is_known =
            |name: &&str| ["", "only"].contains(name) || Capability::ALL.iter().any(|one| one.name() == *name);
        let known = || Capability::ALL.map(Capability::name).join(", ");
        let strange = all("can").flat_map(|names| names.split(',')).filter(|name| !is_known(name));
        unread.extend(strange.map(|name| format!("\"{name}\" is not one of the capabilities {}.", known())));
        if one("quota").is_none() && one("guarantee").or(one("limit")).is_some() {
            unread.push("A guarantee or a limit needs its role, as quota=ROLE.".to_owned());
        }
        let by_group = constraints.into_iter().take(MAX_CONSTRAINTS).chunk_by(|(group, _)| *group);
        let groups = by_group.into_iter().map(|(_, group)| group.map(|(_, one)| one).collect()).collect();
        let text = |key| one(key).unwrap_or_default();
        Self {
            constraints: one("if").map(|_| groups),
            capabilities: one("can").map(|names| Capabilities::named(names.split(','))),
            role: one("as"),
            awake: one("awake").is_some(),
            default_minimum: one("default_minimum").is_some(),
            quota: one("quota").map(|role| QuotaEdit { role, guarantee: text("guarantee"), limit: text("limit") }),
            unread,
        }
    }
}

/// With its group.
fn constraint_in(word: &str) -> Result<(&str, Constraint), String> {
    let mut parts = word.splitn(4, ':');
    let read = parts.next_tuple().and_then(|(group, selector, test)| {
        let predicate = Predicate::named(test)?;
        let operand = parts.next().or((!predicate.has_operand()).then_some(""))?.to_owned();
        Some((group, Constraint { selector: Selector::parse(selector), predicate, operand }))
    });
    let tests = || Predicate::ALL.map(Predicate::name).join(", ");
    read.ok_or_else(|| format!("\"{word}\" is not GROUP:ATTRIBUTE:TEST:VALUE, with one of the tests {}.", tests()))
}

/// No attribute's name starts with `@`.
fn hint_for(name: &str) -> String {
    match Selector::parse(&name.to_uppercase()) {
        Selector::Attribute(_) => "after @ comes HOSTNAME, ZONE or REGION".to_owned(),
        meant => format!("write it in capitals, as {meant}"),
    }
}

/// The same constraints, with one regex replaced by the values that it matches now. `None` if those are none, or too many.
pub fn without_regex(analysis: &Analysis, groups: &Groups, group: usize, place: usize) -> Option<Groups> {
    let regex = groups.get(group)?.get(place)?;
    let (test, column) = (analysis.evaluator().test(regex), analysis.evaluator().column(analysis, &regex.selector));
    let test = test.as_ref().as_ref().ok().filter(|test| test.may_be_too_large(analysis))?;
    let predicate = if regex.predicate.is_negated() { Predicate::NotEquals } else { Predicate::Equals };
    let values = column.texts(analysis).filter(|text| test.is_hit(text)).take(MAX_CONSTRAINTS + 1);
    let plain = values
        .map(|text| Constraint { selector: regex.selector.clone(), predicate, operand: text.to_owned() })
        .collect_vec();
    let with =
        |constraints: &[Constraint]| [&groups[group][..place], constraints, &groups[group][place + 1..]].concat();
    let replacements =
        if regex.predicate.is_negated() { vec![with(&plain)] } else { plain.chunks(1).map(with).collect() };
    let all = [&groups[..group], &replacements, &groups[group + 1..]].concat();
    (!plain.is_empty() && all.iter().map(Vec::len).sum::<usize>() <= MAX_CONSTRAINTS).then_some(all)
}
