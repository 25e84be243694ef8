//! Runs the app's effects: on the workers, on a thread for writing files, or at once where that is quick.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use super::event::HostEvent;
use super::files::lessons::open_lesson;
use super::files::progress;
use super::files::save::{Existing, file_status, save, write_file};
use super::files::watch::FileWatch;
use super::threads;
use super::worker::{self, Worker};
use crate::base::work::finish;
use crate::base::{Error, Result};
use crate::lesson::Progress;
use crate::ui::action::{Action, CourseAction, HostAnswer};
use crate::ui::app::App;
use crate::ui::effect::{Effect, FileStatus, WriteKind, WriteRequest};
use crate::ui::export;
use crate::ui::widgets::theme::Theme;

/// Writes a file, and gives the answer for the app if there is one.
type WriteTask = Box<dyn FnOnce() -> Option<HostAnswer> + Send>;

/// What only the owner of the screen can do.
#[derive(Clone, Debug, PartialEq)]
pub enum ScreenRequest {
    Quit,
    Suspend,
    Copy(String),
}

pub struct Host {
    pub app: App,
    pub theme: Theme,
    worker: Worker,
    watch: FileWatch,
    /// Files are written one after another, in the order in which they were asked for.
    write_tasks: Sender<WriteTask>,
    writer: JoinHandle<()>,
    progress_file: Option<PathBuf>,
}

/// Where a typed name points. `~/` is the home folder.
fn path_of(name: &str) -> PathBuf {
    match name.strip_prefix("~/").zip(dirs::home_dir()) {
        Some((rest, home)) => home.join(rest),
        None => name.into(),
    }
}

impl Host {
    /// Starts the threads, and the app's first jobs. Whatever they have for the app is sent to `events`.
    pub fn start(
        mut app: App,
        theme: Theme,
        progress_file: Option<PathBuf>,
        frame: Duration,
        events: &Sender<HostEvent>,
    ) -> Self {
        if let Some(file) = &progress_file {
            app = app.with_progress(progress::load(file));
        }
        let (write_tasks, queue) = channel::<WriteTask>();
        let writer = worker::spawn(events, move |events| {
            for answer in queue.into_iter().filter_map(|task| task()) {
                events.send(Action::Host(answer).into()).ok();
            }
        });
        let effects = app.start();
        let worker = Worker::start(events, frame);
        let mut host = Self { app, theme, worker, watch: FileWatch::new(events), write_tasks, writer, progress_file };
        host.run(effects);
        host
    }

    /// Has the app do an action, and runs the effects of that.
    pub fn act(&mut self, action: Action) -> Option<ScreenRequest> {
        let effects = self.app.update(action);
        self.run(effects)
    }

    fn run(&mut self, effects: Vec<Effect>) -> Option<ScreenRequest> {
        let mut effects = VecDeque::from(effects);
        let mut screen_request = None;
        while let Some(effect) = effects.pop_front() {
            match effect {
                Effect::Quit => screen_request = Some(ScreenRequest::Quit),
                Effect::Suspend => screen_request = Some(ScreenRequest::Suspend),
                Effect::Copy(text) => screen_request = Some(ScreenRequest::Copy(text)),
                Effect::Start(order) => self.worker.assign(order.job.queue(), Some(order)),
                Effect::Cancel(queue) => self.worker.assign(queue, None),
                Effect::Follow(recipe) => self.watch.follow(recipe),
                Effect::KeepProgress(kept) => self.write_progress(kept, progress::save),
                Effect::ReplaceProgress(fresh) => self.write_progress(fresh, progress::store),
                Effect::Write(request, agreed) => self.write(request, agreed),
                // These two are quick, and the next key is meant for what they open.
                Effect::OpenLesson(name) => {
                    let answer = match open_lesson(name) {
                        Ok(lesson) => Action::Course(CourseAction::Start(Arc::new(lesson))),
                        Err(error) => Action::Host(HostAnswer::Failed(error)),
                    };
                    effects.extend(self.app.update(answer));
                }
                Effect::LookBeforeWriting(request) => {
                    let status = file_status(&request.layers, &path_of(&request.name));
                    effects.extend(self.app.update(Action::Host(HostAnswer::Found(request, status))));
                }
            }
        }
        screen_request
    }

    fn write_progress(&self, progress: Progress, write: fn(&Progress, &Path) -> Result<()>) {
        let Some(file) = self.progress_file.clone() else { return };
        let task = move || {
            let error = write(&progress, &file).err()?;
            Some(HostAnswer::Failed(Error::new(format!("Progress will not be kept this time. {}", error.summary()))))
        };
        self.write_tasks.send(Box::new(task)).ok();
    }

    fn write(&self, request: WriteRequest, agreed: FileStatus) {
        let board = self.app.copy_for_export();
        let theme = self.theme;
        self.write_tasks.send(Box::new(move || Some(write(request, agreed, board, theme)))).ok();
    }

    /// Waits for the files that are still being written, and gives the app back.
    pub fn finish(self) -> App {
        drop(self.write_tasks);
        self.writer.join().ok();
        self.app
    }
}

fn write(request: WriteRequest, agreed: FileStatus, board: App, theme: Theme) -> HostAnswer {
    // An export can take a while to make, so the place is looked at again only afterwards.
    let exported = match request.content {
        WriteKind::Export(kind) => Some(finish(export::text(board, kind, theme, &threads::in_short_steps()))),
        WriteKind::Save => None,
    };
    let path = path_of(&request.name);
    let status = file_status(&request.layers, &path);
    if status != agreed {
        return HostAnswer::Changed(request, status);
    }
    let existing = if status == FileStatus::New { Existing::Keep } else { Existing::Replace };
    let written = match exported {
        Some(text) => write_file(&path, &text, existing).map(|()| None),
        None => save(&request.layers, &request.scenario, &path, existing).map(Some),
    };
    match written {
        Ok(reopened) => HostAnswer::Written(request, reopened),
        Err(error) => HostAnswer::NotWritten(request, error),
    }
}
