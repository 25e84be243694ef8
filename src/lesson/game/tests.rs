use serde_json::json;

use super::code::{CodeError, encode};
use super::mistake::Mistake;
use super::plan::Setup;
use super::state::first_number_of;
use super::world::{Surprise, World, calibrated};
use super::*;
use crate::engine::evaluate;
use crate::engine::simulation::Ending;
use crate::lesson::catalog;
use crate::lesson::code::{ALPHABET, Bits};
use crate::measure::ab::Verdict;
use crate::scenario::calibration::{CALIBRATED, LLM_JUDGE, values_of};
use crate::scenario::{Field, Scenario, Value};
use crate::terminal::files::lessons::open_lesson;

fn seed(word: &str) -> Seed {
    Seed::parse(word).unwrap()
}

fn changed(design: &Design, assignments: &str) -> Design {
    let mut scenario = design.scenario();
    for assignment in assignments.split(' ') {
        scenario.assign(assignment).unwrap();
    }
    Design::of(&scenario)
}

fn design(assignments: &str) -> Design {
    changed(&Design::default(), assignments)
}

fn played(word: &str, moves: impl IntoIterator<Item = Move>) -> Game {
    let mut game = Game::new(seed(word));
    for next in moves {
        game.play(next).unwrap();
    }
    game
}

fn finished(mut game: Game) -> Game {
    while game.play(Move::EndWeek).is_ok() {}
    game
}

/// Every kind of move, and every kind of setting.
fn varied_game() -> Game {
    let graph = design("strategy.partition=graph strategy.parts=4");
    let judged = changed(&graph, "safeguards.gate=true safeguards.retries=2 safeguards.fallback=human");
    let voted = changed(&judged, "safeguards.voters=3");
    let weeks = [
        vec![Move::Read, Move::Fix(4), Move::TestJudge, Move::Ship(graph)],
        vec![Move::Trial(judged.clone()), Move::Ship(judged)],
        vec![Move::Read, Move::Fix(3), Move::Ship(voted.clone())],
        vec![Move::Ship(changed(&voted, "strategy.model=small"))],
    ];
    played("kettle", weeks.into_iter().flat_map(|moves| moves.into_iter().chain([Move::EndWeek])))
}

/// People keep their codes. If this fails, undo the change, or give the rules a new version beside this one.
#[test]
fn a_released_code_keeps_its_money() {
    let released: serde_json::Value =
        serde_json::from_str(include_str!("../../../tests/released/3/game.json")).unwrap();
    let game = Game::from_code(released["code"].as_str().unwrap()).unwrap();
    assert_eq!(game, varied_game());
    let totals = game.totals();
    assert_eq!(
        json!([totals.right, totals.wrong, totals.money()]),
        json!([released["right"], released["wrong"], released["money"]])
    );
}

#[test]
fn a_code_gives_the_same_game_after_every_move() {
    let mut game = Game::new(seed("kettle"));
    for turn in varied_game().turns() {
        let again = Game::from_code(&game.code()).unwrap();
        assert_eq!((&again, again.totals()), (&game, game.totals()));
        game.play(turn.played.clone()).unwrap();
    }
}

#[test]
fn every_setting_on_offer_comes_back_from_a_code() {
    for (lever, offer) in design::OFFERS.iter().enumerate() {
        assert_eq!(Design::default().with(&vec![(lever, offer.setting(0).unwrap())]), Design::default());
        let settings: Vec<_> = (0..).map_while(|place| offer.setting(place)).collect();
        assert!(settings.len() >= 2);
        for (place, setting) in settings.iter().enumerate() {
            assert_eq!(offer.place_of(setting), Some(place));
        }
        // A lever that acts only with another comes back once that one has been shipped.
        let comes_back = |unlocking: &str| {
            let live = design(unlocking);
            let mut game = played("otter", [Move::Ship(live.clone()), Move::EndWeek]);
            let moved = |setting: &Value| Design::of(&live.with(&vec![(lever, setting.clone())]).scenario());
            let Some(design) = settings.iter().rev().map(moved).find(|design| *design != live) else { return false };
            game.play(Move::Ship(design)).unwrap();
            assert_eq!(Game::from_code(&game.code()).unwrap().design(), game.design());
            true
        };
        let unlocking =
            ["strategy.partition=agents", "safeguards.gate=true", "safeguards.voters=3", "whole_run.gate=true"];
        assert!(unlocking.into_iter().any(comes_back), "lever {lever}");
    }
}

#[test]
fn a_code_survives_a_chat_and_every_wrong_character_is_caught() {
    let game = played("Oil1", [Move::Read, Move::Fix(2)]);
    let code = game.code();
    for written in [code.to_lowercase(), code.replace('-', ""), code.replace('-', " – "), format!(" {code}\n")] {
        assert_eq!(Game::from_code(&written).as_ref(), Ok(&game), "{written}");
    }
    for place in "ONCALL-".len()..code.len() {
        let typos = ALPHABET.chars().map(|wrong| format!("{}{wrong}{}", &code[..place], &code[place + 1..]));
        for typo in typos.chain([code[..place].to_string()]).filter(|typo| *typo != code) {
            assert_eq!(Game::from_code(&typo), Err(CodeError::Damaged), "{typo}");
        }
    }
    assert!(looks_like_code(&code) && looks_like_code(&code[..code.len() - 2]));
    assert!(!["on-call", "on-calls", "well-done", "one-agent"].into_iter().any(looks_like_code));
}

#[test]
fn a_foreign_code_says_what_it_is() {
    let lesson = open_lesson("two-gates").unwrap();
    let challenge = lesson.challenge(0).unwrap();
    let with_moves = |numbers: &[u64], version| {
        let mut bits = Bits::default();
        numbers.iter().for_each(|number| bits.write(*number));
        encode(&seed("kettle"), bits, version)
    };
    let cases = [
        (challenge.code(&challenge.start.scenario), CodeError::Design),
        (with_moves(&[0], 2), CodeError::OtherVersion),
        (with_moves(&[0; 5], 1), CodeError::Impossible),
        (with_moves(&[3, 8], 1), CodeError::Impossible),
        (with_moves(&[2, 0, 99, 0], 1), CodeError::Impossible),
        (with_moves(&[9], 1), CodeError::Impossible),
        ("ONCALL-kéttle-€€€€".into(), CodeError::Damaged),
        ("héllo wörld".into(), CodeError::NotAGame),
        (String::new(), CodeError::NotAGame),
    ];
    for (code, error) in cases {
        assert_eq!(Game::from_code(&code), Err(error), "{code}");
    }
}

#[test]
fn a_seed_is_a_short_word() {
    assert_eq!(seed(" Kettle "), Seed::from_number(0));
    assert!(["", "two words", "café", "seventeenletters1"].iter().all(|word| Seed::parse(word).is_err()));
    assert_ne!(seed("kettle").next(), seed("kettle"));
}

#[test]
fn a_world_stays_within_the_calibrated_ranges_and_differs_from_seed_to_seed() {
    let worlds: Vec<_> = (0..60).map(|number| World::draw(&Seed::from_number(number))).collect();
    for layer in [CALIBRATED, LLM_JUDGE] {
        for (field, evidence) in values_of(layer).filter_map(|(field, _)| Some((field, field.evidence_in(layer)?))) {
            let drawn: Vec<_> = worlds.iter().map(|world| field.get(&world.scenario).number().unwrap()).collect();
            let [low, high] = evidence.bounds;
            assert!(drawn.iter().all(|value| (low..=high).contains(value)), "{}", field.key);
            assert!(drawn.iter().any(|value| *value != drawn[0]), "{}", field.key);
        }
    }
    assert!((0..STEPS.len()).all(|step| worlds.iter().any(|world| world.weak_step == step)));
    assert!(worlds.iter().all(|world| world.surprise.step() != Some(world.weak_step)));
}

#[test]
fn the_board_of_a_design_holds_nothing_hidden() {
    let shown = varied_game().design().scenario();
    assert_eq!(shown.assumptions, Scenario::default().assumptions);
    assert_eq!((0..8).map(|step| shown.task.steps.label(step)).collect::<Vec<_>>(), STEPS);
    assert_eq!(
        Field::find("safeguards.gate_recall").unwrap().get(&calibrated(&Design::default())).number(),
        Some(0.45)
    );
}

#[test]
fn each_surprise_comes_in_week_three_and_costs_money() {
    let surprises =
        [Surprise::NewKind { step: 1 }, Surprise::MoreTools, Surprise::WorseStep { step: 1, added_errors: 0.2 }];
    for surprise in surprises {
        let mut game = Game::new(seed("maple"));
        game.world.surprise = surprise;
        // Unfixed, the weak step already spoils most of the hard requests that a second bad step would.
        game.play(Move::Fix(game.world.weak_step)).unwrap();
        let game = finished(game);
        let expected = |day| game.world.expected_money(&game.plan.setup_on(day));
        assert!(expected(9) == expected(2) && expected(10) < expected(9) - 50.0, "{surprise:?}");
        // The standard error of a game's money is about $250.
        assert!((game.totals().money() - (0..20).map(expected).sum::<f64>()).abs() < 1000.0, "{surprise:?}");
    }
}

#[test]
fn a_change_acts_from_the_day_after_its_move() {
    let idle = played("lemon", [Move::EndWeek]);
    let shipped = played("lemon", [Move::Ship(design("strategy.model=small")), Move::EndWeek]);
    assert_eq!(shipped.days[0], idle.days[0]);
    assert!(shipped.days[1].bill < idle.days[1].bill / 2.0);
    let fixed = played("lemon", [Move::Fix(idle.world.weak_step), Move::EndWeek]);
    assert_eq!(fixed.days[..2], idle.days[..2]);
    assert!(fixed.days[2].wrong < idle.days[2].wrong);
    let measured = played("lemon", [Move::Read, Move::TestJudge, Move::Trial(shipped.design().clone()), Move::EndWeek]);
    assert_eq!(measured.days, idle.days);
}

#[test]
fn a_fix_removes_its_stated_share_of_one_steps_errors() {
    let world = World::draw(&seed("lemon"));
    let mut fixed = Setup::default();
    fixed.fixes[2] = 1;
    let errors = |setup: &Setup, step: usize| {
        1.0 - world.traffic(setup)[0].scenario.task.steps.list()[step].accuracy.unwrap().get()
    };
    assert!((errors(&fixed, 2) / errors(&Setup::default(), 2) - (1.0 - FIX_REMOVES)).abs() < 1e-9);
    assert_eq!(errors(&fixed, 3), errors(&Setup::default(), 3));
}

#[test]
fn a_refused_move_says_why_and_changes_nothing() {
    let mut game = played("tiger", [Move::Fix(0), Move::Fix(1)]);
    let before = game.clone();
    let cases = [
        (Move::Fix(2), "That takes 2 days, and this week has 1 left."),
        (Move::Ship(Design::default()), "That is the design that is running. Move a lever first."),
        (Move::Ship(design("safeguards.retries=2")), "That is the design that is running. Move a lever first."),
        (
            Move::Ship(design("strategy.prompt=tuned strategy.partition=graph")),
            "One change at a time: a tuned prompt, or a graph.",
        ),
        (
            Move::Ship(design("safeguards.gate=true safeguards.retries=50")),
            "The game does not offer 50 retries. Choose 0, 1, 2, 3, 4 or 5.",
        ),
    ];
    for (refused, message) in cases {
        assert_eq!(game.play(refused).unwrap_err().to_string(), message);
    }
    assert_eq!((&game, game.dashboard()), (&before, before.dashboard()));
    assert_eq!(finished(game).play(Move::Read), Err(Refusal::GameOver));
}

#[test]
fn one_change_can_be_shipped_in_a_week_and_its_cost_shows_at_once() {
    let small = design("strategy.model=small");
    let tuned = changed(&small, "strategy.prompt=tuned");
    let mut game = played("tiger", [Move::Ship(small)]);
    assert!(game.gauges().dollars_per_run < game.days[0].dollars_per_run() / 2.0);
    assert_eq!(game.play(Move::Ship(tuned.clone())), Err(Refusal::AlreadyShipped));
    for allowed in [Move::Trial(tuned.clone()), Move::EndWeek, Move::Ship(tuned)] {
        game.play(allowed).unwrap();
    }
}

#[test]
fn the_dashboard_shows_nothing_of_the_surprise_before_its_week() {
    let mut game = Game::new(seed("tiger"));
    game.world.surprise = Surprise::MoreTools;
    let usual = game.gauges().dollars_per_run;
    for played in [Move::EndWeek, Move::Read, Move::Read, Move::Read, Move::Read, Move::Read] {
        game.play(played).unwrap();
    }
    assert_eq!(game.gauges().dollars_per_run, usual);
    game.play(Move::EndWeek).unwrap();
    assert!(game.gauges().dollars_per_run > usual);
}

#[test]
fn the_weeks_whole_dollars_add_up_to_the_games() {
    let debrief = Debrief::of(&varied_game());
    assert_eq!(debrief.weeks.iter().map(|week| week.truth.money().round()).sum::<f64>(), debrief.totals.money());
}

#[test]
fn the_runs_that_can_be_read_are_those_that_were_counted() {
    let designs = [
        "strategy.partition=agents",
        "safeguards.voters=3 safeguards.check_every=end",
        "safeguards.gate=true safeguards.retries=1 safeguards.escalate=large safeguards.fallback=human",
        "whole_run.gate=true whole_run.restarts=1",
    ];
    for assignments in designs {
        let game = played("comet", [Move::Ship(design(assignments)), Move::Read]);
        let of_day = game.runs_of(1);
        let runs: Vec<_> =
            (first_number_of(1)..first_number_of(2)).map(|number| of_day.read(number).unwrap()).collect();
        let tally = Tally::of(&runs);
        assert_eq!((tally.wrong.hits, tally.stopped), (game.days[1].wrong, game.days[1].stopped), "{assignments}");
        for run in &runs {
            assert!(
                run.ending == Ending::Stopped || run.slips.is_empty() == (run.ending == Ending::Success),
                "{run:?}"
            );
        }
        assert_eq!(tally.worst_step(), Some(game.world.weak_step), "{assignments}");
        let Outcome::Read(reading) = &game.turns()[1].outcome else { panic!("no reading") };
        assert!(reading.runs.len() == 20 && reading.runs.iter().all(|run| runs.contains(run)));
    }
}

#[test]
fn the_dashboard_starts_with_all_runs_completed_and_forgets_readings_of_an_older_agent() {
    let mut game = played("mango", [Move::Read, Move::Read]);
    let shown = game.dashboard();
    let gauges = game.gauges();
    assert_eq!((gauges.completed, gauges.complaints, shown.days_left, shown.read.wrong.of), (1.0, None, 3, 40));
    game.play(Move::Fix(0)).unwrap();
    game.play(Move::EndWeek).unwrap();
    let shown = game.dashboard();
    assert_eq!((shown.week, shown.days_left, shown.read.wrong.of, shown.weeks[0].read.wrong.of), (1, 5, 0, 40));
    assert!((1..game.totals().wrong / 20).contains(&game.gauges().complaints.unwrap()));
}

#[test]
fn the_intervals_of_experiments_mostly_hold_the_truth() {
    let change = design("strategy.prompt=tuned");
    let (mut judges_held, mut trials_held, mut too_close) = (0, 0, 0);
    for number in 0..30 {
        let world = World::draw(&Seed::from_number(number));
        let holds = |[low, high]: [f64; 2], truth: f64| u32::from((low..=high).contains(&truth));
        judges_held +=
            holds(JudgeTest::run(&world, number).caught.interval(), world.scenario.safeguards.gate.recall.get());
        let trial = Trial::run(&world, &Setup::default(), &change, number);
        let gain = evaluate(&change.applied_to(world.scenario.clone())).success - evaluate(&world.scenario).success;
        trials_held += holds(trial.interval, gain);
        too_close += u32::from(trial.verdict == Verdict::TooClose);
    }
    assert!(judges_held >= 25 && trials_held >= 25 && too_close >= 15, "{judges_held} {trials_held} {too_close}");
}

#[test]
fn the_built_in_players_finish_their_games_in_their_own_ways() {
    for number in 0..4 {
        let games = Player::RIVALS.map(|player| player.play(Seed::from_number(number)));
        assert!(games.iter().all(Game::is_over));
        let [idle, textbook, measurer] = games.each_ref().map(|game| {
            game.turns().iter().map(|turn| &turn.played).filter(|played| **played != Move::EndWeek).collect::<Vec<_>>()
        });
        assert!(idle.is_empty() && *measurer[0] == Move::Read);
        assert!(textbook.len() == 4 && textbook.iter().all(|played| matches!(played, Move::Ship(_))));
    }
}

#[test]
fn the_debrief_names_a_costly_change_and_its_lesson() {
    let game = finished(played("kettle", [Move::Ship(design("safeguards.voters=7"))]));
    let debrief = Debrief::of(&game);
    let mistake = debrief.costliest.unwrap();
    assert!(mistake.sentence.starts_with("In week 1 you shipped a vote of 7 copies, with no trial."), "{mistake:?}");
    assert_eq!((mistake.week, mistake.lesson), (0, "voting"));
    let (_, idle) = debrief.players[0];
    assert!((idle.money() - debrief.totals.money() - mistake.dollars).abs() < 1000.0);
    assert_eq!(debrief.weeks.iter().map(|week| week.truth.wrong).sum::<u32>(), debrief.totals.wrong);
    assert!(debrief.world[0].contains(STEPS[debrief.weak_step]));
    let lessons = design::OFFERS.iter().filter_map(|offer| offer.lesson).chain(["compounding", "retries", NAME]);
    assert!(lessons.into_iter().all(|lesson| catalog::names().contains(&lesson)));
}

#[test]
fn the_debrief_blames_not_looking_before_a_change_that_was_never_tried() {
    let mistake = Mistake::costliest(&Player::Idle.play(seed("kettle"))).unwrap();
    assert!(mistake.sentence.starts_with("The weak step was decide, and you read no runs"), "{mistake:?}");
    assert_eq!(mistake.lesson, "silent-failure");
}

#[test]
fn the_debrief_names_a_good_change_that_came_late() {
    let step = |name| Move::Fix(STEPS.iter().position(|step| *step == name).unwrap());
    let graph = Move::Ship(design("strategy.partition=graph"));
    let weeks = [
        vec![Move::Read, step("decide"), Move::EndWeek],
        vec![Move::Read, Move::Read, Move::Read, graph, Move::EndWeek],
        vec![Move::Read, step("find order")],
    ];
    let mistake = Mistake::costliest(&finished(played("kettle", weeks.concat()))).unwrap();
    let expected = "You did not ship a graph until week 2. Shipping it in week 1 would have earned about";
    assert!(mistake.sentence.starts_with(expected), "{mistake:?}");
    assert_eq!((mistake.week, mistake.lesson), (0, "partition"));
}
