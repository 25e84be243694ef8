//! Chooses the fold and the form that a pane has room for.
//!
//! Names give way first, then steps fold, then boxes go, then notes, and only then is a lane or a branch left out.

use std::cell::OnceCell;

use ratatui::layout::Size;

use super::fold::{DiagramBuilder, Fold, Piece, Structure};
use super::measure::{Digits, Form, Labels};

/// The most cells of a part in each fold. The second joins the repeats of each entry.
const FOLDS: [u32; 6] = [24, 24, 8, 4, 2, 1];
const UNFOLDED: usize = 0;
const BY_ENTRY: usize = 1;
/// Steps that have only numbers for names are named up to this many.
const MOST_NUMBERED_NAMES: u32 = 12;
const HIGHEST_BAR: u16 = 5;
/// Bars that stand one above another stay low, so that each is read with its own figure.
const HIGHEST_STACKED_BAR: u16 = 1;
/// With fewer rows, one row of whole numbers reads better than several rows with decimals.
const LEAST_ROWS_FOR_GRID: u16 = 9;
const LONGEST_BAR: u16 = 24;
const SHORTEST_BAR: u16 = 4;
const WIDEST_STRETCH: u16 = 8;

pub struct Fitted {
    pub pieces: Vec<Piece>,
    pub form: Form,
}

/// The diagram for a pane, leaving it up to `note_rows` for its notes. `None` if not even one part fits.
pub fn fitting(builder: &DiagramBuilder, pane: Size, note_rows: u16) -> Option<Fitted> {
    let search = Search::new(builder, pane);
    let rooms = || (0..=note_rows).rev().map(|rows| Size::new(pane.width, pane.height.saturating_sub(rows)));
    let bare = Form { labels: Labels::None, ..search.unboxed() };
    let without_outline = Form { has_outline: false, ..bare };
    let in_any_room = |form| rooms().find_map(|room| Some((search.least_folded(&[form], room)?, room)));
    let whole = rooms()
        .find_map(|room| Some((search.with_every_part(room)?, room)))
        .or_else(|| in_any_room(Form { labels: Labels::Short, ..without_outline }))
        .or_else(|| in_any_room(without_outline));
    if let Some(((fold, form), room)) = whole {
        let pieces = search.folds.into_iter().nth(fold)?.into_inner()?;
        return Some(grown(pieces, form, room, search.has_stacks));
    }
    let room = rooms().next()?;
    let fewer = (1..search.parts).rev().map(|parts| (parts, room));
    fewer.chain([(1, pane)]).find_map(|(parts, room)| {
        let pieces = builder.pieces(Fold { cells: 1, joins_repeats: false, parts });
        let last_resort = (parts <= 2).then_some(without_outline);
        let form = [Form { labels: Labels::Short, ..bare }]
            .into_iter()
            .chain(last_resort)
            .find(|form| fits(form, &pieces, room))?;
        Some(grown(pieces, form, room, search.has_stacks))
    })
}

fn fits(form: &Form, pieces: &[Piece], room: Size) -> bool {
    let size = form.diagram(pieces);
    size.width <= room.width && size.height <= room.height
}

struct Search<'a> {
    builder: &'a DiagramBuilder<'a>,
    /// Each fold is built when it is first measured.
    folds: [OnceCell<Vec<Piece>>; FOLDS.len()],
    /// The parts of a path, or the branches; but no more than a pane of this size could hold.
    parts: usize,
    longest_part: u32,
    /// Whether lanes or branches stand one above another.
    has_stacks: bool,
    /// Boxes of whole numbers, in one row.
    plain: Form,
}

impl<'a> Search<'a> {
    fn new(builder: &'a DiagramBuilder<'a>, pane: Size) -> Self {
        let compiled = &builder.solved.compiled;
        let structure = Structure::of(builder.solved);
        let is_hung = structure == Structure::Team && !compiled.has_branches();
        let all_parts = || compiled.paths().flat_map(|path| &path.chain.parts);
        let parts = compiled.paths().map(|path| path.chain.parts.len()).fold(compiled.paths().len(), usize::max);
        Self {
            builder,
            folds: Default::default(),
            parts: parts.min(usize::from((pane.width / 3).max(pane.height)) + 1),
            longest_part: all_parts().map(|part| part.steps.len() as u32).max().unwrap_or(1),
            has_stacks: compiled.has_branches() || (!is_hung && all_parts().any(|part| part.fork.is_some())),
            plain: Form {
                structure,
                is_hung,
                has_outline: true,
                is_boxed: true,
                has_slim_lanes: false,
                labels: Labels::Full,
                is_inline: false,
                rows: 1,
                name_rows: 0,
                has_tags: false,
                bar: 0,
                digits: Digits::Whole,
                has_counts_in_words: false,
                has_passage_figures: false,
                has_messages: false,
                lead_rows: 1,
                padding: 0,
                stretch: 0,
                is_in_lane: false,
            },
        }
    }

    /// The form as it is, or else with slim lanes, if it fits in this fold.
    fn attempt(&self, fold: usize, form: Form, room: Size) -> Option<(usize, Form)> {
        let how = Fold { cells: FOLDS[fold], joins_repeats: fold == BY_ENTRY, parts: self.parts };
        let pieces = self.folds[fold].get_or_init(|| self.builder.pieces(how));
        // With neither boxes nor names, lanes of several rows would run together.
        let is_legible = !self.has_stacks || form.has_boxes() || form.name_rows > 0;
        let slim = self.has_stacks.then_some(Form { has_slim_lanes: true, bar: 0, ..form });
        is_legible
            .then_some(form)
            .into_iter()
            .chain(slim)
            .find(|form| fits(form, pieces, room))
            .map(|form| (fold, form))
    }

    fn unboxed(&self) -> Form {
        Form { is_boxed: false, has_slim_lanes: self.has_stacks, ..self.plain }
    }

    fn with_every_part(&self, room: Size) -> Option<(usize, Form)> {
        let plain = self.plain;
        let fine = Form { digits: Digits::Fine, bar: 1, ..plain };
        let grids =
            [fine, Form { rows: 2, ..fine }, Form { rows: 3, ..fine }, plain, Form { rows: 2, bar: 1, ..plain }];
        let boxed = if room.height >= LEAST_ROWS_FOR_GRID { &grids[..] } else { &[plain] };
        let with_labels = |labels, form| self.least_folded(&[Form { labels, ..form }], room);
        self.named(room)
            .or_else(|| self.least_folded(boxed, room))
            .or_else(|| with_labels(Labels::Short, plain))
            .or_else(|| {
                [Labels::Full, Labels::Short, Labels::None].into_iter().find_map(|own| with_labels(own, self.unboxed()))
            })
    }

    /// The first form that fits with every step's name.
    fn named(&self, room: Size) -> Option<(usize, Form)> {
        let steps = &self.builder.solved.compiled.scenario.task.steps;
        let entries = steps.list().len();
        let is_short = steps.total() <= MOST_NUMBERED_NAMES;
        let has_repeats = entries > 1 && entries < steps.total() as usize;
        let folds = [(is_short || (entries > 1 && !has_repeats)).then_some(UNFOLDED), has_repeats.then_some(BY_ENTRY)];
        let least = Form { name_rows: 1, ..self.plain };
        let column = Form { has_tags: true, bar: 1, digits: Digits::Fine, has_messages: true, ..least };
        let forms = [
            column,
            Form { name_rows: 2, ..column },
            Form { is_inline: true, rows: u16::MAX, bar: 0, ..column },
            Form { rows: 2, ..column },
            Form { rows: 2, name_rows: 2, ..column },
            Form { rows: 3, ..column },
            Form { rows: 3, name_rows: 2, bar: 0, ..column },
            Form { has_tags: true, ..least },
            least,
            Form { name_rows: 2, ..least },
        ];
        forms.into_iter().find_map(|form| folds.into_iter().flatten().find_map(|fold| self.attempt(fold, form, room)))
    }

    /// The least fold in which one of these forms fits.
    fn least_folded(&self, forms: &[Form], room: Size) -> Option<(usize, Form)> {
        let mut folds =
            (0..FOLDS.len()).filter(|&fold| fold == UNFOLDED || (fold > 1 && FOLDS[fold] < self.longest_part));
        folds.find_map(|fold| forms.iter().find_map(|form| self.attempt(fold, *form, room)))
    }
}

/// Adds to a form whatever else the room holds, the most telling things first.
fn grown(pieces: Vec<Piece>, mut form: Form, room: Size, has_stacks: bool) -> Fitted {
    let (shortest_bar, longest_bar) = match form {
        Form { has_slim_lanes: true, .. } => (0, 0),
        Form { is_inline: true, .. } => (SHORTEST_BAR, LONGEST_BAR),
        _ if form.rows > 1 || has_stacks => (1, HIGHEST_STACKED_BAR),
        _ => (1, HIGHEST_BAR),
    };
    let mut grow = |times: u16, change: &dyn Fn(Form) -> Form| {
        for _ in 0..times {
            if !fits(&change(form), &pieces, room) {
                break;
            }
            form = change(form);
        }
    };
    grow(1, &|form| Form { labels: Labels::Full, ..form });
    grow(1, &|form| Form { has_messages: true, ..form });
    grow(1, &|form| Form { has_tags: true, ..form });
    grow(1, &|form| Form { has_counts_in_words: form.name_rows == 0, ..form });
    grow(1, &|form| Form { digits: Digits::Fine, ..form });
    grow(1, &|form| Form { has_passage_figures: true, ..form });
    grow(1, &|form| Form { bar: form.bar.max(shortest_bar), ..form });
    grow(1, &|form| Form { padding: 1, ..form });
    grow(1, &|form| Form { digits: Digits::Percent, ..form });
    grow(1, &|form| Form { lead_rows: 3, ..form });
    grow(longest_bar - shortest_bar, &|form| Form { bar: form.bar + u16::from(form.bar > 0), ..form });
    grow(WIDEST_STRETCH, &|form| Form { stretch: form.stretch + 1, ..form });
    Fitted { pieces, form }
}
