//! Where a user is, as short named texts, from which a host can bring them back there.

use super::Error;

/// A name and its text.
pub type Part = (String, String);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bookmark {
    /// What a link gives to others.
    pub shared: Vec<Part>,
    /// What stays on the user's own device. It is read after the shared parts.
    pub private: Vec<Part>,
}

impl Bookmark {
    pub fn share(&mut self, name: &str, text: impl Into<String>) {
        self.shared.push((name.into(), text.into()));
    }

    pub fn keep_private(&mut self, name: &str, text: impl Into<String>) {
        self.private.push((name.into(), text.into()));
    }

    pub fn append(&mut self, other: Self) {
        self.shared.extend(other.shared);
        self.private.extend(other.private);
    }
}

pub fn unusable((name, text): &Part) -> Error {
    Error::new(format!("the link's `{name}` cannot be `{text}`")).help("copy the whole link again")
}
