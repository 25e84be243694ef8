//! Draws a grid of simulated runs, the estimate, the distributions of cost and time, and one run's story.

use ratatui::layout::Rect;

use super::RunsView;
use crate::analysis::simulate::report::PERCENTILES;
use crate::analysis::wording::words;
use crate::base::text::grouped;
use crate::engine::Figure;
use crate::engine::simulation::{Ending, Histogram};
use crate::ui::canvas::{Canvas, go_to, padded, split_bottom, split_left, split_top};
use crate::ui::context::Context;
use crate::ui::jobs::{LiveRuns, Shown};
use crate::ui::widgets::outcome_bar::ENDINGS;
use crate::ui::widgets::plot::{Plot, Scale, Stroke, percent_label};
use crate::ui::wording::MARGIN_POINTS;

pub fn draw(canvas: &mut Canvas, area: Rect, runs: &RunsView, context: &Context) -> String {
    let Some(Shown { value: live, is_stale }) = context.live() else { return "Simulating…".into() };
    let (top, low) = split_top(area, area.height / 2);
    let (grid_area, estimate_area) = split_left(top, area.width * 55 / 100);
    let (story_area, distributions) = split_left(low, area.width * 55 / 100);
    let (cost, time) = split_top(distributions, distributions.height / 2);
    grid(canvas, grid_area, runs, live);
    estimate(canvas, estimate_area, context, live);
    story(canvas, story_area, runs, context);
    distribution(canvas, cost, Figure::Dollars, &live.tally.dollars);
    distribution(canvas, time, Figure::Seconds, &live.tally.seconds);
    if is_stale {
        canvas.fade(area);
        return "Simulating…".into();
    }
    let success = live.tally.success();
    let exact = words::percent(context.solved().figures.success);
    format!(
        "{} runs, drawn event by event from seed {}, give {:.2}% ± {:.2} right. The exact solver, which shares none of that working, gives {exact}.",
        grouped(live.tally.runs()),
        runs.seed,
        100.0 * success.mean,
        MARGIN_POINTS * success.stderr
    )
}

fn grid(canvas: &mut Canvas, area: Rect, runs: &RunsView, live: &LiveRuns) {
    let theme = canvas.theme;
    let inner = padded(canvas.pane(area, "Runs, one by one", false));
    let columns = usize::from(inner.width.div_ceil(2)).max(1);
    let page = (columns * usize::from(inner.height)).max(1);
    let first = runs.run / page * page;
    for (run, ending) in live.endings.iter().enumerate().skip(first).take(page) {
        let (style, glyph) = theme.outcome(*ending);
        let (glyph, style) = if run == runs.run { ("●", theme.selected()) } else { (glyph, style) };
        let row = ((run - first) / columns) as u16;
        let column = 2 * ((run - first) % columns) as u16;
        canvas.line(inner, row).at(column).button(glyph, style, go_to(run));
    }
    let mut writer = canvas.bottom_border(area);
    for (ending, label) in ENDINGS.into_iter().zip(["right", "silent", "stopped"]) {
        let (style, glyph) = theme.outcome(ending);
        writer.put(&format!(" {glyph}"), style).put(&format!(" {label} "), theme.dim());
    }
}

fn estimate(canvas: &mut Canvas, area: Rect, context: &Context, live: &LiveRuns) {
    let theme = canvas.theme;
    let exact = context.solved().figures.success;
    let title = "The estimate";
    let inner = padded(canvas.pane(area, title, false));
    canvas.corner_note(area, title, &format!("╌ exact {}", words::percent(exact)), theme.dim());
    let points: Vec<_> = live.history.iter().map(|(runs, estimate)| ((*runs as f64).log10(), estimate.mean)).collect();
    let from = points.first().map_or(0.0, |point| point.0);
    let to = points.last().map_or(0.0, |point| point.0).max(2.0).ceil();
    let levels = points.iter().map(|point| point.1).chain([(exact - 0.02).max(0.0), (exact + 0.02).min(1.0)]);
    let ticks: Vec<_> = (from.ceil() as u32..=to as u32).map(f64::from).collect();
    let x = Scale { from, to, label: &|power| words::amount(10f64.powf(power)).replace(",000", "k") };
    let plot = Plot::new(canvas, inner, &x, &Scale::around(levels, &percent_label), &ticks, 0);
    plot.line(canvas, &[(from, exact), (to, exact)], Stroke::Dotted("╌", 1), theme.dim());
    plot.line(canvas, &points, Stroke::Heavy, theme.verdict(true));
}

fn distribution(canvas: &mut Canvas, area: Rect, figure: Figure, histogram: &Histogram) {
    let theme = canvas.theme;
    let title = if figure == Figure::Dollars { "Cost" } else { "Time" };
    let inner = padded(canvas.pane(area, title, false));
    let (bars, numbers) = split_bottom(inner, 1);
    let [median, high, highest] = PERCENTILES.map(|(share, _)| words::figure(figure, histogram.quantile(share)));
    let texts = [
        format!("median {median} · 95th {high} · 99th {highest}"),
        format!("50/95/99th {median} {high} {highest}"),
        format!("{median} {high} {highest}"),
    ];
    canvas.line(numbers, 0).put_best(&texts, theme.plain());
    let low = histogram.quantile(0.0);
    let top = histogram.quantile(0.999);
    if top <= low {
        canvas.line(bars, bars.height / 2).put("The same in nearly every run.", theme.dim());
        return;
    }
    canvas.corner_note(
        area,
        title,
        &format!("{} to {}", words::figure(figure, low), words::figure(figure, top)),
        theme.dim(),
    );
    let last = usize::from(bars.width.max(1)) - 1;
    let mut counts = vec![0; last + 1];
    for (value, count) in histogram.filled().filter(|(value, _)| *value <= top) {
        let share = (value - low) / (top - low);
        counts[(share * last as f64).round() as usize] += count;
    }
    let tallest = counts.iter().copied().max().unwrap_or(1).max(1);
    for (column, count) in (0..).zip(counts) {
        let eighths = (count * 8 * u64::from(bars.height)).div_ceil(tallest);
        canvas.vertical_bar(bars, column, 1, eighths as usize, theme.accent());
    }
}

fn story(canvas: &mut Canvas, area: Rect, runs: &RunsView, context: &Context) {
    let theme = canvas.theme;
    let story = context.results.story.of(&runs.job(context.document));
    let title = format!(
        "Run {}{}",
        grouped(runs.run as u64 + 1),
        story.map_or(String::new(), |story| format!(": {}", story.summary()))
    );
    let inner = padded(canvas.pane(area, &title, false));
    let Some(story) = story else { return };
    let first = runs.story_line.min(story.lines.len().saturating_sub(inner.height.into()));
    for (row, (outcome, line)) in (0..inner.height).zip(&story.lines[first..]) {
        let (style, glyph) = outcome.map_or((theme.dim(), " "), |ending| theme.outcome(ending));
        canvas
            .line(inner, row)
            .put(glyph, style)
            .skip(1)
            .put(line, if *outcome == Some(Ending::Success) { theme.plain() } else { style });
    }
    canvas.scrollbar(area, runs.story_line, story.lines.len());
}
