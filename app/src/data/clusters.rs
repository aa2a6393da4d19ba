//! The other clusters of a server that has several.

use super::ask::{Ask, Asked, Round, Tab};
use super::server::{Known, ServerFault, fetch_url};
use crate::host;
use futures_util::FutureExt;
use model::wire::from_bytes;
use queries::tab::address;
use queries::tab::clusters::{ClusterState, ClustersQuery};
use std::sync::Arc;

const EVERY_S: u32 = 2;

#[derive(Clone, Default, PartialEq)]
pub struct AllClusters(pub ClustersQuery);

impl Ask for AllClusters {
    type Answer = Arc<Vec<ClusterState>>;

    fn round(&self, tab: Tab) -> Round {
        Round { tick: tab.data.seconds_visible() / EVERY_S, ..Round::default() }
    }

    fn ask(self, _: Tab) -> Option<Asked<Self::Answer>> {
        let url = host::setting("root")? + &address::clusters(&self.0);
        let answer = async move {
            let response = fetch_url(&url, Known::Nothing).await.inspect_err(|fault| {
                if matches!(fault, ServerFault::WantsLogin | ServerFault::Upgraded) {
                    _ = leptos::prelude::window().location().reload();
                }
            })?;
            Ok(Arc::new(from_bytes(&response.body_if_new().await?).ok_or(ServerFault::Damaged)?))
        };
        Some(answer.boxed_local())
    }
}
