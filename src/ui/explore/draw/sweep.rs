//! A figure along one key, for the board's design and its rivals.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::answer::{self, Answer};
use crate::analysis::compare::winner;
use crate::analysis::sweep::Sweep;
use crate::analysis::wording::words;
use crate::engine::Figure;
use crate::ui::canvas::{Canvas, go_to, padded, scrolled, split_left};
use crate::ui::explore::wording::{axis_name, figure_axis_name, figure_name, key_name};
use crate::ui::widgets::badge::badge;
use crate::ui::widgets::plot::{NamedLine, Plot, Scale, Stroke, percent_label};
use crate::ui::widgets::theme::Theme;

const LEGEND_WIDTH: u16 = 27;
/// An axis with more values than this is labelled only at its quarters.
const MOST_TICKS: usize = 9;

/// A chart has no more lines than this.
const MOST_LINES: usize = 4;

/// A line's name and style.
fn name_and_style(sweep: &Sweep, theme: Theme, line: usize) -> (&str, Style) {
    line.checked_sub(1).map_or(("this design", theme.strong()), |rival| {
        let (_, color) = badge(&sweep.rivals[rival], rival);
        (&sweep.rivals[rival].name, theme.series(color))
    })
}

/// The lines to draw: the board's own, and the rivals that run nearest to it.
/// Where there are too many to draw, a rival that would lie hidden under another line is passed over.
fn with_nearest_rivals(sweep: &Sweep, figure: Figure) -> Vec<usize> {
    let distance = |one: usize, other: usize| {
        let gaps = (0..sweep.points()).map(|point| sweep.level(figure, point, one) - sweep.level(figure, point, other));
        gaps.filter(|gap| !gap.is_nan()).map(f64::abs).sum::<f64>()
    };
    let mut rivals: Vec<_> = (1..=sweep.rivals.len()).map(|line| (distance(line, 0), line)).collect();
    rivals.sort_by(|a, b| a.0.total_cmp(&b.0));
    let has_room_for_all = sweep.rivals.len() < MOST_LINES;
    let mut drawn = vec![0];
    for (_, rival) in rivals {
        if drawn.len() < MOST_LINES && (has_room_for_all || drawn.iter().all(|line| distance(*line, rival) > 0.0)) {
            drawn.push(rival);
        }
    }
    drawn
}

/// Where each value stands along the axis.
fn positions(sweep: &Sweep) -> Vec<f64> {
    sweep.axes[0].numbers().unwrap_or_else(|| (0..sweep.points()).map(|place| place as f64).collect())
}

/// Where the board's own value stands along the axis.
fn present_position(sweep: &Sweep, xs: &[f64]) -> Option<f64> {
    let axis = &sweep.axes[0];
    let nearest = axis.present(&sweep.own.scenario)?;
    let exact = axis.key.effective(&sweep.own.scenario).number().filter(|_| axis.numbers().is_some());
    Some(exact.unwrap_or(xs[nearest]))
}

/// Draws axes that hold the `drawn` lines, and the `floor` if there is one. Returns the plot and the ends of its x axis.
fn axes(
    canvas: &mut Canvas,
    area: Rect,
    sweep: &Sweep,
    figure: Figure,
    drawn: &[usize],
    xs: &[f64],
    floor: Option<f64>,
) -> (Plot, [f64; 2]) {
    let x_label = |x: f64| {
        let place = xs.iter().position(|position| *position == x);
        place.map_or(String::new(), |place| words::value(&sweep.axes[0].values[place]))
    };
    let y_label = |value: f64| if figure.is_share() { percent_label(value) } else { words::figure(figure, value) };
    let from = xs.iter().copied().fold(f64::MAX, f64::min);
    let to = xs.iter().copied().fold(f64::MIN, f64::max);
    let levels = drawn.iter().flat_map(|&line| (0..xs.len()).map(move |point| sweep.level(figure, point, line)));
    let mut ticks = if xs.len() <= MOST_TICKS {
        xs.to_vec()
    } else {
        (0..=4).map(|quarter| xs[quarter * (xs.len() - 1) / 4]).collect()
    };
    ticks.sort_by(f64::total_cmp);
    let x = Scale { from, to, label: &x_label };
    let y = Scale::around(levels.chain(floor), &y_label);
    (Plot::new(canvas, area, &x, &y, &ticks, 1), [from, to])
}

/// Draws the axes, the present value and the `drawn` lines with their names, the first on top.
/// `rule` is a further position to mark, and `floor` is a level to mark.
pub fn lines(
    canvas: &mut Canvas,
    area: Rect,
    sweep: &Sweep,
    figure: Figure,
    drawn: &[usize],
    rule: Option<f64>,
    floor: Option<f64>,
) -> Plot {
    let theme = canvas.theme;
    let xs = positions(sweep);
    let (plot, ends) = axes(canvas, area, sweep, figure, drawn, &xs, floor);
    let now = present_position(sweep, &xs);
    if let Some(now) = now {
        plot.rule(canvas, now, "┊", theme.dim());
    }
    if let Some(rule) = rule {
        plot.rule(canvas, rule, "│", theme.accent());
    }
    if let Some(floor) = floor {
        plot.line(canvas, &ends.map(|x| (x, floor)), Stroke::Dotted("╌", 1), theme.warning());
    }
    let named_line = |&line: &usize| {
        let (name, style) = name_and_style(sweep, theme, line);
        let mut points: Vec<_> =
            xs.iter().enumerate().map(|(point, x)| (*x, sweep.level(figure, point, line))).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        NamedLine { name, points, style }
    };
    let named: Vec<_> = drawn.iter().map(named_line).collect();
    for (place, line) in named.iter().enumerate().rev() {
        let stroke = if place == 0 { Stroke::Thick } else { Stroke::Heavy };
        plot.line(canvas, &line.points, stroke, line.style);
    }
    if let Some(now) = now {
        let (rule_column, _) = plot.cell(now, 0.0);
        let column = if rule_column > 4 { rule_column - 3 } else { rule_column + 1 };
        canvas.line(plot.area, plot.area.height.saturating_sub(1)).at(column).put("now", theme.dim());
    }
    // A line that stands alone needs no name.
    if named.len() > 1 {
        plot.name_lines(canvas, &named);
    }
    plot
}

/// Draws the board's own line, and once a rival is selected, that one and the list of them all.
pub fn draw(canvas: &mut Canvas, area: Rect, sweep: &Sweep, figure: Figure, point: usize, line: usize) {
    let axis = &sweep.axes[0];
    let scenario = &sweep.own.scenario;
    let line = line.min(sweep.rivals.len());
    let mut drawn = vec![line, 0];
    drawn.dedup();
    let has_legend = line > 0 && !canvas.theme.is_picture_only;
    let (left, right) = split_left(area, area.width.saturating_sub(if has_legend { LEGEND_WIDTH } else { 0 }));
    let inner = answer::pane(canvas, left, &in_words(sweep, figure, line));
    let inner = answer::name_axes(canvas, left, inner, &figure_axis_name(figure), &axis_name(axis.key, scenario));
    let xs = positions(sweep);
    let plot = lines(canvas, inner, sweep, figure, &drawn, Some(xs[point]), None);
    plot.mark(canvas, (xs[point], sweep.level(figure, point, line)), "●", canvas.theme.accent());
    for column in 0..plot.area.width {
        let nearest = (0..xs.len())
            .step_by(xs.len().div_ceil(200))
            .min_by_key(|&point| plot.cell(xs[point], 0.0).0.abs_diff(column));
        canvas.target(Rect { x: plot.area.x + column, width: 1, ..plot.area }, go_to(nearest.unwrap_or(0)));
    }
    if has_legend {
        legend(canvas, right, sweep, figure, &drawn, point, Some(line));
    }
}

pub fn in_words(sweep: &Sweep, figure: Figure, line: usize) -> Answer {
    let question = format!("What if I change {}?", key_name(sweep.axes[0].key, &sweep.own.scenario));
    Answer { question, text: effect(sweep, figure, line.min(sweep.rivals.len())) }
}

/// A line about the selected `point` of the selected `line`.
pub fn about(sweep: &Sweep, figure: Figure, point: usize, line: usize, theme: Theme) -> String {
    let axis = &sweep.axes[0];
    let scenario = &sweep.own.scenario;
    let line = line.min(sweep.rivals.len());
    let (name, _) = name_and_style(sweep, theme, line);
    let more = match axis.key.no_effect_note(scenario) {
        Some(note) => format!("On this design, {note}."),
        None if line == 0 && !theme.is_picture_only => "↓ adds other strategies.".into(),
        None => String::new(),
    };
    let (value, level) = (words::value(&axis.values[point]), words::figure(figure, sweep.level(figure, point, line)));
    format!("● At {value}, {name} has {} of {level}. {more}", figure_name(figure)).trim_end().into()
}

/// What the key does to one line: its figure at both ends, and at its best if that lies between them.
fn effect(sweep: &Sweep, figure: Figure, line: usize) -> String {
    let axis = &sweep.axes[0];
    let level = |point: usize| words::figure(figure, sweep.level(figure, point, line));
    let value = |point: usize| words::value(&axis.values[point]);
    let merit = |point: usize| sweep.level(figure, point, line) * if figure.more_is_better() { 1.0 } else { -1.0 };
    let points = || 0..sweep.points();
    let (best, worst) = (winner(points().map(merit)), winner(points().map(|point| -merit(point))));
    let whose = line.checked_sub(1).map_or(String::new(), |rival| format!(" under {}", sweep.rivals[rival].name));
    let subject = format!("{}{whose}", figure_name(figure));
    if points().all(|point| level(point) == level(0)) {
        return format!("Nothing changes: {subject} stays at {}.", level(0));
    }
    if axis.numbers().is_none() {
        return format!(
            "With {}, {subject} is {}. With {}, it is {}.",
            value(best),
            level(best),
            value(worst),
            level(worst)
        );
    }
    let last = sweep.points() - 1;
    let ends = format!("From {} to {}, {subject} goes from {} to {}.", value(0), value(last), level(0), level(last));
    if [0, last].map(level).contains(&level(best)) {
        return ends;
    }
    format!("{ends} It is best at {}, with {}.", value(best), level(best))
}

/// The chart that `sweep` prints: the own line and its nearest rivals, under the key's name as it was typed.
pub fn printed(canvas: &mut Canvas, area: Rect, sweep: &Sweep, figure: Figure) {
    let axis = &sweep.axes[0];
    let (left, right) = split_left(area, area.width.saturating_sub(LEGEND_WIDTH));
    let inner = padded(canvas.pane(left, &format!("{} by {}", words::label(figure), axis.name), false));
    let drawn = with_nearest_rivals(sweep, figure);
    lines(canvas, inner, sweep, figure, &drawn, None, None);
    let point = axis.present(&sweep.own.scenario).unwrap_or(sweep.points() - 1);
    legend(canvas, right, sweep, figure, &drawn, point, None);
}

/// Lists every line, with its figure at the point.
fn legend(
    canvas: &mut Canvas,
    area: Rect,
    sweep: &Sweep,
    figure: Figure,
    drawn: &[usize],
    point: usize,
    selected: Option<usize>,
) {
    let theme = canvas.theme;
    let inner = canvas.pane(area, &format!("At {}", words::value(&sweep.axes[0].values[point])), false);
    for (row, line) in scrolled(selected.unwrap_or(0), sweep.rivals.len() + 1, inner.height) {
        let (name, style) = name_and_style(sweep, theme, line);
        let is_selected = selected == Some(line);
        let mut writer = canvas.line(inner, row);
        writer.right(&format!("{} ", words::figure(figure, sweep.level(figure, point, line))), theme.strong());
        writer
            .put(if is_selected { "▸" } else { " " }, theme.accent())
            .cell(if drawn.contains(&line) { "━" } else { "" }, 2, style.bold())
            .put(name, if is_selected { theme.accent() } else { theme.plain() });
    }
}
