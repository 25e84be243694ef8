//! The flags that say how files of results are read.

use crate::measure::input::condition::RowCondition;
use crate::measure::input::outcome::parse_score;
use crate::measure::results::{NoVerdictRule, ReadingOptions};

const READING: &str = "Reading the results";

#[derive(clap::Args, Default)]
pub struct ReadingFlags {
    /// The column or field that names the task; repeat it where several do so together
    #[arg(long, value_name = "COLUMN", visible_alias = "task-column", help_heading = READING)]
    task: Vec<String>,
    /// The column that numbers the trials of a task
    #[arg(long, value_name = "COLUMN", visible_alias = "trial-column", help_heading = READING)]
    trial: Option<String>,
    /// The column with the verdict or score; a nested field is written a.b
    #[arg(long, value_name = "COLUMN", visible_alias = "result-column", help_heading = READING)]
    result: Option<String>,
    /// The column with what a trial cost, in dollars; `none` reads none, here and below
    #[arg(long, value_name = "COLUMN", visible_alias = "dollars-column", help_heading = READING)]
    dollars: Option<String>,
    /// The column with a trial's tokens, input and output together
    #[arg(long, value_name = "COLUMN", visible_alias = "tokens-column", help_heading = READING)]
    tokens: Option<String>,
    /// The column with its input tokens, cached or not
    #[arg(long, value_name = "COLUMN", help_heading = READING)]
    input_tokens: Option<String>,
    /// The column with its output tokens
    #[arg(long, value_name = "COLUMN", help_heading = READING)]
    output_tokens: Option<String>,
    /// The column with the input tokens that were read from a cache
    #[arg(long, value_name = "COLUMN", help_heading = READING)]
    cached_tokens: Option<String>,
    /// The column with the input tokens that were written to a cache
    #[arg(long, value_name = "COLUMN", help_heading = READING)]
    cache_write_tokens: Option<String>,
    /// The column with how long a trial took; a name that ends in ms or min gives the unit
    #[arg(long, value_name = "COLUMN", visible_alias = "seconds-column", help_heading = READING)]
    seconds: Option<String>,
    /// The column with how many turns a trial took
    #[arg(long, value_name = "COLUMN", visible_alias = "turns-column", help_heading = READING)]
    turns: Option<String>,
    /// Which of an Inspect log's scorers to read; by default the log's first
    #[arg(long, value_name = "NAME", conflicts_with = "result", help_heading = READING)]
    scorer: Option<String>,
    /// The lowest score that passes; 1 by default
    #[arg(long, value_name = "SCORE", value_parser = score, allow_negative_numbers = true, help_heading = READING)]
    threshold: Option<f64>,
    /// Read only the trials with this value in this column; !=, <, <=, > and >= work in place of =
    #[arg(long = "where", value_name = "COLUMN=VALUE", value_parser = RowCondition::parse, help_heading = READING)]
    conditions: Vec<RowCondition>,
    /// What to do with trials that errored; by default what the tool that wrote them does
    #[arg(long, value_name = "RULE", value_enum, ignore_case = true, help_heading = READING)]
    errored: Option<RuleFlag>,
    /// The same for trials with no score
    #[arg(long, value_name = "RULE", value_enum, ignore_case = true, help_heading = READING)]
    unscored: Option<RuleFlag>,
}

impl ReadingFlags {
    pub fn options(&self) -> ReadingOptions {
        ReadingOptions {
            task: self.task.clone(),
            trial: self.trial.clone(),
            result: self.result.clone(),
            scorer: self.scorer.clone(),
            dollars: self.dollars.clone(),
            tokens: self.tokens.clone(),
            input_tokens: self.input_tokens.clone(),
            output_tokens: self.output_tokens.clone(),
            cached_tokens: self.cached_tokens.clone(),
            cache_write_tokens: self.cache_write_tokens.clone(),
            cluster: None,
            seconds: self.seconds.clone(),
            turns: self.turns.clone(),
            threshold: self.threshold,
            conditions: self.conditions.clone(),
            errored: self.errored.map(Into::into),
            unscored: self.unscored.map(Into::into),
        }
    }
}

/// What `--errored` and `--unscored` take.
#[derive(Clone, Copy, clap::ValueEnum)]
enum RuleFlag {
    /// Count it as a failure
    Fail,
    /// Leave it out
    Skip,
}

impl From<RuleFlag> for NoVerdictRule {
    fn from(flag: RuleFlag) -> Self {
        match flag {
            RuleFlag::Fail => Self::Fail,
            RuleFlag::Skip => Self::Skip,
        }
    }
}

pub fn score(text: &str) -> Result<f64, &'static str> {
    parse_score(text).ok_or("write a number, such as 0.8 or 80%")
}
