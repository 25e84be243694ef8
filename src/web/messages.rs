//! What the page and the host say to each other. `page/host.ts` has the same types.

use serde::{Deserialize, Serialize};

/// The names and values after the `#` of an address.
pub type Link = Vec<(String, String)>;

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Request {
    /// How the user likes a page to look.
    Look {
        is_light: bool,
        reduces_motion: bool,
    },
    /// The progress that the browser holds.
    Progress {
        text: String,
    },
    /// Keeps the attached bytes as a file that is built into the page.
    AddFile {
        name: String,
    },
    /// Offers the lessons in these files, which have been added, in place of the built-in ones.
    OfferLessons {
        names: Vec<String>,
    },
    /// Takes the attached bytes as a file that the user has picked or dropped.
    PickFile {
        name: String,
    },
    /// Opens the files that have been picked since the last were opened.
    OpenFiles,
    /// Takes the attached bytes from the browser's storage, for the link that is opened next.
    StoredFile {
        key: String,
    },
    /// `private` is what the browser has kept beside the link.
    OpenLink {
        link: Link,
        private: Link,
    },
    /// A key, by the name that the help page gives it.
    Key {
        name: String,
    },
    Paste {
        text: String,
    },
    /// Presses the button of this id. One that the screen no longer has does nothing.
    Press {
        id: String,
    },
    /// Gives this text to the field of this id.
    Fill {
        id: String,
        text: String,
    },
    Click {
        column: u16,
        row: u16,
    },
    Scroll {
        rows: isize,
    },
    /// Does a step of each piece of work. `now` is in milliseconds.
    Work {
        now: f64,
    },
    Draw {
        columns: u16,
        rows: u16,
        /// Whether the page shows the controls and the text in place of their cells.
        #[serde(default)]
        is_picture_only: bool,
    },
    TellLink,
}

#[derive(Default, Serialize)]
pub struct Answer {
    pub notices: Vec<Notice>,
    /// When there is next work to do, in milliseconds, if there is any.
    pub next_work: Option<f64>,
    /// Whether the screen has changed since it was drawn.
    pub needs_drawing: bool,
}

/// Something for the page to do.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Notice {
    /// `ansi` turns the last screen into this one.
    Screen {
        ansi: String,
        is_light: bool,
        is_presenting: bool,
        is_opening: bool,
    },
    Say {
        text: String,
    },
    Download {
        name: String,
        text: String,
    },
    StoreProgress {
        text: String,
    },
    Link {
        link: Link,
        private: Link,
        /// What to tell a user who copies it.
        caveat: Option<String>,
    },
    /// The file that has just been picked is too large for a link, so the browser is to store it.
    StoreFile {
        key: String,
    },
    /// The next piece of work is long, and this is to be on show before it starts.
    Step {
        text: String,
    },
    /// The screen in words and controls: a `ui::controls::Panel`. It comes when it has changed.
    Panel {
        panel: serde_json::Value,
    },
    /// A sentence on the last change, for a screen reader.
    Announce {
        text: String,
    },
    Copy {
        text: String,
    },
}
