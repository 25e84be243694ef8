//! The game "On call", as plain state.

pub mod stories;
