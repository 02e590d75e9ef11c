//! An infinite plane: one triangle, so wide that no ray finds its edges and `f32` cannot hold its corners.

use super::{Light, Style, View};
use crate::assets::mesh::vector_of;
use crate::engine::prepared::PLANE_CORNERS;
use crate::scene::{Direction, Transform, Trs, Vector};

/// Its triangle reaches this many times as far as anything else, which puts its edge on the horizon.
const REACH: f64 = 1e9;

pub(crate) struct Plane {
    pub instance: u32,
    pub corners: [Vector; 3],
    pub normal: Vector,
    /// The plane holds the points p with normal · p = offset.
    pub offset: f64,
    /// The camera sees it edge on, or looks through its back.
    pub is_hidden: bool,
    /// The camera may see things on both sides of it.
    pub is_straddled: bool,
    /// It stops all the light of shadow rays, or some of it.
    pub is_opaque: bool,
    pub is_translucent: bool,
}

impl Plane {
    /// Also gives the model matrix of its triangle. Nothing bounded lies beyond `farthest`.
    pub(super) fn new(world_from_unit: &Transform, view: &View, style: &Style, farthest: f64) -> (Self, Transform) {
        let Transform { linear, translation: point } = view.place(world_from_unit);
        let across = linear.column(0).cross(&linear.column(1));
        let normal = Direction::new_normalize(across * across.dot(&linear.column(2)).signum());
        let holds_eye = normal.dot(&point).abs() <= 1e-12 * point.amax();
        let offset = if holds_eye { 0.0 } else { normal.dot(&point) };

        // How squarely the camera's rays meet its front.
        let facing = if view.is_parallel() { -normal.dot(&view.forward) } else { -offset };
        let is_edge_on = facing.abs() <= if view.is_parallel() { 1e-9 } else { 0.0 };
        let is_hidden = is_edge_on || (style.cull_backfaces && facing < 0.0);

        // The triangle is centred under the eye, so that its own space is precise there.
        let reach = REACH * farthest.clamp(1.0, 1e3).max(offset.abs());
        let matrix = Trs::facing((*normal * offset).into(), &normal, reach, 1.0).transform();
        let plane = Self {
            instance: 0,
            corners: PLANE_CORNERS.map(|corner| matrix.point(&vector_of(corner))),
            normal: *normal,
            offset,
            is_hidden,
            is_straddled: is_hidden || offset.abs() <= view.ray_start_radius(),
            is_opaque: false,
            is_translucent: false,
        };
        (plane, matrix)
    }

    /// The height of a point above the plane, or 0 if only rounding keeps it off.
    pub fn height_of(&self, point: &Vector) -> f64 {
        const ON_THE_PLANE: f64 = 1e-9;
        let height = self.normal.dot(point) - self.offset;
        if height.abs() <= ON_THE_PLANE * (point.amax() + self.offset.abs()) { 0.0 } else { height }
    }

    /// Whether it may part some point that the eye sees from some of a light.
    pub fn may_hide(&self, light: &Light) -> bool {
        let clearance = -self.height_of(&light.position) * self.offset.signum();
        self.is_straddled || clearance <= f64::from(light.radius)
    }

    /// Gives the height of a point, as a row of a matrix does.
    #[inline(always)]
    pub fn row(&self) -> [f32; 4] {
        self.normal.push(-self.offset).cast().into()
    }
}
