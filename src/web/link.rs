//! A board as the end of an address: `#layer=support-desk&layer=react&set=safeguards.voters=3`.
//!
//! A board that presets and `set`s cannot give is written out whole, as `toml`, after a `sum` that shows whether all of
//! it has arrived.

use super::files::Files;
use super::messages::Link;
use crate::base::text::did_you_mean;
use crate::base::{Error, Result};
use crate::measure::layers::{NamedLayer, Recipe};
use crate::scenario::{Scenario, preset, write};
use crate::ui::app::{App, DEFAULT_LAYERS};

/// What the scenario inside a link is called.
const LINKED_FILE: &str = "link.toml";

/// What a link asks for.
pub struct Destination {
    pub recipe: Recipe,
    pub lesson: Option<String>,
}

pub fn opening() -> Recipe {
    Recipe::of(DEFAULT_LAYERS.into_iter().filter_map(preset::find).map(NamedLayer::Preset).collect())
}

pub fn read(link: &Link) -> Result<Destination> {
    let mut recipe = Recipe::default();
    let mut lesson = None;
    let mut sum = None;
    for (name, value) in link {
        match name.as_str() {
            "layer" => recipe.inputs.push(preset_named(value)?),
            "set" => recipe.sets.push(value.clone()),
            "lesson" => lesson = Some(value.clone()),
            "sum" => sum = Some(value),
            "toml" if sum.take().is_some_and(|sum| *sum != checksum(value)) => return Err(cut_short()),
            "toml" => recipe.inputs.push(Files::layer_of_text(LINKED_FILE, value)?),
            _ => {
                return Err(Error::new(format!("`{name}` is no part of a link"))
                    .help("a link holds layer, set, toml and lesson"));
            }
        }
    }
    if sum.is_some() {
        return Err(cut_short());
    }
    if recipe.inputs.is_empty() && recipe.sets.is_empty() {
        recipe = opening();
    }
    recipe.build()?;
    Ok(Destination { recipe, lesson })
}

/// The link to the user's own board, and to the lesson that is being played over it.
pub fn of(app: &App) -> Link {
    let document = app.own_document();
    let mut link = in_short(document.layers(), document.scenario()).unwrap_or_else(|| in_full(document.scenario()));
    link.extend(app.play().map(|play| ("lesson".into(), play.lesson.heading.name.clone())));
    link
}

/// The words of the command line that opens the board, if it needs no file.
fn in_short(layers: Recipe, scenario: &Scenario) -> Option<Link> {
    let mut words = shlex::split(&layers.command(scenario))?.into_iter().skip(1);
    let mut link = Link::new();
    while let Some(word) = words.next() {
        link.push(if word == "--set" { ("set".into(), words.next()?) } else { ("layer".into(), word) });
    }
    let reopened = read(&link).ok()?.recipe.build().ok()?;
    reopened.has_settings_of(scenario).then_some(link)
}

fn in_full(scenario: &Scenario) -> Link {
    let text = write::full(scenario);
    vec![("sum".into(), checksum(&text)), ("toml".into(), text)]
}

fn checksum(text: &str) -> String {
    format!("{:08x}", crc32fast::hash(text.as_bytes()))
}

fn cut_short() -> Error {
    Error::new("part of it is missing or changed").help("copy the whole link again")
}

fn preset_named(name: &str) -> Result<NamedLayer> {
    preset::find(name).map(NamedLayer::Preset).ok_or_else(|| {
        let near = did_you_mean(name, preset::all().iter().map(|preset| preset.name));
        Error::new(format!("there is no preset `{name}`")).help(format!("{near}check that the link is whole"))
    })
}
