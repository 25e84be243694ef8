//! Writing files. A file is replaced whole or not at all.

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use super::layers::open_layer;
use super::read::read_text;
use crate::base::{Error, Result, SourceText};
use crate::measure::layers::{NamedLayer, Recipe};
use crate::scenario::edit::edited;
use crate::scenario::{Layer, Scenario, write};
use crate::ui::effect::FileStatus;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Existing {
    Keep,
    Replace,
}

/// Makes a write past the limit on a file's size (`ulimit -f`) fail like any other. By default it kills the process.
pub fn survive_size_limit() {
    #[cfg(unix)]
    signal_hook::flag::register(
        signal_hook::consts::SIGXFSZ,
        std::sync::Arc::new(std::sync::atomic::AtomicBool::new(false)),
    )
    .ok();
}

/// Refuses a path that is taken, unless it may be replaced.
pub fn check_free(path: &Path, existing: Existing) -> Result<()> {
    if existing == Existing::Keep && path.symlink_metadata().is_ok() {
        let error = Error::new("the file exists already").help("choose another name, or add --force to replace it");
        return Err(error.within(&path.to_string_lossy()));
    }
    Ok(())
}

pub fn write_file(path: &Path, text: &str, existing: Existing) -> Result<()> {
    fill_file(path, existing, |file| file.write_all(text.as_bytes()))
}

pub fn fill_file(
    path: &Path,
    existing: Existing,
    fill: impl FnOnce(&mut std::fs::File) -> io::Result<()>,
) -> Result<()> {
    check_free(path, existing)?;
    replace(path, existing, fill).map_err(|error| {
        let help = match error.kind() {
            ErrorKind::NotFound => "create the folder first, or choose another",
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "free some space, or save elsewhere",
            ErrorKind::FileTooLarge => "raise the limit that `ulimit -f` shows, or save elsewhere",
            _ => "save under another name, or in a folder that you may write to",
        };
        let cause =
            if error.kind() == ErrorKind::NotFound { "no such folder".into() } else { error.kind().to_string() };
        Error::new(format!("cannot write it ({cause}); nothing was changed")).help(help).within(&path.to_string_lossy())
    })
}

/// Fills a temporary file beside the target, and renames it only once it is whole and on disk.
pub(super) fn replace(
    path: &Path,
    existing: Existing,
    fill: impl FnOnce(&mut std::fs::File) -> io::Result<()>,
) -> io::Result<()> {
    // Saving through a link changes the file that it points to.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let old = path.metadata().ok();
    match &old {
        Some(old) if old.is_dir() => return Err(ErrorKind::IsADirectory.into()),
        Some(old) if !old.is_file() || old.permissions().readonly() => return Err(ErrorKind::PermissionDenied.into()),
        _ => {}
    }
    // Creating the file ourselves gives it the user's usual permissions, not a temporary file's private ones.
    let mut file =
        tempfile::Builder::new().prefix(".agentboard-").make_in(folder, |path| std::fs::File::create_new(path))?;
    old.map_or(Ok(()), |old| file.as_file().set_permissions(old.permissions()))?;
    fill(file.as_file_mut())?;
    file.as_file().sync_all()?;
    if existing == Existing::Replace { file.persist(&path) } else { file.persist_noclobber(&path) }?;
    Ok(())
}

/// The last of the recipe's layers that is the editable file at `path`, and the text that was read from it.
fn own_layer<'a>(recipe: &'a Recipe, path: &Path) -> Option<(usize, &'a str)> {
    let resolved = path.canonicalize().ok()?;
    let same = |input: &NamedLayer| {
        input.path().and_then(|path| path.canonicalize().ok()).is_some_and(|path| path == resolved)
    };
    recipe
        .inputs
        .iter()
        .enumerate()
        .rev()
        .filter(|(_, input)| same(input))
        .find_map(|(at, input)| Some((at, input.editable_text()?)))
}

pub fn file_status(recipe: &Recipe, path: &Path) -> FileStatus {
    match own_layer(recipe, path) {
        Some((_, text)) if read_text(&path.to_string_lossy()).is_ok_and(|now| now.text == text) => FileStatus::Own,
        Some(_) => FileStatus::OwnChanged,
        None if path.symlink_metadata().is_ok() => FileStatus::Foreign,
        None => FileStatus::New,
    }
}

/// Saves a scenario, and returns the recipe that opens it again.
pub fn save(recipe: &Recipe, scenario: &Scenario, path: &Path, existing: Existing) -> Result<Recipe> {
    let name = path.to_string_lossy();
    let (earlier, text) = match own_layer(recipe, path) {
        None => (Recipe::default(), write::without_defaults(scenario)),
        Some((at, text)) => {
            let earlier = Recipe::of(recipe.inputs[..at].to_vec()).with_textbook(recipe.textbook);
            let text = edited(text, &earlier.with(recipe.inputs[at].clone()).build()?, scenario)?;
            let mut reopened = earlier.build()?;
            if Layer::parse(SourceText::new("", &text)).and_then(|layer| layer.apply(&mut reopened)).is_err()
                || !reopened.has_settings_of(scenario)
            {
                let error = Error::new("this file cannot hold these changes over the layers before it");
                return Err(error
                    .help("save under a new name, which writes a file that opens by itself")
                    .within(&name));
            }
            (earlier, text)
        }
    };
    write_file(path, &text, existing)?;
    // A file with a preset's name needs its folder to be told apart.
    let name =
        if crate::scenario::preset::find(&name).is_some() || name == "-" { format!("./{name}") } else { name.into() };
    Ok(earlier.with(open_layer(&name)?))
}
