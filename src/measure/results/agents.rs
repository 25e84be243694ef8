//! A fit is of one agent. This watches the columns that say whose trials they are, for a second value.

use crate::base::text::shorten;

struct AgentColumn {
    name: String,
    first: String,
    /// What to tell the user, once there was another value.
    note: Option<String>,
}

#[derive(Default)]
pub struct AgentWatch(Vec<AgentColumn>);

impl AgentWatch {
    pub fn see(&mut self, name: &str, value: &str) {
        self.compare(name, value, |first| {
            format!("Trials of more than one `{name}` are pooled; --where {name}={first} picks one.")
        });
    }

    /// Takes in what was seen in another file.
    pub fn absorb(&mut self, other: Self) {
        for AgentColumn { name, first: value, note } in other.0 {
            self.compare(&name, &value, |first| {
                let second = shorten(&value, 60);
                format!(
                    "Files of more than one `{name}` are pooled, such as `{first}` and `{second}`. To fit one, give \
                     only its files."
                )
            });
            if let Some(own) = self.0.iter_mut().find(|own| own.name == name && own.note.is_none()) {
                own.note = note;
            }
        }
    }

    fn compare(&mut self, name: &str, value: &str, note: impl FnOnce(&str) -> String) {
        if value.is_empty() {
            return;
        }
        match self.0.iter_mut().find(|column| column.name == name) {
            None => self.0.push(AgentColumn { name: name.into(), first: value.into(), note: None }),
            Some(column) if column.note.is_none() && !column.first.eq_ignore_ascii_case(value) => {
                column.note = Some(note(&shorten(&column.first, 60)));
            }
            Some(_) => {}
        }
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.0.iter().filter_map(|column| column.note.clone())
    }
}
