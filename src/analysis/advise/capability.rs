//! What a design may need and a user may lack, and the best use of each such thing.

use crate::analysis::uncertainty::Forecast;
use crate::analysis::{best_first, evaluation_effort};
use crate::base::work::Work;
use crate::engine::{Figure, Figures, evaluate_in_steps};
use crate::scenario::{Field, Key, Scenario, Section, Value, fields};

/// One of the things that `[available]` lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Capability {
    Gate,
    Voting,
    Human,
    FineTuning,
}

/// Some keys, each with a new value.
pub type Settings = Vec<(Key, Value)>;

impl Capability {
    pub const ALL: [Self; 4] = [Self::Gate, Self::Voting, Self::Human, Self::FineTuning];

    /// Its key under `[available]`.
    pub fn field(self) -> &'static Field {
        match self {
            Self::Gate => &fields::AVAILABLE_GATE,
            Self::Voting => &fields::AVAILABLE_VOTING,
            Self::Human => &fields::AVAILABLE_HUMAN,
            Self::FineTuning => &fields::AVAILABLE_FINE_TUNING,
        }
    }

    pub fn is_missing(self, scenario: &Scenario) -> bool {
        self.field().get(scenario) == Value::Flag(false)
    }

    /// The missing thing that this setting would add, or add more of. What the scenario uses already is never missing.
    pub fn missing_for(key: Key, value: &Value, scenario: &Scenario) -> Option<Self> {
        Self::needed_for(key, value, scenario).filter(|capability| capability.is_missing(scenario))
    }

    /// The key that says how many errors are caught by the gate that this key turns on.
    pub fn recall_of(key: Key) -> Option<Key> {
        let gates = [
            (&fields::SAFEGUARDS_GATE, &fields::SAFEGUARDS_GATE_RECALL),
            (&fields::WHOLE_RUN_GATE, &fields::WHOLE_RUN_GATE_RECALL),
        ];
        gates.into_iter().find(|(gate, _)| key.is(gate)).map(|(_, recall)| recall.into())
    }

    /// The thing that this setting would add, or add more of, whether or not the user has it.
    pub fn needed_for(key: Key, value: &Value, scenario: &Scenario) -> Option<Self> {
        let present = key.effective(scenario);
        let is_turned_on = *value == Value::Flag(true) && present != *value;
        let is_raised = value.number() > present.number();
        let is_one_of = |fields: &[&Field]| fields.contains(&key.field);
        let (capability, is_added) = if is_one_of(&[&fields::SAFEGUARDS_GATE, &fields::WHOLE_RUN_GATE]) {
            (Self::Gate, is_turned_on)
        } else if is_one_of(&[&fields::SAFEGUARDS_GATE_JUDGES, &fields::WHOLE_RUN_GATE_JUDGES]) {
            (Self::Gate, is_raised)
        } else if key.field == &fields::SAFEGUARDS_MIN_CONFIDENCE {
            (Self::Gate, is_raised && present.number() == Some(0.0))
        } else if key.field == &fields::SAFEGUARDS_VOTERS {
            (Self::Voting, is_raised)
        } else if key.field == &fields::SAFEGUARDS_FALLBACK {
            (Self::Human, *value == Value::Word("human") && present != *value)
        } else if key.field == &fields::STRATEGY_FINE_TUNED {
            (Self::FineTuning, is_turned_on)
        } else {
            return None;
        };
        is_added.then_some(capability)
    }

    /// The missing things that a design adds to the scenario.
    pub fn lacked_by(design: &Scenario, scenario: &Scenario) -> Vec<Self> {
        let keys = [Section::Strategy, Section::Safeguards, Section::WholeRun].into_iter().flat_map(Section::fields);
        let added: Vec<_> =
            keys.map(Key::from).filter_map(|key| Self::missing_for(key, &key.effective(design), scenario)).collect();
        Self::ALL.into_iter().filter(|capability| added.contains(capability) && capability.is_missing(design)).collect()
    }

    /// The usual ways to put it to work, the simplest first. A gate repairs nothing, so most come with further tries.
    fn uses(self) -> Vec<Settings> {
        let set = |field: &'static Field, value: Value| (Key::from(field), value);
        let with_tries = |first: Settings, tries: &'static Field| -> Vec<Settings> {
            let with = |count| first.iter().cloned().chain([set(tries, Value::Whole(count))]).collect();
            [first.clone()].into_iter().chain((1..=3).map(with)).collect()
        };
        let turn_on = |field| vec![set(field, Value::Flag(true))];
        let voters = |count| vec![set(&fields::SAFEGUARDS_VOTERS, Value::Whole(count))];
        let to_human = set(&fields::SAFEGUARDS_FALLBACK, Value::Word("human"));
        match self {
            Self::Gate => [
                with_tries(turn_on(&fields::WHOLE_RUN_GATE), &fields::WHOLE_RUN_RESTARTS),
                with_tries(turn_on(&fields::SAFEGUARDS_GATE), &fields::SAFEGUARDS_RETRIES),
            ]
            .concat(),
            Self::Voting => [3, 5].map(|count| with_tries(voters(count), &fields::SAFEGUARDS_RETRIES)).concat(),
            Self::Human => {
                vec![vec![to_human.clone()], vec![to_human, set(&fields::SAFEGUARDS_GATE, Value::Flag(true))]]
            }
            Self::FineTuning => vec![turn_on(&fields::STRATEGY_FINE_TUNED)],
        }
    }

    /// The uses that add this, and nothing else. Each holds only what it changes.
    /// A human may bring a gate too, since without one no work is handed over.
    fn uses_in(self, scenario: &Scenario) -> Vec<Settings> {
        let mut uses = self.uses();
        for settings in &mut uses {
            settings.retain(|(key, value)| key.get(scenario) != *value);
        }
        uses.retain(|settings| {
            let mut added = settings.iter().filter_map(|(key, value)| Self::needed_for(*key, value, scenario));
            added.next() == Some(self) && added.all(|other| (self, other) == (Self::Human, Self::Gate))
        });
        uses
    }
}

/// The best use of a capability.
#[derive(Clone, Debug)]
pub struct CapabilityGain {
    pub capability: Capability,
    /// Empty if no use of it gains anything.
    pub settings: Settings,
    pub figures: Figures,
    pub gain: f64,
    /// Nothing until it has been worked out.
    pub forecast: Option<Forecast>,
}

pub fn with_settings(scenario: &Scenario, settings: &Settings) -> Scenario {
    let mut design = scenario.clone();
    for (key, value) in settings {
        // A setting is proposed only if the scenario can take it.
        key.set(&mut design, value.clone()).ok();
    }
    design
}

/// What each capability would be worth, the most first. One that the design makes full use of is left out.
pub async fn best_uses(scenario: &Scenario, now: &Figures, by: Figure, work: &Work) -> Vec<CapabilityGain> {
    const LEAST_GAIN: f64 = 1e-9;
    let mut found = Vec::new();
    for capability in Capability::ALL {
        let uses = capability.uses_in(scenario);
        if uses.is_empty() {
            continue;
        }
        let try_use = |place: usize| evaluate_in_steps(with_settings(scenario, &uses[place]));
        let tried = work.map(uses.len(), evaluation_effort(scenario), try_use).await;
        let mut best = CapabilityGain { capability, settings: Vec::new(), figures: *now, gain: 0.0, forecast: None };
        for (settings, figures) in uses.into_iter().zip(tried) {
            let gain = by.merit(&figures) - by.merit(now);
            if gain > best.gain + LEAST_GAIN {
                best = CapabilityGain { capability, settings, figures, gain, forecast: None };
            }
        }
        found.push(best);
    }
    found.sort_by(|a, b| best_first(a.gain, b.gain));
    found
}
