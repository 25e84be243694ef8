//! Inspect AI (github.com/UKGovernmentBEIS/inspect_ai): samples with an `id`, an `epoch` and a score from each scorer.

use super::NoVerdictRule;
use super::counter::{Convention, TrialCounter};
use super::findings::{ResultsFinding, TrialOddity};
use super::record::{LIST, OBJECT, Record};
use super::spent::count_cache_as_input;
use crate::base::number::round_significant;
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

/// A model whose role has one of these in its name is no part of the agent.
const GRADING_ROLES: [&str; 4] = ["grade", "judge", "score", "evaluator"];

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

/// Whether a key such as `roleusage.grader.totalcost` is that of a grader. `object` is the part before the role.
fn is_of_grader(key: &str, object: &str) -> bool {
    let role = key[object.len()..].split('.').nth(1).unwrap_or("");
    GRADING_ROLES.iter().any(|word| role.contains(word))
}

/// What a log's heading says of how to read its samples.
#[derive(Clone, Default, PartialEq)]
pub struct Heading {
    /// Without the package that it comes from.
    first_scorer: Option<String>,
    /// The scorer and the score of the figure that Inspect shows, as `name_key` gives them. Either may be empty.
    headline: Option<[String; 2]>,
    /// The models that only grade, likewise.
    graders: Vec<String>,
}

impl Heading {
    pub fn of(around: &Record) -> Self {
        if !is_log(around) {
            return Self::default();
        }
        let without_package = |key: &str| around.text(key).rsplit('/').next().unwrap_or_default();
        let scorers = ["eval.scorers.name", "results.scores.scorer", "results.scores.name"].map(without_package);
        let headlines = ["results.headline", "eval.headlinemetric"]
            .map(|object| ["scorer", "score"].map(|part| name_key(without_package(&format!("{object}.{part}")))));
        let roles = around.inside("eval.modelroles").map(|(name, _)| name.key.as_str());
        let of_roles = roles.filter(|key| key.ends_with(".model") && is_of_grader(key, "eval.modelroles"));
        let graders = of_roles.chain(["eval.scorers.options.model"]).map(|key| around.text(key));
        Self {
            first_scorer: scorers.into_iter().find(|name| !name.is_empty()).map(Into::into),
            headline: headlines.into_iter().find(|parts| parts.iter().any(|part| !part.is_empty())),
            graders: graders.filter(|model| !["", around.text("eval.model")].contains(model)).map(name_key).collect(),
        }
    }

    fn is_headline(&self, score: &SampleScore) -> bool {
        let Some([scorer, name]) = &self.headline else { return false };
        let own_scorer = name_key(score.scorer.rsplit('/').next().unwrap_or_default());
        let part = name_key(score.name.strip_prefix(score.scorer).unwrap_or_default());
        (scorer.is_empty() || *scorer == own_scorer) && (name.is_empty() || [&own_scorer, &part].contains(&name))
    }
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
    pub heading: Heading,
    /// The scorer that `--scorer` or the log's heading names. Without either, it is the first that a sample has.
    wanted: Option<String>,
    /// The name of the score that is read, once the wanted scorer has given a value.
    chosen: Option<String>,
    names: Vec<String>,
}

impl Scorers {
    pub fn new(heading: Heading, typed: Option<String>) -> Self {
        Self { wanted: typed.or(heading.first_scorer.clone()), heading, ..Self::default() }
    }

    fn is_wanted(&mut self, score: &SampleScore, is_only_score: bool) -> bool {
        let wanted = name_key(self.wanted.get_or_insert_with(|| score.scorer.into()));
        let without_package = score.scorer.rsplit('/').next().unwrap_or_default();
        is_only_score || [score.scorer, without_package, &score.name].into_iter().any(|name| name_key(name) == wanted)
    }

    pub fn outcome(&mut self, record: &Record, counter: &mut TrialCounter) -> Result<TrialOutcome> {
        let is_only_score = record.has("score.value") && !record.has("scores") && counter.options.scorer.is_none();
        let mut value = "";
        let scores = scores(record);
        // As in Inspect, a headline that names no score of the samples is passed over.
        if self.chosen.is_none()
            && counter.options.scorer.is_none()
            && let Some(headline) = scores.iter().find(|score| self.heading.is_headline(score))
        {
            self.wanted = Some(headline.name.clone());
        }
        for score in scores {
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
        let reducers = ["results.headline.reducer", "eval.config.epochsreducer", "results.scores.reducer"]
            .map(|key| around.text(key));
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

/// The sum of one field over the models that a sample used, less what its graders used.
fn used_by_agent(record: &Record, heading: &Heading, leaf: &str) -> Option<f64> {
    let sum = |object: &str, is_counted: &dyn Fn(&str) -> bool| {
        let keys = record.inside(object).map(|(name, _)| name.key.as_str());
        let counted = keys.filter(|key| key.ends_with(leaf) && is_counted(key));
        counted.filter_map(|key| record.amount(&[key])).reduce(|sum, amount| sum + amount)
    };
    let is_grading_model = |key: &str| heading.graders.iter().any(|model| key.split('.').nth(1) == Some(model));
    let all = sum("modelusage", &|_| true)?;
    // A role also tells apart a grader that runs on the agent's own model.
    let by_role = sum("roleusage", &|key| is_of_grader(key, "roleusage"));
    match by_role.or(sum("modelusage", &is_grading_model)) {
        Some(graders) => Some(round_significant(all - graders, 12)).filter(|rest| *rest > 1e-12),
        None => Some(all),
    }
}

pub fn spent(record: &Record, heading: &Heading) -> Spent {
    let used = |leaf| used_by_agent(record, heading, leaf);
    let mut spent = Spent::from_fn(|measure| match measure {
        Measure::Dollars => used(".totalcost"),
        Measure::Tokens => used(".totaltokens"),
        Measure::InputTokens => used(".inputtokens"),
        Measure::CachedTokens => used(".inputtokenscacheread"),
        Measure::CacheWriteTokens => used(".inputtokenscachewrite"),
        Measure::OutputTokens => used(".outputtokens"),
        Measure::Seconds => record.amount(&["totaltime", "workingtime"]),
        Measure::Turns => record.amount(&["turncount"]).filter(|turns| *turns > 0.0).or(record.transcript.turns()),
    });
    count_cache_as_input(&mut spent, true);
    spent
}
