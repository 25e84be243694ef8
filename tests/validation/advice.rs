//! What `agentboard advise` predicts for a move of one lever, on one ordinary task.

use std::collections::BTreeMap;

use agentboard::{Scenario, evaluate};
use serde_json::Value as Json;

/// The lines of `[strategy]` for a design.
pub const ONE_AGENT: &str = "";
pub const TEAM: &str = "partition = 'agents'";
/// The successes at which the task is measured.
const LEVELS: [f64; 5] = [0.1, 0.3, 0.5, 0.7, 0.9];

pub struct Move {
    /// The design before the move.
    pub from: &'static str,
    pub key: &'static str,
    pub value: &'static str,
}

/// The command's output under each design, at each level that the design can reach.
#[derive(Default)]
pub struct Advice(BTreeMap<&'static str, Vec<(f64, Json)>>);

impl Advice {
    /// The success after a move, with its interval. The move multiplies the odds as it does at the nearest level.
    pub fn success_after(&mut self, change: &Move, before: f64) -> (f64, [f64; 2]) {
        let levels = self.0.entry(change.from).or_insert_with(|| at_each_level(change.from));
        let distance = |level: f64| (level - before).abs();
        let (measured, advice) = levels.iter().min_by(|a, b| distance(a.0).total_cmp(&distance(b.0))).unwrap();
        let is_the_move = |listed: &&Json| listed["set"][change.key].to_string().trim_matches('"') == change.value;
        let listed = advice["moves"].as_array().unwrap().iter().find(is_the_move).unwrap();
        let carried_over = |success: &Json| {
            let shifted = log_odds(before) + log_odds(success.as_f64().unwrap()) - log_odds(*measured);
            1.0 / (1.0 + (-shifted).exp())
        };
        (carried_over(&listed["success"]), [0, 1].map(|end| carried_over(&listed["intervals"]["success"][end])))
    }
}

fn at_each_level(design: &'static str) -> Vec<(f64, Json)> {
    let file = TaskFile::new(design);
    // A team's handoffs go wrong however accurate its steps are.
    let highest = file.write(1.0);
    LEVELS.into_iter().filter(|level| *level < highest).map(|level| (level, file.advise_at(level))).collect()
}

pub fn log_odds(chance: f64) -> f64 {
    (chance / (1.0 - chance)).ln()
}

/// A file that holds the task, measured under one design.
struct TaskFile {
    file: tempfile::NamedTempFile,
    design: &'static str,
}

impl TaskFile {
    fn new(design: &'static str) -> Self {
        Self { file: tempfile::Builder::new().suffix(".toml").tempfile().unwrap(), design }
    }

    fn layers(&self) -> [&str; 2] {
        [self.file.path().to_str().unwrap(), "calibrated"]
    }

    /// Writes the task with this accuracy, and gives its success.
    fn write(&self, accuracy: f64) -> f64 {
        let task = format!("steps = 8, tools = 10, added_tokens = 3000, coupling = 0.1, accuracy = {accuracy:.9}");
        let text = format!("version = 3\ntask = {{ {task} }}\n[strategy]\n{0}\n[measured_with]\n{0}", self.design);
        std::fs::write(&self.file, text).unwrap();
        evaluate(&Scenario::load(&self.layers()).unwrap()).success
    }

    /// The advice at the accuracy that gives this success.
    fn advise_at(&self, success: f64) -> Json {
        const HALVINGS: u32 = 24;
        let (mut low, mut high) = (0.0_f64, 1.0);
        for _ in 0..HALVINGS {
            let accuracy = low.midpoint(high);
            (low, high) = if self.write(accuracy) < success { (accuracy, high) } else { (low, accuracy) };
        }
        assert!((self.write(high) - success).abs() < 1e-4);
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_agentboard"));
        command.arg("advise").args(self.layers()).args(["--format", "json"]);
        serde_json::from_slice(&command.assert().success().get_output().stdout).unwrap()
    }
}
