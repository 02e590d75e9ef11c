//! Turning a scene's objects and lights into instances and lamps for one view.

use rayon::prelude::*;

use super::assets::PLANE_CORNERS;
use super::detail::tessellate;
use super::instance::{MeshRef, ON_THE_SURFACE, SolidCaster};
use super::{Assets, Caster, Form, Instance, Plane, View, kind};
use crate::mesh::{Aabb, Mesh, Row, Solid};
use crate::scene::{Object, Point, Shape, Trs, Vector};

/// A plane's triangle reaches this many times as far as anything else, which puts its edge on the horizon.
const PLANE_REACH: f64 = 1e9;

pub(super) struct Placer<'a, 'v> {
    pub assets: &'a Assets<'a>,
    pub view: &'v View,
}

impl<'a> Placer<'a, '_> {
    /// Every object but the planes, and the box round each.
    pub fn bounded_instances(&self) -> (Vec<Instance<'a>>, Vec<Aabb>) {
        let objects = self.assets.scene.objects.par_iter().zip(&self.assets.material_of).enumerate();
        let mut placed: (Vec<_>, Vec<_>) = objects
            .filter_map(|(index, (object, &material))| {
                let (instance, bounds) = self.instance(object, material)?;
                let count = match &object.shape {
                    Shape::Model { model, .. } if instance.has_slots => model.materials.len(),
                    _ => 1,
                };
                let instance = self.with_kinds(instance, self.assets.materials.kinds_of(material, count));
                Some((Instance { object: Some(index as u32), ..instance }, bounds))
            })
            .unzip();
        if let Some(loose) = &self.assets.store.loose_triangles {
            let placement = Trs { translation: loose.origin, ..Trs::default() };
            let (instance, bounds) = self.plain_instance(&loose.mesh, &placement, 0);
            placed
                .extend([(Instance { has_slots: true, ..self.with_kinds(instance, self.assets.loose_kinds) }, bounds)]);
        }
        placed
    }

    fn instance(&self, object: &'a Object, material: u32) -> Option<(Instance<'a>, Aabb)> {
        let mut placement = object.shape.placement();
        match &object.shape {
            Shape::Square { .. } => {
                let (instance, bounds) = self.plain_instance(&self.assets.square, &placement, material);
                Some((Instance { form: Form::Flat, ..instance }, bounds))
            }
            Shape::Model { model, .. } => {
                // A mesh that is squashed flat needs an inverse matrix all the same.
                let thinnest = Some(1e-6 * placement.scale.amax()).filter(|&size| size > 0.0)?;
                placement.scale = placement.scale.map(|size| size.abs().max(thinnest).copysign(size));
                placement.translation += placement.linear() * model.origin.coords;
                let (instance, bounds) = self.plain_instance(model.mesh(), &placement, material);
                let has_slots = object.material.is_none() && model.materials.len() > 1;
                (!model.mesh().geometry.triangles.is_empty()).then_some((Instance { has_slots, ..instance }, bounds))
            }
            shape => Some(self.solid_instance(shape.solid()?, &placement, material)),
        }
    }

    /// A mesh that is the same in every view.
    fn plain_instance(&self, mesh: &'a Mesh, in_world: &Trs, material: u32) -> (Instance<'a>, Aabb) {
        let (style, placement) = (&self.assets.style, self.view.place(in_world));
        let instance = Instance {
            fronts_only: style.cull_backfaces,
            caster: if style.shadows { Caster::Triangles } else { Caster::Nothing },
            ..Instance::new(MeshRef::Shared(mesh), &placement, material)
        };
        (instance, bounds_of(mesh, &placement))
    }

    fn solid_instance(&self, solid: Solid, in_world: &Trs, material: u32) -> (Instance<'a>, Aabb) {
        let (style, mut shape) = (&self.assets.style, SolidCaster::new(solid, self.view.place(in_world)));
        // An eye on the surface is put on the side that it looks to, as in a ray tracer that skips hits at distance 0.
        if shape.clearance(&Vector::zeros()).abs() < ON_THE_SURFACE {
            let looks_in = shape.clearance(&(self.view.forward * 1e-3 * shape.placement.scale.min())) < 0.0;
            let growth = 1.0 + if looks_in { 100.0 } else { -100.0 } * ON_THE_SURFACE;
            shape = SolidCaster::new(solid, Trs { scale: shape.placement.scale * growth, ..shape.placement });
        }
        let eye_outside = shape.clearance(&Vector::zeros()) > 0.0;
        let (mut instance, mut bounds) = match self.assets.fixed_lathe(solid) {
            Some(mesh) if solid == Solid::Sphere => {
                let upright = Trs::facing(in_world.translation, &Vector::y_axis(), in_world.scale.x, in_world.scale.x);
                self.plain_instance(mesh, &upright, material)
            }
            Some(mesh) => self.plain_instance(mesh, in_world, material),
            None => {
                let (mesh, placement) = tessellate(self.assets, self.view, &shape);
                let bounds = bounds_of(&mesh, &placement);
                let caster = match (style.shadows, eye_outside || !style.cull_backfaces) {
                    (false, _) => Caster::Nothing,
                    (true, true) => Caster::Solid(shape),
                    (true, false) => Caster::Triangles,
                };
                (
                    Instance {
                        caster,
                        is_round: caster != Caster::Triangles,
                        ..Instance::new(mesh, &placement, material)
                    },
                    bounds,
                )
            }
        };
        instance.fronts_only = eye_outside || style.cull_backfaces;
        // All the normals of a cone's side stretch alike, and its apex must keep its zero.
        instance.stretches_normals = false;
        instance.form = Form::Convex;
        bounds = bounds.union(placed_box(&shape.placement, Point::origin(), Vector::repeat(1.0)));
        (instance, bounds)
    }

    /// Adds an instance for each plane, after the bounded ones, which lie within `others`.
    pub fn add_planes(&self, instances: &mut Vec<Instance<'a>>, others: &Aabb) -> Vec<Plane> {
        let ends = others.min[..3].iter().chain(&others.max[..3]).filter(|end| end.is_finite());
        let farthest = ends.fold(1.0, |farthest: f64, &end| farthest.max(end.abs().into()));
        let mut planes = Vec::new();
        for (index, (object, &material)) in self.assets.scene.objects.iter().zip(&self.assets.material_of).enumerate() {
            let Shape::Plane { point, normal } = &object.shape else { continue };
            let point = self.view.point(point);
            let through_eye = normal.dot(&point).abs() <= 1e-12 * point.amax();
            let offset = if through_eye { 0.0 } else { normal.dot(&point) };
            let reach = PLANE_REACH * farthest.min(1e3).max(offset.abs());
            let placement = Trs::facing((**normal * offset).into(), normal, reach, 1.0);
            let corner =
                |[x, y, z, _]: Row| placement.matrix().transform_point(&Point::new(x.into(), y.into(), z.into()));
            let caster = if self.assets.style.shadows { Caster::Triangles } else { Caster::Nothing };
            let instance = Instance {
                caster,
                form: Form::Flat,
                ..Instance::new(MeshRef::Shared(&self.assets.plane), &placement, material)
            };
            let instance = self.with_kinds(instance, self.assets.materials.kinds_of(material, 1));
            planes.push(Plane {
                casts: instance.caster == Caster::Triangles,
                instance: instances.len() as u32,
                corners: PLANE_CORNERS.map(|row| corner(row).coords),
                normal: **normal,
                offset,
                unseen: through_eye || (self.assets.style.cull_backfaces && offset > 0.0),
            });
            // Its corners say nothing of the rounding in a hit, which is found from the plane's height alone.
            instances.push(Instance { rounding: [0.0, instance.rounding[1]], object: Some(index as u32), ..instance });
        }
        planes
    }

    /// Tells an instance what its materials do to rays.
    fn with_kinds(&self, instance: Instance<'a>, kinds: u32) -> Instance<'a> {
        // A path finds its own way through glass, so there shadow rays must not.
        let letting_through = kind::SHEER | if self.assets.style.linear { 0 } else { kind::GLASS };
        let translucent = instance.caster != Caster::Nothing && kinds & letting_through != 0;
        let caster = if translucent { Caster::Translucent } else { instance.caster };
        Instance { kinds, caster, sealed: kinds & (kind::SHEER | kind::GLASS) == 0, ..instance }
    }
}

fn bounds_of(mesh: &Mesh, placement: &Trs) -> Aabb {
    let vector = |[x, y, z, _]: Row| Vector::new(x.into(), y.into(), z.into());
    placed_box(placement, vector(mesh.tree.bounds.centre()).into(), vector(mesh.tree.bounds.reach()))
}

fn placed_box(placement: &Trs, centre: Point, reach: Vector) -> Aabb {
    let bounds = placement.bounds_of(centre, reach);
    let row = |point: Point| point.coords.cast::<f32>().push(0.0).into();
    Aabb { min: row(bounds.min), max: row(bounds.max) }
}
