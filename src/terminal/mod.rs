//! The host on a desktop: the terminal, signals, threads and files.

#![allow(
    clippy::disallowed_macros,
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "only the core may not"
)]

pub mod background;
pub mod basic_colors;
mod escape;
pub mod event;
pub mod exit_message;
pub mod files;
pub mod host;
mod input;
pub mod look;
mod main_loop;
mod screen;
pub mod threads;
mod worker;

pub use main_loop::run;
