use super::versions::Versions;
use super::workers::Workers;
use crate::agents::{Agents, Sampler};
use crate::auth::{Auth, Identity};
use crate::feed::{DataSource, Patience, View};
use crate::options::Listening;
use crate::pages::Pages;
use crate::pages::Place;
use std::sync::Arc;

/// All that a handler can reach.
pub struct Site {
    pub listening: Listening,
    pub place: Place,
    pub auth: Arc<Auth>,
    pub data: DataSource,
    /// Only for a live master, and with `--agent-networks`.
    pub agents: Option<Agents>,
    pub sampler: Sampler,
    pub pages: Arc<Pages>,
    pub versions: Versions,
    /// For the bytes of snapshots, which are not to wait for any question.
    pub packers: Workers,
    /// For what goes through every task, or through a history.
    pub workers: Workers,
    /// Opening a past moment, and saving one, each unpack the whole state. They have queues of their own.
    pub opener: Workers,
    pub saver: Workers,
    /// For the JSON API, so that scripts never hold up the pages.
    pub light_answers: Workers,
    pub heavy_answers: Workers,
}

pub type Shared = axum::extract::State<Arc<Site>>;

impl Site {
    pub fn new(
        listening: Listening,
        place: Place,
        auth: Arc<Auth>,
        data: DataSource,
        agents: Option<Agents>,
        pages: Arc<Pages>,
    ) -> Self {
        let [packers, workers, opener, saver, light_answers, heavy_answers] = [2, 4, 1, 1, 4, 2].map(Workers::new);
        Self {
            listening,
            place,
            auth,
            data,
            agents,
            sampler: Sampler::default(),
            pages,
            versions: Versions::default(),
            packers,
            workers,
            opener,
            saver,
            light_answers,
            heavy_answers,
        }
    }

    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.place.base)
    }

    /// `None` if the master wants a login, or no longer takes this one, which is then ended.
    pub async fn view(&self, identity: &Identity, patience: Patience) -> Option<View> {
        let view = self.data.view(identity.login.as_ref(), patience).await;
        if view.fault.as_ref().is_some_and(|fault| fault.is_unauthorized()) {
            identity.login.iter().for_each(|login| self.auth.revoke(login, &self.data));
            if identity.login.is_some() || (identity.name.is_none() && self.auth.takes_passwords(&self.data)) {
                return None;
            }
        }
        Some(view)
    }
}
