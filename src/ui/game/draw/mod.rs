//! Where the game's panes stand: the calendar on top, and the moves on offer at the bottom.

mod dashboard;
mod passage;
mod run;

use ratatui::layout::Rect;

use super::offers::{self, Offer};
use super::{GameScreen, GameView, debrief, room, wording};
use crate::ui::action::ChangeFor;
use crate::ui::board;
use crate::ui::canvas::{Canvas, padded, split_bottom, split_left, split_top, width, wrap};
use crate::ui::context::Context;
use crate::ui::widgets::big_text;

/// The widest that a column of text is set.
const TEXT_COLUMNS: u16 = 72;
const OFFERS_IN_A_ROW: usize = 3;
const MOST_REMARK_ROWS: u16 = 3;

pub fn draw(canvas: &mut Canvas, top: Rect, area: Rect, view: &GameView, context: &Context) {
    header(canvas, padded(top), view);
    if view.shows_room || matches!(view.screen, GameScreen::Debrief(_)) {
        return results(canvas, top, area, view, context);
    }
    let offers = offers::of(view);
    let spacing = u16::from(area.height >= 30);
    let (rest, menu_area) = split_bottom(area, offers.len().div_ceil(OFFERS_IN_A_ROW) as u16 + spacing);
    let theme = canvas.theme;
    let (remark, style) = match (context.message, &view.screen) {
        (Some(message), _) => (message.text.clone(), message.tone.style(theme)),
        (None, _) if view.watching.is_some() => {
            (view.watching.iter().map(|watching| watching.remark.as_str()).collect(), theme.accent())
        }
        (None, GameScreen::Dashboard) => (wording::coaching(view).into(), theme.accent()),
        (None, GameScreen::Board(_)) => {
            let setting = board::about_setting(&view.board, context).unwrap_or_default();
            (format!("{}\n{setting}", board::about(&view.board, context)), theme.plain())
        }
        _ => (String::new(), theme.plain()),
    };
    let least_rows = match view.screen {
        _ if spacing > 0 => MOST_REMARK_ROWS,
        GameScreen::Board(_) => 2,
        _ => 1,
    };
    let rows = wrap(&remark, padded(area).width).len() as u16;
    let (body, remark_area) = split_bottom(rest, rows.clamp(least_rows, MOST_REMARK_ROWS));
    picture(canvas, body, view, context);
    canvas.paragraph(padded(remark_area), &remark, style);
    menu(canvas, padded(menu_area), &offers);
}

/// The debrief and the room need every row, so they keep only one for a message or the way on.
fn results(canvas: &mut Canvas, top: Rect, area: Rect, view: &GameView, context: &Context) {
    let message = context.message.map(|message| (&message.text, message.tone.style(canvas.theme)));
    let rows = message.map_or(1, |(text, _)| wrap(text, padded(area).width).len().min(3) as u16);
    let (body, foot) = split_bottom(area, rows);
    picture(canvas, body, view, context);
    if let (GameScreen::Debrief(debrief), false) = (&view.screen, view.shows_room) {
        debrief::draw_tabs(canvas, padded(top), debrief);
    }
    match message {
        Some((text, style)) => drop(canvas.paragraph(padded(foot), text, style)),
        None if view.shows_room => {}
        None => menu(canvas, padded(foot), &offers::of(view)),
    }
}

/// The picture alone, for a host that shows the text and the controls itself.
pub fn draw_alone(canvas: &mut Canvas, area: Rect, view: &GameView, context: &Context) {
    match view.screen {
        _ if view.shows_room => picture(canvas, area, view, context),
        GameScreen::Dashboard => dashboard::draw_alone(canvas, area, view),
        GameScreen::Board(_) => board::draw_chain(canvas, area, &view.board, context),
        _ => picture(canvas, area, view, context),
    }
}

fn picture(canvas: &mut Canvas, area: Rect, view: &GameView, context: &Context) {
    if let Some(room) = view.room_on_show() {
        return room::draw(canvas, area, room);
    }
    match &view.screen {
        GameScreen::Opening(_) => opening(canvas, area, view),
        GameScreen::Dashboard | GameScreen::Fix(_) => dashboard::draw(canvas, area, view),
        GameScreen::Judging(judging) => run::judged(canvas, area, judging),
        GameScreen::Run(place) => {
            if let Some(reading) = view.latest_reading() {
                run::marked(canvas, area, &reading.runs, *place);
            }
        }
        GameScreen::Board(purpose) => change(canvas, area, *purpose, view, context),
        GameScreen::WeekEnd => dashboard::week_end(canvas, area, view),
        GameScreen::Debrief(view) => debrief::draw(canvas, area, view),
    }
}

fn header(canvas: &mut Canvas, line: Rect, view: &GameView) {
    let theme = canvas.theme;
    let mut writer = canvas.line(line, 0);
    writer.right(&wording::calendar(view), theme.strong());
    writer.put(wording::TITLE, theme.accent()).put_whole(&format!(" · {}", view.word()), theme.dim());
}

/// A column of text in the middle of the area.
fn centred(area: Rect, columns: u16) -> Rect {
    let columns = columns.min(area.width);
    Rect { x: area.x + (area.width - columns) / 2, width: columns, ..area }
}

fn opening(canvas: &mut Canvas, area: Rect, view: &GameView) {
    let text = wording::opening(view);
    let column = centred(padded(area), TEXT_COLUMNS);
    let text_rows = passage::spaced_rows(&text.paragraphs, column.width);
    let (title, rest) = split_top(column, column.height.saturating_sub(text_rows).min(14));
    let style = canvas.theme.accent();
    big_text::sentence(canvas, title, wording::TITLE, style);
    passage::draw(canvas, rest, &text.paragraphs);
}

/// The board's levers and its chain, with the change in place of the outcomes.
fn change(canvas: &mut Canvas, area: Rect, purpose: ChangeFor, view: &GameView, context: &Context) {
    // The pane has a border, and a line under the selected lever.
    let lever_rows = view.board.rows(context.scenario()).len() as u16 + 3;
    let (top, low) = split_top(area, lever_rows.min(area.height.saturating_sub(7).max(area.height / 2)));
    let (left, right) = split_left(top, board::left_width(area.width));
    board::draw_levers(canvas, left, &view.board, context);
    passage::in_pane(canvas, right, &wording::change(purpose, context.scenario(), &view.game));
    board::draw_chain(canvas, low, &view.board, context);
}

/// The moves on offer. Those that the calendar does not allow are faint.
fn menu(canvas: &mut Canvas, area: Rect, offers: &[Offer]) {
    let theme = canvas.theme;
    let columns = (area.width / offers.len().clamp(1, OFFERS_IN_A_ROW) as u16).min(36);
    // Filled keys in neighbouring rows would run together.
    let key_style = if offers.len() > OFFERS_IN_A_ROW { theme.accent() } else { theme.selected() };
    for (row, offers) in (0..).zip(offers.chunks(OFFERS_IN_A_ROW)) {
        for (column, offer) in (0..).zip(offers) {
            let cell = Rect { x: area.x + column * columns, width: columns, ..area };
            let [key, label] = if offer.is_open { [key_style, theme.strong()] } else { [theme.faint(); 2] };
            let mut writer = canvas.line(cell, row);
            writer.button(&format!(" {} ", offer.key), key, offer.action.clone());
            writer.button(&format!(" {}", offer.label), label, offer.action.clone());
            if width(&offer.price) < writer.room() {
                writer.skip(1).put(&offer.price, theme.faint());
            }
        }
    }
}
