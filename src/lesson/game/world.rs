//! What a seed hides from the player: the true scenario, and what changes in week three.

use super::design::Design;
use super::plan::Setup;
use super::seed::Seed;
use super::{FIX_REMOVES, REQUESTS_IN_DAY, STEPS, money};
use crate::analysis::uncertainty::distribution::Distribution;
use crate::base::number::round_significant;
use crate::engine::evaluate;
use crate::scenario::calibration::{CALIBRATED, LLM_JUDGE, values_of};
use crate::scenario::{Key, Name, Probability, Scenario, fields};

/// The percentage of errors at the weak step, before the design multiplies it.
const WEAK_STEP_ERRORS: [u32; 2] = [20, 28];
/// The task's own weakest step is brought up to this, so that only the seed says which step is weak.
const LEAST_USUAL_ACCURACY: f64 = 0.97;
/// The percentage of errors that a step gains when it gets worse.
const WORSE_STEP_ERRORS: [u32; 2] = [18, 26];
pub(super) const ADDED_TOOLS: u32 = 80;
/// How many of a day's requests are of the new kind.
pub(super) const NEW_REQUESTS_IN_DAY: u32 = 100;
/// The share of errors that one step gains on a request of the new kind.
const NEW_KIND_ERRORS: f64 = 0.5;
/// The share of those requests that need a path that no graph has.
const NEW_KIND_NOVELTY: f64 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Surprise {
    /// Some requests are of a new kind, which this step often gets wrong.
    NewKind {
        step: usize,
    },
    MoreTools,
    WorseStep {
        step: usize,
        added_errors: f64,
    },
}

impl Surprise {
    pub fn step(self) -> Option<usize> {
        match self {
            Self::NewKind { step } | Self::WorseStep { step, .. } => Some(step),
            Self::MoreTools => None,
        }
    }
}

/// Those requests of a day that are of one kind.
pub(super) struct Traffic {
    pub scenario: Scenario,
    pub requests: u32,
    pub is_new_kind: bool,
}

#[derive(Clone, Debug)]
pub(super) struct World {
    /// The truth on the first day.
    pub scenario: Scenario,
    pub weak_step: usize,
    pub surprise: Surprise,
}

/// What a careful person believes before measuring anything: public results, with a language model as the judge.
pub(super) fn calibrated(design: &Design) -> Scenario {
    let mut scenario = design.scenario().calibrated();
    scenario.calibrate_with(LLM_JUDGE);
    scenario
}

/// Gives each key that public results bear on a value from its range.
fn draw_assumptions(seed: &Seed) -> Scenario {
    let believed = calibrated(&Design::default());
    let with_evidence = values_of(CALIBRATED).chain(values_of(LLM_JUDGE)).map(|(field, _)| Key::from(field));
    let of_models = [Name::SMALL, Name::LARGE].map(|model| Key::of_model(model, &fields::MODEL_ERROR_FACTOR));
    let mut scenario = believed.clone();
    for key in with_evidence.chain(of_models) {
        let (Some(range), Some(value)) = (key.range(&believed), key.get(&believed).number()) else { continue };
        let drawn = Distribution::of_range(key.field, value, range).draw(seed.number_for(&key.name(&believed)), 0, 0);
        // The last bits of a logarithm differ between platforms, and three digits do not.
        let drawn = round_significant(drawn.clamp(range.bounds[0], range.bounds[1]), 3);
        if let Some(allowed) = key.field.kind.range() {
            key.set(&mut scenario, allowed.nearest(drawn)).ok();
        }
    }
    // One judge serves at the checkpoints and at the end.
    scenario.whole_run.gate = scenario.safeguards.gate;
    scenario
}

impl World {
    pub fn draw(seed: &Seed) -> Self {
        let mut scenario = draw_assumptions(seed);
        let mut dice = seed.dice_for("world");
        let steps = STEPS.len() as u32;
        let weak_step = dice.below(steps) as usize;
        let weak_errors = dice.share_between(WEAK_STEP_ERRORS);
        for (place, step) in scenario.task.steps.list_mut().iter_mut().enumerate() {
            let usual = step.accuracy.map_or(1.0, Probability::get).max(LEAST_USUAL_ACCURACY);
            step.accuracy = Some(Probability::clamped(if place == weak_step { 1.0 - weak_errors } else { usual }));
        }
        let other_step = (weak_step + 1 + dice.below(steps - 1) as usize) % STEPS.len();
        let surprise = match dice.below(3) {
            0 => Surprise::NewKind { step: other_step },
            1 => Surprise::MoreTools,
            _ => Surprise::WorseStep { step: other_step, added_errors: dice.share_between(WORSE_STEP_ERRORS) },
        };
        Self { scenario, weak_step, surprise }
    }

    /// The true scenario for one kind of request.
    fn scenario_under(&self, setup: &Setup, is_new_kind: bool) -> Scenario {
        let mut scenario = setup.design.applied_to(self.scenario.clone());
        let mut added_errors = [0.0; STEPS.len()];
        match self.surprise {
            _ if !setup.is_after_surprise => {}
            Surprise::NewKind { step } if is_new_kind => {
                added_errors[step] = NEW_KIND_ERRORS;
                scenario.task.novelty = Probability::clamped(NEW_KIND_NOVELTY);
            }
            Surprise::NewKind { .. } => {}
            Surprise::MoreTools => scenario.task.tools += ADDED_TOOLS,
            Surprise::WorseStep { step, added_errors: added } => added_errors[step] = added,
        }
        let left_after = |fixes: u32, errors: f64| (0..fixes).fold(errors, |left, _| left * (1.0 - FIX_REMOVES));
        for (place, step) in scenario.task.steps.list_mut().iter_mut().enumerate() {
            let own_errors = 1.0 - step.accuracy.map_or(1.0, Probability::get);
            // A fix cannot remove errors that began after it was made.
            let errors = left_after(setup.fixes[place], own_errors)
                + left_after(setup.fixes_after_surprise[place], added_errors[place]);
            step.accuracy = Some(Probability::clamped(1.0 - errors));
        }
        scenario
    }

    /// A day's requests, by kind.
    pub fn traffic(&self, setup: &Setup) -> Vec<Traffic> {
        let has_new_kind = setup.is_after_surprise && matches!(self.surprise, Surprise::NewKind { .. });
        let new_requests = if has_new_kind { NEW_REQUESTS_IN_DAY } else { 0 };
        let kinds = [(REQUESTS_IN_DAY - new_requests, false), (new_requests, true)];
        let of_kind = |(requests, is_new_kind)| Traffic {
            scenario: self.scenario_under(setup, is_new_kind),
            requests,
            is_new_kind,
        };
        kinds.into_iter().filter(|(requests, _)| *requests > 0).map(of_kind).collect()
    }

    /// Some figures of each kind of request, averaged over a day's requests.
    pub fn means<const N: usize>(&self, setup: &Setup, figures: impl Fn(&Scenario) -> [f64; N]) -> [f64; N] {
        let mut means = [0.0; N];
        for kind in self.traffic(setup) {
            let share = f64::from(kind.requests) / f64::from(REQUESTS_IN_DAY);
            for (mean, figure) in means.iter_mut().zip(figures(&kind.scenario)) {
                *mean += share * figure;
            }
        }
        means
    }

    /// What a day earns on average, by the exact solver.
    pub fn expected_money(&self, setup: &Setup) -> f64 {
        let [per_run] = self.means(setup, |scenario| [money_per_run(scenario)]);
        f64::from(REQUESTS_IN_DAY) * per_run
    }
}

/// What a run earns on average, by the exact solver.
pub(super) fn money_per_run(scenario: &Scenario) -> f64 {
    let figures = evaluate(scenario);
    money(figures.success, figures.silent, figures.dollars)
}
