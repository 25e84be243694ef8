//! The table of fields: one constant for each key of a scenario, in one file for each section.
//!
//! The board's rows, `--set`, sweeps, the search, saving, error hints and the reference page all read this table.
//! To add a key, write its row with `Field::added_in_3`, and name it in its file's `ROWS`. `Field::new` is for the
//! rows of format version 1, and `Field::added` for those of version 2.

/// Where a row's value is stored, such as `stored_in!(Strategy.parts)`.
macro_rules! stored_in {
    ($owner:ident $(.$path:ident)+) => {{
        use crate::scenario::field::{Accessor, Storage};
        use crate::scenario::value::Stored;
        Storage::$owner(Accessor { get: |owner| owner$(.$path)+.value(), set: |owner, value| owner$(.$path)+.store(value) })
    }};
}

mod assumptions;
mod available;
pub mod evidence;
mod kinds;
pub mod literature;
mod measured_with;
mod models;
mod objective;
mod of_settings;
mod prices;
mod safeguards;
mod step;
mod strategy;
mod task;
mod top;
mod whole_run;

pub use assumptions::*;
pub use available::*;
pub use models::*;
pub use objective::*;
pub use of_settings::*;
pub use prices::*;
pub use safeguards::*;
pub use step::*;
pub use strategy::*;
pub use task::*;
pub use top::*;
pub use whole_run::*;

use super::field::Field;
use super::section::Section;

pub(super) fn rows(section: Section) -> &'static [&'static Field] {
    match section {
        Section::Top => top::ROWS,
        Section::Task => task::ROWS,
        Section::Step => step::ROWS,
        Section::Strategy => strategy::ROWS,
        Section::Safeguards => safeguards::ROWS,
        Section::WholeRun => whole_run::ROWS,
        Section::Objective => objective::ROWS,
        Section::Prices => prices::ROWS,
        Section::Assumptions => assumptions::ROWS,
        Section::Available => available::ROWS,
        Section::Known => available::KNOWN_ROWS,
        Section::Branches => models::BRANCH_ROWS,
        Section::StepOn => models::STEP_ON_ROWS,
        Section::Models => models::MODEL_ROWS,
        Section::MeasuredWith => measured_with::ROWS,
    }
}
