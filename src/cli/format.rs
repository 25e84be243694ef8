//! The values of `--format`.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::base::document::OutputFormat;

impl ValueEnum for OutputFormat {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Table, Self::Json, Self::Csv, Self::Markdown]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Self::Table => PossibleValue::new("table"),
            Self::Json => PossibleValue::new("json"),
            Self::Csv => PossibleValue::new("csv"),
            Self::Markdown => PossibleValue::new("markdown").alias("md"),
        })
    }
}
