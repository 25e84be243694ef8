//! "A against B", the mode of Compare that two runs bring: the verdict, its interval, the tasks and the costs.

mod interval;
mod tasks;

use ratatui::layout::Rect;
use ratatui::style::Style;

use crate::analysis::wording::words;
use crate::base::text::{grouped, plural, shorten};
use crate::measure::ab::layer::RunsLayer;
use crate::measure::ab::report::{figures, sentences};
use crate::measure::ab::{AbTest, Comparison, Verdict};
use crate::ui::canvas::{Canvas, go_to, padded, split_left, split_top, width};
use crate::ui::compare::CompareView;
use crate::ui::widgets::big_text;
use crate::ui::widgets::theme::Theme;

/// The columns of each run's figures.
const FIGURE_WIDTH: u16 = 9;
/// The rows that the interval takes with its border, and the fewest that the two panes under it do.
const INTERVAL_ROWS: u16 = 5;
const LEAST_LOWER_ROWS: u16 = 8;

/// Each run keeps one colour.
fn run_styles(theme: Theme) -> [Style; 2] {
    [theme.series(5), theme.series(0)]
}

fn verdict_style(theme: Theme, found: &Comparison) -> Style {
    let [a, b] = run_styles(theme);
    match found.verdict() {
        Verdict::ABetter => a,
        Verdict::BBetter => b,
        Verdict::TooClose => theme.plain(),
    }
}

pub fn draw(canvas: &mut Canvas, area: Rect, compare: &CompareView, runs: &RunsLayer) {
    let test = &*runs.test;
    let verdict_rows = match area.height {
        30.. => 10,
        24.. => 8,
        19.. => 6,
        16.. => 3,
        _ => 1,
    };
    let (top, rest) = split_top(area, if canvas.theme.is_picture_only { 4 } else { verdict_rows });
    let is_tight = rest.height < INTERVAL_ROWS + LEAST_LOWER_ROWS;
    let (middle, low) = split_top(rest, if area.height >= 30 { INTERVAL_ROWS + 2 } else { INTERVAL_ROWS });
    verdict(canvas, top, test);
    interval::draw(canvas, middle, test.leading());
    if canvas.theme.is_picture_only {
        if compare.shows_details() {
            costs(canvas, low, test, is_tight)
        } else {
            tasks::draw(canvas, low, test)
        }
        return;
    }
    let (left, right) = split_left(low, low.width - (2 * low.width / 5).max(34).min(low.width / 2));
    tasks::draw(canvas, left, test);
    costs(canvas, right, test, is_tight);
    designs(canvas, right, compare, runs);
}

/// The verdict, for those who cannot see the picture.
pub fn verdict_in_words(test: &AbTest) -> String {
    format!("{}. A is {}, and B is {}.", sentences::headline(test.leading()), test.a.name, test.b.name)
}

/// The verdict in large letters, over the names of the runs.
fn verdict(canvas: &mut Canvas, area: Rect, test: &AbTest) {
    let theme = canvas.theme;
    let style = verdict_style(theme, test.leading());
    let headline = sentences::headline(test.leading());
    let area = if area.height >= 3 { canvas.pane(area, "Is B better than A?", false) } else { area };
    let (large, below) = split_top(area, area.height.saturating_sub(1));
    let margin = u16::from(large.height >= 5);
    let is_large = big_text::sentence(canvas, split_top(padded(large), margin).1, headline, style);
    if !is_large {
        let column = large.width.saturating_sub(width(headline)) / 2;
        canvas.line(large, large.height / 2).at(column).put(headline, style.bold());
    }
    let lead = if large.is_empty() { format!("{headline}.  ") } else { String::new() };
    let longest = usize::from(area.width.saturating_sub(width(&lead) + 18) / 2);
    let [a, b] = [&test.a, &test.b].map(|run| shorten(&run.name, longest));
    let [a_style, b_style] = run_styles(theme);
    let parts = [
        (lead, style.bold()),
        (format!("A  {a}"), a_style.bold()),
        ("  against  ".into(), theme.dim()),
        (format!("B  {b}"), b_style.bold()),
    ];
    let mut writer = canvas.line(below, 0);
    writer.at(area.width.saturating_sub(parts.iter().map(|(text, _)| width(text)).sum()) / 2);
    for (text, style) in &parts {
        writer.put(text, *style);
    }
}

fn costs(canvas: &mut Canvas, area: Rect, test: &AbTest, is_tight: bool) {
    let theme = canvas.theme;
    let inner = padded(canvas.pane(area, "What does each cost?", false));
    let label_width = inner.width.saturating_sub(2 * FIGURE_WIDTH);
    let styles = run_styles(theme);
    let mut writer = canvas.line(inner, 0);
    writer.at(label_width).number("A", FIGURE_WIDTH, styles[0].bold()).number("B", FIGURE_WIDTH, styles[1].bold());
    let mut rows = figures(test);
    if is_tight {
        rows.retain(|(label, _)| *label != "a trial");
    }
    rows.push(("tries", [&test.a, &test.b].map(|run| grouped(run.trials.trials()))));
    let pitch = if usize::from(inner.height) > 2 * rows.len() { 2 } else { 1 };
    for (place, (label, cells)) in (0..).zip(&rows) {
        let is_main = label.ends_with("success");
        let label = match *label {
            "success" => "passes",
            "a trial" => "cost a try",
            "a success" => "cost a pass",
            other => other,
        };
        let mut writer = canvas.line(inner, (1 + place) * pitch);
        writer.cell(label, label_width, if is_main { theme.strong() } else { theme.dim() });
        for (cell, style) in cells.iter().zip(styles) {
            writer.number(cell, FIGURE_WIDTH, if is_main { style.bold() } else { theme.plain() });
        }
    }
    if test.a.dollars.or(test.b.dollars).is_none() {
        let below = split_top(inner, (1 + rows.len() as u16) * pitch).1;
        canvas.paragraph(below, "These results give no costs.", theme.dim());
    }
}

/// What Enter can put on the board, in the pane's bottom border.
fn designs(canvas: &mut Canvas, area: Rect, compare: &CompareView, runs: &RunsLayer) {
    let theme = canvas.theme;
    let mut writer = canvas.bottom_border(area);
    writer.put(if area.width < 34 { " Try " } else { " Enter tries " }, theme.dim());
    for (place, (name, _)) in runs.designs.iter().enumerate() {
        let style = if place == compare.run_cursor { theme.selected() } else { theme.dim() };
        writer.button(&format!(" {name} "), style, go_to(place));
    }
}

/// What the verdict rests on: in everyday words, or among the details in a statistician's.
pub fn about(compare: &CompareView, runs: &RunsLayer) -> String {
    let test = &*runs.test;
    let found = test.leading();
    if compare.run_cursor >= 2 && !compare.shows_details() {
        return "A cascade runs one of the two first, and the other only where a check rejects the answer.".into();
    }
    let mut parts = Vec::new();
    if compare.shows_details() {
        parts.extend([sentences::difference(found), sentences::method(found)]);
        parts.extend(sentences::what_would_settle(test));
    } else {
        if test.overlap.is_some() {
            let (wins, losses) = (plural(found.wins.count, "task"), grouped(found.losses.count));
            parts.push(format!("B does better on {wins}, and A on {losses}."));
        }
        parts.push(sentences::tasks_to_settle(test, ", most likely").unwrap_or_else(|| {
            let by_luck = words::percent(found.p_value);
            format!("If they were equally good, luck would give so large a gap {by_luck} of the time.")
        }));
    }
    let unpaired = test.a.unpaired.count + test.b.unpaired.count;
    if unpaired > 0 && test.overlap.is_some() {
        parts.push(format!("Left out: {} that only one run has.", plural(unpaired, "task")));
    }
    parts.join(" ")
}
