//! Reads the values of one element from its fields, and words what is wrong with them.

use std::path::Path;

use super::advice;
use super::fields::Field;
use super::slips::{self, Slip};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::scene::{Direction, Point, Rgb, Vector, direction_of};

/// A way in which a line is not taken as written. Each is reported once for a file.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Liberty {
    ExtraFields,
    UnknownElement,
    /// With how the element is written.
    OtherDialect(&'static str),
    ZeroDirection,
    NoColour,
    OutOfRange,
    MeshOrder,
    UnusableSize,
    HugeSize,
    ZeroSize,
    ExtremeFov,
    Repeated,
    UnknownOption,
    MisplacedOption,
    RepeatedOption,
    /// With the option's key.
    OptionValue(&'static str),
    CheckerWord,
}

#[derive(Default)]
pub(crate) struct Warnings {
    pub list: Vec<Diagnostic>,
    given: Vec<Liberty>,
}

impl Warnings {
    pub fn has_given(&self, liberty: Liberty) -> bool {
        self.given.contains(&liberty)
    }
}

pub(crate) struct Line<'a> {
    pub file: &'a Path,
    pub number: usize,
    pub text: &'a [u8],
    pub identifier: &'a Field<'a>,
    /// The fields that are yet to be read.
    pub rest: &'a [Field<'a>],
    /// The options that are yet to be read.
    pub options: Vec<Field<'a>>,
    /// How the element is written.
    pub usage: &'static str,
    pub is_object: bool,
    pub warnings: &'a mut Warnings,
}

impl<'a> Line<'a> {
    pub fn error(&self, field: &Field, message: String, help: impl Into<String>) -> Diagnostic {
        Diagnostic::error(self.file, message).at(self.number, self.text, field.span.clone()).with_help(help)
    }

    /// `message` follows the field's text.
    pub fn warn(&mut self, liberty: Liberty, field: &Field, message: &str, help: &str) {
        if !self.warnings.has_given(liberty) {
            let warning = Diagnostic::warning(self.file, format!("{} {message}", quoted(field.text)));
            self.warnings.list.push(warning.at(self.number, self.text, field.span.clone()).with_help(help));
            self.warnings.given.push(liberty);
        }
    }

    pub fn missing(&self, name: &str) -> Diagnostic {
        let message = format!("the {name} of {} is missing", quoted(self.identifier.text));
        self.error(self.identifier, message, format!("write `{}`", self.usage))
    }

    pub fn malformed(&self, field: &Field, name: &str, (cause, remedy): Slip) -> Diagnostic {
        let help = remedy.unwrap_or_else(|| format!("write `{}`", self.usage));
        self.error(field, format!("the {name} {} {cause}", quoted(field.text)), help)
    }

    fn next(&mut self, name: &str) -> Result<&'a Field<'a>, Diagnostic> {
        self.rest.split_off_first().ok_or_else(|| self.missing(name))
    }

    pub fn number(&mut self, name: &str) -> Result<(f64, &'a Field<'a>), Diagnostic> {
        let field = self.next(name)?;
        let number = field.number().ok_or_else(|| match field.triple() {
            Some(_) => {
                let message = format!("the {name} is missing before {}", quoted(field.text));
                self.error(field, message, format!("write `{}`", self.usage))
            }
            None => self.malformed(field, name, slips::in_number(field)),
        })?;
        Ok((number, field))
    }

    fn triple(&mut self, name: &str) -> Result<(Vector, &'a Field<'a>), Diagnostic> {
        let field = self.next(name)?;
        let triple =
            field.triple().ok_or_else(|| self.malformed(field, name, slips::in_triple(field, self.rest.first())))?;
        Ok((triple.into(), field))
    }

    pub fn point(&mut self, name: &str) -> Result<Point, Diagnostic> {
        Ok(self.triple(name)?.0.into())
    }

    /// `None` if it is zero, with a warning that ends in `instead`.
    pub fn direction(&mut self, name: &str, instead: &str) -> Result<Option<Direction>, Diagnostic> {
        let (vector, field) = self.triple(name)?;
        if let Some(direction) = direction_of(vector) {
            return Ok(Some(direction));
        }
        let message = format!("points nowhere, so {instead}");
        self.warn(Liberty::ZeroDirection, field, &message, "give a direction of any other length, such as `0,0,1`");
        Ok(None)
    }

    pub fn axis(&mut self, name: &str) -> Result<Direction, Diagnostic> {
        Ok(self.direction(name, "`0,1,0` is used")?.unwrap_or_else(Vector::y_axis))
    }

    /// `None` if it is zero.
    pub fn size(&mut self, name: &str) -> Result<Option<f64>, Diagnostic> {
        let (size, field) = self.number(name)?;
        if size < 0.0 {
            let message = format!("the {name} cannot be negative, but is {}", quoted(field.text));
            return Err(self.error(field, message, "remove the minus sign"));
        }
        Ok(self.has_size(size, field).then_some(size))
    }

    pub fn has_size(&mut self, size: f64, field: &Field) -> bool {
        if !size.is_normal() {
            self.warn(Liberty::ZeroSize, field, "leaves the object no size, so it is left out", "give a size above 0");
        }
        size.is_normal()
    }

    pub fn ratio(&mut self) -> Result<f32, Diagnostic> {
        let (ratio, field) = self.number("ratio")?;
        Ok(self.fraction(ratio, field))
    }

    fn fraction(&mut self, value: f64, field: &Field) -> f32 {
        if !(0.0..=1.0).contains(&value) {
            let help = if field.number().is_some() { "a ratio runs from 0 to 1" } else { "colours run from 0 to 255" };
            self.warn(Liberty::OutOfRange, field, "is out of range, and is clamped", help);
        }
        value.clamp(0.0, 1.0) as f32
    }

    pub fn rgb(&mut self, field: &Field) -> Option<Rgb> {
        Some(field.triple()?.map(|channel| self.fraction(channel / 255.0, field)))
    }

    /// The next field, if it is a colour.
    pub fn colour_if_next(&mut self) -> Option<Rgb> {
        let colour = self.rgb(self.rest.first()?)?;
        self.rest = &self.rest[1..];
        Some(colour)
    }

    /// The first triple of the remaining fields. `stand_in` serves if they hold something else, such as a name.
    pub fn colour(&mut self, stand_in: Rgb) -> Result<Rgb, Diagnostic> {
        let fields = self.rest;
        let Some(first) = fields.first().or(self.options.first()).cloned() else {
            let error = self.missing("colour");
            return Err(match advice::for_hex_colour(self.text) {
                Some(help) => error.with_help(help),
                None => error,
            });
        };
        if let Some((at, colour)) = fields.iter().enumerate().find_map(|(at, field)| Some((at, self.rgb(field)?))) {
            self.ignore(&fields[..at]);
            self.rest = &fields[at + 1..];
            return Ok(colour);
        }
        if let Some(at) = fields.iter().position(|field| field.starts_like_a_number() && field.number().is_none()) {
            return Err(self.malformed(&fields[at], "colour", slips::in_triple(&fields[at], fields.get(at + 1))));
        }
        let message = "is not a colour, so a neutral one is used";
        let options = advice::as_options(fields).filter(|_| self.is_object).map(|options| format!(" {options}"));
        let help = format!("write red, green and blue, as in `255,128,0{}`", options.unwrap_or_default());
        self.warn(Liberty::NoColour, &first, message, &help);
        self.rest = &[];
        Ok(stand_in)
    }

    pub fn ignore(&mut self, extras: &[Field]) {
        if let Some(first) = extras.first().filter(|_| !self.warnings.has_given(Liberty::ExtraFields)) {
            let help = advice::for_extras(extras).filter(|_| self.is_object);
            let help = help.unwrap_or_else(|| format!("the element is `{}`", self.usage));
            self.warn(Liberty::ExtraFields, first, "is an extra field, and is ignored", &help);
        }
    }
}
