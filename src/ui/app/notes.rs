//! Notes on how the open files were read, and warnings about the design. The screen shows the gravest; a key lists all.

use super::state::App;
use crate::analysis::wording::unmeasured;
use crate::measure::layers::Recipe;
use crate::ui::action::View;
use crate::ui::dialog::InfoPage;

#[derive(Clone, Debug, Default)]
pub struct FileNotes {
    /// The gravest first.
    notes: Vec<String>,
    /// Whether the user has listed them or changed the board, after which they wait behind their key.
    pub is_dismissed: bool,
}

impl FileNotes {
    pub fn of(recipe: &Recipe) -> Self {
        let mut notes = recipe.notes(false);
        notes.sort_by_key(|note| note.severity);
        Self { notes: notes.into_iter().map(|note| note.text).collect(), is_dismissed: false }
    }
}

impl App {
    pub fn count_notes(&self) -> usize {
        self.file_notes.notes.len()
            + self.results.solved.warnings.len()
            + usize::from(self.scenario().has_placeholders())
    }

    /// The note that stands under the view.
    pub fn gravest_note(&self) -> Option<&str> {
        let placeholders = self.scenario().has_placeholders().then_some(unmeasured::PLACEHOLDERS_IN_BRIEF);
        let on_files = self.file_notes.notes.first().filter(|_| !self.file_notes.is_dismissed);
        let on_design = self.results.solved.warnings.first().filter(|_| self.view() == View::Board);
        placeholders.or(on_files.or(on_design).map(String::as_str))
    }

    pub(super) fn notes_page(&self) -> InfoPage {
        let placeholders = self.scenario().has_placeholders().then(|| unmeasured::PLACEHOLDERS.to_owned());
        let on_design: Vec<_> = placeholders.into_iter().chain(self.results.solved.warnings.clone()).collect();
        let mut entries = Vec::new();
        for (heading, notes) in [("What was opened", &self.file_notes.notes), ("This design", &on_design)] {
            entries.extend(notes.first().map(|_| (heading.into(), String::new())));
            entries.extend(notes.iter().map(|note| ("•".into(), note.clone())));
        }
        if entries.is_empty() {
            entries.push(("There are no notes on this board.".into(), String::new()));
        }
        InfoPage { title: "Notes", entries, scroll: 0 }
    }
}
