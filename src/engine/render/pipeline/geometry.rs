//! The outputs that say what each pixel's centre sees, and where.

use crate::base::film::{Output, TileFilm};
use crate::base::simd::*;
use crate::engine::render::frame::Frame;
use crate::engine::shadow::Receivers;
use crate::engine::trace::{CameraRays, NO_FACE, barycentrics_at, marked_lanes, objects_and_faces};

/// The samples of `rays` are the pixels of `film`.
#[simd]
#[inline(never)]
pub(super) fn write_geometry<S: Simd>(
    simd: S,
    frame: &Frame,
    rays: &CameraRays,
    receivers: Receivers,
    film: &mut TileFilm,
) {
    let world = &frame.world;
    let outputs = frame.tile_outputs;
    let to_world = splat(simd, world.view.scale.recip() as f32);
    let file_from_world =
        world.scene.world_from_file.filter(|_| frame.settings.file_coordinates).map(|it| it.inverse());
    let turn = file_from_world.map(|it| Affine::new(&it.matrix()));
    let eye = file_from_world.map_or(world.view.eye.coords, |it| it.point(&world.view.eye.coords));
    for (slot, packet) in receivers.order.iter().map(|&packet| packet as usize).enumerate() {
        let (x, y) = rays.points.of(simd, packet);
        let corner = [as_index(x)[0], as_index(y)[0]];
        let is_seen = mask(simd, receivers.seen[slot]);
        let surface = &receivers.surfaces[slot];
        let hits = &receivers.hits[packet];

        // A ray's direction ends on the image plane, so its distance is the depth.
        let distance = surface.distance.load(simd);
        if outputs.has(Output::Depth) {
            let depth = is_seen.select(fma(distance, to_world, world.view.eye_depth as f32), splat(simd, 0.0));
            film.write_packet(Output::Depth, corner, [depth.to_bits()]);
        }
        if outputs.has(Output::Normals) {
            let mut normal = V3::load(simd, &surface.normal);
            if world.has_marks() {
                let back = V3::splat(simd, (-world.view.forward).cast::<f32>());
                normal = back.or(mask(simd, marked_lanes(simd, world, hits)), normal);
            }
            normal = if let Some(turn) = &turn { turn.direction(normal) } else { normal };
            film.write_packet(Output::Normals, corner, normal.or(is_seen, V3::zero(simd)).to_bits());
        }
        if outputs.has(Output::Positions) {
            let mut from_eye = rays.rays(simd, packet).at(distance);
            from_eye = if let Some(turn) = &turn { turn.direction(from_eye) } else { from_eye };
            let point = from_eye.mul_add(to_world, V3::splat(simd, eye.cast::<f32>()));
            film.write_packet(Output::Positions, corner, point.or(is_seen, V3::zero(simd)).to_bits());
        }
        if outputs.has(Output::Ids) || outputs.has(Output::Faces) {
            let none = [U::splat(simd, 0), U::splat(simd, NO_FACE)];
            let both = if receivers.seen[slot] == 0 { none } else { objects_and_faces(simd, world, hits) };
            for (output, numbers) in [Output::Ids, Output::Faces].into_iter().zip(both) {
                if outputs.has(output) {
                    film.write_packet(output, corner, [numbers]);
                }
            }
        }
        if outputs.has(Output::Barycentrics) {
            let weights = barycentrics_at(simd, world, &rays.rays(simd, packet), hits);
            film.write_packet(Output::Barycentrics, corner, weights.to_bits());
        }
    }
}
