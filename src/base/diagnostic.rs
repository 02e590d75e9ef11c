//! Messages about a file, which say where the trouble is, what it is and how to cure it.

use std::fmt::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// The most errors that are reported for one file.
pub(crate) const MAX_ERRORS: usize = 20;

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The file cannot be drawn.
    Error,
    /// The file was not taken as written.
    Warning,
    /// Advice.
    Note,
}

/// Something to say about a file. Its `Display` form is one line, with control characters escaped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    severity: Severity,
    file: PathBuf,
    line: Option<usize>,
    message: String,
    help: Option<String>,
    excerpt: Option<(String, Range<usize>)>,
}

impl Diagnostic {
    /// An error about the whole of `file`.
    pub(crate) fn error(file: &Path, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, file, message.into())
    }

    /// A warning about the whole of `file`.
    pub(crate) fn warning(file: &Path, message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, file, message.into())
    }

    /// Advice about the whole of `file`.
    pub(crate) fn note(file: &Path, message: impl Into<String>) -> Self {
        Self::new(Severity::Note, file, message.into())
    }

    /// Makes a warning an error.
    pub(crate) fn denied(mut self) -> Self {
        if self.0.severity == Severity::Warning {
            self.0.severity = Severity::Error;
            self.0.message += " [--deny-warnings]";
        }
        self
    }

    fn new(severity: Severity, file: &Path, message: String) -> Self {
        Self(Box::new(Details { severity, file: file.to_owned(), line: None, message, help: None, excerpt: None }))
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Points at a line whose text is not at hand.
    pub(crate) fn on_line(mut self, number: usize) -> Self {
        self.0.line = Some(number);
        self
    }

    /// Points at the bytes `field` of `text`, which is the line `number`.
    pub(crate) fn at(mut self, number: usize, text: &[u8], field: Range<usize>) -> Self {
        const CONTEXT: usize = 80;
        let before = String::from_utf8_lossy(&text[..field.start]);
        let mut excerpt = match before.char_indices().nth_back(CONTEXT - 1) {
            Some((cut, _)) if cut > 0 => format!("…{}", &before[cut..]),
            _ => before.into_owned(),
        };
        let start = excerpt.len();
        excerpt += &shortened(&text[field.clone()], CONTEXT);
        let end = excerpt.len();
        excerpt += &shortened(&text[field.end..], CONTEXT);
        self.0.excerpt = Some((excerpt, start..end));
        self.on_line(number)
    }

    /// How much it matters.
    pub fn severity(&self) -> Severity {
        self.0.severity
    }

    /// The file that it is about.
    pub fn file(&self) -> &Path {
        &self.0.file
    }

    /// The line, from 1, or `None` if it is about the whole file.
    pub fn line(&self) -> Option<usize> {
        self.0.line
    }

    /// What is the matter. It may quote the file, control characters included.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What to do about it.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The line, cut to the part at fault if it is long, and the bytes of the field in that text.
    pub(crate) fn excerpt(&self) -> Option<(&str, Range<usize>)> {
        self.0.excerpt.as_ref().map(|(text, field)| (text.as_str(), field.clone()))
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        })
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = self.line().map(|line| format!(":{line}")).unwrap_or_default();
        let help = self.help().map(|help| format!(" ({help})")).unwrap_or_default();
        let text = format!("{}{line}: {}: {}{help}", self.file().display(), self.severity(), self.message());
        text.chars()
            .try_for_each(|c| if c.is_control() { write!(f, "{}", c.escape_default()) } else { f.write_char(c) })
    }
}

impl std::error::Error for Diagnostic {}

/// Text from a file as a message shows it.
pub(crate) fn quoted(text: &[u8]) -> String {
    format!("`{}`", shortened(text, 60))
}

fn shortened(text: &[u8], max_chars: usize) -> String {
    let text = String::from_utf8_lossy(text);
    match text.char_indices().nth(max_chars) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.into_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_is_cut_to_the_field() {
        let line = ["é".repeat(500).as_bytes(), b"\xffbad", "é".repeat(500).as_bytes()].concat();
        let diagnostic = Diagnostic::error(Path::new("a.rt"), "wrong").at(3, &line, 1001..1004);
        let (text, field) = diagnostic.excerpt().unwrap();
        assert_eq!(&text[field], "bad");
        assert!(text.starts_with('…') && text.ends_with('…') && text.chars().count() < 200);
    }

    #[test]
    fn display_escapes_control_characters() {
        let diagnostic = Diagnostic::warning(Path::new("a\n.rt"), "odd \x1b[2J").at(3, b"x", 0..1).with_help("fix it");
        assert_eq!(diagnostic.to_string(), r"a\n.rt:3: warning: odd \u{1b}[2J (fix it)");
    }
}
