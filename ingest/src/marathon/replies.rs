use super::reduce::{Keeping, reduce};
use crate::fault::Fault;
use crate::schema::Record;
use crate::schema::marathon::{APPS, DEPLOYMENTS, MarathonInfo, PODS, Queue};
use crate::shape::Shape;
use crate::wire::json::{Pairs, Raw, parse};
use model::cluster::Timestamp;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Addresses, for one cluster.
pub const MOST_MARATHONS: usize = 64;

/// The reads that offerscope knows. It sends a Marathon nothing else.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Route {
    Info,
    Apps,
    Pods,
    Queue,
    Deployments,
}

/// What one address said. Without a body or a fault, its first read is still under way.
#[derive(Clone, Default)]
pub struct MarathonReplies {
    pub source: Option<String>,
    pub read_at: Option<Timestamp>,
    /// Why its latest read failed, as the end of a sentence. The bodies are then those of the last good one.
    pub fault: Option<String>,
    /// It has only the apps that one reader may see.
    pub is_narrowed: bool,
    pub(crate) bodies: BTreeMap<Route, Arc<str>>,
}

impl Route {
    pub const ALL: [Self; 5] = [Self::Info, Self::Apps, Self::Pods, Self::Queue, Self::Deployments];

    pub fn path(self) -> &'static str {
        match self {
            Self::Pods => "v2/pods/::status",
            _ => self.file(),
        }
    }

    /// What must be asked for beside the usual fields.
    pub fn embeds(self) -> &'static [&'static str] {
        match self {
            Self::Apps => &["apps.tasks", "apps.lastTaskFailure"],
            Self::Queue => &["lastUnusedOffers"],
            _ => &[],
        }
    }

    fn file(self) -> &'static str {
        match self {
            Self::Info => "v2/info",
            Self::Apps => "v2/apps",
            Self::Pods => "v2/pods-status",
            Self::Queue => "v2/queue",
            Self::Deployments => "v2/deployments",
        }
    }

    /// Its name in a snapshot, less `.json`, and in a history, for the Marathon at this place in the list.
    pub fn stored_as(self, place: usize) -> String {
        if place == 0 { format!("marathon/{}", self.file()) } else { format!("marathon-{}/{}", place + 1, self.file()) }
    }

    pub(crate) fn shape(self) -> Shape {
        match self {
            Self::Info => MarathonInfo::SHAPE,
            Self::Apps => APPS,
            Self::Pods => PODS,
            Self::Queue => Queue::SHAPE,
            Self::Deployments => DEPLOYMENTS,
        }
    }

    /// Any other JSON would pass for an empty answer.
    fn is_answered_by(self, json: &str) -> bool {
        let has = |key: &str, start: char| {
            parse::<Pairs<Raw>>(json).is_ok_and(|all| all.get(key).is_some_and(|raw| raw.get().starts_with(start)))
        };
        match self {
            Self::Info => has("marathon_config", '{') || has("frameworkId", '"'),
            Self::Apps => has("apps", '[') || has("app", '{'),
            Self::Queue => has("queue", '['),
            Self::Pods | Self::Deployments => json.starts_with('['),
        }
    }
}

impl MarathonReplies {
    pub fn at(source: String) -> Self {
        Self { source: Some(source), ..Self::default() }
    }

    pub fn add(&mut self, route: Route, text: &str) -> Result<(), Fault> {
        let reduced = reduce(route, text, Keeping::Everything).map_err(|fault| match fault {
            Fault::WebPage => "is a web page, such as a login or error page".into(),
            Fault::NotJson | Fault::Misshapen(_) => "is not JSON".into(),
            other => other,
        })?;
        if !route.is_answered_by(&reduced) {
            return Err("is JSON, but not as Marathon writes it".into());
        }
        self.bodies.insert(route, reduced.into());
        Ok(())
    }

    pub fn bodies(&self) -> impl Iterator<Item = (Route, &str)> {
        self.bodies.iter().map(|(&route, body)| (route, &**body))
    }

    pub fn is_pending(&self) -> bool {
        self.bodies.is_empty() && self.fault.is_none()
    }
}

/// `None` until Marathon has registered with a master.
pub fn framework_id_in(replies: &MarathonReplies) -> Option<String> {
    parse::<MarathonInfo>(replies.bodies.get(&Route::Info)?).ok()?.framework_id.filter(|id| !id.is_empty())
}
