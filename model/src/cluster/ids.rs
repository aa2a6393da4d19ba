//! Typed indexes. Each is valid only within the cluster that it came from.

macro_rules! indexes {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(index_vec::define_index_type! { $(#[$doc])* pub struct $name = u32; })*};
}

indexes! {
    AgentId,
    FrameworkId,
    RoleId,
    ExecutorId,
    /// A stored string.
    Sym,
    /// A resource's name.
    NameId,
    /// A stack of reservations.
    StackId,
    /// Everything about a resource but its amount and holder.
    KindId,
    /// A list of resources.
    BagId,
    /// The resources of a task or an executor.
    LoadId,
    MembersId,
    AttributesId,
    CapabilitiesId,
}

/// Every cluster has these names, at these indexes.
pub const STANDARD_NAMES: [&str; 5] = ["cpus", "mem", "disk", "gpus", "ports"];
pub const CPUS: NameId = NameId::from_raw_unchecked(0);
pub const MEM: NameId = NameId::from_raw_unchecked(1);
pub const DISK: NameId = NameId::from_raw_unchecked(2);
pub const GPUS: NameId = NameId::from_raw_unchecked(3);
pub const PORTS: NameId = NameId::from_raw_unchecked(4);

pub const UNRESERVED: StackId = StackId::from_raw_unchecked(0);
pub const EMPTY_BAG: BagId = BagId::from_raw_unchecked(0);

/// Milliseconds since 1970.
pub type Timestamp = i64;
