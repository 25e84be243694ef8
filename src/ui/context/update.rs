//! What a view's `update` works with besides its own state.

use crate::analysis::explain::outline::PathLinkId;
use crate::analysis::lever::Lever;
use crate::analysis::wording::words;
use crate::base::text::clean;
use crate::base::{Error, Result};
use crate::engine::Figure;
use crate::scenario::{Key, NumberForm, Scenario, Value, ValueKind, fields};
use crate::ui::action::Action;
use crate::ui::dialog::{AskedFor, Dialog, TextBox};
use crate::ui::document::Document;
use crate::ui::effect::Effect;
use crate::ui::jobs::JobResults;
use crate::ui::message::{Message, Tone};

/// What an `update` asks for, beyond the changes that it makes itself.
#[derive(Default)]
pub struct Requests {
    pub message: Option<Message>,
    pub dialog: Option<Dialog>,
    /// Actions for other parts of the app, to be done next.
    pub actions: Vec<Action>,
    pub effects: Vec<Effect>,
}

impl Requests {
    pub fn say(&mut self, tone: Tone, text: impl AsRef<str>) {
        self.message = Some(Message { tone, text: clean(text.as_ref()) });
    }

    pub fn show_error(&mut self, error: &Error) {
        self.say(Tone::Bad, error.summary());
    }

    pub fn open(&mut self, dialog: Dialog) {
        self.dialog = Some(dialog);
    }

    pub fn then(&mut self, action: Action) {
        self.actions.push(action);
    }
}

pub struct UpdateContext<'a> {
    pub document: &'a mut Document,
    pub results: &'a JobResults,
    /// The figure that ranks designs.
    pub rank_by: Figure,
    pub requests: &'a mut Requests,
}

impl UpdateContext<'_> {
    pub fn scenario(&self) -> &Scenario {
        self.document.scenario()
    }

    pub fn say(&mut self, text: impl AsRef<str>) {
        self.requests.say(Tone::Plain, text);
    }

    pub fn selected_link(&self) -> PathLinkId {
        self.results.selected_link(self.document)
    }

    /// A branch that is shown alone stays so while a link that it shares with the others is selected.
    pub fn select_link(&mut self, at: PathLinkId) {
        let solved = &self.results.solved;
        if at.link_id.step >= solved.shared_steps || self.results.path_shown_alone(self.document).is_none() {
            self.document.branch = solved.compiled.path(at.path).branch;
        }
        self.document.link_id = Some(at.link_id);
    }

    /// Commits a change, or says why it was refused.
    pub fn try_commit(&mut self, scenario: Result<Scenario>, moved_lever: Option<Lever>) {
        match scenario {
            Ok(scenario) => self.document.commit(scenario, moved_lever),
            Err(error) => self.requests.show_error(&error),
        }
    }

    pub fn move_lever(&mut self, lever: &Lever, value: Value) {
        match lever.lock(self.scenario()) {
            Some(lock) => self.say(format!("This is locked: {lock}.")),
            None => self.try_commit(lever.moved(self.scenario(), value), Some(lever.clone())),
        }
    }

    /// What Enter does on a lever: it asks for a number or a text, and takes the next setting of anything else.
    pub fn edit_lever(&mut self, lever: &Lever) {
        let (stops, place) = lever.stops(self.scenario());
        let is_typed = lever.is_number() || stops.is_empty();
        match lever.key() {
            Some(key) if is_typed && !key.is_locked(self.scenario()) => self.ask_for_value(key),
            _ => {
                if let Some(next) = stops.get(place + 1).or(stops.first()) {
                    self.move_lever(lever, next.clone());
                }
            }
        }
    }

    pub fn ask_for_value(&mut self, key: Key) {
        let kind = key.field.kind;
        let allowed = match kind.range() {
            _ if kind == ValueKind::Text => String::new(),
            Some(range) if range.form == NumberForm::Share => format!(" ({}; 94% and 47/50 work too)", kind.describe()),
            _ => format!(" ({})", kind.describe()),
        };
        let unsetting = if key.entry().is_some() { " Leave it empty to unset it." } else { "" };
        let about = format!("{}{allowed}{unsetting}", key.field.help);
        let title = key.name(self.scenario());
        let value = key.effective(self.scenario()).to_string();
        self.requests.open(Dialog::TextBox(TextBox::new(AskedFor::Value(key), &title, &about, &value)));
    }

    /// Gives a key the value that was typed for it.
    pub fn enter_value(&mut self, key: Key, text: &str) -> Result<()> {
        let value = read_typed(key, text)?;
        let changed = key.with(self.scenario(), value.clone())?;
        let reached = key.get(&changed);
        let miss = reached.number().zip(value.number()).map_or(0.0, |(reached, wanted)| (reached - wanted).abs());
        if key.is(&fields::TASK_MEAN_ACCURACY) && miss > 1e-6 {
            let reached = words::value(&reached);
            self.say(format!(
                "The mean goes no lower than {reached}: errors are scaled, so a step at 100% stays there."
            ));
        }
        self.document.commit(changed, Some(Lever::Key(key)));
        Ok(())
    }
}

/// Reads a value that was typed into a text box. Beside a figure in percent, 94 can only mean 94%.
pub fn read_typed(key: Key, text: &str) -> Result<Value> {
    key.read(text).or_else(|error| key.read(&format!("{}%", text.trim())).map_err(|_| error))
}
