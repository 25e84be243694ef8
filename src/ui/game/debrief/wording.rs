//! The debrief's sentences, which the cells and the controls share.

use super::DebriefView;
use crate::base::text::{grouped, plural};
use crate::lesson::game::{Player, Totals, WeekTruth, whole_dollars};
use crate::ui::game::wording::cents;

pub const NO_MISTAKE: &str = "No single decision cost you much.";

pub fn whole_percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// "31% wrong, $0.82 a run", or "22% wrong, 30% stopped, $1.04 a run": all that decides the money.
pub fn wrong_and_cost(totals: &Totals) -> String {
    let stopped = match whole_percent(1.0 - totals.completed_share()) {
        share if share == "0%" => String::new(),
        share => format!("{share} stopped, "),
    };
    format!("{} wrong, {stopped}{} a run", whole_percent(totals.wrong_share()), cents(totals.dollars_per_run()))
}

/// "6 of 20"
pub fn wrong_among_read(week: &WeekTruth) -> Option<String> {
    let wrong = week.seen.read.wrong;
    (wrong.of > 0).then(|| format!("{} of {}", wrong.hits, wrong.of))
}

/// What was true, and then what could be seen.
pub fn truth(view: &DebriefView) -> [String; 2] {
    let totals = &view.debrief.totals;
    let complaints: u32 = view.debrief.weeks.iter().map(|week| week.seen.complaints).sum();
    [
        format!(
            "{} of your {} customers got a wrong answer.",
            grouped(totals.wrong.into()),
            grouped(totals.requests.into())
        ),
        format!(
            "You saw {} of runs complete, and you had {}.",
            whole_percent(totals.completed_share()),
            plural(complaints.into(), "complaint")
        ),
    ]
}

/// The built-in player who made most, of those who did not play this very game.
fn rival(view: &DebriefView) -> Option<(Player, f64)> {
    let others = view.debrief.players.iter().filter(|(player, _)| Some(*player) != view.player);
    others.map(|(player, totals)| (*player, totals.money())).max_by(|a, b| a.1.total_cmp(&b.1))
}

/// What the game made, and how that compares.
pub fn money(view: &DebriefView) -> [String; 2] {
    let money = view.debrief.totals.money();
    let who = if view.player.is_some() { "This player" } else { "You" };
    let made = format!("{who} {} {}.", if money < 0.0 { "lost" } else { "made" }, whole_dollars(money.abs()));
    let compared = rival(view).map(|(player, theirs)| {
        let gap = (theirs - money).round();
        let name = player.name();
        match gap {
            1.0.. => format!("The built-in player “{name}” finished {} ahead.", whole_dollars(gap)),
            ..=-1.0 => format!("That beats the next best, “{name}”, by {}.", whole_dollars(-gap)),
            _ => format!("That is level with the built-in player “{name}”."),
        }
    });
    [made, compared.unwrap_or_default()]
}

/// A reason to play the same word again, and a reason to play a new one.
pub fn another_go(view: &DebriefView) -> [String; 2] {
    let money = view.debrief.totals.money();
    let best = rival(view).map_or(money, |(_, theirs)| theirs.max(money));
    [
        format!("You know its secrets. Can you beat {}?", whole_dollars(best)),
        "Another world. Can you find its weak step in time?".into(),
    ]
}

#[cfg(test)]
mod tests {
    use super::{Totals, wrong_and_cost};

    #[test]
    fn stopped_runs_are_told_where_there_are_some() {
        let totals = |stopped| Totals { requests: 100, right: 78 - stopped, wrong: 22, stopped, bill: 104.0 };
        assert_eq!(wrong_and_cost(&totals(0)), "22% wrong, $1.04 a run");
        assert_eq!(wrong_and_cost(&totals(30)), "22% wrong, 30% stopped, $1.04 a run");
    }
}
