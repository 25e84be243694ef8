//! Shorter ways to say what does not fit, so that nothing stops in the middle of a word or a clause.

use crate::base::text::width;

/// As many of a list of facts as fit, and how many more there are. The facts are set apart by " · ".
pub fn facts(list: &str, columns: u16) -> String {
    let mut versions = vec![list.to_string()];
    for (dropped, (end, _)) in (1..).zip(list.rmatch_indices(" · ")) {
        versions.push(format!("{} · {dropped} more", &list[..end]));
        versions.push(format!("{} +{dropped}", &list[..end]));
    }
    versions.push("Enter shows more".into());
    versions.into_iter().find(|version| width(version) <= columns.into()).unwrap_or_default()
}

/// The end of a text that is being typed, as much as fits.
pub fn tail(text: &str, columns: u16) -> &str {
    text.char_indices().map(|(at, _)| &text[at..]).find(|rest| width(rest) <= columns.into()).unwrap_or("")
}

/// As many whole clauses from the start of the text as fit, which may be none.
pub fn clauses(text: &str, columns: u16) -> &str {
    let ends = [". ", ": ", "; ", ", ", " ("].into_iter().flat_map(|mark| text.match_indices(mark));
    let starts = ends.map(|(end, _)| &text[..end]).chain([text]);
    starts.filter(|start| width(start) <= columns.into()).max_by_key(|start| start.len()).unwrap_or("")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_parts_are_dropped() {
        let text = "A report: design, figures and more";
        assert_eq!([40, 20, 10, 5].map(|columns| clauses(text, columns)), [text, "A report: design", "A report", ""]);
        assert_eq!(facts("8 steps · 40 tools · coupling 10%", 27), "8 steps · 40 tools · 1 more");
    }
}
