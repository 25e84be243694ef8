//! What was understood of a pasted chat. No name is shown, since guesses are private.

use ratatui::layout::Rect;

use crate::base::text::{plural, shorten};
use crate::lesson::Play;
use crate::lesson::guesses::{counted, tallies};
use crate::ui::canvas::{Canvas, padded, width, wrap};

/// The columns for the text of one message.
const QUOTE_WIDTH: u16 = 44;

pub fn draw(canvas: &mut Canvas, area: Rect, play: &Play, scroll: usize) {
    let theme = canvas.theme;
    let ballot = play.ballot();
    let guesses = counted(&play.poll.heard);
    let messages = plural(play.poll.heard.len() as u64, "message");
    let title = format!("Understood: {} in {messages}", plural(guesses.len() as u64, "answer"));
    let inner = padded(canvas.pane(area, &title, true));
    canvas.bottom_border(area).right(" Backspace takes the last paste back ", theme.dim());

    // A space that does not break keeps each guess on one line with its count.
    let tally = |(guess, times)| match times {
        1 => ballot.show(guess).replace(' ', "\u{a0}"),
        _ => format!("{} ×{times}", ballot.show(guess)).replace(' ', "\u{a0}"),
    };
    let summary: Vec<_> = tallies(&guesses).into_iter().map(tally).collect();
    let mut lines = Vec::new();
    for line in wrap(&summary.join("   "), inner.width).into_iter().filter(|line| !line.is_empty()) {
        lines.push((line.replace('\u{a0}', " "), theme.strong()));
    }
    lines.push((String::new(), theme.plain()));

    // What does not count comes first, since that is what a teacher may want to put right.
    let (understood, left_out): (Vec<_>, Vec<_>) = play.poll.heard.iter().partition(|one| one.guesses.is_ok());
    let longest = play.poll.heard.iter().map(|one| width(&one.message.text)).max().unwrap_or(0);
    let columns = longest.min(QUOTE_WIDTH).min(inner.width / 2);
    for one in left_out.into_iter().chain(understood) {
        let (meaning, style) = match one.guesses.as_deref() {
            Ok([guess]) => (format!("→ {}", ballot.show(*guess)), theme.dim()),
            Ok(several) => (format!("→ {}", plural(several.len() as u64, "answer")), theme.dim()),
            Err(reason) => (format!("not counted: {reason}"), theme.warning()),
        };
        let quote = shorten(&one.message.text, columns.into());
        let gap = " ".repeat(usize::from(columns.saturating_sub(width(&quote))) + 2);
        lines.push((format!("{quote}{gap}{meaning}"), style));
    }

    // The messages scroll through the lines evenly, so that the last key press always reaches the end.
    let last = play.poll.heard.len().saturating_sub(1).max(1);
    let first = (lines.len().saturating_sub(inner.height.into()) * scroll.min(last)).div_ceil(last);
    for (row, (line, style)) in (0..inner.height).zip(lines.iter().skip(first)) {
        canvas.line(inner, row).put(line, *style);
    }
    canvas.scrollbar(area, scroll * lines.len() / last, lines.len());
}
