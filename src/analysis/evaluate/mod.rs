//! One design's figures, the defaults that they depend on, and the limits that they must meet.

pub mod defaults;
pub mod defaults_report;
pub mod observed;
pub mod percentiles;
pub mod percentiles_report;
pub mod report;
pub mod requirement;
