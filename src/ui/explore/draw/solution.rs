//! The value of a key that reaches a target, or ties with a rival, over the curve that it was found on.

use ratatui::layout::Rect;

use super::answer::{self, Answer};
use super::sweep;
use crate::analysis::solve::{self, Goal, Solution};
use crate::analysis::sweep::Sweep;
use crate::analysis::wording::words;
use crate::ui::canvas::Canvas;
use crate::ui::explore::wording::{axis_name, figure_axis_name, figure_name, key_name, requirement};

pub fn draw(canvas: &mut Canvas, area: Rect, goal: &Goal, solution: &Solution, curve: &Sweep, cursor: usize) {
    let axis = &curve.axes[0];
    let (figure, floor) = match goal {
        Goal::Target(target) => (target.figure, Some(target.bound)),
        Goal::Tie(_, by) => (*by, None),
    };
    let inner = answer::pane(canvas, area, &in_words(goal, solution, curve));
    let inner =
        answer::name_axes(canvas, area, inner, &figure_axis_name(figure), &axis_name(axis.key, &curve.own.scenario));

    let selected = solution.answers.get(cursor).unwrap_or(&solution.chosen);
    let at = selected.value.number().filter(|_| axis.numbers().is_some());
    let at = at.or_else(|| axis.values.iter().position(|value| *value == selected.value).map(|place| place as f64));
    let drawn: Vec<_> = (0..=curve.rivals.len()).collect();
    let plot = sweep::lines(canvas, inner, curve, figure, &drawn, at, floor);
    if let Some(at) = at {
        plot.mark(canvas, (at, figure.of(&selected.figures)), "●", canvas.theme.accent());
    }
}

pub fn in_words(goal: &Goal, solution: &Solution, curve: &Sweep) -> Answer {
    let axis = &curve.axes[0];
    let scenario = &curve.own.scenario;
    let name = key_name(axis.key, scenario);
    let rival = curve.rivals.first().map_or("", |rival| &rival.name);
    let (figure, question) = match goal {
        Goal::Target(target) => (target.figure, format!("What {name} gives {}?", requirement(target))),
        Goal::Tie(_, by) => (*by, format!("At what {name} does this design tie with {rival}?")),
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
    Answer { question, text }
}

/// A line about the answer at the `cursor`.
pub fn about(goal: &Goal, solution: &Solution, curve: &Sweep, cursor: usize) -> String {
    let name = key_name(curve.axes[0].key, &curve.own.scenario);
    let selected = solution.answers.get(cursor).unwrap_or(&solution.chosen);
    let mark = if solution.answers.is_empty() { "● comes closest" } else { "● is the answer" };
    let target = if matches!(goal, Goal::Target(_)) { ", and ╌╌ is the target" } else { "" };
    format!("{mark}{target}. Enter sets {name} to {}.", words::value(&selected.value))
}
