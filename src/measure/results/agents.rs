//! A fit is of one agent. This watches the columns that say whose trials they are, for a second value.

use super::findings::ResultsFinding;
use crate::base::text::shorten;

struct AgentColumn {
    name: String,
    first: String,
    /// What to tell the user, once there was another value.
    finding: Option<ResultsFinding>,
}

#[derive(Default)]
pub struct AgentColumns(Vec<AgentColumn>);

impl AgentColumns {
    pub fn see(&mut self, name: &str, value: &str) {
        self.compare(name, value, |first| ResultsFinding::AgentsPooled { column: name.into(), first });
    }

    /// Takes in what was seen in another file.
    pub fn absorb(&mut self, other: Self) {
        for AgentColumn { name, first: value, finding } in other.0 {
            self.compare(&name, &value, |first| ResultsFinding::AgentFilesPooled {
                column: name.clone(),
                first,
                second: shorten(&value, 60),
            });
            if let Some(own) = self.0.iter_mut().find(|own| own.name == name && own.finding.is_none()) {
                own.finding = finding;
            }
        }
    }

    fn compare(&mut self, name: &str, value: &str, finding: impl FnOnce(String) -> ResultsFinding) {
        if value.is_empty() {
            return;
        }
        match self.0.iter_mut().find(|column| column.name == name) {
            None => self.0.push(AgentColumn { name: name.into(), first: value.into(), finding: None }),
            Some(column) if column.finding.is_none() && !column.first.eq_ignore_ascii_case(value) => {
                column.finding = Some(finding(shorten(&column.first, 60)));
            }
            Some(_) => {}
        }
    }

    pub fn findings(&self) -> impl Iterator<Item = ResultsFinding> {
        self.0.iter().filter_map(|column| column.finding.clone())
    }
}
