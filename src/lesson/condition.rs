//! What a lesson can quote and test: quantities, and conditions on them.

use super::scene::{Evaluated, START, Scenes};
use crate::analysis::evaluate::requirement::{Relation, Requirement, parse_amount};
use crate::analysis::wording::words;
use crate::base::text::normal;
use crate::base::{Error, Result};
use crate::engine::{CompiledScenario, Figure, Role};
use crate::scenario::{Key, Scenario, Value, ValueKind, preset};

/// What a quantity measures.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    Figure(Figure),
    Key(Key),
    /// How many steps have their own check.
    Checks,
    /// The built-in strategy that was last picked.
    Strategy,
    /// The chance that a handoff between agents is right.
    Handoff,
}

impl Subject {
    /// `scene` is the scene in which a step's name is looked up.
    fn parse(name: &str, scenes: &Scenes, scene: usize) -> Result<Self> {
        match normal(name).as_str() {
            "checks" => return Ok(Self::Checks),
            "handoff" => return Ok(Self::Handoff),
            "strategy" => return Ok(Self::Strategy),
            _ => {}
        }
        let not_a_figure = match Figure::parse(name) {
            Ok(figure) => return Ok(Self::Figure(figure)),
            Err(error) => error,
        };
        let (head, rest) = name.split_once('.').ok_or(not_a_figure)?;
        if Figure::parse(rest).is_ok() {
            // Only a scene's name can come before a figure, so it is misspelt or it is a second one.
            scenes.find(head)?;
            return Err(Error::new("a scene is named twice").help("write one scene, a dot, and the figure"));
        }
        Key::parse(name, &scenes[scene].scenario).map(Self::Key)
    }

    fn names_model(self) -> bool {
        matches!(self, Self::Key(key) if key.field.kind.names_model())
    }
}

/// `success`, `task.accuracy`, or either after a scene's name and a dot.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quantity {
    /// Without a scene, the quantity is read from the board that the caller passes in.
    pub scene: Option<usize>,
    pub subject: Subject,
}

impl Quantity {
    pub fn parse(text: &str, scenes: &Scenes) -> Result<Self> {
        Self::parse_in(text, scenes, START)
    }

    /// Where the text names no scene, a step or a branch is looked up in the scene `shown`, or else in the start.
    fn parse_in(text: &str, scenes: &Scenes, shown: usize) -> Result<Self> {
        let text = text.trim();
        let in_scene = text.split_once('.').and_then(|(head, rest)| Some((scenes.position(head)?, rest)));
        let (scene, name) = match in_scene {
            Some((scene, rest)) => (Some(scene), rest),
            None => (None, text),
        };
        let subject = match scene {
            Some(scene) => Subject::parse(name, scenes, scene)?,
            None => Subject::parse(name, scenes, shown).or_else(|_| Subject::parse(name, scenes, START))?,
        };
        Ok(Self { scene, subject })
    }

    pub fn in_start_by_default(self) -> Self {
        Self { scene: self.scene.or(Some(START)), ..self }
    }

    pub fn value(&self, scenes: &Scenes, board: Evaluated) -> Value {
        let (scenario, figures) = self.scene.map_or(board, |scene| scenes[scene].evaluated());
        match self.subject {
            Subject::Figure(figure) => Value::Real(figure.of(figures)),
            Subject::Key(key) => key.effective(scenario),
            Subject::Checks => Value::Whole(scenario.task.steps.checked()),
            Subject::Handoff => handoff_accuracy(scenario).map_or(Value::Unset, Value::Real),
            Subject::Strategy => scenario.lineage.strategy.map_or(Value::Unset, |preset| Value::Word(preset.name)),
        }
    }

    /// One of this quantity's values, in words.
    pub fn show(&self, value: &Value) -> String {
        match (self.subject, value.number()) {
            (Subject::Figure(figure), Some(number)) => words::figure(figure, number),
            (Subject::Handoff, Some(number)) => words::fine_percent(number),
            _ => words::value(value),
        }
    }

    /// Reads a value that this quantity could have.
    fn parse_value(&self, text: &str) -> Result<Value> {
        match self.subject {
            Subject::Figure(figure) => parse_amount(figure, text).map(Value::Real),
            Subject::Key(key) => key.read(text),
            Subject::Handoff => parse_amount(Figure::Success, text).map(Value::Real),
            Subject::Checks => parse_amount(Figure::Tokens, text).map(Value::Real),
            Subject::Strategy => preset::find(text).map(|preset| Value::Word(preset.name)).ok_or_else(|| {
                Error::new(format!("there is no strategy `{text}`")).help("`agentboard presets` lists them")
            }),
        }
    }
}

/// `None` if the design has no handoff. All of a design's handoffs are equally likely to be right.
fn handoff_accuracy(scenario: &Scenario) -> Option<f64> {
    let compiled = CompiledScenario::new(scenario.clone());
    let mut links = compiled.paths().flat_map(|path| &path.chain.links);
    links.find(|link| matches!(link.role, Role::Handoff | Role::Brief)).map(|link| link.accuracy)
}

#[derive(Clone, Debug)]
enum Operand {
    Quantity(Quantity),
    Fixed(Value),
}

#[derive(Clone, Copy, Debug)]
enum Comparison {
    Relation(Relation),
    /// The relative tolerance: the two sides differ by at most this share of the right one.
    Within(f64),
}

#[derive(Clone, Debug)]
pub struct Condition {
    left: Quantity,
    comparison: Comparison,
    right: Operand,
}

impl Condition {
    /// Reads `A >= B`, `A within 10% of B`, or `A falls`, which is from `start` to the scene `answer` unless it goes on
    /// `from X to Y`. Steps, branches and models are looked up in the scene `shown`, unless a quantity names another.
    pub fn parse(text: &str, scenes: &Scenes, answer: usize, shown: usize) -> Result<Self> {
        if let Some((left, relation, right)) = Relation::split(text) {
            return Self::parse_comparison(left, Comparison::Relation(relation), right, scenes, shown);
        }
        let lowercase = text.to_lowercase();
        let words: Vec<_> = lowercase.split_whitespace().collect();
        // The name of a step or a branch may hold spaces, so a quantity can be several words.
        if let Some(index) = words.windows(3).position(|three| matches!(three, ["within", _, "of"])) {
            let share = ValueKind::SHARE.parse(words[index + 1])?.number().unwrap_or(0.0);
            let left = words[..index].join(" ");
            let right = words[index + 3..].join(" ");
            return Self::parse_comparison(&left, Comparison::Within(share), &right, scenes, shown);
        }
        match &words[..] {
            [subject @ .., verb @ ("falls" | "rises")] if !subject.is_empty() => {
                Self::parse_trend(&subject.join(" "), verb, START, answer, scenes)
            }
            [subject @ .., verb @ ("falls" | "rises"), "from", from, "to", to] if !subject.is_empty() => {
                Self::parse_trend(&subject.join(" "), verb, scenes.find(from)?, scenes.find(to)?, scenes)
            }
            _ => Err(Error::new(format!("`{text}` is not a condition")).help(
                "write `success >= 90%`, `a.score > b.score`, `success falls`, `silent rises from a to b` or \
                 `KEY within 10% of a.KEY`",
            )),
        }
    }

    fn parse_comparison(
        left: &str,
        comparison: Comparison,
        right: &str,
        scenes: &Scenes,
        shown: usize,
    ) -> Result<Self> {
        let left = Quantity::parse_in(left, scenes, shown)?;
        // `team.score` is a quantity, while `0.9` and `isolate` are values. So is a model's name, such as `gpt-4.1`.
        let has_dotted_name = right.contains('.') && right.starts_with(char::is_alphabetic);
        let right = match has_dotted_name.then(|| Quantity::parse_in(right, scenes, shown)) {
            Some(Ok(quantity)) => Operand::Quantity(quantity),
            Some(Err(error)) if !left.subject.names_model() => return Err(error),
            _ => Operand::Fixed(left.parse_value(right)?),
        };
        Ok(Self { left, comparison, right })
    }

    /// `verb` says whether the subject falls or rises between the scenes `from` and `to`.
    fn parse_trend(subject: &str, verb: &str, from: usize, to: usize, scenes: &Scenes) -> Result<Self> {
        let in_scene = |scene| -> Result<Quantity> {
            Ok(Quantity { scene: Some(scene), subject: Quantity::parse_in(subject, scenes, scene)?.subject })
        };
        let relation = if verb == "falls" { Relation::Below } else { Relation::Above };
        let before = Operand::Quantity(in_scene(from)?);
        Ok(Self { left: in_scene(to)?, comparison: Comparison::Relation(relation), right: before })
    }

    fn sides(&self, scenes: &Scenes, board: Evaluated) -> [Value; 2] {
        let right = match &self.right {
            Operand::Quantity(quantity) => quantity.value(scenes, board),
            Operand::Fixed(value) => value.clone(),
        };
        [self.left.value(scenes, board), right]
    }

    pub fn holds(&self, scenes: &Scenes, board: Evaluated) -> bool {
        let [left, right] = self.sides(scenes, board);
        match (left.number().zip(right.number()), self.comparison) {
            (Some((left, right)), Comparison::Relation(relation)) => relation.holds(left, right),
            (Some((left, right)), Comparison::Within(share)) => (left - right).abs() <= share * right.abs(),
            (None, _) if self.left.subject.names_model() => normal(&left.to_string()) == normal(&right.to_string()),
            (None, _) => left == right,
        }
    }

    /// This condition as a search's requirement, if it bounds a figure of the learner's board.
    pub(super) fn as_requirement(&self, scenes: &Scenes) -> Option<Requirement> {
        let (None, Subject::Figure(figure), Comparison::Relation(relation)) =
            (self.left.scene, self.left.subject, self.comparison)
        else {
            return None;
        };
        let [_, bound] = self.sides(scenes, scenes.start().evaluated());
        Some(Requirement { figure, relation, bound: bound.number()? })
    }

    /// The largest number of checks that this condition allows, if it limits them.
    pub(super) fn max_checks(&self, scenes: &Scenes) -> Option<u32> {
        let [_, bound] = self.sides(scenes, scenes.start().evaluated());
        let bound = bound.number().filter(|_| self.left.subject == Subject::Checks)?;
        match self.comparison {
            Comparison::Relation(Relation::AtMost | Relation::Equal) => Some(bound as u32),
            Comparison::Relation(Relation::Below) => Some((bound.ceil() - 1.0) as u32),
            _ => None,
        }
    }

    /// Both sides' values, for a claim that fails.
    pub(super) fn describe_sides(&self, scenes: &Scenes, board: Evaluated) -> String {
        let [left, right] = self.sides(scenes, board).map(|value| self.left.show(&value));
        format!("the engine gives {left} against {right}")
    }

    /// The condition as a goal: "right ≥ 90%". A `within` goal leaves its value out, since finding it is the task.
    pub fn describe(&self, scenes: &Scenes, board: Evaluated) -> String {
        let name = match self.left.subject {
            Subject::Figure(figure) => words::label(figure),
            Subject::Key(key) => words::key(key, board.0),
            Subject::Checks => "checks".into(),
            Subject::Handoff => "each handoff".into(),
            Subject::Strategy => "strategy".into(),
        };
        match self.comparison {
            Comparison::Relation(relation) => {
                let [_, bound] = self.sides(scenes, board);
                let bound = self.left.show(&bound);
                format!("{name} {} {}", relation.sign(), bound.replace(".0%", "%"))
            }
            Comparison::Within(share) => format!("{name} within {:.0}% of the answer", 100.0 * share),
        }
    }
}
