use super::{AgentId, FrameworkId, KindId, MembersId, Milli, NameId, Quantities, RoleId, StackId, Sym};
use index_vec::IndexVec;
use serde::{Deserialize, Serialize};

/// Lists of these are sorted by kind, with one entry for each kind and holder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Resource {
    pub kind: KindId,
    /// The role that it is allocated or offered to, which need not be the one it is reserved for.
    pub holder: Option<RoleId>,
    pub amount: Milli,
    pub detail: Detail,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Detail {
    None,
    Members(MembersId),
    /// Not part of a volume's identity: a task may mount it in another way.
    Mount {
        path: Sym,
        read_only: bool,
        principal: Option<Sym>,
    },
}

impl Detail {
    pub fn members(self) -> Option<MembersId> {
        if let Self::Members(members) = self { Some(members) } else { None }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ResourceName {
    pub name: String,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Shape {
    Scalar,
    Ranges,
    Set,
}

/// Two resources add or subtract only if they are of one kind.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Kind {
    pub name: NameId,
    pub stack: StackId,
    /// The role of the innermost reservation.
    pub owner: Option<RoleId>,
    pub traits: Traits,
    pub volume: Option<Sym>,
    pub source: Option<Box<DiskSource>>,
    pub provider: Option<Sym>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Traits {
    pub scalar: bool,
    pub shared: bool,
    pub revocable: bool,
    pub refined: bool,
    pub indivisible: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DiskSource {
    /// `PATH`, `MOUNT`, `BLOCK` or `RAW`.
    pub form: Sym,
    /// Mesos's own JSON, which a request must repeat to name the disk.
    pub json: Sym,
    /// A `RAW` or `BLOCK` disk, which has no file system.
    pub is_bare: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Reservation {
    pub role: RoleId,
    pub origin: Origin,
    pub principal: Option<Sym>,
    pub labels: Vec<(Sym, Option<Sym>)>,
    /// To Mesos, an empty list of labels makes another reservation than no list does.
    pub has_label_list: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Origin {
    Static,
    Dynamic,
    /// The source gave only sums by role.
    Unknown,
}

impl Origin {
    pub fn label(self) -> &'static str {
        match self {
            Self::Static => "static",
            Self::Dynamic => "dynamic",
            Self::Unknown => "unknown",
        }
    }
}

/// A framework runs something on a reservation.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ReservationUse {
    pub agent: AgentId,
    pub stack: StackId,
    pub framework: FrameworkId,
}

/// Skips the further holders of a shared volume.
pub(crate) fn counted_once<'a>(
    kinds: &'a IndexVec<KindId, Kind>,
    resources: &'a [Resource],
) -> impl Iterator<Item = &'a Resource> {
    let repeats =
        move |at: usize, one: &Resource| at > 0 && resources[at - 1].kind == one.kind && kinds[one.kind].traits.shared;
    resources.iter().enumerate().filter(move |&(at, one)| !repeats(at, one)).map(|(_, one)| one)
}

pub(crate) fn sum_of(kinds: &IndexVec<KindId, Kind>, resources: &[Resource]) -> Quantities {
    counted_once(kinds, resources).map(|one| (kinds[one.kind].name, one.amount)).collect()
}
