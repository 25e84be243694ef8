//! A lever as a control: every setting of a choice, or a stepper for a number.

use super::{Button, Control, Stepper};
use crate::analysis::lever::Lever;
use crate::analysis::wording::words;
use crate::scenario::{Scenario, Value};
use crate::ui::action::{Action, Cursor};

/// A row of a list that holds a lever.
pub struct LeverRow<'a> {
    pub lever: &'a Lever,
    pub label: String,
    pub note: String,
    /// What brings the cursor to the row, unless it is there.
    pub select: Option<Action>,
    /// What each setting would give, where that is known.
    pub previews: Vec<(Value, String)>,
}

impl LeverRow<'_> {
    pub fn control(self, scenario: &Scenario) -> Control {
        let Self { lever, label, note, select, previews } = self;
        let id = format!("lever/{}", lever.key().map_or("strategy".into(), |key| key.name(scenario)));
        let present = lever.value(scenario);
        let (stops, place) = lever.stops(scenario);
        let at_row = |cursor: Option<Cursor>| select.clone().into_iter().chain(cursor.map(Action::Cursor));
        let preview = |value: Option<&Value>| {
            let found = previews.iter().find(|(previewed, _)| Some(previewed) == value);
            found.map_or("", |(_, text)| text.as_str())
        };
        if lever.is_number() {
            let step = |word, by: isize| {
                let next = place.checked_add_signed(by).and_then(|next| stops.get(next));
                Button::new(format!("{id}/{by}"), word, at_row(Some(Cursor::Right(by)))).note(preview(next))
            };
            let [less, more] = [step("Less", -1), step("More", 1)];
            let edit = Some(Button::new(format!("{id}/type"), "Type a value", at_row(Some(Cursor::Enter))));
            return Control::Stepper(Box::new(Stepper {
                id,
                label,
                note,
                value: words::value(&present),
                less,
                more,
                edit,
            }));
        }
        if stops.len() < 2 {
            return Control::Item(Button::new(id, label, at_row(Some(Cursor::Enter))).note(words::value(&present)));
        }
        let option = |(stop, value): (usize, &Value)| {
            let is_present = *value == present;
            let nudge = (!is_present).then_some(Cursor::Right(stop as isize - place as isize));
            let button = Button::new(format!("{id}/{value}"), words::value(value), at_row(nudge));
            button.note(preview(Some(value))).on(is_present)
        };
        let options = stops.iter().enumerate().map(option).collect();
        Control::Choice { id, label, note, options }
    }
}
