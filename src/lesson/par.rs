//! A challenge's par: how a design is scored against it, and whether the learner's levers can beat it.

use super::scene::{Evaluated, LessonScene, SceneOrigin};
use super::{BestScore, Lesson, LessonKind, Page};
use crate::analysis::lever::Lever;
use crate::analysis::search;
use crate::analysis::search::{Search, Space};
use crate::analysis::wording::words;
use crate::base::Error;
use crate::base::work::Work;
use crate::engine::{Figure, evaluate_in_steps};
use crate::scenario::{Key, Scenario, changes};

/// The most designs that are searched for one that beats par.
const MAX_DESIGNS: u64 = 500_000;
/// The relative difference below which two scores are equal.
const TIE_TOLERANCE: f64 = 1e-9;

/// One try of a challenge.
#[derive(Clone, Copy)]
pub struct Challenge<'a> {
    pub(super) lesson: &'a Lesson,
    pub(super) page: &'a Page,
    pub(super) page_index: usize,
    pub(super) start: &'a LessonScene,
    par: &'a LessonScene,
}

#[derive(Clone, Copy)]
enum ScoredBy {
    Figure(Figure),
    /// How far this key is from the value that par has.
    Distance(Key),
}

impl Lesson {
    /// The challenge on this page, if there is one.
    pub fn challenge(&self, page_index: usize) -> Option<Challenge<'_>> {
        let page = self.pages.get(page_index).filter(|_| self.heading.kind == LessonKind::Challenge)?;
        let start = &self.scenes[page.opens_on];
        Some(Challenge { lesson: self, page, page_index, start, par: &self.scenes[page.solution?] })
    }

    /// A warning for each par that the learner can beat.
    pub async fn par_warnings(&self, work: &Work) -> Vec<Error> {
        let mut warnings = Vec::new();
        for challenge in (0..self.pages.len()).filter_map(|page_index| self.challenge(page_index)) {
            if let Some(warning) = challenge.warning(work).await {
                warnings.push(self.source.blame(warning, Some(challenge.page.raw.span.clone())));
            }
        }
        warnings
    }
}

impl Challenge<'_> {
    fn scored_by(&self) -> ScoredBy {
        match self.par.origin {
            SceneOrigin::BestBy(figure) => ScoredBy::Figure(figure),
            SceneOrigin::SolvedFor(key) => ScoredBy::Distance(key),
            SceneOrigin::Stated => ScoredBy::Figure(self.lesson.figure),
        }
    }

    /// Whether the task is to find a value, which the distance from par would give away.
    pub fn asks_for_a_value(&self) -> bool {
        matches!(self.scored_by(), ScoredBy::Distance(_))
    }

    /// The name under which its best score is stored.
    pub fn name(&self) -> String {
        let name = &self.lesson.heading.name;
        let earlier = self.lesson.pages[..self.page_index].iter().filter(|page| page.solution.is_some()).count();
        if earlier == 0 { name.clone() } else { format!("{name}, try {}", earlier + 1) }
    }

    pub fn is_won(&self, board: Evaluated) -> bool {
        self.lesson.is_done(self.page, board)
    }

    /// The goals that a design does not meet, in words.
    pub fn goals_missed(&self, board: Evaluated) -> Vec<String> {
        let scenes = &self.lesson.scenes;
        let missed = self.page.until.iter().filter(|goal| !goal.holds(scenes, board));
        missed.map(|goal| goal.describe(scenes, board)).collect()
    }

    /// How much worse than par a design is. It is negative if the design is better.
    pub fn behind_par(&self, (scenario, figures): Evaluated) -> f64 {
        let (par, behind) = match self.scored_by() {
            ScoredBy::Figure(figure) => {
                let par = figure.merit(&self.par.figures);
                (par, par - figure.merit(figures))
            }
            ScoredBy::Distance(key) => {
                let [par, own] = [&self.par.scenario, scenario].map(|of| key.effective(of).number().unwrap_or(0.0));
                (par, (par - own).abs())
            }
        };
        if behind.is_nan() || behind.abs() <= TIE_TOLERANCE * par.abs() { 0.0 } else { behind }
    }

    /// What a design is ranked by: "cost $0.85".
    pub fn score(&self, (scenario, figures): Evaluated) -> String {
        match self.scored_by() {
            ScoredBy::Figure(figure) => format!("{} {}", words::label(figure), words::figure_of(figure, figures)),
            ScoredBy::Distance(key) => {
                format!("{} {}", words::key(key, scenario), words::value(&key.effective(scenario)))
            }
        }
    }

    pub fn par_score(&self) -> String {
        self.score(self.par.evaluated())
    }

    /// The distance from par in words: "$0.25 over par".
    pub fn distance(&self, board: Evaluated) -> String {
        let behind = self.behind_par(board);
        match self.scored_by() {
            _ if behind == 0.0 => "level with par".into(),
            ScoredBy::Distance(_) => format!("{} from par", words::amount(behind)),
            ScoredBy::Figure(figure) => {
                let side = if (behind > 0.0) == figure.more_is_better() { "under" } else { "over" };
                match words::difference(figure, behind) {
                    Some(size) if figure.is_share() => format!("{size} points {side} par"),
                    // Whole cents, like the costs that are shown beside it.
                    Some(size) if size.starts_with('$') && behind.abs() >= 0.01 => {
                        format!("${:.2} {side} par", behind.abs())
                    }
                    Some(size) => format!("{size} {side} par"),
                    None => format!("just {side} par"),
                }
            }
        }
    }

    /// The changes that reach par, in words.
    pub fn recipe(&self) -> String {
        self.describe_changes(&self.par.scenario)
    }

    fn describe_changes(&self, design: &Scenario) -> String {
        search::report::changes(&changes(&self.start.scenario, design), design)
    }

    pub fn best_score(&self, board: Evaluated) -> BestScore {
        let (figure, value) = match self.scored_by() {
            ScoredBy::Figure(figure) => (figure.name().to_string(), figure.of(board.1)),
            ScoredBy::Distance(_) => ("distance".into(), self.behind_par(board)),
        };
        BestScore { figure, value, code: self.code(board.0) }
    }

    /// A warning if the learner's levers can win with a better score than par.
    async fn warning(&self, work: &Work) -> Option<Error> {
        let ScoredBy::Figure(figure) = self.scored_by() else { return None };
        let mut candidates = self.one_move_from_par();
        for start in self.starting_designs() {
            candidates.extend(self.search_from(&start, figure, work).await);
        }
        let mut best = None;
        let mut least_behind = 0.0;
        for candidate in candidates {
            let figures = evaluate_in_steps(candidate.clone()).await;
            let behind = self.behind_par((&candidate, &figures));
            if behind < least_behind && self.is_won((&candidate, &figures)) {
                least_behind = behind;
                best = Some((candidate, figures));
            }
        }
        let (design, figures) = best?;
        let score = self.score((&design, &figures));
        let error = Error::new(format!("par is {}, but the learner can win with {score}", self.par_score()));
        let advice = "have `optimize` search those settings, as in free = [\"safeguards.voters=1:5:1\"]";
        Some(error.help(format!("that takes {}; {advice}", self.describe_changes(&design))))
    }

    /// The designs that differ from par in one lever. The search may miss these, since it ignores goals about keys.
    fn one_move_from_par(&self) -> Vec<Scenario> {
        let par = &self.par.scenario;
        let moves = |lever: &Lever| -> Vec<Scenario> {
            lever.stops(par).0.into_iter().filter_map(|stop| lever.moved(par, stop).ok()).collect()
        };
        self.page.levers.iter().flat_map(moves).collect()
    }

    /// The start, and the start under each strategy that is on offer.
    fn starting_designs(&self) -> Vec<Scenario> {
        let start = &self.start.scenario;
        let mut starting_designs = vec![start.clone()];
        for lever in &self.page.levers {
            if let Lever::Strategies(presets) = lever {
                starting_designs.extend(presets.iter().map(|preset| start.with_strategy(preset)));
            }
        }
        starting_designs
    }

    /// Searches every setting that the arrow keys stop at. If those are too many, it takes the ones nearest to par's.
    async fn search_from(&self, start: &Scenario, by: Figure, work: &Work) -> Option<Scenario> {
        let scenes = &self.lesson.scenes;
        let places_checks = self.page.levers.contains(&Lever::Checks);
        let max_checks = self.page.until.iter().filter_map(|goal| goal.max_checks(scenes)).min();
        let space_within = |radius: usize| {
            let keys = self.page.levers.iter().filter_map(Lever::key);
            let mut free: Vec<_> = keys.map(|key| self.settings_near_par(key, radius)).collect();
            free.extend(places_checks.then(|| "checks".to_string()));
            if free.is_empty() {
                return None;
            }
            let space = Space::new(start, &free, max_checks.filter(|_| places_checks)).ok()?;
            (space.size() <= MAX_DESIGNS).then_some(space)
        };
        let space = [1000, 20, 8, 4, 2, 1].into_iter().find_map(space_within)?;
        let limits = self.page.until.iter().filter_map(|goal| goal.as_requirement(scenes)).collect();
        Some(Search::new(space, limits, by).run(work).await.best?.scenario)
    }

    /// `KEY=A,B,C`, with the stops that are at most `radius` stops from par's.
    fn settings_near_par(&self, key: Key, radius: usize) -> String {
        let (stops, par_stop) = key.stops_around(&self.par.scenario);
        let near = stops.iter().enumerate().filter(|(stop, _)| stop.abs_diff(par_stop) <= radius);
        let settings: Vec<_> = near.map(|(_, setting)| setting.to_string()).collect();
        format!("{}={}", key.name(&self.par.scenario), settings.join(","))
    }
}

#[cfg(test)]
mod tests {
    use crate::base::SourceText;
    use crate::base::work::{Work, finish};
    use crate::lesson::tests::parse;
    use crate::terminal::files::lessons::open_lesson;

    #[test]
    fn no_built_in_par_can_be_beaten() {
        for name in ["on-a-budget", "one-agent", "two-gates", "price-of-talk"] {
            let warnings = finish(open_lesson(name).unwrap().par_warnings(&Work::on_this_thread()));
            assert!(warnings.is_empty(), "{}", warnings[0]);
        }
        let budget = open_lesson("on-a-budget").unwrap();
        assert_eq!(budget.challenge(0).unwrap().par_score(), "cost $0.60");
    }

    #[test]
    fn a_par_that_leaves_out_two_voters_is_warned_of() {
        let text = include_str!("../../presets/lessons/on-a-budget.toml").replace("voters=1:5:1", "voters");
        let lesson = parse("narrow", SourceText::new("narrow.toml", text)).unwrap();
        let warnings = finish(lesson.par_warnings(&Work::on_this_thread()));
        assert!(warnings[0].to_string().contains("par is cost $0.85, but the learner can win with cost $0.60"));
    }
}
