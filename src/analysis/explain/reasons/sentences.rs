//! A factor on the odds of an error, as an everyday sentence.

use crate::analysis::wording::words::amount;
use crate::base::number::round_significant;
use crate::base::text::plural;
use crate::engine::{Cause, RunPath, StepDetail};
use crate::scenario::{Inference, Partition};

pub fn is_idle(factor: f64) -> bool {
    (factor - 1.0).abs() < 0.005
}

/// What a factor does, as a verb and the rest of the sentence.
fn effect(factor: f64) -> (&'static str, String) {
    let errors = String::from("its errors");
    match factor {
        _ if is_idle(factor) => ("change", "nothing".into()),
        ..=0.005 => ("remove", "nearly all of its errors".into()),
        0.495..0.505 => ("halve", errors),
        ..1.0 => ("remove", format!("{:.0}% of its errors", 100.0 * (1.0 - factor))),
        ..1.95 => ("add", format!("{:.0}% to its errors", 100.0 * (factor - 1.0))),
        ..2.05 => ("double", errors),
        2.95..3.05 => ("triple", errors),
        _ => ("raise", format!("its errors {}-fold", amount(round_significant(factor, 2)))),
    }
}

fn sentence(subject: &str, is_plural: bool, factor: f64) -> String {
    let (verb, rest) = effect(factor);
    format!("{subject} {verb}{} {rest}.", if is_plural { "" } else { "s" })
}

pub fn of_cause(path: RunPath, detail: &StepDetail, cause: Cause) -> String {
    let strategy = &path.chain.strategy;
    let history = path.scenario.assumptions.update(strategy.update).history(detail.held);
    let subject = match cause {
        Cause::Prompt => format!("A {} prompt", strategy.prompt.word()),
        Cause::Inference => match detail.inference {
            Inference::Direct => "Acting at once",
            Inference::React | Inference::Mixed => "Reasoning first",
            Inference::Composed => "Deciding in several calls",
            Inference::Thinking => "Reasoning at length",
        }
        .into(),
        Cause::Tools => plural(detail.tools.into(), "tool"),
        Cause::History => format!("Reading {} tokens of history", amount(history)),
        Cause::LostDetail => format!("Forgetting {} tokens", amount(detail.held - history)),
        Cause::FineTuning => "Fine-tuning".into(),
        Cause::Review => "A lead's review".into(),
        Cause::Update => "Cutting the history".into(),
        Cause::Partition if strategy.partition == Partition::Agents => "Working in a team".into(),
        Cause::Partition => "Following a graph".into(),
        Cause::Collaboration => "Negotiating".into(),
        Cause::Measured => "Taking out what your measurement already includes".into(),
        Cause::Model => format!("The model {}", detail.model),
    };
    sentence(&subject, cause == Cause::Tools && detail.tools != 1, detail.factor(cause))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_factor_reads_as_what_it_does() {
        let cases = [
            (1.975, "40 tools double its errors."),
            (1.38, "40 tools add 38% to its errors."),
            (0.7, "40 tools remove 30% of its errors."),
            (0.5, "40 tools halve its errors."),
            (4.725, "40 tools raise its errors 4.7-fold."),
            (1.004, "40 tools change nothing."),
            (0.001, "40 tools remove nearly all of its errors."),
        ];
        for (factor, wanted) in cases {
            assert_eq!(sentence("40 tools", true, factor), wanted);
        }
        assert_eq!(sentence("Fine-tuning", false, 3.0), "Fine-tuning triples its errors.");
    }
}
