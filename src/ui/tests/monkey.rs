//! A seeded monkey at the keys. `AGENTBOARD_MONKEY_EVENTS` and `AGENTBOARD_MONKEY_SEED` make its run longer, or another.

use std::collections::BTreeSet;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::{FIGURES, Session, key, open};
use crate::analysis::wording::words;
use crate::engine::{Figure, effort, evaluate};
use crate::lesson::catalog;
use crate::terminal::files::lessons::open_lesson;
use crate::ui::action::{ExploreMode, View};
use crate::ui::app::bindings::BINDINGS;
use crate::ui::controls::Control;
use crate::ui::dialog::{AskedFor, Dialog, TextBox};
use crate::ui::input::{KeyPress, UserInput};
use crate::ui::jobs::Queue;
use crate::ui::lesson::LessonScreen;

const BOARDS: [&str; 13] = [
    "support-desk react",
    "invoice-intake four-layers",
    "deep-research fan-out",
    "tests/cases-2/router.toml",
    "tests/cases-2/loop-then-tests.toml task.fails=0.1",
    "tests/cases-2/shaped-07.toml",
    "tests/cases-2/shaped-31.toml",
    "tests/cases-2/filter-then-vote.toml safeguards.escalate=large",
    "ten-agents task.spread=2",
    "task.steps=1 task.accuracy=0 objective.lambda=0",
    "collaborative task.steps=300 task.accuracy=1 strategy.parts=1000",
    "quick-answer name=日本語🙂 task.step.1.repeat=500 task.step.2.lane=é task.dollars=1e6 objective.lambda=1000",
    "task.steps=10000 task.accuracy=0.5",
];

/// The monkey seldom waits for the figures of a scenario with more effort than this, and does not solve it twice.
const HEAVY: u64 = 20_000;
/// It waits for every job only where the effort is below this.
const LIGHT: u64 = 40;
const EVENTS_IN_A_ROUND: u64 = 300;
const COMMON_KEYS: [&str; 10] = ["↑", "↓", "↓", "←", "→", "→", "Enter", "Enter", "PgDn", "Shift-→"];

const PASTES: [&str; 20] = [
    "0",
    "1",
    "0.5",
    "94",
    "47/50",
    "31",
    "1000",
    "1e9",
    "1e-300",
    "-1",
    "nan",
    "",
    "end",
    "\u{1b}[2J日本\n",
    "0:1:0.25",
    "1,2,3",
    "success>=0.99",
    "checks<=1 dollars<0",
    "fan-out",
    "30 60 90",
];

struct Monkey {
    rng: Xoshiro256PlusPlus,
    columns: u16,
    rows: u16,
}

impl Monkey {
    fn resize(&mut self) {
        let (columns, rows) = if self.rng.random_bool(0.3) { (0..70, 0..20) } else { (60..220, 16..60) };
        self.columns = self.rng.random_range(columns);
        self.rows = self.rng.random_range(rows);
    }

    fn act(&mut self, session: &mut Session) {
        let rng = &mut self.rng;
        let input = match rng.random_range(0..100) {
            0..3 => return self.resize(),
            3..9 => {
                let column = rng.random_range(0..=self.columns);
                UserInput::Click(session.clicks.action_at(column, rng.random_range(0..=self.rows)))
            }
            9..13 => UserInput::Scroll(*[-1, 1].choose(rng).unwrap()),
            13..20 => UserInput::Paste((*PASTES.choose(rng).unwrap()).into()),
            20..30 => self.use_control(session),
            30..65 => UserInput::Key(key(COMMON_KEYS.choose(rng).unwrap())),
            _ => UserInput::Key(BINDINGS.choose(rng).unwrap().keys.choose(rng).unwrap().0),
        };
        session.input(input);
        // The monkey writes no file.
        if let Some(Dialog::TextBox(TextBox { asks_for: AskedFor::FileName(_), .. })) = session.app().dialog() {
            session.screen(self.columns, self.rows);
            session.input(UserInput::Key(KeyPress::Esc));
        }
    }

    /// Presses a button or fills a field. The last of its actions is left to be done as a click.
    fn use_control(&mut self, session: &mut Session) -> UserInput {
        let panel = super::controls::checked_panel(session.app());
        let fields = panel.controls().filter_map(|control| match control {
            Control::Field(field) => Some(&field.id),
            _ => None,
        });
        let ids: Vec<_> = panel.buttons().map(|button| &button.id).chain(fields).collect();
        let id = ids.choose(&mut self.rng).unwrap();
        let mut actions = match panel.press(id) {
            Some(actions) => actions,
            None => panel.fill(id, (*PASTES.choose(&mut self.rng).unwrap()).into()),
        };
        let last = actions.pop();
        actions.into_iter().for_each(|action| session.act(action));
        UserInput::Click(last)
    }

    /// Waits for no job, for some or for all. Each wait asserts that those jobs end.
    fn wait(&mut self, session: &mut Session) {
        let app = session.app();
        let effort = effort(app.scenario());
        let waits_for_all_once_in = match (app.view(), app.explore.mode) {
            _ if app.is_waiting_for(&[Queue::Search]) => 400,
            (View::Explore, ExploreMode::Advice) | (View::Why | View::Runs | View::Setup, _) => 2,
            (View::Explore | View::Compare, _) => 6,
            (View::Board, _) => 60,
        };
        if self.rng.random_ratio(1, 5) || (effort > HEAVY && !self.rng.random_ratio(1, 100)) {
            return;
        }
        let waits_for_all = effort < LIGHT && self.rng.random_ratio(1, waits_for_all_once_in);
        session.wait_for(if waits_for_all { &Queue::ALL } else { FIGURES });
        if waits_for_all && session.app().dialog().is_none() {
            let screen = session.screen(120, 36);
            let signs_of_work = ["Working…", "Updating…", "updating", "imulating…", "Searching:", "Weighing"];
            assert!(!signs_of_work.iter().any(|sign| screen.contains(sign)), "{screen}");
        }
    }

    /// The screen holds no NaN, and its figures are those that `eval` gives for the board's scenario.
    fn inspect(&self, session: &mut Session) {
        session.picture(self.columns / 3, self.rows / 2);
        let screen = session.screen(self.columns, self.rows);
        let app = session.app();
        // A dialog can cut "inference" down to "inf".
        let mut words = screen.split(|c: char| !c.is_alphabetic() && c != '…');
        let shows_infinity = app.dialog().is_none() && words.any(|word| word == "inf");
        // Random keys can spell either word in a box.
        let in_dialog = match app.dialog() {
            Some(Dialog::TextBox(text_box)) => &text_box.text,
            Some(Dialog::Picker(picker)) => &picker.filter,
            _ => "",
        };
        let typed = [in_dialog, app.play().map_or("", |play| &play.poll.typed)].concat();
        assert!(!screen.contains("NaN") || typed.contains("NaN"), "{screen}");
        assert!(!shows_infinity || typed.contains("inf"), "{screen}");
        assert!(!screen.contains(|c: char| c.is_control() && c != '\n'), "{screen}");
        if app.context().is_stale() || effort(app.scenario()) > HEAVY {
            return;
        }
        let figures = evaluate(app.scenario());
        assert_eq!(figures, app.context().solved().figures);
        let is_covered = app.lesson_view().is_some_and(|lesson| {
            let shows_chat = lesson.play.is_predicting() && !lesson.play.poll.chat.is_empty();
            let asks_of_real_case = lesson.play.is_predicting() && !lesson.play.shows_board();
            let shows_real_case = asks_of_real_case || lesson.play.page().measurement.is_some();
            shows_chat
                || !lesson.play.shows_levers()
                || shows_real_case
                || lesson.play.is_on_keep_page()
                || !matches!(lesson.screen, LessonScreen::Page)
        });
        let has_room = self.columns >= 80 && self.rows >= 24 && !app.is_presenting;
        let shows_board = app.view() == View::Board && app.experiments().is_none();
        let shows_outcomes = shows_board && app.board().enlarged.is_none() && app.flow().is_none();
        if has_room && shows_outcomes && !is_covered && app.dialog().is_none() && !app.is_masked() {
            // They are shown as so many of 100 requests, and one that never happens has no line.
            for figure in Figure::OUTCOMES.into_iter().filter(|figure| figure.of(&figures) > 0.0) {
                let share = words::figure_of(figure, &figures);
                assert!(screen.contains(share.trim_end_matches('%')), "{figure:?}:\n{screen}");
            }
        }
    }
}

fn setting(variable: &str, otherwise: u64) -> u64 {
    std::env::var(variable).map_or(otherwise, |number| number.parse().unwrap())
}

#[test]
fn the_monkey_finds_nothing_and_every_job_ends() {
    let rng = Xoshiro256PlusPlus::seed_from_u64(setting("AGENTBOARD_MONKEY_SEED", 1));
    let mut monkey = Monkey { rng, columns: 80, rows: 24 };
    let lessons: Vec<_> = catalog::names().into_iter().map(|name| open_lesson(name).unwrap()).collect();
    let usual_events = 2 * EVENTS_IN_A_ROUND * lessons.len() as u64;
    let mut visited = BTreeSet::new();
    for round in 0..setting("AGENTBOARD_MONKEY_EVENTS", usual_events).div_ceil(EVENTS_IN_A_ROUND) as usize {
        let mut session = open(BOARDS[round / 2 % BOARDS.len()]);
        if round % 2 == 1 {
            session.start(&lessons[round / 2 % lessons.len()]);
        }
        for _ in 0..EVENTS_IN_A_ROUND {
            let app = session.app();
            let lesson = app.play().map(|play| &play.lesson.heading.name).or(app.game_view().map(|game| &game.name));
            visited.insert(lesson.map_or(app.view().title().into(), String::clone));
            visited.extend(app.experiments().map(|view| format!("experiments, study open: {}", view.is_study_open())));
            monkey.act(&mut session);
            monkey.wait(&mut session);
            monkey.inspect(&mut session);
        }
    }
    assert_eq!(visited.len(), View::ALL.len() + 2 + lessons.len(), "{visited:?}");
}
