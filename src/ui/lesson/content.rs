//! What a lesson's page says, for the cells and the controls alike.

use crate::lesson::{Challenge, Page, Phase, Play};
use crate::ui::context::Context;

const WHERE_TO_SEND: &str = "In a workshop, copy your code and paste it into the meeting's chat.";

pub enum PagePart {
    Text(String, TextRole),
    Gap,
    /// The guess that is being typed.
    Input,
    /// The question's choices, open or revealed.
    Choices,
    /// A few guesses beside the answer.
    Guesses,
    /// Each goal, with whether it is met.
    Goals(Vec<(String, bool)>),
}

#[derive(Clone, Copy)]
pub enum TextRole {
    Prose,
    /// What the page wants noticed.
    Point,
    /// How the board stands against par.
    Standing,
    Done,
    Hint,
}

/// The open page, with its texts quoting the board.
pub fn page_on_board(context: &Context, play: &Play) -> Page {
    play.page().on_board(&play.lesson.scenes, context.solved().board())
}

pub fn parts(context: &Context, play: &Play, is_presenting: bool) -> Vec<PagePart> {
    let page = page_on_board(context, play);
    match page.phase {
        Phase::Predict => {
            let has_choices = !page.choices.is_empty();
            let mut parts = vec![PagePart::Text(page.text, TextRole::Prose)];
            parts.push(if has_choices { PagePart::Choices } else { PagePart::Gap });
            if !has_choices || is_presenting || !play.poll.typed.is_empty() {
                parts.push(PagePart::Input);
            }
            parts
        }
        Phase::Reveal => reveal(play, page),
        Phase::Try => attempt(context, play, page),
        Phase::Keep => vec![PagePart::Gap, PagePart::Text(page.text, TextRole::Point)],
    }
}

fn reveal(play: &Play, page: Page) -> Vec<PagePart> {
    let mut parts = Vec::new();
    // Without a guess on it, the line would only say what the large figures do.
    let repeats_the_measurement = page.measurement.is_some() && play.poll.guesses.is_empty();
    if play.is_revealing() && !play.question().choices.is_empty() {
        parts.push(PagePart::Choices);
    } else if play.is_revealing() && !play.has_histogram() && !repeats_the_measurement {
        parts.extend([PagePart::Guesses, PagePart::Gap]);
    }
    parts.push(PagePart::Text(page.text, TextRole::Prose));
    let changes = play.revealed_changes();
    if !changes.is_empty() && play.shows_board() {
        parts.push(PagePart::Text(format!("Changed: {}.", changes.join("; ")), TextRole::Point));
    }
    parts
}

fn attempt(context: &Context, play: &Play, page: Page) -> Vec<PagePart> {
    let attempt = play.attempt();
    let scenes = &play.lesson.scenes;
    let board = context.solved().board();
    let challenge = play.challenge();
    // A learner goes on moving levers after winning a challenge, and may then miss a goal again.
    let is_done = attempt.is_done && challenge.is_none_or(|challenge| challenge.is_won(board));
    let text = if is_done && !page.done.is_empty() {
        PagePart::Text(format!("✓ {}", page.done), TextRole::Done)
    } else {
        PagePart::Text(page.text, TextRole::Prose)
    };
    let goals = play.page().until.iter().map(|goal| (goal.describe(scenes, board), goal.holds(scenes, board)));
    let mut parts = vec![text, PagePart::Goals(goals.collect())];
    if let Some(challenge) = challenge {
        parts.extend(standing(context, &challenge).map(|text| PagePart::Text(text, TextRole::Standing)));
        if attempt.shows_par_changes {
            parts.push(PagePart::Text(format!("Par: {}.", challenge.recipe()), TextRole::Point));
        }
        if attempt.was_shown {
            let seen = if attempt.shows_par_changes { "par" } else { "somebody else's design" };
            parts.push(PagePart::Text(format!("Scoring has stopped, since you have seen {seen}."), TextRole::Hint));
        } else if is_done {
            parts.push(PagePart::Text(WHERE_TO_SEND.into(), TextRole::Point));
        }
    }
    if let Some(hint) = attempt.hints.checked_sub(1).and_then(|last| page.hints.get(last)).filter(|_| !is_done) {
        parts.push(PagePart::Text(format!("Hint {} of {}: {hint}", attempt.hints, page.hints.len()), TextRole::Hint));
    }
    parts
}

/// Whether the learner's best win is another design than the one on the board.
pub fn has_best_to_restore(context: &Context, challenge: &Challenge) -> bool {
    context.progress.best.get(&challenge.name()).is_some_and(|best| best.code != challenge.code(context.scenario()))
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
