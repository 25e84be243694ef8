use super::*;
use crate::base::text::width;
use crate::base::work::finish;
use crate::engine::evaluate;
use crate::engine::tests::scenario;
use crate::scenario::{Value, fields};
use TestedMove::*;

fn result(tested: TestedMove, id: &str) -> &'static StudyResult {
    tested.results().studies.iter().find(|result| result.study.id == id).unwrap()
}

#[test]
fn the_tables_are_read_whole() {
    assert_eq!((studies().len(), pairs().len()), (34, 679));
    assert_eq!(studies().iter().filter(|study| study.sets_ranges).count(), 25);
}

#[test]
fn studies_are_counted_by_the_median_of_their_pairs() {
    let expected = [
        (TunedPrompt, 5, 5, 0),
        (Summarize, 5, 3, 2),
        (Select, 5, 4, 1),
        (Graph, 4, 2, 1),
        (Agents, 10, 5, 5),
        (Parallel, 2, 1, 1),
        (FirstRound, 4, 3, 1),
        (MoreRounds, 3, 1, 2),
        (React, 4, 3, 1),
        (Composed, 3, 2, 1),
        (Thinking, 5, 4, 1),
        (FineTuning, 4, 4, 0),
        (MoreTools, 3, 0, 3),
    ];
    let counts = |tested, own: &MoveResults| (tested, own.studies.len(), own.helped, own.hurt);
    assert_eq!(TestedMove::ALL.map(|tested| counts(tested, tested.results())), expected);
    assert_eq!(result(Agents, "caid").points, 6.75);
    assert_eq!(wording::line(Agents), "In experiments, a team helped in 5 studies and hurt in 5.");
    assert_eq!(wording::line(Graph), "In experiments, a graph helped in 2 of 4 studies and hurt in 1.");
}

#[test]
fn a_study_of_both_kinds_of_task_has_a_row_under_each() {
    let pairs_under = |kind| {
        let rows = React.results().rows(kind);
        assert!(rows.iter().flat_map(|row| &row.pairs).all(|pair| pair.kind == kind));
        rows.iter().find(|row| row.study.id == "react").unwrap().pairs.len()
    };
    assert_eq!(pairs_under(TaskKind::Agent) + pairs_under(TaskKind::Question), result(React, "react").pairs.len());
}

#[test]
fn a_derived_cost_is_not_a_measured_one() {
    let pooled = result(Agents, "kim-scaling");
    assert_eq!((pooled.measured_cost_ratio(), wording::cost(pooled.cost).as_str()), (None, "(×3.0)"));
    assert_eq!(wording::costs_found(Agents).unwrap(), "×1.04 to ×4.5 (3)");
    assert_eq!(wording::costs_found(FirstRound), None);
}

#[test]
fn a_setting_is_a_baseline_or_tested_or_untested() {
    let update = |word| Coverage::of(&fields::STRATEGY_UPDATE, &Value::Word(word));
    assert_eq!(
        ["append", "select", "isolate"].map(update),
        [Coverage::Baseline, Coverage::Tested(Select), Coverage::Untested]
    );
    let rounds = |count| Coverage::of(&fields::STRATEGY_ROUNDS, &Value::Whole(count));
    assert_eq!([0, 1, 4].map(rounds), [Coverage::Baseline, Coverage::Tested(FirstRound), Coverage::Tested(MoreRounds)]);
    assert_eq!(Coverage::of(&fields::STRATEGY_PARTS, &Value::Whole(3)), Coverage::Untested);
}

#[test]
fn a_name_is_a_move_a_lever_or_a_setting() {
    let moves = |text| Subject::parse(text).unwrap().moves();
    assert_eq!(moves("First_Round"), [FirstRound]);
    assert_eq!(moves("strategy.partition"), [Graph, Agents]);
    assert_eq!(moves("fine-tuned"), [FineTuning]);
    assert_eq!(moves("tuned"), [TunedPrompt]);
    assert_eq!(moves("isolate"), []);
    assert!(Subject::parse("agnets").unwrap_err().to_string().contains("did you mean `agents`?"));
}

#[test]
fn two_designs_cite_each_lever_that_acts_differently() {
    use Citation::*;
    let between = |from: &str, to: &str| citations_between(&scenario(from), &scenario(to));
    let team = "strategy.partition=agents strategy.parts=4 strategy.rounds=2";
    assert_eq!(between("support-desk", team), [Made(Agents), Made(FirstRound), Made(MoreRounds)]);
    assert_eq!(between(team, "support-desk"), [Undone(Agents), Undone(FirstRound), Undone(MoreRounds)]);
    assert_eq!(between("support-desk", "strategy.rounds=2"), []);
    assert_eq!(between("support-desk", "strategy.prompt=dynamic"), [Made(TunedPrompt)]);
    assert_eq!(
        between("support-desk", "strategy.update=isolate"),
        [Untested(&fields::STRATEGY_UPDATE, Value::Word("isolate"))]
    );
}

#[test]
fn a_prediction_is_the_engines_and_is_the_same_from_either_end_of_the_move() {
    let [alone, team] = ["support-desk react", "support-desk react strategy.partition=agents"].map(scenario);
    let prediction = finish(predict(Agents, &alone)).unwrap();
    let [before, after] = [&alone, &team].map(evaluate);
    assert_eq!(prediction.points, 100.0 * (after.success - before.success));
    assert_eq!(prediction.cost_ratio, Some(after.dollars / before.dollars));
    assert_eq!(finish(predict(Agents, &team)).unwrap(), prediction);
}

#[test]
fn the_textbook_is_contradicted_on_the_cost_of_a_team() {
    let contradiction = |tested, layers| finish(predict(tested, &scenario(layers))).unwrap().contradiction;
    assert!(matches!(contradiction(Agents, "support-desk react"), Some(Contradiction::Cost { .. })));
    assert_eq!(contradiction(TunedPrompt, "support-desk react"), None);
    assert!(finish(predict(Agents, &scenario("support-desk react"))).unwrap().is_textbook);
    assert_eq!(contradiction(Agents, "support-desk react calibrated"), None);
}

#[test]
fn the_textbook_is_contradicted_on_compacting_a_cached_history() {
    let cached = scenario("task.steps=30 task.added_tokens=1000 task.accuracy=0.99 prices.cache_discount=0.9");
    let textbook = finish(predict(Summarize, &cached)).unwrap();
    assert!(matches!(textbook.contradiction, Some(Contradiction::Cost { .. })) && textbook.is_textbook);
    assert!(finish(predict(Summarize, &cached.calibrated())).unwrap().cost_ratio < textbook.cost_ratio);
}

#[test]
fn a_move_with_nothing_to_act_on_has_no_prediction() {
    assert_eq!(finish(predict(Graph, &scenario("task.steps=1"))), None);
}

#[test]
fn every_row_fits_its_axis_and_a_result_lies_on_the_side_of_its_sign() {
    for tested in TestedMove::ALL {
        for cells in [0, 1, 2, 5, 21, 40, 77] {
            let axis = PointsAxis::new(tested, Some(40.0), cells);
            assert_eq!(width(&axis.labels()), cells);
            for row in TaskKind::ALL.into_iter().flat_map(|kind| tested.results().rows(kind)) {
                let marks = axis.marks(&row);
                assert_eq!(marks.len(), cells);
                if cells > 20 {
                    let median = marks.iter().position(|mark| *mark == Mark::Median).unwrap();
                    assert_eq!(median.cmp(&axis.column(0.0)), row.points.total_cmp(&0.0));
                }
            }
        }
    }
}

#[test]
fn a_move_is_found_by_its_everyday_name() {
    assert_eq!(TestedMove::named("Team"), Some(Agents));
    assert_eq!(TestedMove::named("compaction"), Some(Summarize));
}

#[test]
fn a_team_whose_steps_list_all_the_work_says_why_it_is_cheap() {
    let lacks_work_factor = |layers| finish(predict(Agents, &scenario(layers))).unwrap().lacks_work_factor;
    assert!(lacks_work_factor("research-team calibrated"));
    assert!(!lacks_work_factor("support-desk react"));
}
