//! SWE-bench's report of a run (github.com/SWE-bench/SWE-bench): lists of the ids that were resolved, and that were not.

use std::collections::BTreeMap;

use super::NoVerdictRule;
use super::counter::Convention;
use super::record::Record;
use crate::base::{Error, Result};
use crate::measure::input::json::JsonReader;
use crate::measure::input::table::ColumnName;
use crate::measure::runs::{Measure, Spent};

/// An error leaves an instance unresolved. An instance with no prediction was not tried.
pub const CONVENTION: Convention =
    Convention { format: "a SWE-bench report", errored: NoVerdictRule::Fail, unscored: NoVerdictRule::Skip };

/// What a list says of its instances. Of an instance in several lists, the latest of these holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum InstanceState {
    Submitted,
    NotTried,
    Unresolved,
    Errored,
    Resolved,
}

impl InstanceState {
    /// The names without `ids` are those of the results that come with SWE-bench's leaderboard.
    pub fn of_list(key: &str) -> Option<Self> {
        match key {
            "submittedids" | "generated" => Some(Self::Submitted),
            "incompleteids" => Some(Self::NotTried),
            "unresolvedids" | "unresolved" | "completedids" | "emptypatchids" | "nogeneration" => {
                Some(Self::Unresolved)
            }
            "errorids" | "nologs" => Some(Self::Errored),
            "resolvedids" | "resolved" => Some(Self::Resolved),
            _ => None,
        }
    }

    fn as_result(self) -> &'static str {
        match self {
            Self::NotTried => "",
            Self::Submitted | Self::Unresolved => "unresolved",
            Self::Errored => "error",
            Self::Resolved => "resolved",
        }
    }
}

#[derive(Default)]
pub struct IdLists {
    instances: BTreeMap<String, InstanceState>,
    lists_resolved: bool,
    lists_unresolved: bool,
    lists_submitted: bool,
}

impl IdLists {
    pub fn read_list(&mut self, reader: &mut JsonReader, key: &str, state: InstanceState) -> Result<()> {
        let mut holds_only_ids = true;
        reader.items(|reader| {
            if matches!(reader.peek()?, Some(b'{' | b'[')) {
                holds_only_ids = false;
                return reader.skip();
            }
            let known = self.instances.entry(reader.scalar()?).or_insert(state);
            *known = state.max(*known);
            Ok(())
        })?;
        self.lists_resolved |= state == InstanceState::Resolved && holds_only_ids;
        self.lists_unresolved |= key.starts_with("unresolved");
        self.lists_submitted |= state == InstanceState::Submitted;
        Ok(())
    }

    pub fn is_report(&self) -> bool {
        self.lists_resolved
    }

    /// A record for each instance, with its `instance_id` and its `result`.
    pub fn into_records(self) -> Result<impl Iterator<Item = Record>> {
        if !self.lists_unresolved && !self.lists_submitted {
            return Err(Error::new("this SWE-bench report lists what was resolved, but not all that was tried")
                .help("give the report that SWE-bench's harness writes, which has `unresolved_ids`"));
        }
        // Predictions may be submitted for instances that the run was told to leave out.
        let was_run = move |state: InstanceState| state != InstanceState::Submitted || !self.lists_unresolved;
        let record = |(id, state): (String, InstanceState)| Record {
            fields: vec![(ColumnName::new("instance_id"), id), (ColumnName::new("result"), state.as_result().into())],
            line: 1,
            ..Record::default()
        };
        Ok(self.instances.into_iter().filter(move |(_, state)| was_run(*state)).map(record))
    }
}

/// Whether a document is the leaderboard's `per_instance_details.json`, which has an object under each instance's id.
pub fn is_details(around: &Record) -> bool {
    let Some((first, _)) = around.fields.first() else { return false };
    let has = |leaf: &str| around.has(&format!("{}.{leaf}", first.key));
    has("resolved") && (has("cost") || has("apicalls"))
}

/// One instance's object in those details, as a record like those of a report.
pub fn detailed_record(id: String, mut record: Record) -> Record {
    let result = record.text("resolved").into();
    record.fields.extend([(ColumnName::new("instance_id"), id), (ColumnName::new("result"), result)]);
    record
}

/// Only the leaderboard's details have these.
pub fn spent(record: &Record) -> Spent {
    Spent::from_fn(|measure| match measure {
        Measure::Dollars => record.amount(&["cost"]),
        Measure::Turns => record.amount(&["apicalls"]),
        _ => None,
    })
}
