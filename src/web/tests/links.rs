//! Links, reloads and files.

use std::collections::BTreeMap;

use super::end_move;
use crate::base::work::finish;
use crate::web::host::Host;
use crate::web::messages::{Link, Notice, Request};

const OWN_SCENARIO: &str = "# Mine.\nname = \"Mine\"\n[task]\nsteps = 4\naccuracy = 0.8\n";
const OWN_LESSON: &str = "title = \"Ours\"\nkeep = \"It.\"\n[scenes.start]\nlayers = [\"mine.toml\"]\n[predict]\ntext = \"How often?\"\n\
                          [[reveal]]\ntext = \"It is {success}.\"\n";

/// A browser's tab.
struct Tab {
    host: Host,
    stored_files: BTreeMap<String, Vec<u8>>,
    notices: Vec<Notice>,
}

fn parts(address: &str) -> Link {
    let pairs = address.split('&').filter(|pair| !pair.is_empty());
    pairs
        .map(|pair| pair.split_once('=').unwrap_or((pair, "")))
        .map(|(name, text)| (name.into(), text.into()))
        .collect()
}

/// Results in which all but one in `period` trials pass. `padding` adds a column that does not compress.
fn results(period: usize, padding: usize) -> String {
    let row = |trial: usize| {
        let noise = (0..padding).map(|place| format!("{:08x}", crc32fast::hash(format!("{trial} {place}").as_bytes())));
        format!("t{},{},n{}\n", trial / 2, !trial.is_multiple_of(period), noise.collect::<String>())
    };
    format!("task,passed,remark\n{}", (0..60).map(row).collect::<String>())
}

impl Tab {
    fn open(link: Link, private: Link, stored_files: BTreeMap<String, Vec<u8>>) -> Self {
        let mut host = finish(Host::new());
        for (key, bytes) in &stored_files {
            host.answer(Request::StoredFile { key: key.clone() }, bytes.clone());
        }
        let notices = end_move(&mut host, Request::OpenLink { link, private });
        Self { host, stored_files, notices }
    }

    fn at(address: &str) -> Self {
        Self::open(parts(address), Link::new(), BTreeMap::new())
    }

    fn send(mut self, request: Request) -> Self {
        self.notices.extend(end_move(&mut self.host, request));
        self
    }

    fn press(self, keys: &str) -> Self {
        keys.split(' ').fold(self, |tab, key| tab.send(Request::Key { name: key.into() }))
    }

    fn given(mut self, files: &[(&str, &str)]) -> Self {
        for (name, text) in files {
            for notice in self.host.answer(Request::PickFile { name: (*name).into() }, (*text).into()).notices {
                if let Notice::StoreFile { key } = notice {
                    self.stored_files.insert(key, (*text).into());
                }
            }
        }
        self.send(Request::OpenFiles)
    }

    fn link(&mut self) -> (Link, Link, String) {
        match end_move(&mut self.host, Request::TellLink).pop() {
            Some(Notice::Link { link, private, caveat }) => (link, private, caveat.unwrap_or_default()),
            _ => panic!("the host gave no link"),
        }
    }

    fn address(&mut self) -> String {
        let pairs = self.link().0.into_iter().map(|(name, text)| format!("{name}={text}"));
        pairs.collect::<Vec<_>>().join("&").trim_end_matches('=').into()
    }

    fn said(&self) -> String {
        let text = |notice: &Notice| if let Notice::Say { text } = notice { text.clone() } else { String::new() };
        self.notices.iter().map(text).collect()
    }

    /// Also checks that the board and the bookmark are the same afterwards.
    #[track_caller]
    fn reloaded(mut self) -> Self {
        assert_eq!(self.said(), "");
        let before = self.link();
        let mut after = Self::open(before.0.clone(), before.1.clone(), self.stored_files);
        assert_eq!(after.said(), "");
        assert_eq!(after.link(), before);
        assert!(after.host.app().scenario().has_settings_of(self.host.app().scenario()));
        after
    }
}

#[test]
fn a_reload_keeps_the_design_and_each_state_of_the_screen() {
    let mut moved = Tab::at("").press("→ P").reloaded();
    assert!(moved.address().contains("&set=") && moved.host.app().is_presenting);
    let screens = [
        "view=why",
        "view=runs&seed=7",
        "view=explore&explore=gates",
        "view=setup&chart=cost&rank=paperscore",
        "view=why&pin=safeguards.voters=3",
        "view=why&experiments=agents",
        "view=why&list=lessons",
    ];
    for screen in screens {
        let address = format!("v=2&layer=ten-agents&{screen}&end");
        assert_eq!(Tab::at(&address).address(), address);
    }
}

#[test]
fn a_link_that_is_cut_anywhere_gets_a_message() {
    let address = Tab::at("layer=ten-agents&set=task.accuracy=0.95&view=why").address();
    for length in 1..address.len() {
        assert!(crate::web::link::read(&parts(&address[..length]), &[], |_| None).is_err(), "{}", &address[..length]);
    }
    assert!(Tab::at(&address[..address.find("5&view").unwrap()]).said().contains("missing or changed"));
}

#[test]
fn links_of_earlier_releases_open() {
    let sum = format!("{:08x}", crc32fast::hash(OWN_SCENARIO.as_bytes()));
    let tab = Tab::at(&format!("sum={sum}&toml={OWN_SCENARIO}")).reloaded();
    assert_eq!(tab.host.app().scenario().task.steps.total(), 4);
    assert!(Tab::at(&format!("sum={sum}&toml={}", &OWN_SCENARIO[..20])).said().contains("missing or changed"));
    assert!(Tab::at("layer=support-desk&layer=react&lesson=compounding").reloaded().host.app().is_predicting());
}

#[test]
fn a_part_that_does_not_fit_gets_a_message() {
    for address in ["view=nothing", "page=2", "lesson=compounding&page=99", "file=a.toml/AAAA", "set=task.accuracy=7"] {
        let said = Tab::at(address).said();
        assert!(said.contains("cannot be opened") && !said.contains("--"), "{address}: {said}");
    }
}

#[test]
fn a_file_keeps_its_comments_through_a_link() {
    let mut tab = Tab::at("view=why").given(&[("mine.toml", OWN_SCENARIO)]).press("→");
    assert_eq!(tab.link().2, "It holds all of `mine.toml`.");
    let saved = Tab::at(&tab.address()).press("w Enter").notices.into_iter().find_map(|notice| match notice {
        Notice::Download { name, text } => Some((name, text)),
        _ => None,
    });
    let (name, text) = saved.unwrap();
    assert!(name == "mine.toml" && text.starts_with("# Mine.") && text != OWN_SCENARIO, "{text}");
}

#[test]
fn two_runs_of_one_name_are_compared_and_their_notes_name_no_flag() {
    let with_oddities = results(5, 0) + "only-b,0.5,n\nt0,,n\n";
    let tab = Tab::at("view=why").given(&[("results.csv", &results(2, 0)), ("results.csv", &with_oddities)]).reloaded();
    let recipe = tab.host.app().own_document().recipe();
    let runs = recipe.runs().unwrap();
    assert_eq!(runs.words, ["results.csv", "results (2).csv"]);
    assert!(runs.test.a.success < runs.test.b.success);
    assert!(runs.notes.iter().any(|note| note.text.contains("--")));
    let notes = recipe.notes(false).iter().map(|note| format!("{note}\n")).collect::<String>();
    assert!(notes.contains("only-b") && !notes.contains("--") && !notes.contains("`agentboard"), "{notes}");
}

#[test]
fn a_file_too_large_for_a_link_is_stored_and_others_get_its_board() {
    let mut tab = Tab::at("view=why").given(&[("big.csv", &results(3, 1100))]).reloaded();
    let is_first_step =
        |notice: &Notice| matches!(notice, Notice::Step { text } if text.contains("1 of 2: reading big"));
    assert!(tab.notices.iter().any(is_first_step));
    assert!(tab.host.app().own_document().recorded_runs().is_some());
    assert_eq!(tab.link().2, "Too large for a link, so send it too: `big.csv`.");

    let elsewhere = Tab::at(&tab.address());
    assert!(elsewhere.said().contains("not stored in this browser: `big.csv`"));
    assert!(elsewhere.host.app().scenario().has_settings_of(tab.host.app().scenario()));
}

#[test]
fn a_lesson_keeps_its_page_and_guesses_even_when_it_is_left() {
    let tab = Tab::at("lesson=compounding").press("6 0").reloaded().press("Enter Space").reloaded();
    let tab = tab.press("Esc").reloaded();
    assert!(tab.host.app().play().is_none());
    let tab = tab.press("l").send(Request::Paste { text: "Compounding".into() }).press("Enter");
    let play = tab.host.app().play().unwrap();
    assert_eq!((play.place, &play.poll.guesses[..]), (2, &[0.6][..]));
}

#[test]
fn a_challenge_keeps_its_design_and_its_leaderboard_stays_out_of_the_link() {
    let tab = Tab::at("lesson=on-a-budget").press("→ →");
    let app = tab.host.app();
    let code = app.play().unwrap().challenge().unwrap().code(app.scenario());
    let mut tab = tab.send(Request::Paste { text: format!("Ada {code}") }).reloaded();
    assert_eq!(tab.host.app().play().unwrap().attempt().leaderboard.entries[0].name, "Ada");
    assert!(tab.address().contains("&move=") && !tab.address().contains("Ada"));
}

#[test]
fn what_the_teacher_took_and_dropped_is_kept() {
    let tab = Tab::at("lesson=compounding").send(Request::Paste { text: "Ana: 20\nBo: 30 or 40\nCy: 50".into() });
    let tab = tab.press("→ → ↓ ←").reloaded();
    assert_eq!(tab.host.app().play().unwrap().poll.chat.guesses(), [0.4, 0.5]);
}

#[test]
fn an_own_lesson_and_an_agendas_list_are_kept() {
    let files = [("ours.toml", OWN_LESSON), ("mine.toml", OWN_SCENARIO)];
    let tab = Tab::at("view=why").given(&files).press("5 Enter").reloaded();
    assert_eq!(tab.host.app().play().unwrap().place, 1);

    let agenda = ("day.toml", "lessons = [\"ours.toml\"]\n");
    let mut tab = Tab::at("view=why").given(&[agenda, files[0], files[1]]).reloaded();
    assert!(tab.address().contains("agenda=day.toml") && tab.host.app().dialog().is_some());
}
