//! Every single move, and every step, ranked by its gain.

use ratatui::layout::Rect;

use crate::analysis::advise::{self, Advice, Move};
use crate::analysis::uncertainty;
use crate::analysis::wording::{unmeasured, words};
use crate::engine::Figure;
use crate::scenario::Scenario;
use crate::ui::canvas::{Canvas, LineWriter, go_to, padded, scrolled, split_bottom, width, wrap};
use crate::ui::context::Context;
use crate::ui::widgets::brief;

const GAIN_WIDTH: u16 = 7;
/// Room for any ticket that holds no name.
const NAME_WIDTH: u16 = 40;
const INTERVAL_WIDTH: u16 = 23;
const LEAST_ROOM_FOR_PRICE: u16 = 14;
const LONGEST_BAR: u16 = 50;

/// Draws both lists, and returns a line about the selected row. The `cursor` counts the moves first, then the steps.
pub fn draw(canvas: &mut Canvas, area: Rect, context: &Context, advice: &Advice, cursor: usize) -> String {
    let unranked = unmeasured::why_unranked(context.scenario());
    let rows = unranked.map_or(advice.steps.len(), |reason| wrap(reason, area.width.saturating_sub(4)).len());
    let step_rows = (rows as u16).saturating_add(2).min(area.height * 2 / 5);
    let (top, low) = split_bottom(area, step_rows);
    moves(canvas, top, context, advice, cursor);
    if let Some(reason) = unranked {
        let inner = padded(canvas.pane(low, "Steps", false));
        canvas.paragraph(inner, reason, canvas.theme.dim());
    } else {
        steps(canvas, low, context.rank_by, advice, cursor);
    }
    if let Some(brief) = advise::unavailable::worth_in_brief(context.scenario(), advice, context.rank_by) {
        canvas.footnote(low, &brief::facts(&brief, low.width.saturating_sub(4)));
    }
    match advice.moves.get(cursor) {
        Some(selected) => about_move(selected, context.scenario(), advice),
        None => {
            let Some(step) = advice.steps.get(cursor - advice.moves.len()) else { return String::new() };
            format!(
                "Halve the errors of {}: {}. Enter does it.",
                step.name,
                advise::report::price(&advice.now, &step.figures)
            )
        }
    }
}

fn about_move(change: &Move, scenario: &Scenario, advice: &Advice) -> String {
    let opening = if advise::report::is_conditional(change.key, scenario) { "If not done yet" } else { "Forecast" };
    let price = advise::report::price(&advice.now, &change.figures);
    match change.forecast.as_ref().and_then(|forecast| advise::assumptions::assumptions(forecast, scenario, 1)) {
        Some(names) if names.contains('*') => format!("{opening}: {price}. Rests on {names} (* is a guess)."),
        Some(names) => format!("{opening}: {price}. Rests on {names}."),
        None => format!("{opening}: {price}. Enter does it."),
    }
}

fn moves(canvas: &mut Canvas, area: Rect, context: &Context, advice: &Advice, cursor: usize) {
    let theme = canvas.theme;
    let count = advice.moves.len();
    let scroll = if cursor < count { cursor } else { 0 };
    let title = format!("Single moves, by their gain in {}", words::label(context.rank_by));
    let inner = canvas.pane(area, &title, false);
    if context.scenario().is_design_unknown() {
        canvas.corner_note(area, &title, "any lever may be in use already", theme.warning());
    }
    for (row, place) in scrolled(scroll, count, inner.height) {
        let change = &advice.moves[place];
        let mut writer = canvas.item(inner, row, place == cursor, go_to(place));
        gain_and_name(
            &mut writer,
            context.rank_by,
            change.gain,
            &advise::report::instruction(change, context.scenario()),
            place == cursor,
        );
        let interval = change
            .forecast
            .as_ref()
            .map(|forecast| format!("95%: {}", uncertainty::report::gain_range(forecast, context.rank_by)));
        let interval = interval.unwrap_or_default();
        if width(&interval) <= writer.room() {
            writer.cell(&interval, INTERVAL_WIDTH.max(width(&interval) + 2).min(writer.room()), theme.dim());
        }
        if writer.room() >= LEAST_ROOM_FOR_PRICE {
            let price = advise::report::price(&advice.now, &change.figures);
            let short_price = price.replace(" points", "").replace("for ", "");
            let fitting = brief::clauses(&short_price, writer.room()).to_owned();
            writer.put_best(&[price, short_price, fitting], theme.dim());
        }
    }
    canvas.scrollbar(area, scroll, count);
    if let Some(trust) = &advice.trust {
        canvas.footnote(area, &uncertainty::report::next_in_brief(trust, context.scenario()));
    }
}

fn steps(canvas: &mut Canvas, area: Rect, by: Figure, advice: &Advice, cursor: usize) {
    let theme = canvas.theme;
    let first = advice.moves.len();
    let scroll = cursor.saturating_sub(first);
    let inner = canvas.pane(area, "Steps, by the gain from halving their error rate", false);
    let largest = advice.steps.iter().map(|step| step.gain).fold(1e-12, f64::max);
    for (row, place) in scrolled(scroll, advice.steps.len(), inner.height) {
        let step = &advice.steps[place];
        let is_selected = first + place == cursor;
        let mut writer = canvas.item(inner, row, is_selected, go_to(first + place));
        gain_and_name(&mut writer, by, step.gain, &step.name, is_selected);
        let room = writer.room().saturating_sub(1).min(LONGEST_BAR);
        let length = (step.gain / largest * f64::from(room)).round() as u16;
        writer.repeat("━", length, theme.verdict(true));
    }
    canvas.scrollbar(area, scroll, advice.steps.len());
}

fn gain_and_name(writer: &mut LineWriter, by: Figure, gain: f64, name: &str, is_selected: bool) {
    let theme = writer.theme();
    let is_noticeable = words::difference(by, gain).is_some();
    let gain_style = if is_noticeable { theme.verdict(gain > 0.0).bold() } else { theme.dim() };
    writer.number(&words::signed(by, gain), GAIN_WIDTH, gain_style).skip(2);
    writer.cell(
        name,
        NAME_WIDTH.max(width(name).saturating_add(2)),
        if is_selected { theme.accent() } else { theme.plain() },
    );
}
