//! A model's size, and whether its faces close.

use rayon::prelude::*;

use crate::assets::mesh::{Corners, Geometry, PARALLEL_GRAIN, Primitive, Row, Sides, number_places, vector_of};
use crate::scene::{Bounds, Model, Point};

/// Of a model, counting each instance. It may have three times as many vertices.
const MOST_TRIANGLES: u64 = 100_000_000;

/// Of the triangles that have three different vertices.
#[derive(Default)]
pub(crate) struct Solidity {
    pub vertices: usize,
    pub bounds: Option<Bounds>,
    pub area: f64,
    /// Below 0 if the faces point inward.
    signed_volume: f64,
    pub shells: usize,
    /// With one face; with more than two; and with two that run along them the same way.
    pub open_edges: usize,
    pub crowded_edges: usize,
    pub flipped_edges: usize,
}

impl Solidity {
    /// `None` if it has too many triangles or vertices.
    pub fn of(model: &Model) -> Option<Self> {
        let vertices: u64 = model.parts.iter().map(|part| part.mesh.geometry.positions.len() as u64).sum();
        if model.count(Primitive::Triangles).max(vertices / 3) > MOST_TRIANGLES {
            return None;
        }
        let (points, triangles) = welded(model);
        let mut solidity = Self::default();
        let (sizes, ()) =
            rayon::join(|| measured(&points, &triangles), || solidity.count_edges(points.len(), &triangles));
        Some(sizes.with_edges_of(&solidity))
    }

    pub fn is_watertight(&self) -> bool {
        self.shells > 0 && self.open_edges + self.crowded_edges + self.flipped_edges == 0
    }

    pub fn volume(&self) -> Option<f64> {
        self.is_watertight().then_some(self.signed_volume.abs())
    }

    pub fn is_inside_out(&self) -> bool {
        self.is_watertight() && self.signed_volume < 0.0
    }

    fn with_edges_of(self, &Self { shells, open_edges, crowded_edges, flipped_edges, .. }: &Self) -> Self {
        Self { shells, open_edges, crowded_edges, flipped_edges, ..self }
    }

    fn count_edges(&mut self, vertices: usize, triangles: &[Corners]) {
        let sides = Sides::new(vertices, triangles);
        let mut shells = Shells((0..triangles.len() as u32).collect());
        self.shells = triangles.len();
        for edge in (0..vertices).flat_map(|vertex| sides.edges_from(vertex)) {
            match edge {
                [_] => self.open_edges += 1,
                [first, second] => self.flipped_edges += usize::from(first.runs_like(*second, triangles)),
                _ => self.crowded_edges += 1,
            }
            self.shells -= edge[1..].iter().filter(|side| shells.join(edge[0].triangle(), side.triangle())).count();
        }
    }
}

/// The places of all parts' vertices, each once, and the triangles that have three.
fn welded(model: &Model) -> (Vec<Point>, Vec<Corners>) {
    let mut places = Vec::new();
    let mut triangles = Vec::with_capacity(model.count(Primitive::Triangles) as usize);
    for part in model.parts.iter().filter(|part| !part.mesh.geometry.is_marks()) {
        let Geometry { positions, triangles: own, .. } = &part.mesh.geometry;
        let first = places.len() as u32;
        let place = |(vertex, &position): (usize, &Row)| {
            // Adding zero makes −0 the same as 0.
            let point = part.model_from_mesh.point(&vector_of(position)).add_scalar(0.0);
            ([point.x.to_bits(), point.y.to_bits(), point.z.to_bits()], first + vertex as u32)
        };
        places.par_extend(positions.par_iter().with_min_len(PARALLEL_GRAIN).enumerate().map(place));
        let mirrors = part.model_from_mesh.mirrors();
        let placed = |&[a, b, c, _]: &Corners| {
            let (b, c) = if mirrors { (c, b) } else { (b, c) };
            [first + a, first + b, first + c, 0]
        };
        triangles.par_extend(own.par_iter().with_min_len(PARALLEL_GRAIN).map(placed));
    }
    let mut points = Vec::with_capacity(places.len());
    let vertices = number_places(places, |bits| points.push(bits.map(f64::from_bits).into()));
    let weld =
        |triangle: &mut Corners| triangle[..3].iter_mut().for_each(|corner| *corner = vertices[*corner as usize]);
    triangles.par_iter_mut().with_min_len(PARALLEL_GRAIN).for_each(weld);
    triangles.retain(Sides::has_sides);
    (points, triangles)
}

fn measured(points: &[Point], triangles: &[Corners]) -> Solidity {
    let mut is_used = vec![false; points.len()];
    let mut solidity = Solidity::default();
    // Volumes are taken from a point of the model, since from far away they would cancel.
    let apex = triangles.first().map_or(Point::origin(), |first| points[first[0] as usize]);
    for triangle in triangles {
        let [a, b, c] = [points[triangle[0] as usize], points[triangle[1] as usize], points[triangle[2] as usize]];
        let normal = (b - a).cross(&(c - a));
        solidity.area += normal.norm() / 2.0;
        solidity.signed_volume += normal.dot(&(a - apex)) / 6.0;
        triangle[..3].iter().for_each(|&vertex| is_used[vertex as usize] = true);
    }
    let used = || points.iter().zip(&is_used).filter(|(_, is_used)| **is_used).map(|(point, _)| *point);
    Solidity { vertices: used().count(), bounds: Bounds::of_points(used()), ..solidity }
}

/// Disjoint sets of triangles (Tarjan 1975): each has another of its shell, or itself.
struct Shells(Vec<u32>);

impl Shells {
    fn root(&mut self, mut triangle: usize) -> usize {
        while self.0[triangle] as usize != triangle {
            self.0[triangle] = self.0[self.0[triangle] as usize];
            triangle = self.0[triangle] as usize;
        }
        triangle
    }

    /// Whether they were apart.
    fn join(&mut self, first: usize, second: usize) -> bool {
        let [first, second] = [first, second].map(|triangle| self.root(triangle));
        self.0[first.max(second)] = first.min(second) as u32;
        first != second
    }
}
