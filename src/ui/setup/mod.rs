//! The Setup view: every key of the scenario, and its list of steps.

pub mod controls;
mod draw;
mod range;
pub mod step_keys;
mod wording;

pub use draw::{about, draw};

pub use range::enter_range;

use super::action::{Action, Cursor, SetupAction, View};
use super::context::UpdateContext;
use super::cursor::stepped;
use super::dialog::{Dialog, Picker, PickerItem};
use crate::analysis::lever::Lever;
use crate::base::Result;
use crate::scenario::{Check, Field, Key, KeyScope, Name, Scenario, Section, Step, Steps, Value, ValueKind, fields};

/// The tables that follow the steps. Each is folded until it is opened.
const SECTIONS: [Section; 12] = [
    Section::Task,
    Section::Branches,
    Section::Strategy,
    Section::Safeguards,
    Section::WholeRun,
    Section::Objective,
    Section::Prices,
    Section::Models,
    Section::Available,
    Section::Known,
    Section::Assumptions,
    Section::MeasuredWith,
];

const SELECT_A_STEP: &str = "Select a step first. a adds one.";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SetupRow {
    Heading(Section),
    Key(Key),
    Step(usize),
    Model(Name),
    /// Whether there is a `[measured_with]`.
    Measured,
}

impl SetupRow {
    /// The table that the row stands under.
    fn section(self) -> Option<Section> {
        match self {
            Self::Heading(section) => Some(section),
            Self::Model(_) => Some(Section::Models),
            Self::Key(key) if key.is(&fields::NEW_MODEL) => Some(Section::Models),
            Self::Key(key) if key.is(&fields::NEW_BRANCH) => Some(Section::Branches),
            Self::Key(Key { scope: KeyScope::MeasuredWith, .. }) | Self::Measured => Some(Section::MeasuredWith),
            Self::Key(key) if key.entry().is_none() => Some(key.field.section),
            Self::Key(_) | Self::Step(_) => None,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct SetupView {
    pub cursor: usize,
    open_sections: Vec<Section>,
    /// The step whose keys are on show.
    open_step: Option<usize>,
    /// The model whose keys are on show.
    open_model: Option<Name>,
    /// The key that was last searched for, which is on show even where it does not apply.
    found: Option<Key>,
}

/// The steps as a list. A count is one entry that repeats.
fn listed_steps(scenario: &Scenario) -> Vec<Step> {
    match &scenario.task.steps {
        Steps::Count(count) => vec![Step { repeat: (*count > 1).then_some(*count), ..Step::default() }],
        listed => listed.list().to_vec(),
    }
}

/// Sets a key, even a locked one, so that it can be readied for when it unlocks.
fn set_key(key: Key, value: Value, context: &mut UpdateContext) {
    context.try_commit(key.with(context.scenario(), value), Some(Lever::Key(key)));
}

/// Whether Enter asks for the key's value, where otherwise it takes the next setting.
fn is_typed(key: Key) -> bool {
    Lever::Key(key).is_number() || key.field.kind == ValueKind::Branches
}

/// Says so where the key restates what a step was measured with.
fn note_restating(key: Key, context: &mut UpdateContext) {
    if let Some(trial) = key.trial_key(context.scenario()) {
        context.say(format!("This restates what was measured. To try a change, use {}.", trial.field.leaf()));
    }
}

fn remove(name: Name, removal: fn(&mut Scenario, Name) -> Result<()>, context: &mut UpdateContext) {
    let mut scenario = context.scenario().clone();
    match removal(&mut scenario, name) {
        Ok(()) => {
            context.document.commit(scenario, None);
            context.say(format!("Deleted {name}. u brings it back."));
        }
        Err(error) => context.requests.show_error(&error),
    }
}

/// Opens a picker of every key, with those of the selected step or else the first, and the rows that add a name.
fn find(step: Option<usize>, context: &mut UpdateContext) {
    let scenario = context.scenario();
    let mut keys = Key::all(scenario);
    keys.extend([&fields::NEW_BRANCH, &fields::NEW_MODEL].map(Key::from));
    if !scenario.task.steps.list().is_empty() {
        keys.extend(Field::of_steps().map(|field| Key::of_entry(step.unwrap_or(0), field)));
    }
    let item = |key: Key| {
        let about = format!("{}. {}", wording::key_label(key), key.field.help);
        PickerItem::new(key.name(scenario), about, Action::Setup(SetupAction::GoTo(key)))
    };
    let picker = Picker::new("Find a setting", keys.into_iter().map(item).collect(), None);
    context.requests.open(Dialog::Picker(picker));
}

impl SetupView {
    pub fn rows(&self, scenario: &Scenario) -> Vec<SetupRow> {
        let is_shown = |key: &Key| self.found == Some(*key) || key.is_in_sight(scenario);
        let keys_of =
            |section: Section| Key::in_section(section, scenario).into_iter().filter(is_shown).map(SetupRow::Key);
        let mut rows: Vec<_> = keys_of(Section::Top).collect();
        rows.push(SetupRow::Heading(Section::Step));
        for entry in 0..scenario.task.steps.list().len() {
            rows.push(SetupRow::Step(entry));
            if self.open_step == Some(entry) {
                let mut keys = step_keys::shown(entry, scenario);
                let found = self.found.filter(|key| key.entry() == Some(entry) && !keys.contains(key));
                keys.extend(found);
                rows.extend(keys.into_iter().map(SetupRow::Key));
            }
        }
        for section in SECTIONS {
            rows.push(SetupRow::Heading(section));
            match section {
                _ if !self.is_open(section) => {}
                Section::MeasuredWith => rows.extend([SetupRow::Measured].into_iter().chain(keys_of(section))),
                Section::Models => rows.extend(self.model_rows(scenario)),
                Section::Branches => rows.extend(keys_of(section).chain([SetupRow::Key((&fields::NEW_BRANCH).into())])),
                _ => rows.extend(keys_of(section)),
            }
        }
        rows
    }

    fn is_open(&self, section: Section) -> bool {
        self.open_sections.contains(&section)
    }

    fn model_rows(&self, scenario: &Scenario) -> Vec<SetupRow> {
        let mut rows = Vec::new();
        for name in scenario.models.names() {
            rows.push(SetupRow::Model(name));
            if self.open_model == Some(name) {
                rows.extend(Section::Models.fields().map(|field| SetupRow::Key(Key::of_model(name, field))));
            }
        }
        rows.push(SetupRow::Key((&fields::NEW_MODEL).into()));
        rows
    }

    pub fn update(&mut self, action: SetupAction, context: &mut UpdateContext) {
        let rows = self.rows(context.scenario());
        let cursor_before = self.cursor;
        let row = rows[self.cursor.min(rows.len() - 1)];
        let step = match row {
            SetupRow::Step(step) => Some(step),
            SetupRow::Key(key) => key.entry(),
            _ => None,
        };
        match (action, step) {
            (SetupAction::Cursor(Cursor::Down(by)), _) => {
                self.cursor = stepped(self.cursor, by, rows.len());
                context.document.end_move();
            }
            (SetupAction::Cursor(Cursor::To(place)), _) if place != self.cursor => self.cursor = place,
            (SetupAction::Cursor(Cursor::To(_) | Cursor::Enter), _) => self.enter(row, context),
            (SetupAction::Cursor(Cursor::Right(by)), _) => self.nudge(row, by, context),
            (SetupAction::Cursor(Cursor::Back), _) => match self.close(row) {
                Some(closed) => self.select(closed, context),
                None => context.requests.then(Action::Show(View::Board)),
            },
            (SetupAction::Find, step) => find(step, context),
            (SetupAction::GoTo(key), _) => {
                self.go_to(key, context);
                context.requests.then(Action::Show(View::Setup));
            }
            (SetupAction::Restore, _) => {
                if let SetupRow::Key(key) = row
                    && let Err(error) = context.document.restore(key)
                {
                    context.requests.show_error(&error);
                }
            }
            (SetupAction::AskForRange, _) => match row {
                SetupRow::Key(key) => range::ask(key, context),
                SetupRow::Step(entry) => range::ask(Key::of_entry(entry, &fields::STEP_ACCURACY), context),
                _ => context.say("Select a key that holds a number, and = gives it a range."),
            },
            (SetupAction::AddStep, after) => match row.section() {
                Some(Section::Models) => self.add_named((&fields::NEW_MODEL).into(), context),
                Some(Section::Branches) => self.add_named((&fields::NEW_BRANCH).into(), context),
                _ => self.add_step(after, context),
            },
            (SetupAction::DeleteStep, None) => match row {
                SetupRow::Model(name) | SetupRow::Key(Key { scope: KeyScope::Model(name), .. }) => {
                    remove(name, Scenario::remove_model, context);
                }
                SetupRow::Key(Key { scope: KeyScope::Branch(name), .. }) => {
                    remove(name, Scenario::remove_branch, context)
                }
                _ => context.say(SELECT_A_STEP),
            },
            (SetupAction::DeleteStep, Some(step)) => self.delete_step(step, context),
            (SetupAction::MoveStep(by), Some(step)) => {
                let mut list = listed_steps(context.scenario());
                let place = stepped(step, by, list.len());
                list.swap(step, place);
                self.commit_steps(list, place, context);
            }
            (SetupAction::ToggleCheck, Some(step)) => {
                let mut list = listed_steps(context.scenario());
                list[step].check = list[step].check.is_none().then(Check::gate);
                self.commit_steps(list, step, context);
            }
            (_, None) => context.say(SELECT_A_STEP),
        }
        // A change under `[measured_with]` can bring assumptions into sight above it.
        if matches!(row, SetupRow::Key(_)) && self.cursor == cursor_before {
            self.select(row, context);
        }
    }

    fn enter(&mut self, row: SetupRow, context: &mut UpdateContext) {
        match row {
            SetupRow::Key(key) if is_typed(key) => context.ask_for_value(key),
            SetupRow::Key(key) => {
                note_restating(key, context);
                context.edit_lever(&Lever::Key(key));
            }
            SetupRow::Model(name) => self.fold_model(name, self.open_model != Some(name), context),
            SetupRow::Step(step) => self.fold(step, self.open_step != Some(step), context),
            SetupRow::Measured => {
                let mut scenario = context.scenario().clone();
                scenario.measured_with = scenario.measured_with.xor(Some(scenario.strategy));
                scenario.measured_usage = false;
                context.document.commit(scenario, None);
            }
            SetupRow::Heading(section) => self.fold_section(section, !self.is_open(section)),
        }
    }

    fn nudge(&mut self, row: SetupRow, by: isize, context: &mut UpdateContext) {
        match row {
            SetupRow::Key(key) => {
                let present = key.effective(context.scenario());
                // At the end of its range, an inherited value stays inherited.
                if let Some(next) = Lever::Key(key).nudged(context.scenario(), by).filter(|next| *next != present) {
                    note_restating(key, context);
                    set_key(key, next, context);
                }
            }
            SetupRow::Model(name) => self.fold_model(name, by > 0, context),
            SetupRow::Step(step) => self.fold(step, by > 0, context),
            SetupRow::Heading(section) => self.fold_section(section, by > 0),
            SetupRow::Measured => self.enter(row, context),
        }
    }

    fn fold_section(&mut self, section: Section, open: bool) {
        self.open_sections.retain(|own| *own != section);
        if open && SECTIONS.contains(&section) {
            self.open_sections.push(section);
        }
    }

    fn fold(&mut self, step: usize, open: bool, context: &UpdateContext) {
        self.open_step = open.then_some(step);
        self.select(SetupRow::Step(step), context);
    }

    fn fold_model(&mut self, name: Name, open: bool, context: &UpdateContext) {
        self.open_model = open.then_some(name);
        self.select(SetupRow::Model(name), context);
    }

    /// Closes the open model, or else the open step, or else the table of the selected row. Returns what it closed.
    fn close(&mut self, selected: SetupRow) -> Option<SetupRow> {
        let model = self.open_model.take().filter(|_| self.is_open(Section::Models));
        model.map(SetupRow::Model).or_else(|| self.open_step.take().map(SetupRow::Step)).or_else(|| {
            let section = selected.section().filter(|section| self.is_open(*section))?;
            self.fold_section(section, false);
            Some(SetupRow::Heading(section))
        })
    }

    /// Asks for the name of a new model or branch. It comes to stand where the cursor is put.
    fn add_named(&mut self, key: Key, context: &mut UpdateContext) {
        self.go_to(key, context);
        context.ask_for_value(key);
    }

    fn select(&mut self, row: SetupRow, context: &UpdateContext) {
        if let Some(place) = self.rows(context.scenario()).iter().position(|own| *own == row) {
            self.cursor = place;
        }
    }

    fn go_to(&mut self, key: Key, context: &UpdateContext) {
        self.found = Some(key);
        if let Some(section) = SetupRow::Key(key).section() {
            self.fold_section(section, true);
        }
        self.open_step = key.entry();
        self.open_model = if let KeyScope::Model(name) = key.scope { Some(name) } else { None };
        self.select(SetupRow::Key(key), context);
    }

    /// Commits a list of steps, and selects one of them. Returns whether the list was allowed.
    fn commit_steps(&mut self, list: Vec<Step>, selected: usize, context: &mut UpdateContext) -> bool {
        let mut scenario = context.scenario().clone();
        let checked = Steps::from_list(list).and_then(|steps| {
            scenario.task.steps = steps;
            scenario.check()
        });
        if let Err(error) = checked {
            context.requests.show_error(&error);
            return false;
        }
        context.document.commit(scenario, None);
        self.fold(selected, false, context);
        true
    }

    fn add_step(&mut self, after: Option<usize>, context: &mut UpdateContext) {
        let mut list = listed_steps(context.scenario());
        let place = after.map_or(list.len(), |after| after + 1);
        // A step that is added after one of a branch is most likely of that branch too.
        let branches = after.map_or_else(Vec::new, |after| list[after].branches.clone());
        list.insert(place, Step { branches, ..Step::default() });
        if self.commit_steps(list, place, context) {
            let name = Key::of_entry(place, &fields::STEP_NAME);
            self.go_to(name, context);
            context.ask_for_value(name);
        }
    }

    fn delete_step(&mut self, step: usize, context: &mut UpdateContext) {
        let name = context.scenario().task.steps.label(step);
        let mut list = listed_steps(context.scenario());
        list.remove(step);
        let selected = step.min(list.len().saturating_sub(1));
        if self.commit_steps(list, selected, context) {
            context.say(format!("Deleted {name}. u brings it back."));
        }
    }
}
