//! Simulated runs: what they add up to, and the story of one.

pub mod file;
pub mod report;
pub mod story;
