//! From recorded runs to answers and scenarios.
//!
//! `input` turns bytes into records. `results` and `traces` turn records into the table of `runs`, on which `fit`,
//! `import` and `ab` work. `layers` lets any such file, or a `step_table`, stand where a scenario can.

pub mod ab;
pub mod fit;
pub mod flags;
pub mod import;
pub mod input;
pub mod layers;
pub mod note;
pub mod observe;
pub mod recorded;
pub mod replay;
pub mod results;
pub mod runs;
mod step_table;
pub mod traces;
