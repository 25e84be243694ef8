//! The readers against other projects' real results.

use super::*;

#[test]
#[ignore = "reads ../shared/data"]
fn real_files_give_their_known_figures() {
    let data = shared_data();
    let expected: Json = serde_json::from_slice(&std::fs::read(data.join("expected.json")).unwrap()).unwrap();
    for (name, wanted) in expected.as_object().unwrap() {
        let fit = json(&["fit", data.join(name).to_str().unwrap()], "");
        assert_eq!([&fit["tasks"], &fit["trials"]], [&wanted["tasks"], &wanted["trials"]], "{name}");
        assert_near(&fit["observed_pass_all"], &numbers(&wanted["pass_all"]));
    }
}
