//! Files as layers of a scenario, and the recipe that builds a scenario from its layers.

pub mod fitted;
pub mod read;
pub mod recipe;
pub mod replaced;
pub mod stated;
pub mod steps;

pub use fitted::UNKNOWN_DESIGN;
pub use read::Loaded;
pub use recipe::{Input, Recipe};
