//! Draws each day's wrong answers, over what the player had seen of them.

use ratatui::layout::Rect;

use super::DebriefView;
use super::wording::{self, whole_percent, wrong_among_read};
use crate::base::text::grouped;
use crate::engine::simulation::Ending;
use crate::lesson::game::{Count, Move, Outcome, WeekTruth, whole_dollars};
use crate::ui::canvas::{Canvas, padded, split_bottom, split_left};
use crate::ui::game::wording::cents;
use crate::ui::widgets::answer;

const TITLE: &str = "Wrong answers, day by day";
/// The rows under the chart: the moves, the weeks' names, and the table.
const ROWS_BELOW: u16 = 8;

/// Where the weeks and their days stand.
#[derive(Clone, Copy)]
struct Columns {
    labels: u16,
    day: u16,
    week: u16,
    days_in_week: usize,
}

impl Columns {
    fn of(area: Rect, view: &DebriefView) -> Self {
        let weeks = view.debrief.weeks.len().max(1);
        let days_in_week = (view.debrief.days.len() / weeks).max(1);
        let labels = if area.width >= 60 { 12 } else { 6 };
        let week = area.width.saturating_sub(labels) / weeks as u16;
        Self { labels, week, day: (week.saturating_sub(1) / days_in_week as u16).max(1), days_in_week }
    }

    fn of_week(self, week: usize) -> u16 {
        self.labels + week as u16 * self.week
    }

    fn of_day(self, day: usize) -> u16 {
        self.of_week(day / self.days_in_week) + (day % self.days_in_week) as u16 * self.day
    }
}

pub fn draw(canvas: &mut Canvas, area: Rect, view: &DebriefView) {
    let theme = canvas.theme;
    let [truth, seen] = wording::truth(view);
    let area = match theme.is_picture_only {
        true => area,
        false => answer::draw(canvas, area, &["What really happened?"], &[&truth, &seen], 2),
    };
    let inner = padded(canvas.pane(area, TITLE, false));
    let columns = Columns::of(inner, view);
    let (chart, below) = split_bottom(inner, ROWS_BELOW);
    bars(canvas, chart, view, columns);
    moves(canvas, below, view, columns);
    table(canvas, below, view, columns);

    let mut legend = canvas.bottom_border(area);
    legend.put(" ▆", theme.outcome(Ending::Silent).0).put(" the truth ", theme.dim());
    legend.put(" ▁", theme.accent()).put(" complaints ", theme.dim());
    if !readings(view).is_empty() {
        legend.put(" ●", theme.accent()).put_best(&[" runs that you read, with the interval ", " read "], theme.dim());
    }
}

/// The day of each reading, and how many of its runs were wrong.
fn readings(view: &DebriefView) -> Vec<(usize, Count)> {
    let turns = view.game.turns().iter();
    let readings = turns.filter_map(|turn| match &turn.outcome {
        Outcome::Read(reading) => Some((turn.day as usize, reading.tally.wrong)),
        _ => None,
    });
    readings.collect()
}

fn bars(canvas: &mut Canvas, area: Rect, view: &DebriefView, columns: Columns) {
    let theme = canvas.theme;
    let debrief = &view.debrief;
    let readings = readings(view);
    let shares =
        debrief.days.iter().map(|day| day.wrong_share()).chain(readings.iter().map(|(_, wrong)| wrong.interval()[1]));
    let top = (10.0 * shares.fold(0.1, f64::max)).ceil() / 10.0;
    let rows = f64::from(area.height);
    let row_of = |share: f64| area.height.saturating_sub(1).saturating_sub((share / top * rows) as u16);

    let (axis, _) = split_left(area, columns.labels.saturating_sub(1));
    for row in 0..area.height {
        canvas.line(axis, row).right("│", theme.faint());
    }
    for share in [0.0, top] {
        canvas.line(axis, row_of(share)).right("┤", theme.faint()).right(&whole_percent(share), theme.dim());
    }

    let eighths = |share: f64| (share / top * rows * 8.0).ceil() as usize;
    let thickness = if columns.day > 1 { columns.day - 1 } else { 1 };
    for (place, week) in debrief.weeks.iter().enumerate() {
        let complained = f64::from(week.seen.complaints) / f64::from(week.truth.requests);
        // After the week's last day.
        let column = columns.of_week(place) + columns.day * columns.days_in_week as u16;
        canvas.vertical_bar(area, column, 1, eighths(complained), theme.accent());
    }
    for (day, totals) in debrief.days.iter().enumerate() {
        let style = theme.outcome(Ending::Silent).0;
        canvas.vertical_bar(area, columns.of_day(day), thickness, eighths(totals.wrong_share()), style);
    }
    for (day, wrong) in readings {
        let [low, high] = wrong.interval();
        // Beside the day's bar, or over it where the bars touch.
        let column = columns.of_day(day) + columns.day - 1;
        for row in row_of(high)..=row_of(low) {
            let glyph = if row == row_of(wrong.share()) { "●" } else { "│" };
            canvas.line(area, row).at(column).put(glyph, theme.accent());
        }
    }
}

/// Under each day, the move that took it.
fn moves(canvas: &mut Canvas, area: Rect, view: &DebriefView, columns: Columns) {
    let theme = canvas.theme;
    canvas.line(area, 0).put_whole(if columns.labels > 6 { "your moves" } else { "moves" }, theme.dim());
    for day in 0..view.debrief.days.len() {
        canvas.line(area, 0).at(columns.of_day(day)).put("·", theme.faint());
    }
    for turn in view.game.turns() {
        let (word, key) = match turn.played {
            Move::Read => ("read", "r"),
            Move::TestJudge => ("test", "j"),
            Move::Trial(_) => ("trial", "t"),
            Move::Fix(_) => ("fix", "f"),
            Move::Ship(_) => ("ship", "s"),
            Move::EndWeek => continue,
        };
        let room = columns.day * turn.played.days() as u16;
        let label = if word.len() < room.into() { word } else { key };
        canvas
            .line(area, 0)
            .at(columns.of_day(turn.day as usize))
            .put(&format!("{label:<0$}", usize::from(room)), theme.strong());
    }
}

fn table(canvas: &mut Canvas, area: Rect, view: &DebriefView, columns: Columns) {
    let theme = canvas.theme;
    let is_wide = columns.labels > 6;
    let seen = theme.accent().not_bold();
    let wrong = |week: &WeekTruth| match is_wide {
        true => format!("{} ({})", grouped(week.truth.wrong.into()), whole_percent(week.truth.wrong_share())),
        false => grouped(week.truth.wrong.into()),
    };
    let read = |week: &WeekTruth| match (wrong_among_read(week), is_wide) {
        (Some(count), true) => format!("{count} wrong"),
        (Some(count), false) => count.replace(" of ", "/"),
        (None, _) => "none".into(),
    };
    type WeekText<'a> = &'a dyn Fn(&WeekTruth) -> String;
    let rows: [([&str; 2], _, WeekText); 6] = [
        (["completed", "done"], seen, &|week| whole_percent(week.seen.completed)),
        (["cost a run", "cost"], seen, &|week| cents(week.seen.dollars_per_run)),
        (["complaints", "compl"], seen, &|week| grouped(week.seen.complaints.into())),
        (["runs read", "read"], seen, &read),
        (["truly wrong", "wrong"], theme.outcome(Ending::Silent).0.bold(), &wrong),
        (["money", "money"], theme.strong(), &|week| whole_dollars(week.truth.money())),
    ];
    for (row, (labels, ..)) in (2..).zip(&rows) {
        canvas.line(area, row).put(labels[usize::from(!is_wide)], theme.dim());
    }
    for (place, week) in view.debrief.weeks.iter().enumerate() {
        let left = columns.of_week(place);
        canvas.line(area, 1).at(left).put(&format!("Week {}", place + 1), theme.strong());
        for (row, (_, style, text)) in (2..).zip(&rows) {
            canvas.line(area, row).at(left).cell(&text(week), columns.week.saturating_sub(1), *style);
        }
    }
}
