//! A requirement on runs under limits, such as `p95_seconds<=60`.

use super::cut::{Limits, MEASURES, replay_run};
use super::summary::summary;
use crate::analysis::evaluate::observed::{Limit, check_model_can_judge};
use crate::analysis::evaluate::percentiles::PercentileLimit;
use crate::analysis::evaluate::requirement::{Relation, Requirement, parse_amount};
use crate::base::stats::quantile;
use crate::base::text::{normal, one_of};
use crate::base::{Error, Result};
use crate::engine::Figure;
use crate::measure::runs::{Measure, RunTable};
use crate::scenario::Scenario;

/// For the message about a name that is no figure.
const USUAL_FIGURES: [&str; 11] = [
    "success",
    "cut",
    "dollars",
    "seconds",
    "turns",
    "tokens",
    "cost_per_success",
    "p95_dollars",
    "p95_seconds",
    "worst_dollars",
    "worst_seconds",
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Statistic {
    Success,
    Cut,
    CostPerSuccess,
    Mean(Measure),
    /// The least amount that this share of the runs do not exceed.
    Quantile(Measure, f64),
}

impl Statistic {
    fn parse(name: &str) -> Option<Self> {
        let measure = |word: &str| MEASURES.into_iter().find(|measure| measure.word() == word);
        match (name, name.split_once('_')) {
            ("success", _) => Some(Self::Success),
            ("cut", _) => Some(Self::Cut),
            ("cost_per_success", _) => Some(Self::CostPerSuccess),
            (_, None) => measure(name).map(Self::Mean),
            (_, Some(("worst", word))) => Some(Self::Quantile(measure(word)?, 1.0)),
            (_, Some((percentile, word))) => {
                let percent: f64 = percentile.strip_prefix('p')?.parse().ok()?;
                (percent > 0.0 && percent <= 100.0).then_some(Self::Quantile(measure(word)?, percent / 100.0))
            }
        }
    }

    /// A figure that is written in the same unit.
    fn unit(self) -> Figure {
        match self {
            Self::Success | Self::Cut => Figure::Success,
            Self::CostPerSuccess => Figure::Dollars,
            Self::Mean(measure) | Self::Quantile(measure, _) => match measure {
                Measure::Dollars => Figure::Dollars,
                Measure::Seconds => Figure::Seconds,
                _ => Figure::Tokens,
            },
        }
    }

    fn of(self, table: &RunTable, limits: Limits) -> Result<f64, Lacking> {
        let amounts = |measure: Measure| -> Vec<f64> {
            let place = MEASURES.iter().position(|own| *own == measure);
            let spent = (0..table.runs().len()).filter_map(|row| Some(replay_run(table, row, limits).spent[place?]));
            spent.filter(|amount| !amount.is_nan()).collect()
        };
        match self {
            Self::Success => summary(table, limits).success.ok_or(Lacking::Verdicts),
            Self::Cut => Ok(summary(table, limits).cut),
            Self::CostPerSuccess => {
                Ok(Self::Mean(Measure::Dollars).of(table, limits)? / Self::Success.of(table, limits)?)
            }
            Self::Mean(measure) => match &amounts(measure)[..] {
                [] => Err(Lacking::Amounts(measure)),
                amounts => Ok(amounts.iter().sum::<f64>() / amounts.len() as f64),
            },
            Self::Quantile(measure, share) => quantile(&mut amounts(measure), share).ok_or(Lacking::Amounts(measure)),
        }
    }
}

/// What a question needs and no run states.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lacking {
    Verdicts,
    Amounts(Measure),
}

#[derive(Clone, Debug)]
pub struct RunRequirement {
    /// The figure's name.
    pub name: String,
    statistic: Statistic,
    pub relation: Relation,
    pub bound: f64,
}

/// A requirement, and the value that it is judged on.
pub struct Judged {
    pub requirement: RunRequirement,
    pub value: f64,
}

impl RunRequirement {
    pub fn parse(text: &str) -> Result<Self> {
        let (typed, relation, bound) = Relation::split(text).ok_or_else(|| {
            Error::new(format!("`{}` has no comparison", text.trim()))
                .help("write FIGURE>=NUMBER, or use <=, >, < or =; quote it for the shell: 'success>=0.9'")
        })?;
        let name = normal(typed);
        let statistic = Statistic::parse(&name).ok_or_else(|| {
            Error::new(format!("`{typed}` is not a figure of replayed runs"))
                .help(format!("{}, or another percentile", one_of(typed, &USUAL_FIGURES)))
        })?;
        Ok(Self { name, statistic, relation, bound: parse_amount(statistic.unit(), bound)? })
    }

    pub fn unit(&self) -> Figure {
        self.statistic.unit()
    }

    /// Refuses it where simulated runs of this scenario would stand in for recorded ones, or for what was not measured.
    pub fn check_simulation_can_judge(&self, scenario: &Scenario) -> Result<()> {
        if scenario.observed_as_is().is_some() {
            return Err(Error::new(
                "this scenario was fitted to recorded runs, and simulated ones cannot stand in for them",
            )
            .help("give `replay` the results or traces themselves"));
        }
        let Self { relation, bound, .. } = *self;
        let on_mean = |figure| Limit::OnMean(Requirement { figure, relation, bound });
        let limit = match self.statistic {
            Statistic::Cut | Statistic::Mean(Measure::Turns) | Statistic::Quantile(Measure::Turns, _) => return Ok(()),
            Statistic::CostPerSuccess => on_mean(Figure::CostPerSuccess),
            Statistic::Success | Statistic::Mean(_) => on_mean(self.unit()),
            Statistic::Quantile(_, share) => {
                Limit::OnPercentile(PercentileLimit { percent: 100.0 * share, figure: self.unit(), relation, bound })
            }
        };
        check_model_can_judge(limit, scenario)
    }

    pub fn judge(self, table: &RunTable, limits: Limits) -> Result<Judged, Lacking> {
        self.statistic.of(table, limits).map(|value| Judged { requirement: self, value })
    }
}

impl Judged {
    pub fn is_met(&self) -> bool {
        self.requirement.relation.holds(self.value, self.requirement.bound)
    }
}
