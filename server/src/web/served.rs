//! The clusters of one server, and the dashboards that are made of them.

use super::site::Site;
use crate::agents::Agents;
use crate::auth::Auth;
use crate::feed::DataSource;
use crate::options::{Access, Listening};
use crate::pages::{Pages, Place};
use anyhow::Context;
use std::sync::Arc;

pub struct Cluster {
    pub data: DataSource,
    /// Only for a live master, and with `--agent-networks`.
    pub agents: Option<Agents>,
}

pub enum Served {
    One(Box<Cluster>),
    /// Each under `/c/NAME`, with a front page at the root.
    Several(Vec<(String, Cluster)>),
    /// The same, but the first is at the root.
    Demo(Vec<(String, Cluster)>),
}

pub struct Dashboards {
    pub root: Arc<Site>,
    /// With the root, unless that is a front page.
    pub all: Vec<Arc<Site>>,
}

impl Served {
    pub(super) fn into_dashboards(
        self,
        listening: &Listening,
        access: &Access,
        pages: Pages,
    ) -> anyhow::Result<Dashboards> {
        let (alone, pages, auth) =
            (Place::alone(&listening.base_path), Arc::new(pages), Arc::new(Auth::new(access.clone())?));
        let site = |place, auth, cluster: Cluster| {
            Arc::new(Site::new(listening.clone(), place, auth, cluster.data, cluster.agents, pages.clone()))
        };
        let (clusters, at_root) = match self {
            Self::One(cluster) => {
                let root = site(alone, auth, *cluster);
                return Ok(Dashboards { all: vec![root.clone()], root });
            }
            Self::Several(clusters) => (clusters, 0),
            Self::Demo(clusters) => (clusters, 1),
        };
        let base =
            |place: usize, name| if place < at_root { alone.root.clone() } else { format!("{}/c/{name}", alone.root) };
        let front = Place {
            clusters: clusters.iter().enumerate().map(|(place, (name, _))| (name.clone(), base(place, name))).collect(),
            ..alone.clone()
        };
        let mut all = Vec::new();
        for ((name, base), (_, cluster)) in front.clusters.iter().cloned().zip(clusters) {
            // A Mesos login is one master's, and so is all that is remembered of it.
            let auth = if auth.is_for_whole_server() { auth.clone() } else { Arc::new(Auth::new(access.clone())?) };
            all.push(site(Place { name: Some(name), base, ..front.clone() }, auth, cluster));
        }
        let first = all.first().context("there is no cluster to serve")?;
        let root = if at_root > 0 {
            first.clone()
        } else {
            site(front, auth, Cluster { data: DataSource::None, agents: None })
        };
        Ok(Dashboards { root, all })
    }
}
