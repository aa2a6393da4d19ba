//! The API's description, made from the queries' flags and the types of their answers.

use clap::{Arg, Command};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, SchemaGenerator};
use serde::Serialize;
use serde_json::{Map, Value, json};

#[derive(Serialize, JsonSchema)]
pub struct Failure {
    /// The cause, and what to do.
    pub error: String,
}

pub struct Description {
    schemas: SchemaGenerator,
    paths: Map<String, Value>,
}

impl Default for Description {
    fn default() -> Self {
        let settings = SchemaSettings::draft2020_12()
            .for_serialize()
            .with(|own| own.definitions_path = "/components/schemas".into());
        Self { schemas: settings.into_generator(), paths: Map::new() }
    }
}

impl Description {
    pub fn add<A: JsonSchema>(&mut self, name: &str, flags: Command) {
        let body = |description, schema| json!({"description": description, "content": {"application/json": {"schema": schema}}});
        let operation = json!({
            "operationId": name,
            "summary": flags.get_about().map(ToString::to_string).unwrap_or_default(),
            "parameters": flags.get_arguments().map(parameter).collect::<Value>(),
            "responses": {
                "200": body("The answer", self.schemas.subschema_for::<A>()),
                "default": body("Why there is no answer", self.schemas.subschema_for::<Failure>()),
            },
        });
        self.paths.insert(format!("/{name}"), json!({"get": operation}));
    }

    pub fn finish(&mut self, address: &str) -> Value {
        json!({
            "openapi": "3.1.0",
            "info": {"title": "offerscope", "version": env!("CARGO_PKG_VERSION")},
            "servers": [{"url": address}],
            "security": [{}, {"basic": []}],
            "paths": self.paths,
            "components": {
                "schemas": self.schemas.take_definitions(true),
                "securitySchemes": {"basic": {"type": "http", "scheme": "basic"}},
            },
        })
    }
}

fn parameter(flag: &Arg) -> Value {
    json!({
        "name": flag.get_long(),
        "in": "query",
        "description": flag.get_help().map(ToString::to_string).unwrap_or_default(),
        "required": flag.is_required_set(),
        "schema": {"type": if flag.get_action().takes_values() { "string" } else { "boolean" }},
    })
}
