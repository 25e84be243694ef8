//! The filled curve, its transition, and the requests that flow through the chain. Time passes only by ticks.

use std::time::Duration;

use super::{Session, open};
use crate::engine::simulation::Ending;
use crate::terminal::files::lessons::open_lesson;
use crate::ui::action::Action;
use crate::ui::app::App;
use crate::ui::board::FlowMoment;
use crate::ui::jobs::{EventKind, Timeline};
use crate::ui::transition::CurveShape;
use crate::ui::widgets::theme::Palette;

fn moving(words: &str) -> Session {
    let mut session = open(words);
    session.host.app.has_motion = true;
    session
}

fn curve_shape(app: &App) -> CurveShape {
    app.board().curve_shape(&app.context())
}

fn flow_moment(app: &App) -> Option<FlowMoment> {
    app.board().flow_moment(&app.context())
}

fn tick(session: &mut Session, milliseconds: u64) -> &mut Session {
    session.act(Action::Tick(Duration::from_millis(milliseconds)));
    session
}

fn drawn_success(session: &Session) -> f64 {
    curve_shape(session.app()).at(1.0).right
}

fn timelines(session: &mut Session) -> Vec<Timeline> {
    let app = session.keys("n").app();
    app.context().results.timelines.of(&app.context().timelines_job()).unwrap().clone()
}

#[test]
fn the_curve_moves_for_a_fifth_of_a_second_and_then_all_is_still() {
    let mut app = moving("support-desk react");
    assert!(!app.app().is_moving());
    let before = drawn_success(&app);
    let after = app.keys("→").app().context().solved().figures.success;
    assert!(after > before + 0.05 && app.app().is_moving());
    assert_eq!(drawn_success(&app), before);
    let midway = drawn_success(tick(&mut app, 100));
    assert!(before < midway && midway < after);
    assert_eq!(curve_shape(&app.app().copy_for_export()).at(1.0).right, after);
    assert!(tick(&mut app, 99).app().is_moving());
    assert!(!tick(&mut app, 1).app().is_moving());
    assert_eq!(drawn_success(&app), after);
}

#[test]
fn a_move_during_a_transition_starts_from_where_the_curve_is() {
    let mut app = moving("support-desk react");
    let midway = drawn_success(tick(app.keys("→"), 50));
    assert!((drawn_success(app.keys("←")) - midway).abs() < 1e-12);
    assert!(tick(app.keys("u"), 30).app().is_moving());
    assert!(!app.keys("3").app().is_moving());
}

#[test]
fn a_tick_leaves_the_message() {
    assert!(tick(moving("").keys("k"), 33).app().message().is_some());
}

#[test]
fn without_motion_only_keys_move_things() {
    let mut app = open("ten-agents");
    assert!(!app.keys("→").app().is_moving());
    assert!(!app.keys("f").shows(&["Motion is off"]).app().is_moving());
    app.keys("n*11").shows(&["1 of 100"]);
}

#[test]
fn the_axis_is_fixed_until_it_is_zoomed() {
    let mut app = open("support-desk control-flow");
    app.shows(&["100%", "  0%", "87.8%"]);
    assert_eq!(curve_shape(app.keys("z").shows(&["zoomed", " 80%"]).app()).floor, 0.8);
    assert_eq!(curve_shape(app.keys("z").app()).floor, 0.0);
    open("task.steps=10 task.accuracy=0.7").keys("z").shows(&["cannot zoom"]);
}

#[test]
fn the_bands_are_as_tall_as_their_shares_in_every_theme() {
    let mut app =
        open("task.steps=1 task.accuracy=0.5 safeguards.gate=true safeguards.gate_recall=0.5 safeguards.retries=0");
    let figures = app.keys("v v").app().context().solved().figures;
    assert!(figures.stopped > 0.2 && figures.silent > 0.2);
    for (palette, ascii, glyphs) in
        [(Palette::Dark, false, "█▒·"), (Palette::Mono, false, "█▒·"), (Palette::Mono, true, "#x.")]
    {
        app.host.theme.palette = palette;
        app.host.theme.ascii = ascii;
        let screen = app.screen(120, 107);
        // The picture is 100 rows tall, and this is its last column.
        let column: Vec<char> = screen.lines().skip(2).take(100).filter_map(|line| line.chars().nth(102)).collect();
        for (glyph, share) in glyphs.chars().zip([figures.success, figures.silent, figures.stopped]) {
            let rows = column.iter().filter(|own| **own == glyph).count();
            assert!((rows as f64 - 100.0 * share).abs() <= 2.5, "{rows} rows of {glyph} for {share} in\n{screen}");
        }
    }
}

#[test]
fn the_flow_plays_pauses_steps_and_comes_to_rest() {
    let mut app = moving("ten-agents");
    app.keys("f").shows(&["0 of 100", "f pause", "10 steps"]);
    for _ in 0..22 {
        tick(&mut app, 250);
    }
    let paused = app.keys("f").shows(&["1 of 100"]).screen(80, 24);
    assert!(!app.app().is_moving());
    assert_eq!(tick(&mut app, 400).screen(80, 24), paused);
    assert_ne!(app.keys("n").screen(80, 24), paused);
    assert!(!app.keys("f g").app().is_moving());
    assert!(app.keys("Esc").app().is_moving());
    for _ in 0..310 {
        tick(&mut app, 500);
    }
    assert!(!app.shows(&["100 of 100"]).app().is_moving());
    assert!(app.keys("Esc").app().flow().is_none());
}

#[test]
fn the_latest_event_is_a_whole_sentence_in_a_narrow_pane() {
    let mut session = open("");
    session.start(&open_lesson("four-layers").unwrap()).keys("PgDn f");
    let mut events = Vec::new();
    for _ in 0..60 {
        let screen = session.keys("n").screen(80, 24);
        let event = screen.split(['│', '┃']).find(|cell| cell.starts_with(" Request "));
        events.extend(event.map(|event| event.trim().to_string()));
    }
    assert!(events.iter().any(|event| event.contains("caught")), "{events:?}");
    assert!(events.iter().all(|event| event.ends_with('.')), "{events:?}");
}

#[test]
fn another_design_starts_the_counts_again() {
    open("ten-agents").keys("n n*11").shows(&["1 of 100"]).keys("→").shows(&[" 0 of 100"]);
}

#[test]
fn hidden_figures_do_not_flow() {
    let mut app = moving("ten-agents");
    assert!(app.keys("f P G").app().flow().is_none());
    assert!(!app.keys("N").shows(&["give the answer away"]).app().is_moving());
}

#[test]
fn the_requests_are_the_simulations_own_and_carry_what_they_end_with() {
    let boards = [
        "ten-agents",
        "ten-agents four-layers",
        "ten-agents safeguards.gate=true safeguards.retries=1",
        "ten-agents safeguards.voters=3 safeguards.fallback=continue",
        "ten-agents whole_run.gate=true whole_run.restarts=2",
        "tool-sprawl multi-agent strategy.topology=parallel safeguards.gate=true",
        "tool-sprawl multi-agent strategy.topology=hierarchy safeguards.voters=3",
        "task.steps=60 task.accuracy=0.98",
        "tests/cases-2/router.toml",
        "research-team task.accuracy=0.96 safeguards.gate=true",
        "tests/cases-2/loop-then-tests.toml task.step.report.fails=0.1",
    ];
    for words in boards {
        let mut app = open(words);
        let timelines = timelines(&mut app);
        let endings = flow_moment(app.keys("N").app()).unwrap().endings;
        assert_eq!(endings, app.app().context().live().unwrap().value.endings[..100], "{words}");
        for (timeline, ending) in timelines.iter().zip(endings).filter(|(_, ending)| *ending != Ending::Stopped) {
            assert_eq!(timeline.last().unwrap().is_wrong, ending == Ending::Silent, "{words}: {timeline:?}");
        }
    }
}

#[test]
fn a_request_that_is_caught_goes_round_again_from_its_own_step_or_falls_out() {
    let timelines = timelines(&mut open("ten-agents safeguards.gate=true safeguards.retries=1"));
    let pairs = timelines.iter().flat_map(|timeline| timeline.windows(2));
    let after_a_catch: Vec<_> = pairs.filter(|pair| pair[0].kind == EventKind::Caught).collect();
    let count = |kind| after_a_catch.iter().filter(|pair| pair[1].kind == kind).count();
    let again = count(EventKind::GoesAgain);
    let out = count(EventKind::Ends(Ending::Stopped));
    assert!(again > 0 && out > 0 && again + out == after_a_catch.len());
    assert!(after_a_catch.iter().all(|pair| pair[0].at == pair[1].at));
}

#[test]
fn a_likelier_link_never_has_a_shorter_bar() {
    let mut app = open("task.step=[{accuracy=0.98},{name=\"a_very_long_name\",accuracy=0.859},{accuracy=0.5}]");
    let screen = app.keys("v").screen(60, 16);
    let figures = screen.lines().find(|line| line.contains("98.0%")).unwrap();
    let rows_of_bar = |column| screen.lines().filter(|line| line.chars().nth(column) == Some('█')).count();
    let points = figures.chars().enumerate().filter(|(_, glyph)| *glyph == '.');
    let bars: Vec<_> = points.map(|(column, _)| rows_of_bar(column)).collect();
    assert!(bars.len() == 3 && bars.is_sorted_by(|a, b| a >= b) && bars[0] > bars[2], "{screen}");
}

#[test]
fn an_opened_link_has_no_figure_on_its_border() {
    let screen = open("support-desk react").keys("o").shows(&["the odds of an error"]).screen(80, 24);
    assert!(screen.lines().filter(|line| line.starts_with('╰')).all(|line| !line.contains('%')), "{screen}");
}

#[test]
fn ten_agents_each_have_their_own_figure() {
    for (keys, columns, rows) in [("", 120, 36), ("v", 120, 36), ("v", 80, 24)] {
        let screen = open("ten-agents").keys(keys).screen(columns, rows);
        assert!(screen.matches("agent ").count() >= 10, "{screen}");
        assert_eq!(screen.matches("90.0%").count(), 10, "{screen}");
    }
}
