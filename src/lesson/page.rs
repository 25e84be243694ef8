//! The pages of a lesson: predict, reveal, try, keep.

use serde_spanned::Spanned;

use super::changes::unlisted;
use super::condition::{Condition, Quantity, Subject};
use super::file::{
    CaseTable, ChoiceTable, LessonFile, LessonKind, LessonPane, PageKeys, PageOrder, PredictTable, RevealTable,
    SpannedText, TryTable, parse_each, parse_optional,
};
use super::real_case::RealCase;
use super::redaction::contains_number;
use super::scene::{Evaluated, START, Scenes};
use super::table::Table;
use super::template::Template;
use crate::analysis::evaluate::requirement::parse_amount;
use crate::analysis::experiments;
use crate::analysis::lever::Lever;
use crate::base::{Error, Result, SourceText};
use crate::engine::Figure;
use crate::scenario::Change;

/// A choice is picked with one digit.
const MAX_CHOICES: usize = 9;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    Predict,
    #[default]
    Reveal,
    Try,
    Keep,
}

impl Phase {
    pub fn word(self) -> &'static str {
        match self {
            Self::Predict => "Predict",
            Self::Reveal => "Reveal",
            Self::Try => "Try",
            Self::Keep => "Keep",
        }
    }

    /// How such a page is written in a lesson file.
    fn notation(self) -> &'static str {
        match self {
            Self::Predict => "[predict]",
            Self::Reveal => "[[reveal]]",
            Self::Try => "[[try]]",
            Self::Keep => "keep = \"…\" at the top",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Page {
    pub phase: Phase,
    pub text: String,
    /// The scene that the board is set to; without one it stays as it is.
    pub scene: Option<usize>,
    /// The pane to highlight.
    pub focus: LessonPane,
    /// The lever or the move whose experiments are shown. Without one, they follow the selected lever.
    pub experiments: Option<experiments::Subject>,
    /// Whether simulated requests start to flow through the chain when the page opens.
    pub starts_flow: bool,
    /// What is shown in place of the board.
    pub table: Option<Table>,
    /// The levers that the learner may move: the page's own, or else the lesson's.
    pub levers: Vec<Lever>,
    /// For a prediction, the scene that answers it.
    pub answer: Option<usize>,
    /// For a prediction with choices, each one's text and whether it is the true one.
    pub choices: Vec<(String, bool)>,
    /// For both pages of a real case, what was measured.
    pub measurement: Option<RealCase>,
    /// For a try, the conditions that finish it.
    pub until: Vec<Condition>,
    /// For a try, what is said when it is finished.
    pub done: String,
    pub hints: Vec<String>,
    /// For a try, a scene that finishes it.
    pub solution: Option<usize>,
    /// The text before its placeholders were filled in, for errors to point at.
    pub(super) raw: SpannedText,
    /// The scene on the board when the page opens, assuming that each earlier try ended at its `solution`.
    pub opens_on: usize,
    /// For a prediction that lists its `changes`, the other ways in which its answer differs.
    pub(super) unlisted_changes: Option<Vec<Change>>,
    pub(super) templates: PageTemplates,
}

/// What a page's texts are filled in from.
#[derive(Clone, Debug, Default)]
pub(super) struct PageTemplates {
    pub text: Template,
    pub choices: Vec<Template>,
    done: Template,
    hints: Vec<Template>,
}

impl Page {
    /// The page with its texts filled in from the learner's board, which they may quote.
    pub fn on_board(&self, scenes: &Scenes, board: Evaluated) -> Self {
        let mut page = self.clone();
        // No lever moves during a question, and the board's figures may still be those of the page before.
        if self.phase != Phase::Predict {
            page.text = self.templates.text.fill(scenes, board);
            page.done = self.templates.done.fill(scenes, board);
            page.hints = self.templates.hints.iter().map(|hint| hint.fill(scenes, board)).collect();
        }
        page
    }

    fn quotes(&self, figure: Figure, scene: usize) -> bool {
        let is_match = |quoted: &Quantity| {
            quoted.scene.unwrap_or(self.opens_on) == scene && quoted.subject == Subject::Figure(figure)
        };
        self.templates.text.quoted().iter().any(is_match)
    }

    /// The scene that the page leaves on the board for the next one.
    fn final_scene(&self) -> usize {
        self.solution.or(self.answer).unwrap_or(self.opens_on)
    }
}

/// A page as the file has it. A case makes two.
enum WrittenPage<'a> {
    Predict(&'a Spanned<PredictTable>),
    Reveal(&'a RevealTable),
    Case(&'a Spanned<CaseTable>),
    Try(&'a Spanned<TryTable>),
}

fn in_playing_order(file: &LessonFile) -> Vec<WrittenPage<'_>> {
    let mut pages: Vec<_> = file.predict.iter().map(WrittenPage::Predict).collect();
    pages.extend(file.reveals.iter().map(WrittenPage::Reveal));
    pages.extend(file.cases.iter().map(WrittenPage::Case));
    pages.extend(file.tries.iter().map(WrittenPage::Try));
    if file.order == PageOrder::Written {
        pages.sort_by_key(|page| match page {
            WrittenPage::Predict(table) => table.span().start,
            WrittenPage::Reveal(table) => table.page().text.span.start,
            WrittenPage::Case(table) => table.span().start,
            WrittenPage::Try(table) => table.span().start,
        });
    }
    pages
}

pub(super) fn read_all(file: &LessonFile, source: &SourceText, figure: Figure, scenes: &Scenes) -> Result<Vec<Page>> {
    let reader =
        PageReader { source, scenes, focus: file.pane, levers: read_levers(&file.levers, source, scenes, START)? };
    let mut pages: Vec<Page> = Vec::new();
    let board_after = |pages: &[Page]| pages.last().map_or(START, Page::final_scene);
    for written in in_playing_order(file) {
        let before = board_after(&pages);
        match written {
            WrittenPage::Predict(table) => {
                let page = reader.predict_page(table.get_ref(), figure);
                let mut page = page.map_err(|error| source.blame(error, Some(table.span())))?;
                // A question is asked of its own scene, whatever the pages before it left on the board.
                page.scene = Some(page.opens_on);
                pages.push(page);
            }
            WrittenPage::Reveal(table) => {
                let mut page = reader.reveal_page(table, before)?;
                // The page after the question shows the answer, unless it names a scene of its own.
                page.scene = page.scene.or(pages.last().and_then(|before| before.answer));
                pages.push(page);
            }
            WrittenPage::Case(table) => {
                let pair = reader.case_pages(table.get_ref(), figure);
                pages.extend(pair.map_err(|error| source.blame(error, Some(table.span())))?);
            }
            WrittenPage::Try(table) => {
                let page = reader.try_page(table.get_ref(), before);
                pages.push(page.map_err(|error| source.blame(error, Some(table.span())))?);
            }
        }
    }
    if let Some(raw) = &file.keep {
        let mut page = reader.text_only_page(raw, Phase::Keep, board_after(&pages))?;
        if let Some(before) = pages.iter().rfind(|before| before.focus != LessonPane::Experiments) {
            page.focus = before.focus;
            page.levers = before.levers.clone();
        }
        pages.push(page);
    }
    check_complete(file.kind, &pages)?;
    let mut from_question = pages.iter().skip_while(|page| page.answer.is_none() || page.measurement.is_some());
    if let Some(table) = &file.predict
        && from_question.nth(1).is_none_or(|next| next.phase != Phase::Reveal)
    {
        let help = if file.reveals.is_empty() { "add [[reveal]]" } else { "put a [[reveal]] straight after it" };
        let error = Error::new("this question is never answered").help(help);
        return Err(source.blame(error, Some(table.span())));
    }
    pages[0].scene.get_or_insert(START);
    Ok(pages)
}

/// Each kind of lesson needs certain pages, and a question always needs its answer revealed.
fn check_complete(kind: LessonKind, pages: &[Page]) -> Result<()> {
    let has = |phase| pages.iter().any(|page| page.phase == phase);
    let needed: &[Phase] = match kind {
        LessonKind::Lesson => &[Phase::Predict, Phase::Reveal, Phase::Keep],
        LessonKind::Challenge if has(Phase::Predict) => &[Phase::Try, Phase::Reveal],
        LessonKind::Challenge => &[Phase::Try],
        LessonKind::Tour | LessonKind::Game => &[Phase::Reveal],
    };
    let Some(missing) = needed.iter().find(|phase| !has(**phase)) else { return Ok(()) };
    let error = Error::new(format!("this {} has nothing to {}", kind.word(), missing.word().to_lowercase()));
    Err(error.help(format!("add {}", missing.notation())))
}

/// A step or a branch is looked up in the scene `shown`, or else in the start.
fn read_levers(names: &[SpannedText], source: &SourceText, scenes: &Scenes, shown: usize) -> Result<Vec<Lever>> {
    let lever_in = |scene: usize, name: &str| Lever::parse(name, &scenes[scene].scenario);
    parse_each(names, source, |name| lever_in(shown, name).or_else(|_| lever_in(START, name)))
}

struct PageReader<'a> {
    source: &'a SourceText,
    scenes: &'a Scenes,
    /// The default for a page that names no pane.
    focus: LessonPane,
    /// The default for a page that names no levers.
    levers: Vec<Lever>,
}

impl PageReader<'_> {
    /// Parses a text as a template, and fills it in with the scene `shown` on the board.
    fn parse_and_fill(&self, raw: &SpannedText, shown: usize) -> Result<(Template, String)> {
        let board = self.scenes[shown].evaluated();
        let template = Template::parse(raw, self.scenes, board, self.source)?;
        let text = template.fill(self.scenes, board);
        Ok((template, text))
    }

    fn text_only_page(&self, raw: &SpannedText, phase: Phase, opens_on: usize) -> Result<Page> {
        let (template, text) = self.parse_and_fill(raw, opens_on)?;
        let templates = PageTemplates { text: template, ..PageTemplates::default() };
        Ok(Page { phase, text, raw: raw.clone(), opens_on, templates, ..Page::default() })
    }

    fn scene(&self, name: &Option<SpannedText>) -> Result<Option<usize>> {
        parse_optional(name, self.source, |name| self.scenes.find(name))
    }

    fn conditions(&self, list: &[SpannedText], answer: usize, shown: usize) -> Result<Vec<Condition>> {
        parse_each(list, self.source, |text| Condition::parse(text, self.scenes, answer, shown))
    }

    /// `before` is the scene that is on the board unless the page names its own.
    fn page(&self, table: &PageKeys, phase: Phase, before: usize) -> Result<Page> {
        let scene = self.scene(&table.scene)?;
        let own_levers = read_levers(&table.levers, self.source, self.scenes, scene.unwrap_or(START))?;
        let experiments = parse_optional(&table.experiments, self.source, experiments::Subject::parse_tested)?;
        let usual_focus = if experiments.is_some() { LessonPane::Experiments } else { self.focus };
        let shown = scene.unwrap_or(before);
        Ok(Page {
            scene,
            focus: table.pane.unwrap_or(usual_focus),
            experiments,
            levers: if own_levers.is_empty() { self.levers.clone() } else { own_levers },
            ..self.text_only_page(&table.text, phase, shown)?
        })
    }

    fn reveal_page(&self, reveal: &RevealTable, before: usize) -> Result<Page> {
        let page = self.page(&reveal.page(), Phase::Reveal, before)?;
        let fill = |raw: &SpannedText| self.parse_and_fill(raw, page.opens_on).map(|(_, text)| text);
        let table = reveal.table.as_ref().map(|written| Table::read(written, self.source, fill)).transpose()?;
        Ok(Page { starts_flow: reveal.flow, table, ..page })
    }

    fn predict_page(&self, table: &PredictTable, figure: Figure) -> Result<Page> {
        let mut page = self.page(&table.page(), Phase::Predict, START)?;
        let shown = page.opens_on;
        let answer = self.scene(&table.answer)?.unwrap_or(START);
        if page.quotes(figure, answer) {
            let error = Error::new("the question gives its answer away").help("quote that figure in [[reveal]]");
            return Err(self.source.blame(error, Some(page.raw.span)));
        }
        let mut choices = Vec::new();
        for choice in &table.choices {
            let is_true = self.is_true(choice, answer)?;
            let (template, text) = self.parse_and_fill(&choice.text, shown)?;
            page.templates.choices.push(template);
            choices.push((text, is_true));
        }
        let true_choices = choices.iter().filter(|(_, is_true)| *is_true).count();
        if !choices.is_empty() && (true_choices != 1 || choices.len() > MAX_CHOICES) {
            let error = Error::new(format!("{true_choices} of these {} choices are true", choices.len()));
            return Err(error.help("give up to nine, and exactly one whose `when` holds"));
        }
        if let Some(listed) = &table.changes {
            let differences =
                unlisted(listed, self.source, &self.scenes[shown].scenario, &self.scenes[answer].scenario);
            page.unlisted_changes = Some(differences?);
        }
        Ok(Page { answer: Some(answer), choices, ..page })
    }

    /// A real case's question, and the page that reveals it.
    fn case_pages(&self, table: &CaseTable, default_figure: Figure) -> Result<[Page; 2]> {
        let figure = parse_optional(&table.figure, self.source, Figure::parse)?.unwrap_or(default_figure);
        let mut question = self.predict_page(&table.question(), figure)?;
        let case = RealCase {
            figure,
            value: table.measured.parse(self.source, |text| parse_amount(figure, text))?,
            credit: table.credit.text.clone(),
            textbook: question.final_scene(),
            calibrated: table.calibrated.parse(self.source, |name| self.scenes.find(name))?,
        };
        let states_result = figure.is_share() && contains_number(&question.raw.text, &case.text());
        if states_result || question.quotes(figure, case.calibrated) {
            let error = Error::new("the question gives its answer away").help("say that in `reveal`");
            return Err(self.source.blame(error, Some(question.raw.span)));
        }
        let mut reveal = self.text_only_page(&table.reveal, Phase::Reveal, case.calibrated)?;
        for page in [&mut question, &mut reveal] {
            page.scene = Some(page.opens_on);
            page.measurement = Some(case.clone());
        }
        Ok([question, reveal])
    }

    /// A choice without `when` is false.
    fn is_true(&self, table: &ChoiceTable, answer: usize) -> Result<bool> {
        let conditions = self.conditions(&table.when, answer, START)?;
        let start = self.scenes.start().evaluated();
        Ok(!conditions.is_empty() && conditions.iter().all(|condition| condition.holds(self.scenes, start)))
    }

    fn try_page(&self, table: &TryTable, before: usize) -> Result<Page> {
        let shown = self.scene(&table.page().scene)?.unwrap_or(START);
        let until = self.conditions(&table.until, START, shown)?;
        if until.is_empty() {
            return Err(Error::new("nothing says when this is done").help("add until = [\"success >= 90%\"]"));
        }
        let mut page = self.page(&table.page(), Phase::Try, before)?;
        if page.levers.is_empty() {
            return Err(Error::new("there is something to try, and no lever to move").help("add levers = [\"KEY\"]"));
        }
        let solution = table.solution.parse(self.source, |name| self.scenes.find(name))?;
        let (template, done) = self.parse_and_fill(&table.done, solution)?;
        page.templates.done = template;
        for hint in &table.hints {
            let (template, text) = self.parse_and_fill(hint, page.opens_on)?;
            page.templates.hints.push(template);
            page.hints.push(text);
        }
        Ok(Page { until, done, solution: Some(solution), starts_flow: table.flow, ..page })
    }
}
