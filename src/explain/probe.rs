//! Every step from the matrices to one pixel's colour, taken by the renderer's own kernels.

use nalgebra::Matrix4;

use crate::render::{RenderError, Renderer};
use crate::scene::{Finish, Light, Object, Point, Rgb, Shape, Vector};
use crate::shade::{Look, Phong, arriving, toward};
use crate::simd::*;
use crate::trace::{Hits, Quarry, Query, Rays, Surface, Tracer, moller_trumbore};
use crate::world::{Lamp, World};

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
    pub ambient: Rgb,
    pub lights: Vec<LightTerms<'a>>,
}

pub(crate) struct LightTerms<'a> {
    pub light: &'a Light,
    pub n_dot_l: f32,
    pub r_dot_v: f32,
    /// The nearest object in the way, if the light does not arrive whole.
    pub blocker: Option<&'a Object>,
    pub diffuse: Rgb,
    pub specular: Rgb,
}

/// Follows the ray through the centre of a pixel, which must lie in the picture.
pub(crate) fn probe<'a>(renderer: &'a Renderer<'a>, [x, y]: [u32; 2]) -> Result<Probe<'a>, RenderError> {
    let (image, camera) = (renderer.render()?, renderer.camera());
    let world = renderer.world(&camera);
    let rays = world.view.rays([f64::from(x) + 0.5, f64::from(y) + 0.5]);
    // One ray needs no speed, and the portable level gives the same bits as any other.
    let simd = Level::portable();
    let direction = rays.through(splat(simd, 0.0), splat(simd, 0.0)).unit();
    let origin = rays.origins(splat(simd, 0.0), splat(simd, 0.0));
    let in_world = |corner: Vector| match world.view.parallel_pixel {
        Some(_) => (corner - world.view.forward) / world.view.scale + world.view.forward,
        None => corner,
    };
    Ok(Probe {
        view: camera.view_from_eye_centred().prepend_translation(&-camera.position.coords),
        projection: camera.clip_from_view(f64::from(image.width()) / f64::from(image.height())),
        corners: world.view.corners.map(|corner| camera.position + in_world(corner)),
        origin: camera.position + vector(origin) / world.view.scale,
        direction: vector(direction),
        hit: follow(simd, &world, &Rays { origin, direction }),
        colour: image.rgb(x, y),
    })
}

fn vector<S: Simd>(lanes: V3<S>) -> Vector {
    Vector::from(lanes.lane(0).map(f64::from))
}

fn follow<'a, S: Simd>(simd: S, world: &World<'a>, rays: &Rays<S>) -> Option<Hit<'a>> {
    let mut tracer = Tracer::default();
    let hits = tracer.nearest(world, &Query::new(*rays, 1), Quarry::Visible);
    let (object, instance) =
        (world.object_at(hits.instance.0[0], hits.triangle.0[0])?, &world.instances[hits.instance.0[0] as usize]);
    let surface = tracer.surface(simd, world, rays, &hits);
    let look = Look::at(simd, world, &hits, &surface, (rays.direction, world.view.pixel_width(surface.distance)), 1);

    let geometry = &instance.mesh.geometry;
    let corners = gather_corners(&geometry.positions, &gather_columns(&geometry.triangles, hits.triangle.load(simd)));
    let [_, u, v] = moller_trumbore(&rays.transformed(&instance.object_from_render), &corners).barycentrics().lane(0);
    let in_world = |in_render: V3<S>| world.view.eye + vector(in_render) / world.view.scale;
    let (phong, material) = (Phong::new(world), &world.assets.materials.described[surface.material[0] as usize]);
    let albedo = if material.finish == Finish::Matte { look.colour } else { V3::splat(simd, [0.0; 3]) };
    let site = look.site(world, &hits, &surface, rays.direction);
    let unlit = phong.begin(site.point, site.normal, site.direction, surface.material);
    let ambient = phong.colour(&unlit, albedo, look.kd);

    let terms = |light: &'a Light| {
        let lamp = Lamp::new(world.assets, &world.view, light);
        let (share, blocker) = light_path(&mut tracer, world, &lamp, &hits, &surface);
        let mut sums = phong.begin(site.point, site.normal, site.direction, surface.material);
        phong.add(&mut sums, &lamp, share.times(V3::splat(simd, lamp.intensity)), Mask::splat(simd, true));
        let specular = phong.colour(&sums, V3::splat(simd, [0.0; 3]), look.kd);
        let (normal, to_light) = (vector(site.normal), (lamp.position - vector(site.point)).normalize());
        let mirrored = 2.0 * normal.dot(&to_light) * normal - to_light;
        LightTerms {
            light,
            n_dot_l: normal.dot(&to_light) as f32,
            r_dot_v: -mirrored.dot(&vector(site.direction).normalize()) as f32,
            blocker,
            diffuse: (phong.colour(&sums, albedo, look.kd) - specular - ambient).max(V3::splat(simd, [0.0; 3])).lane(0),
            specular: specular.lane(0),
        }
    };
    Some(Hit {
        object,
        model: object.shape.placement().matrix(),
        triangle: match object.shape {
            Shape::Triangle(corners) => corners,
            _ => corners.map(|corner| in_world(instance.render_from_object.point(corner))),
        },
        t: f64::from(surface.distance[0]) / world.view.scale,
        u,
        v,
        point: in_world(rays.direction.mul_add(surface.distance, rays.origin)),
        face_normal: surface.face.lane(0),
        normal: site.normal.lane(0),
        albedo: look.colour.lane(0),
        ambient: ambient.lane(0),
        lights: world.assets.scene.lights.iter().map(terms).collect(),
    })
}

/// The share of a light's centre that arrives, and what is in its way.
fn light_path<'a, S: Simd>(
    tracer: &mut Tracer,
    world: &World<'a>,
    lamp: &Lamp,
    hits: &Hits,
    surface: &Surface<S>,
) -> (V3<S>, Option<&'a Object>) {
    let (simd, nothing) = (surface.offset.simd, U::splat(surface.offset.simd, Hits::NO_INSTANCE));
    let query = toward(V3::splat(simd, lamp.place), hits, surface, 1);
    let share = arriving(tracer, world, &query, nothing);
    if query.lanes == 0 || share.lane(0) == [1.0; 3] {
        return (share, None);
    }
    // At a shadow's edge the ray may pass the mesh that is seen, and yet meet the finer one that casts the shadow.
    let found = tracer.nearest(world, &query, Quarry::Nearest);
    let by_fine_mesh = || {
        let clears = |index: &u32| arriving(tracer, world, &query, U::splat(simd, *index)).lane(0) != share.lane(0);
        world.object_at((0..world.instances.len() as u32).find(clears)?, 0)
    };
    (share, world.object_at(found.instance.0[0], found.triangle.0[0]).or_else(by_fine_mesh))
}
