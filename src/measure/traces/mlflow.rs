//! The members of MLflow's assessments. Its spans are OpenTelemetry's, with attributes of their own.

use super::row::Row;
use super::scores::value_of;
use crate::base::Result;
use crate::measure::input::json::JsonReader;

/// Reads the member if it is MLflow's, and says whether it was. `name` is folded.
pub fn read_member(json: &mut JsonReader, name: &[u8], row: &mut Row) -> Result<bool> {
    match name {
        b"assessmentname" => {
            row.own_score.name = json.scalar_or_empty()?;
            row.is_log = true;
        }
        // An assessment with an `expectation` in its place holds the right answer, and is no score.
        b"feedback" if json.peek()? == Some(b'{') => json.fields(|json, name| match name.bytes() {
            b"value" => json.scalar_or_empty().map(|value| row.own_score.number = value_of(&value)),
            _ => json.skip(),
        })?,
        b"valid" => row.is_overridden = json.scalar_or_empty()? == "false",
        _ => return Ok(false),
    }
    Ok(true)
}
