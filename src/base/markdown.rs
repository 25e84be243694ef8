//! Text in Markdown, where it must stay text.

/// Escapes whatever Markdown or HTML would read as markup, anywhere in a line.
pub fn escape(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    let chars: Vec<char> = text.chars().collect();
    let leading_digits = chars.iter().take_while(|c| c.is_ascii_digit()).count();
    for (place, &c) in chars.iter().enumerate() {
        let next = chars.get(place + 1);
        let follows_word = place > 0 && chars[place - 1].is_alphanumeric();
        let precedes_word = next.is_some_and(|next| next.is_alphanumeric());
        let is_markup = match c {
            // Inside a word, an underscore is only an underscore.
            '_' => !(follows_word && precedes_word),
            // A bullet, or the line under a heading.
            '-' | '+' | '=' => place == 0 && !precedes_word,
            // The number of an item in a list.
            '.' | ')' => place > 0 && place == leading_digits && next.is_none_or(|next| *next == ' '),
            _ => "\\`*[]|#~$".contains(c),
        };
        match c {
            '&' => safe += "&amp;",
            '<' => safe += "&lt;",
            '>' => safe += "&gt;",
            _ if is_markup => safe.extend(['\\', c]),
            _ => safe.push(c),
        }
    }
    safe
}

/// A code block, with a fence that nothing inside it can close.
pub fn fenced(language: &str, code: &str) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}\n", code.trim_end())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_stays_text() {
        assert_eq!(escape("a|b <i>&\"*x*\" [l](u)"), "a\\|b &lt;i&gt;&amp;\"\\*x\\*\" \\[l\\](u)");
        assert_eq!(escape("total_cost _x_"), "total_cost \\_x\\_");
        assert_eq!(["- a", "1. a", "1.5", "+17.6"].map(escape), ["\\- a", "1\\. a", "1.5", "+17.6"]);
        assert_eq!(fenced("", "```"), "````\n```\n````\n");
    }
}
