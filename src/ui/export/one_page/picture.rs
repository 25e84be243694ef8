//! The pipeline as boxes and arrows, at a bounded size: what does not fit is folded into one box.

use crate::analysis::wording::words;
use crate::base::text::{plural, shorten};
use crate::scenario::{Name, Scenario, Step};
use crate::ui::export::handout::escape;

const COLUMNS: usize = 5;
/// The most rows of a pipeline with one path, and the most paths of one with branches.
const MOST_ROWS: usize = 3;
const MOST_BRANCHES: usize = 4;
const WIDTH: f64 = 720.0;
const COLUMN: f64 = 124.0;
const ROW: f64 = 64.0;
const BOX: [f64; 2] = [104.0, 42.0];
const LONGEST_NAME: usize = 16;

#[derive(Clone)]
struct Node {
    name: String,
    notes: Vec<String>,
    class: &'static str,
}

fn step_node(scenario: &Scenario, entry: usize) -> Node {
    let unlisted = Step::default();
    let step = scenario.task.steps.list().get(entry).unwrap_or(&unlisted);
    let name = scenario.task.steps.label(entry);
    let share = scenario.observed_as_is().and_then(|runs| runs.step_shares.iter().find(|(own, _)| *own == name));
    let notes = [
        step.turns.map(|turns| format!("about {}", plural(turns.round() as u64, "turn"))),
        (step.times() > 1).then(|| plural(step.times().into(), "time")),
        step.lane.as_ref().map(|_| "side by side".into()),
        step.check.as_ref().map(|_| "then checked".into()),
        share.map(|(_, share)| format!("{:.0}% of the cost", 100.0 * share)),
    ];
    Node { name, notes: notes.into_iter().flatten().take(2).collect(), class: "step" }
}

/// At most `most` nodes for these entries. One stands for those in the middle that do not fit.
fn nodes(scenario: &Scenario, entries: &[usize], most: usize) -> Vec<Node> {
    let drawn = |entries: &[usize]| entries.iter().map(|entry| step_node(scenario, *entry)).collect::<Vec<_>>();
    if entries.len() <= most {
        return drawn(entries);
    }
    let (before, after) = (most / 2, (most - 1) / 2);
    let name = plural((entries.len() - before - after) as u64, if most == 1 { "step" } else { "more step" });
    let fold = vec![Node { name, notes: Vec::new(), class: "folded" }];
    [drawn(&entries[..before]), fold, drawn(&entries[entries.len() - after..])].concat()
}

fn final_check(scenario: &Scenario) -> Option<Node> {
    let restarts = scenario.whole_run.restarts;
    let notes = (restarts > 0).then(|| format!("up to {}", plural(restarts.into(), "restart")));
    scenario.whole_run.gate.on.then(|| Node {
        name: "final check".into(),
        notes: Vec::from_iter(notes),
        class: "check",
    })
}

/// The drawing so far. A point is where an arrow may start.
#[derive(Default)]
struct Drawing(String);

type Point = [f64; 2];

impl Drawing {
    fn text(&mut self, [x, y]: Point, class: &str, text: &str) {
        self.0 += &format!("<text x=\"{x}\" y=\"{y}\" class=\"{class}\">{}</text>\n", escape(text));
    }

    /// An arrow that turns just before its end, or goes back between two rows if its end lies to the left.
    fn arrow(&mut self, [x, y]: Point, [to_x, to_y]: Point) {
        let back = if to_x < x { format!("h8V{}", y.midpoint(to_y)) } else { String::new() };
        self.0 += &format!("<path d=\"M{x} {y}{back}H{}V{to_y}H{to_x}m-4 -3l4 3l-4 3\"/>\n", to_x - 11.0);
    }

    /// Draws nodes from `left` on, with arrows to the first from each of `from`. Returns where the next arrows start.
    fn row(&mut self, mut from: Vec<Point>, nodes: &[Node], left: f64, y: f64) -> Vec<Point> {
        let [width, height] = BOX;
        for (column, Node { name, notes, class }) in nodes.iter().enumerate() {
            let x = left + COLUMN * column as f64;
            from.iter().for_each(|start| self.arrow(*start, [x, y]));
            let top = y - height / 2.0;
            self.0 += &format!(
                "<rect x=\"{x}\" y=\"{top}\" width=\"{width}\" height=\"{height}\" rx=\"5\" class=\"{class}\"/>\n"
            );
            let baseline = y + 3.5 - 5.5 * notes.len() as f64;
            self.text([x + width / 2.0, baseline], "name", &shorten(name, LONGEST_NAME));
            for (line, note) in (1..).zip(notes) {
                self.text([x + width / 2.0, baseline + 11.0 * f64::from(line)], "note", note);
            }
            from = vec![[x + width, y]];
        }
        from
    }

    /// Returns the left edge of the first column, and the start of the first arrow.
    fn request(&mut self, columns: usize, y: f64) -> (f64, Vec<Point>) {
        let left = (WIDTH - COLUMN * columns as f64 + COLUMN - BOX[0]) / 2.0;
        self.text([left - 39.0, y + 3.5], "name", "request");
        (left, vec![[left - 17.0, y]])
    }

    fn answer(mut self, from: &[Point], y: f64, rows: usize) -> String {
        let x = from.iter().map(|[x, _]| *x).fold(0.0, f64::max) + 17.0;
        from.iter().for_each(|start| self.arrow(*start, [x, y]));
        self.text([x + 20.0, y + 3.5], "name", "result");
        let height = ROW * rows as f64;
        format!("<svg viewBox=\"0 0 {WIDTH} {height}\" role=\"img\" aria-label=\"The steps\">\n{}</svg>\n", self.0)
    }
}

/// The middle of a row of boxes. A branch's name stands above them.
fn middle_of(row: f64) -> f64 {
    ROW * row + 39.0
}

pub fn svg(scenario: &Scenario) -> String {
    let mut branches = scenario.task.branch_shares();
    branches.retain(|(_, share)| *share > 0.0);
    branches.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    if branches.len() > 1 { branched(scenario, &branches) } else { chain(scenario, branches.first().map(|own| own.0)) }
}

fn path(scenario: &Scenario, branch: Option<Name>) -> Vec<usize> {
    let steps = &scenario.task.steps;
    (0..steps.entries()).filter(|&entry| steps.list().get(entry).is_none_or(|step| step.is_on(branch))).collect()
}

fn chain(scenario: &Scenario, branch: Option<Name>) -> String {
    let check = final_check(scenario);
    let mut nodes = nodes(scenario, &path(scenario, branch), COLUMNS * MOST_ROWS - usize::from(check.is_some()));
    nodes.extend(check);
    let rows = nodes.len().div_ceil(COLUMNS).max(1);
    let columns = nodes.len().div_ceil(rows).max(1);
    let mut drawing = Drawing::default();
    let (left, mut from) = drawing.request(columns, middle_of(0.0));
    for (row, nodes) in nodes.chunks(columns).enumerate() {
        from = drawing.row(from, nodes, left, middle_of(row as f64));
    }
    drawing.answer(&from, from[0][1], rows)
}

/// The steps that all requests start with, a row for each of the commonest branches, and those that all end with.
fn branched(scenario: &Scenario, branches: &[(Name, f64)]) -> String {
    let rows = branches.len().min(MOST_BRANCHES);
    let (named, others) = branches.split_at(if branches.len() > rows { rows - 1 } else { rows });
    let list = scenario.task.steps.list();
    let is_common =
        |entry: &usize| list.get(*entry).is_none_or(|step| branches.iter().all(|own| step.is_on(Some(own.0))));
    let entries = path(scenario, None);
    let (start, rest) = entries.split_at(entries.iter().take_while(|entry| is_common(entry)).count());
    let (between, end) = rest.split_at(rest.len() - rest.iter().rev().take_while(|entry| is_common(entry)).count());
    let own_steps = |name: Name| between.iter().copied().filter(|&entry| list[entry].is_on(Some(name))).collect();
    let middles: Vec<Vec<usize>> = named.iter().map(|(name, _)| own_steps(*name)).collect();

    let check = final_check(scenario);
    let mut widths = [middles.iter().map(Vec::len).fold(1, usize::max), start.len(), end.len()];
    while widths.iter().sum::<usize>() + usize::from(check.is_some()) > COLUMNS {
        widths.iter_mut().max().into_iter().for_each(|widest| *widest -= 1);
    }
    let [of_middle, of_start, of_end] = widths;
    let mut end = nodes(scenario, end, of_end);
    end.extend(check);
    let mut lanes: Vec<(String, f64, Vec<Node>)> = Vec::new();
    for ((name, share), own) in named.iter().zip(&middles) {
        lanes.push((shorten(name.as_str(), LONGEST_NAME), *share, nodes(scenario, own, of_middle)));
    }
    if !others.is_empty() {
        let fold = Node { name: "their own steps".into(), notes: Vec::new(), class: "folded" };
        lanes.push((plural(others.len() as u64, "other kind"), others.iter().map(|own| own.1).sum(), vec![fold]));
    }

    let centre = middle_of((rows - 1) as f64 / 2.0);
    let mut drawing = Drawing::default();
    let (left, from) = drawing.request(of_start + of_middle + end.len(), centre);
    let fork = drawing.row(from, &nodes(scenario, start, of_start), left, centre);
    let lane_left = left + COLUMN * of_start as f64;
    let lane_right = lane_left + COLUMN * (of_middle - 1) as f64 + BOX[0];
    let mut joins = Vec::new();
    for (row, (name, share, nodes)) in lanes.iter().enumerate() {
        let y = middle_of(row as f64);
        let above = if nodes.is_empty() { 5.0 } else { BOX[1] / 2.0 + 4.0 };
        drawing.text([lane_left, y - above], "note branch", &format!("{name}: {}", words::percent(*share)));
        let [x, from_y] = drawing.row(fork.clone(), nodes, lane_left, y)[0];
        drawing.0 += &format!("<path d=\"M{x} {from_y}H{}V{y}H{lane_right}\"/>\n", x.max(lane_left - 11.0));
        joins.push([lane_right, y]);
    }
    let last = drawing.row(joins, &end, lane_left + COLUMN * of_middle as f64, centre);
    drawing.answer(&last, centre, rows)
}
