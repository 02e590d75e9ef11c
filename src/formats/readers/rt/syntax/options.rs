//! The `key=value` options of a line: which there are, where they belong, and how their values are read.

use std::ops::RangeInclusive;

use super::advice::{self, OBJECT_KEYS};
use super::fields::Field;
use super::line::{Liberty, Line};
use crate::formats::files::names::names_a_model;
use crate::formats::spelling::{nearest, suggesting};
use crate::scene::MAX_MAGNITUDE;

/// The kinds of line that take options, and their keys.
const OWNERS: [(&str, &[&str]); 6] = [
    ("an object", &OBJECT_KEYS),
    ("a mesh", &["scene", "animation", "time", "up", "fit", "rest"]),
    ("a light", &["radius"]),
    ("a spot", &["blend"]),
    ("an environment", &["rotation", "strength"]),
    ("a camera", &["aperture", "focus", "at"]),
];

/// One option that the element has asked for.
pub(crate) struct Setting<'a> {
    key: &'static str,
    pub field: Field<'a>,
    pub value: Field<'a>,
}

fn key_of<'a>(field: &Field<'a>) -> Option<&'a [u8]> {
    let key = &field.text[..memchr::memchr(b'=', field.text)?];
    let is_word = key.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
    (is_word && key.first()?.is_ascii_alphabetic()).then_some(key)
}

pub(crate) fn has_key(field: &Field, key: &str) -> bool {
    key_of(field).is_some_and(|written| written.eq_ignore_ascii_case(key.as_bytes()))
}

/// Other renderers ask for a checkerboard by many such words.
pub(crate) fn is_checker_word(field: &Field) -> bool {
    field
        .text
        .get(..5)
        .is_some_and(|start| start.eq_ignore_ascii_case(b"check") || start.eq_ignore_ascii_case(b"chess"))
}

/// Moves the options out of `fields`, which start with the line's identifier.
pub(crate) fn extract<'a>(fields: &mut Vec<Field<'a>>) -> Vec<Field<'a>> {
    let is_option = |field: &mut Field| {
        field.text.first().is_some_and(u8::is_ascii_alphabetic)
            && (key_of(field).is_some() || is_checker_word(field))
            && !names_a_model(field.unquoted())
    };
    fields.extract_if(fields.len().min(1).., is_option).collect()
}

impl<'a> Line<'a> {
    /// Takes the option `key`. If it is given twice, the last counts.
    pub fn option(&mut self, key: &'static str) -> Option<Setting<'a>> {
        let at = self.options.iter().rposition(|field| has_key(field, key))?;
        let field = self.options.remove(at);
        let repeats: Vec<_> = self.options.extract_if(.., |field| has_key(field, key)).collect();
        if !repeats.is_empty() {
            self.warn(Liberty::RepeatedOption, &field, "is given again, and the last one is used", "keep only one");
        }
        let start = key.len() + 1;
        let value = Field { text: &field.text[start..], span: field.span.start + start..field.span.end };
        Some(Setting { key, field, value })
    }

    /// `expected` completes "give …".
    pub fn reject(&mut self, setting: &Setting, expected: &str) {
        let is_decimal_comma = setting.value.text.iter().filter(|&&byte| byte == b',').count() == 1;
        let hint = if is_decimal_comma { ", with a point and not a decimal comma" } else { "" };
        self.reject_for(setting, None, &format!("{expected}{hint}"));
    }

    /// Like `reject`, with a guess at the option that was meant.
    pub fn reject_for(&mut self, setting: &Setting, guess: Option<String>, expected: &str) {
        let help = suggesting(guess, &format!("after `{}=` give {expected}", setting.key));
        self.warn(Liberty::OptionValue(setting.key), &setting.field, "cannot be used, and is ignored", &help);
    }

    /// A number, which is clamped to `range`.
    pub fn option_within(&mut self, key: &'static str, range: RangeInclusive<f64>) -> Option<f64> {
        let setting = self.option(key)?;
        let (low, high) = (*range.start(), *range.end());
        let expected = || match high {
            MAX_MAGNITUDE => format!("a number of {low} or more"),
            _ => format!("a number from {low} to {high}"),
        };
        let Some(value) = setting.value.number() else {
            self.reject(&setting, &expected());
            return None;
        };
        if !range.contains(&value) {
            let help = format!("after `{key}=` give {}", expected());
            self.warn(Liberty::OptionValue(key), &setting.field, "is out of range, and is clamped", &help);
        }
        Some(value.clamp(low, high))
    }

    /// A number above 0. Any other has no nearest value to be clamped to.
    pub fn option_above_zero(&mut self, key: &'static str) -> Option<f64> {
        let setting = self.option(key)?;
        let value = setting.value.number().filter(|&value| value >= MAX_MAGNITUDE.recip());
        if value.is_none() {
            self.reject(&setting, "a number above 0");
        }
        value
    }

    /// A length, or 0 if it is not given.
    pub fn option_length(&mut self, key: &'static str) -> f64 {
        self.option_within(key, 0.0..=MAX_MAGNITUDE).unwrap_or(0.0)
    }

    /// Warns of the options that the element did not take.
    pub fn ignore_options(&mut self) {
        for field in std::mem::take(&mut self.options) {
            if let Some((owner, _)) = OWNERS.iter().find(|(_, keys)| keys.iter().any(|key| has_key(&field, key))) {
                let help = format!("move it to the line of {owner}");
                self.warn(Liberty::MisplacedOption, &field, "does not belong on this line, and is ignored", &help);
            } else if !self.warnings.has_given(Liberty::UnknownOption) {
                let help = OWNERS.map(|(owner, keys)| format!("{owner} takes {}", keys.join(", "))).join("; ");
                let keys = OWNERS.iter().flat_map(|(_, keys)| keys.iter());
                let guess = key_of(&field).and_then(|key| nearest(key, keys)).map(|key| format!("{key}="));
                let help = suggesting(guess.or_else(|| advice::as_options(std::slice::from_ref(&field))), &help);
                self.warn(Liberty::UnknownOption, &field, "is an unknown option, and is ignored", &help);
            }
        }
    }
}
