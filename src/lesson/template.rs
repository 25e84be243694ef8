//! A lesson's text, whose placeholders the engine fills in.

use std::ops::Range;

use super::condition::Quantity;
use super::file::SpannedText;
use super::formula::{BOARD, Formula};
use super::scene::{Evaluated, Scenes};
use crate::analysis::search;
use crate::base::{Error, Result, SourceText};
use crate::scenario::changes;

/// The text for a formula that has no value on the learner's board.
const NO_VALUE: &str = "(no value)";

#[derive(Clone, Debug, Default)]
pub struct Template(Vec<TemplatePart>);

#[derive(Clone, Debug)]
enum TemplatePart {
    Literal(String),
    Formula(Formula),
    /// How a scene differs from the start. Without a scene, how the learner's board does.
    Changes(Option<usize>),
}

impl Template {
    /// Reads each `{…}`, and makes sure that it has a value on `board`.
    pub fn parse(raw: &SpannedText, scenes: &Scenes, board: Evaluated, source: &SourceText) -> Result<Self> {
        let blame = |error, part: &str| source.blame(error, Some(span_of(part, raw, source)));
        let mut parts = Vec::new();
        let mut rest = raw.text.as_str();
        while let Some(brace) = rest.find(['{', '}']) {
            parts.push(TemplatePart::Literal(rest[..brace].into()));
            rest = &rest[brace..];
            if rest.starts_with("{{") || rest.starts_with("}}") {
                parts.push(TemplatePart::Literal(rest[..1].into()));
                rest = &rest[2..];
                continue;
            }
            let Some(end) = rest.find('}').filter(|_| rest.starts_with('{')) else {
                let error = Error::new("this brace has no partner");
                return Err(blame(error.help("write {scene.figure}, or {{ and }} for braces"), &rest[..1]));
            };
            parts.push(parse_placeholder(&rest[1..end], scenes, board).map_err(|error| blame(error, &rest[..=end]))?);
            rest = &rest[end + 1..];
        }
        parts.push(TemplatePart::Literal(rest.into()));
        Ok(Self(parts))
    }

    /// The quantities that the placeholders name. One without a scene is read from the learner's board.
    pub fn quoted(&self) -> Vec<Quantity> {
        let quantities = |part: &TemplatePart| match part {
            TemplatePart::Formula(formula) => formula.quantities(),
            _ => Vec::new(),
        };
        self.0.iter().flat_map(quantities).collect()
    }

    pub fn fill(&self, scenes: &Scenes, board: Evaluated) -> String {
        self.fill_redacted(scenes, board, &|_| None)
    }

    /// `replacement` gives the text to write in place of a formula that names that quantity, or `None` to show it.
    pub fn fill_redacted(
        &self,
        scenes: &Scenes,
        board: Evaluated,
        replacement: &dyn Fn(Quantity) -> Option<String>,
    ) -> String {
        let fill_part = |part: &TemplatePart| match part {
            TemplatePart::Literal(text) => text.clone(),
            TemplatePart::Formula(formula) => {
                let hidden = formula.quantities().into_iter().find_map(replacement);
                hidden.or_else(|| formula.show(scenes, board)).unwrap_or_else(|| NO_VALUE.into())
            }
            TemplatePart::Changes(scene) => {
                let (scenario, _) = scene.map_or(board, |scene| scenes[scene].evaluated());
                search::report::changes(&changes(&scenes.start().scenario, scenario), scenario)
            }
        };
        self.0.iter().map(fill_part).collect()
    }
}

/// Finds a part of a text in the file, so that an error in a text of several lines points at the right one.
fn span_of(part: &str, raw: &SpannedText, source: &SourceText) -> Range<usize> {
    let whole = raw.span.clone();
    match source.text.get(whole.clone()).and_then(|text| text.find(part)) {
        Some(offset) => whole.start + offset..whole.start + offset + part.len(),
        None => whole,
    }
}

/// Parses the text between one pair of braces.
fn parse_placeholder(text: &str, scenes: &Scenes, board: Evaluated) -> Result<TemplatePart> {
    match text.trim().strip_suffix(".changes") {
        Some(name) if name.eq_ignore_ascii_case(BOARD) => return Ok(TemplatePart::Changes(scenes.position(name))),
        Some(name) => return Ok(TemplatePart::Changes(Some(scenes.find(name)?))),
        None => {}
    }
    let formula = Formula::parse(text, scenes)?;
    if formula.show(scenes, board).is_none() {
        let error = Error::new(format!("`{text}` has no value"));
        return Err(error.help("both sides must be numbers, and a divisor cannot be 0"));
    }
    Ok(TemplatePart::Formula(formula))
}
