//! What `evidence` prints, and the passage in which other reports cite the experiments.

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::picture::picture;
use super::{Citation, Prediction, StudyResult, Subject, TaskKind, TestedMove, pairs, studies, wording};
use crate::base::document::{Printout, TextTable, object};
use crate::base::text::join_list;
use crate::scenario::Key;

const WIDTH_OF_DETAILS: usize = 98;
const WIDTH_OF_LABELS: usize = 12;

#[derive(Serialize)]
struct MoveJson {
    #[serde(rename = "move")]
    name: &'static str,
    studies: Vec<StudyJson>,
    helped: usize,
    hurt: usize,
}

#[derive(Serialize)]
struct StudyJson {
    cite: &'static str,
    address: &'static str,
    pairs: usize,
    points: f64,
    /// Null unless the study measured it.
    cost_ratio: Option<f64>,
}

impl StudyJson {
    fn of(result: &StudyResult) -> Self {
        Self {
            cite: &result.study.cite,
            address: &result.study.address,
            pairs: result.pairs.len(),
            points: result.points,
            cost_ratio: result.measured_cost_ratio(),
        }
    }
}

/// The data of some moves. CSV has a row for each study of each.
fn data(moves: &[TestedMove]) -> Printout {
    let of_move = |tested: &TestedMove| {
        let results = tested.results();
        let studies = results.studies.iter().map(StudyJson::of).collect();
        json!(MoveJson { name: tested.name(), studies, helped: results.helped, hurt: results.hurt })
    };
    let mut rows = Vec::new();
    for tested in moves {
        for result in &tested.results().studies {
            let own_method = json!({"own_method": result.study.own_method});
            rows.push(object([json!({"move": tested.name()}), json!(StudyJson::of(result)), own_method]));
        }
    }
    Printout::new(moves.iter().map(of_move).collect()).csv_rows(rows.into())
}

/// The setting that a move leads to: "partition=agents".
fn setting(tested: TestedMove) -> String {
    let lever = tested.lever().leaf();
    match (tested, tested.settings()) {
        (TestedMove::MoreTools, _) => lever.into(),
        (TestedMove::MoreRounds, [before, _]) => format!("{lever}>{before}"),
        (_, [_, after]) => format!("{lever}={after}"),
    }
}

fn counts_table(moves: &[TestedMove]) -> TextTable {
    let mut table = TextTable::new(["move", "lever", ">studies", ">helped", ">hurt", "points", "cost (studies)"]);
    for &tested in moves {
        let results = tested.results();
        let counts = [results.studies.len(), results.helped, results.hurt].map(|count| count.to_string());
        let found = [wording::points_found(tested), wording::costs_found(tested).unwrap_or_default()];
        table.row([tested.name().into(), setting(tested)].into_iter().chain(counts).chain(found));
    }
    table
}

/// Every move, with its counts.
pub fn summary() -> Printout {
    data(&TestedMove::ALL)
        .heading(format!("What experiments found: {} pairs of runs in {} studies", pairs().len(), studies().len()))
        .table(counts_table(&TestedMove::ALL))
        .text(format!(
            "A study's result is the median of its pairs' changes in success, and the last two columns run from the \
             lowest result to the highest. Only measured costs are given. The evidence is thin, and published results flatter. {}",
            wording::MODEL_LABELLED
        ))
        .text("`agentboard evidence MOVE` shows each study, beside the model's prediction.")
}

/// The board that the predictions were made on.
pub struct Board<'a> {
    pub title: &'a str,
    /// Whose assumptions it has, such as "textbook".
    pub assumptions: &'a str,
    pub predictions: &'a [Prediction],
}

impl Board<'_> {
    fn prediction(&self, tested: TestedMove) -> Option<&Prediction> {
        self.predictions.iter().find(|prediction| prediction.tested == tested)
    }

    fn remark(&self, tested: TestedMove) -> String {
        let Some(prediction) = self.prediction(tested) else {
            return format!("The model has no row, since this move has nothing to act on in {}.", self.title);
        };
        let [before, after] = &prediction.settings;
        let lever = tested.lever().leaf();
        let team = if tested.needs_team() { " as a team" } else { "" };
        format!("The model's row is for {}{team}, with {lever} moved from {before} to {after}.", self.title)
    }
}

/// The picture of each of the subject's moves, and then the studies behind them.
pub fn pictures(subject: &Subject, board: &Board) -> Printout {
    let moves = subject.moves();
    let mut printout = data(&moves);
    for &tested in &moves {
        let prediction = board.prediction(tested);
        printout = printout
            .heading(wording::title(tested))
            .text(wording::line(tested))
            .texts(prediction.and_then(contradiction))
            .code("text", picture(tested, prediction, board.assumptions))
            .text(board.remark(tested));
    }
    printout = printout.texts(untested(subject));
    if moves.is_empty() {
        return printout.text("`agentboard ab` can test it on your own runs.");
    }
    printout = printout.text(format!(
        "A pair is two runs with the lever moved between them. What a lever does depends on the task and the model, \
         and published results flatter. {}",
        wording::MODEL_LABELLED
    ));
    for tested in moves {
        let mut results: Vec<&StudyResult> = tested.results().studies.iter().collect();
        // As in the picture, agents' tasks come first.
        results.sort_by_key(|result| result.pairs.iter().all(|pair| pair.kind == TaskKind::Question));
        let details: Vec<String> = results.into_iter().map(details).collect();
        printout =
            printout.heading(format!("{}: the studies", wording::title(tested))).code("text", details.join("\n\n"));
    }
    printout
}

/// Where the board goes against the studies, and what to try.
fn contradiction(prediction: &Prediction) -> Option<String> {
    let offer = if prediction.is_textbook { " Add the layer `calibrated`." } else { "" };
    Some(wording::contradiction(prediction)? + offer)
}

/// What nobody has tested of the subject.
pub fn untested(subject: &Subject) -> Option<String> {
    let citations: Vec<Citation> = match subject {
        Subject::Move(_) => Vec::new(),
        Subject::Untested(lever, setting) => vec![Citation::Untested(lever, setting.clone())],
        Subject::Lever(lever) if subject.moves().is_empty() => {
            vec![Citation::Untested(lever, Key::from(*lever).default_value())]
        }
        Subject::Lever(lever) => {
            let start = Key::from(*lever).default_value();
            lever.kind.stops().iter().flat_map(|setting| Citation::of_change(lever, &start, setting)).collect()
        }
    };
    untested_among(&citations)
}

fn untested_among(citations: &[Citation]) -> Option<String> {
    let mut phrases = Vec::new();
    for citation in citations {
        if let Citation::Untested(lever, setting) = citation {
            let phrase = wording::untested_phrase(lever, setting);
            if !phrases.contains(&phrase) {
                phrases.push(phrase);
            }
        }
    }
    (!phrases.is_empty()).then(|| wording::none_tests(&join_list(phrases, "or")))
}

fn details(result: &StudyResult) -> String {
    let indent = " ".repeat(2 + WIDTH_OF_LABELS);
    let mut lines = vec![result.study.cite.clone()];
    for (label, text) in wording::details(result) {
        let first = format!("  {label:WIDTH_OF_LABELS$}");
        let options = textwrap::Options::new(WIDTH_OF_DETAILS)
            .word_splitter(textwrap::WordSplitter::NoHyphenation)
            .initial_indent(&first)
            .subsequent_indent(&indent);
        lines.push(textwrap::fill(&text, options));
    }
    lines.join("\n")
}

/// The counts of the moves that a report's designs make or undo. It is empty if they move no lever.
pub fn cited(citations: &[Citation]) -> Printout {
    let is_cited = |tested: &TestedMove| citations.iter().any(|citation| citation.tested() == Some(*tested));
    let moves: Vec<TestedMove> = TestedMove::ALL.into_iter().filter(is_cited).collect();
    let untested = untested_among(citations);
    if moves.is_empty() {
        return Printout::default().texts(untested);
    }
    let pointer = "`agentboard evidence MOVE` shows the studies.".to_owned();
    let notes: Vec<String> = untested.into_iter().chain([wording::MODEL_LABELLED.into(), pointer]).collect();
    Printout::default()
        .heading("What experiments found of the levers that these designs move")
        .table(counts_table(&moves))
        .text(notes.join(" "))
}

#[derive(Serialize)]
struct CitationJson {
    key: &'static str,
    /// Null for a setting that nobody has tested.
    #[serde(rename = "move")]
    name: Option<&'static str>,
    undone: bool,
    studies: usize,
    helped: usize,
    hurt: usize,
    sentence: String,
}

/// `{experiments: […]}`, for a design or a change in another report.
pub fn citations_json(citations: &[Citation]) -> Json {
    let of_citation = |citation: &Citation| {
        let results = citation.tested().map(TestedMove::results);
        CitationJson {
            key: citation.lever().key,
            name: citation.tested().map(TestedMove::name),
            undone: matches!(citation, Citation::Undone(_)),
            studies: results.map_or(0, |results| results.studies.len()),
            helped: results.map_or(0, |results| results.helped),
            hurt: results.map_or(0, |results| results.hurt),
            sentence: wording::citation(citation),
        }
    };
    json!({"experiments": citations.iter().map(of_citation).collect::<Vec<_>>()})
}
