//! Whose the comments between two steps are.
//!
//! A run of comment lines belongs to the step that it touches. It belongs to no step if blank lines set it apart, if
//! it is a ruled heading such as `# --- Steps ---`, or if it holds a commented-out table. A run that touches something
//! on both sides is *doubtful*, unless it names one of the steps: it moves with the likelier step, but is never deleted.

use super::tokens::{LineKind, SourceLine};
use crate::scenario::Step;

/// Comment lines that go with one step.
#[derive(Clone, Copy, Default)]
pub struct StepComments<'a> {
    pub lines: &'a [&'a SourceLine<'a>],
    pub are_doubtful: bool,
}

/// The lines between two steps, or before the first, or after the last.
#[derive(Default)]
pub struct Gap<'a> {
    pub of_step_above: StepComments<'a>,
    /// The lines that stay in place: blank lines, other tables, and comments that are no step's.
    pub fixed: &'a [&'a SourceLine<'a>],
    pub of_step_below: StepComments<'a>,
}

/// Where a file's author usually writes a comment on a step.
#[derive(Clone, Copy, PartialEq)]
pub enum Habit {
    AboveStep,
    BelowStep,
}

impl<'a> Gap<'a> {
    /// Shares out `lines` between the steps above and below them. The first gap has none above, and the last none below.
    pub fn new(lines: &'a [&'a SourceLine<'a>], above: Option<&Step>, below: Option<&Step>, habit: Habit) -> Self {
        let is_comment = |line: &&&SourceLine| line.kind == LineKind::Comment;
        let first_run = &lines[..lines.iter().take_while(is_comment).count()];
        let last_run = &lines[lines.len() - lines.iter().rev().take_while(is_comment).count()..];
        let mut of_step_above = StepComments::default();
        let mut of_step_below = StepComments::default();

        if let Some(step) = above {
            let own = &first_run[..own_length(first_run.iter())];
            // The end of the file is as good as a blank line, and so is the bracket that closes a list.
            let stands_apart = match lines.get(first_run.len()) {
                Some(next) => next.kind == LineKind::Blank || next.code.trim_start().starts_with(']'),
                None => below.is_none(),
            };
            if stands_apart || (mentions(own, step) && !below.is_some_and(|below| mentions(own, below))) {
                of_step_above.lines = own;
            } else if habit == Habit::BelowStep
                && first_run.len() == lines.len()
                && !below.is_some_and(|below| mentions(own, below))
            {
                of_step_above = StepComments { lines: own, are_doubtful: true };
            }
        }
        if let Some(step) = below {
            let unclaimed = last_run.len().min(lines.len() - of_step_above.lines.len());
            let length = own_length(last_run.iter().rev()).min(unclaimed);
            let own = &lines[lines.len() - length..];
            let line_before = lines[..lines.len() - last_run.len()].last();
            let stands_apart = line_before.is_some_and(|line| line.kind == LineKind::Blank);
            if stands_apart || (mentions(own, step) && !above.is_some_and(|above| mentions(own, above))) {
                of_step_below.lines = own;
            } else if above.is_some() || habit == Habit::AboveStep {
                of_step_below = StepComments { lines: own, are_doubtful: true };
            }
        }
        let fixed = &lines[of_step_above.lines.len()..lines.len() - of_step_below.lines.len()];
        Self { of_step_above, fixed, of_step_below }
    }
}

/// How many lines of a run of comments, counted outward from a step, can be that step's own.
fn own_length<'a>(outward: impl Iterator<Item = &'a &'a SourceLine<'a>> + Clone) -> usize {
    if outward.clone().any(|line| is_commented_out_table(line)) {
        return 0;
    }
    outward.take_while(|line| !is_ruled(line)).count()
}

pub fn is_commented_out_table(line: &SourceLine) -> bool {
    let content = line.comment.trim_start_matches(['#', ' ', '\t']);
    let code = content.split('#').next().unwrap_or("").trim_end();
    (code.starts_with('[') && code.ends_with(']')) || code.starts_with('{')
}

fn is_ruled(line: &SourceLine) -> bool {
    ["---", "===", "###", "***", "───"].iter().any(|rule| line.comment.contains(rule))
}

/// Whether the step's name stands in these comments as a word of its own.
fn mentions(lines: &[&SourceLine], step: &Step) -> bool {
    let Some(name) = step.name.as_deref().map(str::to_lowercase) else { return false };
    lines.iter().any(|line| {
        let comment = line.comment.to_lowercase();
        comment.match_indices(&name).any(|(at, _)| {
            !comment[..at].ends_with(char::is_alphanumeric)
                && !comment[at + name.len()..].starts_with(char::is_alphanumeric)
        })
    })
}
