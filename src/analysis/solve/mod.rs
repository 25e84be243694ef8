//! The value of a key at which a figure reaches a target, or two designs tie.
//!
//! Figures need not be monotone, so the key's whole range is scanned before any crossing is refined.

pub mod report;

use super::evaluate::requirement::{Relation, Requirement};
use super::{evaluate_metered, evaluation_effort};
use crate::base::number::round_significant;
use crate::base::roots::Bracket;
use crate::base::work::{Meter, Task, Work};
use crate::base::{Error, Result};
use crate::engine::{Figure, Figures, effort};
use crate::scenario::{Key, NumberForm, NumberRange, Scenario, Value, ValueKind};

/// Gaps smaller than this are rounding.
const NOISE: f64 = 1e-13;
/// At most this many of a curve's turns towards the goal are looked into.
const MOST_TURNS: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub enum Goal {
    Target(Requirement),
    /// The rival's figure equals the scenario's own.
    Tie(Box<Scenario>, Figure),
}

/// A value of the key, and how it stands to the goal.
#[derive(Clone, Debug)]
pub struct TriedValue {
    pub value: Value,
    pub figures: Figures,
    /// How far the goal is exceeded, or the own design ahead; negative where it is not.
    pub gap: f64,
    /// Whether the goal is met, or the own design ahead, above this value rather than below it.
    pub holds_above: bool,
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub key: Key,
    /// In rising order; none if the goal is out of reach.
    pub answers: Vec<TriedValue>,
    /// The answer that is nearest to the key's present value, or else the value that comes closest to the goal.
    pub chosen: TriedValue,
    /// Whether every value meets the goal.
    pub everywhere: bool,
}

struct Problem<'a> {
    scenario: &'a Scenario,
    key: Key,
    goal: &'a Goal,
    work: &'a Work,
}

pub async fn solve(scenario: &Scenario, key: Key, goal: &Goal, work: &Work) -> Result<Solution> {
    let rival = if let Goal::Tie(rival, _) = goal { rival } else { scenario };
    if key.is_locked(scenario)
        && key.is_locked(rival)
        && let Some(note) = key.no_effect_note(scenario)
    {
        return Err(Error::new(note).help("solve for a key that is not locked"));
    }
    if key.field.kind == ValueKind::Text {
        return Err(Error::new(format!("{} holds text", key.name(scenario))).help("solve for a number or a setting"));
    }
    let problem = Problem { scenario, key, goal, work };
    let solution = match key.field.kind.range() {
        Some(range) => problem.over_numbers(range).await,
        None => problem.over_settings().await,
    };
    solution.ok_or_else(|| {
        Error::new(format!("{} can take no value here", key.name(scenario))).help("solve for another key")
    })
}

impl TriedValue {
    fn position(&self) -> f64 {
        self.value.number().unwrap_or(0.0)
    }
}

impl Problem<'_> {
    /// Tries each value, side by side, and leaves out those that the scenario cannot take. The last is the largest.
    fn try_values<'a>(&'a self, values: &'a [Value]) -> Task<'a, Vec<TriedValue>> {
        Box::pin(async move {
            let heaviest = values.last().and_then(|last| self.key.with(self.scenario, last.clone()).ok());
            let designs = if self.is_tie() { 2 } else { 1 };
            let effort = designs * evaluation_effort(heaviest.as_ref().unwrap_or(self.scenario));
            let tried = self.work.map(values.len(), effort, |place| self.measure(values[place].clone())).await;
            tried.into_iter().flatten().collect()
        })
    }

    /// `None` if the scenario cannot take the value.
    async fn try_value(&self, value: Value) -> Option<TriedValue> {
        self.try_values(&[value]).await.pop()
    }

    async fn measure(&self, value: Value) -> Option<TriedValue> {
        let mut meter = Meter::default();
        let with_value = |scenario| self.key.with(scenario, value.clone()).ok();
        let figures = evaluate_metered(with_value(self.scenario)?, &mut meter).await;
        let gap = match self.goal {
            Goal::Tie(rival, by) => {
                let rival_figures = evaluate_metered(with_value(rival)?, &mut meter).await;
                by.merit(&figures) - by.merit(&rival_figures)
            }
            Goal::Target(target) => {
                let over = target.figure.of(&figures) - target.bound;
                match target.relation {
                    Relation::AtLeast | Relation::Above => over,
                    Relation::Equal if target.figure.more_is_better() => over,
                    _ => -over,
                }
            }
        };
        Some(TriedValue { value, figures, gap, holds_above: true })
    }

    fn is_tie(&self) -> bool {
        matches!(self.goal, Goal::Tie(..))
    }

    fn meets(&self, answer: &TriedValue) -> bool {
        match self.goal {
            Goal::Target(target) if target.relation != Relation::Equal => target.is_met(&answer.figures),
            Goal::Target(target) => answer.gap >= -NOISE * target.bound.abs(),
            Goal::Tie(..) => answer.gap >= 0.0,
        }
    }

    async fn over_settings(&self) -> Option<Solution> {
        let tried = self.try_values(&self.key.stops(self.scenario)).await;
        let is_answer = |tried: &&TriedValue| if self.is_tie() { tried.gap.abs() <= NOISE } else { self.meets(tried) };
        let answers: Vec<_> = tried.iter().filter(is_answer).cloned().collect();
        let chosen = answers.first().or(closest_to_goal(&tried))?.clone();
        Some(Solution { key: self.key, everywhere: answers.len() == tried.len(), answers, chosen })
    }

    async fn over_numbers(&self, range: NumberRange) -> Option<Solution> {
        let scan = self.scan(range).await;
        // Two designs that both fail outright, say at accuracy 0, are level without either overtaking the other.
        let decisive: Vec<_> = scan.iter().filter(|tried| !self.is_tie() || tried.gap.abs() > NOISE).collect();
        let mut answers = Vec::new();
        for pair in decisive.windows(2) {
            if self.meets(pair[0]) != self.meets(pair[1]) {
                answers.extend(self.narrow_crossing(range, pair[0].clone(), pair[1].clone()).await);
            }
        }

        let closest = closest_to_goal(decisive.iter().copied()).or_else(|| self.nearest_to_present(&scan))?.clone();
        let wants_equality = matches!(self.goal, Goal::Target(target) if target.relation == Relation::Equal)
            && range.form != NumberForm::Whole;
        let everywhere = match self.goal {
            Goal::Tie(..) => decisive.is_empty(),
            Goal::Target(_) => !wants_equality && answers.is_empty() && self.meets(&closest),
        };
        let touches_goal = wants_equality && closest.gap.abs() <= NOISE;
        if answers.is_empty() && (everywhere || touches_goal) {
            answers.push(closest.clone());
        }
        let chosen = self.nearest_to_present(&answers).cloned().unwrap_or(closest);
        Some(Solution { key: self.key, chosen, answers, everywhere })
    }

    fn nearest_to_present<'a>(&self, tried: &'a [TriedValue]) -> Option<&'a TriedValue> {
        let present = self.key.effective(self.scenario).number().unwrap_or(0.0);
        let distance = |tried: &TriedValue| (tried.position() - present).abs();
        tried.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// Values from all over the range, in rising order.
    async fn scan(&self, range: NumberRange) -> Vec<TriedValue> {
        let mut scan = self.try_values(&self.samples(range)).await;
        // A curve can cross and come back between two samples, so each turn towards the goal is looked into.
        let turns_towards_goal = |three: &&[TriedValue]| {
            let middle = three[1].gap;
            let is_further = |side: &TriedValue| middle.signum() * (side.gap - middle) > 1e-9;
            is_further(&three[0]) && is_further(&three[2])
        };
        let mut turns = Vec::new();
        for three in scan.windows(3).filter(turns_towards_goal).take(MOST_TURNS) {
            turns.extend(self.tip_of_turn(range, three).await);
        }
        scan.extend(turns);
        scan.sort_by(|a, b| a.position().total_cmp(&b.position()));
        scan
    }

    /// Every whole number if that is cheap; otherwise an even spread, and more towards each end.
    fn samples(&self, range: NumberRange) -> Vec<Value> {
        let span = range.max - range.min;
        let heaviest = self.key.with(self.scenario, range.nearest(range.max));
        let affordable = 2e6 / effort(heaviest.as_ref().unwrap_or(self.scenario)) as f64;
        if range.form == NumberForm::Whole && span <= affordable.clamp(100.0, 1e4) {
            return (0..=span as u32).map(|offset| range.nearest(range.min + f64::from(offset))).collect();
        }
        let count = affordable.clamp(24.0, 200.0) as u32;
        let mut numbers = range.stops();
        for place in 0..=count {
            let share = f64::from(place) / f64::from(count);
            let from_end = span * (1e-7 / span.max(1.0)).powf(share);
            numbers.push(range.min + span * share);
            numbers.push(range.min + from_end);
            if range.form == NumberForm::Share {
                numbers.push(range.max - from_end);
            }
        }
        numbers.sort_by(f64::total_cmp);
        let mut values: Vec<_> =
            numbers.into_iter().map(|number| range.nearest(round_significant(number, 12))).collect();
        values.dedup();
        values
    }

    /// The point between the outer two of three samples that goes furthest towards the goal, or beyond it.
    async fn tip_of_turn(&self, range: NumberRange, three: &[TriedValue]) -> Option<TriedValue> {
        let sign = three[1].gap.signum();
        let mut low = three[0].position();
        let mut high = three[2].position();
        for _ in 0..30 {
            let third = (high - low) / 3.0;
            let tried = self.try_values(&[range.nearest(low + third), range.nearest(high - third)]).await;
            let [left, right] = &tried[..] else { return None };
            if sign * left.gap < sign * right.gap {
                high -= third;
            } else {
                low += third;
            }
        }
        self.try_value(range.nearest(low.midpoint(high))).await
    }

    /// Narrows a crossing down, and gives the side of it that meets the goal.
    async fn narrow_crossing(&self, range: NumberRange, low: TriedValue, high: TriedValue) -> Option<TriedValue> {
        const MOST_TRIALS: usize = 64;
        let holds_above = self.meets(&high);
        let (mut missing, mut meeting) = if holds_above { (low, high) } else { (high, low) };
        let mut bracket = Bracket::of_condition(missing.position(), meeting.position());
        for _ in 0..MOST_TRIALS {
            let value = range.nearest(round_significant(bracket.trial(), 13));
            if value == missing.value || value == meeting.value {
                break;
            }
            let tried = self.try_value(value).await?;
            let is_met = self.meets(&tried);
            bracket.narrow_condition(tried.position(), is_met);
            if is_met {
                meeting = tried;
            } else {
                missing = tried;
            }
        }
        Some(TriedValue { holds_above, ..meeting })
    }
}

fn closest_to_goal<'a>(tried: impl IntoIterator<Item = &'a TriedValue>) -> Option<&'a TriedValue> {
    tried.into_iter().min_by(|a, b| a.gap.abs().total_cmp(&b.gap.abs()))
}
