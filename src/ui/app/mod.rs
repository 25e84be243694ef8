//! The app, without a screen or a host.
//!
//! Input becomes an [`Action`]. [`App::update`] does it, and returns the [`Effect`]s that a host is to run. Their
//! results come back as further actions.

pub mod bindings;
mod calibration;
mod document_actions;
mod draw;
mod glossary;
pub mod keys;
mod lessons;
mod motion;
mod picture;
mod state;
mod update;

pub use state::App;
