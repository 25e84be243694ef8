//! The tasks as a grid: those that both runs pass, only one does, or neither.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::run_styles;
use crate::analysis::wording::words;
use crate::base::text::{grouped, plural};
use crate::measure::ab::{AbTest, Overlap};
use crate::ui::canvas::{Canvas, padded, split_bottom};
use crate::ui::widgets::theme::Theme;

/// Each kind's name and glyph, in the order of `Overlap::shares`.
const KINDS: [(&str, &str); 4] = [("both", "▆"), ("only A", "A"), ("only B", "B"), ("neither", "·")];
const LEGEND_ROWS: u16 = 2;
/// The columns and rows that a mark may take with the gap after it, the largest first.
const PITCHES: [(u16, u16); 7] = [(6, 2), (4, 2), (5, 1), (4, 1), (3, 1), (2, 1), (1, 1)];

/// Shares out the cells. A kind that has any task gets at least one.
fn cells_of(shares: [f64; 4], cells: u64) -> [u64; 4] {
    let mut counts = shares.map(|share| if share > 0.0 { ((share * cells as f64).round() as u64).max(1) } else { 0 });
    let total: u64 = counts.iter().sum();
    if let Some(largest) = counts.iter_mut().max() {
        *largest = (*largest + cells).saturating_sub(total);
    }
    counts
}

fn styles(theme: Theme) -> [Style; 4] {
    let [a, b] = run_styles(theme).map(|style| style.bold().reversed());
    [theme.verdict(true), a, b, theme.faint()]
}

pub fn draw(canvas: &mut Canvas, area: Rect, test: &AbTest) {
    let Some(overlap) = test.overlap else {
        let inner = padded(canvas.pane(area, "Who passes which task?", false));
        canvas.paragraph(
            inner,
            "The runs do not both name their tasks, so only their totals are compared.",
            canvas.theme.dim(),
        );
        return;
    };
    let title = format!("Who passes, of {}", plural(test.tasks(), "task"));
    let inner = padded(canvas.pane(area, &title, false));
    let (above, below) = split_bottom(inner, LEGEND_ROWS);
    let (marks, _) = split_bottom(above, u16::from(above.height > 6));
    legend(canvas, below, test, overlap);
    if marks.is_empty() {
        return;
    }
    let tasks_in_mark = test.tasks().div_ceil(marks.area().into());
    grid(canvas, marks, overlap.shares(), test.tasks().div_ceil(tasks_in_mark));
    let scale = match tasks_in_mark {
        _ if test.has_repeats() => " in one trial of each run ".into(),
        1 => " a mark is a task ".into(),
        tasks => format!(" a mark is {} tasks ", grouped(tasks)),
    };
    let style = canvas.theme.dim();
    canvas.bottom_border(area).right(&scale, style);
}

/// Draws so many marks, as large as fit. Columns fill from the top, so that each kind is one band.
fn grid(canvas: &mut Canvas, area: Rect, shares: [f64; 4], marks: u64) {
    let rows_at = |wide: u16| marks.div_ceil((area.width / wide).max(1).into()) as u16;
    let fits = |(wide, tall): &(u16, u16)| rows_at(*wide) <= area.height.div_ceil(*tall);
    let (wide, tall) = PITCHES.into_iter().find(fits).unwrap_or((1, 1));
    let rows = rows_at(wide);
    let styles = styles(canvas.theme);
    let counts = cells_of(shares, marks);
    let kinds = counts.iter().enumerate().flat_map(|(kind, count)| (0..*count).map(move |_| kind));
    let mark_width = usize::from(wide - 1).max(1);
    for (place, kind) in (0..).zip(kinds) {
        let (_, glyph) = KINDS[kind];
        let mark = if kind == 0 { glyph.repeat(mark_width) } else { format!("{glyph:^mark_width$}") };
        canvas.line(area, place % rows * tall).at(place / rows * wide).put(&mark, styles[kind]);
    }
}

fn legend(canvas: &mut Canvas, area: Rect, test: &AbTest, overlap: Overlap) {
    let theme = canvas.theme;
    let column_width = (area.width / 2).min(24);
    for (kind, (row, column)) in [(0, 0), (0, 1), (1, 1), (1, 0)].into_iter().enumerate() {
        let (name, glyph) = KINDS[kind];
        let share = overlap.shares()[kind];
        let tasks = grouped((share * test.tasks() as f64).round() as u64);
        let amount = if test.has_repeats() { words::percent(share) } else { tasks };
        let mut writer = canvas.line(area, row);
        writer.at(column * column_width).put(glyph, styles(theme)[kind]).skip(1).cell(name, 8, theme.plain());
        writer.put(&amount, theme.strong());
    }
}
