//! What a key may hold: how its values are read, checked, described and stepped through.

use super::models::Models;
use super::name::{NONE, Name};
use super::value::{Probability, Value};
use crate::base::error::{Error, Result};
use crate::base::number::{parse_flag, parse_number, round_significant};
use crate::base::text::{clean, grouped, normal, one_of};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ValueKind {
    Text,
    Flag,
    Choice(&'static [&'static str]),
    Number(NumberRange),
    /// A number of steps, "part" or "end".
    Every,
    /// The name of a model. Its stops are the built-in ones; `Key::stops` knows a scenario's own.
    Model,
    /// The same, or "none".
    ModelOrNone,
    /// The names of one or more branches.
    Branches,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NumberForm {
    Whole,
    Real,
    Share,
}

/// How far an arrow key moves a number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stride {
    By(f64),
    /// 1, 1.2, 1.5, 2 and so on, from this power of ten up.
    Ladder(i32),
    /// One at a time to 20, then the ladder.
    Count,
    /// A point at a time, then ever closer to 100%.
    Nines,
    Listed(&'static [f64]),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NumberRange {
    pub form: NumberForm,
    pub min: f64,
    pub max: f64,
    /// Whether `max` itself is refused.
    pub excludes_max: bool,
    pub stride: Stride,
}

/// The numbers and the words that `check_every` takes.
pub(super) const EVERY: NumberRange =
    NumberRange { form: NumberForm::Whole, min: 1.0, max: 1e4, excludes_max: false, stride: Stride::Count };
pub(super) const EVERY_WORDS: [&str; 2] = ["part", "end"];

impl NumberRange {
    /// Whether this is an accuracy, whose interesting values crowd towards 1.
    pub fn is_accuracy(self) -> bool {
        self.stride == Stride::Nines
    }

    /// The allowed value that is nearest to `number`.
    pub fn nearest(self, number: f64) -> Value {
        let top = if self.excludes_max { self.max - 1e-9 } else { self.max };
        let number = if number > self.min { number.min(top) } else { self.min };
        match self.form {
            NumberForm::Whole => Value::Whole(number.round() as u32),
            NumberForm::Real => Value::Real(number),
            NumberForm::Share => Value::Share(Probability::clamped(number)),
        }
    }

    fn holds(self, number: f64) -> bool {
        number >= self.min && if self.excludes_max { number < self.max } else { number <= self.max }
    }

    fn describe(self) -> String {
        let show = |x: f64| if x.fract() == 0.0 { grouped(x as u64) } else { x.to_string() };
        let span = format!("{} to {}{}", show(self.min), if self.excludes_max { "below " } else { "" }, show(self.max));
        if self.form == NumberForm::Whole { format!("a whole number, {span}") } else { span }
    }

    fn check(self, number: f64, typed: &str) -> Result<Value> {
        if self.form == NumberForm::Whole && number.fract() != 0.0 {
            return Err(Error::new(format!("{typed} is not a whole number")).help(self.allowed()));
        }
        if self.holds(number) {
            return Ok(self.nearest(number));
        }
        let error = Error::new(format!("{typed} is out of range"));
        if self.form == NumberForm::Share && number > 1.0 && self.holds(number / 100.0) && !typed.contains('%') {
            let share = round_significant(number / 100.0, 12);
            return Err(error.help(format!("did you mean {share} or \"{number}%\"? allowed: {}", self.describe())));
        }
        Err(error.help(self.allowed()))
    }

    fn allowed(self) -> String {
        let spellings = if self.form == NumberForm::Share { ", written as 0.94, \"94%\" or \"47/50\"" } else { "" };
        format!("allowed: {}{spellings}", self.describe())
    }

    fn parse(self, text: &str) -> Result<Value> {
        let read =
            |text: &str, comma_groups| parse_number(text, comma_groups).map_err(|error| error.or_help(self.allowed()));
        match (self.form, text.split_once('/'), text.strip_suffix('%')) {
            (NumberForm::Share, Some((passed, total)), _) => {
                let whole = |x: f64| (x.fract() == 0.0 && (0.0..=4e9).contains(&x)).then_some(x as u32);
                let counts = whole(read(passed, Some(true))?).zip(whole(read(total, Some(true))?));
                let share =
                    counts.and_then(|(passed, total)| Probability::counted(passed, total)).ok_or_else(|| {
                        Error::new(format!("`{text}` is not a count of passes"))
                            .help("write passed/total in whole numbers, with passed at most total and total above 0")
                    })?;
                self.check(share.get(), text).map(|_| Value::Share(share))
            }
            (NumberForm::Share, _, Some(percent)) => {
                self.check(round_significant(read(percent, Some(false))? / 100.0, 15), text)
            }
            (NumberForm::Share, ..) => self.check(read(text, Some(false))?, text),
            (NumberForm::Whole, ..) => self.check(read(text, Some(true))?, text),
            (NumberForm::Real, ..) => self.check(read(text.trim_matches('$'), None)?, text),
        }
    }

    /// The numbers that arrow keys stop at, rising.
    pub fn stops(self) -> Vec<f64> {
        // Ten round numbers for each power of ten.
        let ladder = |from: i32| {
            let rungs = [10.0, 12.0, 15.0, 20.0, 25.0, 30.0, 40.0, 50.0, 60.0, 80.0];
            let scaled = |rung: f64, power: i32| match power {
                ..0 => rung / 10f64.powi(-power),
                _ => rung * 10f64.powi(power),
            };
            (from - 1..9).flat_map(move |power| rungs.map(|rung| scaled(rung, power)))
        };
        let even = |by: f64, to: f64| {
            let per_unit = by.recip().round();
            (0..=(to * per_unit) as u32).map(move |i| f64::from(i) / per_unit)
        };
        let mut stops: Vec<f64> = match self.stride {
            Stride::By(by) => even(by, self.max).collect(),
            Stride::Ladder(from) => ladder(from).collect(),
            Stride::Listed(stops) => stops.to_vec(),
            Stride::Count => even(1.0, 20.0).chain(ladder(1)).collect(),
            Stride::Nines => even(0.01, 1.0).chain([0.995, 0.998, 0.999, 0.9995, 0.9999, 0.99999]).collect(),
        };
        stops.extend([self.min, self.max]);
        stops.retain(|&stop| self.holds(stop));
        stops.sort_by(f64::total_cmp);
        stops.dedup();
        stops
    }
}

impl ValueKind {
    /// A probability or share.
    pub const SHARE: Self = Self::Number(NumberRange {
        form: NumberForm::Share,
        min: 0.0,
        max: 1.0,
        excludes_max: false,
        stride: Stride::By(0.05),
    });

    /// Reads and checks a value as a person typed it.
    pub fn parse(self, text: &str) -> Result<Value> {
        let text = text.trim();
        match self {
            Self::Text => Ok(Value::Text(clean(text))),
            _ if text.is_empty() => Err(Error::new("the value is missing").help(self.allowed())),
            Self::Flag => parse_flag(text)
                .map(Value::Flag)
                .ok_or_else(|| Error::new(format!("`{text}` is neither true nor false")).help(self.allowed())),
            Self::Choice(words) => parse_word(text, words),
            Self::Number(range) => range.parse(text),
            Self::Every if text.starts_with(char::is_alphabetic) => parse_word(text, &EVERY_WORDS)
                .map_err(|error| error.help(format!("{}, or a number of steps", one_of(text, &EVERY_WORDS)))),
            Self::Every => EVERY.parse(text),
            Self::ModelOrNone if normal(text) == NONE => Ok(Value::Word(NONE)),
            Self::Model | Self::ModelOrNone => Name::parse(text).map(Value::from),
            Self::Branches => Name::parse_list(text).map(Value::Names),
        }
    }

    pub fn describe(self) -> String {
        match self {
            Self::Text => "text".into(),
            Self::Flag => "true, false".into(),
            Self::Choice(words) => words.join(", "),
            Self::Number(range) => range.describe(),
            Self::Every => format!("{}; part; end", EVERY.describe()),
            Self::Model => "small, standard, large, or a name under [models]".into(),
            Self::ModelOrNone => format!("none, {}", Self::Model.describe()),
            Self::Branches => "one or more names under [task.branches]".into(),
        }
    }

    pub fn allowed(self) -> String {
        self.range().map_or_else(|| format!("allowed: {}", self.describe()), NumberRange::allowed)
    }

    pub fn names_model(self) -> bool {
        matches!(self, Self::Model | Self::ModelOrNone)
    }

    pub fn range(self) -> Option<NumberRange> {
        if let Self::Number(range) = self { Some(range) } else { None }
    }

    /// The values that arrow keys stop at, in order.
    pub fn stops(self) -> Vec<Value> {
        match self {
            Self::Text | Self::Branches => Vec::new(),
            Self::Model => Models::default().names().map(Value::from).collect(),
            Self::ModelOrNone => [Value::Word(NONE)].into_iter().chain(Self::Model.stops()).collect(),
            Self::Flag => vec![Value::Flag(false), Value::Flag(true)],
            Self::Choice(words) => words.iter().copied().map(Value::Word).collect(),
            Self::Number(range) => range.stops().into_iter().map(|stop| range.nearest(stop)).collect(),
            Self::Every => {
                [1, 2, 3, 4, 5, 10].map(Value::Whole).into_iter().chain(EVERY_WORDS.map(Value::Word)).collect()
            }
        }
    }

    /// The stops, with `value` put in its place among them, and that place.
    pub fn stops_with(self, value: &Value) -> (Vec<Value>, usize) {
        let mut stops = self.stops();
        let Some(number) = value.number() else {
            let place = stops.iter().position(|stop| stop == value).unwrap_or(0);
            return (stops, place);
        };
        // The value takes the place of a stop that equals it but for rounding.
        stops.retain(|stop| stop.number().is_none_or(|stop| (stop - number).abs() > 1e-9 * number));
        let place = stops.partition_point(|stop| stop.number().is_some_and(|stop| stop < number));
        stops.insert(place, value.clone());
        (stops, place)
    }

    /// The value that is `by` stops away, or the last one in that direction.
    pub fn nudge(self, value: &Value, by: isize) -> Value {
        let (stops, place) = self.stops_with(value);
        let place = place.saturating_add_signed(by).min(stops.len().saturating_sub(1));
        stops.get(place).unwrap_or(value).clone()
    }
}

fn parse_word(text: &str, words: &'static [&'static str]) -> Result<Value> {
    let typed = normal(text).replace("summarise", "summarize");
    let found = words.iter().find(|word| **word == typed);
    found
        .copied()
        .map(Value::Word)
        .ok_or_else(|| Error::new(format!("`{text}` is not a setting")).help(one_of(text, words)))
}
