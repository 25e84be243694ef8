//! One module for each view: its state, and its `update`.

pub mod board;
pub mod compare;
pub mod document;
pub mod explore;
pub mod lesson;
mod limits;
pub mod rows;
pub mod runs;
pub mod setup;
pub mod why;
