//! The success of coding agents under a turn limit.

use std::path::Path;

use agentboard::evaluate;
use rand::seq::SliceRandom;

use crate::data::{self, AgentRun};
use crate::engine::{Design, FittedFile};
use crate::study::Method::{Fitted, Textbook, UsualGuess};
use crate::study::{Case, Method, Study, share};

/// The limit under which the agents ran.
const OWN_LIMIT: u32 = 250;
const LIMIT_STEP: usize = 5;

/// For each agent, its success under each limit.
pub struct Limits(Vec<Study>);

impl Limits {
    /// Fits half of each agent's tasks, and tests on the other half.
    pub fn held_out(data: &Path) -> Self {
        let mut shuffler = data::shuffler();
        let mut agents = Vec::new();
        for (name, mut runs) in data::swebench(data) {
            runs.shuffle(&mut shuffler);
            let (fitted, tested) = runs.split_at(runs.len() / 2);
            agents.push(agent(&name, fitted, tested));
        }
        Self(agents)
    }

    /// Fits and tests on the same runs.
    pub fn in_sample(data: &Path) -> Self {
        Self(data::swebench(data).iter().map(|(name, runs)| agent(name, runs, runs)).collect())
    }

    /// Each agent at the limit where this method does worst.
    pub fn worst_for(&self, method: Method) -> Study {
        Study(self.0.iter().map(|agent| agent.worst(method).clone()).collect())
    }

    pub fn all(&self) -> Study {
        Study(self.0.iter().flat_map(|agent| agent.0.clone()).collect())
    }
}

fn agent(name: &str, fitted: &[AgentRun], tested: &[AgentRun]) -> Study {
    let mut turns: Vec<_> = fitted.iter().map(|run| run.turns).collect();
    turns.sort_unstable();
    let median = turns[turns.len() / 2];
    let success = share(fitted, |run| run.is_resolved);
    let loops = [
        (UsualGuess, Loop::matching(format!("turns = {median}, turns_p95 = {median}"), success)),
        (Textbook, Loop::matching(format!("turns = {median}"), success)),
    ];
    let row = |(task, run): (usize, &AgentRun)| format!("{task},{},{}\n", run.is_resolved, run.turns);
    let rows: String = fitted.iter().enumerate().map(row).collect();
    let written = FittedFile::of(&format!("task,passed,turns\n{rows}")).scenario();
    let case = |limit: u32| {
        let mut limited = written.clone();
        limited.set("task.step.1.max_turns", &limit.to_string()).unwrap();
        let of_loops = loops.iter().map(|(method, own)| (*method, own.success_under(limit)));
        Case {
            name: format!("{name} at {limit} turns"),
            observed: share(tested, |run| run.is_resolved && run.turns <= limit),
            predictions: of_loops.chain([(Fitted, evaluate(&limited).success)]).collect(),
        }
    };
    Study((0..=OWN_LIMIT).step_by(LIMIT_STEP).skip(1).map(case).collect())
}

struct Loop {
    /// The keys that say how many turns it needs.
    length: String,
    turn_accuracy: f64,
}

impl Loop {
    /// The loop of this length that has this success under the agents' own limit.
    fn matching(length: String, success: f64) -> Self {
        let mut found = Self { length, turn_accuracy: 0.5 };
        for halvings in 2..32 {
            let step = 0.5_f64.powi(halvings);
            found.turn_accuracy += if found.success_under(OWN_LIMIT) < success { step } else { -step };
        }
        found
    }

    fn success_under(&self, limit: u32) -> f64 {
        let Self { length, turn_accuracy } = self;
        let step = format!("{length}, accuracy = {turn_accuracy}, max_turns = {limit}");
        Design(format!("task.step = [{{ {step} }}]")).textbook().success
    }
}
