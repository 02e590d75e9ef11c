//! MTL libraries. tobj reads them once they are cleaned, since one odd line makes it give up or panic.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use super::files;
use crate::diagnostic::{Diagnostic, quoted};
use crate::scene::Material;

/// Materials by name. Names are bytes, because they come in any code page.
pub(super) type Materials = HashMap<Vec<u8>, Material>;

/// The files that an `mtllib` statement of `model` names, or else the names that lead nowhere.
pub(super) fn find<'a>(model: &Path, names: &'a [u8]) -> Vec<Result<PathBuf, &'a [u8]>> {
    let beside = |name: &'a [u8]| {
        let path = files::folder_of(model).join(files::written_path(name));
        if path.is_file() { Ok(path) } else { Err(name) }
    };
    // Nothing tells a name with spaces from a list of names.
    let whole = beside(names);
    let each: Vec<_> = words(names).map(beside).collect();
    if whole.is_ok() || each.iter().all(Result::is_err) { vec![whole] } else { each }
}

pub(super) fn read(path: &Path, warnings: &mut Vec<Diagnostic>) -> io::Result<Materials> {
    parse(path, &files::read_text(path)?, warnings)
}

fn parse(path: &Path, text: &[u8], warnings: &mut Vec<Diagnostic>) -> io::Result<Materials> {
    let (mut clean, mut names, mut unreadable) = (String::new(), Vec::new(), None);
    for (number, line) in files::lines(text) {
        let mut words = words(line);
        let keyword = words.next().unwrap_or_default();
        if keyword.eq_ignore_ascii_case(b"newmtl") {
            clean += &format!("newmtl {}\n", names.len());
            names.push(words.collect::<Vec<_>>().join(&b' '));
        } else if keyword.eq_ignore_ascii_case(b"Kd") && !names.is_empty() {
            if let Some([red, green, blue]) = colour(words) {
                clean += &format!("Kd {red} {green} {blue}\n");
            } else if unreadable.is_none() {
                let message = format!("{} is not a colour, and is ignored", quoted(line.trim_ascii()));
                let warning = Diagnostic::warning(path, message).at(number, line, 0..line.len());
                unreadable = Some(warning.with_help("write three numbers from 0 to 1, as in `Kd 1 0.5 0`"));
            }
        }
    }
    warnings.extend(unreadable);
    let (materials, _) = tobj::load_mtl_buf(&mut clean.as_bytes()).map_err(io::Error::other)?;
    let materials = materials.iter().map(|material| material.diffuse.map(Material::coloured).unwrap_or_default());
    Ok(names.into_iter().zip(materials).collect())
}

/// The words before a comment.
fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).take_while(|word| word[0] != b'#')
}

fn colour<'a>(words: impl Iterator<Item = &'a [u8]>) -> Option<[f32; 3]> {
    let channel = |word| fast_float2::parse(word).ok().filter(|x: &f32| x.is_finite()).map(|x| x.clamp(0.0, 1.0));
    match words.take(3).map(channel).collect::<Option<Vec<_>>>()?[..] {
        [grey] => Some([grey; 3]),
        [red, green, blue] => Some([red, green, blue]),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_lines_and_names_lose_nothing_else() {
        let text = b"Kd 1 1 1\nnewmtl  caf\xe9 noir \rKd 0.5\nmap_Kd\nillum 2.0\r\nnewmtl\nKd xyz 1 1 1\n\
                     newmtl red # note\n\tKd 2 0 0 # note";
        let mut warnings = Vec::new();
        let materials = parse(Path::new("a.mtl"), text, &mut warnings).unwrap();
        assert_eq!(materials[&b"caf\xe9 noir"[..]].colour, [0.5; 3]);
        assert_eq!(materials[&b""[..]].colour, Material::LIGHT_GREY);
        assert_eq!(materials[&b"red"[..]].colour, [1.0, 0.0, 0.0]);
        assert_eq!(warnings.iter().map(Diagnostic::line).collect::<Vec<_>>(), [Some(7)]);
    }
}
