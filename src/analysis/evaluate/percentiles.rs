//! Limits on percentiles, such as `p95_seconds<=10`. The exact solver gives only means, so these are simulated.

use super::requirement::{Relation, parse_amount};
use crate::analysis::evaluation_effort;
use crate::analysis::search::{FoundDesign, Search, SearchResult};
use crate::base::stats::quantile;
use crate::base::text::normal;
use crate::base::work::{SHORT_STEP, Work};
use crate::base::{Error, Result};
use crate::engine::simulation::Simulator;
use crate::engine::{CompiledScenario, Figure, Usage};
use crate::scenario::Scenario;

/// These two are `simulate`'s defaults.
pub const SEED: u64 = 1;
const MOST_RUNS: u64 = 100_000;
/// Where runs are long, only this many of the simulator's batches are drawn,
const MOST_BATCHES: u64 = 500;
/// but always enough for this many runs to lie on each side of the percentile.
const FEWEST_IN_TAIL: f64 = 10.0;

/// A design is dropped after one of these numbers of runs, if it is clear by then that it misses a limit.
const INTERIM_SIZES: [u64; 3] = [24, 200, 2000];
/// It is clear if the percentile would have to be off by this many standard errors.
const STANDARD_ERRORS: f64 = 4.0;
/// How many designs are simulated to the interim sizes at once.
const DESIGNS_AT_ONCE: usize = 64;
/// The walk down the ranks ends after this much work, in batches of runs. Each takes about a millisecond at most.
const MOST_WORK: f64 = 60_000.0;

/// A limit on the value that some share of the runs do not exceed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PercentileLimit {
    pub percent: f64,
    /// Seconds, dollars or tokens.
    pub figure: Figure,
    pub relation: Relation,
    pub bound: f64,
}

/// Splits a name such as `p95_seconds` into its percent and the rest.
pub(super) fn split_name(name: &str) -> Option<(f64, String)> {
    let name = normal(name);
    let (percent, figure) = name.strip_prefix('p')?.split_once('_')?;
    Some((percent.parse().ok()?, figure.into()))
}

impl PercentileLimit {
    /// Nothing if the text is not about a percentile.
    pub fn parse(text: &str) -> Result<Option<Self>> {
        let Some((name, relation, bound)) = Relation::split(text) else { return Ok(None) };
        let Some((percent, figure)) = split_name(name) else { return Ok(None) };
        if !(1.0..=99.99).contains(&percent) {
            return Err(Error::new(format!("`{name}` is no percentile that a simulation can tell"))
                .help("write one from p1 to p99.99, such as p95_seconds"));
        }
        let figure = match figure.as_str() {
            "seconds" => Figure::Seconds,
            "dollars" => Figure::Dollars,
            "tokens" => Figure::Tokens,
            _ => {
                return Err(Error::new(format!("`{figure}` has no percentiles"))
                    .help(format!("allowed: p{percent}_seconds, p{percent}_dollars, p{percent}_tokens")));
            }
        };
        if relation == Relation::Equal {
            return Err(Error::new("a simulated percentile cannot be held to one value").help("use <=, <, >= or >"));
        }
        Ok(Some(Self { percent, figure, relation, bound: parse_amount(figure, bound)? }))
    }

    pub fn name(&self) -> String {
        format!("p{}_{}", self.percent, self.figure.name())
    }

    fn share(&self) -> f64 {
        self.percent / 100.0
    }

    fn is_met_by(&self, value: f64) -> bool {
        self.relation.holds(value, self.bound)
    }

    /// The least value of the figure that this share of the runs do not exceed.
    fn quantile(&self, runs: &[Usage], share: f64) -> f64 {
        let value = |run: &Usage| match self.figure {
            Figure::Seconds => run.seconds,
            Figure::Dollars => run.dollars,
            _ => run.tokens,
        };
        let mut values: Vec<f64> = runs.iter().map(value).collect();
        quantile(&mut values, share).unwrap_or(0.0)
    }

    /// Whether these few runs leave no real chance that many more would meet the limit.
    fn is_clearly_missed(&self, runs: &[Usage]) -> bool {
        let share = self.share();
        let count = runs.len() as f64;
        let margin = STANDARD_ERRORS * ((share * (1.0 - share) / count).sqrt() + 1.0 / count);
        let is_ceiling = matches!(self.relation, Relation::AtMost | Relation::Below);
        let most_favourable = if is_ceiling { share - margin } else { share + margin };
        (0.0..1.0).contains(&most_favourable) && !self.is_met_by(self.quantile(runs, most_favourable))
    }
}

/// What a simulation gives for one limit.
#[derive(Clone, Copy, Debug)]
pub struct SimulatedPercentile {
    pub limit: PercentileLimit,
    pub value: f64,
    pub runs: u64,
}

impl SimulatedPercentile {
    pub fn is_met(&self) -> bool {
        self.limit.is_met_by(self.value)
    }

    /// How far it is from its limit, as a share of the bound.
    fn shortfall(&self) -> f64 {
        if self.is_met() { 0.0 } else { (self.value - self.limit.bound).abs() / self.limit.bound.abs().max(1e-3) }
    }
}

/// The first runs of one design.
struct Sample<'a> {
    simulator: Simulator<'a>,
    runs: Vec<Usage>,
}

impl<'a> Sample<'a> {
    fn new(compiled: &'a CompiledScenario) -> Self {
        Self { simulator: Simulator::new(compiled, SEED), runs: Vec::new() }
    }

    async fn grow_to(&mut self, runs: u64) {
        self.simulator.draw_each(self.runs.len() as u64..runs, |run| self.runs.push(run.usage)).await;
    }

    fn full_size(&self, limits: &[PercentileLimit]) -> u64 {
        let needed = |limit: &PercentileLimit| (FEWEST_IN_TAIL / limit.share().min(1.0 - limit.share())) as u64;
        limits.iter().map(needed).fold(MOST_BATCHES * self.simulator.batch(), u64::max).min(MOST_RUNS)
    }

    fn percentiles(&self, limits: &[PercentileLimit]) -> Vec<SimulatedPercentile> {
        let runs = self.runs.len() as u64;
        let read = |limit: &PercentileLimit| SimulatedPercentile {
            limit: *limit,
            value: limit.quantile(&self.runs, limit.share()),
            runs,
        };
        limits.iter().map(read).collect()
    }
}

/// Simulates a design, and reads off each limit's percentile.
pub async fn simulate_percentiles(compiled: &CompiledScenario, limits: &[PercentileLimit]) -> Vec<SimulatedPercentile> {
    if limits.is_empty() {
        return Vec::new();
    }
    let mut sample = Sample::new(compiled);
    sample.grow_to(sample.full_size(limits)).await;
    sample.percentiles(limits)
}

/// The result of simulating one design.
struct SimulatedCandidate {
    is_dropped: bool,
    shortfall: f64,
    /// In batches of runs.
    work: f64,
}

/// Simulates a design until it clearly misses a limit, or else to the interim sizes or, if `is_final`, in full.
async fn simulate_candidate(scenario: Scenario, limits: &[PercentileLimit], is_final: bool) -> SimulatedCandidate {
    let compiling = evaluation_effort(&scenario) as f64 / SHORT_STEP as f64;
    let compiled = CompiledScenario::new(scenario);
    let mut sample = Sample::new(&compiled);
    let full_size = sample.full_size(limits);
    let mut is_dropped = false;
    for runs in INTERIM_SIZES.into_iter().filter(|runs| *runs < full_size).chain(is_final.then_some(full_size)) {
        sample.grow_to(runs).await;
        is_dropped = limits.iter().any(|limit| limit.is_clearly_missed(&sample.runs));
        if is_dropped {
            break;
        }
    }
    if sample.runs.is_empty() {
        sample.grow_to(full_size).await;
    }
    let percentiles = sample.percentiles(limits);
    SimulatedCandidate {
        is_dropped: is_dropped || (is_final && !percentiles.iter().all(SimulatedPercentile::is_met)),
        shortfall: percentiles.iter().map(SimulatedPercentile::shortfall).sum(),
        work: compiling + sample.runs.len() as f64 / sample.simulator.batch() as f64,
    }
}

/// How far down a search's ranks the simulation went, and what it found there.
#[derive(Clone, Debug)]
pub struct PercentileWalk {
    /// How many designs were simulated, from the best down, and how many meet the other limits.
    pub simulated: u64,
    pub ranked: u64,
    /// Those of the answer; or, where there is none, of the design that came closest.
    pub percentiles: Vec<SimulatedPercentile>,
}

impl PercentileWalk {
    pub fn has_answer(&self) -> bool {
        self.percentiles.iter().all(SimulatedPercentile::is_met)
    }
}

/// Goes down the ranks of a finished search, which must have kept them, until a design meets the limits. That becomes
/// the best of `findings`, and designs that miss them leave the front. Nothing if no design meets the other limits.
pub async fn hold_to_percentiles(
    search: &Search,
    findings: &mut SearchResult,
    limits: &[PercentileLimit],
    work: &Work,
) -> Option<PercentileWalk> {
    let ranked = search.ranked_designs();
    if ranked.kept() == 0 {
        return None;
    }
    let mut simulated = 0;
    let mut work_done = 0.0;
    let mut chosen = 0;
    let mut least_shortfall = f64::INFINITY;
    'walk: while simulated < ranked.kept() {
        let first = simulated;
        // The best design is often the answer, so the first groups are small.
        let count = DESIGNS_AT_ONCE.min(first + 1).min(ranked.kept() - first);
        let look_at = |place: usize| simulate_candidate(ranked.scenario(first + place), limits, false);
        for (place, mut tried) in (first..).zip(work.map(count, SHORT_STEP / 8, look_at).await) {
            simulated += 1;
            work_done += tried.work;
            if !tried.is_dropped {
                tried = simulate_candidate(ranked.found(place).await.scenario, limits, true).await;
                work_done += tried.work;
            }
            if !tried.is_dropped || tried.shortfall < least_shortfall {
                chosen = place;
                least_shortfall = tried.shortfall;
            }
            if !tried.is_dropped || work_done > MOST_WORK {
                break 'walk;
            }
        }
    }

    let best = ranked.found(chosen).await;
    let percentiles = simulate_percentiles(&CompiledScenario::new(best.scenario.clone()), limits).await;
    let walk = PercentileWalk { simulated: simulated as u64, ranked: ranked.total, percentiles };
    findings.front =
        if walk.has_answer() { narrowed_front(&findings.front, &best, limits, work).await } else { vec![] };
    findings.best = Some(best);
    Some(walk)
}

/// Those of the front that meet the limits, and the answer unless one of them beats it.
async fn narrowed_front(
    front: &[FoundDesign],
    answer: &FoundDesign,
    limits: &[PercentileLimit],
    work: &Work,
) -> Vec<FoundDesign> {
    let try_design = |place: usize| simulate_candidate(front[place].scenario.clone(), limits, true);
    let tried = work.map(front.len(), SHORT_STEP, try_design).await;
    let kept = front.iter().zip(tried).filter(|(_, tried)| !tried.is_dropped);
    let mut narrowed: Vec<FoundDesign> = kept.map(|(design, _)| design.clone()).collect();
    let no_costlier = narrowed.partition_point(|design| design.figures.total_cost <= answer.figures.total_cost);
    if narrowed[..no_costlier].iter().all(|design| design.figures.success < answer.figures.success) {
        narrowed.insert(no_costlier, answer.clone());
    }
    narrowed
}
