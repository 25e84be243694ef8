//! The difference and its interval, drawn against zero.

use ratatui::layout::Rect;

use super::{run_styles, verdict_style};
use crate::base::stats::COVERAGE;
use crate::measure::ab::report::sentences;
use crate::measure::ab::{Comparison, Metric};
use crate::ui::canvas::{Canvas, padded, split_top, width};

/// The axis reaches this much further than the interval, which leaves room for the ends' labels.
const REACH: f64 = 1.3;

pub fn draw(canvas: &mut Canvas, area: Rect, found: &Comparison) {
    let theme = canvas.theme;
    let title =
        if found.metric == Metric::Score { "B's lead, in mean score" } else { "B's lead, in passes per 100 tasks" };
    let inner = padded(canvas.pane(area, title, false));
    let inner = split_top(inner, inner.height.saturating_sub(3) / 2).1;
    let [least, most] = found.interval.map(|end| sentences::signed(found.metric, end));
    let note = match found.interval.iter().all(|end| end.is_finite()) {
        true => format!("Likely {least} to {most}, with {:.0}% confidence", 100.0 * COVERAGE),
        false => "Too little data for a likely range".into(),
    };
    canvas.footnote(area, &note);

    let zero = inner.width / 2;
    let reach = REACH * found.interval[0].abs().max(found.interval[1].abs());
    // Only 0 itself is drawn on the line, so an interval crosses it exactly where the verdict says so.
    let column_of = |difference: f64| {
        let columns = (difference.abs() / reach * f64::from(zero)).ceil() as u16;
        if difference < 0.0 { zero.saturating_sub(columns) } else { zero + columns }
    };
    let [low, high] = found.interval.map(column_of);
    let [low_label, high_label] = found.interval.map(|end| sentences::signed(found.metric, end));
    let style = verdict_style(theme, found).bold();
    let estimate = column_of(found.difference);

    let label = sentences::signed(found.metric, found.difference);
    let mut above = canvas.line(inner, 0);
    above.at(zero).put("│", theme.strong());
    above.at(estimate.saturating_sub(width(&label) / 2)).put(&label, style);

    let mut axis = canvas.line(inner, 1);
    axis.repeat("─", inner.width, theme.faint());
    axis.at(low).repeat("━", high - low + 1, style);
    // An end's label is left out where it would run into the line at 0.
    for (start, label) in [(low.saturating_sub(width(&low_label) + 2), low_label), (high + 1, high_label)] {
        if !(start..start + width(&label) + 2).contains(&zero) {
            axis.at(start).put_whole(&format!(" {label} "), theme.plain());
        }
    }
    axis.at(low).put("┣", style).at(high).put("┫", style);
    axis.at(zero).put(if (low..=high).contains(&zero) { "┿" } else { "┼" }, theme.strong());
    axis.at(estimate).put("●", style);

    let [a_style, b_style] = run_styles(theme);
    let mut below = canvas.line(inner, 2);
    below.put("◂ A is better", a_style).right("B is better ▸", b_style);
    below.at(zero).put("0", theme.strong());
}
