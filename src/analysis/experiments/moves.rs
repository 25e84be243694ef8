//! The moves that experiments have made, and the levers and settings that they belong to.

use crate::base::text::{normal, one_of, shorten};
use crate::base::{Error, Result};
use crate::scenario::{Field, Key, Partition, Scenario, Section, Value, fields, preset};

/// The experiments on tools went from a few to 26 or more.
const FEW_TOOLS: u32 = 5;
const MANY_TOOLS: u32 = 26;

/// A change of one lever that published experiments have made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TestedMove {
    TunedPrompt,
    Summarize,
    Select,
    Graph,
    Agents,
    Parallel,
    FirstRound,
    MoreRounds,
    React,
    Composed,
    Thinking,
    FineTuning,
    MoreTools,
}

impl TestedMove {
    pub const ALL: [Self; 13] = [
        Self::TunedPrompt,
        Self::Summarize,
        Self::Select,
        Self::Graph,
        Self::Agents,
        Self::Parallel,
        Self::FirstRound,
        Self::MoreRounds,
        Self::React,
        Self::Composed,
        Self::Thinking,
        Self::FineTuning,
        Self::MoreTools,
    ];

    /// What users type, and what the table of experiments calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::TunedPrompt => "tuned-prompt",
            Self::Summarize => "summarize",
            Self::Select => "select",
            Self::Graph => "graph",
            Self::Agents => "agents",
            Self::Parallel => "parallel",
            Self::FirstRound => "first-round",
            Self::MoreRounds => "more-rounds",
            Self::React => "react",
            Self::Composed => "composed",
            Self::Thinking => "thinking",
            Self::FineTuning => "fine-tuning",
            Self::MoreTools => "more-tools",
        }
    }

    /// What it is called in a sentence.
    pub fn phrase(self) -> &'static str {
        match self {
            Self::TunedPrompt => "a tuned prompt",
            Self::Summarize => "summarizing",
            Self::Select => "selecting history",
            Self::Graph => "a graph",
            Self::Agents => "a team",
            Self::Parallel => "working in parallel",
            Self::FirstRound => "a round of talk",
            Self::MoreRounds => "more rounds of talk",
            Self::React => "brief reasoning",
            Self::Composed => "several calls",
            Self::Thinking => "long reasoning",
            Self::FineTuning => "fine-tuning",
            Self::MoreTools => "more tools",
        }
    }

    pub fn lever(self) -> &'static Field {
        match self {
            Self::TunedPrompt => &fields::STRATEGY_PROMPT,
            Self::Summarize | Self::Select => &fields::STRATEGY_UPDATE,
            Self::Graph | Self::Agents => &fields::STRATEGY_PARTITION,
            Self::Parallel => &fields::STRATEGY_TOPOLOGY,
            Self::FirstRound | Self::MoreRounds => &fields::STRATEGY_ROUNDS,
            Self::React | Self::Composed | Self::Thinking => &fields::STRATEGY_INFERENCE,
            Self::FineTuning => &fields::STRATEGY_FINE_TUNED,
            Self::MoreTools => &fields::TASK_TOOLS,
        }
    }

    /// The lever's setting before the move and after it.
    pub fn settings(self) -> [Value; 2] {
        match self {
            Self::TunedPrompt => ["plain", "tuned"].map(Value::Word),
            Self::Summarize | Self::Select => ["append", self.name()].map(Value::Word),
            Self::Graph | Self::Agents => ["global", self.name()].map(Value::Word),
            Self::Parallel => ["hierarchy", "parallel"].map(Value::Word),
            Self::FirstRound => [0, 1].map(Value::Whole),
            Self::MoreRounds => [1, 2].map(Value::Whole),
            Self::React | Self::Composed | Self::Thinking => ["direct", self.name()].map(Value::Word),
            Self::FineTuning => [false, true].map(Value::Flag),
            Self::MoreTools => [FEW_TOOLS, MANY_TOOLS].map(Value::Whole),
        }
    }

    /// The same on a board. One that has more rounds or tools than the move needs ends the move at its own number.
    pub fn settings_on(self, scenario: &Scenario) -> [Value; 2] {
        let [before, after] = self.settings();
        let own = self.lever().get(scenario);
        let goes_further = matches!(self, Self::MoreRounds | Self::MoreTools) && own.number() > after.number();
        [before, if goes_further { own } else { after }]
    }

    /// Whether only a team can make it.
    pub fn needs_team(self) -> bool {
        matches!(self, Self::Parallel | Self::FirstRound | Self::MoreRounds)
    }

    /// The scenario before the move and after it, as a team where the move is a team's.
    /// Nothing if the task leaves the lever locked.
    pub fn designs(self, scenario: &Scenario) -> Option<[Scenario; 2]> {
        let mut start = scenario.clone();
        if self.needs_team() {
            start.strategy.partition = Partition::Agents;
        }
        let key = Key::from(self.lever());
        if key.is_locked(&start) {
            return None;
        }
        let [before, after] = self.settings_on(scenario).map(|setting| key.with(&start, setting).ok());
        Some([before?, after?])
    }

    pub fn named(name: &str) -> Option<Self> {
        const OTHER_NAMES: [(&str, TestedMove); 5] = [
            ("team", TestedMove::Agents),
            ("multi-agent", TestedMove::Agents),
            ("compact", TestedMove::Summarize),
            ("compaction", TestedMove::Summarize),
            ("summarise", TestedMove::Summarize),
        ];
        let name = normal(name);
        let mut names = Self::ALL.into_iter().map(|tested| (tested.name(), tested)).chain(OTHER_NAMES);
        names.find(|(own, _)| normal(own) == name).map(|(_, tested)| tested)
    }

    /// None, for a lever that no experiment has moved.
    pub fn of_lever(lever: &Field) -> Vec<Self> {
        Self::ALL.into_iter().filter(|tested| tested.lever() == lever).collect()
    }

    /// The move to cite for a lever at a setting. At the setting that experiments start from, it is the most studied.
    pub fn cited_at(lever: &Field, setting: &Value) -> Option<Self> {
        match Coverage::of(lever, setting) {
            Coverage::Tested(tested) => Some(tested),
            Coverage::Baseline => Self::of_lever(lever).into_iter().max_by_key(|tested| tested.results().studies.len()),
            Coverage::Untested => None,
        }
    }
}

/// What a user can ask for the experiments on.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    Move(TestedMove),
    Lever(&'static Field),
    /// A setting that nobody has tested.
    Untested(&'static Field, Value),
}

impl Subject {
    /// The moves, and then the keys of `[strategy]`.
    pub fn names() -> Vec<&'static str> {
        let levers = Section::Strategy.fields().map(|lever| lever.leaf());
        TestedMove::ALL.into_iter().map(TestedMove::name).chain(levers).collect()
    }

    /// Reads a move, a lever by its key or its label, or the word for a setting.
    pub fn parse(text: &str) -> Result<Self> {
        let name = normal(text);
        let is_named = |lever: &&'static Field| [lever.key, lever.leaf(), lever.label].map(normal).contains(&name);
        let as_setting = |lever: &'static Field| {
            let setting =
                lever.kind.stops().into_iter().find(|own| matches!(own, Value::Word(word) if *word == name))?;
            Some(match Coverage::of(lever, &setting) {
                Coverage::Baseline => Self::Lever(lever),
                Coverage::Tested(tested) => Self::Move(tested),
                Coverage::Untested => Self::Untested(lever, setting),
            })
        };
        TestedMove::named(text)
            .map(Self::Move)
            .or_else(|| Section::Strategy.fields().chain([&fields::TASK_TOOLS]).find(is_named).map(Self::Lever))
            .or_else(|| Section::Strategy.fields().find_map(as_setting))
            .ok_or_else(|| Self::unknown(text))
    }

    fn unknown(text: &str) -> Error {
        let is_layer = preset::find(text).is_some() || text.ends_with(".toml");
        let order = if is_layer { "name the lever first, and the layers after it; " } else { "" };
        let error = Error::new(format!("there is no lever or move `{}`", shorten(text, 60)));
        error.help(format!("{order}{}", one_of(text, &Self::names())))
    }

    /// The same, where a picture is to be drawn of it, so that it must have experiments.
    pub fn parse_tested(text: &str) -> Result<Self> {
        let subject = Self::parse(text)?;
        if subject.moves().is_empty() {
            let error = Error::new(format!("none of the experiments tests `{text}`"));
            return Err(error.help(one_of(text, &TestedMove::ALL.map(TestedMove::name))));
        }
        Ok(subject)
    }

    pub fn moves(&self) -> Vec<TestedMove> {
        match self {
            Self::Move(tested) => vec![*tested],
            Self::Lever(lever) => TestedMove::of_lever(lever),
            Self::Untested(..) => Vec::new(),
        }
    }
}

/// What the experiments have on one setting of a lever.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Coverage {
    /// The setting that the lever's experiments start from.
    Baseline,
    Tested(TestedMove),
    Untested,
}

impl Coverage {
    pub fn of(lever: &Field, setting: &Value) -> Self {
        let moves = TestedMove::of_lever(lever);
        let is_reached = |tested: &&TestedMove| match (&tested.settings()[1], setting) {
            (Value::Whole(least), Value::Whole(own)) => own >= least,
            (after, own) => after == own,
        };
        let is_start = |first: &TestedMove| matches!(setting, Value::Whole(_)) || first.settings()[0] == *setting;
        match moves.iter().rfind(is_reached) {
            Some(tested) => Self::Tested(*tested),
            None if moves.first().is_some_and(is_start) => Self::Baseline,
            None => Self::Untested,
        }
    }
}
