//! What simulated runs add up to.

use serde_json::{Value as Json, json};

pub use super::story::{Story, story};
use crate::analysis::wording::{figures, wait, words};
use crate::base::document::{Printout, TextTable, object};
use crate::base::text::grouped;
use crate::engine::simulation::{Estimate, RunTotals};
use crate::engine::{CompiledScenario, Figure, Figures, Precision};
use crate::scenario::Name;

pub const PERCENTILES: [(f64, &str); 3] = [(0.5, "p50"), (0.95, "p95"), (0.99, "p99")];

/// What `simulate` prints.
pub struct SimulationSummary<'a> {
    pub compiled: &'a CompiledScenario,
    pub exact: &'a Figures,
    pub totals: &'a RunTotals,
    pub seed: u64,
    pub per_month: Option<u64>,
    pub story: Option<&'a Story>,
}

impl SimulationSummary<'_> {
    pub fn printout(&self) -> Printout {
        let runs = self.totals.runs();
        let mut table = TextTable::new(["figure", ">simulated", ">std. error", ">exact", ">median", ">95th", ">99th"]);
        let mut by_name = json!({});
        let mut csv_rows = Vec::new();
        let estimates: Vec<_> = self.totals.estimates().into_iter().chain(self.totals.details()).collect();
        let always_shown = self.totals.estimates().map(|(figure, _)| figure);
        for shown in figures::with_details(&always_shown, &figures::details([self.exact].into_iter())) {
            if let Some(&(figure, estimate)) = estimates.iter().find(|(figure, _)| *figure == shown) {
                table.row(self.cells(figure, estimate));
            }
        }
        for (figure, estimate) in estimates {
            let data = self.figure_json(figure, estimate);
            csv_rows.push(object([json!({"figure": figure.name()}), data.clone()]));
            by_name[figure.name()] = data;
        }
        let mean = |figure| self.mean(figure);
        let data = json!({"runs": runs, "seed": self.seed, "figures": by_name});
        let about_bound =
            format!("The exact wait is a lower bound: {}. The simulation gives the true mean.", wait::WHY_A_BOUND);
        let printout = Printout::new(object([data, figures::monthly_json(self.per_month, mean), self.story_json()]))
            .csv_rows(csv_rows.into())
            .heading(format!("{}: {} runs, seed {}", words::title(&self.compiled.scenario), grouped(runs), self.seed))
            .table(table)
            .texts(self.exact.seconds_are_lower_bound().then_some(about_bound))
            .texts(figures::monthly_text(self.per_month, mean));
        let Some(story) = self.story else { return printout };
        let lines: Vec<&str> = story.lines.iter().map(|(_, line)| line.as_str()).collect();
        printout.heading(format!("Run 1: {}", story.summary())).code("text", lines.join("\n"))
    }

    fn mean(&self, figure: Figure) -> f64 {
        let found = self.totals.estimates().into_iter().find(|(own, _)| *own == figure);
        found.map_or(0.0, |(_, estimate)| estimate.mean)
    }

    /// Each percentile's JSON key and value. Only dollars and seconds have them.
    fn percentiles(&self, figure: Figure) -> Vec<(&'static str, f64)> {
        let histogram = match figure {
            Figure::Dollars => &self.totals.dollars,
            Figure::Seconds => &self.totals.seconds,
            _ => return Vec::new(),
        };
        PERCENTILES.map(|(share, key)| (key, histogram.quantile(share))).to_vec()
    }

    fn cells(&self, figure: Figure, estimate: Estimate) -> Vec<String> {
        let error = if figure.is_share() {
            format!("{:.2}%", 100.0 * estimate.stderr)
        } else {
            words::figure(figure, estimate.stderr)
        };
        let mut cells =
            vec![figure.name(), words::figure(figure, estimate.mean), error, words::figure_of(figure, self.exact)];
        cells.extend(self.percentiles(figure).into_iter().map(|(_, value)| words::figure(figure, value)));
        cells
    }

    fn figure_json(&self, figure: Figure, estimate: Estimate) -> Json {
        let mut data = json!({"mean": estimate.mean, "stderr": estimate.stderr, "exact": figure.of(self.exact)});
        for (key, value) in self.percentiles(figure) {
            data[key] = json!(value);
        }
        if figure == Figure::Seconds {
            data["exact_is_lower_bound"] = json!(self.exact.precision(figure) == Precision::LowerBound);
        }
        data
    }

    fn story_json(&self) -> Json {
        let Some(story) = self.story else { return Json::Null };
        let events: Json = story.lines.iter().map(|(_, line)| line.trim()).collect();
        json!({"trace": {
            "outcome": story.run.ending.figure().name(),
            "events": events,
            "cause": story.run.stop.map(|cause| cause.figure().name()),
            "branch": story.branch.map(Name::as_str),
        }})
    }
}
