//! What the vertices, faces and edges of a PLY file mean.

use std::io::{self, BufRead};

use super::header::{Element, Scalar};
use super::records::{Body, Record};
use crate::assets::mesh::{Attribute, Corners, Positions, Row};
use crate::formats::building::faces::{Faces, check_count, line_corners, push_values};
use crate::formats::building::values::{coordinates_row, fraction, index, unit_row, white_among};
use crate::formats::fault::Fault;

const COLOURS: [[&str; 3]; 3] =
    [["red", "green", "blue"], ["diffuse_red", "diffuse_green", "diffuse_blue"], ["r", "g", "b"]];
const SPLAT_COLOURS: [&str; 3] = ["f_dc_0", "f_dc_1", "f_dc_2"];
/// The first spherical harmonic, which a splat's colour is a multiple of.
const HARMONIC: f64 = 0.282_094_8;
const COORDINATES: [[&str; 2]; 4] = [["texture_u", "texture_v"], ["s", "t"], ["u", "v"], ["texture_s", "texture_t"]];
const INDICES: [&str; 2] = ["vertex_indices", "vertex_index"];

/// All that has been read. Each method returns the number of records that there were.
#[derive(Default)]
pub(super) struct Gathered {
    pub faces: Faces,
    pub edges: Vec<Corners>,
    /// Those of faces, which stand in place of those of vertices.
    pub face_colours: Option<Attribute>,
    pub face_coordinates: Option<Attribute>,
}

/// Where an element has its colour, and how that is scaled.
#[derive(Clone, Copy)]
struct Colour {
    properties: [usize; 3],
    factor: f64,
    offset: f64,
}

impl Colour {
    fn of(element: &Element) -> Option<Self> {
        let Some(properties) = element.find_all(&COLOURS) else {
            return Some(Self { properties: element.find_all(&[SPLAT_COLOURS])?, factor: HARMONIC, offset: 0.5 });
        };
        let white = match element.properties[properties[0]].scalar {
            Scalar::Float(_) => 1.0,
            Scalar::Unsigned(2) => 65_535.0,
            _ => 255.0,
        };
        Some(Self { properties, factor: 1.0 / white, offset: 0.0 })
    }

    fn is_splat(self) -> bool {
        self.offset != 0.0
    }

    fn read(self, record: &Record) -> Row {
        let [red, green, blue] =
            record.numbers(self.properties).map(|level| (level * self.factor + self.offset) as f32);
        [red, green, blue, 1.0]
    }

    /// Brings all that were read to between 0 and 1.
    fn scale(self, colours: &mut [Row]) {
        let white = if self.is_splat() { 1.0 } else { white_among(colours) };
        colours.iter_mut().flat_map(|colour| &mut colour[..3]).for_each(|level| *level = fraction(*level / white));
    }
}

impl Gathered {
    pub fn vertices(&mut self, body: &mut Body<impl BufRead + Send>, element: &Element) -> io::Result<usize> {
        let position = element.find_all(&[["x", "y", "z"]]);
        let position = position.ok_or_else(|| {
            Fault::error(None, "its vertices have no position", "they need the properties x, y and z")
        })?;
        let colour = Colour::of(element);
        let normal = element.find_all(&[["nx", "ny", "nz"]]).filter(|_| element.find_all(&[SPLAT_COLOURS]).is_none());
        let place = element.find_all(&COORDINATES);
        let mut positions = Positions::default();
        let [mut normals, mut coordinates, mut colours] = [(); 3].map(|()| Vec::new());
        let count = body.for_each(element, |record| {
            positions.extend(&[record.numbers(position)]);
            normals.extend(normal.map(|normal| unit_row(record.numbers(normal))));
            coordinates.extend(place.map(|place| coordinates_row(record.numbers(place))));
            colours.extend(colour.map(|colour| colour.read(record)));
            Ok(check_count(positions.count())?)
        })?;
        colour.into_iter().for_each(|colour| colour.scale(&mut colours));
        let geometry = &mut self.faces.geometry;
        [geometry.normals, geometry.coordinates, geometry.colours] =
            [normals, coordinates, colours].map(|values| (!values.is_empty()).then(|| Attribute::per_vertex(values)));
        (self.faces.origin, geometry.positions) = positions.finish();
        Ok(count)
    }

    /// A face's slot is that of its picture, of which there are so many, or the one after them if it has none.
    pub fn faces(
        &mut self,
        body: &mut Body<impl BufRead + Send>,
        element: &Element,
        pictures: u32,
    ) -> io::Result<usize> {
        let indices = element.find(&INDICES);
        let colour = Colour::of(element);
        let places = element.find(&["texcoord"]);
        let picture = element.find_all(&[["texnumber"]]);
        let [mut colours, mut coordinates] = [(); 2].map(|()| Attribute::default());
        let mut corners = Vec::new();
        let count = body.for_each(element, |record| {
            corners.clear();
            corners.extend(indices.iter().flat_map(|&indices| record.list(indices)).map(|&value| index(value)));
            let mut slot = picture.map_or(0, |picture| index(record.numbers(picture)[0]).min(pictures));
            if let Some(colour) = colour {
                push_values(&mut colours, corners.len(), [colour.read(record)]);
            }
            match places.map(|places| record.list(places).as_chunks::<2>().0) {
                Some(pairs) if pairs.len() >= corners.len().max(1) => {
                    push_values(&mut coordinates, corners.len(), pairs.iter().copied().map(coordinates_row));
                }
                Some(_) => {
                    push_values(&mut coordinates, corners.len(), [[0.0; 4]]);
                    slot = pictures;
                }
                None => {}
            }
            Ok(self.faces.push(&corners, slot)?)
        })?;
        colour.into_iter().for_each(|colour| colour.scale(&mut colours.values));
        [self.face_colours, self.face_coordinates] =
            [colours, coordinates].map(|it| it.corners.is_some().then_some(it));
        Ok(count)
    }

    /// An index below 0 starts the next strip.
    pub fn strips(&mut self, body: &mut Body<impl BufRead + Send>, element: &Element) -> io::Result<usize> {
        let indices = element.find(&INDICES);
        body.for_each(element, |record| {
            for strip in indices.iter().flat_map(|&indices| record.list(indices).split(|&value| value < 0.0)) {
                for (at, triple) in strip.windows(3).enumerate() {
                    self.faces.push(&[triple[at % 2], triple[1 - at % 2], triple[2]].map(index), 0)?;
                }
            }
            Ok(())
        })
    }

    pub fn edges(&mut self, body: &mut Body<impl BufRead + Send>, element: &Element) -> io::Result<usize> {
        let ends = element.find_all(&[["vertex1", "vertex2"]]);
        let list = element.find(&INDICES);
        body.for_each(element, |record| {
            match (ends, list) {
                (Some(ends), _) => self.edges.push(line_corners(record.numbers(ends).map(index))),
                (_, Some(list)) => {
                    self.edges.extend(record.list(list).array_windows().map(|ends| line_corners(ends.map(index))))
                }
                _ => {}
            }
            Ok(check_count(self.edges.len())?)
        })
    }
}
