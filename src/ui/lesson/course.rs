//! The list of lessons, and the learner's progress through it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::LessonView;
use crate::lesson::pasted_chat::{Messages, Paste};
use crate::lesson::{Agenda, Heading, Progress, catalog};
use crate::ui::action::{Action, CourseAction};
use crate::ui::context::Requests;
use crate::ui::dialog::{Confirm, Dialog, Picker, PickerItem};
use crate::ui::document::Document;
use crate::ui::effect::Effect;

#[derive(Clone, Debug)]
pub struct Course {
    pub progress: Progress,
    /// Without one, the built-in lessons are offered.
    pub agenda: Option<Arc<Agenda>>,
    /// The lessons that were open earlier in this run, by name, each as it was left.
    pub suspended: BTreeMap<String, Arc<(LessonView, Document)>>,
    /// The lesson that a clicker goes back into, from the user's own board.
    pub left: Option<String>,
    /// The chats that were pasted at the board's own questions.
    pub board_pastes: Vec<Paste>,
}

/// Where no progress is kept, the tour is not offered: it would be offered every time.
impl Default for Course {
    fn default() -> Self {
        Self {
            progress: Progress { welcomed: true, ..Progress::default() },
            agenda: None,
            suspended: BTreeMap::new(),
            left: None,
            board_pastes: Vec::new(),
        }
    }
}

impl Course {
    pub fn update(&mut self, action: CourseAction, requests: &mut Requests) {
        match action {
            CourseAction::PickLesson => self.pick_lesson(requests),
            CourseAction::Follow(agenda) => {
                self.suspended.retain(|name, left| {
                    agenda.lesson(name).is_some_and(|lesson| lesson.is_same_as(&left.0.play.lesson))
                });
                self.agenda = Some(agenda);
                self.pick_lesson(requests);
            }
            CourseAction::Open(name) => requests.effects.push(Effect::OpenLesson(name)),
            CourseAction::Start(_) | CourseAction::DismissWelcome if !self.progress.welcomed => {
                self.progress.welcomed = true;
                requests.effects.push(Effect::KeepProgress(self.progress.clone()));
            }
            CourseAction::Finish(name) if !self.progress.done.contains(&name) => {
                self.progress.done.insert(name);
                requests.effects.push(Effect::KeepProgress(self.progress.clone()));
            }
            CourseAction::Score(name, score) => {
                let is_best = self.progress.record(&name, score);
                if is_best {
                    requests.effects.push(Effect::KeepProgress(self.progress.clone()));
                }
            }
            CourseAction::AskToForget => {
                let question =
                    "Forget which lessons and challenges are done, the best scores, and your game of On call?";
                requests.open(Dialog::Confirm(Confirm::new(question, Action::Course(CourseAction::Forget))));
            }
            CourseAction::Forget => {
                self.progress.done.clear();
                self.progress.best.clear();
                self.suspended.clear();
                requests.effects.push(Effect::ReplaceProgress(self.progress.clone()));
                self.pick_lesson(requests);
            }
            _ => {}
        }
    }

    /// What was pasted at the questions of the lessons that are not open, and at the board's own.
    pub fn earlier_pastes(&self) -> Vec<Messages> {
        let in_lessons = self.suspended.values().flat_map(|left| left.0.play.pastes());
        in_lessons.chain(self.board_pastes.iter().map(|paste| paste.messages.clone())).collect()
    }

    /// The lessons that a clicker goes through: the agenda's, or else those of the 90-minute path.
    pub fn path(&self) -> Vec<Heading> {
        match &self.agenda {
            Some(agenda) => agenda.headings(),
            None => catalog::headings().into_iter().filter(|heading| heading.minutes.is_some()).collect(),
        }
    }

    /// The action that opens one of the lessons on offer.
    pub fn opening(&self, heading: &Heading) -> Option<Action> {
        Some(Action::Course(match &self.agenda {
            Some(agenda) => CourseAction::Start(Arc::clone(agenda.lesson(&heading.name)?)),
            None => CourseAction::Open(catalog::find(&heading.name)?),
        }))
    }

    fn is_done(&self, heading: &Heading) -> bool {
        self.progress.done.contains(&heading.name)
    }

    fn item(&self, heading: &Heading) -> Option<PickerItem> {
        let mark = if self.is_done(heading) { "✓" } else { " " };
        let on_path = heading.minutes.map_or(String::new(), |minutes| match self.agenda {
            Some(_) => format!("{minutes} min"),
            None => format!("★ 90-minute path, {minutes} min"),
        });
        let best = self.progress.best.get(&heading.name);
        let kind = best.map_or(heading.kind.word().into(), |best| format!("best {}", best.show()));
        let name = format!("{mark} {}", heading.title);
        Some(PickerItem::new(name, format!("{kind:<10} {on_path}"), self.opening(heading)?))
    }

    /// The cursor starts on the first lesson that is still to do, counting on from the last that is done.
    fn pick_lesson(&self, requests: &mut Requests) {
        let headings = self.agenda.as_deref().map_or_else(catalog::headings, Agenda::headings);
        let mut items: Vec<_> = headings.iter().filter_map(|heading| self.item(heading)).collect();
        if !self.progress.done.is_empty() {
            items.push(PickerItem::new("  Reset progress", "", Action::Course(CourseAction::AskToForget)));
        }
        let last_done = headings.iter().rposition(|heading| self.is_done(heading)).unwrap_or(0);
        let next = (last_done..headings.len()).chain(0..last_done).find(|&place| !self.is_done(&headings[place]));
        let done = headings.iter().filter(|heading| self.is_done(heading)).count();
        let name = self.agenda.as_ref().map_or("Lessons", |agenda| &agenda.title);
        let title = format!("{name}: {done} of {} done", headings.len());
        requests.open(Dialog::Picker(Picker { is_for_clicker: true, ..Picker::new(title, items, next) }));
    }
}
