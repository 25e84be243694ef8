//! The published experiments on levers, against what `agentboard advise` says of the same moves.
//!
//! This fills `levers.md`, a section of docs/validation.md. It needs no data from outside the repository:
//!
//!     UPDATE_DOCS=1 cargo test --test validation levers

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use crate::ROOT;
use crate::advice::{Advice, Move, ONE_AGENT, TEAM, log_odds};
use crate::data::{self, Row};
use crate::page::Page;

/// Each move of the experiments that is tried, with the design before it and the setting that makes it.
const MOVES: [(&str, Move); 10] = [
    ("tuned-prompt", Move { from: ONE_AGENT, key: "strategy.prompt", value: "tuned" }),
    ("summarize", Move { from: ONE_AGENT, key: "strategy.update", value: "summarize" }),
    ("select", Move { from: ONE_AGENT, key: "strategy.update", value: "select" }),
    ("graph", Move { from: ONE_AGENT, key: "strategy.partition", value: "graph" }),
    ("agents", Move { from: ONE_AGENT, key: "strategy.partition", value: "agents" }),
    ("first-round", Move { from: TEAM, key: "strategy.rounds", value: "1" }),
    ("react", Move { from: ONE_AGENT, key: "strategy.inference", value: "react" }),
    ("composed", Move { from: ONE_AGENT, key: "strategy.inference", value: "composed" }),
    ("thinking", Move { from: ONE_AGENT, key: "strategy.inference", value: "thinking" }),
    ("fine-tuning", Move { from: ONE_AGENT, key: "strategy.fine_tuned", value: "true" }),
];
/// A pair is left out if either of its successes is this near to 0 or 1.
const MARGIN: f64 = 0.05;

/// One pair of runs, with what was predicted for the second.
struct Pair {
    moved: &'static str,
    study: String,
    sets_ranges: bool,
    before: f64,
    after: f64,
    predicted: f64,
    interval: [f64; 2],
}

impl Pair {
    fn is_inside(&self) -> bool {
        (self.interval[0]..=self.interval[1]).contains(&self.after)
    }

    /// How many times apart the ends of the interval are, in odds.
    fn width(&self) -> f64 {
        (log_odds(self.interval[1]) - log_odds(self.interval[0])).exp()
    }
}

static PAIRS: LazyLock<Vec<Pair>> = LazyLock::new(|| {
    let folder = Path::new(ROOT).join("presets/experiments");
    let studies = data::rows(&folder, "studies.csv");
    let mut advice = Advice::default();
    let pair_of = |row: &Row| {
        let (moved, change) = MOVES.iter().find(|(name, _)| *name == row["move"])?;
        let [before, after] = ["success_before", "success_after"].map(|column| row[column].parse::<f64>().unwrap());
        if [before, after].iter().any(|success| *success <= MARGIN || *success >= 1.0 - MARGIN) {
            return None;
        }
        let study = row["study"].clone();
        let sets_ranges = studies.iter().find(|own| own["study"] == study).unwrap()["sets_ranges"] == "true";
        let (predicted, interval) = advice.success_after(change, before);
        Some(Pair { moved, study, sets_ranges, before, after, predicted, interval })
    };
    data::rows(&folder, "experiments.csv").iter().filter_map(pair_of).collect()
});

/// Some pairs, each with a weight. The weights add up to 1, and each study of a move has the same share of that.
struct WeightedPairs(Vec<(&'static Pair, f64)>);

impl WeightedPairs {
    fn of(is_wanted: impl Fn(&Pair) -> bool) -> Self {
        let mut groups: BTreeMap<_, Vec<&'static Pair>> = BTreeMap::new();
        for pair in PAIRS.iter().filter(|pair| is_wanted(pair)) {
            groups.entry((pair.moved, &pair.study)).or_default().push(pair);
        }
        let mut weighted = Vec::new();
        for pairs in groups.values() {
            weighted.extend(pairs.iter().map(|pair| (*pair, 1.0 / (groups.len() * pairs.len()) as f64)));
        }
        Self(weighted)
    }

    fn mean(&self, figure: impl Fn(&Pair) -> f64) -> f64 {
        self.0.iter().map(|(pair, weight)| weight * figure(pair)).sum()
    }

    fn median_width(&self) -> f64 {
        let mut widths: Vec<_> = self.0.iter().map(|(pair, weight)| (pair.width(), *weight)).collect();
        widths.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut weight_so_far = 0.0;
        let reaches_half = |(_, weight): &(f64, f64)| {
            weight_so_far += weight;
            weight_so_far >= 0.5
        };
        widths.into_iter().find(reaches_half).unwrap().0
    }

    /// Each figure as the page shows it, with the name of its mark.
    fn figures(&self) -> [(&'static str, String); 5] {
        [
            ("pairs", self.0.len().to_string()),
            ("inside", format!("{:.0}%", 100.0 * self.mean(|pair| pair.is_inside().into()))),
            ("width", format!("{:.1}", self.median_width())),
            ("error", format!("{:.1}", 100.0 * self.mean(|pair| (pair.predicted - pair.after).abs()))),
            ("no_change", format!("{:.1}", 100.0 * self.mean(|pair| (pair.before - pair.after).abs()))),
        ]
    }
}

/// The section of the page, from its heading on.
pub fn section() -> String {
    let mut page = Page::new(include_str!("levers.md"));
    for (group, sets_ranges) in [("set", true), ("other", false)] {
        for (name, text) in WeightedPairs::of(|pair| pair.sets_ranges == sets_ranges).figures() {
            page.fill(&format!("{group}.{name}"), &text);
        }
    }
    let row_of = |(name, _): (&str, Move)| {
        let cells = WeightedPairs::of(|pair| pair.moved == name).figures().map(|(_, text)| text);
        format!("| `{name}` | {} |", cells.join(" | "))
    };
    page.fill("moves", &MOVES.map(row_of).join("\n"));
    page.finish()
}

#[test]
fn the_section_on_levers_is_current() {
    let path = Path::new(ROOT).join("docs/validation.md");
    let stored = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let start = stored.find("## Levers\n").unwrap();
    let end = start + stored[start..].find("\n## ").unwrap();
    let section = section();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        return fs::write(&path, [&stored[..start], &section, &stored[end..]].concat()).unwrap();
    }
    assert_eq!(stored[start..end], section, "run UPDATE_DOCS=1 cargo test --test validation levers");
}

#[test]
fn the_intervals_hold_most_pairs_and_are_not_too_wide() {
    for (sets_ranges, least_inside) in [(true, 0.88), (false, 0.75)] {
        let pairs = WeightedPairs::of(|pair| pair.sets_ranges == sets_ranges);
        assert!(pairs.mean(|pair| pair.is_inside().into()) >= least_inside, "{:?}", pairs.figures());
        assert!(pairs.median_width() <= 6.0, "{:?}", pairs.figures());
    }
}
