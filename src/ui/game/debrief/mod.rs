//! The debrief of a finished game: the truth, the money, and the hidden world.

pub mod controls;
mod money;
mod truth;
mod update;
pub(super) mod wording;
mod world;

use std::sync::Arc;

use ratatui::layout::Rect;

use crate::lesson::game::{Debrief, Game, Player, Totals};
use crate::lesson::{Heading, catalog};
use crate::ui::action::Cursor;
use crate::ui::canvas::{Canvas, go_to};
use crate::ui::cursor::stepped;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DebriefPage {
    Truth,
    Money,
    World,
}

#[derive(Clone, Debug)]
pub struct DebriefView {
    game: Game,
    debrief: Arc<Debrief>,
    /// The built-in player whose game it is, if it is not a person's.
    player: Option<Player>,
    /// The lesson that explains the costliest decision.
    lesson: Option<Heading>,
    pub page: DebriefPage,
    /// The first of the hidden world's facts that is on show.
    first_fact: usize,
}

/// One row of the comparison of money.
struct Standing<'a> {
    name: &'static str,
    totals: &'a Totals,
    /// Whether it is the game that has just ended.
    is_own: bool,
}

impl DebriefPage {
    pub const ALL: [Self; 3] = [Self::Truth, Self::Money, Self::World];

    pub fn name(self) -> &'static str {
        match self {
            Self::Truth => "The truth",
            Self::Money => "The money",
            Self::World => "The hidden world",
        }
    }

    /// The page that is so many further on, if there is one.
    pub fn turned(self, by: isize) -> Option<Self> {
        Self::ALL.get((self as usize).checked_add_signed(by)?).copied()
    }
}

impl DebriefView {
    pub fn of(game: &Game, player: Option<Player>) -> Self {
        let debrief = Arc::new(Debrief::of(game));
        let name = debrief.costliest.as_ref().map(|mistake| mistake.lesson);
        let lesson = catalog::headings().into_iter().find(|heading| Some(heading.name.as_str()) == name);
        Self { game: game.clone(), debrief, player, lesson, page: DebriefPage::Truth, first_fact: 0 }
    }

    pub fn move_cursor(&mut self, cursor: Cursor) {
        match cursor {
            Cursor::Right(by) => self.page = self.page.turned(by.signum()).unwrap_or(self.page),
            Cursor::To(place) => self.page = DebriefPage::ALL.get(place).copied().unwrap_or(self.page),
            Cursor::Down(by) if self.page == DebriefPage::World => {
                self.first_fact = stepped(self.first_fact, by, self.debrief.world.len());
            }
            _ => {}
        }
    }

    /// The most money comes first. In a tie, the game that has just ended does.
    fn standings(&self) -> Vec<Standing<'_>> {
        let own =
            Standing { name: self.player.map_or("You", Player::name), totals: &self.debrief.totals, is_own: true };
        let others = self.debrief.players.iter().filter(|(player, _)| Some(*player) != self.player);
        let mut standings = vec![own];
        standings.extend(others.map(|(player, totals)| Standing { name: player.name(), totals, is_own: false }));
        standings.sort_by(|a, b| b.totals.money().total_cmp(&a.totals.money()));
        standings
    }
}

/// The pages' names, at the right of the screen's first line.
pub fn draw_tabs(canvas: &mut Canvas, line: Rect, view: &DebriefView) {
    let theme = canvas.theme;
    let mut writer = canvas.line(line, 0);
    for page in DebriefPage::ALL.into_iter().rev() {
        let style = if page == view.page { theme.selected() } else { theme.dim() };
        writer.right_button(&format!(" {} ", page.name()), style, go_to(page as usize));
    }
}

pub fn draw(canvas: &mut Canvas, area: Rect, view: &DebriefView) {
    match view.page {
        DebriefPage::Truth => truth::draw(canvas, area, view),
        DebriefPage::Money => money::draw(canvas, area, view),
        DebriefPage::World if canvas.theme.is_picture_only => world::draw_steps(canvas, area, view),
        DebriefPage::World => world::draw(canvas, area, view),
    }
}
