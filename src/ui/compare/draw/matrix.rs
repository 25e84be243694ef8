//! The paper's capability matrix, with the present design's column lit.

use ratatui::layout::Rect;

use crate::analysis::wording::words;
use crate::engine::Figures;
use crate::lesson::LessonPane;
use crate::scenario::Partition;
use crate::ui::canvas::{Canvas, padded};
use crate::ui::context::Context;

pub const ROWS: u16 = 9;

/// From this width on, the rows have their full labels and the columns are equally wide.
const WIDE_FROM: u16 = 66;
const WIDE_LABELS: u16 = 17;
const NARROW_LABELS: u16 = 10;
const WIDEST_COLUMN: u16 = 24;

/// Each column's title, its partition, and the built-in strategy that stands for it.
const COLUMNS: [(&str, Partition, &str); 3] = [
    ("ReAct", Partition::Global, "react"),
    ("Control flow", Partition::Graph, "control-flow"),
    ("Multi-agent", Partition::Agents, "multi-agent"),
];

/// Each row's symbol, its name, and its text in each column.
const CELLS: [(&str, &str, [&str; 3]); 5] = [
    ("θ", "prompt", ["static", "per node", "per role"]),
    ("U", "update", ["append", "reset or prune", "summary or log"]),
    ("A", "actions", ["global", "per node", "per agent"]),
    ("F", "model", ["single", "graph", "graph"]),
    ("C", "collaboration", ["none", "none", "negotiated"]),
];

fn column_widths(total: u16, label_width: u16) -> [u16; 3] {
    let room = total.saturating_sub(label_width);
    if total >= WIDE_FROM {
        return [(room / 3).min(WIDEST_COLUMN); 3];
    }
    // The first column has the shortest texts, so it takes what the other two leave.
    let later = (room.saturating_sub(8) / 2).min(WIDEST_COLUMN);
    [(room - 2 * later).min(WIDEST_COLUMN), later, later]
}

/// Draws the matrix. `figures` gives the figures of a built-in strategy on this task, where they are known.
pub fn draw<'a>(canvas: &mut Canvas, area: Rect, context: &Context, figures: &dyn Fn(&str) -> Option<&'a Figures>) {
    let theme = canvas.theme;
    let inner =
        padded(canvas.pane(area, "What each strategy lets you tune", context.focus() == Some(LessonPane::Matrix)));
    let label_width = if inner.width >= WIDE_FROM { WIDE_LABELS } else { NARROW_LABELS };
    let sizes = column_widths(inner.width, label_width);
    let lit = COLUMNS.map(|(_, partition, _)| partition == context.scenario().strategy.partition);
    let mut writer = canvas.line(inner, 0);
    writer.at(label_width - 1);
    for (((title, ..), lit), size) in COLUMNS.iter().zip(lit).zip(sizes) {
        writer.cell(&format!(" {title} "), size, if lit { theme.selected() } else { theme.strong() });
    }
    for (row, (symbol, name, cells)) in (1..).zip(CELLS) {
        let mut writer = canvas.line(inner, row);
        writer.cell(symbol, 2, theme.accent()).cell(
            if label_width < WIDE_LABELS && name.len() > 7 { "collab." } else { name },
            label_width - 2,
            theme.plain(),
        );
        for ((cell, lit), size) in cells.into_iter().zip(lit).zip(sizes) {
            let cell = if size < 15 { cell.replace(" or ", "/") } else { cell.into() };
            writer.cell(&cell, size, if lit { theme.strong() } else { theme.dim() });
        }
    }
    let mut writer = canvas.line(inner, 6);
    for (place, ((.., name), size)) in COLUMNS.into_iter().zip(sizes).enumerate() {
        if let Some(figures) = figures(name) {
            if place == 0 {
                writer.cell("  right here", label_width, theme.plain());
            }
            writer.cell(
                &words::percent(figures.success),
                if place == 2 { 7 } else { size },
                theme.verdict(true).bold(),
            );
        }
    }
    if let Some(figures) = figures("collaborative") {
        writer.put_whole(&format!("{} negotiating", words::percent(figures.success)), theme.verdict(true));
    }
}
