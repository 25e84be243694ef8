//! A fit: what was observed, what the model makes of it, and what pᵏ would have said.

mod costs;
mod findings;

pub use costs::unmeasured_costs;
use serde_json::{Value as Json, json};

use super::{Fit, INFERRED, PassK, ScenarioFile};
use crate::analysis::wording::words;
use crate::base::document::{Printout, TextTable};
use crate::base::stats::COVERAGE;
use crate::base::text::{grouped, plural};
use crate::engine::MAX_K;
use crate::measure::results::Results;
use crate::measure::runs::Intervals;
use crate::scenario::{Section, Value, fields};

/// What is said of results whose design nobody named.
pub const UNKNOWN_DESIGN: &str = "Nothing says which design these results came from, so any lever may be in use \
    already. Which was it? Say so with `agentboard fit --measured-with STRATEGY`.";

/// The chart has a row for 0 and this many above it.
const ROWS: usize = 10;
const MARKS: [char; 3] = ['●', '○', '·'];

/// What was measured: trials, or only figures that someone published.
#[derive(Default)]
pub struct FitData {
    pub results: Option<Results>,
    /// From k = 1. Published figures may leave some out.
    pass_all: Vec<Option<f64>>,
    pass_any: Vec<f64>,
    intervals: Intervals,
    /// Whether only the pass rates were fitted.
    pub is_textbook: bool,
}

impl FitData {
    pub fn of_results(results: Results, seed: u64) -> Self {
        let trials = &results.trials;
        Self {
            is_textbook: false,
            pass_all: trials.pass_all().into_iter().map(Some).collect(),
            pass_any: trials.pass_any(),
            intervals: trials.intervals(seed),
            results: Some(results),
        }
    }

    pub fn published(figures: &[PassK]) -> Self {
        let at = |k| figures.iter().find(|figure| figure.k == k).map(|figure| figure.share);
        let pass_all = (1..=figures.last().map_or(0, |last| last.k)).map(at).collect();
        Self { pass_all, ..Self::default() }
    }

    /// pass^1 to the power k, as if every task were as hard as every other.
    fn naive(&self, fit: &Fit) -> [f64; MAX_K] {
        std::array::from_fn(|at| self.pass_1(fit).powi(at as i32 + 1))
    }

    /// The fitted figure stands in for one that was not published.
    fn pass_1(&self, fit: &Fit) -> f64 {
        self.pass_all[0].unwrap_or(fit.figures.success)
    }

    /// Where the figures come from, in a sentence.
    pub fn origin(&self) -> String {
        let Some(Results { name, format, trials, .. }) = &self.results else { return "Published figures.".into() };
        let each = match (trials.fewest(), trials.most()) {
            (fewest, most) if fewest == most => grouped(most),
            (fewest, most) => format!("{} to {}", grouped(fewest), grouped(most)),
        };
        let tasks = plural(trials.tasks(), "task");
        let trials = plural(trials.trials(), "trial");
        format!("{tasks} and {trials}, {each} a task, from {name}: {format}.")
    }

    pub fn notes(&self, fit: &Fit) -> Vec<String> {
        let of_reading = self.results.iter().flat_map(|results| &results.findings).map(ToString::to_string);
        of_reading.chain(fit.findings.iter().map(ToString::to_string)).collect()
    }
}

/// Each k has a column for each mark, so that none hides another.
fn chart(series: [&[Option<f64>]; 3]) -> String {
    let highest =
        series.iter().flat_map(|series| series.iter().flatten()).fold(0.0, |highest: f64, &share| highest.max(share));
    let top = [0.1, 0.2, 0.5].into_iter().find(|&top| highest <= top).unwrap_or(1.0);
    let mut text = String::new();
    for row in (0..=ROWS).rev() {
        let here = |share: &&f64| (*share / top * ROWS as f64).round() as usize == row;
        let marks = |k: usize| -> String {
            series
                .iter()
                .zip(MARKS)
                .map(|(series, mark)| series.get(k).and_then(Option::as_ref).filter(here).map_or(' ', |_| mark))
                .collect()
        };
        let label =
            if row % 5 == 0 { format!("{:.0}% ┤", 100.0 * top * row as f64 / ROWS as f64) } else { "│".into() };
        text += &format!("{label:>6}{}\n", (0..MAX_K).map(|k| format!("  {}  ", marks(k))).collect::<String>());
    }
    text += &format!("     └{}\n", "─".repeat(7 * MAX_K));
    text += &format!("    k {}\n", (1..=MAX_K).map(|k| format!("{k:^7}")).collect::<String>());
    let [observed, fitted, naive] = MARKS;
    text + &format!("        {observed} observed pass^k   {fitted} fitted   {naive} naive pᵏ\n")
}

fn table(observed: &FitData, fit: &Fit) -> TextTable {
    let shares = |shares: &[f64]| shares.iter().copied().map(words::percent).collect::<Vec<_>>();
    let range = |&[low, high]: &[f64; 2]| format!("{} to {}", words::percent(low), words::percent(high));
    let interval = format!(">{:.0}% interval", 100.0 * COVERAGE);
    let mut columns = vec![
        (">k", (1..=MAX_K).map(|k| k.to_string()).collect()),
        (">pass^k", observed.pass_all.iter().map(|share| share.map_or("–".into(), words::percent)).collect()),
        (&interval, observed.intervals.pass_all.iter().map(range).collect()),
        (">fitted", shares(&fit.figures.pass_all)),
        (">naive pᵏ", shares(&observed.naive(fit))),
        (">pass@k", shares(&observed.pass_any)),
        (&interval, observed.intervals.pass_any.iter().map(range).collect()),
        (if observed.pass_any.is_empty() { ">fitted pass@k" } else { ">fitted" }, shares(&fit.figures.pass_any)),
    ];
    columns.retain(|(_, cells)| !cells.is_empty());
    let mut table = TextTable::new(columns.iter().map(|(heading, _)| heading));
    for k in 0..MAX_K {
        table.row(columns.iter().map(|(_, cells)| cells.get(k).map_or("–", String::as_str)));
    }
    table
}

fn json(observed: &FitData, fit: &Fit) -> Json {
    let task = &fit.scenario.task;
    let results = observed.results.as_ref();
    json!({
        "format": results.map(|results| &results.format),
        "tasks": results.map(|results| results.trials.tasks()),
        "trials": results.map(|results| results.trials.trials()),
        "errored": results.map(|results| results.errored),
        "unscored": results.map(|results| results.unscored),
        "short_tasks": results.map(|results| results.trials.short()),
        "empty_tasks": results.map(|results| results.empty_tasks),
        "observed_pass_all": observed.pass_all,
        "observed_pass_any": observed.pass_any,
        "intervals": {
            "coverage": COVERAGE,
            "pass_all": observed.intervals.pass_all,
            "pass_any": observed.intervals.pass_any,
        },
        "steps": task.steps.total(),
        "accuracy": fit.step_accuracy,
        "spread": task.spread,
        "spread_known": fit.spread_known,
        "pass_all": fit.figures.pass_all,
        "pass_any": fit.figures.pass_any,
        "naive_pass_all": observed.naive(fit),
        "notes": observed.notes(fit),
    })
}

fn csv_rows(observed: &FitData, fit: &Fit) -> Json {
    let task = &fit.scenario.task;
    let Intervals { pass_all, pass_any } = &observed.intervals;
    let row = |at: usize| {
        json!({
            "k": at + 1,
            "observed_pass_all": observed.pass_all.get(at),
            "pass_all_low": pass_all.get(at).map(|ends| ends[0]),
            "pass_all_high": pass_all.get(at).map(|ends| ends[1]),
            "pass_all": fit.figures.pass_all.get(at),
            "naive_pass_all": observed.pass_1(fit).powi(at as i32 + 1),
            "observed_pass_any": observed.pass_any.get(at),
            "pass_any_low": pass_any.get(at).map(|ends| ends[0]),
            "pass_any_high": pass_any.get(at).map(|ends| ends[1]),
            "pass_any": fit.figures.pass_any.get(at),
            "accuracy": fit.step_accuracy,
            "spread": task.spread,
        })
    };
    (0..observed.pass_all.len().max(MAX_K)).map(row).collect()
}

pub fn report(observed: &FitData, fit: &Fit) -> Printout {
    let scenario = &fit.scenario;
    let task = &scenario.task;
    let accuracy = words::fine_percent(task.mean_accuracy());
    let steps = match fit.turns {
        Some(turns) => format!("a loop of {}, at accuracy {accuracy} a turn", words::turns(turns)),
        None => {
            let mean = if task.steps.list().is_empty() { "" } else { "mean " };
            format!("{} at {mean}accuracy {accuracy}", plural(task.steps.total().into(), "step"))
        }
    };
    let spread = match words::value(&Value::Real(task.spread)) {
        spread if fit.spread_known => spread,
        typical if fit.spread_is_typical => format!("unknown (typically {typical})"),
        _ => "unknown".into(),
    };
    let summary = format!(
        "{}: {steps}, spread {spread}{}.",
        if fit.reached { "Fitted" } else { "No fit. The nearest" },
        scenario.measured_with.map_or(String::new(), |_| format!(", measured with {}", scenario.design_title())),
    );
    let published = (1..).zip(&observed.pass_all).filter(|(_, share)| share.is_some());
    let used: Vec<_> = published.take(2).map(|(k, _)| format!("pass^{k}")).collect();
    let mut meaning = format!(
        "pass^k: all of k runs of a task pass. pass@k: at least one does. The fit uses {} alone; the rest is its \
         prediction.",
        used.join(" and ")
    );
    if !observed.intervals.pass_all.is_empty() {
        meaning += " Intervals are for other tasks like these.";
    }
    let shown = &observed.pass_all[..observed.pass_all.len().min(MAX_K)];
    let report = Printout::new(json(observed, fit))
        .with_json(costs::json(observed, fit))
        .csv_rows(csv_rows(observed, fit))
        .heading(summary)
        .text(observed.origin())
        .texts(observed.notes(fit))
        .table(table(observed, fit))
        .code("text", chart([shown, &fit.figures.pass_all.map(Some), &observed.naive(fit).map(Some)]))
        .text(meaning);
    costs::add_to(report, observed, fit)
}

pub fn fit_file(fit: &Fit) -> String {
    let mut file = ScenarioFile::default();
    file.on_sections.push((Section::MeasuredWith, "The design that the trials ran on."));
    if !fit.scenario.known.design {
        let comment = "Nobody said which design the trials ran on. Fit again with --measured-with to say so.";
        file.on_sections.push((Section::Known, comment));
    }
    if fit.spread_is_loose {
        file.on_keys.push(((&fields::TASK_SPREAD).into(), "fitted, but barely known: see its range"));
    }
    if fit.scenario.source(&fields::TASK_STICKY) == INFERRED {
        file.on_keys.push(((&fields::TASK_STICKY).into(), "the fitted spread holds the errors that repeat"));
    }
    if fit.turns.is_some() {
        file.on_steps.push("A loop: the median and 95th percentile of its turns, and its limit.".into());
    }
    file.text(&fit.scenario)
}
