//! How finely a curved shape is cut, so that it lies within a fraction of a pixel of the true one.

use std::f64::consts::TAU;
use std::sync::Arc;

use super::instance::MeshRef;
use super::{PlacedSolid, View};
use crate::assets::mesh::{Lathe, Solid, TriangleMesh, refined_sphere};
use crate::engine::prepared::SolidLevel;
use crate::scene::{Transform, Vector};

/// Other rays than the eye's may come close to what is small or unseen, so it keeps within this share of its radius.
pub(super) const SAGITTA_FOR_RAYS: f64 = 0.005;

/// No mesh reaches further beyond its solid than this share of its size.
pub(super) const MOST_SWELLING: f64 = 0.04;

/// No private mesh is cut finer than this angle, even if the eye touches it.
const FINEST_ANGLE: f64 = 2e-5;

pub(super) struct Tessellation {
    pub mesh: MeshRef<'static>,
    pub render_from_object: Transform,
    /// Of a shared mesh.
    pub sagitta: f64,
}

impl Tessellation {
    /// The mesh is swollen by half its sagitta, so that it errs to both sides and may err twice as much.
    pub fn shared(level: SolidLevel, solid: Solid, render_from_unit: &Transform) -> Self {
        let swelling = 1.0 / (1.0 - level.sagitta() / 2.0);
        let factors = Vector::new(swelling, swelling, if solid == Solid::Sphere { swelling } else { 1.0 });
        let render_from_object = render_from_unit.prescaled(&factors);
        Self { mesh: MeshRef::Borrowed(level.mesh()), render_from_object, sagitta: level.sagitta() }
    }

    fn private(mesh: TriangleMesh, render_from_object: Transform) -> Self {
        Self { mesh: MeshRef::Owned(Arc::new(mesh)), render_from_object, sagitta: 0.0 }
    }
}

/// One solid in one view.
pub(super) struct Tessellator<'a> {
    pub view: &'a View,
    pub shape: &'a PlacedSolid,
    pub render_from_unit: &'a Transform,
    /// How far the mesh may lie from the true surface, in pixels.
    pub tolerance: f64,
}

impl Tessellator<'_> {
    /// With a sagitta of at most `most_sagitta` radii, however small it looks.
    pub fn tessellate(&self, most_sagitta: f64) -> Tessellation {
        let PlacedSolid { solid, centre, radius, bounding_radius, .. } = *self.shape;

        // How far a mesh may err, in radii. However few the pixels, the eye must stay on its own side of the surface.
        let nearest = self.distance_to_curved_surface();
        let by_pixels = 2.0 * self.tolerance / (radius * self.view.pixels_per_unit(&centre, bounding_radius, nearest));
        let by_eye = if self.view.is_parallel() { 1.0 } else { 0.5 * nearest / radius };
        let allowed = by_pixels.min(by_eye).min(most_sagitta);

        // Take the coarsest shared mesh that will do, or else cut one for this view.
        let is_seen = || self.view.may_see(&centre, bounding_radius);
        let level = SolidLevel::all(solid).find(|level| level.sagitta() <= allowed);
        if let Some(level) = level.or_else(|| (!is_seen()).then(|| SolidLevel::finest(solid))) {
            Tessellation::shared(level, solid, self.render_from_unit)
        } else if solid == Solid::Sphere {
            let geometry = refined_sphere(self.eye(), |a, b| self.sphere_edge_shows(a, b));
            let from_eye = Transform { translation: Vector::zeros(), ..*self.render_from_unit };
            Tessellation::private(TriangleMesh::new(geometry), from_eye)
        } else {
            let angles = self.refined_angles();
            let geometry = Lathe { solid, segments: angles.len() as u32 }.geometry_at(&angles);
            Tessellation::private(TriangleMesh::of_solid(solid, geometry), *self.render_from_unit)
        }
    }

    /// In the unit solid's space.
    fn eye(&self) -> Vector {
        self.shape.unit_from_render.translation
    }

    /// Never more than the true distance, but for a cone: see [`Self::distance_to_generator`].
    fn distance_to_curved_surface(&self) -> f64 {
        let eye = self.eye();
        let beyond_ball = self.shape.centre.norm() - self.shape.bounding_radius;
        let [least_stretch, _] = self.render_from_unit.stretches();
        let across = self.render_from_unit.linear.fixed_columns::<2>(0);
        let is_circular =
            (across.norm_squared() / 2.0 - self.shape.radius.powi(2)).abs() <= 1e-9 * across.norm_squared();
        match self.shape.solid {
            Solid::Sphere => (least_stretch * (eye.norm() - 1.0).abs()).max(beyond_ball),
            _ if is_circular => self.distance_to_generator(eye.y.atan2(eye.x)),
            solid => (least_stretch * solid.clearance(&eye).abs() / 1.2).max(beyond_ball),
        }
    }

    /// The distance from the eye to the straight line that runs along the side at `angle`.
    ///
    /// A cone errs less toward its apex, so there each point's distance is divided by its share of the full radius.
    fn distance_to_generator(&self, angle: f64) -> f64 {
        let (sine, cosine) = angle.sin_cos();
        let wide_end = self.render_from_unit.point(&Vector::new(cosine, sine, 1.0));
        let nearest = |start: Vector, along: Vector, most: f64| {
            (start + along * (-start.dot(&along) / along.norm_squared().max(f64::MIN_POSITIVE)).clamp(0.0, most)).norm()
        };
        if self.shape.solid == Solid::Cone {
            // With a share s, that is |apex + s × (wide end − apex)| / s = |wide end + (1/s − 1) × apex|.
            nearest(wide_end, self.shape.centre - self.shape.axis, f64::MAX)
        } else {
            nearest(wide_end, -2.0 * self.shape.axis, 1.0)
        }
    }

    /// Angles round a cylinder or cone, close together where it passes near the eye.
    fn refined_angles(&self) -> Vec<f64> {
        let radius = self.shape.radius;
        let mut angles = Vec::new();
        let mut angle = 0.0;
        while angle < TAU {
            angles.push(angle);
            let distance = self.distance_to_generator(angle);
            let shows = |step: f64| {
                let pixels = self.view.pixels_per_unit(&Vector::zeros(), 0.0, (distance - radius * step).max(0.0));
                radius * step * step / 8.0 * pixels > self.tolerance
            };
            let mut step = TAU / 128.0;
            while step > FINEST_ANGLE && shows(step) {
                step *= 0.8;
            }
            angle += step;
        }
        angles
    }

    /// Whether the patches on an edge of the unit sphere need cutting.
    fn sphere_edge_shows(&self, a: &Vector, b: &Vector) -> bool {
        // What is out of sight keeps this much detail, for rays that do not start at the eye.
        const LONGEST_CHORD: f64 = 0.1;
        let chord = (a - b).norm();
        if !(FINEST_ANGLE..=LONGEST_CHORD).contains(&chord) {
            return chord > LONGEST_CHORD;
        }

        // Pass over what lies beyond the horizon. From inside there is none, and the comparison with NaN is false.
        let eye = self.eye();
        let from_eye = (a + b).normalize() - eye;
        if !self.view.is_parallel() && from_eye.norm() - chord > (eye.norm_squared() - 1.0).sqrt() {
            return false;
        }

        // Measure the patch's sagitta in pixels.
        let middle = self.render_from_unit.linear * from_eye;
        let size = chord * self.shape.radius;
        let distance = (middle.norm() - size).max(middle.norm() / from_eye.norm() * (eye.norm() - 1.0).abs());
        self.view.may_see(&middle, size)
            && size * chord / 6.0 * self.view.pixels_per_unit(&middle, size, distance) > self.tolerance
    }
}
