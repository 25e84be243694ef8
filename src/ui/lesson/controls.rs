//! A lesson as text and controls: its page, its question or its levers, and the ways on and back.

use super::content::{self, PagePart, TextRole};
use super::{LessonScreen, LessonView, hint_word};
use crate::analysis::wording::words;
use crate::base::text::{join_list, plural};
use crate::lesson::{LessonPane, Phase, Play, Recap};
use crate::ui::action::{Action, Cursor, DocumentAction, ExperimentsAction, LessonAction};
use crate::ui::canvas::go_to;
use crate::ui::context::Context;
use crate::ui::controls::{Button, Control, Field, Panel, Role, Tone, cursor_move};
use crate::ui::why::WhyView;
use crate::ui::{board, why};

pub fn fill(panel: &mut Panel, lesson: &LessonView, why: &WhyView, is_presenting: bool, context: &Context) {
    let play = &lesson.play;
    panel.title = format!("{} · {} of {}", play.lesson.heading.title, play.place + 1, play.lesson.pages.len());
    let back = || vec![Control::for_key("Esc", "back", "Back", Action::Cursor(Cursor::Back))];
    let bar = match &lesson.screen {
        LessonScreen::Page => {
            page(panel, lesson, is_presenting, context);
            ways_from_page(play, is_presenting)
        }
        LessonScreen::Why => {
            why::controls::fill(panel, why, context);
            back()
        }
        LessonScreen::Leaderboard { cursor } => {
            leaderboard(panel, play, *cursor);
            back()
        }
        LessonScreen::Recap(recap) => {
            sentences_to_keep(panel, recap);
            vec![leave(), previous(), next(recap.is_on_last_page())]
        }
    };
    panel.group(Role::Bar, "Go", bar);
}

fn leave() -> Control {
    Control::for_key("Esc", "lesson/leave", "Leave", Action::Cursor(Cursor::Back))
}

fn previous() -> Control {
    Control::for_key("PgUp", "lesson/back", "Back", Action::Lesson(LessonAction::PreviousPage))
}

fn next(is_last: bool) -> Control {
    let label = if is_last { "Finish" } else { "Next" };
    Control::Primary(Button::for_key("Space", "lesson/next", label, Action::Lesson(LessonAction::NextPage)))
}

fn ways_from_page(play: &Play, is_presenting: bool) -> Vec<Control> {
    let is_try = play.page().phase == Phase::Try;
    let is_unfinished = is_try && !play.attempt().is_done;
    let mut bar = vec![leave()];
    bar.extend((play.place > 0).then(previous));
    if is_try {
        bar.push(Control::for_key("u", "undo", "Undo", Action::Document(DocumentAction::Undo)));
    }
    if !play.is_predicting() && !is_unfinished {
        bar.push(next(play.is_on_last_page()));
    } else if play.is_predicting() && (is_presenting || !play.poll.chat.is_empty()) {
        let reveal = Action::Lesson(LessonAction::Advance);
        bar.push(Control::Primary(Button::for_key("PgDn", "lesson/next", "Show the answer", reveal)));
    }
    bar
}

fn page(panel: &mut Panel, lesson: &LessonView, is_presenting: bool, context: &Context) {
    let play = &lesson.play;
    for part in content::parts(context, play, is_presenting) {
        match part {
            PagePart::Text(text, role) => panel.say(tone(role), text),
            PagePart::Goals(goals) => {
                for (goal, is_met) in goals {
                    let (tone, state) = if is_met { (Tone::Good, "Done") } else { (Tone::Warning, "To do") };
                    panel.say(tone, format!("{state}: {goal}"));
                }
            }
            PagePart::Choices if play.is_predicting() => panel.group(Role::Main, "Your answer", choices(play)),
            PagePart::Choices => revealed_choices(panel, play),
            PagePart::Input => panel.group(Role::Main, "Guess", [guess_field(play, is_presenting)]),
            PagePart::Guesses => panel.say(Tone::Strong, guess_beside_answer(play).unwrap_or_default()),
            PagePart::Gap => {}
        }
    }
    if let Some(table) = &play.page().table {
        panel.say(Tone::Strong, table.title.clone());
        for line in table.rows_in_words().into_iter().chain([table.note.clone()]).filter(|line| !line.is_empty()) {
            panel.say(Tone::Plain, line);
        }
    }
    if play.is_on_keep_page() || (play.page().table.is_some() && !lesson.shows_histogram()) {
        return;
    }
    panel.picture = picture(lesson, context);
    if play.is_predicting() {
        lesson.chat_list().fill(panel, &play.place.to_string());
        return;
    }
    if play.shows_levers() {
        board::controls::levers(panel, &lesson.board, context);
    }
    if play.page().phase != Phase::Try {
        // A page that is only read is not announced by the lever that the cursor happens to be on.
        panel.selection.clear();
    }
    if let Some(challenge) = play.challenge() {
        let copy = Button::for_key("y", "lesson/code", "Copy your code", Action::Lesson(LessonAction::CopyCode));
        let note = format!("{} · paste it into the meeting's chat", challenge.code(context.scenario()));
        let mut controls = vec![Control::Button(copy.note(note))];
        if content::has_best_to_restore(context, &challenge) {
            let restore = Action::Lesson(LessonAction::RestoreBest);
            controls.push(Control::for_key("R", "lesson/best", "Bring back your best design", restore));
        }
        panel.group(Role::Main, "Your code", controls);
    }
    panel.group(Role::Main, "Help", offers(lesson));
}

fn tone(role: TextRole) -> Tone {
    match role {
        TextRole::Prose => Tone::Plain,
        TextRole::Point | TextRole::Standing => Tone::Strong,
        TextRole::Done => Tone::Good,
        TextRole::Hint => Tone::Warning,
    }
}

fn picture(lesson: &LessonView, context: &Context) -> String {
    let play = &lesson.play;
    if play.is_predicting() && !play.poll.chat.is_empty() {
        return format!("{}.", lesson.chat_list().title());
    }
    if play.is_predicting() && !play.shows_board() {
        return "A real case. Its figure is hidden until you have guessed.".into();
    }
    if let Some(case) = &play.page().measurement {
        let [textbook, calibrated] =
            case.predictions(&play.lesson.scenes).map(|value| words::figure(case.figure, value));
        return format!("Textbook {textbook}, calibrated {calibrated}, measured {} on {}", case.text(), case.credit);
    }
    if play.page().focus == LessonPane::Experiments && !play.shows_levers() {
        return "What published studies found.".into();
    }
    board::controls::outcomes(context)
}

/// One press gives a choice as the answer.
fn choices(play: &Play) -> Vec<Control> {
    let choice = |(place, (text, _)): (usize, &(String, bool))| {
        let actions = [go_to(place), Action::Cursor(Cursor::Enter)];
        let button = Button::new(format!("choice/{}/{place}", play.place), text, actions);
        Control::Item(button.on(play.poll.choice == Some(place)))
    };
    play.page().choices.iter().enumerate().map(choice).collect()
}

fn revealed_choices(panel: &mut Panel, play: &Play) {
    let guesses = &play.poll.guesses;
    for (place, (text, is_right)) in play.question().choices.iter().enumerate() {
        let votes = guesses.iter().filter(|guess| **guess == place as f64).count();
        let chosen_by = match votes {
            0 => None,
            _ if guesses.len() == 1 => Some("Your guess".into()),
            _ => Some(plural(votes as u64, "vote")),
        };
        match (chosen_by, is_right) {
            (Some(who), true) => panel.say(Tone::Good, format!("{who}, and the answer: {text}")),
            (Some(who), false) => panel.say(Tone::Warning, format!("{who}: {text}")),
            (None, true) => panel.say(Tone::Good, format!("The answer: {text}")),
            (None, false) => {}
        }
    }
}

fn guess_beside_answer(play: &Play) -> Option<String> {
    let (figure, truth) = play.lesson.truth(play.question())?;
    let origin = if play.question().measurement.is_some() { "Measured:" } else { "The board says" };
    let answer = format!("{origin} {}.", words::figure(figure, truth));
    let guesses: Vec<_> = play.poll.guesses.iter().map(|guess| words::figure(figure, *guess)).collect();
    Some(if guesses.is_empty() { answer } else { format!("You guessed {}. {answer}", join_list(guesses, "and")) })
}

/// A single line is given as the answer. A chat is left to be looked over first.
fn guess_field(play: &Play, is_presenting: bool) -> Control {
    let (label, note) = match play.ballot().labels.last() {
        Some(key) => ("Votes", format!("Paste the chat, or type: {key}x14 is fourteen votes for {key}")),
        None if is_presenting => ("The room's guesses", "Paste the chat, or type them with spaces between".into()),
        None if play.figure().is_share() => ("Your guess, in percent", String::new()),
        None => ("Your guess", String::new()),
    };
    Control::Field(Field {
        id: format!("guess/{}", play.place),
        label: label.into(),
        note,
        text: play.poll.typed.clone(),
        submit: "Guess",
        is_multiline: is_presenting,
        actions: |text| {
            let is_chat = text.trim().contains(['\n', ':']);
            vec![Action::Lesson(if is_chat { LessonAction::Paste(text) } else { LessonAction::Answer(text) })]
        },
    })
}

/// The keys that the last line of the screen offers on this page.
fn offers(lesson: &LessonView) -> Vec<Control> {
    let keys = [
        ("h", "hint", Action::Lesson(LessonAction::Hint)),
        ("s", "show me", Action::Lesson(LessonAction::ShowSolution)),
        ("3", "why", Action::Lesson(LessonAction::ToggleWhy)),
        ("x", "studies", Action::Experiments(ExperimentsAction::Toggle)),
        ("G", "room", Action::Lesson(LessonAction::ToggleRoom)),
    ];
    let button = |(key, usual_word, action): (&str, &'static str, Action)| {
        let (first, rest) = hint_word(&action, usual_word, lesson)?.split_at(1);
        Some(Control::for_key(key, &format!("lesson/{usual_word}"), first.to_uppercase() + rest, action))
    };
    keys.into_iter().filter_map(button).collect()
}

fn leaderboard(panel: &mut Panel, play: &Play, cursor: usize) {
    let Some(challenge) = play.challenge() else { return };
    let leaderboard = &play.attempt().leaderboard;
    panel.title = format!("Leaderboard: {}", plural(leaderboard.entries.len() as u64, "design"));
    let mut controls = vec![Control::for_key("C", "codes", "Add codes", Action::Lesson(LessonAction::AskForCode))];
    for (place, entry) in leaderboard.entries.iter().enumerate() {
        let note = match (&entry.design, leaderboard.rank(entry, &challenge)) {
            (Ok((scenario, figures)), Some(rank)) => {
                let board = (scenario, figures);
                format!("rank {rank} · {} · {}", challenge.score(board), challenge.distance(board))
            }
            (Ok((scenario, figures)), None) => {
                format!("misses {}", join_list(challenge.goals_missed((scenario, figures)), "and"))
            }
            (Err(reason), _) => format!("refused: {reason}"),
        };
        if place == cursor {
            panel.selection = format!("{}: {note}", entry.name);
        }
        let button = Button::new(format!("entry/{place}/{}", entry.code), &entry.name, cursor_move(cursor, place));
        controls.push(Control::Item(button.note(note).on(place == cursor)));
    }
    if !leaderboard.entries.is_empty() {
        controls.push(Control::for_key("Enter", "use", "Put it on the board", Action::Cursor(Cursor::Enter)));
    }
    panel.group(Role::Main, "Designs", controls);
}

fn sentences_to_keep(panel: &mut Panel, recap: &Recap) {
    panel.title = format!("Recap · {} of {}", recap.place + 1, recap.pages.len());
    for heading in &recap.pages[recap.place] {
        panel.say(Tone::Strong, heading.keep.clone().unwrap_or_default());
    }
}
