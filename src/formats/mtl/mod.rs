//! MTL libraries. tobj reads them once they are cleaned, since one odd line makes it give up or panic.

mod clean;
mod look_up;
mod maps;
mod meaning;
#[cfg(test)]
mod tests;
pub(super) mod text;

use std::collections::HashMap;
use std::io;
use std::path::Path;

use self::clean::Cleaned;
pub(super) use self::look_up::LookUp;
pub(super) use self::maps::MapStatement;
use super::files;
use crate::diagnostic::Diagnostic;
use crate::scene::Material;

/// A material whose pictures are yet to be read.
#[derive(Clone, Default)]
pub(super) struct Definition {
    pub material: Material,
    pub maps: Vec<MapStatement>,
}

/// Materials by name. Names are bytes, because they come in any code page.
pub(super) type Materials = HashMap<Vec<u8>, Definition>;

pub(super) fn read(path: &Path, warnings: &mut Vec<Diagnostic>) -> io::Result<Materials> {
    parse(path, &files::read_text(path)?, warnings)
}

fn parse(path: &Path, text: &[u8], warnings: &mut Vec<Diagnostic>) -> io::Result<Materials> {
    let Cleaned { text, entries, unreadable } = Cleaned::new(path, text);
    warnings.extend(unreadable);
    let (written, _) = tobj::load_mtl_buf(&mut text.as_bytes()).map_err(io::Error::other)?;
    let define = |(entry, written): (clean::Entry, _)| {
        let material = meaning::material(&written, &entry);
        (entry.name, Definition { material, maps: entry.maps })
    };
    Ok(entries.into_iter().zip(written).map(define).collect())
}

/// The words before a comment.
fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).take_while(|word| word[0] != b'#')
}

fn number(word: &[u8]) -> Option<f32> {
    let value = fast_float2::parse(word).ok().or_else(|| text::with_decimal_comma(word).map(|value| value as f32));
    value.filter(|value| value.is_finite())
}
