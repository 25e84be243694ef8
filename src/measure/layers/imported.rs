//! Traces as a layer: the scenario that `import` would write.

use super::read::Loaded;
use crate::base::text::{clean, listed, plural};
use crate::base::{Result, SourceText};
use crate::measure::import::{Import, ImportOptions, JudgedRuns, Reading, Scored, Scoring};
use crate::measure::input::open::{FileStore, Opened};
use crate::measure::note::Note;
use crate::measure::traces::{TraceOptions, TraceReader};
use crate::scenario::Layer;

#[derive(Clone, Debug)]
pub struct ImportedLayer {
    /// What takes the place of the layer under `--textbook`.
    pub textbook: Layer,
}

fn note_on_accuracy(import: &Import) -> String {
    match &import.reading.scored {
        Scored::ByScore(rule) => format!("Accuracy is from the score `{}`.", rule.name),
        _ if import.reading.scores.is_empty() => "They hold no score, so accuracies are placeholders.".into(),
        _ => {
            let names = listed(import.reading.scores.iter().map(|score| score.name.as_str()));
            format!("Accuracies are placeholders until you choose a score: {names}.")
        }
    }
}

/// One short paragraph, since it must fit under the board. `import` tells the rest.
fn note(import: &Import) -> Note {
    let Import { found, reading: Reading { agents, spans, .. } } = import;
    let (runs, steps) = (plural(found.totals.traces, "run"), plural(found.steps.len() as u64, "step"));
    let mut sentences = vec![format!("{runs}, imported as {steps}.")];
    if let [kept, others @ ..] = &agents[..]
        && !others.is_empty()
    {
        let others = plural(others.len() as u64, "other agent");
        sentences.push(format!("They are those of `{}`, which leaves out {others}.", kept.name));
    }
    sentences.push(note_on_accuracy(import));
    let poor: Vec<_> = found.fit.rows().into_iter().filter(|(_, row)| row.is_poor).map(|(name, _)| name).collect();
    if !poor.is_empty() {
        sentences.push(format!("The fit is poor for {}.", poor.join(", ")));
    }
    if found.totals.input_tokens.is_none() {
        sentences.push("No call states its tokens, so costs are defaults.".into());
    }
    if spans.skipped > 0 {
        sentences.push(format!("{} could not be used.", plural(spans.skipped, "span")));
    }
    sentences.push("`agentboard import` tells more, and has more choices.".into());
    let text = clean(&sentences.join(" "));
    if spans.skipped > 0 || agents.len() > 1 { Note::lost_data(text) } else { Note::remark(text) }
}

pub fn load_file(file: &Opened, store: &dyn FileStore) -> Result<Loaded> {
    load(&file.name, store, |reader| reader.add_file(file))
}

pub fn load_folder(name: &str, store: &dyn FileStore) -> Result<Loaded> {
    load(name, store, |reader| reader.add(name))
}

fn load(name: &str, store: &dyn FileStore, add: impl Fn(&mut TraceReader) -> Result<()>) -> Result<Loaded> {
    let options = TraceOptions::default();
    let mut reader = TraceReader::new(&options, store);
    add(&mut reader)?;
    let runs = JudgedRuns::of(&[name.into()], reader.finish()?, &Scoring::PlainScore)?;
    let layer_of = |import: &Import| Layer::parse(SourceText::new(name, import.file()));
    let import = runs.import(ImportOptions::default())?;
    let textbook = layer_of(&runs.import(ImportOptions { is_textbook: true })?)?;
    Ok(Loaded {
        notes: vec![note(&import)],
        imported: Some(Box::new(ImportedLayer { textbook })),
        runs: Some(runs.runs.into()),
        ..Loaded::of_data(layer_of(&import)?)
    })
}
