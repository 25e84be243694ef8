//! The files that the page has handed over, kept in memory.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::link::LinkedFile;
use crate::base::text::{did_you_mean, normal};
use crate::base::work::Work;
use crate::base::{Error, Result};
use crate::lesson::{LessonLoader, LessonOrAgenda, catalog};
use crate::measure::input::open::{FileStore, Opened};
use crate::measure::layers::{NamedLayer, Recipe, read};
use crate::scenario::edit::edited;
use crate::scenario::{preset, write};
use crate::ui::effect::WriteRequest;

/// The one folder, which holds all the files.
const FOLDER: &str = ".";
/// Keys that a lesson or an agenda has at its top, and a scenario never does.
const LESSON_KEYS: [&str; 4] = ["scenes", "predict", "reveal", "try"];
const AGENDA_KEYS: [&str; 1] = ["lessons"];
/// A larger file is taken for no lesson, which spares parsing results as TOML.
const LARGEST_LESSON: u64 = 1 << 20;

#[derive(Clone, Default)]
pub struct Files {
    by_name: BTreeMap<String, Arc<[u8]>>,
    /// Those that the user gave. The others are built into the page, so no link need hold them.
    given: BTreeMap<String, LinkedFile>,
    /// The names that have been opened.
    opened: RefCell<BTreeSet<String>>,
}

/// A lesson or an agenda, and the user's files that it was read from.
pub struct Material {
    pub name: String,
    pub content: LessonOrAgenda,
    pub files: Vec<LinkedFile>,
}

impl FileStore for Files {
    fn open(&self, path: &Path, limit: u64) -> Result<Opened> {
        let name = path.to_string_lossy();
        let missing = || Error::new("the page has not been given this file").help("pick or drop it with the others");
        self.opened.borrow_mut().extend(path.file_name().map(|name| name.to_string_lossy().into_owned()));
        let bytes = self.bytes_of(path).ok_or_else(missing);
        let opened = bytes.and_then(|bytes| Opened::new(&name, Cursor::new(Arc::clone(bytes)), limit));
        opened.map_err(|error| error.within(&name))
    }

    fn is_folder(&self, path: &Path) -> bool {
        path == Path::new(FOLDER)
    }

    fn is_file(&self, path: &Path) -> bool {
        self.bytes_of(path).is_some()
    }

    fn list(&self, _: &Path) -> Result<Vec<PathBuf>> {
        Ok(self.by_name.keys().map(PathBuf::from).collect())
    }
}

impl Files {
    pub fn add_built_in(&mut self, name: String, bytes: Vec<u8>) {
        self.by_name.insert(name, bytes.into());
    }

    pub fn add(&mut self, file: LinkedFile) {
        self.by_name.insert(file.name.clone(), Arc::clone(&file.bytes));
        self.given.insert(file.name.clone(), file);
    }

    /// A browser does not say which folder a file is from, so only the last part of a path counts.
    fn bytes_of(&self, path: &Path) -> Option<&Arc<[u8]>> {
        self.by_name.get(path.file_name()?.to_str()?)
    }

    fn has_any_key(&self, name: &str, keys: &[&str]) -> bool {
        let Ok(source) = self.open(Path::new(name), LARGEST_LESSON).and_then(|file| file.source()) else {
            return false;
        };
        source.toml().is_ok_and(|document| document.iter().any(|(key, _)| keys.contains(&normal(key).as_str())))
    }

    /// What to play of these files: their agenda, their one lesson, or the folder of them. `None` for scenarios alone.
    pub fn to_play(&self, names: &[String]) -> Option<String> {
        let agenda = names.iter().find(|name| self.has_any_key(name, &AGENDA_KEYS));
        let lessons: Vec<_> = names.iter().filter(|name| self.has_any_key(name, &LESSON_KEYS)).collect();
        match (agenda, &lessons[..]) {
            (Some(name), _) | (None, &[name]) => Some(name.clone()),
            (None, []) => None,
            (None, _) => Some(FOLDER.into()),
        }
    }

    pub fn layer(&self, name: &str) -> Result<NamedLayer> {
        Ok(NamedLayer::File { name: name.into(), loaded: Arc::new(read::load(name, self)?) })
    }

    pub fn layer_of(name: &str, bytes: &[u8]) -> Result<NamedLayer> {
        let mut files = Self::default();
        files.add_built_in(name.into(), bytes.into());
        files.layer(name)
    }

    /// A built-in lesson or agenda by its name, or else a file.
    pub async fn material(self, name: String) -> Result<Material> {
        let is_built_in = catalog::find(&name).is_some() || name == catalog::PATH;
        if !is_built_in && name != FOLDER && !self.is_file(Path::new(&name)) {
            let near = did_you_mean(&name, catalog::names());
            return Err(Error::new(format!("this page has no lesson `{name}`")).help(format!("{near}l lists them")));
        }
        let open_layer =
            |layer: &str| preset::find(layer).map(NamedLayer::Preset).map_or_else(|| self.layer(layer), Ok);
        self.opened.take();
        let content =
            LessonLoader { files: &self, open_layer: &open_layer, work: &Work::on_this_thread() }.open(&name).await?;
        let files = self.opened.take().iter().filter_map(|name| self.given.get(name).cloned()).collect();
        Ok(Material { name, content, files })
    }
}

/// The name itself, or else `results (2).csv`: the first that is not taken.
pub fn free_name(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let (stem, extensions) = name.split_at(name.find('.').unwrap_or(name.len()));
    let numbered = (2..).map(|number| format!("{stem} ({number}){extensions}"));
    std::iter::once(name.to_owned()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

/// The text of a scenario that is saved. Under the name of the file that was opened, it keeps that file's comments.
pub fn saved_text(request: &WriteRequest) -> String {
    own_file_edited(request).unwrap_or_else(|| write::without_defaults(&request.scenario))
}

fn own_file_edited(request: &WriteRequest) -> Option<String> {
    let own_file = request.layers.inputs.iter().rfind(|input| input.name() == request.name)?;
    let as_opened = Recipe::of(vec![own_file.clone()]).build().ok()?;
    let text = edited(own_file.editable_text()?, &as_opened, &request.scenario).ok()?;
    let reopened = Recipe::of(vec![Files::layer_of(&request.name, text.as_bytes()).ok()?]).build().ok()?;
    reopened.has_settings_of(&request.scenario).then_some(text)
}
