//! What one camera can see, told from boxes, planes and curved shapes.

use nalgebra::Vector4;

use crate::scene::{Bounds, Camera, Description, Finish, Object, Point, Shape, Vector};

/// One camera's surroundings.
pub(super) struct Outlook<'a> {
    pub camera: &'a Camera,
    /// The side of a pixel, one unit from the eye.
    pixel: f64,
    /// The inward normals of the planes through the eye that bound its view.
    sides: [Vector; 5],
    /// The opaque solids that it is inside, and the opaque planes. Only so many, which real scenes do not reach.
    pub rooms: Vec<&'a Object>,
    walls: Vec<&'a Object>,
}

impl<'a> Outlook<'a> {
    pub fn new(scene: &'a Description, camera: &'a Camera, (width, height): (u32, u32)) -> Self {
        const MOST: usize = 64;
        let projection = camera.clip_from_view(f64::from(width) / f64::from(height));
        let clip = projection * camera.view_from_eye_centred();
        let side = |x: f64, y: f64| (clip.transpose() * Vector4::new(x, y, 0.0, 1.0)).xyz();
        let opaque = || scene.objects.iter().filter(|object| is_opaque(object));
        Self {
            camera,
            pixel: 2.0 / (projection.m22 * f64::from(height)),
            sides: [side(1.0, 0.0), side(-1.0, 0.0), side(0.0, 1.0), side(0.0, -1.0), side(0.0, 0.0)],
            rooms: opaque().filter(|object| holds(object, &camera.position)).take(MOST).collect(),
            walls: opaque().filter(|object| matches!(object.shape, Shape::Plane { .. })).take(MOST).collect(),
        }
    }

    /// Whether a shape may be in the picture, going by its box unless it is a sphere.
    pub fn faces(&self, shape: &Shape, bounds: &Bounds) -> bool {
        let reach = |side: &Vector| match shape {
            Shape::Sphere { radius, .. } => side.norm() * radius,
            _ => side.abs().dot(&bounds.half_size()),
        };
        self.sides.iter().all(|side| side.dot(&(bounds.centre() - self.camera.position)) + reach(side) > 0.0)
    }

    /// Whether `bounds` is less than a pixel across.
    pub fn is_speck(&self, bounds: &Bounds) -> bool {
        2.0 * bounds.half_size().max() < self.pixel * self.camera.forward.dot(&(bounds.centre() - self.camera.position))
    }

    /// Whether any ray of the picture meets an infinite plane.
    pub fn meets(&self, point: &Point, normal: &Vector) -> bool {
        let toward = normal * normal.dot(&(point - self.camera.position));
        let [left, right, bottom, top, ahead] = &self.sides;
        let corners = [(left, bottom), (left, top), (right, bottom), (right, top)].map(|(a, b)| a.cross(b));
        corners.iter().any(|corner| corner.dot(ahead) * corner.dot(&toward) > 0.0)
    }

    /// Whether a shape is flat, and has the eye in its plane.
    pub fn is_edge_on(&self, shape: &Shape) -> bool {
        let Some((point, normal)) = plane_of(shape) else { return false };
        let offset = point - self.camera.position;
        normal != Vector::zeros() && normal.dot(&offset).abs() <= 1e-9 * normal.norm() * offset.norm()
    }

    /// Whether a light at `position` is so far round the back of `bounds` that at most a rim is lit.
    pub fn is_backlit(&self, bounds: &Bounds, position: &Point) -> bool {
        let (to_eye, to_light) = (self.camera.position - bounds.centre(), position - bounds.centre());
        to_eye.angle(&to_light) > 135f64.to_radians()
    }

    /// A plane that has the eye on one side, and all of `bounds` on the other.
    pub fn wall_before(&self, bounds: &Bounds) -> Option<&'a Object> {
        self.walls.iter().copied().find(|wall| {
            let Shape::Plane { point, normal } = &wall.shape else { return false };
            let (eye, beyond) = (normal.dot(&(self.camera.position - point)), normal.dot(&(bounds.centre() - point)));
            let rounding = 1e-9 * (bounds.centre() - point).amax().max((self.camera.position - point).amax());
            eye.abs() > rounding && -eye.signum() * beyond > normal.abs().dot(&bounds.half_size()) + rounding
        })
    }

    /// A solid that the eye is in, and a point is not.
    pub fn room_without(&self, point: &Point) -> Option<&'a Object> {
        self.rooms.iter().copied().find(|room| room.shape.clearance(point).is_some_and(|clearance| clearance > 1e-7))
    }
}

/// A point and a normal, of any length, if the shape is flat.
pub(super) fn plane_of(shape: &Shape) -> Option<(Point, Vector)> {
    match shape {
        Shape::Plane { point, normal } | Shape::Square { centre: point, normal, .. } => Some((*point, **normal)),
        Shape::Triangle([a, b, c]) => Some((*a, (b - a).cross(&(c - a)))),
        _ => None,
    }
}

pub(super) fn is_opaque(object: &Object) -> bool {
    object.material.as_ref().is_none_or(|material| material.finish != Finish::Glass && material.opacity == 1.0)
}

pub(super) fn holds(object: &Object, point: &Point) -> bool {
    object.shape.clearance(point).is_some_and(|clearance| clearance < -1e-7)
}
