//! Inspect AI (github.com/UKGovernmentBEIS/inspect_ai): samples with an `id`, an `epoch` and a score from each scorer.

use super::NoVerdictRule;
use super::counter::{Convention, TrialCounter};
use super::findings::{ResultsFinding, TrialOddity};
use super::record::{LIST, OBJECT, Record};
use crate::base::text::{did_you_mean, listed};
use crate::base::{Error, Result};
use crate::measure::input::outcome::TrialOutcome;
use crate::measure::input::table::name_key;
use crate::measure::runs::{Measure, Spent};

/// Inspect's metrics pass over a sample that has no score, or whose score is NaN.
pub const CONVENTION: Convention =
    Convention { format: "an Inspect log", errored: NoVerdictRule::Skip, unscored: NoVerdictRule::Skip };

/// Lists in a log's heading, of which the first item gives the figure that Inspect shows first.
pub const LISTS_LED_BY_FIRST: [&str; 3] = ["eval.scorers", "results.scores", "eval.config.epochsreducer"];

const MOST_SCORERS: usize = 200;

pub fn knows(record: &Record) -> bool {
    let unscored = record.has("target") || record.text("error") == OBJECT;
    let plain_result = ["passed", "success", "correct", "score", "result"].iter().any(|key| record.has(key));
    record.has("id")
        && record.has("epoch")
        && (record.has("scores") || record.has("score.value") || (unscored && !plain_result))
}

pub fn is_log(around: &Record) -> bool {
    around.has("eval.task")
}

pub fn no_samples() -> Error {
    Error::new("this Inspect log holds no samples").help("run the evaluation to its end, without --no-log-samples")
}

pub fn errored(record: &Record) -> bool {
    !record.text("error").is_empty()
}

/// The scorer that the log's heading names first, without the package that it comes from.
pub fn first_scorer(around: &Record) -> Option<String> {
    let keys = ["eval.scorers.name", "results.scores.scorer", "results.scores.name"];
    let name = keys.into_iter().map(|key| around.text(key)).find(|name| !name.is_empty() && is_log(around))?;
    name.rsplit('/').next().map(Into::into)
}

/// Reads a score as Inspect's `value_to_float` does. `name` is for the error.
pub fn score(value: &str, name: &str, counter: &mut TrialCounter) -> Result<TrialOutcome> {
    let is = |word: &str| value.eq_ignore_ascii_case(word);
    Ok(match value {
        "" => TrialOutcome::Unscored,
        "C" => TrialOutcome::Verdict(true),
        "P" => TrialOutcome::Score(0.5),
        "I" | "N" => TrialOutcome::Verdict(false),
        LIST | OBJECT => {
            let kind = if value == LIST { "lists" } else { "objects" };
            return Err(Error::new(format!("the scores of `{name}` are {kind}"))
                .help("choose a scorer that gives one value, with `agentboard fit --scorer NAME`"));
        }
        _ if is("yes") || is("true") => TrialOutcome::Verdict(true),
        _ if is("no") || is("false") => TrialOutcome::Verdict(false),
        _ => match value.parse::<f64>() {
            Ok(score) if score.is_finite() => TrialOutcome::Score(score),
            _ => {
                counter.count_oddity(TrialOddity::UnreadableScore);
                TrialOutcome::Verdict(false)
            }
        },
    })
}

/// One value among a sample's scores.
struct SampleScore<'r> {
    scorer: &'r str,
    /// The scorer's name, or `SCORER.PART` where its score has several parts.
    name: String,
    value: &'r str,
}

/// The first version of the log has one score, and no name for its scorer.
const ONLY_SCORE: &str = "score";

fn scores(record: &Record) -> Vec<SampleScore<'_>> {
    let mut scores = Vec::new();
    for (field, value) in record.fields.iter().filter(|(name, value)| name.key.starts_with("score") && value != OBJECT)
    {
        let path = field.written.split_once('.').map_or("", |(_, path)| path);
        let (scorer, name) = match field.key.split('.').collect::<Vec<_>>()[..] {
            ["scores", _, "value"] => {
                let scorer = path.rsplit_once('.').unwrap_or_default().0;
                (scorer, scorer.into())
            }
            ["scores", _, "value", _] => {
                (path.split_once(".value.").unwrap_or_default().0, path.replacen(".value.", ".", 1))
            }
            ["score", "value"] => (ONLY_SCORE, ONLY_SCORE.into()),
            _ => continue,
        };
        scores.push(SampleScore { scorer, name, value: value.trim() });
    }
    scores
}

/// The scorers met so far, and the one that is read.
#[derive(Default)]
pub struct Scorers {
    /// The scorer that `--scorer` or the log's heading names. Without either, it is the first that a sample has.
    pub wanted: Option<String>,
    /// The name of the score that is read, once the wanted scorer has given a value.
    chosen: Option<String>,
    names: Vec<String>,
}

impl Scorers {
    fn is_wanted(&mut self, score: &SampleScore, is_only_score: bool) -> bool {
        let wanted = name_key(self.wanted.get_or_insert_with(|| score.scorer.into()));
        let without_package = score.scorer.rsplit('/').next().unwrap_or_default();
        is_only_score || [score.scorer, without_package, &score.name].into_iter().any(|name| name_key(name) == wanted)
    }

    pub fn outcome(&mut self, record: &Record, counter: &mut TrialCounter) -> Result<TrialOutcome> {
        let is_only_score = record.has("score.value") && !record.has("scores") && counter.options.scorer.is_none();
        let mut value = "";
        for score in scores(record) {
            // An unscored sample has a lone NaN even where the others have parts, so it cannot settle the name.
            let settles = !score.value.is_empty() || score.name != score.scorer;
            if self.chosen.is_none() && self.is_wanted(&score, is_only_score) && settles {
                self.chosen = Some(score.name.clone());
            }
            if self.chosen.as_ref() == Some(&score.name) {
                value = score.value;
            }
            if self.names.len() < MOST_SCORERS && !self.names.contains(&score.name) {
                self.names.push(score.name);
            }
        }
        if errored(record) && !value.is_empty() {
            counter.count_oddity(TrialOddity::ScoredDespiteError);
        }
        score(value, self.chosen.as_deref().unwrap_or_default(), counter)
    }

    fn report_choice(self, counter: &mut TrialCounter) -> Result<()> {
        let names = listed(self.names.iter().map(String::as_str));
        let is_named = |name: &str, typed: &str| name_key(name) == name_key(typed);
        match (self.chosen, self.wanted) {
            (Some(chosen), _) => {
                let was_typed = counter.options.scorer.as_ref().is_some_and(|typed| is_named(&chosen, typed));
                if self.names.len() > 1 && !was_typed {
                    counter
                        .findings
                        .push(ResultsFinding::SeveralScorers { read: chosen.clone(), all: self.names.to_vec() });
                }
                counter.details.push(format!("scorer `{chosen}`"));
            }
            (None, Some(wanted))
                if !self.names.is_empty() && !self.names.iter().any(|name| is_named(name, &wanted)) =>
            {
                let near = did_you_mean(&wanted, &self.names);
                let help = format!("{near}the samples have {names}; --scorer names the one to read");
                return Err(Error::new(format!("there is no scorer `{wanted}`")).help(help));
            }
            (None, _) => {}
        }
        Ok(())
    }

    pub fn finish(self, around: &Record, counter: &mut TrialCounter) -> Result<()> {
        let details = ["eval.task", "eval.model"].map(|key| around.text(key).to_owned());
        counter.details.extend(details.into_iter().filter(|detail| !detail.is_empty()));
        counter.benchmark = around.text("eval.task").into();
        counter.agents.see("model", around.text("eval.model"));
        self.report_choice(counter)?;
        let reducers = ["eval.config.epochsreducer", "results.scores.reducer"].map(|key| around.text(key));
        if let Some(reducer) = reducers.into_iter().find(|reducer| !["", "mean"].contains(reducer)) {
            counter.findings.push(ResultsFinding::EpochReducer(reducer.into()));
        }
        let status = around.text("status");
        if !status.is_empty() && !status.eq_ignore_ascii_case("success") {
            counter.findings.push(ResultsFinding::Unfinished { status: status.into() });
        }
        if let Some(planned) =
            around.text("results.totalsamples").parse().ok().filter(|&planned| planned > counter.met())
        {
            counter.findings.push(ResultsFinding::MissingSamples { read: counter.met(), planned });
        }
        Ok(())
    }
}

/// Summed over the models that the sample used. Its `input_tokens` leave out cached ones, which the total has.
pub fn spent(record: &Record) -> Spent {
    let summed = |leaf: &str| {
        let of_models = record.inside("modelusage").filter(|(name, _)| name.key.ends_with(leaf));
        of_models.filter_map(|(name, _)| record.amount(&[&name.key])).reduce(|sum, amount| sum + amount)
    };
    let [reads, writes] = [".inputtokenscacheread", ".inputtokenscachewrite"].map(summed);
    Spent::from_fn(|measure| match measure {
        Measure::Dollars => summed(".totalcost"),
        Measure::Tokens => summed(".totaltokens"),
        Measure::InputTokens => {
            summed(".inputtokens").map(|plain| plain + reads.unwrap_or(0.0) + writes.unwrap_or(0.0))
        }
        Measure::CachedTokens => reads,
        Measure::CacheWriteTokens => writes,
        Measure::OutputTokens => summed(".outputtokens"),
        Measure::Seconds => record.amount(&["totaltime", "workingtime"]),
        Measure::Turns => record.transcript.turns(),
    })
}
