use crate::fault::Fault;
use crate::wire::json::{Pairs, Str};
use crate::wire::protobuf::{FromProtobuf, Message};
use model::cluster::{Constraint, Predicate, Selector};
use model::constraints::Test;
use serde::Deserialize;

pub const PSEUDOATTRIBUTES: [&str; 4] = ["UNKNOWN", "HOSTNAME", "REGION", "ZONE"];
/// In the order of their field numbers, from 1.
const PREDICATES: [Predicate; 6] = [
    Predicate::Exists,
    Predicate::NotExists,
    Predicate::Equals,
    Predicate::NotEquals,
    Predicate::Matches,
    Predicate::NotMatches,
];

#[derive(Default, Deserialize)]
pub struct RoleConstraints<'a> {
    #[serde(borrow, default)]
    pub groups: Vec<Group<'a>>,
}

impl<'a> FromProtobuf<'a> for RoleConstraints<'a> {
    fn from_protobuf(message: Message<'a>) -> Result<Self, Fault> {
        Ok(Self { groups: message.list(1)? })
    }
}

#[derive(Deserialize)]
pub struct Group<'a> {
    #[serde(borrow, default)]
    pub attribute_constraints: Vec<ConstraintRecord<'a>>,
}

impl<'a> FromProtobuf<'a> for Group<'a> {
    fn from_protobuf(message: Message<'a>) -> Result<Self, Fault> {
        Ok(Self { attribute_constraints: message.list(1)? })
    }
}

#[derive(Deserialize)]
pub struct ConstraintRecord<'a> {
    #[serde(borrow)]
    selector: SelectorRecord<'a>,
    /// One member, named after the predicate.
    predicate: Pairs<'a, Operand<'a>>,
}

#[derive(Deserialize)]
struct SelectorRecord<'a> {
    #[serde(borrow)]
    attribute_name: Option<Str<'a>>,
    pseudoattribute_type: Option<Str<'a>>,
}

#[derive(Deserialize)]
struct Operand<'a> {
    #[serde(borrow, alias = "regex")]
    value: Option<Str<'a>>,
}

impl<'a> FromProtobuf<'a> for ConstraintRecord<'a> {
    fn from_protobuf(message: Message<'a>) -> Result<Self, Fault> {
        let selector: Message = message.optional(1)?.unwrap_or_default();
        let choices: Message = message.optional(2)?.unwrap_or_default();
        let mut chosen = Vec::new();
        for (number, predicate) in (1..).zip(PREDICATES) {
            if let Some(operand) = choices.optional(number)? {
                chosen.push((Str(predicate.name().into()), Operand { value: Some(operand) }));
            }
        }
        Ok(Self {
            selector: SelectorRecord {
                pseudoattribute_type: selector.name(1, &PSEUDOATTRIBUTES),
                attribute_name: selector.text(2),
            },
            predicate: Pairs(chosen),
        })
    }
}

impl ConstraintRecord<'_> {
    /// Fails with why it cannot be evaluated.
    pub fn to_constraint(&self) -> Result<Constraint, String> {
        self.as_written().and_then(|constraint| Test::new(&constraint).map(|_| constraint))
    }

    /// Its regex may be one that we cannot compile.
    pub fn as_written(&self) -> Result<Constraint, String> {
        let selector = match (&self.selector.attribute_name, self.selector.pseudoattribute_type.as_deref()) {
            (Some(name), _) => Selector::Attribute(name.to_string()),
            (_, Some("HOSTNAME")) => Selector::Hostname,
            (_, Some("REGION")) => Selector::Region,
            (_, Some("ZONE")) => Selector::Zone,
            _ => return Err("one has a selector that Mesos 1.11 lacks".to_owned()),
        };
        let known = self.predicate.0.first().and_then(|(name, operand)| Some((Predicate::named(name)?, operand)));
        let (predicate, operand) = known.ok_or("one has a predicate that Mesos 1.11 lacks")?;
        let operand = operand.value.as_deref().unwrap_or_default().to_owned();
        Ok(Constraint { selector, predicate, operand })
    }
}
