//! Finds the codes in a pasted chat, and who each one is from.

use std::ops::Range;

use super::chat::{self, ChatMessage};

/// The most words that spaces may have split one code into.
const MOST_WORDS: usize = 8;
/// The fewest characters after a space that are taken for the rest of a damaged code.
const SHORTEST_REST: usize = 4;
const HYPHENS: [char; 4] = ['-', '–', '‑', '—'];
/// Words that people put round a code, and that are no part of a name.
const FILLER: &str = "code codes my mine our ours is it it's here here's and or then also from for by the this i i'm we \
                      got new better best final first second now maybe try sorry oops actually";

#[derive(Clone, Debug, PartialEq)]
pub struct SentCode {
    pub name: Option<String>,
    /// In capitals, with a hyphen for each space.
    pub code: String,
}

/// The codes in the chat's order. `is_code` says whether a word decodes, and `looks_like_code` whether it is meant as
/// a code, though it may be damaged or foreign.
pub fn find_codes(log: &str, is_code: impl Fn(&str) -> bool, looks_like_code: impl Fn(&str) -> bool) -> Vec<SentCode> {
    let finder = Finder { is_code: &is_code, looks_like_code: &looks_like_code };
    let mut found: Vec<SentCode> = Vec::new();
    for message in chat::messages(log) {
        for sent in finder.codes_in(&message) {
            if !message.may_be_quoted {
                found.push(sent);
            } else if is_code(&sent.code) && found.iter().all(|earlier| earlier.code != sent.code) {
                found.push(SentCode { name: None, ..sent });
            }
        }
    }
    found
}

struct Finder<'a> {
    is_code: &'a dyn Fn(&str) -> bool,
    looks_like_code: &'a dyn Fn(&str) -> bool,
}

impl Finder<'_> {
    fn codes_in(&self, message: &ChatMessage) -> Vec<SentCode> {
        let (sender, text) = match &message.name {
            // In `code: X` and in `Ana X, Bo: Y`, what stands before the colon is not the sender.
            Some(name) if name.to_lowercase().ends_with("code") || !self.whole_codes(name).is_empty() => {
                (None, format!("{name}: {}", message.text))
            }
            name => (name.clone(), message.text.clone()),
        };
        let spans = self.spans(&text);
        let starts = spans.iter().map(|span| span.start).chain([text.len()]);
        let ends = [0].into_iter().chain(spans.iter().map(|span| span.end));
        let mut names: Vec<_> = ends.zip(starts).map(|(from, to)| name_in(&text[from..to])).collect();
        if sender.is_some() {
            // A sender's words are other people's names only in a list of codes, and only with a capital.
            for name in &mut names {
                name.take_if(|name| spans.len() == 1 || !name.starts_with(char::is_uppercase));
            }
        }
        let names_follow_codes = names[0].is_none() && names[1..].iter().all(Option::is_some);
        let names = names.into_iter().skip(names_follow_codes.into());
        let mut owner = sender;
        let sent = |(span, name): (Range<usize>, Option<String>)| {
            owner = name.or(owner.take());
            SentCode { name: owner.clone(), code: joined(&text[span]) }
        };
        spans.into_iter().zip(names).map(sent).collect()
    }

    /// Where the codes are: the whole ones, and the damaged ones between those.
    fn spans(&self, text: &str) -> Vec<Range<usize>> {
        let mut spans = self.whole_codes(text);
        let words = words(text);
        for (index, word) in words.iter().enumerate() {
            let with_next = words.get(index + 1).filter(|next| next.len() >= SHORTEST_REST);
            let with_next = with_next.map(|next| word.start..next.end);
            let damaged = match with_next {
                _ if (self.looks_like_code)(&text[word.clone()]) => word.clone(),
                // Two ordinary words can have the shape of a code, so they are tried without a hyphen.
                Some(both) if (self.looks_like_code)(&joined(&text[both.clone()]).replacen('-', "", 1)) => both,
                _ => continue,
            };
            if spans.iter().all(|span| span.end <= damaged.start || damaged.end <= span.start) {
                spans.push(damaged);
            }
        }
        spans.sort_by_key(|span| span.start);
        spans
    }

    fn whole_codes(&self, text: &str) -> Vec<Range<usize>> {
        let words = words(text);
        let mut spans: Vec<Range<usize>> = Vec::new();
        for (index, word) in words.iter().enumerate() {
            // A name may be joined to its code by a hyphen.
            let after_hyphen = text[word.clone()].split_once(HYPHENS).map(|(_, rest)| word.end - rest.len());
            for start in [word.start].into_iter().chain(after_hyphen) {
                if spans.last().is_none_or(|last| last.end <= start) {
                    let mut candidates = words[index..].iter().take(MOST_WORDS).map(|last| start..last.end);
                    spans.extend(candidates.find(|span| (self.is_code)(&joined(&text[span.clone()]))));
                }
            }
        }
        spans
    }
}

/// Where each run of letters, digits and inner hyphens is.
fn words(text: &str) -> Vec<Range<usize>> {
    let mut words = Vec::new();
    let mut start = 0;
    for piece in text.split_inclusive(|c: char| !c.is_alphanumeric() && !HYPHENS.contains(&c)) {
        if let Some(first) = piece.find(char::is_alphanumeric) {
            words.push(start + first..start + piece.trim_end_matches(|c: char| !c.is_alphanumeric()).len());
        }
        start += piece.len();
    }
    words
}

fn joined(text: &str) -> String {
    let pieces: Vec<_> = text.split(|c: char| !c.is_alphanumeric()).filter(|piece| !piece.is_empty()).collect();
    pieces.join("-").to_uppercase()
}

/// The name in the words beside a code: "Ana" in "and Ana's code is".
fn name_in(text: &str) -> Option<String> {
    let text = text.replace('’', "'");
    let is_filler = |word: &&str| FILLER.split_whitespace().any(|filler| filler.eq_ignore_ascii_case(word));
    let words = text.split([' ', ':', ',', ';']).map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).skip_while(is_filler).collect();
    let last = words.iter().rposition(|word| !is_filler(word))?;
    Some(words[..=last].join(" ").trim_end_matches("'s").into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(log: &str) -> String {
        let is_code = |word: &str| ["WZN-AAAA", "WZN-BBBB", "WZN-CCCC"].contains(&word);
        let looks_like_code = |word: &str| word.len() > 3 && word.to_uppercase().starts_with("WZN");
        let show = |sent: SentCode| format!("{}={}", sent.name.unwrap_or_default(), &sent.code[4..]);
        find_codes(log, is_code, looks_like_code).into_iter().map(show).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_code_is_read_however_it_is_set_off() {
        let logs = [
            "Ana: code:WZN-AAAA",
            "Ana: wzn aaaa thanks",
            "Ana: Here you go (WZN – AAAA).",
            "Ana's code: `WZN-AAAA`",
            "Ana-WZN-AAAA",
            "WZN-AAAA from Ana",
            "10:02:15 From Ana to Everyone:\n\tcode=WZN-AAAA",
            "Ana: WZN-AAAA\nBo: Replying to \"WZN-AAAA\"\nCy: > WZN-AAAA",
        ];
        for log in logs {
            assert_eq!(found(log), "Ana=AAAA", "{log}");
        }
        assert_eq!(found("code:WZN-AAAA\nMy code: WZN-BBBB"), "=AAAA =BBBB");
        assert_eq!(found("Ana: WZN-AAAX\nBo: wzn bbbx\nCy: is it WZN?"), "Ana=AAAX Bo=BBBX");
    }

    #[test]
    fn several_people_on_a_line_each_keep_their_code() {
        let logs = [
            "Ana: WZN-AAAA Bo: WZN-BBBB Cy: WZN-CCCC",
            "Ana WZN-AAAA, Bo: WZN BBBB and Cy WZN-CCCC",
            "WZN-AAAA (Ana); WZN-BBBB (Bo); WZN-CCCC (Cy)",
            "10:02:15 From Di to Everyone: Ana WZN-AAAA, Bo WZN-BBBB, Cy WZN-CCCC",
        ];
        for log in logs {
            assert_eq!(found(log), "Ana=AAAA Bo=BBBB Cy=CCCC", "{log}");
        }
        assert_eq!(found("Ana: WZN-AAAA or the cheaper WZN-BBBB"), "Ana=AAAA Ana=BBBB");
    }
}
