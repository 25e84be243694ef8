//! What a file's name says that it holds, so that nothing is written under the name of another format.

use std::path::Path;

use crate::base::{Error, Result};

/// A kind of file that agentboard writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Scenario,
    Markdown,
    Mermaid,
    Svg,
    Html,
}

/// Formats that agentboard does not write: what each is called, and its extensions.
///
/// An extension that is not here, such as `.txt`, `.bak` or `.v2`, promises no format. Any kind may be written under
/// it, and a scenario is recognised by its content when it is opened again.
const OTHER_FORMATS: &[(&str, &str)] = &[
    ("a table", "csv tsv tab psv"),
    ("a workbook", "xlsx xlsm xlsb xls ods numbers"),
    ("JSON", "json jsonl ndjson json5 jsonc geojson ipynb har"),
    ("YAML", "yaml yml"),
    ("XML", "xml plist"),
    ("an INI file", "ini"),
    ("an evaluation log", "eval"),
    ("a data file", "parquet arrow feather avro orc db sqlite sqlite3 duckdb pkl pickle npy npz h5 hdf5 mat rds bin"),
    ("a picture", "png apng jpg jpeg jfif jxl gif webp avif heic heif bmp tif tiff ico ppm psd eps emf wmf svgz"),
    ("another kind of diagram", "dot gv puml plantuml d2 drawio excalidraw graphml vsdx"),
    ("a web page", "xhtml mhtml"),
    ("a PDF", "pdf"),
    ("a document", "doc docx odt rtf pages epub ps tex latex typ rst adoc asciidoc org"),
    ("slides", "ppt pptx odp key"),
    ("sound or video", "mp3 wav ogg flac m4a mp4 mov webm mkv avi"),
    ("an archive", "zip tar tgz gz gzip bz2 xz zst zstd lz4 br 7z rar"),
    ("a program", "py js mjs ts jsx tsx rs go rb java c cpp sh bat ps1 sql css exe dll so wasm jar"),
];

/// What follows the last dot of a file's name, in lower case.
fn extension_of(name: &str) -> Option<String> {
    let file_name = Path::new(name).file_name()?.to_str()?;
    // Windows drops dots and spaces from the end of a name.
    let (_, extension) = file_name.trim_end_matches(['.', ' ']).rsplit_once('.')?;
    Some(extension.to_ascii_lowercase())
}

impl FileKind {
    pub const ALL: [Self; 5] = [Self::Scenario, Self::Markdown, Self::Mermaid, Self::Svg, Self::Html];

    /// The usual extension, without its dot.
    pub fn extension(self) -> &'static str {
        self.extensions()[0]
    }

    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Scenario => &["toml"],
            Self::Markdown => &["md", "markdown", "mdown", "mkd"],
            Self::Mermaid => &["mmd", "mermaid"],
            Self::Svg => &["svg"],
            Self::Html => &["html", "htm"],
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::Scenario => "a scenario in TOML",
            Self::Markdown => "a report in Markdown",
            Self::Mermaid => "a Mermaid diagram",
            Self::Svg => "a picture in SVG",
            Self::Html => "a web page",
        }
    }

    /// The kind that a name's extension stands for, if it is one that agentboard writes.
    pub fn of_name(name: &str) -> Option<Self> {
        let extension = extension_of(name)?;
        Self::ALL.into_iter().find(|kind| kind.extensions().contains(&extension.as_str()))
    }

    /// Refuses a name whose extension says that the file holds some other format.
    pub fn check_name(self, name: &str) -> Result<()> {
        let Some(extension) = extension_of(name) else { return Ok(()) };
        let promised = match Self::of_name(name) {
            Some(kind) if kind == self => None,
            Some(kind) => Some(kind.description()),
            None if self == Self::Svg && extension == "xml" => None,
            None => other_format(&extension),
        };
        let Some(promised) = promised else { return Ok(()) };
        let message = format!("a name in .{extension} is for {promised}, but this is {}", self.description());
        Err(Error::new(message).help(format!("end the name in .{}", self.extension())).within(name))
    }
}

fn other_format(extension: &str) -> Option<&'static str> {
    let format = OTHER_FORMATS.iter().find(|(_, extensions)| extensions.split(' ').any(|own| own == extension));
    format.map(|(description, _)| *description)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_takes_its_own_extension_and_refuses_those_of_the_others() {
        for kind in FileKind::ALL {
            for named in FileKind::ALL {
                let name = format!("out/Board.{}", named.extension().to_uppercase());
                assert_eq!(FileKind::of_name(&name), Some(named));
                assert_eq!(kind.check_name(&name).is_ok(), kind == named, "{kind:?} as {name}");
            }
        }
        assert_eq!(FileKind::of_name("report.markdown"), Some(FileKind::Markdown));
    }

    #[test]
    fn the_name_of_another_format_is_refused_with_the_fix() {
        for name in ["c.png", "steps.CSV", "a.json", "a.pdf", "a.xlsx", "a.yaml", "a.toml.gz", "a.csv.", ".xhtml"] {
            for kind in FileKind::ALL {
                let message = kind.check_name(name).unwrap_err().summary();
                assert!(message.starts_with(name) && message.ends_with(kind.extension()), "{message}");
            }
        }
    }

    #[test]
    fn a_name_that_promises_no_format_is_taken() {
        for name in ["best", "best.txt", "best.v2", "gpt-4.1", "best.toml.bak", "tables.csv/best", "/dev/stdout"] {
            assert_eq!(FileKind::of_name(name), None);
            assert!(FileKind::ALL.iter().all(|kind| kind.check_name(name).is_ok()), "{name}");
        }
        assert!(FileKind::Svg.check_name("board.xml").is_ok());
    }
}
