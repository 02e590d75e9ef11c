//! Messages on standard error. All text passes through [`escaped`] on its way there.

use std::io::Write;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::simd;

/// miniRT's rule is that this word stands alone on the first line.
pub(crate) const ERROR_HEADING: &str = "Error";
/// Of each severity.
const MOST_SHOWN: usize = 20;

pub(crate) fn line(text: &str) {
    print(&escaped(text));
}

/// An error that belongs to no input file.
pub(crate) fn problem(message: &str, help: &str) {
    titled(Level::ERROR, message, help);
}

/// Likewise a warning.
pub(crate) fn warning(message: &str, help: &str) {
    titled(Level::WARNING, message, help);
}

/// Likewise a note.
pub(crate) fn note(message: &str, help: &str) {
    titled(Level::NOTE, message, help);
}

fn titled(level: Level, message: &str, help: &str) {
    let group = level.primary_title(escaped(message)).element(Level::HELP.message(escaped(help)));
    print(&Renderer::styled().render(&[group]));
}

/// On a processor that takes the portable level though it could run `sse4`.
pub(crate) fn suggest_sse4() {
    let is_slow = simd::Level::available().count() == 1 && simd::Level::unfused().is_some();
    if is_slow && std::env::var_os("TESSRAY_SIMD").is_none_or(|level| level.is_empty()) {
        let help = "TESSRAY_SIMD=sse4 draws several times as fast, but rounds some pixels differently";
        note("this processor has no AVX2", help);
    }
}

/// Errors, then warnings, then notes.
pub(crate) fn diagnostics(all: &[Diagnostic]) {
    for (severity, level, plural) in [
        (Severity::Error, Level::ERROR, "errors"),
        (Severity::Warning, Level::WARNING, "warnings"),
        (Severity::Note, Level::NOTE, "notes"),
    ] {
        let mut matching = all.iter().filter(|diagnostic| diagnostic.severity() == severity);
        for diagnostic in matching.by_ref().take(MOST_SHOWN) {
            print(&(Renderer::styled().render(&[annotated(diagnostic, level.clone())]) + "\n"));
        }
        if matching.next().is_some() {
            print(&format!("Only the first {MOST_SHOWN} {plural} are shown.\n"));
        }
    }
}

fn annotated<'a>(diagnostic: &Diagnostic, level: Level<'a>) -> Group<'a> {
    let title = level.primary_title(escaped(diagnostic.message()));
    let file = escaped(&diagnostic.file().to_string_lossy());
    let group = match (diagnostic.line(), diagnostic.excerpt()) {
        (Some(line), Some((text, fault))) => {
            let (text, fault) = escaped_with_span(text, fault);
            title.element(
                Snippet::source(text).path(file).line_start(line).annotation(AnnotationKind::Primary.span(fault)),
            )
        }
        (Some(line), None) => title.element(Origin::path(file).line(line)),
        (None, _) => title.element(Origin::path(file)),
    };
    group.elements(diagnostic.help().map(|help| Level::HELP.message(escaped(help))))
}

/// Spells out control characters, which a terminal would obey. Tabs are harmless, and stay.
pub(crate) fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() && character != '\t' {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

fn escaped_with_span(text: &str, span: Range<usize>) -> (String, Range<usize>) {
    let moved = |offset: usize| escaped(&text[..text.floor_char_boundary(offset)]).len();
    (escaped(text), moved(span.start)..moved(span.end))
}

fn print(text: &str) {
    // If standard error is closed, there is nowhere left to say so.
    _ = writeln!(anstream::stderr(), "{text}");
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_follows_its_text_past_escapes() {
        let (text, span) = escaped_with_span("\x1bé \u{9b}x y", 4..7);
        assert_eq!(text, r"\u{1b}é \u{9b}x y");
        assert_eq!(&text[span], r"\u{9b}x");
    }
}
