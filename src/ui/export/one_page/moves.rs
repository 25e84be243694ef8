//! The page's table of the best moves, in words for someone who does not build agents.

use super::{Basis, Page};
use crate::analysis::advise::Advice;
use crate::analysis::advise::from_runs::{self, RunFinding, limit_ticket};
use crate::analysis::advise::proposal::{Part, Proposal};
use crate::analysis::advise::report::{instructions, needs};
use crate::analysis::experiments::{Citation, wording};
use crate::analysis::wording::words;
use crate::base::text::shorten;
use crate::engine::Figure;
use crate::ui::export::handout::escape;

const MOST_MOVES: usize = 3;
const LONGEST_MOVE: usize = 90;
/// A saving of less than this share of the cost is not among the best moves.
const LEAST_SAVING: f64 = 0.05;
/// The words of a ticket that this page's reader would not know, each with a plainer one.
const PLAIN_WORDS: [(&str, &str); 6] = [
    ("each node", "each stage"),
    (" nodes", " stages"),
    ("each gate", "each check"),
    ("final gate", "final check"),
    ("fixed graph", "fixed flow chart"),
    ("Escalate failed work to", "Pass failed work to the model"),
];

struct Row {
    what: String,
    remark: String,
    /// HTML.
    outcome: String,
    dollars: Option<f64>,
    basis: Basis,
}

fn right_answers(change: f64) -> String {
    match words::difference(Figure::Success, change) {
        None => "As many right".into(),
        Some(size) => format!("{size} {} right", if change > 0.0 { "more" } else { "fewer" }),
    }
}

impl Page<'_> {
    fn row_of_finding(&self, finding: &RunFinding) -> Option<Row> {
        let (cost, _) = self.figure("dollars")?;
        let row = match finding {
            RunFinding::Limit { limit, success, dollars, .. } => Row {
                what: limit_ticket(limit),
                remark: format!("It cuts {} of runs. It was chosen on these runs.", words::percent(limit.cut)),
                outcome: success.map_or("Not known".into(), right_answers),
                dollars: *dollars,
                basis: Basis::Measured,
            },
            RunFinding::Caching { saving } => Row {
                what: "Have the provider cache repeated input".into(),
                remark: "If cached input costs a tenth of the price.".into(),
                outcome: right_answers(0.0),
                dollars: Some(-saving * cost),
                basis: Basis::Estimated,
            },
            _ => return None,
        };
        (-row.dollars? >= LEAST_SAVING * cost).then_some(row)
    }

    /// What published experiments found of each lever that a proposal moves.
    fn findings(&self, proposal: &Proposal, advice: &Advice) -> Vec<String> {
        let sentence = |citation: &Citation| match citation {
            Citation::Untested(..) => "We know of no experiment on this.".into(),
            tested => wording::citation(tested),
        };
        let contradiction = proposal.contradiction(self.scenario, &advice.now);
        let found = contradiction.map(|(tested, own)| format!("But {}.", wording::found_instead(tested, own)));
        proposal.citations(self.scenario).iter().map(sentence).chain(found).collect()
    }

    fn row_of_proposal(&self, proposal: &Proposal, advice: &Advice) -> Row {
        let change = |figure: Figure| figure.of(&proposal.figures) - figure.of(&advice.now);
        let mut outcome = right_answers(change(Figure::Success));
        if let Some(forecast) = &proposal.forecast {
            outcome +=
                &format!("<br><small>likely {}</small>", words::signed_range(Figure::Success, forecast.success_gain));
        }
        if let Some(size) = words::difference(Figure::Silent, change(Figure::Silent)) {
            let direction = if change(Figure::Silent) > 0.0 { "more" } else { "fewer" };
            outcome += &format!("<br><small>{size} {direction} wrong unnoticed</small>");
        }
        let is_guess = proposal.part == Part::Experiment;
        let needs = needs(&proposal.settings, self.scenario).map(|needs| format!("Needs {needs}."));
        let trial = is_guess.then(|| "If it is not done yet, try it on a sample first.".to_owned());
        let ticket = instructions(&proposal.settings, self.scenario);
        Row {
            what: PLAIN_WORDS.iter().fold(ticket, |ticket, (word, plain)| ticket.replace(word, plain)),
            remark: self.findings(proposal, advice).into_iter().chain(needs).chain(trial).collect::<Vec<_>>().join(" "),
            outcome,
            dollars: self.figure("dollars").map(|_| change(Figure::Dollars)),
            basis: if is_guess { Basis::Guessed } else { Basis::Estimated },
        }
    }

    /// The largest saving that the runs show, then the best moves of the model, then the best experiments.
    pub(super) fn moves(&self, advice: &Advice) -> String {
        let savings = from_runs::shown(&advice.findings).filter_map(|finding| self.row_of_finding(finding));
        let saving = savings.min_by(|a, b| a.dollars.unwrap_or(0.0).total_cmp(&b.dollars.unwrap_or(0.0)));
        let proposals = advice.proposals_in(Part::Model).take(2).chain(advice.proposals_in(Part::Experiment));
        let founded = proposals.filter(|_| !self.scenario.has_placeholders());
        let rows = saving.into_iter().chain(founded.map(|proposal| self.row_of_proposal(proposal, advice)));
        let rows: String = rows.take(MOST_MOVES).map(|row| self.row_html(&row)).collect();
        if rows.is_empty() {
            return "<p>No change can be recommended from what is known.</p>\n".into();
        }
        format!(
            "<table class=\"moves\">\n<tr><th>Each change by itself</th><th>In 100 requests</th><th>Cost</th><th></th></tr>\n\
             {rows}</table>\n"
        )
    }

    fn row_html(&self, row: &Row) -> String {
        let cost = match (row.dollars.map(|dollars| (dollars, words::signed(Figure::Dollars, dollars))), self.per_month)
        {
            (None, _) => "Not known".into(),
            (Some((_, each)), _) if each == "0" => "The same".into(),
            (Some((_, each)), None) => format!("{each} a request"),
            (Some((dollars, each)), Some(runs)) => {
                format!(
                    "{} a month<br><small>{each} a request</small>",
                    words::signed(Figure::Dollars, dollars * runs as f64)
                )
            }
        };
        format!(
            "<tr><td><b>{}</b><br><small>{}</small></td><td>{}</td><td>{cost}</td><td>{}</td></tr>\n",
            escape(&shorten(&row.what, LONGEST_MOVE)),
            escape(&row.remark),
            row.outcome,
            row.basis.tag()
        )
    }
}
