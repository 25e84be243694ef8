//! Following the open files: whenever one changes, the layers are read again in the background.
//!
//! A file can change without being touched: an editor puts a new one in its place, its folder is made again, or a link
//! on the way to it is pointed elsewhere. So every folder on the way is watched, and the way is found again after each
//! change.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::layers::reread;
use crate::base::{Error, Result};
use crate::measure::layers::{NamedLayer, Recipe};
use crate::terminal::event::HostEvent;
use crate::terminal::worker::spawn;
use crate::ui::action::{Action, HostAnswer};

/// An editor's save is several events. The file is read once they have stopped for this long.
const QUIET: Duration = Duration::from_millis(60);
/// More links than this on the way to a file are taken to be a circle.
const MOST_LINKS: usize = 40;

enum Notice {
    Touched,
    Stop,
}

pub struct FileWatch {
    events: Sender<HostEvent>,
    /// The thread that follows the present layers.
    follower: Option<Sender<Notice>>,
}

impl FileWatch {
    pub fn new(events: &Sender<HostEvent>) -> Self {
        Self { events: events.clone(), follower: None }
    }

    pub fn follow(&mut self, recipe: Recipe) {
        self.stop();
        // The working folder may be removed and made again, and its name then leads to the new one.
        let working_folder = std::env::current_dir().unwrap_or_default();
        let files: Vec<_> =
            recipe.inputs.iter().filter_map(NamedLayer::path).map(|path| working_folder.join(path)).collect();
        if files.is_empty() {
            return;
        }
        let (notices, inbox) = channel();
        self.follower = Some(notices.clone());
        let watcher = watch(&files, &notices);
        let follower = Follower { recipe, files, working_folder, notices, inbox };
        spawn(&self.events, move |events| follower.run(watcher, events));
    }

    fn stop(&mut self) {
        if let Some(follower) = self.follower.take() {
            follower.send(Notice::Stop).ok();
        }
    }
}

impl Drop for FileWatch {
    fn drop(&mut self) {
        self.stop();
    }
}

struct Follower {
    recipe: Recipe,
    files: Vec<PathBuf>,
    working_folder: PathBuf,
    notices: Sender<Notice>,
    inbox: Receiver<Notice>,
}

impl Follower {
    fn run(self, mut watcher: Result<RecommendedWatcher>, events: &Sender<HostEvent>) {
        let tell = |answer| events.send(Action::Host(answer).into()).ok();
        loop {
            if let Err(error) = &watcher {
                tell(HostAnswer::CannotFollow(error.clone()));
            }
            if !self.wait_for_a_change() {
                return;
            }
            // Watching starts before reading, so that no change can fall between the two.
            watcher = watch(&self.files, &self.notices);
            if std::env::current_dir().is_err() {
                std::env::set_current_dir(&self.working_folder).ok();
            }
            let layers = reread(&self.recipe);
            match self.inbox.try_iter().max_by_key(|notice| matches!(notice, Notice::Stop)) {
                Some(Notice::Stop) => return,
                // It has changed again while it was read, so it is read once more.
                Some(Notice::Touched) => self.notices.send(Notice::Touched).ok(),
                None => None,
            };
            tell(HostAnswer::Reread(layers));
        }
    }

    /// Returns false if it is time to stop.
    fn wait_for_a_change(&self) -> bool {
        let mut notice = self.inbox.recv().ok();
        while let Some(Notice::Touched) = notice {
            notice = self.inbox.recv_timeout(QUIET).ok();
        }
        notice.is_none()
    }
}

/// Every name that is looked up on the way to a file, through any links.
fn names_on_the_way(file: &Path) -> Vec<PathBuf> {
    let mut names = Vec::new();
    let mut reached = PathBuf::new();
    let mut rest = file.to_owned();
    let mut links = 0;
    while let Some(component) = rest.components().next() {
        let mut beyond: PathBuf = rest.components().skip(1).collect();
        match component {
            Component::CurDir => {}
            Component::ParentDir => {
                reached.pop();
            }
            Component::RootDir | Component::Prefix(_) => reached.push(component),
            Component::Normal(name) => {
                let next = reached.join(name);
                names.push(next.clone());
                match next.read_link() {
                    Ok(target) if links < MOST_LINKS => {
                        links += 1;
                        beyond = target.join(beyond);
                    }
                    _ => reached = next,
                }
            }
        }
        rest = beyond;
    }
    names
}

fn watch(files: &[PathBuf], notices: &Sender<Notice>) -> Result<RecommendedWatcher> {
    let cannot_watch = |error: notify::Error| {
        Error::new(format!("the system will not report its changes ({error})")).help("open it again after each edit")
    };
    let names: BTreeSet<_> = files.iter().flat_map(|file| names_on_the_way(file)).collect();
    // A layer can be a folder of results, and anything in it counts.
    let layers: BTreeSet<_> = files.iter().filter_map(|file| file.canonicalize().ok()).collect();
    let mut folders: BTreeSet<_> = names.iter().filter_map(|name| name.parent()).map(Path::to_owned).collect();
    folders.extend(layers.iter().filter(|layer| layer.is_dir()).cloned());
    let holders: Vec<_> = layers.iter().filter_map(|layer| layer.parent()).map(Path::to_owned).collect();

    let notices = notices.clone();
    let notice = move |event: notify::Result<notify::Event>| {
        let is_ours =
            |path: &PathBuf| names.contains(path) || path.parent().is_some_and(|folder| layers.contains(folder));
        if event.is_ok_and(|event| event.need_rescan() || event.paths.iter().any(is_ours)) {
            notices.send(Notice::Touched).ok();
        }
    };
    let config = Config::default().with_event_kinds(EventKindMask::CORE);
    let mut watcher = RecommendedWatcher::new(notice, config).map_err(cannot_watch)?;
    for folder in &folders {
        // A folder further up may be missing or closed to us. Only the one that holds a file is essential.
        match watcher.watch(folder, RecursiveMode::NonRecursive) {
            Err(error) if holders.contains(folder) => return Err(cannot_watch(error)),
            _ => {}
        }
    }
    Ok(watcher)
}
