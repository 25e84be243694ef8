//! Both runs as models of one scenario, with the `spread` at which they fail together as often as they did.

use super::lever::MeasuredLever;
use super::matching::{spread_where, success_to_fit};
use super::summary::{AbTest, Overlap};
use crate::base::Result;
use crate::base::stats::Z_OF_COVERAGE;
use crate::base::text::{normal, shorten};
use crate::engine::evaluate;
use crate::measure::fit::{declare_measured_model, fit_textbook};
use crate::scenario::{CheckEvery, Gate, Name, Probability, Safeguards, Scenario, Strategy, WholeRun};

const LONGEST_NAME: usize = 100;

/// The models that stand for A and B.
#[derive(Clone, Copy, Debug)]
pub struct TwoModels {
    pub a: Name,
    pub b: Name,
}

impl TwoModels {
    /// Declares both in `base`, named after their runs, and makes it run on A.
    pub fn declare(test: &AbTest, base: &mut Scenario) -> Result<Self> {
        let names = [&test.a.name, &test.b.name].map(|name| shorten(name, LONGEST_NAME));
        let are_usable = normal(&names[0]) != normal(&names[1])
            && names.iter().all(|name| !["", "none"].contains(&normal(name).as_str()));
        let [a, b] = if are_usable { names } else { ["a".into(), "b".into()] };
        let mut declare = |name: &str| declare_measured_model(base, Name::parse(name)?);
        let models = Self { a: declare(&a)?, b: declare(&b)? };
        base.strategy.model = models.a;
        base.measured_with = Some(Strategy { model: models.a, ..base.measured_with.unwrap_or(base.strategy) });
        Ok(models)
    }

    pub fn lever(self) -> MeasuredLever {
        MeasuredLever::of_model(self.b)
    }

    /// The model that a cascade tries first, and the one that it escalates to: the cheaper first, or else the weaker.
    pub fn cascade_order(self, test: &AbTest) -> [Name; 2] {
        let is_a_first = match test.a.dollars.zip(test.b.dollars) {
            Some((a, b)) if a != b => a < b,
            _ => test.a.success <= test.b.success,
        };
        if is_a_first { [self.a, self.b] } else { [self.b, self.a] }
    }

    /// The share of requests that at least one of the two gets right at this spread, while each has its own success.
    /// That is the success of a cascade behind a gate that never errs.
    fn either_passes(self, base: &Scenario, test: &AbTest, spread: f64) -> f64 {
        // The cascade's gate takes the place of any safeguards, so the two are fitted without them.
        let mut plain = Scenario { safeguards: Safeguards::default(), whole_run: WholeRun::default(), ..base.clone() };
        plain.task.spread = spread;
        let a = fit_textbook(&plain, &success_to_fit(&test.a)).scenario;
        let both = self.lever().with_error_factor(&a, test).unwrap_or(a);
        let gate = Gate {
            on: true,
            recall: Probability::clamped(1.0),
            false_alarm: Probability::clamped(0.0),
            ..Gate::default()
        };
        let safeguards =
            Safeguards { check_every: CheckEvery::End, gate, escalate: Some(self.b), ..Safeguards::default() };
        evaluate(&Scenario { safeguards, ..both }).success
    }

    /// The spread that the runs' overlap gives, if they show one. More spread leaves fewer requests that either passes.
    pub(super) fn spread(self, base: &Scenario, test: &AbTest) -> Option<OverlapFit> {
        let overlap = test.overlap.filter(|_| shows_overlap(test))?;
        let spread_for = |either: f64| spread_where(|spread| either - self.either_passes(base, test, spread));
        let observed = 1.0 - overlap.neither;
        let spread = spread_for(observed);
        let either_passes = self.either_passes(base, test, spread);
        // An overlap that no spread gives is no reason for a narrow range, so this starts from the nearest that one does.
        let margin = overlap_margin(overlap, test.tasks() as f64);
        let range = [spread_for(either_passes + margin).min(spread), spread_for(either_passes - margin).max(spread)];
        Some(OverlapFit { spread, range, either_passes })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct OverlapFit {
    pub spread: f64,
    pub range: [f64; 2],
    /// The share of requests that at least one model passes at that spread.
    pub either_passes: f64,
}

/// Whether both runs have passes and failures. If not, their overlap is the same at every spread.
fn shows_overlap(test: &AbTest) -> bool {
    test.a.has_both_outcomes() && test.b.has_both_outcomes()
}

/// Half the 95% interval of the share that both fail, given each run's own success.
fn overlap_margin(overlap: Overlap, tasks: f64) -> f64 {
    // One task is added to each count, since an empty one is no proof that there are none.
    let precision: f64 = overlap.shares().iter().map(|share| (share * tasks + 1.0).recip()).sum();
    Z_OF_COVERAGE / precision.sqrt() / tasks
}
