//! The two experiments that a player can run: a test of the judge, and a trial of a change.

use super::day::{Runs, Totals};
use super::design::Design;
use super::plan::Setup;
use super::reading::Count;
use super::world::World;
use super::{JUDGE_TEST_RUNS, TRIAL_RUNS, money};
use crate::base::work::finish;
use crate::engine::CompiledScenario;
use crate::engine::simulation::{RunEvent, Simulator};
use crate::measure::ab::{Comparison, Verdict};

/// The judge's verdicts on answers whose truth is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct JudgeTest {
    /// Of the wrong answers.
    pub caught: Count,
    /// Of the right ones.
    pub false_alarms: Count,
}

impl JudgeTest {
    /// The answers are those of the first design, so that there are enough wrong ones however good the live one is.
    pub(super) fn run(world: &World, seed: u64) -> Self {
        let mut scenario = world.scenario.clone();
        scenario.whole_run.gate.on = true;
        let model = CompiledScenario::new(scenario);
        let simulator = Simulator::new(&model, seed);
        let mut test = Self::default();
        for number in 0..JUDGE_TEST_RUNS {
            finish(simulator.trace(number.into(), |event| match event {
                RunEvent::FinalGate { right: true, passed } => test.false_alarms.record(!passed),
                RunEvent::FinalGate { right: false, passed } => test.caught.record(!passed),
                _ => {}
            }));
        }
        test
    }

    pub(super) fn plus(self, other: Self) -> Self {
        Self { caught: self.caught.plus(other.caught), false_alarms: self.false_alarms.plus(other.false_alarms) }
    }
}

/// The live design and a changed one, each on its own labelled requests. In each pair the live design comes first.
#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    pub design: Design,
    pub right: [Count; 2],
    pub wrong: [Count; 2],
    /// The bill of a run.
    pub dollars: [f64; 2],
    /// The change's share of right answers, less the live design's.
    pub difference: f64,
    pub interval: [f64; 2],
    /// On right answers. B is the change.
    pub verdict: Verdict,
}

impl Trial {
    pub(super) fn run(world: &World, live: &Setup, design: &Design, seed: u64) -> Self {
        let runs = u64::from(TRIAL_RUNS);
        let changed = Setup { design: design.clone(), ..live.clone() };
        let sides: [Totals; 2] = [(live, 0..runs), (&changed, runs..2 * runs)]
            .map(|(setup, numbers)| Runs::new(world.traffic(setup), numbers, seed).totals());
        let comparison = Comparison::of_unpaired_passes(sides.map(|side| (side.right, side.requests)));
        Self {
            design: design.clone(),
            right: sides.map(|side| Count { hits: side.right, of: side.requests }),
            wrong: sides.map(|side| Count { hits: side.wrong, of: side.requests }),
            dollars: sides.map(|side| side.dollars_per_run()),
            difference: comparison.difference,
            interval: comparison.interval,
            verdict: comparison.verdict(),
        }
    }

    /// How much more a run earned with the change, counting its bill.
    pub fn money_gained(&self) -> f64 {
        let earned = |side: usize| money(self.right[side].share(), self.wrong[side].share(), self.dollars[side]);
        earned(1) - earned(0)
    }
}
