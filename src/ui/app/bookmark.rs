//! Where the user is in the app, as a bookmark, and the way back there. The host adds the board and its files.
//!
//! Whatever one short text can bring back is a row of [`STATES`]. Names and texts are in users' links, so they stay.

use std::fmt::Debug;
use std::sync::Arc;

use super::state::App;
use crate::analysis::experiments::TestedMove;
use crate::base::Result;
use crate::base::bookmark::{Bookmark, Part, unusable};
use crate::engine::Figure;
use crate::lesson::Agenda;
use crate::lesson::game::Seed;
use crate::scenario::{Scenario, changes};
use crate::ui::action::{Action, CourseAction, ExperimentsAction, ExploreAction, ExploreMode, View};
use crate::ui::board::Chart;
use crate::ui::context::{Requests, UpdateContext};
use crate::ui::effect::Effect;
use crate::ui::lesson::LessonView;

/// Names the lesson on show. The parts of a lesson follow its name.
pub const LESSON: &str = "lesson";
/// Names a lesson that was left before its end.
pub const PAUSED_LESSON: &str = "paused";

/// One thing that a bookmark holds.
struct State {
    name: &'static str,
    is_shared: bool,
    /// Its text, unless it is as the app opens.
    read: fn(&App) -> Option<String>,
    /// Brings it back, itself or by asking for actions. `None` if the text is not one of its own.
    restore: fn(&mut App, &str, &mut Requests) -> Option<()>,
}

/// In the order in which they are restored, after the board and the lessons.
const STATES: &[State] = &[
    State {
        name: "view",
        is_shared: true,
        read: |app| {
            let first = if app.compare.runs.is_some() { View::Compare } else { View::Board };
            word_unless(app.view, first)
        },
        restore: |app, text, _| named(&View::ALL, text).map(|view| app.show(view)),
    },
    State {
        name: "compare",
        is_shared: true,
        read: |app| (app.compare.runs.is_some() && !app.compare.shows_runs).then(|| "strategies".into()),
        restore: |app, text, _| (text == "strategies").then(|| app.compare.shows_runs = false),
    },
    State {
        name: "explore",
        is_shared: true,
        read: |app| (app.view == View::Explore).then(|| word(app.explore.mode)),
        restore: |_, text, requests| {
            named(&ExploreMode::ALL, text).map(|mode| requests.then(Action::Explore(ExploreAction::SetMode(mode))))
        },
    },
    State {
        name: "chart",
        is_shared: true,
        read: |app| word_unless(app.boards.own_board.chart, Chart::default()),
        restore: |app, text, _| {
            named(&[Chart::Right, Chart::Cost, Chart::Repeats], text).map(|chart| app.boards.own_board.chart = chart)
        },
    },
    State {
        name: "rank",
        is_shared: true,
        read: |app| word_unless(app.rank_by, Figure::Score),
        restore: |app, text, _| {
            named(&[Figure::Score, Figure::PaperScore, Figure::Success], text)
                .map(|figure| (app.rank_by, app.watched) = (figure, figure))
        },
    },
    State {
        name: "seed",
        is_shared: true,
        read: |app| (app.runs.seed != 1).then(|| app.runs.seed.to_string()),
        restore: |app, text, _| text.parse::<u32>().ok().map(|seed| app.runs.seed = seed.into()),
    },
    State { name: "pin", is_shared: true, read: read_pin, restore: |app, text, _| restore_pin(app, text) },
    State {
        name: "word",
        is_shared: true,
        read: |app| app.game_view().map(|game| game.word().to_string()),
        restore: |app, text, _| {
            app.game_view_mut().zip(Seed::parse(text).ok()).map(|(game, word)| game.offer_word(word))
        },
    },
    State {
        name: "game",
        is_shared: false,
        read: App::game_in_bookmark,
        restore: |app, text, _| app.restore_game(text),
    },
    State {
        name: "watched",
        is_shared: false,
        read: |app| app.game_view()?.clicks_watched().map(|clicks| clicks.to_string()),
        restore: |app, text, _| {
            app.game_view_mut().zip(text.parse().ok()).map(|(game, clicks)| game.watch_clicks(clicks))
        },
    },
    State {
        name: "room",
        is_shared: false,
        read: |app| app.game_view()?.saved_room(),
        restore: |app, text, _| app.game_view_mut()?.restore_room(text),
    },
    State {
        name: "experiments",
        is_shared: true,
        read: |app| app.experiments.map(|view| view.tested.name().into()),
        restore: |_, text, requests| {
            TestedMove::named(text).map(|tested| requests.then(Action::Experiments(ExperimentsAction::Show(tested))))
        },
    },
    State {
        name: "list",
        is_shared: true,
        read: |app| app.lists_lessons().then(|| "lessons".into()),
        restore: |_, text, requests| {
            (text == "lessons").then(|| requests.then(Action::Course(CourseAction::PickLesson)))
        },
    },
    State {
        name: "present",
        is_shared: false,
        read: |app| app.is_presenting.then(|| "on".into()),
        restore: |app, text, _| (text == "on").then(|| app.is_presenting = true),
    },
    State {
        name: "colours",
        is_shared: false,
        read: |app| app.is_palette_swapped.then(|| "swapped".into()),
        restore: |app, text, _| (text == "swapped").then(|| app.is_palette_swapped = true),
    },
];

fn word(variant: impl Debug) -> String {
    format!("{variant:?}").to_lowercase()
}

fn word_unless<T: Debug + PartialEq>(variant: T, usual: T) -> Option<String> {
    (variant != usual).then(|| word(variant))
}

fn named<T: Copy + Debug>(variants: &[T], text: &str) -> Option<T> {
    variants.iter().copied().find(|variant| word(variant).eq_ignore_ascii_case(text))
}

/// How the pin differs from the board, an assignment a line.
fn read_pin(app: &App) -> Option<String> {
    let document = &app.boards.own_document;
    let pin = document.reference().filter(|_| document.is_pinned())?;
    Some(changes(document.scenario(), &pin).iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))
}

fn restore_pin(app: &mut App, text: &str) -> Option<()> {
    let mut pin = Scenario::clone(app.boards.own_document.scenario());
    for assignment in text.lines() {
        pin.assign(assignment).ok()?;
    }
    app.boards.own_document.pin(pin);
    Some(())
}

impl App {
    pub fn reads_screen_part(name: &str) -> bool {
        STATES.iter().any(|state| state.name == name)
    }

    pub fn reads_lesson_part(name: &str) -> bool {
        LessonView::reads_part(name)
    }

    pub fn bookmark(&self) -> Bookmark {
        let mut bookmark = Bookmark::default();
        if let Some((lesson, document)) = self.boards.lesson() {
            bookmark.share(LESSON, &lesson.play.lesson.heading.name);
            bookmark.append(lesson.bookmark(document));
        }
        if let Some(game) = self.game_view() {
            bookmark.share(LESSON, &game.name);
        }
        for (name, left) in self.course.suspended.iter().filter(|(_, left)| !left.0.play.is_on_last_page()) {
            let Bookmark { shared, private } = left.0.bookmark(&left.1);
            bookmark.keep_private(PAUSED_LESSON, name);
            bookmark.private.extend(shared.into_iter().chain(private));
        }
        for state in STATES {
            match (state.read)(self) {
                Some(text) if state.is_shared => bookmark.share(state.name, text),
                Some(text) => bookmark.keep_private(state.name, text),
                None => {}
            }
        }
        bookmark
    }

    /// The same app with another design on its board, which its layers do not give.
    pub fn with_design(mut self, design: Scenario) -> Self {
        if !design.has_settings_of(self.boards.own_document.scenario()) {
            self.boards.own_document.commit(design, None);
            self.boards.own_document.end_move();
        }
        self
    }

    /// The same app, with these lessons on offer in place of the built-in ones.
    pub fn with_agenda(mut self, agenda: Option<Arc<Agenda>>) -> Self {
        self.course.agenda = agenda;
        self
    }

    /// Takes the lesson that has just started to where its parts say.
    pub fn restore_lesson(&mut self, parts: &[Part]) -> Result<Vec<Effect>> {
        let mut requests = Requests::default();
        if let Some((lesson, document)) = self.boards.lesson_mut() {
            let requests = &mut requests;
            lesson.restore(
                parts,
                &mut UpdateContext { document, results: &self.results, rank_by: self.rank_by, requests },
            )?;
        }
        Ok(self.follow_up(requests))
    }

    pub fn restore_screen(&mut self, parts: &[Part]) -> Result<Vec<Effect>> {
        let mut requests = Requests::default();
        for state in STATES {
            if let Some(part) = parts.iter().rfind(|(name, _)| name == state.name) {
                (state.restore)(self, &part.1, &mut requests).ok_or_else(|| unusable(part))?;
            }
        }
        Ok(self.follow_up(requests))
    }

    /// Does what was asked for, and starts the jobs of the screen that results. The notes on files stay on show.
    fn follow_up(&mut self, requests: Requests) -> Vec<Effect> {
        let message = self.message.take();
        let mut effects = requests.effects;
        for action in requests.actions {
            effects.extend(self.update(action));
        }
        effects.extend(self.start());
        self.message = message;
        effects
    }
}
