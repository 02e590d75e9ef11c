//! A pose as the numbers of its line, with no more digits than they need.

use std::fmt;

use nalgebra::Rotation3;

use crate::formats::text::numbers::decimal;
use crate::scene::{Direction, LightKind, MAX_MAGNITUDE, Point, Pose, Shape, Vector};

/// A written number errs by at most this share of its change, or of its own size if it is a size.
const PRECISION: f64 = 1e-6;
/// What rounding in `f64` leaves after many edits, as a share of the largest length.
const NOISE: f64 = 1e-13;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Point,
    Size,
    /// Directions, angles and ratios, which do not grow with the scene. With the most that they may err.
    Bounded(f64),
}

struct Value {
    name: &'static str,
    kind: Kind,
    /// A lone number is here three times.
    parts: Vector,
    is_triple: bool,
}

/// In the order of the line's fields. It displays with their names, rounded for reading.
pub(crate) struct Values {
    values: Vec<Value>,
    largest_length: f64,
}

impl Values {
    pub fn of(pose: &Pose, cylinders_from_base: bool) -> Self {
        let triple = |name, kind, parts| Value { name, kind, parts, is_triple: true };
        let number = |name, kind, value| Value { name, kind, parts: Vector::repeat(value), is_triple: false };
        let point = |name, point: Point| triple(name, Kind::Point, point.coords);
        let direction = |name, direction: &Direction| triple(name, Kind::Bounded(PRECISION / 2.0), **direction);
        let size = |name, size| number(name, Kind::Size, size);
        let at = point("at", pose.position(cylinders_from_base));
        let degrees = Kind::Bounded(50.0 * PRECISION);
        let values = match pose {
            Pose::Primitive(Shape::Triangle([a, b, c])) => vec![point("a", *a), point("b", *b), point("c", *c)],
            Pose::Primitive(Shape::Sphere { radius, .. }) => vec![at, size("diameter", 2.0 * radius)],
            Pose::Primitive(Shape::Plane { normal, .. }) => vec![at, direction("normal", normal)],
            Pose::Primitive(Shape::Square { normal, side, .. }) => {
                vec![at, direction("normal", normal), size("side", *side)]
            }
            Pose::Primitive(
                Shape::Cylinder { axis, radius, height, .. } | Shape::Cone { axis, radius, height, .. },
            ) => {
                vec![at, direction("axis", axis), size("diameter", 2.0 * radius), size("height", *height)]
            }
            Pose::Primitive(_) => vec![at],
            Pose::Mesh(placement) => {
                let is_triple = placement.scale.min() != placement.scale.max();
                let scale = Value { name: "scale", kind: Kind::Size, parts: placement.scale, is_triple };
                vec![at, triple("rotation", degrees, angles(&placement.rotation)), scale]
            }
            Pose::Light(light) => {
                let ratio = number("ratio", Kind::Bounded(PRECISION / 2.0), light.ratio.into());
                match &light.kind {
                    LightKind::Point => vec![at, ratio],
                    LightKind::Sun { direction: way } => vec![direction("direction", way), ratio],
                    LightKind::Spot { direction: way, outer, .. } => {
                        vec![at, direction("direction", way), number("angle", degrees, 2.0 * outer), ratio]
                    }
                }
            }
            Pose::Camera(camera) => {
                vec![
                    at,
                    direction("direction", &camera.forward),
                    number("fov", degrees, camera.projection.fov().unwrap_or_default()),
                ]
            }
        };
        let lengths = values.iter().filter(|value| matches!(value.kind, Kind::Point | Kind::Size));
        Self { largest_length: lengths.map(|value| value.parts.amax()).fold(0.0, f64::max), values }
    }

    /// Whether a file with these numbers can be read again.
    pub fn are_in_range(&self) -> bool {
        let has_size = |value: &Value| value.kind != Kind::Size || value.parts.amin().is_normal();
        self.values.iter().all(|value| has_size(value) && value.parts.iter().all(|part| part.abs() <= MAX_MAGNITUDE))
    }

    /// For each value, whether it differs from `other`'s by more than rounding.
    pub fn differences(&self, other: &Self) -> Vec<bool> {
        let differs = |(own, other): (&Value, &Value)| {
            (0..3).any(|part| (own.parts[part] - other.parts[part]).abs() > self.noise(own, part))
        };
        self.values.iter().zip(&other.values).map(differs).collect()
    }

    fn noise(&self, value: &Value, part: usize) -> f64 {
        match value.kind {
            Kind::Point => NOISE * self.largest_length,
            Kind::Size => NOISE * value.parts[part].abs(),
            Kind::Bounded(error) => error,
        }
    }

    /// The text for a part of a value, unless the number that is `written` there will do.
    pub(super) fn in_place_of(&self, index: usize, part: usize, written: f64) -> Option<String> {
        let value = &self.values[index];
        let new = *value.parts.get(part)?;
        let noise = self.noise(value, part);
        let error = match value.kind {
            Kind::Point => noise.max(PRECISION * (new - written).abs()),
            Kind::Size => PRECISION * new.abs(),
            Kind::Bounded(error) => error,
        };
        ((new - written).abs() > noise).then(|| decimal(new, error))
    }

    /// The text of a whole value, for a line that lacks it.
    pub(super) fn in_full(&self, index: usize) -> String {
        self.values[index].text(|part| self.in_place_of(index, part, 0.0).unwrap_or_else(|| "0".into()))
    }
}

impl Value {
    fn text(&self, of_part: impl Fn(usize) -> String) -> String {
        (0..if self.is_triple { 3 } else { 1 }).map(of_part).collect::<Vec<_>>().join(",")
    }
}

impl fmt::Display for Values {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = |value: &Value| {
            let error = 5e-4 * value.parts.amax().min(1.0);
            format!("{} {}", value.name, value.text(|part| decimal(value.parts[part], error)))
        };
        f.write_str(&self.values.iter().map(named).collect::<Vec<_>>().join("  "))
    }
}

/// The degrees about x, y and z of a rotation that is made about z, then x, then y. Of two answers, the smaller.
fn angles(rotation: &Rotation3<f64>) -> Vector {
    let cos_x = rotation[(1, 0)].hypot(rotation[(1, 1)]);
    let x = (-rotation[(1, 2)]).atan2(cos_x).to_degrees();
    if cos_x < 1e-9 {
        // The other two turns are about one axis.
        return Vector::new(x, (-rotation[(2, 0)]).atan2(rotation[(0, 0)]).to_degrees(), 0.0);
    }
    let (y, z) = (rotation[(0, 2)].atan2(rotation[(2, 2)]), rotation[(1, 0)].atan2(rotation[(1, 1)]));
    let first = Vector::new(x, y.to_degrees(), z.to_degrees());
    let second = Vector::new(-first.x, first.y, first.z).map(|angle| angle - 180f64.copysign(angle));
    if second.lp_norm(1) < first.lp_norm(1) { second } else { first }
}
