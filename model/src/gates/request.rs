use crate::cluster::*;
use crate::words::{Text, text};

/// Who asks for offers, and on what terms: a framework in one role, as it is or as edited.
#[derive(Clone)]
pub struct Request {
    pub framework: Option<FrameworkId>,
    pub role: RolePath,
    pub state: FrameworkState,
    pub subscribed: bool,
    pub suppressed: bool,
    pub capabilities: Capabilities,
    /// `None` if they are unknown, or cannot be evaluated.
    pub constraints: Option<Groups>,
    pub minimum: Option<Minimum>,
    pub reported: Option<Reported>,
    /// Stands in for that role's real quota.
    pub quota: Option<(RoleId, Quota)>,
}

/// A role that may not exist yet: Mesos needs none to be declared.
#[derive(Clone)]
pub struct RolePath {
    pub name: String,
    pub id: Option<RoleId>,
    /// The role itself, or its nearest ancestor that the cluster knows.
    pub(crate) nearest: Option<RoleId>,
}

impl RolePath {
    pub fn known(cluster: &Cluster, role: RoleId) -> Self {
        Self { name: cluster.roles[role].name.clone(), id: Some(role), nearest: Some(role) }
    }

    pub fn named(cluster: &Cluster, name: &str) -> Self {
        let is_above =
            |role: &Role| name.strip_prefix(&role.name).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        let nearest =
            cluster.roles.iter_enumerated().filter(|(_, role)| is_above(role)).max_by_key(|(_, role)| role.name.len());
        Self { name: name.to_owned(), id: cluster.role_named(name), nearest: nearest.map(|(id, _)| id) }
    }

    pub fn text(&self) -> Text {
        self.id.map_or_else(|| Text::code(&self.name), Text::from)
    }
}

impl Request {
    pub fn of(cluster: &Cluster, id: FrameworkId, role: RoleId) -> Self {
        let framework = &cluster.frameworks[id];
        let subscription = framework.subscription(role);
        // A new leader learns of constraints only when the framework subscribes.
        let is_unheard_of =
            framework.state == FrameworkState::Recovered && cluster.policy.has_constraints != Some(false);
        Self {
            framework: Some(id),
            role: RolePath::known(cluster, role),
            state: framework.state,
            subscribed: subscription.is_some(),
            suppressed: subscription.is_some_and(|one| one.suppressed == Some(true)),
            capabilities: Capabilities::named(framework.capabilities.iter().map(String::as_str)),
            constraints: subscription
                .map_or(Some(Groups::new()), |one| one.constraints.clone().filter(|_| !is_unheard_of)),
            minimum: subscription.and_then(|one| one.minimum.clone()),
            reported: subscription.and_then(|one| one.reported.clone().filter(|_| !is_unheard_of)),
            quota: None,
        }
    }

    /// A framework that is awake, has no constraints, and can take any resource.
    pub(crate) fn anyone(role: RolePath) -> Self {
        let all = Capability::ALL.into_iter().fold(Capabilities::default(), |set, one| set.with(one, true));
        Self {
            framework: None,
            role,
            state: FrameworkState::Active,
            subscribed: true,
            suppressed: false,
            capabilities: all.with(Capability::MultiRole, false),
            constraints: Some(Groups::new()),
            minimum: None,
            reported: None,
            quota: None,
        }
    }

    /// The same, once it is connected and has revived the role.
    pub(crate) fn awake(self) -> Self {
        Self { state: FrameworkState::Active, subscribed: true, suppressed: false, ..self }
    }

    pub fn is_asking(&self) -> bool {
        self.state.is_connected() && self.subscribed && !self.suppressed
    }

    pub(crate) fn quota_of<'a>(&'a self, cluster: &'a Cluster, role: RoleId) -> &'a Quota {
        match &self.quota {
            Some((edited, quota)) if *edited == role => quota,
            _ => &cluster.roles[role].quota,
        }
    }

    pub fn who(&self) -> Text {
        self.framework.map_or_else(|| text!["a framework"], Text::from)
    }
}
