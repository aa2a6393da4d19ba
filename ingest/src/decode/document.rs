//! A JSON reply that is read whole, with its lists of records left as text.

use crate::endpoint::Endpoint;
use crate::fault::Fault;
use crate::records::agent::Domain;
use crate::wire::json::{Number, Pairs, Raw, Str, filled, parse};
use model::cluster::Timestamp;
use serde::Deserialize;

/// Any object that holds lists of records: a v0 reply, or a level of a v1 reply.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Document<'a> {
    #[serde(borrow, alias = "slaves")]
    pub agents: Option<Vec<Raw<'a>>>,
    #[serde(alias = "recovered_slaves")]
    pub recovered_agents: Vec<Raw<'a>>,
    pub frameworks: Option<Vec<Raw<'a>>>,
    pub completed_frameworks: Vec<Raw<'a>>,
    /// Before Mesos 1.2, what is left of the frameworks that are not back since a failover.
    pub orphan_tasks: Vec<Raw<'a>>,
    pub unregistered_frameworks: Vec<Raw<'a>>,
    // v1's levels are declared so that a wrong shape within them is found and named.
    get_state: Option<Box<Document<'a>>>,
    #[serde(rename = "get_agents")]
    _get_agents: Option<Box<Document<'a>>>,
    id: Option<Str<'a>>,
    version: Option<Str<'a>>,
    cluster: Option<Str<'a>>,
    pid: Option<Str<'a>>,
    leader: Option<Str<'a>>,
    domain: Option<Domain<'a>>,
    flags: Option<Pairs<'a, Raw<'a>>>,
    start_time: Option<Number>,
    elected_time: Option<Number>,
    unreachable_slaves: Option<Number>,
}

/// What a v0 state says of the master itself.
#[derive(Default)]
pub struct Header {
    pub id: Option<String>,
    pub version: Option<String>,
    pub cluster: Option<String>,
    pub address: Option<String>,
    /// `Some(None)` if it is known to have no region.
    pub region: Option<Option<String>>,
    pub flags: Option<Vec<(String, String)>>,
    pub started: Option<Timestamp>,
    pub elected: Option<Timestamp>,
    pub unreachable: Option<u32>,
}

impl<'a> Document<'a> {
    /// Checks that a v0 reply is of the kind asked for.
    pub fn read(endpoint: Endpoint, text: &'a str) -> Result<Self, Fault> {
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
            flags: self.flags.as_ref().map(flag_texts),
            started: Number::time(self.start_time),
            elected: Number::time(self.elected_time),
            unreachable: self.unreachable_slaves.map(|count| count.0 as u32),
        }
    }
}

pub fn flag_texts(flags: &Pairs<Raw>) -> Vec<(String, String)> {
    let text = |raw: Raw| parse::<Str>(raw.get()).map_or_else(|_| raw.get().to_owned(), |text| text.to_string());
    flags.0.iter().map(|(name, value)| (name.to_string(), text(value))).collect()
}
