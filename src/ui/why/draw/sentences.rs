//! A link told in sentences, each over a bar of the errors that it has come to.

use ratatui::layout::Rect;

use crate::analysis::explain::links;
use crate::analysis::explain::reasons::Reason;
use crate::analysis::wording::words;
use crate::engine::RunPath;
use crate::engine::simulation::Ending;
use crate::ui::canvas::{Canvas, go_to, padded, split_bottom, split_top, wrap};
use crate::ui::widgets::answer::fitting_title;

/// The chance of an error at the start and after each factor. The other reasons have none.
fn errors_so_far(path: RunPath, link: usize, reasons: &[Reason]) -> Vec<Option<f64>> {
    let detail = path.chain.block_of(link).detail.filter(|_| reasons.iter().any(|reason| reason.cause.is_some()));
    let Some(right) = detail.map(|detail| detail.base_accuracy.get()) else { return vec![None; reasons.len()] };
    let mut wrong = 1.0 - right;
    let after = |(place, reason): (usize, &Reason)| {
        (place == 0 || reason.cause.is_some()).then(|| {
            wrong *= reason.factor;
            wrong / (right + wrong)
        })
    };
    reasons.iter().enumerate().map(after).collect()
}

pub fn draw(canvas: &mut Canvas, area: Rect, path: RunPath, link: usize, reasons: &[Reason], cursor: usize) {
    let theme = canvas.theme;
    let name = links::name(path, link);
    let accuracy = words::fine_percent(path.chain.links[link].accuracy);
    let titles = [
        format!("Why is “{name}” right {accuracy} of the time?"),
        format!("Why is “{name}” {accuracy} right?"),
        format!("Why is it {accuracy} right?"),
    ];
    let inner = canvas.pane(area, fitting_title(&titles, area), false);
    let columns = padded(inner).width;
    let texts: Vec<_> = reasons.iter().map(|reason| wrap(&reason.sentence, columns)).collect();
    let total = format!("In all, one try is right {accuracy} of the time.");
    let total_rows = wrap(&total, columns).len();
    let (mut rest, _) = split_bottom(inner, total_rows as u16);

    let errors = errors_so_far(path, link, reasons);
    let most_errors = errors.iter().flatten().copied().fold(0.0, f64::max);
    let rows_with_bars = texts.iter().map(Vec::len).sum::<usize>() + errors.iter().flatten().count();
    let has_bars = most_errors > 0.0 && rows_with_bars <= rest.height.into();
    let gap = u16::from(rows_with_bars + reasons.len() <= rest.height.into());
    let fits_from = |first: &usize| texts[*first..=cursor].iter().map(Vec::len).sum::<usize>() <= rest.height.into();
    let first = (0..cursor).find(fits_from).unwrap_or(cursor);
    let (bar_style, bar_glyph) = theme.outcome(Ending::Silent);
    for (place, reason) in reasons.iter().enumerate().skip(first) {
        let style = if reason.cause.is_some() { theme.verdict(reason.factor < 1.0) } else { theme.plain() };
        let style = if place == cursor { style.bold() } else { style };
        for (row, line) in (0..rest.height).zip(&texts[place]) {
            canvas.item(rest, row, place == cursor && row == 0, go_to(place)).put(line, style);
        }
        rest = split_top(rest, texts[place].len() as u16).1;
        if let Some(error) = errors[place].filter(|_| has_bars) {
            let length = (error / most_errors * f64::from(columns)).round() as u16;
            canvas.line(padded(rest), 0).repeat(bar_glyph, length, bar_style);
            rest = split_top(rest, 1).1;
        }
        rest = split_top(rest, gap).1;
    }
    canvas.paragraph(padded(split_top(inner, rest.y - inner.y).1), &total, theme.strong());
    if has_bars {
        canvas.bottom_border(area).put(&format!(" {bar_glyph}"), bar_style).put(" its errors so far ", theme.dim());
    } else if texts.iter().map(Vec::len).sum::<usize>() + total_rows > inner.height.into() {
        canvas.footnote(area, &format!("Reason {} of {}", cursor + 1, reasons.len()));
    }
}
