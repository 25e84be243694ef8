//! The way from the top of a TOML document to one item, however the file spells its keys.

use toml_edit::{Item, Key, TableLike};

use crate::base::text::normal;

#[derive(Clone)]
pub struct ItemPath(pub Vec<PathSegment>);

#[derive(Clone)]
pub enum PathSegment {
    /// A key as it is written if the file lacks it.
    Key(String),
    Index(usize),
}

impl ItemPath {
    /// The path of a dotted key, such as "task.steps".
    pub fn of(dotted: &str) -> Self {
        Self(dotted.split('.').map(|key| PathSegment::Key(key.into())).collect())
    }

    pub fn key(&self, key: &str) -> Self {
        self.joined(PathSegment::Key(key.into()))
    }

    pub fn index(&self, index: usize) -> Self {
        self.joined(PathSegment::Index(index))
    }

    fn joined(&self, segment: PathSegment) -> Self {
        Self(self.0.iter().cloned().chain([segment]).collect())
    }

    /// The item at the end of the path, with the last key on the way to it.
    pub fn find<'a>(&self, top: &'a Item) -> Option<(&'a Key, &'a Item)> {
        let mut last_key = None;
        let mut item = top;
        for segment in &self.0 {
            match segment {
                PathSegment::Index(index) => item = item.get(*index)?,
                PathSegment::Key(key) => {
                    let table = item.as_table_like()?;
                    let (key, inner) = table.get_key_value(&spelling(table, key))?;
                    last_key = Some(key);
                    item = inner;
                }
            }
        }
        Some((last_key?, item))
    }
}

/// The key as the file spells it.
pub fn spelling(table: &dyn TableLike, key: &str) -> String {
    let wanted = normal(key);
    table.iter().map(|(name, _)| name).find(|name| normal(name) == wanted).unwrap_or(key).to_owned()
}
