//! What the app asks its host to do. The app itself touches no file, clock, thread or terminal.

use std::sync::Arc;

use super::jobs::{JobOrder, Queue};
use crate::lesson::Progress;
use crate::measure::input::extension::FileKind;
use crate::measure::layers::Recipe;
use crate::scenario::Scenario;

#[derive(Debug)]
pub enum Effect {
    Quit,
    Suspend,
    /// Puts this text on the clipboard.
    Copy(String),
    /// Starts a job, in place of whatever its queue is doing. Its results come back as `Action::Report`.
    Start(JobOrder),
    Cancel(Queue),
    /// Opens a built-in lesson, and answers with `CourseAction::Start`.
    OpenLesson(&'static str),
    /// Adds this to the progress that is stored.
    KeepProgress(Progress),
    /// Puts this in place of the progress that is stored.
    ReplaceProgress(Progress),
    /// Answers with `HostAnswer::Found`, before any further input.
    LookBeforeWriting(WriteRequest),
    /// Writes the file if its place still holds this, and otherwise answers with `HostAnswer::Changed`.
    Write(WriteRequest, FileStatus),
    /// From now on, reads these layers again whenever one of their files changes.
    Follow(Recipe),
}

/// A file that the user has asked for.
#[derive(Clone, Debug)]
pub struct WriteRequest {
    /// As it was typed.
    pub name: String,
    pub content: WriteKind,
    /// The layers that the board stands on. A scenario that is saved into one of them changes only what differs.
    pub layers: Recipe,
    pub scenario: Arc<Scenario>,
    /// Whether it is a lesson's board. The user's own board does not come to stand on such a file.
    pub is_of_lesson: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WriteKind {
    Save,
    Export(FileKind),
}

/// What is at the place where a file is to be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileStatus {
    /// Nothing.
    New,
    /// A file that the scenario was not opened from. It would be replaced.
    Foreign,
    /// A file that it was opened from. Only what changed would be written.
    Own,
    /// The same, but it has changed on disk since it was read.
    OwnChanged,
}
