//! The top line of the screen: a tab for each view, and the scenario's title.

use ratatui::layout::Rect;

use super::action::{Action, DocumentAction, View};
use super::canvas::{Canvas, width};
use super::jobs::Solved;

/// A top line this wide names every view, and a roomy one names the program too.
const NAMED_TOP_LINE: u16 = 74;
const ROOMY_TOP_LINE: u16 = 110;
/// The columns that the tabs take in each kind of top line.
const NUMBERED_TABS_WIDTH: u16 = 22;
const NAMED_TABS_WIDTH: u16 = 56;
const ROOMY_TABS_WIDTH: u16 = 73;

/// The title with its design, if that fits in a top line of this width.
pub fn full_title(solved: &Solved, has_tabs: bool, columns: u16) -> Option<&str> {
    let room = match columns {
        _ if !has_tabs => columns,
        ROOMY_TOP_LINE.. => columns - ROOMY_TABS_WIDTH,
        NAMED_TOP_LINE.. => columns - NAMED_TABS_WIDTH,
        _ => columns.saturating_sub(NUMBERED_TABS_WIDTH),
    };
    Some(solved.title.as_str()).filter(|title| width(title) <= room)
}

/// On a projector, the board has only its title.
pub fn draw(canvas: &mut Canvas, area: Rect, solved: &Solved, current: View) {
    let theme = canvas.theme;
    let has_tabs = !theme.presenting || current != View::Board;
    let title = full_title(solved, has_tabs, area.width).unwrap_or_else(|| solved.compiled.scenario.task_title());
    let mut writer = canvas.line(area, 0);
    if !has_tabs {
        writer.put(title, theme.strong());
        return;
    }
    let roomy = area.width >= ROOMY_TOP_LINE;
    if roomy {
        writer.put("agentboard", theme.accent()).skip(2);
    }
    // The title comes before the names of views that are not on show.
    let named = area.width >= NAMED_TOP_LINE;
    for (number, view) in (1..).zip(View::ALL) {
        let shown = view == current;
        let style = if shown { theme.selected() } else { theme.dim() };
        let label = if named || shown { format!(" {number} {} ", view.title()) } else { format!(" {number}") };
        writer.button(&label, style, Action::Show(view)).skip(u16::from(roomy));
    }
    writer.right_button(title, theme.strong(), Action::Document(DocumentAction::PickTask));
}
