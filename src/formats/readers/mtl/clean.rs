//! Rewrites a library as the lines that tobj is sure to read, and keeps aside what it cannot.

use std::path::Path;

use super::maps::{MapStatement, Role};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::formats::text::lines;
use crate::formats::text::numbers::finite_f32;
use crate::formats::text::words::{name_in, with_plain_spaces, words_before_comment};

/// Keywords, with the greatest value of each.
const COLOURS: [(&str, f32); 3] = [("Kd", 1.0), ("Ks", 1.0), ("Ke", 1e15)];
const NUMBERS: [(&str, f32); 4] = [("Ns", 1e15), ("Ni", 1e15), ("d", 1.0), ("Tr", 1.0)];
const PHYSICAL_NUMBERS: [(&str, f32); 2] = [("Pm", 1.0), ("Pr", 1.0)];

#[derive(Default)]
pub(super) struct Cleaned {
    pub text: String,
    /// One for each material of the text.
    pub entries: Vec<Entry>,
    /// About the first statement whose value cannot be read.
    pub unreadable: Option<Diagnostic>,
    /// Otherwise the statements that Phong shading has no use for are passed over.
    is_physical: bool,
}

#[derive(Default)]
pub(super) struct Entry {
    pub name: Vec<u8>,
    pub maps: Vec<MapStatement>,
    pub has_emission_map: bool,
    /// What `Tf` lets through.
    pub filter: Option<[f32; 3]>,
}

impl Cleaned {
    pub fn new(path: &Path, text: &[u8], is_physical: bool) -> Self {
        let mut cleaned = Self { is_physical, ..Self::default() };
        for (number, line) in lines(&with_plain_spaces(text)) {
            if let Err(help) = cleaned.add(path, number, line) {
                cleaned.unreadable.get_or_insert_with(|| {
                    let message = format!("{} cannot be read, and is ignored", quoted(line.trim_ascii()));
                    Diagnostic::warning(path, message).at(number, line, 0..line.len()).with_help(help)
                });
            }
        }
        cleaned
    }

    /// The error is the remedy.
    fn add(&mut self, path: &Path, line_number: usize, line: &[u8]) -> Result<(), String> {
        let mut words = words_before_comment(line);
        let keyword = words.next().unwrap_or_default();
        let is = |name: &str| keyword.eq_ignore_ascii_case(name.as_bytes());
        if is("newmtl") {
            self.text += &format!("newmtl {}\n", self.entries.len());
            let name = name_in(&line.trim_ascii_start()[keyword.len()..]).to_vec();
            self.entries.push(Entry { name, ..Entry::default() });
            return Ok(());
        }
        let Some(entry) = self.entries.last_mut() else { return Ok(()) };
        let mut numbers = NUMBERS.into_iter().chain(PHYSICAL_NUMBERS.into_iter().filter(|_| self.is_physical));
        if let Some((name, most)) = COLOURS.into_iter().find(|(name, _)| is(name)) {
            let colour = colour(words).ok_or_else(|| format!("write three numbers, as in `{name} 1 0.5 0`"))?;
            let [red, green, blue] = colour.map(|level| level.clamp(0.0, most));
            self.text += &format!("{name} {red} {green} {blue}\n");
        } else if let Some((name, most)) = numbers.find(|(name, _)| is(name)) {
            let value = words.find(|word| *word != b"-halo").and_then(finite_f32);
            let value = value.ok_or_else(|| format!("write one number, as in `{name} 1`"))?;
            self.text += &format!("{name} {}\n", value.clamp(0.0, most));
        } else if is("illum") {
            let model = words.next().and_then(finite_f32).filter(|model| *model >= 0.0);
            self.text += &format!("illum {}\n", model.ok_or("write a number from 0 to 10, as in `illum 2`")? as u8);
        } else if let Some(role) = Role::of(keyword).filter(|&role| self.is_physical || role < Role::Metallic) {
            entry.maps.retain(|map| map.role != role);
            entry.maps.extend(MapStatement::parse(role, path, line_number, line));
        } else if is("Tf") {
            entry.filter = colour(words).map(|colour| colour.map(|level| level.clamp(0.0, 1.0)));
        } else if is("map_Ke") {
            entry.has_emission_map = words.next().is_some();
        }
        Ok(())
    }
}

fn colour<'a>(words: impl Iterator<Item = &'a [u8]>) -> Option<[f32; 3]> {
    match words.take(3).map(finite_f32).collect::<Option<Vec<_>>>()?[..] {
        [grey] => Some([grey; 3]),
        [red, green, blue] => Some([red, green, blue]),
        _ => None,
    }
}
