use std::fs;
use std::io::Write;

use super::layers::open_recipe;
use super::save::{Existing, file_status, replace, save, write_file};
use crate::engine::tests::{cases, scenario};
use crate::measure::layers::Recipe;
use crate::scenario::{Scenario, Step};
use crate::ui::effect::FileStatus;

const MINE: &str = "\
# My pipeline
[task]
Tools = 4   # counted in May

# the easy one
[[task.step]]
name = \"fetch\"
accuracy = \"94%\"
# seconds = 9

# the hard one
[[task.step]]
name = \"decide\"
accuracy = \"47/50\"  # from the eval
check = { gate = true }

[objective]
lambda = 0.2
";

/// Opens a file with this text, changes the scenario, saves it there, and returns the file's new text.
fn resaved(text: &str, change: impl FnOnce(&mut Scenario)) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.toml");
    fs::write(&path, text).unwrap();
    let recipe = open_recipe(&[path.to_str().unwrap()], &[]).unwrap();
    let mut scenario = recipe.build().unwrap();
    change(&mut scenario);
    assert_eq!(file_status(&recipe, &path), FileStatus::Own);
    assert_eq!(save(&recipe, &scenario, &path, Existing::Replace).unwrap().build().unwrap(), scenario);
    fs::read_to_string(path).unwrap()
}

fn assign(scenario: &mut Scenario, sets: &[&str]) {
    for set in sets {
        scenario.assign(set).unwrap();
    }
}

#[test]
fn saving_into_the_users_file_writes_only_what_changed() {
    assert_eq!(resaved(MINE, |_| {}), MINE);
    let sets =
        ["task.tools=9", "task.step.decide.accuracy=48/50", "task.step.2.check.retries=2", "strategy.update=select"];
    let wanted = MINE.replace("= 4 ", "= 9 ").replace("47/50", "48/50").replace("true }", "true, retries = 2 }");
    let wanted = wanted + "\n[strategy]\nupdate = \"select\"\n";
    assert_eq!(resaved(MINE, |scenario| assign(scenario, &sets)), wanted);
    assert_eq!(resaved(&MINE.replace('\n', "\r\n"), |scenario| assign(scenario, &sets)), wanted.replace('\n', "\r\n"));
}

#[test]
fn comments_follow_their_steps() {
    let text = resaved(MINE, |scenario| {
        let list = scenario.task.steps.list_mut();
        list.swap(0, 1);
        list[1].name = Some("get".into());
        list.insert(1, Step { lane: Some("web".into()), ..Step::default() });
    });
    let order = [
        "# the hard one",
        "decide",
        "# from the eval",
        "web",
        "# the easy one",
        "\"get\"",
        "\"94%\"\n# seconds = 9\n",
        "[objective]",
    ];
    assert!(order.map(|part| text.find(part).unwrap()).is_sorted(), "{text}");
}

#[test]
fn every_way_of_writing_a_file_can_be_saved_into() {
    let files = [
        "# nothing yet\n",
        "task.steps = 3\n",
        "task = { steps = 3 }\n",
        "[task]\nstep = [\n  { name = \"a\" }, # first\n  { name = \"b\", check = true },\n]\n",
        "[[task.step]]\n[task.step.check]\ngate = true\n[[task.step]]\nname = \"b\"\n[prices]\nper_second = 0\n[[task.step]]\n",
        "[assumptions.update.append]\nkeep = 5\n[measured_with]\n",
    ];
    for file in files {
        let text = resaved(file, |scenario| {
            assign(
                scenario,
                &["task.tools=2", "task.step.2.check.voters=3", "assumptions.update.append.loss=2", "name=x"],
            );
            scenario.task.steps.list_mut().swap(0, 1);
            scenario.measured_with = scenario.measured_with.xor(Some(Default::default()));
        });
        assert!(text.contains("voters = 3"), "{text}");
    }
}

#[test]
fn a_new_file_and_the_command_line_both_give_the_scenario_back() {
    let folder = tempfile::tempdir().unwrap();
    let presets = ["invoice-intake four-layers", "ten-agents name='a\"b'c"].map(scenario);
    for (number, scenario) in cases().into_iter().map(|case| case.1).chain(presets).enumerate() {
        let saved = save(&Recipe::default(), &scenario, &folder.path().join(format!("{number}.toml")), Existing::Keep);
        assert!(saved.unwrap().build().unwrap().has_settings_of(&scenario));
        for start in ["support-desk", "ten-agents"] {
            let words = shlex::split(&open_recipe(&[start, "react"], &[]).unwrap().command(&scenario)).unwrap();
            let layers: Vec<_> = words[1..].iter().take_while(|word| *word != "--set").collect();
            let sets: Vec<_> = words[1 + layers.len()..].iter().skip(1).step_by(2).collect();
            assert_eq!(open_recipe(&layers, &sets).unwrap().build().unwrap(), scenario);
        }
    }
}

#[test]
fn the_command_line_names_the_strategy_that_was_picked() {
    let recipe = open_recipe(&["support-desk", "react"], &[]).unwrap();
    let board = scenario("support-desk four-layers task.step.decide.accuracy=47/50");
    assert_eq!(recipe.command(&board), "agentboard support-desk four-layers --set task.step.decide.accuracy=47/50");
}

#[test]
fn a_change_on_disk_is_noticed() {
    let folder = tempfile::tempdir().unwrap();
    let (path, other) = (folder.path().join("mine.toml"), folder.path().join("other.toml"));
    fs::write(&path, MINE).unwrap();
    let recipe = open_recipe(&[path.to_str().unwrap()], &[]).unwrap();
    assert_eq!(file_status(&recipe, &other), FileStatus::New);
    fs::write(&other, MINE).unwrap();
    fs::write(&path, "name = \"edited\"").unwrap();
    assert_eq!(
        [file_status(&recipe, &path), file_status(&recipe, &other)],
        [FileStatus::OwnChanged, FileStatus::Foreign]
    );
}

#[test]
fn a_failed_save_leaves_the_old_file_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.toml");
    fs::write(&path, MINE).unwrap();
    let disk_fills = |file: &mut fs::File| {
        file.write_all(b"half")?;
        // A kill at this moment would find the old file untouched.
        assert_eq!(fs::read_to_string(&path).unwrap(), MINE);
        Err(std::io::ErrorKind::StorageFull.into())
    };
    assert!(replace(&path, Existing::Replace, disk_fills).is_err());
    assert!(write_file(&path, "new", Existing::Keep).is_err());
    let mut permissions = path.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert!(write_file(&path, "new", Existing::Replace).is_err());
    assert_eq!(fs::read_to_string(&path).unwrap(), MINE);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_compressed_scenario_is_not_saved_into() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.toml");
    let mut packed = flate2::write::GzEncoder::new(fs::File::create(&path).unwrap(), flate2::Compression::fast());
    packed.write_all(MINE.as_bytes()).unwrap();
    packed.finish().unwrap();
    let recipe = open_recipe(&[path.to_str().unwrap()], &[]).unwrap();
    assert_eq!(recipe.inputs[0].editable_text(), None);
    assert_eq!(file_status(&recipe, &path), FileStatus::Foreign);
}
