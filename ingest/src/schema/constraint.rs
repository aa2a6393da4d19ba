use super::values::*;
use model::cluster::{Constraint, Predicate, Selector};
use model::constraints::Test;

const VALUE: Shape = object!("value" = Text(Name(Family::Value)) => Own(1));
const REGEX: Shape = object!("regex" = Text(FreeText) => Own(1));
const PREDICATES: Shape = object! {
    "exists" = PRESENCE => Own(1),
    "not_exists" = PRESENCE => Own(2),
    "text_equals" = VALUE => Own(3),
    "text_not_equals" = VALUE => Own(4),
    "text_matches" = REGEX => Own(5),
    "text_not_matches" = REGEX => Own(6),
};

records! {
    #[derive(Default)]
    pub struct RoleConstraints<'a> {
        #[serde(borrow, default)]
        groups: Vec<Group<'a>> = List(&Group::SHAPE) => Own(1),
    }

    pub struct Group<'a> {
        #[serde(borrow, default)]
        attribute_constraints: Vec<ConstraintRecord<'a>> =
            Whole(Compound::Constraints, &List(&ConstraintRecord::SHAPE)) => Own(1),
    }

    pub struct ConstraintRecord<'a> {
        #[serde(borrow)]
        selector: SelectorRecord<'a> = SelectorRecord::SHAPE => Own(1),
        /// One member, named after the predicate.
        predicate: Pairs<'a, Operand<'a>> = PREDICATES => Own(2),
    }

    pub struct SelectorRecord<'a> {
        #[serde(borrow)]
        pseudoattribute_type: Option<Str<'a>> = Enum(&["UNKNOWN", "HOSTNAME", "REGION", "ZONE"]) => Own(1),
        attribute_name: Option<Str<'a>> = Text(Name(Family::Attribute)) => Own(2),
    }

    /// What any of the predicates holds.
    pub struct Operand<'a> {
        #[serde(borrow)]
        value | "regex": Option<Str<'a>> = Text(FreeText) => Own(1),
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
