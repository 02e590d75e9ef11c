//! STL, ASCII or binary. The facets' own normals are not used: they only repeat the winding, and are often zero.

mod ascii;
mod binary;
mod facets;

use std::io::{self, Read};
use std::path::Path;

use self::binary::Layout;
use crate::assets::mesh::{Geometry, Positions};
use crate::base::diagnostic::Diagnostic;
use crate::formats::building::faces::Faces;
use crate::formats::files::{Files, MAX_FILE_BYTES};
use crate::formats::text::decoded;

/// Enough to hold a solid's name and its first facet.
const START_BYTES: u64 = 1024;

pub(super) fn read(files: &Files, path: &Path) -> io::Result<Faces> {
    let (mut file, length) = files.open(path, MAX_FILE_BYTES)?;
    let mut start = Vec::new();
    file.by_ref().take(START_BYTES).read_to_end(&mut start)?;
    // A pipe has no length.
    let length = files.is_regular(path).then_some(length);
    let facets = match Layout::of(&start, length) {
        Some(layout) => binary::read(&start, file, layout)?,
        None => ascii::read(decoded(start.as_slice().chain(file)))?,
    };

    let mut positions = Positions::default();
    let vertices = facets.soup.weld(|position| positions.extend(&[position.map(f64::from)]));
    let triangles = vertices.as_chunks().0.iter().map(|&[a, b, c]| [a, b, c, 0]).collect();
    let (origin, positions) = positions.finish();
    let geometry = Geometry { positions, triangles, colours: facets.colours, ..Geometry::default() };
    let warning = |doubt| Diagnostic::warning(path, doubt).with_help("copy or export it again");
    Ok(Faces {
        origin: origin + facets.origin.coords,
        geometry,
        warnings: facets.doubts.into_iter().map(warning).collect(),
    })
}
