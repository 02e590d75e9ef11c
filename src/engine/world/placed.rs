//! The world of one view: its lights and planes, and the nodes and instances that have been placed so far.

use once_cell::race::OnceBox;

use super::illumination::Illumination;
use super::near_field::VAST;
use super::placer::Placer;
use super::solid::ON_THE_SURFACE;
use super::tessellation::SAGITTA_FOR_RAYS;
use super::{Detail, EyeSide, Instance, Light, PlacedNode, Plane, Style, View};
use crate::assets::environment::Surroundings;
use crate::assets::mesh::PARALLEL_GRAIN;
use crate::base::simd::{LANES, encoded};
use crate::engine::prepared::{FixedSolids, MaterialTable, Prepared, Summary, feature};
use crate::scene::{self, Bounds, Camera, Description, Direction, Object, Rgb};

/// In an instance's id: it is the finer mesh of a coarse solid, or the quads of points.
const FINER: u32 = 1 << 30;

pub(crate) struct World<'a> {
    pub scene: &'a Description,
    pub prepared: &'a Prepared,
    pub materials: &'a MaterialTable,
    pub style: Style,
    pub view: View,
    pub ambient: Rgb,
    /// The background's light, if it is the same all round.
    pub plain_sky: Rgb,
    /// The light from all round, under the physically based model.
    pub surroundings: Option<Surroundings>,
    /// The lights that can reach something that the eye sees.
    pub lights: Vec<Light>,
    pub planes: Vec<Plane>,
    /// The node at which every walk starts. Planes are not under it.
    pub root: u32,
    /// Whether anything bounded casts its shadow as a solid, by its triangles, and whether anything is translucent.
    pub has_solid_casters: bool,
    pub has_triangle_casters: bool,
    pub has_translucent_casters: bool,
    /// Those of the scene's BVH, and after them this view's own. Two threads that want one at once both place it.
    nodes: Vec<OnceBox<PlacedNode<'a>>>,
    pub(super) fixed_solids: FixedSolids,
}

impl<'a> World<'a> {
    pub fn new(
        scene: &'a Description,
        prepared: &'a Prepared,
        camera: &Camera,
        size: (u32, u32),
        mut style: Style,
    ) -> Self {
        let whole = &prepared.bvh.whole;
        style.blends_light = whole.has(feature::BLENDS_LIGHT) && style.secondary_rays && !style.linear;
        style.widest_mark = style.point_size.max(style.line_width).max(prepared.widest_mark);
        let Illumination { ambient, lights, surroundings } =
            Illumination::new(scene, camera, &style, prepared.bounds());
        let mut world = Self {
            scene,
            prepared,
            materials: &prepared.materials,
            style,
            view: View::new(camera, size, scene.typical_distance(&camera.position)),
            ambient,
            plain_sky: style.light_of(style.background.up),
            surroundings,
            lights: Vec::new(),
            planes: Vec::new(),
            root: 0,
            has_solid_casters: false,
            has_triangle_casters: false,
            has_translucent_casters: false,
            nodes: std::iter::repeat_with(OnceBox::new).take(prepared.bvh.nodes.len()).collect(),
            fixed_solids: match style.detail {
                Detail::Segments(segments) => prepared.fixed_solids(segments),
                _ => FixedSolids::default(),
            },
        };
        if style.cuts_vast_triangles {
            world.add_near_field();
        }
        world.add_planes();
        world.lights = world.lights_that_reach_the_eye(&lights);
        if style.shadows {
            let &PlacedNode { solid_casters, triangle_casters, translucent_casters, .. } = world.node(world.root);
            world.has_solid_casters = solid_casters != 0;
            world.has_triangle_casters = triangle_casters != 0;
            world.has_translucent_casters = translucent_casters != 0 || world.planes.iter().any(|it| it.is_translucent);
        }
        world
    }

    fn placer(&self) -> Placer<'a, '_> {
        let Self { scene, prepared, view, style, fixed_solids, .. } = self;
        Placer { scene, prepared, view, style, fixed_solids }
    }

    /// Gives vast triangles instances of their own, beside the scene's root under a new one.
    fn add_near_field(&mut self) {
        let is_near = |it: &Summary| {
            it.triangles > 0 && VAST * it.bounds.distance_to(&self.view.eye) < it.bounds.half_size().max()
        };
        let mut candidates = Vec::new();
        self.prepared.bvh.search(is_near, |slot, summary| candidates.push((slot, *summary)));
        candidates.sort_by_key(|&(slot, _)| self.prepared.bvh.item_in(slot));

        let index = self.nodes.len() as u32;
        let mut root = Box::<PlacedNode>::default();
        let placer = self.placer();
        let splits =
            candidates.iter().filter_map(|(slot, summary)| Some((*slot, summary, placer.split_near_field(*slot)?)));
        for (lane, (slot, summary, [rest, near])) in (1..LANES).zip(splits) {
            _ = self.node(slot / LANES as u32).instances[slot as usize % LANES].set(Box::new(rest));
            _ = root.instances[lane].set(Box::new(near));
            root.set_leaf(lane, index, summary, &self.view, &self.style);
        }
        if root.boxes.children != 0 {
            root.set_child(0, 0, &self.prepared.bvh.whole, &self.view, &self.style);
            self.nodes.push(OnceBox::with_value(root));
            self.root = index;
        }
    }

    /// Places large clouds of points or lines now, on all threads. Otherwise each thread that comes to one would.
    pub fn place_clouds(&self, is_traced: bool) {
        let is_cloud = |it: &Summary| {
            it.has(feature::MARKS) && it.triangles > PARALLEL_GRAIN as u64 && self.view.may_see_bounds(&it.bounds)
        };
        self.prepared.bvh.search(is_cloud, |slot, _| {
            let instance = self.instance(if is_traced { self.for_camera_ray(slot) } else { slot });
            if instance.point_size.is_some() {
                instance.mesh.points();
            }
        });
    }

    pub fn has_marks(&self) -> bool {
        self.has(feature::MARKS)
    }

    /// Their instances fill nodes that no walk reaches.
    fn add_planes(&mut self) {
        let corners = self.bounds().into_iter().flat_map(|bounds| [bounds.min, bounds.max]);
        let farthest = corners.map(|corner| self.view.point(&corner).amax()).fold(0.0, f64::max);
        let placed: Vec<_> = self.placer().planes(farthest).collect();
        for (id, (plane, instance)) in (self.nodes.len() * LANES..).zip(placed) {
            self.nodes.resize_with(id / LANES + 1, || OnceBox::with_value(Box::default()));
            _ = self.node((id / LANES) as u32).instances[id % LANES].set(Box::new(instance));
            self.planes.push(Plane { instance: id as u32, ..plane });
        }
    }

    /// Leaves out the lights that are dark, or that a plane or solid parts from the eye and so from all that rays reach.
    fn lights_that_reach_the_eye(&self, all: &[scene::Light]) -> Vec<Light> {
        let mut rooms = Vec::new();
        let mut walls = Vec::new();
        if self.style.shadows {
            let holds_eye = |it: &Summary| it.solids > 0 && it.bounds.distance_to(&self.view.eye) == 0.0;
            self.prepared.bvh.search(holds_eye, |slot, _| {
                let instance = self.instance(slot);
                rooms.extend(instance.solid.filter(|_| instance.eye_side == EyeSide::Inside && instance.is_sealed()));
            });
            walls.extend(self.planes.iter().filter(|it| !it.is_straddled && self.instance(it.instance).is_sealed()));
        }
        let is_shut_away = |light: &Light| {
            let radius = f64::from(light.radius);
            walls.iter().any(|plane| plane.height_of(&light.position) * plane.offset.signum() > radius)
                || (radius == 0.0 && rooms.iter().any(|room| room.clearance(&light.position) > ON_THE_SURFACE))
        };
        let sun = self.sun().filter(|_| !self.style.paths);
        let lights = all.iter().chain(&sun).map(|light| self.placed_light(light));
        lights.filter(|light| light.intensity != [0.0; 3] && !is_shut_away(light)).collect()
    }

    pub fn placed_light(&self, light: &scene::Light) -> Light {
        Light::new(light, &self.view, &self.style, self.bounds())
    }

    /// That of the environment, as a light. Paths find it in the environment itself.
    pub fn sun(&self) -> Option<scene::Light> {
        let (toward, irradiance) = self.surroundings.as_ref()?.sun()?;
        let brightest = irradiance.into_iter().fold(f32::MIN_POSITIVE, f32::max);
        let colour = encoded(irradiance.map(|level| level / brightest));
        Some(scene::Light::sun(Direction::new_normalize(-toward), brightest / std::f32::consts::PI, colour))
    }

    /// Whether any bounded object's material has one of these features.
    pub fn has(&self, features: u32) -> bool {
        self.prepared.bvh.whole.has(features)
    }

    /// Round the bounded objects, in the world.
    pub fn bounds(&self) -> Option<Bounds> {
        self.prepared.bounds()
    }

    #[inline(always)]
    pub fn node(&self, index: u32) -> &PlacedNode<'a> {
        self.nodes[index as usize].get().unwrap_or_else(|| self.place_node(index))
    }

    #[cold]
    #[inline(never)]
    fn place_node(&self, index: u32) -> &PlacedNode<'a> {
        let place = || PlacedNode::new(&self.prepared.bvh.nodes[index as usize], index, &self.view, &self.style);
        self.nodes[index as usize].get_or_init(place)
    }

    #[inline(always)]
    pub fn instance(&self, id: u32) -> &Instance<'a> {
        let placed =
            self.nodes.get(id as usize / LANES).and_then(|node| node.get()?.instances[id as usize % LANES].get());
        placed.unwrap_or_else(|| self.place_instance(id))
    }

    #[inline(never)]
    fn place_instance(&self, id: u32) -> &Instance<'a> {
        let slot = id & !FINER;
        let instances = &self.node(slot / LANES as u32).instances;
        let instance = instances[slot as usize % LANES].get_or_init(|| Box::new(self.placer().instance(slot, false)));
        if id == slot { instance } else { instance.finer.get_or_init(|| Box::new(self.placer().instance(slot, true))) }
    }

    /// The id of the mesh that the camera's rays meet.
    #[inline(always)]
    pub fn for_camera_ray(&self, id: u32) -> u32 {
        if self.has_marks() && self.instance(id).point_size.is_some() { id | FINER } else { id }
    }

    /// The id of the mesh that other rays than the camera's meet.
    #[inline(always)]
    pub fn for_any_ray(&self, id: u32) -> u32 {
        if self.instance(id).sagitta > SAGITTA_FOR_RAYS as f32 { id | FINER } else { id }
    }

    /// What [`Self::for_any_ray`] adds to an id, to be masked off where only the object matters.
    pub const SAME_OBJECT: u32 = !FINER;

    /// The instance that the pieces of vast triangles were cut from, or else the instance itself.
    #[inline(always)]
    pub fn uncut<'w>(&'w self, instance: &'w Instance<'a>) -> &'w Instance<'a> {
        instance.pieces.as_ref().map_or(instance, |pieces| self.instance(pieces.whole))
    }

    pub fn is_plane(&self, id: u32) -> bool {
        self.planes.first().is_some_and(|first| id & Self::SAME_OBJECT >= first.instance)
    }

    /// The index of the scene's object that a triangle of an instance belongs to.
    #[inline(always)]
    pub fn object_index(&self, instance: &Instance, triangle: u32) -> u32 {
        let lone = || Some(self.prepared.loose.as_ref()?.objects[instance.mesh.faces[triangle as usize] as usize]);
        instance.item.object.or_else(lone).unwrap_or(0)
    }

    /// The object of an instance, unless it is that of the lone triangles.
    #[inline(always)]
    pub fn object_of(&self, instance: &Instance) -> Option<&'a Object> {
        Some(&self.scene.objects[instance.item.object? as usize])
    }

    /// The instances that have been placed so far.
    pub fn placed_instances(&self) -> impl Iterator<Item = &Instance<'a>> {
        self.nodes.iter().filter_map(OnceBox::get).flat_map(|node| node.instances.iter().filter_map(OnceBox::get))
    }
}
