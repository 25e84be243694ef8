//! One row for each run: its task, its verdict, what it spent, and its steps where they are known.

use super::labels::{Label, Labels};
use super::spending::{ByMeasure, Endings, Measure, Spending, Spent, Tally, TurnsTaken};
use super::steps::RunSteps;
use super::trials::{TaskCount, Trials};

#[derive(Clone, Copy, Debug)]
pub struct Run {
    /// Among the table's `task_names`.
    pub task: Option<Label>,
    /// Whether it passed; `None` if nothing judged it.
    pub verdict: Option<bool>,
    /// Whether it ended in an error, with no answer.
    pub errored: bool,
}

const _: () = assert!(size_of::<Run>() == 8);

/// Stored by column, so that a run takes 8 bytes, and 8 more for each measure that the data has.
#[derive(Clone, Debug, Default)]
pub struct RunTable {
    /// A name that has several parts, such as a benchmark and an id, has U+001F between them.
    pub task_names: Labels,
    pub cluster_names: Labels,
    /// The names in the runs' steps: of calls, nodes, agents and models.
    pub step_names: Labels,
    /// Whether only steps were scored, so that a run passes where all its scored steps do.
    pub is_judged_by_steps: bool,
    runs: Vec<Run>,
    /// NaN where a run does not say. A column ends at the last run that does.
    spent: ByMeasure<Vec<f64>>,
    /// NaN where the verdict says it all. It ends at the last run with a graded score.
    scores: Vec<f64>,
    /// The cluster of each run's task. It ends at the last run that names one.
    clusters: Vec<Option<Label>>,
    /// One for each run, or none at all.
    steps: Vec<RunSteps>,
}

/// The judged runs of one task, added up.
#[derive(Clone, Copy, Debug, Default)]
pub struct TaskSummary<'a> {
    pub name: &'a str,
    pub count: TaskCount,
    /// How many of its trials count as failures because they errored.
    pub errored: u64,
    pub spending: Spending,
    /// Its trials' scores, as `RunTable::score` gives them.
    pub scores: Tally,
    /// Among the table's `cluster_names`.
    pub cluster: Option<Label>,
}

impl RunTable {
    pub fn push(&mut self, run: Run, mut spent: Spent) {
        let parts = spent[Measure::InputTokens].zip(spent[Measure::OutputTokens]);
        spent[Measure::Tokens] = spent[Measure::Tokens].or(parts.map(|(input, output)| input + output));
        for measure in Measure::ALL {
            if let Some(amount) = spent[measure] {
                self.spent[measure].resize(self.runs.len(), f64::NAN);
                self.spent[measure].push(amount);
            }
        }
        self.runs.push(run);
    }

    /// For a table in which every run has its steps.
    pub fn push_with_steps(&mut self, run: Run, spent: Spent, steps: RunSteps) {
        self.push(run, spent);
        self.steps.push(steps);
    }

    /// Gives the run that was pushed last a score.
    pub fn score_last(&mut self, score: f64) {
        let Some(row) = self.runs.len().checked_sub(1) else { return };
        if self.score(row) != Some(score) {
            self.scores.resize(row, f64::NAN);
            self.scores.push(score);
        }
    }

    /// Puts the task of the run that was pushed last in a cluster.
    pub fn cluster_last(&mut self, name: &str) {
        let Some(row) = self.runs.len().checked_sub(1) else { return };
        self.clusters.resize(row, None);
        self.clusters.push(Some(self.cluster_names.add(name)));
    }

    /// Adds the runs of another table, without their steps. Tasks are matched by name.
    pub fn append(&mut self, other: &Self) {
        self.append_rows(other, |_| true);
    }

    /// Keeps only some rows, without their steps.
    pub fn retain(&mut self, is_kept: impl Fn(usize) -> bool) {
        let all = std::mem::take(self);
        self.append_rows(&all, is_kept);
    }

    fn append_rows(&mut self, other: &Self, is_kept: impl Fn(usize) -> bool) {
        let tasks: Vec<Label> = other.task_names.iter().map(|(_, name)| self.task_names.add(name)).collect();
        for (row, run) in other.runs.iter().enumerate().filter(|(row, _)| is_kept(*row)) {
            let task = run.task.map(|task| tasks[task.index()]);
            self.push(Run { task, ..*run }, Spent::from_fn(|measure| other.spent(row, measure)));
            if let Some(score) = other.score(row) {
                self.score_last(score);
            }
            if let Some(cluster) = other.cluster(row) {
                self.cluster_last(other.cluster_names.text(cluster));
            }
        }
    }

    /// Tasks that are given one name become one task.
    pub fn rename_tasks(&mut self, mut new_name: impl FnMut(Label, &str) -> String) {
        let old_names = std::mem::take(&mut self.task_names);
        let tasks: Vec<Label> =
            old_names.iter().map(|(task, name)| self.task_names.add(&new_name(task, name))).collect();
        for run in &mut self.runs {
            run.task = run.task.map(|task| tasks[task.index()]);
        }
    }

    pub fn runs(&self) -> &[Run] {
        &self.runs
    }

    /// The steps of each run. Empty where they are not known.
    pub fn steps(&self) -> &[RunSteps] {
        &self.steps
    }

    /// What the run in this row spent, if it says.
    pub fn spent(&self, row: usize, measure: Measure) -> Option<f64> {
        self.spent[measure].get(row).copied().filter(|amount| !amount.is_nan())
    }

    /// The score of the run in this row. With only a verdict, a pass is 1 and a failure is 0.
    pub fn score(&self, row: usize) -> Option<f64> {
        let graded = self.scores.get(row).copied().filter(|score| !score.is_nan());
        graded.or(self.runs[row].verdict.map(f64::from))
    }

    /// Whether some score says more than pass or fail.
    pub fn is_graded(&self) -> bool {
        !self.scores.is_empty()
    }

    fn cluster(&self, row: usize) -> Option<Label> {
        self.clusters.get(row).copied().flatten()
    }

    /// The first task whose runs name two clusters, and those two.
    pub fn task_in_two_clusters(&self) -> Option<(&str, [&str; 2])> {
        let mut cluster_of_task = vec![None; self.task_names.count()];
        self.runs.iter().zip(&self.clusters).find_map(|(run, cluster)| {
            let (task, cluster) = run.task.zip(*cluster)?;
            let first = *cluster_of_task[task.index()].get_or_insert(cluster);
            let names = [first, cluster].map(|cluster| self.cluster_names.text(cluster));
            (first != cluster).then_some((self.task_names.text(task), names))
        })
    }

    /// Each run that says what it spent of a measure, with the amount.
    pub fn amounts(&self, measure: Measure) -> impl Iterator<Item = (Run, f64)> {
        self.runs.iter().copied().zip(self.spent[measure].iter().copied()).filter(|(_, amount)| !amount.is_nan())
    }

    pub fn total(&self, measure: Measure) -> Tally {
        let mut total = Tally::default();
        self.amounts(measure).for_each(|(_, amount)| total.add(amount));
        total
    }

    /// The same for each task, by its label's index.
    pub fn totals_by_task(&self, measure: Measure) -> Vec<Tally> {
        let mut totals = vec![Tally::default(); self.task_names.count()];
        for (run, amount) in self.amounts(measure) {
            if let Some(task) = run.task {
                totals[task.index()].add(amount);
            }
        }
        totals
    }

    pub fn errored(&self) -> u64 {
        self.runs.iter().filter(|run| run.errored).count() as u64
    }

    pub fn has_verdicts(&self) -> bool {
        self.runs.iter().any(|run| run.verdict.is_some())
    }

    /// The share of all runs that pass. The judged runs stand for all that finished, and no errored run passes.
    pub fn success(&self) -> Option<f64> {
        let finished = || self.runs.iter().filter(|run| !run.errored);
        let judged = finished().filter(|run| run.verdict.is_some()).count();
        let passed = finished().filter(|run| run.verdict == Some(true)).count();
        let finishing = finished().count() as f64 / self.runs.len() as f64;
        self.has_verdicts().then(|| finishing * passed as f64 / judged.max(1) as f64)
    }

    pub fn trials(&self) -> Trials {
        Trials::of_verdicts(self.runs.iter().filter_map(|run| Some((run.task, run.verdict?))))
    }

    pub fn turns_taken(&self) -> TurnsTaken {
        let mut taken = TurnsTaken::default();
        for (run, turns) in self.amounts(Measure::Turns) {
            let passed = (run.verdict == Some(true)).into();
            taken.add(turns.round() as u32, Endings { trials: 1, passed, errored: run.errored.into() });
        }
        taken
    }

    /// Each task that has a judged run, in the order in which they were first named.
    pub fn tasks(&self) -> Vec<TaskSummary<'_>> {
        let mut tasks: Vec<_> =
            self.task_names.iter().map(|(_, name)| TaskSummary { name, ..TaskSummary::default() }).collect();
        for (row, run) in self.runs.iter().enumerate() {
            let Some((task, has_passed)) = run.task.zip(run.verdict) else { continue };
            let task = &mut tasks[task.index()];
            task.count.add(has_passed);
            task.errored += u64::from(run.errored);
            task.scores.add(self.score(row).unwrap_or_default());
            task.cluster = task.cluster.or(self.cluster(row));
            for measure in Measure::ALL {
                if let Some(amount) = self.spent(row, measure) {
                    task.spending[measure].add(amount);
                }
            }
        }
        tasks.retain(|task| task.count.trials > 0);
        tasks
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(rows: &[(&str, bool, Option<f64>)]) -> RunTable {
        let mut table = RunTable::default();
        for &(task, has_passed, dollars) in rows {
            let run = Run { task: Some(table.task_names.add(task)), verdict: Some(has_passed), errored: false };
            table.push(run, Spent::from_fn(|measure| dollars.filter(|_| measure == Measure::Dollars)));
        }
        table
    }

    #[test]
    fn appended_runs_keep_their_tasks_and_amounts() {
        let mut all = table(&[("a", true, Some(1.0)), ("b", false, None)]);
        all.append(&table(&[("b", true, None), ("a", false, Some(3.0))]));
        let dollars: Vec<_> = (0..4).map(|row| all.spent(row, Measure::Dollars)).collect();
        assert_eq!(dollars, [Some(1.0), None, None, Some(3.0)]);
        let means: Vec<_> =
            all.tasks().iter().map(|task| (task.name, task.spending[Measure::Dollars].mean())).collect();
        assert_eq!(means, [("a", Some(2.0)), ("b", None)]);
    }

    #[test]
    fn appended_runs_keep_their_scores_and_clusters() {
        let mut all = table(&[("a", true, None)]);
        all.score_last(1.0);
        all.cluster_last("x");
        assert!(!all.is_graded());
        let mut more = table(&[("b", false, None), ("a", false, None)]);
        more.score_last(0.5);
        more.cluster_last("y");
        all.append(&more);
        let means: Vec<_> = all.tasks().iter().map(|task| task.scores.mean()).collect();
        assert_eq!(means, [Some(0.75), Some(0.0)]);
        assert_eq!(all.task_in_two_clusters(), Some(("a", ["x", "y"])));
    }

    #[test]
    fn tasks_that_are_renamed_alike_become_one() {
        let mut runs = table(&[("A", true, None), ("a", false, None)]);
        runs.rename_tasks(|_, name| name.to_lowercase());
        assert_eq!((runs.trials().tasks(), runs.tasks()[0].scores.mean()), (1, Some(0.5)));
    }
}
