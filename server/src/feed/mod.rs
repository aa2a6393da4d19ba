//! What the server holds of a cluster, and when it reads the master again.

mod live;
mod prepared;
mod queue;
mod reads;
mod workshop;

pub use live::Live;
pub use prepared::{Prepared, Proxied, gzip};
pub use reads::Feed;

use crate::mesos::{Credentials, ReadError};
use model::snapshot::{Origin, Status};
use std::sync::Arc;
use std::time::Duration;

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

/// How long a caller will wait for a read that is due.
#[derive(Clone, Copy)]
pub enum Patience {
    /// Only if there is nothing at all to show.
    ForFirst(Duration),
    ForFresh(Duration),
}

/// One identity's view at one moment.
#[derive(Default)]
pub struct View {
    pub prepared: Option<Arc<Prepared>>,
    pub fault: Option<ReadError>,
    pub status: Status,
    pub reads: u64,
    pub failures: u64,
}

impl Supply {
    /// `login` is the person's own, where reads are made as them.
    pub async fn view(&self, login: Option<&Credentials>, patience: Patience) -> View {
        match self {
            Self::Live(live) => live.feed(login).view(live, patience).await,
            Self::Saved { saved, .. } => self.saved_view(saved),
        }
    }

    pub fn sequel(&self) -> Option<View> {
        let Self::Saved { sequel, .. } = self else { return None };
        Some(self.saved_view(sequel.as_ref()?))
    }

    fn saved_view(&self, prepared: &Arc<Prepared>) -> View {
        let mut status = Status { read_at: prepared.read_at, ..Status::default() };
        if let Self::Saved { origin, name, .. } = self {
            (status.origin, status.source) = (*origin, name.clone());
        }
        View { prepared: Some(prepared.clone()), status, ..View::default() }
    }

    pub fn live(&self) -> Option<&Arc<Live>> {
        if let Self::Live(live) = self { Some(live) } else { None }
    }
}
