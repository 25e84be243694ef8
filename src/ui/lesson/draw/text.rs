//! The text pane of a lesson's page: its prose, its choices, its goals and a challenge's standing.

use ratatui::layout::Rect;
use ratatui::style::Style;

use crate::lesson::Play;
use crate::ui::canvas::{Canvas, LineWriter, go_to, split_left, width, wrap};
use crate::ui::context::Context;
use crate::ui::lesson::content::{self, PagePart, TextRole};
use crate::ui::widgets::brief;
use crate::ui::widgets::theme::Theme;

/// Lines of prose are no longer than this, however wide the screen.
const PROSE_WIDTH: u16 = 110;
/// The columns of the bar of the choice with the most votes.
const LONGEST_BAR: u16 = 30;
const BOARD_SAYS: &str = "◂ the board says";

/// One line of a page's text pane.
pub enum PageLine {
    Text(String, Style),
    Input,
    Choice(usize),
    /// A few guesses beside the answer. They also take the next row.
    Guesses,
    /// Goals side by side, each with whether it is met.
    Goals(Vec<(String, bool)>),
}

fn prose(text: &str, style: Style, columns: u16) -> Vec<PageLine> {
    wrap(text, columns.min(PROSE_WIDTH)).into_iter().map(|line| PageLine::Text(line, style)).collect()
}

pub fn lines(context: &Context, play: &Play, theme: Theme, columns: u16) -> Vec<PageLine> {
    let mut lines = Vec::new();
    for part in content::parts(context, play, theme.presenting) {
        match part {
            PagePart::Text(text, role) => lines.extend(prose(&text, style(role, theme), columns)),
            PagePart::Gap => lines.push(PageLine::Text(String::new(), theme.plain())),
            PagePart::Input => lines.push(PageLine::Input),
            PagePart::Choices => {
                let asked = if play.is_predicting() { play.page() } else { play.question() };
                lines.extend((0..asked.choices.len()).map(PageLine::Choice));
            }
            PagePart::Guesses => lines.push(PageLine::Guesses),
            PagePart::Goals(goals) => lines.extend(goal_lines(goals, columns)),
        }
    }
    if let Some(message) = context.message {
        lines.extend(prose(&message.text, message.tone.style(theme), columns));
    }
    lines
}

fn style(role: TextRole, theme: Theme) -> Style {
    match role {
        TextRole::Prose if !theme.presenting => theme.plain(),
        TextRole::Prose | TextRole::Standing => theme.strong(),
        TextRole::Point => theme.accent(),
        TextRole::Done => theme.verdict(true).bold(),
        TextRole::Hint => theme.warning(),
    }
}

/// The page's goals, as many to a line as fit.
fn goal_lines(goals: Vec<(String, bool)>, columns: u16) -> Vec<PageLine> {
    // A goal has a box of four columns before it, and a gap of two after it.
    let goal_width = |(text, _): &(String, bool)| width(text) + 6;
    let mut rows: Vec<Vec<(String, bool)>> = Vec::new();
    for goal in goals {
        match rows.last_mut() {
            Some(row) if row.iter().map(goal_width).sum::<u16>() + goal_width(&goal) < columns => row.push(goal),
            _ => rows.push(vec![goal]),
        }
    }
    rows.into_iter().map(PageLine::Goals).collect()
}

/// Writes a line at the top of the area.
pub fn write(canvas: &mut Canvas, area: Rect, play: &Play, line: &PageLine) {
    match line {
        PageLine::Text(text, style) => {
            canvas.line(area, 0).put(text, *style);
        }
        PageLine::Guesses => {
            let (area, _) = split_left(area, PROSE_WIDTH);
            super::draw_guesses(canvas, area, play);
        }
        PageLine::Input => input(&mut canvas.line(area, 0), play, area.width),
        PageLine::Choice(place) if play.is_predicting() => open_choice(&mut canvas.line(area, 0), play, *place),
        PageLine::Choice(place) => revealed_choice(&mut canvas.line(area, 0), play, *place),
        PageLine::Goals(row) => goals(&mut canvas.line(area, 0), row),
    }
}

fn input(writer: &mut LineWriter, play: &Play, columns: u16) {
    let theme = writer.theme();
    let (label, example) = match (play.ballot().labels.last(), theme.presenting) {
        (Some(key), _) => ("Votes ▸ ", format!("paste the chat, or type: {key}x14 is fourteen votes for {key}")),
        (None, _) if !play.poll.chat.is_empty() => ("More guesses ▸ ", "paste or type them".into()),
        (None, true) => ("The room's guesses ▸ ", "paste the chat, or type them with spaces between".into()),
        (None, false) => ("Your guess ▸ ", "type a number".into()),
    };
    writer.put(label, theme.accent());
    writer.put(brief::tail(&play.poll.typed, columns.saturating_sub(26)), theme.strong());
    writer.put("▏", theme.accent());
    if play.page().choices.is_empty() && play.figure().is_share() {
        writer.put(" %", theme.dim());
    }
    if play.poll.typed.is_empty() {
        writer.skip(2).put_whole(&example, theme.dim());
    }
}

/// A choice that can still be picked. In front of a room, none is marked until one is picked.
fn open_choice(writer: &mut LineWriter, play: &Play, place: usize) {
    let theme = writer.theme();
    let (text, _) = &play.page().choices[place];
    let is_alone = !theme.presenting && play.poll.chat.is_empty() && play.poll.typed.is_empty();
    let is_marked = play.poll.choice.or(is_alone.then_some(0)) == Some(place);
    let (mark, style) = if is_marked { ("▸", theme.selected()) } else { (" ", theme.plain()) };
    writer.put(mark, theme.accent());
    writer.button(&format!(" {} {text} ", play.ballot().labels[place]), style, go_to(place));
}

/// A choice once the answer is known, with a bar for the votes that it got.
fn revealed_choice(writer: &mut LineWriter, play: &Play, place: usize) {
    let theme = writer.theme();
    let choices = &play.question().choices;
    let (text, is_right) = &choices[place];
    let (mark, style) = if *is_right { ("✓", theme.verdict(true).bold()) } else { (" ", theme.dim()) };
    let longest = choices.iter().map(|(text, _)| width(text)).max().unwrap_or(0);
    writer.put(&format!("{mark} {text}"), style).at(longest.saturating_add(4));
    let votes_for = |place: usize| play.poll.guesses.iter().filter(|guess| **guess == place as f64).count();
    let votes = votes_for(place);
    if play.poll.guesses.len() > 1 {
        let most = (0..choices.len()).map(votes_for).max().unwrap_or(0).max(1);
        let room = writer.room().saturating_sub(width(BOARD_SAYS) + 6).clamp(4, LONGEST_BAR);
        let text_style = if *is_right { style } else { theme.warning() };
        writer.number(&votes.to_string(), width(&most.to_string()), text_style).skip(1);
        writer.repeat("▆", (votes * usize::from(room)).div_ceil(most) as u16, text_style).skip(1);
    } else if votes > 0 {
        writer.put_whole("◂ your guess", theme.warning()).skip(2);
    }
    if *is_right {
        writer.put_whole(BOARD_SAYS, style);
    }
}

fn goals(writer: &mut LineWriter, goals: &[(String, bool)]) {
    let theme = writer.theme();
    for (text, is_met) in goals {
        let (mark, style) = if *is_met { ("✓", theme.verdict(true).bold()) } else { (" ", theme.warning()) };
        writer.put(&format!("[{mark}] {text}"), style).skip(2);
    }
}
