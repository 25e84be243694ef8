//! The scenario file as a JSON Schema, made from the table of fields.

use serde_json::{Map, Value as Json, json};

use super::field::Field;
use super::fields;
use super::key::Key;
use super::kind::{EVERY, EVERY_WORDS, NumberForm, NumberRange, ValueKind};
use super::layer::VERSION;
use super::observed::OBSERVED;
use super::ranges::RANGES;
use super::section::Section;
use super::sources_table::{SOURCES, list_names};
use super::value::Value;
use crate::base::document::object;

/// "94%" or "47/50".
const SHARE_IN_WORDS: &str = r"^\s*(\d+(\.\d+)?\s*%|\d+\s*/\s*\d+)\s*$";

fn number(range: NumberRange) -> Json {
    let top = if range.excludes_max { "exclusiveMaximum" } else { "maximum" };
    match range.form {
        NumberForm::Whole => json!({"type": "integer", "minimum": range.min as u64, top: range.max as u64}),
        NumberForm::Real => json!({"type": "number", "minimum": range.min, top: range.max}),
        NumberForm::Share => {
            json!({"type": ["number", "string"], "minimum": range.min, top: range.max, "pattern": SHARE_IN_WORDS})
        }
    }
}

fn of_kind(kind: ValueKind) -> Json {
    match kind {
        ValueKind::Text => json!({"type": "string"}),
        ValueKind::Flag => json!({"type": "boolean"}),
        ValueKind::Choice(words) => json!({"enum": words}),
        ValueKind::Number(range) => number(range),
        ValueKind::Every => json!({"anyOf": [number(EVERY), {"enum": EVERY_WORDS}]}),
        ValueKind::Model | ValueKind::ModelOrNone => {
            json!({"type": "string", "examples": kind.stops().iter().map(Value::to_string).collect::<Vec<_>>()})
        }
        ValueKind::Branches => json!({"type": ["string", "array"], "items": {"type": "string"}}),
    }
}

fn of_field(field: &Field, default: Value) -> Json {
    let mut schema = of_kind(field.kind);
    schema["description"] = field.help.into();
    match default {
        Value::Flag(flag) => schema["default"] = flag.into(),
        Value::Whole(whole) => schema["default"] = whole.into(),
        Value::Word(word) => schema["default"] = word.into(),
        other => other.number().into_iter().for_each(|number| schema["default"] = number.into()),
    }
    schema
}

/// A table that allows only the keys that are then put in it.
fn table() -> Json {
    json!({"type": "object", "properties": Map::new(), "additionalProperties": false})
}

/// Puts a key in a table, and makes the tables on the way to it.
fn put(parent: &mut Json, dotted: &str, schema: Json) {
    let Some((first, rest)) = dotted.split_once('.') else {
        parent["properties"][dotted] = schema;
        return;
    };
    let inner = &mut parent["properties"][first];
    if inner.is_null() {
        *inner = table();
    }
    put(inner, rest, schema);
}

/// A table of these rows, which have no default of their own there.
fn table_of(fields: impl Iterator<Item = &'static Field>) -> Json {
    let mut schema = table();
    fields.for_each(|field| put(&mut schema, field.leaf(), of_field(field, Value::Unset)));
    schema
}

/// A table whose keys are names that the user chooses.
fn named(description: &str, each: Json) -> Json {
    json!({"type": "object", "description": description, "additionalProperties": each})
}

fn step() -> Json {
    let mut step = table();
    let mut check = table();
    check["type"] = json!(["object", "boolean"]);
    check["description"] = fields::STEP_CHECK.help.into();
    put(&mut step, fields::STEP_CHECK.leaf(), check);
    for field in Field::of_steps().filter(|field| *field != &fields::STEP_CHECK) {
        put(&mut step, &field.name_in_step(), of_field(field, Value::Unset));
    }
    put(&mut step, "on", named("The step as measured on other models.", table_of(Section::StepOn.fields())));
    step
}

pub fn json_schema() -> Json {
    let mut file = table();
    put(&mut file, "version", json!({"type": "integer", "minimum": 1, "maximum": VERSION}));
    for field in Field::top_level() {
        put(&mut file, field.key, of_field(field, Key::from(field).default_value()));
    }

    let steps = "The steps in order. A step takes from [task] what it leaves out.";
    put(
        &mut file,
        Section::Step.name(),
        json!({"type": "array", "description": steps, "minItems": 1, "items": step()}),
    );
    file["properties"]["task"]["not"] = json!({"required": ["steps", "step"]});
    let weight = json!({"type": ["number", "string"], "minimum": 0, "pattern": SHARE_IN_WORDS});
    put(&mut file, Section::Branches.name(), named("The kinds of request, each with its weight.", weight));
    put(
        &mut file,
        Section::Models.name(),
        named("The models that steps can run on.", table_of(Section::Models.fields())),
    );

    let mut measured_with = table_of(Section::Strategy.fields().chain(Section::MeasuredWith.fields()));
    measured_with["description"] = "The design that the accuracies were measured on.".into();
    put(&mut file, Section::MeasuredWith.name(), measured_with);
    let bounds =
        json!({"type": ["array", "object"], "minItems": 2, "maxItems": 2, "items": {"type": ["number", "string"]}});
    put(&mut file, RANGES, named("For each key, its lowest and highest believable value.", bounds));
    put(
        &mut file,
        OBSERVED,
        json!({"type": "object", "description": "What recorded runs showed. agentboard writes it."}),
    );
    for list in list_names() {
        put(&mut file, &format!("{SOURCES}.{list}"), json!({"type": "array", "items": {"type": "string"}}));
    }

    let heading = json!({"$schema": "http://json-schema.org/draft-07/schema#", "title": "An agentboard scenario"});
    object([heading, file])
}
