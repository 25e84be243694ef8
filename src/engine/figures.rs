//! The figures of a solved scenario, and their names.

use super::chance::StretchResult;
use super::usage::Usage;
use crate::base::text::{normal, one_of};
use crate::base::{Error, Result};
use crate::scenario::Scenario;

/// pass^k and pass@k are given for k from 1 to this.
pub const MAX_K: usize = 8;

/// What a design achieves and uses. Each figure is a mean per run.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Figures {
    /// The chance that the run finishes with the right answer.
    pub success: f64,
    /// The chance that it finishes with a wrong one.
    pub silent: f64,
    /// The chance that it stops with no answer. The next three are its causes, and add up to it.
    pub stopped: f64,
    /// The chance that a checkpoint or the final gate rejects the last answer.
    pub stopped_by_check: f64,
    /// The chance that a loop runs out of turns.
    pub stopped_by_turn_limit: f64,
    /// The chance that a step fails loudly, as in a timeout.
    pub stopped_by_failure: f64,
    /// Tokens read and written.
    pub tokens: f64,
    /// Dollars spent on tokens, steps, gates and humans.
    pub dollars: f64,
    /// The wait. A fork counts as the largest of its lanes' mean times, and voters as one copy's mean,
    /// so where those vary this is a lower bound. The simulation gives the true mean.
    pub seconds: f64,
    /// Messages between agents.
    pub messages: f64,
    /// Stages that a human redoes.
    pub escalations: f64,
    /// Stages that are tried once more on the model named by `escalate`.
    pub model_escalations: f64,
    /// The paper's CollabCost, in dollars.
    pub collab_cost: f64,
    /// `dollars`, plus the price of the wait and of the messages.
    pub total_cost: f64,
    /// The paper's objective: `success` − λ × `collab_cost`.
    pub paper_score: f64,
    /// `success` − λ × `total_cost` − `silent_penalty` × `silent`.
    pub score: f64,
    /// pass^k for k = 1 to 8: the chance that all of k runs of one request succeed.
    pub pass_all: [f64; MAX_K],
    /// pass@k for k = 1 to 8: the chance that at least one does.
    pub pass_any: [f64; MAX_K],
    bounds: Bounds,
}

/// Which figures are only bounds. `total_cost` and `score` are so only if the wait has a part in them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Bounds {
    seconds: bool,
    total_cost: bool,
    score: bool,
}

/// How a figure stands to its true mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    Exact,
    LowerBound,
    UpperBound,
}

impl Figures {
    pub(super) fn new(
        scenario: &Scenario,
        [success, silent, stopped]: [f64; 3],
        run: &StretchResult,
        pass_all: [f64; MAX_K],
        pass_any: [f64; MAX_K],
        seconds_are_lower_bound: bool,
    ) -> Self {
        let usage = run.usage;
        let Usage { tokens, dollars, seconds, messages, collab_cost, escalations, model_escalations } = usage;
        // Where the loud stops are all there are, rounding must not leave a trace of a check.
        let by_check = stopped - run.loud.total();
        let (prices, objective) = (&scenario.prices, &scenario.objective);
        let total_cost = usage.total_cost(prices);
        let wait_is_priced = prices.per_second > 0.0;
        let bounds = Bounds {
            seconds: seconds_are_lower_bound,
            total_cost: seconds_are_lower_bound && wait_is_priced,
            score: seconds_are_lower_bound && wait_is_priced && objective.lambda > 0.0,
        };
        Self {
            success,
            silent,
            stopped,
            stopped_by_check: if by_check > 1e-12 * stopped { by_check } else { 0.0 },
            stopped_by_turn_limit: run.loud.turn_limit.min(stopped),
            stopped_by_failure: run.loud.failure.min(stopped),
            tokens,
            dollars,
            seconds,
            messages,
            escalations,
            model_escalations,
            collab_cost,
            total_cost,
            paper_score: success - objective.lambda * collab_cost,
            score: success - objective.lambda * total_cost - objective.silent_penalty * silent,
            pass_all,
            pass_any,
            bounds,
        }
    }

    /// Whether `seconds` may be below the true mean, as it is where the lanes of a fork retry, stop or escalate.
    pub(crate) fn seconds_are_lower_bound(&self) -> bool {
        self.bounds.seconds
    }

    pub(crate) fn precision(&self, figure: Figure) -> Precision {
        match figure {
            Figure::Seconds if self.bounds.seconds => Precision::LowerBound,
            Figure::TotalCost if self.bounds.total_cost => Precision::LowerBound,
            Figure::Score if self.bounds.score => Precision::UpperBound,
            _ => Precision::Exact,
        }
    }

    /// The same figures with a mean wait that is no bound, such as a simulated one, and what follows from that.
    pub(crate) fn with_true_seconds(&self, seconds: f64, scenario: &Scenario) -> Self {
        let further_cost = (seconds - self.seconds) * scenario.prices.per_second;
        Self {
            seconds,
            total_cost: self.total_cost + further_cost,
            score: self.score - scenario.objective.lambda * further_cost,
            bounds: Bounds::default(),
            ..*self
        }
    }
}

/// The name of one figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Figure {
    Success,
    Silent,
    Stopped,
    Tokens,
    Dollars,
    Seconds,
    Messages,
    Escalations,
    CollabCost,
    TotalCost,
    /// `dollars` over `success`; infinite where success is too rare to price.
    CostPerSuccess,
    PaperScore,
    Score,
    ModelEscalations,
    StoppedByCheck,
    StoppedByTurnLimit,
    StoppedByFailure,
    PassAll(usize),
    PassAny(usize),
}

impl Figure {
    /// The figures that are one number, with their JSON keys.
    pub const SCALARS: [(Self, &str); 13] = [
        (Self::Success, "success"),
        (Self::Silent, "silent"),
        (Self::Stopped, "stopped"),
        (Self::Tokens, "tokens"),
        (Self::Dollars, "dollars"),
        (Self::Seconds, "seconds"),
        (Self::Messages, "messages"),
        (Self::Escalations, "escalations"),
        (Self::CollabCost, "collab_cost"),
        (Self::TotalCost, "total_cost"),
        (Self::CostPerSuccess, "cost_per_success"),
        (Self::PaperScore, "paper_score"),
        (Self::Score, "score"),
    ];

    /// Further figures that are one number. They are shown only where they apply, and come last in a row of CSV.
    pub const DETAILS: [(Self, &str); 4] = [
        (Self::ModelEscalations, "model_escalations"),
        (Self::StoppedByCheck, "stopped_by_check"),
        (Self::StoppedByTurnLimit, "stopped_by_turn_limit"),
        (Self::StoppedByFailure, "stopped_by_failure"),
    ];

    pub const STOP_CAUSES: [Self; 3] = [Self::StoppedByCheck, Self::StoppedByTurnLimit, Self::StoppedByFailure];

    pub const OUTCOMES: [Self; 3] = [Self::Success, Self::Silent, Self::Stopped];

    /// Reads a JSON key, or `pass^4`, `pass@4`, `pass_all[4]`, `pass_any.4`.
    pub fn parse(typed: &str) -> Result<Self> {
        let name = normal(typed);
        let k = |prefixes: [&str; 2]| {
            let rest = prefixes.iter().find_map(|prefix| name.strip_prefix(prefix))?;
            rest.trim_matches(['[', ']', '.', '_']).parse().ok().filter(|k| (1..=MAX_K).contains(k))
        };
        let scalar =
            Self::SCALARS.iter().chain(&Self::DETAILS).find(|(_, key)| *key == name).map(|(figure, _)| *figure);
        let listed = || k(["pass^", "pass_all"]).map(Self::PassAll).or(k(["pass@", "pass_any"]).map(Self::PassAny));
        scalar.or_else(listed).ok_or_else(|| {
            let help = one_of(typed, &Self::SCALARS.map(|(_, key)| key));
            Error::new(format!("`{}` is not a figure", typed.trim()))
                .help(format!("{help}, pass^1 to pass^8, pass@1 to pass@8"))
        })
    }

    pub fn name(self) -> String {
        match self {
            Self::PassAll(k) => format!("pass^{k}"),
            Self::PassAny(k) => format!("pass@{k}"),
            _ => Self::SCALARS
                .iter()
                .chain(&Self::DETAILS)
                .filter(|(figure, _)| *figure == self)
                .map(|(_, key)| *key)
                .collect(),
        }
    }

    pub fn of(self, figures: &Figures) -> f64 {
        match self {
            Self::Success => figures.success,
            Self::Silent => figures.silent,
            Self::Stopped => figures.stopped,
            Self::Tokens => figures.tokens,
            Self::Dollars => figures.dollars,
            Self::Seconds => figures.seconds,
            Self::Messages => figures.messages,
            Self::Escalations => figures.escalations,
            Self::ModelEscalations => figures.model_escalations,
            Self::StoppedByCheck => figures.stopped_by_check,
            Self::StoppedByTurnLimit => figures.stopped_by_turn_limit,
            Self::StoppedByFailure => figures.stopped_by_failure,
            Self::CollabCost => figures.collab_cost,
            Self::TotalCost => figures.total_cost,
            Self::CostPerSuccess if figures.success < 1e-100 => f64::INFINITY,
            Self::CostPerSuccess => figures.dollars / figures.success,
            Self::PaperScore => figures.paper_score,
            Self::Score => figures.score,
            Self::PassAll(k) => figures.pass_all[k - 1],
            Self::PassAny(k) => figures.pass_any[k - 1],
        }
    }

    pub fn is_share(self) -> bool {
        Self::OUTCOMES.contains(&self)
            || Self::STOP_CAUSES.contains(&self)
            || matches!(self, Self::PassAll(_) | Self::PassAny(_))
    }

    pub fn more_is_better(self) -> bool {
        matches!(self, Self::Success | Self::PaperScore | Self::Score | Self::PassAll(_) | Self::PassAny(_))
    }

    /// The figure, signed so that more is better.
    pub fn merit(self, figures: &Figures) -> f64 {
        if self.more_is_better() { self.of(figures) } else { -self.of(figures) }
    }
}
