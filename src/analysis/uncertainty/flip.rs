//! The least change of one assumption that gives another winner.

use super::inputs::factors_of_models;
use crate::analysis::compare::{Design, winner};
use crate::analysis::{evaluate_metered, evaluation_effort};
use crate::base::number::round_significant;
use crate::base::roots::Bracket;
use crate::base::work::{Meter, Work};
use crate::engine::Figure;
use crate::scenario::{Key, Scenario, Section, Value};

/// The search for what flips the winner goes this far, as a factor either way.
pub const FURTHEST_FLIP: f64 = 16.0;
/// How many times the distance to a flip is halved.
const BISECTIONS: u64 = 10;

#[derive(Clone, Debug)]
pub struct Flip {
    pub key: Key,
    pub from: Value,
    pub to: Value,
    pub winner: usize,
}

/// The effort of solving each design once.
fn effort_of_all(designs: &[Design]) -> u64 {
    designs.iter().map(|design| evaluation_effort(&design.scenario)).sum()
}

/// One assumption, made larger or smaller.
#[derive(Clone, Copy)]
struct Direction {
    key: Key,
    /// 1 for larger, and -1 for smaller.
    sign: f64,
}

impl Direction {
    /// The assumption's value at a distance, which is the logarithm of a factor.
    fn value_at(self, distance: f64, scenario: &Scenario) -> Value {
        self.key.field.scaled(self.key.get(scenario), self.factor_at(distance))
    }

    fn factor_at(self, distance: f64) -> f64 {
        (self.sign * distance).exp()
    }

    /// The place of the best design, with the assumption moved this far.
    async fn winner_at(self, distance: f64, designs: &[Design], by: Figure, meter: &mut Meter) -> usize {
        let mut merits = Vec::with_capacity(designs.len());
        for design in designs {
            let mut moved = design.scenario.clone();
            self.key.set(&mut moved, self.value_at(distance, &design.scenario)).ok();
            merits.push(by.merit(&evaluate_metered(moved, meter).await));
        }
        winner(merits.into_iter())
    }

    /// The distance at which the first design loses its lead, if it leads at `near` and has lost at `far`.
    async fn flip_between(self, near: f64, far: f64, designs: &[Design], by: Figure) -> Option<f64> {
        let mut meter = Meter::default();
        if self.winner_at(far, designs, by, &mut meter).await == 0 {
            return None;
        }
        let mut bracket = Bracket::of_condition(near, far);
        for _ in 0..BISECTIONS {
            let distance = bracket.trial();
            bracket.narrow_condition(distance, self.winner_at(distance, designs, by, &mut meter).await != 0);
        }
        Some(bracket.root())
    }
}

/// Moves each assumption alone, by ever larger factors, until one of them puts another design first.
pub async fn easiest_flip(designs: &[Design], by: Figure, work: &Work) -> Option<Flip> {
    const ROUNDS: u32 = 8;
    let leader = &designs.first()?.scenario;
    let stride = FURTHEST_FLIP.ln() / f64::from(ROUNDS);
    let both_ways = |key| [Direction { key, sign: 1.0 }, Direction { key, sign: -1.0 }];
    let assumed = Section::Assumptions
        .fields()
        .map(Key::from)
        .filter(|key| designs.iter().any(|design| key.is_in_sight(&design.scenario)))
        .chain(factors_of_models(designs.iter().map(|design| &design.scenario)));
    let directions: Vec<Direction> = assumed.flat_map(both_ways).collect();
    let most_effort = (1 + BISECTIONS) * effort_of_all(designs);
    for round in 0..ROUNDS {
        let near = stride * f64::from(round);
        let far = stride * f64::from(round + 1);
        let try_direction = |place: usize| directions[place].flip_between(near, far, designs, by);
        let distances = work.map(directions.len(), most_effort, try_direction).await;
        let flips = directions.iter().zip(distances).filter_map(|(direction, distance)| Some((direction, distance?)));
        let Some((direction, distance)) = flips.min_by(|(_, a), (_, b)| a.total_cmp(b)) else { continue };
        let key = direction.key;
        let flipping_value = direction.value_at(distance, leader).number()?;
        return Some(Flip {
            key,
            from: key.get(leader),
            to: key.field.kind.range()?.nearest(round_significant(flipping_value, 4)),
            winner: direction.winner_at(distance, designs, by, &mut Meter::default()).await,
        });
    }
    None
}
