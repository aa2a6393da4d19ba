//! Anonymizes Marathon's replies, with the same new names as the master's.

use super::anonymize::Anonymizer;
use crate::fault::Fault;
use crate::marathon::{Route, map_constraints};
use crate::schema::marathon::LabelMap;
use crate::shape::{Class, Compound, Shape};
use crate::walk::{Policy, rewrite};
use crate::wire::Deferred;
use crate::wire::json::parse;
use model::cluster::GPU_LABEL;
use serde_json::json;
use std::borrow::Cow;

struct OfMarathon<'a, 'c>(&'a mut Anonymizer<'c>);

impl Anonymizer<'_> {
    pub fn rewrite_marathon(&mut self, route: Route, text: &str) -> Result<String, Fault> {
        rewrite(&mut OfMarathon(self), route.shape(), text)
    }
}

impl Policy for OfMarathon<'_, '_> {
    fn keeps(&self, class: Class) -> bool {
        self.0.keeps(class)
    }

    fn text<'s>(&mut self, shape: Shape, text: &'s str) -> Cow<'s, str> {
        self.0.text(shape, text)
    }

    fn replaces(&self, shape: Shape) -> bool {
        matches!(shape, Shape::Whole(Compound::Constraints, _) | Shape::Map(..))
    }

    fn replace(&mut self, shape: Shape, value: Deferred) -> Result<String, Fault> {
        if let Shape::Whole(..) = shape {
            return map_constraints(value.json()?, |constraint| self.0.app_constraint(constraint));
        }
        let mut labels: LabelMap = parse(value.json()?)?;
        labels.retain(|key, value| key == GPU_LABEL && matches!(value.as_deref(), Some("restricted" | "unrestricted")));
        Ok(json!(labels).to_string())
    }
}
