//! Draws how the simulation's estimate settles, and the distributions of cost and time.

use ratatui::layout::Rect;

use crate::analysis::simulate::report::PERCENTILES;
use crate::analysis::wording::words;
use crate::engine::Figure;
use crate::engine::simulation::Histogram;
use crate::ui::canvas::{Canvas, padded, split_bottom, split_top};
use crate::ui::context::Context;
use crate::ui::jobs::LiveRuns;
use crate::ui::widgets::plot::{Plot, Scale, Stroke, percent_label};

pub fn draw(canvas: &mut Canvas, area: Rect, context: &Context, live: &LiveRuns) {
    let (top, low) = split_top(area, area.height * 45 / 100);
    let (cost, time) = split_top(low, low.height / 2);
    estimate(canvas, top, context, live);
    distribution(canvas, cost, Figure::Dollars, &live.tally.dollars);
    distribution(canvas, time, Figure::Seconds, &live.tally.seconds);
}

fn estimate(canvas: &mut Canvas, area: Rect, context: &Context, live: &LiveRuns) {
    let theme = canvas.theme;
    let exact = context.solved().figures.success;
    let title = "Share right, as runs add up";
    let inner = padded(canvas.pane(area, title, false));
    canvas.footnote(area, &format!("╌ the exact {}", words::percent(exact)));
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
    let title = if figure == Figure::Dollars { "Cost of a run" } else { "Time of a run" };
    let inner = padded(canvas.pane(area, title, false));
    let (bars, numbers) = split_bottom(inner, 1);
    let [median, high, highest] = PERCENTILES.map(|(share, _)| words::figure(figure, histogram.quantile(share)));
    let texts = [
        format!("half within {median}, 95% within {high}, 99% within {highest}"),
        format!("half ≤{median}, 95% ≤{high}, 99% ≤{highest}"),
        format!("half ≤{median}, 95% ≤{high}"),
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
