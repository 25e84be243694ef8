//! Notes and errors for a user who cannot give the flags that they advise, as in a browser.
//!
//! They state a fact first, and then advise. So advice that names a flag or a command is cut off, and the fact stays.

/// Where the advice may begin within a sentence.
const CLAUSE_STARTS: [&str; 3] = ["; ", ": ", ", or "];
const COMMANDS: [&str; 4] = ["`agentboard ", "agentboard import ", "agentboard fit ", "agentboard ab "];

pub fn without_flags(text: &str) -> String {
    without_flags_except(text, &[])
}

pub fn without_flags_except(text: &str, usable: &[&str]) -> String {
    let facts = text.split_inclusive(". ").filter_map(|sentence| fact_of(sentence.trim_end(), usable));
    facts.collect::<Vec<_>>().join(" ")
}

fn fact_of(sentence: &str, usable: &[&str]) -> Option<String> {
    let Some(flag) = first_flag(sentence, usable) else { return Some(sentence.into()) };
    let before = &sentence[..flag];
    let end = CLAUSE_STARTS.iter().filter_map(|start| before.rfind(start)).max()?;
    let is_only_advice = before.starts_with("To ");
    (!is_only_advice).then(|| format!("{}.", &before[..end]))
}

fn first_flag(sentence: &str, usable: &[&str]) -> Option<usize> {
    let is_flag = |&at: &usize| {
        let starts_word = at == 0 || sentence[..at].ends_with(' ');
        let is_usable = sentence[at..].split([' ', '.', ',']).next().is_some_and(|flag| usable.contains(&flag));
        starts_word && sentence[at + 2..].starts_with(|c: char| c.is_ascii_lowercase()) && !is_usable
    };
    let flag = sentence.match_indices("--").map(|(at, _)| at).find(is_flag);
    COMMANDS.iter().filter_map(|command| sentence.find(command)).chain(flag).min()
}

#[cfg(test)]
mod tests {
    use super::without_flags;

    #[test]
    fn the_fact_stays_and_advice_that_needs_a_command_line_goes() {
        let cases = [
            ("a.csv: 3 trials failed; --errors skip leaves them out.", "a.csv: 3 trials failed."),
            ("2 trials scored 0.5. --threshold sets the lowest. All count.", "2 trials scored 0.5. All count."),
            ("call it `task`, or name it with `agentboard fit --task COLUMN`", "call it `task`."),
            ("run--2.csv: 4 trials -- all pass.", "run--2.csv: 4 trials -- all pass."),
            ("To use both: agentboard import a.json --results b.csv", ""),
        ];
        for (note, on_the_page) in cases {
            assert_eq!(without_flags(note), on_the_page);
        }
    }
}
