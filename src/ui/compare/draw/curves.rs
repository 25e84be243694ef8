//! The curves of the selected design, the user's and the best.

use ratatui::layout::Rect;

use super::Standings;
use crate::analysis::wording::words;
use crate::ui::canvas::{Canvas, padded, split_bottom, width};
use crate::ui::widgets::answer::fitting_title;
use crate::ui::widgets::badge::badge;
use crate::ui::widgets::plot::{NamedLine, Plot, Scale, Stroke, percent_label, step_ticks};

const TITLES: [&str; 2] = ["Requests still right after each step", "Still right, by step"];
/// From this width on, the names stand beside the curves, and not under them.
const NAMES_BESIDE_FROM: u16 = 70;

pub fn draw(canvas: &mut Canvas, area: Rect, standings: Standings) {
    if area.height < 4 {
        return;
    }
    let theme = canvas.theme;
    let comparison = standings.comparison;
    let inner = padded(canvas.pane(area, fitting_title(&TITLES, area), false));
    let ranks = standings.charted();
    let line_of = |rank: &usize| {
        let (design, _) = &comparison.ranked[*rank];
        let name = match () {
            () if standings.yours == Some(*rank) => "yours",
            () if width(&design.title) + 8 > inner.width => &design.name,
            () => &design.title,
        };
        let points = (0..).map(f64::from).zip(comparison.curves[*rank].iter().map(|point| point.right)).collect();
        NamedLine { name, points, style: theme.series(badge(design, 0).1) }
    };
    let lines: Vec<_> = ranks.iter().map(line_of).collect();
    let end_label = |(rank, line): (&usize, &NamedLine)| {
        let success = comparison.ranked[*rank].1.success;
        (success, format!("{} {}", words::percent(success), line.name), line.style.bold())
    };
    let mut labels: Vec<_> = ranks.iter().zip(&lines).map(end_label).collect();
    let has_names_beside = inner.width >= NAMES_BESIDE_FROM;
    let widest_label = labels.iter().map(|(_, text, _)| width(text) + 1).max().unwrap_or(0);
    let margin = if has_names_beside { widest_label.min(inner.width / 2) } else { 0 };
    let legend_rows = if has_names_beside { 0 } else { (labels.len() as u16).min(inner.height / 2) };
    let (chart, legend) = split_bottom(inner, legend_rows);

    let steps = comparison.curves[0].len() - 1;
    let step_label = |step: f64| if step == 0.0 { "start".into() } else { format!("step {}", words::amount(step)) };
    let x = Scale { from: 0.0, to: steps as f64, label: &step_label };
    let y = Scale::around(lines.iter().flat_map(|line| &line.points).map(|(_, right)| *right), &percent_label);
    let ticks = match (chart.height, chart.width) {
        (..6, _) => Vec::new(),
        (_, ..34) => vec![0.0, steps as f64],
        _ => step_ticks(steps),
    };
    let plot = Plot::new(canvas, chart, &x, &y, &ticks, margin);
    // The selected curve is drawn last, over the others.
    for (place, line) in lines.iter().enumerate().rev() {
        plot.line(canvas, &line.points, if place == 0 { Stroke::Thick } else { Stroke::Heavy }, line.style);
    }
    if has_names_beside {
        plot.end_labels(canvas, margin, labels);
    } else {
        labels.truncate(legend_rows.into());
        labels.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (row, (_, text, style)) in (0..).zip(&labels) {
            canvas.line(legend, row).put("━ ", *style).put(text, *style);
        }
    }
}
