//! The paper's table of how each strategy sets the levers, with the present design's column lit.

use ratatui::layout::Rect;

use crate::analysis::wording::words;
use crate::engine::Figures;
use crate::lesson::LessonPane;
use crate::scenario::Partition;
use crate::ui::canvas::{Canvas, padded, width};
use crate::ui::context::Context;

pub const ROWS: u16 = 9;
const WIDEST_GAP: u16 = 6;

/// Each column's partition, and the built-in strategy that stands for it.
const STRATEGIES: [(Partition, &str); 3] =
    [(Partition::Global, "react"), (Partition::Graph, "control-flow"), (Partition::Agents, "multi-agent")];

/// The headings, a row for each lever, and the name of the row of figures.
type Table = [[&'static str; 4]; 7];

/// The table in ever fewer words.
const TABLES: [Table; 3] = [
    [
        ["", "ReAct: a loop", "Control flow: a graph", "Multi-agent: a team"],
        ["θ Prompt", "one, fixed", "one for each node", "one for each role"],
        ["U History", "all is kept", "reset or pruned", "summed up or logged"],
        ["A Tools", "all at once", "a few for each node", "a few for each agent"],
        ["F Model calls", "a single one", "several, combined", "several, combined"],
        ["C Collaboration", "none", "none", "agents negotiate"],
        ["  Right here", "", "", ""],
    ],
    [
        ["", "ReAct", "Control flow", "Multi-agent"],
        ["θ Prompt", "fixed", "per node", "per role"],
        ["U History", "all kept", "pruned", "summed up"],
        ["A Tools", "all", "per node", "per agent"],
        ["F Calls", "one", "several", "several"],
        ["C Talk", "none", "none", "negotiated"],
        ["  Right", "", "", ""],
    ],
    [
        ["", "A loop", "A graph", "A team"],
        ["Prompt", "fixed", "per node", "per role"],
        ["History", "all", "pruned", "summed up"],
        ["Tools", "all", "per node", "per agent"],
        ["Calls", "one", "several", "several"],
        ["Talk", "none", "none", "yes"],
        ["Right", "", "", ""],
    ],
];

fn column_widths(table: &Table) -> [u16; 4] {
    [0, 1, 2, 3].map(|column| table.iter().map(|row| width(row[column])).max().unwrap_or(0))
}

/// Draws the table. `figures` gives the figures of a built-in strategy on this task, where they are known.
pub fn draw<'a>(canvas: &mut Canvas, area: Rect, context: &Context, figures: &dyn Fn(&str) -> Option<&'a Figures>) {
    let theme = canvas.theme;
    let is_focused = context.focus() == Some(LessonPane::Matrix);
    let inner = padded(canvas.pane(area, "How does each strategy set the levers?", is_focused));
    let gap_in = |table: &Table| inner.width.saturating_sub(column_widths(table).iter().sum()) / 3;
    let table = TABLES.iter().find(|table| gap_in(table) > 0).unwrap_or(&TABLES[2]);
    let gap = gap_in(table).clamp(1, WIDEST_GAP);
    let [label_width, sizes @ ..] = column_widths(table).map(|size| size + gap);
    let lit = STRATEGIES.map(|(partition, _)| partition == context.scenario().strategy.partition);
    let [levers @ .., [label_of_figures, ..]] = table;
    for (row, [label, cells @ ..]) in (0..).zip(levers) {
        let mut writer = canvas.line(inner, row);
        writer.cell(label, label_width, theme.plain());
        for ((cell, is_lit), size) in cells.iter().zip(lit).zip(sizes) {
            let style = match (row, is_lit) {
                (0, true) => theme.selected(),
                (0, false) | (_, true) => theme.strong(),
                _ => theme.dim(),
            };
            writer.cell(cell, size, style);
        }
    }
    let successes = STRATEGIES.map(|(_, name)| figures(name).map(|figures| words::percent(figures.success)));
    if successes.iter().any(Option::is_some) {
        let mut writer = canvas.line(inner, levers.len() as u16);
        writer.cell(label_of_figures, label_width, theme.plain());
        for (success, size) in successes.iter().zip(sizes) {
            writer.cell(success.as_deref().unwrap_or(""), size, theme.verdict(true).bold());
        }
    }
    canvas.footnote(area, "The lit column is your board's");
}
