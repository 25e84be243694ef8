//! The times of runs vary, and so do those of the scenario that is fitted to them.

use super::costs::written;
use super::*;

/// Times with a long tail. Of 200 runs, the median takes 24 seconds and the 95th percentile 70.
fn timed(runs: u32) -> String {
    let row = |run: u32| {
        let share = (f64::from(run) + 0.5) / f64::from(runs);
        format!("t{run},{},{}\n", run % 2, 24.0 * (share / (1.0 - share)).powf(0.37))
    };
    format!("task,passed,seconds\n{}", (0..runs).map(row).collect::<String>())
}

fn p95_is_between(input: &str, [low, high]: [f64; 2]) -> bool {
    let (low, high) = (format!("p95_seconds>={low}"), format!("p95_seconds<={high}"));
    // A changed scenario is judged on the model, and not on what was observed.
    run(&["eval", "-", "--set", "task.sticky=0.11", "--require", &low, "--require", &high], input).status == 0
}

#[test]
fn the_written_file_has_the_observed_95th_percentile() {
    for flags in [&["-"][..], &["-", "--steps", "5"], &["-", "--steps", "4", "--measured-with", "react"]] {
        let file = written(flags, &timed(200));
        assert!(file.contains("\"task.jitter=") && file.contains("poor_fit = []"), "{file}");
        assert!(p95_is_between(&file, [65.0, 75.0]), "{file}");
    }
    assert!(p95_is_between(&timed(200), [65.0, 75.0]));
}

#[test]
fn few_runs_no_times_or_equal_times_give_no_jitter() {
    let rows = |cells: &str| (0..50).map(|run| format!("t{run},{}{cells}\n", run % 2)).collect::<String>();
    for table in [timed(19), format!("task,passed\n{}", rows("")), format!("task,passed,seconds\n{}", rows(",3"))] {
        assert!(!written(&["-"], &table).contains("jitter"), "{table}");
    }
}
