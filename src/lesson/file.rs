//! A lesson file as it is written, before anything in it is looked up or solved.

use std::fmt;
use std::ops::Range;

use serde::de::{Error as _, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_spanned::Spanned;

use super::tolerant;
use crate::base::text::clean;
use crate::base::{Result, SourceText};
use crate::scenario::layer::check_version;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LessonKind {
    #[default]
    Lesson,
    Challenge,
    /// An introduction to the board, with nothing to predict.
    Tour,
    /// On call, which has screens of its own. Its pages are for the handout.
    Game,
}

impl LessonKind {
    pub fn word(self) -> &'static str {
        match self {
            Self::Lesson => "lesson",
            Self::Challenge => "challenge",
            Self::Tour => "tour",
            Self::Game => "game",
        }
    }
}

/// The pane that a page highlights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LessonPane {
    #[default]
    Curve,
    Cost,
    Repeats,
    Chain,
    Link,
    Matrix,
    Levers,
    Outcomes,
    Experiments,
}

/// The order in which a lesson's pages are played. The sentence to keep is always the last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PageOrder {
    /// The question, the reveals, the cases and the tries.
    #[default]
    Usual,
    Written,
}

/// A text from the file, with its byte range there for errors.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "Spanned<String>")]
pub struct SpannedText {
    pub text: String,
    pub span: Range<usize>,
}

impl From<Spanned<String>> for SpannedText {
    /// Line breaks are dropped, because the screen wraps the text to its own width.
    fn from(raw: Spanned<String>) -> Self {
        let text = clean(raw.get_ref());
        let words: Vec<_> = text.split_whitespace().collect();
        Self { text: words.join(" "), span: raw.span() }
    }
}

impl SpannedText {
    /// Parses the text, and points any error at it.
    pub fn parse<T>(&self, source: &SourceText, parse: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        parse(&self.text).map_err(|error| source.blame(error, Some(self.span.clone())))
    }
}

pub fn parse_optional<T>(
    raw: &Option<SpannedText>,
    source: &SourceText,
    parse: impl FnOnce(&str) -> Result<T>,
) -> Result<Option<T>> {
    raw.as_ref().map(|raw| raw.parse(source, parse)).transpose()
}

pub fn parse_each<T>(list: &[SpannedText], source: &SourceText, parse: impl Fn(&str) -> Result<T>) -> Result<Vec<T>> {
    list.iter().map(|raw| raw.parse(source, &parse)).collect()
}

fn not_blank<'de, D: Deserializer<'de>>(deserializer: D) -> Result<SpannedText, D::Error> {
    let raw = SpannedText::deserialize(deserializer)?;
    if raw.text.is_empty() { Err(D::Error::custom("this text is empty")) } else { Ok(raw) }
}

/// Reads `[]` as an empty list, where the tolerant reader would take it for `None`.
fn possibly_empty_list<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Vec<SpannedText>>, D::Error> {
    Vec::deserialize(deserializer).map(Some)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LessonFile {
    /// It is checked before the rest is read, since a later version may have other keys.
    #[serde(default, rename = "version")]
    _version: IgnoredAny,
    #[serde(default)]
    pub kind: LessonKind,
    #[serde(deserialize_with = "not_blank")]
    pub title: SpannedText,
    pub minutes: Option<u32>,
    #[serde(default)]
    pub order: PageOrder,
    pub figure: Option<SpannedText>,
    #[serde(default)]
    pub levers: Vec<SpannedText>,
    #[serde(default)]
    pub pane: LessonPane,
    pub keep: Option<SpannedText>,
    #[serde(default)]
    pub claims: Vec<SpannedText>,
    #[serde(default)]
    pub sources: Vec<SpannedText>,
    #[serde(default, deserialize_with = "scenes_in_order")]
    pub scenes: Vec<(String, Spanned<SceneTable>)>,
    pub predict: Option<Spanned<PredictTable>>,
    #[serde(default, rename = "reveal")]
    pub reveals: Vec<RevealTable>,
    #[serde(default, rename = "case")]
    pub cases: Vec<Spanned<CaseTable>>,
    #[serde(default, rename = "try")]
    pub tries: Vec<Spanned<TryTable>>,
}

impl LessonFile {
    pub fn read(source: &SourceText) -> Result<Spanned<Self>> {
        let document = source.toml()?;
        check_version(source, document.as_table())?;
        tolerant::read(source, document.as_table())
    }
}

/// The order of the scenes is kept, because each may build on those before it.
fn scenes_in_order<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<(String, Spanned<SceneTable>)>, D::Error> {
    struct SceneList;

    impl<'de> Visitor<'de> for SceneList {
        type Value = Vec<(String, Spanned<SceneTable>)>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("a table of scenes")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
            let mut scenes = Vec::new();
            while let Some((name, table)) = entries.next_entry()? {
                if let Some(table) = table {
                    scenes.push((name, table));
                }
            }
            Ok(scenes)
        }
    }

    deserializer.deserialize_map(SceneList)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SceneTable {
    pub from: Option<SpannedText>,
    #[serde(default)]
    pub layers: Vec<SpannedText>,
    #[serde(default)]
    pub set: Vec<SpannedText>,
    pub solve: Option<Spanned<SolveTable>>,
    pub optimize: Option<Spanned<OptimizeTable>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SolveTable {
    #[serde(rename = "for", deserialize_with = "not_blank")]
    pub key: SpannedText,
    pub target: Option<SpannedText>,
    pub tie: Option<SpannedText>,
    pub by: Option<SpannedText>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OptimizeTable {
    #[serde(default)]
    pub free: Vec<SpannedText>,
    #[serde(default)]
    pub require: Vec<SpannedText>,
    pub by: Option<SpannedText>,
    pub max_checks: Option<u32>,
}

/// The keys that every kind of page has.
pub struct PageKeys {
    pub text: SpannedText,
    pub scene: Option<SpannedText>,
    pub pane: Option<LessonPane>,
    pub experiments: Option<SpannedText>,
    pub levers: Vec<SpannedText>,
}

/// Declares a table with the `PageKeys` and keys of its own. Serde cannot refuse unknown keys in a flattened struct.
macro_rules! page_table {
    (pub struct $name:ident { $($own_keys:tt)* }) => {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            #[serde(deserialize_with = "not_blank")]
            text: SpannedText,
            scene: Option<SpannedText>,
            pane: Option<LessonPane>,
            experiments: Option<SpannedText>,
            #[serde(default)]
            levers: Vec<SpannedText>,
            $($own_keys)*
        }

        impl $name {
            pub fn page(&self) -> PageKeys {
                PageKeys {
                    text: self.text.clone(),
                    scene: self.scene.clone(),
                    pane: self.pane,
                    experiments: self.experiments.clone(),
                    levers: self.levers.clone(),
                }
            }
        }
    };
}

page_table! {
    pub struct RevealTable {
        #[serde(default)]
        pub flow: bool,
        pub table: Option<TextTable>,
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TextTable {
    #[serde(deserialize_with = "not_blank")]
    pub title: SpannedText,
    #[serde(default)]
    pub columns: Vec<SpannedText>,
    #[serde(default)]
    pub rows: Vec<Vec<SpannedText>>,
    #[serde(default)]
    pub note: SpannedText,
}

page_table! {
    pub struct PredictTable {
        pub answer: Option<SpannedText>,
        /// An empty list claims that nothing changes. With no list, the question is not checked.
        #[serde(default, deserialize_with = "possibly_empty_list")]
        pub changes: Option<Vec<SpannedText>>,
        #[serde(default)]
        pub choices: Vec<ChoiceTable>,
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ChoiceTable {
    #[serde(deserialize_with = "not_blank")]
    pub text: SpannedText,
    #[serde(default)]
    pub when: Vec<SpannedText>,
}

/// A question whose answer was measured, and the text of the page that reveals it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CaseTable {
    #[serde(deserialize_with = "not_blank")]
    text: SpannedText,
    scene: Option<SpannedText>,
    pub figure: Option<SpannedText>,
    #[serde(deserialize_with = "not_blank")]
    textbook: SpannedText,
    #[serde(deserialize_with = "not_blank")]
    pub calibrated: SpannedText,
    #[serde(default, deserialize_with = "possibly_empty_list")]
    changes: Option<Vec<SpannedText>>,
    #[serde(deserialize_with = "not_blank")]
    pub measured: SpannedText,
    #[serde(deserialize_with = "not_blank")]
    pub credit: SpannedText,
    #[serde(deserialize_with = "not_blank")]
    pub reveal: SpannedText,
}

impl CaseTable {
    pub fn question(&self) -> PredictTable {
        PredictTable {
            text: self.text.clone(),
            scene: self.scene.clone(),
            pane: None,
            experiments: None,
            levers: Vec::new(),
            answer: Some(self.textbook.clone()),
            changes: self.changes.clone(),
            choices: Vec::new(),
        }
    }
}

page_table! {
    pub struct TryTable {
        #[serde(default)]
        pub flow: bool,
        #[serde(default)]
        pub until: Vec<SpannedText>,
        #[serde(default)]
        pub done: SpannedText,
        #[serde(default)]
        pub hints: Vec<SpannedText>,
        #[serde(deserialize_with = "not_blank")]
        pub solution: SpannedText,
    }
}
