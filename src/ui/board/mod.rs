//! The Board view: rows of levers, the outcomes, the curve and the chain.

pub mod controls;
mod derived;
mod draw;
mod flow;
mod rows;

pub use draw::about::{selected_row as about, selected_setting as about_setting};
pub use draw::chain::{draw as draw_chain, title as structure_title};
pub use draw::curve::draw as draw_curve;
pub use draw::levers::draw as draw_levers;
pub use draw::outcomes::draw as draw_outcomes;
pub use draw::{TOP_ROWS, draw, left_width};
pub use flow::Flow;
#[cfg(test)]
pub use flow::FlowMoment;

use std::sync::Arc;

use super::action::{BoardAction, Cursor, LeverGroup};
use super::context::UpdateContext;
use super::cursor::{cycle, stepped};
use super::dialog::{AskedFor, Dialog, PastedGuesses, TextBox};
use super::document::Document;
use super::jobs::{Job, JobResults};
use crate::analysis::advise;
use crate::analysis::explain::outline::{LinkId, PathLinkId};
use crate::analysis::lever::Lever;
use crate::scenario::{Field, Name, Scenario, Step, Value, fields};
use rows::BoardRow;

/// What the curve pane shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Chart {
    #[default]
    Right,
    Cost,
    Repeats,
}

/// A pane that has the whole board to itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Enlarged {
    Chain,
    Curve,
}

/// A teacher asking the room, on the ordinary board.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Quiz {
    #[default]
    Off,
    /// The figures are hidden until the room has guessed.
    Asking,
    Guessed {
        about: Arc<Scenario>,
        guesses: Vec<f64>,
    },
}

#[derive(Clone, Debug, Default)]
pub struct BoardView {
    /// The only levers on offer, where a lesson has chosen some.
    offered: Option<Vec<Lever>>,
    open_group: Option<LeverGroup>,
    pub cursor: usize,
    pub chart: Chart,
    /// Whether the curve's axis starts just under the curve, and not at 0.
    is_zoomed: bool,
    pub enlarged: Option<Enlarged>,
    /// The simulated requests in the chain, once they have been set flowing.
    pub flow: Option<Flow>,
    /// Whether the selected link is shown from the inside, in place of the chain.
    pub is_link_open: bool,
    pub quiz: Quiz,
    last_move: Option<LeverMove>,
}

/// One move of the selected lever.
#[derive(Clone, Debug)]
struct LeverMove {
    from: Value,
    result: Arc<Scenario>,
}

/// What the board's rows depend on in a document, as it was before an action.
pub struct RowBasis {
    scenario: Arc<Scenario>,
    link: (Option<LinkId>, Option<Name>),
}

impl RowBasis {
    pub fn of(document: &Document) -> Self {
        Self { scenario: Arc::clone(document.scenario()), link: (document.link_id, document.branch) }
    }

    pub fn has_changed(&self, document: &Document) -> bool {
        !Arc::ptr_eq(&self.scenario, document.scenario())
    }
}

impl BoardView {
    /// The whole board, with its cursor where a press of → changes something.
    pub fn of(scenario: &Scenario) -> Self {
        let mut board = Self::default();
        board.cursor = board.place_of(&rows::starting_row(scenario), scenario).unwrap_or(0);
        board
    }

    /// Puts the cursor on a lever of the rows on show, and returns whether it is among them.
    pub fn select_field(&mut self, field: &'static Field, scenario: &Scenario) -> bool {
        let place = self.place_of(&BoardRow::of_field(field), scenario);
        self.cursor = place.unwrap_or(self.cursor);
        place.is_some()
    }

    fn place_of(&self, row: &BoardRow, scenario: &Scenario) -> Option<usize> {
        self.rows(scenario).iter().position(|listed| listed == row)
    }

    /// A board with only these levers.
    pub fn offering(levers: Vec<Lever>) -> Self {
        Self { offered: Some(levers), ..Self::default() }
    }

    /// Offers those of these levers that are not locked. The cursor stays with its lever.
    pub fn offer_unlocked(&mut self, mut levers: Vec<Lever>, scenario: &Scenario) {
        let selected = self.selected_lever(scenario);
        levers.retain(|lever| lever.lock(scenario).is_none());
        self.cursor = levers.iter().position(|lever| Some(lever) == selected.as_ref()).unwrap_or(0);
        self.offered = Some(levers);
    }

    pub fn rows(&self, scenario: &Scenario) -> Vec<BoardRow> {
        if let Some(levers) = &self.offered {
            return levers.iter().cloned().map(BoardRow::Lever).collect();
        }
        rows::of(self.open_group, scenario)
    }

    fn selected_row(&self, scenario: &Scenario) -> Option<BoardRow> {
        self.rows(scenario).into_iter().nth(self.cursor)
    }

    fn selected_lever(&self, scenario: &Scenario) -> Option<Lever> {
        match self.selected_row(scenario)? {
            BoardRow::Lever(lever) => Some(lever),
            BoardRow::Group(_) => None,
        }
    }

    /// Whether a group, a link or an enlarged pane covers some of the first screen.
    pub fn has_something_open(&self) -> bool {
        self.open_group.is_some() || self.is_link_open || self.enlarged.is_some()
    }

    /// The room's guesses, for as long as the board is the one that they were about.
    pub fn guesses(&self, scenario: &Scenario) -> Option<&[f64]> {
        match &self.quiz {
            Quiz::Guessed { about, guesses } if **about == *scenario => Some(guesses),
            _ => None,
        }
    }

    /// Keeps up with the document, whichever view changed it. The cursor stays with its lever while rows come and go,
    /// and a step's open levers follow the selected step.
    pub fn follow(&mut self, before: &RowBasis, document: &Document, results: &JobResults) {
        let scenario = document.scenario();
        if before.has_changed(document) {
            let rows = self.rows(scenario);
            let earlier = self.rows(&before.scenario);
            let mut upward = earlier.iter().take(self.cursor + 1).rev();
            self.cursor = upward.find_map(|row| rows.iter().position(|kept| kept == row)).unwrap_or(0);
        }
        let has_other_link = document.link_id.is_some() && before.link != (document.link_id, document.branch);
        if has_other_link && matches!(self.open_group, Some(LeverGroup::Step(_))) {
            self.open_group = Some(LeverGroup::Step(results.solved.entry_at(results.selected_link(document)).0));
            self.cursor = self.cursor.min(self.rows(scenario).len() - 1);
        }
    }

    pub fn update(&mut self, action: BoardAction, context: &mut UpdateContext) {
        match action {
            BoardAction::Cursor(Cursor::Down(by)) => {
                let count = self.rows(context.scenario()).len();
                self.select(stepped(self.cursor, by, count), context);
            }
            BoardAction::Cursor(Cursor::Right(by)) => self.nudge(by, context),
            BoardAction::Cursor(Cursor::To(row)) => self.click(row, context),
            BoardAction::Cursor(Cursor::Enter) => self.enter(context),
            BoardAction::Cursor(Cursor::Back) => self.back(context),
            BoardAction::ToggleGroup(group) => self.toggle_group(group, context),
            BoardAction::Choose(row, value) => self.choose(row, value, context),
            BoardAction::NextChart => self.chart = cycle(&[Chart::Right, Chart::Cost, Chart::Repeats], self.chart, 1),
            BoardAction::ToggleZoom => {
                self.is_zoomed = !self.is_zoomed;
                self.chart = Chart::Right;
            }
            BoardAction::EnlargeNext => {
                self.enlarged = cycle(&[None, Some(Enlarged::Chain), Some(Enlarged::Curve)], self.enlarged, 1);
                self.flow = self.flow.filter(|_| self.enlarged == Some(Enlarged::Chain));
            }
            BoardAction::MoveAlongChain(by) => self.move_along_chain(by, context),
            BoardAction::ToggleLink => self.is_link_open = !self.is_link_open,
            BoardAction::ToggleStep => {
                context.select_link(context.selected_link());
                self.toggle_group(Self::selected_step(context), context);
            }
            BoardAction::ToggleCheck => self.toggle_check(context),
            BoardAction::TakeAdvice => self.take_advice(context),
            BoardAction::AskTheRoom if self.quiz == Quiz::Asking => {
                let about =
                    "How many of 100 requests come out right? Paste the chat, or type the guesses with spaces between.";
                context.requests.open(Dialog::TextBox(TextBox::new(
                    AskedFor::Guesses(PastedGuesses::default()),
                    "The room's guesses",
                    about,
                    "",
                )));
            }
            BoardAction::AskTheRoom => self.quiz = Quiz::Asking,
        }
    }

    pub fn show_guesses(&mut self, guesses: Vec<f64>, document: &Document) {
        self.quiz = Quiz::Guessed { about: Arc::clone(document.scenario()), guesses };
    }

    fn select(&mut self, row: usize, context: &mut UpdateContext) {
        let row = row.min(self.rows(context.scenario()).len().saturating_sub(1));
        if row != self.cursor {
            self.cursor = row;
            self.last_move = None;
            context.document.end_move();
        }
    }

    fn nudge(&mut self, by: isize, context: &mut UpdateContext) {
        match self.selected_row(context.scenario()) {
            Some(BoardRow::Lever(Lever::Checks)) => Self::move_by_steps(by, context),
            Some(BoardRow::Lever(lever)) => {
                if let Some(value) = lever.nudged(context.scenario(), by) {
                    self.move_lever(&lever, value, context);
                }
            }
            Some(BoardRow::Group(group)) => self.set_group((by > 0).then_some(group), context),
            None => {}
        }
    }

    fn move_lever(&mut self, lever: &Lever, to: Value, context: &mut UpdateContext) {
        let from = lever.value(context.scenario());
        context.move_lever(lever, to);
        if from != lever.value(context.scenario()) {
            self.last_move = Some(LeverMove { from, result: Arc::clone(context.document.scenario()) });
        }
    }

    /// A click selects a row, and opens or closes a group.
    fn click(&mut self, row: usize, context: &mut UpdateContext) {
        self.select(row, context);
        if let Some(BoardRow::Group(group)) = self.selected_row(context.scenario()) {
            self.toggle_group(group, context);
        }
    }

    fn choose(&mut self, row: usize, value: Value, context: &mut UpdateContext) {
        self.select(row, context);
        let Some(lever) = self.selected_lever(context.scenario()) else { return };
        let (stops, _) = lever.stops(context.scenario());
        if stops.contains(&value) {
            self.move_lever(&lever, value, context);
        }
    }

    fn enter(&mut self, context: &mut UpdateContext) {
        match self.selected_row(context.scenario()) {
            Some(BoardRow::Group(group)) => self.toggle_group(group, context),
            Some(BoardRow::Lever(Lever::Checks)) => self.toggle_check(context),
            Some(BoardRow::Lever(lever)) => context.edit_lever(&lever),
            None => {}
        }
    }

    /// Closes the innermost thing that is open.
    fn back(&mut self, context: &mut UpdateContext) {
        if self.quiz == Quiz::Asking || self.guesses(context.scenario()).is_some() {
            self.quiz = Quiz::Off;
        } else if self.is_link_open {
            self.is_link_open = false;
        } else if self.enlarged.is_some() {
            self.enlarged = None;
        } else if self.open_group.is_some() {
            self.set_group(None, context);
        } else {
            context.document.link_id = None;
        }
    }

    fn toggle_group(&mut self, group: LeverGroup, context: &mut UpdateContext) {
        self.set_group((self.open_group != Some(group)).then_some(group), context);
    }

    /// Opens a group at its first lever, or closes the open one and selects its row.
    fn set_group(&mut self, group: Option<LeverGroup>, context: &mut UpdateContext) {
        let was_open = std::mem::replace(&mut self.open_group, group);
        if group.is_some() {
            self.cursor = 1;
        } else if let Some(closed) = was_open {
            let place_of = |row| self.place_of(&row, context.scenario());
            let actions = || place_of(BoardRow::of_field(&fields::STRATEGY_PARTITION));
            self.cursor = place_of(BoardRow::Group(closed)).or_else(actions).unwrap_or(0);
        }
        context.document.end_move();
    }

    fn selected_step(context: &UpdateContext) -> LeverGroup {
        LeverGroup::Step(context.results.solved.entry_at(context.selected_link()).0)
    }

    /// The first press only selects the weakest link.
    fn move_along_chain(&mut self, by: isize, context: &mut UpdateContext) {
        let from = context.selected_link();
        let has_step_open = matches!(self.open_group, Some(LeverGroup::Step(_)));
        let is_selected = context.document.link_id.is_some() || self.is_link_open || has_step_open;
        context.select_link(if is_selected { context.results.solved.neighbour(from, by > 0) } else { from });
    }

    /// Selects the step that is this many steps away, passing over the links between parts.
    fn move_by_steps(by: isize, context: &mut UpdateContext) {
        let solved = &context.results.solved;
        let step_of = |at: PathLinkId| PathLinkId { link_id: LinkId::step(at.link_id.step), ..at };
        let mut at = step_of(context.selected_link());
        for _ in 0..by.unsigned_abs() {
            let next = |from: &PathLinkId| Some(solved.neighbour(*from, by > 0)).filter(|next| next != from);
            at = std::iter::successors(Some(at), next).map(step_of).find(|step| *step != at).unwrap_or(at);
        }
        context.select_link(at);
    }

    fn toggle_check(&self, context: &mut UpdateContext) {
        let solved = &context.results.solved;
        let selected = context.selected_link();
        let at = PathLinkId { link_id: LinkId::step(selected.link_id.step), ..selected };
        // A step's place on its path is not its place in the task, which holds the steps of every branch.
        let (entry, offset) = solved.entry_at(at);
        let earlier: u32 = solved.compiled.scenario.task.steps.list().iter().take(entry).map(Step::times).sum();
        let mut scenario = context.scenario().clone();
        let place = (earlier + offset).min(scenario.task.steps.total() - 1);
        let is_checked = scenario.task.steps.toggle_check(place);
        if self.offered.is_none() {
            let done = if is_checked { "Put a gate after" } else { "Took away the check after" };
            let name = solved.name_of(at);
            context.say(format!("{done} {name}. , and . select another step; u undoes this."));
        }
        context.select_link(at);
        context.document.commit(scenario, None);
    }

    fn take_advice(&self, context: &mut UpdateContext) {
        match context.results.best_move.of(&Job::best_move(context.document, context.rank_by)) {
            Some(Some(best)) => {
                if self.quiz != Quiz::Asking {
                    let price = advise::report::price(&context.results.solved.figures, &best.figures);
                    context.say(format!("{}: {price}.", advise::report::instruction(best, context.scenario())));
                }
                context.try_commit(best.key.with(context.scenario(), best.value.clone()), None);
            }
            Some(None) => context.say("No single move helps. Best design, in Explore, tries them together."),
            None => context.say("The best move is still being worked out."),
        }
    }
}
