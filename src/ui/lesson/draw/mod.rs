//! A lesson on the screen: its text above, and below it only the panes that it is about.

pub mod alone;
mod keep;
mod leaderboard;
mod measured;
mod panes;
mod table;
mod text;

use ratatui::layout::Rect;

use super::{LessonScreen, LessonView, content};
use crate::base::text::plural;
use crate::lesson::{LessonKind, LessonPane, Phase, Play};
use crate::ui::action::{Action, LessonAction};
use crate::ui::board;
use crate::ui::canvas::{Canvas, padded, split_bottom, split_left, split_top, wrap};
use crate::ui::context::Context;
use crate::ui::why::{self, WhyView};
use crate::ui::widgets::guesses::{self, Answer};

/// The most dots that show how far the lesson has come.
const MOST_DOTS: usize = 20;
/// With this many rows under the text, the histogram stands above the page's panes, and not in their place.
const ROWS_FOR_BOTH: u16 = 24;
const HISTOGRAM_ROWS: u16 = 13;

pub fn draw(canvas: &mut Canvas, top: Rect, area: Rect, lesson: &LessonView, why: &WhyView, context: &Context) {
    let play = &lesson.play;
    match &lesson.screen {
        LessonScreen::Recap(recap) => header(canvas, top, "Recap", "", recap.place, recap.pages.len()),
        _ => header(
            canvas,
            top,
            &play.lesson.heading.title,
            &context.scenario().name,
            play.place,
            play.lesson.pages.len(),
        ),
    }
    match &lesson.screen {
        LessonScreen::Page if play.is_on_keep_page() => {
            let area = above_message(canvas, area, context);
            keep::draw(canvas, area, &content::page_on_board(context, play).text);
            offer(canvas, area, "Space: finish", LessonAction::NextPage);
        }
        LessonScreen::Page => page(canvas, area, lesson, context),
        LessonScreen::Why => explanation(canvas, area, why, context),
        LessonScreen::Leaderboard { cursor } => {
            let area = above_message(canvas, area, context);
            leaderboard::draw(canvas, area, play, *cursor);
        }
        LessonScreen::Recap(recap) => {
            let area = above_message(canvas, area, context);
            keep::recap(canvas, area, recap);
            let next = if recap.is_on_last_page() { "Space: finish" } else { "Space: go on" };
            offer(canvas, area, next, LessonAction::NextPage);
        }
    }
}

/// Writes the title, and a dot for each page.
fn header(canvas: &mut Canvas, area: Rect, title: &str, task: &str, place: usize, pages: usize) {
    let theme = canvas.theme;
    let dots: String = (0..pages.min(MOST_DOTS)).map(|page| if page <= place { " ●" } else { " ○" }).collect();
    let mut writer = canvas.line(padded(area), 0);
    writer.right(&dots, theme.accent());
    writer.put(title, theme.accent());
    writer.skip(2).put_whole(task, theme.dim());
}

/// Writes the app's message, if it has one, at the foot of the area, and returns the rest.
fn above_message(canvas: &mut Canvas, area: Rect, context: &Context) -> Rect {
    let Some(message) = context.message else { return area };
    let rows = wrap(&message.text, area.width - 2).len().min(3);
    let (rest, foot) = split_bottom(area, rows as u16);
    canvas.paragraph(padded(foot), &message.text, message.tone.style(canvas.theme));
    rest
}

/// Says on a pane's bottom border how to go on. A click there does so.
fn offer(canvas: &mut Canvas, pane: Rect, words: &str, action: LessonAction) {
    let style = canvas.theme.accent();
    canvas.bottom_border(pane).right_button(&format!(" {words} "), style, Action::Lesson(action));
}

/// The Why view of the lesson's board.
fn explanation(canvas: &mut Canvas, area: Rect, why: &WhyView, context: &Context) {
    let (body, foot) = split_bottom(area, if area.height < 18 { 1 } else { 3 });
    why::draw(canvas, body, why, context);
    let about = why::about(body, why, context, canvas.theme);
    let (text, style) = match context.message {
        Some(message) => (&message.text, message.tone.style(canvas.theme)),
        None => (&about, canvas.theme.plain()),
    };
    canvas.paragraph(padded(foot), text, style);
}

fn page(canvas: &mut Canvas, area: Rect, lesson: &LessonView, context: &Context) {
    let board = &lesson.board;
    let play = &lesson.play;
    let kind = play.lesson.heading.kind;
    let phase = play.page().phase;
    let lines = text::lines(context, play, canvas.theme, area.width - 4);
    let least_rows = match kind {
        _ if play.is_revealing() && !play.shows_board() => 0,
        _ if play.page().focus == LessonPane::Experiments || play.page().table.is_some() => 0,
        LessonKind::Challenge => 6,
        _ if lesson.shows_histogram() => 6,
        _ => 8,
    };
    let rows = (lines.len().min(1000) as u16 + 2).max(least_rows.min(area.height / 2));
    let (pane, rest) = split_top(area, rows);
    let title = match (kind, phase) {
        (LessonKind::Challenge, Phase::Try) => "Challenge",
        (_, Phase::Reveal) if !play.lesson.follows_question(play.page()) => "Look",
        _ => phase.word(),
    };
    let inner = padded(canvas.pane(pane, title, false));
    for (row, line) in (0..inner.height).zip(&lines) {
        text::write(canvas, split_top(inner, row).1, play, line);
    }
    if let Some(challenge) = play.challenge() {
        let code = format!(" y copies your code {} ", challenge.code(context.scenario()));
        let style = canvas.theme.accent();
        canvas.line(padded(pane), 0).right_button(&code, style, Action::Lesson(LessonAction::CopyCode));
        if content::has_best_to_restore(context, &challenge) {
            let restore = Action::Lesson(LessonAction::RestoreBest);
            canvas.bottom_border(pane).button(" R brings back your best ", style, restore);
        }
    }
    match phase {
        Phase::Predict => offer(canvas, pane, "Enter shows the answer", LessonAction::NextPage),
        Phase::Try if !play.attempt().is_done => {}
        _ if play.is_on_last_page() => offer(canvas, pane, "Space: finish", LessonAction::NextPage),
        _ => offer(canvas, pane, "Space: go on", LessonAction::NextPage),
    }

    if rest.height < 5 {
        return;
    }
    if play.is_predicting() && !play.poll.chat.is_empty() {
        lesson.chat_list().draw(canvas, rest);
    } else if play.is_predicting() && !play.shows_board() {
        measured::question(canvas, rest, play);
    } else if let Some(measurement) = &play.page().measurement {
        measured::answer(canvas, rest, lesson, measurement);
    } else if lesson.shows_histogram() && rest.height >= ROWS_FOR_BOTH {
        let (upper, lower) = split_top(rest, HISTOGRAM_ROWS);
        histogram(canvas, upper, play);
        panes::draw(canvas, lower, board, context);
    } else if lesson.shows_histogram() && board.visible_flow(context).is_none() {
        let (left, right) = split_left(rest, board::left_width(rest.width));
        histogram(canvas, left, play);
        board::draw_outcomes(canvas, right, context);
    } else {
        panes::draw(canvas, rest, board, context);
    }
}

fn histogram(canvas: &mut Canvas, area: Rect, play: &Play) {
    let title = format!("The room: {}", plural(play.poll.guesses.len() as u64, "answer"));
    let inner = padded(canvas.pane(area, &title, true));
    draw_guesses(canvas, inner, play);
}

/// The guesses at the latest question, beside its answer.
fn draw_guesses(canvas: &mut Canvas, area: Rect, play: &Play) {
    let question = play.question();
    let Some((figure, truth)) = play.lesson.truth(question) else { return };
    let answer = if question.measurement.is_some() { Answer::Measured(truth) } else { Answer::Modelled(truth) };
    guesses::draw(canvas, area, figure, &play.poll.guesses, answer);
}
