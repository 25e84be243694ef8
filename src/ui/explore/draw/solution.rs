//! The value of a key that reaches a target, or ties with a rival, over the curve that it was found on.

use ratatui::layout::Rect;

use super::{answer, sweep};
use crate::analysis::solve::{self, Goal, Solution};
use crate::analysis::sweep::Sweep;
use crate::analysis::wording::words;
use crate::ui::canvas::Canvas;
use crate::ui::explore::wording::{axis_name, figure_axis_name, figure_name, key_name, requirement};

/// Draws the solution, and returns a line about the answer at the `cursor`.
pub fn draw(canvas: &mut Canvas, area: Rect, goal: &Goal, solution: &Solution, curve: &Sweep, cursor: usize) -> String {
    let axis = &curve.axes[0];
    let scenario = &curve.own.scenario;
    let name = key_name(axis.key, scenario);
    let rival = curve.rivals.first().map_or("", |rival| &rival.name);
    let (figure, floor, question) = match goal {
        Goal::Target(target) => {
            (target.figure, Some(target.bound), format!("What {name} gives {}?", requirement(target)))
        }
        Goal::Tie(_, by) => (*by, None, format!("At what {name} does this design tie with {rival}?")),
    };
    let mut text = match (goal, &solution.answers[..]) {
        (Goal::Target(_), [only]) if !solution.everywhere => {
            let reached = words::figure_of(figure, &only.figures);
            format!("{} gives {} of {reached}.", words::value(&only.value), figure_name(figure))
        }
        (Goal::Tie(..), [only]) if !solution.everywhere && only.value.number().is_some() => {
            let [below, above] = if only.holds_above { [rival, "this design"] } else { ["this design", rival] };
            format!("Below {}, {below} is ahead. Above it, {above} is.", words::value(&only.value))
        }
        _ => solve::report::solution_sentences(&name, goal, solution, ["this design", rival]).join(" "),
    };
    if axis.key.is_uniform(scenario) {
        text += &format!(" The board has {}.", words::value(&axis.key.effective(scenario)));
    }
    let inner = answer::pane(canvas, area, &question, &text);
    let inner = answer::name_axes(canvas, area, inner, &figure_axis_name(figure), &axis_name(axis.key, scenario));

    let selected = solution.answers.get(cursor).unwrap_or(&solution.chosen);
    let at = selected.value.number().filter(|_| axis.numbers().is_some());
    let at = at.or_else(|| axis.values.iter().position(|value| *value == selected.value).map(|place| place as f64));
    let drawn: Vec<_> = (0..=curve.rivals.len()).collect();
    let plot = sweep::lines(canvas, inner, curve, figure, &drawn, at, floor);
    if let Some(at) = at {
        plot.mark(canvas, (at, figure.of(&selected.figures)), "●", canvas.theme.accent());
    }
    let mark = if solution.answers.is_empty() { "● comes closest" } else { "● is the answer" };
    let target = if floor.is_some() { ", and ╌╌ is the target" } else { "" };
    format!("{mark}{target}. Enter sets {name} to {}.", words::value(&selected.value))
}
