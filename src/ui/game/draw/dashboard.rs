//! The dashboard's figures, the slips that have been read, and what came of the latest move.

use ratatui::layout::{Constraint, Layout, Rect};

use super::passage;
use crate::lesson::game::{DAYS_IN_WEEK, Dashboard, Gauges, Outcome, STEPS, Trial, Turn};
use crate::ui::canvas::{Canvas, go_to, padded, scrolled, split_bottom, split_left, split_top, width};
use crate::ui::game::{GameScreen, GameView, wording};
use crate::ui::widgets::big_text;

/// A row for each step, one for the count, and the border.
const SLIPS_ROWS: u16 = STEPS.len() as u16 + 3;
const STEP_COLUMNS: u16 = 12;
/// Two digits, with a space on each side.
const COUNT_COLUMNS: u16 = 4;
const FIXED: &str = "✓ ";
const MOST_GAUGE_ROWS: u16 = 9;
const LEAST_GAUGE_ROWS: u16 = 3;
const LEAST_LOG_ROWS: u16 = 7;
const INTERVAL_ROWS: u16 = 2;
/// A bar is full at this many slips, or at the most that any step has.
const FULL_BAR: u32 = 8;

pub fn draw(canvas: &mut Canvas, area: Rect, view: &GameView) {
    let dashboard = view.game.dashboard();
    let rest = gauges(canvas, area, wording::gauges(view.game.gauges()), SLIPS_ROWS);
    let (left, right) = split_left(rest, rest.width * 3 / 8);
    let cursor = if let GameScreen::Fix(step) = view.screen { Some(step) } else { None };
    let has_log = left.height >= SLIPS_ROWS + LEAST_LOG_ROWS;
    let (left, below) = split_top(left, if has_log { SLIPS_ROWS } else { left.height });
    slips(canvas, left, &dashboard, cursor);
    let (right, beside_log) = split_top(right, left.height);
    if has_log {
        log(canvas, below, view.game.turns());
        moves_explained(canvas, beside_log);
    }
    if let Some(step) = cursor {
        passage::in_pane(canvas, right, &wording::fixing(step, &dashboard));
        return;
    }
    let news = wording::news(&view.game);
    let inner = padded(canvas.pane(right, &news.title, false));
    match view.game.turns().last().map(|turn| &turn.outcome) {
        Some(Outcome::Trial(trial)) if passage::rows(&news.paragraphs, inner.width) + INTERVAL_ROWS <= inner.height => {
            let free = passage::draw(canvas, split_bottom(inner, INTERVAL_ROWS).0, &news.paragraphs);
            interval(canvas, Rect { height: INTERVAL_ROWS, ..free }, trial);
        }
        _ => _ = passage::draw(canvas, inner, &news.paragraphs),
    }
}

pub fn draw_alone(canvas: &mut Canvas, area: Rect, view: &GameView) {
    let dashboard = view.game.dashboard();
    // A phone is too narrow for all three figures in large digits.
    let rest = gauges(canvas, area, wording::gauges(view.game.gauges()), area.height);
    slips(canvas, rest, &dashboard, None);
}

pub fn week_end(canvas: &mut Canvas, area: Rect, view: &GameView) {
    let dashboard = view.game.dashboard();
    let Some(week) = dashboard.weeks.last() else { return };
    let of_week =
        Gauges { completed: week.completed, dollars_per_run: week.dollars_per_run, complaints: Some(week.complaints) };
    let rest = gauges(canvas, area, wording::gauges(of_week), SLIPS_ROWS);
    let has_log = rest.height >= SLIPS_ROWS + LEAST_LOG_ROWS;
    let (text, below) = split_bottom(rest, if has_log { rest.height - SLIPS_ROWS + 2 } else { 0 });
    passage::in_pane(canvas, text, &wording::week_end(&dashboard));
    if has_log {
        log(canvas, below, view.game.turns());
    }
}

/// Draws the figures as large as leaves `kept_rows` under them, and returns the rest of the area.
fn gauges(canvas: &mut Canvas, area: Rect, figures: [(&str, String); 3], kept_rows: u16) -> Rect {
    let theme = canvas.theme;
    let (top, rest) = split_top(area, area.height.saturating_sub(kept_rows).clamp(LEAST_GAUGE_ROWS, MOST_GAUGE_ROWS));
    let panes: [Rect; 3] = Layout::horizontal([Constraint::Fill(1); 3]).areas(top);
    let complaints = if figures[2].1 == "0" { theme.verdict(true) } else { theme.warning() };
    for ((pane, (name, figure)), style) in
        panes.into_iter().zip(&figures).zip([theme.verdict(true), theme.strong(), complaints])
    {
        let inner = canvas.pane(pane, name, false);
        // The digits have an odd height, so an even pane has a row to spare, which goes under the title.
        big_text::figure(canvas, split_top(inner, 1 - inner.height % 2).1, figure, style);
    }
    rest
}

/// A bar for each step, of the wrong runs that slipped there.
fn slips(canvas: &mut Canvas, area: Rect, dashboard: &Dashboard, cursor: Option<usize>) {
    let theme = canvas.theme;
    let read = &dashboard.read;
    let (top, list) = split_top(canvas.pane(area, "Slips you have seen", cursor.is_some()), 1);
    if read.wrong.of == 0 {
        canvas.line(padded(top), 0).put("no runs read", theme.dim());
    } else {
        canvas.line(padded(top), 0).put(&wording::tally(read), theme.strong());
    }
    let full = read.by_step.into_iter().fold(FULL_BAR, u32::max);
    let fixed_columns = if dashboard.fixes.iter().any(|fixes| *fixes > 0) { width(FIXED) } else { 0 };
    for (row, step) in scrolled(cursor.unwrap_or(0), STEPS.len(), list.height) {
        let is_selected = cursor == Some(step);
        let mut writer = canvas.item(list, row, is_selected, go_to(step));
        writer.cell(STEPS[step], STEP_COLUMNS, if is_selected { theme.accent() } else { theme.plain() });
        writer.cell(if dashboard.fixes[step] > 0 { FIXED } else { "" }, fixed_columns, theme.verdict(true));
        let room = u32::from(writer.room().saturating_sub(COUNT_COLUMNS));
        match read.by_step[step] {
            0 => writer.put(if read.wrong.of == 0 { "?" } else { "0" }, theme.faint()),
            slips => writer
                .repeat("▆", (slips * room).div_ceil(full) as u16, theme.verdict(false))
                .put(&format!(" {slips}"), theme.strong()),
        };
    }
    if fixed_columns > 0 {
        canvas.bottom_border(area).put(" ", theme.dim()).put(FIXED, theme.verdict(true)).put("fixed ", theme.dim());
    }
}

/// The latest moves, as many as fit.
fn log(canvas: &mut Canvas, area: Rect, turns: &[Turn]) {
    let theme = canvas.theme;
    let inner = padded(canvas.pane(area, "Your moves", false));
    if turns.is_empty() {
        canvas.line(inner, 0).put("none yet", theme.dim());
    }
    for (row, place) in scrolled(turns.len(), turns.len(), inner.height) {
        let turn = &turns[place];
        let day = ["Mon", "Tue", "Wed", "Thu", "Fri"][(turn.day % DAYS_IN_WEEK) as usize];
        let day = if matches!(turn.outcome, Outcome::WeekEnded(_)) { "" } else { day };
        canvas.line(inner, row).cell(day, 4, theme.faint()).put(&wording::log_entry(turn), theme.dim());
    }
}

fn moves_explained(canvas: &mut Canvas, area: Rect) {
    let theme = canvas.theme;
    let inner = padded(canvas.pane(area, "What each move does", false));
    for (row, (name, effect)) in (0..).zip(wording::moves_explained()) {
        canvas.line(inner, row).cell(name, 7, theme.plain()).put(&effect, theme.dim());
    }
}

/// A trial's interval on an axis whose middle is no change in right answers.
fn interval(canvas: &mut Canvas, area: Rect, trial: &Trial) {
    if area.width < 32 {
        return;
    }
    let theme = canvas.theme;
    let [low, high] = trial.interval;
    let reach = 1.1 * low.abs().max(high.abs()).max(0.15);
    let column = |gain: f64| ((gain / reach + 1.0) / 2.0 * f64::from(area.width - 1)).round() as u16;
    let style = if low <= 0.0 && high >= 0.0 { theme.warning() } else { theme.verdict(low > 0.0) };
    let mut axis = canvas.line(area, 0);
    axis.repeat("─", area.width, theme.faint());
    axis.at(column(low)).repeat("━", column(high).saturating_sub(column(low)) + 1, style);
    axis.at(column(0.0)).put("│", theme.strong());
    axis.at(column(trial.difference)).put("●", style);
    let mut labels = canvas.line(area, 1);
    labels.right("more right", theme.dim()).put("fewer right", theme.dim());
    labels.at(column(0.0).saturating_sub(4)).put("the same", theme.dim());
}
