//! `App::update`: hands each action to the part of the app that it is for, and gathers the effects.

use std::collections::VecDeque;
use std::sync::Arc;

use super::notes::FileNotes;
use super::state::App;
use super::{GUESS_FIRST, document_actions, glossary, keys};
use crate::analysis::wording::words;
use crate::base::Error;
use crate::base::work::Work;
use crate::engine::Figure;
use crate::scenario::ancestry::ancestors;
use crate::scenario::{Key, Scenario};
use crate::ui::action::{
    Action, BoardAction, CompareAction, CourseAction, Cursor, DialogAction, DocumentAction, ExploreAction, FileAction,
    HostAnswer, LessonAction, RunsAction, SetupAction, View,
};
use crate::ui::board::{Quiz, RowBasis};
use crate::ui::context::{Requests, UpdateContext};
use crate::ui::cursor::cycle;
use crate::ui::dialog::{AskedFor, Dialog, DialogOutcome, InfoPage, TextBox};
use crate::ui::effect::Effect;
use crate::ui::jobs::{Job, JobOrder, JobReport, JobResult, Queue};
use crate::ui::message::Tone;
use crate::ui::{files, setup};

impl App {
    /// The effects that a host runs before the first action.
    pub fn start(&mut self) -> Vec<Effect> {
        self.follow_board();
        let mut effects = vec![Effect::Follow(self.boards.own_document.recipe().clone())];
        effects.extend(self.reassign_queues());
        effects
    }

    /// Does an action, and those that follow from it. Returns what the host is to do.
    pub fn update(&mut self, action: Action) -> Vec<Effect> {
        if !matches!(action, Action::Report(_) | Action::Tick(_)) {
            self.message = None;
            self.switch_to_explain = None;
        }
        let mut effects = Vec::new();
        let mut actions = VecDeque::from([action]);
        while let Some(action) = actions.pop_front() {
            // An answer from the host never replaces an open dialog.
            let keeps_dialog = matches!(action, Action::Host(_)) && self.dialog.is_some();
            let mut requests = Requests::default();
            let basis = RowBasis::of(&self.boards.own_document);
            let is_from_host = matches!(action, Action::Host(_));
            let is_from_user = !matches!(action, Action::Report(_) | Action::Tick(_) | Action::Host(_));
            self.dispatch(action, &mut requests);
            if is_from_user {
                self.follow_game(&mut requests);
            }
            self.boards.own_board.follow(&basis, &self.boards.own_document, &self.results);
            self.file_notes.is_dismissed |= !is_from_host && basis.has_changed(&self.boards.own_document);
            if requests.message.is_some() {
                self.message = requests.message;
            }
            if requests.dialog.is_some() && !keeps_dialog {
                self.dialog = requests.dialog;
            }
            actions.extend(requests.actions);
            effects.extend(requests.effects);
        }
        self.follow_board();
        effects.extend(self.reassign_queues());
        effects
    }

    /// Does the jobs of these queues at once, where no host runs them. No tick will come, so the curve stops moving.
    pub async fn run_jobs(&mut self, queues: &[Queue], work: &Work) -> Vec<Effect> {
        let mut effects = Vec::new();
        for &queue in queues {
            if let Some(job) = self.job_to_do(queue) {
                let report = self.order(job).report(work).await;
                effects.extend(self.update(Action::Report(report)));
            }
        }
        self.transition.finish();
        effects
    }

    fn dispatch(&mut self, action: Action, requests: &mut Requests) {
        match action {
            Action::Unbound(Some(letter)) if letter.is_alphabetic() && !letter.is_ascii() => {
                let hint = format!("{letter} is no key here. Keys are Latin letters: switch the keyboard's layout.");
                requests.say(Tone::Plain, hint);
            }
            Action::Unbound(_) => {}
            Action::Quit => self.files.quit(&self.boards.own_document, requests),
            Action::Suspend => requests.effects.push(Effect::Suspend),
            Action::Copy(code) => {
                requests.say(Tone::Good, format!("Copied {code}. Paste it into the meeting's chat, or type it there."));
                requests.effects.push(Effect::Copy(code));
            }
            Action::Help => requests.open(Dialog::InfoPage(keys::help(self))),
            Action::Glossary => {
                let entries = glossary::ENTRIES.iter().map(|&(term, meaning)| (term.into(), meaning.into())).collect();
                requests.open(Dialog::InfoPage(InfoPage { title: "Glossary", entries, scroll: 0 }));
            }
            Action::Notes => {
                self.file_notes.is_dismissed = true;
                requests.open(Dialog::InfoPage(self.notes_page()));
            }
            Action::TogglePresenting => {
                self.is_presenting = !self.is_presenting;
                self.boards.own_board.quiz = Quiz::Off;
            }
            Action::SwapPalette => self.is_palette_swapped = !self.is_palette_swapped,
            Action::SwitchCalibration => self.switch_calibration(requests),
            Action::NextRanking => {
                let on_show = if self.view == View::Board { self.watched } else { self.rank_by };
                self.rank_by = cycle(&[Figure::Score, Figure::PaperScore, Figure::Success], on_show, 1);
                self.watched = self.rank_by;
                let figure = words::label(self.rank_by);
                requests.say(Tone::Plain, format!("Designs are now ranked and previewed by: {figure}."));
            }
            Action::File(FileAction::PickExport) if self.is_masked() && self.boards.lesson().is_some() => {
                requests.say(Tone::Plain, GUESS_FIRST);
            }
            Action::Show(_) | Action::CycleView(_) | Action::File(FileAction::PickExport) if self.is_masked() => {
                let refusal = "That would give the answer away. G takes the guesses; Esc shows the figures.";
                requests.say(Tone::Plain, refusal);
            }
            Action::Show(view) => self.show(view),
            Action::CycleView(by) => self.show(cycle(&View::ALL, self.view, by)),
            Action::Experiments(action) => self.update_experiments(action, requests),
            Action::Cursor(cursor) if self.experiments.is_some() => {
                self.experiments = self.experiments.and_then(|view| view.moved(cursor));
            }
            Action::Flow(action) => self.update_flow(action, requests),
            Action::Cursor(Cursor::Back) if self.has_flow_to_dismiss() => self.board_mut().flow = None,
            Action::Cursor(Cursor::Back) if self.offers_tour() => {
                requests.then(Action::Course(CourseAction::DismissWelcome));
            }
            Action::Course(action) => self.update_course(action, requests),
            Action::File(FileAction::PickExport) => self.files.pick_export(self.boards.lesson().is_some(), requests),
            Action::File(action @ FileAction::SaveAndQuit) => {
                self.files.update(action, &self.boards.own_document, requests)
            }
            Action::File(action) => {
                let document = self.boards.lesson().map_or(&self.boards.own_document, |(_, document)| document);
                self.files.update(action, document, requests);
            }
            Action::Dialog(action) => self.update_dialog(action, requests),
            Action::PasteGuesses(text) => {
                if let Some(dialog) = &mut self.dialog {
                    dialog.paste_guesses(text, &self.course.earlier_pastes());
                }
            }
            Action::Report(report) => self.receive(report, requests),
            Action::Tick(time) => self.tick(time),
            Action::Host(answer) => self.handle_answer(answer, requests),
            _ if self.boards.game().is_some() => self.update_game(action, requests),
            _ if self.boards.lesson().is_some() => self.update_lesson(action, requests),
            _ => self.update_view(action, requests),
        }
    }

    pub(super) fn show(&mut self, view: View) {
        self.experiments = None;
        if view != self.view {
            self.view = view;
            self.boards.own_board.quiz = Quiz::Off;
            self.explore.restart();
        }
    }

    fn update_view(&mut self, action: Action, requests: &mut Requests) {
        // Whoever picks a task or a strategy has moved on from the lesson.
        if matches!(action, Action::Document(DocumentAction::UsePreset(_))) {
            self.course.left = None;
        }
        let context = &mut UpdateContext {
            document: &mut self.boards.own_document,
            results: &self.results,
            rank_by: self.rank_by,
            requests,
        };
        match action {
            Action::Cursor(cursor) => match self.view {
                View::Board => self.boards.own_board.update(BoardAction::Cursor(cursor), context),
                View::Compare => self.compare.update(CompareAction::Cursor(cursor), context),
                View::Why => self.why.update(cursor, context),
                View::Runs => self.runs.update(RunsAction::Cursor(cursor), context),
                View::Explore => self.explore.update(ExploreAction::Cursor(cursor), context),
                View::Setup => self.setup.update(SetupAction::Cursor(cursor), context),
            },
            Action::Document(action) => document_actions::update(action, context),
            Action::Board(action) => self.boards.own_board.update(action, context),
            Action::ToggleDetails => match self.view {
                View::Compare => self.compare.toggle_details(),
                View::Why => self.why.toggle_details(),
                View::Runs => self.runs.toggle_details(),
                View::Board | View::Explore | View::Setup => {}
            },
            Action::Compare(action) => self.compare.update(action, context),
            Action::Runs(action) => self.runs.update(action, context),
            Action::Explore(action) => self.explore.update(action, context),
            Action::Setup(action) => self.setup.update(action, context),
            _ => {}
        }
    }

    fn update_dialog(&mut self, action: DialogAction, requests: &mut Requests) {
        let Some(dialog) = self.dialog.take() else { return };
        match dialog.update(action) {
            DialogOutcome::StaysOpen(dialog) => self.dialog = Some(dialog),
            DialogOutcome::Closed(action) => requests.actions.extend(action),
            DialogOutcome::Entered(text_box) => {
                if let Err(error) = self.enter_text(&text_box, requests) {
                    self.dialog = Some(Dialog::TextBox(text_box.refused(&error)));
                }
            }
        }
    }

    fn enter_text(&mut self, text_box: &TextBox, requests: &mut Requests) -> Result<(), Error> {
        let text = text_box.text.trim();
        let (board, document) = self.boards.shown_mut();
        match text_box.asks_for {
            AskedFor::GameWord => self.enter_game_word(text, requests),
            AskedFor::Value(key) => UpdateContext { document, results: &self.results, rank_by: self.rank_by, requests }
                .enter_value(key, text),
            AskedFor::Range(key) => setup::enter_range(key, text, document),
            AskedFor::ValueOfRemovedStep => Err(Error::new("the file no longer has this step").help("press Esc")),
            AskedFor::Guesses(ref pasted) => {
                board.show_guesses(pasted.with_typed(text)?, document);
                self.course.board_pastes.extend_from_slice(&pasted.chat.pastes);
                Ok(())
            }
            AskedFor::Constraint => self.explore.enter_constraint(text, document),
            AskedFor::Code => {
                requests.then(Action::Lesson(LessonAction::Paste(text.into())));
                Ok(())
            }
            AskedFor::FileName(content) => {
                // What is saved before quitting is the user's own board, even in a lesson.
                let is_of_lesson = self.boards.lesson().is_some() && !self.files.quits_after_writing;
                let document = if is_of_lesson { self.document() } else { &self.boards.own_document };
                files::enter_name(content, text, document, is_of_lesson, requests)
            }
        }
    }

    fn handle_answer(&mut self, answer: HostAnswer, requests: &mut Requests) {
        let before = Arc::clone(self.boards.own_document.scenario());
        let is_about_a_change = matches!(answer, HostAnswer::Reread(_));
        self.files.handle_answer(answer, &mut self.boards.own_document, requests);
        if is_about_a_change && before != *self.boards.own_document.scenario() {
            self.file_notes = FileNotes::of(self.boards.own_document.recipe());
        }
        match &mut self.dialog {
            // A lesson is not interrupted for a file that it does not show.
            _ if !self.boards.shows_own() && is_about_a_change => requests.message = None,
            Some(Dialog::TextBox(text_box)) if is_about_a_change => {
                follow_step(text_box, &before, self.boards.own_document.scenario());
            }
            _ => {}
        }
    }

    fn receive(&mut self, report: JobReport, requests: &mut Requests) {
        let queue = report.job.queue();
        let is_wanted = self.job_to_do(queue).is_some_and(|job| job == *report.job);
        if is_wanted && report.is_final {
            self.running.remove(&queue);
        }
        // The figures of an older board are kept while newer ones are awaited, so that a held key shows movement.
        if is_wanted || (queue == Queue::Figures && self.is_waiting_for(&[queue])) {
            if matches!(report.result, JobResult::Timelines(_)) {
                self.rewind_flow();
            }
            if let JobResult::Switch(switch) = &report.result {
                self.explain_switch(switch, requests);
            }
            self.results.keep(report);
            if queue == Queue::Figures {
                requests.then(Action::Lesson(LessonAction::CheckGoals));
            }
        }
    }

    fn order(&self, job: Job) -> JobOrder {
        JobOrder { job: Arc::new(job), already_solved: self.results.already_solved() }
    }

    /// Starts the job that each queue should be doing, and cancels what is no longer needed.
    fn reassign_queues(&mut self) -> Vec<Effect> {
        let mut effects = Vec::new();
        for queue in Queue::ALL {
            let to_do = self.job_to_do(queue);
            if to_do.as_ref() == self.running.get(&queue).map(|job| &**job) {
                continue;
            }
            if let Some(job) = to_do {
                let order = self.order(job);
                self.running.insert(queue, Arc::clone(&order.job));
                effects.push(Effect::Start(order));
            } else {
                self.running.remove(&queue);
                effects.push(Effect::Cancel(queue));
            }
        }
        effects
    }
}

/// Keeps a text box on the step that it asks about, when an edit of the file has moved or removed that step.
fn follow_step(text_box: &mut TextBox, before: &Scenario, after: &Scenario) {
    let (AskedFor::Value(key) | AskedFor::Range(key)) = text_box.asks_for else { return };
    let Some(entry) = key.entry() else { return };
    let ancestry = ancestors(before.task.steps.list(), after.task.steps.list());
    text_box.asks_for = match ancestry.iter().position(|was| *was == Some(entry)) {
        Some(moved_to) if matches!(text_box.asks_for, AskedFor::Range(_)) => AskedFor::Range(key.moved_to(moved_to)),
        Some(moved_to) => AskedFor::Value(Key::of_entry(moved_to, key.field)),
        None => AskedFor::ValueOfRemovedStep,
    };
}
