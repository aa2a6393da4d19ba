//! The master itself, its operations and its maintenance schedule.

use super::agent::DomainInfo;
use super::resource::{RESOURCE, RESOURCES};
use super::values::*;
use crate::wire::json::filled;

/// An operation's type, its id, or what it works on.
const OPERATION_INFO: Shape = object! {
    "type" = WORD,
    "id" = ID,
    "reserve" | "unreserve" | "create" | "destroy" | "grow_volume" | "shrink_volume" | "create_disk" | "destroy_disk" =
        object! { "resources" | "volumes" = RESOURCES, "volume" | "source" = RESOURCE },
};
pub const MACHINES: Shape = List(&Machine::SHAPE);
pub const DRAINING_MACHINES: Shape = List(&DrainingMachine::SHAPE);
pub const WINDOWS: Shape = List(&WindowRecord::SHAPE);

records! {
    #[derive(Default)]
    #[serde(default)]
    pub struct GetMaster<'a> {
        #[serde(borrow)]
        master_info: Option<MasterInfo<'a>> = MasterInfo::SHAPE,
        start_time: Option<Number> = Double,
        elected_time: Option<Number> = Double,
    }

    pub struct MasterInfo<'a> {
        #[serde(borrow)]
        id: Option<Str<'a>> = ID,
        version: Option<Str<'a>> = WORD,
        domain: Option<DomainInfo<'a>> = DomainInfo::SHAPE,
        hostname: Option<Str<'a>> = HOST,
        port: Option<Number> = Integer,
        address: Option<Address<'a>> = Address::SHAPE,
    }

    pub struct Address<'a> {
        #[serde(borrow)]
        ip: Option<Str<'a>> = ADDRESS,
    }

    pub struct OperationRecord<'a> {
        #[serde(borrow)]
        framework_id: Option<Str<'a>> = ID,
        agent_id: Option<Str<'a>> = ID,
        info: Pairs<'a, Raw<'a>> = OPERATION_INFO,
        latest_status: Option<OperationStatus<'a>> = OperationStatus::SHAPE,
    }

    pub struct OperationStatus<'a> {
        #[serde(borrow)]
        state: Option<Str<'a>> = WORD,
    }

    pub struct WindowRecord<'a> {
        #[serde(borrow, default)]
        machine_ids: Vec<Machine<'a>> = MACHINES,
        #[serde(default)]
        unavailability: Unavailability = Unavailability::SHAPE,
    }

    #[derive(Default)]
    pub struct Unavailability {
        start: Option<Number> = TIME,
        duration: Option<Number> = TIME,
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct Machine<'a> {
        #[serde(borrow)]
        hostname: Str<'a> = HOST,
        ip: Str<'a> = ADDRESS,
    }

    pub struct DrainingMachine<'a> {
        #[serde(borrow)]
        id: Machine<'a> = Machine::SHAPE,
    }

    #[derive(Default)]
    #[serde(default)]
    pub struct MaintenanceStatus<'a> {
        #[serde(borrow)]
        draining_machines: Vec<DrainingMachine<'a>> = DRAINING_MACHINES,
        down_machines: Vec<Machine<'a>> = MACHINES,
    }
}

impl MasterInfo<'_> {
    /// By name, then by IP address.
    pub fn addresses(&self) -> Vec<String> {
        let hosts = [filled(&self.hostname), self.address.as_ref().and_then(|address| filled(&address.ip))];
        let port = self.port.map_or(5050, |port| port.0 as u16);
        hosts.into_iter().flatten().map(|host| format!("{host}:{port}")).collect()
    }
}
