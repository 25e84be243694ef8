//! What the group More shows under its levers: further figures, the simulation and the best next move.

use ratatui::layout::Rect;

use crate::analysis::advise;
use crate::analysis::advise::scope::is_from_results;
use crate::analysis::wording::words;
use crate::base::text::grouped;
use crate::engine::Figure;
use crate::ui::action::{Action, BoardAction};
use crate::ui::canvas::{Canvas, LineWriter};
use crate::ui::context::Context;
use crate::ui::jobs::LiveRuns;
use crate::ui::wording::MARGIN_POINTS;

const NAME_WIDTH: u16 = 14;
const VALUE_WIDTH: u16 = 8;
const FIGURES: [(Figure, &str, &str); 3] = [
    (Figure::Tokens, "tokens", "read and written in a run"),
    (Figure::TotalCost, "all costs", "with waiting and messages"),
    (Figure::PaperScore, "paper's score", "charges only for messages"),
];

pub fn figures(canvas: &mut Canvas, area: Rect, context: &Context) {
    let theme = canvas.theme;
    let figures = &context.solved().figures;
    let mut lines = FIGURES.map(|(figure, name, meaning)| (name, words::figure_of(figure, figures), meaning)).to_vec();
    lines.extend(simulated_wait(context).map(|wait| ("time", wait, "the simulated mean")));
    let first = u16::from(area.height > lines.len() as u16 + 1);
    for (row, (name, value, meaning)) in (first..).zip(&lines) {
        let mut writer = canvas.line(area, row);
        writer.cell(name, NAME_WIDTH, theme.plain()).number(value, VALUE_WIDTH, theme.strong());
        writer.skip(2).put_whole(meaning, theme.dim());
    }
    estimate(&mut canvas.line(area, first + lines.len() as u16), context);
}

/// Where the exact time is only a lower bound, the simulation gives its mean.
fn simulated_wait(context: &Context) -> Option<String> {
    let live = fresh_runs(context).filter(|_| context.solved().figures.seconds_are_lower_bound())?;
    let (_, wait) = live.tally.estimates().into_iter().find(|(figure, _)| *figure == Figure::Seconds)?;
    Some(words::seconds(wait.mean))
}

/// The simulation of the board as it is now.
fn fresh_runs<'a>(context: &Context<'a>) -> Option<&'a LiveRuns> {
    context.live().filter(|live| !live.is_stale).map(|live| live.value)
}

fn estimate(writer: &mut LineWriter, context: &Context) {
    // An estimate that is still moving would read as a second answer.
    let Some(live) = fresh_runs(context).filter(|_| !context.is_simulating()) else {
        writer.put_best(&["simulating, as a check", "simulating"], writer.theme().dim());
        return;
    };
    let runs = live.tally.runs();
    let success = live.tally.success();
    // A count of runs can truly be none or all, which the chance that it estimates need not be.
    let mean = format!("{:.1}%", 100.0 * success.mean);
    let margin = format!("±{:.1}", MARGIN_POINTS * success.stderr);
    let texts = [
        format!("{} simulated runs: {mean} {margin} right", grouped(runs)),
        format!("{} runs: {mean} {margin}", words::amount(runs as f64)),
        format!("sim {mean} {margin}"),
    ];
    writer.put_best(&texts, writer.theme().dim());
}

/// Names the best next move in the pane's bottom border.
pub fn best_move(canvas: &mut Canvas, area: Rect, context: &Context) {
    let theme = canvas.theme;
    let Some(best) = context.best_move().filter(|_| !theme.presenting) else {
        return;
    };
    let mut writer = canvas.bottom_border(area);
    let figure = words::label(context.rank_by);
    let Some(best) = best else {
        writer.put(&format!(" no single move raises the {figure} "), theme.dim());
        return;
    };
    let what = advise::report::instruction(best, context.scenario());
    let gain = words::signed(context.rank_by, best.gain);
    let versions = if advise::report::is_conditional(best.key, context.scenario()) {
        [
            format!(" if not done already: {what} ({figure} maybe {gain}) "),
            format!(" if not done yet: {what} (maybe {gain}) "),
            format!(" if new: {what} ({gain}?) "),
            format!(" if new: {what} "),
            format!(" tries the best move ({gain}?) "),
        ]
    } else if is_from_results(context.scenario()) {
        // Beside figures that were measured, a forecast must not look like one of them.
        [
            format!(" worth a try: {what} ({figure} maybe {gain}) "),
            format!(" try: {what} (maybe {gain}) "),
            format!(" try: {what} ({gain}?) "),
            format!(" try: {what} "),
            format!(" tries the best move ({gain}?) "),
        ]
    } else {
        [
            format!(" best next move: {what} ({figure} {gain}) "),
            format!(" best move: {what} ({gain}) "),
            format!(" try: {what} ({gain}) "),
            format!(" try: {what} "),
            format!(" makes the best move ({gain}) "),
        ]
    };
    writer.put(" a", theme.accent()).put_best(&versions, theme.dim());
    let written = Rect::new(area.x + 1, area.bottom() - 1, writer.column(), 1);
    canvas.target(written, Action::Board(BoardAction::TakeAdvice));
}
