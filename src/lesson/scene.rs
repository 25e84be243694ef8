//! Scenes: the named scenarios that a lesson shows, quotes and makes claims about.

use std::ops::Index;

use serde::de::Error as _;
use serde_spanned::Spanned;

use super::file::{OptimizeTable, SceneTable, SolveTable, SpannedText, parse_each, parse_optional};
use crate::analysis::evaluate::requirement::Requirement;
use crate::analysis::search::{Search, Space};
use crate::analysis::solve::{Goal, solve};
use crate::base::text::{normal, one_of};
use crate::base::work::{Work, pause};
use crate::base::{Error, Result, SourceText};
use crate::engine::{Figure, Figures, evaluate};
use crate::measure::layers::NamedLayer;
use crate::scenario::{Key, PresetKind, Scenario, Section, preset};

/// How a host opens a file that a lesson names as a layer.
pub type OpenFile<'a> = &'a dyn Fn(&str) -> Result<NamedLayer>;

/// A scenario with its figures: a scene's, or those on the learner's board.
pub type Evaluated<'a> = (&'a Scenario, &'a Figures);

/// The index of the scene called `start`, which every lesson has.
pub const START: usize = 0;

#[derive(Clone, Debug)]
pub struct LessonScene {
    pub name: String,
    pub scenario: Scenario,
    pub figures: Figures,
    pub origin: SceneOrigin,
}

/// Whether a scene's settings were stated, solved for, or found by a search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SceneOrigin {
    Stated,
    SolvedFor(Key),
    BestBy(Figure),
}

impl LessonScene {
    pub fn evaluated(&self) -> Evaluated<'_> {
        (&self.scenario, &self.figures)
    }
}

/// A lesson's scenes: `start`, and then the others in the order of the file.
#[derive(Clone, Debug)]
pub struct Scenes(Vec<LessonScene>);

impl Index<usize> for Scenes {
    type Output = LessonScene;

    fn index(&self, index: usize) -> &LessonScene {
        &self.0[index]
    }
}

impl Scenes {
    pub fn start(&self) -> &LessonScene {
        &self[START]
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|scene| scene.name == normal(name))
    }

    pub fn find(&self, name: &str) -> Result<usize> {
        self.position(name).ok_or_else(|| {
            let names: Vec<_> = self.0.iter().map(|scene| scene.name.as_str()).collect();
            Error::new(format!("there is no scene `{name}` before this")).help(one_of(name, &names))
        })
    }
}

pub(super) async fn build_all(
    tables: &[(String, Spanned<SceneTable>)],
    source: &SourceText,
    open_file: OpenFile<'_>,
    work: &Work,
) -> Result<Scenes> {
    let (start, others): (Vec<_>, Vec<_>) = tables.iter().partition(|(name, _)| name == "start");
    if start.is_empty() {
        let error = Error::new("there is no scene to start from");
        return Err(error.help("add [scenes.start], with layers = […] or set = […]"));
    }
    let mut builder = SceneBuilder { earlier: Scenes(Vec::new()), source, open_file, work };
    for (name, table) in start.into_iter().chain(others) {
        if is_reserved(name) {
            let error = Error::new(format!("a scene cannot be called `{name}`"));
            return Err(source.blame(error.help("that would read as a key; rename it"), Some(table.span())));
        }
        let mut scenario = builder.build(table.get_ref()).await?;
        scenario.record_as_built_in();
        let origin = builder.origin(table.get_ref(), &scenario)?;
        builder.earlier.0.push(LessonScene { name: name.clone(), figures: evaluate(&scenario), scenario, origin });
        pause().await;
    }
    Ok(builder.earlier)
}

/// Whether the name could be taken for something else, as `task` would be in `task.steps`.
fn is_reserved(name: &str) -> bool {
    // Lessons could call a scene `models` before there was such a table, and still can.
    let is_section = Section::find(name).is_some_and(|section| section != Section::Models);
    is_section || name.contains('.') || name.starts_with("pass_") || ["measured_with", "defaults"].contains(&name)
}

struct SceneBuilder<'a> {
    earlier: Scenes,
    source: &'a SourceText,
    open_file: OpenFile<'a>,
    work: &'a Work,
}

impl SceneBuilder<'_> {
    async fn build(&self, table: &SceneTable) -> Result<Scenario> {
        let source = self.source;
        let mut scenario = self.base(&table.from)?;
        for layer in &table.layers {
            layer.parse(source, |name| self.open_layer(name)?.apply(&mut scenario))?;
        }
        for setting in &table.set {
            setting.parse(source, |text| scenario.assign(text))?;
        }
        if let Some(solve) = &table.solve {
            let solved = self.solved(solve.get_ref(), &scenario).await;
            scenario = solved.map_err(|error| source.blame(error, Some(solve.span())))?;
        }
        if let Some(search) = &table.optimize {
            let best = self.optimized(search.get_ref(), &scenario).await;
            scenario = best.map_err(|error| source.blame(error, Some(search.span())))?;
        }
        Ok(scenario)
    }

    fn origin(&self, table: &SceneTable, built: &Scenario) -> Result<SceneOrigin> {
        Ok(match (&table.optimize, &table.solve) {
            (Some(search), _) => SceneOrigin::BestBy(self.ranking_figure(&search.get_ref().by)?),
            (None, Some(solve)) => SceneOrigin::SolvedFor(Key::parse(&solve.get_ref().key.text, built)?),
            (None, None) => SceneOrigin::Stated,
        })
    }

    /// What a scene is built on. Without `from` that is the start, and for the start itself it is the defaults.
    fn base(&self, from: &Option<SpannedText>) -> Result<Scenario> {
        let scene = match from {
            None => self.earlier.0.first(),
            Some(name) if normal(&name.text) == "defaults" => None,
            Some(name) => Some(self.scene(name)?),
        };
        Ok(scene.map(|scene| scene.scenario.clone()).unwrap_or_default())
    }

    fn scene(&self, name: &SpannedText) -> Result<&LessonScene> {
        let index = name.parse(self.source, |name| self.earlier.find(name))?;
        Ok(&self.earlier[index])
    }

    fn open_layer(&self, name: &str) -> Result<NamedLayer> {
        match preset::find(name) {
            // As on the command line, a file wins over a pattern of the same name.
            Some(preset) if preset.kind == PresetKind::Pattern => {
                (self.open_file)(name).or(Ok(NamedLayer::Preset(preset)))
            }
            Some(preset) => Ok(NamedLayer::Preset(preset)),
            None => (self.open_file)(name),
        }
    }

    fn ranking_figure(&self, by: &Option<SpannedText>) -> Result<Figure> {
        Ok(parse_optional(by, self.source, Figure::parse)?.unwrap_or(Figure::Score))
    }

    async fn solved(&self, table: &SolveTable, scenario: &Scenario) -> Result<Scenario> {
        let key = Key::parse(&table.key.text, scenario)?;
        let goal = match (&table.tie, &table.target) {
            (Some(rival), _) => {
                Goal::Tie(Box::new(self.scene(rival)?.scenario.clone()), self.ranking_figure(&table.by)?)
            }
            (None, Some(target)) => Goal::Target(Requirement::parse(&target.text)?),
            (None, None) => return Err(Error::missing_field("target")),
        };
        let solution = solve(scenario, key, &goal, self.work).await?;
        if solution.answers.is_empty() {
            return Err(Error::new("this has no solution").help("try it with `agentboard solve`"));
        }
        key.with(scenario, solution.chosen.value)
    }

    async fn optimized(&self, table: &OptimizeTable, scenario: &Scenario) -> Result<Scenario> {
        let free: Vec<_> = table.free.iter().map(|key| key.text.clone()).collect();
        let space = Space::new(scenario, &free, table.max_checks)?;
        let limits = parse_each(&table.require, self.source, Requirement::parse)?;
        let findings = Search::new(space, limits, self.ranking_figure(&table.by)?).run(self.work).await;
        match findings.best {
            Some(best) if !findings.front.is_empty() => Ok(best.scenario),
            _ => Err(Error::new("no design meets these limits").help("try them with `agentboard optimize`")),
        }
    }
}
