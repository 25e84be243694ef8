//! A condition of `--where`, such as `model=small` or `tokens<5000`.

use std::cmp::Ordering;
use std::fmt;

use crate::base::number::parse_number;
use crate::base::text::shorten;
use crate::base::{Error, Result};
use crate::measure::input::table::is_missing;

const HOW_TO_WRITE: &str = "write COLUMN=VALUE, such as model=small; in place of =, use !=, <, <=, > or >=";

#[derive(Clone, Copy, Debug, PartialEq)]
enum RowOperator {
    Equal,
    NotEqual,
    Below,
    AtMost,
    Above,
    AtLeast,
}

/// Each way to write an operator. One that starts with another comes before it.
const OPERATORS: [(&str, RowOperator); 8] = [
    ("==", RowOperator::Equal),
    ("!=", RowOperator::NotEqual),
    ("<>", RowOperator::NotEqual),
    ("<=", RowOperator::AtMost),
    (">=", RowOperator::AtLeast),
    ("=", RowOperator::Equal),
    ("<", RowOperator::Below),
    (">", RowOperator::Above),
];

#[derive(Clone, Debug)]
pub struct RowCondition {
    pub column: String,
    operator: RowOperator,
    value: String,
    /// The value as a number, if it is one.
    number: Option<f64>,
}

/// A number or a percentage.
fn number(text: &str) -> Result<f64> {
    match text.strip_suffix('%') {
        Some(percent) => parse_number(percent, Some(false)).map(|number| number / 100.0),
        None => parse_number(text, None),
    }
}

/// Whether the text starts as 2025-01-31 does. Such dates are in order when they are compared as text.
fn is_date(text: &str) -> bool {
    let fits = |(byte, pattern): (u8, u8)| if pattern == b'-' { byte == b'-' } else { byte.is_ascii_digit() };
    text.len() >= 10 && text.bytes().zip("0000-00-00".bytes()).all(fits)
}

/// Whether a number may be a name, whose spelling matters: the id `007`, a long id, or the version `3.10`.
fn may_be_a_name(text: &str, number: f64) -> bool {
    let has_leading_zero = matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]);
    has_leading_zero || number.abs() > 1e15 || (number > 1.0 && number.fract() != 0.0)
}

/// As `parse` reads it.
impl fmt::Display for RowCondition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let signs = OPERATORS.iter().filter(|(_, operator)| *operator == self.operator).map(|(sign, _)| *sign);
        write!(f, "{}{}{}", self.column, signs.min_by_key(|sign| sign.len()).unwrap_or("="), self.value)
    }
}

impl RowCondition {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let operator_at = |(at, _): (usize, char)| {
            let (sign, operator) = OPERATORS.iter().find(|(sign, _)| text[at..].starts_with(sign))?;
            Some((text[..at].trim(), *operator, text[at + sign.len()..].trim()))
        };
        let (column, operator, value) = text.char_indices().find_map(operator_at).ok_or(HOW_TO_WRITE)?;
        // These are what is left of operators that other tools have, such as ~=, =~, !== and =>.
        let is_other_operator = column.ends_with(['!', '~', '^', '*', '$', '/', '|', ':', '+'])
            || value.starts_with(['=', '~'])
            || value.strip_prefix(['<', '>']).is_some_and(|rest| number(rest).is_ok());
        if column.is_empty() || is_other_operator {
            return Err(HOW_TO_WRITE);
        }
        let number = number(value).ok();
        let orders = !matches!(operator, RowOperator::Equal | RowOperator::NotEqual);
        if orders && number.is_none() && !is_date(value) {
            return Err("<, <=, > and >= take a number, such as 5000 or 0.8, or a date, such as 2025-01-31");
        }
        Ok(Self { column: column.into(), operator, value: value.into(), number })
    }

    /// The same condition for a column whose bare numbers are percentages.
    pub fn in_percent(&self) -> Self {
        let value = self.value.trim_end_matches('%').trim_end();
        Self { value: value.into(), number: number(value).ok(), ..self.clone() }
    }

    fn equals(&self, cell: &str) -> bool {
        let same_number = |wanted: f64| {
            !may_be_a_name(&self.value, wanted)
                && number(cell).is_ok_and(|own| own == wanted && !may_be_a_name(cell, own))
        };
        // JSON's null reaches here as an empty cell.
        let both_null = cell.is_empty() && self.value.eq_ignore_ascii_case("null");
        let same_text = cell.eq_ignore_ascii_case(&self.value)
            || (!cell.is_ascii() && cell.to_lowercase() == self.value.to_lowercase());
        same_text || both_null || self.number.is_some_and(same_number)
    }

    /// How the cell compares with the value; `None` if it is empty.
    fn order(&self, cell: &str) -> Result<Option<Ordering>> {
        if is_missing(cell) {
            return Ok(None);
        }
        let order = match self.number {
            Some(wanted) => number(cell).map(|own| own.partial_cmp(&wanted)),
            // A time of day counts only if the condition gives one.
            None if is_date(cell) => Ok(Some(cell.bytes().take(self.value.len()).cmp(self.value.bytes()))),
            None => Err(Error::new(format!("`{}` is not a date", shorten(cell, 60)))),
        };
        order.map_err(|error| error.about(&self.column).or_help("--where compares text only with = and !="))
    }

    /// Whether a trial with this cell is read. A field that a record lacks is an empty cell.
    pub fn holds(&self, cell: &str) -> Result<bool> {
        Ok(match self.operator {
            RowOperator::Equal => self.equals(cell),
            RowOperator::NotEqual => !self.equals(cell),
            RowOperator::Below => self.order(cell)?.is_some_and(Ordering::is_lt),
            RowOperator::AtMost => self.order(cell)?.is_some_and(Ordering::is_le),
            RowOperator::Above => self.order(cell)?.is_some_and(Ordering::is_gt),
            RowOperator::AtLeast => self.order(cell)?.is_some_and(Ordering::is_ge),
        })
    }
}
