use std::sync::{Arc, LazyLock};

use clap::ValueEnum;
use clap::builder::PossibleValue;

use super::common::{Destination, Layers, PerMonthFlag, RankingFlag, Status, print};
use super::look::Look;
use crate::analysis::experiments::Subject;
use crate::base::work::finish;
use crate::base::{Error, Result};
use crate::measure::input::extension::FileKind;
use crate::terminal::files::lessons::open_lesson;
use crate::terminal::threads;
use crate::ui::app::App;
use crate::ui::export;
use crate::ui::files::EXPORTS;
use crate::ui::pane::{PANES, Pane};
use crate::ui::widgets::theme::Theme;

impl ValueEnum for FileKind {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Markdown, Self::Mermaid, Self::Svg, Self::Scenario, Self::Html]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (_, name, about) = EXPORTS.into_iter().find(|(kind, ..)| kind == self)?;
        let alias = (*self == Self::Markdown).then_some("md");
        Some(PossibleValue::new(name).help(about).aliases(alias))
    }
}

impl ValueEnum for Pane {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<[Pane; PANES.len()]> = LazyLock::new(|| PANES.map(|(pane, ..)| pane));
        &*ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (_, name, about) = PANES.into_iter().find(|(pane, ..)| pane == self)?;
        Some(PossibleValue::new(name).help(about))
    }
}

/// Write the board as a report, a page to forward, a diagram, a picture or a full scenario
#[derive(clap::Args)]
#[command(after_help = "Examples:
  agentboard export support-desk control-flow > report.md
  agentboard export support-desk react --per-month 50000 --out page.html
  agentboard export invoice-intake --format mermaid
  agentboard export tool-sprawl collaborative --format svg --theme light --out board.svg
  agentboard export ten-agents --pane curve --out curve.svg
  agentboard export support-desk react --pane experiments --lever agents --out team.svg
  agentboard export --lesson compounding --page 2 --out reveal.svg")]
pub struct ExportArgs {
    #[command(flatten)]
    layers: Layers,
    /// What to write; by default what the name of --out says, or else Markdown
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<FileKind>,
    /// Draw only this pane, as SVG
    #[arg(long, value_enum, ignore_case = true)]
    pane: Option<Pane>,
    /// Draw the experiments on this lever or move, as SVG
    #[arg(long, conflicts_with = "lesson")]
    lever: Option<String>,
    /// Draw a page of this lesson, built in or a file, as SVG
    #[arg(long, conflicts_with_all = ["pane", "layers", "set"])]
    lesson: Option<String>,
    /// The lesson's page, counted from 1; by default the first
    #[arg(long, value_name = "NUMBER", requires = "lesson", conflicts_with_all = ["pane", "layers", "set"])]
    page: Option<usize>,
    /// For SVG: large digits, heavy lines, high contrast
    #[arg(long)]
    present: bool,
    #[command(flatten)]
    ranking: RankingFlag,
    #[command(flatten)]
    per_month_flag: PerMonthFlag,
    #[command(flatten)]
    destination: Destination,
}

impl ExportArgs {
    pub fn run(self, look: &Look, present: bool) -> Result<Status> {
        let named = self.destination.out.as_ref().and_then(|path| FileKind::of_name(&path.to_string_lossy()));
        let is_picture = self.pane.is_some() || self.lever.is_some() || self.lesson.is_some();
        let kind = self.format.or(named).unwrap_or(if is_picture { FileKind::Svg } else { FileKind::Markdown });
        if is_picture && kind != FileKind::Svg {
            return Err(Error::new("a pane or a lesson's page can only be written as SVG")
                .help("leave out --format, and give --out a name that ends in .svg"));
        }
        let subject = self.lever.as_deref().map(Subject::parse_tested).transpose()?;
        let pane = self.pane.or(subject.is_some().then_some(Pane::Experiments));
        if subject.is_some() && pane != Some(Pane::Experiments) {
            return Err(Error::new("only the experiments are drawn for a lever").help("leave out --pane, or --lever"));
        }
        let per_month = self.per_month_flag.per_month;
        if per_month.is_some() && kind != FileKind::Html {
            return Err(
                Error::new("only the page has a month's cost").help("add --format html, or leave out --per-month")
            );
        }
        self.destination.check_for(kind)?;
        let (recipe, compiled) = self.layers.open()?;
        if kind == FileKind::Html {
            let work = threads::in_long_steps();
            return self.write(&finish(export::one_page::html(&compiled, self.ranking.by()?, per_month, &work)));
        }
        let mut app = finish(App::open(recipe))?;
        app.is_presenting = present || self.present;
        app.rank_by = self.ranking.by()?;
        if let Some(subject) = &subject {
            app = app.showing_experiments(subject);
        }
        if let Some(pane) = pane {
            app = app.showing_pane(pane);
        }
        if let Some(name) = &self.lesson {
            let lesson = open_lesson(name)?;
            let pages = lesson.pages.len();
            let page = self.page.unwrap_or(1);
            if !(1..=pages).contains(&page) {
                return Err(Error::new(format!("this lesson has no page {page}"))
                    .help(format!("give --page a number from 1 to {pages}")));
            }
            app = app.showing_page(Arc::new(lesson), page - 1);
        }
        // A file looks the same whatever terminal it was made in.
        let theme = Theme { palette: look.theme.unwrap_or_default(), ..Theme::default() };
        let text = finish(export::text(app, kind, theme, &threads::in_long_steps()));
        self.write(&text)
    }

    fn write(&self, text: &str) -> Result<Status> {
        if self.destination.out.is_some() { self.destination.write(text).map(|()| Status::Done) } else { print(text) }
    }
}
