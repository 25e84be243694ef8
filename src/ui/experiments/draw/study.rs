//! One study, opened: its dots, what it compared on which benchmarks and models, and its citation.

use ratatui::layout::Rect;

use super::marks;
use crate::analysis::experiments::{PointsAxis, StudyResult, TaskKind, wording};
use crate::ui::action::{Action, Cursor};
use crate::ui::canvas::{Canvas, padded, split_top, width, wrap};
use crate::ui::experiments::ExperimentsView;

/// In a narrower area each label has a line of its own.
const LEAST_WIDTH_FOR_LABEL_COLUMN: u16 = 50;
/// The name of the study, its dots and their scale.
const TOP_ROWS: u16 = 3;

pub fn draw(
    canvas: &mut Canvas,
    area: Rect,
    view: ExperimentsView,
    studies: &[(TaskKind, StudyResult)],
    scroll: usize,
) {
    let theme = canvas.theme;
    let area = padded(area);
    let (kind, row) = &studies[view.cursor];
    let details = wording::details(row);
    let is_narrow = area.width < LEAST_WIDTH_FOR_LABEL_COLUMN;
    let indent = if is_narrow { 1 } else { details.iter().map(|(label, _)| width(label)).max().unwrap_or(0) + 2 };
    let mut lines = Vec::new();
    let mut starts = Vec::new();
    for (label, text) in &details {
        starts.push(lines.len());
        let wrapped = is_narrow.then(String::new).into_iter().chain(wrap(text, area.width.saturating_sub(indent)));
        lines.extend(std::iter::once(*label).chain(std::iter::repeat("")).zip(wrapped));
    }
    let gap = u16::from(lines.len() + usize::from(TOP_ROWS) + 2 <= area.height.into());
    let (top, body) = split_top(area, TOP_ROWS + 2 * gap);

    let mut writer = canvas.line(top, 0);
    writer.button("◂ ", theme.accent(), Action::Cursor(Cursor::Right(-1)));
    writer.put(&format!(" {} ", row.study.cite), theme.selected());
    writer.button(" ▸", theme.accent(), Action::Cursor(Cursor::Right(1)));
    writer.skip(2).put_whole(&format!("{}, on {}", view.tested.phrase(), kind.title().to_lowercase()), theme.dim());
    let axis = PointsAxis::new(view.tested, None, area.width.into());
    marks::write(&mut canvas.line(top, 1 + gap), &axis, &axis.marks(row), None);
    canvas.line(top, 2 + gap).put(&axis.labels(), theme.dim());

    let hidden = lines.len().saturating_sub(body.height.into());
    let first = if scroll + 1 >= starts.len() { hidden } else { starts[scroll].min(hidden) };
    for (y, (label, text)) in (0..body.height).zip(&lines[first..]) {
        canvas.line(body, y).put(label, theme.accent()).at(indent).put(text, theme.plain());
    }
    if first < hidden {
        let border = Rect { y: area.bottom(), height: 1, ..area };
        canvas.line(border, 0).right_button(" ↓ ", theme.selected(), Action::Cursor(Cursor::Down(1)));
    }
}
