//! The text pane of a lesson's page: its prose, its choices, its goals and a challenge's standing.

use ratatui::layout::Rect;
use ratatui::style::Style;

use crate::lesson::{Challenge, Page, Phase, Play};
use crate::ui::canvas::{Canvas, LineWriter, go_to, split_left, width, wrap};
use crate::ui::context::Context;
use crate::ui::widgets::brief;
use crate::ui::widgets::theme::Theme;

/// Lines of prose are no longer than this, however wide the screen.
const PROSE_WIDTH: u16 = 110;
/// The columns of the bar of the choice with the most votes.
const LONGEST_BAR: u16 = 30;
const MODEL_SAYS: &str = "◂ the model says";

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

/// The open page, with its texts quoting the board.
pub fn page_on_board(context: &Context, play: &Play) -> Page {
    play.page().on_board(&play.lesson.scenes, context.solved().board())
}

pub fn lines(context: &Context, play: &Play, theme: Theme, columns: u16) -> Vec<PageLine> {
    let page = page_on_board(context, play);
    let blank = || PageLine::Text(String::new(), theme.plain());
    let text_style = if theme.presenting { theme.strong() } else { theme.plain() };
    let mut lines = Vec::new();
    match page.phase {
        Phase::Predict => {
            lines.extend(prose(&page.text, text_style, columns));
            lines.extend((0..page.choices.len()).map(PageLine::Choice));
            if page.choices.is_empty() {
                lines.push(blank());
            }
            if page.choices.is_empty() || theme.presenting || !play.poll.typed.is_empty() {
                lines.push(PageLine::Input);
            }
        }
        Phase::Reveal => {
            let choices = play.question().choices.len();
            // Without a guess on it, the line would only say what the large figures do.
            let repeats_the_measurement = page.measurement.is_some() && play.poll.guesses.is_empty();
            if play.is_revealing() && choices > 0 {
                lines.extend((0..choices).map(PageLine::Choice));
            } else if play.is_revealing() && !play.has_histogram() && !repeats_the_measurement {
                lines.extend([PageLine::Guesses, blank()]);
            }
            lines.extend(prose(&page.text, text_style, columns));
            let changes = play.revealed_changes();
            if !changes.is_empty() && play.shows_board() {
                lines.extend(prose(&format!("Changed: {}.", changes.join("; ")), theme.accent(), columns));
            }
        }
        Phase::Try => lines.extend(try_lines(context, play, &page, theme, columns)),
        Phase::Keep => {
            lines.push(blank());
            lines.extend(prose(&page.text, theme.accent(), columns));
        }
    }
    if let Some(message) = context.message {
        lines.extend(prose(&message.text, message.tone.style(theme), columns));
    }
    lines
}

fn try_lines(context: &Context, play: &Play, page: &Page, theme: Theme, columns: u16) -> Vec<PageLine> {
    let attempt = play.attempt();
    let board = context.solved().board();
    let challenge = play.challenge();
    // A learner goes on moving levers after winning a challenge, and may then miss a goal again.
    let is_done = attempt.is_done && challenge.is_none_or(|challenge| challenge.is_won(board));
    let mut lines = if is_done && !page.done.is_empty() {
        prose(&format!("✓ {}", page.done), theme.verdict(true).bold(), columns)
    } else {
        prose(&page.text, if theme.presenting { theme.strong() } else { theme.plain() }, columns)
    };
    lines.extend(goal_lines(context, play, columns));
    if let Some(challenge) = challenge {
        if let Some(standing) = standing(context, &challenge) {
            lines.extend(prose(&standing, theme.strong(), columns));
        }
        if attempt.shows_par_changes {
            lines.extend(prose(&format!("Par: {}.", challenge.recipe()), theme.accent(), columns));
        }
    }
    if let Some(hint) = attempt.hints.checked_sub(1).and_then(|last| page.hints.get(last)).filter(|_| !is_done) {
        let text = format!("Hint {} of {}: {hint}", attempt.hints, page.hints.len());
        lines.extend(prose(&text, theme.warning(), columns));
    }
    lines
}

/// How the board stands against par. Where the task is to find a value, that is said only once it is found.
fn standing(context: &Context, challenge: &Challenge) -> Option<String> {
    let board = context.solved().board();
    let is_won = challenge.is_won(board);
    if challenge.asks_for_a_value() && !is_won {
        return None;
    }
    let mut text = format!("Now: {}, {}", challenge.score(board), challenge.distance(board));
    if !is_won && challenge.behind_par(board) <= 0.0 {
        text += ", but a goal is missed";
    }
    text += ".";
    if let Some(best) = context.progress.best.get(&challenge.name()) {
        text += &format!(" Your best: {}.", best.show());
    }
    Some(text)
}

/// The page's goals, as many to a line as fit.
fn goal_lines(context: &Context, play: &Play, columns: u16) -> Vec<PageLine> {
    let scenes = &play.lesson.scenes;
    let board = context.solved().board();
    // A goal has a box of four columns before it, and a gap of two after it.
    let goal_width = |(text, _): &(String, bool)| width(text) + 6;
    let mut rows: Vec<Vec<(String, bool)>> = Vec::new();
    for condition in &play.page().until {
        let goal = (condition.describe(scenes, board), condition.holds(scenes, board));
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
        (None, _) if !play.poll.heard.is_empty() => ("More guesses ▸ ", "paste or type them".into()),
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
    let is_alone = !theme.presenting && play.poll.heard.is_empty();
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
        let room = writer.room().saturating_sub(width(MODEL_SAYS) + 6).clamp(4, LONGEST_BAR);
        let text_style = if *is_right { style } else { theme.warning() };
        writer.number(&votes.to_string(), width(&most.to_string()), text_style).skip(1);
        writer.repeat("▆", (votes * usize::from(room)).div_ceil(most) as u16, text_style).skip(1);
    } else if votes > 0 {
        writer.put_whole("◂ your guess", theme.warning()).skip(2);
    }
    if *is_right {
        writer.put_whole(MODEL_SAYS, style);
    }
}

fn goals(writer: &mut LineWriter, goals: &[(String, bool)]) {
    let theme = writer.theme();
    for (text, is_met) in goals {
        let (mark, style) = if *is_met { ("✓", theme.verdict(true).bold()) } else { (" ", theme.warning()) };
        writer.put(&format!("[{mark}] {text}"), style).skip(2);
    }
}
