//! The user's side of saving, exporting and following files. The host does the reading and the writing.

use std::sync::Arc;

use super::action::{Action, FileAction, HostAnswer};
use super::context::Requests;
use super::dialog::{AskedFor, Confirm, Dialog, Picker, PickerItem, TextBox};
use super::document::Document;
use super::effect::{Effect, FileStatus, WriteKind, WriteRequest};
use super::message::Tone;
use super::pane::{PANES, PictureOf};
use crate::base::text::clean;
use crate::base::{Error, Result};
use crate::measure::input::extension::FileKind;
use crate::measure::layers::Recipe;
use crate::scenario::Scenario;

/// Each export with its name and a line about it.
pub const EXPORTS: [(FileKind, &str, &str); 5] = [
    (
        FileKind::Markdown,
        "markdown",
        "A report: design, figures, comparison, chain, assumptions, and the command that reproduces it",
    ),
    (FileKind::Mermaid, "mermaid", "The chain, as a diagram"),
    (FileKind::Svg, "svg", "The board, as a picture for slides"),
    (FileKind::Scenario, "toml", "The full scenario, with every value stated"),
    (FileKind::Html, "html", "One page to print or forward: what it does and costs, and what to change"),
];

#[derive(Clone, Debug, Default)]
pub struct Files {
    /// Why the board may differ from its files. It is shown until they have been read again.
    pub sync_error: Option<String>,
    /// How many writes the host has not yet answered.
    pub unanswered_writes: usize,
    /// What the SVG that was last asked for is to show.
    pub picture_of: PictureOf,
    /// Whether to quit once they are all done.
    pub quits_after_writing: bool,
}

/// A file name from the task's.
fn suggested_name(scenario: &Scenario, kind: FileKind) -> String {
    let name = scenario.name.to_lowercase();
    let words: Vec<_> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(5).collect();
    let stem = if words.is_empty() { "board".into() } else { words.join("-") };
    format!("{stem}.{}", kind.extension())
}

fn name_box(content: WriteKind, suggestion: &str) -> TextBox {
    let (title, about) = match content {
        WriteKind::Save => (
            "Save as",
            "A new file holds what differs from the defaults. In a file that you opened, only what changed is written.",
        ),
        WriteKind::Export(_) => ("Export to", "The name of the file to write."),
    };
    TextBox::new(AskedFor::FileName(content), title, about, suggestion)
}

fn ask_where_to_save(document: &Document, requests: &mut Requests) {
    let layers = document.layers();
    let suggestion = match layers.inputs.iter().rfind(|input| input.editable_text().is_some()) {
        Some(own_file) => clean(own_file.name()),
        None => suggested_name(document.scenario(), FileKind::Scenario),
    };
    requests.open(Dialog::TextBox(name_box(WriteKind::Save, &suggestion)));
}

/// Takes the name that was typed for a file, and has the host see what is there.
pub fn enter_name(
    content: WriteKind,
    name: &str,
    document: &Document,
    is_of_lesson: bool,
    requests: &mut Requests,
) -> Result<()> {
    if name.is_empty() {
        return Err(Error::new("the file needs a name").help("type one, or press Esc"));
    }
    let layers = document.layers();
    // A scenario that was opened under some name can be opened under it again.
    let is_own_file = layers.inputs.iter().any(|input| input.name() == name && input.editable_text().is_some());
    let is_data = layers.inputs.iter().any(|input| input.name() == name && input.holds_traces());
    match content {
        WriteKind::Save if is_own_file => {}
        _ if is_data => {
            return Err(Error::new("this file holds the data that the board was made from").help("choose another name"));
        }
        WriteKind::Save => FileKind::Scenario.check_name(name)?,
        WriteKind::Export(kind) => kind.check_name(name)?,
    }
    let request =
        WriteRequest { name: name.into(), content, layers, scenario: Arc::clone(document.scenario()), is_of_lesson };
    requests.effects.push(Effect::LookBeforeWriting(request));
    Ok(())
}

impl Files {
    pub fn update(&mut self, action: FileAction, document: &Document, requests: &mut Requests) {
        match action {
            FileAction::Save => {
                self.quits_after_writing = false;
                ask_where_to_save(document, requests);
            }
            FileAction::SaveAndQuit => {
                self.quits_after_writing = true;
                ask_where_to_save(document, requests);
            }
            FileAction::QuitWithoutSaving => requests.effects.push(Effect::Quit),
            FileAction::PickExport => self.pick_export(false, requests),
            FileAction::PickPane => {
                let item = |(pane, name, about)| {
                    PickerItem::new(name, about, Action::File(FileAction::ExportPicture(PictureOf::Pane(pane))))
                };
                requests.open(Dialog::Picker(Picker::new("Export a pane as SVG", PANES.map(item).into(), None)));
            }
            FileAction::ExportPicture(picture_of) => {
                self.picture_of = picture_of;
                let ending = match picture_of {
                    PictureOf::Board => ".svg".into(),
                    PictureOf::Pane(pane) => format!("-{}.svg", pane.name()),
                    PictureOf::LessonPage => "-page.svg".into(),
                };
                let suggestion = suggested_name(document.scenario(), FileKind::Svg).replace(".svg", &ending);
                requests.open(Dialog::TextBox(name_box(WriteKind::Export(FileKind::Svg), &suggestion)));
            }
            FileAction::Export(kind) => {
                self.picture_of = PictureOf::Board;
                let suggestion = suggested_name(document.scenario(), kind);
                requests.open(Dialog::TextBox(name_box(WriteKind::Export(kind), &suggestion)));
            }
            FileAction::Overwrite(request, status) => self.write(request, status, requests),
        }
    }

    pub fn pick_export(&mut self, is_in_lesson: bool, requests: &mut Requests) {
        self.quits_after_writing = false;
        let item = |(kind, name, about)| PickerItem::new(name, about, Action::File(FileAction::Export(kind)));
        let mut items = Vec::from(EXPORTS.map(item));
        items.push(PickerItem::new(
            "pane",
            "Any one pane, as a picture for slides",
            Action::File(FileAction::PickPane),
        ));
        if is_in_lesson {
            let export = Action::File(FileAction::ExportPicture(PictureOf::LessonPage));
            items.push(PickerItem::new("page", "This page of the lesson, as a picture for slides", export));
        }
        requests.open(Dialog::Picker(Picker::new("Export", items, None)));
    }

    /// Quits, unless that would lose a file that is being written, or changes that no command line can hold.
    pub fn quit(&mut self, document: &Document, requests: &mut Requests) {
        if self.unanswered_writes > 0 && !self.quits_after_writing {
            self.quits_after_writing = true;
            requests.say(Tone::Plain, "Finishing the file, and then quitting. q quits now, without it.");
        } else if self.unanswered_writes > 0 || document.command().is_some() {
            requests.effects.push(Effect::Quit);
        } else {
            requests.open(Dialog::Confirm(Confirm {
                title: "Save before you quit?",
                question: "This board has too many changes for a command line to open it again. Save it to a file?"
                    .into(),
                yes: Box::new(Action::File(FileAction::SaveAndQuit)),
                no: Some(Box::new(Action::File(FileAction::QuitWithoutSaving))),
            }));
        }
    }

    fn write(&mut self, request: WriteRequest, status: FileStatus, requests: &mut Requests) {
        self.unanswered_writes += 1;
        requests.say(Tone::Plain, format!("Writing {}…", request.name));
        requests.effects.push(Effect::Write(request, status));
    }

    pub fn handle_answer(&mut self, answer: HostAnswer, document: &mut Document, requests: &mut Requests) {
        match answer {
            HostAnswer::Found(request, FileStatus::New) => self.write(request, FileStatus::New, requests),
            HostAnswer::Found(request, status) => ask_to_overwrite(request, status, requests),
            HostAnswer::Changed(request, status) => {
                self.unanswered_writes -= 1;
                self.handle_answer(HostAnswer::Found(request, status), document, requests);
            }
            HostAnswer::Written(request, reopened) => self.written(&request, reopened, document, requests),
            HostAnswer::NotWritten(request, error) => {
                self.unanswered_writes -= 1;
                requests.show_error(&error);
                requests.open(Dialog::TextBox(name_box(request.content, &request.name).refused(&error)));
            }
            HostAnswer::Reread(reread) => match reread.and_then(|recipe| document.follow(recipe)) {
                Ok(has_changed) => {
                    self.sync_error = None;
                    if has_changed {
                        requests.say(Tone::Good, "The file changed, and the board has followed it. u takes that back.");
                    }
                }
                Err(error) => self.sync_error = Some(format!("Showing the last good board. {}", error.summary())),
            },
            HostAnswer::CannotFollow(error) => {
                self.sync_error = Some(format!("The board cannot follow its file. {}", error.summary()));
            }
            HostAnswer::Failed(error) => requests.show_error(&error),
        }
    }

    fn written(
        &mut self,
        request: &WriteRequest,
        reopened: Option<Recipe>,
        document: &mut Document,
        requests: &mut Requests,
    ) {
        self.unanswered_writes -= 1;
        if let Some(recipe) = reopened.filter(|_| !request.is_of_lesson) {
            requests.effects.push(Effect::Follow(recipe.clone()));
            document.saved_as(recipe);
            self.sync_error = None;
        }
        requests.say(Tone::Good, format!("Wrote {}.", request.name));
        if self.quits_after_writing && self.unanswered_writes == 0 {
            self.quits_after_writing = false;
            self.quit(document, requests);
        }
    }
}

fn ask_to_overwrite(request: WriteRequest, status: FileStatus, requests: &mut Requests) {
    let name = clean(&request.name);
    let question = match (status, request.content) {
        (FileStatus::Own, WriteKind::Save) => {
            format!("Write the changes into {name}? Its comments and order are kept.")
        }
        (FileStatus::OwnChanged, WriteKind::Save) => {
            format!("{name} has changed on disk since the board read it. Saving loses that change. Save anyway?")
        }
        _ => format!("{name} exists. Replace it?"),
    };
    requests.open(Dialog::Confirm(Confirm::new(question, Action::File(FileAction::Overwrite(request, status)))));
}
