//! Scaling keys of a scenario until one of its figures has a wanted value.

use crate::base::number::round_significant;
use crate::engine::{Figure, evaluate};
use crate::scenario::{Field, Scenario, Section, Value};

/// What a design adds to its steps may take up this share of a cost. Beyond it, that is scaled down too.
const MOST_OVERHEAD: f64 = 0.9;

pub type Fields<'a> = &'a [&'static Field];

/// Multiplies these keys, in `[task]` and in each step that has its own.
fn scaled(scenario: &Scenario, fields: Fields, factor: f64) -> Scenario {
    let times = |field: &Field, value| match field.scaled(value, factor) {
        Value::Real(real) => Value::Real(round_significant(real, 7)),
        other => other,
    };
    let mut next = scenario.clone();
    for field in fields {
        field.set(&mut next, times(field, field.get(scenario)));
        if let Some(own) = field.overridden_by().filter(|own| is_in_steps(own, scenario)) {
            for step in next.task.steps.list_mut() {
                own.set_in_step(step, times(own, own.get_in_step(step)));
            }
        }
    }
    next
}

pub fn is_in_steps(of_step: &Field, scenario: &Scenario) -> bool {
    scenario.task.steps.list().iter().any(|step| of_step.get_in_step(step) != Value::Unset)
}

/// A scenario while one of its figures is brought to the observed value.
pub struct CostScaler<'a> {
    pub scenario: &'a mut Scenario,
    pub figure: Figure,
    pub wanted: f64,
}

impl CostScaler<'_> {
    pub fn now(&self) -> f64 {
        self.figure.of(&evaluate(self.scenario))
    }

    /// How much of the figure comes from these keys.
    pub fn part_of(&self, fields: Fields) -> f64 {
        self.figure.of(&evaluate(&scaled(self.scenario, fields, 2.0))) - self.now()
    }

    /// Whether all that does not come from these keys leaves them a fair part of the figure.
    pub fn has_room_for(&self, fields: Fields) -> bool {
        self.now() - self.part_of(fields) < MOST_OVERHEAD * self.wanted
    }

    pub fn is_within(&self, share: f64) -> bool {
        (self.now() - self.wanted).abs() <= share * self.wanted
    }

    /// Scales these keys until their own part of the figure is `part`.
    pub fn set_part(&mut self, fields: Fields, part: f64) {
        let now = self.part_of(fields);
        if now > 0.0 {
            *self.scenario = scaled(self.scenario, fields, part / now);
        }
    }

    /// Scales these keys until the figure is the wanted one. One pass does it, but for forks and a trimmed history.
    pub fn scale_to_fit(&mut self, fields: Fields) {
        for _ in 0..6 {
            let (now, part) = (self.now(), self.part_of(fields));
            if (now - self.wanted).abs() <= 1e-6 * self.wanted || part <= 0.0 {
                return;
            }
            let factor = 1.0 + (self.wanted - now) / part;
            let next = scaled(self.scenario, fields, if factor > 1e-9 { factor } else { (self.wanted / now).min(0.5) });
            if next == *self.scenario {
                return;
            }
            *self.scenario = next;
        }
    }

    /// Those of the keys that add to the figure, but for what a layer says of the world outside the task.
    pub fn scalable(&self, fields: Fields, given: Fields) -> Vec<&'static Field> {
        let is_free = |field: &&Field| field.section == Section::Task || !given.contains(field);
        fields.iter().copied().filter(|field| is_free(field) && self.part_of(&[field]) > 0.0).collect()
    }

    /// Meets the figure by the steps' `own` keys, and by the `others` too where they alone would exceed it.
    pub fn fit_with(&mut self, own: Fields, others: Fields, given: Fields) {
        if self.has_room_for(own) {
            return self.scale_to_fit(own);
        }
        let others = self.scalable(others, given);
        let in_proportion = (self.wanted / self.now()).min(1.0);
        // Rounding can undo a part of the first cut, so smaller ones follow.
        for cut in [in_proportion, 0.8, 0.8, 0.5, 0.5] {
            if !self.has_room_for(own) {
                *self.scenario = scaled(self.scenario, &others, cut);
            }
        }
        self.scale_to_fit(own);
        if self.part_of(own) == 0.0 {
            self.scale_to_fit(&others);
        }
    }
}
