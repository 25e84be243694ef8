//! A screen in words and controls, for a host that has real buttons. `web/page/host.ts` has the same types.
//!
//! Each screen's `controls.rs` fills a [`Panel`] from the state that its cells are drawn from. A control holds the
//! actions that the keys would give, and the host names it by its id.

#![cfg_attr(not(target_family = "wasm"), allow(dead_code, reason = "only the page has controls"))]

mod control;
pub mod lever;

pub use control::{Button, Control, Field, Stepper};

use serde::Serialize;

use super::action::{Action, Cursor};
use super::message::{self, Message};

#[derive(Debug, Default, Serialize)]
pub struct Panel {
    pub title: String,
    pub is_dialog: bool,
    /// What the picture shows. It is empty where the screen has no picture.
    pub picture: String,
    pub text: Vec<Paragraph>,
    pub groups: Vec<Group>,
    /// What the cursor is on, for a listener.
    #[serde(skip)]
    pub selection: String,
}

#[derive(Debug, Serialize)]
pub struct Paragraph {
    pub text: String,
    pub tone: Tone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Tone {
    Plain,
    Strong,
    /// There to be read, but not announced.
    Dim,
    Good,
    Bad,
    Warning,
}

#[derive(Debug, Serialize)]
pub struct Group {
    pub id: String,
    pub label: String,
    pub role: Role,
    pub controls: Vec<Control>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Tabs,
    /// The screen's own controls.
    Main,
    /// Those that are always one tap away.
    Bar,
    /// Those that may be folded away.
    More,
}

impl Panel {
    pub fn say(&mut self, tone: Tone, text: impl Into<String>) {
        let text = text.into();
        if !text.is_empty() {
            self.text.push(Paragraph { text, tone });
        }
    }

    pub fn show_message(&mut self, message: &Message) {
        let tone = match message.tone {
            message::Tone::Plain => Tone::Strong,
            message::Tone::Good => Tone::Good,
            message::Tone::Bad => Tone::Bad,
        };
        self.say(tone, &message.text);
    }

    /// Adds a group, unless it is empty. No two groups of a panel have the same label.
    pub fn group(&mut self, role: Role, label: &str, controls: impl IntoIterator<Item = Control>) {
        let controls = Vec::from_iter(controls);
        if !controls.is_empty() {
            self.groups.push(Group { id: format!("group/{label}"), label: label.into(), role, controls });
        }
    }

    pub fn controls(&self) -> impl Iterator<Item = &Control> {
        self.groups.iter().flat_map(|group| &group.controls)
    }

    pub fn buttons(&self) -> impl Iterator<Item = &Button> {
        self.controls().flat_map(Control::buttons)
    }

    /// What the button of this id does, if the panel has it.
    pub fn press(&self, id: &str) -> Option<Vec<Action>> {
        self.buttons().find(|button| button.id == id).map(|button| button.actions.clone())
    }

    /// What comes of this text in the field of this id. That is nothing if the panel lacks the field.
    pub fn fill(&self, id: &str, text: String) -> Vec<Action> {
        let field = self.controls().find_map(|control| match control {
            Control::Field(field) if field.id == id => Some(field),
            _ => None,
        });
        field.map_or_else(Vec::new, |field| (field.actions)(text))
    }

    /// What a listener is told of the screen. After a change, they are told those sentences that are new.
    pub fn sentences(&self) -> Vec<String> {
        let text = self.text.iter().filter(|paragraph| paragraph.tone != Tone::Dim).map(|paragraph| &paragraph.text);
        let all = [&self.title, &self.selection].into_iter().chain(text).chain([&self.picture]);
        let ended =
            |text: &String| if text.ends_with(['.', '?', '!', '…']) { text.clone() } else { format!("{text}.") };
        all.filter(|text| !text.is_empty()).map(ended).collect()
    }
}

/// The move of a list's cursor from one row to another.
pub fn cursor_move(from: usize, to: usize) -> Option<Action> {
    (from != to).then(|| Action::Cursor(Cursor::Down(to as isize - from as isize)))
}
