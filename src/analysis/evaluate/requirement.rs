//! A limit on a figure, such as `success>=0.9`.

use super::percentiles::split_name;
use crate::base::number::parse_number;
use crate::base::{Error, Result};
use crate::engine::{Figure, Figures};
use crate::scenario::ValueKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    AtLeast,
    AtMost,
    Above,
    Below,
    Equal,
}

impl Relation {
    /// Splits `left>=right` at its relation.
    pub fn split(text: &str) -> Option<(&str, Self, &str)> {
        let spellings = [
            (">=", Self::AtLeast),
            ("<=", Self::AtMost),
            ("==", Self::Equal),
            ("≥", Self::AtLeast),
            ("≤", Self::AtMost),
            (">", Self::Above),
            ("<", Self::Below),
            ("=", Self::Equal),
        ];
        let (left, rest) = text.split_at(text.find(['<', '>', '=', '≤', '≥'])?);
        spellings
            .into_iter()
            .find_map(|(sign, relation)| Some((left.trim(), relation, rest.strip_prefix(sign)?.trim())))
    }

    pub fn sign(self) -> &'static str {
        match self {
            Self::AtLeast => "≥",
            Self::AtMost => "≤",
            Self::Above => ">",
            Self::Below => "<",
            Self::Equal => "=",
        }
    }

    /// Whether the relation holds. Numbers that differ only by rounding are equal.
    pub fn holds(self, left: f64, right: f64) -> bool {
        let equal = left == right || (right.is_finite() && (left - right).abs() <= 1e-12 * right.abs());
        match self {
            Self::AtLeast => equal || left > right,
            Self::AtMost => equal || left < right,
            Self::Above => !equal && left > right,
            Self::Below => !equal && left < right,
            Self::Equal => equal,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Requirement {
    pub figure: Figure,
    pub relation: Relation,
    pub bound: f64,
}

/// Reads a number in a figure's own terms: "90%" for a share, "$1.50" for a cost, "60 s" for a time.
pub fn parse_amount(figure: Figure, text: &str) -> Result<f64> {
    if figure.is_share() {
        return Ok(ValueKind::SHARE.parse(text)?.number().unwrap_or(0.0));
    }
    let unit = if figure == Figure::Seconds { 's' } else { '$' };
    parse_number(text.trim().trim_matches(unit), (figure == Figure::Tokens).then_some(true))
        .map_err(|error| error.or_help("write a number, such as 1.5"))
}

impl Requirement {
    pub fn parse(text: &str) -> Result<Self> {
        let (figure, relation, bound) = Relation::split(text).ok_or_else(|| {
            Error::new(format!("`{}` has no comparison", text.trim()))
                .help("write FIGURE>=NUMBER, or use <=, >, < or =; quote it for the shell: 'success>=0.9'")
        })?;
        if split_name(figure).is_some() {
            return Err(Error::new(format!(
                "`{figure}` is a simulated percentile, and only exact figures can be used here"
            ))
            .help("use a mean, such as seconds; `eval --require` and `optimize --require` take percentiles"));
        }
        let figure = Figure::parse(figure)?;
        Ok(Self { figure, relation, bound: parse_amount(figure, bound)? })
    }

    pub fn is_met(&self, figures: &Figures) -> bool {
        self.relation.holds(self.figure.of(figures), self.bound)
    }

    /// How far the figures are from meeting it, as a share of the bound; 0 only if they do.
    pub fn shortfall(&self, figures: &Figures) -> f64 {
        if self.is_met(figures) {
            return 0.0;
        }
        let distance = (self.figure.of(figures) - self.bound).abs();
        let scale = self.bound.abs().max(1e-3);
        (distance / scale).clamp(1e-9, 1e100)
    }
}
