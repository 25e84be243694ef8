//! The frame round the picture: the lever's moves, the count of studies, the legend and the caveats.

mod marks;
mod rows;
mod study;

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::note::headline;
use super::{ExperimentsView, Note, study_rows};
use crate::analysis::experiments::{CostBasis, StudyResult, TaskKind, TestedMove, wording};
use crate::ui::action::{Action, Cursor, ExperimentsAction};
use crate::ui::canvas::{Canvas, padded, split_bottom, split_top, width, wrap};
use crate::ui::context::Context;
use crate::ui::widgets::answer::fitting_title;
use crate::ui::widgets::brief;

const FOOT_ROWS: u16 = 2;
const LEAST_ROWS_FOR_FOOT: u16 = 18;
const LEGEND_GAP: u16 = 3;

/// The whole view: the picture or an open study, and the lines under it.
pub fn draw(canvas: &mut Canvas, area: Rect, view: ExperimentsView, context: &Context) {
    let theme = canvas.theme;
    let studies = study_rows(view.tested);
    if theme.is_picture_only {
        return alone(canvas, area, view, &studies, context);
    }
    let (_, selected) = &studies[view.cursor];
    let foot_rows = if area.height >= LEAST_ROWS_FOR_FOOT { FOOT_ROWS } else { context.message.is_some().into() };
    let (pane, foot) = split_bottom(area, foot_rows);
    let title = format!("Experiments · {}", view.tested.lever().label);
    let inner = canvas.pane(pane, &title, false);
    canvas.line(padded(pane), 0).right_button(" Esc ", theme.accent(), Action::Cursor(Cursor::Back));
    caveat(canvas, pane);
    if let Some(scroll) = view.study_scroll {
        study::draw(canvas, inner, view, &studies, scroll);
    } else {
        let (tabs, rest) = split_top(inner, 1);
        moves(canvas, padded(tabs), view.tested);
        let taken = canvas.paragraph(padded(rest), &headline(view.tested), theme.strong());
        picture(canvas, split_top(rest, taken).1, view.tested, &studies, Some(view.cursor), context);
    }
    under_pane(canvas, padded(foot), view, selected, context);
}

/// The count of studies and their picture, for a host whose own controls list the moves and tell each study.
fn alone(
    canvas: &mut Canvas,
    area: Rect,
    view: ExperimentsView,
    studies: &[(TaskKind, StudyResult)],
    context: &Context,
) {
    let questions = [format!("Did {} help?", view.tested.phrase()), "Did it help?".into()];
    let inner = canvas.pane(area, fitting_title(&questions, area), false);
    caveat(canvas, area);
    let answer = format!("It {}.", wording::counts(view.tested));
    let taken = canvas.paragraph(padded(inner), &answer, canvas.theme.strong());
    picture(canvas, split_top(inner, taken).1, view.tested, studies, Some(view.cursor), context);
}

/// The picture alone, for a lesson or a slide.
pub fn draw_pane(canvas: &mut Canvas, area: Rect, tested: TestedMove, context: &Context) {
    let fits = |title: &String| width(title) + 4 <= area.width;
    let title = Some(wording::line(tested)).filter(fits).unwrap_or_else(|| headline(tested));
    let inner = canvas.pane(area, title.trim_end_matches('.'), context.play.is_some());
    let studies = study_rows(tested);
    let legend_rows = legend(&studies, padded(inner).width).len();
    if rows::least_rows(&studies) + legend_rows <= inner.height.into() {
        caveat(canvas, area);
        picture(canvas, inner, tested, &studies, None, context);
    } else {
        // The legend gives its row to a study.
        let (pair, median, own) = (marks::PAIR, marks::MEDIAN, marks::OWN_METHOD);
        let forms = [
            format!(" {pair} pair  {median} median  {own} own method  ( ) not measured  Matching: model-labelled "),
            format!(" {median} median  {own} own method  Matching: model-labelled "),
        ];
        let style = canvas.theme.dim();
        canvas.bottom_border(area).put_best(&forms, style);
        rows::draw(canvas, inner, tested, &studies, None, context);
    }
}

fn caveat(canvas: &mut Canvas, pane: Rect) {
    let forms = [
        format!(" {} Published results flatter. ", wording::MODEL_LABELLED),
        " Matching to our levers is model-labelled. Published results flatter. ".into(),
        " Matching to our levers is model-labelled. ".into(),
        " Matching is model-labelled. ".into(),
    ];
    let style = canvas.theme.dim();
    canvas.bottom_border(pane).put_best(&forms, style);
}

/// The lever's moves, between arrows that lead on to those of the other levers.
fn moves(canvas: &mut Canvas, area: Rect, shown: TestedMove) {
    let theme = canvas.theme;
    let mut moves = TestedMove::of_lever(shown.lever());
    if moves.iter().map(|tested| width(tested.phrase()) + 2).sum::<u16>() + 4 > area.width {
        moves = vec![shown];
    }
    let mut writer = canvas.line(area, 0);
    writer.button("◂ ", theme.accent(), Action::Cursor(Cursor::Right(-1)));
    for tested in moves {
        let style = if tested == shown { theme.selected() } else { theme.plain() };
        writer.button(&format!(" {} ", tested.phrase()), style, Action::Experiments(ExperimentsAction::Show(tested)));
    }
    writer.button(" ▸", theme.accent(), Action::Cursor(Cursor::Right(1)));
}

fn picture(
    canvas: &mut Canvas,
    area: Rect,
    tested: TestedMove,
    studies: &[(TaskKind, StudyResult)],
    cursor: Option<usize>,
    context: &Context,
) {
    let legend = legend(studies, padded(area).width);
    let (body, below) = split_bottom(area, legend.len() as u16);
    rows::draw(canvas, body, tested, studies, cursor, context);
    let style = canvas.theme.dim();
    for (row, line) in (0..).zip(&legend) {
        canvas.line(padded(below), row).put(line, style);
    }
}

/// What each mark on show means, on as few lines as hold it.
fn legend(studies: &[(TaskKind, StudyResult)], columns: u16) -> Vec<String> {
    let mut entries = vec![format!("{} pair of runs", marks::PAIR), format!("{} median", marks::MEDIAN)];
    if studies.iter().any(|(_, row)| row.study.own_method) {
        entries.push(format!("{} authors' own method", marks::OWN_METHOD));
    }
    if studies.iter().any(|(_, row)| row.cost.is_some_and(|cost| cost.basis == CostBasis::Derived)) {
        entries.push("( ) cost not measured".into());
    }
    let mut lines: Vec<String> = Vec::new();
    for entry in entries {
        match lines.last_mut().filter(|line| width(line) + LEGEND_GAP + width(&entry) <= columns) {
            Some(line) => *line += &format!("{:gap$}{entry}", "", gap = LEGEND_GAP.into()),
            None => lines.push(entry),
        }
    }
    lines
}

/// The app's message, or else any contradiction and what the selected study compared.
fn under_pane(canvas: &mut Canvas, area: Rect, view: ExperimentsView, selected: &StudyResult, context: &Context) {
    let theme = canvas.theme;
    if let Some(message) = context.message {
        whole_clauses(canvas, area, &message.text, message.tone.style(theme));
        return;
    }
    let contradiction = Note::of_contradiction(view.tested, context);
    let (upper, lower) = split_top(area, contradiction.rows(area.width));
    contradiction.draw(canvas, upper);
    if !view.is_study_open() {
        let compared = format!("▸ {}", selected.arms().join("; "));
        whole_clauses(canvas, lower, &compared, theme.plain());
    }
}

/// Writes as many of a text's clauses as the area holds.
fn whole_clauses(canvas: &mut Canvas, area: Rect, text: &str, style: Style) {
    let mut fitting = text;
    while !fitting.is_empty() && wrap(fitting, area.width).len() > area.height.into() {
        fitting = brief::clauses(fitting, width(fitting) - 1);
    }
    canvas.paragraph(area, if fitting.is_empty() { text } else { fitting }, style);
}
