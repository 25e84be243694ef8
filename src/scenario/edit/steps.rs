//! Moving, adding and deleting the steps of a TOML text, each with its own comments. No key is changed here.

use std::collections::HashSet;
use std::ops::Range;

use toml_edit::{Array, ArrayOfTables, Document, Item, Table};
use toml_parser::lexer::TokenKind;

use super::comments::{Gap, Habit, StepComments, is_commented_out_table};
use super::not_toml;
use super::path::ItemPath;
use super::tokens::{LineKind, SourceLine, lines, tokens, tokens_within};
use crate::base::{Error, Result};
use crate::scenario::ancestry::{descendants, signature};
use crate::scenario::{Section, Step};

/// The text with one step for each of `ancestors`: the old step at that place, or an empty one.
/// It gives nothing if the text lists no steps.
pub fn rearranged(text: &str, old: &[Step], new: &[Step], ancestors: &[Option<usize>]) -> Result<Option<String>> {
    let document = Document::parse(text).map_err(not_toml)?;
    let Some((_, list)) = ItemPath::of(Section::Step.name()).find(document.as_item()) else { return Ok(None) };
    let written = list.as_array_of_tables().map(ArrayOfTables::len).or(list.as_array().map(Array::len));
    if written != Some(old.len()) {
        let error = Error::new("the steps in the file are not those that were opened");
        return Err(error.help("save under a new name, which writes the full scenario"));
    }
    if ancestors.iter().copied().eq((0..old.len()).map(Some)) {
        return Ok(Some(text.into()));
    }
    let order = NewOrder::new(old, new, ancestors);
    Ok(match list.as_array() {
        Some(array) => rearranged_array(text, array, &order),
        None => list.as_array_of_tables().map(|tables| rearranged_tables(text, tables, &order)),
    })
}

struct NewOrder<'a> {
    old: &'a [Step],
    ancestors: &'a [Option<usize>],
    fates: Vec<Fate>,
}

/// What has become of an old step.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Kept,
    Deleted,
    /// It may have been edited into one of the new steps, or an equal step may be the one that was deleted.
    PerhapsDeleted,
}

impl<'a> NewOrder<'a> {
    fn new(old: &'a [Step], new: &[Step], ancestors: &'a [Option<usize>]) -> Self {
        let has_added_steps = ancestors.contains(&None);
        let remaining: HashSet<_> =
            new.iter().chain(ancestors.iter().flatten().map(|&place| &old[place])).map(signature).collect();
        let fate = |(step, descendant): (&Step, Option<usize>)| match descendant {
            Some(_) => Fate::Kept,
            None if has_added_steps || remaining.contains(&signature(step)) => Fate::PerhapsDeleted,
            None => Fate::Deleted,
        };
        Self { old, ancestors, fates: old.iter().zip(descendants(ancestors, old.len())).map(fate).collect() }
    }
}

/// Steps that are written as `[[task.step]]` tables.
fn rearranged_tables(text: &str, tables: &ArrayOfTables, order: &NewOrder) -> String {
    let lines = lines(text);
    let steps: Vec<_> = tables.iter().map(|table| table_extents(table, &lines)).collect();
    // The header is copied, since TOML tells `[[Task.Step]]` from `[[task.step]]`.
    let header = steps.first().and_then(|extents| extents.first()).map_or("", |first| lines[first.start].code);
    let style = ListStyle { empty_step: format!("{header}\n"), has_headers: true };
    rearranged_lines(&lines, &steps, order, &style)
}

/// The lines of a step's table, and those of inner ones such as `[task.step.check]`, which may stand further down.
fn table_extents(table: &Table, lines: &[SourceLine]) -> Vec<Range<usize>> {
    let extent = |table: &Table| {
        let header = table.span().unwrap_or_default().start;
        let value_ends = table.get_values().into_iter().filter_map(|(_, value)| Some(value.span()?.end));
        lines_holding(lines, header..value_ends.max().unwrap_or(header + 1))
    };
    let mut extents = vec![extent(table)];
    let mut inner_extents: Vec<_> = inner_tables_with_headers(table).into_iter().map(extent).collect();
    inner_extents.sort_by_key(|inner| inner.start);
    for mut inner in inner_extents {
        let last = extents.len() - 1;
        let between = &lines[extents[last].end..inner.start];
        if between.iter().all(|line| line.kind != LineKind::Code) {
            extents[last].end = inner.end;
        } else {
            inner.start -= between.iter().rev().take_while(|line| line.kind == LineKind::Comment).count();
            extents.push(inner);
        }
    }
    extents
}

fn inner_tables_with_headers(table: &Table) -> Vec<&Table> {
    let mut found = Vec::new();
    for inner in table.iter().filter_map(|(_, item)| Item::as_table(item)) {
        if !inner.is_dotted() && !inner.is_implicit() {
            found.push(inner);
        }
        found.extend(inner_tables_with_headers(inner));
    }
    found
}

fn lines_holding(lines: &[SourceLine], bytes: Range<usize>) -> Range<usize> {
    let first = lines.partition_point(|line| line.start <= bytes.start).saturating_sub(1);
    first..lines.partition_point(|line| line.start < bytes.end)
}

/// Steps that are written as `step = [{ … }, { … }]`.
fn rearranged_array(text: &str, array: &Array, order: &NewOrder) -> Option<String> {
    let whole = array.span()?;
    let elements: Vec<_> = array.iter().map(|element| element.span()).collect::<Option<_>>()?;
    if !text[whole.clone()].contains('\n') {
        let written = |ancestor: &Option<usize>| ancestor.map_or("{}", |place| &text[elements[place].clone()]);
        let steps: Vec<_> = order.ancestors.iter().map(written).collect();
        return Some(format!("{}[{}]{}", &text[..whole.start], steps.join(", "), &text[whole.end..]));
    }
    let (text, elements) = one_element_a_line(text, &whole, &elements);
    let lines = lines(&text);
    let steps: Vec<_> = elements.into_iter().map(|bytes| vec![lines_holding(&lines, bytes)]).collect();
    let indent = indent_of(lines[steps.first()?[0].start].text);
    let style = ListStyle { empty_step: format!("{indent}{{}},\n"), has_headers: false };
    Some(rearranged_lines(&lines, &steps, order, &style))
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

/// The text with each element of an array on lines of its own and followed by a comma, and where each now stands.
fn one_element_a_line(text: &str, array: &Range<usize>, elements: &[Range<usize>]) -> (String, Vec<Range<usize>>) {
    let tokens = tokens(text);
    let closing_bracket = array.end - 1..array.end;
    let mut result = text[..=array.start].to_owned();
    let mut moved = Vec::new();
    let mut copied = array.start + 1;
    let mut is_line_fresh = false;
    let mut elements_on_line = 0;
    for next in elements.iter().chain([&closing_bracket]) {
        for token in tokens[tokens_within(&tokens, &(copied..next.start))].iter().filter(|token| !token.is_code()) {
            // A comment after several steps is not the last one's alone, so it gets a line of its own.
            if token.kind == TokenKind::Comment && elements_on_line > 1 {
                start_line(&mut result, "\n  ");
                result += token.text;
                result += "\n";
                continue;
            }
            if token.kind == TokenKind::Newline {
                is_line_fresh = true;
                elements_on_line = 0;
            }
            result += token.text;
        }
        if *next == closing_bracket {
            break;
        }
        if !is_line_fresh {
            start_line(&mut result, "  ");
        }
        moved.push(result.len()..result.len() + next.len());
        result += &text[next.clone()];
        result += ",";
        copied = next.end;
        is_line_fresh = false;
        elements_on_line += 1;
    }
    if !is_line_fresh {
        start_line(&mut result, "");
    }
    result += &text[closing_bracket.start..];
    (result, moved)
}

fn start_line(text: &mut String, indent: &str) {
    text.truncate(text.trim_end_matches([' ', '\t']).len());
    text.push('\n');
    text.push_str(indent);
}

struct ListStyle {
    /// How a step with no keys is written.
    empty_step: String,
    has_headers: bool,
}

/// Rearranges steps that each fill whole lines. `steps` holds the ranges of lines of each, its main one first.
///
/// The places where kept steps stood are filled again in the new order, and what lies between them stays.
fn rearranged_lines(lines: &[SourceLine], steps: &[Vec<Range<usize>>], order: &NewOrder, style: &ListStyle) -> String {
    let between = lines_between(lines, steps);
    let habit = habit(&between, style);
    let gap = |below: usize| {
        let above = below.checked_sub(1).map(|above| &order.old[above]);
        Gap::new(&between[below], above, order.old.get(below), habit)
    };
    let gaps: Vec<_> = (0..between.len()).map(gap).collect();
    let written = |place: usize| WrittenStep {
        above: gaps[place].of_step_below,
        body: steps[place].iter().flat_map(|extent| &lines[extent.clone()]).collect(),
        below: gaps[place + 1].of_step_above,
    };

    let mut writer = ListWriter { text: String::new(), style, needs_blank: false, skips_blank: false };
    let mut upcoming = order.ancestors.iter().peekable();
    let first_slot = order.fates.iter().position(|fate| *fate == Fate::Kept).unwrap_or(0);
    for (slot, fate) in order.fates.iter().enumerate() {
        writer.push_lines(gaps[slot].fixed);
        if *fate != Fate::Kept {
            writer.push_remains(&written(slot), *fate);
        }
        while slot == first_slot && upcoming.next_if_eq(&&None).is_some() {
            writer.push_empty_step();
        }
        if *fate == Fate::Kept
            && let Some(&Some(place)) = upcoming.next()
        {
            writer.push_step(&written(place), place != slot);
            while upcoming.next_if_eq(&&None).is_some() {
                writer.push_empty_step();
            }
        }
    }
    writer.push_lines(gaps[steps.len()].fixed);
    writer.text
}

/// The lines that are no step's: those before each step, and then those after the last.
fn lines_between<'a>(lines: &'a [SourceLine<'a>], steps: &[Vec<Range<usize>>]) -> Vec<Vec<&'a SourceLine<'a>>> {
    let in_steps: HashSet<usize> = steps.iter().flatten().cloned().flatten().collect();
    let mut between = vec![Vec::new(); steps.len() + 1];
    for (number, line) in lines.iter().enumerate().filter(|(number, _)| !in_steps.contains(number)) {
        between[steps.partition_point(|extents| extents[0].start < number)].push(line);
    }
    between
}

/// Comments are taken to stand above their steps in an array, and in a file whose first and last steps have one there.
fn habit(between: &[Vec<&SourceLine>], style: &ListStyle) -> Habit {
    let has_heading = |gap: &Vec<&SourceLine>| gap.last().is_some_and(|line| line.kind == LineKind::Comment);
    let before_steps = &between[..between.len() - 1];
    let are_headed = before_steps.first().is_some_and(has_heading) && before_steps.last().is_some_and(has_heading);
    if are_headed || !style.has_headers { Habit::AboveStep } else { Habit::BelowStep }
}

struct WrittenStep<'a> {
    above: StepComments<'a>,
    body: Vec<&'a SourceLine<'a>>,
    below: StepComments<'a>,
}

struct ListWriter<'a> {
    text: String,
    style: &'a ListStyle,
    /// A blank line must come before whatever is written next.
    needs_blank: bool,
    /// A step has just been left out, so the blank lines on its two sides become one.
    skips_blank: bool,
}

impl ListWriter<'_> {
    fn push(&mut self, line: &str) {
        let follows_blank = self.text.is_empty() || self.text.ends_with("\n\n");
        let is_blank = line.trim().is_empty();
        if self.needs_blank && !follows_blank && !is_blank {
            self.text.push('\n');
        }
        if !(self.skips_blank && follows_blank && is_blank) {
            self.text += line;
        }
        self.needs_blank = false;
        self.skips_blank = false;
    }

    fn push_lines(&mut self, lines: &[&SourceLine]) {
        for line in lines {
            self.push(line.text);
        }
    }

    fn push_empty_step(&mut self) {
        self.needs_blank |= self.style.has_headers;
        self.push(&self.style.empty_step);
        self.needs_blank |= self.style.has_headers;
    }

    fn push_step(&mut self, step: &WrittenStep, has_moved: bool) {
        // Blank lines keep a moved step's comments from looking like those of its new neighbours.
        let sets_apart = has_moved && self.style.has_headers;
        self.needs_blank |= sets_apart && !step.above.lines.is_empty();
        self.push_lines(step.above.lines);
        self.push_lines(&step.body);
        self.push_lines(step.below.lines);
        self.needs_blank |= sets_apart && !step.below.lines.is_empty();
    }

    /// Writes those comments of a deleted step that may not have been its own.
    fn push_remains(&mut self, step: &WrittenStep, fate: Fate) {
        let keeps_all = fate == Fate::PerhapsDeleted;
        let mut kept: Vec<&SourceLine> = Vec::new();
        if keeps_all || step.above.are_doubtful {
            kept.extend(step.above.lines);
        }
        for run in step.body.chunk_by(|a, b| a.kind == b.kind) {
            if keeps_all || run.iter().any(|line| line.kind == LineKind::Comment && is_commented_out_table(line)) {
                kept.extend(run.iter().filter(|line| !line.comment.is_empty()));
            }
        }
        if keeps_all || step.below.are_doubtful {
            kept.extend(step.below.lines);
        }
        for line in &kept {
            self.push(&format!("{}{}\n", indent_of(line.text), line.comment));
        }
        self.needs_blank |= self.style.has_headers && !kept.is_empty();
        self.skips_blank = true;
    }
}
