//! The app, without a host: its state, what changes it, and how it is drawn.

pub mod app;
pub mod view;
