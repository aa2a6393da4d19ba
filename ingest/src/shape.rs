//! The terms in which [`crate::schema`] describes Mesos's replies.

#[derive(Clone, Copy)]
pub enum Shape {
    Text(Class),
    Flag,
    Integer,
    Double,
    /// A double that is zero when it is not set.
    Timeout,
    /// By its names, in the order of their numbers.
    Enum(&'static [&'static str]),
    Record(&'static [Field]),
    /// The [`Tag::Info`] fields of a record, as a message of their own.
    Info(fn() -> &'static [Field]),
    List(&'static Shape),
    /// With the class of its keys.
    Map(Class, &'static Shape),
    /// A list of these, or v0's object of amounts.
    Resources(&'static Shape),
    /// One of v0's amounts: a number, ranges or a set.
    Amount,
    /// The master's flags, of which even those that are not declared may be secret by their name.
    Flags(&'static [Field]),
    /// In a history it begins a line, because it changes apart from what stands before it.
    Line(&'static Shape),
    /// It is made safe as a whole, because one part decides what another may show.
    Whole(Compound, &'static Shape),
}

/// What a text may give away. Each way out of the program has a rule for each class.
#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    /// One of Mesos's own words.
    Kept,
    Name(Family),
    /// Names of one family, with commas between them.
    Names(Family),
    /// Whatever someone chose to write.
    FreeText,
    /// Free text that an executor or an agent wrote about a task.
    Message,
    WebAddress,
    /// A flag that is one of Mesos's own words, or else a path or a module.
    Setting,
    /// A flag that holds a fault domain, as JSON.
    Domain,
    /// The key of a metric, which may have names in it.
    Metric,
    /// Only its presence is told.
    Secret,
    Dropped,
}

/// When names are replaced, those of one family share a numbering, so that equal ones stay equal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Family {
    Cluster,
    Host,
    Address,
    Role,
    Framework,
    Principal,
    Task,
    /// A path in Marathon.
    App,
    Volume,
    Label,
    Attribute,
    Value,
    Region,
    Zone,
    Id,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Compound {
    Attributes,
    Constraints,
    /// They are part of the reservation's identity.
    ReservationLabels,
    DiskLabels,
    TaskLabels,
    Statuses,
    /// Those that Marathon has declined.
    UnusedOffers,
}

#[derive(Clone, Copy)]
pub struct Field {
    /// In JSON: v1's name, then any others. A name that ends with `*` stands for all that begin so.
    pub names: &'static [&'static str],
    pub tag: Tag,
    pub shape: Shape,
}

/// Where a field stands in protobuf.
#[derive(Clone, Copy, PartialEq)]
pub enum Tag {
    /// It is only ever read in JSON.
    None,
    Own(u32),
    /// In the record's `…_info`. v0 has these beside the record's own fields.
    Info(u32),
}

impl Tag {
    pub fn number(self, in_info: bool) -> Option<u32> {
        match (self, in_info) {
            (Self::Own(number), false) | (Self::Info(number), true) => Some(number),
            _ => None,
        }
    }
}

impl Field {
    pub fn name(&self) -> &'static str {
        self.names.first().copied().unwrap_or_default()
    }

    /// Zero, which no field has, if it is not in its own record in protobuf.
    pub fn number(&self) -> u32 {
        self.tag.number(false).unwrap_or(0)
    }

    fn is_named(&self, key: &str) -> bool {
        self.names.iter().any(|name| name.strip_suffix('*').map_or(*name == key, |start| key.starts_with(start)))
    }
}

impl Shape {
    /// Without what only says how it is stored or cleaned.
    pub const fn bare(self) -> Self {
        match self {
            Self::Line(inner) | Self::Whole(_, inner) => inner.bare(),
            other => other,
        }
    }

    /// Of a member of an object. `None` if it is not declared.
    pub fn member(self, key: &str) -> Option<Self> {
        let declared = |fields: &'static [Field]| fields.iter().find(|field| field.is_named(key));
        match self.bare() {
            Self::Record(fields) | Self::Flags(fields) => declared(fields).map(|field| field.shape),
            Self::Info(fields) => {
                declared(fields()).filter(|field| matches!(field.tag, Tag::Info(_))).map(|field| field.shape)
            }
            Self::Map(_, value) => Some(*value),
            Self::Resources(_) => Some(Self::Amount),
            Self::Amount if key == "value" => Some(Self::Double),
            _ => None,
        }
    }

    pub fn item(self) -> Self {
        match self.bare() {
            Self::List(item) | Self::Resources(item) => *item,
            other => other,
        }
    }

    /// What v1 wraps in an object of one field, and v0 writes bare.
    pub fn unwrapped(self) -> Self {
        match self.bare() {
            Self::Record([only]) => only.shape.unwrapped(),
            other => other,
        }
    }
}
