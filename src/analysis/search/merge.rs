//! Choosing models exactly without trying every assignment.
//!
//! A step's model changes only its own segment of the run. So, working back from the last segment, an ending that
//! another ending beats on every figure that matters can be dropped, with all the assignments that end that way.

use std::ops::Range;

use super::assignment::Assignments;
use crate::analysis::evaluate::requirement::Requirement;
use crate::analysis::{coarse, evaluation_effort};
use crate::base::work::Meter;
use crate::engine::{CompiledScenario, Figure, InSeries, StretchResult};
use crate::scenario::Scenario;

/// With more unbeaten endings than this, merging is given up.
const MOST_ENDINGS: usize = 20_000;
/// And so it is with more ways to extend them than this.
const MOST_EXTENSIONS: usize = 200_000;

/// A choice of models for some segments in a row, and what comes of it.
#[derive(Clone, Copy)]
pub struct Partial {
    /// The number of the assignment that makes this choice and leaves the other segments as they are.
    pub number: u64,
    pub changed: u32,
    pub result: StretchResult,
}

/// The figures on which an ending must be no worse than another to beat it, whatever comes before them.
/// `None` if a limit asks for a figure to be bad, since a worse ending may then be the one that meets it.
pub fn deciding_figures(limits: &[Requirement], by: Figure) -> Option<Vec<Figure>> {
    if !limits.iter().all(super::wants_better) {
        return None;
    }
    let mut figures = vec![Figure::TotalCost, Figure::Success];
    for figure in limits.iter().map(|limit| limit.figure).chain([by]) {
        let deciding = match figure {
            Figure::PassAll(_) | Figure::PassAny(_) => Figure::Success,
            Figure::CostPerSuccess => Figure::Dollars,
            _ => figure,
        };
        if !figures.contains(&deciding) {
            figures.push(deciding);
        }
    }
    Some(figures)
}

/// The assignments that no other beats, for a scenario in which all else is settled.
/// `None` if the run has no segments, if one has more than `most_choices`, or if too many endings are unbeaten.
pub async fn unbeaten(
    scenario: &Scenario,
    assignments: &Assignments,
    deciding: &[Figure],
    most_choices: u64,
) -> Option<Vec<Partial>> {
    let mut meter = Meter::default();
    let mut segments = choices_by_segment(scenario, assignments, most_choices, &mut meter).await?;
    let mut endings = vec![Partial { number: 0, changed: 0, result: StretchResult::NOTHING }];
    while let Some(choices) = segments.pop() {
        let opening = worst_opening(&segments);
        if choices.len() * endings.len() > MOST_EXTENSIONS {
            return None;
        }
        let mut extended = Vec::new();
        for choice in &choices {
            for ending in &endings {
                let result = choice.result.then(ending.result);
                let figures = opening.then(result).figures(scenario);
                let merits = deciding.iter().map(|figure| coarse(figure.merit(&figures))).collect();
                let changed = choice.changed + ending.changed;
                extended.push((merits, Partial { number: choice.number + ending.number, changed, result }));
                meter.spend(8).await;
            }
        }
        endings = drop_beaten(extended, &mut meter).await?;
    }
    Some(endings)
}

/// An opening that is wrong as often as these segments can be when they finish.
///
/// How often the opening is right decides what an ending's stops are worth: they keep wrong answers from going out.
/// That is linear, so an ending that has more success and does better after this opening does better after any.
fn worst_opening(segments: &[Vec<Partial>]) -> StretchResult {
    let right_if_finished = |choice: &Partial| choice.result.right / choice.result.finished();
    let least = |choices: &Vec<Partial>| choices.iter().map(right_if_finished).fold(1.0, f64::min);
    let right: f64 = segments.iter().map(least).product();
    StretchResult { right, wrong: 1.0 - right, ..StretchResult::NOTHING }
}

/// Each ending comes with its merits. Of equal ones, the one that changes least is kept.
async fn drop_beaten(mut endings: Vec<(Vec<f64>, Partial)>, meter: &mut Meter) -> Option<Vec<Partial>> {
    // In this order, an ending can be beaten only by one before it.
    endings.sort_unstable_by(|(a_merits, a), (b_merits, b)| {
        let by_merits = b_merits.iter().zip(a_merits).map(|(b, a)| b.total_cmp(a)).find(|order| order.is_ne());
        by_merits.unwrap_or_else(|| (a.changed, a.number).cmp(&(b.changed, b.number)))
    });
    let mut kept: Vec<&(Vec<f64>, Partial)> = Vec::new();
    let mut most_success = f64::NEG_INFINITY;
    for ending in &endings {
        let merits = &ending.0;
        let success = merits[1];
        if success <= most_success {
            let beats = |(other, _): &&(Vec<f64>, Partial)| other.iter().zip(merits).all(|(other, own)| other >= own);
            let found = kept.iter().rev().position(beats);
            meter.spend(1 + found.unwrap_or(kept.len()) as u64 / 8).await;
            if found.is_some() {
                continue;
            }
        }
        if kept.len() == MOST_ENDINGS {
            return None;
        }
        most_success = most_success.max(success);
        kept.push(ending);
    }
    Some(kept.into_iter().map(|(_, partial)| *partial).collect())
}

/// The slots of one segment, and how its choices are numbered.
struct SlotRun {
    slots: Range<usize>,
    choices: u64,
    /// What one choice further adds to an assignment's number.
    stride: u64,
}

/// Solves every choice of each segment. Segments do not affect each other, so one compiled scenario serves a choice of each.
async fn choices_by_segment(
    scenario: &Scenario,
    assignments: &Assignments,
    most_choices: u64,
    meter: &mut Meter,
) -> Option<Vec<Vec<Partial>>> {
    let mut listed = scenario.clone();
    listed.task.steps.list_mut();
    let mut runs: Vec<SlotRun> = Vec::new();
    for segment in CompiledScenario::new(listed.clone()).segments()? {
        let start = runs.last().map_or(0, |run| run.slots.end);
        let end = assignments.slots.partition_point(|slot| slot.entry <= segment.last_entry);
        let choices = assignments.slots[start..end].iter().map(|slot| slot.count()).product();
        runs.push(SlotRun {
            slots: start..end,
            choices,
            stride: runs.last().map_or(1, |run| run.stride * run.choices),
        });
    }
    let rounds = runs.iter().map(|run| run.choices).max().filter(|rounds| *rounds <= most_choices)?;

    let effort = evaluation_effort(&listed);
    let mut found = vec![Vec::new(); runs.len()];
    for choice in 0..rounds {
        let number = runs.iter().filter(|run| choice < run.choices).map(|run| choice * run.stride).sum();
        let assignment = assignments.numbered(number);
        let mut design = listed.clone();
        assignments.set(&mut design, &assignment);
        let segments = CompiledScenario::new(design).segments()?;
        for ((run, segment), found) in runs.iter().zip(segments).zip(&mut found) {
            if choice < run.choices {
                let places = assignment.as_deref().map_or(&[][..], |places| &places[run.slots.clone()]);
                let changed = places.iter().filter(|place| **place > 0).count() as u32;
                found.push(Partial { number: choice * run.stride, changed, result: segment.result });
            }
        }
        meter.spend(effort).await;
    }
    Some(found)
}
