use super::values::*;
use model::cluster::{Interval, coalesce};
use serde_json::Value;

pub const RESOURCE: Shape = ResourceRecord::SHAPE;
pub const RESOURCES: Shape = Shape::Resources(&RESOURCE);
/// For a list whose items come and go one by one.
pub const CHANGING_RESOURCES: Shape = Shape::Resources(&Line(&RESOURCE));
pub const RESOURCES_BY_ROLE: Shape = Map(Name(Family::Role), &RESOURCES);

const VOLUME: Shape = Text(Name(Family::Volume));
const ROOT: Shape = object!("root" = VOLUME => Own(1));
const SOURCE: Shape = object! {
    "type" = Enum(&["UNKNOWN", "PATH", "MOUNT", "BLOCK", "RAW"]) => Own(1),
    "path" = ROOT => Own(2),
    "mount" = ROOT => Own(3),
    "id" = Text(Name(Family::Id)) => Own(4),
    "metadata" = Whole(Compound::DiskLabels, &Labels::SHAPE) => Own(5),
    "profile" = VOLUME => Own(6),
    "vendor" = VOLUME => Own(7),
};

records! {
    pub struct ResourceRecord<'a> {
        #[serde(borrow)]
        name: Str<'a> = WORD => Own(1),
        scalar: Option<Number> = SCALAR => Own(3),
        ranges: Option<Ranges> = Ranges::SHAPE => Own(4),
        set: Option<Set<'a>> = Set::SHAPE => Own(5),
        role: Option<Str<'a>> = ROLE => Own(6),
        disk: Option<Disk<'a>> = Disk::SHAPE => Own(7),
        reservation: Option<ReservationRecord<'a>> = ReservationRecord::SHAPE => Own(8),
        revocable: Option<IgnoredAny> = PRESENCE => Own(9),
        shared: Option<IgnoredAny> = PRESENCE => Own(10),
        allocation_info: Option<AllocationInfo<'a>> = AllocationInfo::SHAPE => Own(11),
        provider_id: Option<Str<'a>> = ID => Own(12),
        #[serde(default)]
        reservations: Vec<ReservationRecord<'a>> = List(&ReservationRecord::SHAPE) => Own(13),
    }

    pub struct Ranges {
        #[serde(default)]
        range: Vec<Range> = List(&Range::SHAPE) => Own(1),
    }

    pub struct Range {
        begin: Number = Integer => Own(1),
        end: Number = Integer => Own(2),
    }

    pub struct Set<'a> {
        #[serde(borrow, default)]
        item: Vec<Str<'a>> = List(&Text(Name(Family::Value))) => Own(1),
    }

    #[derive(Default)]
    pub struct ReservationRecord<'a> {
        #[serde(borrow)]
        r#type as "type": Option<Str<'a>> = Enum(&["UNKNOWN", "STATIC", "DYNAMIC"]) => Own(4),
        role: Option<Str<'a>> = ROLE => Own(3),
        principal: Option<Str<'a>> = PRINCIPAL => Own(1),
        labels: Option<Labels<'a>> = Whole(Compound::ReservationLabels, &Labels::SHAPE) => Own(2),
    }

    #[derive(Default)]
    pub struct Labels<'a> {
        #[serde(borrow, default)]
        labels: Vec<Label<'a>> = List(&Label::SHAPE) => Own(1),
    }

    pub struct Label<'a> {
        #[serde(borrow)]
        key: Str<'a> = Text(Name(Family::Label)) => Own(1),
        value: Option<Str<'a>> = Text(Name(Family::Label)) => Own(2),
    }

    pub struct AllocationInfo<'a> {
        #[serde(borrow)]
        role: Option<Str<'a>> = ROLE => Own(1),
    }

    #[derive(Default)]
    pub struct Disk<'a> {
        #[serde(borrow)]
        persistence: Option<Persistence<'a>> = Persistence::SHAPE => Own(1),
        volume: Option<Mount<'a>> = Mount::SHAPE => Own(2),
        /// As JSON in either case, since a request must repeat it to name the disk.
        source: Option<Value> = SOURCE => Own(3),
    }

    pub struct Persistence<'a> {
        #[serde(borrow)]
        id: Str<'a> = VOLUME => Own(1),
        principal: Option<Str<'a>> = PRINCIPAL => Own(2),
    }

    #[derive(Default)]
    pub struct Mount<'a> {
        #[serde(borrow)]
        container_path: Option<Str<'a>> = VOLUME => Own(1),
        mode: Option<Str<'a>> = Enum(&["", "RW", "RO"]) => Own(3),
    }
}

impl Ranges {
    pub fn intervals(&self) -> Vec<Interval> {
        coalesce(self.range.iter().map(|range| (range.begin.0 as u64, range.end.0 as u64)).collect())
    }
}
