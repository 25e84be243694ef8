//! A stepper for the link, and its reasons as a list.

use super::WhyView;
use crate::analysis::explain::links;
use crate::analysis::wording::words;
use crate::ui::action::{Action, Cursor};
use crate::ui::canvas::go_to;
use crate::ui::context::Context;
use crate::ui::controls::{Button, Control, Panel, Role};

pub fn fill(panel: &mut Panel, why: &WhyView, context: &Context) {
    let (path, link) = context.solved().link_at(context.selected_link());
    let name = links::name(path, link);
    panel.picture = format!("Why {name} is {} right.", words::fine_percent(path.chain.links[link].accuracy));
    panel.group(Role::Main, "Chain", [Control::through("link", "Step", name, Cursor::Down)]);

    let reasons = why.reasons(path, link);
    let mut controls = Vec::new();
    for (place, reason) in reasons.iter().enumerate() {
        let is_selected = place == why.factor.min(reasons.len() - 1);
        let factor = format!("{} {}: {}", reason.label, reason.size, reason.because);
        if is_selected {
            panel.selection.clone_from(&reason.sentence);
        }
        let button = Button::new(format!("factor/{place}"), &reason.sentence, [go_to(place)]).on(is_selected);
        controls.push(Control::Item(if why.shows_details { button.note(factor) } else { button }));
    }
    let details = if why.shows_details { "Hide the equation" } else { "Show the equation" };
    controls.push(Control::for_key("d", "details", details, Action::ToggleDetails));
    if context.play.is_none() {
        controls.push(Control::for_key("Enter", "assumption", "Change the assumption", Action::Cursor(Cursor::Enter)));
    }
    panel.group(Role::Main, "Reasons", controls);
}
