//! Interned names: each is stored once, however many runs or calls have it.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::Arc;

use foldhash::fast::RandomState;

/// A name in `Labels`. Labels are ordered as their names were first added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label(NonZeroU32);

impl Label {
    fn at(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    /// How many names were added before this one.
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

#[derive(Clone, Debug, Default)]
pub struct Labels {
    texts: Vec<Arc<str>>,
    by_text: HashMap<Arc<str>, Label, RandomState>,
}

impl Labels {
    pub fn add(&mut self, text: &str) -> Label {
        if let Some(label) = self.find(text) {
            return label;
        }
        let label = Label::at(self.texts.len());
        let text: Arc<str> = text.into();
        self.texts.push(text.clone());
        self.by_text.insert(text, label);
        label
    }

    pub fn find(&self, text: &str) -> Option<Label> {
        self.by_text.get(text).copied()
    }

    pub fn text(&self, label: Label) -> &str {
        &self.texts[label.index()]
    }

    pub fn count(&self) -> usize {
        self.texts.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Label, &str)> {
        self.texts.iter().enumerate().map(|(index, text)| (Label::at(index), &**text))
    }
}
