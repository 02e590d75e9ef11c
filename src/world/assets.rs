//! What all views of a scene share: materials, loaded meshes and unit meshes.

use std::collections::HashMap;
use std::sync::Arc;

use super::detail::{FREQUENCIES, SEGMENT_COUNTS};
use super::{Falloff, Materials, MeshStore, Style};
use crate::mesh::{Geometry, Lathe, Mesh, Row, Solid, icosphere};
use crate::scene::{Material, Point, Rgb, Scene, Shape};

pub(crate) struct Assets<'a> {
    pub scene: &'a Scene,
    pub style: Style,
    pub materials: Materials,
    pub ambient: Rgb,
    /// Of the bounded objects, if the falloff of light needs it.
    pub(super) middle: Option<Point>,
    /// The background's light, if it is the same all round.
    pub plain_sky: Rgb,
    /// The first material of each object.
    pub(super) material_of: Vec<u32>,
    /// The bits of the kinds of the loose triangles' materials.
    pub(super) loose_kinds: u32,
    pub(super) square: Mesh,
    pub(super) plane: Mesh,
    pub store: MeshStore,
}

/// The corners of the triangle that stands for a plane. It holds the unit circle.
pub(super) const PLANE_CORNERS: [Row; 3] = [[-2.0, -1.0, 0.0, 0.0], [2.0, -1.0, 0.0, 0.0], [0.0, 2.0, 0.0, 0.0]];

impl<'a> Assets<'a> {
    #[cfg(test)]
    pub fn new(scene: &'a Scene, style: Style) -> Self {
        Self::reusing(scene, style, &MeshStore::default())
    }

    /// Builds only the meshes that `store` lacks.
    pub fn reusing(scene: &'a Scene, style: Style, store: &MeshStore) -> Self {
        let (mut materials, mut of_model) = (Materials::default(), HashMap::new());
        // Lanes that hit nothing still fetch a material.
        materials.add(&[Material::default()], &style);
        let material_of: Vec<u32> = (scene.objects.iter())
            .map(|object| match (&object.material, &object.shape) {
                (Some(material), _) => materials.add(std::slice::from_ref(material), &style),
                (None, Shape::Model { model, .. }) => {
                    *of_model.entry(Arc::as_ptr(model)).or_insert_with(|| materials.add(&model.materials, &style))
                }
                (None, _) => materials.add(&[Material::default()], &style),
            })
            .collect();
        for object in &scene.objects {
            if let Shape::Model { model, .. } = &object.shape {
                model.mesh();
            }
        }
        let flat = |positions: &[Row], triangles: &[[u32; 4]]| {
            Mesh::new(Geometry { positions: positions.to_vec(), triangles: triangles.to_vec(), ..Geometry::default() })
        };
        let square_corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(|(x, y)| [x, y, 0.0, 0.0]);
        let loose: Vec<_> = (scene.objects.iter().zip(&material_of))
            .filter_map(|(object, &material)| match &object.shape {
                Shape::Triangle(corners) => Some((corners, material)),
                _ => None,
            })
            .collect();
        let loose_kinds = loose.iter().fold(0, |all, &(_, material)| all | materials.kinds[material as usize]);
        let assets = Self {
            scene,
            style,
            materials,
            middle: (style.falloff == Falloff::Automatic)
                .then(|| scene.bounds())
                .flatten()
                .map(|bounds| bounds.centre()),
            ambient: style.light_of(scene.ambient.colour).map(|level| level * scene.ambient.ratio),
            plain_sky: style.light_of(style.background.up),
            loose_kinds,
            material_of,
            square: flat(&square_corners, &[[0, 1, 2, 0], [0, 2, 3, 0]]),
            plane: flat(&PLANE_CORNERS, &[[0, 1, 2, 0]]),
            store: store.renewed(style.segments, &loose),
        };
        // These may be large enough to build in parallel, which must not happen while other threads wait for them.
        for solid in scene.objects.iter().filter_map(|object| object.shape.solid()) {
            assets.fixed_lathe(solid);
        }
        assets
    }

    /// The material of each `tr` line, which is its own, and its index among the objects.
    pub fn loose_triangles(&self) -> impl Iterator<Item = (u32, u32)> {
        let objects = self.scene.objects.iter().zip(&self.material_of).zip(0..);
        objects.filter(|((object, _), _)| matches!(object.shape, Shape::Triangle(_))).map(|((_, &own), at)| (own, at))
    }

    pub(super) fn icosphere(&self, level: usize) -> &Mesh {
        self.store.icospheres[level].get_or_init(|| Mesh::of_solid(Solid::Sphere, icosphere(FREQUENCIES[level])))
    }

    pub(super) fn lathe(&self, solid: Solid, level: usize) -> &Mesh {
        let lathe = Lathe { solid, segments: SEGMENT_COUNTS[level] };
        self.store.lathes[solid as usize][level].get_or_init(|| Mesh::of_solid(solid, lathe.geometry()))
    }

    /// The mesh with the style's number of segments, if it has one.
    pub(super) fn fixed_lathe(&self, solid: Solid) -> Option<&Mesh> {
        let lathe = Lathe { solid, segments: self.style.segments? };
        Some(self.store.fixed_lathes[solid as usize].get_or_init(|| Mesh::new(lathe.geometry())))
    }

    pub(super) fn typical_distance(&self, eye: &Point) -> f64 {
        typical_distance(self.scene, eye)
    }
}

/// The median, over a sample of the objects, of how far they reach from `eye`. Above zero.
pub(crate) fn typical_distance(Scene { objects, .. }: &Scene, eye: &Point) -> f64 {
    let reach = |shape: &Shape| match shape.bounds() {
        Some(bounds) => (bounds.centre() - eye).amax() + bounds.reach().amax(),
        None => (shape.placement().translation - eye).amax(),
    };
    let sample = objects.iter().step_by(objects.len() / 64 + 1).map(|object| reach(&object.shape));
    median(sample.filter(|&distance| distance > 0.0).collect()).unwrap_or(1.0)
}

pub(super) fn median(mut values: Vec<f64>) -> Option<f64> {
    let middle = values.len().checked_sub(1)? / 2;
    Some(*values.select_nth_unstable_by(middle, f64::total_cmp).1)
}
