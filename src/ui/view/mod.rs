//! Pure drawing: the app in, cells out. There is one file for each pane.

mod ab;
mod about;
mod badge;
mod board;
mod brief;
mod chain;
mod compare;
mod curve;
mod dialog;
pub mod explore;
pub mod export;
mod frame;
mod guesses;
pub mod handout;
mod lesson;
mod levers;
mod link;
mod matrix;
mod outcomes;
mod placeholders;
mod runs;
mod settings;
mod setup;
mod surface;
mod why;
pub mod widgets;

pub use frame::{ClickMap, draw};
pub use widgets::picture;
pub use widgets::theme::{Palette, Theme};
