//! miniRT scenes of both editions, read as people write them. `docs/rt-format.md` gives the grammar.

mod draft;
mod elements;
mod faults;
mod models;
#[cfg(feature = "window")]
pub(crate) mod rewrite;
mod strict;
mod syntax;
#[cfg(test)]
mod tests;
mod writing;

use std::path::Path;

use rayon::prelude::*;

use self::draft::Draft;
use self::elements::Element;
use self::syntax::{Warnings, fields, with_line};
pub(crate) use self::writing::text_of_stage;
use crate::base::diagnostic::{Diagnostic, MAX_ERRORS};
use crate::formats::text::lines;
use crate::formats::{Content, Opened, Reading};
use crate::scene::{MAX_LIGHTS, MAX_OBJECTS, Object, Shape};

pub(crate) fn parse(file: &Path, text: &[u8], reading: &Reading) -> Opened {
    if let Some(error) = too_many_objects(file, text, MAX_OBJECTS) {
        return Opened::refused(error);
    }
    let mut draft = Draft::default();
    let mut errors = Vec::new();
    let mut warnings = Warnings::default();
    let mut lines = with_plain_shapes(file, lines(text));
    while errors.len() < MAX_ERRORS && draft.scene.lights.len() <= MAX_LIGHTS {
        let Some((number, text, shape)) = lines.next() else {
            errors.extend((!draft.has_camera_line).then(|| faults::no_camera(file, text)));
            break;
        };
        match shape {
            Some(object) => draft.scene.objects.push(object),
            None => errors.extend(with_line(file, number, text, &mut warnings, |line| draft.add(line, text).err())),
        }
    }
    let mut warnings = warnings.list;
    if reading.strict {
        errors = faults::merged(errors, strict::errors(file, text));
        // They tell of liberties that are not taken here.
        warnings.retain(|_| errors.is_empty());
    }
    let notes = std::mem::take(&mut draft.notes);
    let mut named_files = Vec::new();
    let content =
        errors.is_empty().then(|| Content::Scene(draft.finish(file, reading, &mut warnings, &mut named_files).into()));
    warnings.extend(faults::cap_note(file, &errors));
    errors.append(&mut warnings);
    Opened {
        notes: if content.is_some() { notes } else { Vec::new() },
        content,
        diagnostics: errors,
        named_files,
        is_bad_choice: false,
    }
}

/// Reads ahead on all threads. Each line comes with its object if it is a shape of which there is nothing to say.
fn with_plain_shapes<'a>(
    file: &Path,
    mut lines: impl Iterator<Item = (usize, &'a [u8])>,
) -> impl Iterator<Item = (usize, &'a [u8], Option<Object>)> {
    const LINES_PER_ROUND: usize = 16_384;
    const LINES_PER_TASK: usize = 256;
    let plain_shape = move |number: usize, text: &[u8]| {
        let mut warnings = Warnings::default();
        let object = with_line(file, number, text, &mut warnings, |line| {
            let Some((Element::Shape(parse), usage)) = Element::named(line.identifier.text) else { return None };
            (line.usage, line.is_object) = (usage, true);
            line.options.is_empty().then(|| parse(line))?.ok()?.filter(|_| line.rest.is_empty())
        });
        object.filter(|object| warnings.list.is_empty() && !matches!(object.shape, Shape::Cone { .. }))
    };
    let rounds = std::iter::from_fn(move || {
        let round: Vec<_> = lines.by_ref().take(LINES_PER_ROUND).collect();
        let parsed = round
            .par_iter()
            .with_min_len(LINES_PER_TASK)
            .map(|&(number, text)| (number, text, plain_shape(number, text)));
        (!round.is_empty()).then(|| parsed.collect::<Vec<_>>())
    });
    rounds.flatten()
}

/// Counts before anything is kept, since that many objects would take gigabytes.
fn too_many_objects(file: &Path, text: &[u8], limit: usize) -> Option<Diagnostic> {
    const SHORTEST_LINE: &str = "obj .obj\n";
    if text.len() < limit * SHORTEST_LINE.len() {
        return None;
    }
    let is_object = |line| Element::named(fields::identifier(line).text).is_some_and(|(it, _)| it.is_object());
    let (number, line) = lines(text).filter(|&(_, line)| is_object(line)).nth(limit)?;
    let error = Diagnostic::error(file, "the scene has more than the limit of 10 million objects");
    Some(error.at(number, line, fields::identifier(line).span).with_help("remove some, or make them one OBJ mesh"))
}
