//! Saving into a user's file loses no comment but those of a deleted step.

use proptest::prelude::*;
use proptest::sample::Index;

use super::edited;
use crate::base::SourceText;
use crate::scenario::tests::seeded;
use crate::scenario::{Layer, Scenario, Step, Steps};

const TABLES: &str = include_str!("../../../tests/faults/comments.toml");
const INLINE: &str = include_str!("../../../tests/faults/inline-comments.toml");

fn opened(text: &str) -> Scenario {
    let mut scenario = Scenario::default();
    let layer = Layer::parse(SourceText::new("test.toml", text)).unwrap_or_else(|error| panic!("{error}\n{text}"));
    layer.apply(&mut scenario).unwrap();
    scenario
}

/// The text after a change is saved into it. It must open as the changed scenario.
fn saved(text: &str, change: impl FnOnce(&mut Scenario)) -> String {
    let before = opened(text);
    let mut after = before.clone();
    change(&mut after);
    let result = edited(text, &before, &after).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert!(opened(&result) == after, "{text}\nbecame\n{result}");
    result
}

fn after_deleting(text: &str, place: usize) -> String {
    saved(text, |scenario| drop(scenario.task.steps.list_mut().remove(place)))
}

fn after_swapping(text: &str, a: usize, b: usize) -> String {
    saved(text, |scenario| scenario.task.steps.list_mut().swap(a, b))
}

fn after_setting(text: &str, assignment: &str) -> String {
    saved(text, |scenario| {
        scenario.assign(assignment).unwrap();
    })
}

const A: &str = "[[task.step]]\nname = \"a\"\naccuracy = 0.9\n# a: n=200, rerun monthly\n";
const B: &str = "[[task.step]]\nname = \"b\"\naccuracy = 0.8\n";
const C: &str = "[[task.step]]\nname = \"c\"\naccuracy = 0.7\n# c is flaky on Mondays\n";

#[test]
fn a_deleted_table_takes_only_its_own_comments() {
    let text = TABLES.replace("\r\n", "\n");
    assert_eq!(after_deleting(&text, 0), text.replace(A, ""));
    assert_eq!(after_deleting(&text, 1), text.replace(B, ""));
    assert_eq!(after_deleting(&text, 2), text.replace(&format!("{C}\n"), ""));
}

#[test]
fn a_moved_table_takes_only_its_own_comments() {
    let text = TABLES.replace("\r\n", "\n");
    assert_eq!(after_swapping(&text, 0, 1), text.replace(&format!("{A}{B}"), &format!("{B}{A}")));
    assert_eq!(after_swapping(&text, 1, 2), text.replace(B, "@").replace(C, B).replace('@', C));
}

#[test]
fn an_inline_step_keeps_the_comment_on_its_line() {
    let lines: Vec<_> = INLINE.split_inclusive('\n').collect();
    for place in 0..3 {
        assert_eq!(after_deleting(INLINE, place), INLINE.replace(lines[2 + place], ""));
    }
    assert_eq!(after_swapping(INLINE, 0, 2), [0, 1, 4, 3, 2, 5].map(|line| lines[line]).concat());
}

#[test]
fn a_count_that_becomes_a_list_leaves_its_comments() {
    let text = "[task]\n# how many\nsteps = 2  # two hops\ntools = 4\n";
    let wanted = "[task]\n# how many\n# two hops\ntools = 4\n\n[[task.step]]\n\n[[task.step]]\nseconds = 9.0\n";
    assert_eq!(after_setting(text, "task.step.2.seconds=9"), wanted);
}

#[test]
fn a_removed_key_or_table_leaves_its_comments() {
    let text = "[[task.step]]\n# timed\nseconds = 1 # in May\nlane = \"# no comment\"\n";
    assert_eq!(after_setting(text, "task.step.1.seconds="), text.replace("seconds = 1 ", ""));
    let text = "# as run\n[measured_with] # in May\nparts = 2 # two\n";
    assert_eq!(after_setting(text, "measured_with=none"), "# as run\n# in May\n# two\n");
    let text = "task.step = [{ name = \"a\", seconds = 1 }] # one\n";
    assert_eq!(after_setting(text, "task.step.1.seconds="), text.replace(", seconds = 1", ""));
}

#[test]
fn a_comment_that_may_be_another_steps_is_never_deleted() {
    let equal_steps = "[[task.step]] # first\n\n[[task.step]] # second\n";
    let between_two = "[[task.step]]\nname = \"x\"\n# first or second\n[[task.step]]\nname = \"y\"\n";
    for text in [equal_steps, between_two] {
        for result in [after_deleting(text, 0), after_deleting(text, 1)] {
            assert!(result.contains("first") && result.contains("second"), "{result}");
        }
    }
    let split = saved("[[task.step]] # hops\nrepeat = 5\n", |scenario| assert!(scenario.task.steps.toggle_check(2)));
    assert!(split.contains("# hops"), "{split}");
}

#[test]
fn the_longest_list_can_be_reversed_and_changed() {
    let text: String =
        (0..10_000).map(|step| format!("\n[[task.step]]\nname = \"s{step}\" # n{step}\nseconds = 1\n")).collect();
    let result = saved(&text, |scenario| {
        scenario.task.steps.list_mut().reverse();
        scenario.assign("task.step.*.seconds=").unwrap();
    });
    assert!(result.starts_with("\n[[task.step]]\nname = \"s9999\" # n9999\n\n"));
}

/// Ways to write a step as a table. `@` is its number, `?` a comment of its own, and `!` one that must never be lost.
const TABLE_FORMS: [&str; 9] = [
    "\n?\n[[task.step]] ?\nname = \"s@\" ?\n?\nseconds = @\n?\n\n",
    "?\n[[task.step]]\nname = \"s@\"\nseconds = @ ?\n?\n",
    "\n!\n\n[[task.step]]\nname = \"s@\"\ncheck = true ?\n",
    "\n# [[task.step]]\n!\n[[task.step]]\nname = \"s@\"\n?\ncheck.gate = true ?\nseconds = @\n",
    "[[task.step]]\nname = \"s@\"\n\n?\n[task.step.check] ?\nretries = 1 ?\ngate = true\n",
    "[[task.step]]\nname = \"s@\"\ncheck = { ?\n  gate = true, ?\n  retries = 1 ?\n} ?\n",
    "\n! ----\n[[task.step]]\nname = \"s@\"\nlane = \"\"\"\n#x\"\"\"\n",
    "[[task.step]]\nname = \"s@\"\n\n!\n[prices]\nper_second = 1 !\n\n?\n[task.step.check]\ngate = true ?\n",
    "  [[task.step]]\n  name = \"s@\"\n  Seconds = @\n",
];

const INLINE_FORMS: [&str; 7] = [
    "\n  { name = \"s@\", seconds = @ }, ?\n",
    "\n\n  ?\n  { seconds = @, name = \"s@\", check = true },\n",
    "\n  ?\n  { name = \"s@\", check.gate = true, check.retries = 1 } ?\n  ,",
    "{ name = \"s@\" },",
    "\n  # { name = \"old\" }, !\n  { name = \"s@\", check = { retries = 1, gate = true }, seconds = @ },\n",
    "\n  { ?\n    name = \"s@\", ?\n    seconds = @, ?\n  },\n",
    " { name = \"s@\", lane = \"#,]\" }, ",
];

const STEP_EDITS: [&str; 9] = [
    "seconds=",
    "seconds=77",
    "check=",
    "check=true",
    "check.gate=",
    "check.retries=",
    "check.voters=3",
    "lane=",
    "check.covers=2",
];

/// A file with a step of each of these forms. Each comment reads `<STEP.NUMBER>`, or `<free.NUMBER>`.
fn file(inline: bool, forms: &[Index]) -> String {
    let mut number = 0;
    let mut fill = |form: &str, step: usize| -> String {
        let mut fill_in = |mark: char| {
            number += 1;
            match mark {
                '@' => step.to_string(),
                '?' => format!("# <{step}.{number}>"),
                '!' => format!("# <free.{number}>"),
                other => other.to_string(),
            }
        };
        form.chars().map(&mut fill_in).collect()
    };
    let mut text = fill("!\n[task] !\ntools = 2 !\n", 0);
    text += if inline { "step = [" } else { "" };
    for (step, form) in forms.iter().enumerate() {
        let form = if inline { form.get(&INLINE_FORMS) } else { form.get(&TABLE_FORMS) };
        let is_second_prices = form.contains("[prices]") && text.contains("[prices]");
        text += &fill(if is_second_prices { TABLE_FORMS[0] } else { form }, step);
    }
    text += &fill(if inline { "] !\n" } else { "" }, 0);
    text + &fill("\n!\n[measured_with] !\nparts = 2 !\n!", 0)
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn no_comment_is_lost_but_a_deleted_steps_own(
        inline: bool,
        forms in prop::collection::vec(any::<Index>(), 1..6),
        edits in prop::collection::vec((0..12, any::<Index>(), any::<Index>()), 1..5),
    ) {
        let text = file(inline, &forms);
        let mut deleted = Vec::new();
        let result = saved(&text, |scenario| {
            for (kind, first, second) in edits {
                let list = scenario.task.steps.list_mut();
                let place = first.index(list.len());
                let other = second.index(list.len());
                let assignment = match kind {
                    0 | 1 if list.len() > 1 => { deleted.extend(list.remove(place).name); continue }
                    2 | 3 => { list.swap(place, other); continue }
                    4 => { list.insert(second.index(list.len() + 1), Step::default()); continue }
                    5 => { scenario.task.steps = Steps::Count(2); break }
                    6 => "measured_with=none".into(),
                    7 => "strategy.update=select".into(),
                    _ => format!("task.step.{}.{}", place + 1, second.get(&STEP_EDITS)),
                };
                scenario.assign(&assignment).unwrap();
            }
        });
        for comment in text.split('<').skip(1).filter_map(|rest| Some(rest.split_once('>')?.0)) {
            let owner = format!("s{}", comment.split('.').next().unwrap());
            let copies = result.matches(&format!("# <{comment}>")).count();
            prop_assert!(copies == 1 || (copies == 0 && deleted.contains(&owner)), "{comment} in\n{text}\nbecame\n{result}");
        }
    }
}

const SHAPED: &str = "\
version = 2

[task.branches]
faq = 70   # from the May logs
refund = 30

[[task.step]]
name = \"route\"
instead.model = \"small\"  # worth a try

[task.step.on.\"gpt-4.1\"]
accuracy = \"48/50\"  # run of 3 June

[[task.step]]
name = \"pay\"
branch = \"refund\"

[models.\"gpt-4.1\"]
# list prices
input_per_million = 2
";

#[test]
fn named_keys_are_changed_where_they_stand() {
    let edits = [
        ("task.branches.faq=0.6", SHAPED.replace("70", "60").replace("30", "40")),
        ("task.step.route.instead.model=large", SHAPED.replace("small", "large")),
        ("task.step.route.on.gpt-4.1.accuracy=49/50", SHAPED.replace("48/", "49/")),
        ("models.gpt-4.1.input_per_million=2.5", SHAPED.replace("million = 2", "million = 2.5")),
    ];
    for (assignment, wanted) in edits {
        assert_eq!(after_setting(SHAPED, assignment), wanted);
    }
}

#[test]
fn a_step_moves_with_its_inner_tables() {
    let text = after_swapping(SHAPED, 0, 1);
    let order = ["May logs", "\"pay\"", "\"route\"", "worth a try", "3 June", "list prices"];
    assert!(order.map(|part| text.find(part).unwrap()).is_sorted(), "{text}");
}

#[test]
fn the_version_is_raised_only_when_a_new_key_needs_it() {
    let old = "version = 1  # the format\n[[task.step]]\nname = \"a\"\n";
    for assignment in ["task.fails=0.1", "safeguards.voters=32", "task.step.a.turns=3", "models.mine={}"] {
        assert!(after_setting(old, assignment).starts_with("version = 2  # the format\n"), "{assignment}");
    }
    for assignment in ["task.jitter=0.5", "task.step.a.check.retry_share=0.5", "assumptions.update.select.shrink_to=0"]
    {
        for old in [old, &old.replace("version = 1", "version = 2")] {
            assert!(after_setting(old, assignment).starts_with("version = 3  # the format\n"), "{assignment}");
        }
    }
    assert!(after_setting(old, "safeguards.voters=31").starts_with("version = 1 "));
}
