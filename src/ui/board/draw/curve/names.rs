//! The steps' names along the bottom of the filled curve.

use std::ops::Range;

use ratatui::layout::Rect;

use crate::base::text::{grouped, shorten};
use crate::ui::canvas::{Canvas, width};
use crate::ui::context::Context;

/// Where names would have fewer cells than this, the steps are numbered instead.
const SHORTEST_NAME: u16 = 5;
/// How far the names may reach past each end of the picture.
const OVERHANG: u16 = 4;

/// A name, and the steps that it stands under.
struct StepName {
    steps: Range<u32>,
    text: String,
}

/// The names of the task's entries, in the branch that is shown alone or else in all. None if no entry has a name.
fn listed(context: &Context) -> Vec<StepName> {
    let steps = &context.solved().compiled.scenario.task.steps;
    let mut names = Vec::new();
    if steps.list().iter().all(|step| step.name.is_none()) {
        return names;
    }
    let mut start = 0;
    for (entry, step) in steps.list().iter().enumerate() {
        if context.path_shown_alone().is_none_or(|path| path.takes(entry)) {
            names.push(StepName { steps: start..start + step.times(), text: steps.label(entry) });
            start += step.times();
        }
    }
    names
}

/// The names that are shown under a picture, or none if the steps are numbered instead.
fn shown(context: &Context, columns: u16, rows: u16) -> Vec<StepName> {
    let names = listed(context);
    let has_room = names.len() * usize::from(SHORTEST_NAME) <= usize::from(columns) * usize::from(rows);
    let is_one_for_all = names.len() == 1 && step_count(context) > 1;
    if has_room && !is_one_for_all { names } else { Vec::new() }
}

fn step_count(context: &Context) -> u32 {
    (context.charted(context.solved()).1.len() as u32 - 1).max(1)
}

/// The fewest rows, up to `most`, on which the names can take turns and stand clear of each other.
pub fn rows(context: &Context, columns: u16, most: u16) -> u16 {
    let names = shown(context, columns, most);
    let room_of = |name: &StepName| u32::from(columns) * name.steps.len() as u32 / step_count(context);
    let fit =
        |rows: &u16| names.iter().all(|name| u32::from(width(&name.text)) + 2 <= room_of(name) * u32::from(*rows));
    (1..most).find(fit).unwrap_or(most)
}

/// Every step's number, or as many round ones as have room. They come with their noun if all have room for that.
fn numbered(count: u32, noun: &str, columns: u16) -> Vec<StepName> {
    let fits = |text: &str, every: u32| u32::from(width(text) + 1) * count <= u32::from(columns) * every;
    let has_nouns = fits(&format!("{noun} {count}"), 1);
    // Long numbers need more space between them to be told apart.
    let widest = format!("{}{}", if count < 20 { "" } else { " " }, grouped(count.into()));
    let mut strides = [1, 10, 100, 1000].into_iter().flat_map(|power| [power, 2 * power, 5 * power]);
    let stride = strides.find(|stride| has_nouns || fits(&widest, *stride));
    let stride = stride.unwrap_or(count);
    let name = |number: u32| StepName {
        steps: number - 1..number,
        text: if has_nouns { format!("{noun} {number}") } else { grouped(number.into()) },
    };
    (stride..=count).step_by(stride as usize).map(name).collect()
}

/// Writes the names under the picture, which is as wide as `area`. They take turns on its rows.
pub fn draw(canvas: &mut Canvas, area: Rect, context: &Context, is_on_border: bool) {
    let theme = canvas.theme;
    let count = step_count(context);
    let rows = area.height.max(1);
    let mut names = shown(context, area.width, rows);
    let is_numbered = names.is_empty();
    if is_numbered {
        names = numbered(count, context.solved().step_noun(), area.width);
    }
    let column_of = |step: u32| (u32::from(area.width) * step / count) as u16;
    let room_of = |name: &StepName| column_of(name.steps.end) - column_of(name.steps.start);

    // The axis and the figures leave their parts of these rows empty, so names may reach into them.
    let line = Rect { x: area.x - OVERHANG, width: area.width + 2 * OVERHANG, ..area };
    if is_numbered && is_on_border && names.first().is_some_and(|name| !name.text.contains(' ')) {
        let noun = Rect { x: area.x - OVERHANG - 1, width: OVERHANG + 2, ..area };
        canvas.line(noun, 0).put_whole(&format!("{} ", context.solved().step_noun()), theme.dim());
    }
    for row in 0..rows {
        let in_row = names.iter().skip(row.into()).step_by(rows.into());
        let label = |name: &StepName| Label {
            // A name that was much wider than its steps would seem to be another's.
            text: if is_numbered {
                name.text.clone()
            } else {
                shorten(&name.text, (room_of(name) * rows * 3 / 2).max(SHORTEST_NAME).into())
            },
            middle: OVERHANG + (column_of(name.steps.start) + column_of(name.steps.end)).div_ceil(2),
        };
        let placed = spread(in_row.map(label).collect(), line.width);
        // Where names are close, the border's line is all that tells them apart.
        let are_apart = placed.windows(2).all(|pair| pair[0].0 + width(&pair[0].1) + 3 <= pair[1].0);
        for (start, text) in placed {
            if is_on_border && are_apart {
                let wider = Rect { x: line.x - 1, width: line.width + 2, ..line };
                canvas.line(wider, row).at(start).put(&format!(" {text} "), theme.dim());
            } else {
                canvas.line(line, row).at(start).put(&text, theme.dim());
            }
        }
    }
}

/// A text, and the column that it should be centred on.
struct Label {
    text: String,
    middle: u16,
}

/// Gives each label its first column in a row. The longest are cut until all fit, and neighbours push each other aside.
fn spread(labels: Vec<Label>, columns: u16) -> Vec<(u16, String)> {
    let needed = |most: u16| labels.iter().map(|label| width(&label.text).min(most) + 1).sum::<u16>();
    let most = (1..=columns).rev().find(|most| needed(*most) <= columns + 1).unwrap_or(1);
    let mut still_needed = needed(most);
    let mut first_free = 0;
    let mut placed = Vec::new();
    for label in &labels {
        let text = shorten(&label.text, most.into());
        let centred = label.middle.saturating_sub(width(&text).div_ceil(2));
        let start = centred.min((columns + 1).saturating_sub(still_needed)).max(first_free);
        still_needed -= width(&label.text).min(most) + 1;
        first_free = start + width(&text) + 1;
        placed.push((start, text));
    }
    placed
}
