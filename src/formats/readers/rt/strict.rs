//! The letter of miniRT's two editions: what a grader expects a student's parser to refuse.

use std::ops::Range;
use std::path::Path;

use super::syntax::Field;
use crate::base::diagnostic::{Diagnostic, MAX_ERRORS, quoted};
use crate::formats::text::lines;

#[derive(Clone, Copy, PartialEq)]
enum Value {
    Point,
    Direction,
    Size,
    Ratio,
    Colour,
    Angle,
    Pixels,
}

use Value::{Angle, Colour, Direction, Pixels, Point, Ratio, Size};

/// An identifier and its fields. One that is listed twice has two forms.
type Form = (&'static str, &'static [Value]);

struct Edition {
    name: &'static str,
    own_forms: &'static [Form],
    required: [&'static str; 3],
    identifiers: &'static str,
}

const SHARED_FORMS: [Form; 4] = [
    ("A", &[Ratio, Colour]),
    ("sp", &[Point, Size, Colour]),
    ("pl", &[Point, Direction, Colour]),
    ("cy", &[Point, Direction, Size, Size, Colour]),
];

const OF_2020: Edition = Edition {
    name: "the 2020 edition",
    own_forms: &[
        ("R", &[Pixels, Pixels]),
        ("c", &[Point, Direction, Angle]),
        ("l", &[Point, Ratio, Colour]),
        ("cy", &[Point, Direction, Colour, Size, Size]),
        ("sq", &[Point, Direction, Size, Colour]),
        ("tr", &[Point, Point, Point, Colour]),
    ],
    required: ["R", "A", "c"],
    identifiers: "a scene with `c` may hold R, A, c, l, sp, pl, sq, cy and tr, in this letter case",
};

const CURRENT: Edition = Edition {
    name: "the current edition",
    own_forms: &[("C", &[Point, Direction, Angle]), ("L", &[Point, Ratio, Colour]), ("L", &[Point, Ratio])],
    required: ["A", "C", "L"],
    identifiers: "a scene with `C` may hold A, C, L, sp, pl and cy, in this letter case",
};

/// Where in its line, the cause and the remedy.
type Fault = (Range<usize>, String, &'static str);

/// The first fault of each line, and then those of the whole file.
pub(super) fn errors(file: &Path, text: &[u8]) -> Vec<Diagnostic> {
    let camera = lines(text).filter_map(|(_, line)| words(line).next()).find(|word| matches!(word.text, b"c" | b"C"));
    let edition = if camera.as_ref().is_some_and(|camera| camera.text == b"c") { &OF_2020 } else { &CURRENT };
    let mut errors = Vec::new();
    let mut seen = [false; 3];
    for (number, line) in lines(text) {
        if errors.len() == MAX_ERRORS {
            return errors;
        }
        if let Err((span, message, help)) = edition.check(line, &mut seen) {
            errors.push(Diagnostic::error(file, message).at(number, line, span).with_help(help));
        }
    }
    if memchr::memchr_iter(b'\r', text).any(|at| text.get(at + 1) != Some(&b'\n')) {
        errors.push(Diagnostic::error(file, "a line ends in a lone CR").with_help("save it with LF or CRLF line ends"));
    }
    // Without a camera the edition is unknown, and the lenient reading says what to add.
    for (identifier, _) in edition.required.iter().zip(seen).filter(|&(_, seen)| !seen && camera.is_some()) {
        let message = format!("the scene has no `{identifier}` line, which {} requires", edition.name);
        errors.push(Diagnostic::error(file, message).with_help("add one"));
    }
    errors
}

fn words(line: &[u8]) -> impl Iterator<Item = Field<'_>> {
    let spanned = line.split(|byte| b" \t".contains(byte)).scan(0, |at, text| {
        let span = *at..*at + text.len();
        *at = span.end + 1;
        Some(Field { text, span })
    });
    spanned.filter(|word| !word.text.is_empty())
}

impl Edition {
    /// `seen` tells which of the required elements came before.
    fn check(&self, line: &[u8], seen: &mut [bool; 3]) -> Result<(), Fault> {
        // One more than the longest element has.
        let words: Vec<_> = words(line).take(7).collect();
        let Some((identifier, fields)) = words.split_first() else { return Ok(()) };
        let name = quoted(identifier.text);
        if let Some(at) = self.required.iter().position(|required| required.as_bytes() == identifier.text)
            && std::mem::replace(&mut seen[at], true)
            && identifier.text[0].is_ascii_uppercase()
        {
            return Err((
                identifier.span.clone(),
                format!("{name} is given again"),
                "an element with a capital letter appears once",
            ));
        }
        if let Some(start) = memchr::memchr(b'#', line).or_else(|| memchr::memmem::find(line, b"//")) {
            return Err((start..line.len(), "miniRT has no comments".into(), "remove it"));
        }
        let forms = SHARED_FORMS.iter().chain(self.own_forms).filter(|(own, _)| own.as_bytes() == identifier.text);
        // Of two forms, the one that is followed further is the one that was meant.
        let verdicts = forms.map(|(_, values)| check_fields(identifier, fields, values));
        verdicts
            .max_by_key(|verdict| verdict.as_ref().map_or_else(|(span, ..)| span.start, |()| usize::MAX))
            .unwrap_or_else(|| {
                Err((identifier.span.clone(), format!("{name} is not an element of {}", self.name), self.identifiers))
            })
    }
}

fn check_fields(identifier: &Field, fields: &[Field], values: &[Value]) -> Result<(), Fault> {
    for (field, value) in fields.iter().zip(values) {
        value
            .check(field.text)
            .map_err(|(cause, help)| (field.span.clone(), format!("{} {cause}", quoted(field.text)), help))?;
    }
    if let Some(extra) = fields.get(values.len()) {
        return Err((
            extra.span.clone(),
            format!("{} is an extra field", quoted(extra.text)),
            "remove it, and whatever follows it",
        ));
    }
    if fields.len() < values.len() {
        let message = format!("{} needs {} fields, but has {}", quoted(identifier.text), values.len(), fields.len());
        return Err((identifier.span.clone(), message, "add what is missing; only `L` may leave out its colour"));
    }
    Ok(())
}

impl Value {
    fn check(self, text: &[u8]) -> Result<(), (&'static str, &'static str)> {
        let is_triple = matches!(self, Point | Direction | Colour);
        let parts: Vec<_> = text.split(|&byte| byte == b',').take(4).collect();
        if is_triple && (parts.len() != 3 || parts.contains(&&b""[..])) {
            return Err((
                "is not three numbers joined by commas",
                "write them with no spaces and no last comma, as in `1,2,3`",
            ));
        }
        let numbers: Option<Vec<f64>> = if is_triple {
            parts.into_iter().map(plain_number).collect()
        } else {
            plain_number(text).map(|number| vec![number])
        };
        let numbers = numbers.ok_or((
            "is not written in plain numbers",
            "write digits on both sides of a point, and no exponent, as in `0.5`",
        ))?;
        let within = |low, high| numbers.iter().all(|number| (low..=high).contains(number));
        let is_zero = within(0.0, 0.0);
        match self {
            Colour | Pixels if text.contains(&b'.') => {
                Err(("has a decimal point", "colours and `R` take whole numbers"))
            }
            Colour if !within(0.0, 255.0) => Err(("is out of range", "colours run from 0 to 255")),
            Ratio if !within(0.0, 1.0) => Err(("is out of range", "ratios run from 0 to 1")),
            Angle if !within(0.0, 180.0) => Err(("is out of range", "the field of view runs from 0 to 180")),
            Direction if !within(-1.0, 1.0) => {
                Err(("is out of range", "each part runs from -1 to 1, so divide by the length"))
            }
            Direction if is_zero => Err(("points nowhere", "give a direction such as `0,0,1`")),
            Size | Pixels if numbers[0] <= 0.0 => Err(("is not above 0", "give a size above 0")),
            _ => Ok(()),
        }
    }
}

/// `[sign]digits[.digits]`
fn plain_number(text: &[u8]) -> Option<f64> {
    let unsigned = text.strip_prefix(b"-").or(text.strip_prefix(b"+")).unwrap_or(text);
    let is_digits = |part: &[u8]| !part.is_empty() && part.iter().all(u8::is_ascii_digit);
    fast_float2::parse(text).ok().filter(|_| unsigned.splitn(2, |&byte| byte == b'.').all(is_digits))
}
