//! The levers that a player may move, and a setting for each.

use std::sync::LazyLock;

use super::STEPS;
use crate::analysis::lever::Lever;
use crate::base::text::{join_list, plural};
use crate::scenario::{Field, Key, Scenario, Value, fields, preset};

const TASK: &str = "support-desk";

/// A lever as the game offers it.
pub(super) struct Offer {
    /// `None` for the steps' own checks, whose setting has a bit for each step.
    field: Option<&'static Field>,
    /// The first is the one that the game starts with.
    settings: &'static [&'static str],
    /// A setting as a phrase that can follow "ship".
    phrase: fn(&str) -> String,
    /// The lesson on a main lever. A lever with none is a detail, which may move together with a main lever.
    pub lesson: Option<&'static str>,
}

const fn detail(field: &'static Field, settings: &'static [&'static str], phrase: fn(&str) -> String) -> Offer {
    Offer { field: Some(field), settings, phrase, lesson: None }
}

impl Offer {
    const fn taught_in(self, lesson: &'static str) -> Self {
        Self { lesson: Some(lesson), ..self }
    }
}

const FLAG: &[&str] = &["false", "true"];

fn either(flag: &str, on: &str, off: &str) -> String {
    if flag == "true" { on } else { off }.into()
}

fn counted(count: &str, noun: &str) -> String {
    plural(count.parse().unwrap_or_default(), noun)
}

/// A code names a lever and a setting by their places here, so both lists may only grow at their ends.
pub(super) static OFFERS: [Offer; 21] = [
    detail(&fields::STRATEGY_PROMPT, &["plain", "tuned", "dynamic"], |word| format!("a {word} prompt"))
        .taught_in("board"),
    detail(&fields::STRATEGY_UPDATE, &["append", "summarize", "select", "isolate"], |word| match word {
        "append" => "the whole history".into(),
        "summarize" => "a summarized history".into(),
        "select" => "a selected history".into(),
        _ => "an isolated context for each step".into(),
    })
    .taught_in("memory"),
    detail(&fields::STRATEGY_PARTITION, &["global", "graph", "agents"], |word| match word {
        "global" => "one agent with every tool".into(),
        "graph" => "a graph".into(),
        _ => "a team of agents".into(),
    })
    .taught_in("partition"),
    detail(&fields::STRATEGY_PARTS, &["3", "2", "4", "5", "6", "7", "8"], |count| counted(count, "part")),
    detail(&fields::STRATEGY_TOPOLOGY, &["hierarchy", "chain", "parallel"], |word| match word {
        "hierarchy" => "parts under a lead".into(),
        "chain" => "parts in a chain".into(),
        _ => "parts side by side".into(),
    }),
    detail(&fields::STRATEGY_INFERENCE, &["direct", "react", "composed", "thinking", "mixed"], |word| match word {
        "direct" => "direct answers".into(),
        "react" => "react's brief reasoning".into(),
        "composed" => "composed calls".into(),
        "thinking" => "thinking".into(),
        _ => "thinking at some steps".into(),
    })
    .taught_in("thinking"),
    detail(&fields::STRATEGY_ROUNDS, &["0", "1", "2", "3", "4"], |count| counted(count, "round") + " of talk"),
    detail(&fields::STRATEGY_MODEL, &["standard", "small", "large"], |name| format!("the {name} model"))
        .taught_in("cascades"),
    detail(&fields::STRATEGY_FINE_TUNED, FLAG, |flag| either(flag, "fine-tuning", "no fine-tuning")).taught_in("board"),
    detail(&fields::SAFEGUARDS_GATE, FLAG, |flag| either(flag, "a gate", "no gate")).taught_in("silent-failure"),
    Offer { field: None, settings: &[], phrase: checked_steps, lesson: Some("where-to-check") },
    detail(&fields::SAFEGUARDS_MIN_CONFIDENCE, &["0", "0.3", "0.5", "0.6", "0.7", "0.8", "0.9", "0.95"], |share| {
        format!("a confidence floor of {:.0}%", 100.0 * share.parse::<f64>().unwrap_or_default())
    })
    .taught_in("silent-failure"),
    detail(&fields::SAFEGUARDS_VOTERS, &["1", "3", "2", "4", "5", "6", "7"], |count| match count {
        "1" => "no vote".into(),
        _ => format!("a vote of {count} copies"),
    })
    .taught_in("voting"),
    detail(&fields::SAFEGUARDS_PICK, &["majority", "plurality", "best", "filtered"], |word| {
        format!("the {word} answer")
    }),
    detail(&fields::SAFEGUARDS_RETRIES, &["0", "1", "2", "3", "4", "5"], |count| counted(count, "retry")),
    detail(&fields::SAFEGUARDS_ESCALATE, &["none", "large", "standard", "small"], |name| match name {
        "none" => "no escalation".into(),
        _ => format!("a last try on the {name} model"),
    }),
    detail(&fields::SAFEGUARDS_FALLBACK, &["stop", "human", "continue"], |word| match word {
        "stop" => "a stop for failed work".into(),
        "human" => "a person for failed work".into(),
        _ => "no stop for failed work".into(),
    }),
    detail(&fields::SAFEGUARDS_CHECK_EVERY, &["1", "end", "part", "2", "3", "4", "5", "6", "7", "8"], |every| {
        match every {
            "1" => "a checkpoint after each step".into(),
            "end" => "one checkpoint at the end".into(),
            "part" => "a checkpoint after each part".into(),
            _ => format!("a checkpoint every {every} steps"),
        }
    }),
    detail(&fields::WHOLE_RUN_GATE, FLAG, |flag| either(flag, "a final gate", "no final gate"))
        .taught_in("silent-failure"),
    detail(&fields::WHOLE_RUN_RESTARTS, &["0", "1", "2", "3"], |count| counted(count, "restart")),
    detail(&fields::WHOLE_RUN_GATE_JUDGES, &["1", "3", "2", "4", "5"], |count| counted(count, "final judge")),
];

/// The changes that the built-in players and the debrief consider. Each is one main lever with its details.
const USUAL_CHANGES: [&[(&Field, &str)]; 15] = [
    &[(&fields::STRATEGY_PROMPT, "tuned")],
    &[(&fields::STRATEGY_UPDATE, "summarize")],
    &[(&fields::STRATEGY_UPDATE, "select")],
    &[(&fields::STRATEGY_UPDATE, "isolate")],
    &[(&fields::STRATEGY_PARTITION, "graph")],
    &[(&fields::STRATEGY_PARTITION, "agents")],
    &[(&fields::STRATEGY_INFERENCE, "react")],
    &[(&fields::STRATEGY_INFERENCE, "composed")],
    &[(&fields::STRATEGY_INFERENCE, "thinking")],
    &[(&fields::STRATEGY_MODEL, "small")],
    &[(&fields::STRATEGY_MODEL, "large")],
    &[(&fields::STRATEGY_FINE_TUNED, "true")],
    &[(&fields::SAFEGUARDS_GATE, "true"), (&fields::SAFEGUARDS_RETRIES, "2")],
    &[(&fields::SAFEGUARDS_VOTERS, "3"), (&fields::SAFEGUARDS_RETRIES, "2")],
    &[(&fields::WHOLE_RUN_GATE, "true"), (&fields::WHOLE_RUN_RESTARTS, "1")],
];

fn steps_in(bits: u32) -> impl Iterator<Item = usize> {
    (0..STEPS.len()).filter(move |step| bits >> step & 1 == 1)
}

fn checked_steps(bits: &str) -> String {
    match bits.parse().unwrap_or_default() {
        0 => "no check at single steps".into(),
        bits => format!("a check at {}", join_list(steps_in(bits).map(|step| STEPS[step]), "and")),
    }
}

impl Offer {
    /// The setting at this place among those on offer.
    pub fn setting(&self, place: usize) -> Option<Value> {
        match self.field {
            Some(field) => Key::from(field).read(self.settings.get(place)?).ok(),
            None => (place < 1 << STEPS.len()).then_some(Value::Whole(place as u32)),
        }
    }

    pub fn place_of(&self, value: &Value) -> Option<usize> {
        (0..).map_while(|place| self.setting(place)).position(|setting| setting.to_string() == value.to_string())
    }

    pub fn phrase(&self, value: &Value) -> String {
        let word = self.place_of(value).and_then(|place| self.settings.get(place));
        (self.phrase)(&word.map_or_else(|| value.to_string(), |word| (*word).into()))
    }

    /// The settings on offer, in order.
    pub fn choices(&self) -> String {
        let mut settings = self.settings.to_vec();
        settings.sort_unstable();
        join_list(settings, "or")
    }

    /// The setting in a scenario. A locked lever does nothing, so it counts as unmoved.
    fn get(&self, scenario: &Scenario) -> Value {
        let Some(field) = self.field else {
            let steps = scenario.task.steps.list().iter().take(STEPS.len()).enumerate();
            return Value::Whole(steps.map(|(place, step)| u32::from(step.check.is_some()) << place).sum());
        };
        field.get(if Key::from(field).is_locked(scenario) { &START } else { scenario })
    }

    /// The lever must be as it is at the start.
    fn set(&self, scenario: &mut Scenario, value: &Value) {
        match (self.field, value) {
            (Some(field), _) => field.set(scenario, value.clone()),
            (None, Value::Whole(bits)) => steps_in(*bits).for_each(|step| {
                scenario.task.steps.toggle_check(step as u32);
            }),
            (None, _) => {}
        }
    }
}

static START: LazyLock<Scenario> = LazyLock::new(|| {
    let mut scenario = Scenario::default();
    preset::find(TASK).and_then(|task| task.apply(&mut scenario).ok()).expect("the game's task is a built-in preset");
    scenario
});

/// A setting for each lever of the game.
#[derive(Clone, Debug, PartialEq)]
pub struct Design(Vec<Value>);

/// No setting is NaN.
impl Eq for Design {}

/// Some levers, by their places in [`OFFERS`], each with a new setting.
pub(super) type Settings = Vec<(usize, Value)>;

impl Default for Design {
    fn default() -> Self {
        static FIRST: LazyLock<Design> = LazyLock::new(|| Design::of(&START));
        FIRST.clone()
    }
}

impl Design {
    /// What the board offers.
    pub fn levers() -> Vec<Lever> {
        OFFERS.iter().map(|offer| offer.field.map_or(Lever::Checks, |field| Lever::Key(field.into()))).collect()
    }

    /// Where the levers stand on a board.
    pub fn of(scenario: &Scenario) -> Self {
        Self(OFFERS.iter().map(|offer| offer.get(scenario)).collect())
    }

    /// The task under this design, with the textbook's values. It holds nothing of the hidden world.
    pub fn scenario(&self) -> Scenario {
        self.applied_to(START.clone())
    }

    pub(super) fn applied_to(&self, mut scenario: Scenario) -> Scenario {
        for (offer, value) in OFFERS.iter().zip(&self.0) {
            offer.set(&mut scenario, value);
        }
        scenario
    }

    /// The settings that differ from another design's.
    pub(super) fn settings_since(&self, before: &Self) -> Settings {
        self.0.iter().cloned().enumerate().filter(|(lever, value)| before.0[*lever] != *value).collect()
    }

    pub(super) fn with(&self, settings: &Settings) -> Self {
        let mut design = self.clone();
        for (lever, value) in settings {
            design.0[*lever] = value.clone();
        }
        design
    }

    /// A phrase for each setting that differs from another design's. Details that have stopped acting are left out.
    pub fn changes_from(&self, before: &Self) -> Vec<String> {
        let scenario = self.scenario();
        let acts = |offer: &Offer| offer.field.is_none_or(|field| !Key::from(field).is_locked(&scenario));
        let settings = self.settings_since(before).into_iter().filter(|(lever, _)| acts(&OFFERS[*lever]));
        settings.map(|(lever, value)| OFFERS[lever].phrase(&value)).collect()
    }

    /// The same as one phrase: "a gate and 2 retries".
    pub fn change_from(&self, before: &Self) -> String {
        join_list(self.changes_from(before), "and")
    }

    /// How it differs from the design that the game starts with.
    pub fn words(&self) -> String {
        if *self == Self::default() { "the first design".into() } else { self.change_from(&Self::default()) }
    }

    /// The designs that are one usual change away.
    pub fn changes(&self) -> Vec<Self> {
        let changed = |change: &[(&'static Field, &str)]| {
            let mut scenario = self.scenario();
            for (field, setting) in change {
                field.set(&mut scenario, Key::from(*field).read(setting).ok()?);
            }
            Some(Self::of(&scenario)).filter(|design| design.main_lever_since(self).is_some())
        };
        USUAL_CHANGES.into_iter().filter_map(changed).collect()
    }

    /// The first main lever that differs from another design's, by its place in [`OFFERS`].
    pub(super) fn main_lever_since(&self, before: &Self) -> Option<usize> {
        self.settings_since(before).into_iter().map(|(lever, _)| lever).find(|lever| OFFERS[*lever].lesson.is_some())
    }
}
