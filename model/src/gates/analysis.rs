use super::accounts::QuotaAccounts;
use super::inventory::Inventory;
use super::shortfalls::Shortfalls;
use super::terms::Terms;
use crate::cluster::{AgentId, AgentSet, Capability, Cluster, NameId, RoleId};
use crate::constraints::Evaluator;
use crate::memo::Memo;
use crate::words::Text;
use std::ops::{Deref, Range};
use std::sync::{Arc, OnceLock};

/// A cluster, with the work that its verdicts share. That is done on first use. Cheap to clone.
#[derive(Clone)]
pub struct Analysis(Arc<Shared>);

struct Shared {
    cluster: Cluster,
    evaluator: Evaluator,
    inventory: OnceLock<Inventory>,
    accounts: OnceLock<QuotaAccounts>,
    selections: Memo<&'static str, AgentSet>,
    shortfalls: Memo<Terms, Shortfalls>,
    holders: Memo<(RoleId, NameId), Text>,
}

impl Analysis {
    pub fn new(cluster: Cluster) -> Self {
        Self(Arc::new(Shared {
            cluster,
            evaluator: Evaluator::default(),
            inventory: OnceLock::new(),
            accounts: OnceLock::new(),
            selections: Memo::default(),
            shortfalls: Memo::default(),
            holders: Memo::default(),
        }))
    }

    /// Does now what any verdict will need.
    pub fn prepare(&self) {
        self.accounts();
    }

    pub fn evaluator(&self) -> &Evaluator {
        &self.0.evaluator
    }

    /// Frees what was kept for requests that will not be asked again soon.
    pub(crate) fn forget(&self) {
        self.0.evaluator.forget();
        self.0.shortfalls.clear();
    }

    pub fn everyone(&self) -> Range<usize> {
        0..self.agents.len()
    }

    pub(crate) fn inventory(&self) -> &Inventory {
        self.0.inventory.get_or_init(|| Inventory::new(self))
    }

    pub(crate) fn accounts(&self) -> &QuotaAccounts {
        self.0.accounts.get_or_init(|| QuotaAccounts::new(self, self.inventory()))
    }

    pub(super) fn selections(&self) -> &Memo<&'static str, AgentSet> {
        &self.0.selections
    }

    /// Who holds what a role has of a resource, in words. Each framework in the role would ask.
    pub(super) fn holders(&self) -> &Memo<(RoleId, NameId), Text> {
        &self.0.holders
    }

    pub(super) fn shortfalls(&self, terms: &Terms, scope: Range<usize>) -> Arc<Shortfalls> {
        let inventory = self.inventory();
        if scope != self.everyone() {
            return Arc::new(Shortfalls::none(scope.clone()).judging(self, inventory, terms, scope.map(AgentId::new)));
        }
        // Most agents hold no reservation or offer of this framework, and are judged once for all who are alike.
        self.0.shortfalls.get(terms, || {
            if let Some(holder) = terms.holder {
                let common = self.shortfalls(&Terms { holder: None, ..terms.clone() }, scope);
                let agents = self.frameworks[holder].offers.iter().map(|offer| offer.agent);
                (*common).clone().judging(self, inventory, terms, agents)
            } else if let Some(role) = terms.reserver {
                let capabilities = terms.capabilities.with(Capability::Refinement, false);
                let common = self.shortfalls(&Terms { reserver: None, capabilities, ..terms.clone() }, scope);
                let agents = self.lineage(role).flat_map(|role| &inventory.reserved_on[role]);
                (*common).clone().judging(self, inventory, terms, agents.copied())
            } else {
                Shortfalls::none(scope).judging(self, inventory, terms, self.agents.indices())
            }
        })
    }
}

impl Deref for Analysis {
    type Target = Cluster;

    fn deref(&self) -> &Cluster {
        &self.0.cluster
    }
}
