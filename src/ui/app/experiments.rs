//! Opening the picture of the experiments over a view or a lesson, and what each screen cites of them.

use super::GUESS_FIRST;
use super::state::App;
use crate::analysis::experiments::{Subject, TestedMove, citations_between, wording};
use crate::lesson::LessonPane;
use crate::scenario::{Field, Scenario, Section};
use crate::ui::action::{ExperimentsAction, View};
use crate::ui::context::Requests;
use crate::ui::experiments::{self, DEFAULT_MOVE, ExperimentsView, Note};
use crate::ui::jobs::Job;
use crate::ui::message::Tone;

impl App {
    /// The picture of the experiments, while it covers the screen.
    pub fn experiments(&self) -> Option<ExperimentsView> {
        self.experiments
    }

    /// The same app, with the picture open on a lever or a move that has experiments.
    pub fn showing_experiments(self, subject: &Subject) -> Self {
        Self { experiments: experiments::move_for(subject, self.scenario()).map(ExperimentsView::of), ..self }
    }

    pub(super) fn update_experiments(&mut self, action: ExperimentsAction, requests: &mut Requests) {
        if self.is_masked() || self.is_predicting() {
            return requests.say(Tone::Plain, GUESS_FIRST);
        }
        self.experiments = match action {
            ExperimentsAction::Toggle if self.experiments.is_some() => None,
            ExperimentsAction::Toggle => {
                if let Some(untested) = self.untested_sentence() {
                    requests.say(Tone::Plain, untested);
                }
                Some(ExperimentsView::of(self.move_in_question()))
            }
            ExperimentsAction::Show(tested) => Some(ExperimentsView::of(tested)),
            ExperimentsAction::Open(tested, row) => Some(ExperimentsView::of_study(tested, row)),
        };
    }

    /// The field of the board's selected lever, if the board is on show.
    fn selected_field(&self) -> Option<&'static Field> {
        self.board().selected_field(&self.context()).filter(|_| self.view() == View::Board)
    }

    fn design_in_compare(&self) -> Option<&Scenario> {
        self.compare.selected_design(&self.context()).filter(|_| self.view() == View::Compare)
    }

    /// Says that the selected lever's setting is not among the experiments that are about to be shown.
    fn untested_sentence(&self) -> Option<String> {
        let lever = self.selected_field().filter(|lever| lever.section == Section::Strategy)?;
        let setting = lever.get(self.scenario());
        let is_named = self.play().is_some_and(|play| play.page().experiments.is_some());
        (TestedMove::cited_at(lever, &setting).is_none() && !is_named).then(|| wording::untested(lever, &setting))
    }

    /// The move that the screen is about.
    pub(super) fn move_in_question(&self) -> TestedMove {
        match (self.experiments, self.design_in_compare()) {
            (Some(view), _) => view.tested,
            (None, Some(design)) => {
                let citations = citations_between(self.scenario(), design);
                citations.iter().find_map(|citation| citation.tested()).unwrap_or(DEFAULT_MOVE)
            }
            (None, None) => experiments::move_on_board(self.selected_field(), &self.context()),
        }
    }

    /// The prediction that the picture needs, or that the selected lever's line is checked against.
    pub(super) fn prediction_job(&self) -> Option<Job> {
        let context = &self.context();
        let tested = if self.experiments.is_some() || context.focus() == Some(LessonPane::Experiments) {
            self.move_in_question()
        } else {
            let lever = self.selected_field().filter(|_| self.boards.lesson().is_none())?;
            TestedMove::cited_at(lever, &lever.get(self.scenario()))?
        };
        Some(experiments::prediction_job(tested, context))
    }

    /// Whether the levers are in sight, with nothing under them that the studies' line would crowd or give away.
    pub(super) fn has_line_of_studies(&self) -> bool {
        let board = self.board();
        let is_about_levers = board.enlarged.is_none() && !board.is_link_open && self.flow().is_none();
        self.view() == View::Board && is_about_levers && !self.is_masked() && board.guesses(self.scenario()).is_none()
    }

    /// What the view on show cites.
    pub(super) fn note_on_studies(&self) -> Note {
        match (self.selected_field(), self.design_in_compare()) {
            (Some(lever), _) if self.has_line_of_studies() => Note::of_lever(lever, &self.context()),
            (_, Some(design)) => Note::of_change(self.scenario(), design),
            _ => Note::default(),
        }
    }
}
