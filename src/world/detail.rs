//! How finely a curved shape is cut, so that it lies within a quarter pixel of the true one.

use std::f64::consts::{PI, TAU};

use nalgebra::Complex;

use super::instance::{MeshRef, SolidCaster};
use super::{Assets, View, kind};
use crate::mesh::{ICOSPHERE_SAGITTA, Lathe, Mesh, Solid, refined_sphere};
use crate::scene::{Trs, Vector};

/// The shared meshes. Few levels keep the first frame cheap, since each is built on first use.
pub(super) const FREQUENCIES: [u32; 12] = [2, 3, 4, 5, 6, 8, 10, 12, 15, 19, 24, 28];
pub(super) const SEGMENT_COUNTS: [u32; 9] = [16, 24, 32, 48, 64, 96, 128, 192, 256];

/// How far a mesh may lie from the true surface, in pixels.
fn tolerance(assets: &Assets) -> f64 {
    // Anti-aliasing reveals corners that whole pixels hide.
    if assets.style.anti_aliased { 0.1 } else { 0.25 }
}

/// Other rays than the eye's may come close to what is small or unseen, so it keeps within this share of its radius.
const SAGITTA_FOR_RAYS: f64 = 0.005;

/// No private mesh is cut finer than this angle, even if the eye touches it.
const FINEST_ANGLE: f64 = 2e-5;

/// The mesh for a solid in this view, and its placement in render space.
pub(super) fn tessellate<'a>(assets: &'a Assets<'a>, view: &View, shape: &SolidCaster) -> (MeshRef<'a>, Trs) {
    let SolidCaster { solid, mut placement, .. } = *shape;
    let (radius, eye) = (placement.scale.x, placement.to_object(&Vector::zeros()));
    let (extent, nearest) = match solid {
        Solid::Sphere => (radius, radius * (eye.norm() - 1.0).abs()),
        _ => (radius.hypot(placement.scale.z), distance_to_side(shape, &eye)),
    };
    let centre = placement.translation.coords;
    // A shared mesh is swollen by half its sagitta, so that it errs to both sides and may err twice as much.
    let allowed = 2.0 * tolerance(assets) * nearest / (radius * magnification(view, &centre, extent));
    let sagitta = |level: usize| match solid {
        Solid::Sphere => ICOSPHERE_SAGITTA / f64::from(FREQUENCIES[level]).powi(2),
        _ => (PI / f64::from(SEGMENT_COUNTS[level])).powi(2) / 2.0,
    };
    let levels = if solid == Solid::Sphere { FREQUENCIES.len() } else { SEGMENT_COUNTS.len() };
    let most = if assets.style.linear || assets.materials.any & kind::OPTICAL != 0 { SAGITTA_FOR_RAYS } else { 1.0 };
    // However few the pixels, the eye must stay on its own side of the surface.
    let enough = (0..levels).find(|&level| sagitta(level) <= allowed.min(0.5 * nearest / radius).min(most));
    match enough.or((!in_view(view, &centre, extent)).then_some(levels - 1)) {
        Some(level) => {
            let swelling = 1.0 / (1.0 - sagitta(level) / 2.0);
            let along = if solid == Solid::Sphere { swelling } else { 1.0 };
            placement.scale.component_mul_assign(&Vector::new(swelling, swelling, along));
            let mesh = if solid == Solid::Sphere { assets.icosphere(level) } else { assets.lathe(solid, level) };
            (MeshRef::Shared(mesh), placement)
        }
        None if solid == Solid::Sphere => {
            let mesh = Mesh::new(refined_sphere(eye, |a, b| sphere_edge_shows(view, tolerance(assets), &eye, a, b)));
            (MeshRef::Private(Box::new(mesh)), Trs { translation: Vector::zeros().into(), ..placement })
        }
        None => {
            let angles = refined_angles(view, tolerance(assets), shape, &eye);
            let geometry = Lathe { solid, segments: angles.len() as u32 }.geometry_at(&angles);
            (MeshRef::Private(Box::new(Mesh::of_solid(solid, geometry))), placement)
        }
    }
}

/// A turn, as its cosine and sine. Multiplying two adds their angles, and takes no trigonometry.
type Turn = Complex<f64>;

/// The least and the greatest angle between the view's axis and a ball.
fn angles_off_axis(view: &View, centre: &Vector, radius: f64) -> (Turn, Turn) {
    let distance = centre.norm();
    if distance <= radius {
        return (Turn::new(1.0, 0.0), Turn::new(-1.0, 0.0));
    }
    let middle = Turn::new(centre.dot(&view.forward), centre.cross(&view.forward).norm()) / distance;
    let sine = radius / distance;
    let spread = Turn::new((1.0 - sine * sine).sqrt(), sine);
    (middle * spread.conj(), middle * spread)
}

fn in_view(view: &View, centre: &Vector, radius: f64) -> bool {
    let least = angles_off_axis(view, centre, radius).0;
    least.re >= 0.0 && least.im <= view.corner_angle.im
}

/// The most pixels that a radian covers anywhere on a ball. A wide view stretches its rim.
fn magnification(view: &View, centre: &Vector, radius: f64) -> f64 {
    view.focal_length / angles_off_axis(view, centre, radius).1.re.max(view.corner_angle.re).powi(2)
}

/// The distance from the eye, given in the solid's space, to the curved side of a cylinder or cone.
fn distance_to_side(shape: &SolidCaster, eye: &Vector) -> f64 {
    distance_to_generator(shape, eye, eye.y.atan2(eye.x))
}

/// The distance from the eye to the straight line that runs along the side at `angle`.
fn distance_to_generator(shape: &SolidCaster, eye: &Vector, angle: f64) -> f64 {
    let (scale, (sine, cosine)) = (&shape.placement.scale, angle.sin_cos());
    let narrow_end = if shape.solid == Solid::Cone { 0.0 } else { 1.0 };
    let from = (Vector::new(narrow_end * cosine, narrow_end * sine, -1.0) - eye).component_mul(scale);
    let along = (Vector::new(cosine, sine, 1.0) - eye).component_mul(scale) - from;
    (from + along * (-from.dot(&along) / along.norm_squared()).clamp(0.0, 1.0)).norm()
}

/// Angles round a cylinder or cone, close together where it passes near the eye.
fn refined_angles(view: &View, tolerance: f64, shape: &SolidCaster, eye: &Vector) -> Vec<f64> {
    let (radius, magnification) = (shape.placement.scale.x, magnification(view, &Vector::zeros(), 0.0));
    let (mut angles, mut angle) = (Vec::new(), 0.0);
    while angle < TAU {
        angles.push(angle);
        let (distance, mut step) = (distance_to_generator(shape, eye, angle), TAU / 128.0);
        let shows = |step: f64| radius * step * step / 8.0 * magnification > tolerance * (distance - radius * step);
        while step > FINEST_ANGLE && shows(step) {
            step *= 0.8;
        }
        angle += step;
    }
    angles
}

/// Whether the patches on an edge of the unit sphere need cutting, with the eye in the sphere's space.
fn sphere_edge_shows(view: &View, tolerance: f64, eye: &Vector, a: &Vector, b: &Vector) -> bool {
    // What is out of sight keeps this much detail, for rays that do not start at the eye.
    const LONGEST_CHORD: f64 = 0.1;
    let chord = (a - b).norm();
    if !(FINEST_ANGLE..=LONGEST_CHORD).contains(&chord) {
        return chord > LONGEST_CHORD;
    }
    let middle = (a + b).normalize() - eye;
    let (distance, horizon) = (middle.norm() - chord, (eye.norm_squared() - 1.0).sqrt());
    // From inside there is no horizon, and the comparison with NaN is false.
    if distance > horizon || !in_view(view, &middle, chord) {
        return false;
    }
    let sagitta = chord * chord / 6.0;
    sagitta * magnification(view, &middle, chord).max(1.0) > tolerance * distance.max((eye.norm() - 1.0).abs())
}
