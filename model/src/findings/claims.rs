//! Who made each idle reservation, and who could use it. Mesos records neither, so the maker is a judgement.

use super::finding::Finding;
use super::phrases::evidence;
use super::signs::{Owners, Sign};
use crate::cluster::*;
use crate::gates::Analysis;
use crate::order::Ordered;
use crate::rollups::{Entry, Outlook, ledger};
use crate::words::{Text, plural, text};
use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The idle part of a dynamic reservation, or the idle volumes on a static one.
pub struct Claim {
    pub entry: Entry,
    pub idle: Quantities,
    pub volumes: Vec<Sym>,
    /// Live or removed, in order. More than one where they share the principal and nothing tells them apart.
    pub makers: Arc<[FrameworkId]>,
    /// Some framework could be offered it, be it asleep or away now.
    pub has_taker: bool,
    /// Only looked for if it has no taker.
    pub sign: Option<Sign>,
    /// Those of its idle parts.
    traits: Vec<Traits>,
}

pub fn claims(analysis: &Analysis, outlooks: &[Outlook]) -> Vec<Claim> {
    let mut in_role: HashMap<RoleId, Vec<&Outlook>> = HashMap::default();
    for outlook in outlooks {
        analysis.lineage(outlook.reach.role).for_each(|role| in_role.entry(role).or_default().push(outlook));
    }
    let mut by_principal: HashMap<(RoleId, &str), Vec<FrameworkId>> = HashMap::default();
    for (id, framework) in analysis.frameworks.iter_enumerated() {
        let roles = framework.subscriptions.iter().flat_map(|one| analysis.lineage(one.role)).unique();
        roles
            .zip(framework.principal.as_deref().into_iter().cycle())
            .for_each(|key| by_principal.entry(key).or_default().push(id));
    }
    let by_principal: HashMap<_, Arc<[FrameworkId]>> =
        by_principal.into_iter().map(|(key, ids)| (key, ids.into())).collect();
    let owners = Owners::of(analysis);
    let claim = |entry: Entry| {
        let is_dynamic = entry.reservation(analysis).origin == Origin::Dynamic;
        let lots = entry
            .lots(analysis)
            .filter(|lot| lot.total > lot.allocated && (is_dynamic || analysis.kinds[lot.kind].volume.is_some()))
            .collect_vec();
        let first = lots.first()?;
        let volumes = lots.iter().filter_map(|lot| analysis.kinds[lot.kind].volume).collect_vec();
        let of_volume = || match analysis.bags[analysis.agents[entry.agent].total]
            .iter()
            .find(|one| one.kind == first.kind)?
            .detail
        {
            Detail::Mount { principal, .. } => principal,
            _ => None,
        };
        let principal = entry.reservation(analysis).principal.or_else(of_volume);
        let named = principal.and_then(|principal| by_principal.get(&(entry.role, &analysis.texts[principal])));
        let is_marked = !volumes.is_empty() || !entry.reservation(analysis).labels.is_empty();
        let makers = match (named, entry.users(analysis)) {
            (Some(named), users) if users.iter().any(|id| named.binary_search(id).is_ok()) => {
                users.into_iter().filter(|id| named.binary_search(id).is_ok()).ordered().collect()
            }
            (Some(named), _) => named.clone(),
            (None, users) if principal.is_none() && is_marked && users.len() == 1 => users.into(),
            _ => Arc::default(),
        };
        let mut claim = Claim {
            idle: lots.iter().map(|lot| (lot.name, lot.total - lot.allocated)).collect(),
            has_taker: !entry.users(analysis).is_empty(),
            traits: lots.iter().map(|lot| lot.traits).collect(),
            volumes,
            makers,
            entry,
            sign: None,
        };
        let mut candidates = in_role.get(&claim.entry.role).into_iter().flatten();
        claim.has_taker |=
            candidates.any(|outlook| outlook.eligible.contains(claim.entry.agent) && claim.suits(outlook));
        if !claim.has_taker {
            claim.sign = owners.sign(&claim.entry, claim.removed_maker(analysis).is_some());
        }
        Some(claim)
    };
    let joined = analysis.roles.iter_enumerated().filter(|(_, role)| role.has_unread_framework);
    let just_joined: HashSet<RoleId> = joined.flat_map(|(id, _)| analysis.lineage(id)).collect();
    // Its maker may be the framework that has just come, or one whose tasks we have not yet seen.
    let is_unsettled = |entry: &Entry| {
        just_joined.contains(&entry.role)
            || (analysis.agents[entry.agent].has_outdated_tasks && entry.lots(analysis).any(|lot| lot.allocated > 0))
    };
    ledger(analysis).into_iter().filter(|entry| !is_unsettled(entry)).filter_map(claim).collect()
}

impl Claim {
    fn suits(&self, outlook: &Outlook) -> bool {
        self.traits.iter().any(|&traits| outlook.request.capabilities.lacking_for(traits).is_none())
    }

    /// Whether a framework of its very role, which did not make it, could be offered it as things stand.
    pub fn is_exposed_to(&self, outlook: &Outlook) -> bool {
        outlook.open_when_awake.contains(self.entry.agent)
            && outlook.request.state.is_connected()
            && self.suits(outlook)
            && self.makers.binary_search(&outlook.reach.framework).is_err()
    }

    /// Its maker, if that is known to have been removed and has not come back under a new id.
    pub fn removed_maker(&self, cluster: &Cluster) -> Option<FrameworkId> {
        let is_removed = |&id: &FrameworkId| cluster.frameworks[id].state == FrameworkState::Completed;
        let maker = self
            .makers
            .iter()
            .copied()
            .max_by_key(|&id| cluster.frameworks[id].removed)
            .filter(|_| self.makers.iter().all(is_removed))?;
        // A label differs from the name only where a live framework has that name too.
        (cluster.frameworks[maker].label == cluster.frameworks[maker].name).then_some(maker)
    }
}

/// Claims that belong in one finding, in a stable order.
pub fn alike<'a, K: Ord>(claims: impl Iterator<Item = (K, &'a Claim)>) -> BTreeMap<K, Vec<&'a Claim>> {
    let mut groups: BTreeMap<K, Vec<&Claim>> = BTreeMap::new();
    claims.for_each(|(key, claim)| groups.entry(key).or_default().push(claim));
    groups
}

/// What is common to findings about reservations: amounts, agents, role and evidence.
pub fn outline(cluster: &Analysis, claims: &[&Claim]) -> Finding {
    let line = |claim: &&Claim| {
        let entry = &claim.entry;
        let volumes = claim.volumes.iter().map(|&name| text![", volume ", Text::code(&cluster.texts[name])]);
        let principal = entry.principal(cluster).map(|principal| text![", principal ", Text::code(principal)]);
        let labels = entry.labels(cluster).into_iter().map(|label| text![", label ", Text::code(label)]);
        text![
            entry.agent,
            ": ",
            cluster.say_all(&claim.idle),
            " idle",
            Text::join(volumes.chain(principal).chain(labels), ""),
            "."
        ]
    };
    Finding {
        amounts: claims.iter().map(|claim| &claim.idle).sum(),
        agents: claims.iter().map(|claim| claim.entry.agent).collect(),
        roles: claims.iter().map(|claim| claim.entry.role).collect(),
        reservations: claims.iter().map(|claim| (claim.entry.agent, claim.entry.stack)).collect(),
        evidence: evidence(claims, line),
        ..Finding::default()
    }
}

/// "8 CPU, 32 GiB memory and volume kafka-log-0".
pub fn contents(cluster: &Cluster, claims: &[&Claim]) -> Text {
    let amounts: Quantities = claims.iter().map(|claim| &claim.idle).sum();
    let volumes = claims.iter().flat_map(|claim| &claim.volumes).collect_vec();
    let shown = amounts
        .iter()
        .filter(|&(name, _)| name != DISK || volumes.is_empty())
        .map(|(name, amount)| cluster.say(name, amount).into());
    let volumes = match volumes[..] {
        [] => None,
        [&name] => Some(text!["volume ", Text::code(&cluster.texts[name])]),
        _ => Some(plural(volumes.len(), "volume").into()),
    };
    Text::list(shown.chain(volumes))
}
