//! What a picture for slides can show.

/// A part of the app that can be a picture by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    Levers,
    Outcomes,
    Curve,
    Cost,
    Repeats,
    Chain,
    Link,
    Matrix,
    Ranking,
    Rivals,
    Why,
    Runs,
    Explore,
    Experiments,
}

/// Each pane with its name and a line about it.
pub const PANES: [(Pane, &str, &str); 14] = [
    (Pane::Levers, "levers", "The levers and their settings"),
    (Pane::Outcomes, "outcomes", "What becomes of 100 requests"),
    (Pane::Curve, "curve", "The compounding curve"),
    (Pane::Cost, "cost", "What has been spent, by step"),
    (Pane::Repeats, "repeats", "pass^k and pass@k"),
    (Pane::Chain, "chain", "The chain of links"),
    (Pane::Link, "link", "One link, opened"),
    (Pane::Matrix, "matrix", "How each strategy sets the levers"),
    (Pane::Ranking, "ranking", "Every strategy, ranked"),
    (Pane::Rivals, "rivals", "The curves of your design and the best strategy"),
    (Pane::Why, "why", "The equation, and a link's factors"),
    (Pane::Runs, "runs", "The simulated runs"),
    (Pane::Explore, "explore", "Explore's chart, which is a sweep at first"),
    (Pane::Experiments, "experiments", "Published experiments on a lever, and the prediction"),
];

/// What an SVG shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PictureOf {
    #[default]
    Board,
    Pane(Pane),
    /// The page of the lesson that is being played.
    LessonPage,
}

impl Pane {
    pub fn name(self) -> &'static str {
        PANES.iter().find(|(pane, ..)| *pane == self).map_or("", |(_, name, _)| name)
    }
}
