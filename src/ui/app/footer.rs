//! The lines between a view and the keys: what the selection means, what studies found, and a standing note.
//! They are measured before the view is drawn, so that it knows how many rows it has.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::App;
use crate::engine::Figure;
use crate::lesson::guesses::MIN_GUESSES_FOR_HISTOGRAM;
use crate::ui::action::{Action, CourseAction};
use crate::ui::board::Quiz;
use crate::ui::canvas::{Canvas, split_top, width, wrap};
use crate::ui::experiments::Note;
use crate::ui::message::Tone;
use crate::ui::widgets::theme::Theme;
use crate::ui::widgets::{brief, guesses};

const QUIZ_HINT: &str = "The figures are hidden. Move a lever, ask the room, then press G to type their guesses.";
const TOUR_OFFER: &str = "New here? Press i for a one-minute tour, or Esc to dismiss this.";
const HISTOGRAM_ROWS: u16 = 5;

/// The room that the footer has.
#[derive(Clone, Copy)]
pub struct FooterRoom {
    pub columns: u16,
    /// It takes this many rows even if it has less to say, so that the panes above it stay where they are.
    pub usual_rows: u16,
    /// What it says of the selection may take this many.
    pub most_rows: u16,
    /// An answer to the user's action may take this many.
    pub most_message_rows: u16,
}

/// Text with the rows that it is given.
struct Passage {
    text: String,
    style: Style,
    rows: u16,
    /// What a click on it does.
    action: Option<Action>,
}

enum Lead<'a> {
    Text(Passage),
    Guesses(&'a [f64], u16),
}

pub struct Footer<'a> {
    lead: Lead<'a>,
    aside: Option<Passage>,
    studies: Note,
    studies_rows: u16,
    standing: Option<Passage>,
    pub rows: u16,
}

impl Passage {
    fn new(text: String, style: Style, columns: u16) -> Self {
        let rows = if width(&text) <= columns { 1 } else { wrap(&text, columns).len().min(u16::MAX.into()) as u16 };
        Self { text, style, rows, action: None }
    }

    /// Draws it at the top of the area, and returns the rest.
    fn draw(&self, canvas: &mut Canvas, area: Rect) -> Rect {
        let (own, rest) = split_top(area, self.rows);
        canvas.paragraph(own, &self.text, self.style);
        if let Some(action) = &self.action {
            canvas.target(own, action.clone());
        }
        rest
    }
}

impl Lead<'_> {
    fn rows(&self) -> u16 {
        match self {
            Self::Text(passage) => passage.rows,
            Self::Guesses(_, rows) => *rows,
        }
    }
}

/// The most pressing thing that there is to say.
fn lead<'a>(app: &'a App, about: String, theme: Theme, room: FooterRoom) -> Lead<'a> {
    let (text, style, most_rows) = if let Some(message) = app.message() {
        (message.text.clone(), message.tone.style(theme), room.most_message_rows)
    } else if let Some(sync_error) = app.sync_error() {
        (sync_error.into(), Tone::Bad.style(theme), room.most_message_rows)
    } else if let Some(guesses) = app.board().guesses(app.scenario()) {
        let rows = if guesses.len() >= MIN_GUESSES_FOR_HISTOGRAM { HISTOGRAM_ROWS } else { 2 };
        return Lead::Guesses(guesses, rows.min(room.most_message_rows));
    } else if app.board().quiz == Quiz::Asking {
        (QUIZ_HINT.into(), theme.warning(), room.most_rows)
    } else {
        (about, theme.plain(), room.most_rows)
    };
    let passage = Passage::new(text, style, room.columns);
    Lead::Text(Passage { rows: passage.rows.min(most_rows), ..passage })
}

/// The gravest note, whole if it fits in `rows`. If not, it is as many clauses as do, and the key that shows the rest.
fn gravest_note(app: &App, theme: Theme, columns: u16, rows: u16) -> Option<Passage> {
    let note = app.gravest_note().filter(|_| rows > 0)?.trim_end_matches('.');
    let count = app.count_notes();
    let passage = |text| Passage { action: Some(Action::Notes), ..Passage::new(text, theme.warning(), columns) };
    let offer = if count > 1 { format!(" Press ! for all {count} notes.") } else { String::new() };
    let whole = passage(format!("Note: {note}.{offer}"));
    if whole.rows <= rows {
        return Some(whole);
    }
    let starts = (1..=rows * columns / 8).rev().map(|eighths| brief::clauses(note, 8 * eighths));
    let mut shorter =
        starts.filter(|start| !start.is_empty()).map(|start| passage(format!("Note: {start}. Press ! for more.")));
    Some(
        shorter.find(|start| start.rows <= rows).unwrap_or_else(|| passage("Press ! for a note on this board.".into())),
    )
}

impl<'a> Footer<'a> {
    /// `about` explains the selection. `aside` adds to it, if a row would otherwise be empty.
    pub fn new(app: &'a App, about: String, aside: Option<String>, theme: Theme, room: FooterRoom) -> Self {
        let lead = lead(app, about, theme, room);
        let mut free = room.most_rows.saturating_sub(lead.rows());
        let studies = app.note_on_studies();
        let wanted = studies.rows(room.columns);
        // Of the studies' lines, only the first goes before a note.
        let note = gravest_note(app, theme, room.columns, free.saturating_sub(u16::from(wanted > 0 && free > 1)));
        free = free.saturating_sub(note.as_ref().map_or(0, |note| note.rows));
        let studies_rows = wanted.min(free);
        free -= studies_rows;
        let standing = note.or_else(|| {
            let offer = || Passage::new(TOUR_OFFER.into(), theme.accent(), room.columns);
            let offer = app.offers_tour().then(offer).filter(|offer| offer.rows <= free)?;
            Some(Passage { action: Some(Action::Course(CourseAction::Open("tour"))), ..offer })
        });
        let used = lead.rows() + studies_rows + standing.as_ref().map_or(0, |standing| standing.rows);
        let aside =
            aside.filter(|_| app.message().is_none()).map(|aside| Passage::new(aside, theme.dim(), room.columns));
        let aside = aside.filter(|aside| used + aside.rows <= room.usual_rows);
        Self { lead, aside, studies, studies_rows, standing, rows: used.max(room.usual_rows) }
    }

    pub fn draw(&self, canvas: &mut Canvas, area: Rect, app: &App) {
        let mut rest = match &self.lead {
            Lead::Text(passage) => passage.draw(canvas, area),
            Lead::Guesses(guesses, rows) => {
                let (own, rest) = split_top(area, *rows);
                let answer = guesses::Answer::Modelled(app.results.solved.figures.success);
                guesses::draw(canvas, own, Figure::Success, guesses, answer);
                rest
            }
        };
        if let Some(aside) = &self.aside {
            rest = aside.draw(canvas, rest);
        }
        let (studies, rest) = split_top(rest, self.studies_rows);
        self.studies.draw(canvas, studies);
        if let Some(standing) = &self.standing {
            standing.draw(canvas, rest);
        }
    }
}
