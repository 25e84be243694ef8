//! What input means in the app as it stands, and which keys are worth showing.

use super::bindings::{BINDINGS, Binding, BindingScope};
use super::state::App;
use crate::ui::action::{
    Action, BoardAction, CompareAction, Cursor, DialogAction, DocumentAction, FileAction, FlowAction, GameAction,
    LessonAction, View,
};
use crate::ui::board::Enlarged;
use crate::ui::dialog::{AskedFor, Confirm, Dialog, InfoPage, TextBox};
use crate::ui::game::GameKeys;
use crate::ui::input::{KeyPress, UserInput};
use crate::ui::{explore, lesson};

/// A key in the last line of the screen.
pub struct KeyHint {
    pub keys: &'static str,
    pub word: &'static str,
    /// What a click on it does.
    pub action: Action,
    /// Where it names several keys, what a click on each of them does.
    pub bound: &'static [(KeyPress, Action)],
}

const DIALOG_ARROWS: &[(KeyPress, Action)] =
    &[(KeyPress::Up, Action::Dialog(DialogAction::Move(-1))), (KeyPress::Down, Action::Dialog(DialogAction::Move(1)))];

impl KeyHint {
    /// What a click on one character of `keys` does.
    pub fn action_at(&self, character: char) -> Action {
        let named = match character {
            '↑' => KeyPress::Up,
            '↓' => KeyPress::Down,
            '←' => KeyPress::Left,
            '→' => KeyPress::Right,
            other => KeyPress::Char(other),
        };
        self.bound.iter().find(|(key, _)| *key == named).map_or(&self.action, |(_, action)| action).clone()
    }
}

fn holds(scope: BindingScope, app: &App) -> bool {
    match scope {
        BindingScope::Always => true,
        BindingScope::InGame(keys) => app.game_view().is_some_and(|game| game.has_keys(keys)),
        _ if app.game_view().is_some() => false,
        BindingScope::InExperiments => app.experiments().is_some(),
        BindingScope::InLesson | BindingScope::Presenting | BindingScope::In(_) if app.experiments().is_some() => false,
        BindingScope::InLesson => app.play().is_some(),
        _ if app.play().is_some() => false,
        BindingScope::AfterLesson => app.has_lesson_to_resume(),
        BindingScope::Presenting => app.is_presenting && app.view() == View::Board,
        BindingScope::In(view) => app.view() == view,
        BindingScope::OutsideLessons => true,
    }
}

fn bindings_in_force(app: &App) -> impl Iterator<Item = &'static Binding> {
    BINDINGS.iter().filter(|binding| holds(binding.scope, app) && !is_barred_by_game(binding, app))
}

/// The game has no assumptions to switch, and only a change on its board can be undone.
fn is_barred_by_game(binding: &Binding, app: &App) -> bool {
    app.game_view().is_some_and(|game| match binding.keys {
        [(_, Action::SwitchCalibration)] => true,
        [(_, Action::Document(_)), ..] => !game.has_keys(GameKeys::Board),
        _ => false,
    })
}

/// The keys for branches, for two runs and for runs that were read are offered only where there are some.
fn is_offered(binding: &Binding, app: &App) -> bool {
    let is_of_compare = binding.scope == BindingScope::In(View::Compare);
    match binding.keys {
        _ if is_barred_by_game(binding, app) => false,
        [(_, Action::Document(DocumentAction::NextBranch))] => app.results.solved.compiled.has_branches(),
        [(_, Action::Document(DocumentAction::CycleStrategy(_))), ..] => !app.has_lesson_to_resume(),
        [(_, Action::Game(GameAction::ShowRuns))] => {
            app.game_view().is_some_and(|game| game.latest_reading().is_some())
        }
        [(_, Action::Compare(CompareAction::SwapMode))] => app.compare.runs.is_some(),
        [(_, Action::Cursor(Cursor::Enter) | Action::ToggleDetails)] => true,
        [(_, Action::Cursor(Cursor::Right(_))), ..] if is_of_compare => app.compare.runs_on_show().is_some(),
        _ => !is_of_compare || app.compare.runs_on_show().is_none(),
    }
}

/// The bindings that hold now, and have something to act on.
pub(super) fn offered(app: &App) -> impl Iterator<Item = &'static Binding> {
    bindings_in_force(app).filter(|binding| is_offered(binding, app))
}

pub fn action_for(input: UserInput, app: &App) -> Action {
    let nothing = Action::Unbound(None);
    match (input, app.dialog()) {
        (UserInput::Key(key), _) => action_for_key(key, app),
        (UserInput::Scroll(rows), Some(_)) => Action::Dialog(DialogAction::Move(rows)),
        (UserInput::Scroll(rows), None) => Action::Cursor(Cursor::Down(rows)),
        (UserInput::Paste(text), Some(Dialog::TextBox(TextBox { asks_for: AskedFor::Guesses(_), .. }))) => {
            Action::PasteGuesses(text)
        }
        (UserInput::Paste(text), Some(Dialog::TextBox(TextBox { asks_for: AskedFor::Code, .. }))) => {
            Action::Lesson(LessonAction::Paste(text))
        }
        (UserInput::Paste(text), Some(_)) => Action::Dialog(DialogAction::Type(text.trim().into())),
        (UserInput::Paste(text), None) if app.play().is_some() || app.game_view().is_some() => {
            Action::Lesson(LessonAction::Paste(text))
        }
        (UserInput::Paste(_), None) => nothing,
        (UserInput::Click(Some(action)), _) => action,
        // A stray click closes a dialog, unless that would lose what was typed.
        (UserInput::Click(None), None | Some(Dialog::TextBox(_))) => nothing,
        (UserInput::Click(None), Some(_)) => Action::Dialog(DialogAction::Close),
    }
}

fn action_for_key(key: KeyPress, app: &App) -> Action {
    let typed = if let KeyPress::Char(typed) = key { Some(typed) } else { None };
    let bound = || {
        let mut in_force = bindings_in_force(app).flat_map(|binding| binding.keys);
        in_force.find(|(bound, _)| *bound == key).map(|(_, action)| action.clone())
    };
    let action = match (key, app.dialog(), app.lesson_view()) {
        // A second Ctrl-C answers the question that the first one raised.
        (KeyPress::Ctrl('c'), Some(Dialog::Confirm(Confirm { no: Some(no), .. })), _)
            if matches!(**no, Action::File(FileAction::QuitWithoutSaving)) =>
        {
            Some(Action::Dialog(DialogAction::Decline))
        }
        (KeyPress::Ctrl(_), ..) => bound(),
        (_, Some(dialog), _) => dialog.action_for(key).map(Action::Dialog),
        (KeyPress::Char(typed), _, Some(lesson)) if lesson.takes(typed) => {
            Some(Action::Lesson(LessonAction::Type(typed.into())))
        }
        (KeyPress::Backspace, _, Some(_)) => Some(Action::Lesson(LessonAction::DeleteCharacter)),
        _ => bound(),
    };
    action.unwrap_or(Action::Unbound(typed))
}

/// The keys worth showing now.
pub fn hints(app: &App) -> Vec<KeyHint> {
    if let Some(dialog) = app.dialog() {
        let hint = |(keys, word, action)| KeyHint { keys, word, action: Action::Dialog(action), bound: DIALOG_ARROWS };
        return dialog.key_hints().into_iter().map(hint).collect();
    }
    let hint = |binding: &Binding| {
        let (keys, usual_word) = binding.hint?;
        let (_, action) = binding.keys.last()?;
        let word = match (action, app.lesson_view()) {
            (Action::Cursor(cursor), _) if binding.scope == BindingScope::InExperiments => {
                app.experiments()?.hint_word(*cursor, usual_word)?
            }
            (Action::ToggleDetails, _) if app.shows_details() => "hide details",
            (Action::Compare(CompareAction::SwapPanes), _) if app.compare.shows_matrix() => "curves",
            (_, Some(lesson)) => lesson::hint_word(action, usual_word, lesson)?,
            _ if binding.scope == BindingScope::In(View::Runs) => {
                app.runs.hint_word(action, usual_word, app.document())?
            }
            (Action::Explore(action), _) => explore::hint_word(action, usual_word, &app.explore)?,
            (Action::Compare(CompareAction::SwapMode), _) if app.compare.runs_on_show().is_some() => "strategies",
            _ if binding.scope == BindingScope::In(View::Board) => word_on_board(action, usual_word, app)?,
            _ => usual_word,
        };
        Some(KeyHint { keys, word, action: action.clone(), bound: binding.keys })
    };
    offered(app).filter_map(hint).collect()
}

/// The word for a key of the board. The first screen has few, and the others appear once they are of use.
fn word_on_board(action: &Action, usual: &'static str, app: &App) -> Option<&'static str> {
    let board = app.board();
    let is_flowing = app.flow().is_some();
    let is_on_group = || board.lever(&app.context()).is_none();
    let (word, is_useful) = match action {
        Action::Cursor(Cursor::Right(_)) => (usual, !is_on_group()),
        Action::Cursor(Cursor::Enter) => (usual, is_on_group() && !board.has_something_open()),
        Action::Cursor(Cursor::Back) => (usual, is_flowing || board.has_something_open()),
        Action::Document(DocumentAction::TogglePin) => ("unpin", app.document().is_pinned()),
        Action::Document(DocumentAction::Undo) => (usual, app.document().has_just_changed()),
        Action::Flow(FlowAction::PlayOrPause) if app.is_flow_playing() => ("pause", true),
        Action::Flow(FlowAction::PlayOrPause) if is_flowing => ("play", true),
        Action::Flow(FlowAction::Step | FlowAction::SkipToEnd) => (usual, is_flowing),
        Action::Notes => (usual, app.count_notes() > 0),
        Action::Board(BoardAction::EnlargeNext) => match board.enlarged? {
            Enlarged::Chain => ("curve", true),
            Enlarged::Curve => ("board", true),
        },
        _ => (usual, true),
    };
    is_useful.then_some(word)
}

/// The help page: every key that holds now.
pub fn help(app: &App) -> InfoPage {
    let mut entries = Vec::new();
    for scope in BindingScope::all().filter(|scope| holds(*scope, app)) {
        entries.push((scope.title().into(), String::new()));
        let offered = scope.described().filter(|binding| is_offered(binding, app));
        entries.extend(offered.map(|binding| (binding.key_names().join(" "), binding.help.into())));
    }
    entries.push(("Mouse".into(), "Click a setting, a link, a tab or a key below; scroll a list".into()));
    InfoPage { title: "Keys", entries, scroll: 0 }
}
