use super::history::History;
use super::live::Live;
use super::prepared::Prepared;
use super::view::{Patience, View};
use crate::mesos::Credentials;
use model::moment::{Moment, TypedTime};
use model::status::{Origin, Status};
use std::collections::HashMap;
use std::sync::Arc;

/// Where the server's data comes from.
pub enum DataSource {
    Live(Arc<Live>),
    Saved(Saved),
    /// For the front page of several clusters, which has none of its own.
    None,
}

pub struct Saved {
    pub origin: Origin,
    pub name: String,
    pub latest: Arc<Prepared>,
    pub other_moments: HashMap<Moment, Arc<Prepared>>,
    pub history: Option<Arc<History>>,
    /// For every page.
    pub notice: Option<String>,
}

impl DataSource {
    /// `login` is the person's own, where reads are made as them.
    pub async fn view(&self, login: Option<&Credentials>, patience: Patience) -> View {
        let mut view = match self {
            Self::Live(live) => live.view(login, patience).await,
            Self::Saved(saved) => saved.view(&saved.latest),
            Self::None => View::default(),
        };
        let history = self.history(login);
        view.status.has_history = history.is_some();
        view.status.history_notice = history.and_then(|history| history.notice.clone());
        if let Self::Live(live) = self {
            view.status.history_fault = live.history_fault(login);
            view.status.is_outside_history_readers = live.withholds_recording(login);
        }
        view
    }

    pub fn history(&self, login: Option<&Credentials>) -> Option<Arc<History>> {
        match self {
            Self::Live(live) => Some(live.history(login)),
            Self::Saved(saved) => saved.history.clone(),
            Self::None => None,
        }
    }

    /// `latest` is the status of the same identity's latest read. It blocks.
    pub fn past(&self, login: Option<&Credentials>, time: TypedTime, latest: Status) -> View {
        let Status { origin, source, has_history, is_outside_history_readers, other_moments, notice, .. } = latest;
        let notice = notice.filter(|_| origin == Origin::Demo);
        let status = Status {
            origin,
            source,
            has_history,
            is_outside_history_readers,
            other_moments,
            notice,
            ..Status::default()
        };
        let history =
            self.history(login).ok_or_else(|| "this source is a single snapshot, and has no history".to_owned());
        match history.and_then(|history| history.moment(time)) {
            Ok((prepared, neighbours)) => View {
                status: Status { read_at: prepared.snapshot.read_at, neighbours: Some(neighbours), ..status },
                prepared: Some(prepared),
                ..View::default()
            },
            Err(fault) => View { status: Status { fault: Some(fault), ..status }, ..View::default() },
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
        Self {
            origin: Origin::File,
            name,
            latest: Arc::new(prepared),
            other_moments: HashMap::new(),
            history: None,
            notice: None,
        }
    }

    fn view(&self, prepared: &Arc<Prepared>) -> View {
        let status = Status {
            origin: self.origin,
            source: self.name.clone(),
            read_at: prepared.snapshot.read_at,
            other_moments: self.other_moments.keys().copied().collect(),
            has_history: self.history.is_some(),
            notice: self.notice.clone(),
            ..Status::default()
        };
        View { prepared: Some(prepared.clone()), status, ..View::default() }
    }
}
