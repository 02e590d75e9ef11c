//! One primitive of a mesh, into a piece that is ready to be placed and posed.

use std::collections::HashMap;

use rayon::prelude::*;

use super::data::Elements;
use super::json::{self, Attributes};
use super::piece::{Influences, Piece, Target};
use super::store::Store;
use super::unpack::{DracoStream, Unpacked, draco};
use crate::assets::mesh::{Attribute, Corners, Geometry, PARALLEL_GRAIN, Primitive, Row, UNUSABLE};
use crate::base::diagnostic::Diagnostic;
use crate::formats::building::deformable::{Deformable, Normals};
use crate::formats::building::faces::{Faces, check_count};
use crate::formats::building::values::{finite_or_zero, fraction, unit_row};
use crate::formats::fault::Fault;
use crate::formats::{line_corners, point_corners};
use crate::scene::{Part, Point, VertexColours};

const TRIANGLES: usize = 4;
const NO_VERTEX: u32 = u32::MAX;

/// What is to be read of a primitive, besides its shape and colours.
pub(super) struct Wanted<'a> {
    /// What a message calls it.
    pub name: String,
    pub primitive: &'a json::Primitive,
    /// The numbers of the sets of texture coordinates that its material takes.
    pub sets: &'a [usize],
    /// The first set is wanted if it is there.
    pub is_patterned: bool,
    /// Its material has a normal map.
    pub has_relief: bool,
    pub is_skinned: bool,
    pub is_morphed: bool,
}

/// `None` if nothing is left of it.
pub(super) fn read(store: &Store, wanted: &Wanted) -> Result<(Option<Piece>, Vec<Diagnostic>), Fault> {
    let source = Source::new(store, wanted)?;
    let Some(positions) = source.attribute("POSITION")? else { return Ok((None, Vec::new())) };
    let (primitive, mut triangles) = source.corners(positions.count)?;
    let vertices = Vertices::used_by(&mut triangles);
    let normals = source.attribute("NORMAL")?;
    let colours = source.attribute("COLOR_0")?;
    let tangents = if wanted.has_relief && normals.is_some() { source.attribute("TANGENT")? } else { None };
    let mut coordinates = Vec::new();
    for set in wanted.sets.iter().chain((wanted.is_patterned && wanted.sets.is_empty()).then_some(&0)) {
        // Here v runs down a picture.
        let upward = |[u, v, ..]: Row| [finite_or_zero(u), 1.0 - finite_or_zero(v), 0.0, 0.0];
        coordinates.extend(match source.attribute(&format!("TEXCOORD_{set}"))? {
            Some(elements) => Some(source.rows(&vertices, &elements, [0.0; 4], upward)?),
            None => (!wanted.sets.is_empty()).then(|| vec![upward([0.0; 4]); vertices.0.len()]),
        });
    }
    let mut coordinates = coordinates.into_iter().map(Attribute::per_vertex);
    let usable = |[x, y, z, _]: Row| if [x, y, z].iter().all(|at| at.is_finite()) { [x, y, z, 0.0] } else { UNUSABLE };
    let unit = |[x, y, z, _]: Row| unit_row([x, y, z].map(f64::from));
    let tangent = |row: Row| {
        let [x, y, z, _] = unit(row);
        [x, y, z, if row[3] < 0.0 { -1.0 } else { 1.0 }]
    };
    let vertex_colours = match &colours {
        Some(colours) if colours.width > 3 => VertexColours::WithAlpha,
        Some(_) => VertexColours::Opaque,
        None => VertexColours::None,
    };
    let colours = colours.map(|it| Elements { one: it.one.or(it.component.one()), ..it });
    let geometry = Geometry {
        mark_size: None,
        continues_polygon: Vec::new(),
        positions: source.rows(&vertices, &positions, [0.0; 4], usable)?,
        triangles,
        primitive,
        normals: normals.map(|it| source.rows(&vertices, &it, [0.0; 4], unit)).transpose()?.map(Attribute::per_vertex),
        coordinates: coordinates.next(),
        other_coordinates: coordinates.collect(),
        tangents: tangents
            .map(|it| source.rows(&vertices, &it, [1.0; 4], tangent))
            .transpose()?
            .map(Attribute::per_vertex),
        colours: colours
            .map(|it| source.rows(&vertices, &it, [1.0; 4], |row| row.map(fraction)))
            .transpose()?
            .map(Attribute::per_vertex),
    };

    let mut faces = Faces::new(Point::origin(), geometry);
    faces.drop_unusable(store.path, &format!(" of {}", wanted.name));
    let warnings = std::mem::take(&mut faces.warnings);
    if faces.geometry.triangles.is_empty() {
        return Ok((None, warnings));
    }
    let geometry = faces.into_geometry(store.reading.crease);
    let normals = Normals::of(&geometry, store.reading.crease);
    let piece = Piece {
        mesh: Deformable::new(Part::grouped(geometry, Point::origin(), &[false], 0), normals),
        vertex_colours,
        influences: if wanted.is_skinned { source.influences(&vertices)? } else { Vec::new() },
        targets: if wanted.is_morphed { source.targets(&vertices)? } else { Vec::new() },
    };
    Ok((Some(piece), warnings))
}

/// The numbers in the file of the vertices that are kept. Many primitives may each use a few of one long list.
struct Vertices(Vec<u32>);

impl Vertices {
    /// Makes the corners count among them.
    fn used_by(triangles: &mut [Corners]) -> Self {
        let all = || triangles.iter().flat_map(|triangle| &triangle[..3]).copied().filter(|&it| it != NO_VERTEX);
        let (least, most) = all().fold((NO_VERTEX, 0), |(least, most), it| (least.min(it), most.max(it)));
        let is_dense = most.saturating_sub(least) as usize <= 4 * triangles.len();
        let mut kept: Vec<u32> = if is_dense { (least..=most).collect() } else { all().collect() };
        if !is_dense {
            kept.sort_unstable();
            kept.dedup();
        }
        if least != 0 || !is_dense {
            for corner in triangles.iter_mut().flat_map(|triangle| &mut triangle[..3]).filter(|it| **it != NO_VERTEX) {
                *corner = if is_dense { *corner - least } else { kept.partition_point(|it| it < corner) as u32 };
            }
        }
        Self(kept)
    }
}

/// Where a primitive's numbers come from: its Draco stream, and else its accessors.
struct Source<'a> {
    store: &'a Store<'a>,
    wanted: &'a Wanted<'a>,
    unpacked: Unpacked<'a>,
}

impl<'a> Source<'a> {
    fn new(store: &'a Store<'a>, wanted: &'a Wanted<'a>) -> Result<Self, Fault> {
        let unpacked = match &wanted.primitive.extensions.draco {
            Some(packed) => {
                let stream =
                    DracoStream { bytes: &store.view(packed.buffer_view)?, name: &wanted.name, budget: &store.budget };
                draco(store.gltf, wanted.primitive, &stream)?
            }
            None => Unpacked { attributes: HashMap::new(), indices: None },
        };
        Ok(Self { store, wanted, unpacked })
    }

    fn attribute(&self, key: &str) -> Result<Option<Elements>, Fault> {
        let unpacked = self.unpacked.attributes.get(key).cloned();
        unpacked.map_or_else(|| self.stored(&self.wanted.primitive.attributes, key), |it| Ok(Some(it)))
    }

    /// An empty accessor counts as none.
    fn stored(&self, attributes: &Attributes, key: &str) -> Result<Option<Elements>, Fault> {
        Ok(attributes.get(key).map(|&index| self.store.accessor(index)).transpose()?.filter(|it| it.count > 0))
    }

    /// Copies are paid for, since any number of primitives may name one accessor. A Draco stream has been already.
    fn pay_for_rows(&self, count: usize) -> Result<(), Fault> {
        check_count(count)?;
        let count = if self.unpacked.attributes.is_empty() { count } else { 0 };
        self.store.budget.spend(count, size_of::<Row>(), || self.wanted.name.clone())
    }

    fn rows(
        &self,
        vertices: &Vertices,
        elements: &Elements,
        fill: Row,
        change: impl Fn(Row) -> Row + Sync,
    ) -> Result<Vec<Row>, Fault> {
        self.pay_for_rows(vertices.0.len())?;
        let row = |&vertex: &u32| change(elements.row(vertex as usize, fill));
        Ok(vertices.0.par_iter().with_min_len(PARALLEL_GRAIN).map(row).collect())
    }

    fn corners(&self, vertices: usize) -> Result<(Primitive, Vec<Corners>), Fault> {
        let stored = || self.wanted.primitive.indices.map(|index| self.store.accessor(index)).transpose();
        let indices = if self.unpacked.indices.is_some() { self.unpacked.indices.clone() } else { stored()? };
        let length = indices.as_ref().map_or(vertices, |indices| indices.count);
        let at = |place: usize| {
            let vertex = indices.as_ref().map_or(place as u32, |indices| indices.index(place));
            if (vertex as usize) < vertices { vertex } else { NO_VERTEX }
        };
        // Draco keeps strips as plain triangles.
        let mode =
            self.wanted.primitive.mode.filter(|_| self.unpacked.indices.is_none()).map_or(TRIANGLES, |mode| mode.0);
        let (primitive, count) = match mode {
            0 => (Primitive::Points, length),
            1 => (Primitive::Lines, length / 2),
            2 => (Primitive::Lines, if length > 1 { length } else { 0 }),
            3 => (Primitive::Lines, length.saturating_sub(1)),
            4 => (Primitive::Triangles, length / 3),
            5 | 6 => (Primitive::Triangles, length.saturating_sub(2)),
            _ => return Err(Fault::damaged(format!("{} has an unknown `mode`", self.wanted.name))),
        };
        self.pay_for_rows(count)?;
        let corners = |i: usize| match mode {
            0 => point_corners(at(i)),
            1 => line_corners([at(2 * i), at(2 * i + 1)]),
            2 | 3 => line_corners([at(i), at((i + 1) % length)]),
            4 => [at(3 * i), at(3 * i + 1), at(3 * i + 2), 0],
            5 => [at(i), at(i + 1 + i % 2), at(i + 2 - i % 2), 0],
            _ => [at(i + 1), at(i + 2), at(0), 0],
        };
        Ok((primitive, (0..count).into_par_iter().with_min_len(PARALLEL_GRAIN).map(corners).collect()))
    }

    fn influences(&self, vertices: &Vertices) -> Result<Vec<Influences>, Fault> {
        let mut sets = Vec::new();
        while let Some((joints, weights)) =
            self.attribute(&format!("JOINTS_{}", sets.len()))?.zip(self.attribute(&format!("WEIGHTS_{}", sets.len()))?)
        {
            sets.push(Influences {
                joints: self.rows(vertices, &Elements { one: None, ..joints }, [0.0; 4], |row| row)?,
                weights: self.rows(vertices, &weights, [0.0; 4], |row| row.map(finite_or_zero))?,
            });
        }
        Ok(sets)
    }

    fn targets(&self, vertices: &Vertices) -> Result<Vec<Target>, Fault> {
        let offsets = |target: &Attributes, key: &str| match self.stored(target, key)? {
            Some(elements) => self.rows(vertices, &elements, [0.0; 4], |row| row.map(finite_or_zero)),
            None => Ok(Vec::new()),
        };
        let target =
            |it: &Attributes| Ok(Target { positions: offsets(it, "POSITION")?, normals: offsets(it, "NORMAL")? });
        self.wanted.primitive.targets.iter().map(target).collect()
    }
}
