//! The studies and their pairs of runs, read from the built-in tables on first use.

use std::sync::LazyLock;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::TestedMove;

#[derive(Debug, Deserialize, PartialEq)]
pub struct Study {
    #[serde(rename = "study")]
    pub id: String,
    /// Such as "Kim et al. 2025".
    pub cite: String,
    pub title: String,
    pub year: u32,
    pub address: String,
    /// Whether the authors propose what they test.
    pub own_method: bool,
    /// Whether the calibrated ranges were set on this study.
    pub sets_ranges: bool,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum TaskKind {
    /// A task of many steps, with tools.
    Agent,
    /// One answer.
    Question,
}

impl TaskKind {
    pub const ALL: [Self; 2] = [Self::Agent, Self::Question];

    pub fn title(self) -> &'static str {
        match self {
            Self::Agent => "Agents' tasks",
            Self::Question => "Single questions",
        }
    }
}

/// What a cost was counted in. The most direct comes first.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
pub enum CostBasis {
    Dollars,
    Tokens,
    /// Worked out from other figures, such as a pooled table, and not measured on these runs.
    Derived,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cost {
    /// The cost after the move, divided by the cost before it.
    pub ratio: f64,
    pub basis: CostBasis,
}

impl Cost {
    pub fn measured_ratio(self) -> Option<f64> {
        (self.basis != CostBasis::Derived).then_some(self.ratio)
    }
}

/// Two runs of one model on one benchmark, with one lever moved between them.
#[derive(Debug, PartialEq)]
pub struct Pair {
    pub study: &'static Study,
    pub tested: TestedMove,
    pub benchmark: String,
    pub model: String,
    pub tasks: Option<u32>,
    pub success_before: f64,
    pub success_after: f64,
    pub cost: Option<Cost>,
    pub kind: TaskKind,
    /// What was compared.
    pub arms: String,
    /// The table in the source.
    pub place: String,
}

impl Pair {
    /// The change in success.
    pub fn points(&self) -> f64 {
        without_float_error(100.0 * (self.success_after - self.success_before))
    }
}

/// Published figures have few decimals, so any beyond the ninth are floating-point error.
pub(super) fn without_float_error(number: f64) -> f64 {
    (number * 1e9).round() / 1e9 + 0.0
}

#[derive(Deserialize)]
struct PairRecord {
    study: String,
    #[serde(rename = "move")]
    tested: String,
    benchmark: String,
    model: String,
    tasks: Option<u32>,
    success_before: f64,
    success_after: f64,
    cost_ratio: Option<f64>,
    cost_basis: Option<CostBasis>,
    kind: TaskKind,
    arms: String,
    #[serde(rename = "where")]
    place: String,
}

impl PairRecord {
    /// Nothing if it names a study or a move that does not exist.
    fn into_pair(self) -> Option<Pair> {
        Some(Pair {
            study: studies().iter().find(|study| study.id == self.study)?,
            tested: TestedMove::ALL.into_iter().find(|tested| tested.name() == self.tested)?,
            benchmark: self.benchmark,
            model: self.model,
            tasks: self.tasks,
            success_before: self.success_before,
            success_after: self.success_after,
            cost: self.cost_ratio.zip(self.cost_basis).map(|(ratio, basis)| Cost { ratio, basis }),
            kind: self.kind,
            arms: self.arms,
            place: self.place,
        })
    }
}

fn records<T: DeserializeOwned>(table: &str) -> Vec<T> {
    let all: Result<_, _> = csv::Reader::from_reader(table.as_bytes()).deserialize().collect();
    all.unwrap_or_else(|error| unreachable!("a built-in table of experiments is invalid: {error}"))
}

pub fn studies() -> &'static [Study] {
    static STUDIES: LazyLock<Vec<Study>> =
        LazyLock::new(|| records(include_str!("../../../presets/experiments/studies.csv")));
    &STUDIES
}

pub fn pairs() -> &'static [Pair] {
    static PAIRS: LazyLock<Vec<Pair>> = LazyLock::new(|| {
        let records = records(include_str!("../../../presets/experiments/experiments.csv"));
        let all: Option<_> = records.into_iter().map(PairRecord::into_pair).collect();
        all.unwrap_or_else(|| unreachable!("a built-in experiment names an unknown study or move"))
    });
    &PAIRS
}
