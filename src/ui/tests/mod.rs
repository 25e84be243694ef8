//! The app without a terminal: keys in, screens out. Its effects are run by the real host, on real threads.

mod ab;
mod behaviour;
mod board;
mod controls;
mod debrief;
mod evidence;
mod experiments;
mod explore;
mod faults;
mod files;
mod game;
mod lessons;
mod limits;
mod monkey;
mod motion;
mod room;
mod screens;
mod setup;
mod shapes;
mod small_screen;
mod structure;
mod views;

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::action::{Action, CourseAction, Cursor};
use super::app::bindings::BINDINGS;
use super::app::{App, keys};
use super::canvas::ClickMap;
use super::input::{KeyPress, UserInput};
use super::jobs::Queue;
use super::widgets::picture;
use super::widgets::theme::Theme;
use crate::analysis::lever::Lever;
use crate::base::work::finish;
use crate::lesson::Lesson;
use crate::terminal::event::HostEvent;
use crate::terminal::exit_message;
use crate::terminal::files::layers::open_recipe;
use crate::terminal::files::read::Disk;
use crate::terminal::host::{Host, ScreenRequest};

/// Work that gives no sign of life for this long will never end. This is no measure of speed.
const FOR_EVER: Duration = Duration::from_secs(300);
const FIGURES: &[Queue] = &[Queue::Figures, Queue::Previews];

struct Session {
    host: Host,
    events: Receiver<HostEvent>,
    clicks: ClickMap,
    has_quit: bool,
}

/// An app on presets' names, files and `KEY=VALUE` words, with all its work done.
fn open(words: &str) -> Session {
    open_keeping_progress(words, None)
}

fn open_keeping_progress(words: &str, progress_file: Option<&Path>) -> Session {
    let (sets, layers): (Vec<_>, Vec<_>) = words.split_whitespace().partition(|word| word.contains('='));
    let recipe = open_recipe(&layers, &sets).unwrap().with_runs_paired(&Disk).unwrap();
    let app = finish(App::open(recipe)).unwrap().without_motion();
    let (sender, events) = channel();
    let host = Host::start(app, Theme::default(), progress_file.map(Path::to_owned), Duration::ZERO, &sender);
    let mut session = Session { host, events, clicks: ClickMap::default(), has_quit: false };
    session.wait_for(&Queue::ALL);
    session
}

/// The key that the table of keys shows under this name, or that types this character.
fn key(name: &str) -> KeyPress {
    let mut bound = BINDINGS.iter().flat_map(|binding| binding.keys).map(|(key, _)| *key);
    bound.find(|key| key.to_string() == name).unwrap_or_else(|| KeyPress::Char(name.parse().unwrap()))
}

impl Session {
    fn app(&self) -> &App {
        &self.host.app
    }

    fn lever(&self) -> Option<Lever> {
        self.app().board().lever(&self.app().context())
    }

    /// Puts the board's cursor on the lever of this key.
    #[track_caller]
    fn select(&mut self, key: &str) -> &mut Self {
        let scenario = self.app().scenario();
        let wanted = Lever::parse(key, scenario).unwrap();
        let rows = self.app().board().rows(scenario).len();
        self.act(Action::Cursor(Cursor::Down(-(rows as isize))));
        for _ in 0..rows {
            if self.lever().as_ref() == Some(&wanted) {
                return self.wait_for(&Queue::ALL);
            }
            self.act(Action::Cursor(Cursor::Down(1)));
        }
        panic!("the board has no row for {key}");
    }

    fn act(&mut self, action: Action) {
        self.has_quit |= self.host.act(action) == Some(ScreenRequest::Quit);
    }

    /// Gives the app some input, and waits for nothing.
    fn input(&mut self, input: UserInput) {
        self.act(keys::action_for(input, self.app()));
    }

    fn handle(&mut self, event: HostEvent) {
        match event {
            HostEvent::Action(action) => self.act(*action),
            _ => panic!("a thread of the host has panicked"),
        }
    }

    #[track_caller]
    fn wait_until(&mut self, is_done: impl Fn(&App) -> bool) -> &mut Self {
        while !is_done(self.app()) {
            let event = self.events.recv_timeout(FOR_EVER).expect("the app waits for something that never comes");
            self.handle(event);
        }
        self
    }

    #[track_caller]
    fn wait_for(&mut self, queues: &[Queue]) -> &mut Self {
        self.wait_until(|app| !app.is_waiting_for(queues) && !app.is_writing())
    }

    /// Presses the named keys. A word after a colon is pasted, `→*3` is a key three times, and
    /// `@strategy.update` selects a lever.
    fn keys(&mut self, keys: &str) -> &mut Self {
        for word in keys.split_whitespace() {
            if let Some(key) = word.strip_prefix('@') {
                self.select(key);
                continue;
            }
            let repeated = word.rsplit_once('*').and_then(|(name, times)| Some((name, times.parse().ok()?)));
            let (name, times) = repeated.unwrap_or((word, 1));
            for _ in 0..times {
                match name.strip_prefix(':') {
                    Some(text) => self.input(UserInput::Paste(text.replace('␣', " "))),
                    None => self.input(UserInput::Key(key(name))),
                }
                self.wait_for(FIGURES);
            }
            self.wait_for(&Queue::ALL);
        }
        self
    }

    /// Presses the named keys with no pause between them.
    fn burst(&mut self, keys: &str) -> &mut Self {
        for name in keys.split_whitespace() {
            self.input(UserInput::Key(key(name)));
        }
        self
    }

    fn click(&mut self, text: &str) -> &mut Self {
        let screen = self.screen(120, 36);
        let (row, line) = (0..).zip(screen.lines()).find(|(_, line)| line.contains(text)).unwrap();
        let column = line[..line.find(text).unwrap()].chars().count() as u16;
        self.input(UserInput::Click(self.clicks.action_at(column, row)));
        self.wait_for(&Queue::ALL)
    }

    fn start(&mut self, lesson: &Lesson) -> &mut Self {
        self.act(Action::Course(CourseAction::Start(Arc::new(lesson.clone()))));
        self.wait_for(&Queue::ALL)
    }

    fn exit_message(&self) -> Vec<String> {
        exit_message::lines(self.app(), None)
    }

    fn buffer(&mut self, columns: u16, rows: u16) -> Buffer {
        let mut buffer = Buffer::empty(Rect::new(0, 0, columns, rows));
        self.clicks = self.host.app.draw(&mut buffer, self.host.theme);
        buffer
    }

    fn screen(&mut self, columns: u16, rows: u16) -> String {
        picture::text(&self.buffer(columns, rows), false)
    }

    /// Holds the screen to showing these texts, at both of the usual sizes.
    #[track_caller]
    fn shows(&mut self, texts: &[&str]) -> &mut Self {
        for screen in [self.screen(80, 24), self.screen(120, 36)] {
            for text in texts {
                assert!(screen.contains(text), "no `{text}` in\n{screen}");
            }
        }
        self
    }

    /// Holds the board to having the settings that these words give.
    #[track_caller]
    fn has(&mut self, words: &str) -> &mut Self {
        let wanted = crate::engine::tests::scenario(words);
        let differences = crate::scenario::changes(&wanted, self.app().scenario());
        assert!(self.app().scenario().has_settings_of(&wanted), "{differences:?}");
        self
    }
}
