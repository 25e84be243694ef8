//! What a link asks for.

use std::sync::Arc;

use super::file::{LinkedFile, damaged, unpack};
use super::{AGENDA, DESIGN, END, FILE, LESSON_FILE, PRESET, SET, VERSION};
use crate::base::bookmark::Part;
use crate::base::text::{did_you_mean, listed};
use crate::base::{Error, Result};
use crate::scenario::{Preset, preset};
use crate::ui::app::App;
use crate::ui::app::bookmark::{LESSON, PAUSED_LESSON};

/// What a whole scenario inside a link is called.
const LINKED_SCENARIO: &str = "link.toml";

#[derive(Default)]
pub struct Destination {
    pub board: BoardSource,
    pub lesson_files: Vec<LinkedFile>,
    pub agenda: Option<String>,
    /// The one on show is last.
    pub lessons: Vec<LessonInLink>,
    pub screen: Vec<Part>,
    /// What the link cannot bring back in this browser.
    pub loss: Option<String>,
}

#[derive(Default)]
pub struct BoardSource {
    pub layers: Vec<LayerSource>,
    pub sets: Vec<String>,
    /// What is on the board, if the layers and sets may not give it.
    pub design: Option<LinkedFile>,
}

pub enum LayerSource {
    Preset(&'static Preset),
    File(LinkedFile),
}

pub struct LessonInLink {
    pub name: String,
    pub is_paused: bool,
    pub parts: Vec<Part>,
}

/// `stored` gives a file from the browser's storage by its key.
pub fn read(link: &[Part], private: &[Part], stored: impl Fn(&str) -> Option<Arc<[u8]>>) -> Result<Destination> {
    check_whole(link)?;
    let mut to = Destination::default();
    let mut missing_layers = Vec::new();
    let mut missing_lessons = Vec::new();
    let mut lacks_design = false;
    for part @ (name, text) in link.iter().chain(private) {
        match name.as_str() {
            "v" | "sum" | END => {}
            PRESET => to.board.layers.push(LayerSource::Preset(preset_named(text)?)),
            "toml" => to.board.layers.push(LayerSource::File(scenario_file(text.as_bytes()))),
            FILE => match LinkedFile::read(text, &stored)? {
                Ok(file) => to.board.layers.push(LayerSource::File(file)),
                Err(name) => missing_layers.push(name),
            },
            SET => to.board.sets.push(text.clone()),
            DESIGN if text.is_empty() => lacks_design = true,
            DESIGN => to.board.design = Some(scenario_file(&unpack(text)?)),
            LESSON_FILE => match LinkedFile::read(text, &stored)? {
                Ok(file) => to.lesson_files.push(file),
                Err(name) => missing_lessons.push(name),
            },
            AGENDA => to.agenda = Some(text.clone()),
            LESSON | PAUSED_LESSON => {
                to.lessons.push(LessonInLink { name: text.clone(), is_paused: name != LESSON, parts: Vec::new() });
            }
            _ if App::reads_lesson_part(name) => {
                let no_lesson =
                    || Error::new(format!("`{name}` belongs to a lesson")).help("put lesson=NAME before it");
                to.lessons.last_mut().ok_or_else(no_lesson)?.parts.push(part.clone());
            }
            _ if App::reads_screen_part(name) => to.screen.push(part.clone()),
            _ => {
                return Err(
                    Error::new(format!("`{name}` is no part of a link")).help("write layer, set, view, lesson or page")
                );
            }
        }
    }
    to.lessons.sort_by_key(|lesson| !lesson.is_paused);
    if !missing_layers.is_empty() {
        let absence = absence(&missing_layers);
        let design = to.board.design.ok_or_else(|| Error::new(&absence).help("drop it on the page"))?;
        to.board = BoardSource { layers: vec![LayerSource::File(design)], ..BoardSource::default() };
        to.loss = Some(format!("{absence}. Here is the board that was made from it, without its runs or comments."));
    } else if lacks_design && to.board.design.is_none() {
        to.loss = Some("The changes to this board were too large for its link. Here it is without them.".into());
    }
    if !missing_lessons.is_empty() {
        (to.agenda, to.lessons) = (None, Vec::new());
        to.loss = Some(format!("{}. Drop the lesson and its files on the page.", absence(&missing_lessons)));
    }
    Ok(to)
}

fn absence(names: &[String]) -> String {
    format!("Too large for a link, and not stored in this browser: {}", listed(names.iter().map(String::as_str)))
}

fn scenario_file(text: &[u8]) -> LinkedFile {
    LinkedFile::new(LINKED_SCENARIO.into(), text.into())
}

fn check_whole(link: &[Part]) -> Result<()> {
    let text_of = |wanted: &str| link.iter().find(|(name, _)| name == wanted).map(|(_, text)| text.as_str());
    // Earlier releases wrote a scenario out as `toml`, after its checksum.
    let checksum = text_of("toml").map(|text| format!("{:08x}", crc32fast::hash(text.as_bytes())));
    if text_of("sum").is_some_and(|sum| checksum.as_deref() != Some(sum)) {
        return Err(damaged());
    }
    match text_of(VERSION.0) {
        Some(_) if text_of(END).is_none() => Err(damaged()),
        Some(version) if version != VERSION.1 => {
            Err(Error::new("a later version of agentboard made it").help("open it in that version's page"))
        }
        _ => Ok(()),
    }
}

fn preset_named(name: &str) -> Result<&'static Preset> {
    preset::find(name).ok_or_else(|| {
        let near = did_you_mean(name, preset::all().iter().map(|preset| preset.name));
        Error::new(format!("there is no preset `{name}`")).help(format!("{near}check that the link is whole"))
    })
}
