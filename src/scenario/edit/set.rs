//! Setting values in a TOML text.

use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::not_toml;
use super::path::{ItemPath, PathSegment, spelling};
use crate::base::Result;
use crate::scenario::write::{check_pairs, inline, step_pairs};
use crate::scenario::{Check, Step};

/// The text in which each of `tables` exists, and each of `values` is set.
pub fn with_values(text: &str, tables: &[ItemPath], values: Vec<(ItemPath, Item)>) -> Result<String> {
    let mut document: DocumentMut = text.parse().map_err(not_toml)?;
    for path in tables {
        table_at(&mut document, &path.0);
    }
    for (path, item) in values {
        if let Some((PathSegment::Key(key), parent)) = path.0.split_last()
            && let Some(table) = table_at(&mut document, parent)
        {
            put(table, key, item);
        }
    }
    Ok(document.to_string())
}

/// A list of steps as `[[task.step]]` tables.
pub fn step_tables(steps: &[Step]) -> Item {
    Item::ArrayOfTables(steps.iter().map(|step| inline(step_pairs(step)).into_table()).collect())
}

/// The table at this path. One that is missing is made: under a header at the top, and otherwise inline.
fn table_at<'a>(document: &'a mut DocumentMut, path: &[PathSegment]) -> Option<&'a mut dyn TableLike> {
    if let Some(PathSegment::Key(key)) = path.first()
        && !document.contains_key(&spelling(document.as_table(), key))
    {
        append_table(document, key);
    }
    let mut item = document.as_item_mut();
    for segment in path {
        item = match segment {
            PathSegment::Index(index) => item.get_mut(*index)?,
            PathSegment::Key(key) => {
                let table = item.as_table_like_mut()?;
                let key = spelling(table, key);
                match table.get(&key) {
                    None => put(table, &key, Item::Value(InlineTable::new().into())),
                    // The only table that can be written as a plain value is `check = true`.
                    Some(short) if !short.is_table_like() && !short.is_array() && !short.is_array_of_tables() => {
                        put(table, &key, Item::Value(inline(check_pairs(&Check::gate())).into()));
                    }
                    Some(_) => {}
                }
                table.get_mut(&key)?
            }
        };
    }
    item.as_table_like_mut()
}

/// Adds a table at the very end, below any comments that end the file: those are about what stands above them.
fn append_table(document: &mut DocumentMut, key: &str) {
    let mut table = Table::new();
    table.set_position(Some(isize::MAX));
    let last_comments = document.trailing().as_str().unwrap_or("").trim_end();
    if !last_comments.is_empty() {
        table.decor_mut().set_prefix(format!("{last_comments}\n\n"));
        document.set_trailing("");
    }
    document.insert(key, Item::Table(table));
}

/// Sets one key. A value that is replaced leaves its comments to the new one.
fn put(table: &mut dyn TableLike, key: &str, mut item: Item) {
    let key = spelling(table, key);
    if let Some(old) = table.get_mut(&key) {
        if let (Some(old), Some(new)) = (old.as_value(), item.as_value_mut()) {
            *new.decor_mut() = old.decor().clone();
        }
        *old = item;
        return;
    }
    // The last value of an inline table carries the space before its brace.
    let ends_in_space = |value: &&mut Value| value.decor().suffix().and_then(|raw| raw.as_str()) == Some(" ");
    if let Some(last) = table.iter_mut().last().and_then(|(_, item)| item.as_value_mut()).filter(ends_in_space) {
        last.decor_mut().set_suffix("");
    }
    table.insert(&key, item);
}
