//! The arithmetic in a lesson's placeholders, such as `{silent * 40000}`.

use super::condition::{Quantity, Subject};
use super::scene::{Evaluated, Scenes};
use crate::analysis::wording::words;
use crate::base::number::{parse_number, round_significant};
use crate::base::text::grouped;
use crate::base::{Error, Result};
use crate::engine::Figure;

/// The prefix that reads a quantity from the learner's board, unless the lesson has a scene of this name.
pub const BOARD: &str = "board";

/// The most operators and brackets in a formula, which bounds the parser's recursion.
const MAX_OPERATORS: usize = 32;

#[derive(Clone, Debug)]
pub enum Formula {
    /// Without a scene, it is read from the learner's board.
    Quantity(Quantity),
    Number(f64),
    Dollars(f64),
    Operation(Box<Formula>, Operator, Box<Formula>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// How a result is written.
#[derive(Clone, Copy)]
enum Unit {
    Figure(Figure),
    /// The difference between two values of a figure. For shares, it is in percentage points.
    Difference(Figure),
    Setting,
    Ratio,
    Count,
}

impl Unit {
    /// Dollars and seconds stay so when they are multiplied, while a share of 40,000 is a count.
    fn when_scaled(self) -> Option<Self> {
        use Figure::{CollabCost, CostPerSuccess, Dollars, Seconds, TotalCost};
        match self {
            Self::Figure(figure) | Self::Difference(figure) => {
                matches!(figure, Dollars | CollabCost | TotalCost | CostPerSuccess | Seconds)
                    .then_some(Self::Figure(figure))
            }
            _ => None,
        }
    }
}

impl Formula {
    pub fn parse(text: &str, scenes: &Scenes) -> Result<Self> {
        if text.matches(['+', '*', '/', '(']).count() + text.matches(" - ").count() > MAX_OPERATORS {
            return Err(Error::new("this is too long to work out").help(format!("use up to {MAX_OPERATORS} signs")));
        }
        let text = text.trim();
        // A step's name may hold an operator or a bracket, so a name is tried first.
        let not_a_name = match quantity(text, scenes) {
            Ok(quantity) => return Ok(Self::Quantity(quantity)),
            Err(error) => error,
        };
        let ratio_of_names = text
            .split_once(" / ")
            .filter(|(left, right)| quantity(left, scenes).is_ok() && quantity(right, scenes).is_ok())
            .map(|(left, right)| (left, Operator::Divide, right));
        if let Some((left, operator, right)) = ratio_of_names.or_else(|| split_at_operator(text)) {
            let left = Self::parse(left, scenes)?;
            let right = Self::parse(right, scenes)?;
            return Ok(Self::Operation(Box::new(left), operator, Box::new(right)));
        }
        if let Some(inner) = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')) {
            return Self::parse(inner, scenes);
        }
        match text.strip_prefix('$') {
            Some(dollars) => parse_number(dollars, Some(true)).map(Self::Dollars),
            None => parse_number(text, Some(true)).map(Self::Number).map_err(|_| not_a_name),
        }
    }

    pub fn quantities(&self) -> Vec<Quantity> {
        match self {
            Self::Quantity(quantity) => vec![*quantity],
            Self::Number(_) | Self::Dollars(_) => Vec::new(),
            Self::Operation(left, _, right) => [left.quantities(), right.quantities()].concat(),
        }
    }

    /// The result in words. There is none if a side is no number, or a divisor is 0.
    pub fn show(&self, scenes: &Scenes, board: Evaluated) -> Option<String> {
        if let Self::Quantity(quantity) = self {
            return Some(quantity.show(&quantity.value(scenes, board)));
        }
        let number = self.number(scenes, board)?;
        Some(match self.unit() {
            Unit::Figure(figure) if number >= 0.0 && !(figure.is_share() && number > 1.0) => {
                words::figure(figure, number)
            }
            Unit::Figure(figure) | Unit::Difference(figure) => {
                words::signed(figure, number).trim_start_matches('+').into()
            }
            Unit::Ratio => words::amount(round_significant(number, 2)),
            Unit::Count if (100.0..1e15).contains(&number.abs()) => {
                format!("{}{}", if number < 0.0 { "-" } else { "" }, grouped(number.abs().round() as u64))
            }
            Unit::Count | Unit::Setting => words::amount(number),
        })
    }

    fn number(&self, scenes: &Scenes, board: Evaluated) -> Option<f64> {
        let (left, operator, right) = match self {
            Self::Quantity(quantity) => return quantity.value(scenes, board).number(),
            Self::Number(number) | Self::Dollars(number) => return Some(*number),
            Self::Operation(left, operator, right) => {
                (left.number(scenes, board)?, operator, right.number(scenes, board)?)
            }
        };
        match operator {
            Operator::Add => Some(left + right),
            Operator::Subtract => Some(left - right),
            Operator::Multiply => Some(left * right).filter(|product| product.is_finite()),
            Operator::Divide => Some(left / right).filter(|ratio| ratio.is_finite()),
        }
    }

    fn unit(&self) -> Unit {
        let (left, operator, right) = match self {
            Self::Quantity(Quantity { subject: Subject::Figure(figure), .. }) => return Unit::Figure(*figure),
            Self::Quantity(_) => return Unit::Setting,
            Self::Number(_) => return Unit::Count,
            Self::Dollars(_) => return Unit::Figure(Figure::Dollars),
            Self::Operation(left, operator, right) => (left.unit(), operator, right.unit()),
        };
        match (operator, left, right) {
            (Operator::Multiply, ..) => left.when_scaled().or(right.when_scaled()).unwrap_or(Unit::Count),
            (Operator::Divide, _, Unit::Count) => left.when_scaled().unwrap_or(Unit::Count),
            (Operator::Divide, ..) => Unit::Ratio,
            (Operator::Subtract, Unit::Figure(figure), _) => Unit::Difference(figure),
            (_, Unit::Count, _) => right,
            _ => left,
        }
    }
}

/// Parses a name, which refers to the scene `start` unless it has a scene or `board` as its prefix.
fn quantity(text: &str, scenes: &Scenes) -> Result<Quantity> {
    let on_board = text.trim().split_once('.').filter(|(head, _)| head.eq_ignore_ascii_case(BOARD));
    match on_board {
        Some((_, name)) if scenes.position(BOARD).is_none() => Quantity::parse(name, scenes),
        _ => Quantity::parse(text, scenes).map(Quantity::in_start_by_default),
    }
}

/// Splits at the operator of lowest precedence: the rightmost sum outside brackets, or else the rightmost product.
fn split_at_operator(text: &str) -> Option<(&str, Operator, &str)> {
    let mut depth = 0;
    let mut sum = None;
    let mut product = None;
    for (offset, sign) in text.char_indices() {
        let left = &text[..offset];
        let right = &text[offset + sign.len_utf8()..];
        let is_spaced = left.ends_with(' ') && right.starts_with(' ');
        match sign {
            '(' => depth += 1,
            ')' => depth -= 1,
            _ if depth != 0 => {}
            '+' if is_spaced => sum = Some((left, Operator::Add, right)),
            '-' if is_spaced => sum = Some((left, Operator::Subtract, right)),
            '/' if is_spaced => product = Some((left, Operator::Divide, right)),
            // After a dot, `*` means every step.
            '*' if !left.ends_with('.') => product = Some((left, Operator::Multiply, right)),
            _ => {}
        }
    }
    sum.or(product)
}
