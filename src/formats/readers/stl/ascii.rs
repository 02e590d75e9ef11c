//! ASCII STL. Each line is known by its first word, and only `vertex` needs the others.

use std::io::{self, Read};

use super::facets::Facets;
use crate::assets::mesh::{Positions, Soup};
use crate::formats::building::faces::check_count;
use crate::formats::fault::Fault;
use crate::formats::text::numbers::number;
use crate::formats::text::stream::Lines;
use crate::formats::text::words::words;

const HELP: &str = "a facet is `facet normal`, `outer loop`, three lines of `vertex x y z`, `endloop`, `endfacet`";

pub(super) fn read(text: impl Read) -> io::Result<Facets> {
    let mut lines = Lines::new(text);
    let mut positions = Positions::default();
    let mut is_in_solid = false;
    // The line on which the present facet starts, and its corners so far.
    let mut start = None;
    let mut corners: Vec<[f64; 3]> = Vec::new();
    let mut first_short = None;
    let unreadable = |line: Option<usize>| Fault::error(line, "this facet cannot be read", HELP);
    while let Some(line) = lines.next_line()? {
        line.make_ascii_lowercase();
        let ended = line.strip_prefix(b"end").map(<[u8]>::trim_ascii_start).unwrap_or_default();
        match &line[..] {
            [b'v', b'e', b'r', b't', b'e', b'x', rest @ ..] if start.is_some() => {
                let mut numbers = words(rest).map(number);
                let mut next = || numbers.next().flatten().ok_or_else(|| unreadable(start));
                corners.push([next()?, next()?, next()?]);
            }
            line if line.starts_with(b"facet") => {
                if start.is_some() {
                    return Err(unreadable(start));
                }
                start = Some(lines.number);
            }
            _ if ended.starts_with(b"facet") && start.is_some() => {
                let line = start.take();
                first_short = first_short.or(line.filter(|_| corners.len() < 3));
                (2..corners.len())
                    .for_each(|third| positions.extend(&[corners[0], corners[third - 1], corners[third]]));
                corners.clear();
                check_count(positions.count() / 3)?;
            }
            line if line.starts_with(b"solid") || ended.starts_with(b"solid") => is_in_solid = ended.is_empty(),
            line if line.starts_with(b"outer") || ended.starts_with(b"loop") || line.starts_with(b"color") => {}
            line if line == b"\x1a" || line.iter().all(|&byte| byte == 0) => {}
            _ if start.is_some() => return Err(unreadable(start)),
            _ => return Err(Fault::error(Some(lines.number), "expected `solid`, `facet` or `endsolid`", HELP)),
        }
    }
    if start.is_some() {
        return Err(unreadable(start));
    }
    let doubts = [
        first_short.map(|line| {
            format!("the facet on line {line} has fewer than three vertices; every such facet is left out")
        }),
        is_in_solid.then(|| "the file ends with no `endsolid`, so it may be cut short".to_owned()),
    ];
    let (origin, corners) = positions.finish();
    Ok(Facets { soup: Soup::of(&corners), origin, colours: None, doubts: doubts.into_iter().flatten().collect() })
}
