//! Users' text: made safe to show, cut to size, and matched against known names.

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// Replaces whatever a terminal would obey rather than show.
pub fn clean(text: &str) -> String {
    let safe = |c| match c {
        '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => '\u{fffd}',
        c if c.is_control() => '\u{fffd}',
        c => c,
    };
    text.chars().map(safe).collect()
}

/// The number of terminal cells that the text takes.
pub fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.graphemes(true).map(UnicodeWidthStr::width).sum() }
}

/// Cuts the text to `cells`, between graphemes, and marks the cut.
pub fn shorten(text: &str, cells: usize) -> String {
    if width(text) <= cells {
        return text.to_owned();
    }
    let mut used = 0;
    let fits = |grapheme: &&str| {
        used += grapheme.width();
        used < cells
    };
    let kept: String = text.graphemes(true).take_while(fits).collect();
    if cells == 0 { kept } else { kept + "…" }
}

/// A key or word without the differences that people don't mean: case, outer spaces, and `-` for `_`.
pub fn normal(word: &str) -> String {
    word.trim().to_lowercase().replace(['-', ' '], "_")
}

/// The candidate that `typed` most likely meant, if any is near.
pub fn nearest<S: AsRef<str>>(typed: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let typed = normal(&shorten(typed, 100));
    let last = |key: &str| key.rsplit('.').next().unwrap_or("").to_owned();
    let likeness = |candidate: &S| {
        let candidate = normal(candidate.as_ref());
        let (a, b) = (last(&typed), last(&candidate));
        let prefix = a.len() >= 3 && b.starts_with(&a);
        let tail = strsim::normalized_damerau_levenshtein(&a, &b).max(if prefix { 0.7 } else { 0.0 });
        0.75 * tail + 0.25 * strsim::normalized_damerau_levenshtein(&typed, &candidate)
    };
    let scored = candidates.into_iter().map(|candidate| (likeness(&candidate), candidate));
    scored.filter(|(score, _)| *score >= 0.45).min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, candidate)| candidate)
}

/// "did you mean `x`? " if a candidate is near, and otherwise nothing.
pub fn did_you_mean<S: AsRef<str>>(typed: &str, candidates: impl IntoIterator<Item = S>) -> String {
    nearest(typed, candidates).map_or_else(String::new, |near| format!("did you mean `{}`? ", near.as_ref()))
}

/// The help line for a word that is not one of `allowed`.
pub fn one_of<S: AsRef<str>>(typed: &str, allowed: &[S]) -> String {
    let mut shown: Vec<&str> = allowed.iter().take(30).map(AsRef::as_ref).collect();
    if allowed.len() > shown.len() {
        shown.push("…");
    }
    format!("{}allowed: {}", did_you_mean(typed, allowed), shown.join(", "))
}

/// "a", "a and b", or "a, b and c", with any conjunction.
pub fn join_list(items: impl IntoIterator<Item = impl AsRef<str>>, conjunction: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.as_ref().into()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}

/// "`a`, `b`, `c`", for an error or a note.
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names = names.into_iter().filter(|name| !name.is_empty());
    let mut shown: Vec<_> = names.take(21).map(|name| format!("`{}`", shorten(name, 40))).collect();
    if let Some(last) = shown.get_mut(20) {
        *last = "…".into();
    }
    shown.join(", ")
}

/// A whole number with its thousands set apart.
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// "1 step", "2 steps", "3 retries".
pub fn plural(count: u64, noun: &str) -> String {
    match (count, noun.strip_suffix("ry")) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{} {stem}ries", grouped(count)),
        _ => format!("{} {noun}s", grouped(count)),
    }
}

/// A word as a shell would need it.
pub fn quote(word: &str) -> String {
    let plain = !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_./=,:%+".contains(c));
    let word = clean(word);
    if plain { word } else { shlex::try_quote(&word).map_or_else(|_| word.clone(), Into::into) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_direction_overrides_are_replaced() {
        assert_eq!(clean("a\u{1b}[2J\u{9b}\u{202e}\nb"), "a\u{fffd}[2J\u{fffd}\u{fffd} b");
    }

    #[test]
    fn wide_text_is_cut_between_graphemes() {
        assert_eq!(shorten("日本語です", 6), "日本…");
        assert_eq!(shorten("abc", 3), "abc");
        assert_eq!(shorten("abc", 0), "");
    }

    #[test]
    fn only_near_names_are_suggested() {
        let keys = ["task.accuracy", "task.steps", "objective.lambda"];
        assert_eq!(nearest("task.acuracy", keys), Some("task.accuracy"));
        assert_eq!(nearest("lambda", keys), Some("objective.lambda"));
        assert_eq!(nearest("task.zzz", keys), None);
    }
}
