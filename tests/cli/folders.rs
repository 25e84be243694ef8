//! The order of the folders in `src/`: each uses only those before it, and no modules use each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::ROOT;

const ORDER: [&str; 10] =
    ["base", "scenario", "engine", "analysis", "measure", "lesson", "ui", "terminal", "web", "cli"];

/// A module's path from the crate's root.
type Module = Vec<String>;

/// The Rust files of a folder, without its tests.
fn source_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let is_test =
        |path: &PathBuf| ["tests", "fuzz", "properties"].iter().any(|name| path.file_stem().unwrap() == *name);
    let files = entries.filter(|path| !is_test(path) && !path.ends_with("page"));
    let files = files.flat_map(|path| if path.is_dir() { source_files(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

fn module_of(file: &Path) -> Module {
    let relative = file.strip_prefix(Path::new(ROOT).join("src")).unwrap().with_extension("");
    relative.iter().map(|name| name.to_str().unwrap().to_owned()).filter(|name| name != "mod").collect()
}

/// The paths that the text starts with: one, or several where it goes on in braces. Also gives the rest of the text.
fn paths_at(text: &str) -> (Vec<Module>, &str) {
    let text = text.trim_start();
    if let Some(mut rest) = text.strip_prefix('{') {
        let mut paths = Vec::new();
        loop {
            let (own, after) = paths_at(rest);
            paths.extend(own);
            let end = after.find([',', '}']).unwrap();
            rest = &after[end + 1..];
            if after[end..].starts_with('}') {
                return (paths, rest);
            }
        }
    }
    let (name, rest) = text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()));
    let (tails, rest) = rest.strip_prefix("::").map_or((vec![Vec::new()], rest), paths_at);
    (tails.into_iter().map(|tail| [vec![name.to_owned()], tail].concat()).collect(), rest)
}

/// Every path from `crate` or `super` in a file, outside its tests and comments.
fn used_by(file: &Path) -> Vec<Module> {
    let text = fs::read_to_string(file).unwrap().replace("\r\n", "\n");
    let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
    let code = lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
    let starts = code.match_indices("crate::").chain(code.match_indices("super::"));
    let paths = starts.filter(|(at, _)| !code[..*at].ends_with("::")).flat_map(|(at, _)| paths_at(&code[at..]).0);
    let resolve = |path: Module| {
        let mut module = module_of(file);
        for name in path {
            match name.as_str() {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                _ => module.push(name),
            }
        }
        module
    };
    paths.map(resolve).collect()
}

#[test]
fn each_folder_uses_only_those_before_it() {
    let source = Path::new(ROOT).join("src");
    let folders = fs::read_dir(&source).unwrap().filter(|entry| entry.as_ref().unwrap().path().is_dir());
    assert_eq!(folders.count(), ORDER.len());
    for (place, folder) in ORDER.iter().enumerate() {
        for file in source_files(&source.join(folder)) {
            let later = used_by(&file).into_iter().find(|used| ORDER[place + 1..].contains(&used[0].as_str()));
            assert_eq!(later, None, "{}", file.display());
        }
    }
}

/// For each module directly in a folder, the others of them that it uses.
fn uses_within(folder: &str) -> BTreeMap<String, BTreeSet<String>> {
    let mut uses: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    let child = |module: &Module| module.get(1).filter(|_| module[0] == folder).cloned();
    for file in source_files(&Path::new(ROOT).join("src").join(folder)) {
        let Some(user) = child(&module_of(&file)) else { continue };
        let used: Vec<String> = used_by(&file).iter().filter_map(child).filter(|used| *used != user).collect();
        uses.entry(user).or_default().extend(used);
    }
    uses
}

#[test]
fn no_modules_of_a_folder_use_each_other_in_a_circle() {
    for folder in ["base", "measure", "ui"] {
        let mut uses = uses_within(folder);
        // What goes through the folder's own re-exports could hide a circle.
        if folder != "base" {
            let hidden: Vec<_> = uses.values().flatten().filter(|used| !uses.contains_key(*used)).collect();
            assert!(hidden.is_empty(), "name the modules of {hidden:?} inside {folder}/");
        }
        let uses_no_other = |uses: &BTreeMap<String, BTreeSet<String>>| {
            let found = uses.iter().find(|(_, used)| used.iter().all(|name| !uses.contains_key(name)));
            found.map(|(name, _)| name.clone())
        };
        while let Some(name) = uses_no_other(&uses) {
            uses.remove(&name);
        }
        assert!(uses.is_empty(), "there is a circle in {folder}/, among {uses:#?}");
    }
}
