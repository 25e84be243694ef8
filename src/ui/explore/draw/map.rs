//! Who wins, over two keys.

use std::cmp::Reverse;

use ratatui::layout::Rect;

use super::answer::{self, Answer};
use crate::analysis::sweep::Sweep;
use crate::analysis::wording::words;
use crate::base::text::join_list;
use crate::engine::Figure;
use crate::ui::canvas::{Canvas, go_to, padded, split_bottom, split_left, split_top, width};
use crate::ui::explore::wording::{axis_name, figure_name, key_name, ranking_note};
use crate::ui::widgets::badge::badge;
use crate::ui::widgets::theme::Palette;

const LEGEND_WIDTH: u16 = 24;
/// In a narrower pane, the legend goes under the map.
const LEAST_WIDTH_FOR_LEGEND_BESIDE: u16 = 56;
/// The most columns and rows that one point of the map takes.
const WIDEST_TILE: usize = 12;
const TALLEST_TILE: usize = 3;

/// Where the points of a map go. A point is given by its place on each axis: across, then up.
struct MapGrid {
    /// The columns kept for the labels at the left.
    gutter: u16,
    tile_width: usize,
    tile_height: usize,
    /// The places on the first axis that are shown, from the left.
    xs: Vec<usize>,
    /// The places on the second axis that are shown, from the bottom.
    ys: Vec<usize>,
    selected: Option<(usize, usize)>,
    /// The point that is nearest to the board.
    present: Option<(usize, usize)>,
}

impl MapGrid {
    fn new(area: Rect, sweep: &Sweep, cursor: Option<usize>) -> Self {
        let across = &sweep.axes[0];
        let up = &sweep.axes[1];
        let gutter = up.values.iter().map(|value| width(&words::value(value))).max().unwrap_or(0) + 1;
        let columns = usize::from(area.width.saturating_sub(gutter)).max(1);
        let rows = usize::from(area.height.saturating_sub(2)).max(1);
        let present = across.present(&sweep.own.scenario).zip(up.present(&sweep.own.scenario));
        let selected = cursor.map(|point| (point / up.values.len(), point % up.values.len()));
        let xs = shown_places(across.values.len(), columns, [selected, present].map(|at| at.map(|(x, _)| x)));
        let ys = shown_places(up.values.len(), rows, [selected, present].map(|at| at.map(|(_, y)| y)));
        let tile_width = (columns / across.values.len()).clamp(1, WIDEST_TILE);
        let tile_height = if cursor.is_some() { (rows / ys.len()).min(TALLEST_TILE) } else { 1 };
        Self { gutter, tile_width, tile_height, xs, ys, selected, present }
    }

    fn rows(&self) -> usize {
        self.ys.len() * self.tile_height
    }
}

/// Which of `count` values to show in `room` cells. Where values must share a cell, it shows one of the `favoured`
/// if it has one, and otherwise its first. The last cell shows the last value.
fn shown_places(count: usize, room: usize, favoured: [Option<usize>; 2]) -> Vec<usize> {
    let cells = count.min(room);
    let place_for = |cell: usize| {
        let share = cell * count / cells..(cell + 1) * count / cells;
        let usual = if cell + 1 == cells { count - 1 } else { share.start };
        favoured.into_iter().flatten().find(|place| share.contains(place)).unwrap_or(usual)
    };
    (0..cells).map(place_for).collect()
}

/// Draws the map, with the first key across and the second up.
pub fn draw(canvas: &mut Canvas, area: Rect, sweep: &Sweep, by: Figure, cursor: usize) {
    let [across, up] = [0, 1].map(|axis| axis_name(sweep.axes[axis].key, &sweep.own.scenario));
    let winners = winners(sweep, by);
    let inner = answer::pane(canvas, area, &in_words(sweep, by));
    let (left, list, list_width) = if inner.width >= LEAST_WIDTH_FOR_LEGEND_BESIDE {
        let (left, right) = split_left(inner, inner.width - LEGEND_WIDTH + 2);
        (left, right, right.width)
    } else {
        let (top, low) = split_bottom(inner, (winners.len().div_ceil(2) as u16).min(inner.height / 3));
        (top, low, low.width / 2)
    };
    let grid = map(canvas, left, sweep, by, Some(cursor), [&across, &up]);
    if list_width == list.width {
        let style = canvas.theme.dim();
        canvas.line(list, 0).right("share of the map", style);
        legend(canvas, split_top(list, 1).1, sweep, &winners);
    } else {
        for (column, half) in (0..).zip(winners.chunks(winners.len().div_ceil(2))) {
            names(canvas, Rect { x: list.x + column * list_width, width: list_width, ..list }, sweep, half);
        }
    }
    note_on_star(canvas, area, &grid);
}

pub fn in_words(sweep: &Sweep, by: Figure) -> Answer {
    let winners = winners(sweep, by);
    let (leader, percent) = winners[0];
    let extent = if winners.len() == 1 { "all".into() } else { format!("{percent}%") };
    let text = format!("{} has the best {} on {extent} of this map.", sweep.rivals[leader].name, figure_name(by));
    Answer { question: "Which strategy wins where?".into(), text }
}

/// The map that `sweep` prints, under the keys' names as they were typed.
pub fn printed(canvas: &mut Canvas, area: Rect, sweep: &Sweep, by: Figure) {
    let (left, right) = split_left(area, area.width.saturating_sub(LEGEND_WIDTH));
    let inner = padded(canvas.pane(left, &format!("Who wins, by {}", words::label(by)), false));
    let grid = map(canvas, inner, sweep, by, None, [&sweep.axes[0].name, &sweep.axes[1].name]);
    let list = padded(canvas.pane(right, "Share of the map", false));
    legend(canvas, list, sweep, &winners(sweep, by));
    note_on_star(canvas, right, &grid);
}

/// Draws the tiles and both axes.
fn map(
    canvas: &mut Canvas,
    area: Rect,
    sweep: &Sweep,
    by: Figure,
    cursor: Option<usize>,
    [across, up]: [&str; 2],
) -> MapGrid {
    let style = canvas.theme.dim();
    canvas.line(area, 0).put(&format!("↑ {up}"), style);
    let (_, body) = split_top(area, 1);
    let grid = MapGrid::new(body, sweep, cursor);
    tiles(canvas, body, sweep, by, &grid);
    bottom_axis(canvas, body, sweep, &grid, across);
    grid
}

fn note_on_star(canvas: &mut Canvas, pane: Rect, grid: &MapGrid) {
    let is_in_brackets = grid.present == grid.selected && grid.tile_width >= 3;
    if grid.present.is_some() && !is_in_brackets && grid.tile_width >= 2 {
        let style = canvas.theme.dim();
        canvas.bottom_border(pane).put(" * nearest to now ", style);
    }
}

fn tiles(canvas: &mut Canvas, area: Rect, sweep: &Sweep, by: Figure, grid: &MapGrid) {
    let theme = canvas.theme;
    let up = &sweep.axes[1];
    for row in 0..grid.rows() {
        let y = grid.ys[grid.ys.len() - 1 - row / grid.tile_height];
        let is_middle = row % grid.tile_height == grid.tile_height / 2;
        let label = if is_middle { words::value(&up.values[y]) } else { String::new() };
        let mut writer = canvas.line(area, row as u16);
        writer.number(&label, grid.gutter - 1, theme.dim()).at(grid.gutter);
        for &x in &grid.xs {
            let point = x * up.values.len() + y;
            let winner = sweep.winner(point, by);
            let (letter, color) = badge(&sweep.rivals[winner], winner);
            let is_selected = grid.selected == Some((x, y));
            let text = if !is_middle {
                String::new()
            } else if is_selected && grid.tile_width >= 3 {
                format!("[{letter}]")
            } else if grid.present == Some((x, y)) && grid.tile_width >= 2 {
                format!("{letter}*")
            } else {
                letter
            };
            // In colour, every tile but the selected one is filled. Without colour, only that one is.
            let is_filled = grid.selected.is_some() && is_selected == (theme.palette == Palette::Mono);
            let style = if is_filled { theme.series(color).reversed() } else { theme.series(color).bold() };
            writer.button(&format!("{text:^0$}", grid.tile_width), style, go_to(point));
        }
    }
}

/// Writes the first key's values under the map, and its name under those.
fn bottom_axis(canvas: &mut Canvas, area: Rect, sweep: &Sweep, grid: &MapGrid, name: &str) {
    let theme = canvas.theme;
    let across = &sweep.axes[0];
    let row = grid.rows() as u16;
    let mut writer = canvas.line(area, row);
    let mut first_free = 0;
    for (tile, x) in grid.xs.iter().enumerate() {
        let label = words::value(&across.values[*x]);
        let middle = grid.gutter + (tile * grid.tile_width + grid.tile_width / 2) as u16;
        let column = middle.saturating_sub(width(&label) / 2);
        if column >= first_free {
            writer.at(column).put_whole(&label, theme.dim());
            first_free = column + width(&label) + 2;
        }
    }
    let map_width = grid.gutter + (grid.xs.len() * grid.tile_width) as u16;
    let (under_map, _) = split_left(area, map_width.max(30).max(width(name) + 2));
    canvas.line(under_map, row + 1).right(&format!("{name} →"), theme.dim());
}

/// Each rival that wins somewhere, with its percentage of the map, the largest first.
fn winners(sweep: &Sweep, by: Figure) -> Vec<(usize, usize)> {
    let mut wins = vec![0; sweep.rivals.len()];
    for point in 0..sweep.points() {
        wins[sweep.winner(point, by)] += 1;
    }
    let mut winners: Vec<_> = (0..wins.len()).filter(|&rival| wins[rival] > 0).collect();
    winners.sort_by_key(|&rival| Reverse(wins[rival]));
    let percent = |rival: usize| ((100 * wins[rival] + sweep.points() / 2) / sweep.points()).max(1);
    winners.into_iter().map(|rival| (rival, percent(rival))).collect()
}

/// Each winner's letter and name.
fn names(canvas: &mut Canvas, area: Rect, sweep: &Sweep, winners: &[(usize, usize)]) {
    let theme = canvas.theme;
    for (row, &(rival, _)) in (0..).zip(winners) {
        let (letter, color) = badge(&sweep.rivals[rival], rival);
        canvas
            .line(area, row)
            .cell(&letter, 2, theme.series(color).bold())
            .put(&sweep.rivals[rival].name, theme.plain());
    }
}

/// The same, with each one's share of the map.
fn legend(canvas: &mut Canvas, area: Rect, sweep: &Sweep, winners: &[(usize, usize)]) {
    let style = canvas.theme.dim();
    let mut name_width = area.width;
    for (row, (_, percent)) in (0..).zip(winners) {
        name_width = name_width.min(canvas.line(area, row).right(&format!(" {percent}%"), style).room());
    }
    names(canvas, Rect { width: name_width, ..area }, sweep, winners);
}

/// A line about the selected point.
pub fn about(sweep: &Sweep, by: Figure, point: usize) -> String {
    let settings: Vec<_> = sweep
        .values(point)
        .map(|(axis, value)| format!("{} {}", key_name(axis.key, &sweep.own.scenario), words::value(value)))
        .collect();
    let winner = sweep.winner(point, by);
    format!(
        "At {}, {} wins, with a {} of {}.{}",
        join_list(settings, "and"),
        sweep.rivals[winner].name,
        figure_name(by),
        words::figure_of(by, &sweep.rival_figures(point)[winner]),
        ranking_note(by)
    )
}
