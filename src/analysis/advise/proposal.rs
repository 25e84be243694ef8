//! The moves to put before a person: those that gain, with one for each set of near copies, in their parts.

use super::Move;
use super::capability::{Capability, CapabilityGain, Settings};
use crate::analysis::best_first;
use crate::analysis::uncertainty::Forecast;
use crate::engine::Figures;
use crate::scenario::{Field, Key, Name, Scenario, Section, Source, Value, fields};

/// A smaller gain than this would show as nothing.
pub const LEAST_SHOWN_GAIN: f64 = 5e-4;

/// The parts of advice, in their order, which is that of how far each can be believed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    Runs,
    /// Checks, retries, votes and cascades, and the levers whose effect the user has measured.
    Model,
    /// The other levers.
    Experiment,
}

impl Part {
    pub fn of(key: Key, value: &Value, scenario: &Scenario) -> Self {
        let is_measured =
            error_factor(key, value, scenario).is_some_and(|key| scenario.source(key) == Source::Measured);
        if lever_of(key).section == Section::Strategy && !is_measured { Self::Experiment } else { Self::Model }
    }

    /// Its value in JSON and CSV.
    pub fn name(self) -> &'static str {
        match self {
            Self::Runs => "runs",
            Self::Model => "model",
            Self::Experiment => "experiment",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Runs => "From your runs",
            Self::Model => "From the tested model",
            Self::Experiment => "Worth an experiment",
        }
    }
}

/// The key's field, or the lever that a key of one step stands in for.
pub(super) fn lever_of(key: Key) -> &'static Field {
    match key.field {
        field if field == &fields::STEP_INSTEAD_INFERENCE => &fields::STRATEGY_INFERENCE,
        field if field == &fields::STEP_INSTEAD_MODEL => &fields::STRATEGY_MODEL,
        field => field,
    }
}

/// The key that holds the effect of a lever's setting, which `ab --lever` can measure. Not every setting has one.
pub fn error_factor(key: Key, value: &Value, scenario: &Scenario) -> Option<Key> {
    if key.is(&fields::STRATEGY_MODEL) {
        let model = scenario.models.names().find(|model| *model != Name::STANDARD && *value == (*model).into())?;
        return Some(Key::of_model(model, &fields::MODEL_ERROR_FACTOR));
    }
    let of_setting = |setting: &Value| key.effect_of(setting, "error_factor");
    // Further rounds share the factor of the first, which says nothing of them.
    of_setting(value).filter(|factor| Some(*factor) != of_setting(&key.get(scenario)))
}

/// One move, or two that belong together, such as a judge and the restarts that make use of it.
#[derive(Clone, Debug)]
pub struct Proposal {
    /// Never empty. The first decides its part.
    pub settings: Settings,
    pub part: Part,
    pub figures: Figures,
    pub gain: f64,
    /// Nothing until it has been worked out.
    pub forecast: Option<Forecast>,
}

impl Proposal {
    fn new(settings: Settings, figures: Figures, gain: f64, scenario: &Scenario) -> Option<Self> {
        let (key, value) = settings.first()?;
        Some(Self { part: Part::of(*key, value, scenario), settings, figures, gain, forecast: None })
    }

    /// What near copies have in common: the thing that they add, or that they try again, or else their key.
    fn family(&self, scenario: &Scenario) -> &'static Field {
        let tries = [&fields::WHOLE_RUN_RESTARTS, &fields::TASK_FAIL_RETRIES, &fields::STEP_FAIL_RETRIES];
        let (key, value) = &self.settings[0];
        match Capability::needed_for(*key, value, scenario) {
            Some(capability) => capability.field(),
            None if tries.contains(&key.field) => &fields::SAFEGUARDS_RETRIES,
            None => lever_of(*key),
        }
    }
}

/// Every move that acts and every best use, as a proposal.
pub fn candidates(moves: &[Move], uses: &[CapabilityGain], scenario: &Scenario) -> Vec<Proposal> {
    let of_move = |change: &Move| Proposal::new(change.settings(), change.figures, change.gain, scenario);
    let of_use = |best: &CapabilityGain| Proposal::new(best.settings.clone(), best.figures, best.gain, scenario);
    moves.iter().filter_map(of_move).chain(uses.iter().filter_map(of_use)).collect()
}

/// The best of each family that gains, by part and then best first.
pub fn shortlist(candidates: &[Proposal], gain: impl Fn(&Proposal) -> f64, scenario: &Scenario) -> Vec<Proposal> {
    let mut gaining: Vec<&Proposal> = candidates.iter().filter(|own| gain(own) >= LEAST_SHOWN_GAIN).collect();
    gaining.sort_by(|a, b| a.part.cmp(&b.part).then(best_first(gain(a), gain(b))));
    let mut families = Vec::new();
    let mut shortlist = Vec::new();
    for proposal in gaining {
        let family = (proposal.part, proposal.family(scenario));
        if !families.contains(&family) {
            families.push(family);
            shortlist.push(proposal.clone());
        }
    }
    shortlist
}
