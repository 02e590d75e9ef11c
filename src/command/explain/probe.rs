//! Every step from the matrices to one pixel's colour, taken by the renderer's own kernels.

use std::ops::ControlFlow;

use nalgebra::Matrix4;

use crate::api::Scene;
use crate::base::film::Image;
use crate::base::sampling::SamplePoints;
use crate::base::simd::*;
use crate::engine::render::{RenderError, Settings};
use crate::engine::shade::{Bsdf, Pbr, Vertex, arriving, toward, with_bsdf};
use crate::engine::trace::{CameraRays, Hits, RayKind, RayQuery, Tracer, moller_trumbore};
use crate::engine::world::World;
use crate::scene::{Camera, Light, Object, Point, Rgb, Shape, Vector};

/// Everything is in the world's coordinates and units.
pub(crate) struct Probe<'a> {
    pub view: Matrix4<f64>,
    pub projection: Matrix4<f64>,
    /// Of the image plane, one unit from the eye: top left, top right, bottom left, bottom right.
    pub corners: [Point; 4],
    pub origin: Point,
    /// Of unit length.
    pub direction: Vector,
    pub hit: Option<Hit<'a>>,
    /// In the picture, with all that mirrors, glass and further samples add.
    pub colour: [u8; 3],
}

pub(crate) struct Hit<'a> {
    pub object: &'a Object,
    pub model: Matrix4<f64>,
    pub triangle: [Point; 3],
    /// The point is origin + t × direction, and (1 − u − v), u and v are the weights of the corners.
    pub t: f64,
    pub u: f32,
    pub v: f32,
    pub point: Point,
    pub face_normal: [f32; 3],
    pub normal: [f32; 3],
    pub albedo: Rgb,
    /// Metallic and roughness, under the physically based model.
    pub finish: Option<[f32; 2]>,
    pub ambient: Rgb,
    pub lights: Vec<LightTerms<'a>>,
    /// Where the ray meets the true shape, if that is curved.
    pub exact: Option<Exact>,
}

pub(crate) struct Exact {
    pub t: f64,
    pub point: Point,
    /// On the side that is seen.
    pub normal: Vector,
}

pub(crate) struct LightTerms<'a> {
    pub light: Light,
    pub n_dot_l: f32,
    pub r_dot_v: f32,
    /// The nearest object in the way, if the light does not arrive whole.
    pub blocker: Option<&'a Object>,
    pub diffuse: Rgb,
    pub specular: Rgb,
}

/// Follows the ray through the centre of a pixel, which must lie in the picture.
pub(crate) fn probe<'a>(
    scene: &'a Scene,
    camera: &Camera,
    settings: &Settings,
    [x, y]: [u32; 2],
) -> Result<Probe<'a>, RenderError> {
    let mut image = Image::default();
    let mut drawing = scene.drawing(&(*camera).into(), &settings.clone().region(x, y, 1, 1))?;
    drawing.draw(&mut image, &|_| ControlFlow::Continue(()))?;

    // One ray needs no speed, and the portable level gives the same bits as any other.
    let simd = Level::portable();
    let world = drawing.world();
    let view = &world.view;
    let camera_rays =
        CameraRays::through_pinhole(view.rays([x, y].map(|at| f64::from(at) + 0.5)), SamplePoints::ORIGIN);
    let ray = camera_rays.rays(simd, 0);
    let in_world = |corner: Vector| match view.parallel_pixel {
        Some(_) => (corner - view.forward) / view.scale + view.forward,
        None => corner,
    };
    let (width, height) = settings.size_for(scene.description());
    Ok(Probe {
        view: camera.view_from_eye_centred().prepend_translation(&-camera.position.coords),
        projection: camera.clip_from_view(f64::from(width) / f64::from(height)),
        corners: view.corners.map(|corner| camera.position + in_world(corner)),
        origin: view.eye + vector(ray.origin) / view.scale,
        direction: vector(ray.direction.unit()),
        hit: with_bsdf!(world, B => follow::<_, B<_>>(simd, world, &camera_rays)),
        colour: image.rgb(0, 0),
    })
}

fn vector<S: Simd>(lanes: V3<S>) -> Vector {
    Vector::from(lanes.lane(0).map(f64::from))
}

fn object_at<'a>(world: &World<'a>, hits: &Hits) -> Option<&'a Object> {
    let id = Some(hits.instance.0[0]).filter(|&id| id != Hits::NO_INSTANCE)?;
    Some(&world.scene.objects[world.object_index(world.instance(id), hits.triangle(0)) as usize])
}

fn follow<'a, S: Simd, B: Bsdf<S>>(simd: S, world: &World<'a>, camera_rays: &CameraRays) -> Option<Hit<'a>> {
    // Find the surface, and its material.
    let mut tracer = Tracer::default();
    let rays = camera_rays.rays(simd, 0);
    let hits = tracer.nearest(world, &RayQuery::new(rays, 1), RayKind::Camera);
    let object = object_at(world, &hits)?;
    let surface = tracer.interaction(simd, world, &rays, &hits);
    let stored = surface.stored();
    let vertex = Vertex::seen(camera_rays, 0, &hits, 1, &stored);
    let bsdf = B::at(world, &vertex.shading_point(simd));

    // Meet its triangle again, for the weights.
    let instance = world.instance(hits.instance.0[0]);
    let corners = instance.mesh.corners(&instance.mesh.indices(hits.triangles(simd)));
    let [_, u, v] = moller_trumbore(&rays.transformed(&instance.object_from_render), &corners).barycentrics().lane(0);
    let in_world = |in_render: V3<S>| world.view.eye + vector(in_render) / world.view.scale;

    let terms = |&own: &Light| {
        let light = world.placed_light(&own);
        let (share, blocker) = light_path::<S, B>(&mut tracer, world, V3::splat(simd, light.place), &vertex);
        let incident = light.incident(bsdf.point());
        let all = Mask::splat(simd, true);
        let arrived = share.or(bsdf.reflecting(world), V3::zero(simd));
        let specular = bsdf.without_diffuse().add_light(world, &incident, all, V3::zero(simd)).times(arrived);
        let normal = vector(bsdf.normal());
        let to_light = vector(incident.to_light).normalize();
        let mirrored = 2.0 * normal.dot(&to_light) * normal - to_light;
        LightTerms {
            light: own,
            n_dot_l: normal.dot(&to_light) as f32,
            r_dot_v: -mirrored.dot(&vector(bsdf.incoming()).normalize()) as f32,
            blocker,
            diffuse: (bsdf.add_light(world, &incident, all, V3::zero(simd)).times(arrived) - specular)
                .max(V3::zero(simd))
                .lane(0),
            specular: specular.lane(0),
        }
    };
    let t = f64::from(surface.distance[0]) * vector(rays.direction).norm() / world.view.scale;
    Some(Hit {
        exact: on_true_shape(object, in_world(rays.origin), vector(rays.direction.unit()).normalize(), t),
        object,
        model: object.world_from_unit().matrix(),
        triangle: match object.shape {
            Shape::Triangle(corners) if instance.pieces.is_none() => corners,
            _ => corners.map(|corner| in_world(instance.render_from_object.point(corner))),
        },
        t,
        u,
        v,
        point: in_world(rays.at(surface.distance)),
        face_normal: surface.face.lane(0),
        normal: bsdf.normal().lane(0),
        albedo: bsdf.albedo().lane(0),
        finish: world
            .style
            .physical
            .then(|| Pbr::at(world, &vertex.shading_point(simd)).finish().map(|value| value[0])),
        ambient: bsdf.ambient(world, None).lane(0),
        lights: world.scene.lights.iter().chain(&world.sun()).map(terms).collect(),
    })
}

/// Of a ray's crossings, that nearest to the one with the triangles, which is at `t`.
fn on_true_shape(object: &Object, origin: Point, direction: Vector, t: f64) -> Option<Exact> {
    let unit_from_world = object.world_from_unit().inverse();
    let crossings =
        object.shape.solid()?.crossings(&unit_from_world.point(&origin.coords), &(unit_from_world.linear * direction));
    let (t, normal) = crossings.into_iter().min_by(|a, b| (a.0 - t).abs().total_cmp(&(b.0 - t).abs()))?;
    let normal = unit_from_world.linear.tr_mul(&normal).try_normalize(0.0)?;
    Some(Exact { t, point: origin + direction * t, normal: normal * -normal.dot(&direction).signum() })
}

/// The share of a light's centre that arrives, and what is in its way.
fn light_path<'a, S: Simd, B: Bsdf<S>>(
    tracer: &mut Tracer,
    world: &World<'a>,
    light: V3<S>,
    vertex: &Vertex<S>,
) -> (V3<S>, Option<&'a Object>) {
    let simd = light.x.simd;
    let query = toward(world, light, vertex, 1);
    let share = arriving::<S, B>(tracer, world, &query, U::splat(simd, Hits::NO_INSTANCE));
    if query.lanes == 0 || share.lane(0) == [1.0; 3] {
        return (share, None);
    }
    // At a shadow's edge the ray may pass a solid's triangles, and yet meet the true shape that casts the shadow.
    let found = object_at(world, &tracer.nearest(world, &query, RayKind::Scattered));
    let by_true_shape = || {
        let mut solids = world.instances_with_solids().into_iter();
        let clears = |id: &u32| arriving::<S, B>(tracer, world, &query, U::splat(simd, *id)).lane(0) != share.lane(0);
        world.object_of(world.instance(solids.find(clears)?))
    };
    (share, found.or_else(by_true_shape))
}
