//! Tokens, the cache, dollars and seconds.

use super::{Script, import_scored, imported, traces_of};
use crate::engine::evaluate;
use crate::measure::runs::CallUsage;
use crate::scenario::{Name, Partition};

/// Bills each model call at $2 and $8 a million, and reads all but the newest 300 tokens from the cache at a quarter.
fn bill(run: &mut Script) {
    for usage in run.calls.iter_mut().map(|call| &mut call.usage) {
        let Some(input) = usage.input_tokens else { continue };
        let cached = if input > 1000 { input - 300 } else { 0 };
        let output = 50 + input % 7 * 20;
        let dollars = (2.0 * (input - cached) as f32 + 0.5 * cached as f32 + 8.0 * output as f32) / 1e6;
        *usage = CallUsage {
            output_tokens: Some(output),
            cache_read_tokens: Some(cached),
            dollars: Some(dollars),
            ..*usage
        };
    }
}

#[test]
fn prices_and_the_cache_are_read_off_the_bills() {
    let found = imported(40, |number, run| bill(run.agent("solver", 2 + number % 4)));
    let model = found.scenario.models.get(Name::new("usual"));
    assert_eq!((model.input_per_million, model.output_per_million), (Some(2.0), Some(8.0)));
    assert!((found.scenario.prices.cache_discount.get() - 0.75).abs() < 0.03, "{:?}", found.scenario.prices);
    assert!(found.fit.dollars.observed.is_some());
    found.assert_means_fit();
}

#[test]
fn bills_that_cannot_tell_prices_apart_still_add_up() {
    let found = imported(3, |_, run| {
        run.model("first").last().usage.dollars = Some(0.01);
        run.model("second").last().usage.dollars = Some(0.03);
        run.tool("embed").last().usage.dollars = Some(0.002);
    });
    assert!((found.fit.dollars.modelled.unwrap() - 0.042).abs() < 1e-4);
}

#[test]
fn handoffs_add_nothing_to_what_was_measured() {
    let found = imported(10, |_, run| {
        run.agent("triage", 1).agent("refunds", 1).passing(true);
    });
    let figures = evaluate(&found.scenario);
    assert_eq!((figures.success, figures.tokens, figures.seconds, figures.collab_cost), (1.0, 2200.0, 2.0, 0.0));
}

#[test]
fn a_step_that_reads_less_than_the_history_has_its_own() {
    let found = imported(10, |_, run| {
        run.agent("solver", 8).model("title").reading(200);
        run.calls.iter_mut().for_each(|call| call.agent = None);
    });
    assert_eq!(found.scenario.strategy.partition, Partition::Agents);
    assert_eq!(found.step("title").prompt_tokens, Some(200));
    found.assert_means_fit();
}

#[test]
fn missing_usage_is_unknown_and_not_zero() {
    let some = imported(10, |number, run| {
        run.model("answer");
        if number < 4 {
            run.last().usage = CallUsage::default();
        }
    });
    assert_eq!((some.fit.tokens.observed, some.totals.input_tokens), (Some(1100.0), Some(6000)));
    assert!(some.says("Only 6 of 10 model calls state their tokens"));

    let mut traces = traces_of(10, |_, run| run.model("answer").during(0.0, 0.0).last().usage = CallUsage::default());
    traces.runs.iter_mut().for_each(|run| run.seconds = None);
    let none = import_scored(&traces);
    assert!(none.fit.rows().iter().all(|(_, row)| row.observed.or(row.modelled).is_none()));
    assert!(none.totals.input_tokens.is_none() && none.says("seconds are defaults"));
}

#[test]
fn calls_that_vary_in_time_give_a_jitter() {
    let varying = |runs| {
        imported(runs, |number, run| {
            let seconds = [0.5, 0.8, 1.0, 1.2, 1.5, 1.8, 2.2, 2.8, 3.6, 5.0][number as usize % 10];
            run.model("route").model("answer").during(1.0, 1.0 + seconds);
        })
    };
    let found = varying(100);
    assert!(found.scenario.task.jitter > 0.3 && found.scenario.observed_as_is().unwrap().poor_fit.is_empty());
    assert!((found.fit.p95_seconds.modelled.unwrap() / 6.0 - 1.0).abs() < 0.05, "{:?}", found.fit);
    assert_eq!(varying(19).scenario.task.jitter, 0.0);
}

#[test]
fn times_that_no_jitter_gives_are_said_to_fit_poorly() {
    let found = imported(100, |number, run| {
        run.model("answer").during(0.0, if number < 10 { 30.0 } else { 1.0 });
    });
    assert!(found.fit.p95_seconds.is_poor && !found.fit.seconds.is_poor);
    assert!(found.says("Percentiles of seconds fit poorly"));
}

#[test]
fn a_model_that_states_no_dollars_is_named() {
    let found = imported(10, |_, run| {
        run.model("first").on("billed").last().usage.dollars = Some(0.01);
        run.model("second").on("silent");
    });
    assert!(found.says("No call of `silent` states its dollars, so it has assumed prices"), "{:?}", found.findings);
    assert!(!found.says("`billed`") && !found.says("taken to be like them"));
}

#[test]
fn no_imported_figure_of_a_step_is_taken_for_the_users() {
    use crate::scenario::{Key, Source};

    let found = imported(60, |run, script| {
        script.model("route").agent("solve", 2 + run % 4).passing(run % 5 > 0);
    });
    let scenario = &found.scenario;
    let keys = (0..found.steps.len()).flat_map(|entry| Key::in_entry(entry, scenario));
    for key in keys.filter(|key| key.get(scenario).number().is_some()) {
        assert_ne!(scenario.source(key), Source::User, "{}", key.name(scenario));
    }
}
