//! What each study found of a move, and how many found that it helped.

use std::sync::LazyLock;

use super::data::without_float_error;
use super::{Cost, Pair, Study, TaskKind, TestedMove, pairs, studies};
use crate::base::stats::median;

/// Some pairs of one study, on one move.
#[derive(Clone, Debug, PartialEq)]
pub struct StudyResult {
    pub study: &'static Study,
    /// Never empty.
    pub pairs: Vec<&'static Pair>,
    /// The median of the pairs' changes in success.
    pub points: f64,
    /// The median of the pairs' costs, among those with the most direct basis.
    pub cost: Option<Cost>,
}

impl StudyResult {
    fn of(study: &'static Study, among: impl Iterator<Item = &'static Pair>) -> Option<Self> {
        let pairs: Vec<_> = among.filter(|pair| std::ptr::eq(pair.study, study)).collect();
        let changes: Vec<f64> = pairs.iter().map(|pair| pair.points()).collect();
        Some(Self { study, points: without_float_error(median(&changes)?), cost: median_cost(&pairs), pairs })
    }

    pub fn measured_cost_ratio(&self) -> Option<f64> {
        self.cost?.measured_ratio()
    }

    pub fn benchmarks(&self) -> Vec<&'static str> {
        self.distinct(|pair| &pair.benchmark)
    }

    pub fn models(&self) -> Vec<&'static str> {
        self.distinct(|pair| &pair.model)
    }

    /// What was compared.
    pub fn arms(&self) -> Vec<&'static str> {
        self.distinct(|pair| &pair.arms)
    }

    /// The tables in the source.
    pub fn places(&self) -> Vec<&'static str> {
        without_repeats(self.pairs.iter().flat_map(|&pair| pair.place.split("; ")))
    }

    fn distinct(&self, column: fn(&Pair) -> &String) -> Vec<&'static str> {
        without_repeats(self.pairs.iter().map(|&pair| column(pair).as_str()))
    }
}

fn without_repeats(texts: impl Iterator<Item = &'static str>) -> Vec<&'static str> {
    let mut seen = Vec::new();
    for text in texts {
        if !seen.contains(&text) {
            seen.push(text);
        }
    }
    seen
}

fn median_cost(pairs: &[&Pair]) -> Option<Cost> {
    let costs = || pairs.iter().filter_map(|pair| pair.cost);
    let basis = costs().map(|cost| cost.basis).min()?;
    let ratios: Vec<f64> = costs().filter(|cost| cost.basis == basis).map(|cost| cost.ratio).collect();
    Some(Cost { ratio: without_float_error(median(&ratios)?), basis })
}

fn largest_gain_first(results: impl Iterator<Item = StudyResult>) -> Vec<StudyResult> {
    let mut sorted: Vec<_> = results.collect();
    sorted.sort_by(|a, b| b.points.total_cmp(&a.points));
    sorted
}

/// Every study of one move.
#[derive(Debug)]
pub struct MoveResults {
    /// One for each study, over both kinds of task. The largest gain comes first.
    pub studies: Vec<StudyResult>,
    pub helped: usize,
    pub hurt: usize,
}

impl MoveResults {
    fn of(tested: TestedMove) -> Self {
        let own: Vec<&Pair> = pairs().iter().filter(|pair| pair.tested == tested).collect();
        let studies =
            largest_gain_first(studies().iter().filter_map(|study| StudyResult::of(study, own.iter().copied())));
        let helped = studies.iter().filter(|result| result.points > 0.0).count();
        let hurt = studies.iter().filter(|result| result.points < 0.0).count();
        Self { studies, helped, hurt }
    }

    /// The results on one kind of task, the largest gain first. A study that has both kinds has a row under each.
    pub fn rows(&self, kind: TaskKind) -> Vec<StudyResult> {
        let of_kind = |result: &StudyResult| {
            StudyResult::of(result.study, result.pairs.iter().copied().filter(|pair| pair.kind == kind))
        };
        largest_gain_first(self.studies.iter().filter_map(of_kind))
    }

    /// How many studies found no change.
    pub fn level(&self) -> usize {
        self.studies.len() - self.helped - self.hurt
    }

    /// The cost ratio of each study that measured one.
    pub fn measured_cost_ratios(&self) -> Vec<f64> {
        self.studies.iter().filter_map(StudyResult::measured_cost_ratio).collect()
    }
}

/// The least and the greatest of some numbers.
pub(super) fn extent(numbers: impl IntoIterator<Item = f64>) -> Option<[f64; 2]> {
    numbers.into_iter().map(|number| [number; 2]).reduce(|[low, high], [next, _]| [low.min(next), high.max(next)])
}

impl TestedMove {
    pub fn results(self) -> &'static MoveResults {
        static RESULTS: LazyLock<[MoveResults; TestedMove::ALL.len()]> =
            LazyLock::new(|| TestedMove::ALL.map(MoveResults::of));
        &RESULTS[self as usize]
    }
}
