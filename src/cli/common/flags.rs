//! Flags that several subcommands take, and the parsers of their values.

use std::ffi::OsStr;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};

use crate::analysis::evaluate::percentiles::PercentileLimit;
use crate::analysis::evaluate::requirement::Requirement;
use crate::base::Result;
use crate::base::number::parse_number;
use crate::engine::Figure;
use crate::scenario::preset;

/// A value parser that accepts any word, and suggests these ones to shell completion.
#[derive(Clone)]
pub struct Suggestions(pub fn() -> Vec<&'static str>);

impl TypedValueParser for Suggestions {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0().into_iter().map(PossibleValue::new)))
    }
}

pub fn preset_names() -> Vec<&'static str> {
    preset::all().iter().map(|preset| preset.name).collect()
}

#[derive(clap::Args, Clone)]
pub struct RankingFlag {
    /// The figure that ranks designs
    #[arg(long, value_name = "FIGURE", default_value = "score", value_parser = ["score", "paper_score", "success"])]
    by: String,
}

impl RankingFlag {
    pub fn by(&self) -> Result<Figure> {
        Figure::parse(&self.by)
    }
}

#[derive(clap::Args, Clone, Default)]
pub struct PerMonthFlag {
    /// Also give dollars, silent failures and escalations for this many runs a month
    #[arg(long, value_name = "N", value_parser = count)]
    pub per_month: Option<u64>,
}

#[derive(clap::Args, Clone, Default)]
pub struct LimitFlags {
    /// A limit on any figure, such as 'success>=0.9' or 'dollars<1', or on a simulated percentile: 'p95_seconds<=10'
    #[arg(long, value_name = "LIMIT")]
    require: Vec<String>,
}

impl LimitFlags {
    /// The limits on exact figures.
    pub fn parse(&self) -> Result<Vec<Requirement>> {
        self.read(|text| match PercentileLimit::parse(text)? {
            Some(_) => Ok(None),
            None => Requirement::parse(text).map(Some),
        })
    }

    /// The limits on simulated percentiles.
    pub fn percentiles(&self) -> Result<Vec<PercentileLimit>> {
        self.read(PercentileLimit::parse)
    }

    fn read<T>(&self, parse: impl Fn(&str) -> Result<Option<T>>) -> Result<Vec<T>> {
        let read = |text: &String| parse(text).map_err(|error| error.within(&format!("--require {text}"))).transpose();
        self.require.iter().filter_map(read).collect()
    }
}

/// Reads a count from 1 to 10¹², which may be written 1,000,000 or 1e6.
pub fn count(text: &str) -> Result<u64, String> {
    let number = parse_number(text, Some(true)).ok();
    let whole = number.filter(|number| number.fract() == 0.0 && (1.0..=1e12).contains(number));
    whole.map(|number| number as u64).ok_or_else(|| "write a whole number from 1 to 1e12".into())
}
