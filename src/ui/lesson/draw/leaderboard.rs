//! A challenge's leaderboard: each design that was handed in, with its score and its distance from par.

use ratatui::layout::Rect;

use crate::base::text::{join_list, plural};
use crate::lesson::Play;
use crate::ui::canvas::{Canvas, go_to, padded, scrolled, split_bottom, split_top, width};

const LONGEST_NAME: u16 = 22;
const EMPTY: &str = "Nobody is here yet. Have everyone press y in the challenge, and paste their code into the \
                     meeting's chat. Then paste the chat here. Each code is solved again, and ranked.";

pub fn draw(canvas: &mut Canvas, area: Rect, play: &Play, cursor: usize) {
    let Some(challenge) = play.challenge() else { return };
    let theme = canvas.theme;
    let leaderboard = &play.attempt().leaderboard;
    let entries = &leaderboard.entries;
    let title = format!("Leaderboard: {}", plural(entries.len() as u64, "design"));
    let inner = padded(canvas.pane(area, &title, true));
    // The value that is asked for stays hidden with the recipe.
    let shows_par = !challenge.asks_for_a_value() || play.attempt().shows_par_changes;
    if shows_par {
        canvas.corner_note(area, &title, &format!("par: {}", challenge.par_score()), theme.accent());
    }
    let inner = split_top(inner, 1).1;
    let Some(selected) = entries.get(cursor) else {
        canvas.paragraph(inner, EMPTY, theme.plain());
        return;
    };
    canvas.bottom_border(area).right_button(" Enter puts it on the board ", theme.accent(), go_to(cursor));

    let (list, foot) = split_bottom(inner, 3);
    let names = entries.iter().map(|entry| width(&entry.name)).max().unwrap_or(0).min(LONGEST_NAME);
    let designs = entries.iter().filter_map(|entry| entry.design.as_ref().ok());
    let scores = designs.map(|(scenario, figures)| width(&challenge.score((scenario, figures)))).max().unwrap_or(0);
    for (row, place) in scrolled(cursor, entries.len(), list.height) {
        let entry = &entries[place];
        let rank = leaderboard.rank(entry, &challenge);
        let text_style = match rank {
            Some(1) => theme.verdict(true).bold(),
            Some(_) => theme.strong(),
            None => theme.dim(),
        };
        let mut writer = canvas.item(list, row, place == cursor, go_to(place));
        writer.number(&rank.map_or("–".into(), |rank| rank.to_string()), 3, text_style).skip(2);
        writer.cell(&entry.name, names, if place == cursor { theme.selected() } else { text_style }).skip(3);
        match &entry.design {
            Ok((scenario, figures)) => {
                let board = (scenario, figures);
                writer.cell(&challenge.score(board), scores, text_style).skip(3);
                if rank.is_some() {
                    writer.put(&challenge.distance(board), text_style);
                } else {
                    let missed = challenge.goals_missed(board);
                    let counted = format!("misses {}", plural(missed.len() as u64, "goal"));
                    writer.put_best(&[format!("misses {}", join_list(&missed, "and")), counted], theme.warning());
                }
            }
            Err(reason) => {
                writer.put_best(&[*reason, "refused"], theme.verdict(false));
            }
        }
    }
    canvas.scrollbar(area, cursor, entries.len());

    let about = match &selected.design {
        Ok((scenario, figures)) if challenge.is_won((scenario, figures)) => "meets every goal".into(),
        Ok((scenario, figures)) => format!("misses {}", join_list(challenge.goals_missed((scenario, figures)), "and")),
        Err(reason) => format!("is refused: {reason}"),
    };
    canvas.paragraph(split_top(foot, 1).1, &format!("{} {about}.", selected.code), theme.plain());
}
