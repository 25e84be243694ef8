//! Fills the studies' figures into `page.md`, which gives docs/validation.md:
//!
//!     AGENTBOARD_DATA=FOLDER UPDATE_DOCS=1 cargo test --test validation -- --include-ignored
//!
//! Without `UPDATE_DOCS`, the test fails if the page is out of date. `FOLDER` holds these files, with these columns:
//!
//! - `evidence/cruxeval_samples.csv`: `task`, and one for each configuration, with a character for each sample: `1` if
//!   it is right, a letter for each distinct wrong answer, and `-` for none.
//! - `evidence/swebench_runs.csv`: `model`, `task`, `resolved` and `calls`.
//! - `evidence/llmbar_judges.csv`: `subset`, and one for each judge: `1` if it picked the better answer.
//! - `evidence/realmistake_judges.csv`: `generator`, `wrong`, and one for each judge, with a character for each prompt:
//!   `1` if it rejected.
//! - `published-pass-k.csv`: `model`, `domain`, `pass_1`, `pass_2`, `pass_3` and `pass_4`.

use std::path::Path;

use crate::study::Method::{Calibrated, Fitted, Textbook, UsualGuess};
use crate::study::{Case, Method, Study};
use crate::turns::Limits;
use crate::{judges, levers, plot, reality, repeats, rescues, samples};

/// The page and its plots, each with its path in the repository.
pub fn files(data: &Path) -> Vec<(String, String)> {
    let samples = samples::studies(data);
    let swebench = rescues::rescues(&rescues::swebench(data));
    let cruxeval = rescues::rescues(&rescues::cruxeval(data));
    let panels = judges::panels(data);
    let limits = Limits::held_out(data);
    let every_limit = limits.all();
    let (repeats, repeats_rival) = repeats::studies(data, 4);
    let (three_repeats, three_repeats_rival) = repeats::studies(data, 3);

    let mut page = Page::new(include_str!("page.md"));
    page.fill("levers", levers::section().trim_end());
    page.fill_study("any_right", &samples.any_right);
    page.fill_study("vote_silent_with_agreement", &samples.vote_silent_with_agreement);
    page.fill_study("vote_right", &samples.vote_right);
    page.fill_study("vote_silent", &samples.vote_silent);
    page.fill_study("vote_unchanged", &samples.vote_unchanged);
    page.fill_study("swebench", &swebench);
    page.fill_study("cruxeval", &cruxeval);
    page.fill_study("panels", &panels);
    page.fill_study("every_limit", &every_limit);
    page.fill_limits("limits", &limits);
    page.fill_limits("limits_in_sample", &Limits::in_sample(data));
    page.fill_study("repeats", &repeats);
    page.fill_study("repeats_rival", &repeats_rival);
    page.fill_study("three_repeats", &three_repeats);
    page.fill_study("three_repeats_rival", &three_repeats_rival);
    for domain in repeats::DOMAINS {
        page.fill_study(domain, &repeats::in_domain(&repeats, domain));
    }
    for (name, study) in reality::studies(data) {
        page.fill_study(&format!("lesson_{name}"), &study);
    }

    let plots = [
        ("tries", "At least one of five tries is right", &samples.any_right),
        ("vote-right", "A majority of five is right", &samples.vote_right),
        ("vote-silent", "A majority of five is silently wrong", &samples.vote_silent),
        ("rescue-swebench", "A stronger model rescues a failure, on SWE-bench", &swebench),
        ("rescue-cruxeval", "A stronger model rescues a failure, on CRUXEval", &cruxeval),
        ("judges", "A majority of five judges is right", &panels),
        ("turns", "Success under a turn limit, at every limit", &every_limit),
        ("repeats", "All of four runs succeed", &repeats),
    ];
    let plots = plots.map(|(name, title, study)| (format!("assets/validation/{name}.svg"), plot::svg(title, study)));
    [("docs/validation.md".into(), page.finish())].into_iter().chain(plots).collect()
}

/// A text with marks such as `{panels.cases}` and `{panels.calibrated.bias}`.
pub struct Page(String);

impl Page {
    pub fn new(template: &str) -> Self {
        Self(template.replace("\r\n", "\n"))
    }

    pub fn finish(self) -> String {
        assert!(!self.0.contains('{'), "the page names a figure that there is not:\n{}", self.0);
        self.0
    }

    pub fn fill(&mut self, mark: &str, text: &str) {
        self.0 = self.0.replace(&format!("{{{mark}}}"), text);
    }

    fn fill_study(&mut self, name: &str, study: &Study) {
        self.fill(&format!("{name}.cases"), &study.0.len().to_string());
        let error = |method| study.methods().contains(&method).then(|| study.mean_error(method));
        self.fill(&format!("{name}.errors"), &cells(error));
        for method in study.methods() {
            self.fill_method(name, study, method);
        }
    }

    /// Each method is judged at its own worst limit.
    fn fill_limits(&mut self, name: &str, limits: &Limits) {
        let error = |method| (method != Calibrated).then(|| limits.worst_for(method).mean_error(method));
        self.fill(&format!("{name}.errors"), &cells(error));
        self.fill(&format!("{name}.cases"), &limits.worst_for(Fitted).0.len().to_string());
        for method in [UsualGuess, Textbook, Fitted] {
            self.fill_method(name, &limits.worst_for(method), method);
        }
    }

    fn fill_method(&mut self, name: &str, study: &Study, method: Method) {
        let mark = format!("{name}.{}", method.name());
        let bias = study.bias(method);
        let side = if bias < 0.0 { "low" } else { "high" };
        self.fill(&mark, &format!("{:.1}", study.mean_error(method)));
        self.fill(&format!("{mark}.bias"), &format!("{:.1} points too {side}", bias.abs()));
        self.fill(&format!("{mark}.worst"), &described(study.worst(method), method));
        self.fill(&format!("{mark}.typical"), &described(study.typical(method), method));
    }
}

/// One cell of the table for each method.
fn cells(error: impl Fn(Method) -> Option<f64>) -> String {
    Method::ALL.map(|method| error(method).map_or("–".into(), |error| format!("{error:.1}"))).join(" | ")
}

fn described(case: &Case, method: Method) -> String {
    let [predicted, observed] = [case.predicted(method), case.observed].map(|share| 100.0 * share);
    format!("`{}`, with {predicted:.1}% predicted and {observed:.1}% observed", case.name)
}
