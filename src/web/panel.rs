//! What the page has been told of the screen's controls and words, so that it is told only what is new.

use serde_json::Value;

use super::messages::Notice;
use crate::ui::app::App;

#[derive(Default)]
pub struct ToldPanel {
    panel: Value,
    sentences: Vec<String>,
}

impl ToldPanel {
    pub fn news(&mut self, app: &App) -> Vec<Notice> {
        let mut notices = Vec::new();
        let panel = app.panel();
        let json = serde_json::to_value(&panel).expect("a panel holds only texts and flags");
        if json != self.panel {
            self.panel = json.clone();
            notices.push(Notice::Panel { panel: json });
        }
        if app.has_settled() {
            let told = std::mem::replace(&mut self.sentences, panel.sentences());
            let new: Vec<_> = self.sentences.iter().filter(|one| !told.contains(one)).map(String::as_str).collect();
            if !new.is_empty() {
                notices.push(Notice::Announce { text: new.join(" ") });
            }
        }
        notices
    }
}
