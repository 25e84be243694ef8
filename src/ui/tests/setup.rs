//! Setup's models, branches and step keys.

use super::{Session, open};
use crate::scenario::{Key, Name, fields};
use crate::ui::action::{Action, Cursor, SetupAction};
use crate::ui::setup::SetupRow;

fn go_to(session: &mut Session, key: Key) {
    session.act(Action::Setup(SetupAction::GoTo(key)));
}

/// The keys that Setup shows for the first step.
fn step_keys(words: &str) -> Vec<String> {
    let mut session = open(words);
    go_to(&mut session, Key::of_entry(0, &fields::STEP_NAME));
    let scenario = session.app().scenario();
    let name = |row| match row {
        SetupRow::Key(key) => key.name(scenario).strip_prefix("task.step.1.").map(String::from),
        _ => None,
    };
    session.app().setup.rows(scenario).into_iter().filter_map(name).collect()
}

#[test]
fn a_key_that_few_designs_need_is_listed_once_it_applies_or_is_stated_or_is_searched_for() {
    let needs = [
        (&fields::TASK_LANES_NEEDED, "task.step.1.lane=a task.step.2.lane=b"),
        (&fields::SAFEGUARDS_RETRY_SHARE, "safeguards.gate=true safeguards.retries=1"),
        (&fields::ASSUMPTIONS_UPDATE_SUMMARIZE_SHRINK_TO, "strategy.update=summarize task.added_tokens=2000"),
        (&fields::ASSUMPTIONS_UPDATE_APPEND_ERROR_FACTOR, "task.added_tokens=50000"),
        (&fields::ASSUMPTIONS_PARTITION_GRAPH_ERROR_FACTOR, "strategy.partition=graph"),
        (&fields::ASSUMPTIONS_PARTITION_GRAPH_WORK_FACTOR, "assumptions.partition.graph.work_factor=2"),
        (&fields::ASSUMPTIONS_PARTITION_AGENTS_WORK_FACTOR, "measured_with.partition=agents"),
        (&fields::ASSUMPTIONS_COLLABORATION_ERROR_FACTOR, "strategy.partition=agents strategy.rounds=1"),
    ];
    for (field, words) in needs {
        let row = SetupRow::Key(field.into());
        let place =
            |session: &Session| session.app().setup.rows(session.app().scenario()).iter().position(|own| *own == row);
        let with_table_open = |words: &str| {
            let mut session = open(words);
            go_to(&mut session, field.section.fields().next().unwrap().into());
            session
        };
        assert!(place(&with_table_open(&format!("task.steps=10 {words}"))).is_some(), "{field:?}");
        let mut plain = with_table_open("task.steps=10 calibrated");
        assert_eq!(place(&plain), None, "{field:?}");
        go_to(&mut plain, field.into());
        assert_eq!(place(&plain), Some(plain.app().setup.cursor), "{field:?}");
    }
}

#[test]
fn the_cursor_stays_with_the_measured_partition_when_its_factors_appear() {
    let mut session = open("measured_with.prompt=plain");
    let key = Key::parse("measured_with.partition", session.app().scenario()).unwrap();
    go_to(&mut session, key);
    session.keys("→ →").has("measured_with.partition=agents");
}

#[test]
fn a_step_shows_only_the_keys_that_apply_to_it() {
    let shows = |words: &str, key: &str| step_keys(&format!("task.step.1.seconds=1 {words}")).contains(&key.into());
    let needs = [
        ("max_turns", "task.step.1.turns=4"),
        ("check.retry_share", "task.step.1.check.retries=1"),
        ("branch", "task.branches={a=1}"),
        ("on.large.accuracy", "strategy.model=small"),
        ("instead.inference", "measured_with={}"),
        ("part", "strategy.partition=graph"),
        ("check.pick", "task.step.1.check.voters=3"),
    ];
    for (key, words) in needs {
        assert!(!shows("", key) && shows(words, key), "{key}");
    }
    assert!(!shows("task.step.1.kind=tool", "output_tokens"));
    let measured = step_keys("task.step.1.seconds=1 measured_with={}");
    let place = |key: &str| measured.iter().position(|own| own == key).unwrap();
    assert!(place("instead.inference") < place("inference") && place("instead.model") < place("model"));
}

#[test]
fn a_model_and_a_branch_can_be_added_and_deleted() {
    let mut session = open("support-desk");
    let opened = session.app().scenario().clone();
    for adding in [&fields::NEW_MODEL, &fields::NEW_BRANCH] {
        go_to(&mut session, adding.into());
        session.keys("Enter m i n e Enter");
        let scenario = session.app().scenario();
        assert!(scenario.models.names().chain(scenario.task.branch_names()).any(|name| name == Name::new("mine")));
        session.keys("d");
        assert_eq!(*session.app().scenario(), opened);
    }
}

#[test]
fn arrow_keys_reach_a_scenarios_own_models() {
    let mut session = open("models.mine={} strategy.model=large");
    go_to(&mut session, (&fields::STRATEGY_MODEL).into());
    session.act(Action::Setup(SetupAction::Cursor(Cursor::Right(1))));
    assert_eq!(session.app().scenario().strategy.model, Name::new("mine"));
}

#[test]
fn success_and_cost_show_while_a_key_is_edited() {
    let mut session = open("ten-agents");
    session.keys("6").shows(&["34.9% of requests end right. Each costs $"]);
    session.keys("/ :task.steps Enter Enter :2 Enter").shows(&["81.0% of requests end right", "Before: 34.9%"]);
}

#[test]
fn a_table_opens_and_closes() {
    let mut session = open("ten-agents");
    assert!(!session.keys("Esc 6").screen(120, 36).contains("Coupling"));
    session.keys("↓*3 Enter").shows(&["Coupling"]);
    assert!(!session.keys("↓*2 Esc").screen(120, 36).contains("Coupling"));
    session.keys("→").shows(&["Coupling"]);
}

#[test]
fn a_search_for_branches_finds_them_before_there_are_any() {
    let mut session = open("support-desk");
    session.keys("6 / :branch Enter Enter :easy Enter").shows(&["easy"]);
    assert_eq!(Vec::from_iter(session.app().scenario().task.branch_names()), [Name::new("easy")]);
    open("support-desk").keys("6 / :classify.max_turns Enter").shows(&["Turn limit"]);
}

#[test]
fn a_task_that_is_built_from_the_blank_one_is_saved_in_a_few_lines() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.toml");
    let mut session = open("");
    session.keys("t :blank Enter 6 a :second Enter a :third Enter");
    session.keys(&format!("w :{} Enter", path.display())).shows(&["Wrote"]);
    let text = std::fs::read_to_string(&path).unwrap();
    assert!(text.lines().count() <= 15 && text.matches("[[task.step]]").count() == 3, "{text}");
    assert!(open(path.to_str().unwrap()).app().scenario().has_settings_of(session.app().scenario()));
}

#[test]
fn a_patterns_design_leaves_with_the_pattern() {
    for between in ["", "s :four-layers Enter"] {
        let mut session = open("");
        session.keys(&format!("t :cascade Enter {between} t :ten-agents Enter s :naive-chain Enter"));
        session.has("ten-agents naive-chain").shows(&["34.9"]);
    }
    open("cascade safeguards.voters=3").keys("t :ten-agents Enter").has("ten-agents safeguards.voters=3");
    open("ten-agents safeguards.gate=true")
        .keys("s :naive-chain Enter")
        .shows(&["with the safeguards that the board had"]);
}
