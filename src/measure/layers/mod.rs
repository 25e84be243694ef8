//! Files as layers of a scenario, and the recipe that builds a scenario from its layers.

mod fitted;
mod imported;
mod paired;
pub mod read;
pub mod recipe;
pub mod replaced;

pub use read::Loaded;
pub use recipe::{NamedLayer, Recipe};
