//! An agenda: the lessons of one workshop, built in or a teacher's own, in the order in which they are played.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::file::SpannedText;
use super::scene::OpenFile;
use super::{Heading, Lesson, catalog, tolerant};
use crate::base::text::{clean, did_you_mean, normal};
use crate::base::work::Work;
use crate::base::{Error, Result, SourceText};
use crate::measure::input::open::{FileStore, LARGEST_TEXT};
use crate::scenario::layer::check_version;

const DEFAULT_TITLE: &str = "agentboard workshop";

/// The file that gives the order of a folder's lessons, if the folder has one.
const FOLDER_AGENDA: &str = "agenda.toml";

/// Top-level keys that tell a lesson file from a scenario file.
const LESSON_KEYS: [&str; 6] = ["title", "scenes", "predict", "reveal", "try", "keep"];

#[derive(Clone, Debug)]
pub struct Agenda {
    pub title: String,
    /// There is at least one, and no two have the same name.
    pub lessons: Vec<Arc<Lesson>>,
}

/// What the argument of `learn` names.
pub enum LessonOrAgenda {
    Lesson(Arc<Lesson>),
    Agenda(Agenda),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AgendaFile {
    #[serde(default, rename = "version")]
    _version: IgnoredAny,
    title: Option<SpannedText>,
    #[serde(default)]
    lessons: Vec<SpannedText>,
}

impl Agenda {
    pub fn of(lessons: Vec<Arc<Lesson>>) -> Self {
        Self { title: DEFAULT_TITLE.into(), lessons }
    }

    pub fn headings(&self) -> Vec<Heading> {
        self.lessons.iter().map(|lesson| lesson.heading.clone()).collect()
    }

    pub fn lesson(&self, name: &str) -> Option<&Arc<Lesson>> {
        self.lessons.iter().find(|lesson| lesson.heading.name == name)
    }
}

impl LessonOrAgenda {
    pub fn into_agenda(self) -> Agenda {
        match self {
            Self::Lesson(lesson) => Agenda::of(vec![lesson]),
            Self::Agenda(agenda) => agenda,
        }
    }
}

/// Opens lessons and agendas from a host's files.
pub struct LessonLoader<'a> {
    pub files: &'a dyn FileStore,
    /// Opens a scenario that a lesson names as a layer, given its full path.
    pub open_layer: OpenFile<'a>,
    pub work: &'a Work,
}

impl LessonLoader<'_> {
    /// Opens a built-in lesson or agenda by its name, or else a lesson file, an agenda file or a folder.
    pub async fn open(&self, name: &str) -> Result<LessonOrAgenda> {
        if let Some(built_in) = catalog::find(name) {
            return Ok(LessonOrAgenda::Lesson(Arc::new(catalog::open(built_in, self.work).await?)));
        }
        let path = Path::new(name);
        if self.files.is_folder(path) {
            return self.folder(path).await.map(LessonOrAgenda::Agenda);
        }
        if name == catalog::PATH && !self.files.is_file(path) {
            return catalog::open_workshop(self.work).await.map(LessonOrAgenda::Agenda);
        }
        let source = self.read(path)?;
        if is_agenda(&source)? {
            return self.agenda(path, &source).await.map(LessonOrAgenda::Agenda);
        }
        self.lesson(path, source).await.map(LessonOrAgenda::Lesson)
    }

    fn read(&self, path: &Path) -> Result<SourceText> {
        self.files.open(path, LARGEST_TEXT)?.source()
    }

    async fn lesson(&self, path: &Path, source: SourceText) -> Result<Arc<Lesson>> {
        let open_relative = |file: &str| (self.open_layer)(&relative_to(path, file).to_string_lossy());
        Lesson::parse(&clean(&path.to_string_lossy()), source, &open_relative, self.work).await.map(Arc::new)
    }

    async fn agenda(&self, path: &Path, source: &SourceText) -> Result<Agenda> {
        let document = source.toml()?;
        check_version(source, document.as_table())?;
        let file: AgendaFile = tolerant::read(source, document.as_table())?;
        if file.lessons.is_empty() {
            let error = Error::new("this agenda lists no lesson");
            return Err(source.blame(error.help("write lessons = [\"compounding\", \"mine.toml\"]"), Some(0..0)));
        }
        let mut agenda = Agenda::of(Vec::new());
        if let Some(title) = file.title.filter(|title| !title.text.is_empty()) {
            agenda.title = title.text;
        }
        for entry in &file.lessons {
            let blame = |error| source.blame(error, Some(entry.span.clone()));
            let lesson = match catalog::find(&entry.text) {
                Some(built_in) => Arc::new(catalog::open(built_in, self.work).await?),
                None => {
                    let lesson_path = relative_to(path, &entry.text);
                    self.check_entry_is_file(&entry.text, &lesson_path).map_err(blame)?;
                    let lesson_source = self.read(&lesson_path)?;
                    if is_agenda(&lesson_source)? {
                        let error = Error::new(format!("`{}` is an agenda, not a lesson", entry.text));
                        return Err(blame(error.help("list its lessons here")));
                    }
                    self.lesson(&lesson_path, lesson_source).await?
                }
            };
            if agenda.lesson(&lesson.heading.name).is_some() {
                return Err(blame(Error::new(format!("`{}` is listed twice", entry.text)).help("remove one of them")));
            }
            agenda.lessons.push(lesson);
        }
        Ok(agenda)
    }

    /// Makes sure that an entry of an agenda, which is not built in, names a file.
    fn check_entry_is_file(&self, entry: &str, path: &Path) -> Result<()> {
        if self.files.is_file(path) {
            return Ok(());
        }
        if self.files.is_folder(path) {
            return Err(Error::new(format!("`{entry}` is a folder, not a lesson")).help("list the lessons in it"));
        }
        let suggestion = if self.files.is_file(&path.with_extension("toml")) {
            format!("did you mean `{}`? ", Path::new(entry).with_extension("toml").display())
        } else {
            did_you_mean(entry, catalog::names())
        };
        Err(Error::new(format!("there is no lesson or file `{entry}`"))
            .help(format!("{suggestion}name a built-in lesson, or a file by its path from the agenda")))
    }

    /// A folder's own agenda, or else its lessons in the order of their names. Scenarios in it are skipped.
    async fn folder(&self, folder: &Path) -> Result<Agenda> {
        let agenda_path = folder.join(FOLDER_AGENDA);
        if self.files.is_file(&agenda_path) {
            return self.agenda(&agenda_path, &self.read(&agenda_path)?).await;
        }
        let mut paths = self.files.list(folder)?;
        paths.retain(|path| self.files.is_file(path) && is_visible_toml(path));
        paths.sort_by_cached_key(|path| (natural_sort_key(path), path.clone()));
        let mut lessons = Vec::new();
        for path in paths {
            let source = self.read(&path)?;
            if has_any_key(&source, &LESSON_KEYS)? && !is_agenda(&source)? {
                lessons.push(self.lesson(&path, source).await?);
            }
        }
        if lessons.is_empty() {
            let error = Error::new("this folder holds no lesson");
            let error = error.help(format!("add lesson files that end in .toml, or an {FOLDER_AGENDA}"));
            return Err(error.within(&folder.to_string_lossy()));
        }
        Ok(Agenda::of(lessons))
    }
}

fn has_any_key(source: &SourceText, keys: &[&str]) -> Result<bool> {
    Ok(source.toml()?.as_table().iter().any(|(key, _)| keys.contains(&normal(key).as_str())))
}

fn is_agenda(source: &SourceText) -> Result<bool> {
    has_any_key(source, &["lessons"])
}

/// The path of `file`, which is relative to the file that names it. Here `-` is a file name, not standard input.
fn relative_to(named_in: &Path, file: &str) -> PathBuf {
    let folder = named_in.parent().unwrap_or(Path::new(""));
    folder.join(if file == "-" { "./-" } else { file })
}

fn is_visible_toml(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.ends_with(".toml") && !name.starts_with('.')
}

/// A file's name with each number padded, so that `2-gates` comes before `10-votes`.
fn natural_sort_key(path: &Path) -> String {
    let name: Vec<char> = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase().chars().collect();
    let runs = name.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(String::from_iter);
    runs.map(|run| if run.starts_with(|c: char| c.is_ascii_digit()) { format!("{run:0>20}") } else { run }).collect()
}
