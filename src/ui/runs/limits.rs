//! Draws runs by what they spent and how they ended, with a limit, and what that limit would have done.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::{RunsMode, RunsView};
use crate::analysis::wording::words;
use crate::base::text::plural;
use crate::engine::Figure;
use crate::engine::simulation::Ending;
use crate::measure::replay::wording::{NOT_TOLD, change, effect, in_detail};
use crate::measure::replay::{Bin, LimitKind, RunHistogram, Summary};
use crate::ui::canvas::{Canvas, go_to, padded, split_bottom, split_left, split_top, width};
use crate::ui::context::Context;
use crate::ui::jobs::Shown;
use crate::ui::widgets::answer::fitting_title;
use crate::ui::widgets::plot::{Plot, Scale, Stroke, percent_label};
use crate::ui::widgets::theme::Theme;

/// A heading, the runs with and without the limit, the change, and a border.
const TABLE_ROWS: u16 = 6;
const NAME_COLUMNS: u16 = 10;
const FIGURE_COLUMNS: u16 = 12;

/// The histogram on show, with the limit that was chosen.
#[derive(Clone, Copy)]
struct Picture<'a> {
    histogram: &'a RunHistogram,
    kind: LimitKind,
    /// The last bin that is within the limit.
    place: usize,
}

impl Picture<'_> {
    fn chosen(&self) -> &Bin {
        &self.histogram.bins[self.place]
    }

    fn limit_in_words(&self) -> String {
        let limit = self.chosen().limit;
        if limit.is_finite() { self.kind.amount_in_words(limit) } else { "no limit".into() }
    }

    /// The column at which a bin starts, in an area this wide.
    fn column(&self, place: usize, columns: u16) -> u16 {
        (place * usize::from(columns.saturating_sub(1)) / self.histogram.bins.len()) as u16
    }

    /// The column of the limit.
    fn rule(&self, columns: u16) -> u16 {
        self.column(self.place + 1, columns)
    }
}

pub fn draw(canvas: &mut Canvas, area: Rect, runs: &RunsView, context: &Context) {
    let is_recorded = runs.mode(context.document) == RunsMode::Recorded;
    let job = runs.job(context.document);
    let Some(Shown { value: Some(histogram), is_stale }) = context.results.histogram.shown_for(&job) else { return };
    let kind = histogram.kind;
    let picture = Picture { histogram, kind, place: runs.place(histogram) };
    let (top, low) = split_bottom(area, TABLE_ROWS);
    let has_trade_off = area.width >= 110 && histogram.unlimited().success.is_some();
    let (left, right) = split_left(top, if has_trade_off { area.width * 2 / 3 } else { area.width });

    let noun = if is_recorded { "recorded run" } else { "simulated run" };
    let spent = ["turns", "time", "cost"][kind as usize];
    let counted = plural(histogram.runs, noun);
    let titles = [format!("What would a limit on {spent} do to {counted}?"), format!("Limit the {spent} of {noun}s?")];
    let title = fitting_title(&titles, left);
    let inner = padded(canvas.pane(left, title, false));
    if let Some((name, _)) = context.document.recorded_runs().filter(|_| is_recorded) {
        canvas.corner_note(left, title, name.rsplit(['/', '\\']).next().unwrap_or(name), canvas.theme.dim());
    }
    histograms(canvas, inner, picture);
    if has_trade_off {
        trade_off(canvas, right, picture);
    }
    table(canvas, low, picture, runs.shows_details);
    if is_stale {
        canvas.fade(area);
    }
}

/// What the chosen limit does.
pub fn about(runs: &RunsView, context: &Context) -> String {
    let job = runs.job(context.document);
    let Some(Shown { value: Some(histogram), is_stale: false }) = context.results.histogram.shown_for(&job) else {
        return "Replaying…".into();
    };
    let Bin { limit, limited, .. } = &histogram.bins[runs.place(histogram)];
    if limit.is_infinite() {
        return "No limit is set. Press ← to set one.".into();
    }
    format!("This limit {}. {NOT_TOLD}", effect(histogram.unlimited(), limited))
}

/// The runs that ended in one way.
struct Group {
    name: &'static str,
    name_if_cut: &'static str,
    style: Style,
    /// In each bin.
    counts: Vec<u64>,
}

impl Group {
    /// Those that have any runs.
    fn all(histogram: &RunHistogram, theme: Theme) -> Vec<Self> {
        let group = |name, name_if_cut, style, count: fn(&Bin) -> u64| {
            let counts = histogram.bins.iter().map(count).collect();
            Self { name, name_if_cut, style, counts }
        };
        let groups = [
            group("right", "right, but cut", theme.verdict(true), |bin| bin.passed),
            group("failed", "failed, and cut", theme.verdict(false), |bin| bin.failed),
            group("not scored", "cut", theme.dim(), |bin| bin.unjudged),
        ];
        groups.into_iter().filter(|group| group.tallest() > 0).collect()
    }

    fn tallest(&self) -> u64 {
        self.counts.iter().copied().max().unwrap_or(0)
    }

    /// A heading, with the group's share of the runs on each side of the limit, and the bars under it.
    fn draw(&self, canvas: &mut Canvas, area: Rect, picture: Picture, eighths_per_run: f64) {
        let theme = canvas.theme;
        let cut_style = theme.outcome(Ending::Stopped).0;
        let (heading, bars) = split_top(area, 1);
        for (place, count) in self.counts.iter().enumerate() {
            let is_cut = place > picture.place;
            // The limit has a column of its own.
            let [start, end] = [place, place + 1].map(|place| picture.column(place, area.width) + u16::from(is_cut));
            let eighths = (*count as f64 * eighths_per_run).ceil() as usize;
            canvas.vertical_bar(bars, start, end - start, eighths, if is_cut { cut_style } else { self.style });
        }
        canvas.line(heading, 0).repeat("╌", area.width, theme.faint());
        for row in 0..area.height {
            canvas.line(area, row).at(picture.rule(area.width)).put("┃", theme.accent());
        }
        let (whole, cut) = self.counts.split_at(picture.place + 1);
        let share = |counts: &[u64]| words::percent(counts.iter().sum::<u64>() as f64 / picture.histogram.runs as f64);
        let mut writer = canvas.line(heading, 0);
        if cut.iter().any(|count| *count > 0) {
            writer.right(&format!(" {} {}", share(cut), self.name_if_cut), cut_style.bold());
        }
        writer.put(&format!("{} {} ", share(whole), self.name), self.style.bold());
    }
}

/// One histogram for each way of ending, on one scale.
fn histograms(canvas: &mut Canvas, area: Rect, picture: Picture) {
    let groups = Group::all(picture.histogram, canvas.theme);
    let (mut rest, axis_row) = split_bottom(area, 1);
    // Each group has a heading and a row of bars. The other rows are shared by height, and the first takes those left.
    let spare_rows = rest.height.saturating_sub(2 * groups.len() as u16);
    let stacked: u64 = groups.iter().map(Group::tallest).sum();
    let mut rows: Vec<u16> =
        groups.iter().map(|group| (u64::from(spare_rows) * group.tallest() / stacked) as u16).collect();
    let left_over = spare_rows - rows.iter().sum::<u16>();
    if let Some(first) = rows.first_mut() {
        *first += left_over;
    }
    let scales = groups.iter().zip(&rows).map(|(group, rows)| f64::from(8 * (rows + 1)) / group.tallest() as f64);
    let eighths_per_run = scales.fold(f64::MAX, f64::min);
    for (group, rows) in groups.iter().zip(rows) {
        let (own, below) = split_top(rest, 2 + rows);
        group.draw(canvas, own, picture, eighths_per_run);
        rest = below;
    }
    for place in 0..picture.histogram.bins.len() {
        let [start, end] = [place, place + 1].map(|place| picture.column(place, area.width));
        canvas.target(Rect { x: area.x + start, width: end - start, ..area }, go_to(place));
    }
    axis(canvas, axis_row, picture);
}

/// The amount at every fifth bin, and the limit under its rule.
fn axis(canvas: &mut Canvas, area: Rect, picture: Picture) {
    let theme = canvas.theme;
    let centred = |label: &str, column: u16| {
        let start = column.saturating_sub(width(label) / 2).min(area.width.saturating_sub(width(label)));
        start..start + width(label)
    };
    let label = format!("◂ {} ▸", picture.limit_in_words());
    let taken = centred(&label, picture.rule(area.width));
    canvas.line(area, 0).at(taken.start).put(&label, theme.selected());

    let ends = picture.histogram.bins.iter().map(|bin| bin.limit).filter(|limit| limit.is_finite());
    let mut free = 0;
    for (place, amount) in std::iter::once(0.0).chain(ends).enumerate().step_by(5) {
        let label = if picture.kind == LimitKind::Turns || place == 0 {
            amount.to_string()
        } else {
            picture.kind.amount_in_words(amount)
        };
        let own = centred(&label, picture.column(place, area.width));
        if own.start >= free && (own.end < taken.start || own.start > taken.end) {
            canvas.line(area, 0).at(own.start).put(&label, theme.dim());
            free = own.end + 2;
        }
    }
}

/// Success against the mean cost or time, over all limits.
fn trade_off(canvas: &mut Canvas, area: Rect, picture: Picture) {
    let theme = canvas.theme;
    let unlimited = picture.histogram.unlimited();
    let is_of_time = picture.kind == LimitKind::Seconds || unlimited.dollars.is_none();
    let unit = if is_of_time { Figure::Seconds } else { Figure::Dollars };
    let point = |runs: &Summary| (if is_of_time { runs.seconds } else { runs.dollars }).zip(runs.success);
    let inner = padded(canvas.pane(area, &format!("Success against mean {}", words::label(unit)), false));
    let (Some((most, _)), Some(chosen)) = (point(unlimited), point(&picture.chosen().limited)) else { return };
    let points: Vec<_> = picture.histogram.bins.iter().filter_map(|bin| point(&bin.limited)).collect();
    let x = Scale { from: 0.0, to: most, label: &|amount| words::figure(unit, amount) };
    let y = Scale { from: 0.0, to: 1.0, label: &percent_label };
    let plot = Plot::new(canvas, inner, &x, &y, &[0.0, most / 2.0, most], 0);
    plot.line(canvas, &points, Stroke::Heavy, theme.verdict(true));
    plot.mark(canvas, chosen, "●", theme.accent());
    canvas.bottom_border(area).put(" ● ", theme.accent()).put(&format!("{} ", picture.limit_in_words()), theme.dim());
}

fn table(canvas: &mut Canvas, area: Rect, picture: Picture, shows_details: bool) {
    let theme = canvas.theme;
    let inner = padded(canvas.pane(area, "What the limit would have done", false));
    let (before, after) = (picture.histogram.unlimited(), &picture.chosen().limited);
    for (row, name) in (1..).zip(["no limit".into(), picture.limit_in_words(), "change".into()]) {
        canvas.line(inner, row).put(&name, if row == 2 { theme.accent() } else { theme.dim() });
    }
    let figures = [
        ("right", Figure::Success, before.success, after.success),
        ("mean cost", Figure::Dollars, before.dollars, after.dollars),
        ("mean time", Figure::Seconds, before.seconds, after.seconds),
        ("95th cost", Figure::Dollars, before.p95_dollars, after.p95_dollars),
        ("95th time", Figure::Seconds, before.p95_seconds, after.p95_seconds),
        ("worst cost", Figure::Dollars, before.worst_dollars, after.worst_dollars),
        ("worst time", Figure::Seconds, before.worst_seconds, after.worst_seconds),
    ];
    // A percentile takes a mean's place among the details, since a narrow table has no room for both.
    let left_out = if shows_details { "mean" } else { "95th" };
    let wanted = figures.into_iter().filter(|(name, ..)| !name.starts_with(left_out));
    let known = wanted.filter_map(|(name, unit, before, after)| Some((name, unit, before?, after?)));
    let starts = (NAME_COLUMNS..=inner.width.saturating_sub(FIGURE_COLUMNS)).step_by(FIGURE_COLUMNS.into());
    for (start, (name, unit, before, after)) in starts.zip(known) {
        let change = change(unit, before, after);
        let change_style = if change == "0" { theme.dim() } else { theme.verdict(!unit.is_share()) };
        let cells = [
            (name.into(), theme.dim()),
            (in_detail(unit, before), theme.plain()),
            (in_detail(unit, after), theme.strong()),
            (change, change_style),
        ];
        for (row, (text, style)) in (0..).zip(cells) {
            canvas.line(inner, row).at(start).number(&text, FIGURE_COLUMNS, style);
        }
    }
    if let Some(tightest) = picture.histogram.tightest {
        let limit = picture.kind.amount_in_words(tightest.limit);
        let forms = [
            format!(" On these runs, {limit} is the tightest that loses at most 1 right run in 100 "),
            format!(" {limit} loses at most 1 in 100 "),
        ];
        canvas.bottom_border(area).put_best(&forms, theme.dim());
    }
}
