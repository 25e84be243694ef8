//! Steps, branches, loops and lanes.

use super::imported;
use crate::scenario::{Name, Partition, StepKind};

#[test]
fn a_chain_keeps_its_order_and_has_no_branches() {
    let found = imported(30, |_, run| {
        run.tool("retrieve").model("draft").model("polish");
    });
    assert_eq!(found.step_names(), ["retrieve", "draft", "polish"]);
    assert_eq!(found.steps[0].kind, StepKind::Tool);
    assert!(found.scenario.task.branches.is_empty());
    assert_eq!(found.scenario.strategy.partition, Partition::Graph);
    assert_eq!(found.scenario.measured_with, Some(found.scenario.strategy));
    assert_eq!((found.fit.tokens.observed, found.fit.seconds.observed), (Some(2200.0), Some(3.0)));
    found.assert_means_fit();
}

#[test]
fn a_router_makes_a_branch_for_each_agent_however_many_turns_it_took() {
    let found = imported(100, |number, run| {
        let agent = ["billing", "billing", "tech", "billing", "sales"][number as usize % 5];
        run.model("router").agent(agent, 1 + number % 3).model("reply");
    });
    assert_eq!(found.branch_runs(), [("billing", 60), ("tech", 20), ("sales", 20)]);
    assert_eq!(found.step_names(), ["router", "billing", "tech", "sales", "reply"]);
    assert_eq!(found.scenario.task.branches[0], (Name::new("billing"), 60.0));
    assert_eq!(found.steps[1].tools, ["search"]);
    assert_eq!(found.step("billing").added_tokens, Some(300));
    assert_eq!(found.step("tech").part.as_deref(), Some("tech"));
    found.assert_means_fit();
}

#[test]
fn optional_steps_keep_their_order() {
    let found = imported(100, |number, run| {
        if number % 10 >= 5 {
            run.tool("retrieve");
        }
        if number % 10 < 4 || number % 10 == 9 {
            run.model("translate");
        }
        run.model("answer");
    });
    assert_eq!(found.step_names(), ["retrieve", "translate", "answer"]);
    let branches = [("translate", 40), ("retrieve", 40), ("direct", 10), ("retrieve + translate", 10)];
    assert_eq!(found.branch_runs(), branches);
    found.assert_means_fit();
}

#[test]
fn a_cycle_of_nodes_is_one_loop() {
    let found = imported(60, |number, run| {
        run.model("planner");
        for round in 0..=number % 3 {
            if round > 0 {
                run.model("rewrite");
            }
            run.model("analyst").model("reviewer");
        }
        run.model("writer");
    });
    assert_eq!(found.step_names(), ["planner", "analyst + reviewer + rewrite", "writer"]);
    assert_eq!(found.steps[1].turns.map(|turns| (turns.median, turns.most)), Some((2.0, 3)));
    assert_eq!(found.branches.len(), 1);
    found.assert_means_fit();
}

#[test]
fn agents_that_a_coordinator_calls_stay_steps_of_their_own() {
    let found = imported(20, |number, run| {
        run.agent("lead", 1).agent("research", 2 + number % 2).agent("lead", 1).agent("maths", 1).agent("lead", 1);
    });
    assert_eq!(found.step_names(), ["lead", "research", "maths"]);
    assert_eq!(found.step("lead").turns, Some(3.0));
    assert_eq!(found.scenario.strategy.partition, Partition::Agents);
    found.assert_means_fit();
}

#[test]
fn calls_that_overlap_are_lanes_and_no_cycle() {
    let found = imported(20, |number, run| {
        let lag = (number % 2) as f32;
        run.model("plan").model("web").during(1.0, 2.0).model("papers").during(1.1, 2.5);
        run.model("web").during(2.0, 3.0).model("papers").during(2.5, 3.5 + lag).model("digest").during(3.0, 4.0);
        run.model("write");
    });
    assert_eq!(found.step_names(), ["plan", "web", "digest", "papers", "write"]);
    assert_eq!(found.lanes(), ["", "web", "web", "papers", ""]);
    found.assert_means_fit();
}

#[test]
fn a_fan_out_of_one_name_has_a_lane_for_each_copy() {
    let found = imported(30, |number, run| {
        run.model("split");
        for _ in 0..if number % 3 == 0 { 2 } else { 3 } {
            run.model("worker").during(1.0, 3.0);
        }
        run.model("join");
    });
    assert_eq!(found.lanes(), ["", "worker 1", "worker 2", "worker 3", ""]);
    assert_eq!(found.branch_runs(), [("3 × worker", 20), ("2 × worker", 10)]);
    assert_eq!(found.fit.seconds.modelled, Some(4.0));
    found.assert_means_fit();
}

#[test]
fn a_very_wide_fan_out_shares_its_lanes() {
    let found = imported(5, |_, run| {
        for _ in 0..50 {
            run.model("worker").during(0.0, 2.0);
        }
    });
    assert_eq!(found.steps.len(), 8);
    found.assert_means_fit();
}

#[test]
fn two_forks_in_a_row_stay_apart() {
    let found = imported(5, |_, run| {
        run.tool("bm25").tool("vectors").during(0.0, 1.0).model("for").model("against").during(1.0, 2.0);
    });
    assert_eq!(found.lanes(), ["bm25", "vectors", "", "for", "against"]);
    assert_eq!(found.step("for").seconds, Some(1.0));
    found.assert_means_fit();
}

#[test]
fn one_name_on_two_models_is_two_steps() {
    let found = imported(5, |_, run| {
        run.model("chat").on("small").model("chat").on("large");
    });
    assert_eq!(found.step_names(), ["chat on small", "chat on large"]);
    assert_eq!(found.scenario.models.get(Name::SMALL).error_factor, 1.0);
}

#[test]
fn rare_paths_share_one_branch() {
    let found = imported(3000, |number, run| {
        run.model("router");
        match number % 3 {
            0 => run.model(&format!("skill {number}")).tool(&format!("tool {number}")),
            _ => run.model("faq"),
        };
        run.model("reply").passing(number % 4 > 0);
    });
    assert_eq!(found.step_names(), ["router", "faq", "other steps", "reply"]);
    assert_eq!((found.described_runs, found.folded_runs), (2000, 1000));
    assert!(found.says("1,000 runs took 1,000 rare paths"));
    found.assert_means_fit();
}

#[test]
fn thousands_of_distinct_paths_keep_their_means() {
    let found = imported(8192, |number, run| {
        run.model("start");
        for bit in (0..12).filter(|bit| number >> bit & 1 == 1) {
            run.model(["a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"][bit]);
        }
    });
    assert_eq!(found.folded_runs, 8192);
    found.assert_means_fit();
}

#[test]
fn a_failed_run_is_no_branch_and_a_recovered_error_no_failure() {
    let found = imported(100, |number, run| {
        run.model("router");
        if number % 10 == 0 {
            return run.ending_in_error();
        }
        run.agent(if number % 2 == 0 { "billing" } else { "tech" }, 2).passing(true);
        run.calls[2].has_failed = true;
    });
    assert_eq!(found.branch_runs(), [("tech", 56), ("billing", 44)]);
    assert_eq!(found.step("router").fails.unwrap().count(), Some((10, 100)));
    assert_eq!((found.step("tech").fails, found.totals.recovered_errors), (None, 90));
    assert_eq!(found.fit.success.observed, Some(0.9));
    found.assert_means_fit();
}

#[test]
fn runs_that_fail_at_the_most_turns_show_a_limit() {
    let found = imported(100, |number, run| {
        let turns = [2, 3, 3, 4, 4, 4, 5, 6, 7, 10][number as usize % 10];
        run.agent("solver", turns).passing(turns < 10).has_failed = turns == 10;
    });
    assert_eq!((found.step("solver").max_turns, found.step("solver").fails), (Some(10), None));
    found.assert_means_fit();
}

#[test]
fn a_limit_shows_though_some_runs_finish_at_it_and_others_fail_before() {
    let limit_with = |errors_at_most_turns: u32| {
        let found = imported(200, |number, run| {
            let turns = 1 + number % 10;
            run.agent("solver", turns);
            run.has_failed = if turns == 10 { number / 10 < errors_at_most_turns } else { number % 13 == 0 };
        });
        found.steps[0].has_turn_limit
    };
    assert_eq!([2, 12].map(limit_with), [false, true]);
}

#[test]
fn a_tool_that_fails_after_a_loop_keeps_its_failures() {
    let found = imported(40, |number, run| {
        run.agent("plan", 1 + number % 3);
        if number % 10 == 1 {
            return run.tool("search").ending_in_error();
        }
        run.tool("pay");
        if number % 5 == 0 {
            run.ending_in_error();
        }
    });
    assert_eq!(found.step_names(), ["plan", "pay"]);
    assert_eq!([0, 1].map(|step| found.steps[step].failures), [4, 8]);
}

#[test]
fn a_loop_keeps_its_mean_whatever_the_shape_of_its_turns() {
    let shapes: [&[u32]; 6] =
        [&[1, 1, 1, 2], &[3, 3, 3, 2], &[1, 1, 1, 1, 30], &[2, 40], &[1, 9, 9, 9], &[1, 2, 3, 5, 8, 13, 21]];
    for turns in shapes {
        let found = imported(140, |number, run| {
            run.agent("solver", turns[number as usize % turns.len()]);
        });
        assert_eq!(found.steps.len(), 1, "{turns:?}");
        found.assert_means_fit();
    }
}

#[test]
fn one_endless_trace_and_one_of_tools_alone_are_imported() {
    let endless = imported(1, |_, run| {
        run.model("solver");
        run.calls = (0..12_000)
            .map(|turn| super::Call { start: turn as f32, end: turn as f32 + 1.0, ..run.calls[0] })
            .collect();
    });
    assert!(endless.says("too many turns") && endless.says("rests on 1 run"));
    endless.assert_means_fit();
    let tools = imported(4, |number, run| {
        run.tool("fetch").passing(number > 0);
    });
    assert_eq!(tools.step("fetch").accuracy.unwrap().count(), Some((3, 4)));
}
