//! The ranking, or the designs of two runs, as a list to pick from.

use super::CompareView;
use crate::analysis::wording::words;
use crate::engine::Figure;
use crate::ui::action::{Action, CompareAction, Cursor};
use crate::ui::canvas::go_to;
use crate::ui::context::Context;
use crate::ui::controls::{Button, Control, Panel, Role};

pub fn fill(panel: &mut Panel, compare: &CompareView, context: &Context) {
    let mut actions =
        vec![Control::Primary(Button::for_key("Enter", "use", "Put it on the board", Action::Cursor(Cursor::Enter)))];
    let swap = |label| Control::for_key("m", "compare/swap", label, Action::Compare(CompareAction::SwapMode));
    if let Some(runs) = compare.runs_on_show() {
        panel.picture = super::draw::ab::verdict_in_words(&runs.test);
        let option = |(place, (name, _)): (usize, &(String, _))| {
            Button::new(format!("run/{place}"), name, [go_to(place)]).on(place == compare.run_cursor)
        };
        panel.selection = runs.designs[compare.run_cursor].0.clone();
        panel.group(
            Role::Main,
            "Runs",
            [Control::choice("run", "Design", runs.designs.iter().enumerate().map(option))],
        );
        actions.push(swap("Strategies"));
    } else {
        ranking(panel, compare, context);
        let rank_by = Button::for_key("b", "rank", "Rank by another figure", Action::NextRanking);
        actions.push(Control::Button(rank_by.note(format!("now by {}", words::label(context.rank_by)))));
        actions.extend(compare.runs.as_ref().map(|_| swap("A against B")));
    }
    let details = if compare.shows_details() { "Hide the details" } else { "Show the details" };
    actions.push(Control::for_key("d", "details", details, Action::ToggleDetails));
    panel.group(Role::Main, "Actions", actions);
}

fn ranking(panel: &mut Panel, compare: &CompareView, context: &Context) {
    let by = words::label(context.rank_by);
    panel.picture = format!("Every strategy on this task, ranked by {by}.");
    let Some(shown) = CompareView::comparison(context) else { return };
    let ranked = &shown.value.ranked;
    panel.picture = super::draw::answer_in_words(shown.value, compare, context);
    let mut items = Vec::new();
    for (place, (design, figures)) in ranked.iter().enumerate() {
        let [right, cost] = [Figure::Success, Figure::Dollars].map(|figure| words::figure_of(figure, figures));
        let mut note = format!("{right} right · {cost} each");
        if context.rank_by != Figure::Success {
            note += &format!(" · {by} {}", words::figure_of(context.rank_by, figures));
        }
        if design.scenario.has_settings_of(context.scenario()) {
            note += " · yours";
        }
        let is_selected = place == compare.cursor.min(ranked.len() - 1);
        if is_selected {
            panel.selection = format!("{}: {note}", design.title);
        }
        let button = Button::new(format!("design/{}", design.name), &design.title, [go_to(place)]);
        items.push(Control::Item(button.note(note).on(is_selected)));
    }
    panel.group(Role::Main, "Strategies, the best first", items);
}
