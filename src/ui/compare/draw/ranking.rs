//! Every design in a table, best first.

use ratatui::layout::Rect;

use super::Standings;
use crate::analysis::compare::report;
use crate::analysis::wording::words;
use crate::engine::Figure;
use crate::engine::simulation::Ending;
use crate::ui::canvas::{Canvas, go_to, scrolled, split_top, width};
use crate::ui::context::Context;
use crate::ui::widgets::{brief, outcome_bar};

/// Room for the longest built-in title and three figures.
pub const LEAST_COLUMNS: u16 = 53;
const NAME_COLUMNS: u16 = 26;
const LEAST_NAME_COLUMNS: u16 = 15;
const LEAST_BAR_COLUMNS: u16 = 16;
const YOURS: &str = " (yours)";

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Figure(Figure),
    Wins,
}

/// Each column with its heading and its width, from left to right.
const COLUMNS: [(Column, &str, u16); 8] = [
    (Column::Figure(Figure::Success), "right", 7),
    (Column::Figure(Figure::Silent), "wrong", 7),
    (Column::Figure(Figure::Stopped), "stopped", 8),
    (Column::Figure(Figure::Dollars), "cost", 8),
    (Column::Figure(Figure::Seconds), "time", 8),
    (Column::Figure(Figure::PaperScore), "paper's", 8),
    (Column::Figure(Figure::Score), "score", 8),
    (Column::Wins, "wins", 6),
];

/// The ranking with the few figures that decide it.
pub fn draw(canvas: &mut Canvas, area: Rect, standings: Standings, context: &Context) {
    let wanted = [context.rank_by, Figure::Success, Figure::Dollars, Figure::Seconds].map(Column::Figure);
    table(canvas, area, standings, context, &wanted, NAME_COLUMNS);
    let meaning = match context.rank_by {
        Figure::Success => "cost: of one request",
        Figure::PaperScore => "paper's: right answers, less the cost of talk",
        _ => "score: right answers, less costs and errors",
    };
    match standings.comparison.left_out.join(", ") {
        names if names.is_empty() => {
            let style = canvas.theme.dim();
            canvas.bottom_border(area).put_whole(&format!(" {meaning} "), style);
        }
        names => canvas.footnote(area, &format!("Not available: {names}")),
    }
}

/// The ranking with every figure that fits, and the settings that the selected design changes.
pub fn draw_in_full(canvas: &mut Canvas, area: Rect, standings: Standings, context: &Context) {
    let first = [context.rank_by, Figure::Success].map(Column::Figure);
    let others = [Figure::Silent, Figure::Dollars, Figure::Seconds, Figure::Score, Figure::PaperScore, Figure::Stopped];
    let wanted: Vec<_> = first.into_iter().chain([Column::Wins]).chain(others.map(Column::Figure)).collect();
    table(canvas, area, standings, context, &wanted, LEAST_NAME_COLUMNS);
    let (design, _) = &standings.comparison.ranked[standings.selected];
    if let Some(changes) = report::changes_text(design, context.scenario()) {
        let style = canvas.theme.dim();
        let mut border = canvas.bottom_border(area);
        let fitting = brief::facts(&format!("Sets {}", changes.replace(", ", " · ")), border.room().saturating_sub(3));
        border.put(&format!(" {fitting} "), style);
    }
}

/// As many of the wanted columns as fit, taken in that order and given in the table's.
fn fitting_columns(wanted: &[Column], mut room: u16) -> Vec<(Column, &'static str, u16)> {
    let mut shown = Vec::new();
    for (column, _, size) in wanted.iter().filter_map(|wanted| COLUMNS.iter().find(|(column, ..)| column == wanted)) {
        if !shown.contains(column) && *size <= room {
            room -= size;
            shown.push(*column);
        }
    }
    COLUMNS.into_iter().filter(|(column, ..)| shown.contains(column)).collect()
}

fn table(canvas: &mut Canvas, area: Rect, standings: Standings, context: &Context, wanted: &[Column], for_names: u16) {
    let theme = canvas.theme;
    let comparison = standings.comparison;
    let by = match context.rank_by {
        Figure::Success => "right answers",
        Figure::PaperScore => "the paper's score",
        _ => "score",
    };
    let inner = canvas.pane(area, &format!("Best first, by {by}"), false);
    // The cursor takes the first column, and the last is left empty.
    let room = inner.width.saturating_sub(2);
    let columns = fitting_columns(wanted, room.saturating_sub(for_names.min(room * 3 / 5)));
    let spare = room.saturating_sub(columns.iter().map(|(.., size)| size).sum());
    let name_width = spare.min(NAME_COLUMNS + width(YOURS));
    let bar_width = Some(spare.saturating_sub(name_width + 2)).filter(|columns| *columns >= LEAST_BAR_COLUMNS);
    let is_ranked_by = |column: Column| column == Column::Figure(context.rank_by);

    let mut headings = canvas.line(inner, 0);
    headings.at(1 + name_width);
    for (column, heading, size) in &columns {
        headings.number(heading, *size, if is_ranked_by(*column) { theme.strong() } else { theme.dim() });
    }
    if bar_width.is_some() {
        headings.skip(2);
        let endings = [(Ending::Success, "right"), (Ending::Silent, "wrong"), (Ending::Stopped, "stopped")];
        let occurs = |ending: Ending| comparison.ranked.iter().any(|(_, figures)| ending.figure().of(figures) > 0.0);
        for (ending, word) in endings.into_iter().filter(|(ending, _)| occurs(*ending)) {
            let (style, glyph) = theme.outcome(ending);
            headings.put_whole(&format!("{glyph} {word} "), style).skip(1);
        }
    }

    let (_, body) = split_top(inner, 1);
    for (row, rank) in scrolled(standings.selected, comparison.ranked.len(), body.height) {
        let (design, figures) = &comparison.ranked[rank];
        let (mark, style) = if standings.yours == Some(rank) { (YOURS, theme.strong()) } else { ("", theme.plain()) };
        let style = if rank == standings.selected { theme.accent() } else { style };
        let names = [format!("{}{mark}", design.title), format!("{}{mark}", design.name)];
        let shortest = if mark.is_empty() { &design.name } else { "yours" };
        let name = names.iter().find(|name| width(name) <= name_width).map_or(shortest, String::as_str);
        let mut writer = canvas.item(body, row, rank == standings.selected, go_to(rank));
        writer.cell(name, name_width, style);
        for (column, _, size) in &columns {
            let text = match (column, &comparison.uncertainty) {
                (Column::Figure(figure), _) => words::figure_of(*figure, figures),
                (Column::Wins, Some(uncertainty)) => report::wins(uncertainty, rank),
                (Column::Wins, None) => "…".into(),
            };
            writer.number(&text, *size, if is_ranked_by(*column) { style.bold() } else { style });
        }
        outcome_bar::draw(writer.skip(2), figures, bar_width.unwrap_or(0), false);
    }
    if comparison.ranked.len() > body.height.into() {
        canvas.scrollbar(
            Rect { y: area.y + 1, height: area.height.saturating_sub(1), ..area },
            standings.selected,
            comparison.ranked.len(),
        );
    }
}
