//! One run, told step by step.

use ratatui::layout::Rect;

use super::{centred, passage};
use crate::engine::simulation::Ending;
use crate::lesson::game::{ReadRun, stories};
use crate::ui::canvas::{Canvas, go_to, padded, split_left, split_top, wrap};
use crate::ui::controls::Tone;
use crate::ui::game::judging::Judging;
use crate::ui::game::wording;

const STEP_COLUMNS: u16 = 12;
const MOST_COLUMNS: u16 = 88;
/// With this many rows, the steps stand apart.
const LEAST_SPACIOUS_ROWS: u16 = 28;

/// The run that the player is judging, under a mark for each of their answers.
pub fn judged(canvas: &mut Canvas, area: Rect, judging: &Judging) {
    let theme = canvas.theme;
    let (top, rest) = split_top(centred(area, MOST_COLUMNS), 1);
    let mut writer = canvas.line(padded(top), 0);
    writer.put(&format!("You judge {} of the runs:  ", judging.count()), theme.dim());
    for is_true in judging.marks() {
        writer.put(if is_true { "✓ " } else { "✗ " }, theme.verdict(is_true));
    }
    for _ in judging.answers.len()..judging.count() {
        writer.put("○ ", theme.faint());
    }
    draw(canvas, rest, judging.run(), judging.shows_answer, &wording::judgement(judging));
}

/// One run of a reading, under a mark for how each of them ended.
pub fn marked(canvas: &mut Canvas, area: Rect, runs: &[ReadRun], place: usize) {
    let theme = canvas.theme;
    let (top, rest) = split_top(centred(area, MOST_COLUMNS), 1);
    let mut writer = canvas.line(padded(top), 0);
    for (own_place, run) in runs.iter().enumerate() {
        let style = theme.outcome(run.ending).0;
        let mark = match run.ending {
            Ending::Success => "✓",
            Ending::Silent => "✗",
            Ending::Stopped => "·",
        };
        writer.button(mark, if own_place == place { style.reversed() } else { style }, go_to(own_place)).skip(1);
    }
    draw(canvas, rest, &runs[place], true, &wording::ending(&runs[place]));
}

fn draw(canvas: &mut Canvas, area: Rect, run: &ReadRun, marks_slips: bool, remarks: &[(Tone, String)]) {
    let theme = canvas.theme;
    let told = wording::told(run);
    let columns = area.width.saturating_sub(4);
    let rows_of = |text: &str, columns: u16| wrap(text, columns).len() as u16;
    let step_columns = if area.width < MOST_COLUMNS { STEP_COLUMNS } else { STEP_COLUMNS + 3 };
    let step_rows: u16 = told.lines.iter().map(|line| rows_of(&line.text, columns.saturating_sub(step_columns))).sum();
    let gap = u16::from(area.height + 1 >= LEAST_SPACIOUS_ROWS);
    let rows = rows_of(&told.request, columns) + step_rows + gap * told.lines.len() as u16 + 3 - gap;
    let (pane, below) = split_top(area, rows);
    let inner = padded(canvas.pane(pane, &format!("Run {}", run.number), false));
    canvas.footnote(pane, stories::MADE_UP);
    let request_rows = canvas.paragraph(inner, &told.request, theme.strong());
    let mut rest = split_top(inner, request_rows + 1).1;
    for line in &told.lines {
        let is_marked = marks_slips && line.fault.is_some();
        let [step, text] = if is_marked { [theme.verdict(false).bold(); 2] } else { [theme.dim(), theme.plain()] };
        let (left, right) = split_left(rest, step_columns);
        canvas.line(left, 0).put(line.step, step);
        if is_marked {
            canvas.line(Rect { x: left.x.saturating_sub(1), ..left }, 0).put("✗", step);
        }
        let rows = canvas.paragraph(right, &line.text, text);
        rest = split_top(rest, rows + gap).1;
    }
    passage::draw(canvas, padded(split_top(below, u16::from(below.height > 4)).1), remarks);
}
