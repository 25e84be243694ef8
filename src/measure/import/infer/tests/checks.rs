//! Agents that check their own work, and try again.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::{Script, imported};
use crate::engine::evaluate;
use crate::measure::fit::INFERRED;
use crate::measure::import::infer::{Imported, Limit};
use crate::scenario::{Fallback, Scenario};

/// One attempt at the stretch that repeats. It is given its run's number, and returns whether it finished.
type Attempt = fn(u32, &mut Script, &mut Xoshiro256PlusPlus) -> bool;

/// An agent whose check rejects 80% of wrong answers and 5% of right ones.
struct Agent {
    before: &'static [&'static str],
    attempt: Attempt,
    check: fn(&mut Script, bool),
    after: &'static [&'static str],
    repeats: u32,
    delivers_anyway: bool,
    is_scored: bool,
    /// The chance of a wrong answer, for requests that take turns.
    errors: &'static [f64],
}

const AGENT: Agent = Agent {
    before: &[],
    attempt: |_, run, _| {
        run.model("draft").model("polish");
        true
    },
    check: |run, _| {
        run.model("critic").reading(400);
    },
    after: &[],
    repeats: 2,
    delivers_anyway: false,
    is_scored: true,
    errors: &[0.05, 0.1, 0.1, 0.2, 0.3, 0.5, 0.9],
};

/// A router, which sends one pass in ten elsewhere, then one of two loops or none, then a reply.
fn routed(number: u32, run: &mut Script, random: &mut Xoshiro256PlusPlus) -> bool {
    run.model("triage");
    let kind = if random.random_bool(0.1) { random.random_range(0..5) } else { number % 5 };
    let needed = 2 + (0..20).take_while(|_| random.random_bool(0.7)).count() as u32;
    match kind {
        0 | 1 => return has_replied(run),
        2 | 3 => run.agent("lookup", 2 + needed % 3),
        _ => run.agent("claims", needed.min(8)),
    };
    let has_failed = (kind == 4 && needed > 8) || random.random_bool(0.03);
    run.last().ends_failed_span = has_failed;
    !has_failed && has_replied(run)
}

fn has_replied(run: &mut Script) -> bool {
    run.model("reply");
    true
}

impl Agent {
    /// Whether the answer that it ends with is right. Nothing if it ends with none.
    fn answer(&self, number: u32, run: &mut Script, random: &mut Xoshiro256PlusPlus) -> Option<bool> {
        let mut last = None;
        for _ in 0..=self.repeats {
            last = None;
            if (self.attempt)(number, run, random) {
                let is_right = !random.random_bool(self.errors[number as usize % self.errors.len()]);
                let is_rejected = random.random_bool(if is_right { 0.05 } else { 0.8 });
                (self.check)(run, is_rejected);
                if !is_rejected {
                    return Some(is_right);
                }
                last = Some(is_right);
            }
        }
        last.filter(|_| self.delivers_anyway)
    }

    fn import(&self) -> Imported {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(7);
        let found = imported(700, |number, run| {
            for step in self.before {
                run.model(step);
            }
            let answer = self.answer(number, run, &mut random);
            run.has_failed = answer.is_none();
            for step in self.after.iter().filter(|_| answer.is_some()) {
                run.model(step);
            }
            if self.is_scored {
                run.passing(answer == Some(true));
            }
        });
        found.assert_means_are_near();
        found
    }
}

impl Imported {
    #[track_caller]
    pub(super) fn assert_means_are_near(&self) {
        let fit = &self.fit;
        assert!([fit.success, fit.tokens, fit.dollars, fit.seconds].iter().all(|row| !row.is_poor), "{fit:#?}");
    }

    fn check_name(&self) -> &str {
        &self.check().unwrap().found.name
    }

    /// The retries, the fallback and the steps covered, of this step's check.
    fn retrying_at(&self, name: &str) -> (u32, Fallback, Option<u32>) {
        let check = self.step(name).check.as_ref().unwrap();
        let guard = check.over(&self.scenario.safeguards);
        assert!(guard.gate.on && !self.scenario.whole_run.gate.on && self.scenario.whole_run.restarts == 0);
        (guard.retries, guard.fallback, check.covers)
    }
}

fn gain_of_restarts(scenario: &Scenario, restarts: u32) -> f64 {
    let mut more = scenario.clone();
    more.whole_run.restarts = restarts;
    evaluate(&more).success - evaluate(scenario).success
}

#[test]
fn a_judge_at_the_end_is_the_gate_of_the_whole_run() {
    for repeats in [1, 2, 5] {
        let found = Agent { repeats, ..AGENT }.import();
        let whole_run = found.scenario.whole_run;
        assert_eq!((found.step_names(), found.check_name()), (vec!["draft", "polish"], "critic"));
        assert_eq!((whole_run.gate.on, whole_run.restarts, whole_run.gate.tokens), (true, repeats, 500));
        assert!((whole_run.gate.recall.get() - 0.8).abs() < 0.1, "{whole_run:?}");
        assert_eq!(whole_run.gate.false_alarm.get(), 0.1);
        assert!(found.scenario.source(&crate::scenario::fields::WHOLE_RUN_GATE_FALSE_ALARM).is_evidence());
        assert!(found.scenario.available.gate && !found.scenario.known.step_accuracy);
    }
}

#[test]
fn branches_and_turn_limits_survive_restarts_that_take_another_branch() {
    let found = Agent { attempt: routed, repeats: 3, ..AGENT }.import();
    assert_eq!(found.branches.len(), 3);
    for (name, share) in [("direct", 0.4), ("lookup", 0.4), ("claims", 0.2)] {
        assert!(found.branches.iter().any(|branch| branch.name == name && (branch.share - share).abs() < 0.03));
    }
    let limited: Vec<_> = found.steps.iter().filter(|step| step.has_turn_limit).map(|step| &step.name).collect();
    assert_eq!(limited, ["claims"]);
    assert_eq!((found.step("claims").max_turns, found.scenario.whole_run.restarts), (Some(8), 3));
    assert_eq!((found.steps[0].name.as_str(), found.steps[0].runs, found.step("triage").turns), ("triage", 700, None));
    assert!(gain_of_restarts(&found.scenario, 5) < 0.03);
}

#[test]
fn a_judge_in_the_middle_retries_only_its_stretch() {
    let two = Agent { before: &["plan"], after: &["format"], ..AGENT }.import();
    assert_eq!(two.step_names(), ["plan", "draft", "polish", "format"]);
    assert_eq!(two.retrying_at("polish"), (2, Fallback::Stop, Some(2)));
    assert!(two.scenario.task.steps.list().iter().all(|step| step.accuracy.unwrap().get() < 1.0));
    assert_eq!(two.branches.len(), 1);

    let one = Agent { before: &["plan", "research"], attempt: |_, run, _| has_replied(run), repeats: 4, ..AGENT };
    assert_eq!(one.import().retrying_at("reply"), (4, Fallback::Stop, Some(1)));
}

#[test]
fn a_judge_may_retry_whichever_agent_the_router_chose() {
    let attempt: Attempt = |number, run, _| {
        run.agent(if number % 3 == 0 { "billing" } else { "tech" }, 2 + number % 2);
        true
    };
    let found = Agent { before: &["router"], attempt, after: &["reply"], ..AGENT }.import();
    assert_eq!(found.step_names(), ["router", "tech", "billing", "reply"]);
    assert_eq!(["tech", "billing"].map(|name| found.retrying_at(name)), [(2, Fallback::Stop, Some(1)); 2]);
}

#[test]
fn a_test_suite_is_a_check_and_the_tools_of_a_loop_are_not() {
    let found = Agent {
        attempt: |_, run, random| {
            run.agent("coder", random.random_range(1..6));
            true
        },
        check: |run, is_rejected| run.tool("pytest").last().has_failed = is_rejected,
        ..AGENT
    }
    .import();
    assert_eq!((found.step_names(), found.check_name()), (vec!["coder"], "pytest"));
    assert_eq!((found.scenario.whole_run.restarts, found.scenario.whole_run.gate.tokens), (2, 0));
    assert_eq!((&found.steps[0].tools[..], found.step("coder").fails), (&["search".to_owned()][..], None));
}

#[test]
fn a_run_may_deliver_its_last_answer_anyway() {
    let found = Agent { delivers_anyway: true, ..AGENT }.import();
    assert_eq!(found.retrying_at("polish"), (2, Fallback::Continue, None));
    let found = Agent { delivers_anyway: true, before: &["plan"], after: &["send"], repeats: 1, ..AGENT }.import();
    assert_eq!(found.retrying_at("polish"), (1, Fallback::Continue, Some(2)));
}

#[test]
fn a_limit_that_no_run_reaches_is_not_taken_for_a_fact() {
    let found = Agent { repeats: 30, errors: &[0.2], ..AGENT }.import();
    assert_eq!(found.repeats.as_ref().unwrap().limit, Limit::NotReached);
    assert_eq!(found.scenario.source(&crate::scenario::fields::WHOLE_RUN_RESTARTS), INFERRED);
    assert!(gain_of_restarts(&found.scenario, 30) < 0.01);
}

#[test]
fn a_check_that_seldom_rejects_has_fewer_false_alarms() {
    let found = Agent { errors: &[0.03], ..AGENT }.import();
    assert!(found.scenario.whole_run.gate.false_alarm.get() < 0.07);
}

#[test]
fn with_no_score_the_check_and_its_costs_come_back_all_the_same() {
    let found = Agent { is_scored: false, ..AGENT }.import();
    assert_eq!((found.check_name(), found.scenario.whole_run.restarts), ("critic", 2));
    assert!(!found.scenario.known.accuracy && found.fit.success.modelled.is_none());
}

#[test]
fn failures_alone_can_restart_a_run() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(7);
    let found = imported(700, |number, run| {
        run.has_failed = !(0..3).any(|_| routed(number, run, &mut random));
        let has_passed = !run.has_failed && number % 7 > 0;
        run.passing(has_passed);
    });
    let whole_run = found.scenario.whole_run;
    assert_eq!((whole_run.gate.on, whole_run.restarts, found.scenario.available.gate), (false, 2, false));
    assert_eq!(found.branches.len(), 3);
    found.assert_means_are_near();
}

#[test]
fn steps_that_always_go_round_again_are_a_loop() {
    let found = imported(60, |number, run| {
        for _ in 0..3 + number % 4 {
            run.model("solver").tool("shell");
        }
    });
    assert!(found.repeats.is_none() && found.step("solver").turns.is_some());
}
