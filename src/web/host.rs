//! Does the page's requests, and runs the app's effects. Whatever is long is done a step at a time.

use std::collections::VecDeque;
use std::mem::take;
use std::sync::Arc;
use std::time::Duration;

use super::files::{Files, saved_text};
use super::input::key_named;
use super::link;
use super::messages::{Answer, Link, Notice, Request};
use super::panel::ToldPanel;
use super::queues::Queues;
use super::screen::Screen;
use crate::base::work::{Stepper, Work};
use crate::base::{Error, Result};
use crate::lesson::{Agenda, LessonOrAgenda, Progress, Unreadable};
use crate::measure::layers::Recipe;
use crate::ui::action::{Action, CourseAction, DialogAction, HostAnswer};
use crate::ui::app::{App, keys};
use crate::ui::controls::Press;
use crate::ui::effect::{Effect, FileStatus, WriteKind, WriteRequest};
use crate::ui::export;
use crate::ui::input::{KeyPress, UserInput};
use crate::ui::jobs::Queue;
use crate::ui::widgets::theme::{Palette, Theme};

/// The milliseconds between two ticks of something that moves.
const TICK: f64 = 33.0;
const HOW_TO_QUIT: &str = "To quit, close this tab. Its address opens this board again.";

/// What takes the place of the board, or is played over it.
enum Opened {
    Board(Box<App>),
    LessonOrAgenda(LessonOrAgenda),
}

pub struct Host {
    app: App,
    theme: Theme,
    screen: Screen,
    panel: ToldPanel,
    queues: Queues,
    files: Files,
    stored_progress: Result<Progress, Unreadable>,
    /// The lessons on offer, if they are not the built-in ones.
    agenda: Option<Arc<Agenda>>,
    reduces_motion: bool,
    /// What is being opened, one thing after another.
    opening: VecDeque<Stepper<'static, Result<Opened>>>,
    /// Input that came while something was opening, and is meant for it.
    waiting_input: VecDeque<UserInput>,
    exports: VecDeque<(WriteRequest, Stepper<'static, String>)>,
    /// When the last tick was, while the app moves.
    last_tick: Option<f64>,
    notices: Vec<Notice>,
    needs_drawing: bool,
}

impl Host {
    pub async fn new() -> Self {
        Self {
            app: App::open(link::opening()).await.expect("the built-in presets are valid"),
            theme: Theme::default(),
            screen: Screen::default(),
            panel: ToldPanel::default(),
            queues: Queues::default(),
            files: Files::default(),
            stored_progress: Ok(Progress::default()),
            agenda: None,
            reduces_motion: false,
            opening: VecDeque::new(),
            waiting_input: VecDeque::new(),
            exports: VecDeque::new(),
            last_tick: None,
            notices: Vec::new(),
            needs_drawing: true,
        }
    }

    pub fn answer(&mut self, request: Request, attachment: Vec<u8>) -> Answer {
        match request {
            Request::Look { is_light, reduces_motion } => {
                self.reduces_motion = reduces_motion;
                self.theme.palette = if is_light { Palette::Light } else { Palette::Dark };
                self.needs_drawing = true;
            }
            Request::Progress { text } => {
                self.stored_progress = Progress::parse(&text);
                self.app = self.app.clone().with_progress(self.stored_progress.clone().unwrap_or_default());
            }
            Request::AddFile { name } => self.files.add(name, attachment),
            Request::OfferLessons { names } => self.offer_lessons(&names),
            Request::OpenFiles { names } => self.open_files(&names),
            Request::OpenLink { link } => self.open_link(&link),
            Request::Key { name } => {
                if let Some(key) = key_named(&name) {
                    self.take_input(UserInput::Key(key));
                }
            }
            Request::Paste { text } => self.take_input(UserInput::Paste(text)),
            Request::Press { id } => self.press(&id),
            Request::Fill { id, text } => self.use_control(self.app.panel().fill(&id, text)),
            Request::Click { column, row } => {
                self.take_input(UserInput::Click(self.screen.clicks.action_at(column, row)));
            }
            Request::Scroll { rows } => self.take_input(UserInput::Scroll(rows)),
            Request::Work { now } => self.work(now),
            Request::Draw { columns, rows, is_picture_only } => self.draw(columns, rows, is_picture_only),
            Request::TellLink if !self.opening.is_empty() => {}
            Request::TellLink => self.notices.push(Notice::Link { link: link::of(&self.app) }),
        }
        Answer { notices: take(&mut self.notices), next_work: self.next_work(), needs_drawing: self.needs_drawing }
    }

    fn draw(&mut self, columns: u16, rows: u16, is_picture_only: bool) {
        self.needs_drawing = false;
        self.notices.extend(self.panel.news(&self.app));
        self.notices.push(Notice::Screen {
            ansi: self.screen.draw(&self.app, Theme { is_picture_only, ..self.theme }, columns, rows),
            is_light: (self.theme.palette == Palette::Light) != self.app.is_palette_swapped,
            is_presenting: self.app.is_presenting,
            is_opening: !self.opening.is_empty(),
        });
    }

    fn say(&mut self, text: impl Into<String>) {
        self.notices.push(Notice::Say { text: text.into() });
    }

    fn take_input(&mut self, input: UserInput) {
        match input {
            _ if self.opening.is_empty() => self.act(keys::action_for(input, &self.app)),
            // It was aimed at a screen that is about to go.
            UserInput::Click(_) => {}
            UserInput::Key(KeyPress::Esc) if self.waiting_input.is_empty() => {
                self.opening.clear();
                self.needs_drawing = true;
            }
            _ => self.waiting_input.push_back(input),
        }
    }

    fn press(&mut self, id: &str) {
        match self.app.panel().press(id) {
            Some(Press::Act(actions)) => self.use_control(actions),
            Some(Press::Copy(text)) => self.notices.push(Notice::Copy { text }),
            None => {}
        }
    }

    /// Like a click, a control is aimed at the screen on show, and is not kept for one that is opening.
    fn use_control(&mut self, actions: Vec<Action>) {
        for action in actions {
            self.take_input(UserInput::Click(Some(action)));
        }
    }

    fn act(&mut self, action: Action) {
        let effects = self.app.update(action);
        self.run(effects);
    }

    fn run(&mut self, effects: Vec<Effect>) {
        self.needs_drawing = true;
        let mut effects = VecDeque::from(effects);
        while let Some(effect) = effects.pop_front() {
            if let Some(answer) = self.run_one(effect) {
                effects.extend(self.app.update(Action::Host(answer)));
            }
        }
    }

    fn run_one(&mut self, effect: Effect) -> Option<HostAnswer> {
        match effect {
            Effect::Quit => self.say(HOW_TO_QUIT),
            // A page has no shell to go back to, and cannot watch a file.
            Effect::Suspend | Effect::Follow(_) => {}
            Effect::Start(order) => self.queues.start(order),
            Effect::Cancel(queue) => self.queues.cancel(queue),
            Effect::OpenLesson(name) => self.open_material(name.into()),
            Effect::KeepProgress(progress) => self.keep_progress(progress),
            Effect::ReplaceProgress(progress) => self.store_progress(progress),
            // The browser finds a free name for each download.
            Effect::LookBeforeWriting(request) => return Some(HostAnswer::Found(request, FileStatus::New)),
            Effect::Write(request, _) => self.start_writing(request),
        }
        None
    }

    fn keep_progress(&mut self, mut progress: Progress) {
        match self.stored_progress.clone() {
            Ok(stored) => progress.merge(stored),
            Err(Unreadable::Damaged) => {}
            Err(Unreadable::LaterVersion) => {
                return self.say("Progress will not be kept: this browser holds that of a later version.");
            }
        }
        self.store_progress(progress);
    }

    fn store_progress(&mut self, mut progress: Progress) {
        if let Ok(stored) = &self.stored_progress {
            progress.keep_unknown_keys_of(stored);
        }
        self.notices.push(Notice::StoreProgress { text: progress.to_text() });
        self.stored_progress = Ok(progress);
    }

    fn start_writing(&mut self, request: WriteRequest) {
        let text = match request.content {
            WriteKind::Save => Stepper::new(std::future::ready(saved_text(&request))),
            WriteKind::Export(kind) => {
                let board = self.app.copy_for_export();
                let theme = self.theme;
                Stepper::new(async move { export::text(board, kind, theme, &Work::on_this_thread()).await })
            }
        };
        self.exports.push_back((request, text));
    }

    fn offer_lessons(&mut self, names: &[String]) {
        let Some(name) = self.files.to_play(names) else {
            return self.show_error(&Error::new("none of these files is a lesson or an agenda"));
        };
        let material = self.files.clone().material(name);
        self.open(async move { Ok(Opened::LessonOrAgenda(LessonOrAgenda::Agenda(material.await?.into_agenda()))) });
    }

    fn open_link(&mut self, link: &Link) {
        match link::read(link) {
            Ok(destination) => {
                self.open_board(destination.recipe);
                if let Some(name) = destination.lesson {
                    self.open_material(name);
                }
            }
            Err(error) => {
                self.say(format!("This link cannot be opened, so here is the usual board. {}", error.summary()));
                self.open_board(link::opening());
            }
        }
    }

    /// Plays the lessons among the files, or else lays them on each other in order.
    fn open_files(&mut self, names: &[String]) {
        if let Some(name) = self.files.to_play(names) {
            return self.open_material(name);
        }
        let inputs: Result<_> = names.iter().map(|name| self.files.layer(name)).collect();
        match inputs.and_then(|inputs| Recipe::of(inputs).with_runs_paired(&self.files)) {
            Ok(recipe) => self.open_board(recipe),
            Err(error) => self.show_error(&error),
        }
    }

    fn open_board(&mut self, recipe: Recipe) {
        self.open(async move { Ok(Opened::Board(Box::new(App::open(recipe).await?))) });
    }

    fn open_material(&mut self, name: String) {
        let material = self.files.clone().material(name);
        self.open(async move { material.await.map(Opened::LessonOrAgenda) });
    }

    fn open(&mut self, opening: impl Future<Output = Result<Opened>> + 'static) {
        self.opening.push_back(Stepper::new(opening));
        self.needs_drawing = true;
    }

    fn show_error(&mut self, error: &Error) {
        self.say(format!("That cannot be opened. {}", error.summary()));
    }

    fn next_work(&self) -> Option<f64> {
        if !self.opening.is_empty() || !self.exports.is_empty() {
            return Some(0.0);
        }
        let next_tick = self.app.is_moving().then(|| self.last_tick.map_or(0.0, |last| last + TICK));
        self.queues.next_due().into_iter().chain(next_tick).reduce(f64::min)
    }

    fn work(&mut self, now: f64) {
        self.step_opening();
        self.step_export();
        for queue in Queue::ALL {
            if let Some(report) = self.queues.step(queue, now) {
                self.act(Action::Report(report));
            }
        }
        self.tick(now);
    }

    fn tick(&mut self, now: f64) {
        let last_tick = *self.last_tick.get_or_insert(now);
        if self.app.is_moving() && now >= last_tick + TICK {
            self.last_tick = Some(now);
            self.act(Action::Tick(Duration::from_secs_f64((now - last_tick) / 1000.0)));
        }
        if !self.app.is_moving() {
            self.last_tick = None;
        }
    }

    fn step_opening(&mut self) {
        let Some(opened) = self.opening.front_mut().and_then(Stepper::step) else { return };
        self.opening.pop_front();
        self.needs_drawing = true;
        match opened {
            Ok(Opened::Board(app)) => self.replace_app(*app),
            Ok(Opened::LessonOrAgenda(LessonOrAgenda::Lesson(lesson))) => {
                self.act(Action::Dialog(DialogAction::Close));
                self.act(Action::Course(CourseAction::Start(lesson)));
            }
            Ok(Opened::LessonOrAgenda(LessonOrAgenda::Agenda(agenda))) => self.follow(Arc::new(agenda)),
            Err(error) => {
                self.waiting_input.clear();
                self.show_error(&error);
            }
        }
        while self.opening.is_empty()
            && let Some(input) = self.waiting_input.pop_front()
        {
            self.take_input(input);
        }
    }

    /// Shows the list of this agenda's lessons.
    fn follow(&mut self, agenda: Arc<Agenda>) {
        self.agenda = Some(Arc::clone(&agenda));
        self.act(Action::Course(CourseAction::Follow(agenda)));
    }

    fn replace_app(&mut self, mut app: App) {
        if self.reduces_motion {
            app = app.without_motion();
        }
        app.is_presenting = self.app.is_presenting;
        app.is_palette_swapped = self.app.is_palette_swapped;
        self.app = app.with_progress(self.stored_progress.clone().unwrap_or_default());
        self.queues = Queues::default();
        self.exports.clear();
        let effects = self.app.start();
        self.run(effects);
        if let Some(agenda) = self.agenda.clone() {
            self.follow(agenda);
            self.act(Action::Dialog(DialogAction::Close));
        }
    }

    fn step_export(&mut self) {
        let Some(text) = self.exports.front_mut().and_then(|(_, export)| export.step()) else { return };
        let Some((request, _)) = self.exports.pop_front() else { return };
        self.notices.push(Notice::Download { name: request.name.clone(), text });
        self.act(Action::Host(HostAnswer::Written(request, None)));
    }
}
