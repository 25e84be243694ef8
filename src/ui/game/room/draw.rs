//! Draws the leaderboard beside the plot.

use ratatui::layout::Rect;

use super::standings::Entry;
use super::{RoomView, describe};
use crate::lesson::game::{Totals, whole_dollars};
use crate::ui::canvas::{Canvas, go_to, padded, scrolled, split_bottom, split_left, split_top, width};
use crate::ui::game::debrief::wording::whole_percent;
use crate::ui::game::wording::cents;
use crate::ui::widgets::plot::{Plot, Scale, percent_label};

const BUILT_IN: &str = "◇";
/// The plot names the people down to this rank.
const NAMED_RANKS: usize = 3;
const FIGURE_COLUMNS: u16 = 8;

pub fn draw(canvas: &mut Canvas, area: Rect, room: &RoomView) {
    let theme = canvas.theme;
    if theme.is_picture_only {
        return plot(canvas, area, room);
    }
    let (heading, rest) = split_top(area, 1);
    canvas.line(padded(heading), 0).put(&format!("The room: {}", room.summary()), theme.strong());
    let (panes, foot) = split_bottom(rest, 2);
    let (left, right) = split_left(panes, (panes.width / 2).clamp(44, 56));
    leaderboard(canvas, left, room);
    plot(canvas, right, room);
    if let Some(entry) = room.standings.entries.get(room.cursor) {
        let style = if entry.result.is_ok() { theme.plain() } else { theme.warning() };
        canvas.paragraph(padded(foot), &format!("{}: {}.", entry.name, describe(entry)), style);
    }
}

/// What stands for an entry in the list and in the plot.
fn mark(room: &RoomView, entry: &Entry) -> String {
    let unranked = if entry.is_built_in { BUILT_IN } else { "–" };
    room.standings.rank(entry).map_or(unranked.into(), |rank| rank.to_string())
}

fn leaderboard(canvas: &mut Canvas, area: Rect, room: &RoomView) {
    let theme = canvas.theme;
    let inner = canvas.pane(area, "Leaderboard", true);
    let (heads, list) = split_top(inner, 1);
    let has_cost = inner.width >= 50;
    let figures = FIGURE_COLUMNS * if has_cost { 3 } else { 2 };
    let names = inner.width.saturating_sub(figures + 5);
    let mut writer = canvas.line(heads, 0);
    writer.at(names + 4);
    for head in ["money", "wrong", "a run"] {
        writer.number(head, FIGURE_COLUMNS, theme.dim());
    }
    let entries = &room.standings.entries;
    for (row, place) in scrolled(room.cursor, entries.len(), list.height) {
        let entry = &entries[place];
        let style = match room.standings.rank(entry) {
            Some(1) => theme.verdict(true).bold(),
            Some(_) => theme.strong(),
            None => theme.dim(),
        };
        let mut writer = canvas.item(list, row, place == room.cursor, go_to(place));
        writer.number(&mark(room, entry), 2, style).skip(1);
        writer.cell(&entry.name, names, if place == room.cursor { theme.selected() } else { style });
        let Ok(totals) = &entry.result else {
            writer.number("refused", FIGURE_COLUMNS, theme.warning());
            continue;
        };
        let cost = cents(totals.dollars_per_run());
        for figure in [whole_dollars(totals.money()), whole_percent(totals.wrong_share()), cost] {
            writer.number(&figure, FIGURE_COLUMNS, style);
        }
    }
    canvas.scrollbar(area, room.cursor, entries.len());
    canvas.footnote(area, &format!("{BUILT_IN} a built-in player"));
}

fn plot(canvas: &mut Canvas, area: Rect, room: &RoomView) {
    let theme = canvas.theme;
    let inner = padded(canvas.pane(area, "Wrong answers against cost", false));
    canvas.bottom_border(area).right(" cost of a run ", theme.dim()).put_whole(" lower left is best ", theme.dim());
    let point = |totals: &Totals| (totals.dollars_per_run(), totals.wrong_share());
    let entries = room.standings.entries.iter().enumerate();
    let points: Vec<_> =
        entries.filter_map(|(place, entry)| Some((place, point(entry.result.as_ref().ok()?)))).collect();
    let x = Scale::around(points.iter().map(|(_, (cost, _))| *cost), &cents);
    let y = Scale::around(points.iter().map(|(_, (_, wrong))| *wrong).chain([0.0]), &percent_label);
    let plot = Plot::new(canvas, inner, &x, &y, &[x.from, x.to], 0);

    // Where marks would overlap, the selected game and then the better one has the place. Another is a dot if it can be.
    let (selected, others): (Vec<_>, Vec<_>) = points.into_iter().partition(|(place, _)| *place == room.cursor);
    let mut taken: Vec<Rect> = Vec::new();
    let mut marked = Vec::new();
    for (place, (cost, wrong)) in selected.into_iter().chain(others) {
        let entry = &room.standings.entries[place];
        let (column, row) = plot.cell(cost, wrong);
        let label = mark(room, entry);
        let cells = Rect::new(column.min(plot.area.width.saturating_sub(width(&label))), row, width(&label), 1);
        let with_margin = Rect { x: cells.x.saturating_sub(1), width: cells.width + 2, ..cells };
        let style = match room.standings.rank(entry) {
            _ if place == room.cursor => theme.selected(),
            Some(1) => theme.verdict(true).bold(),
            Some(_) => theme.strong(),
            None => theme.dim(),
        };
        if !taken.iter().any(|other| other.intersects(with_margin)) {
            marked.push((entry, cells));
            canvas.line(plot.area, row).at(cells.x).button(&label, style, go_to(place));
            taken.push(cells);
        } else if !taken.iter().any(|other| other.contains((column, row).into())) {
            canvas.line(plot.area, row).at(column).button(
                if entry.is_built_in { BUILT_IN } else { "•" },
                style,
                go_to(place),
            );
            taken.push(Rect::new(column, row, 1, 1));
        }
    }
    let named =
        marked.into_iter().filter(|(entry, _)| entry.is_built_in || room.standings.rank(entry) <= Some(NAMED_RANKS));
    for (entry, mark) in named {
        name_mark(canvas, plot.area, &entry.name, mark, &mut taken);
    }
}

/// Writes a name to the right of its mark, or else to the left, if it covers nothing there.
fn name_mark(canvas: &mut Canvas, area: Rect, name: &str, mark: Rect, taken: &mut Vec<Rect>) {
    let style = canvas.theme.dim();
    let columns = width(name).saturating_add(2);
    let places = [Some(mark.right()), mark.x.checked_sub(columns)].into_iter().flatten();
    let mut places = places.map(|x| Rect { x, width: columns, ..mark });
    let is_free = |place: &Rect| place.right() <= area.width && !taken.iter().any(|other| other.intersects(*place));
    if let Some(place) = places.find(is_free) {
        canvas.line(area, place.y).at(place.x + 1).put(name, style);
        taken.push(place);
    }
}
