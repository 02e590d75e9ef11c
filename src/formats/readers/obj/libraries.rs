//! Finding the MTL libraries that a file names, and giving each slot its material.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::joined::{Joined, Named};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::formats::Reading;
use crate::formats::files::model_search::Search;
use crate::formats::files::names::ends_with;
use crate::formats::readers::mtl;
use crate::formats::text::words::words_before_comment;

/// The material of each slot, and the libraries that were read.
pub(super) fn materials(
    reading: &Reading,
    path: &Path,
    joined: &Joined,
    warnings: &mut Vec<Diagnostic>,
) -> (Vec<mtl::Definition>, Vec<PathBuf>) {
    let mut defined = mtl::Materials::new();
    let mut seen = HashSet::new();
    let mut problem = None;
    let search = reading.search();
    for Named { name, line } in &joined.libraries {
        for library in find(search, path, name) {
            let message = match library {
                Ok(file) if !seen.insert(file.clone()) => None,
                Ok(file) => (mtl::read(reading, &file, warnings).map(|materials| defined.extend(materials)).err())
                    .map(|cause| format!("cannot use the material library {}: {cause}", quoted(name))),
                Err(name) => Some(format!("cannot find the material library {}", quoted(name))),
            };
            problem = problem.or(message.map(|message| (*line, message)));
        }
    }
    // A lost library explains the materials that are lost with it.
    let problem = problem.or_else(|| {
        let named = joined.materials.iter().find(|used| !used.name.is_empty() && !defined.contains_key(&used.name))?;
        Some((named.line, format!("no library defines the material {}", quoted(&named.name))))
    });
    warnings.extend(problem.map(|(line, message)| {
        let help = "faces without a material are light grey; keep the MTL file beside the OBJ file";
        Diagnostic::warning(path, message).on_line(line).with_help(help)
    }));
    let named = joined.materials.iter().map(|used| defined.get(&used.name).cloned().unwrap_or_default());
    // A scan may name its one material nowhere but in its library.
    let only = defined.values().next().filter(|_| defined.len() == 1 && joined.materials.is_empty());
    let mut slots: Vec<_> = [only.cloned().unwrap_or_default()].into_iter().chain(named).collect();
    slots.iter_mut().flat_map(|slot| &mut slot.maps).for_each(|map| map.find_file(search));
    (slots, seen.into_iter().collect())
}

/// The files that an `mtllib` statement of `model` names, or else the names that lead nowhere.
fn find<'a>(search: Search, model: &Path, names: &'a [u8]) -> Vec<Result<PathBuf, &'a [u8]>> {
    // Nothing but the extension tells a name with spaces from a list of names.
    for reading in [split_after_extensions(names), vec![names], words_before_comment(names).collect()] {
        let found: Vec<_> = reading.into_iter().map(|name| search.file(model, name).ok_or(name)).collect();
        if found.iter().any(Result::is_ok) {
            return found;
        }
    }
    vec![Err(names)]
}

fn split_after_extensions(names: &[u8]) -> Vec<&[u8]> {
    let is_end = |&at: &usize| names[at].is_ascii_whitespace() && ends_with(&names[..at], ".mtl");
    let ends = (0..names.len()).filter(is_end).chain([names.len()]);
    ends.scan(0, |start, end| Some(names[std::mem::replace(start, end)..end].trim_ascii())).collect()
}
