//! A sweep's points as rows.

use serde_json::{Value as Json, json};

use super::Sweep;
use crate::analysis::compare::winner;
use crate::analysis::wording::figures::{self, FigureColumns, value_json};
use crate::analysis::wording::unmeasured;
use crate::base::document::{OutputFormat, Printout, TextTable, object};
use crate::engine::{Figure, Figures};

/// One point, for JSON and CSV. `solved` holds the own design's figures there, and then each rival's.
pub fn row(sweep: &Sweep, point: usize, solved: &[Figures], figure: Figure, by: Figure) -> Json {
    let own = &solved[0];
    let rivals = &solved[1..];
    let winner = &sweep.rivals[winner(rivals.iter().map(|figures| by.merit(figures)))];
    let keys = sweep.values(point).map(|(axis, value)| json!({&axis.name: value_json(value)}));
    let levels = sweep.rivals.iter().zip(rivals).map(|(rival, figures)| json!({&rival.name: figure.of(figures)}));
    let contest = json!({"winner": winner.name, "strategies": object(levels)});
    object(keys.chain([figures::json(own), contest, unmeasured::json(&sweep.own.scenario)]))
}

/// Every point, for people to read.
pub fn table(sweep: &Sweep, by: Figure) -> TextTable {
    let keys = sweep.axes.iter().map(|axis| format!(">{}", axis.name));
    let columns = FigureColumns::of((0..sweep.points()).map(|point| sweep.own_figures(point)));
    let mut table = TextTable::new(keys.chain(columns.headings()).chain([format!("winner by {}", by.name())]));
    for point in 0..sweep.points() {
        let values = sweep.values(point).map(|(_, value)| value.to_string());
        let winner = &sweep.rivals[sweep.winner(point, by)];
        table.row(values.chain(columns.cells(sweep.own_figures(point))).chain([winner.name.clone()]));
    }
    table
}

/// The text of some rows of a list, in JSON or CSV. The pieces of a list add up to the text of the whole list, as
/// long as no piece is empty and every row has the same keys.
pub fn piece_of_list(rows: Json, format: OutputFormat, is_first: bool, is_last: bool) -> String {
    let text = Printout::new(rows).render(format);
    if format == OutputFormat::Csv {
        let (_heading, body) = text.split_once('\n').unwrap_or_default();
        return if is_first { text } else { body.into() };
    }
    let items = text.trim_start_matches("[\n").trim_end_matches("\n]\n");
    let before = if is_first { "[\n" } else { "" };
    let after = if is_last { "\n]\n" } else { ",\n" };
    format!("{before}{items}{after}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pieces_of_a_list_add_up_to_the_whole() {
        let row = |number: usize| json!({"a,\"b\"": number, "list": [0.5, null], "inner": {"name": "=x\n]\n"}});
        for format in [OutputFormat::Json, OutputFormat::Csv] {
            let whole = Printout::new((0..5).map(row).collect()).render(format);
            for size in 1..=5 {
                let piece = |first: usize| {
                    let end = (first + size).min(5);
                    piece_of_list((first..end).map(row).collect(), format, first == 0, end == 5)
                };
                assert_eq!((0..5).step_by(size).map(piece).collect::<String>(), whole);
            }
        }
    }
}
