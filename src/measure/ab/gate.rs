//! `--fail-if-worse` and `--margin`: whether B may take the place of A.

use super::comparison::{Comparison, Metric, Verdict};
use super::pairing::Pairing;
use super::sample::TaskValues;
use crate::base::text::one_of;
use crate::base::{Error, Result};

const GATED: [Metric; 3] = [Metric::Success, Metric::Dollars, Metric::Seconds];

/// One figure in which B must not be worse.
#[derive(Clone, Copy, Debug)]
pub struct RegressionGate {
    pub metric: Metric,
    /// As it was typed: points of success or of the score, or a percentage of a cost.
    margin: Option<f64>,
}

#[derive(Clone, Debug)]
pub struct GateResult {
    pub comparison: Comparison,
    /// In the units of the comparison's difference.
    pub margin: Option<f64>,
}

fn parse_figure(text: &str) -> Result<Metric> {
    let found = GATED.into_iter().find(|metric| text.trim().eq_ignore_ascii_case(metric.word()));
    found.ok_or_else(|| {
        Error::new(format!("`{text}` is no figure to gate on")).help(one_of(text, &GATED.map(Metric::word)))
    })
}

/// Reads `FIGURE=X` into that figure's gate.
fn set_margin(gates: &mut [RegressionGate], text: &str) -> Result<()> {
    let how_to_write = |problem: &str| {
        Error::new(problem).help("write points of success or a percentage of a cost, such as success=3,dollars=10")
    };
    let (figure, amount) = text.split_once('=').ok_or_else(|| how_to_write("there is no `=`"))?;
    let metric = parse_figure(figure)?;
    let amount =
        amount.trim().trim_end_matches('%').parse().ok().filter(|amount| (0.0..f64::INFINITY).contains(amount));
    let amount = amount.ok_or_else(|| how_to_write("a margin is a number, 0 or more"))?;
    let Some(gate) = gates.iter_mut().find(|gate| gate.metric == metric) else {
        return Err(Error::new("this figure has no gate").help(format!("add {} to --fail-if-worse", metric.word())));
    };
    match gate.margin.replace(amount) {
        Some(_) => Err(Error::new("this figure has a margin already").help("give it one")),
        None => Ok(()),
    }
}

impl RegressionGate {
    pub fn parse_all(figures: &[String], margins: &[String]) -> Result<Vec<Self>> {
        let named: Vec<Metric> = figures
            .iter()
            .map(|text| parse_figure(text))
            .collect::<Result<_>>()
            .map_err(|error| error.within("--fail-if-worse"))?;
        let mut gates: Vec<_> = GATED
            .into_iter()
            .filter(|metric| named.contains(metric))
            .map(|metric| Self { metric, margin: None })
            .collect();
        for text in margins {
            set_margin(&mut gates, text).map_err(|error| error.within(&format!("--margin {text}")))?;
        }
        Ok(gates)
    }

    /// `of_success` is what a gate on success is judged on: the pass rate, the mean score, or both.
    pub fn judge_all(gates: &[Self], pairing: &Pairing, of_success: &[Metric], seed: u64) -> Result<Vec<GateResult>> {
        let mut results = Vec::new();
        for gate in gates {
            let own = [gate.metric];
            for &metric in if gate.metric == Metric::Success { of_success } else { &own } {
                let blame = |error: Error| error.within(&format!("--fail-if-worse {}", gate.metric.word()));
                let sample = pairing.sample(metric).map_err(blame)?;
                // A point is a hundredth, unless the scores go past 1 and so have points of their own.
                let has_own_points = metric == Metric::Score
                    && sample.tasks.iter().flat_map(TaskValues::pooled).any(|score| score > 1.0);
                let margin = gate.margin.map(|margin| if has_own_points { margin } else { margin / 100.0 });
                results.push(GateResult { comparison: Comparison::of(metric, &sample, seed), margin });
            }
        }
        Ok(results)
    }
}

impl GateResult {
    /// The least and the most that B loses, by the interval.
    pub fn losses(&self) -> [f64; 2] {
        let [one, other] = self.comparison.interval.map(|end| -self.comparison.metric.gain(end));
        [one.min(other), one.max(other)]
    }

    pub fn is_passed(&self) -> bool {
        match self.margin {
            // A loss of exactly the margin is within it, whatever the rounding.
            Some(margin) => self.losses()[1] <= margin * (1.0 + 1e-6),
            None => self.comparison.verdict() != Verdict::ABetter,
        }
    }
}
