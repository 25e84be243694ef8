//! The files that the page has handed over, kept in memory.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::text::{did_you_mean, normal};
use crate::base::work::Work;
use crate::base::{Error, Result};
use crate::lesson::{LessonLoader, LessonOrAgenda, catalog};
use crate::measure::input::open::{FileStore, LARGEST_TEXT, Opened};
use crate::measure::layers::{NamedLayer, Recipe, read};
use crate::scenario::edit::edited;
use crate::scenario::{preset, write};
use crate::ui::effect::WriteRequest;

/// The one folder, which holds all the files.
const FOLDER: &str = ".";
/// Keys that a lesson or an agenda has at its top, and a scenario never does.
const LESSON_KEYS: [&str; 4] = ["scenes", "predict", "reveal", "try"];
const AGENDA_KEYS: [&str; 1] = ["lessons"];

#[derive(Clone, Default)]
pub struct Files(BTreeMap<String, Arc<[u8]>>);

impl FileStore for Files {
    fn open(&self, path: &Path, limit: u64) -> Result<Opened> {
        let name = path.to_string_lossy();
        let missing = || Error::new("the page has not been given this file").help("pick or drop it with the others");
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
        Ok(self.0.keys().map(PathBuf::from).collect())
    }
}

impl Files {
    pub fn add(&mut self, name: String, bytes: Vec<u8>) {
        self.0.insert(name, bytes.into());
    }

    /// A browser does not say which folder a file is from, so only the last part of a path counts.
    fn bytes_of(&self, path: &Path) -> Option<&Arc<[u8]>> {
        self.0.get(path.file_name()?.to_str()?)
    }

    fn has_any_key(&self, name: &str, keys: &[&str]) -> bool {
        let Ok(source) = self.open(Path::new(name), LARGEST_TEXT).and_then(|file| file.source()) else { return false };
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

    pub fn layer_of_text(name: &str, text: &str) -> Result<NamedLayer> {
        let mut files = Self::default();
        files.add(name.into(), text.into());
        files.layer(name)
    }

    /// A built-in lesson or agenda by its name, or else a file.
    pub async fn material(self, name: String) -> Result<LessonOrAgenda> {
        let is_built_in = catalog::find(&name).is_some() || name == catalog::PATH;
        if !is_built_in && name != FOLDER && !self.is_file(Path::new(&name)) {
            let near = did_you_mean(&name, catalog::names());
            return Err(Error::new(format!("this page has no lesson `{name}`")).help(format!("{near}l lists them")));
        }
        let open_layer =
            |layer: &str| preset::find(layer).map(NamedLayer::Preset).map_or_else(|| self.layer(layer), Ok);
        LessonLoader { files: &self, open_layer: &open_layer, work: &Work::on_this_thread() }.open(&name).await
    }
}

/// The text of a scenario that is saved. Under the name of the file that was opened, it keeps that file's comments.
pub fn saved_text(request: &WriteRequest) -> String {
    own_file_edited(request).unwrap_or_else(|| write::full(&request.scenario))
}

fn own_file_edited(request: &WriteRequest) -> Option<String> {
    let own_file = request.layers.inputs.iter().rfind(|input| input.name() == request.name)?;
    let as_opened = Recipe::of(vec![own_file.clone()]).build().ok()?;
    let text = edited(own_file.editable_text()?, &as_opened, &request.scenario).ok()?;
    let reopened = Recipe::of(vec![Files::layer_of_text(&request.name, &text).ok()?]).build().ok()?;
    reopened.has_settings_of(&request.scenario).then_some(text)
}
