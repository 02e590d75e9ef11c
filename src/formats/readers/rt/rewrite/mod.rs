//! Writes edits back into a scene's file. Every byte but those of the edited numbers stays as it was.

mod encoding;
mod file_lines;
#[cfg(test)]
mod tests;
mod values;

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::ops::Range;

use self::encoding::Encoding;
pub(crate) use self::file_lines::FileLines;
pub(crate) use self::values::Values;
use super::elements::meshes;
use super::syntax::{Field, fields, options};
use crate::formats::files::names::names_a_model;
use crate::formats::text::{decoded, lines};
use crate::scene::{Pose, Shape};

/// What a line gave when it was read, and what it is to give.
#[derive(Clone)]
pub(crate) struct Change {
    pub before: Pose,
    pub after: Pose,
}

/// Text in place of some bytes.
type Splice = (Range<usize>, String);

/// The bytes of a file with `changes` made to the lines of those numbers, in the file's own encoding.
pub(crate) fn rewrite(file: &[u8], changes: &BTreeMap<usize, Change>, from_base: bool) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    decoded(file).read_to_end(&mut text)?;
    let (encoding, mark) = Encoding::of(file);
    let mut rewritten = file[..mark].to_vec();
    let (mut in_text, mut in_file) = (0, mark);
    for (number, line) in lines(&text) {
        let Some(change) = changes.get(&number) else { continue };
        let line_start = line.as_ptr().addr() - text.as_ptr().addr();
        let unplaced = || io::Error::other(format!("line {number} has no place for the new values"));
        for (span, new) in splices(line, change, from_base).ok_or_else(unplaced)? {
            let (start, end) = (line_start + span.start, line_start + span.end);
            let kept = encoding.length(&text[in_text..start]);
            rewritten.extend(&file[in_file..in_file + kept]);
            encoding.append(&new, &mut rewritten);
            (in_text, in_file) = (end, in_file + kept + encoding.length(&text[start..end]));
        }
    }
    rewritten.extend(&file[in_file..]);
    Ok(rewritten)
}

/// In the order of their places in the line.
fn splices(line: &[u8], Change { before, after }: &Change, from_base: bool) -> Option<Vec<Splice>> {
    let mut fields = fields::split(line);
    let options = options::extract(&mut fields);
    let fields = fields.get(1..)?;
    let (before, values) = (Values::of(before, from_base), Values::of(after, from_base));
    let mut changed = values.differences(&before);
    let mut splices = Vec::new();

    // These options overrule a value, so an edit writes that value in their place.
    let (key, overruled) = if matches!(after, Pose::Camera(_)) { ("at", 1) } else { ("rest", 0) };
    if matches!(after, Pose::Camera(_) | Pose::Mesh(_)) && changed.contains(&true) {
        for option in options.iter().filter(|option| options::has_key(option, key)) {
            splices.push((line[..option.span.start].trim_ascii_end().len()..option.span.end, String::new()));
            changed[overruled] = true;
        }
    }
    let needed = changed.iter().rposition(|&changed| changed).map_or(0, |last| last + 1);

    let (places, mut end) = places(fields, after)?;
    for (index, place) in places.into_iter().enumerate().take(needed) {
        let Some(place) = place else {
            // A mesh's fields are known by their order, so those before an edited one must be there too.
            splices.push((end..end, format!(" {}", values.in_full(index))));
            continue;
        };
        let field = fields.get(place)?;
        end = end.max(field.span.end);
        if changed[index] {
            for (part, number) in numbers(field).enumerate() {
                let new = values.in_place_of(index, part, number.number()?);
                splices.extend(new.map(|new| (number.span, new)));
            }
        }
    }
    splices.sort_by_key(|(span, _)| (span.start, span.end));
    Some(splices)
}

/// The field of each of a pose's values if the line has it, and where the first may be added if not.
fn places(fields: &[Field], pose: &Pose) -> Option<(Vec<Option<usize>>, usize)> {
    Some(match pose {
        Pose::Mesh(_) => {
            let path_at = fields.iter().position(|field| names_a_model(field.unquoted()))?;
            let [position, rotation, scale, _] = meshes::places(fields, path_at);
            // Here a position and a rotation come before a scale that stands alone.
            let end = if position.is_some() { 0 } else { fields[path_at].span.end };
            (vec![position, rotation, scale], end)
        }
        Pose::Primitive(Shape::Cylinder { .. }) if fields.get(2)?.triple().is_some() => {
            ([0, 1, 3, 4].map(Some).into(), 0)
        }
        _ => ([0, 1, 2, 3].map(Some).into(), 0),
    })
}

/// The numbers between a field's commas, without the blanks before them.
fn numbers<'a>(field: &Field<'a>) -> impl Iterator<Item = Field<'a>> {
    let mut start = field.span.start;
    field.text.split(|&byte| byte == b',').map(move |part| {
        let blanks = fields::blanks(part);
        let span = start + blanks..start + part.len();
        start = span.end + 1;
        Field { text: &part[blanks..], span }
    })
}
