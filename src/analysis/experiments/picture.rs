//! The studies of a move as lines of text: a row of dots for each, with the board's prediction among them.

use super::{CostBasis, Mark, PointsAxis, Prediction, StudyResult, TaskKind, TestedMove, wording};

const NAME_CELLS: usize = 27;
const AXIS_CELLS: usize = 48;

fn glyph(mark: Mark) -> char {
    match mark {
        Mark::Empty => ' ',
        Mark::Zero => '│',
        Mark::Pair => '●',
        Mark::Median => '█',
        Mark::Below => '◂',
        Mark::Above => '▸',
        Mark::Prediction => '◆',
    }
}

fn drawn(marks: Vec<Mark>) -> String {
    marks.into_iter().map(glyph).collect()
}

fn line(name: &str, plot: &str, [points, cost, pairs]: [&str; 3]) -> String {
    format!("{name:NAME_CELLS$} {plot} {points:>6} {cost:>7} {pairs:>6}")
}

fn study_line(row: &StudyResult, axis: PointsAxis) -> String {
    let name = format!("  {}{}", row.study.cite, if row.study.own_method { "†" } else { "" });
    let figures = [wording::points(row.points), wording::cost(row.cost), row.pairs.len().to_string()];
    line(&name, &drawn(axis.marks(row)), figures.each_ref().map(String::as_str))
}

fn prediction_line(prediction: &Prediction, assumptions: &str, axis: PointsAxis) -> String {
    let plot = drawn(axis.prediction_marks(prediction.points));
    let cost = prediction.cost_ratio.map(wording::ratio).unwrap_or_default();
    line(&format!("  Model: {assumptions}"), &plot, [&wording::points(prediction.points), &cost, ""])
}

/// `assumptions` says whose assumptions the prediction rests on.
pub(super) fn picture(tested: TestedMove, prediction: Option<&Prediction>, assumptions: &str) -> String {
    let axis = PointsAxis::new(tested, prediction.map(|own| own.points), AXIS_CELLS);
    let mut lines = vec![line("Change in success", &axis.labels(), ["points", "cost", "pairs"])];
    let mut all_rows = Vec::new();
    for kind in TaskKind::ALL {
        let rows = tested.results().rows(kind);
        let mut group: Vec<String> = rows.iter().map(|row| study_line(row, axis)).collect();
        if let Some(prediction) = prediction.filter(|_| kind == TaskKind::Agent) {
            let place = rows.partition_point(|row| row.points > prediction.points);
            group.insert(place, prediction_line(prediction, assumptions, axis));
        }
        if !group.is_empty() {
            let title = format!("{}{}", kind.title(), if rows.is_empty() { ": no study" } else { "" });
            lines.push(line(&title, &drawn(axis.empty_marks()), [""; 3]));
            lines.extend(group);
        }
        all_rows.extend(rows);
    }
    lines.push(String::new());
    lines.extend(legend(tested, &all_rows, axis));
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}

/// The meaning of each mark that the rows have.
fn legend(tested: TestedMove, rows: &[StudyResult], axis: PointsAxis) -> Vec<String> {
    let is_cut = rows.iter().flat_map(|row| axis.marks(row)).any(|mark| matches!(mark, Mark::Below | Mark::Above));
    let has_cost_in = |basis| rows.iter().any(|row| row.cost.is_some_and(|cost| cost.basis == basis));
    let dots = format!("● pairs   █ the study's median{}", if is_cut { "   ◂ ▸ pairs beyond the axis" } else { "" });
    let notes = [
        (true, dots),
        (rows.iter().any(|row| row.study.own_method), format!("† {}", wording::OWN_METHOD)),
        (has_cost_in(CostBasis::Derived), format!("( ) a cost {}", wording::DERIVED)),
        (
            rows.len() > tested.results().studies.len(),
            "A study of both kinds of task has two rows, and counts once.".into(),
        ),
    ];
    notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect()
}
