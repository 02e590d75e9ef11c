//! One line of a script: its words, how each command is written, and the wording of what is wrong.

use std::ops::{Range, RangeBounds};
use std::path::Path;

use crate::base::diagnostic::{Diagnostic, quoted};
use crate::formats::spelling;
use crate::formats::text::numbers::bounded;

/// More than any command takes.
const MAX_WORDS: usize = 64;

/// Every form of every command.
const USAGES: [&str; 18] = [
    "reset",
    "translate x y z",
    "scale x y z",
    "rotate x y z",
    "object FILE r g b Kd Ks N",
    "object FILE",
    "observer ex ey ez cx cy cz tilt hither yon hav",
    "viewport left right bottom top",
    "view left right bottom top",
    "ambient r g b",
    "ambient k",
    "background r g b",
    "light i r g b x y z",
    "light i k x y z",
    "nobackfaces",
    "display",
    "clearData",
    "clearScreen",
];

pub(super) struct Statement<'a> {
    file: &'a Path,
    pub number: usize,
    text: &'a [u8],
    /// Never empty.
    words: Vec<Range<usize>>,
    /// The first word, in lower case.
    pub command: String,
}

/// The length of the blank that `text` starts with, if any. DOS ends a file with 0x1A.
fn blank(text: &[u8]) -> Option<usize> {
    match text {
        [b' ' | b'\t' | 0x0b | 0x0c | 0x1a, ..] => Some(1),
        [0xc2, 0xa0, ..] => Some(2),
        _ => None,
    }
}

fn name_of(usage: &str) -> &str {
    usage.split_once(' ').map_or(usage, |(name, _)| name)
}

impl<'a> Statement<'a> {
    /// `None` if the line holds only blanks and a comment.
    pub fn new(file: &'a Path, number: usize, text: &'a [u8]) -> Option<Self> {
        let mut words = Vec::new();
        let mut at = 0;
        while words.len() < MAX_WORDS && text.get(at).is_some_and(|&byte| byte != b'#') {
            let rest = &text[at..];
            let length = blank(rest).unwrap_or_else(|| {
                let in_quotes = rest.strip_prefix(b"\"").and_then(|rest| memchr::memchr(b'"', rest)).map(|end| end + 2);
                let plain = || (1..rest.len()).find(|&end| rest[end] == b'#' || blank(&rest[end..]).is_some());
                let length = in_quotes.or_else(plain).unwrap_or(rest.len());
                words.push(at..at + length);
                length
            });
            at += length;
        }
        let command = String::from_utf8_lossy(&text[words.first()?.clone()]).to_ascii_lowercase();
        Some(Self { file, number, text, words, command })
    }

    /// Without its quotes.
    pub fn word(&self, index: usize) -> &'a [u8] {
        let word = &self.text[self.words[index].clone()];
        word.strip_prefix(b"\"").and_then(|word| word.strip_suffix(b"\"")).unwrap_or(word)
    }

    pub fn is_numeric(&self) -> bool {
        self.command.trim_start_matches(['+', '-', '.']).starts_with(|first: char| first.is_ascii_digit())
    }

    /// That it is a command, with as many words as one of its forms.
    pub fn check_usage(&self) -> Result<(), Diagnostic> {
        let forms = || USAGES.into_iter().filter(|usage| name_of(usage).eq_ignore_ascii_case(&self.command));
        if forms().any(|usage| usage.split(' ').count() == self.words.len()) {
            return Ok(());
        }
        let name = quoted(self.word(0));
        let count = self.words.len() - 1;
        let is_flat = matches!(
            (self.command.as_str(), count),
            ("square" | "triangle", 0) | ("translate" | "scale", 2) | ("rotate", 1) | ("view", 8)
        );
        let aside = if is_flat { "; this line is from the 2D language of Lab 2, which is not read" } else { "" };
        let usages: Vec<_> = forms().map(|usage| format!("`{usage}`")).collect();
        Err(if !usages.is_empty() {
            let has_commas = self.words.iter().any(|word| self.text[word.clone()].contains(&b','));
            let aside = if has_commas { ", with blanks and no commas between the numbers" } else { aside };
            let message = format!("{name} cannot take {count} argument{}", if count == 1 { "" } else { "s" });
            self.error(.., message, format!("write {}{aside}", usages.join(" or ")))
        } else if self.is_numeric() {
            self.error(..1, format!("{name} is not a command"), "the picture's size must be the first statement")
        } else {
            let guess = spelling::nearest(self.word(0), USAGES.map(name_of).into_iter().chain(["end"]));
            let help = spelling::suggesting(guess, &format!("start the line with `#` to skip it{aside}"));
            self.error(..1, format!("{name} is not a command"), help)
        })
    }

    /// The words from `first` on.
    pub fn numbers_from(&self, first: usize) -> Result<Vec<f64>, Diagnostic> {
        let number = |index: usize| {
            let word = self.word(index);
            bounded(word).ok_or_else(|| {
                let help = match word.contains(&b',') {
                    true => "decimals use a point, as in `2.5`, and only blanks part numbers",
                    false => "write a number such as `4` or `-.5`, up to 1e15 in size",
                };
                self.error(index..=index, format!("{} is not a usable number", quoted(word)), help)
            })
        };
        (first..self.words.len()).map(number).collect()
    }

    /// Points at some of the words, of which there must be one.
    pub fn error(
        &self,
        words: impl RangeBounds<usize>,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Diagnostic {
        self.locate(words, Diagnostic::error(self.file, message).with_help(help))
    }

    pub fn locate(&self, words: impl RangeBounds<usize>, diagnostic: Diagnostic) -> Diagnostic {
        let words = &self.words[(words.start_bound().cloned(), words.end_bound().cloned())];
        diagnostic.at(self.number, self.text, words[0].start..words[words.len() - 1].end)
    }
}
