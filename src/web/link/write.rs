//! The link to where the user is.

use super::file::{LONGEST_PACKED, LinkedFile, pack};
use super::{AGENDA, DESIGN, END, FILE, LESSON_FILE, PRESET, SET, VERSION};
use crate::base::bookmark::Bookmark;
use crate::base::text::listed;
use crate::measure::layers::{NamedLayer, Recipe};
use crate::scenario::{self, Scenario, preset};
use crate::ui::app::App;

/// What the user has opened, which the app knows only by name.
#[derive(Default)]
pub struct Sources {
    pub board_files: Vec<LinkedFile>,
    pub lesson_files: Vec<LinkedFile>,
    /// The name that opens the agenda, unless it is the page's own.
    pub agenda: Option<String>,
}

pub struct WrittenLink {
    pub bookmark: Bookmark,
    /// What someone who is given the link will not get.
    pub caveat: Option<String>,
}

pub fn write(app: &App, sources: &Sources) -> WrittenLink {
    let document = app.own_document();
    let layers = document.layers();
    let short = in_short(&layers, document.scenario());
    let needs_design = short.is_none();
    let (names, sets) = short.unwrap_or_else(|| (layers.inputs.clone(), Vec::new()));

    let mut bookmark = Bookmark::default();
    let mut files = Vec::new();
    bookmark.share(VERSION.0, VERSION.1);
    for layer in &names {
        if let NamedLayer::Preset(preset) = layer {
            bookmark.share(PRESET, preset.name);
            continue;
        }
        for word in layer.words() {
            if let Some(file) = sources.board_files.iter().find(|file| file.name == word.trim_start_matches("./")) {
                bookmark.share(FILE, file.text());
                files.push(file);
            }
        }
    }
    for set in sets {
        bookmark.share(SET, set);
    }
    let lacks_a_file = files.iter().any(|file| file.key().is_some());
    let lacks_design =
        (needs_design || lacks_a_file) && !share_design(&mut bookmark, document.scenario(), needs_design);

    for file in &sources.lesson_files {
        bookmark.share(LESSON_FILE, file.text());
        files.push(file);
    }
    if let Some(agenda) = &sources.agenda {
        bookmark.share(AGENDA, agenda);
    }
    bookmark.append(app.bookmark());
    bookmark.share(END, "");
    WrittenLink { bookmark, caveat: caveat(&files, needs_design && lacks_design) }
}

/// The layers and sets of the command line that opens the board, if it is short and keeps all the files.
fn in_short(layers: &Recipe, scenario: &Scenario) -> Option<(Vec<NamedLayer>, Vec<String>)> {
    let command = Some(layers.command(scenario)).filter(|command| command.len() <= LONGEST_PACKED / 10)?;
    let mut words = shlex::split(&command)?.into_iter().skip(1);
    let mut files = layers.inputs.iter().filter(|input| !matches!(input, NamedLayer::Preset(_))).peekable();
    let mut recipe = Recipe::default();
    while let Some(word) = words.next() {
        if word == "--set" {
            recipe.sets.push(words.next()?);
        } else if let Some(file) = files.next_if(|file| file.words().first() == Some(&word)) {
            // Two runs are one layer of two words.
            words.by_ref().take(file.words().len() - 1).for_each(drop);
            recipe.inputs.push(file.clone());
        } else {
            recipe.inputs.push(NamedLayer::Preset(preset::find(&word)?));
        }
    }
    let is_right = files.next().is_none() && recipe.build().ok()?.has_settings_of(scenario);
    is_right.then_some((recipe.inputs, recipe.sets))
}

/// Returns whether the design fits in the link. One that does not is kept private, if a reload needs it.
fn share_design(bookmark: &mut Bookmark, design: &Scenario, is_needed: bool) -> bool {
    let packed = pack(scenario::write::full(design).as_bytes()).unwrap_or_default();
    let fits = (1..=LONGEST_PACKED).contains(&packed.len());
    if fits {
        bookmark.share(DESIGN, packed);
    } else if is_needed {
        bookmark.share(DESIGN, "");
        bookmark.keep_private(DESIGN, packed);
    }
    fits
}

fn caveat(files: &[&LinkedFile], lacks_changes: bool) -> Option<String> {
    let names = |files: &[&LinkedFile]| listed(files.iter().map(|file| file.name.as_str()));
    let (left_out, inside): (Vec<&LinkedFile>, Vec<_>) = files.iter().partition(|file| file.key().is_some());
    let sentences = [
        (!inside.is_empty()).then(|| format!("It holds all of {}.", names(&inside))),
        (!left_out.is_empty()).then(|| format!("Too large for a link, so send it too: {}.", names(&left_out))),
        lacks_changes.then(|| "Your changes are too large for a link: save the board, and send that file.".into()),
    ];
    let sentences: Vec<String> = sentences.into_iter().flatten().collect();
    (!sentences.is_empty()).then(|| sentences.join(" "))
}
