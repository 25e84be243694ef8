//! The one table of keys. Input, the help page, the last line of the screen and the keys' page all read it.

use crate::lesson::game::Move;
use crate::ui::action::Action::{self, Board, Document, Explore, Game, Lesson, Setup, Show};
use crate::ui::action::{
    BoardAction, ChangeFor, ChartAxis, CompareAction, CourseAction, Cursor, DebriefAction, DocumentAction,
    ExperimentsAction, ExploreAction, FileAction, FlowAction, GameAction, LessonAction, LeverGroup, RunsAction,
    SetupAction, View,
};
use crate::ui::game::GameKeys;
use crate::ui::input::KeyPress::{self, *};
use BindingScope::{AfterLesson, Always, In, InExperiments, InGame, InLesson, OutsideLessons, Presenting};

/// Where a binding holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BindingScope {
    In(View),
    InExperiments,
    InLesson,
    InGame(GameKeys),
    /// On the board, with a lesson or an agenda left open.
    AfterLesson,
    Presenting,
    OutsideLessons,
    Always,
}

impl BindingScope {
    /// In the order of the help page.
    pub fn all() -> impl Iterator<Item = Self> {
        let screens = View::ALL.map(In).into_iter().chain([InExperiments, InLesson]);
        screens.chain(GameKeys::EACH.map(InGame)).chain([AfterLesson, Presenting, OutsideLessons, Always])
    }

    pub fn title(self) -> &'static str {
        match self {
            In(view) => view.title(),
            InExperiments => "The experiments",
            InLesson => "In a lesson",
            InGame(keys) => keys.title(),
            AfterLesson => "After leaving a lesson",
            Presenting => "Presenting the board",
            OutsideLessons => "In every view",
            Always => "Everywhere",
        }
    }

    /// The bindings that the help page gives. The others only repeat a wider scope's key, to show its hint.
    pub fn described(self) -> impl Iterator<Item = &'static Binding> {
        BINDINGS.iter().filter(move |binding| binding.scope == self && !binding.help.is_empty())
    }
}

type Keys = &'static [(KeyPress, Action)];

pub struct Binding {
    pub scope: BindingScope,
    pub keys: Keys,
    pub help: &'static str,
    /// How the last line of the screen shows it, if it does: the keys, and a word for what they do.
    pub hint: Option<(&'static str, &'static str)>,
}

const fn bind(scope: BindingScope, keys: Keys) -> Binding {
    Binding { scope, keys, help: "", hint: None }
}

impl Binding {
    const fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    const fn hint(self, keys: &'static str, word: &'static str) -> Self {
        Self { hint: Some((keys, word)), ..self }
    }

    pub fn key_names(&self) -> Vec<String> {
        self.keys.iter().map(|(key, _)| key.to_string()).collect()
    }
}

const VERTICAL: Keys = &[(Up, Action::Cursor(Cursor::Down(-1))), (Down, Action::Cursor(Cursor::Down(1)))];
const HORIZONTAL: Keys = &[(Left, Action::Cursor(Cursor::Right(-1))), (Right, Action::Cursor(Cursor::Right(1)))];
const ENTER: Keys = &[(Enter, Action::Cursor(Cursor::Enter))];
const NEXT_BRANCH: Keys = &[(Char('B'), Document(DocumentAction::NextBranch))];
const CODES: Keys = &[(Char('c'), Action::Debrief(DebriefAction::AskForCodes))];
const EXPERIMENTS: Keys = &[(Char('x'), Action::Experiments(ExperimentsAction::Toggle))];
const DETAILS: Keys = &[(Char('d'), Action::ToggleDetails)];
const NOTES: Keys = &[(Char('!'), Action::Notes)];
const ZOOM: Keys = &[(Char('z'), Board(BoardAction::ToggleZoom))];
const FLOW: Keys = &[(Char('f'), Action::Flow(FlowAction::PlayOrPause))];
const STEP_FLOW: Keys = &[(Char('n'), Action::Flow(FlowAction::Step))];
const SKIP_FLOW: Keys = &[(Char('N'), Action::Flow(FlowAction::SkipToEnd))];

/// The first binding that is in scope wins, and hints are shown in this order.
pub static BINDINGS: &[Binding] = &[
    bind(InExperiments, VERTICAL).help("Pick a study, or scroll an open one").hint("↑↓", "study"),
    bind(InExperiments, HORIZONTAL)
        .help("Go to another move, of this lever and then of the next; or to another study")
        .hint("←→", "other move"),
    bind(InExperiments, ENTER).help("Open the study: what it compared, and its citation").hint("Enter", "open"),
    bind(InExperiments, &[(Esc, Action::Cursor(Cursor::Back))]).help("Close the study, or go back").hint("Esc", "back"),
    bind(InExperiments, EXPERIMENTS).help("Go back"),
    bind(InGame(GameKeys::Opening), &[(Char('w'), Game(GameAction::AskForWord))]).help("Type a word, or a game's code"),
    bind(InGame(GameKeys::Opening), &[(Char('n'), Game(GameAction::NewWord))]).help("Take another word"),
    bind(InGame(GameKeys::Opening), &[(Char('b'), Game(GameAction::Continue))]).help("Go back to the last game"),
    bind(InGame(GameKeys::Dashboard), &[(Char('r'), Game(GameAction::Play(Move::Read)))])
        .help("Read some runs, to see how many are wrong and at which steps"),
    bind(InGame(GameKeys::Dashboard), &[(Char('j'), Game(GameAction::Play(Move::TestJudge)))])
        .help("Test the judge, to see what a gate would catch"),
    bind(InGame(GameKeys::Dashboard), &[(Char('t'), Game(GameAction::OpenBoard(ChangeFor::Trial)))])
        .help("Trial a change against the agent as it is"),
    bind(InGame(GameKeys::Dashboard), &[(Char('f'), Game(GameAction::PickStep))])
        .help("Fix a step, to remove some of its errors"),
    bind(InGame(GameKeys::Dashboard), &[(Char('s'), Game(GameAction::OpenBoard(ChangeFor::Shipping)))])
        .help("Ship a change to every customer"),
    bind(InGame(GameKeys::Dashboard), &[(Char('v'), Game(GameAction::ShowRuns))])
        .help("See the runs of the last reading again, which takes no time")
        .hint("v", "see the runs"),
    bind(InGame(GameKeys::Dashboard), &[(Char('n'), Game(GameAction::NewWord))])
        .help("Choose a word for a new game")
        .hint("n", "new game"),
    bind(
        InGame(GameKeys::Judging),
        &[
            (Char('r'), Game(GameAction::Judge { is_right: true })),
            (Char('w'), Game(GameAction::Judge { is_right: false })),
        ],
    )
    .help("Say that the reply is right, or wrong"),
    bind(InGame(GameKeys::Run), HORIZONTAL).help("Pick a run").hint("←→", "run"),
    bind(InGame(GameKeys::Fix), VERTICAL).help("Pick a step").hint("↑↓", "step"),
    bind(InGame(GameKeys::Board), VERTICAL).help("Pick a lever").hint("↑↓", "lever"),
    bind(InGame(GameKeys::Board), HORIZONTAL).help("Move it").hint("←→", "change"),
    bind(
        InGame(GameKeys::Board),
        &[
            (Char('t'), Game(GameAction::UseChange(ChangeFor::Trial))),
            (Char('s'), Game(GameAction::UseChange(ChangeFor::Shipping))),
        ],
    )
    .help("Trial the change, or ship it"),
    bind(InGame(GameKeys::Debrief), HORIZONTAL).help("Turn the page").hint("←→", "page"),
    bind(InGame(GameKeys::Debrief), VERTICAL).help("Scroll the hidden world's facts"),
    bind(InGame(GameKeys::Debrief), &[(Char('e'), Action::Debrief(DebriefAction::OpenLesson))])
        .help("Open the lesson that explains the decision that cost most"),
    bind(InGame(GameKeys::Debrief), &[(Char('a'), Action::Debrief(DebriefAction::SameWord))])
        .help("Play the same word again"),
    bind(InGame(GameKeys::Debrief), &[(Char('n'), Action::Debrief(DebriefAction::NewWord))])
        .help("Play a new word")
        .hint("n", "new game"),
    bind(InGame(GameKeys::Debrief), &[(Char('y'), Action::Debrief(DebriefAction::CopyCode))])
        .help("Copy this game's code")
        .hint("y", "copy code"),
    bind(InGame(GameKeys::Debrief), CODES).help("See the room's scores, from everyone's codes"),
    bind(InGame(GameKeys::Opening), CODES).help("See the room's scores, from everyone's codes"),
    bind(InGame(GameKeys::Room), VERTICAL).help("Pick a game").hint("↑↓", "game"),
    bind(InGame(GameKeys::Room), CODES).help("Add codes; pasting a chat does the same").hint("c", "add codes"),
    bind(InGame(GameKeys::All), &[(Enter, Game(GameAction::GoOn))]).help("Go on; on the dashboard, end the week"),
    bind(InGame(GameKeys::All), &[(PageUp, Game(GameAction::GoBack)), (PageDown, Game(GameAction::Advance))])
        .help("Go back or on along the whole path, as a clicker does"),
    bind(InGame(GameKeys::All), &[(Esc, Action::Cursor(Cursor::Back))])
        .help("Go back to the dashboard, or leave the game, which is kept")
        .hint("Esc", "back or leave"),
    bind(InLesson, VERTICAL).help("Pick a lever, a choice, or a message of a pasted chat").hint("↑↓", "lever"),
    bind(InLesson, HORIZONTAL).help("Move the lever; drop or take the message").hint("←→", "change"),
    bind(InLesson, ENTER).help("Give your guess; type a lever's value; add or remove a check"),
    bind(InLesson, &[(Char('h'), Lesson(LessonAction::Hint))]).help("Ask for a hint").hint("h", "hint"),
    bind(InLesson, &[(Char('s'), Lesson(LessonAction::ShowSolution))])
        .help("Have the try done for you; in a challenge, show how par is reached")
        .hint("s", "show me"),
    bind(InLesson, &[(Char('G'), Lesson(LessonAction::ToggleRoom))])
        .help("Show or hide the room's guesses, or a challenge's leaderboard")
        .hint("G", "room"),
    bind(InLesson, &[(Char('y'), Lesson(LessonAction::CopyCode))]).help("Copy the code of your design in a challenge"),
    bind(InLesson, &[(Char('R'), Lesson(LessonAction::RestoreBest))])
        .help("Bring back your best design in a challenge"),
    bind(InLesson, &[(Char('C'), Lesson(LessonAction::AskForCode))])
        .help("Type a design's code, for the leaderboard")
        .hint("C", "type a code"),
    bind(InLesson, &[(Char('3'), Lesson(LessonAction::ToggleWhy))])
        .help("Show Why for the lesson's board; again, to go back")
        .hint("3", "why"),
    bind(InLesson, DETAILS).help("In Why, show or hide the equation").hint("d", "equation"),
    bind(InLesson, EXPERIMENTS).help("Show the published experiments on the lever").hint("x", "studies"),
    bind(InLesson, &[(Char('w'), Action::File(FileAction::Save)), (Char('e'), Action::File(FileAction::PickExport))])
        .help("Save the lesson's board; export it, or this page"),
    bind(InLesson, &[(Char(' '), Lesson(LessonAction::NextPage))]).help("Go on"),
    bind(InLesson, &[(PageUp, Lesson(LessonAction::PreviousPage)), (PageDown, Lesson(LessonAction::Advance))])
        .help("Go back or on along the whole path, as a clicker does; an unfinished try is shown first"),
    bind(InLesson, &[(Char('k'), Board(BoardAction::ToggleCheck))])
        .help("Add or remove the selected step's check, where the lesson allows it"),
    bind(InLesson, &[(Char('c'), Board(BoardAction::NextChart))])
        .help("Turn the curve to cost, and to pass^k and pass@k"),
    bind(InLesson, ZOOM).help("Zoom the curve, or go back to 0 to 100%"),
    bind(InLesson, FLOW).help("Set simulated requests flowing through the chain; again, to pause"),
    bind(InLesson, STEP_FLOW).help("Move the requests on by one beat"),
    bind(InLesson, SKIP_FLOW).help("Skip to the end of the flow"),
    bind(InLesson, NEXT_BRANCH).help("Show each branch in the curve, or all"),
    bind(InLesson, &[(Esc, Action::Cursor(Cursor::Back))])
        .help("Leave the lesson, and go back to your own board")
        .hint("Esc", "leave"),
    bind(
        AfterLesson,
        &[(PageUp, Action::Course(CourseAction::Resume)), (PageDown, Action::Course(CourseAction::Resume))],
    )
    .help("Go back into the lesson, where you left it")
    .hint("PgDn", "back to the lesson"),
    bind(
        Presenting,
        &[
            (PageUp, Document(DocumentAction::CycleStrategy(-1))),
            (PageDown, Document(DocumentAction::CycleStrategy(1))),
        ],
    )
    .help("The previous or next built-in strategy")
    .hint("PgDn", "next strategy"),
    bind(Presenting, &[(Char('G'), Board(BoardAction::AskTheRoom))])
        .help("Hide the figures; again, to type the room's guesses and reveal")
        .hint("G", "ask the room"),
    bind(In(View::Board), VERTICAL).help("Pick a lever").hint("↑↓", "lever"),
    bind(In(View::Board), HORIZONTAL).help("Move it").hint("←→", "change"),
    bind(In(View::Board), ENTER).help("Type a value, or open and close a group").hint("Enter", "open"),
    bind(In(View::Board), &[(Esc, Action::Cursor(Cursor::Back))]).hint("Esc", "back"),
    bind(In(View::Board), EXPERIMENTS).help("Show the published experiments on the lever"),
    bind(In(View::Board), NEXT_BRANCH).help("Show each branch in the curve, or all").hint("B", "branch"),
    bind(In(View::Board), FLOW)
        .help("Set simulated requests flowing through the chain; again, to pause")
        .hint("f", "watch requests"),
    bind(In(View::Board), STEP_FLOW).help("Move the requests on by one beat").hint("n", "step"),
    bind(In(View::Board), SKIP_FLOW).help("Skip to the end of the flow").hint("N", "end"),
    bind(In(View::Board), &[(Char('v'), Board(BoardAction::EnlargeNext))])
        .help("Fill the screen with the chain, then with the curve, then go back")
        .hint("v", "chain"),
    bind(In(View::Board), &[(Char('p'), Document(DocumentAction::TogglePin))])
        .help("Pin this design, to measure changes against; again, to let go")
        .hint("p", "pin"),
    bind(In(View::Board), &[(Char('u'), Document(DocumentAction::Undo))]).hint("u", "undo"),
    bind(In(View::Board), ZOOM).help("Zoom the curve, or go back to 0 to 100%"),
    bind(In(View::Board), &[(Char('c'), Board(BoardAction::NextChart))])
        .help("Turn the curve to cost by step, and to pass^k and pass@k"),
    bind(In(View::Board), NOTES).hint("!", "notes"),
    bind(In(View::Board), &[(Char('l'), Action::Course(CourseAction::PickLesson))]).hint("l", "lessons"),
    bind(In(View::Board), &[(Char('s'), Document(DocumentAction::PickStrategy))])
        .help("Pick a strategy")
        .hint("s", "other designs"),
    bind(In(View::Board), &[(Char('t'), Document(DocumentAction::PickTask))])
        .help("Pick a task")
        .hint("t", "other tasks"),
    bind(
        In(View::Board),
        &[
            (Char('S'), Board(BoardAction::ToggleGroup(LeverGroup::Safeguards))),
            (Char('T'), Board(BoardAction::ToggleGroup(LeverGroup::Task))),
            (Char('M'), Board(BoardAction::ToggleGroup(LeverGroup::More))),
        ],
    )
    .help("Open the safeguards, the task's numbers, or the model and further figures"),
    bind(
        In(View::Board),
        &[(Char(','), Board(BoardAction::MoveAlongChain(-1))), (Char('.'), Board(BoardAction::MoveAlongChain(1)))],
    )
    .help("Select a link of the chain"),
    bind(In(View::Board), &[(Char('o'), Board(BoardAction::ToggleLink))])
        .help("Open the link: state, F, action, observation, U"),
    bind(In(View::Board), &[(Char('m'), Board(BoardAction::ToggleStep))])
        .help("Open the selected step's own levers: model, inference, turns, failures"),
    bind(In(View::Board), &[(Char('k'), Board(BoardAction::ToggleCheck))])
        .help("Put a check after the selected step, or take it away"),
    bind(In(View::Board), &[(Char('a'), Board(BoardAction::TakeAdvice))]).help("Make the best next move"),
    bind(In(View::Compare), &[(Char('m'), Action::Compare(CompareAction::SwapMode))])
        .help("With two runs open, swap A against B and the strategies")
        .hint("m", "A against B"),
    bind(In(View::Compare), HORIZONTAL).help("In A against B, pick A, B or their cascade").hint("←→", "pick"),
    bind(In(View::Compare), VERTICAL).help("Pick a design").hint("↑↓", "design"),
    bind(In(View::Compare), ENTER).help("Put it on the board").hint("Enter", "use it"),
    bind(In(View::Compare), DETAILS).help("Show or hide every figure, and how sure the answer is").hint("d", "details"),
    bind(In(View::Compare), EXPERIMENTS).help("Show the published experiments on what it changes"),
    bind(In(View::Compare), &[(Char('c'), Action::Compare(CompareAction::SwapPanes))])
        .help("Show how each strategy sets the levers, or the curves again")
        .hint("c", "what each tunes"),
    bind(In(View::Compare), &[(Char('b'), Action::NextRanking)]).hint("b", "rank by"),
    bind(In(View::Compare), &[(Char('t'), Document(DocumentAction::PickTask))]).hint("t", "task"),
    bind(In(View::Why), VERTICAL).help("Pick a step, or a link between steps").hint("↑↓", "step"),
    bind(In(View::Why), HORIZONTAL).help("Pick one of its reasons").hint("←→", "reason"),
    bind(In(View::Why), DETAILS).help("Show or hide the equation, the factors and both scores").hint("d", "equation"),
    bind(In(View::Why), NEXT_BRANCH).help("Show each branch, or all").hint("B", "branch"),
    bind(In(View::Why), ENTER).help("Go to what the reason rests on, in Setup").hint("Enter", "change it"),
    bind(In(View::Runs), HORIZONTAL).help("Pick a run, or move the limit").hint("←→", "run"),
    bind(In(View::Runs), VERTICAL)
        .help("Scroll the run's story, or limit the cost, the time or the turns")
        .hint("↑↓", "scroll"),
    bind(In(View::Runs), &[(Char('m'), Action::Runs(RunsAction::NextMode))])
        .help("Try a limit on the recorded runs, then on simulated ones, then see those one by one")
        .hint("m", "try a limit"),
    bind(In(View::Runs), &[(Char('f'), Action::Runs(RunsAction::NextFailure))])
        .help("Go to the next run that failed")
        .hint("f", "next failure"),
    bind(In(View::Runs), DETAILS).help("Show or hide how the runs' figures are spread").hint("d", "details"),
    bind(In(View::Runs), &[(Char('n'), Action::Runs(RunsAction::NextSeed))])
        .help("Simulate again, from the next seed")
        .hint("n", "new runs"),
    bind(
        In(View::Explore),
        &[(Char('M'), Explore(ExploreAction::CycleMode(-1))), (Char('m'), Explore(ExploreAction::CycleMode(1)))],
    )
    .help("The previous or next question")
    .hint("m", "question"),
    bind(
        In(View::Explore),
        &[
            (Left, Action::Cursor(Cursor::Right(-1))),
            (Right, Action::Cursor(Cursor::Right(1))),
            (Up, Action::Cursor(Cursor::Down(-1))),
            (Down, Action::Cursor(Cursor::Down(1))),
        ],
    )
    .help("Pick a point, a line or a row")
    .hint("←→↑↓", "move"),
    bind(In(View::Explore), ENTER).help("Put the result on the board").hint("Enter", "use it"),
    bind(In(View::Explore), &[(Char('x'), Explore(ExploreAction::PickKey(ChartAxis::Across)))])
        .help("Pick the key to sweep, map or solve for")
        .hint("x", "key"),
    bind(In(View::Explore), &[(Char('y'), Explore(ExploreAction::PickKey(ChartAxis::Up)))])
        .help("Pick the map's second key")
        .hint("y", "second key"),
    bind(In(View::Explore), &[(Char('f'), Explore(ExploreAction::PickFigure))])
        .help("Pick the sweep's figure")
        .hint("f", "figure"),
    bind(In(View::Explore), &[(Char('='), Explore(ExploreAction::AskForConstraint))])
        .help("Type the range, the target, or the limits")
        .hint("=", "range"),
    bind(In(View::Explore), &[(Char('u'), Document(DocumentAction::Undo))]).hint("u", "undo"),
    bind(In(View::Explore), &[(Char('b'), Action::NextRanking)]).hint("b", "rank by"),
    bind(In(View::Setup), VERTICAL).help("Pick a key"),
    bind(In(View::Setup), HORIZONTAL).help("Change it").hint("←→", "change"),
    bind(In(View::Setup), ENTER).help("Type a value, or open and close a step").hint("Enter", "edit"),
    bind(In(View::Setup), &[(Char('='), Setup(SetupAction::AskForRange))])
        .help("Type the range in which the key's true value lies")
        .hint("=", "range"),
    bind(In(View::Setup), &[(Char('/'), Setup(SetupAction::Find))]).help("Find a key").hint("/", "find"),
    bind(In(View::Setup), &[(Char('a'), Setup(SetupAction::AddStep))])
        .help("Add a step after the selected one")
        .hint("a", "add step"),
    bind(In(View::Setup), &[(Char('w'), Action::File(FileAction::Save))]).hint("w", "save"),
    bind(In(View::Setup), &[(Char('d'), Setup(SetupAction::DeleteStep))])
        .help("Delete the step")
        .hint("d", "delete step"),
    bind(
        In(View::Setup),
        &[(Char('K'), Setup(SetupAction::MoveStep(-1))), (Char('J'), Setup(SetupAction::MoveStep(1)))],
    )
    .help("Move the step up or down")
    .hint("K J", "move step"),
    bind(In(View::Setup), &[(Char('k'), Setup(SetupAction::ToggleCheck))])
        .help("Give the step a check, or take it away")
        .hint("k", "check"),
    bind(In(View::Setup), &[(Backspace, Setup(SetupAction::Restore))]).help("Put the key back as it was opened"),
    bind(
        OutsideLessons,
        &[
            (Char('1'), Show(View::Board)),
            (Char('2'), Show(View::Compare)),
            (Char('3'), Show(View::Why)),
            (Char('4'), Show(View::Runs)),
            (Char('5'), Show(View::Explore)),
            (Char('6'), Show(View::Setup)),
        ],
    )
    .help("Board, Compare, Why, Runs, Explore, Setup"),
    bind(OutsideLessons, &[(ShiftTab, Action::CycleView(-1)), (Tab, Action::CycleView(1))])
        .help("The previous or next view"),
    bind(OutsideLessons, &[(PageUp, Action::Cursor(Cursor::Down(-10))), (PageDown, Action::Cursor(Cursor::Down(10)))])
        .help("Ten rows up or down"),
    bind(
        OutsideLessons,
        &[
            (Char('t'), Document(DocumentAction::PickTask)),
            (Char('s'), Document(DocumentAction::PickStrategy)),
            (Char('p'), Document(DocumentAction::TogglePin)),
        ],
    )
    .help("Pick a task, pick a strategy, pin"),
    bind(OutsideLessons, &[(Char('b'), Action::NextRanking)])
        .help("Rank and preview by score, the paper's score, or success"),
    bind(OutsideLessons, &[(Char('w'), Action::File(FileAction::Save))]).help("Save the scenario"),
    bind(OutsideLessons, &[(Char('e'), Action::File(FileAction::PickExport))])
        .help("Export a report, a Mermaid diagram or an SVG"),
    bind(OutsideLessons, NOTES).help("List the notes on the open files, and the warnings about the design"),
    bind(OutsideLessons, &[(Char('R'), Document(DocumentAction::Reset))]).help("Reset to what was opened"),
    bind(OutsideLessons, &[(Char('i'), Action::Course(CourseAction::Open("tour")))]).help("Take the one-minute tour"),
    bind(OutsideLessons, &[(Esc, Action::Cursor(Cursor::Back))])
        .help("Close what is open, stop a search, or go back to the Board"),
    bind(Always, &[(ShiftLeft, Action::Cursor(Cursor::Right(-5))), (ShiftRight, Action::Cursor(Cursor::Right(5)))])
        .help("Move five stops at once"),
    bind(Always, &[(Char('u'), Document(DocumentAction::Undo)), (Char('r'), Document(DocumentAction::Redo))])
        .help("Undo, redo"),
    bind(Always, &[(Char('E'), Action::SwitchCalibration)])
        .help("Evidence: switch between textbook and calibrated values"),
    bind(Always, &[(Char('l'), Action::Course(CourseAction::PickLesson))]).help("Lessons and challenges"),
    bind(Always, &[(Char('P'), Action::TogglePresenting), (Function(5), Action::TogglePresenting)])
        .help("Present: large digits, heavy lines, high contrast"),
    bind(Always, &[(Char('D'), Action::SwapPalette)]).help("Swap the colours for a dark and a light terminal"),
    bind(Always, &[(Char('g'), Action::Glossary)]).help("The glossary").hint("g", "glossary"),
    bind(Always, &[(Char('?'), Action::Help), (Function(1), Action::Help)]).help("These keys").hint("?", "help"),
    bind(Always, &[(Ctrl('z'), Action::Suspend)]).help("Suspend"),
    bind(Always, &[(Char('q'), Action::Quit), (Ctrl('c'), Action::Quit)])
        .help("Quit, and print the command that opens this board again")
        .hint("q", "quit"),
];
