//! Everything that can happen to the app. Keys, clicks, dialogs and the host's answers all become an [`Action`].

use std::sync::Arc;
use std::time::Duration;

use super::effect::{FileStatus, WriteRequest};
use super::jobs::JobReport;
use super::pane::PictureOf;
use crate::analysis::experiments::TestedMove;
use crate::analysis::explain::outline::PathLinkId;
use crate::base::{Error, Result};
use crate::engine::Figure;
use crate::lesson::game::{Game, Move, Seed};
use crate::lesson::{Agenda, BestScore, Lesson};
use crate::measure::input::extension::FileKind;
use crate::measure::layers::Recipe;
use crate::scenario::{Key, Preset, Value};

#[derive(Clone, Debug)]
pub enum Action {
    /// A key or click that means nothing here, with the character that it typed.
    Unbound(Option<char>),
    Quit,
    Suspend,
    /// Puts a code on the clipboard, and says where to send it.
    Copy(String),
    Help,
    Glossary,
    /// Lists the notes on how the files were read, and the warnings about the design.
    Notes,
    TogglePresenting,
    SwapPalette,
    NextRanking,
    /// Shows or hides what stands behind the answer of Compare, Why or Runs.
    ToggleDetails,
    /// Goes from the textbook's values to calibrated ones, or back.
    SwitchCalibration,
    Show(View),
    CycleView(isize),
    /// Goes to whichever view is on show.
    Cursor(Cursor),
    Document(DocumentAction),
    Board(BoardAction),
    Flow(FlowAction),
    Experiments(ExperimentsAction),
    Compare(CompareAction),
    Runs(RunsAction),
    Explore(ExploreAction),
    Setup(SetupAction),
    Lesson(LessonAction),
    Game(GameAction),
    Debrief(DebriefAction),
    Course(CourseAction),
    File(FileAction),
    Dialog(DialogAction),
    /// Adds a chat to the box of the board's own question.
    PasteGuesses(String),
    /// A result from a job. Like `Host`, it does not come from the user.
    Report(JobReport),
    Host(HostAnswer),
    /// This much time has passed since the last tick, or since the app began to move.
    Tick(Duration),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Board,
    Compare,
    Why,
    Runs,
    Explore,
    Setup,
}

impl View {
    pub const ALL: [Self; 6] = [Self::Board, Self::Compare, Self::Why, Self::Runs, Self::Explore, Self::Setup];

    pub fn title(self) -> &'static str {
        match self {
            Self::Board => "Board",
            Self::Compare => "Compare",
            Self::Why => "Why",
            Self::Runs => "Runs",
            Self::Explore => "Explore",
            Self::Setup => "Setup",
        }
    }
}

/// The moves that every view has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cursor {
    /// Down a list by this many rows.
    Down(isize),
    /// Along a setting, a chart or a list of factors by this many stops.
    Right(isize),
    /// Straight to a row of a list, or to a point of a chart.
    To(usize),
    Enter,
    Back,
}

/// Changes to the scenario, and to what it is measured against, that any view can make.
#[derive(Clone, Debug)]
pub enum DocumentAction {
    PickTask,
    PickStrategy,
    UsePreset(&'static Preset),
    CycleStrategy(isize),
    SelectLink(PathLinkId),
    /// Shows the next branch alone, or all of them after the last.
    NextBranch,
    TogglePin,
    Undo,
    Redo,
    Reset,
}

/// Rows of the board that stay folded until they are opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeverGroup {
    Safeguards,
    Task,
    /// The model, fine-tuning, and the figures that the outcomes leave out.
    More,
    /// The levers of this entry of the task's steps.
    Step(usize),
}

#[derive(Clone, Debug)]
pub enum BoardAction {
    Cursor(Cursor),
    ToggleGroup(LeverGroup),
    /// Gives the lever in this row this setting.
    Choose(usize, Value),
    NextChart,
    ToggleZoom,
    /// Gives the whole board to the chain, then to the curve, and then to neither.
    EnlargeNext,
    MoveAlongChain(isize),
    ToggleLink,
    /// Opens or closes the selected step's own levers.
    ToggleStep,
    ToggleCheck,
    TakeAdvice,
    AskTheRoom,
}

/// Moves of the simulated requests that flow through the chain. Each starts the flow if there is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlowAction {
    PlayOrPause,
    Step,
    SkipToEnd,
}

#[derive(Clone, Copy, Debug)]
pub enum ExperimentsAction {
    /// Opens the picture on the move that the screen is about, or closes it.
    Toggle,
    Show(TestedMove),
    /// Opens the study in this row of a move's picture.
    Open(TestedMove, usize),
}

#[derive(Clone, Debug)]
pub enum CompareAction {
    Cursor(Cursor),
    SwapPanes,
    /// Between the strategies and two runs, where those are loaded.
    SwapMode,
}

#[derive(Clone, Debug)]
pub enum RunsAction {
    Cursor(Cursor),
    /// The recorded runs, the simulated ones under a limit, or those one by one.
    NextMode,
    NextFailure,
    NextSeed,
}

/// The questions that the Explore view can ask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExploreMode {
    Sweep,
    Map,
    Solve,
    Advice,
    Best,
    Gates,
}

impl ExploreMode {
    pub const ALL: [Self; 6] = [Self::Sweep, Self::Map, Self::Solve, Self::Advice, Self::Best, Self::Gates];

    pub fn title(self) -> &'static str {
        match self {
            Self::Sweep => "What if",
            Self::Map => "Who wins",
            Self::Solve => "Reach a target",
            Self::Advice => "Advice",
            Self::Best => "Best design",
            Self::Gates => "Where to check",
        }
    }
}

/// An axis of a chart. A sweep has only the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChartAxis {
    Across,
    Up,
}

#[derive(Clone, Debug)]
pub enum ExploreAction {
    Cursor(Cursor),
    SetMode(ExploreMode),
    CycleMode(isize),
    PickKey(ChartAxis),
    Vary(ChartAxis, Key),
    PickFigure,
    Chart(Figure),
    AskForConstraint,
}

#[derive(Clone, Debug)]
pub enum SetupAction {
    Cursor(Cursor),
    Find,
    GoTo(Key),
    Restore,
    AskForRange,
    AddStep,
    DeleteStep,
    MoveStep(isize),
    ToggleCheck,
}

/// Moves within the lesson that is being played.
#[derive(Clone, Debug)]
pub enum LessonAction {
    Cursor(Cursor),
    Board(BoardAction),
    /// Text of a guess.
    Type(String),
    /// The whole of a guess, given as the answer.
    Answer(String),
    /// Pasted text: guesses at a question, or the codes of a challenge.
    Paste(String),
    /// Takes or drops this line of the pasted chat.
    TakeOrDrop(usize),
    AskForCode,
    CopyCode,
    /// Puts the learner's best design for the challenge on the board.
    RestoreBest,
    /// Shows or hides what the room has sent: its guesses, or its leaderboard.
    ToggleRoom,
    ToggleWhy,
    DeleteCharacter,
    NextPage,
    /// The same, but an unfinished try is first done for the learner.
    Advance,
    PreviousPage,
    Hint,
    /// In a challenge, it asks first.
    ShowSolution,
    ShowPar,
    /// The solved board has changed, and may have finished the page's try.
    CheckGoals,
}

/// What a change on the game's board is made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangeFor {
    Trial,
    Shipping,
}

/// Moves within the game.
#[derive(Clone, Debug)]
pub enum GameAction {
    Cursor(Cursor),
    Board(BoardAction),
    /// Takes the screen's way on: it starts the game, makes the chosen move, or ends the week.
    GoOn,
    /// A clicker's keys.
    Advance,
    GoBack,
    /// Shows the opening screen with the next word, or with this one.
    NewWord,
    Offer(Seed),
    AskForWord,
    /// Puts a new game in place of the present one, or else one that a code gave.
    Start(Seed),
    Resume(Box<Game>),
    /// Goes from the opening screen back to the unfinished game.
    Continue,
    Play(Move),
    Judge {
        is_right: bool,
    },
    ShowRuns,
    PickStep,
    OpenBoard(ChangeFor),
    UseChange(ChangeFor),
}

/// What can be done once a game is over.
#[derive(Clone, Copy, Debug)]
pub enum DebriefAction {
    /// Opens the lesson that explains the costliest decision.
    OpenLesson,
    CopyCode,
    SameWord,
    NewWord,
    /// Shows the room's leaderboard, or asks for codes to put on it.
    AskForCodes,
}

/// Choosing lessons, and the learner's progress through them.
#[derive(Clone, Debug)]
pub enum CourseAction {
    PickLesson,
    /// Offers this agenda's lessons in place of the built-in ones.
    Follow(Arc<Agenda>),
    Open(&'static str),
    Start(Arc<Lesson>),
    Leave,
    /// Leaves the lesson, and puts its board in place of the user's own.
    LeaveWithBoard,
    /// Goes back into the lesson that was left last, or to the list of lessons.
    Resume,
    /// Goes to the next lesson of the path, or after the last to the recap.
    GoOn,
    /// Goes back to the lesson before this one on the path.
    GoBack,
    /// The challenge of this name is won, with this score.
    Score(String, BestScore),
    /// The lesson of this name is done.
    Finish(String),
    DismissWelcome,
    /// Sets the word that the game will open on.
    OfferWord(Seed),
    AskToForget,
    Forget,
}

#[derive(Clone, Debug)]
pub enum FileAction {
    Save,
    SaveAndQuit,
    QuitWithoutSaving,
    PickExport,
    Export(FileKind),
    /// Opens the list of the panes that can be exported.
    PickPane,
    ExportPicture(PictureOf),
    /// The user has agreed to write over what is there.
    Overwrite(WriteRequest, FileStatus),
}

#[derive(Clone, Debug)]
pub enum DialogAction {
    Type(String),
    /// Puts this text in place of all that has been typed.
    Replace(String),
    DeleteCharacter,
    /// Keeps the suggested text, so that typing adds to it.
    KeepSuggestion,
    Move(isize),
    /// Accepts this row of a picker, or takes or drops this line of a pasted chat.
    Choose(usize),
    Accept,
    Decline,
    Close,
}

/// What a host tells the app, mostly in answer to an effect.
#[derive(Clone, Debug)]
pub enum HostAnswer {
    /// What is at the place where a file is to be written.
    Found(WriteRequest, FileStatus),
    /// The file is not written, because its place no longer holds what the user agreed to replace.
    Changed(WriteRequest, FileStatus),
    /// The file is written. A saved scenario comes with the layers that open it again.
    Written(WriteRequest, Option<Recipe>),
    NotWritten(WriteRequest, Error),
    /// The open files, read again because one has changed.
    Reread(Result<Recipe>),
    /// Changes to the open files will go unnoticed.
    CannotFollow(Error),
    /// Something else that was asked for could not be done.
    Failed(Error),
}
