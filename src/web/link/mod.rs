//! A bookmark as the end of an address: `#v=2&layer=support-desk&layer=react&set=safeguards.voters=3&view=why&end`.
//!
//! The page writes `v` first and `end` last, so a link that was cut short shows. One without `v` was typed by hand or
//! made by an earlier release, and is taken as it is. The board and its files are written here; the app adds the rest.

mod file;
mod read;
mod write;

pub use file::LinkedFile;
pub use read::{BoardSource, Destination, LayerSource, LessonInLink, read};
pub use write::{Sources, WrittenLink, write};

use crate::measure::layers::{NamedLayer, Recipe};
use crate::scenario::preset;
use crate::ui::app::DEFAULT_LAYERS;

const VERSION: (&str, &str) = ("v", "2");
const END: &str = "end";
const PRESET: &str = "layer";
const FILE: &str = "file";
const SET: &str = "set";
/// A whole scenario, packed, where the layers and sets may not give it. It is empty if it is too long to share.
const DESIGN: &str = "design";
const LESSON_FILE: &str = "lesson-file";
const AGENDA: &str = "agenda";

/// The board of an address with nothing in it.
pub fn opening() -> Recipe {
    Recipe::of(DEFAULT_LAYERS.into_iter().filter_map(preset::find).map(NamedLayer::Preset).collect())
}
