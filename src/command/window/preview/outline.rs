//! The outline of the selected object, found among the ids of a picture.

use std::sync::Arc;

use crate::api::Scene;
use crate::base::film::{Image, Output};
use crate::engine::render::{Mode, RenderError, Settings};
use crate::scene::{Camera, Description, Shape};

/// A bounded object is outlined whole, whatever hides it. A plane has no edge but where other things cut it.
pub(super) struct Outliner {
    scene: Arc<Scene>,
    selected: usize,
    /// What is drawn, and the object's id there.
    stencil: Scene,
    id: u32,
}

impl Outliner {
    pub fn new(scene: &Arc<Scene>, selected: usize) -> Self {
        let object = &scene.description().objects[selected];
        let (stencil, index) = match object.shape {
            Shape::Plane { .. } => (Scene::clone(scene), selected),
            _ => (Scene::of(Description { objects: vec![object.clone()], ..Description::default() }), 0),
        };
        Self { scene: Arc::clone(scene), selected, stencil, id: index as u32 + 1 }
    }

    pub fn is_for(&self, scene: &Arc<Scene>, selected: usize) -> bool {
        Arc::ptr_eq(&self.scene, scene) && self.selected == selected
    }

    /// The pixels at the object's edge, in a picture of the size that `settings` give.
    pub fn outline(&self, camera: &Camera, settings: Settings) -> Result<Vec<[u32; 2]>, RenderError> {
        let image = self.stencil.render(&(*camera).into(), &settings.mode(Mode::Raster).outputs(&[Output::Ids]))?;
        Ok(edges(&image, self.id))
    }
}

/// The pixels that have the id while the next to the right or below has not, or the other way round.
fn edges(image: &Image, id: u32) -> Vec<[u32; 2]> {
    let rows: Vec<_> = image.ids().chunks(image.width() as usize).collect();
    let differ = |one: u32, other: u32| (one == id) != (other == id);
    let mut edges = Vec::new();
    for (y, row) in rows.iter().enumerate() {
        let below = rows.get(y + 1).unwrap_or(row);
        if row == below && row[1..] == row[..row.len() - 1] {
            continue;
        }
        let is_at_edge =
            |&x: &usize| differ(row[x], below[x]) || row.get(x + 1).is_some_and(|&next| differ(row[x], next));
        edges.extend((0..row.len()).filter(is_at_edge).map(|x| [x as u32, y as u32]));
    }
    edges
}
