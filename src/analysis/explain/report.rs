//! What `explain` prints: each path with its equation and its links.

use serde_json::{Value as Json, json};

use super::inputs::Inputs;
use super::{link_table, links};
use crate::analysis::uncertainty;
use crate::analysis::wording::figures::{self, FigureColumns};
use crate::analysis::wording::{wait, words};
use crate::base::document::{Printout, TextTable, object};
use crate::engine::simulation::SimulatedWait;
use crate::engine::{CompiledScenario, Figures, LinkInRun, RunPath};
use crate::scenario::Name;

const OVER_BRANCHES: &str = "P(a|c) = ∑ P(branch) · P(a|c,branch)";

/// The most branches that are written out in the sum.
const MOST_TERMS: usize = 12;

/// How much of a long chain is shown.
#[derive(Clone, Copy)]
pub struct RowLimits {
    pub factors: usize,
    pub links: usize,
}

/// A scenario with the figures of each of its paths.
pub struct Explanation<'a> {
    compiled: &'a CompiledScenario,
    solved: &'a Figures,
    of_paths: Vec<Figures>,
    weakest: Option<(usize, LinkInRun)>,
}

fn branch_name(path: RunPath) -> &'static str {
    path.branch.map_or("", Name::as_str)
}

fn equation_with(equation: &str, numbers: &str) -> String {
    let under_equation = textwrap::Options::new(96).initial_indent("       ").subsequent_indent("         ");
    format!("{equation}\n{}", textwrap::fill(numbers, under_equation))
}

impl<'a> Explanation<'a> {
    pub async fn new(compiled: &'a CompiledScenario, solved: &'a Figures) -> Self {
        let mut of_paths = Vec::new();
        for path in compiled.paths() {
            of_paths.push(if compiled.has_branches() { path.solve().await } else { *solved });
        }
        Self { compiled, solved, of_paths, weakest: compiled.weakest() }
    }

    fn weakest_on(&self, path: RunPath) -> Option<LinkInRun> {
        self.weakest.filter(|(number, _)| *number == path.number).map(|(_, link)| link)
    }

    fn product(&self) -> f64 {
        self.compiled.paths().map(|path| path.share * links::product(path.chain)).sum()
    }

    /// The sum over the branches, and the figures of each; nothing in a task without them.
    pub fn branches(&self) -> Printout {
        if !self.compiled.has_branches() {
            return Printout::default();
        }
        let term = |path: RunPath| format!("{:.3} × {:.3}", path.share, links::product(path.chain));
        let mut terms: Vec<String> = self.compiled.paths().take(MOST_TERMS).map(term).collect();
        if self.of_paths.len() > MOST_TERMS {
            terms.push(format!("({} more)", self.of_paths.len() - MOST_TERMS));
        }
        let numbers = format!("= {} = {}", terms.join(" + "), words::percent(self.product()));

        let columns = FigureColumns::of(self.of_paths.iter());
        let mut table = TextTable::new(["branch".into(), ">share".into()].into_iter().chain(columns.headings()));
        for (path, figures) in self.compiled.paths().zip(&self.of_paths) {
            table.row([branch_name(path).into(), words::percent(path.share)].into_iter().chain(columns.cells(figures)));
        }
        table.row(["(all)".into(), words::percent(1.0)].into_iter().chain(columns.cells(self.solved)));
        let differs = (self.product() - self.solved.success).abs() > 1e-9;
        let about_table = "That is at the first try, on a request of average difficulty. Whole runs come to this:";
        Printout::default()
            .code("text", equation_with(OVER_BRANCHES, &numbers))
            .texts(differs.then(|| about_table.into()))
            .table(table)
    }

    /// Each path's equation and links.
    pub fn paths(&self, room: RowLimits) -> Printout {
        let mut report = Printout::default();
        for (path, figures) in self.compiled.paths().zip(&self.of_paths) {
            if self.compiled.has_branches() {
                report =
                    report.heading(format!("Branch {}: {} of requests", branch_name(path), words::percent(path.share)));
            }
            report = report
                .code("text", equation_with(&links::equation(path.chain), &links::numbers(path.chain, room.factors)))
                .texts(links::beyond_product(path, figures))
                .table(link_table::table(path, self.weakest_on(path), room.links))
                .texts(link_table::remarks(path, room.factors));
        }
        let about_loops =
            "A loop's base and factors are those of its first turn. The rest of its row covers all its turns.";
        let about_failures = "A link that can fail counts twice in the product: by its chance of being right when it \
                              finishes, and by its chance of finishing.";
        let has_loop = self.compiled.scenario.task.steps.list().iter().any(|step| step.turns.is_some());
        let can_fail = self.compiled.paths().any(|path| links::can_fail(path.chain));
        report.texts(has_loop.then(|| about_loops.into())).texts(can_fail.then(|| about_failures.into()))
    }

    fn branches_json(&self) -> Json {
        let of_path = |(path, figures): (RunPath, &Figures)| {
            let about = json!({
                            "name": branch_name(path),
                            "share": path.share,
                            "equation": links::equation(path.chain),
                            "product": links::product(path.chain),
            });
            object([about, figures::json(figures)])
        };
        self.compiled.paths().zip(&self.of_paths).filter(|(path, _)| path.branch.is_some()).map(of_path).collect()
    }

    pub fn printout(&self, wait: Option<&SimulatedWait>, inputs: &Inputs) -> Printout {
        let compiled = self.compiled;
        let links: Json = compiled.paths().flat_map(|path| link_table::json(path, self.weakest_on(path))).collect();
        let equation =
            if compiled.has_branches() { OVER_BRANCHES.into() } else { links::equation(compiled.path(0).chain) };
        let summary = json!({"links": links, "equation": equation, "product": self.product()});
        let branches = json!({"branches": self.branches_json(), "inputs": inputs.json()});
        let is_checked = compiled.paths().any(|path| path.tree.has_checkpoint());
        let about_weakest = "The weakest link is the one whose errors cost most, after checks.";
        Printout::new(object([summary, figures::json(self.solved), wait::json(wait), branches]))
            .csv_rows(links)
            .last_columns(link_table::LAST_COLUMNS)
            .heading(words::title(&compiled.scenario))
            .passages_of(self.branches())
            .passages_of(self.paths(RowLimits { factors: 40, links: 200 }))
            .texts((self.weakest.is_some() && is_checked).then(|| about_weakest.into()))
            .texts(wait::note(self.solved, wait))
            .text("Each factor multiplies the odds of a step's error. Change any input with --set.")
            .passages_of(inputs.passages())
            .text(uncertainty::report::method_of_advice(&compiled.scenario))
            .marking_placeholders(&compiled.scenario)
    }
}
