//! What the game says, in the cells and on the page alike.

use super::judging::Judging;
use super::{GameScreen, GameView, move_for};
use crate::analysis::wording::words;
use crate::base::text::{grouped, join_list, plural};
use crate::engine::simulation::Ending;
use crate::lesson::game::stories::{self, ToldRun};
use crate::lesson::game::{
    Count, DAYS_IN_WEEK, Dashboard, Design, FIX_REMOVES, Game, Gauges, JudgeTest, Move, Outcome, REQUESTS_IN_DAY,
    RIGHT_EARNS, ReadRun, STEPS, TRIAL_RUNS, Tally, Trial, Turn, WEEKS, WRONG_COSTS, WeekSeen, whole_dollars,
};
use crate::measure::ab::Verdict;
use crate::scenario::Scenario;
use crate::ui::action::ChangeFor;
use crate::ui::controls::Tone;

pub const TITLE: &str = "On call";
const REQUESTS_IN_WEEK: u32 = DAYS_IN_WEEK * REQUESTS_IN_DAY;

/// Paragraphs under a title.
pub struct Passage {
    pub title: String,
    pub paragraphs: Vec<(Tone, String)>,
}

impl Passage {
    fn new(title: impl Into<String>, tone: Tone, lead: impl Into<String>) -> Self {
        Self { title: title.into(), paragraphs: vec![(tone, lead.into())] }
    }

    fn and(mut self, tone: Tone, text: impl Into<String>) -> Self {
        self.paragraphs.push((tone, text.into()));
        self
    }
}

/// A share in whole percent. Only the certain reads 100%.
pub fn percent(share: f64) -> String {
    if (0.995..1.0).contains(&share) { words::percent(share) } else { format!("{:.0}%", 100.0 * share) }
}

/// "$0.14".
pub fn cents(dollars: f64) -> String {
    format!("${dollars:.2}")
}

fn range(count: &Count) -> String {
    count.interval().map(percent).join(" to ")
}

fn points(difference: f64) -> String {
    match (100.0 * difference).round() as i32 {
        0 => "0".into(),
        points => format!("{points:+}").replace('-', "−"),
    }
}

/// The week's number and the days that it has left.
pub fn calendar(view: &GameView) -> String {
    let dashboard = view.game.dashboard();
    match (&view.screen, dashboard.days_left) {
        (GameScreen::Opening(_) | GameScreen::Debrief(_), _) => String::new(),
        (GameScreen::WeekEnd, _) => format!("End of week {} of {WEEKS}", dashboard.weeks.len()),
        (_, 0) => format!("Week {} of {WEEKS} · no days left", dashboard.week + 1),
        (_, days) => format!("Week {} of {WEEKS} · {} left", dashboard.week + 1, plural(days.into(), "day")),
    }
}

/// The dashboard's figures, each with its name.
pub fn gauges(gauges: Gauges) -> [(&'static str, String); 3] {
    [
        ("Completed", percent(gauges.completed)),
        ("Cost a run", cents(gauges.dollars_per_run)),
        ("Complaints", gauges.complaints.unwrap_or(0).to_string()),
    ]
}

pub fn opening(view: &GameView) -> Passage {
    let (earns, costs) = (words::dollars(RIGHT_EARNS), words::dollars(WRONG_COSTS));
    let requests = grouped(REQUESTS_IN_WEEK.into());
    Passage::new(TITLE, Tone::Strong, format!("For {WEEKS} weeks, a shop's refund agent is yours to run."))
        .and(
            Tone::Plain,
            format!(
                "It answers {requests} requests a week. A right answer earns {earns}, a wrong one costs {costs}, and \
                 every run has its bill. Your goal is to make money."
            ),
        )
        .and(
            Tone::Plain,
            format!(
                "You have {DAYS_IN_WEEK} days a week, and you can ship one change a week. Nobody will tell you how \
                 often the agent is right until the end."
            ),
        )
        .and(Tone::Good, format!("Your word is \"{}\". Anyone with that word gets the same agent.", view.word()))
}

/// "20 read, 6 wrong".
pub fn tally(read: &Tally) -> String {
    format!("{} read, {} wrong", read.wrong.of, read.wrong.hits)
}

/// The slips at each step, for someone who cannot see their bars.
pub fn slips(read: &Tally) -> String {
    let slipped = STEPS.iter().zip(read.by_step).filter(|(_, slips)| *slips > 0);
    let slipped: Vec<_> = slipped.map(|(step, slips)| format!("{slips} at {step}")).collect();
    match read.wrong.of {
        0 => "You have read no runs of the agent as it is now.".into(),
        _ if slipped.is_empty() => format!("Runs: {}.", tally(read)),
        _ => format!("Runs: {}. Slips: {}.", tally(read), join_list(slipped, "and")),
    }
}

/// What came of the latest move.
pub fn news(game: &Game) -> Passage {
    let dashboard = game.dashboard();
    let Some(turn) = game.turns().last() else {
        return Passage::new("Monday morning", Tone::Strong, "Everything is green.").and(
            Tone::Plain,
            "The last person on call left a note: \"No crashes, no complaints. I never had to look at it.\"",
        );
    };
    match &turn.outcome {
        Outcome::Read(reading) => reading_news(&reading.tally, &dashboard.read),
        Outcome::Judge(test) => judge_news(dashboard.judge.as_ref().unwrap_or(test)),
        Outcome::Trial(trial) => trial_news(trial, game.design()),
        Outcome::Fixed(step) => {
            Passage::new("The fix", Tone::Strong, format!("You fixed the \"{}\" step.", STEPS[*step]))
                .and(Tone::Plain, format!("That removes {} of the errors that it was making.", percent(FIX_REMOVES)))
                .and(Tone::Dim, "The count of runs starts again, since the agent has changed.")
        }
        Outcome::Shipped => Passage::new("Shipped", Tone::Strong, "Your change is live.")
            .and(Tone::Plain, design(game))
            .and(Tone::Dim, "Only reading runs shows whether it helped. That was this week's one change."),
        Outcome::WeekEnded(_) => {
            let complaints: Vec<_> = dashboard.weeks.iter().map(|week| week.complaints.to_string()).collect();
            Passage::new("Monday morning", Tone::Strong, format!("Week {} begins.", dashboard.week + 1))
                .and(Tone::Plain, format!("Complaints, week by week: {}.", complaints.join(", ")))
                .and(Tone::Plain, design(game))
        }
    }
}

fn design(game: &Game) -> String {
    if *game.design() == Design::default() {
        "The design is the one that you were given.".into()
    } else {
        format!("The agent has {}.", game.design().words())
    }
}

fn reading_news(latest: &Tally, all: &Tally) -> Passage {
    let Count { hits, of } = latest.wrong;
    let (tone, lead) = match hits {
        0 => (Tone::Good, format!("None of these {of} replies was wrong.")),
        1 => (Tone::Bad, format!("1 of these {of} replies was wrong.")),
        _ => (Tone::Bad, format!("{hits} of these {of} replies were wrong.")),
    };
    let mut passage = Passage::new("What you read", tone, lead).and(
        Tone::Plain,
        format!("Going by the {} that you have read, {} of all replies are wrong.", all.wrong.of, range(&all.wrong)),
    );
    if let Some(step) = all.worst_step() {
        let most = all.by_step[step];
        let worst = STEPS.iter().zip(all.by_step).filter(|(_, slips)| *slips == most).map(|(name, _)| name);
        let worst = join_list(worst.map(|name| format!("\"{name}\"")), "and");
        passage =
            passage.and(Tone::Plain, format!("A slip is a step that went wrong. You have seen the most at {worst}."));
    }
    if all.between_steps > 0 {
        passage =
            passage.and(Tone::Plain, format!("{} went wrong between steps, where no fix helps.", all.between_steps));
    }
    if all.stopped > 0 {
        passage = passage.and(Tone::Plain, format!("{} stopped with no reply.", all.stopped));
    }
    passage
}

fn judge_news(test: &JudgeTest) -> Passage {
    let JudgeTest { caught, false_alarms } = test;
    let lead = format!("The judge caught {} of {} wrong answers.", caught.hits, caught.of);
    let rejected = format!("It also rejected {} of {} right ones", false_alarms.hits, false_alarms.of);
    Passage::new("The judge's test", Tone::Strong, lead)
        .and(Tone::Plain, format!("So it catches {} of them. {rejected} ({}).", range(caught), range(false_alarms)))
        .and(
            Tone::Dim,
            "The judge acts only if you ship a gate. What it rejects earns nothing, unless you add retries.",
        )
}

/// "$0.59 more".
fn money_gained(trial: &Trial) -> String {
    let gained = trial.money_gained();
    format!("{} {}", cents(gained.abs()), if gained < 0.0 { "less" } else { "more" })
}

fn trial_news(trial: &Trial, live: &Design) -> Passage {
    let lead = format!("With {}, a run earned {}.", trial.design.change_from(live), money_gained(trial));
    let [right, wrong] = [trial.right, trial.wrong].map(|pair| pair.map(|count| count.hits));
    let [cost, new_cost] = trial.dollars.map(cents);
    let figures = format!(
        "Of {TRIAL_RUNS} runs, right went from {} to {} and wrong from {} to {}. \
         The bill went from {cost} to {new_cost}.",
        right[0], right[1], wrong[0], wrong[1]
    );
    let (tone, verdict) = match trial.verdict {
        Verdict::BBetter => (Tone::Good, "It is right more often"),
        Verdict::ABetter => (Tone::Bad, "It is right less often"),
        Verdict::TooClose => (Tone::Warning, "Its accuracy is too close to call"),
    };
    let [low, high] = trial.interval.map(points);
    Passage::new("The trial", Tone::Strong, lead)
        .and(Tone::Plain, figures)
        .and(tone, format!("{verdict}: right answers probably change by {low} to {high} points."))
}

/// A move and its result, in one line of the log.
pub fn log_entry(turn: &Turn) -> String {
    let result = match &turn.outcome {
        Outcome::Read(reading) => format!("{} wrong", reading.tally.wrong.hits),
        Outcome::Judge(test) => format!("it caught {} of {}", test.caught.hits, test.caught.of),
        Outcome::Trial(trial) => money_gained(trial),
        Outcome::WeekEnded(week) => plural(week.complaints.into(), "complaint"),
        Outcome::Fixed(_) | Outcome::Shipped => return turn.words.clone(),
    };
    format!("{} → {result}", turn.words)
}

/// What to try next. It explains each move in the first week, and then leaves the player alone.
pub fn coaching(view: &GameView) -> &'static str {
    let dashboard = view.game.dashboard();
    let has_changed = view.game.turns().iter().any(|turn| matches!(turn.played, Move::Fix(_) | Move::Ship(_)));
    match dashboard.days_left {
        0 => "This week's days are spent. End the week to hear from the customers.",
        _ if dashboard.week > 0 => "",
        _ if view.latest_reading().is_none() => {
            "\"Completed\" only means that it replied. To see if it is right, read some runs."
        }
        days if !has_changed && days >= Move::Fix(0).days() => {
            "A few runs can mislead. Read more to be surer, or fix the step you suspect."
        }
        _ if !dashboard.has_shipped => "You can ship one change of design a week. A trial measures it first.",
        days if days >= Move::Trial(Design::default()).days() => "A trial now can tell you what to ship next week.",
        _ => "One day is enough to read runs, or to test the judge.",
    }
}

/// What each move of the dashboard gives.
pub fn moves_explained() -> [(&'static str, String); 5] {
    [
        ("Read", "Shows how often replies are wrong, and at which steps.".into()),
        ("Test", "Shows how many wrong answers a gate's judge would catch.".into()),
        ("Trial", format!("Compares a change with today's agent, on {TRIAL_RUNS} runs each.")),
        ("Fix", format!("Removes {} of the errors of one step.", percent(FIX_REMOVES))),
        ("Ship", "Gives every customer one change of design, once a week.".into()),
    ]
}

pub fn fixing(step: usize, dashboard: &Dashboard) -> Passage {
    let read = &dashboard.read;
    let seen = match read.wrong.of {
        0 => "You have read no runs of the agent as it is now, so this is a guess.".into(),
        runs => format!("It slipped in {} of the {runs} runs that you have read.", read.by_step[step]),
    };
    let effect =
        format!("A fix removes {} of one step's errors, so it pays most at the weakest.", percent(FIX_REMOVES));
    Passage::new("Fix a step", Tone::Strong, format!("Fix the \"{}\" step?", STEPS[step]))
        .and(Tone::Plain, seen)
        .and(Tone::Dim, effect)
}

/// What the board differs in from the design that is running.
pub fn change(purpose: ChangeFor, board: &Scenario, game: &Game) -> Passage {
    let design = Design::of(board);
    let changes = design.changes_from(game.design());
    let (title, about) = match purpose {
        ChangeFor::Trial => ("To trial", format!("A trial compares it with today's agent, on {TRIAL_RUNS} runs each.")),
        ChangeFor::Shipping => {
            ("To ship", "Every customer gets it from the next day. It is your one change this week.".into())
        }
    };
    let mut paragraphs: Vec<_> = changes.into_iter().map(|change| (Tone::Good, change)).collect();
    if paragraphs.is_empty() {
        paragraphs.push((Tone::Strong, "Move one lever. The figures stay hidden.".into()));
    } else if let Some(refusal) = game.refusal(&move_for(purpose, design)) {
        return Passage::new(title, Tone::Warning, refusal.to_string());
    }
    Passage { title: title.into(), paragraphs }.and(Tone::Dim, about)
}

pub fn told(run: &ReadRun) -> ToldRun {
    let mut told = stories::tell(run.number, &run.slips, run.is_new_kind);
    told.lines.truncate(run.stopped_at.map_or(STEPS.len(), |step| step + 1));
    told
}

/// How a run ended, and what went wrong in it.
pub fn ending(run: &ReadRun) -> Vec<(Tone, String)> {
    let faults: Vec<_> = told(run).lines.into_iter().filter_map(|line| line.fault).collect();
    let (tone, lead) = match run.ending {
        Ending::Success => (Tone::Good, "This reply is right."),
        Ending::Stopped => (Tone::Warning, "This run was stopped, so the customer got no reply."),
        Ending::Silent if faults.is_empty() => (Tone::Bad, "This run went wrong between two steps."),
        Ending::Silent => (Tone::Bad, "This reply is wrong, and the dashboard counted it as completed."),
    };
    std::iter::once((tone, lead.into())).chain(faults.into_iter().map(|fault| (Tone::Plain, fault))).collect()
}

/// The question about the run that is being judged, or its answer.
pub fn judgement(judging: &Judging) -> Vec<(Tone, String)> {
    if !judging.shows_answer {
        return vec![(
            Tone::Strong,
            "Did the customer get the right answer? Check each step against the others.".into(),
        )];
    }
    let mut paragraphs = ending(judging.run());
    let reply = match (judging.marks().last() == Some(true), judging.run().ending) {
        (true, Ending::Success) => "Yes.",
        (true, _) => "Well spotted.",
        (false, Ending::Success) => "A false alarm.",
        (false, _) => "It got past you.",
    };
    paragraphs[0].1.insert_str(0, &format!("{reply} "));
    paragraphs
}

/// What a week made, if this share of its requests got a wrong answer.
fn takings(week: &WeekSeen, wrong: f64) -> f64 {
    let wrong = wrong.min(week.completed);
    f64::from(REQUESTS_IN_WEEK) * ((week.completed - wrong) * RIGHT_EARNS - wrong * WRONG_COSTS - week.dollars_per_run)
}

/// The week that has just ended, as far as the player can know it.
pub fn week_end(dashboard: &Dashboard) -> Passage {
    let title = format!("Week {} is over", dashboard.weeks.len());
    let Some((week, earlier)) = dashboard.weeks.split_last() else { return Passage { title, paragraphs: Vec::new() } };
    let before = earlier.last().map_or(String::new(), |last| format!(", against {} the week before", last.complaints));
    let complaints = format!("{} complained{before}.", plural(week.complaints.into(), "customer"));
    let bill = whole_dollars(f64::from(REQUESTS_IN_WEEK) * week.dollars_per_run);
    let read = &week.read.wrong;
    let estimate = if read.of == 0 {
        "You read no runs this week, so you cannot tell what you really made.".into()
    } else {
        let [most, least] = read.interval().map(|wrong| whole_dollars(takings(week, wrong)));
        format!(
            "You found {} wrong in {} runs. If the whole week was like that, you made {least} to {most}.",
            read.hits, read.of
        )
    };
    Passage::new(title, Tone::Strong, format!("{complaints} Most who get a wrong answer never write in."))
        .and(
            Tone::Plain,
            format!("The bill was {bill}. If every reply was right, you made {}.", whole_dollars(takings(week, 0.0))),
        )
        .and(Tone::Warning, estimate)
}
