//! Limits on simulated percentiles, in words and as JSON.

use serde_json::{Value as Json, json};

use super::percentiles::{PercentileLimit, PercentileWalk, SEED, SimulatedPercentile};
use crate::analysis::wording::words;
use crate::base::document::Printout;
use crate::base::number::round_significant;
use crate::base::text::{grouped, plural};

pub fn requirement(limit: &PercentileLimit) -> String {
    format!("{} {} {}", limit.name(), limit.relation.sign(), words::figure(limit.figure, limit.bound))
}

fn source(found: &SimulatedPercentile) -> String {
    format!("in {} simulated runs (seed {SEED})", grouped(found.runs))
}

pub fn json(found: &SimulatedPercentile) -> Json {
    json!({
        "requirement": requirement(&found.limit),
        "met": found.is_met(),
        "percentile": {"value": found.value, "runs": found.runs, "seed": SEED},
    })
}

pub fn sentence(found: &SimulatedPercentile) -> String {
    let verdict = if found.is_met() { "Met" } else { "Not met" };
    let value = words::figure(found.limit.figure, found.value);
    format!("{verdict}: {}. It is {value} {}.", requirement(&found.limit), source(found))
}

/// The line for standard error, if the limit is not met.
pub fn complaint(found: &SimulatedPercentile) -> Option<String> {
    let value = round_significant(found.value, 6);
    (!found.is_met()).then(|| format!("not met: {}; it is {value} {}", requirement(&found.limit), source(found)))
}

/// How far down the ranks a search's designs were simulated.
pub fn how_far(walk: &PercentileWalk) -> String {
    let simulated = grouped(walk.simulated);
    let ranked = plural(walk.ranked, "ranked design");
    let found = match walk.has_answer() {
        true if walk.simulated == 1 => format!("The first of {ranked} meets them."),
        true => format!("Of {ranked}, the first {simulated} were simulated, and only the last of those meets them."),
        false if walk.simulated == walk.ranked => format!("Of {ranked}, all were simulated, and none meets them."),
        false => format!(
            "Of {ranked}, only the first {simulated} were simulated, and none of those meets them. A limit on the \
             mean as well, or fewer free keys, would let the search reach others."
        ),
    };
    format!("The limits on percentiles are simulated, not exact. {found}")
}

/// Adds the simulated part of a search to what `optimize` prints.
pub fn with_walk(report: Printout, walk: &PercentileWalk) -> Printout {
    let about_front = "The front holds the answer and those designs of the exact front that meet these limits too.";
    let requirements: Json = walk.percentiles.iter().map(json).collect();
    let simulated = json!({"simulated": walk.simulated, "ranked": walk.ranked, "requirements": requirements});
    report
        .with_json(json!({"exact": false, "percentiles": simulated}))
        .heading("Percentiles")
        .text(how_far(walk))
        .texts(walk.percentiles.iter().map(sentence))
        .texts(walk.has_answer().then(|| about_front.into()))
}
