//! The Runs view: recorded or simulated runs under a limit, or simulated runs one by one.

pub mod controls;
mod limits;
mod one_by_one;
mod spread;

use ratatui::layout::Rect;

use super::action::{Action, Cursor, RunsAction, View};
use super::canvas::Canvas;
use super::context::{Context, UpdateContext};
use super::cursor::{cycle, stepped};
use super::document::Document;
use super::jobs::{Job, Question, ReplayedRuns};
use crate::engine::simulation::Ending;
use crate::measure::replay::{LimitKind, RunHistogram};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum RunsMode {
    /// The recorded runs, under a limit.
    Recorded,
    /// Simulated runs, under a limit.
    Simulated,
    OneByOne,
}

#[derive(Clone, Debug)]
pub struct RunsView {
    pub seed: u64,
    /// The selected run, and the first line of its story that is on show.
    pub run: usize,
    story_line: usize,
    pub shows_details: bool,
    /// Each of these is `None` until the user has chosen it.
    mode: Option<RunsMode>,
    kind: Option<LimitKind>,
    limits: [Option<f64>; LimitKind::ALL.len()],
}

impl Default for RunsView {
    fn default() -> Self {
        Self {
            seed: 1,
            run: 0,
            story_line: 0,
            shows_details: false,
            mode: None,
            kind: None,
            limits: Default::default(),
        }
    }
}

pub fn draw(canvas: &mut Canvas, area: Rect, runs: &RunsView, context: &Context) {
    let draw = if runs.shows_limit(context.document) { limits::draw } else { one_by_one::draw };
    draw(canvas, area, runs, context);
}

/// The line that explains the view.
pub fn about(runs: &RunsView, context: &Context) -> String {
    if runs.shows_limit(context.document) { limits::about(runs, context) } else { one_by_one::about(runs, context) }
}

/// The kinds of limit that can be tried in a mode, in the order in which they are offered.
fn kinds(mode: RunsMode, document: &Document) -> Vec<LimitKind> {
    let is_known = |kind: &LimitKind| {
        mode != RunsMode::Recorded || document.recorded_runs().is_some_and(|(_, runs)| kind.is_known(runs))
    };
    LimitKind::ALL.into_iter().rev().filter(is_known).collect()
}

/// The modes that have something to show. The first is the usual one.
fn modes(document: &Document) -> &'static [RunsMode] {
    match kinds(RunsMode::Recorded, document).is_empty() {
        true => &[RunsMode::OneByOne, RunsMode::Simulated],
        false => &[RunsMode::Recorded, RunsMode::Simulated, RunsMode::OneByOne],
    }
}

impl RunsView {
    fn mode(&self, document: &Document) -> RunsMode {
        let modes = modes(document);
        self.mode.filter(|mode| modes.contains(mode)).unwrap_or(modes[0])
    }

    fn next_mode(&self, document: &Document) -> RunsMode {
        cycle(modes(document), self.mode(document), 1)
    }

    fn kind(&self, document: &Document) -> LimitKind {
        let kinds = kinds(self.mode(document), document);
        self.kind.filter(|kind| kinds.contains(kind)).unwrap_or(kinds[0])
    }

    pub fn toggle_details(&mut self) {
        self.shows_details = !self.shows_details;
    }

    pub fn shows_limit(&self, document: &Document) -> bool {
        self.mode(document) != RunsMode::OneByOne
    }

    /// The last bin that is within the limit. At first that is the tightest limit, or else one that cuts few runs.
    fn place(&self, histogram: &RunHistogram) -> usize {
        let limit = self.limits[histogram.kind as usize].or(histogram.tightest.map(|tightest| tightest.limit));
        let cutting_few = || histogram.bins.partition_point(|bin| bin.limited.cut > 0.05);
        limit.map_or_else(cutting_few, |limit| histogram.place_of(limit))
    }

    /// The histogram, or the story of the selected run.
    pub fn job(&self, document: &Document) -> Job {
        let histogram = |runs| Question::Histogram(runs, self.kind(document));
        let question = match (self.mode(document), document.recorded_runs()) {
            (RunsMode::OneByOne, _) => Question::Story { seed: self.seed, run: self.run as u64 },
            (RunsMode::Recorded, Some((_, runs))) => histogram(ReplayedRuns::Recorded(runs.clone())),
            _ => histogram(ReplayedRuns::Simulated { seed: self.seed }),
        };
        Job::new(document.scenario(), question)
    }

    /// The word for one of this view's keys, if the key does anything now.
    pub fn hint_word(&self, action: &Action, usual_word: &'static str, document: &Document) -> Option<&'static str> {
        let mode = self.mode(document);
        match action {
            Action::Runs(RunsAction::NextMode) => Some(match self.next_mode(document) {
                RunsMode::Recorded => "recorded runs",
                RunsMode::Simulated if mode == RunsMode::Recorded => "simulated runs",
                RunsMode::Simulated => usual_word,
                RunsMode::OneByOne => "one by one",
            }),
            Action::ToggleDetails => Some(usual_word),
            _ if mode == RunsMode::OneByOne => Some(usual_word),
            Action::Cursor(Cursor::Right(_)) => Some("limit"),
            Action::Cursor(Cursor::Down(_)) if kinds(mode, document).len() > 1 => Some("kind of limit"),
            _ => None,
        }
    }

    pub fn update(&mut self, action: RunsAction, context: &mut UpdateContext) {
        match action {
            RunsAction::NextMode => self.mode = Some(self.next_mode(context.document)),
            RunsAction::NextSeed => {
                self.seed += 1;
                self.story_line = 0;
            }
            RunsAction::Cursor(Cursor::Back) => context.requests.then(Action::Show(View::Board)),
            RunsAction::Cursor(cursor) if self.shows_limit(context.document) => self.move_limit(cursor, context),
            RunsAction::NextFailure if self.shows_limit(context.document) => {}
            _ => self.move_among_runs(&action, context),
        }
    }

    fn move_limit(&mut self, cursor: Cursor, context: &UpdateContext) {
        let document = &*context.document;
        if let Cursor::Down(by) = cursor {
            self.kind = Some(cycle(&kinds(self.mode(document), document), self.kind(document), by.signum()));
        }
        let Some(Some(histogram)) = context.results.histogram.of(&self.job(document)) else { return };
        let place = match cursor {
            Cursor::Right(by) => stepped(self.place(histogram), by, histogram.bins.len()),
            Cursor::To(place) => place,
            _ => return,
        };
        self.limits[histogram.kind as usize] = histogram.bins.get(place).map(|bin| bin.limit);
    }

    fn move_among_runs(&mut self, action: &RunsAction, context: &mut UpdateContext) {
        let live = context.results.live.shown_for(&Job::live(context.document, self.seed));
        let endings = live.map_or(&[][..], |live| &live.value.endings);
        match *action {
            RunsAction::Cursor(Cursor::Right(by)) => self.select(stepped(self.run, by, endings.len())),
            RunsAction::Cursor(Cursor::To(run)) => self.select(run),
            RunsAction::Cursor(Cursor::Down(by)) => {
                let story = context.results.story.of(&self.job(context.document));
                self.story_line = stepped(self.story_line, by, story.map_or(0, |story| story.lines.len()));
            }
            RunsAction::NextFailure => {
                let mut onwards = (self.run + 1..endings.len()).chain(0..endings.len());
                match onwards.find(|run| endings[*run] != Ending::Success) {
                    Some(run) => self.select(run),
                    None => context.say("None of the runs in the grid failed."),
                }
            }
            _ => {}
        }
    }

    fn select(&mut self, run: usize) {
        self.run = run;
        self.story_line = 0;
    }
}
