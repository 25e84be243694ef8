//! Opening a lesson or an agenda that a user names.

use std::path::Path;
use std::sync::Arc;

use super::layers::open_layer;
use super::read::Disk;
use crate::base::text::did_you_mean;
use crate::base::work::finish;
use crate::base::{Error, Result};
use crate::lesson::{Lesson, LessonLoader, LessonOrAgenda, catalog};
use crate::terminal::threads;

/// A built-in lesson by its name, or else a lesson file, an agenda file or a folder.
pub fn open_material(name: &str) -> Result<LessonOrAgenda> {
    let is_built_in = catalog::find(name).is_some() || name == catalog::PATH;
    if !is_built_in && name != "-" && !Path::new(name).exists() {
        let near = did_you_mean(name, catalog::names());
        return Err(Error::new(format!("there is no lesson or file `{name}`"))
            .help(format!("{near}`agentboard learn --list` lists the lessons")));
    }
    let shelf = LessonLoader { files: &Disk, open_layer: &open_layer, work: &threads::in_long_steps() };
    finish(shelf.open(name))
}

pub fn open_lesson(name: &str) -> Result<Lesson> {
    match open_material(name)? {
        LessonOrAgenda::Lesson(lesson) => Ok(Arc::unwrap_or_clone(lesson)),
        LessonOrAgenda::Agenda(_) => Err(Error::new(format!("`{name}` is an agenda")).help("name one of its lessons")),
    }
}
