//! What Setup's rows are called, and the line that explains each.

use super::SetupRow;
use crate::analysis::explain::inputs::InputSource;
use crate::scenario::{Key, KeyScope, Scenario, Section, ValueKind, fields};
use crate::ui::canvas::width;
use crate::ui::wording::key_help;

/// A text longer than this may not fit in its row, so it is given whole under the pane.
const SHORT_TEXT: u16 = 18;
const STEP_KEYS: &str = "a adds a step, d deletes one, K and J move it, k gives it a check.";
const MODEL_KEYS: &str = "Enter shows a model's settings. a adds a model, and d deletes one of your own.";
const BRANCH_KEYS: &str = "Kinds of request, each with its own path through the steps. a adds one, d deletes one.";
const MEASURED: &str =
    "The design that your accuracies were measured on. Its effects are divided out. Enter turns it on or off.";

/// What a table is called, and what it holds.
pub fn title_and_summary(section: Section) -> (&'static str, &'static str) {
    match section {
        Section::Top | Section::Task => ("The whole task", "tools, tokens and time"),
        Section::Step | Section::StepOn => ("Steps", "chance that each is right"),
        Section::Branches => ("Branches", "kinds of request"),
        Section::Strategy => ("Strategy", "the levers of the board"),
        Section::Safeguards => ("Safeguards", "checks, votes and retries"),
        Section::WholeRun => ("Final check", "a test of the last answer"),
        Section::Objective => ("What counts", "what a right answer is worth"),
        Section::Prices => ("Prices", "of tokens and of waiting"),
        Section::Models => ("Models", "small, large and your own"),
        Section::Available => ("What you have", "what advice may count on"),
        Section::Known => ("What you know", "which numbers are real"),
        Section::Assumptions => ("Assumptions", "how much each lever does"),
        Section::MeasuredWith => ("How you measured", "the design behind your numbers"),
    }
}

/// What a key is called under its table, step or model.
pub fn key_label(key: Key) -> String {
    let mut letters = key.field.label.chars();
    let label: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    match key.scope {
        KeyScope::Branch(name) => name.to_string(),
        KeyScope::StepOn(_, model) => format!("{label} on {model}"),
        _ => label,
    }
}

/// Whether the row asks for the name of a new model or branch, and holds no value.
pub fn adds_name(key: Key) -> bool {
    key.is(&fields::NEW_MODEL) || key.is(&fields::NEW_BRANCH)
}

/// The line that explains the selected row.
pub fn explanation(row: SetupRow, scenario: &Scenario) -> String {
    match row {
        SetupRow::Key(key) if adds_name(key) => format!("{} Enter asks for it.", key.field.help),
        SetupRow::Key(key) if key.is(&fields::NAME) && width(&scenario.name) <= SHORT_TEXT => {
            format!("{} t picks another task, or a blank one.", key.field.help)
        }
        SetupRow::Key(key) if key.trial_key(scenario).is_some() => {
            let leaf = key.field.leaf();
            format!(
                "The {leaf} that this step's figures were measured with. To try another, change “{} to try”.",
                key_label(key)
            )
        }
        SetupRow::Model(_) | SetupRow::Heading(Section::Models) => MODEL_KEYS.into(),
        SetupRow::Heading(Section::Branches) => BRANCH_KEYS.into(),
        SetupRow::Key(key)
            if key.field.kind == ValueKind::Text && width(&key.get(scenario).to_string()) > SHORT_TEXT =>
        {
            key.get(scenario).to_string()
        }
        SetupRow::Key(key) => {
            let help = format!("{} ({})", key_help(key, scenario).trim(), key.field.kind.describe());
            let idle_range = key.idle_range_note(scenario).map(|note| format!("{note}."));
            let note = idle_range.or_else(|| InputSource::of(key, scenario)?.citation());
            [help].into_iter().chain(note).collect::<Vec<_>>().join(" ")
        }
        SetupRow::Step(_) => format!("Enter shows the step's accuracy and other settings. {STEP_KEYS}"),
        SetupRow::Heading(Section::Step) => STEP_KEYS.into(),
        SetupRow::Heading(Section::Assumptions) => {
            "How large each lever's effect is. E switches between textbook values and calibrated ones.".into()
        }
        SetupRow::Heading(_) => "Enter opens or closes these settings. / finds any setting.".into(),
        SetupRow::Measured => MEASURED.into(),
    }
}
