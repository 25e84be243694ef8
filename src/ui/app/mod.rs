//! The app, without a screen or a host.
//!
//! Input becomes an [`Action`]. [`App::update`] does it, and returns the [`Effect`]s that a host is to run. Their
//! results come back as further actions.

pub mod action;
pub mod bindings;
mod context;
mod course;
mod cursor;
pub mod dialog;
mod document;
pub mod effect;
mod files;
pub mod flow;
pub mod glide;
mod glossary;
mod history;
pub mod input;
pub mod jobs;
pub mod keys;
mod motion;
pub mod picture;
mod playing;
mod state;
mod switch;
#[cfg(test)]
pub mod tests;
mod update;
pub mod views;

pub use action::Action;
pub use context::Tone;
pub use effect::Effect;
pub use files::EXPORTS;
pub use state::App;
