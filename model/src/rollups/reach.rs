//! Every framework role against every agent, counted.

use crate::cluster::{AgentSet, FrameworkId, RoleId};
use crate::explain::{Useless, cause_given, useless};
use crate::gates::{Analysis, Explanation, Request, Step, Verdict};
use crate::words::Text;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// How far one framework role reaches.
#[derive(Clone, Serialize, Deserialize)]
pub struct Reach {
    pub framework: FrameworkId,
    pub role: RoleId,
    /// Connected and not suppressed.
    pub asking: bool,
    pub offerable: usize,
    pub on_offer: usize,
    pub uncertain: usize,
    pub excluded_by_constraints: usize,
    pub cause: Text,
    /// Of the withheld agents, so that a diff can pass over a role whose verdicts are the same.
    pub(crate) fingerprint: u64,
}

impl Reach {
    /// The agents that no gate is known to withhold.
    pub fn open(&self) -> usize {
        self.offerable + self.on_offer + self.uncertain
    }

    pub fn surely_open(&self) -> usize {
        self.offerable + self.on_offer
    }

    pub fn is_starved(&self) -> bool {
        self.asking && self.open() == 0
    }
}

/// A [`Reach`] with the sets behind it, which findings need and pages do not.
pub(crate) struct Outlook {
    pub reach: Reach,
    pub request: Request,
    /// Offerable, or so once others' offers are declined.
    pub surely_open: AgentSet,
    pub eligible: AgentSet,
    pub open_when_awake: AgentSet,
    pub useless: Option<Useless>,
}

impl Outlook {
    pub fn explain(&self, analysis: &Analysis) -> Explanation {
        Explanation::new(analysis, self.request.clone())
    }
}

pub(crate) fn outlooks(analysis: &Analysis) -> Vec<Outlook> {
    let outlook = |(framework, role)| {
        let explanation = Explanation::new(analysis, Request::of(analysis, framework, role));
        let count = |verdict| explanation.with_verdict(verdict).count();
        let useless = useless(&explanation);
        let reach = Reach {
            framework,
            role,
            asking: explanation.request().is_asking(),
            offerable: count(Verdict::Offerable),
            on_offer: count(Verdict::OnOffer),
            uncertain: count(Verdict::Uncertain),
            excluded_by_constraints: explanation.failing(Step::Constraints).count(),
            cause: cause_given(&explanation, useless),
            fingerprint: explanation.withheld.fingerprint(),
        };
        let (eligible, open_when_awake) = (explanation.eligible(), explanation.open_when_awake());
        let surely_open = explanation.open().without(&explanation.with_verdict(Verdict::Uncertain));
        Outlook { reach, useless, request: explanation.case.request, surely_open, eligible, open_when_awake }
    };
    let roles: Vec<_> =
        analysis.subscriptions().map(|(framework, subscription)| (framework, subscription.role)).collect();
    roles.into_par_iter().map(outlook).collect()
}
