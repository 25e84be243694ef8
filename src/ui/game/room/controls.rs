//! The room's leaderboard as text and controls.

use super::{RoomView, describe};
use crate::ui::action::{Action, Cursor, DebriefAction};
use crate::ui::canvas::go_to;
use crate::ui::controls::{Button, Control, Panel, Role};

pub fn fill(panel: &mut Panel, room: &RoomView) {
    panel.title = format!("The room: {}", room.summary());
    panel.picture = "Each game's wrong answers against its cost, marked by its rank.".into();
    let mut rows = Vec::new();
    for (place, entry) in room.standings.entries.iter().enumerate() {
        let label = match room.standings.rank(entry) {
            Some(rank) => format!("{rank}. {}", entry.name),
            None if entry.is_built_in => format!("{} (built in)", entry.name),
            None => entry.name.clone(),
        };
        if place == room.cursor {
            panel.selection = format!("{label}: {}", describe(entry));
        }
        let button = Button::new(format!("room/{place}/{}", entry.name), label, [go_to(place)]);
        rows.push(Control::Item(button.note(describe(entry)).on(place == room.cursor)));
    }
    panel.group(Role::Main, "Leaderboard", rows);
    let back = Control::for_key("Esc", "back", "Back", Action::Cursor(Cursor::Back));
    let add = Button::for_key("c", "room/codes", "Add codes", Action::Debrief(DebriefAction::AskForCodes));
    panel.group(Role::Bar, "Go", [back, Control::Primary(add)]);
}
