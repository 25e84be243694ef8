//! What recorded runs show that is worth acting on: a limit, caching, and where the money goes.

use serde_json::{Value as Json, json};

use super::proposal::Part;
use crate::analysis::wording::words;
use crate::base::document::object;
use crate::base::text::{join_list, plural, quote, shorten};
use crate::engine::{Figure, Figures, evaluate_in_steps};
use crate::scenario::{Observed, ObservedLimit, Probability, Scenario};

/// The price of a cached token is taken to be this much lower, and that of writing one this much higher.
const CACHE_DISCOUNT: f64 = 0.9;
const CACHE_PREMIUM: f64 = 0.25;
/// A share of the money that is smaller than this is not worth a line.
const LEAST_SHARE: f64 = 0.01;
const MOST_NAMED_STEPS: usize = 2;
const LONGEST_NAME: usize = 24;

#[derive(Clone, Debug)]
pub enum RunFinding {
    /// What a limit would have done, with its change to each figure that the runs state.
    Limit {
        limit: ObservedLimit,
        success: Option<f64>,
        dollars: Option<f64>,
        seconds: Option<f64>,
    },
    /// The runs show no cached input. The saving is a share of the dollars, at assumed prices.
    Caching {
        saving: f64,
    },
    /// The share of the dollars that went on failed runs.
    FailedRuns {
        share: f64,
    },
    /// Each step's share of the dollars, the largest first.
    StepShares(Vec<(String, f64)>),
    Worst {
        seconds: Option<f64>,
        dollars: Option<f64>,
    },
}

/// The limits come first, with the one that saves most at their head. Nothing where there are no runs.
pub async fn findings(scenario: &Scenario, now: &Figures) -> Vec<RunFinding> {
    let Some(observed) = scenario.observed_as_is() else { return Vec::new() };
    let mut limits: Vec<&ObservedLimit> = observed.limits.iter().filter(|limit| limit.cut > 0.0).collect();
    let paid = |limit: &ObservedLimit| limit.dollars.or(limit.seconds).unwrap_or(f64::INFINITY);
    limits.sort_by(|a, b| paid(a).total_cmp(&paid(b)));
    let of_limit = |limit: &ObservedLimit| {
        let change = |name: &str, after: Option<f64>| Some(after? - observed.figure(name)?);
        RunFinding::Limit {
            limit: limit.clone(),
            success: change("success", limit.success),
            dollars: change("dollars", limit.dollars),
            seconds: change("seconds", limit.seconds),
        }
    };
    let mut findings: Vec<RunFinding> = limits.into_iter().map(of_limit).collect();
    findings.extend(caching(scenario, observed, now).await);
    let failed = observed.figure("failed_dollars_share").filter(|share| *share >= LEAST_SHARE);
    findings.extend(failed.map(|share| RunFinding::FailedRuns { share }));
    if observed.step_shares.len() > 1 {
        findings.push(RunFinding::StepShares(observed.step_shares.clone()));
    }
    let [seconds, dollars] = ["worst_seconds", "worst_dollars"].map(|name| observed.figure(name));
    findings.extend(seconds.or(dollars).map(|_| RunFinding::Worst { seconds, dollars }));
    findings
}

async fn caching(scenario: &Scenario, observed: &Observed, now: &Figures) -> Option<RunFinding> {
    observed.figure("cached_share").filter(|share| *share < LEAST_SHARE)?;
    let mut cached = scenario.clone();
    cached.prices.cache_discount = Probability::clamped(CACHE_DISCOUNT);
    cached.prices.cache_premium = CACHE_PREMIUM;
    let saving = 1.0 - evaluate_in_steps(cached).await.dollars / now.dollars;
    (saving >= LEAST_SHARE).then_some(RunFinding::Caching { saving })
}

/// The findings to show. The limits are near copies of one move, so only the first of them is among these.
pub fn shown(findings: &[RunFinding]) -> impl Iterator<Item = &RunFinding> {
    let limits = findings.iter().take_while(|finding| matches!(finding, RunFinding::Limit { .. })).count();
    findings.iter().take(limits.min(1)).chain(&findings[limits..])
}

/// "Stop a run at 60 s".
pub fn limit_ticket(limit: &ObservedLimit) -> String {
    let amount = match limit.kind.as_str() {
        "dollars" => words::dollars(limit.limit),
        "seconds" => words::seconds(limit.limit),
        _ => plural(limit.limit as u64, "turn"),
    };
    format!("Stop a run at {amount}")
}

/// The command that replays a limit on the file of runs.
pub fn replay_command(limit: &ObservedLimit, runs_file: Option<&str>) -> String {
    let file = runs_file.map_or("RUNS".into(), quote);
    format!("agentboard replay {file} {} {}", quote(&format!("--max-{}", limit.kind)), limit.limit)
}

impl RunFinding {
    pub fn sentence(&self) -> String {
        match self {
            Self::Limit { limit, success, dollars, seconds } => {
                let right = success.map(|change| format!("right {} points", words::signed(Figure::Success, change)));
                let less = |(figure, change): (Figure, &Option<f64>)| {
                    words::difference(figure, (*change)?).map(|size| format!("{size} less"))
                };
                let saved = [(Figure::Dollars, dollars), (Figure::Seconds, seconds)].into_iter().filter_map(less);
                let cut = format!("cuts {} of runs", words::percent(limit.cut));
                let effects: Vec<String> = [cut].into_iter().chain(right).chain(saved).collect();
                format!("{}: {}.", limit_ticket(limit), effects.join(", "))
            }
            Self::Caching { saving } => format!(
                "Cache the input, which these runs do not: same success, about {:.0}% cheaper at {:.0}% off a hit.",
                100.0 * saving,
                100.0 * CACHE_DISCOUNT
            ),
            Self::FailedRuns { share } => format!("{} of the money went on runs that failed.", words::percent(*share)),
            Self::StepShares(shares) => {
                let named = |(name, share): &(String, f64)| {
                    format!("{} ({})", shorten(name, LONGEST_NAME), words::percent(*share))
                };
                format!("Most was spent on {}.", join_list(shares.iter().take(MOST_NAMED_STEPS).map(named), "and"))
            }
            Self::Worst { seconds, dollars } => {
                let slowest = seconds.map(|seconds| format!("slowest run took {}", words::seconds(seconds)));
                let dearest = dollars.map(|dollars| format!("dearest run cost {}", words::dollars(dollars)));
                format!("The {}.", join_list(slowest.into_iter().chain(dearest), "and the"))
            }
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::Limit { limit, .. } => format!("max_{}", limit.kind),
            Self::Caching { .. } => "caching".into(),
            Self::FailedRuns { .. } => "failed_runs".into(),
            Self::StepShares(_) => "step_shares".into(),
            Self::Worst { .. } => "worst".into(),
        }
    }

    pub fn json(&self) -> Json {
        let figures = match self {
            Self::Limit { limit: ObservedLimit { limit, cut, success, dollars, seconds, .. }, .. } => {
                json!({"limit": limit, "cut": cut, "success": success, "dollars": dollars, "seconds": seconds})
            }
            Self::Caching { saving } => {
                json!({"share": saving, "cache_discount": CACHE_DISCOUNT, "cache_premium": CACHE_PREMIUM})
            }
            Self::FailedRuns { share } => json!({"share": share}),
            Self::StepShares(shares) => {
                json!({"steps": shares.iter().map(|(name, share)| json!({"name": name, "share": share})).collect::<Json>()})
            }
            Self::Worst { seconds, dollars } => json!({"seconds": seconds, "dollars": dollars}),
        };
        object([json!({"name": self.name(), "part": Part::Runs.name(), "sentence": self.sentence()}), figures])
    }
}

/// What stands in place of the findings, where there are none.
pub fn why_none(scenario: &Scenario, is_as_observed: bool) -> &'static str {
    match (is_as_observed, &scenario.observed) {
        (true, _) => "They show no saving. With each run's cost, time or turns, they could show a limit.",
        (false, Some(_)) => "The design has changed since they were recorded. Run it, and import it again.",
        (false, None) => "There are none yet. `agentboard import` reads traces, and `agentboard fit` results.",
    }
}
