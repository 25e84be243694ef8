//! Draws how simulated runs end, a grid of them, and one run's story.

use ratatui::layout::Rect;

use super::{RunsView, spread};
use crate::analysis::simulate::story::StoryLine;
use crate::analysis::wording::words;
use crate::base::text::{grouped, plural};
use crate::engine::simulation::Ending;
use crate::ui::canvas::{Canvas, go_to, padded, split_left, split_top, wrap};
use crate::ui::context::Context;
use crate::ui::jobs::{LiveRuns, Shown};
use crate::ui::widgets::answer::{self, fitting_title};
use crate::ui::widgets::brief;
use crate::ui::wording::MARGIN_POINTS;

const QUESTION: &str = "How does a run end?";
const ENDINGS: [(Ending, &str); 3] =
    [(Ending::Success, "right"), (Ending::Silent, "wrong, unnoticed"), (Ending::Stopped, "stopped")];
/// The runs in a row of the grid, and the most rows that it has.
const GRID_SIDE: u16 = 10;
const LEGEND_ROWS: u16 = 4;
/// Beside the marks, the legend stands this far from them.
const LEGEND_GAP: u16 = 3;
const LEGEND_COLUMNS: u16 = 9;

pub fn draw(canvas: &mut Canvas, area: Rect, runs: &RunsView, context: &Context) {
    let Some(Shown { value: live, is_stale }) = context.live() else { return };
    match (runs.shows_details, canvas.theme.is_picture_only) {
        (true, true) => spread::draw(canvas, area, context, live),
        (true, false) => {
            let (left, right) = split_left(area, area.width / 2);
            spread::draw(canvas, left, context, live);
            story(canvas, right, runs, context);
        }
        (false, is_picture_only) => {
            let rest = answer::draw(canvas, area, &[QUESTION], &[&endings_in_words(live)], 1);
            if is_picture_only {
                grid(canvas, rest, runs, live, 1);
            } else {
                // Each run's mark is twice as large where there is room.
                let scale = if rest.width >= 110 && rest.height >= 2 * GRID_SIDE + LEGEND_ROWS + 2 { 2 } else { 1 };
                let (left, right) = split_left(rest, 2 * scale * GRID_SIDE + 3);
                grid(canvas, left, runs, live, scale);
                story(canvas, right, runs, context);
            }
        }
    }
    if is_stale {
        canvas.fade(area);
    }
}

/// Where the selected run went wrong, or among the details how the simulation compares with the exact figure.
pub fn about(runs: &RunsView, context: &Context) -> String {
    let Some(Shown { value: live, is_stale: false }) = context.live() else { return "Simulating…".into() };
    let exact = words::percent(context.solved().figures.success);
    if !runs.shows_details {
        let story = context.results.story.of(&runs.job(context.document));
        return match story.and_then(|story| story.fault()) {
            Some(fault) => format!("Where run {} went wrong: “{fault}”.", grouped(runs.run as u64 + 1)),
            None => format!("A run is one request, played out by chance. The exact share right is {exact}."),
        };
    }
    let success = live.tally.success();
    format!(
        "{} runs, drawn event by event from seed {}, give {:.2}% ± {:.2} right. The exact solver, which shares none of that working, gives {exact}.",
        grouped(live.tally.runs()),
        runs.seed,
        100.0 * success.mean,
        MARGIN_POINTS * success.stderr
    )
}

/// "Of 100,000 simulated runs: 70.5% right; 29.5% wrong, unnoticed."
pub fn endings_in_words(live: &LiveRuns) -> String {
    let share_of = |(ending, name): (Ending, &str)| {
        let share = live.tally.estimates().into_iter().find(|(figure, _)| *figure == ending.figure())?.1.mean;
        (share > 0.0).then(|| format!("{} {name}", words::percent(share)))
    };
    let shares: Vec<_> = ENDINGS.into_iter().filter_map(share_of).collect();
    format!("Of {}: {}.", plural(live.tally.runs(), "simulated run"), shares.join("; "))
}

fn grid(canvas: &mut Canvas, area: Rect, runs: &RunsView, live: &LiveRuns, scale: u16) {
    let theme = canvas.theme;
    let marks_width = 2 * scale * GRID_SIDE;
    let has_legend_beside = area.width >= marks_width + LEGEND_GAP + LEGEND_COLUMNS + 4;
    let legend_rows = if has_legend_beside { 0 } else { LEGEND_ROWS };
    let rows = (area.height.saturating_sub(2 + legend_rows) / scale).clamp(1, GRID_SIDE);
    let page = usize::from(rows * GRID_SIDE);
    let first = runs.run / page * page;
    let last = live.endings.len().clamp(first + 1, first + page);
    let title = format!("Runs {}–{}", grouped(first as u64 + 1), grouped(last as u64));
    let inner = padded(canvas.pane(area, &title, false));
    for (place, (run, ending)) in (0..).zip(live.endings.iter().enumerate().skip(first).take(page)) {
        let (style, glyph) = theme.outcome(*ending);
        let size = usize::from(2 * scale - 1);
        let (mark, style) =
            if run == runs.run { (format!("{:^size$}", "●"), theme.selected()) } else { (glyph.repeat(size), style) };
        canvas.line(inner, place / GRID_SIDE * scale).at(place % GRID_SIDE * 2 * scale).button(
            &mark,
            style,
            go_to(run),
        );
    }
    let (_, legend) = match has_legend_beside {
        true => split_left(inner, marks_width + LEGEND_GAP),
        false => split_top(inner, (rows * scale + 1).min(inner.height.saturating_sub(LEGEND_ROWS)).max(rows)),
    };
    canvas.line(legend, 0).put("●", theme.selected()).put(" chosen", theme.dim());
    for (row, (ending, name)) in (1..).zip(ENDINGS) {
        let (style, glyph) = theme.outcome(ending);
        let name = brief::clauses(name, legend.width.saturating_sub(2));
        canvas.line(legend, row).put(glyph, style).skip(1).put(name, theme.dim());
    }
}

fn story(canvas: &mut Canvas, area: Rect, runs: &RunsView, context: &Context) {
    let theme = canvas.theme;
    let story = context.results.story.of(&runs.job(context.document));
    let run = format!("Run {}", grouped(runs.run as u64 + 1));
    let titles: Vec<_> = story.map(|story| format!("{run}: {}", story.summary())).into_iter().chain([run]).collect();
    let inner = padded(canvas.pane(area, fitting_title(&titles, area), false));
    let Some(story) = story else { return };
    let rows_of = |(_, line): &StoryLine| wrap(line, inner.width.saturating_sub(2));
    let mut rows_to_end = 0;
    let fits = |line: &&StoryLine| {
        rows_to_end += rows_of(line).len();
        rows_to_end <= inner.height.into()
    };
    let on_last_page = story.lines.iter().rev().take_while(fits).count().max(1);
    let last_first = story.lines.len().saturating_sub(on_last_page);
    let mut rest = inner;
    for line in story.lines.iter().skip(runs.story_line.min(last_first)).take(inner.height.into()) {
        let (leans_to, _) = line;
        let (style, glyph) = leans_to.map_or((theme.dim(), " "), |ending| theme.outcome(ending));
        canvas.line(rest, 0).put(glyph, style);
        for text in rows_of(line) {
            canvas
                .line(rest, 0)
                .at(2)
                .put(&text, if *leans_to == Some(Ending::Success) { theme.plain() } else { style });
            rest = split_top(rest, 1).1;
        }
    }
    let mut notes = Vec::from_iter(story.note.map(String::from));
    if last_first > 0 {
        canvas.scrollbar(area, runs.story_line, story.lines.len());
        notes.push(format!("{} in all", plural(story.lines.len() as u64, "event")));
    }
    canvas.footnote(area, &notes.join(" "));
}
