//! Simulated requests on the diagram, and under it the three counts and the latest event.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::paint::Spot;
use crate::engine::simulation::Ending;
use crate::ui::board::flow::{FlowMoment, RequestEvent};
use crate::ui::canvas::{Canvas, split_top, width};
use crate::ui::context::Context;
use crate::ui::jobs::{EventKind, TimelineEvent};
use crate::ui::widgets::theme::Theme;

const COUNTS: [(Ending, &str); 3] =
    [(Ending::Success, "right"), (Ending::Silent, "wrong"), (Ending::Stopped, "stopped")];
/// The columns before a count's bar.
const COUNT_COLUMNS: u16 = 13;
/// The columns in which the three counts and "100 of 100" fit on one line.
const COLUMNS_FOR_COUNTS_AND_TOTAL: u16 = 46;

/// The rows that the counts and the news take, in a pane with this many.
pub fn rows(pane_rows: u16) -> u16 {
    match pane_rows {
        0..5 => 1,
        5..14 => 2,
        _ => 4,
    }
}

pub fn draw_counts(canvas: &mut Canvas, area: Rect, context: &Context, moment: &FlowMoment) {
    let theme = canvas.theme;
    let (event_row, counts) = split_top(area, u16::from(area.height > 1));
    let arrived = format!(" {} of {}", moment.endings.len(), moment.requests);
    let is_beside_counts = counts.height < 3 && area.width >= COLUMNS_FOR_COUNTS_AND_TOTAL;
    if is_beside_counts {
        canvas.line(counts, 0).right(&arrived, theme.dim());
    }
    let mut writer = canvas.line(event_row, 0);
    if !is_beside_counts {
        writer.right(&arrived, theme.dim());
    }
    writer.put(&latest_event(context, moment, writer.room()), theme.plain());
    if counts.height < 3 {
        let mut writer = canvas.line(counts, 0);
        for (ending, name) in COUNTS {
            writer.put(&format!("{} {name}", moment.count(ending)), theme.outcome(ending).0.bold()).skip(3);
        }
        return;
    }
    for (row, (ending, name)) in (0..).zip(COUNTS) {
        let (style, glyph) = theme.outcome(ending);
        let mut writer = canvas.line(counts, row);
        writer.cell(name, COUNT_COLUMNS - 5, style).number(&moment.count(ending).to_string(), 4, style.bold()).skip(1);
        writer.repeat(glyph, bar_length(counts, moment, ending), style);
    }
}

fn bar_length(counts: Rect, moment: &FlowMoment, ending: Ending) -> u16 {
    let columns = usize::from(counts.width.saturating_sub(COUNT_COLUMNS)).min(moment.requests);
    (moment.count(ending) * columns).div_ceil(moment.requests.max(1)) as u16
}

/// Where the event happens is said only if that fits in the columns.
fn latest_event(context: &Context, moment: &FlowMoment, columns: u16) -> String {
    if moment.is_over() {
        return "A sample strays a little from the exact figures.".into();
    }
    let Some(RequestEvent { number, event }) = &moment.latest_event else {
        return "Simulated requests are setting out.".into();
    };
    let link = context.solved().name_of(event.at);
    let check = if event.is_at_final_gate { "the final gate".into() } else { format!("the check after {link}") };
    let (what, place) = match event.kind {
        EventKind::Passes => ("passes", format!(" {link}")),
        EventKind::Slips => ("slips", format!(" at {link}")),
        EventKind::Fails => ("gets no answer", format!(" from {link}")),
        EventKind::RunsOutOfTurns => ("runs out of turns", format!(" at {link}")),
        EventKind::Caught => ("is caught", format!(" by {check}")),
        EventKind::FalseAlarm => ("is wrongly rejected", format!(" by {check}")),
        EventKind::Missed => ("has its error missed", format!(" by {check}")),
        EventKind::Outvoted => ("is put right by a vote", format!(" at {link}")),
        EventKind::GoesAgain => ("goes round again", format!(" from {link}")),
        EventKind::GoesToHuman => ("goes to a human", format!(" at {link}")),
        EventKind::Ends(Ending::Success) => ("comes out right", String::new()),
        EventKind::Ends(Ending::Silent) => ("comes out wrong, unnoticed", String::new()),
        EventKind::Ends(Ending::Stopped) => ("falls out with no answer", String::new()),
    };
    let whole = format!("Request {number} {what}{place}.");
    if width(&whole) <= columns { whole } else { format!("Request {number} {what}.") }
}

/// A request's sign, the word beside it, and its colour.
fn marker(theme: Theme, event: TimelineEvent) -> (&'static str, &'static str, Style) {
    let carried = if event.is_wrong { Ending::Silent } else { Ending::Success };
    let sign_of = |ending| if ending == Ending::Success { "●" } else { "✗" };
    let (sign, word, ending) = match event.kind {
        EventKind::Passes => (sign_of(carried), "", carried),
        EventKind::Slips => ("✗", "slips", Ending::Silent),
        EventKind::Missed => ("✗", "missed", Ending::Silent),
        EventKind::Outvoted => (sign_of(carried), "outvoted", carried),
        EventKind::GoesToHuman => (sign_of(carried), "human", carried),
        EventKind::Fails => ("!", "fails", Ending::Stopped),
        EventKind::RunsOutOfTurns => ("!", "no turns", Ending::Stopped),
        EventKind::Caught => ("◆", "caught", Ending::Stopped),
        EventKind::FalseAlarm => ("◆", "false alarm", Ending::Stopped),
        EventKind::GoesAgain => ("↺", "again", Ending::Stopped),
        EventKind::Ends(Ending::Stopped) => ("▼", "", Ending::Stopped),
        EventKind::Ends(ending) => (sign_of(ending), "", ending),
    };
    (sign, word, theme.outcome(ending).0.bold().reversed())
}

/// The stretch of the diagram that a request crosses during an event.
struct Track {
    from: f64,
    to: f64,
    row: u16,
    /// A link that is only a figure has room for only a sign.
    is_tight: bool,
}

/// `None` if the event's link was left out of the diagram.
fn track(spots: &[Spot], event: TimelineEvent, shared_steps: u32) -> Option<Track> {
    let link_id = event.at.link_id;
    spots.iter().find_map(|spot| {
        let place = match spot.at {
            None if event.is_at_final_gate => 0,
            Some(at) if !event.is_at_final_gate && at.link_id.role == link_id.role => {
                let is_on_path = at.path == event.at.path || link_id.step < shared_steps;
                link_id.step.checked_sub(at.link_id.step).filter(|place| is_on_path && *place < spot.steps)?
            }
            _ => return None,
        };
        let each = f64::from(spot.area.width) / f64::from(spot.steps);
        let from = f64::from(spot.area.x) + each * f64::from(place);
        Some(Track { from, to: from + each, row: spot.area.y, is_tight: spot.area.height == 1 && spot.area.width < 12 })
    })
}

/// Draws the requests on the diagram. One that has ended drops to its count, at the pane's foot.
pub fn draw_requests(canvas: &mut Canvas, pane: Rect, spots: &[Spot], context: &Context, moment: &FlowMoment) {
    let mix = |from: f64, to: f64| from + (to - from) * moment.progress;
    let mut in_flight: Vec<_> = moment.in_flight.iter().collect();
    // Where two meet, the one to which something is happening is on top.
    in_flight.sort_by_key(|request| request.event.kind != EventKind::Passes);
    for &RequestEvent { event, .. } in in_flight {
        let Some(track) = track(spots, event, context.solved().shared_steps) else { continue };
        let Track { from, to, .. } = track;
        let row = f64::from(track.row);
        let (x, y) = match event.kind {
            EventKind::Passes | EventKind::Slips => (mix(from, to), row),
            EventKind::GoesAgain => (mix(to, from), row),
            EventKind::Fails | EventKind::RunsOutOfTurns => ((from + to) / 2.0, row),
            EventKind::Ends(ending) if rows(pane.height) > 2 => {
                let below = COUNTS.iter().rev().position(|(own, _)| *own == ending).unwrap_or(0) as u16;
                let tip = pane.x + COUNT_COLUMNS + bar_length(pane, moment, ending);
                (mix(to, tip.into()), mix(row, (pane.bottom() - 1 - below).into()))
            }
            EventKind::Ends(_) => (to, mix(row, (pane.bottom() - 1).into())),
            _ => (to, row),
        };
        let (sign, word, style) = marker(canvas.theme, event);
        let text = match word {
            _ if track.is_tight => sign.into(),
            "" => format!(" {sign} "),
            _ => format!(" {sign} {word} "),
        };
        let centred = (x.round() as u16).saturating_sub(pane.x + width(&text) / 2);
        let column = centred.min(pane.width.saturating_sub(width(&text)));
        canvas.line(pane, (y.round() as u16).saturating_sub(pane.y)).at(column).put(&text, style);
    }
}
