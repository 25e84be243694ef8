//! The scenario of two runs as a short, commented TOML file.

use toml_edit::{DocumentMut, Item, Table};

use super::findings::findings_on_errors;
use crate::base::text::{plural, quote};
use crate::base::{Error, Result};
use crate::measure::ab::{AbTest, PairScenario, SideSummary, Verdict};
use crate::scenario::edit::edited;
use crate::scenario::fields::{
    TASK_ACCURACY, TASK_OUTPUT_TOKENS, TASK_PRICE_FACTOR, TASK_PROMPT_TOKENS, TASK_SECONDS, TASK_SPREAD,
};
use crate::scenario::layer::VERSION;
use crate::scenario::{Key, KeyScope, Scenario, Section, write};

/// The file states only what was measured or differs from the defaults. `name` is what its comments call it.
pub fn scenario_text(test: &AbTest, pair: &PairScenario, name: &str) -> Result<String> {
    let scenario = &pair.scenario;
    let without_ranges = Scenario { ranges: Vec::new(), ..scenario.clone() };
    let plain = edited(&format!("version = {VERSION}\n"), &Scenario::default(), &without_ranges)?;
    let mut document: DocumentMut = plain.parse().map_err(|_| Error::new("the scenario cannot be written as TOML"))?;
    state_measured_defaults(&mut document, scenario);
    spread_out(&mut document);
    comment_on(document.as_table_mut(), "", &comments(test, pair));
    let ranges = write::ranges_table(scenario).replacen("]\n", "]  # 95% ranges, from the two runs\n", 1);
    Ok(format!("{}{document}{ranges}", introduction(test, pair, name)))
}

/// A measured value that happens to be the default is stated too. Left out, it would be read as a teaching value.
fn state_measured_defaults(document: &mut DocumentMut, scenario: &Scenario) {
    let defaults = Scenario::default();
    let measured = scenario.stated_ranges().into_iter().map(|range| range.key);
    for key in measured.filter(|key| key.scope == KeyScope::Top && key.get(scenario) == key.get(&defaults)) {
        let Some(number) = key.get(scenario).number() else { continue };
        let section = document.entry(key.field.section.name()).or_insert_with(toml_edit::table);
        let place = key.field.leaf().split('.').fold(section, |table, part| &mut table[part]);
        *place = toml_edit::value(number);
    }
}

/// Puts the tables in their usual order, and gives each key a line of its own, which can take a comment.
fn spread_out(document: &mut DocumentMut) {
    for (place, section) in (1..).zip(Section::ALL) {
        let Some(table) = document.get_mut(section.name()).and_then(Item::as_table_mut) else { continue };
        table.set_position(Some(place));
        if section == Section::Models {
            table.set_implicit(true);
        }
        expand(table, (section == Section::Models).then_some(place));
    }
}

/// Turns inline tables into tables at this position, or else into dotted keys.
fn expand(table: &mut Table, position: Option<isize>) {
    for (mut key, item) in table.iter_mut() {
        let Some(inline) = item.as_inline_table() else { continue };
        let mut inner = inline.clone().into_table();
        inner.set_dotted(position.is_none());
        inner.set_position(position);
        expand(&mut inner, None);
        key.fmt();
        *item = Item::Table(inner);
    }
}

fn introduction(test: &AbTest, pair: &PairScenario, name: &str) -> String {
    let passed = |run: &SideSummary| format!("{}, passed {:.1}%", run.name, 100.0 * run.success);
    let [low, high] = test.interval.map(|end| 100.0 * end);
    let doubt = if test.verdict() == Verdict::TooClose { ", which is too close to call" } else { "" };
    let [except_of_a, except_of_b] = pair.exceptions();
    let mut lines = vec![
        format!(
            "Fitted by agentboard ab to {}. A, {}. B, {}.",
            plural(test.tasks, "task"),
            passed(&test.a),
            passed(&test.b)
        ),
        format!("B less A is {:+.1} points (95% interval {low:+.1} to {high:+.1}){doubt}.", 100.0 * test.difference),
        format!("As it stands, this file is A{except_of_a}. This is B{except_of_b}:"),
        format!("  {}", eval_command(name, &[pair.lever.assignment()])),
    ];
    if let Some(sets) = pair.cascade(test) {
        lines.push(
            "A cascade needs a gate: a test or a judge. Its rates are assumptions until you set your own:".into(),
        );
        lines.push(format!("  {}", eval_command(name, &sets)));
    }
    lines.extend(findings_on_errors(test).map(|finding| finding.to_string()));
    lines.iter().map(|line| format!("# {line}\n")).collect()
}

/// The comment of each key or table, by its dotted name.
fn comments(test: &AbTest, pair: &PairScenario) -> Vec<(String, &'static str)> {
    let PairScenario { scenario, lever, overlap, .. } = pair;
    let spread = match overlap {
        Some(_) => "fitted to how often A and B fail the same task",
        _ if pair.has_spread_of_repeats => "fitted to A's repeated trials",
        _ => "assumed: these runs do not show it",
    };
    let tokens = if test.a.tokens.is_some() { "fitted to A's tokens" } else { "inferred from A's dollars" };
    let has_tokens = test.a.tokens.or(test.a.dollars);
    let keys = [
        (has_tokens.map(|_| Key::from(&TASK_PROMPT_TOKENS)), tokens),
        (has_tokens.map(|_| Key::from(&TASK_OUTPUT_TOKENS)), tokens),
        (Some(Key::from(&TASK_ACCURACY)), "gives A's success"),
        (Some(Key::from(&TASK_SPREAD)), spread),
        (test.a.dollars.map(|_| Key::from(&TASK_PRICE_FACTOR)), "gives A's dollars"),
        (test.a.seconds.map(|_| Key::from(&TASK_SECONDS)), "gives A's seconds"),
        (Some(lever.error_factor), "measured: gives B's success"),
        (test.a.dollars.and(test.b.dollars).map(|_| lever.price), "fitted to B's dollars"),
        (test.a.seconds.and(test.b.seconds).and(lever.time), "fitted to B's seconds"),
    ];
    let mut comments: Vec<_> = keys.into_iter().filter_map(|(key, text)| Some((key?.name(scenario), text))).collect();
    let tables = [
        (Section::Assumptions, "assumed, unless marked as measured or fitted"),
        (Section::Available, "set to true what you have, and advice will use it"),
        (Section::Known, "nobody said which design ran; --measured-with does"),
        (Section::MeasuredWith, "the design that A ran on"),
    ];
    comments.extend(tables.map(|(section, text)| (section.name().to_owned(), text)));
    comments
}

fn comment_on(table: &mut Table, prefix: &str, comments: &[(String, &str)]) {
    for (key, item) in table.iter_mut() {
        let name = format!("{prefix}{}", key.get());
        let comment = comments.iter().find(|(own, _)| *own == name).map(|(_, text)| format!("  # {text}"));
        match (item, comment) {
            (Item::Table(inner), comment) => {
                if let Some(comment) = comment.filter(|_| !inner.is_dotted()) {
                    inner.decor_mut().set_suffix(comment);
                }
                comment_on(inner, &format!("{name}."), comments);
            }
            (Item::Value(value), Some(comment)) => value.decor_mut().set_suffix(comment),
            _ => {}
        }
    }
}

/// The command that evaluates a file with these `--set`s.
pub fn eval_command(file: &str, sets: &[String]) -> String {
    let file = if file.starts_with('-') { format!("./{file}") } else { file.into() };
    let flags: String = sets.iter().map(|set| format!(" --set {}", quote(set))).collect();
    format!("agentboard eval {}{flags}", quote(&file))
}
