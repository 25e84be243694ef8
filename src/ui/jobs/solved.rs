//! The results of jobs.

use std::sync::Arc;

use super::paths::SolvedPath;
use super::timelines::Timeline;
use crate::analysis::advise::{Advice, Move};
use crate::analysis::calibration::Switch;
use crate::analysis::compare::Design;
use crate::analysis::experiments::Prediction;
use crate::analysis::explain::outline::{Outline, PathLinkId};
use crate::analysis::search::SearchResult;
use crate::analysis::simulate::report::Story;
use crate::analysis::solve::{Goal, Solution};
use crate::analysis::sweep::Sweep;
use crate::analysis::uncertainty::Uncertainty;
use crate::analysis::wording::words;
use crate::base::Error;
use crate::base::work::pause;
use crate::engine::simulation::{Ending, Estimate, RunTotals, SimulatedWait};
use crate::engine::{CompiledScenario, Figures, Point, RunPath, curve, warnings};
use crate::measure::replay::RunHistogram;
use crate::scenario::{Observed, Scenario, Value};

#[derive(Clone, Debug)]
pub enum JobResult {
    Figures(Arc<Solved>, Option<Reference>),
    Previews(Arc<Previews>),
    Live(Arc<LiveRuns>),
    Timelines(Arc<Vec<Timeline>>),
    BestMove(Arc<Option<Move>>),
    Prediction(Arc<Option<Prediction>>),
    Switch(Arc<Switch>),
    Story(Arc<Story>),
    Histogram(Arc<Option<RunHistogram>>),
    Comparison(Arc<Comparison>),
    Exploration(Arc<Exploration>),
}

/// A scenario with all that the board shows of it.
#[derive(Debug)]
pub struct Solved {
    pub compiled: CompiledScenario,
    pub figures: Figures,
    pub curve: Vec<Point>,
    /// One for each of the scenario's paths.
    pub paths: Vec<SolvedPath>,
    /// How many steps are the same on every path before the paths part.
    pub shared_steps: u32,
    pub weakest: Option<PathLinkId>,
    pub warnings: Vec<String>,
    /// What the recorded runs showed, unless the design has changed since.
    pub observed_as_is: Option<Observed>,
    /// What the board is called, and its design alone.
    pub title: String,
    pub design_title: String,
}

impl Solved {
    pub async fn of(scenario: Scenario) -> Self {
        let compiled = CompiledScenario::new(scenario);
        let figures = compiled.solve_in_steps().await;
        let curve = curve(&compiled, &figures).await;
        let mut paths: Vec<SolvedPath> = Vec::new();
        let mut shared_steps = compiled.path(0).chain.steps;
        for path in compiled.paths() {
            let outline = Outline::new(path);
            if let Some(first) = paths.first() {
                shared_steps = shared_steps.min(first.outline.steps_shared(compiled.path(0), &outline, path));
            }
            if compiled.has_branches() {
                pause().await;
                let figures = path.solve().await;
                paths.push(SolvedPath { curve: path.curve(&figures).await, figures, outline });
            } else {
                paths.push(SolvedPath { curve: curve.clone(), figures, outline });
            }
        }
        let weakest = compiled
            .weakest()
            .map(|(path, place)| PathLinkId { path, link_id: paths[path].outline.link_id_in_run(place) });
        let scenario = &compiled.scenario;
        Self {
            warnings: warnings(&compiled),
            observed_as_is: scenario.observed_as_is().cloned(),
            title: words::title(scenario),
            design_title: scenario.design_title(),
            paths,
            shared_steps,
            weakest,
            curve,
            figures,
            compiled,
        }
    }

    /// The scenario with its figures, as a lesson judges it.
    pub fn board(&self) -> (&Scenario, &Figures) {
        (&self.compiled.scenario, &self.figures)
    }

    /// The path that most requests take.
    pub fn path(&self) -> RunPath<'_> {
        self.compiled.main_path()
    }
}

/// The design that changes are measured from.
#[derive(Clone, Debug)]
pub struct Reference {
    pub label: &'static str,
    pub solved: Arc<Solved>,
    /// The main cause of the difference.
    pub cause: Option<String>,
}

/// What each setting of a lever would give.
pub type Previews = Vec<(Value, Figures)>;

/// The simulation that runs beside the exact figures, so far.
#[derive(Clone, Debug, Default)]
pub struct LiveRuns {
    pub tally: RunTotals,
    /// How the first runs ended.
    pub endings: Vec<Ending>,
    /// The estimate of success after each batch, with the number of runs that it rests on.
    pub history: Vec<(u64, Estimate)>,
}

#[derive(Clone, Debug)]
pub struct Comparison {
    pub ranked: Vec<(Design, Figures)>,
    /// The names of the built-in strategies that need what the user lacks.
    pub left_out: Vec<String>,
    pub curves: Vec<Vec<Point>>,
    /// The simulated mean wait of each design whose exact one is only a lower bound.
    pub waits: Vec<Option<SimulatedWait>>,
    /// It takes longer, and so comes later.
    pub uncertainty: Option<Uncertainty>,
}

/// The answer to one of the Explore view's questions.
#[derive(Clone, Debug)]
pub enum Exploration {
    Sweep(Sweep),
    /// With a sweep around the answer.
    Solution(Goal, Box<Solution>, Sweep),
    Advice(Advice),
    SearchResult(SearchResult),
    Refused(Error),
}
