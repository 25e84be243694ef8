//! Requirements on a scenario that came from recorded runs. They are judged on the runs while those still describe it,
//! and never on a stand-in for something that was not measured.

use super::percentiles::PercentileLimit;
use super::requirement::{Relation, Requirement};
use crate::base::{Error, Result};
use crate::engine::{Figure, MAX_K};
use crate::scenario::{Field, Key, Observed, Partition, Scenario, Source, Tag, fields};

/// A requirement that was judged on recorded runs.
#[derive(Clone, Copy, Debug)]
pub struct ObservedVerdict {
    pub limit: Limit,
    pub value: f64,
    pub runs: u64,
}

#[derive(Clone, Copy, Debug)]
pub enum Limit {
    OnMean(Requirement),
    OnPercentile(PercentileLimit),
}

impl Limit {
    pub fn all(means: &[Requirement], percentiles: &[PercentileLimit]) -> Vec<Self> {
        means.iter().copied().map(Self::OnMean).chain(percentiles.iter().copied().map(Self::OnPercentile)).collect()
    }

    pub fn figure(self) -> Figure {
        match self {
            Self::OnMean(limit) => limit.figure,
            Self::OnPercentile(limit) => limit.figure,
        }
    }

    fn name(self) -> String {
        match self {
            Self::OnMean(limit) => limit.figure.name(),
            Self::OnPercentile(limit) => limit.name(),
        }
    }

    fn relation_and_bound(self) -> (Relation, f64) {
        match self {
            Self::OnMean(limit) => (limit.relation, limit.bound),
            Self::OnPercentile(limit) => (limit.relation, limit.bound),
        }
    }
}

impl ObservedVerdict {
    pub fn is_met(&self) -> bool {
        let (relation, bound) = self.limit.relation_and_bound();
        relation.holds(self.value, bound)
    }
}

/// The figures that must have been measured for this one to be more than a guess.
fn rests_on(figure: Figure) -> &'static [Figure] {
    match figure {
        Figure::Messages | Figure::CollabCost => &[],
        Figure::Tokens => &[Figure::Tokens],
        Figure::Dollars => &[Figure::Dollars],
        Figure::Seconds => &[Figure::Seconds],
        Figure::TotalCost => &[Figure::Dollars, Figure::Seconds],
        Figure::CostPerSuccess => &[Figure::Success, Figure::Dollars],
        Figure::Score => &[Figure::Success, Figure::Dollars, Figure::Seconds],
        Figure::PassAll(2..) | Figure::PassAny(2..) => &[Figure::Success, Figure::PassAll(2)],
        _ => &[Figure::Success],
    }
}

fn how_to_measure(figure: Figure) -> String {
    match figure {
        Figure::Success => "score the runs, and import them with --score NAME or --results FILE".into(),
        Figure::PassAll(k) | Figure::PassAny(k) => {
            format!("run each task at least {k} times, and name tasks with --task")
        }
        Figure::Stopped => "add a column `error` that marks the runs that ended with no answer".into(),
        Figure::Dollars | Figure::Seconds | Figure::Tokens => {
            format!("record it in the traces, or add a column `{}` to the results", figure.name())
        }
        _ => "require success, silent, stopped, a cost or a time instead".into(),
    }
}

/// Any pass^k beyond the first tells how repeats go.
fn is_stated_by_runs(figure: Figure, observed: &Observed) -> bool {
    match figure {
        Figure::PassAll(_) => (2..=MAX_K).any(|k| observed.figure(&Figure::PassAll(k).name()).is_some()),
        _ => observed.figure(&figure.name()).is_some(),
    }
}

/// Whether the user has put a value of their own in the place of a cost that the runs do not state.
fn is_stated_by_user(figure: Figure, scenario: &Scenario) -> bool {
    let decides = |field: &Field| match figure {
        Figure::Seconds => field == &fields::TASK_SECONDS,
        Figure::Dollars | Figure::Tokens => field.has(Tag::StepCost),
        _ => false,
    };
    let is_stated =
        |key: &Key| decides(key.field.inherits().unwrap_or(key.field)) && scenario.source(*key) == Source::User;
    Key::all_with_values(scenario).iter().any(is_stated)
}

/// Refuses a limit that the model could meet only by a placeholder, a default or a figure that it fits poorly.
pub fn check_model_can_judge(limit: Limit, scenario: &Scenario) -> Result<()> {
    let name = limit.name();
    let refuse =
        |reason: String, help: String| Err(Error::new(format!("`{name}` cannot be judged: {reason}")).help(help));
    let needed = rests_on(limit.figure());
    if scenario.has_placeholders() && needed.contains(&Figure::Success) {
        return refuse("no run was scored, so the accuracies are placeholders".into(), how_to_measure(Figure::Success));
    }
    let Some(observed) = &scenario.observed else { return Ok(()) };
    let is_unmeasured = |figure: &&Figure| {
        **figure != Figure::Success && !is_stated_by_runs(**figure, observed) && !is_stated_by_user(**figure, scenario)
    };
    if let Some(figure) = needed.iter().find(is_unmeasured) {
        return refuse(format!("the runs do not state {}", figure.name()), how_to_measure(*figure));
    }
    let is_poor = |poor: &&String| match limit {
        // Where one percentile is far off, the others cannot be trusted.
        Limit::OnPercentile(limit) => poor.ends_with(&limit.figure.name()),
        Limit::OnMean(_) => needed.iter().any(|figure| figure.name() == **poor),
    };
    match observed.poor_fit.iter().find(is_poor) {
        Some(poor) => refuse(
            format!("it would come from the model, which fits the runs' {poor} poorly"),
            "record runs of this design, and give the limit to `agentboard replay RUNS --require`".into(),
        ),
        None => Ok(()),
    }
}

/// The figure as the runs have it, or as it follows from theirs.
fn observed_value(limit: Limit, observed: &Observed, scenario: &Scenario) -> Option<f64> {
    let get = |figure: Figure| observed.figure(&figure.name());
    let total_cost = || Some(get(Figure::Dollars)? + get(Figure::Seconds)? * scenario.prices.per_second);
    let Limit::OnMean(Requirement { figure, .. }) = limit else { return observed.figure(&limit.name()) };
    match figure {
        Figure::PassAll(1) | Figure::PassAny(1) => get(Figure::Success),
        Figure::PaperScore if scenario.strategy.partition != Partition::Agents => get(Figure::Success),
        Figure::CostPerSuccess => Some(get(Figure::Dollars)? / get(Figure::Success)?),
        Figure::TotalCost => total_cost(),
        Figure::Score => {
            let penalty = scenario.objective.silent_penalty * get(Figure::Silent)?;
            Some(get(Figure::Success)? - scenario.objective.lambda * total_cost()? - penalty)
        }
        _ => get(figure),
    }
}

/// The verdict of the runs. Nothing where the model is to judge the limit, and an error where neither can.
pub fn judge_on_runs(limit: Limit, scenario: &Scenario) -> Result<Option<ObservedVerdict>> {
    let as_is = scenario.observed_as_is();
    if let Some(observed) = as_is
        && let Some(value) = observed_value(limit, observed, scenario)
    {
        return Ok(Some(ObservedVerdict { limit, value, runs: observed.runs }));
    }
    if as_is.is_some_and(|observed| observed.figure(&limit.figure().name()).is_some()) {
        let error = Error::new(format!("`{}` is not among the percentiles that were kept of the runs", limit.name()));
        return Err(error.help("use p50, p90, p95 or p99, or give the limit to `agentboard replay RUNS --require`"));
    }
    check_model_can_judge(limit, scenario)?;
    let figure = limit.figure();
    if as_is.is_some() && !rests_on(figure).is_empty() {
        let error = Error::new(format!("`{}` cannot be judged: the runs do not state it", limit.name()));
        return Err(error.help(how_to_measure(figure)));
    }
    Ok(None)
}
