//! Does the page's requests, and runs the app's effects. Whatever is long is done a step at a time.

mod board;
mod open;

use std::collections::{BTreeMap, VecDeque};
use std::mem::take;
use std::sync::Arc;
use std::time::Duration;

use super::files::{Files, saved_text};
use super::input::key_named;
use super::link::{self, LinkedFile, Sources, WrittenLink};
use super::messages::{Answer, Notice, Request};
use super::panel::ToldPanel;
use super::queues::Queues;
use super::screen::Screen;
use crate::base::Result;
use crate::base::work::{Stepper, Work};
use crate::lesson::{Agenda, Progress, Unreadable};
use crate::ui::action::{Action, HostAnswer};
use crate::ui::app::{App, keys};
use crate::ui::effect::{Effect, FileStatus, WriteKind, WriteRequest};
use crate::ui::export;
use crate::ui::input::{KeyPress, UserInput};
use crate::ui::jobs::Queue;
use crate::ui::widgets::theme::{Palette, Theme};
use board::NextStep;
use open::Opened;

/// The milliseconds between two ticks of something that moves.
const TICK: f64 = 33.0;
const HOW_TO_QUIT: &str = "To quit, close this tab. Its address opens this board again.";

pub struct Host {
    app: App,
    theme: Theme,
    screen: Screen,
    panel: ToldPanel,
    queues: Queues,
    files: Files,
    stored_progress: Result<Progress, Unreadable>,
    /// The files that are about to be opened: those that the user has picked, and those from storage, by key.
    picked: Vec<LinkedFile>,
    from_storage: BTreeMap<String, Arc<[u8]>>,
    sources: Sources,
    /// The lessons that are built into this page, and those that the user has opened in their place.
    own_agenda: Option<Arc<Agenda>>,
    opened_agenda: Option<Arc<Agenda>>,
    next_step: NextStep,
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
            picked: Vec::new(),
            from_storage: BTreeMap::new(),
            sources: Sources::default(),
            own_agenda: None,
            opened_agenda: None,
            next_step: NextStep::default(),
            reduces_motion: false,
            opening: VecDeque::new(),
            waiting_input: VecDeque::new(),
            exports: VecDeque::new(),
            last_tick: None,
            notices: Vec::new(),
            needs_drawing: true,
        }
    }

    #[cfg(test)]
    pub fn app(&self) -> &App {
        &self.app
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
            Request::AddFile { name } => self.files.add_built_in(name, attachment),
            Request::OfferLessons { names } => self.offer_lessons(&names),
            Request::PickFile { name } => self.pick_file(&name, attachment),
            Request::OpenFiles => self.open_files(),
            Request::StoredFile { key } => drop(self.from_storage.insert(key, attachment.into())),
            Request::OpenLink { link, private } => self.open_link(&link, &private),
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
            Request::TellLink => {
                let WrittenLink { bookmark, caveat } = link::write(&self.app, &self.sources);
                self.notices.push(Notice::Link { link: bookmark.shared, private: bookmark.private, caveat });
            }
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
        self.use_control(self.app.panel().press(id).unwrap_or_default());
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
            Effect::Copy(text) => self.notices.push(Notice::Copy { text }),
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

    fn step_export(&mut self) {
        let Some(text) = self.exports.front_mut().and_then(|(_, export)| export.step()) else { return };
        let Some((request, _)) = self.exports.pop_front() else { return };
        self.notices.push(Notice::Download { name: request.name.clone(), text });
        self.act(Action::Host(HostAnswer::Written(request, None)));
    }
}
