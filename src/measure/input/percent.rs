//! A column whose heading has a percent sign, such as `Accuracy (%)`.

use std::borrow::Cow;

use super::table::ColumnName;
use crate::base::number::parse_number;
use crate::base::{Error, Result};

/// Reads bare numbers as percentages, and watches for signs that they are shares of 1 after all.
pub struct PercentColumn {
    heading: String,
    /// The line and the text of the first bare number that is above 0 and at most 1.
    first_small: Option<(usize, String)>,
    has_number_above_one: bool,
}

impl PercentColumn {
    /// `None` if the heading has no percent sign.
    pub fn of(name: &ColumnName) -> Option<Self> {
        name.is_in_percent().then(|| Self {
            heading: name.written.clone(),
            first_small: None,
            has_number_above_one: false,
        })
    }

    /// The cell with a percent sign, if it is a bare number.
    pub fn read<'a>(&mut self, cell: Cow<'a, str>, line: usize) -> Cow<'a, str> {
        let Ok(number) = parse_number(&cell, Some(false)) else { return cell };
        if number > 1.0 {
            self.has_number_above_one = true;
        } else if number > 0.0 && self.first_small.is_none() {
            self.first_small = Some((line, cell.to_string()));
        }
        format!("{cell}%").into()
    }

    /// An error if every number could be a share of 1, and a note if only some could.
    pub fn finish(self) -> Result<Option<String>> {
        let Some((line, cell)) = self.first_small else { return Ok(None) };
        let heading = self.heading;
        if self.has_number_above_one {
            return Ok(Some(format!(
                "Line {line}: `{cell}` under `{heading}` is read as {cell}%, like the rest of its column."
            )));
        }
        let help =
            format!("if they are shares of 1, take the % out of the heading; if they are percentages, write {cell}%");
        let message =
            format!("the numbers under `{heading}` are ambiguous: the heading says percent, but all are at most 1");
        Err(Error::new(message).help(help).on_line(line))
    }
}
