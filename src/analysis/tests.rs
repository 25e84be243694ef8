use super::compare::{Design, rank, strategies};
use super::evaluate::requirement::Requirement;
use super::search::{Search, SearchResult, Space};
use super::solve::{Goal, Solution, solve};
use super::sweep::Sweep;
use super::sweep::axis::{Axis, parse_values};
use super::uncertainty::{RangeOverrides, intervals, weigh};
use super::*;
use crate::base::work::{SHORT_STEP, Stepper, Work, finish};
use crate::engine::tests::scenario;
use crate::engine::{Figure, evaluate};
use crate::scenario::{Key, Scenario, Step, Steps, fields};

fn solved(words: &str, key: &str, goal: &Goal) -> Solution {
    let scenario = scenario(words);
    finish(solve(&scenario, Key::parse(key, &scenario).unwrap(), goal, &Work::on_this_thread())).unwrap()
}

fn target(text: &str) -> Goal {
    Goal::Target(Requirement::parse(text).unwrap())
}

fn answers(solution: &Solution) -> Vec<f64> {
    solution.answers.iter().map(|answer| answer.value.number().unwrap()).collect()
}

#[test]
fn a_different_strategy_wins_each_of_the_six_teaching_tasks() {
    let tasks = ["support-desk", "code-change", "deep-research", "tool-sprawl", "quick-answer", "ten-agents"];
    let winner =
        |task| finish(rank(strategies(&scenario(task)), Figure::Score, &Work::on_this_thread())).remove(0).0.name;
    assert_eq!(std::collections::HashSet::from(tasks.map(winner)).len(), 6);
}

#[test]
fn solving_gives_the_known_answers() {
    let accuracy = answers(&solved("task.steps=100", "task.accuracy", &target("success=0.9")));
    assert!(accuracy.len() == 1 && (accuracy[0] - 0.9f64.powf(0.01)).abs() < 1e-11);
    assert_eq!(answers(&solved("task.accuracy=0.99", "task.steps", &target("success=50%"))), [68.0]);
    assert_eq!(answers(&solved("", "task.accuracy", &target("success=1"))), [1.0]);
    let rival = Goal::Tie(Box::new(scenario("support-desk collaborative")), Figure::Score);
    let novelty = answers(&solved("support-desk control-flow", "task.novelty", &rival));
    assert!(novelty.len() == 1 && (0.03..0.04).contains(&novelty[0]), "{novelty:?}");
}

#[test]
fn solving_finds_every_answer_or_the_closest_value() {
    // A gate's silent failures peak at a middling accuracy.
    let (words, gated) = ("safeguards.gate=true", "task.accuracy");
    assert_eq!(answers(&solved(words, gated, &target("silent=0.02"))).len(), 2);
    let peak = solved(words, gated, &target("silent=0.5"));
    assert!(peak.answers.is_empty() && (0.8..0.99).contains(&peak.chosen.value.number().unwrap()));
    let just_under = format!("silent={}", peak.chosen.figures.silent - 1e-9);
    assert_eq!(answers(&solved(words, gated, &target(&just_under))).len(), 2);
    assert!(solved("task.accuracy=1", "task.steps", &target("success>=0.5")).everywhere);
}

#[test]
fn a_locked_key_is_not_solved_for() {
    let refused = finish(solve(
        &scenario("support-desk"),
        Key::from(&fields::TASK_ACCURACY),
        &target("success=0.9"),
        &Work::on_this_thread(),
    ));
    assert!(refused.unwrap_err().to_string().contains("task.step.*.accuracy"));
}

#[test]
fn ranges_include_both_ends_without_rounding_dust() {
    let values = |key, text| {
        parse_values(Key::parse(key, &Scenario::default()).unwrap(), text)
            .unwrap()
            .iter()
            .map(|x| x.to_string())
            .collect::<Vec<_>>()
    };
    assert_eq!(values("task.coupling", "0:30%:10%"), ["0", "0.1", "0.2", "0.3"]);
    assert_eq!(values("task.coupling", "0.3:0:0.1"), ["0.3", "0.2", "0.1", "0"]);
    assert_eq!(values("task.steps", "1:10:4"), ["1", "5", "9", "10"]);
    assert_eq!(values("task.steps", "5:5:1"), ["5"]);
    assert_eq!(values("safeguards.check_every", "1,Part,1"), ["1", "part"]);
    for bad in ["1:2:0", "1:2:0.5", "0:5:1", "1:2:3:4", "a:b:1", ""] {
        assert!(parse_values(Key::from(&fields::TASK_STEPS), bad).is_err(), "{bad}");
    }
}

#[test]
fn a_map_agrees_with_compare_in_every_cell() {
    let base = scenario("support-desk");
    let axes =
        ["task.coupling=0:1:0.5", "task.novelty=0,0.1"].map(|text| Axis::parse(text, &base, |_| Ok(vec![])).unwrap());
    let sweep =
        finish(Sweep::run(axes.to_vec(), Design::own("", &base), strategies(&base), &Work::on_this_thread())).unwrap();
    assert_eq!(sweep.points(), 6);
    for point in 0..6 {
        let there = scenario(&format!(
            "support-desk task.coupling={} task.novelty={}",
            (point / 2) as f64 / 2.0,
            (point % 2) as f64 / 10.0
        ));
        assert_eq!(*sweep.own_figures(point), evaluate(&there));
        assert_eq!(
            sweep.rivals[sweep.winner(point, Figure::Score)].name,
            finish(rank(strategies(&there), Figure::Score, &Work::on_this_thread()))[0].0.name
        );
    }
}

#[test]
fn advice_is_ranked_and_each_gain_is_real() {
    let base = scenario("support-desk react");
    let advice = finish(advise::advise(&base, Figure::Score, &Work::on_this_thread()));
    assert!(advice.moves.is_sorted_by(|a, b| a.gain >= b.gain - 1e-10));
    for step in &advice.moves {
        let moved = scenario(&format!("support-desk react {}={}", step.key.name(&base), step.value));
        assert_eq!(step.gain, evaluate(&moved).score - evaluate(&base).score);
    }
    assert_eq!((advice.steps.len(), advice.steps[0].name.as_str()), (8, "decide"));
    assert_eq!(advice.steps[0].figures, evaluate(&scenario("support-desk react task.step.decide.accuracy=0.96")));
    let counted = finish(advise::advise(&scenario("task.accuracy=0.9"), Figure::Success, &Work::on_this_thread()));
    assert!(counted.all_steps.iter().all(|step| (step.gain - 0.05 * 0.9f64.powi(9)).abs() < 1e-12));
}

fn advice_on(base: &Scenario) -> advise::Advice {
    finish(advise::advise(base, Figure::Score, &Work::on_this_thread()))
}

fn shown_steps(base: &Scenario) -> Vec<String> {
    advice_on(base).steps.into_iter().map(|step| step.name).collect()
}

/// A task of this many listed steps, called s1, s2 and so on.
fn named_steps(count: usize) -> Scenario {
    let step = |number| Step { name: Some(format!("s{number}")), ..Step::default() };
    let mut base = scenario("task.accuracy=0.99");
    base.task.steps = Steps::from_list((1..=count).map(step).collect()).unwrap();
    base
}

#[test]
fn equal_steps_share_a_row_of_advice() {
    let advice = advice_on(&scenario("task.steps=40"));
    assert_eq!((advice.steps.len(), advice.steps[0].rows, advice.all_steps.len()), (1, 40, 40));
    assert_eq!(advice.steps[0].name, "any of steps 1 to 40");
    assert_eq!(advice.steps[0].figures, evaluate(&advise::halved(&scenario("task.steps=40"), 0..1)));
    assert_eq!(shown_steps(&named_steps(40)), ["any of s1 to s40"]);
    assert_eq!(shown_steps(&named_steps(3)), ["any of s1, s2, s3"]);
    assert_eq!(shown_steps(&named_steps(2)), ["s1", "s2"]);
    let one_weak = scenario("task.steps=40 task.accuracy=0.99 task.step.7.accuracy=0.8");
    assert_eq!(shown_steps(&one_weak), ["step 7", "any of steps 1 to 6, steps 8 to 40"]);
}

#[test]
fn a_move_with_nothing_to_act_on_is_listed_but_not_advised() {
    let base = scenario("task.steps=3 strategy.partition=graph strategy.parts=2");
    let parts = |moves: &[advise::Move]| {
        let splits = moves.iter().filter(|change| change.key.field == &fields::STRATEGY_PARTS);
        splits.map(|change| change.value.to_string()).collect::<Vec<_>>()
    };
    let advice = advice_on(&base);
    assert_eq!(parts(&advice.all_moves), ["3", "4", "5", "6", "7", "8"]);
    // With one tool and no novelty, a chain of nodes runs as one loop does.
    assert!(parts(&advice.moves).is_empty());

    let one_step = scenario("task.steps=1");
    let is_graph = |change: &advise::Move| change.value.to_string() == "graph";
    let advice = advice_on(&one_step);
    assert!(advice.all_moves.iter().any(is_graph) && !advice.moves.iter().any(is_graph));
    let for_the_board = finish(advise::moves(&one_step, &advice.now, Figure::Score, &Work::on_this_thread()));
    assert!(!for_the_board.is_empty() && !for_the_board.iter().any(is_graph));
}

/// The most tasks that any one step of the work finishes, and the number of steps.
fn largest_step<T>(work: &Work, job: impl Future<Output = T>) -> (u64, u64) {
    let mut stepper = Stepper::new(job);
    let mut largest = 0;
    for steps in 1.. {
        let before = work.progress().0;
        let is_done = stepper.step().is_some();
        largest = largest.max(work.progress().0 - before);
        if is_done {
            return (largest, steps);
        }
    }
    unreachable!()
}

#[test]
fn a_step_of_work_solves_a_huge_task_only_once_or_twice() {
    let base = named_steps(10_000);
    assert!(2 * evaluation_effort(&base) >= SHORT_STEP);
    let designs = strategies(&base);
    let work = Work::on_this_thread();
    assert_eq!(largest_step(&work, rank(designs.clone(), Figure::Score, &work)).0, 1);

    let axis = Axis::parse("task.coupling=0,1", &base, |_| Ok(vec![])).unwrap();
    let sweep = finish(Sweep::unsolved(vec![axis], Design::own("", &base), designs)).unwrap();
    let solved_scenarios = 2 * 11;
    assert!(largest_step(&work, sweep.solve_batch(0..2, &work)).1 >= solved_scenarios / 2);
}

#[test]
fn a_sweep_that_keeps_one_figure_agrees_with_one_that_keeps_all() {
    let base = scenario("support-desk");
    let work = Work::on_this_thread();
    let axes = vec![Axis::parse("task.novelty=0:0.2:0.0003", &base, |_| Ok(vec![])).unwrap()];
    let full = finish(Sweep::run(axes, Design::own("", &base), strategies(&base), &work)).unwrap();
    assert!(full.batches(&work).count() > 1);
    let mut narrow = full.clone();
    finish(narrow.solve(Some(Figure::Score), &work)).unwrap();
    for point in 0..full.points() {
        assert_eq!(narrow.winner(point, Figure::Score), full.winner(point, Figure::Score));
        assert_eq!(narrow.level(Figure::Score, point, 0), evaluate(&full.at(&full.own, point).unwrap()).score);
    }
}

impl Search {
    fn run_to_end(&self) -> search::SearchResult {
        finish(self.run(&Work::on_this_thread()))
    }
}

fn search(base: &Scenario, free: &str, most: Option<u32>, limits: &[&str], by: Figure) -> Search {
    let free: Vec<_> = free.split_whitespace().map(String::from).collect();
    let limits = limits.iter().map(|limit| Requirement::parse(limit).unwrap()).collect();
    Search::new(Space::new(base, &free, most).unwrap(), limits, by)
}

fn outline(findings: &SearchResult, by: Figure) -> Vec<f64> {
    let front = findings.front.iter().flat_map(|found| [found.figures.success, found.figures.total_cost]);
    front.chain(findings.best.iter().map(|best| by.of(&best.figures))).map(|figure| (figure * 1e8).round()).collect()
}

#[test]
fn the_search_finds_what_brute_force_finds() {
    let small = "strategy safeguards strategy.parts=2,5 strategy.rounds=0,2 strategy.update=append,isolate \
        strategy.fine_tuned=false safeguards.retries=0,2 safeguards.voters=1,3 strategy.inference=react,mixed";
    let grids: [(&str, &str, &[&str], Figure); 7] = [
        ("support-desk react", small, &[], Figure::Score),
        ("invoice-intake control-flow", small, &["silent<=0.05", "dollars<1"], Figure::Success),
        ("tool-sprawl fan-out strategy.partition=graph", small, &["seconds<90"], Figure::PaperScore),
        ("quick-answer task.spread=1", "safeguards whole_run.restarts whole_run.gate", &[], Figure::Score),
        ("quick-answer task.novelty=0 objective.lambda=0.1", "strategy", &[], Figure::Score),
        ("code-change", "strategy", &["success>=0.999"], Figure::Score),
        ("support-desk", "checks safeguards strategy.partition", &[], Figure::Score),
    ];
    for (words, free, limits, by) in grids {
        let base = scenario(words);
        let (quick, plain) =
            (search(&base, free, None, limits, by).run_to_end(), search(&base, free, None, limits, by).run_plainly());
        assert_eq!(outline(&quick, by), outline(&plain, by), "{words}");
        assert!(quick.solved < plain.solved && quick.searched == plain.searched);
        let (best, mut rebuilt) = (quick.best.unwrap(), base);
        for change in &best.set {
            rebuilt.assign(&change.to_string()).unwrap();
        }
        assert_eq!(rebuilt, best.scenario);
    }
}

#[test]
fn of_equal_designs_the_simpler_wins() {
    // Every design is always right, so all tie.
    let base = scenario("task.accuracy=1 task.steps=2 safeguards.voters=3 strategy.inference=thinking");
    let best = search(&base, "safeguards strategy.inference", None, &[], Figure::Success).run_to_end().best.unwrap();
    assert_eq!(best.scenario, scenario("task.accuracy=1 task.steps=2"));
}

#[test]
fn gates_are_placed_as_trying_every_subset_would() {
    let words = "support-desk safeguards.retries=2 safeguards.gate_dollars=0.1";
    let with_gates = |mask: u32| {
        let gates =
            (0..8).filter(|step| mask >> step & 1 == 1).map(|step| format!(" task.step.{}.check.gate=true", step + 1));
        evaluate(&scenario(&(words.to_owned() + &gates.collect::<String>()))).score
    };
    for most in [0, 2, 8] {
        let wanted = (0..256u32).filter(|mask| mask.count_ones() <= most).map(with_gates).fold(f64::MIN, f64::max);
        // A gate in [safeguards] is one more checkpoint that must not judge.
        let findings =
            search(&scenario(&format!("{words} safeguards.gate=true")), "checks", Some(most), &[], Figure::Score)
                .run_to_end();
        assert!(findings.exact && (findings.best.unwrap().figures.score - wanted).abs() < 1e-12);
    }
}

#[test]
fn a_long_pipeline_gets_a_good_placement_that_is_not_called_exact() {
    let base = scenario("task.steps=60 task.accuracy=0.99 safeguards.retries=2");
    let findings = search(&base, "checks", Some(10), &[], Figure::Score).run_to_end();
    let even = evaluate(&scenario(
        "task.steps=60 task.accuracy=0.99 safeguards.retries=2 safeguards.gate=true safeguards.check_every=6",
    ));
    assert!(!findings.exact && findings.best.unwrap().figures.score >= even.score - 1e-12);
    assert!(Space::new(&scenario("task.steps=16 task.spread=2"), &["checks".into()], None).unwrap().is_exact());
}

#[test]
fn a_hopeless_grid_is_refused_with_its_size() {
    let refused = Space::new(&scenario("task.steps=10000 task.added_tokens=5"), &[], None).unwrap_err().to_string();
    assert!(refused.contains("7,257,600 designs") && refused.contains("--free"), "{refused}");
}

#[test]
fn a_count_gives_its_beta_interval() {
    let found = finish(intervals(&scenario("task.steps=1 task.accuracy=47/50"), 1, &Work::on_this_thread()));
    // The 2.5% and 97.5% points of Beta(47.5, 3.5).
    assert!((found[0].1[0] - 0.8485).abs() < 0.01 && (found[0].1[1] - 0.9828).abs() < 0.005, "{found:?}");
    assert!(finish(intervals(&scenario("support-desk"), 1, &Work::on_this_thread())).is_empty());
}

#[test]
fn wins_are_shared_out_and_the_flip_is_real() {
    let ranked = |words| {
        finish(rank(strategies(&scenario(words)), Figure::Score, &Work::on_this_thread()))
            .into_iter()
            .map(|(design, _)| design)
            .collect::<Vec<_>>()
    };
    let weighed = |designs: &[Design], overrides: &RangeOverrides| {
        finish(weigh(designs, Figure::Score, overrides, 200, 1, &Work::on_this_thread()))
    };
    let designs = ranked("support-desk task.novelty=0.035");
    let found = weighed(&designs, &RangeOverrides::default());
    assert!((found.spreads.iter().map(|spread| spread.win_share).sum::<f64>() - 1.0).abs() < 1e-9);
    assert!(found.too_close().is_some());
    let flip = found.flip.unwrap();
    let (from, to) = (flip.from.number().unwrap(), flip.to.number().unwrap());
    let beyond = flip.key.field.kind.range().unwrap().nearest(to + 0.1 * (to - from));
    assert_ne!(
        ranked(&format!("support-desk task.novelty=0.035 {}={beyond}", flip.key.field.key))[0].name,
        designs[0].name
    );
    let sure = weighed(&designs, &RangeOverrides { factor: Some(1.0), ..RangeOverrides::default() });
    assert!(sure.spreads[0].win_share == 1.0 && sure.too_close().is_none());
}

#[test]
fn advice_on_results_offers_no_model_that_never_ran() {
    let results = scenario("task.steps=1 models.mine.error_factor=0.8 known.design=false");
    let advice = finish(advise::advise(&results, Figure::Score, &Work::on_this_thread()));
    let moves = format!("{:?}", advice.moves);
    assert!(moves.contains("mine") && !moves.contains("large") && !moves.contains("small"), "{moves}");
}
