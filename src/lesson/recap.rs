//! The recap at the end of an agenda: each lesson's sentence to remember, in order.

use super::Heading;

/// The size of a page that still fits a small screen.
const LINES_PER_PAGE: usize = 18;
const CHARACTERS_PER_LINE: usize = 60;

#[derive(Clone, Debug)]
pub struct Recap {
    /// The lessons that have a sentence to keep, a page of them at a time. There is at least one page.
    pub pages: Vec<Vec<Heading>>,
    /// The index of the open page.
    pub place: usize,
}

impl Recap {
    /// `None` if no lesson has a sentence to keep.
    pub fn of(headings: Vec<Heading>) -> Option<Self> {
        let mut pages: Vec<Vec<Heading>> = Vec::new();
        let mut lines = 0;
        for heading in headings {
            let Some(sentence) = &heading.keep else { continue };
            let sentence_lines = sentence.chars().count().div_ceil(CHARACTERS_PER_LINE);
            lines += sentence_lines;
            match pages.last_mut() {
                Some(page) if lines <= LINES_PER_PAGE => page.push(heading),
                _ => {
                    pages.push(vec![heading]);
                    lines = sentence_lines;
                }
            }
        }
        (!pages.is_empty()).then_some(Self { pages, place: 0 })
    }

    pub fn is_on_last_page(&self) -> bool {
        self.place + 1 == self.pages.len()
    }
}
