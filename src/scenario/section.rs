//! The TOML tables that a scenario's keys are grouped in.

use super::branches::BRANCHES;
use super::field::Field;
use super::fields;

/// The table that names the design on which accuracies were measured. It holds the keys of `Section::Strategy`.
pub const MEASURED_WITH: &str = "measured_with";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    /// The keys outside any table: `name` and `description`.
    Top,
    Task,
    Branches,
    Step,
    /// A step's measurements on one model.
    StepOn,
    Strategy,
    Safeguards,
    WholeRun,
    Objective,
    Prices,
    Assumptions,
    Models,
    Available,
    Known,
    /// The keys that `[measured_with]` has beside those of `Strategy`.
    MeasuredWith,
}

impl Section {
    /// Every section, in the order of a file.
    pub const ALL: [Self; 15] = [
        Self::Top,
        Self::Task,
        Self::Branches,
        Self::Step,
        Self::StepOn,
        Self::Strategy,
        Self::Safeguards,
        Self::WholeRun,
        Self::Objective,
        Self::Prices,
        Self::Assumptions,
        Self::Models,
        Self::Available,
        Self::Known,
        Self::MeasuredWith,
    ];

    /// The table's name in a file, such as "whole_run". It is empty for `Top`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Top => "",
            Self::Task => "task",
            Self::Branches => BRANCHES,
            Self::Step => "task.step",
            Self::StepOn => "task.step.*.on",
            Self::Strategy => "strategy",
            Self::Safeguards => "safeguards",
            Self::WholeRun => "whole_run",
            Self::Objective => "objective",
            Self::Prices => "prices",
            Self::Assumptions => "assumptions",
            Self::Models => "models",
            Self::Available => "available",
            Self::Known => "known",
            Self::MeasuredWith => MEASURED_WITH,
        }
    }

    /// The section with this name, for a name that a user wrote. It finds none of those that are keyed by names.
    pub fn find(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|section| section.name() == name && !section.is_named())
    }

    /// The section's rows, in the order of the table of fields.
    pub fn fields(self) -> impl Iterator<Item = &'static Field> + Clone {
        fields::rows(self).iter().copied()
    }

    /// The row with this key within the table.
    pub fn field(self, leaf: &str) -> Option<&'static Field> {
        self.fields().find(|field| field.leaf() == leaf)
    }

    /// Whether each of the section's keys holds the name of a model or a branch.
    pub fn is_named(self) -> bool {
        matches!(self, Self::Branches | Self::StepOn | Self::Models)
    }
}
