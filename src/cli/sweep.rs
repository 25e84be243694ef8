use std::io::IsTerminal;

use super::board::has_terminal;
use super::common::{FormatFlag, Layers, Progress, RankingFlag, Status, Suggestions, preset_names, print_part, warn};
use super::compare::rivals;
use super::look::Look;
use crate::analysis::compare::{self, Design, within_reach};
use crate::analysis::sweep::Sweep;
use crate::analysis::sweep::axis::Axis;
use crate::analysis::sweep::report::{piece_of_list, row, table};
use crate::analysis::wording::words;
use crate::base::document::{OutputFormat, Printout};
use crate::base::text::clean;
use crate::base::work::{finish, pause};
use crate::base::{Error, Result};
use crate::engine::Figure;
use crate::scenario::Scenario;
use crate::terminal::basic_colors::with_short_codes;
use crate::ui::explore;
use crate::ui::widgets::picture;

/// Tables for people have at most this many rows.
const MOST_ROWS: usize = 60;

/// Chart a figure along one key, or map who wins over two
#[derive(clap::Args)]
#[command(after_help = "Examples:
  agentboard sweep ten-agents --vary task.accuracy=0.8:1:0.02
  agentboard sweep tool-sprawl multi-agent --vary strategy.rounds=0,1,2,3 --figure paper_score
  agentboard sweep support-desk --vary task.coupling=0:1:0.1 --vary task.novelty=0:0.2:0.02

Each row holds the scenario's own figures, the winning strategy, and each strategy's value of --figure.")]
pub struct SweepArgs {
    #[command(flatten)]
    layers: Layers,
    /// KEY=FROM:TO:STEP with both ends included, KEY=A,B,C, or a bare KEY; once or twice
    #[arg(long, value_name = "KEY=VALUES", required = true)]
    vary: Vec<String>,
    /// The figure to chart
    #[arg(long, default_value = "success")]
    figure: String,
    /// A rival design, laid over the layers; by default every built-in strategy, and a file's own
    #[arg(long, value_name = "LAYER", value_parser = Suggestions(preset_names), hide_possible_values = true)]
    with: Vec<String>,
    #[command(flatten)]
    ranking: RankingFlag,
    #[command(flatten)]
    output: FormatFlag,
}

impl SweepArgs {
    pub fn run(self, look: &Look) -> Result<Status> {
        if self.vary.len() > 2 {
            return Err(Error::new("--vary is given more than twice")
                .help("sweep one or two keys; `optimize --free` searches more"));
        }
        let by = self.ranking.by()?;
        let figure = Figure::parse(&self.figure).map_err(|error| error.within("--figure"))?;
        let (recipe, compiled) = self.layers.open()?;
        let axes = self.axes(&compiled.scenario)?;
        let mut rivals = rivals(&recipe, &self.with)?;
        if self.with.is_empty() {
            rivals = within_reach(rivals, &compiled.scenario);
        }
        let sweep = finish(Sweep::unsolved(axes, Design::own("", &compiled.scenario), rivals))?;
        if self.output.is_data() {
            self.print_rows(&sweep, figure, by)
        } else {
            self.print_chart(sweep, figure, by, look)
        }
    }

    /// Reads each `--vary`, and warns of a key that is locked.
    fn axes(&self, scenario: &Scenario) -> Result<Vec<Axis>> {
        let mut axes = Vec::new();
        for text in &self.vary {
            let axis = Axis::parse(text, scenario, |key| Ok(Axis::around(key, scenario, 21).values))
                .map_err(|error| error.within(&format!("--vary {text}")))?;
            axes.push(Axis { name: clean(&axis.name), ..axis });
        }
        let locked = axes.iter().filter(|axis| axis.key.is_locked(scenario));
        locked.filter_map(|axis| axis.key.no_effect_note(scenario)).for_each(warn);
        Ok(axes)
    }

    /// Prints each batch of rows as soon as it is solved, and keeps none.
    fn print_rows(&self, sweep: &Sweep, figure: Figure, by: Figure) -> Result<Status> {
        // On a terminal the rows themselves show the progress, and a bar would be drawn among them.
        let rows_are_seen = std::io::stdout().is_terminal();
        let watch =
            if rows_are_seen { Progress::without_bar() } else { Progress::total(sweep.points() as u64, "points") };
        let status = watch.run(async |work| {
            for batch in sweep.batches(work) {
                let solved = sweep.solve_batch(batch.clone(), work).await?;
                let rows = batch.clone().zip(&solved).map(|(point, solved)| row(sweep, point, solved, figure, by));
                let is_first = batch.start == 0;
                let is_last = batch.end == sweep.points();
                let has_reader = print_part(&piece_of_list(rows.collect(), self.output.format, is_first, is_last))?;
                if !has_reader {
                    break;
                }
                pause().await;
            }
            Ok(Status::Done)
        });
        status.unwrap_or(Ok(Status::INTERRUPTED))
    }

    fn print_chart(&self, mut sweep: Sweep, figure: Figure, by: Figure, look: &Look) -> Result<Status> {
        let points = sweep.points();
        let has_table = points <= MOST_ROWS;
        let is_map = sweep.axes.len() == 2;
        // A map shows only who wins, and a chart only its figure.
        let only = (!has_table).then_some(if is_map { by } else { figure });
        let solved = Progress::total(points as u64, "points").run(async |work| sweep.solve(only, work).await);
        if solved.transpose()?.is_none() {
            return Ok(Status::INTERRUPTED);
        }

        let on_screen = has_terminal() && self.output.format == OutputFormat::Table;
        let theme = look.chart_theme(on_screen);
        let columns = match crossterm::terminal::size() {
            Ok((columns, _)) if on_screen => columns.clamp(62, 132) - 2,
            _ => 96,
        };
        let chart = with_short_codes(&picture::text(&explore::chart(&sweep, figure, by, theme, columns), on_screen));
        let report = Printout::default().heading(words::title(&sweep.own.scenario)).code("text", chart);
        let left_out = compare::report::left_out(&sweep.own.scenario).filter(|_| self.with.is_empty());
        let report = report.texts(left_out).marking_placeholders(&sweep.own.scenario);
        if has_table {
            self.output.print(&report.table(table(&sweep, by)))
        } else {
            self.output.print(&report.text(format!("--format csv lists all {points} rows.")))
        }
    }
}
