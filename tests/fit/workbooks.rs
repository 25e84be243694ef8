//! Results and steps in a workbook.

use super::*;

#[test]
fn a_sheet_is_read_as_a_table() {
    let path = fault("results/sheet.xlsx");
    let fit = json(&["fit", &path], "");
    assert_near(&fit["observed_pass_all"][0], &[0.75]);
    assert_no_note(&fit, "sheet");
    let bytes = std::fs::read(path).unwrap();
    assert_near(&json(&["eval", "-"], &bytes)["success"], &[0.75]);
    assert_refused(&["fit", "-"], &bytes[..bytes.len() / 2], "it is damaged");
}

/// It has long notes, a short summary, a hidden sheet of older trials, and the trials under a title.
#[test]
fn the_longest_sheet_of_trials_is_read_and_named() {
    let path = fixture("sheets.xlsx");
    let fit = json(&["fit", &path], "");
    assert_usual(&fit);
    assert_notes(&fit, "The sheet `Trials` is read, and not `Summary`, `Notes`.");
    assert_near(&fit["costs"]["seconds"]["observed"], &[90.0]);
    assert_eq!(json(&["fit", &path, "--where", "day>=2025-02-02"], "")["trials"], 8);
    assert_refused(&["fit", &path, "--result", "day"], "", "sheets.xlsx:5");
}
