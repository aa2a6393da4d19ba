use model::cluster::{AgentSet, Cluster, FrameworkId, RoleId};
use model::explain::{Edit, Field};
use model::explain::{Fix, fixes};
use model::gates::{Analysis, Explanation, Request};
use queries::links;
use queries::routing::Route;
use std::sync::Arc;
use std::sync::OnceLock;

/// One framework role: as it is, and as the route edits it.
#[derive(Clone)]
pub struct Subject {
    pub framework: FrameworkId,
    pub role: RoleId,
    pub real: Arc<Explanation>,
    pub edit: Edit,
    /// The real one while there is no edit.
    pub shown: Arc<Explanation>,
    pub errors: Vec<(Field, String)>,
    fixes: Arc<OnceLock<Vec<Fix>>>,
}

impl Subject {
    pub fn new(cluster: &Analysis, framework: FrameworkId, role: RoleId) -> Self {
        let real = Arc::new(Explanation::new(cluster, Request::of(cluster, framework, role)));
        Self {
            framework,
            role,
            shown: real.clone(),
            real,
            edit: Edit::default(),
            errors: Vec::new(),
            fixes: Arc::default(),
        }
    }

    pub fn edited(&self, cluster: &Analysis, edit: Edit) -> Self {
        if edit.is_empty() {
            return self.clone();
        }
        let (request, errors) = edit.apply(cluster, self.real.request().clone());
        Self { shown: Arc::new(Explanation::new(cluster, request)), edit, errors, ..self.clone() }
    }

    /// Of the real one, the best first.
    pub fn fixes(&self) -> &[Fix] {
        self.fixes.get_or_init(|| fixes(&self.real))
    }

    /// `None` while the user tries edits of their own.
    pub fn with_best_fix(&self, cluster: &Analysis) -> Option<Explanation> {
        let fix = self.edit.is_empty().then(|| self.fixes().first())??;
        Some(Explanation::new(cluster, fix.edit.apply(cluster, self.real.request().clone()).0))
    }

    pub fn gained(&self) -> AgentSet {
        self.shown.open().without(&self.real.open())
    }

    pub fn lost(&self) -> AgentSet {
        self.real.open().without(&self.shown.open())
    }

    pub fn error(&self, wanted: Field) -> Option<String> {
        self.errors.iter().find(|(field, _)| *field == wanted).map(|(_, error)| error.clone())
    }

    /// With no edit and no selection.
    pub fn route(&self, cluster: &Cluster) -> Route {
        links::exclusions(cluster, self.framework, self.role)
    }
}
