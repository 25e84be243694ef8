//! The whole screen: the tabs, the view, the message and the keys.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::App;
use super::footer::{Footer, FooterRoom};
use super::keys::{self, KeyHint};
use crate::analysis::wording::unmeasured;
use crate::ui::action::View;
use crate::ui::assumptions::AssumptionSources;
use crate::ui::canvas::{Canvas, ClickMap, padded, split_bottom, split_top, width};
use crate::ui::context::Context;
use crate::ui::widgets::theme::{Palette, Theme};
use crate::ui::{board, compare, dialog, experiments, explore, game, lesson, runs, setup, tabs, why};

/// The smallest screen that the views are drawn on.
const LEAST_COLUMNS: u16 = 60;
const LEAST_ROWS: u16 = 16;
/// The experiments, and any picture alone, are drawn on a phone too.
const LEAST_COLUMNS_ON_A_PHONE: u16 = 36;
const LEAST_ROWS_FOR_A_PICTURE: u16 = 10;

impl App {
    /// The host's theme, with what the user has changed in the app.
    pub fn theme(&self, host_theme: Theme) -> Theme {
        let palette = match host_theme.palette {
            Palette::Dark if self.is_palette_swapped => Palette::Light,
            Palette::Light if self.is_palette_swapped => Palette::Dark,
            unchanged => unchanged,
        };
        Theme { palette, presenting: self.is_presenting, ..host_theme }
    }

    pub fn draw(&self, buffer: &mut Buffer, host_theme: Theme) -> ClickMap {
        let area = buffer.area;
        let theme = self.theme(host_theme);
        let mut canvas = Canvas::new(buffer, theme);
        let fits_a_phone = theme.is_picture_only || self.experiments.is_some();
        let least_columns = if fits_a_phone { LEAST_COLUMNS_ON_A_PHONE } else { LEAST_COLUMNS };
        let least_rows = if theme.is_picture_only { LEAST_ROWS_FOR_A_PICTURE } else { LEAST_ROWS };
        if area.width < least_columns || area.height < least_rows {
            let text = format!(
                "agentboard needs more room: {least_columns}x{least_rows}, and this is {}x{}. q quits.",
                area.width, area.height
            );
            canvas.paragraph(split_top(area, area.height / 3).1, &text, theme.strong());
        } else if theme.is_picture_only {
            picture_only(&mut canvas, area, self);
        } else {
            screen(&mut canvas, area, self);
        }
        let targets = canvas.targets;
        theme.finish(buffer);
        ClickMap(targets)
    }
}

/// The screen without its tabs, message, keys or dialog.
fn picture_only(canvas: &mut Canvas, area: Rect, app: &App) {
    let context = &app.context();
    if let Some(view) = app.experiments() {
        experiments::draw(canvas, area, view, context);
    } else if let Some(view) = app.game_view() {
        game::draw_alone(canvas, area, view, context);
    } else if let Some(lesson) = app.lesson_view() {
        lesson::draw_alone(canvas, area, lesson, &app.why, context);
    } else {
        view(canvas, area, app, context);
    }
    if app.dialog().is_some() {
        canvas.targets.clear();
    }
}

fn view(canvas: &mut Canvas, area: Rect, app: &App, context: &Context) {
    match app.view() {
        View::Board => board::draw(canvas, area, app.board(), context),
        View::Compare => compare::draw(canvas, area, &app.compare, context),
        View::Why => why::draw(canvas, area, &app.why, context),
        View::Runs => runs::draw(canvas, area, &app.runs, context),
        View::Explore => explore::draw(canvas, area, &app.explore, context),
        View::Setup => setup::draw(canvas, area, &app.setup, context),
    }
}

/// What the view on show says of the selection. The less that it has room to draw in `area`, the more it says.
pub(super) fn about(area: Rect, app: &App, context: &Context, theme: Theme) -> String {
    match app.view() {
        View::Board => board::about(app.board(), context),
        View::Compare => compare::about(&app.compare, context),
        View::Why => why::about(area, &app.why, context, theme),
        View::Runs => runs::about(&app.runs, context),
        View::Explore => explore::about(&app.explore, context, theme),
        View::Setup => setup::about(&app.setup, context.scenario()),
    }
}

fn screen(canvas: &mut Canvas, area: Rect, app: &App) {
    let (top, rest) = split_top(area, 1);
    let (rest, keys) = split_bottom(rest, 1);
    let context = &app.context();
    if let Some(view) = app.experiments() {
        match app.play() {
            Some(play) => {
                let style = canvas.theme.accent();
                canvas.line(padded(top), 0).put(&play.lesson.heading.title, style);
            }
            None => tabs::draw(canvas, padded(top), context.solved(), app.view()),
        }
        experiments::draw(canvas, rest, view, context);
    } else if let Some(view) = app.game_view() {
        game::draw(canvas, top, rest, view, context);
    } else if let Some(lesson) = app.lesson_view() {
        lesson::draw(canvas, top, rest, lesson, &app.why, context);
    } else if app.lists_lessons() {
        // The board's figures would give away the game, and the answers of the lessons.
        let style = canvas.theme.accent();
        canvas.line(padded(top), 0).put("agentboard", style);
    } else {
        tabs::draw(canvas, padded(top), context.solved(), app.view());
        if app.view() == View::Board {
            board_and_footer(canvas, rest, app, context);
        } else {
            view_and_footer(canvas, rest, app, context);
        }
    }
    if let Some(dialog) = app.dialog() {
        canvas.targets.clear();
        dialog::draw(canvas, rest, dialog);
    }
    let keys = assumptions_mark(canvas, padded(keys), app);
    let keys = placeholder_mark(canvas, keys, app);
    key_line(canvas, keys, &keys::hints(app));
}

/// Says at the end of the line whose assumptions these are, and returns the rest. The Board has the mark on its
/// outcomes, where those have room for it. The other views have it unless the assumptions are the textbook's.
fn assumptions_mark(canvas: &mut Canvas, line: Rect, app: &App) -> Rect {
    let sources = || AssumptionSources::of(app.scenario());
    let is_needed = match app.view() {
        _ if app.dialog().is_some() || app.game_view().is_some() => false,
        _ if app.experiments().is_some() => line.width >= LEAST_COLUMNS - 2,
        View::Board => {
            let hides_outcomes = app.board().enlarged.is_some() || app.flow().is_some();
            hides_outcomes || app.scenario().has_placeholders()
        }
        _ => !sources().is_textbook(),
    };
    if !is_needed {
        return line;
    }
    let mut writer = canvas.line(line, 0);
    sources().mark(&mut writer, line.width / 5);
    Rect { width: writer.room().saturating_sub(1), ..line }
}

/// The same for placeholder accuracies, which the Board marks on each of its panes.
fn placeholder_mark(canvas: &mut Canvas, line: Rect, app: &App) -> Rect {
    if app.view() == View::Board || app.dialog().is_some() || !app.scenario().has_placeholders() {
        return line;
    }
    let style = canvas.theme.warning().reversed();
    canvas.line(line, 0).right(unmeasured::MARK, style);
    Rect { width: line.width.saturating_sub(width(unmeasured::MARK) + 1), ..line }
}

fn board_and_footer(canvas: &mut Canvas, area: Rect, app: &App, context: &Context) {
    let (usual_rows, most_rows, most_message_rows) = match area.height {
        30.. => (4, 6, 6),
        22.. => (3, 4, 5),
        18.. => (2, 3, 3),
        _ => (2, 2, 2),
    };
    let room = FooterRoom { columns: padded(area).width, usual_rows, most_rows, most_message_rows };
    let board = app.board();
    let footer =
        Footer::new(app, board::about(board, context), board::about_setting(board, context), canvas.theme, room);
    let (body, below) = split_bottom(area, footer.rows);
    board::draw(canvas, body, board, context);
    footer.draw(canvas, padded(below), app);
}

fn view_and_footer(canvas: &mut Canvas, area: Rect, app: &App, context: &Context) {
    let columns = padded(area).width;
    let text_rows = if area.height < 18 { 1 } else { 2 };
    let usual_rows = text_rows + app.note_on_studies().rows(columns);
    let most_rows = if area.height >= 22 { usual_rows + 3 } else { usual_rows };
    let room = FooterRoom { columns, usual_rows, most_rows, most_message_rows: most_rows };
    let about = about(split_bottom(area, usual_rows).0, app, context, canvas.theme);
    let footer = Footer::new(app, about, None, canvas.theme, room);
    let (body, below) = split_bottom(area, footer.rows);
    view(canvas, body, app, context);
    footer.draw(canvas, padded(below), app);
}

/// Lists as many keys as fit. Room is always kept for the last two, which open the help and leave.
fn key_line(canvas: &mut Canvas, area: Rect, hints: &[KeyHint]) {
    let theme = canvas.theme;
    let size = |hint: &KeyHint| width(hint.keys) + width(hint.word) + 3;
    let kept = hints.len().saturating_sub(2);
    let mut room = (area.width + 2).saturating_sub(hints[kept..].iter().map(size).sum());
    let mut writer = canvas.line(area, 0);
    for (place, hint) in hints.iter().enumerate() {
        if place < kept && size(hint) > room {
            room = 0;
            continue;
        }
        room = room.saturating_sub(size(hint));
        for (at, key) in hint.keys.char_indices() {
            writer.button(&hint.keys[at..at + key.len_utf8()], theme.accent(), hint.action_at(key));
        }
        writer
            .button(" ", theme.dim(), hint.action.clone())
            .button(hint.word, theme.dim(), hint.action.clone())
            .skip(2);
    }
}
