//! Turning the items of a prepared scene into instances for one view.

use std::sync::Arc;

use nalgebra::Matrix3;

use super::instance::MeshRef;
use super::solid::ON_THE_SURFACE;
use super::tessellation::{SAGITTA_FOR_RAYS, Tessellation, Tessellator};
use super::{Detail, EyeSide, Form, Instance, PlacedSolid, Plane, Style, UvFrame, View, marks, near_field};
use crate::assets::mesh::{Primitive, Solid, TriangleMesh};
use crate::engine::prepared::{FixedSolids, Item, Prepared, SolidLevel, Source, feature, unit_plane, unit_square};
use crate::scene::{Description, Point, Transform, Trs, Vector};

#[derive(Clone, Copy)]
pub(super) struct Placer<'a, 'v> {
    pub scene: &'a Description,
    pub prepared: &'a Prepared,
    pub view: &'v View,
    pub style: &'v Style,
    pub fixed_solids: &'v FixedSolids,
}

impl<'a> Placer<'a, '_> {
    /// The item in a slot of the scene's BVH. `for_any_ray` cuts a solid finely enough to be seen from close by,
    /// and gives points their quads.
    pub fn instance(&self, slot: u32, for_any_ray: bool) -> Instance<'a> {
        let rank = self.prepared.bvh.item_in(slot);
        let item = self.prepared.items[rank as usize];
        let instance = match self.prepared.source(self.scene, &item).expect("an empty slot is never walked into") {
            Source::Solid(solid, matrix) => self.solid(solid, self.view.place(&matrix), item, rank, for_any_ray),
            Source::Mesh(mesh, matrix) if mesh.geometry.primitive == Primitive::Points && !for_any_ray => Instance {
                point_size: Some(marks::width_of(mesh, self.style) as f32),
                ..Instance::new(MeshRef::Borrowed(mesh), &self.view.place(&matrix), item, rank)
            },
            Source::Mesh(mesh, matrix) if item.is_marks() => {
                let quads = marks::as_quads(mesh, &self.view.place(&matrix), self.view, self.style);
                Instance::new(MeshRef::Owned(Arc::new(quads)), &Transform::default(), item, rank)
            }
            Source::Mesh(mesh, matrix) => Instance {
                fronts_only: self.style.cull_backfaces || item.is_one_sided,
                form: if std::ptr::eq(mesh, unit_square()) { Form::Flat } else { Form::Any },
                ..Instance::new(MeshRef::Borrowed(mesh), &self.view.place(&matrix), item, rank)
            },
        };
        self.with_materials(instance)
    }

    /// If the item in a slot has vast triangles: the rest of it, and those in pieces.
    pub fn split_near_field(&self, slot: u32) -> Option<[Instance<'a>; 2]> {
        let rank = self.prepared.bvh.item_in(slot);
        let item = Some(self.prepared.items[rank as usize]).filter(|item| !item.is_marks())?;
        let Source::Mesh(mesh, matrix) = self.prepared.source(self.scene, &item)? else { return None };
        let matrix = self.view.place(&matrix);
        let corners_of = |triangle: usize| self.prepared.precise_corners(self.scene, &item, mesh, triangle);
        let (pieces, from_eye, link) = near_field::cut(mesh, &matrix, corners_of, slot)?;

        let whole = self.instance(slot, false);
        let rest = Instance { roots: whole.roots & !mesh.bvh.large, ..whole };
        let near = Instance {
            fronts_only: rest.fronts_only,
            pieces: Some(Box::new(link)),
            ..Instance::new(MeshRef::Owned(Arc::new(pieces)), &from_eye, item, rank)
        };
        Some([rest, near].map(|instance| self.with_materials(instance)))
    }

    fn solid(&self, solid: Solid, matrix: Transform, item: Item, rank: u32, for_any_ray: bool) -> Instance<'a> {
        let is_ball = solid == Solid::Sphere && matrix.is_even();
        let (shape, matrix) = self.clear_of_the_eye(solid, if is_ball { unturned(&matrix) } else { matrix });
        let eye_side = match shape.eye_side(self.view) {
            EyeSide::Inside if self.style.cull_backfaces => EyeSide::Both,
            side => side,
        };
        let instance = if let Some(mesh) = self.fixed_solids.mesh(solid) {
            faceted(mesh, &matrix, is_ball, item, rank)
        } else {
            // Rays that leave a solid must start from the mesh that they may meet again.
            let is_fine =
                for_any_ray || self.style.paths || item.features[1] & self.style.features() & feature::SCATTERS != 0;
            let Tessellation { mesh, render_from_object, sagitta } = match self.style.detail {
                Detail::Pixels(tolerance) => {
                    let tessellator =
                        Tessellator { view: self.view, shape: &shape, render_from_unit: &matrix, tolerance };
                    tessellator.tessellate(if is_fine { SAGITTA_FOR_RAYS } else { 1.0 })
                }
                _ => Tessellation::shared(SolidLevel::finest(solid), solid, &matrix),
            };
            Instance {
                solid: Some(shape),
                is_ball,
                sagitta: sagitta as f32,
                ..Instance::new(mesh, &render_from_object, item, rank)
            }
        };
        Instance {
            fronts_only: eye_side == EyeSide::Outside || self.style.cull_backfaces,
            // All the normals of a cone's side stretch alike, and its apex must keep its zero.
            stretches_normals: false,
            form: Form::Convex,
            eye_side,
            ..instance
        }
    }

    /// An eye on the surface is put on the side that it looks to, as in a ray tracer that skips hits at distance 0.
    fn clear_of_the_eye(&self, solid: Solid, matrix: Transform) -> (PlacedSolid, Transform) {
        let shape = PlacedSolid::new(solid, &matrix);
        if shape.clearance(&Vector::zeros()).abs() >= ON_THE_SURFACE {
            return (shape, matrix);
        }
        let looks_in = shape.clearance(&(self.view.forward * 1e-3 * matrix.stretches()[0])) < 0.0;
        let matrix = matrix.prescaled(&Vector::repeat(1.0 + if looks_in { 100.0 } else { -100.0 } * ON_THE_SURFACE));
        (PlacedSolid::new(solid, &matrix), matrix)
    }

    /// The visible planes, which rank after all else. Nothing bounded lies beyond `farthest`.
    pub fn planes(&self, farthest: f64) -> impl Iterator<Item = (Plane, Instance<'a>)> {
        let objects = self.prepared.planes.iter().map(|&index| (index, &self.scene.objects[index as usize]));
        objects.filter(|(_, object)| object.is_visible).map(move |(index, object)| {
            let (plane, matrix) = Plane::new(&object.world_from_unit(), self.view, self.style, farthest);
            let material = self.prepared.material_of(index);
            let item = Item::new(Some(index), material, self.prepared.materials.features(material));
            let rank = self.prepared.items.len() as u32 + index;
            let mut instance = self.with_materials(Instance::new(MeshRef::Borrowed(unit_plane()), &matrix, item, rank));
            instance.form = Form::Flat;
            // Its corners say nothing of the rounding in a hit, which is found from the plane's height alone.
            instance.rounding[0] = 0.0;
            let is_translucent = instance.translucent_roots != 0;
            (Plane { is_opaque: !is_translucent, is_translucent, ..plane }, instance)
        })
    }

    /// Tells an instance what its materials do to shadow rays, and how their patterns lie.
    fn with_materials(&self, instance: Instance<'a>) -> Instance<'a> {
        let apart = instance.mesh.bvh.apart;
        let groups = [apart, !apart].into_iter().zip(instance.item.features);
        let translucent = groups.filter(|(_, features)| features & self.style.translucent() != 0);
        let casters = if instance.item.is_marks() { 0 } else { instance.roots };
        let translucent_roots = casters & translucent.fold(0, |all, (roots, _)| all | roots);
        let opaque_roots = if instance.solid.is_some() { 0 } else { casters & !translucent_roots };
        let patterned = instance.item.object.filter(|_| instance.features() & feature::ANY_PATTERN != 0);
        let uv_frame = patterned.and_then(|object| UvFrame::new(&self.scene.objects[object as usize], self.view));
        Instance { opaque_roots, translucent_roots, uv_frame, ..instance }
    }
}

/// The same ball, with its axes along the world's.
fn unturned(matrix: &Transform) -> Transform {
    Transform { linear: Matrix3::identity() * matrix.linear.column(0).norm(), ..*matrix }
}

/// A solid whose facets are meant to show. A ball has its poles up and down.
fn faceted<'a>(mesh: &Arc<TriangleMesh>, matrix: &Transform, is_ball: bool, item: Item, rank: u32) -> Instance<'a> {
    let upright = Trs::facing(Point::origin(), &Vector::y_axis(), 1.0, 1.0).transform();
    Instance::new(MeshRef::Owned(Arc::clone(mesh)), &if is_ball { *matrix * upright } else { *matrix }, item, rank)
}
