use std::sync::Arc;

use serde_json::json;

use super::board::{has_terminal, open};
use super::common::{FormatFlag, Status, Suggestions, print, print_note, warn};
use super::look::Look;
use crate::base::document::{OutputFormat, Printout, TextTable};
use crate::base::text::plural;
use crate::base::work::finish;
use crate::base::{Error, Result};
use crate::lesson::game::{self, Balance, Seed};
use crate::lesson::{Agenda, Heading, LessonKind, LessonOrAgenda, Progress, catalog, handout};
use crate::terminal::files::layers::open_recipe;
use crate::terminal::files::lessons::{open_lesson, open_material};
use crate::terminal::files::progress;
use crate::terminal::threads;
use crate::ui::action::{Action, CourseAction};
use crate::ui::app::DEFAULT_LAYERS;
use crate::ui::export::handout::html;

/// Play lessons and challenges on the board
#[derive(clap::Args)]
#[command(after_help = "Examples:
  agentboard learn
  agentboard learn on-call --seed kettle
  agentboard learn compounding --present
  agentboard learn my-agenda.toml
  agentboard learn --check
  agentboard learn --handout --answers > workshop.md
  agentboard learn workshop --handout --format html > handout.html

The exit status of --check is 1 if a claim is false, or if the game does not reward measuring first.")]
pub struct LearnArgs {
    /// A built-in lesson, `workshop` for the 90-minute path, a lesson file, an agenda file or a folder; by default all
    /// of the built-in lessons
    #[arg(value_name = "LESSON", value_parser = Suggestions(catalog::names), hide_possible_values = true)]
    lesson: Option<String>,
    /// List the lessons, and which are done
    #[arg(long, group = "instead")]
    list: bool,
    /// Verify each claim, and that each try can be done
    #[arg(long, group = "instead")]
    check: bool,
    /// Print the workshop as Markdown, or with --format html as a page to print
    #[arg(long, group = "instead")]
    handout: bool,
    /// Put the answers in the handout
    #[arg(long, requires = "handout")]
    answers: bool,
    /// Forget which lessons are done, the best scores and the game
    #[arg(long, group = "instead", conflicts_with = "lesson")]
    reset: bool,
    /// The word that draws the hidden world of on-call; everyone who gives the same word plays the same game
    #[arg(long, value_name = "WORD", conflicts_with = "instead")]
    seed: Option<String>,
    /// For a projector: large digits, heavy lines, high contrast, and several guesses at once
    #[arg(long)]
    present: bool,
    /// How to print the result; html is for the handout
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    format: LearnFormat,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum LearnFormat {
    #[default]
    Table,
    Json,
    Csv,
    #[value(alias = "md")]
    Markdown,
    Html,
}

impl LearnArgs {
    /// How to print a table.
    fn output(&self) -> Result<FormatFlag> {
        let format = match self.format {
            LearnFormat::Table => OutputFormat::Table,
            LearnFormat::Json => OutputFormat::Json,
            LearnFormat::Csv => OutputFormat::Csv,
            LearnFormat::Markdown => OutputFormat::Markdown,
            LearnFormat::Html => {
                return Err(Error::new("only the handout is HTML").help("use --handout, or leave --format out"));
            }
        };
        Ok(FormatFlag { format })
    }

    fn handout(&self) -> Result<Status> {
        match self.format {
            LearnFormat::Table | LearnFormat::Markdown => print(&handout::markdown(&self.agenda()?, self.answers)),
            LearnFormat::Html => print(&finish(html(&self.agenda()?, self.answers, &threads::in_long_steps()))),
            LearnFormat::Json | LearnFormat::Csv => Err(Error::new("the handout is Markdown or HTML")
                .help("leave --format out, or use --format html; --list gives the lessons as data")),
        }
    }

    fn agenda(&self) -> Result<Agenda> {
        if let Some(name) = &self.lesson {
            return open_material(name).map(LessonOrAgenda::into_agenda);
        }
        let lessons = catalog::names().into_iter().map(|name| open_lesson(name).map(Arc::new));
        lessons.collect::<Result<_>>().map(Agenda::of)
    }

    /// The game's word, if one was given.
    fn seed(&self, material: Option<&LessonOrAgenda>) -> Result<Option<Seed>> {
        let Some(word) = &self.seed else { return Ok(None) };
        let lessons = match material {
            Some(LessonOrAgenda::Lesson(lesson)) => vec![lesson.heading.clone()],
            Some(LessonOrAgenda::Agenda(agenda)) => agenda.headings(),
            None => catalog::headings(),
        };
        if lessons.iter().all(|lesson| lesson.kind != LessonKind::Game) {
            return Err(Error::new("--seed is for the game, which is not among these lessons")
                .help(format!("use `agentboard learn {} --seed WORD`", game::NAME)));
        }
        Seed::parse(word).map(Some)
    }

    pub fn run(self, look: &Look, present: bool) -> Result<Status> {
        if self.reset {
            let fresh = Progress { welcomed: true, ..Progress::default() };
            progress::path().iter().filter(|path| path.exists()).try_for_each(|path| progress::store(&fresh, path))?;
            print_note("progress is reset");
            return Ok(Status::Done);
        }
        if self.handout {
            return self.handout();
        }
        let output = self.output()?;
        if self.check {
            return self.check();
        }
        let material = self.lesson.as_deref().map(open_material).transpose()?;
        let seed = self.seed(material.as_ref())?;
        if !self.list && has_terminal() && output.format == Default::default() {
            let first = match &material {
                Some(LessonOrAgenda::Lesson(lesson)) => CourseAction::Start(Arc::clone(lesson)),
                Some(LessonOrAgenda::Agenda(agenda)) => CourseAction::Follow(Arc::new(agenda.clone())),
                None => CourseAction::PickLesson,
            };
            let first = seed.map(CourseAction::OfferWord).into_iter().chain([first]).map(Action::Course).collect();
            let recipe = open_recipe(&DEFAULT_LAYERS, &[])?;
            if let Some(status) = open(recipe, look, present || self.present, first) {
                return status;
            }
        }
        match material.map(LessonOrAgenda::into_agenda) {
            Some(agenda) if !self.list => {
                print_note("there is no terminal to play in, so here is the handout");
                print(&handout::markdown(&agenda, false))
            }
            Some(agenda) => self.list(&agenda.headings()),
            None => self.list(&catalog::headings()),
        }
    }

    fn list(&self, headings: &[Heading]) -> Result<Status> {
        let progress = progress::path().as_deref().map(progress::load).unwrap_or_default();
        let time = if self.lesson.is_some() { ">time" } else { ">90-minute path" };
        let mut table = TextTable::new(["name", "kind", "title", time, "done"]);
        let mut rows = Vec::new();
        for Heading { name, kind, title, minutes, .. } in headings {
            let done = progress.done.contains(name);
            rows.push(json!({"name": name, "kind": kind.word(), "title": title, "minutes": minutes, "done": done}));
            table.row([
                name.as_str(),
                kind.word(),
                title,
                &minutes.map_or(String::new(), |minutes| format!("{minutes} min")),
                if done { "yes" } else { "" },
            ]);
        }
        self.output()?.print(&Printout::new(rows.into()).table(table))
    }

    fn check(&self) -> Result<Status> {
        let mut table = TextTable::new(["lesson", ">claims", ">tries", "result"]);
        let mut rows = Vec::new();
        let mut is_sound = true;
        let mut game_tables = Vec::new();
        for lesson in self.agenda()?.lessons {
            let name = &lesson.heading.name;
            let is_game = lesson.heading.kind == LessonKind::Game;
            let balance = is_game.then(|| finish(Balance::measure(&threads::in_long_steps())));
            let mut faults: Vec<String> = lesson.faults().iter().map(ToString::to_string).collect();
            faults.extend(balance.iter().flat_map(Balance::faults));
            let mut warnings = lesson.warnings();
            warnings.extend(finish(lesson.par_warnings(&threads::in_long_steps())));
            let tries = lesson.pages.iter().filter(|page| page.solution.is_some()).count();
            for fault in &faults {
                print_note(format_args!("error: {fault}"));
            }
            for warning in &warnings {
                warn(warning);
            }
            is_sound &= faults.is_empty();
            let mut row = json!({
                "name": name,
                "claims": lesson.claims(),
                "tries": tries,
                "faults": faults.len(),
                "warnings": warnings.len(),
            });
            if let Some(balance) = balance {
                row["game"] = balance.json();
                game_tables.extend(balance.tables());
            }
            rows.push(row);
            let mut result = if faults.is_empty() { "ok".into() } else { plural(faults.len() as u64, "fault") };
            if !warnings.is_empty() {
                result += &format!(", {}", plural(warnings.len() as u64, "warning"));
            }
            table.row([name.clone(), lesson.claims().to_string(), tries.to_string(), result]);
        }
        let printout = Printout::new(rows.into()).table(table);
        self.output()?.print(&game_tables.into_iter().fold(printout, Printout::table))?;
        Ok(Status::done_if(is_sound))
    }
}
