//! Opening links, files and lessons. Each is queued, and takes its place in the app when it is ready.

use std::future::ready;
use std::mem::take;
use std::sync::Arc;

use super::Host;
use super::board::{OpenedBoard, open_board};
use crate::base::bookmark::Part;
use crate::base::work::Stepper;
use crate::base::{Error, Result};
use crate::lesson::{Agenda, LessonOrAgenda};
use crate::measure::flags::without_flags;
use crate::ui::action::{Action, CourseAction, DialogAction};
use crate::ui::effect::Effect;
use crate::web::files::{Material, free_name};
use crate::web::link::{self, BoardSource, Destination, LayerSource, LessonInLink, LinkedFile, Sources};
use crate::web::messages::Notice;
use crate::web::queues::Queues;

pub enum Opened {
    Board(Box<OpenedBoard>),
    /// The usual board, in place of that of a link which has this fault.
    UsualBoard(Box<OpenedBoard>, Error),
    /// The lessons that are built into the page.
    OwnAgenda(Agenda),
    /// What the user asked for: a lesson to start, or an agenda to list.
    Material(Material),
    /// The agenda of a link, which is followed without being listed.
    LinkedAgenda(Material),
    LinkedLesson(Material, LessonInLink),
    LinkedScreen(Vec<Part>),
}

impl Host {
    pub(super) fn offer_lessons(&mut self, names: &[String]) {
        let Some(name) = self.files.to_play(names) else {
            return self.show_error(&Error::new("none of these files is a lesson or an agenda"));
        };
        let material = self.files.clone().material(name);
        self.open(async move { Ok(Opened::OwnAgenda(material.await?.content.into_agenda())) });
    }

    /// A browser does not tell folders, so two files may come with one name.
    pub(super) fn pick_file(&mut self, name: &str, bytes: Vec<u8>) {
        let name = free_name(name, |name| self.picked.iter().any(|file| file.name == name));
        let file = LinkedFile::new(name, bytes.into());
        if let Some(key) = file.key() {
            self.notices.push(Notice::StoreFile { key: key.into() });
        }
        self.picked.push(file);
    }

    /// Plays the lessons among the picked files, or else lays them on each other in order.
    pub(super) fn open_files(&mut self) {
        let picked = take(&mut self.picked);
        let names: Vec<_> = picked.iter().map(|file| file.name.clone()).collect();
        picked.iter().for_each(|file| self.files.add(file.clone()));
        if let Some(name) = self.files.to_play(&names) {
            return self.open_material(name);
        }
        let source = BoardSource { layers: picked.into_iter().map(LayerSource::File).collect(), ..Default::default() };
        let board = open_board(source, self.next_step.clone());
        self.open(async move { Ok(Opened::Board(Box::new(board.await?))) });
    }

    pub(super) fn open_material(&mut self, name: String) {
        let material = self.files.clone().material(name);
        self.open(async move { material.await.map(Opened::Material) });
    }

    pub(super) fn open_link(&mut self, link: &[Part], private: &[Part]) {
        let stored = take(&mut self.from_storage);
        let (destination, fault) = match link::read(link, private, |key| stored.get(key).cloned()) {
            Ok(destination) => (destination, None),
            Err(fault) => (Destination::default(), Some(fault)),
        };
        let Destination { board, lesson_files, agenda, lessons, screen, loss } = destination;
        if let Some(loss) = loss {
            self.say(loss);
        }
        self.sources = Sources { board_files: take(&mut self.sources.board_files), ..Sources::default() };
        self.opened_agenda = None;
        self.open_linked_board(board, fault);
        lesson_files.into_iter().for_each(|file| self.files.add(file));
        if let Some(name) = agenda {
            let material = self.files.clone().material(name);
            self.open(async move { material.await.map(Opened::LinkedAgenda) });
        }
        for lesson in lessons {
            let material = self.files.clone().material(lesson.name.clone());
            self.open(async move { Ok(Opened::LinkedLesson(material.await?, lesson)) });
        }
        self.open(ready(Ok(Opened::LinkedScreen(screen))));
    }

    fn open_linked_board(&mut self, source: BoardSource, fault: Option<Error>) {
        let next_step = self.next_step.clone();
        self.open(async move {
            let fault = match fault {
                Some(fault) => fault,
                None => match open_board(source, next_step.clone()).await {
                    Ok(board) => return Ok(Opened::Board(Box::new(board))),
                    Err(fault) => fault,
                },
            };
            Ok(Opened::UsualBoard(Box::new(open_board(BoardSource::default(), next_step).await?), fault))
        });
    }

    fn open(&mut self, opening: impl Future<Output = Result<Opened>> + 'static) {
        self.opening.push_back(Stepper::new(opening));
        self.needs_drawing = true;
    }

    fn show_error(&mut self, error: &Error) {
        self.say(format!("That cannot be opened. {}", without_flags(&error.summary())));
    }

    pub(super) fn step_opening(&mut self) {
        let opened = self.opening.front_mut().and_then(Stepper::step);
        self.notices.extend(self.next_step.take().map(|text| Notice::Step { text }));
        let Some(opened) = opened else { return };
        self.opening.pop_front();
        self.needs_drawing = true;
        if let Err(error) = opened.and_then(|opened| self.take_opened(opened)) {
            self.waiting_input.clear();
            self.show_error(&error);
        }
        while self.opening.is_empty()
            && let Some(input) = self.waiting_input.pop_front()
        {
            self.take_input(input);
        }
    }

    fn take_opened(&mut self, opened: Opened) -> Result<()> {
        match opened {
            Opened::Board(board) => self.replace_app(*board),
            Opened::UsualBoard(board, fault) => {
                let fault = without_flags(&fault.summary().replace("--set ", "set="));
                self.say(format!("This link cannot be opened, so here is the usual board. {fault}"));
                self.replace_app(*board);
            }
            Opened::OwnAgenda(agenda) => self.own_agenda = Some(Arc::new(agenda)),
            Opened::Material(material) => self.play(material),
            Opened::LinkedAgenda(material) => {
                self.play(material);
                self.act(Action::Dialog(DialogAction::Close));
            }
            Opened::LinkedLesson(material, lesson) => {
                self.play(material);
                let restored = self.app.restore_lesson(&lesson.parts);
                self.run_restored(restored)?;
                if lesson.is_paused {
                    self.act(Action::Course(CourseAction::Leave));
                }
            }
            Opened::LinkedScreen(parts) => {
                let restored = self.app.restore_screen(&parts);
                self.run_restored(restored)?;
            }
        }
        Ok(())
    }

    /// What was restored before a fault stays, and needs its jobs too.
    fn run_restored(&mut self, restored: Result<Vec<Effect>>) -> Result<()> {
        let (effects, outcome) = match restored {
            Ok(effects) => (effects, Ok(())),
            Err(error) => (self.app.start(), Err(error)),
        };
        self.run(effects);
        outcome
    }

    /// Starts a lesson, or lists an agenda's.
    fn play(&mut self, Material { name, content, files }: Material) {
        let known = &mut self.sources.lesson_files;
        known.retain(|old| files.iter().all(|new| new.name != old.name));
        known.extend(files);
        known.sort_by(|a, b| a.name.cmp(&b.name));
        match content {
            LessonOrAgenda::Lesson(lesson) => {
                self.act(Action::Dialog(DialogAction::Close));
                self.act(Action::Course(CourseAction::Start(lesson)));
            }
            LessonOrAgenda::Agenda(agenda) => {
                let agenda = Arc::new(agenda);
                self.sources.agenda = Some(name);
                self.opened_agenda = Some(Arc::clone(&agenda));
                self.act(Action::Course(CourseAction::Follow(agenda)));
            }
        }
    }

    fn replace_app(&mut self, OpenedBoard { mut app, files }: OpenedBoard) {
        if self.reduces_motion {
            app = app.without_motion();
        }
        app.is_presenting = self.app.is_presenting;
        app.is_palette_swapped = self.app.is_palette_swapped;
        let agenda = self.opened_agenda.clone().or(self.own_agenda.clone());
        self.app = app.with_progress(self.stored_progress.clone().unwrap_or_default()).with_agenda(agenda);
        self.sources.board_files = files;
        if self.sources.agenda.is_none() {
            self.sources.lesson_files.clear();
        }
        self.queues = Queues::default();
        self.exports.clear();
        let effects = self.app.start();
        self.run(effects);
    }
}
