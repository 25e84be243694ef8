//! Doing a job, one bounded step at a time.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

use super::job::{AxisSpec, ExploreQuestion, GoalSpec, Job, JobOrder, JobReport, Question, ReplayedRuns};
use super::solved::{Comparison, Exploration, JobResult, LiveRuns, Previews, Reference, Solved};
use super::timelines::timelines;
use crate::analysis::advise::{Move, advise, moves};
use crate::analysis::calibration::Switch;
use crate::analysis::compare::{Design, contenders, out_of_reach, rank, strategies, within_reach};
use crate::analysis::evaluate::requirement::Requirement;
use crate::analysis::experiments::predict;
use crate::analysis::explain::reasons;
use crate::analysis::lever::Lever;
use crate::analysis::search::{Search, Space};
use crate::analysis::simulate::report::story;
use crate::analysis::solve::{Goal, solve};
use crate::analysis::sweep::Sweep;
use crate::analysis::sweep::axis::Axis;
use crate::analysis::uncertainty::{RangeOverrides, affordable_draws, weigh};
use crate::base::Result;
use crate::base::work::{Meter, Stepper, Work, pause};
use crate::engine::simulation::{SimulatedRun, SimulatedWait, Simulator};
use crate::engine::{CompiledScenario, Figure, curve, effort, evaluate_in_steps};
use crate::lesson::game::stories::retell;
use crate::measure::replay::{RunHistogram, simulated_runs};
use crate::scenario::Scenario;

/// The live simulation ends after this many runs, or this many steps, so that an idle board uses no CPU.
const MOST_LIVE_RUNS: u64 = 100_000;
const MOST_LIVE_STEPS: u32 = 2000;
const KEPT_ENDINGS: usize = 5000;
/// How many values a sweep tries, and how many a map tries along each axis.
const SWEEP_POINTS: usize = 41;
const MAP_POINTS: usize = 21;
const COMPARISON_DRAWS: u32 = 2000;
/// A search shows its best so far once in this many steps.
const STEPS_BETWEEN_FINDINGS: u32 = 24;

/// Where a job puts its result so far.
type Publish<'a> = &'a dyn Fn(JobResult);

/// A job that has been started. Dropping it cancels it.
pub struct RunningJob {
    job: Arc<Job>,
    stepper: Stepper<'static, JobResult>,
    so_far: Rc<Cell<Option<JobResult>>>,
}

impl RunningJob {
    pub fn start(order: JobOrder, work: Work) -> Self {
        let job = Arc::clone(&order.job);
        let so_far = Rc::new(Cell::new(None));
        let publish = Rc::clone(&so_far);
        let stepper = Stepper::new(async move { order.result(&work, &|result| publish.set(Some(result))).await });
        Self { job, stepper, so_far }
    }

    /// Does one step, and gives what is new, if anything is. After a final report there are no more steps.
    pub fn step(&mut self) -> Option<JobReport> {
        let finished = self.stepper.step();
        let is_final = finished.is_some();
        let result = finished.or_else(|| self.so_far.take())?;
        Some(JobReport { job: Arc::clone(&self.job), result, is_final })
    }

    /// Whether its reports are frames for someone to watch, so that a host should leave time between them.
    pub fn is_animated(&self) -> bool {
        matches!(self.job.question, Question::Live { .. })
    }
}

impl JobOrder {
    /// The final report, with none along the way.
    pub async fn report(self, work: &Work) -> JobReport {
        let result = self.result(work, &|_| {}).await;
        JobReport { job: self.job, result, is_final: true }
    }

    async fn result(&self, work: &Work, publish: Publish<'_>) -> JobResult {
        let scenario = &*self.job.scenario;
        match &self.job.question {
            Question::Figures(reference) => {
                let solved = self.solved(scenario).await;
                let Some((label, reference)) = reference else { return JobResult::Figures(solved, None) };
                let before = self.solved(reference).await;
                let cause = reasons::of_change(before.path(), solved.path());
                JobResult::Figures(solved, Some(Reference { label, solved: before, cause }))
            }
            Question::Previews(lever) => JobResult::Previews(Arc::new(previews(scenario, lever).await)),
            Question::Live { seed } => JobResult::Live(Arc::new(simulate(scenario, *seed, publish).await)),
            Question::Timelines { seed } => {
                let solved = self.solved(scenario).await;
                JobResult::Timelines(Arc::new(timelines(&solved, *seed).await))
            }
            Question::BestMove(by) => JobResult::BestMove(Arc::new(best_move(scenario, *by, work).await)),
            Question::Prediction(tested) => JobResult::Prediction(Arc::new(predict(*tested, scenario).await)),
            Question::Switch(calibrated) => JobResult::Switch(Arc::new(Switch::between(scenario, calibrated).await)),
            Question::Story { seed, run } => {
                let compiled = CompiledScenario::new(scenario.clone());
                let mut story = story(&compiled, &Simulator::new(&compiled, *seed), *run).await;
                retell(&mut story, scenario, *run);
                JobResult::Story(Arc::new(story))
            }
            Question::Histogram(ReplayedRuns::Recorded(runs), kind) => {
                JobResult::Histogram(Arc::new(RunHistogram::of(runs, *kind).await))
            }
            Question::Histogram(ReplayedRuns::Simulated { seed }, kind) => {
                let runs = simulated_runs(&CompiledScenario::new(scenario.clone()), *seed).await;
                JobResult::Histogram(Arc::new(RunHistogram::of(&runs, *kind).await))
            }
            Question::Compare(by) => JobResult::Comparison(Arc::new(compare(scenario, *by, work, publish).await)),
            Question::Exploration(question) => {
                let exploration = exploration(scenario, question, work, publish).await;
                JobResult::Exploration(Arc::new(exploration.unwrap_or_else(Exploration::Refused)))
            }
        }
    }

    async fn solved(&self, scenario: &Scenario) -> Arc<Solved> {
        match self.already_solved.iter().find(|solved| solved.compiled.scenario == *scenario) {
            Some(solved) => Arc::clone(solved),
            None => Arc::new(Solved::of(scenario.clone()).await),
        }
    }
}

async fn previews(scenario: &Scenario, lever: &Lever) -> Previews {
    let mut previews = Vec::new();
    if lever.lock(scenario).is_some() {
        return previews;
    }
    let mut meter = Meter::default();
    for value in lever.window(scenario) {
        let Ok(moved) = lever.moved(scenario, value.clone()) else { continue };
        meter.spend(effort(&moved)).await;
        previews.push((value, evaluate_in_steps(moved).await));
    }
    previews
}

async fn best_move(scenario: &Scenario, by: Figure, work: &Work) -> Option<Move> {
    let now = evaluate_in_steps(scenario.clone()).await;
    let best = moves(scenario, &now, by, work).await.into_iter().next();
    best.filter(|best| best.gain > 1e-9)
}

/// Draws runs in batches that grow by a third, so that the estimate is seen to settle.
async fn simulate(scenario: &Scenario, seed: u64, publish: Publish<'_>) -> LiveRuns {
    let compiled = CompiledScenario::new(scenario.clone());
    let simulator = Simulator::new(&compiled, seed);
    let smallest_batch = simulator.batch().min(20);
    let mut live = LiveRuns::default();
    let mut steps = 0;
    while live.tally.runs() < MOST_LIVE_RUNS && steps < MOST_LIVE_STEPS {
        let done = live.tally.runs();
        let batch = (done / 3).clamp(smallest_batch, 100 * simulator.batch()).min(MOST_LIVE_RUNS - done);
        let keep_ending = |run: &SimulatedRun| {
            if live.endings.len() < KEPT_ENDINGS {
                live.endings.push(run.ending);
            }
        };
        let mut drawing = Stepper::new(simulator.draw(done..done + batch, &mut live.tally, keep_ending));
        while drawing.step().is_none() {
            steps += 1;
            pause().await;
        }
        drop(drawing);
        live.history.push((live.tally.runs(), live.tally.success()));
        publish(JobResult::Live(Arc::new(live.clone())));
        pause().await;
    }
    live
}

async fn compare(scenario: &Scenario, by: Figure, work: &Work, publish: Publish<'_>) -> Comparison {
    let ranked = rank(contenders(scenario), by, work).await;
    let mut curves = Vec::new();
    let mut waits = Vec::new();
    for (design, figures) in &ranked {
        let compiled = CompiledScenario::new(design.scenario.clone());
        curves.push(curve(&compiled, figures).await);
        waits.push(SimulatedWait::of(&compiled, figures).await);
        pause().await;
    }
    let designs: Vec<_> = ranked.iter().map(|(design, _)| design.clone()).collect();
    let left_out = out_of_reach(scenario).into_iter().map(|(design, _)| design.name).collect();
    let comparison = Comparison { ranked, left_out, curves, waits, uncertainty: None };
    publish(JobResult::Comparison(Arc::new(comparison.clone())));
    let draws = affordable_draws(scenario, COMPARISON_DRAWS);
    let uncertainty = weigh(&designs, by, &RangeOverrides::default(), draws, 1, work).await;
    Comparison { uncertainty: Some(uncertainty), ..comparison }
}

async fn exploration(
    scenario: &Scenario,
    question: &ExploreQuestion,
    work: &Work,
    publish: Publish<'_>,
) -> Result<Exploration> {
    let rivals = || within_reach(strategies(scenario), scenario);
    let sweep = async |axes| Sweep::run(axes, Design::own("", scenario), rivals(), work).await;
    match question {
        ExploreQuestion::Sweep(spec) => sweep(vec![spec.axis(scenario, SWEEP_POINTS)]).await.map(Exploration::Sweep),
        ExploreQuestion::Map(across, up) => {
            sweep(vec![across.axis(scenario, MAP_POINTS), up.axis(scenario, MAP_POINTS)]).await.map(Exploration::Sweep)
        }
        ExploreQuestion::Solve(spec, goal, by) => solution(scenario, spec, *goal, *by, work).await,
        ExploreQuestion::Advice(by) => Ok(advice(scenario, *by, work, publish).await),
        ExploreQuestion::Best { limits, by } => {
            Ok(search(scenario, Space::new(scenario, &[], None)?, limits, *by, work, publish).await)
        }
        ExploreQuestion::Gates { limits, by, most_checks } => {
            let space = Space::new(scenario, &["checks".into()], *most_checks)?;
            Ok(search(scenario, space, limits, *by, work, publish).await)
        }
    }
}

/// The moves are on show before their intervals, which take longer.
async fn advice(scenario: &Scenario, by: Figure, work: &Work, publish: Publish<'_>) -> Exploration {
    let mut advice = advise(scenario, by, work).await;
    publish(JobResult::Exploration(Arc::new(Exploration::Advice(advice.clone()))));
    advice.weigh_leading(scenario, by, work).await;
    Exploration::Advice(advice)
}

async fn search(
    scenario: &Scenario,
    space: Space,
    limits: &[Requirement],
    by: Figure,
    work: &Work,
    publish: Publish<'_>,
) -> Exploration {
    let search = Search::new(space, limits.to_vec(), by);
    let mut searching = Stepper::new(search.run(work));
    let mut steps = 0;
    loop {
        if let Some(mut findings) = searching.step() {
            publish(JobResult::Exploration(Arc::new(Exploration::SearchResult(findings.clone()))));
            findings.weigh(scenario, by, work).await;
            return Exploration::SearchResult(findings);
        }
        if steps % STEPS_BETWEEN_FINDINGS == 0 {
            publish(JobResult::Exploration(Arc::new(Exploration::SearchResult(search.findings().await))));
        }
        steps += 1;
        pause().await;
    }
}

async fn solution(
    scenario: &Scenario,
    spec: &AxisSpec,
    goal: GoalSpec,
    by: Figure,
    work: &Work,
) -> Result<Exploration> {
    let (goal, rivals) = match goal {
        GoalSpec::Target(target) => (Goal::Target(target), Vec::new()),
        GoalSpec::Tie(preset) => {
            let rivals = strategies(scenario).into_iter().filter(|design| design.name == preset.name).collect();
            (Goal::Tie(Box::new(scenario.with_strategy(preset)), by), rivals)
        }
    };
    let solution = solve(scenario, spec.key, &goal, work).await?;
    // The chart must hold the answer.
    let usual = spec.axis(scenario, SWEEP_POINTS);
    let solved = spec.key.with(scenario, solution.chosen.value.clone())?;
    let axis = if usual.present(&solved).is_some() { usual } else { Axis::around(spec.key, &solved, SWEEP_POINTS) };
    let sweep = Sweep::run(vec![axis], Design::own("", scenario), rivals, work).await?;
    Ok(Exploration::Solution(goal, Box::new(solution), sweep))
}
