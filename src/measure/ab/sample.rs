//! One figure's values on both sides, and their means with the error of those.

use crate::base::stats::wilson_bound;

/// What is taken to be drawn at random.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sampling {
    /// Tasks, which both sides ran.
    Tasks,
    /// Clusters of such tasks.
    Clusters,
    /// Each side's own runs.
    Unpaired,
}

/// The value of each trial of one task, in A and in B. Neither is empty.
#[derive(Clone, Debug)]
pub struct TaskValues<'a> {
    pub name: &'a str,
    /// Counted from 0. Where tasks have no clusters, each is one of its own.
    pub cluster: usize,
    pub values: [Vec<f64>; 2],
}

/// A difference that is this small a part of what it was taken from is a rounding error.
const ROUNDING: f64 = 1e-12;

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// B less A. It is exactly 0 where they tie.
fn gap([a, b]: [f64; 2]) -> f64 {
    if (b - a).abs() <= ROUNDING * a.abs().max(b.abs()) { 0.0 } else { b - a }
}

impl TaskValues<'_> {
    pub fn means(&self) -> [f64; 2] {
        self.values.each_ref().map(|values| mean(values))
    }

    pub fn gap(&self) -> f64 {
        gap(self.means())
    }

    /// The trials of both sides.
    pub fn pooled(&self) -> impl Iterator<Item = f64> + Clone {
        self.values.iter().flatten().copied()
    }
}

/// Never empty. Unpaired runs are held as the trials of one task.
#[derive(Clone, Debug)]
pub struct Sample<'a> {
    pub sampling: Sampling,
    pub tasks: Vec<TaskValues<'a>>,
}

/// Each side's mean, in which every task counts once, and how it would vary from sample to sample.
#[derive(Clone, Copy, Debug)]
pub struct Means {
    pub values: [f64; 2],
    pub variances: [f64; 2],
    pub covariance: f64,
    /// How many tasks, clusters or unpaired runs each side has.
    pub units: [f64; 2],
    trials: [f64; 2],
}

/// The sums over the tasks of one cluster.
#[derive(Clone, Copy, Default)]
struct ClusterTotals {
    tasks: f64,
    totals: [f64; 2],
}

impl Sample<'_> {
    /// Whether every trial is a pass or a failure.
    pub fn is_binary(&self) -> bool {
        self.tasks.iter().flat_map(TaskValues::pooled).all(|value| value == 0.0 || value == 1.0)
    }

    /// Whether some task has more trials on one side than on the other.
    pub fn is_uneven(&self) -> bool {
        self.tasks.iter().any(|task| task.values[0].len() != task.values[1].len())
    }

    fn clusters(&self) -> Vec<ClusterTotals> {
        let mut clusters =
            vec![ClusterTotals::default(); self.tasks.iter().map(|task| task.cluster + 1).max().unwrap_or(0)];
        for task in &self.tasks {
            let (cluster, [a, b]) = (&mut clusters[task.cluster], task.means());
            cluster.tasks += 1.0;
            cluster.totals = [cluster.totals[0] + a, cluster.totals[1] + b];
        }
        clusters.retain(|cluster| cluster.tasks > 0.0);
        clusters
    }

    /// The sum of the gaps in each cluster.
    pub fn cluster_gaps(&self) -> Vec<f64> {
        self.clusters().iter().map(|cluster| gap(cluster.totals)).collect()
    }

    /// The variances are the jackknife's, which leaves out one cluster, task or unpaired run at a time.
    pub fn means(&self) -> Means {
        let is_paired = self.sampling != Sampling::Unpaired;
        let clusters = self.clusters();
        let [(a, of_a), (b, of_b)] = [0, 1].map(|side| match is_paired {
            true => jackknife(clusters.iter().map(|cluster| (cluster.totals[side], cluster.tasks))),
            false => jackknife(self.tasks[0].values[side].iter().map(|&value| (value, 1.0))),
        });
        let product = |one: &[f64], other: &[f64]| {
            let sum: f64 = one.iter().zip(other).map(|(one, other)| one * other).sum();
            sum * (1.0 - 1.0 / one.len() as f64)
        };
        Means {
            values: [a, b],
            variances: [product(&of_a, &of_a), product(&of_b, &of_b)],
            covariance: if is_paired { product(&of_a, &of_b) } else { 0.0 },
            units: [of_a.len() as f64, of_b.len() as f64],
            trials: [0, 1].map(|side| self.tasks.iter().map(|task| task.values[side].len() as f64).sum()),
        }
    }
}

/// From each unit's total and size: the mean, and how far it moves when each unit is left out.
fn jackknife(units: impl Iterator<Item = (f64, f64)> + Clone) -> (f64, Vec<f64>) {
    let whole_size: f64 = units.clone().map(|(_, size)| size).sum();
    let mean = units.clone().map(|(total, _)| total).sum::<f64>() / whole_size;
    (mean, units.map(|(total, size)| (size * mean - total) / (whole_size - size).max(1.0)).collect())
}

impl Means {
    pub fn difference(&self) -> f64 {
        gap(self.values)
    }

    /// 0 where either side does not vary.
    pub fn correlation(&self) -> f64 {
        let scale = (self.variances[0] * self.variances[1]).sqrt();
        if scale > ROUNDING * ROUNDING { self.covariance / scale } else { 0.0 }
    }

    /// Wilson's interval for each side's pass rate, from as many independent trials as would give its variance.
    pub fn rate_intervals(&self, deviations: f64) -> [[f64; 2]; 2] {
        [0, 1].map(|side| {
            let rate = self.values[side];
            let trials = (rate * (1.0 - rate) / self.variances[side]).max(self.units[side]).min(self.trials[side]);
            [-deviations, deviations].map(|z| wilson_bound(rate, trials, z))
        })
    }
}
