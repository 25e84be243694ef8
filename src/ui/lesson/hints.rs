//! Which keys are worth showing in a lesson, and what they are called.

use super::{LessonScreen, LessonView};
use crate::lesson::{LessonPane, Phase};
use crate::ui::action::{Action, Cursor, LessonAction};

/// The word for a key in the last line of the screen. `None` where the key does nothing on this page.
pub fn hint_word(action: &Action, usual: &'static str, lesson: &LessonView) -> Option<&'static str> {
    match (&lesson.screen, action) {
        (LessonScreen::Page, Action::ToggleDetails) => None,
        (LessonScreen::Page, _) => word_on_page(action, usual, lesson),
        (LessonScreen::Why, Action::Cursor(Cursor::Down(_))) => Some("step"),
        (LessonScreen::Why, Action::Cursor(Cursor::Right(_))) => Some("reason"),
        (LessonScreen::Why, Action::ToggleDetails) => Some(usual),
        (_, Action::ToggleDetails) => None,
        (LessonScreen::Leaderboard { .. }, Action::Cursor(Cursor::Down(_))) => Some("design"),
        (LessonScreen::Leaderboard { .. }, Action::Lesson(LessonAction::AskForCode)) => Some(usual),
        (LessonScreen::Why | LessonScreen::Leaderboard { .. }, Action::Cursor(Cursor::Back)) => Some("back"),
        (_, Action::Lesson(_) | Action::Experiments(_) | Action::Cursor(Cursor::Down(_) | Cursor::Right(_))) => None,
        _ => Some(usual),
    }
}

fn word_on_page(action: &Action, usual: &'static str, lesson: &LessonView) -> Option<&'static str> {
    let play = &lesson.play;
    let page = play.page();
    let is_try = page.phase == Phase::Try;
    let is_unfinished = is_try && !play.attempt().is_done;
    let is_challenge = play.challenge().is_some();
    let (word, is_useful) = match action {
        Action::Cursor(Cursor::Down(_)) if play.is_predicting() && !play.poll.chat.is_empty() => ("message", true),
        Action::Cursor(Cursor::Right(_)) if play.is_predicting() => ("drop or take", !play.poll.chat.is_empty()),
        Action::Cursor(Cursor::Down(_)) if play.is_predicting() => ("choose", !page.choices.is_empty()),
        Action::Cursor(Cursor::Down(_)) => (usual, is_try && page.levers.len() > 1),
        Action::Cursor(Cursor::Right(_)) => (usual, is_try),
        Action::Lesson(LessonAction::Hint) => (usual, is_unfinished && !page.hints.is_empty()),
        Action::Lesson(LessonAction::ShowSolution) if is_challenge => ("show par", !play.attempt().shows_par_changes),
        Action::Lesson(LessonAction::ShowSolution) => (usual, is_unfinished),
        Action::Lesson(LessonAction::ToggleRoom) if is_challenge => ("leaderboard", true),
        Action::Lesson(LessonAction::ToggleRoom) if !play.shows_board() => ("guesses", play.has_histogram()),
        Action::Lesson(LessonAction::ToggleRoom) if lesson.shows_histogram() => ("board", true),
        Action::Lesson(LessonAction::ToggleRoom) => ("guesses", play.has_histogram()),
        Action::Experiments(_) => (usual, page.focus == LessonPane::Experiments && !play.is_predicting()),
        Action::Lesson(LessonAction::AskForCode) => (usual, false),
        Action::Lesson(LessonAction::ToggleWhy) => (usual, page.phase == Phase::Reveal || is_try),
        Action::Glossary => (usual, !lesson.takes('g')),
        Action::Quit => (usual, !lesson.takes('q')),
        _ => (usual, true),
    };
    is_useful.then_some(word)
}
