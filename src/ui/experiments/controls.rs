//! The studies of a move as a list, and an open study as text.

use super::note::headline;
use super::{ExperimentsView, Note, study_rows};
use crate::analysis::experiments::wording;
use crate::ui::action::{Action, Cursor, ExperimentsAction};
use crate::ui::context::Context;
use crate::ui::controls::{Button, Control, Panel, Role, Tone};

pub fn fill(panel: &mut Panel, view: ExperimentsView, context: &Context) {
    let studies = study_rows(view.tested);
    let (_, selected) = &studies[view.cursor];
    panel.title = format!("Experiments · {}", view.tested.lever().label);
    panel.picture = headline(view.tested);
    panel.selection = format!("{}: {} points", selected.study.cite, wording::points(selected.points));
    Note::of_contradiction(view.tested, context).tell(panel);
    panel.say(Tone::Dim, format!("{} Published results flatter.", wording::MODEL_LABELLED));
    if view.is_study_open() {
        let stepper = Control::through("study", "Study", selected.study.cite.to_string(), Cursor::Right);
        let detail =
            |(place, (label, text)): (usize, (&str, String))| Control::text(format!("detail/{place}"), label, text);
        let details = wording::details(selected).into_iter().enumerate().map(detail);
        panel.group(Role::Main, "Study", std::iter::once(stepper).chain(details));
    } else {
        let mut controls = vec![Control::through("move", "Move", view.tested.phrase(), Cursor::Right)];
        for (row, (kind, result)) in studies.iter().enumerate() {
            let open = Action::Experiments(ExperimentsAction::Open(view.tested, row));
            let button =
                Button::new(format!("study/{}/{row}", view.tested.name()), result.study.cite.to_string(), [open]);
            let note = format!("{} points, on {}", wording::points(result.points), kind.title().to_lowercase());
            controls.push(Control::Item(button.note(note).on(row == view.cursor)));
        }
        panel.group(Role::Main, "Studies", controls);
    }
    panel.group(Role::Bar, "Go", [Control::for_key("Esc", "back", "Back", Action::Cursor(Cursor::Back))]);
}
