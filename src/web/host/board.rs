//! Opening a board from presets and files, with word of each long step before it begins.

use std::cell::Cell;
use std::rc::Rc;

use crate::base::Result;
use crate::base::work::pause;
use crate::measure::layers::{NamedLayer, Recipe};
use crate::ui::app::App;
use crate::web::files::Files;
use crate::web::link::{self, BoardSource, LayerSource, LinkedFile};

/// Files of fewer bytes than this in all are read too soon for progress to be seen.
const SLOW_TO_READ: usize = 500_000;

pub struct OpenedBoard {
    pub app: App,
    pub files: Vec<LinkedFile>,
}

/// The step that comes next, until the host has told the page of it.
#[derive(Clone, Default)]
pub struct NextStep(Rc<Cell<Option<String>>>);

impl NextStep {
    pub fn take(&self) -> Option<String> {
        self.0.take()
    }
}

/// Counts the steps of one opening.
struct Steps {
    next: Option<NextStep>,
    begun: usize,
    count: usize,
}

impl Steps {
    async fn begin(&mut self, what: &str) {
        self.begun += 1;
        if let Some(next) = &self.next {
            next.0.set(Some(format!("Step {} of {}: {what}…", self.begun, self.count)));
            pause().await;
        }
    }
}

pub async fn open_board(source: BoardSource, next_step: NextStep) -> Result<OpenedBoard> {
    let file_of = |layer: &LayerSource| if let LayerSource::File(file) = layer { Some(file.clone()) } else { None };
    let files: Vec<_> = source.layers.iter().filter_map(file_of).collect();
    let is_slow = files.iter().map(|file| file.bytes.len()).sum::<usize>() >= SLOW_TO_READ;
    let mut steps = Steps { next: is_slow.then_some(next_step), begun: 0, count: files.len() + 1 };
    let mut store = Files::default();
    let mut recipe = Recipe { sets: source.sets, lacks_flags: true, ..Recipe::default() };
    for layer in source.layers {
        recipe.inputs.push(match layer {
            LayerSource::Preset(preset) => NamedLayer::Preset(preset),
            LayerSource::File(file) => {
                steps.begin(&format!("reading {} ({:.1} MB)", file.name, file.bytes.len() as f64 / 1e6)).await;
                store.add(file.clone());
                store.layer(&file.name)?
            }
        });
    }
    if recipe.inputs.is_empty() && recipe.sets.is_empty() && source.design.is_none() {
        recipe.inputs = link::opening().inputs;
    }
    steps.begin("working out the board").await;
    let mut app = App::open(recipe.with_runs_paired(&store)?).await?;
    if let Some(design) = source.design {
        app = app.with_design(Recipe::of(vec![Files::layer_of(&design.name, &design.bytes)?]).build()?);
    }
    Ok(OpenedBoard { app, files })
}
