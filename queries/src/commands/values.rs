//! What many answers hold.

use model::cluster::*;
use model::rollups::{Capacity, Split};
use model::words::Text;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Serialize, Serializer};
use std::borrow::Cow;
use std::collections::BTreeMap;

/// In Mesos's units: MB for mem and disk, and a count for ports.
#[derive(Clone, Copy, JsonSchema)]
pub struct Amount(#[schemars(with = "f64")] pub Milli);

impl Serialize for Amount {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if self.0 % ONE == 0 { out.serialize_i64(self.0 / ONE) } else { out.serialize_f64(to_units(self.0)) }
    }
}

/// By the name of the resource.
#[derive(Serialize, JsonSchema)]
pub struct Amounts(BTreeMap<String, Amount>);

impl Amounts {
    pub fn of(cluster: &Cluster, amounts: &Quantities) -> Self {
        amounts.iter().map(|(name, amount)| (cluster.resource_name(name), amount)).collect()
    }
}

impl<N: Into<String>> FromIterator<(N, Milli)> for Amounts {
    fn from_iter<I: IntoIterator<Item = (N, Milli)>>(amounts: I) -> Self {
        Self(amounts.into_iter().map(|(name, amount)| (name.into(), Amount(amount))).collect())
    }
}

/// The parts that add up to a total. Those that the source cannot tell are null.
#[derive(Default, Serialize, JsonSchema)]
pub struct Parts {
    allocated: Option<Amounts>,
    offered: Option<Amounts>,
    reserved_idle: Option<Amounts>,
    free: Option<Amounts>,
}

impl Parts {
    pub fn of(cluster: &Cluster, capacity: &Capacity) -> Self {
        let part =
            |amount: fn(&Split) -> Milli| capacity.rows().map(|row| (row.key(cluster), amount(&row.split))).collect();
        // Where nothing is reserved, all that is idle is free.
        let is_told =
            cluster.knows_reservation_use() || (cluster.knows(Part::Reservations) && cluster.stacks.len() <= 1);
        Self {
            allocated: Some(part(|split| split.allocated)),
            offered: Some(part(|split| split.offered)),
            reserved_idle: is_told.then(|| part(|split| split.reserved_idle)),
            free: is_told.then(|| part(|split| split.free)),
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct AgentName {
    id: String,
    hostname: String,
}

impl AgentName {
    pub fn of(cluster: &Cluster, agent: AgentId) -> Self {
        Self { id: cluster.mesos_id(agent).to_owned(), hostname: cluster.hostname(agent).to_owned() }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct FrameworkName {
    id: String,
    name: String,
}

impl FrameworkName {
    pub fn of(cluster: &Cluster, framework: FrameworkId) -> Self {
        Self { id: cluster.frameworks[framework].id.clone(), name: cluster.frameworks[framework].name.clone() }
    }
}

pub fn plain(cluster: &Cluster, texts: &[Text]) -> Vec<String> {
    texts.iter().map(|text| text.plain(cluster)).collect()
}

pub fn hostnames(cluster: &Cluster, agents: &[AgentId]) -> Vec<String> {
    agents.iter().map(|&agent| cluster.hostname(agent).to_owned()).collect()
}

/// A list whose items are made as it is written, since it can be gigabytes long.
pub struct Streamed<T> {
    length: usize,
    item: Box<dyn Fn(usize) -> T + Send>,
}

impl<T> Streamed<T> {
    pub fn new(length: usize, item: impl Fn(usize) -> T + Send + 'static) -> Self {
        Self { length, item: Box::new(item) }
    }
}

impl<T: Serialize> Serialize for Streamed<T> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq((0..self.length).map(&self.item))
    }
}

impl<T: JsonSchema> JsonSchema for Streamed<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        Vec::<T>::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        Vec::<T>::json_schema(generator)
    }
}
