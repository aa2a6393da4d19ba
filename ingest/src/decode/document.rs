//! What a reply that is read whole says of itself.

use crate::endpoint::Endpoint;
use crate::fault::Fault;
use crate::schema::reply::Document;
use crate::wire::json::{Number, Str, filled, parse};
use model::cluster::Timestamp;

/// What a v0 state says of the master itself.
#[derive(Default)]
pub struct Header {
    pub id: Option<String>,
    pub version: Option<String>,
    pub cluster: Option<String>,
    pub address: Option<String>,
    /// `Some(None)` if it is known to have no region.
    pub region: Option<Option<String>>,
    /// As JSON.
    pub flags: Option<String>,
    pub started: Option<Timestamp>,
    pub elected: Option<Timestamp>,
    pub unreachable: Option<u32>,
}

impl<'a> Document<'a> {
    /// Checks that a v0 reply is of the kind asked for.
    pub fn of_v0(endpoint: Endpoint, text: &'a str) -> Result<Self, Fault> {
        let document: Self = parse(text)?;
        // The oldest standbys answer with an empty state instead of a redirect.
        let is_empty = document.agents.as_ref().is_some_and(Vec::is_empty);
        if is_empty && document.pid.is_some() && document.elected_time.is_none() && document.leader != document.pid {
            return Err(Fault::NotLeading);
        }
        let list = if endpoint == Endpoint::Frameworks { &document.frameworks } else { &document.agents };
        if list.is_some() && document.get_state.is_none() { Ok(document) } else { Err(Fault::NotFromMaster) }
    }

    pub fn header(&self) -> Header {
        let owned = |text: &Option<Str>| filled(text).map(str::to_owned);
        let region = self.domain.as_ref().and_then(|domain| owned(&domain.fault_domain.region));
        Header {
            id: owned(&self.id),
            version: owned(&self.version),
            cluster: owned(&self.cluster),
            address: filled(&self.pid).and_then(|pid| Some(pid.split_once('@')?.1.to_owned())),
            region: self.version.is_some().then_some(region),
            flags: self.flags.map(|flags| flags.get().to_owned()),
            started: Number::time(self.start_time),
            elected: Number::time(self.elected_time),
            unreachable: self.unreachable_slaves.map(|count| count.0 as u32),
        }
    }
}
