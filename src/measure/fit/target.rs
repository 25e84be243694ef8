//! The two figures that a fit reproduces: pass^1 and pass^2 of trials, or any two that were published.

use super::closed_form::{chain_pass, chain_spread};
use super::findings::FitFinding;
use crate::base::text::{grouped, normal, shorten};
use crate::base::{Error, Result};
use crate::engine::{Figures, MAX_K};
use crate::measure::runs::{LARGEST_K, Trials};
use crate::scenario::ValueKind;

/// The share of tasks on which all of k runs pass.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PassK {
    pub k: usize,
    pub share: f64,
}

impl PassK {
    pub fn once(share: f64) -> Self {
        Self { k: 1, share }
    }

    pub fn twice(share: f64) -> Self {
        Self { k: 2, share }
    }

    /// The same figure of a scenario.
    pub(super) fn of(self, figures: &Figures) -> f64 {
        if self.k == 1 { figures.success } else { figures.pass_all[self.k - 1] }
    }
}

/// What to reproduce. The first figure has the smaller k, and comes first where both cannot be met.
#[derive(Clone, Debug, PartialEq)]
pub struct FitTarget {
    pub first: PassK,
    pub second: Option<PassK>,
    /// How `second` was found, or why there is none.
    pub(super) finding: Option<FitFinding>,
}

impl FitTarget {
    pub fn of_trials(trials: &Trials) -> Self {
        let all = trials.pass_all();
        let repeated = trials.with_at_least(2);
        let first = PassK::once(all.first().copied().unwrap_or(0.0));
        let tasks = repeated.tasks();
        let (pass_2, finding) = match (all.get(1), &repeated.pass_all()[..]) {
            (Some(&pass_2), _) => (Some(pass_2), None),
            (None, &[once, twice, ..]) if once > 0.0 && once < 1.0 => {
                // Those tasks may be easier or harder than the rest, so it is their spread that carries over.
                let spread = chain_spread(PassK::once(once), PassK::twice(twice));
                (Some(chain_pass(2, first, spread)), Some(FitFinding::SpreadFromRepeatedTasks { tasks }))
            }
            (None, [_, ..]) => (None, Some(FitFinding::RepeatedTasksAgree { tasks })),
            (None, []) => (None, Some(FitFinding::OneTrialEach)),
        };
        Self { first, second: pass_2.map(PassK::twice), finding }
    }

    /// `figures` are what `parse_pass_k` gave. The two with the smallest k are fitted.
    pub fn published(figures: &[PassK]) -> Self {
        let first = figures.first().copied().unwrap_or(PassK::once(0.0));
        match figures.get(1).copied() {
            None => Self { first, second: None, finding: Some(FitFinding::OneFigure { k: first.k }) },
            Some(second) if second.k > MAX_K => {
                let spread = chain_spread(first, second);
                let [once, most] = [1, MAX_K].map(|k| PassK { k, share: chain_pass(k, first, spread) });
                Self { first: once, second: Some(most), finding: Some(FitFinding::FiguresConverted) }
            }
            second => Self { first, second, finding: None },
        }
    }

    /// The second figure, unless all passed or none did, which leaves nothing to learn from it.
    pub(super) fn informative_second(&self) -> Option<PassK> {
        self.second.filter(|_| self.first.share > 0.0 && self.first.share < 1.0)
    }
}

fn parse_k(text: &str) -> Result<usize> {
    let k = normal(text).trim_start_matches("pass").trim_start_matches('^').parse().ok();
    k.filter(|k| (1..=LARGEST_K).contains(k)).ok_or_else(|| {
        Error::new(format!("`{}` is not a k from 1 to {}", shorten(text.trim(), 40), grouped(LARGEST_K as u64)))
            .help("write each figure after its k, as in 1=0.61,8=0.25")
    })
}

/// Reads pass^1, pass^2 and so on (`0.692,0.576`, `69.2%, 57.6%`, `0,692;0,576`), or each with its k: `1=0.61,8=0.25`.
pub fn parse_pass_k(text: &str) -> Result<Vec<PassK>> {
    let read = |(place, item): (usize, &str)| {
        let (k, share) = match item.split_once('=') {
            Some((k, share)) => (parse_k(k)?, share),
            None if text.contains('=') => {
                return Err(Error::new(format!("`{}` has no k", shorten(item.trim(), 40)))
                    .help("give every figure its k, as in 1=0.61,8=0.25, or give none"));
            }
            None => (place, item),
        };
        let share = ValueKind::SHARE.parse(share).map_err(|error| error.about(&format!("pass^{k}")))?;
        Ok(PassK { k, share: share.number().unwrap_or(0.0) })
    };
    let separator = if text.contains(';') { ';' } else { ',' };
    let mut figures: Vec<PassK> = (1..).zip(text.split(separator)).map(read).collect::<Result<_>>()?;
    figures.sort_by_key(|figure| figure.k);
    for (earlier, later) in figures.iter().zip(&figures[1..]) {
        if earlier.k == later.k {
            return Err(Error::new(format!("pass^{} is given twice", later.k)).help("give each k once"));
        }
        if later.share > earlier.share {
            return Err(Error::new(format!("pass^{} is above pass^{}, which cannot be", later.k, earlier.k))
                .help("give pass^1, pass^2 and so on, in that order; figures that rise with k are pass@k"));
        }
    }
    match figures[..] {
        [only] if only.k > MAX_K => Err(Error::new(format!("pass^{} cannot be fitted alone", only.k))
            .help(format!("give a second figure, or one with k up to {MAX_K}"))),
        _ => Ok(figures),
    }
}
