//! Five tries and five votes on CRUXEval. Two samples of each task are fitted, and the other eight are the test.

use std::collections::BTreeSet;
use std::path::Path;

use agentboard::Figures;
use rand::seq::SliceRandom;

use crate::data::{self, NO_ANSWER, RIGHT, Samples};
use crate::engine::{Design, FittedFile};
use crate::study::Method::{Calibrated, Fitted, Textbook, UsualGuess};
use crate::study::{Case, Study, mean, share};

const FITTED_SAMPLES: usize = 2;
const DRAWN: usize = 5;
const MAJORITY: usize = 3;
const FIVE_TRIES: &str = "safeguards = { gate = true, gate_recall = 1, gate_false_alarm = 0, retries = 4 }";
const FIVE_VOTES: &str = "safeguards.voters = 5";

#[derive(Default)]
pub struct SampleStudies {
    pub any_right: Study,
    pub vote_right: Study,
    pub vote_silent: Study,
    /// As `vote_silent`, where the fitted scenario is also told how often wrong answers agree.
    pub vote_silent_with_agreement: Study,
    /// As `vote_right`, where the guess is that a vote changes nothing.
    pub vote_unchanged: Study,
}

/// What the samples that are fitted say of a model.
struct Estimates {
    accuracy: f64,
    fitted: FittedFile,
    wrong_agreement: f64,
}

impl Estimates {
    fn of(pairs: &[&[u8]]) -> Self {
        let accuracy = accuracy(pairs);
        let rows = pairs.iter().enumerate().flat_map(|(task, pair)| pair.iter().map(move |answer| (task, answer)));
        let rows: String = rows.map(|(task, answer)| format!("{task},{}\n", *answer == RIGHT)).collect();
        let both_wrong = share(pairs, |pair| !pair.contains(&RIGHT));
        let same_wrong = share(pairs, |pair| pair[0] == pair[1] && ![RIGHT, NO_ANSWER].contains(&pair[0]));
        Self {
            accuracy,
            fitted: FittedFile::of(&format!("task,passed\n{rows}")),
            // Two wrong answers are equal when both are the tempting one.
            wrong_agreement: (same_wrong / both_wrong).sqrt(),
        }
    }

    fn case(&self, name: &str, observed: f64, safeguards: &str, figure: fn(Figures) -> f64) -> Case {
        let design = one_step(self.accuracy, safeguards);
        let independent = [("task.sticky", 0.0), ("task.wrong_agreement", self.wrong_agreement)];
        let predictions = vec![
            (UsualGuess, figure(design.with(&independent))),
            (Textbook, figure(design.textbook())),
            (Calibrated, figure(design.calibrated())),
            (Fitted, figure(self.fitted.under(safeguards))),
        ];
        Case { name: name.into(), observed, predictions }
    }
}

pub fn studies(data: &Path) -> SampleStudies {
    let mut shuffler = data::shuffler();
    let mut studies = SampleStudies::default();
    for (name, mut tasks) in data::cruxeval(data) {
        tasks.iter_mut().for_each(|samples| samples.shuffle(&mut shuffler));
        let (fitted, tested): (Vec<_>, Vec<_>) = tasks.iter().map(|samples| samples.split_at(FITTED_SAMPLES)).unzip();
        let estimates = Estimates::of(&fitted);
        let any_right = mean(tested.iter().map(|samples| chance_of_at_least(1, RIGHT, samples)));
        let vote_right = majority_right(&tested);
        let vote_silent = mean(tested.iter().map(|samples| majority_wrong(samples)));

        studies.any_right.0.push(estimates.case(&name, any_right, FIVE_TRIES, |figures| figures.success));
        studies.vote_right.0.push(estimates.case(&name, vote_right, FIVE_VOTES, |figures| figures.success));
        studies.vote_silent.0.push(estimates.case(&name, vote_silent, FIVE_VOTES, |figures| figures.silent));

        let with_agreement = format!("{FIVE_VOTES}\ntask.wrong_agreement = {}", estimates.wrong_agreement);
        let predictions = vec![(Fitted, estimates.fitted.under(&with_agreement).silent)];
        studies.vote_silent_with_agreement.0.push(Case { name: name.clone(), observed: vote_silent, predictions });
        let predictions = vec![(UsualGuess, estimates.accuracy)];
        studies.vote_unchanged.0.push(Case { name, observed: vote_right, predictions });
    }
    studies
}

/// Votes as the lesson shows them: nothing is fitted, so all ten samples are used.
pub fn whole_votes(data: &Path) -> Study {
    let case = |(name, tasks): (String, Vec<Samples>)| {
        let tasks: Vec<_> = tasks.iter().map(Vec::as_slice).collect();
        let vote = one_step(accuracy(&tasks), FIVE_VOTES);
        let predictions = vec![(Textbook, vote.textbook().success), (Calibrated, vote.calibrated().success)];
        Case { name, observed: majority_right(&tasks), predictions }
    };
    Study(data::cruxeval(data).into_iter().map(case).collect())
}

fn one_step(accuracy: f64, safeguards: &str) -> Design {
    Design(format!("task = {{ steps = 1, accuracy = {accuracy} }}\n{safeguards}"))
}

fn accuracy(tasks: &[&[u8]]) -> f64 {
    share(&tasks.concat(), |answer| *answer == RIGHT)
}

fn majority_right(tasks: &[&[u8]]) -> f64 {
    mean(tasks.iter().map(|samples| chance_of_at_least(MAJORITY, RIGHT, samples)))
}

/// The chance that one wrong answer has the majority.
fn majority_wrong(samples: &[u8]) -> f64 {
    let wrong: BTreeSet<_> = samples.iter().filter(|answer| ![RIGHT, NO_ANSWER].contains(answer)).collect();
    wrong.into_iter().map(|answer| chance_of_at_least(MAJORITY, *answer, samples)).sum()
}

/// The share of all ways to draw five of the samples in which an answer comes up this often.
fn chance_of_at_least(times: usize, answer: u8, samples: &[u8]) -> f64 {
    let equal = samples.iter().filter(|sample| **sample == answer).count();
    let ways_with = |drawn: usize| ways(equal, drawn) * ways(samples.len() - equal, DRAWN - drawn);
    (times..=DRAWN).map(ways_with).sum::<f64>() / ways(samples.len(), DRAWN)
}

/// The binomial coefficient.
fn ways(from: usize, drawn: usize) -> f64 {
    (0..drawn).map(|taken| from.saturating_sub(taken) as f64 / (taken + 1) as f64).product()
}

#[test]
fn draws_of_five_are_counted_as_by_hand() {
    // Each draw leaves out one of the six.
    assert!((chance_of_at_least(1, RIGHT, b"1aaaaa") - 5.0 / 6.0).abs() < 1e-12);
    assert!((majority_right(&[b"111abc"]) - 0.5).abs() < 1e-12);
    assert!((majority_wrong(b"aaabbb") - 1.0).abs() < 1e-12);
    assert_eq!(majority_wrong(b"----ab"), 0.0);
}
