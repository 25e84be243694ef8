//! Matches the tasks of A and B by name, and sums up what they show.

use std::collections::HashMap;

use super::LEVEL;
use super::gaps::Gaps;
use super::interval::{interval, tasks_to_settle};
use super::significance::{Method, p_value};
use crate::base::text::{clean, shorten};
use crate::base::{Error, Result};
use crate::measure::runs::{Measure, RunTable, Spending, TaskSummary, Trials};

/// How many tasks of a list are kept by name.
const MOST_NAMED: usize = 20;

/// A or B: a name, and the tasks of its table of runs.
pub struct Side<'a> {
    pub name: String,
    /// Each has at least one trial.
    pub tasks: Vec<TaskSummary<'a>>,
}

impl<'a> Side<'a> {
    /// Tasks are put in order of name, and of number where they are numbered.
    pub fn of(name: &str, table: &'a RunTable) -> Self {
        let mut tasks = table.tasks();
        tasks.sort_by_cached_key(|task| (task.name.parse::<u64>().ok(), task.name));
        Self { name: name.into(), tasks }
    }
}

/// A task's name to show. One that several columns make has U+001F between its parts.
fn readable(name: &str) -> String {
    clean(&name.replace('\u{1f}', "/"))
}

/// Some tasks: how many, and the names of the first.
#[derive(Clone, Debug, Default)]
pub struct TaskList {
    pub count: u64,
    pub first: Vec<String>,
}

impl<'a> FromIterator<&'a str> for TaskList {
    fn from_iter<I: IntoIterator<Item = &'a str>>(names: I) -> Self {
        let mut names = names.into_iter();
        let first: Vec<String> = names.by_ref().take(MOST_NAMED).map(readable).collect();
        Self { count: (first.len() + names.count()) as u64, first }
    }
}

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

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

impl SideSummary {
    fn of<'a>(name: &str, tasks: impl Iterator<Item = &'a TaskSummary<'a>> + Clone, unpaired: TaskList) -> Self {
        let mut spending = Spending::default();
        tasks.clone().for_each(|task| spending.absorb(&task.spending));
        Self {
            name: clean(name),
            trials: tasks.clone().map(|task| task.count).collect(),
            success: mean(tasks.clone().map(TaskSummary::pass_rate)).unwrap_or(0.0),
            dollars: spending[Measure::Dollars].mean(),
            tokens: spending[Measure::Tokens].mean(),
            seconds: spending[Measure::Seconds].mean(),
            spending,
            errored: tasks.map(|task| task.errored).sum(),
            unpaired,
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
    fn of(pairs: &[(&TaskSummary, &TaskSummary)]) -> Self {
        let share = |chance: fn(f64, f64) -> f64| {
            mean(pairs.iter().map(|(a, b)| chance(a.pass_rate(), b.pass_rate()))).unwrap_or(0.0)
        };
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    ABetter,
    BBetter,
    TooClose,
}

#[derive(Clone, Debug)]
pub struct AbTest {
    /// How many tasks both runs have.
    pub tasks: u64,
    pub a: SideSummary,
    pub b: SideSummary,
    /// B's success less A's.
    pub difference: f64,
    pub interval: [f64; 2],
    pub p_value: f64,
    pub method: Method,
    /// The tasks that B passes more often than A, the widest gap first.
    pub wins: TaskList,
    pub losses: TaskList,
    pub overlap: Overlap,
    /// How many tasks in all would settle a gap that is too close to call.
    pub tasks_to_settle: Option<u64>,
}

impl AbTest {
    pub fn of(a: &Side, b: &Side, seed: u64) -> Result<Self> {
        let mut unmatched: HashMap<&str, &TaskSummary> = b.tasks.iter().map(|task| (task.name, task)).collect();
        let mut pairs = Vec::new();
        let mut only_in_a = Vec::new();
        for task in &a.tasks {
            match unmatched.remove(task.name) {
                Some(other) => pairs.push((task, other)),
                None => only_in_a.push(task.name),
            }
        }
        if pairs.is_empty() {
            return Err(no_shared_task(a, b));
        }
        let only_in_b = b.tasks.iter().map(|task| task.name).filter(|name| unmatched.contains_key(name));

        let mut gaps = Gaps::default();
        let mut by_gap: Vec<(f64, &str)> = pairs.iter().map(|(a, b)| (gaps.add(a.count, b.count), a.name)).collect();
        by_gap.sort_by(|(one, _), (other, _)| other.abs().total_cmp(&one.abs()));
        let (p_value, method) = p_value(&gaps, seed);
        Ok(Self {
            tasks: gaps.tasks,
            a: SideSummary::of(&a.name, pairs.iter().map(|(a, _)| *a), only_in_a.into_iter().collect()),
            b: SideSummary::of(&b.name, pairs.iter().map(|(_, b)| *b), only_in_b.collect()),
            difference: gaps.mean(),
            interval: interval(&gaps, p_value),
            p_value,
            method,
            wins: by_gap.iter().filter(|(gap, _)| *gap > 0.0).map(|(_, name)| *name).collect(),
            losses: by_gap.iter().filter(|(gap, _)| *gap < 0.0).map(|(_, name)| *name).collect(),
            overlap: Overlap::of(&pairs),
            tasks_to_settle: tasks_to_settle(&gaps).filter(|_| p_value >= LEVEL),
        })
    }

    pub fn verdict(&self) -> Verdict {
        if self.p_value >= LEVEL {
            Verdict::TooClose
        } else if self.difference > 0.0 {
            Verdict::BBetter
        } else {
            Verdict::ABetter
        }
    }

    pub fn ties(&self) -> u64 {
        self.tasks - self.wins.count - self.losses.count
    }

    /// Whether any task has several trials.
    pub fn has_repeats(&self) -> bool {
        self.a.trials.most().max(self.b.trials.most()) > 1
    }
}

fn no_shared_task(a: &Side, b: &Side) -> Error {
    let example = |run: &Side| {
        let task = run.tasks.first().map_or("", |task| task.name);
        clean(&format!("{} has tasks such as `{}`", run.name, shorten(&readable(task), 60)))
    };
    Error::new(format!("the two runs have no task in common: {}, and {}", example(a), example(b)))
        .help("tasks are paired by name, so give two runs of one evaluation, or name the tasks' column with --task")
}
