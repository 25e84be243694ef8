//! The latest result of each kind, kept with the job that made it.
//!
//! Nothing is ever marked as stale or cleared. A result is stale if its job is not the one that is asked about.

use std::sync::Arc;

use super::job::{Job, JobReport, Question};
use super::solved::{Comparison, Exploration, JobResult, LiveRuns, Previews, Reference, Solved};
use super::timelines::Timeline;
use crate::analysis::advise::Move;
use crate::analysis::experiments::Prediction;
use crate::analysis::explain::outline::{LinkId, PathLinkId};
use crate::analysis::simulate::report::Story;
use crate::engine::RunPath;
use crate::measure::replay::RunHistogram;
use crate::ui::document::Document;

#[derive(Debug)]
pub struct KeptResult<T>(Option<(JobReport, Arc<T>)>);

/// The latest result of one kind, for a screen that shows old figures until new ones come.
pub struct Shown<'a, T> {
    pub value: &'a T,
    pub is_stale: bool,
}

impl<T> Default for KeptResult<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Clone for KeptResult<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> KeptResult<T> {
    pub fn job(&self) -> Option<&Job> {
        self.0.as_ref().map(|(report, _)| &*report.job)
    }

    /// The latest result, whichever job made it.
    pub fn shown_for(&self, job: &Job) -> Option<Shown<'_, T>> {
        self.0.as_ref().map(|(report, value)| Shown { value: &**value, is_stale: *report.job != *job })
    }

    /// The result of this job, or its result so far.
    pub fn of(&self, job: &Job) -> Option<&T> {
        self.shown_for(job).filter(|shown| !shown.is_stale).map(|shown| shown.value)
    }

    fn has_finished(&self, job: &Job) -> bool {
        self.0.as_ref().is_some_and(|(report, _)| report.is_final && *report.job == *job)
    }
}

#[derive(Clone, Debug)]
pub struct JobResults {
    /// There are figures from the start, so the board is never empty.
    figures_job: Arc<Job>,
    pub solved: Arc<Solved>,
    pub reference: Option<Reference>,
    pub previews: KeptResult<Previews>,
    pub live: KeptResult<LiveRuns>,
    pub timelines: KeptResult<Vec<Timeline>>,
    pub best_move: KeptResult<Option<Move>>,
    pub prediction: KeptResult<Option<Prediction>>,
    pub story: KeptResult<Story>,
    pub histogram: KeptResult<Option<RunHistogram>>,
    pub comparison: KeptResult<Comparison>,
    pub exploration: KeptResult<Exploration>,
}

impl JobResults {
    pub fn new(solved: Solved) -> Self {
        let scenario = Arc::new(solved.compiled.scenario.clone());
        Self {
            figures_job: Arc::new(Job { scenario, question: Question::Figures(None) }),
            solved: Arc::new(solved),
            reference: None,
            previews: KeptResult::default(),
            live: KeptResult::default(),
            timelines: KeptResult::default(),
            best_move: KeptResult::default(),
            prediction: KeptResult::default(),
            story: KeptResult::default(),
            histogram: KeptResult::default(),
            comparison: KeptResult::default(),
            exploration: KeptResult::default(),
        }
    }

    pub fn keep(&mut self, report: JobReport) {
        match report.result.clone() {
            JobResult::Figures(solved, reference) => {
                self.figures_job = report.job;
                self.solved = solved;
                self.reference = reference;
            }
            JobResult::Previews(previews) => self.previews = KeptResult(Some((report, previews))),
            JobResult::Live(live) => self.live = KeptResult(Some((report, live))),
            JobResult::Timelines(timelines) => self.timelines = KeptResult(Some((report, timelines))),
            JobResult::BestMove(best) => self.best_move = KeptResult(Some((report, best))),
            JobResult::Prediction(prediction) => self.prediction = KeptResult(Some((report, prediction))),
            // It becomes a message, and is asked for afresh at each switch.
            JobResult::Switch(_) => {}
            JobResult::Story(story) => self.story = KeptResult(Some((report, story))),
            JobResult::Histogram(histogram) => self.histogram = KeptResult(Some((report, histogram))),
            JobResult::Comparison(comparison) => self.comparison = KeptResult(Some((report, comparison))),
            JobResult::Exploration(exploration) => self.exploration = KeptResult(Some((report, exploration))),
        }
    }

    /// Whether the final result of this job is here.
    pub fn has_finished(&self, job: &Job) -> bool {
        match job.question {
            Question::Figures(_) => *self.figures_job == *job,
            Question::Previews(_) => self.previews.has_finished(job),
            Question::Live { .. } => self.live.has_finished(job),
            Question::Timelines { .. } => self.timelines.has_finished(job),
            Question::BestMove(_) => self.best_move.has_finished(job),
            Question::Prediction(_) => self.prediction.has_finished(job),
            Question::Switch(_) => false,
            Question::Story { .. } => self.story.has_finished(job),
            Question::Histogram(..) => self.histogram.has_finished(job),
            Question::Compare(_) => self.comparison.has_finished(job),
            Question::Exploration(_) => self.exploration.has_finished(job),
        }
    }

    pub fn already_solved(&self) -> Vec<Arc<Solved>> {
        let reference = self.reference.as_ref().map(|reference| &reference.solved);
        reference.into_iter().chain([&self.solved]).cloned().collect()
    }

    /// The branch that the curve and Why show alone, if they do not show all.
    pub fn path_shown_alone(&self, document: &Document) -> Option<RunPath<'_>> {
        self.solved
            .path_of(document.branch)
            .filter(|_| document.shows_one_branch && self.solved.compiled.has_branches())
    }

    /// The selected link as it is in the chain on show. With none selected, it is the weakest, or else the first.
    ///
    /// A link that all paths share counts as the first path's, unless another is shown alone.
    pub fn selected_link(&self, document: &Document) -> PathLinkId {
        let solved = &self.solved;
        let path_shown_alone = self.path_shown_alone(document).map(|path| path.number);
        let path = solved.path_of(document.branch).map_or(0, |path| path.number);
        let selected =
            document.link_id.map(|link_id| PathLinkId { path, link_id: solved.outline(path).nearest(link_id) });
        let weakest = solved.weakest.filter(|weakest| path_shown_alone.is_none_or(|path| path == weakest.path));
        let first_own =
            path_shown_alone.and_then(|path| Some(PathLinkId { path, link_id: solved.first_own_link_id(path)? }));
        let at = selected.or(weakest).or(first_own).unwrap_or(PathLinkId { path: 0, link_id: LinkId::step(0) });
        if at.link_id.step < solved.shared_steps {
            PathLinkId { path: path_shown_alone.unwrap_or(0), ..at }
        } else {
            at
        }
    }
}
