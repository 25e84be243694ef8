//! The compounding curve, with the reference behind it; or cost by step; or pass^k and pass@k.

mod filled;
mod names;

use ratatui::layout::Rect;
use ratatui::style::Style;

use crate::analysis::wording::words;
use crate::base::text::shorten;
use crate::engine::{MAX_K, Point};
use crate::lesson::LessonPane;
use crate::ui::board::{BoardView, Chart};
use crate::ui::canvas::{Canvas, padded, width};
use crate::ui::context::Context;
use crate::ui::jobs::Solved;
use crate::ui::widgets::big_text;
use crate::ui::widgets::plot::{Plot, Scale, Stroke, percent_label, step_ticks};
use crate::ui::widgets::theme::Theme;

struct Series {
    points: Vec<(f64, f64)>,
    name: &'static str,
    style: Style,
    stroke: Stroke<'static>,
}

pub fn along(curve: &[Point], of: impl Fn(&Point) -> f64) -> Vec<(f64, f64)> {
    curve.iter().enumerate().map(|(step, point)| (step as f64, of(point))).collect()
}

fn title(board: &BoardView, context: &Context, columns: u16) -> String {
    let branch = match context.path_shown_alone().and_then(|path| path.branch) {
        Some(branch) => Some(shorten(branch.as_str(), 16)),
        None => context.solved().compiled.has_branches().then(|| "all branches".into()),
    };
    match (board.chart, branch) {
        (Chart::Right, None) => "Right so far".into(),
        (Chart::Right, Some(branch)) => format!("Right so far: {branch}"),
        (Chart::Cost, None) => "Spent so far".into(),
        (Chart::Cost, Some(branch)) => format!("Spent so far: {branch}"),
        (Chart::Repeats, branch) => {
            let branch = branch.map_or(String::new(), |branch| format!(": {branch}"));
            let long = format!("Right in all k tries (pass^k), or any (pass@k){branch}");
            if width(&long) + 4 <= columns { long } else { format!("Right in 1 to {MAX_K} tries{branch}") }
        }
    }
}

/// The lines of the charts that are not filled.
fn series(board: &BoardView, context: &Context, solved: &Solved, theme: Theme) -> Vec<Series> {
    let (figures, curve) = context.charted(solved);
    let heavy = |points, name, style| Series { points, name, style, stroke: Stroke::Heavy };
    let by_k = |list: [f64; MAX_K]| (1..).map(f64::from).zip(list).collect();
    match board.chart {
        Chart::Cost => vec![heavy(along(curve, |point| point.dollars), "", theme.accent())],
        Chart::Repeats => vec![
            heavy(by_k(figures.pass_all), " all", theme.verdict(true)),
            heavy(by_k(figures.pass_any), " any", theme.accent()),
        ],
        Chart::Right => Vec::new(),
    }
}

pub fn draw(canvas: &mut Canvas, area: Rect, board: &BoardView, context: &Context) {
    let theme = canvas.theme;
    // The bottom border holds the steps' names, so the mark goes in the title.
    let has_placeholders = context.scenario().has_placeholders() && board.chart != Chart::Cost;
    let title = title(board, context, area.width) + if has_placeholders { " (placeholders)" } else { "" };
    let focused = matches!(context.focus(), Some(LessonPane::Curve | LessonPane::Cost | LessonPane::Repeats));
    let inner = padded(canvas.pane(area, &title, focused));
    if context.is_masked {
        return big_text::figure(canvas, inner, "?", theme.faint());
    }
    if board.chart == Chart::Right {
        let line = if theme.ascii { "oo" } else { "⠒⠒" };
        let earlier = context.reference().map(|reference| format!("{line} {}", reference.label));
        let zoom = if board.resting_shape(context).floor > 0.0 { "zoomed" } else { "cannot zoom" };
        let zoom = board.is_zoomed.then(|| zoom.to_owned());
        canvas.corner_note(area, &title, &zoom.into_iter().chain(earlier).collect::<Vec<_>>().join(" · "), theme.dim());
        return filled::draw(canvas, area, inner, board, context);
    }
    let mut lines = series(board, context, context.solved(), theme);
    if let Some(reference) = context.reference() {
        let dot = if theme.presenting { "●" } else { "•" };
        canvas.corner_note(area, &title, &format!("{dot} {}", reference.label), theme.dim());
        let behind =
            series(board, context, &reference.solved, theme).into_iter().filter(|line| line.stroke == Stroke::Heavy);
        lines.extend(behind.map(|line| Series { style: theme.dim(), stroke: Stroke::Dotted(dot, 3), ..line }));
    }

    let points = || lines.iter().flat_map(|line| &line.points);
    let costs = board.chart == Chart::Cost;
    let show: &dyn Fn(f64) -> String = if costs { &words::dollars } else { &words::percent };
    let levels = points().map(|(_, level)| *level);
    let y = if costs {
        Scale::around(levels.chain([0.0]), show)
    } else {
        Scale::around(levels.chain([1.0, 0.9]), &percent_label)
    };
    let (first, last) = (lines[0].points[0].0, points().map(|(x, _)| *x).fold(1.0, f64::max));
    let x = Scale { from: first, to: last, label: &words::amount };
    let ticks = match board.chart {
        _ if inner.height < 8 => Vec::new(),
        Chart::Repeats => (1..=MAX_K).map(|k| k as f64).collect(),
        _ => step_ticks(last as usize),
    };
    let ends = lines.iter().filter_map(|line| {
        line.points.last().map(|(_, level)| (*level, format!("{}{}", show(*level), line.name), line.style))
    });
    let ends: Vec<_> = ends.collect();
    let margin = ends.iter().map(|(_, label, _)| width(label) + 1).max().unwrap_or(0);
    let plot = Plot::new(canvas, inner, &x, &y, &ticks, margin);
    for line in lines.iter().rev() {
        plot.line(canvas, &line.points, line.stroke, line.style);
    }
    plot.end_labels(canvas, margin, ends);
    if context.is_stale() {
        canvas.fade(inner);
    }
}
