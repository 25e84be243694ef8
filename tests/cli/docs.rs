//! The README, the docs and each `--help`: their commands run, their outputs are current, and their links resolve.

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::{ROOT, run, run_in};

const COMMANDS: &[&str] = &[
    "eval",
    "explain",
    "simulate",
    "presets",
    "compare",
    "sweep",
    "solve",
    "advise",
    "evidence",
    "optimize",
    "fit",
    "ab",
    "import",
    "replay",
    "new",
    "learn",
    "export",
    "schema",
    "completions",
    "man",
];

/// In a shown output, this line stands for any lines that are left out.
const ELLIPSIS: &str = "…\n";

struct Page {
    path: PathBuf,
    text: String,
}

/// A fenced code block.
struct Block<'a> {
    language: &'a str,
    body: &'a str,
    /// Where the body is in the page.
    span: Range<usize>,
}

impl Page {
    fn read(path: PathBuf) -> Self {
        let text = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        Self { path, text }
    }

    fn blocks(&self) -> Vec<Block<'_>> {
        let fences: Vec<_> = self.text.match_indices("```").map(|(offset, _)| offset).collect();
        assert!(fences.len().is_multiple_of(2), "{} has an unclosed block", self.path.display());
        let block = |pair: &[usize]| {
            let (language, body) = self.text[pair[0] + "```".len()..pair[1]].split_once('\n').unwrap();
            Block { language, body, span: pair[1] - body.len()..pair[1] }
        };
        fences.chunks(2).map(block).collect()
    }

    /// The anchor of each heading, as GitHub makes it.
    fn anchors(&self) -> Vec<String> {
        let prose = self.text.split("```").step_by(2).flat_map(str::lines);
        let anchor = |heading: &str| {
            let title = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
            title.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
        };
        prose.filter(|line| line.starts_with('#')).map(anchor).collect()
    }
}

fn pages() -> Vec<Page> {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.chain([Path::new(ROOT).join("README.md")]).map(Page::read).collect()
}

/// A folder with the files that the examples name. A block whose first line is a comment such as `# steps.csv` is one.
fn example_folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let trials: String = (0..40).map(|row| format!("{},{}\n", row / 4, u8::from(row % 7 > row / 10))).collect();
    let record = |row| format!("{{\"case\": {}, \"model\": \"small\", \"judge\": {{\"score\": 0.{row}}}}}\n", row / 2);
    for (name, text) in [
        ("runs.jsonl", (0..10).map(record).collect()),
        ("results.csv", format!("task,passed\n{trials}")),
        // A format is told from the content, so this stands in for any log.
        ("run.eval", format!("task,passed\n{trials}")),
        ("before.csv", crate::ab::run_of(60, 0..30, 0.2)),
        ("after.csv", crate::ab::run_of(60, 4..46, 0.5)),
        ("both.csv", crate::ab::both_runs()),
        ("traces.jsonl", crate::traces::support_desk()),
        ("before.jsonl", crate::traces::support_desk()),
        ("after.jsonl", crate::traces::support_desk()),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    for block in pages().iter().flat_map(Page::blocks) {
        let comment = block.body.lines().next().and_then(|line| line.strip_prefix("# "));
        if let Some(name) = comment.filter(|name| name.ends_with(&format!(".{}", block.language))) {
            fs::write(folder.path().join(name), block.body).unwrap();
        }
    }
    folder
}

/// Runs a line that calls agentboard, which must succeed, and gives its standard output. Any other line gives `None`.
fn run_example(folder: &TempDir, line: &str) -> Option<String> {
    let arguments = line.trim().strip_prefix("agentboard").filter(|rest| rest.is_empty() || rest.starts_with(' '))?;
    let ran = run_in(folder, arguments.split(" > ").next().unwrap(), "");
    assert_eq!(ran.status, 0, "{line}: {}", ran.err);
    Some(ran.out)
}

/// The excerpt of `printed` that is most like `shown`. It equals `shown` only if that is a true excerpt.
fn closest_excerpt(shown: &str, printed: &str) -> String {
    let passages: Vec<_> = shown.split(ELLIPSIS).collect();
    let [first, middle @ .., last] = &passages[..] else { return printed.into() };
    let lines: Vec<_> = printed.split_inclusive('\n').collect();

    // The first passage is the start of the output, and the last is its end. Either may be empty.
    let (head, rest) = lines.split_at(first.lines().count().min(lines.len()));
    let (mut rest, tail) = rest.split_at(rest.len().saturating_sub(last.lines().count()));
    let mut excerpt = vec![head.concat()];
    for passage in middle {
        let length = passage.lines().count().min(rest.len());
        let distance = |start: &usize| strsim::levenshtein(passage, &rest[*start..start + length].concat());
        let start = (0..=rest.len() - length).min_by_key(distance).unwrap();
        excerpt.push(rest[start..start + length].concat());
        rest = &rest[start + length..];
    }
    excerpt.push(tail.concat());
    excerpt.join(ELLIPSIS)
}

#[test]
fn only_whole_lines_in_order_are_an_excerpt() {
    let printed = "one\ntwo\nthree\nfour\n";
    for shown in [printed, "one\n…\n", "…\nfour\n", "…\ntwo\nthree\n…\n", "one\n…\nthree\n…\n"] {
        assert_eq!(closest_excerpt(shown, printed), shown);
    }
    for shown in ["one\n", "two\n…\n", "…\nthree\n", "…\ntwo\nfour\n…\n", "…\nthree\n…\ntwo\n…\n", "…\nthr\n…\n"]
    {
        assert_ne!(closest_excerpt(shown, printed), shown);
    }
    assert_eq!(closest_excerpt("…\ntree\n…\n", printed), "…\nthree\n…\n");
}

/// A `text` block shows what the last command of the `sh` block before it prints. With `UPDATE_DOCS` set, a stale one
/// is replaced by the closest lines of the real output.
#[test]
fn the_commands_in_the_docs_run_and_print_what_is_shown() {
    let mut commands_run = 0;
    let mut stale = String::new();
    for page in pages() {
        let folder = example_folder();
        let mut last_output = None;
        let mut updates = Vec::new();
        for block in page.blocks() {
            let printed = last_output.take();
            match block.language {
                "sh" => {
                    for line in block.body.lines() {
                        last_output = run_example(&folder, line);
                        commands_run += usize::from(last_output.is_some());
                    }
                }
                "text" | "" => {
                    let Some(printed) = printed else {
                        panic!("{} shows an output that follows no command:\n{}", page.path.display(), block.body);
                    };
                    let current = closest_excerpt(block.body, &printed);
                    if current != block.body {
                        updates.push((block, current));
                    }
                }
                _ => {}
            }
        }
        if std::env::var_os("UPDATE_DOCS").is_none() {
            for (block, current) in updates {
                stale += &format!("{} shows:\n{}but the command prints:\n{current}\n", page.path.display(), block.body);
            }
        } else if !updates.is_empty() {
            let mut text = page.text.clone();
            for (block, current) in updates.into_iter().rev() {
                text.replace_range(block.span, &current);
            }
            fs::write(&page.path, text).unwrap();
        }
    }
    assert!(commands_run > 30);
    assert!(stale.is_empty(), "{stale}Run UPDATE_DOCS=1 cargo test, and check the words around each output.");
}

#[test]
fn each_help_has_examples_that_run() {
    let top = run("--help").out;
    for command in COMMANDS.iter().copied().chain([""]) {
        let help = run(&format!("{command} --help")).out;
        let examples = help.split("Examples:").nth(1).unwrap().split("\n\n").next().unwrap();
        let folder = example_folder();
        let examples_run = examples.lines().filter_map(|line| run_example(&folder, line)).count();
        assert!(examples_run > 0 && top.contains(&format!("\n  {command}")), "{command}");
    }
}

#[test]
fn links_between_pages_lead_somewhere() {
    let mut broken = Vec::new();
    for page in pages() {
        let links = page.text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            let resolves =
                target.exists() && (anchor.is_empty() || Page::read(target).anchors().contains(&anchor.into()));
            if !resolves {
                broken.push(format!("{} links to {link}", page.path.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
