//! A table of text that a page shows in place of the board, such as a conversation or a comparison of scenes.

use super::file::{SpannedText, TextTable};
use crate::base::{Error, Result, SourceText};

const MAX_COLUMNS: usize = 6;

#[derive(Clone, Debug, Default)]
pub struct Table {
    pub title: String,
    /// The columns' headings. It may have none.
    pub columns: Vec<String>,
    /// There is at least one, and all have the same number of cells, of which the first names the row.
    pub rows: Vec<Vec<String>>,
    /// Where the contents come from, or empty.
    pub note: String,
    /// Whether the engine filled anything in.
    pub quotes_figures: bool,
}

impl Table {
    /// `fill` gives a text with its figures filled in.
    pub(super) fn read(
        written: &TextTable,
        source: &SourceText,
        fill: impl Fn(&SpannedText) -> Result<String>,
    ) -> Result<Self> {
        let blame = |error, text: &SpannedText| source.blame(error, Some(text.span.clone()));
        let Some(first_row) = written.rows.first() else {
            let error = Error::new("this table has no rows").help("add rows = [[\"Lead\", \"Refund order 8812.\"]]");
            return Err(blame(error, &written.title));
        };
        let width = if written.columns.is_empty() { first_row.len() } else { written.columns.len() };
        if !(1..=MAX_COLUMNS).contains(&width) {
            let error = Error::new(format!("this table has {width} columns")).help(format!("use 1 to {MAX_COLUMNS}"));
            return Err(blame(error, &written.title));
        }
        if let Some(row) = written.rows.iter().find(|row| row.len() != width) {
            let error = Error::new(format!("the table's width is {width}, and this row's is {}", row.len()));
            return Err(blame(error.help("write \"\" for an empty cell"), row.first().unwrap_or(&written.title)));
        }
        let fill_row = |row: &Vec<SpannedText>| row.iter().map(&fill).collect::<Result<Vec<_>>>();
        let mut texts = written.rows.iter().flatten().chain(&written.columns).chain([&written.title, &written.note]);
        Ok(Self {
            quotes_figures: texts.any(|text| text.text.contains('{')),
            title: fill(&written.title)?,
            columns: fill_row(&written.columns)?,
            rows: written.rows.iter().map(fill_row).collect::<Result<_>>()?,
            note: fill(&written.note)?,
        })
    }

    /// The headings, if there are any, and then the rows.
    pub fn all_rows(&self) -> impl Iterator<Item = &Vec<String>> {
        Some(&self.columns).filter(|columns| !columns.is_empty()).into_iter().chain(&self.rows)
    }

    /// Each row as one line of prose, for a narrow screen or a screen reader.
    pub fn rows_in_words(&self) -> Vec<String> {
        let in_words = |row: &Vec<String>| {
            let labelled = |(column, cell): (usize, &String)| match self.columns.get(column) {
                Some(heading) if row.len() > 2 && !heading.is_empty() => format!("{heading}: {cell}"),
                _ => cell.clone(),
            };
            let filled = row.iter().enumerate().skip(1).filter(|(_, cell)| !cell.is_empty());
            let name = Some(row[0].clone()).filter(|name| !name.is_empty());
            name.into_iter().chain(filled.map(labelled)).collect::<Vec<_>>().join(" · ")
        };
        self.rows.iter().map(in_words).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lesson::tests::parse;
    use crate::lesson::{Lesson, Phase};

    const START: &str = "title = 'T'\nkeep = 'K'\nlevers = 'task.steps'\n[scenes.start]\nset = 'task.steps=2'\n\
                         [scenes.long]\nset = 'task.steps=3'\n";
    const QUESTION: &str = "[predict]\ntext = 'How often?'\n";
    const REVEAL: &str = "[[reveal]]\ntext = 'So.'\n";
    const TRY: &str = "[[try]]\ntext = 'Go.'\nuntil = 'task.steps = 3'\nsolution = 'long'\n";

    fn lesson(parts: &[&str]) -> Result<Lesson> {
        parse("t", SourceText::new("t.toml", parts.concat()))
    }

    fn table(keys: &str) -> Result<Table> {
        let lesson = lesson(&[START, QUESTION, REVEAL, "[reveal.table]\ntitle = 'Steps'\n", keys])?;
        Ok(lesson.pages[1].table.clone().unwrap())
    }

    #[test]
    fn a_table_has_its_figures_filled_in() {
        let table = table("columns = ['', 'Now', 'Later']\nrows = [['Steps', '{task.steps}', '{long.task.steps}']]");
        assert_eq!(table.unwrap().rows_in_words(), ["Steps · Now: 2 · Later: 3"]);
    }

    #[test]
    fn a_bad_table_is_explained() {
        let cases = [
            ("", "has no rows"),
            ("rows = [[]]", "has 0 columns"),
            ("rows = [['a', 'b'], ['c']]", "this row's is 1"),
            ("columns = ['a']\nrows = [[]]", "this row's is 0"),
            ("rows = [['{sucess}']]", "success"),
        ];
        for (keys, says) in cases {
            let error = table(keys).unwrap_err().to_string();
            assert!(error.contains(says) && error.contains("t.toml:"), "{error}");
        }
    }

    #[test]
    fn pages_are_played_as_written_only_where_the_file_asks() {
        use Phase::{Keep, Predict, Reveal, Try};
        let phases = |order| -> Vec<_> {
            let lesson = lesson(&[order, START, TRY, QUESTION, REVEAL]).unwrap();
            lesson.pages.iter().map(|page| page.phase).collect()
        };
        assert_eq!(phases(""), [Predict, Reveal, Try, Keep]);
        assert_eq!(phases("order = 'written'\n"), [Try, Predict, Reveal, Keep]);
        let error = lesson(&["order = 'written'\n", START, REVEAL, QUESTION, TRY]).unwrap_err();
        assert!(error.to_string().contains("never answered"), "{error}");
    }
}
