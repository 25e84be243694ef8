//! A lesson in progress as parts of a bookmark: its page, what was guessed and tried, and the moves on each board.

use super::{LessonScreen, LessonView};
use crate::base::Result;
use crate::base::bookmark::{Bookmark, Part, unusable};
use crate::lesson::Play;
use crate::scenario::{Scenario, changes};
use crate::ui::context::UpdateContext;
use crate::ui::document::Document;

const PAGE: &str = "page";
const MOVE: &str = "move";
const SCREEN: &str = "screen";

impl LessonView {
    pub fn reads_part(name: &str) -> bool {
        [PAGE, MOVE, SCREEN].contains(&name) || Play::PART_NAMES.contains(&name)
    }

    pub fn bookmark(&self, document: &Document) -> Bookmark {
        let mut bookmark = Bookmark::default();
        if self.play.place > 0 {
            bookmark.share(PAGE, (self.play.place + 1).to_string());
        }
        for place in 0..self.play.lesson.pages.len() {
            let saved = self.saved_boards.get(&place).map(|(_, document)| document);
            let Some(document) = saved.or((place == self.play.place).then_some(document)) else { continue };
            for change in changes(self.opening_scene(place), document.scenario()) {
                bookmark.share(MOVE, format!("{}:{change}", place + 1));
            }
        }
        bookmark.append(self.play.bookmark());
        match self.screen {
            LessonScreen::Why => bookmark.share(SCREEN, "why"),
            LessonScreen::Leaderboard { .. } => bookmark.keep_private(SCREEN, "leaderboard"),
            _ => {}
        }
        bookmark
    }

    fn opening_scene(&self, place: usize) -> &Scenario {
        let lesson = &self.play.lesson;
        &lesson.scenes[lesson.pages[place].opens_on].scenario
    }

    /// Goes through a lesson that has just started, and leaves each page as the parts say.
    pub fn restore(&mut self, parts: &[Part], context: &mut UpdateContext) -> Result<()> {
        let pages = self.play.lesson.pages.len();
        let place_of = |number: &str| number.parse::<usize>().ok()?.checked_sub(1).filter(|place| *place < pages);
        let mut open_place = 0;
        let mut on_pages = Vec::new();
        for part @ (name, text) in parts.iter().filter(|(name, _)| name != SCREEN) {
            let (number, rest) = text.split_once(':').unwrap_or((text, ""));
            let place = place_of(number).ok_or_else(|| unusable(part))?;
            if name == PAGE {
                open_place = place;
            } else {
                on_pages.push((place, part, rest));
            }
        }
        let furthest = on_pages.iter().map(|(place, ..)| *place).fold(open_place, usize::max);
        for place in 0..=furthest {
            if place > 0 {
                self.turn_to(place, context);
            }
            let mut board = self.opening_scene(place).clone();
            for (_, part, text) in on_pages.iter().filter(|(own_place, ..)| *own_place == place) {
                let restored = match part.0.as_str() {
                    MOVE => board.assign(text).ok().map(drop),
                    name => self.play.restore(name, text),
                };
                restored.ok_or_else(|| unusable(part))?;
            }
            if !board.has_settings_of(context.scenario()) {
                context.document.commit(board, None);
                context.document.end_move();
            }
        }
        if furthest != open_place {
            self.turn_to(open_place, context);
        }
        self.restore_screen(parts);
        Ok(())
    }

    fn restore_screen(&mut self, parts: &[Part]) {
        let named = parts.iter().rfind(|(name, _)| name == SCREEN).filter(|_| !self.play.is_predicting());
        self.screen = match named.map(|(_, screen)| screen.as_str()) {
            Some("why") => LessonScreen::Why,
            Some("leaderboard") if self.play.challenge().is_some() => LessonScreen::Leaderboard { cursor: 0 },
            _ => LessonScreen::Page,
        };
    }
}
