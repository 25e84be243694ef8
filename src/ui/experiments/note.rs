//! The lines under a view that say what studies found.

use ratatui::layout::Rect;

use super::prediction;
use crate::analysis::experiments::{Citation, Contradiction, TestedMove, citations_between, wording};
use crate::scenario::{Field, Partition, Scenario, Section, Value};
use crate::ui::action::{Action, ExperimentsAction};
use crate::ui::canvas::{Canvas, width, wrap};
use crate::ui::context::Context;
use crate::ui::controls::{Panel, Tone};

/// The columns between a line and its key.
const GAP: u16 = 2;

#[derive(Default)]
pub struct Note(Vec<NoteLine>);

struct NoteLine {
    /// Ways to say it, the longest first.
    forms: Vec<String>,
    is_warning: bool,
    offer: Option<Offer>,
}

/// A key at the end of a line. A click on the line presses it.
struct Offer {
    key: &'static str,
    word: &'static str,
    action: Action,
}

impl Offer {
    fn of_picture() -> Self {
        Self { key: "x", word: "shows them", action: Action::Experiments(ExperimentsAction::Toggle) }
    }

    fn width(&self) -> u16 {
        GAP + width(self.key) + 1 + width(self.word)
    }
}

impl NoteLine {
    /// The longest form that fits beside the offer. If none does, the shortest is wrapped.
    fn rows(&self, columns: u16) -> Vec<String> {
        let room = columns.saturating_sub(self.offer.as_ref().map_or(0, Offer::width));
        let form = self.forms.iter().find(|form| width(form) <= room).or(self.forms.last());
        let mut rows = wrap(form.map_or("", String::as_str), columns);
        let last = rows.last().map_or(0, |row| width(row));
        if self.offer.as_ref().is_some_and(|offer| last + GAP + width(offer.key) > columns) {
            rows.push(String::new());
        }
        rows
    }
}

/// "A team helped in 5 studies and hurt in 5."
pub(super) fn headline(tested: TestedMove) -> String {
    let (first, rest) = tested.phrase().split_at(1);
    format!("{}{rest} {}.", first.to_uppercase(), wording::counts(tested))
}

/// "In studies, selecting history helped in 4 of 5; a graph in 2 of 4. No study of: dynamic prompt."
fn tally(citations: &[Citation]) -> String {
    let mut counted: Vec<String> = Vec::new();
    let mut untested = Vec::new();
    for citation in citations {
        let (tested, remark) = match citation {
            Citation::Made(tested) => (tested, ""),
            Citation::Undone(tested) => (tested, ", given up here,"),
            Citation::Untested(lever, Value::Word(setting)) => {
                untested.push(format!("{setting} {}", lever.leaf()));
                continue;
            }
            Citation::Untested(lever, _) => {
                untested.push(lever.leaf().into());
                continue;
            }
        };
        let results = tested.results();
        let (phrase, count) = (tested.phrase(), format!("{} of {}", results.helped, results.studies.len()));
        counted.push(match counted.is_empty() {
            true => format!("In studies, {phrase}{remark} helped in {count}"),
            false => format!("{phrase}{remark} in {count}"),
        });
    }
    let sentences = [
        (!counted.is_empty()).then(|| format!("{}.", counted.join("; "))),
        (!untested.is_empty()).then(|| format!("No study of: {}.", untested.join(", "))),
    ];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

impl Note {
    /// For a lever as it is set. Those outside the strategy have a line only if an experiment moved them.
    pub fn of_lever(lever: &'static Field, context: &Context) -> Self {
        let has_moves = !TestedMove::of_lever(lever).is_empty();
        if lever.section != Section::Strategy && !has_moves {
            return Self::default();
        }
        let setting = lever.get(context.scenario());
        let tested = TestedMove::cited_at(lever, &setting);
        let mut forms = vec![wording::setting_line(lever, &setting)];
        forms.extend(tested.map(headline));
        let found = NoteLine { forms, is_warning: false, offer: has_moves.then(Offer::of_picture) };
        // One loop cites the studies of teams, but the board shows no team for them to contradict.
        let is_one_loop = setting == Value::Word(Partition::Global.word());
        let on_show = tested.filter(|_| !is_one_loop);
        let contradiction = on_show.into_iter().flat_map(|tested| Self::of_contradiction(tested, context).0);
        Self(std::iter::once(found).chain(contradiction).collect())
    }

    /// Where the studies contradict this board's prediction. `E` is offered if it would change that prediction.
    pub(super) fn of_contradiction(tested: TestedMove, context: &Context) -> Self {
        let line = || {
            let prediction = prediction(tested, context)?.value.as_ref()?;
            let sentence = wording::contradiction(prediction)?;
            let who = if prediction.is_textbook { "the textbook" } else { "this board" };
            let what = if matches!(prediction.contradiction?, Contradiction::Cost { .. }) { "cost" } else { "success" };
            let shorter = match prediction.contradiction? {
                Contradiction::Cost { predicted, .. } => {
                    let (found, said) = if predicted < 1.0 { ("more", "less") } else { ("less", "more") };
                    format!("In studies it cost {found}, but {who} says it costs {said}.")
                }
                Contradiction::Success { .. } => sentence.replace(", but ", "; "),
            };
            let offer = Offer { key: "E", word: "calibrate", action: Action::SwitchCalibration };
            Some(NoteLine {
                forms: vec![sentence, shorter, format!("They contradict {who} on {what}.")],
                is_warning: true,
                offer: (prediction.is_textbook && context.play.is_none()).then_some(offer),
            })
        };
        Self(line().into_iter().collect())
    }

    /// For every lever that differs between two designs.
    pub fn of_change(from: &Scenario, to: &Scenario) -> Self {
        let citations = citations_between(from, to);
        let forms = match citations.as_slice() {
            [] => return Self::default(),
            [only] => vec![wording::citation(only)],
            several => vec![tally(several)],
        };
        let has_studies = citations.iter().any(|citation| citation.tested().is_some());
        Self(vec![NoteLine { forms, is_warning: false, offer: has_studies.then(Offer::of_picture) }])
    }

    /// Adds each line to a panel, in its longest form.
    pub fn tell(&self, panel: &mut Panel) {
        for line in &self.0 {
            let tone = if line.is_warning { Tone::Warning } else { Tone::Dim };
            panel.say(tone, line.forms.first().cloned().unwrap_or_default());
        }
    }

    pub fn rows(&self, columns: u16) -> u16 {
        self.0.iter().map(|line| line.rows(columns).len() as u16).sum()
    }

    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let theme = canvas.theme;
        let mut row = 0;
        for line in &self.0 {
            let style = if line.is_warning { theme.warning() } else { theme.strong() };
            let texts = line.rows(area.width);
            for (place, text) in texts.iter().enumerate() {
                let mut writer = canvas.line(area, row);
                row += 1;
                let Some(Offer { key, word, action }) = &line.offer else {
                    writer.put(text, style);
                    continue;
                };
                writer.button(text, style, action.clone());
                if place + 1 == texts.len() {
                    writer.skip(if text.is_empty() { 0 } else { GAP }).button(key, theme.accent(), action.clone());
                    if writer.room() > width(word) {
                        writer.button(&format!(" {word}"), theme.dim(), action.clone());
                    }
                }
            }
        }
    }
}
