//! What a job is: a scenario, and a question about it. Equal jobs have equal results.

use std::sync::Arc;

use super::solved::{JobResult, Solved};
use crate::analysis::advise::capability::Capability;
use crate::analysis::evaluate::requirement::Requirement;
use crate::analysis::experiments::TestedMove;
use crate::analysis::lever::Lever;
use crate::analysis::sweep::axis::Axis;
use crate::engine::Figure;
use crate::measure::replay::LimitKind;
use crate::measure::runs::RunTable;
use crate::scenario::{Key, Preset, Scenario, Value};
use crate::ui::document::Document;

#[derive(Clone, Debug)]
pub struct Job {
    pub scenario: Arc<Scenario>,
    pub question: Question,
}

/// Intervals follow from the values' sources, so those count too.
impl PartialEq for Job {
    fn eq(&self, other: &Self) -> bool {
        let has_same_scenario = || self.scenario == other.scenario && self.scenario.has_sources_of(&other.scenario);
        self.question == other.question && (Arc::ptr_eq(&self.scenario, &other.scenario) || has_same_scenario())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    /// The board's figures, and those of the design that it is measured from, with that design's label.
    Figures(Option<(&'static str, Arc<Scenario>)>),
    Previews(Lever),
    Live {
        seed: u64,
    },
    /// The runs that flow through the chain.
    Timelines {
        seed: u64,
    },
    BestMove(Figure),
    /// What the model says of a move that experiments have made.
    Prediction(TestedMove),
    /// How the job's scenario, which has the textbook's values, differs from this calibrated one.
    Switch(Arc<Scenario>),
    Story {
        seed: u64,
        run: u64,
    },
    /// Runs by what they spent of one kind, under each limit of that kind.
    Histogram(ReplayedRuns, LimitKind),
    Compare(Figure),
    Exploration(ExploreQuestion),
}

#[derive(Clone, Debug)]
pub enum ReplayedRuns {
    Recorded(Arc<RunTable>),
    Simulated { seed: u64 },
}

/// Recorded runs are the same until their file is read again.
impl PartialEq for ReplayedRuns {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Recorded(own), Self::Recorded(other)) => Arc::ptr_eq(own, other),
            (Self::Simulated { seed: own }, Self::Simulated { seed: other }) => own == other,
            _ => false,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExploreQuestion {
    Sweep(AxisSpec),
    Map(AxisSpec, AxisSpec),
    Solve(AxisSpec, GoalSpec, Figure),
    Advice(Figure),
    Best { limits: Vec<Requirement>, by: Figure },
    Gates { limits: Vec<Requirement>, by: Figure, most_checks: Option<u32> },
}

/// What Solve solves for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GoalSpec {
    Target(Requirement),
    Tie(&'static Preset),
}

/// A key to vary, with the values that the user gave for it, if any.
#[derive(Clone, Debug, PartialEq)]
pub struct AxisSpec {
    pub key: Key,
    pub values: Option<Vec<Value>>,
}

impl AxisSpec {
    pub fn of(key: Key) -> Self {
        Self { key, values: None }
    }

    /// The user's values, or else about `count` usual ones that need nothing which `[available]` rules out.
    pub fn axis(&self, scenario: &Scenario, count: usize) -> Axis {
        let mut usual = Axis::around(self.key, scenario, count);
        let is_available = |value: &Value| Capability::missing_for(self.key, value, scenario).is_none();
        if usual.values.iter().any(is_available) {
            usual.values.retain(is_available);
        }
        Axis { values: self.values.clone().unwrap_or(usual.values), ..usual }
    }
}

/// Each queue does one job at a time, so that a long job never holds up a short one of another kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Queue {
    Figures,
    Previews,
    Simulation,
    /// Small jobs beside the main one: the best move, a run's story, or the runs that flow.
    Auxiliary,
    /// A comparison, a sweep, or the prediction that stands beside the experiments.
    Analysis,
    /// A search for the best design, which goes on while other views are on show.
    Search,
}

impl Queue {
    /// The most urgent first.
    pub const ALL: [Self; 6] =
        [Self::Figures, Self::Previews, Self::Simulation, Self::Auxiliary, Self::Analysis, Self::Search];
}

impl Job {
    pub fn new(scenario: &Arc<Scenario>, question: Question) -> Self {
        Self { scenario: Arc::clone(scenario), question }
    }

    /// The simulation that runs beside the exact figures.
    pub fn live(document: &Document, seed: u64) -> Self {
        Self::new(document.scenario(), Question::Live { seed })
    }

    pub fn best_move(document: &Document, by: Figure) -> Self {
        Self::new(document.scenario(), Question::BestMove(by))
    }

    pub fn queue(&self) -> Queue {
        match self.question {
            Question::Figures(_) => Queue::Figures,
            Question::Previews(_) => Queue::Previews,
            Question::Live { .. } => Queue::Simulation,
            Question::BestMove(_) | Question::Story { .. } | Question::Timelines { .. } => Queue::Auxiliary,
            Question::Switch(_) | Question::Histogram(..) => Queue::Auxiliary,
            Question::Exploration(ExploreQuestion::Best { .. } | ExploreQuestion::Gates { .. }) => Queue::Search,
            Question::Compare(_) | Question::Exploration(_) | Question::Prediction(_) => Queue::Analysis,
        }
    }
}

/// A job to start.
#[derive(Clone, Debug)]
pub struct JobOrder {
    pub job: Arc<Job>,
    /// Scenarios that need not be solved again.
    pub already_solved: Vec<Arc<Solved>>,
}

/// A job's result, or its result so far.
#[derive(Clone, Debug)]
pub struct JobReport {
    pub job: Arc<Job>,
    pub result: JobResult,
    pub is_final: bool,
}
