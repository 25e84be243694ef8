//! Reading and storing the value of a key.

use std::sync::LazyLock;

use super::field::Tag;
use super::field::WhenUnset;
use super::fields;
use super::key::{Key, KeyScope};
use super::kind::ValueKind;
use super::models::ModelProfile;
use super::name::{NONE, Name};
use super::section::Section;
use super::source::Source;
use super::steps::Step;
use super::types::{Inference, Scenario, Strategy};
use super::value::{Probability, Stored, Value};
use crate::base::error::{Error, Result};
use crate::base::number::round_significant;
use crate::base::text::normal;

impl Key {
    /// Reads and checks a value for this key. Where a key can be left out, nothing or "none" leaves it out.
    pub fn read(self, typed: &str) -> Result<Value> {
        let typed = typed.trim();
        let unquoted = ['"', '\''].iter().find_map(|&quote| typed.strip_prefix(quote)?.strip_suffix(quote));
        let typed = unquoted.unwrap_or(typed);
        let none_is_a_value = matches!(self.field.kind, ValueKind::Text | ValueKind::ModelOrNone);
        let clears = typed.is_empty() || (!none_is_a_value && normal(typed) == NONE);
        let can_be_left_out = self.step_choice().is_some() || self.field.inherits().is_some();
        if clears && can_be_left_out { Ok(Value::Unset) } else { self.field.kind.parse(typed) }
    }

    /// The value that the key itself has. For all steps, it is the first one's.
    pub fn get(self, scenario: &Scenario) -> Value {
        let step = || scenario.task.steps.list().get(self.entry().unwrap_or(0));
        let value = match self.scope {
            KeyScope::Top => Some(self.field.get(scenario)),
            KeyScope::MeasuredWith => scenario.measured_with.map(|with| self.get_measured(&with, scenario)),
            KeyScope::Step(_) => step().map(|step| self.field.get_in_step(step)),
            KeyScope::StepOn(_, model) => {
                step().and_then(|step| step.measured_on(model)).map(|measured| self.field.get_in_measured(measured))
            }
            KeyScope::Model(name) => Some(self.field.get_in_model(scenario.models.get(name))),
            KeyScope::Branch(name) => {
                let found = scenario.task.branch_shares().into_iter().find(|(own, _)| *own == name);
                found.map(|(_, share)| Value::Share(Probability::clamped(round_significant(share, 10))))
            }
        };
        value.unwrap_or(Value::Unset)
    }

    fn get_measured(self, with: &Strategy, scenario: &Scenario) -> Value {
        if self.field.section == Section::Strategy {
            self.field.get_in_strategy(with)
        } else {
            self.field.get(scenario)
        }
    }

    /// The value in force: the key's own, or the one that it inherits.
    pub fn effective(self, scenario: &Scenario) -> Value {
        let own = self.get(scenario);
        if own != Value::Unset {
            return own;
        }
        if self.scope == KeyScope::MeasuredWith {
            return self.get_measured(&Strategy::default(), scenario);
        }
        let entry = self.entry().unwrap_or(0);
        let step = scenario.task.steps.list().get(entry);
        let turns = step.and_then(Step::turns);
        match self.field.unset {
            WhenUnset::Is(value) => value.clone(),
            WhenUnset::Inherits(of_step) if of_step.of_step() => Self::of_entry(entry, of_step).effective(scenario),
            WhenUnset::Inherits(top_level) => top_level.get(scenario),
            _ if self.field == &fields::STEP_TURNS_P95 => turns.map(|turns| turns.p95).value(),
            _ if self.field == &fields::STEP_MAX_TURNS => turns.map(|turns| turns.most).value(),
            _ if self.field == &fields::STEP_INSTEAD_MODEL => {
                step.and_then(|step| step.model).unwrap_or(scenario.strategy.model).into()
            }
            _ if self.field == &fields::STEP_INSTEAD_INFERENCE => {
                let of_lever = Some(scenario.strategy.inference).filter(|lever| *lever != Inference::Mixed);
                step.and_then(|step| step.inference).or(of_lever).value()
            }
            // A check takes what it leaves out from `[safeguards]`. A step's own row has no value there.
            WhenUnset::Nothing => self.field.get(scenario),
        }
    }

    /// The key that holds the value in force: this one, or the one that it inherits from.
    pub fn holder(self, scenario: &Scenario) -> Self {
        let Some(entry) = self.entry().filter(|_| self.get(scenario) == Value::Unset) else { return self };
        match self.field.inherits() {
            Some(of_step) if of_step.of_step() => Self::of_entry(entry, of_step).holder(scenario),
            Some(top_level) => top_level.into(),
            None if self.field.section == Section::Safeguards => self.field.into(),
            None => self,
        }
    }

    /// What the key holds where no layer sets it.
    pub fn default_value(self) -> Value {
        static DEFAULTS: LazyLock<Scenario> = LazyLock::new(Scenario::default);
        match self.scope {
            KeyScope::Step(_) | KeyScope::StepOn(..) | KeyScope::Branch(_) => Value::Unset,
            KeyScope::Model(name) => self.field.get_in_model(&ModelProfile::default_of(name)),
            KeyScope::Top | KeyScope::MeasuredWith => self.field.get(&DEFAULTS),
        }
    }

    pub fn is_at_default(self, scenario: &Scenario) -> bool {
        self.get(scenario) == self.default_value()
    }

    /// Whether the key holds a number about the world, and not a name or a choice of design.
    pub fn is_input(self, scenario: &Scenario) -> bool {
        let is_choice =
            matches!(self.field.section, Section::Strategy | Section::Objective) || self.field.has(Tag::DesignChoice);
        !is_choice && self.field.kind.range().is_some() && self.effective(scenario).number().is_some()
    }

    /// The value with each name of a model or branch spelled as it was declared. An undeclared name is an error.
    pub fn as_declared(self, value: Value, scenario: &Scenario) -> Result<Value> {
        match (self.field.kind, value) {
            (ValueKind::ModelOrNone, Value::Word(NONE)) => Ok(Value::Word(NONE)),
            (kind, value) if kind.names_model() => match Name::from_value(value) {
                Some(name) => scenario.models.resolve(name).map(Value::from),
                None => Ok(Value::Unset),
            },
            (_, Value::Names(names)) => {
                let mut declared = Vec::new();
                for name in names {
                    let name = scenario.task.resolve_branch(name)?;
                    if !declared.contains(&name) {
                        declared.push(name);
                    }
                }
                Ok(Value::Names(declared))
            }
            (_, value) => Ok(value),
        }
    }

    /// Stores a value that `read` or the field's kind gave. After an error the scenario is as it was.
    pub fn set(self, scenario: &mut Scenario, value: Value) -> Result<()> {
        let value = self.as_declared(value, scenario)?;
        if !self.can_break_shape() {
            return self.store(scenario, value);
        }
        let steps_before = scenario.task.steps.clone();
        self.store(scenario, value)?;
        scenario.task.check_shape().map_err(|violation| {
            scenario.task.steps = steps_before;
            violation.error
        })
    }

    /// Whether a value that is in range can still break a rule between the steps' keys, or make a path too long.
    pub fn can_break_shape(self) -> bool {
        self.field.has(Tag::ShapesSteps)
    }

    fn store(self, scenario: &mut Scenario, value: Value) -> Result<()> {
        match self.scope {
            KeyScope::Top if self.field == &fields::NEW_MODEL => {
                scenario.models.add(Name::parse(&value.to_string())?)?
            }
            KeyScope::Top if self.field == &fields::NEW_BRANCH => {
                scenario.add_branch(Name::parse(&value.to_string())?)?
            }
            KeyScope::Top => {
                if self.field == &fields::TASK_STEPS && !scenario.task.steps.list().is_empty() {
                    return Err(Error::new("`task.steps` cannot be set over a list of steps")
                        .help("change a step's `repeat`, or start from a task that counts its steps"));
                }
                self.field.set(scenario, value);
            }
            KeyScope::MeasuredWith => {
                let with = scenario.measured_with.get_or_insert_default();
                match self.field.section {
                    Section::Strategy => self.field.set_in_strategy(with, value),
                    _ => self.field.set(scenario, value),
                }
            }
            KeyScope::Step(choice) => {
                for step in choice.select(&mut scenario.task.steps)? {
                    self.field.set_in_step(step, value.clone());
                }
            }
            KeyScope::StepOn(choice, model) => {
                let model = scenario.models.resolve(model)?;
                for step in choice.select(&mut scenario.task.steps)? {
                    step.change_measured_on(model, |measured| self.field.set_in_measured(measured, value.clone()));
                }
            }
            KeyScope::Model(name) => {
                scenario.models.change(name, |profile| self.store_in_model(name, profile, value))?
            }
            KeyScope::Branch(name) => {
                // Setting the share that it has would round the weights, for nothing.
                if let Some(share) = value.number().filter(|_| value != self.get(scenario)) {
                    scenario.task.set_branch_share(name, share)?;
                }
            }
        }
        Ok(())
    }

    /// A built-in price factor stands in for prices, so it gives way to the model's first price of its own.
    fn store_in_model(self, name: Name, profile: &mut ModelProfile, value: Value) {
        let has_stand_in =
            !profile.has_own_prices() && profile.price_factor == ModelProfile::default_of(name).price_factor;
        self.field.set_in_model(profile, value);
        if has_stand_in && profile.has_own_prices() {
            profile.price_factor = 1.0;
        }
    }

    /// Stores a value that a file or `--set` states. It is the user's own, so no built-in strategy will undo it.
    pub fn state(self, scenario: &mut Scenario, value: Value) -> Result<()> {
        self.set(scenario, value)?;
        scenario.record_source(self, Source::User);
        if self.scope == KeyScope::Top {
            scenario.lineage.displaced.retain(|(field, _)| *field != self.field);
        }
        Ok(())
    }

    /// A copy of the scenario with this key set.
    pub fn with(self, scenario: &Scenario, value: Value) -> Result<Scenario> {
        let mut changed = scenario.clone();
        self.set(&mut changed, value).map(|()| changed)
    }
}
