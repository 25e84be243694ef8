//! The Board view: rows of levers, the outcomes, the curve and the chain.

pub mod controls;
mod derived;
mod draw;
mod flow;
mod rows;

pub use draw::chain::draw as draw_chain;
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
use super::dialog::{AskedFor, Dialog, TextBox};
use super::document::Document;
use super::jobs::Job;
use crate::analysis::advise;
use crate::analysis::explain::outline::{LinkId, PathLinkId};
use crate::analysis::lever::Lever;
use crate::base::Result;
use crate::engine::Figure;
use crate::lesson::parse_guesses;
use crate::scenario::{Scenario, Step, Value};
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
}

impl BoardView {
    /// A board with only these levers.
    pub fn offering(levers: Vec<Lever>) -> Self {
        Self { offered: Some(levers), ..Self::default() }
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

    /// The room's guesses, for as long as the board is the one that they were about.
    pub fn guesses(&self, scenario: &Scenario) -> Option<&[f64]> {
        match &self.quiz {
            Quiz::Guessed { about, guesses } if **about == *scenario => Some(guesses),
            _ => None,
        }
    }

    /// A change can bring rows into sight or take them away. The cursor then stays with its lever.
    pub fn update(&mut self, action: BoardAction, context: &mut UpdateContext) {
        let before = Arc::clone(context.document.scenario());
        self.act(action, context);
        if !Arc::ptr_eq(&before, context.document.scenario()) {
            let selected = self.selected_row(&before);
            let rows = self.rows(context.scenario());
            self.cursor = rows.iter().position(|row| Some(row) == selected.as_ref()).unwrap_or(self.cursor);
        }
    }

    fn act(&mut self, action: BoardAction, context: &mut UpdateContext) {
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
                let about = "How many of 100 requests come out right? Numbers, with spaces between.";
                context.requests.open(Dialog::TextBox(TextBox::new(
                    AskedFor::Guesses,
                    "The room's guesses",
                    about,
                    "",
                )));
            }
            BoardAction::AskTheRoom => self.quiz = Quiz::Asking,
        }
    }

    pub fn enter_guesses(&mut self, text: &str, document: &Document) -> Result<()> {
        let guesses = parse_guesses(Figure::Success, text)?;
        self.quiz = Quiz::Guessed { about: Arc::clone(document.scenario()), guesses };
        Ok(())
    }

    fn select(&mut self, row: usize, context: &mut UpdateContext) {
        let row = row.min(self.rows(context.scenario()).len().saturating_sub(1));
        if row != self.cursor {
            self.cursor = row;
            context.document.end_move();
        }
    }

    fn nudge(&mut self, by: isize, context: &mut UpdateContext) {
        match self.selected_row(context.scenario()) {
            Some(BoardRow::Lever(Lever::Checks)) => Self::move_by_steps(by, context),
            Some(BoardRow::Lever(lever)) => {
                if let Some(value) = lever.nudged(context.scenario(), by) {
                    context.move_lever(&lever, value);
                }
            }
            Some(BoardRow::Group(group)) => self.set_group((by > 0).then_some(group), context),
            None => {}
        }
    }

    /// A click selects a row. On a group, or on the row that was selected already, it is also Enter.
    fn click(&mut self, row: usize, context: &mut UpdateContext) {
        let was_selected = row == self.cursor;
        self.select(row, context);
        if was_selected || matches!(self.selected_row(context.scenario()), Some(BoardRow::Group(_))) {
            self.enter(context);
        }
    }

    fn choose(&mut self, row: usize, value: Value, context: &mut UpdateContext) {
        self.select(row, context);
        let Some(lever) = self.selected_lever(context.scenario()) else { return };
        let (stops, _) = lever.stops(context.scenario());
        if stops.contains(&value) {
            context.move_lever(&lever, value);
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
            let rows = self.rows(context.scenario());
            self.cursor = rows.iter().position(|row| *row == BoardRow::Group(closed)).unwrap_or(0);
        }
        context.document.end_move();
    }

    fn selected_step(context: &UpdateContext) -> LeverGroup {
        LeverGroup::Step(context.results.solved.entry_at(context.selected_link()).0)
    }

    /// The first press only selects the weakest link. A step's levers, if they are open, follow the selection.
    fn move_along_chain(&mut self, by: isize, context: &mut UpdateContext) {
        let from = context.selected_link();
        let has_step_open = matches!(self.open_group, Some(LeverGroup::Step(_)));
        let is_selected = context.document.link_id.is_some() || self.is_link_open || has_step_open;
        context.select_link(if is_selected { context.results.solved.neighbour(from, by > 0) } else { from });
        if has_step_open {
            self.set_group(Some(Self::selected_step(context)), context);
        }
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
