//! A line into fields, options and values, and the wording of what is wrong with them.

pub(super) mod advice;
pub(super) mod fields;
mod line;
pub(super) mod options;
pub(super) mod slips;

use std::path::Path;

pub(super) use self::fields::Field;
pub(super) use self::line::{Liberty, Line, Warnings};

/// Gives `work` a line's fields, unless it has none.
pub(super) fn with_line<T>(
    file: &Path,
    number: usize,
    text: &[u8],
    warnings: &mut Warnings,
    work: impl FnOnce(&mut Line) -> Option<T>,
) -> Option<T> {
    let mut fields = fields::split(text);
    let options = options::extract(&mut fields);
    let (identifier, rest) = fields.split_first()?;
    work(&mut Line { file, number, text, identifier, rest, options, usage: "", is_object: false, warnings })
}
