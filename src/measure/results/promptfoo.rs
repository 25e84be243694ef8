//! promptfoo (github.com/promptfoo/promptfoo): a record for each prompt, provider, test and repeat.
//!
//! Nothing names a task, and each repeat gets a new `testIdx`. So trials are of one task if all else about them agrees.

use std::collections::BTreeMap;

use super::NoVerdictRule;
use super::copies::Fingerprint;
use super::counter::{Convention, TrialCounter, abridged};
use super::findings::ResultsFinding;
use super::record::Record;
use crate::base::Result;
use crate::base::text::shorten;
use crate::measure::input::outcome::TrialOutcome;
use crate::measure::input::table::ColumnName;
use crate::measure::runs::{Measure, Spent};

/// An error is `success: false`, and lowers promptfoo's pass rate.
pub const CONVENTION: Convention =
    Convention { format: "promptfoo output", errored: NoVerdictRule::Fail, unscored: NoVerdictRule::Skip };

/// The fields that together are a test: its variables, and its assertions, threshold, options and all else.
pub const VARIABLES: &str = "vars";
const TEST_CASE: &str = "testcase";

/// The `failureReason` of an error; that of a failed assertion is 1.
const ERROR: &str = "2";

/// Whether a field is one that promptfoo adds as it runs, such as `vars.__repeatIndex`.
fn changes_between_repeats(path: &str) -> bool {
    let added =
        ["_conversation", "sessionId", "sessionIds", "repeatIndex", "traceparent", "testCaseId", "evaluationId"];
    path.split('.').any(|name| name.starts_with("__") || added.contains(&name))
}

pub fn knows(record: &Record) -> bool {
    record.has("success") && (record.has("promptidx") || (record.has("vars") && record.has("prompt")))
}

/// Whether these are the columns of its CSV output, where a row is not a trial.
pub fn is_table(columns: &[ColumnName]) -> bool {
    ["graderreason", "namedscores"].iter().all(|key| columns.iter().any(|name| name.key == *key))
}

/// A name that is the same for all repeats of a test: how its variables start, and a digest of all of it.
pub fn test(record: &Record) -> String {
    let [variables, case] = [VARIABLES, TEST_CASE].map(|key| record.digest_inside(key, changes_between_repeats));
    let is_shown = |(name, value): &&(ColumnName, String)| {
        !changes_between_repeats(&name.written) && !value.is_empty() && !value.starts_with(['{', '['])
    };
    let mut shown: Vec<_> =
        record.inside(VARIABLES).filter(is_shown).map(|(name, value)| (&name.written, value)).collect();
    shown.sort();
    let start = shown.iter().map(|(_, value)| value.as_str()).collect::<Vec<_>>().join(" ");
    format!("{} #{:012x}", shorten(&start, 24), (variables ^ case.rotate_left(1)) >> 16)
}

pub fn errored(record: &Record) -> bool {
    match record.text("failurereason") {
        // `error` also holds the reason of a failed assertion; but what errored was never graded.
        "" | "0" => !record.text("error").is_empty() && record.text("gradingresult").is_empty(),
        reason => reason == ERROR,
    }
}

pub fn outcome(record: &Record, counter: &TrialCounter) -> Result<TrialOutcome> {
    let field = if counter.options.threshold.is_some() { "score" } else { "success" };
    TrialOutcome::parse(record.text(field)).map_err(|error| error.about(field))
}

/// A prompt with a provider, which together are the agent.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Pair {
    /// Its `promptIdx`, which alone tells pairs apart where there is one.
    index: Option<u64>,
    template: String,
    provider: String,
}

fn first_text(record: &Record, keys: &[&str]) -> String {
    keys.iter().map(|key| record.text(key)).find(|text| !text.is_empty()).unwrap_or("").into()
}

/// The pairs that were met, each with the number of those that came before it.
#[derive(Default)]
pub struct Prompts(BTreeMap<Pair, usize>);

impl Prompts {
    /// A test is a different task under each pair. `finish` gives the task its last name.
    pub fn task_under_prompt(&mut self, record: &Record, test: &str) -> String {
        let index = record.text("promptidx").parse().ok();
        let unless_indexed = |keys: &[&str]| if index.is_some() { String::new() } else { first_text(record, keys) };
        // A prompt's template was `display` before it was `label`.
        let template = unless_indexed(&["prompt.label", "prompt.display", "prompt.raw", "prompt"]);
        let provider = unless_indexed(&["provider.label", "provider.id", "provider"]);
        let met = self.0.len();
        let number = self.0.entry(Pair { index, template, provider }).or_insert(met);
        format!("{number} {}", abridged(test))
    }

    /// Names each task by its test, and by its pair's place among those that were read. So the tasks of one prompt
    /// match those of another, and with several providers each is matched with itself.
    pub fn finish(self, counter: &mut TrialCounter) {
        let places: BTreeMap<String, usize> = self.0.values().map(usize::to_string).zip(1..).collect();
        counter.rename_tasks(|name| {
            let (number, test) = name.split_once(' ').unwrap_or_default();
            match places.get(number) {
                Some(place @ 2..) => format!("{test}\u{1f}{place}"),
                _ => test.into(),
            }
        });
        if self.0.len() > 1 {
            counter.findings.push(ResultsFinding::SeveralPrompts(self.0.len()));
        }
    }
}

fn is_from_cache(record: &Record) -> bool {
    let [cached, total] = ["response.tokenusage.cached", "response.tokenusage.total"].map(|key| record.amount(&[key]));
    record.text("response.cached") == "true" || (cached > Some(0.0) && cached == total)
}

/// An answer from the cache copies any equal answer to its test.
pub fn answer(record: &Record) -> Fingerprint {
    let digest = record.digest(&["response.output"]) ^ record.digest_inside("response.output", |_| false);
    Fingerprint { digest, is_original: !is_from_cache(record) }
}

/// What the provider used, without the graders. An answer from promptfoo's cache took no time that says anything.
pub fn spent(record: &Record) -> Spent {
    let tokens = |part: &str| record.amount(&[&format!("response.tokenusage.{part}")]);
    let is_cached = is_from_cache(record);
    Spent::from_fn(|measure| match measure {
        // The cost is 0 where the provider has no known price.
        Measure::Dollars => record.amount(&["cost", "response.cost"]).filter(|dollars| *dollars > 0.0),
        Measure::Tokens => tokens("total").filter(|total| *total > 0.0),
        Measure::InputTokens => tokens("prompt").filter(|_| !is_cached),
        Measure::OutputTokens => tokens("completion").filter(|_| !is_cached),
        Measure::Seconds => record.amount(&["latencyms"]).filter(|ms| !is_cached && *ms > 0.0).map(|ms| ms / 1000.0),
        Measure::CachedTokens => {
            tokens("completiondetails.cachereadinputtokens").or(tokens("cached")).filter(|_| !is_cached)
        }
        Measure::CacheWriteTokens => tokens("completiondetails.cachecreationinputtokens").filter(|_| !is_cached),
        Measure::Turns => None,
    })
}
