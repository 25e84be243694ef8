//! The errors for keys that do not exist, with the nearest that do.

use super::field::Field;
use super::ranges::RANGES;
use super::section::{MEASURED_WITH, Section};
use super::sources_table::SOURCES;
use crate::base::error::Error;
use crate::base::text::{did_you_mean, one_of};

pub(super) fn unknown_in_step(key: &str) -> Error {
    if key == "instead" {
        return Error::new("a step's `instead` is a table, not a value")
            .help("write instead = { model = \"large\" }, or instead = { inference = \"thinking\" }");
    }
    let typed_inside_check = key.starts_with("check.");
    let siblings = Field::of_steps().filter(|field| field.is_inside_check() == typed_inside_check);
    let mut allowed: Vec<_> = siblings.map(Field::name_in_step).collect();
    if !typed_inside_check {
        allowed.push("on.MODEL".into());
    }
    let near = did_you_mean(key, Field::of_steps().map(Field::name_in_step));
    Error::new(format!("a step has no key `{key}`")).help(format!("{near}allowed: {}", allowed.join(", ")))
}

/// For a key of a model, or of a step's `on.MODEL`.
pub(super) fn unknown_in_section(key: &str, section: Section) -> Error {
    let owner = if section == Section::Models { "a model" } else { "a step's `on.MODEL`" };
    let allowed: Vec<_> = section.fields().map(Field::leaf).collect();
    Error::new(format!("{owner} has no key `{key}`")).help(one_of(key, &allowed))
}

/// Every key outside the list of steps, and every table that holds one.
pub(super) fn known_paths() -> Vec<String> {
    let top_level = Field::top_level().map(|field| field.key.to_owned());
    let measured = Section::Strategy.fields().chain(Section::MeasuredWith.fields());
    let measured = measured.map(|field| format!("{MEASURED_WITH}.{}", field.leaf()));
    let mut paths = vec!["version".to_owned()];
    for key in top_level
        .chain(measured)
        .chain([Section::Step, Section::Branches, Section::Models].map(|table| table.name().into()))
        .chain([RANGES.into(), SOURCES.into()])
    {
        let tables = key.match_indices('.').map(|(dot, _)| &key[..dot]);
        for path in tables.chain([key.as_str()]) {
            if !paths.iter().any(|known| known == path) {
                paths.push(path.to_owned());
            }
        }
    }
    paths
}

pub(super) fn unknown(key: &str) -> Error {
    if key == Section::Models.name() {
        return Error::new("`models` is a table, not a value")
            .help("choose a model with strategy.model, or describe one: models.NAME.error_factor");
    }
    if key == RANGES || key.starts_with("ranges.") {
        return Error::new("a range is two numbers").help(
            "in a file, write \"task.spread\" = [1, 7] under [ranges]; after --set, 'ranges.task.spread=[1, 7]'",
        );
    }
    if key == SOURCES {
        return Error::new("`sources` is a table, not a value")
            .help("write [sources], then measured = [\"task.accuracy=0.9\"]");
    }
    if key == Section::Branches.name() {
        return Error::new("`task.branches` is a table, not a value")
            .help("give each branch a weight: task.branches = { faq = 70, refund = 30 }");
    }
    let paths = known_paths();
    let children = |table: &str| -> Vec<&str> {
        let split = paths.iter().map(|path| path.rsplit_once('.').unwrap_or(("", path)));
        split.filter(|(parent, _)| *parent == table).map(|(_, leaf)| leaf).collect()
    };
    if !key.is_empty() && !children(key).is_empty() {
        return Error::new(format!("`{key}` is a table, not a value"))
            .help(format!("its keys: {}", children(key).join(", ")));
    }
    let mut tables_innermost_first = key.rmatch_indices('.').map(|(dot, _)| &key[..dot]);
    let table = tables_innermost_first.find(|table| !children(table).is_empty()).unwrap_or("");
    let place = if table.is_empty() { "at the top".into() } else { format!("in [{table}]") };
    let near = did_you_mean(key, paths.iter().filter(|path| *path != key));
    Error::new(format!("unknown key `{key}`")).help(format!("{near}allowed {place}: {}", children(table).join(", ")))
}
