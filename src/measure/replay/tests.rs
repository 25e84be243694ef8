use super::curve::{CurvePoint, curve};
use super::money::MoneyShare;
use super::summary::summary;
use super::*;
use crate::measure::runs::{Call, CallKind, CallUsage, Measure, Run, RunSteps, RunTable, Spent};

fn run(has_passed: bool) -> Run {
    Run { task: None, verdict: Some(has_passed), errored: false }
}

fn spent([turns, seconds, dollars]: [f64; 3]) -> Spent {
    let mut spent = Spent::default();
    spent[Measure::Turns] = Some(turns);
    spent[Measure::Seconds] = Some(seconds);
    spent[Measure::Dollars] = Some(dollars).filter(|dollars| !dollars.is_nan());
    spent
}

fn table(rows: impl IntoIterator<Item = (bool, [f64; 3])>) -> RunTable {
    let mut table = RunTable::default();
    rows.into_iter().for_each(|(has_passed, amounts)| table.push(run(has_passed), spent(amounts)));
    table
}

/// One run of ten seconds, whose model calls each have a start, an end and a cost.
fn trace(calls: &[(f32, f32, f32)]) -> RunTable {
    let mut table = RunTable::default();
    let name = table.step_names.add("work");
    let call = |&(start, end, dollars): &(f32, f32, f32)| Call {
        kind: CallKind::Model,
        name,
        node: None,
        agent: None,
        model: None,
        start,
        end,
        usage: CallUsage { dollars: Some(dollars), ..CallUsage::default() },
        has_failed: false,
        ends_failed_span: false,
    };
    let steps = RunSteps { calls: calls.iter().map(call).collect(), verdicts: Vec::new(), ends_in_error: false };
    let dollars = calls.iter().map(|call| f64::from(call.2)).sum();
    table.push_with_steps(run(true), spent([calls.len() as f64, 10.0, dollars]), steps);
    table
}

fn dollars_and_seconds(table: &RunTable, kind: LimitKind, limit: f64) -> [f64; 2] {
    let runs = summary(table, Limits::only(kind, limit));
    [runs.dollars.unwrap(), runs.seconds.unwrap()]
}

#[test]
fn a_cut_run_fails_and_pays_up_to_the_first_limit_that_it_meets() {
    let runs = table([(true, [10.0, 100.0, 4.0]), (true, [5.0, 25.0, 1.0])]);
    let after = summary(&runs, Limits::only(LimitKind::Turns, 5.0).with(LimitKind::Seconds, 25.0));
    assert_eq!((after.success, after.cut, after.dollars, after.worst_seconds), (Some(0.5), 0.5, Some(1.0), Some(25.0)));
}

#[test]
fn a_run_that_does_not_state_an_amount_is_not_cut_for_it() {
    let runs = table([(true, [1.0, 1.0, f64::NAN]), (false, [1.0, 1.0, 3.0])]);
    let after = summary(&runs, Limits::only(LimitKind::Dollars, 1.0));
    assert_eq!((after.success, after.cut, after.dollars), (Some(0.5), 0.5, Some(1.0)));
}

#[test]
fn traces_say_when_each_dollar_and_turn_was_spent() {
    let runs = trace(&[(0.0, 2.0, 1.0), (4.0, 8.0, 8.0)]);
    assert_eq!(dollars_and_seconds(&runs, LimitKind::Turns, 1.0), [1.0, 4.0]);
    assert_eq!(dollars_and_seconds(&runs, LimitKind::Seconds, 3.0), [1.0, 3.0]);
    assert_eq!(dollars_and_seconds(&runs, LimitKind::Seconds, 9.0), [9.0, 9.0]);
    assert_eq!(dollars_and_seconds(&runs, LimitKind::Dollars, 5.0), [5.0, 6.0]);
}

#[test]
fn calls_may_overlap_or_take_no_time() {
    let side_by_side = trace(&[(0.0, 8.0, 2.0), (0.0, 8.0, 4.0)]);
    assert_eq!(dollars_and_seconds(&side_by_side, LimitKind::Seconds, 4.0), [3.0, 4.0]);
    let instant = trace(&[(0.0, 0.0, 1.0), (0.0, 0.0, 4.0)]);
    assert_eq!(dollars_and_seconds(&instant, LimitKind::Turns, 1.0), [1.0, 0.0]);
    assert_eq!(summary(&trace(&[(0.0, 1.0, 0.1)]), Limits::only(LimitKind::Dollars, 0.1)).cut, 0.0);
}

fn varied() -> RunTable {
    let amounts = |n: u32| [f64::from(1 + n * 7 % 40), f64::from(n * 13 % 101), f64::from(n * 31 % 997) / 100.0];
    table((0..1000).map(|n| (n % 3 > 0, amounts(n))))
}

#[test]
fn each_point_of_a_curve_is_what_its_limit_gives_alone() {
    let runs = varied();
    for kind in LimitKind::ALL {
        let points = curve(&runs, kind);
        assert_eq!(points.last().unwrap().runs.cut, 0.0);
        for CurvePoint { limit, runs: found, .. } in points {
            let alone = summary(&runs, Limits::only(kind, limit));
            assert!((found.dollars.unwrap() - alone.dollars.unwrap()).abs() < 1e-9);
            assert_eq!(Summary { dollars: alone.dollars, seconds: alone.seconds, ..found }, alone);
        }
    }
}

#[test]
fn the_tightest_limit_loses_one_point_at_most_and_a_tighter_one_loses_more() {
    let runs = varied();
    let lowest = runs.success().unwrap() - 0.01 - 1e-12;
    for (kind, unit) in [(LimitKind::Turns, 1.0), (LimitKind::Seconds, 1.0), (LimitKind::Dollars, 0.01)] {
        let found = tightest(&runs, kind).unwrap();
        assert!(found.runs.success.unwrap() >= lowest);
        assert!(summary(&runs, Limits::only(kind, found.limit - unit)).success.unwrap() < lowest);
    }
    assert_eq!(tightest(&table([(false, [1.0; 3])]), LimitKind::Turns), None);
}

#[test]
fn the_money_is_shared_out() {
    assert_eq!(share_spent_on_failures(&table([(true, [1.0; 3]), (false, [3.0; 3])])), Some(0.75));
    let by_step = dollars_by_step(&trace(&[(0.0, 1.0, 1.0), (1.0, 2.0, 2.0)]));
    assert_eq!(by_step, [MoneyShare { name: "work".into(), dollars: 3.0, share: 1.0 }]);
}
