//! A figure along one key, for the selected design and its nearest rivals.

use ratatui::layout::Rect;
use ratatui::style::Style;

use crate::analysis::solve::{self, Goal, Solution};
use crate::analysis::sweep::Sweep;
use crate::analysis::wording::{figures, words};
use crate::engine::Figure;
use crate::ui::canvas::{Canvas, go_to, padded, scrolled, split_left, split_top, wrap};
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

/// The lines to draw: the selected one, the board's own, and the rivals that run nearest to the selected one.
/// Where there are too many to draw, a rival that would lie hidden under another line is passed over.
fn with_nearest_rivals(sweep: &Sweep, figure: Figure, selected: usize) -> Vec<usize> {
    let distance = |one: usize, other: usize| {
        let gaps = (0..sweep.points()).map(|point| sweep.level(figure, point, one) - sweep.level(figure, point, other));
        gaps.filter(|gap| !gap.is_nan()).map(f64::abs).sum::<f64>()
    };
    let others = (1..=sweep.rivals.len()).filter(|line| *line != selected);
    let mut rivals: Vec<_> = others.map(|line| (distance(line, selected), line)).collect();
    rivals.sort_by(|a, b| a.0.total_cmp(&b.0));
    let has_room_for_all = sweep.rivals.len() < MOST_LINES;
    let mut drawn = vec![selected, 0];
    drawn.dedup();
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
fn lines(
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
    plot.name_lines(canvas, &named);
    plot
}

/// `cursor` is the selected point and line. Returns a line about them.
pub fn draw(canvas: &mut Canvas, area: Rect, sweep: &Sweep, figure: Figure, cursor: Option<(usize, usize)>) -> String {
    let theme = canvas.theme;
    let axis = &sweep.axes[0];
    let xs = positions(sweep);
    let (point, line) = cursor.unwrap_or((axis.present(&sweep.own.scenario).unwrap_or(xs.len() - 1), 0));
    let line = line.min(sweep.rivals.len());
    let value = words::value(&axis.values[point]);
    let (left, right) = split_left(area, area.width.saturating_sub(LEGEND_WIDTH));
    let inner = padded(canvas.pane(left, &format!("{} by {}", words::label(figure), axis.name), false));
    let drawn = with_nearest_rivals(sweep, figure, line);
    let plot = lines(canvas, inner, sweep, figure, &drawn, cursor.map(|_| xs[point]), None);
    for column in 0..plot.area.width {
        let nearest = (0..xs.len())
            .step_by(xs.len().div_ceil(200))
            .min_by_key(|&point| plot.cell(xs[point], 0.0).0.abs_diff(column));
        canvas.target(Rect { x: plot.area.x + column, width: 1, ..plot.area }, go_to(nearest.unwrap_or(0)));
    }

    let legend = canvas.pane(right, &format!("At {value}"), false);
    for (row, place) in scrolled(line, sweep.rivals.len() + 1, legend.height) {
        let (name, style) = name_and_style(sweep, theme, place);
        let selected = cursor.is_some() && place == line;
        let mut writer = canvas.line(legend, row);
        writer.right(&format!("{} ", words::figure(figure, sweep.level(figure, point, place))), theme.strong());
        writer
            .put(if selected { "▸" } else { " " }, theme.accent())
            .cell(if drawn.contains(&place) { "━" } else { "" }, 2, style.bold())
            .put(name, if selected { theme.accent() } else { theme.plain() });
    }
    let note =
        axis.key.no_effect_note(&sweep.own.scenario).map_or(String::new(), |note| format!(" On this design, {note}."));
    format!("Enter puts {} on the board, at {} = {value}.{note}", name_and_style(sweep, theme, line).0, axis.name)
}

/// A solution in words, over the curve that it was found on.
pub fn solution(
    canvas: &mut Canvas,
    area: Rect,
    goal: &Goal,
    solution: &Solution,
    sweep: &Sweep,
    cursor: usize,
) -> String {
    let theme = canvas.theme;
    let name = &sweep.axes[0].name;
    let rival = sweep.rivals.first().map_or("", |rival| &rival.title);
    let (figure, floor, title) = match goal {
        Goal::Target(target) => {
            (target.figure, Some(target.bound), format!("What {name} gives {}?", figures::requirement(target)))
        }
        Goal::Tie(_, by) => (*by, None, format!("At what {name} does this design tie with {rival}?")),
    };
    let text = solve::report::solution_sentences(name, goal, solution, ["this design", rival]).join(" ");
    let (top, low) = split_top(area, (wrap(&text, area.width - 4).len() as u16 + 2).min(area.height / 2));
    let inner = padded(canvas.pane(top, &title, false));
    canvas.paragraph(inner, &text, if solution.answers.is_empty() { theme.warning() } else { theme.strong() });

    let answer = solution.answers.get(cursor).unwrap_or(&solution.chosen);
    let at = answer.value.number().filter(|_| sweep.axes[0].numbers().is_some());
    let at =
        at.or_else(|| sweep.axes[0].values.iter().position(|value| *value == answer.value).map(|place| place as f64));
    let inner = padded(canvas.pane(low, &format!("{} by {name}", words::label(figure)), false));
    let drawn: Vec<_> = (0..=sweep.rivals.len()).collect();
    let plot = lines(canvas, inner, sweep, figure, &drawn, at, floor);
    if let Some(at) = at {
        plot.mark(canvas, (at, figure.of(&answer.figures)), "●", theme.accent());
    }
    format!(
        "Enter sets {name} to {}. x picks another key; = another target, or a strategy to tie with.",
        solve::report::solved_value(&answer.value)
    )
}
