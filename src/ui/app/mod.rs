//! The app: it holds the screens and what they share, and hands each screen its actions.
//!
//! Input becomes an `Action`. [`App::update`] does it, and returns the effects that a host is to run. Their
//! results come back as further actions.

pub mod bindings;
mod boards;
#[cfg_attr(not(target_family = "wasm"), allow(dead_code, reason = "only the page keeps bookmarks"))]
pub mod bookmark;
mod calibration;
mod controls;
mod document_actions;
mod draw;
mod experiments;
mod footer;
mod game;
mod glossary;
pub mod keys;
mod lessons;
mod motion;
mod notes;
mod picture;
mod state;
mod update;

pub use state::App;

/// The presets that the board opens on where the user names no layer.
pub const DEFAULT_LAYERS: [&str; 2] = ["support-desk", "react"];

/// The answer to a key that would show a figure while the figures are hidden.
const GUESS_FIRST: &str = "That would give the answer away. Guess first.";
