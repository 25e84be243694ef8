//! The Runs view: simulated runs, and the story of the selected one.

mod draw;

pub use draw::draw;

use super::action::{Action, Cursor, RunsAction, View};
use super::context::{Context, UpdateContext};
use super::cursor::stepped;
use super::document::Document;
use super::jobs::{Job, Question};
use crate::analysis::simulate::report::Story;
use crate::engine::simulation::Ending;

#[derive(Clone, Debug)]
pub struct RunsView {
    pub seed: u64,
    /// The selected run, and the first line of its story that is on show.
    pub run: usize,
    story_line: usize,
}

impl Default for RunsView {
    fn default() -> Self {
        Self { seed: 1, run: 0, story_line: 0 }
    }
}

impl RunsView {
    pub fn story_job(&self, document: &Document) -> Job {
        Job::new(document.scenario(), Question::Story { seed: self.seed, run: self.run as u64 })
    }

    fn story<'a>(&self, context: &Context<'a>) -> Option<&'a Story> {
        context.results.story.of(&self.story_job(context.document))
    }

    pub fn update(&mut self, action: RunsAction, context: &mut UpdateContext) {
        let live = context.results.live.shown_for(&Job::live(context.document, self.seed));
        let endings = live.map_or(&[][..], |live| &live.value.endings);
        match action {
            RunsAction::Cursor(Cursor::Right(by)) => self.select(stepped(self.run, by, endings.len())),
            RunsAction::Cursor(Cursor::To(run)) => self.select(run),
            RunsAction::Cursor(Cursor::Down(by)) => {
                let story = context.results.story.of(&self.story_job(context.document));
                self.story_line = stepped(self.story_line, by, story.map_or(0, |story| story.lines.len()));
            }
            RunsAction::Cursor(Cursor::Enter) => {}
            RunsAction::Cursor(Cursor::Back) => context.requests.then(Action::Show(View::Board)),
            RunsAction::NextSeed => {
                self.seed += 1;
                self.story_line = 0;
            }
            RunsAction::NextFailure => {
                let mut onwards = (self.run + 1..endings.len()).chain(0..endings.len());
                match onwards.find(|run| endings[*run] != Ending::Success) {
                    Some(run) => self.select(run),
                    None => context.say("None of the runs in the grid failed."),
                }
            }
        }
    }

    fn select(&mut self, run: usize) {
        self.run = run;
        self.story_line = 0;
    }
}
