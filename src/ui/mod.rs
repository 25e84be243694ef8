//! The app, without a host: its state, what changes it, and how it is drawn.
//!
//! Each group of modules uses only those before it.

// Drawing that knows nothing of the app.
pub mod widgets;
mod wording;

// What the screens share.
pub mod action;
pub mod assumptions;
pub mod canvas;
mod chat_list;
mod context;
pub mod controls;
mod cursor;
pub mod dialog;
mod document;
pub mod effect;
pub mod files;
pub mod input;
pub mod jobs;
mod message;
pub mod pane;
mod tabs;
mod transition;

// The screens. Each has its state and its update in `mod.rs`, and its drawing in `draw`.
mod board;
mod compare;
mod experiments;
pub mod explore;
mod game;
mod lesson;
mod runs;
mod setup;
mod why;

// The app, which holds the screens and hands each its actions; and the files that are made of it.
pub mod app;
pub mod export;

#[cfg(test)]
mod tests;
