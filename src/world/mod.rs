//! The scene as triangles for one view.
//!
//! Everything here is in *render space*: the world moved so that the eye is at the origin, and scaled by a power of
//! two so that a typical object is about 1 away. Both happen in `f64`, which lets the kernels run in `f32` at any
//! scale and position.

mod assets;
mod detail;
mod instance;
mod lamp;
mod materials;
mod placing;
mod store;
mod style;
mod view;

pub(crate) use assets::Assets;
#[cfg(feature = "window")]
pub(crate) use assets::typical_distance;
pub(crate) use instance::{Caster, Form, Instance, Plane, SolidCaster};
pub(crate) use lamp::Lamp;
pub(crate) use materials::{Materials, kind};
pub(crate) use store::MeshStore;
pub use style::Specular;
pub(crate) use style::{Falloff, Style};
pub(crate) use view::{CornerRays, View};

use crate::mesh::{Aabb, Key, Tree};
use crate::scene::{Camera, Object};
use placing::Placer;

/// Surfaces whose distances differ by less than this share coincide. The earlier object then wins, and any object
/// wins over a plane; otherwise rounding would choose, differently for each pixel.
pub(crate) const COINCIDENT: f32 = 2e-6;

pub(crate) struct World<'a> {
    pub assets: &'a Assets<'a>,
    pub view: View,
    /// The bounded objects in the scene's order, and then the planes.
    pub instances: Vec<Instance<'a>>,
    pub planes: Vec<Plane>,
    /// The lights that can reach something that the eye sees.
    pub lights: Vec<Lamp>,
    /// Over the bounded instances, one to a leaf.
    pub tree: Tree,
    keys: Vec<Key>,
    /// The box round the instances that cast shadows by their triangles, if any do.
    pub triangle_casters: Option<Aabb>,
    pub has_solid_casters: bool,
    pub has_translucent_casters: bool,
}

impl<'a> World<'a> {
    pub fn new(assets: &'a Assets<'a>, camera: &Camera, size: (u32, u32)) -> Self {
        let view = View::new(camera, size, assets.typical_distance(&camera.position));
        let placer = Placer { assets, view: &view };
        let (mut instances, boxes) = placer.bounded_instances();
        let whole = boxes.iter().map(|bounds| Aabb::of_point(bounds.centre())).fold(Aabb::EMPTY, Aabb::union);
        let (tree, keys) = Tree::new(boxes.len(), &whole, 1, |index| boxes[index]);
        let triangle_casters = (instances.iter().zip(&boxes))
            .filter_map(|(instance, bounds)| (instance.caster == Caster::Triangles).then_some(*bounds))
            .reduce(Aabb::union);
        let has_solid_casters = instances.iter().any(|instance| matches!(instance.caster, Caster::Solid(_)));
        let planes = placer.add_planes(&mut instances, &tree.bounds);
        let has_translucent_casters = instances.iter().any(|instance| instance.caster == Caster::Translucent);
        let lights = lamp::lamps(assets, &view, &instances, &planes);
        Self {
            assets,
            view,
            instances,
            planes,
            lights,
            tree,
            keys,
            triangle_casters,
            has_solid_casters,
            has_translucent_casters,
        }
    }

    pub fn triangles(&self) -> u64 {
        self.instances.iter().map(|instance| instance.mesh.geometry.triangles.len() as u64).sum()
    }

    pub fn has_soft_lights(&self) -> bool {
        self.lights.iter().any(|light| light.radius > 0.0)
    }

    /// The scene's object that a triangle of an instance belongs to, if there is such an instance.
    pub fn object_at(&self, instance: u32, triangle: u32) -> Option<&'a Object> {
        let instance = self.instances.get(instance as usize)?;
        let index = instance.object.map(|index| index as usize).or_else(|| {
            let material = instance.mesh.geometry.triangles[triangle as usize][3];
            self.assets.material_of.iter().position(|&own| own == material)
        })?;
        self.assets.scene.objects.get(index)
    }

    /// The index of the instance that is the tree's item `item`.
    #[inline(always)]
    pub fn instance_at(&self, item: u32) -> usize {
        self.keys[item as usize].item()
    }
}
