//! The inputs behind a reason, and what is known of them.

use ratatui::layout::{Margin, Rect};

use crate::analysis::explain::inputs::InputSource;
use crate::analysis::explain::reasons::Reason;
use crate::analysis::wording::words;
use crate::scenario::Source;
use crate::ui::canvas::{Canvas, padded, split_top, width, wrap};
use crate::ui::context::Context;

/// What is known of a factor's size: the source of a calibrated value, or else what has been published on the effect.
pub fn evidence(context: &Context, reason: &Reason) -> String {
    let scenario = &context.solved().compiled.scenario;
    if let Some(note) = reason.keys.iter().find_map(|key| key.idle_range_note(scenario)) {
        return format!("{note}.");
    }
    let bases = reason.keys.iter().filter_map(|key| InputSource::of(*key, scenario));
    let mut calibrated = bases.filter(|basis| basis.source.is_evidence());
    calibrated.find_map(|basis| basis.citation()).unwrap_or_else(|| reason.evidence.into())
}

/// What a pane has room for.
struct Room {
    /// A line of help under each input.
    has_help: bool,
    evidence_rows: u16,
    has_evidence: bool,
}

impl Room {
    fn of(pane: Rect, reason: &Reason, evidence: &str, shows_keys: bool) -> Self {
        let inner = padded(pane.inner(Margin::new(1, 1)));
        let rows_of = |text: &str| if text.is_empty() { 0 } else { wrap(text, inner.width).len() as u16 };
        let evidence_rows = rows_of(evidence);
        let keys = reason.keys.len() as u16;
        let has_help = if shows_keys { inner.height > 3 * keys + evidence_rows } else { inner.height >= 2 * keys };
        let help_rows = if has_help { reason.keys.iter().map(|key| rows_of(key.field.help)).sum() } else { 0 };
        Self { has_help, evidence_rows, has_evidence: keys + help_rows + evidence_rows <= inner.height }
    }
}

/// Whether a pane of this size has room for the evidence under the inputs.
pub fn has_room_for(evidence: &str, pane: Rect, reason: &Reason, shows_keys: bool) -> bool {
    Room::of(pane, reason, evidence, shows_keys).has_evidence
}

/// Draws the inputs behind a factor, each with its kind and range, and the evidence if there is room for it.
pub fn draw(canvas: &mut Canvas, area: Rect, context: &Context, reason: &Reason, shows_keys: bool) {
    let theme = canvas.theme;
    let scenario = &context.solved().compiled.scenario;
    let evidence = evidence(context, reason);
    let Room { has_help, evidence_rows, has_evidence } = Room::of(area, reason, &evidence, shows_keys);
    let mut rest = padded(canvas.pane(area, "Where does that come from?", false));
    for key in &reason.keys {
        let name = if shows_keys { key.name(scenario) } else { words::key(*key, scenario) };
        let short_name = name.trim_start_matches("assumptions.");
        let value = words::value(&key.effective(scenario));
        let mut writer = canvas.line(rest, 0);
        if let Some(basis) = InputSource::of(*key, scenario) {
            let room = writer.room().saturating_sub(width(short_name) + width(&value) + 3);
            let fitting =
                [basis.brief(), basis.short(), basis.kind().into()].into_iter().find(|text| width(text) <= room);
            writer.right(&fitting.map_or(String::new(), |text| format!("  {text}")), theme.plain());
        }
        writer.right(&format!(" {value}"), theme.strong()).put_best(&[name.as_str(), short_name], theme.accent());
        rest = split_top(rest, 1).1;
        if has_help {
            rest = split_top(rest, canvas.paragraph(rest, key.field.help, theme.plain())).1;
        }
    }
    let sources = || reason.keys.iter().filter_map(|key| InputSource::of(*key, scenario)).map(|basis| basis.source);
    if sources().any(Source::is_teaching) {
        canvas.footnote(area, "A teaching value is an example, not a measurement");
    } else if sources().any(Source::is_evidence) {
        canvas.footnote(area, "A calibrated value is set from published results");
    }
    rest = split_top(rest, u16::from(rest.height > evidence_rows && !reason.keys.is_empty())).1;
    if has_evidence {
        canvas.paragraph(rest, &evidence, theme.dim());
    }
}
