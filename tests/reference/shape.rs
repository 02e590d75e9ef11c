//! The true shapes, and where a ray meets them.

use nalgebra::Matrix3;

use super::{Vector, sideways};

pub enum Shape {
    Sphere {
        centre: Vector,
        diameter: f64,
    },
    Plane {
        point: Vector,
        normal: Vector,
    },
    Square {
        centre: Vector,
        normal: Vector,
        side: f64,
    },
    Cylinder {
        centre: Vector,
        axis: Vector,
        diameter: f64,
        height: f64,
    },
    Cone {
        apex: Vector,
        axis: Vector,
        diameter: f64,
        height: f64,
    },
    Triangle([Vector; 3]),
    /// The corners at ±1 on each axis with normals that point away from the middle, then transformed.
    Octahedron {
        position: Vector,
        degrees: Vector,
        scale: Vector,
    },
}

#[derive(Clone, Copy)]
pub struct Ray {
    pub origin: Vector,
    /// Of length 1.
    pub direction: Vector,
}

impl Ray {
    pub fn at(&self, distance: f64) -> Vector {
        self.origin + self.direction * distance
    }
}

pub struct Hit {
    pub distance: f64,
    pub face: Vector,
    pub normal: Vector,
}

impl Hit {
    fn new(distance: f64, normal: Vector) -> Self {
        Self { distance, face: normal.normalize(), normal: normal.normalize() }
    }
}

impl Shape {
    /// Every crossing of the ray's line, behind its origin too.
    pub fn crossings(&self, ray: Ray) -> Vec<Hit> {
        match *self {
            Self::Sphere { centre, diameter } => {
                let closest = (centre - ray.origin).dot(&ray.direction);
                let half_chord = (diameter * diameter / 4.0 - (ray.at(closest) - centre).norm_squared()).sqrt();
                let distances = [closest - half_chord, closest + half_chord].into_iter().filter(|t| t.is_finite());
                distances.map(|t| Hit::new(t, ray.at(t) - centre)).collect()
            }
            Self::Plane { point, normal } => Vec::from_iter(flat(ray, point, normal, |_| true)),
            Self::Square { centre, normal, side } => {
                let edges = sideways(normal);
                let within = |offset: Vector| edges.iter().all(|edge| edge.dot(&offset).abs() <= side / 2.0);
                Vec::from_iter(flat(ray, centre, normal, within))
            }
            Self::Cylinder { centre, axis, diameter, height } => {
                let axis = axis.normalize();
                frustum(ray, centre - axis * height / 2.0, axis, height, [diameter / 2.0; 2])
            }
            Self::Cone { apex, axis, diameter, height } => {
                frustum(ray, apex, axis.normalize(), height, [0.0, diameter / 2.0])
            }
            Self::Triangle(corners) => Vec::from_iter(triangle(ray, corners).map(|(hit, _)| hit)),
            Self::Octahedron { position, degrees, scale } => {
                let turn = |axis: usize| nalgebra::Rotation3::new(Vector::ith(axis, degrees[axis].to_radians()));
                let matrix = (turn(1) * turn(0) * turn(2)).matrix() * Matrix3::from_diagonal(&scale);
                let for_normals = matrix.try_inverse().unwrap().transpose();
                let faces = (0..8).filter_map(|octant| {
                    let corners =
                        [0, 1, 2].map(|axis| Vector::ith(axis, if octant >> axis & 1 == 0 { 1.0 } else { -1.0 }));
                    let (hit, weights) = triangle(ray, corners.map(|corner| position + matrix * corner))?;
                    let normals = Matrix3::from_columns(&corners.map(|corner| (for_normals * corner).normalize()));
                    Some(Hit { normal: (normals * weights).normalize(), ..hit })
                });
                faces.collect()
            }
        }
    }
}

fn flat(ray: Ray, point: Vector, normal: Vector, within: impl Fn(Vector) -> bool) -> Option<Hit> {
    let distance = (point - ray.origin).dot(&normal) / ray.direction.dot(&normal);
    (distance.is_finite() && within(ray.at(distance) - point)).then(|| Hit::new(distance, normal))
}

/// Also gives the weight of each corner.
fn triangle(ray: Ray, [a, b, c]: [Vector; 3]) -> Option<(Hit, Vector)> {
    let solution = Matrix3::from_columns(&[b - a, c - a, -ray.direction]).try_inverse()? * (ray.origin - a);
    let weights = Vector::new(1.0 - solution.x - solution.y, solution.x, solution.y);
    (weights.min() > -1e-12).then(|| (Hit::new(solution.z, (b - a).cross(&(c - a))), weights))
}

/// A closed solid of revolution whose radius changes evenly from one end to the other.
fn frustum(ray: Ray, start: Vector, axis: Vector, height: f64, radii: [f64; 2]) -> Vec<Hit> {
    let across = |vector: Vector| vector - axis * axis.dot(&vector);
    let flare = (radii[1] - radii[0]) / height;
    // Measuring from the point nearest to the solid keeps the quadratic well conditioned.
    let nearest = (start - ray.origin).dot(&ray.direction);
    let from = ray.at(nearest) - start;
    let (radius, growth) = (radii[0] + flare * axis.dot(&from), flare * axis.dot(&ray.direction));
    let square = across(ray.direction).norm_squared() - growth * growth;
    let middle = (radius * growth - across(from).dot(&ray.direction)) / square;
    let spread = (middle * middle - (across(from).norm_squared() - radius * radius) / square).sqrt();
    let side = [middle - spread, middle + spread].into_iter().filter_map(|along| {
        let point = from + ray.direction * along;
        let normal = across(point).normalize() - axis * flare;
        (0.0..=height).contains(&axis.dot(&point)).then(|| Hit::new(nearest + along, normal))
    });
    let ends = [(start, radii[0]), (start + axis * height, radii[1])];
    let caps = ends.into_iter().filter_map(|(centre, radius)| flat(ray, centre, axis, |offset| offset.norm() < radius));
    side.chain(caps).collect()
}
