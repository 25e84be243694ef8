//! The kinds of control.

use serde::Serialize;

use crate::ui::action::{Action, Cursor};

#[derive(Debug, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Control {
    Button(Button),
    /// The button that is the way on.
    Primary(Button),
    /// A row of a list.
    Item(Button),
    /// It opens and closes the controls after it.
    Fold(Button),
    Choice {
        id: String,
        label: String,
        note: String,
        options: Vec<Button>,
    },
    Stepper(Box<Stepper>),
    Field(Field),
    /// A term and its meaning, or a heading if `note` is empty.
    Text {
        id: String,
        label: String,
        note: String,
    },
}

#[derive(Debug, Serialize)]
pub struct Button {
    /// It names what the button does, and not where it stands, so that a late press does that or nothing.
    pub id: String,
    pub label: String,
    /// A preview, or a few figures.
    pub note: String,
    /// The key that does the same, if one does.
    pub key: String,
    /// Whether it is the chosen option, the present tab, the selected item or the open group.
    pub is_on: bool,
    #[serde(skip)]
    pub actions: Vec<Action>,
}

#[derive(Debug, Serialize)]
pub struct Stepper {
    pub id: String,
    pub label: String,
    pub note: String,
    pub value: String,
    pub less: Button,
    pub more: Button,
    /// It asks for the value to be typed.
    pub edit: Option<Button>,
}

#[derive(Debug, Serialize)]
pub struct Field {
    pub id: String,
    pub label: String,
    pub note: String,
    pub text: String,
    /// The label of the button that sends the text. Without one, each change is sent.
    pub submit: &'static str,
    pub is_multiline: bool,
    #[serde(skip)]
    pub actions: fn(String) -> Vec<Action>,
}

impl Button {
    pub fn new(id: impl Into<String>, label: impl Into<String>, actions: impl IntoIterator<Item = Action>) -> Self {
        let actions = Vec::from_iter(actions);
        Self { id: id.into(), label: label.into(), note: String::new(), key: String::new(), is_on: false, actions }
    }

    /// The button for a key, which gives this action.
    pub fn for_key(key: &str, id: &str, label: impl Into<String>, action: Action) -> Self {
        Self { key: key.into(), ..Self::new(id, label, [action]) }
    }

    pub fn note(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }

    pub fn on(self, is_on: bool) -> Self {
        Self { is_on, ..self }
    }
}

impl Control {
    pub fn for_key(key: &str, id: &str, label: impl Into<String>, action: Action) -> Self {
        Self::Button(Button::for_key(key, id, label, action))
    }

    pub fn choice(id: &str, label: &str, options: impl IntoIterator<Item = Button>) -> Self {
        Self::Choice { id: id.into(), label: label.into(), note: String::new(), options: Vec::from_iter(options) }
    }

    /// A stepper that goes back and on through a list, as a pair of arrow keys does.
    pub fn through(id: &str, label: &str, value: impl Into<String>, cursor: fn(isize) -> Cursor) -> Self {
        let step = |word, by| Button::new(format!("{id}/{by}"), word, [Action::Cursor(cursor(by))]);
        Self::Stepper(Box::new(Stepper {
            id: id.into(),
            label: label.into(),
            note: String::new(),
            value: value.into(),
            less: step("Previous", -1),
            more: step("Next", 1),
            edit: None,
        }))
    }

    pub fn text(id: impl Into<String>, label: impl Into<String>, note: impl Into<String>) -> Self {
        Self::Text { id: id.into(), label: label.into(), note: note.into() }
    }

    pub fn buttons(&self) -> Vec<&Button> {
        match self {
            Self::Button(button) | Self::Primary(button) | Self::Item(button) | Self::Fold(button) => vec![button],
            Self::Choice { options, .. } => options.iter().collect(),
            Self::Stepper(stepper) => [&stepper.less, &stepper.more].into_iter().chain(&stepper.edit).collect(),
            Self::Field(_) | Self::Text { .. } => Vec::new(),
        }
    }
}
