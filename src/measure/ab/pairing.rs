//! Matches the tasks of A and B by name, and takes each figure's values from their runs.

use std::collections::{HashMap, HashSet};

use super::comparison::Metric;
use super::sample::{Sample, Sampling, TaskValues, mean};
use crate::base::text::{clean, join_list, shorten};
use crate::base::{Error, Result};
use crate::measure::runs::{Labels, Measure, RunTable};

/// How many tasks of a list are kept by name.
const MOST_NAMED: usize = 20;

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

/// A task's runs on one side, as rows of its table. There is at least one.
pub struct Task<'a> {
    name: &'a str,
    pub rows: Vec<usize>,
}

/// A or B. Where its runs were judged, those without an outcome are in no figure.
pub struct Side<'a> {
    pub name: &'a str,
    pub table: &'a RunTable,
    pub tasks: Vec<Task<'a>>,
    /// The rows of the runs that name no task, and are left out for that.
    pub without_task: Vec<usize>,
    /// The tasks that the other side lacks.
    pub unpaired: TaskList,
}

impl<'a> Side<'a> {
    /// Tasks are put in order of name, and of number where they are numbered.
    pub fn of(name: &'a str, table: &'a RunTable) -> Self {
        let mut tasks: Vec<_> = table.task_names.iter().map(|(_, name)| Task { name, rows: Vec::new() }).collect();
        let mut without_task = Vec::new();
        let is_judged = table.has_verdicts();
        for (row, run) in table.runs().iter().enumerate() {
            if run.verdict.is_some() || run.errored || !is_judged {
                run.task.map_or(&mut without_task, |task| &mut tasks[task.index()].rows).push(row);
            }
        }
        tasks.retain(|task| !task.rows.is_empty());
        tasks.sort_by_cached_key(|task| (task.name.parse::<u64>().ok(), task.name));
        Self { name, table, tasks, without_task, unpaired: TaskList::default() }
    }

    fn keep_tasks(&mut self, shared: &HashSet<&str>) {
        self.unpaired = self.tasks.iter().map(|task| task.name).filter(|name| !shared.contains(name)).collect();
        self.tasks.retain(|task| shared.contains(task.name));
    }

    /// The values of those of a task's runs that have one. A run that errored before it was judged scores 0.
    pub fn values(&self, task: &Task, metric: Metric) -> Vec<f64> {
        let value = |&row: &usize| match metric {
            Metric::Success => Some(f64::from(self.table.runs()[row].verdict == Some(true))),
            Metric::Score => Some(self.table.score(row).unwrap_or(0.0)),
            Metric::Dollars => self.table.spent(row, Measure::Dollars),
            Metric::Seconds => self.table.spent(row, Measure::Seconds),
        };
        task.rows.iter().filter_map(value).collect()
    }

    /// The mean of each task that has a value.
    pub fn task_means(&self, metric: Metric) -> Vec<f64> {
        let values = self.tasks.iter().map(|task| self.values(task, metric));
        values.filter(|values| !values.is_empty()).map(|values| mean(&values)).collect()
    }

    /// The name of each task's cluster, by the task's name.
    fn clusters(&self) -> HashMap<&'a str, &'a str> {
        let table = self.table;
        let tasks = if table.cluster_names.count() > 0 { table.tasks() } else { Vec::new() };
        tasks.iter().filter_map(|task| Some((task.name, table.cluster_names.text(task.cluster?)))).collect()
    }
}

/// Both sides. Unless they are unpaired, they have the same tasks in the same order.
pub struct Pairing<'a> {
    pub sides: [Side<'a>; 2],
    pub sampling: Sampling,
}

impl<'a> Pairing<'a> {
    /// Where a side names no task at all, the sides are unpaired.
    pub fn of(mut sides: [Side<'a>; 2]) -> Result<Self> {
        if sides.iter().any(|side| side.tasks.is_empty()) {
            for side in &mut sides {
                side.tasks.extend(side.without_task.drain(..).map(|row| Task { name: "", rows: vec![row] }));
            }
            return Ok(Self { sides, sampling: Sampling::Unpaired });
        }
        let of_a: HashSet<&str> = sides[0].tasks.iter().map(|task| task.name).collect();
        let shared: HashSet<&str> =
            sides[1].tasks.iter().map(|task| task.name).filter(|name| of_a.contains(name)).collect();
        if shared.is_empty() {
            return Err(no_shared_task(&sides[0], &sides[1]));
        }
        sides.iter_mut().for_each(|side| side.keep_tasks(&shared));
        let has_clusters = sides.iter().any(|side| side.table.cluster_names.count() > 0);
        Ok(Self { sides, sampling: if has_clusters { Sampling::Clusters } else { Sampling::Tasks } })
    }

    /// The tasks for which both sides have a value. It is an error if there are none.
    pub fn sample(&self, metric: Metric) -> Result<Sample<'a>> {
        if !metric.is_cost()
            && let Some(side) = self.sides.iter().find(|side| !side.table.has_verdicts())
        {
            return Err(Error::new(format!("nothing says which runs of {} were right", side.name)).help(
                "name their score with --score NAME, or give verdicts with --results FILE; `agentboard import` lists \
                 the scores. Without either, only --fail-if-worse dollars,seconds can be judged",
            ));
        }
        let [a, b] = &self.sides;
        let mut tasks = Vec::new();
        if self.sampling == Sampling::Unpaired {
            tasks.push(TaskValues { name: "", cluster: 0, values: [a, b].map(|side| side.task_means(metric)) });
        } else {
            let mut clusters = Labels::default();
            let named: HashMap<&str, &str> = b.clusters().into_iter().chain(a.clusters()).collect();
            for (place, (of_a, of_b)) in a.tasks.iter().zip(&b.tasks).enumerate() {
                let cluster = named.get(of_a.name).map_or(named.len() + place, |name| clusters.add(name).index());
                tasks.push(TaskValues {
                    name: of_a.name,
                    cluster,
                    values: [a.values(of_a, metric), b.values(of_b, metric)],
                });
            }
        }
        tasks.retain(|task| task.values.iter().all(|values| !values.is_empty()));
        if tasks.is_empty() { Err(self.lacks(metric)) } else { Ok(Sample { sampling: self.sampling, tasks }) }
    }

    fn lacks(&self, cost: Metric) -> Error {
        let word = cost.word();
        let lacking: Vec<_> =
            self.sides.iter().filter(|side| side.task_means(cost).is_empty()).map(|side| side.name).collect();
        let message = match lacking.is_empty() {
            true => format!("no task has its {word} on both sides"),
            false => format!("the runs of {} give no {word}", join_list(lacking, "and")),
        };
        Error::new(message).help(format!("add a column `{word}` to the results, or name theirs with --{word} COLUMN"))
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
