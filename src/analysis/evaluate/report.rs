//! What `eval` prints.

use serde_json::{Value as Json, json};

use super::defaults::ActingDefault;
use super::observed::{Limit, ObservedVerdict};
use super::percentiles::SimulatedPercentile;
use super::requirement::Requirement;
use super::{defaults_report, percentiles_report};
use crate::analysis::wording::{figures, wait, words};
use crate::base::document::{Printout, object};
use crate::base::number::round_significant;
use crate::base::text::plural;
use crate::engine::simulation::SimulatedWait;
use crate::engine::{Figure, Figures, Precision};
use crate::scenario::Scenario;

pub struct Evaluation<'a> {
    pub scenario: &'a Scenario,
    pub figures: &'a Figures,
    pub intervals: &'a [(Figure, [f64; 2])],
    pub wait: Option<&'a SimulatedWait>,
    pub defaults: &'a [ActingDefault],
    /// The requirements that recorded runs judged. The model judges the others.
    pub observed: &'a [ObservedVerdict],
    pub requirements: &'a [Requirement],
    pub percentiles: &'a [SimulatedPercentile],
    pub per_month: Option<u64>,
}

impl Evaluation<'_> {
    pub fn printout(&self) -> Printout {
        let data = self.json();
        let leans_on = json!({"leans_on": defaults_report::json(self.defaults, self.scenario)});
        let keys: Vec<&str> = self.defaults.iter().map(|default| default.key.as_str()).collect();
        let csv_row = object([data.clone(), json!({"leans_on": keys.join(" ")})]);
        let about_intervals = "The intervals come from the counts alone; the assumptions are held fixed.";
        Printout::new(object([data, leans_on]))
            .csv_rows(csv_row)
            .heading(words::title(self.scenario))
            .table(figures::design_table(self.scenario))
            .table(figures::figures_table(self.figures, self.intervals, self.wait))
            .table(figures::repeats_table(self.figures))
            .texts((!self.intervals.is_empty()).then(|| about_intervals.into()))
            .texts(wait::note(self.figures, self.wait))
            .passages_of(defaults_report::passages(self.defaults, self.figures, self.scenario))
            .texts(figures::monthly_text(self.per_month, |figure| figure.of(self.figures)))
            .texts(self.observed.iter().filter(|verdict| verdict.is_met()).map(observed_sentence))
            .texts(self.requirements.iter().filter_map(|limit| self.met_text(limit)))
            .texts(self.percentiles.iter().filter(|found| found.is_met()).map(percentiles_report::sentence))
            .marking_placeholders(self.scenario)
    }

    fn json(&self) -> Json {
        let mut parts = vec![figures::json(self.figures)];
        if !self.intervals.is_empty() {
            let intervals = object(self.intervals.iter().map(|(figure, bounds)| json!({figure.name(): bounds})));
            parts.push(json!({"intervals": intervals}));
        }
        parts.push(figures::monthly_json(self.per_month, |figure| figure.of(self.figures)));
        let mut verdicts: Vec<Json> = self.observed.iter().map(observed_json).collect();
        verdicts.extend(self.requirements.iter().map(|limit| self.verdict_json(limit)));
        verdicts.extend(self.percentiles.iter().map(percentiles_report::json));
        if !verdicts.is_empty() {
            parts.push(json!({"requirements": verdicts}));
        }
        parts.push(wait::json(self.wait));
        object(parts)
    }

    fn verdict_json(&self, limit: &Requirement) -> Json {
        let mut verdict = json!({"requirement": figures::requirement(limit), "met": limit.is_met(self.figures)});
        if let Some(wait) = self.wait.filter(|_| self.is_on_a_bound(limit)) {
            verdict["met_in_simulation"] = limit.is_met(&wait.figures).into();
        }
        verdict
    }

    fn is_on_a_bound(&self, limit: &Requirement) -> bool {
        self.figures.precision(limit.figure) != Precision::Exact
    }

    fn met_text(&self, limit: &Requirement) -> Option<String> {
        if !limit.is_met(self.figures) {
            return None;
        }
        let requirement = figures::requirement(limit);
        if !self.is_on_a_bound(limit) {
            return Some(format!("Met: {requirement}."));
        }
        let bound = words::figure_of(limit.figure, self.figures);
        let Some(wait) = self.wait else { return Some(format!("Met by the bound ({bound}): {requirement}.")) };
        let simulated = words::figure_of(limit.figure, &wait.figures);
        let also = if limit.is_met(&wait.figures) { "and" } else { "but not" };
        Some(format!("Met by the bound ({bound}) {also} by the simulated mean ({simulated}): {requirement}."))
    }

    /// A line for each requirement that is not met, and for each that only a bound meets.
    pub fn complaints(&self) -> Vec<String> {
        let of_means = self.requirements.iter().filter_map(|limit| self.complaint(limit));
        let of_runs = self.observed.iter().filter(|verdict| !verdict.is_met()).map(observed_complaint);
        of_runs.chain(of_means).chain(self.percentiles.iter().filter_map(percentiles_report::complaint)).collect()
    }

    fn complaint(&self, limit: &Requirement) -> Option<String> {
        let requirement = figures::requirement(limit);
        if !limit.is_met(self.figures) {
            let qualifier = match self.figures.precision(limit.figure) {
                Precision::Exact => "",
                Precision::LowerBound => "at least ",
                Precision::UpperBound => "at most ",
            };
            let value = round_significant(limit.figure.of(self.figures), 6);
            return Some(format!("not met: {requirement}; it is {qualifier}{value}"));
        }
        let wait = self.wait.filter(|wait| !limit.is_met(&wait.figures))?;
        let simulated = words::figure_of(limit.figure, &wait.figures);
        Some(format!("warning: {requirement} is met only by a bound; the simulated mean is {simulated}"))
    }
}

fn requirement_text(limit: Limit) -> String {
    match limit {
        Limit::OnMean(limit) => figures::requirement(&limit),
        Limit::OnPercentile(limit) => percentiles_report::requirement(&limit),
    }
}

/// "in the 500 recorded runs". Published figures come with no count of runs.
fn where_observed(verdict: &ObservedVerdict) -> String {
    match verdict.runs {
        0 => "in the published figures".into(),
        runs => format!("in the {}", plural(runs, "recorded run")),
    }
}

fn observed_sentence(verdict: &ObservedVerdict) -> String {
    let value = words::figure(verdict.limit.figure(), verdict.value);
    format!("Met: {}. It was observed to be {value}, {}.", requirement_text(verdict.limit), where_observed(verdict))
}

fn observed_complaint(verdict: &ObservedVerdict) -> String {
    let value = round_significant(verdict.value, 6);
    format!("not met: {}; it was observed to be {value}, {}", requirement_text(verdict.limit), where_observed(verdict))
}

fn observed_json(verdict: &ObservedVerdict) -> Json {
    let ObservedVerdict { limit, value, runs } = *verdict;
    let mut json = json!({"requirement": requirement_text(limit), "met": verdict.is_met(), "observed": value});
    if matches!(limit, Limit::OnPercentile(_)) {
        json["percentile"] = json!({"value": value, "runs": runs, "seed": null});
    }
    json
}
