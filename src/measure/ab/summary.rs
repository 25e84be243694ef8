//! What the two sides show: each one's figures, and B's success and score against A's.

use super::comparison::{Comparison, Metric};
use super::pairing::{Pairing, Side, TaskList};
use super::sample::{Sample, Sampling, TaskValues, mean};
use crate::base::Result;
use crate::base::text::clean;
use crate::measure::runs::{Measure, Spending, TaskCount, Trials};

/// One side, on the tasks that both have. In its success each task counts once, however many trials it has.
/// Its costs are the means of the trials that give them, as in a fit.
#[derive(Clone, Debug)]
pub struct SideSummary {
    pub name: String,
    pub trials: Trials,
    pub success: f64,
    pub dollars: Option<f64>,
    pub tokens: Option<f64>,
    pub seconds: Option<f64>,
    pub spending: Spending,
    /// How many trials count as failures because they errored.
    pub errored: u64,
    /// The tasks that the other side lacks. They are in no figure.
    pub unpaired: TaskList,
}

impl SideSummary {
    fn of(side: &Side, success: f64) -> Self {
        let runs = side.table.runs();
        let rows = || side.tasks.iter().flat_map(|task| task.rows.iter().copied());
        let mut spending = Spending::default();
        for measure in Measure::ALL {
            rows().filter_map(|row| side.table.spent(row, measure)).for_each(|amount| spending[measure].add(amount));
        }
        let count = |rows: &[usize]| TaskCount {
            trials: rows.len() as u64,
            passed: rows.iter().filter(|&&row| runs[row].verdict == Some(true)).count() as u64,
        };
        Self {
            name: clean(side.name),
            trials: side.tasks.iter().map(|task| count(&task.rows)).collect(),
            success,
            dollars: spending[Measure::Dollars].mean(),
            tokens: spending[Measure::Tokens].mean(),
            seconds: spending[Measure::Seconds].mean(),
            spending,
            errored: rows().filter(|&row| runs[row].errored).count() as u64,
            unpaired: side.unpaired.clone(),
        }
    }

    /// Whether some trials passed and some failed.
    pub fn has_both_outcomes(&self) -> bool {
        self.success > 0.0 && self.success < 1.0
    }

    /// `None` where the dollars are unknown, or nothing passed.
    pub fn cost_per_success(&self) -> Option<f64> {
        self.dollars.filter(|_| self.success > 0.0).map(|dollars| dollars / self.success)
    }
}

/// The shares of tasks that each run passes, in one trial of each. They add up to 1.
#[derive(Clone, Copy, Debug, Default)]
pub struct Overlap {
    pub both: f64,
    pub only_a: f64,
    pub only_b: f64,
    pub neither: f64,
}

impl Overlap {
    fn of(passes: &Sample) -> Self {
        let rates: Vec<[f64; 2]> = passes.tasks.iter().map(TaskValues::means).collect();
        let share = |chance: fn(f64, f64) -> f64| mean(&rates.iter().map(|&[a, b]| chance(a, b)).collect::<Vec<_>>());
        Self {
            both: share(|a, b| a * b),
            only_a: share(|a, b| a * (1.0 - b)),
            only_b: share(|a, b| (1.0 - a) * b),
            neither: share(|a, b| (1.0 - a) * (1.0 - b)),
        }
    }

    pub fn shares(self) -> [f64; 4] {
        [self.both, self.only_a, self.only_b, self.neither]
    }
}

#[derive(Clone, Debug)]
pub struct AbTest {
    pub a: SideSummary,
    pub b: SideSummary,
    pub success: Comparison,
    /// Where the mean scores are compared too.
    pub score: Option<Comparison>,
    /// `None` where the runs are unpaired.
    pub overlap: Option<Overlap>,
}

impl AbTest {
    pub fn of(pairing: &Pairing, compares_scores: bool, seed: u64) -> Result<Self> {
        let passes = pairing.sample(Metric::Success)?;
        let scores = compares_scores.then(|| pairing.sample(Metric::Score)).transpose()?;
        let success = Comparison::of(Metric::Success, &passes, seed);
        let [a, b] = [0, 1].map(|side| SideSummary::of(&pairing.sides[side], success.means.values[side]));
        Ok(Self {
            a,
            b,
            success,
            score: scores.map(|scores| Comparison::of(Metric::Score, &scores, seed)),
            overlap: (pairing.sampling != Sampling::Unpaired).then(|| Overlap::of(&passes)),
        })
    }

    /// The comparison that a report leads with.
    pub fn leading(&self) -> &Comparison {
        self.score.as_ref().unwrap_or(&self.success)
    }

    /// How many tasks both runs have.
    pub fn tasks(&self) -> u64 {
        self.success.tasks()
    }

    /// Whether any task has several trials.
    pub fn has_repeats(&self) -> bool {
        self.a.trials.most().max(self.b.trials.most()) > 1
    }
}
