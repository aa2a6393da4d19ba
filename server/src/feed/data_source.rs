use super::live::Live;
use super::prepared::Prepared;
use super::view::{Patience, View};
use crate::mesos::Credentials;
use model::status::{Moment, Origin, Status};
use std::collections::HashMap;
use std::sync::Arc;

/// Where the server's data comes from.
pub enum DataSource {
    Live(Arc<Live>),
    Saved(Saved),
}

pub struct Saved {
    pub origin: Origin,
    pub name: String,
    pub latest: Arc<Prepared>,
    pub other_moments: HashMap<Moment, Arc<Prepared>>,
}

impl DataSource {
    /// `login` is the person's own, where reads are made as them.
    pub async fn view(&self, login: Option<&Credentials>, patience: Patience) -> View {
        match self {
            Self::Live(live) => live.view(login, patience).await,
            Self::Saved(saved) => saved.view(&saved.latest),
        }
    }

    pub fn other_moment(&self, moment: Moment) -> Option<View> {
        let Self::Saved(saved) = self else { return None };
        Some(saved.view(saved.other_moments.get(&moment)?))
    }

    pub fn live(&self) -> Option<&Arc<Live>> {
        if let Self::Live(live) = self { Some(live) } else { None }
    }
}

impl Saved {
    pub fn file(name: String, prepared: Prepared) -> Self {
        Self { origin: Origin::File, name, latest: Arc::new(prepared), other_moments: HashMap::new() }
    }

    fn view(&self, prepared: &Arc<Prepared>) -> View {
        let status = Status {
            origin: self.origin,
            source: self.name.clone(),
            read_at: prepared.snapshot.read_at,
            other_moments: self.other_moments.keys().copied().collect(),
            ..Status::default()
        };
        View { prepared: Some(prepared.clone()), status, ..View::default() }
    }
}
