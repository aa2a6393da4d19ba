use super::live::Live;
use super::prepared::Prepared;
use super::view::{Patience, View};
use crate::mesos::Credentials;
use model::status::{Origin, Status};
use std::sync::Arc;

/// Where the server's data comes from.
pub enum Supply {
    Live(Arc<Live>),
    /// `sequel` is the demo's second recording.
    Saved {
        origin: Origin,
        name: String,
        saved: Arc<Prepared>,
        sequel: Option<Arc<Prepared>>,
    },
}

impl Supply {
    /// `login` is the person's own, where reads are made as them.
    pub async fn view(&self, login: Option<&Credentials>, patience: Patience) -> View {
        match self {
            Self::Live(live) => live.view(login, patience).await,
            Self::Saved { origin, name, saved, .. } => saved_view(*origin, name, saved),
        }
    }

    pub fn sequel(&self) -> Option<View> {
        let Self::Saved { origin, name, sequel, .. } = self else { return None };
        Some(saved_view(*origin, name, sequel.as_ref()?))
    }

    pub fn live(&self) -> Option<&Arc<Live>> {
        if let Self::Live(live) = self { Some(live) } else { None }
    }
}

fn saved_view(origin: Origin, name: &str, prepared: &Arc<Prepared>) -> View {
    let status = Status { origin, source: name.to_owned(), read_at: prepared.read_at, ..Status::default() };
    View { prepared: Some(prepared.clone()), status, ..View::default() }
}
