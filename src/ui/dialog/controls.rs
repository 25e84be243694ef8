//! A dialog as text and controls.

use super::{AskedFor, Confirm, Dialog, InfoPage, Picker, TextBox};
use crate::ui::action::{Action, DialogAction, LessonAction};
use crate::ui::controls::{Button, Control, Field, Panel, Role, Tone};

/// A longer list has a filter.
const MOST_ITEMS_UNFILTERED: usize = 12;
/// Of a longer list, only the items round the cursor are given, and the filter reaches the others.
const MOST_ITEMS: usize = 200;

pub fn panel(dialog: &Dialog) -> Panel {
    let mut panel = Panel { is_dialog: true, ..Panel::default() };
    let close = |label| Control::for_key("Esc", "dialog/close", label, Action::Dialog(DialogAction::Close));
    let bar = match dialog {
        Dialog::Picker(picker) => {
            fill_picker(&mut panel, picker);
            vec![close("Close")]
        }
        Dialog::TextBox(text_box) => {
            fill_text_box(&mut panel, text_box);
            let reveal =
                Button::for_key("Enter", "dialog/reveal", "Show the answer", Action::Dialog(DialogAction::Accept));
            [close("Cancel")].into_iter().chain(text_box.chat_list().map(|_| Control::Primary(reveal))).collect()
        }
        Dialog::InfoPage(InfoPage { title, entries, .. }) => {
            panel.title = title.to_string();
            let entry = |(place, (term, meaning)): (usize, &(String, String))| {
                Control::text(format!("entry/{place}"), term, meaning)
            };
            panel.group(Role::Main, "Entries", entries.iter().enumerate().map(entry));
            vec![close("Close")]
        }
        Dialog::Confirm(Confirm { title, question, no, .. }) => {
            panel.title = title.to_string();
            panel.say(Tone::Plain, question);
            // The id holds the question, so that a late answer cannot be taken for that of another.
            let answer = |key, label, action| {
                Control::for_key(key, &format!("{label}/{question}"), label, Action::Dialog(action))
            };
            let answers = [answer("y", "Yes", DialogAction::Accept), answer("n", "No", DialogAction::Decline)];
            answers.into_iter().chain(no.as_ref().map(|_| close("Go back"))).collect()
        }
    };
    panel.group(Role::Bar, "Answer", bar);
    panel
}

fn fill_picker(panel: &mut Panel, picker: &Picker) {
    panel.title = picker.title.clone();
    let filter = Control::Field(Field {
        id: "dialog/filter".into(),
        label: "Filter".into(),
        note: String::new(),
        text: picker.filter.clone(),
        submit: "",
        is_multiline: false,
        actions: |text| vec![Action::Dialog(DialogAction::Replace(text))],
    });
    let has_filter = picker.items.len() > MOST_ITEMS_UNFILTERED || !picker.filter.is_empty();
    let mut controls = Vec::from_iter(has_filter.then_some(filter));
    let matches = picker.matches();
    let first = picker.cursor.saturating_sub(MOST_ITEMS / 2);
    for (row, item) in matches.iter().enumerate().skip(first).take(MOST_ITEMS) {
        let name = item.name.trim();
        let button = Button::new(format!("pick/{name}"), name, [Action::Dialog(DialogAction::Choose(row))]);
        let is_repeated = matches[first..row].iter().any(|earlier| earlier.name.trim() == name);
        let button = if is_repeated { Button { id: format!("pick/{name}/{row}"), ..button } } else { button };
        controls.push(Control::Item(button.note(item.about.trim()).on(row == picker.cursor)));
    }
    match matches.get(picker.cursor) {
        Some(item) => panel.selection = item.name.trim().into(),
        None => panel.say(Tone::Plain, "Nothing matches."),
    }
    if matches.len() > MOST_ITEMS {
        panel.say(Tone::Dim, "The filter finds those that are not listed.");
    }
    panel.group(Role::Main, "Choices", controls);
}

fn fill_text_box(panel: &mut Panel, text_box: &TextBox) {
    panel.title = text_box.title.clone();
    panel.say(Tone::Plain, &text_box.about);
    panel.say(Tone::Bad, text_box.error.clone().unwrap_or_default());
    let actions: fn(String) -> Vec<Action> = match text_box.asks_for {
        AskedFor::Code => |text| vec![Action::Lesson(LessonAction::Paste(text))],
        // A single line is given as the answer. A chat is left to be looked over first.
        AskedFor::Guesses(_) => {
            |text| if text.trim().contains(['\n', ':']) { vec![Action::PasteGuesses(text)] } else { enter(text) }
        }
        _ => enter,
    };
    let field = Field {
        id: format!("dialog/text/{}", text_box.title),
        label: text_box.title.clone(),
        note: String::new(),
        text: text_box.text.clone(),
        submit: "OK",
        is_multiline: matches!(text_box.asks_for, AskedFor::Code | AskedFor::Guesses(_)),
        actions,
    };
    panel.group(Role::Main, "Text", [Control::Field(field)]);
    if let Some(list) = text_box.chat_list() {
        panel.say(Tone::Strong, format!("{}.", list.title()));
        list.fill(panel, "board");
    }
}

fn enter(text: String) -> Vec<Action> {
    [DialogAction::Replace(text), DialogAction::Accept].map(Action::Dialog).into()
}
