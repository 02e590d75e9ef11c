//! Names the slip that keeps a field from being a number or a triple.

use super::fields::Field;
use crate::base::diagnostic::quoted;
use crate::formats::text::numbers::bounded;
use crate::scene::MAX_MAGNITUDE;

/// The cause, which follows the field's name and text, and the remedy if there is one nearer than the line's form.
pub(crate) type Slip = (String, Option<String>);

fn slip(cause: impl Into<String>, remedy: impl Into<String>) -> Slip {
    (cause.into(), Some(remedy.into()))
}

fn parts<'a>(field: &Field<'a>) -> impl Iterator<Item = &'a [u8]> {
    field.text.split(|&byte| byte == b',').map(<[u8]>::trim_ascii)
}

fn parsed(part: &[u8]) -> Option<f64> {
    fast_float2::parse(part).ok().filter(|value: &f64| !value.is_nan())
}

fn is_digits(text: &[u8]) -> bool {
    !text.is_empty() && text.iter().all(u8::is_ascii_digit)
}

/// The code of the first character that looks like a space or like nothing, but does not separate fields.
pub(crate) fn invisible(text: &[u8]) -> Option<String> {
    let is_unseen = |c: &char| {
        c.is_whitespace() && *c > '\u{a0}' || matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
    };
    String::from_utf8_lossy(text).chars().find(is_unseen).map(|c| format!("U+{:04X}", u32::from(c)))
}

pub(crate) fn in_number(field: &Field) -> Slip {
    if let [whole, fraction] = parts(field).take(3).collect::<Vec<_>>()[..]
        && (whole.is_empty() || parsed(whole).is_some() && !whole.contains(&b'.'))
        && is_digits(fraction)
    {
        let mended = quoted(&[whole, b".", fraction].concat());
        return slip("has a decimal comma", format!("write {mended}, with a point"));
    }
    in_part(field.text).unwrap_or_else(|| ("is not a number".into(), None))
}

pub(crate) fn in_triple(field: &Field, next: Option<&Field>) -> Slip {
    const FORM: &str = "write three numbers with a comma between each two, as in `1,2.5,3`";
    let count = parts(field).count();
    if parts(field).any(<[u8]>::is_empty) {
        return slip("has a comma too many, or a number too few", FORM);
    }
    if let Some(part) = parts(field).find(|part| bounded(part).is_none()) {
        let points = part.iter().filter(|&&byte| byte == b'.').count();
        return match in_part(part) {
            Some(_) if points > 1 && count < 3 => slip("has a point where a comma belongs", FORM),
            Some(slip) => slip,
            None if count == 1 => ("is not three numbers joined by commas".into(), None),
            None => slip(format!("holds {}, which is not a number", quoted(part)), FORM),
        };
    }
    match count {
        _ if next.is_some_and(|next| next.text.starts_with(b",")) => {
            slip("is cut by a space before a comma", "remove the space")
        }
        1 => ("is one number, but needs three joined by commas".into(), None),
        2 if field.text.contains(&b'.') => slip("has 2 numbers, but needs 3; a point may stand for a comma", FORM),
        2 => slip("has 2 numbers, but needs 3", FORM),
        _ => slip(
            format!("has {count} numbers, but needs 3"),
            "a decimal comma splits a number in two, so write `1.5`, not `1,5`; and put a space between fields",
        ),
    }
}

/// What is wrong with something that should be one number.
fn in_part(part: &[u8]) -> Option<Slip> {
    let text = String::from_utf8_lossy(part);
    let has_digit = part.iter().any(u8::is_ascii_digit);
    Some(if parsed(part).is_some() {
        slip("is too large", format!("no number may be beyond {MAX_MAGNITUDE:e}"))
    } else if let Some(unseen) = invisible(part) {
        slip(format!("has the invisible character {unseen}"), "type it anew, with plain spaces")
    } else if !has_digit {
        return None;
    } else if text.contains(['−', '–', '—']) {
        slip("has a typographic dash", "type a plain `-`")
    } else if text.contains(['(', ')', '[', ']', '{', '}', '<', '>']) {
        slip("has brackets", "write the numbers bare, as in `1,2,3`")
    } else if text.contains(';') {
        slip("has a semicolon", "join the numbers of a triple by commas, and put spaces between fields")
    } else if text.contains(':') {
        slip("has a label", "fields are known by their order, so write the numbers alone")
    } else if text.matches('.').count() > 1 && !text.contains(',') {
        slip("has two points in one number", "remove one, or make it a comma or a space")
    } else {
        let number = text.trim_end_matches(|c: char| c.is_alphabetic() || "°%".contains(c));
        parsed(number.as_bytes())?;
        slip(
            format!("has {} after a number", quoted(text[number.len()..].as_bytes())),
            "write numbers with no unit or suffix",
        )
    })
}
