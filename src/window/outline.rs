//! The outline of the selected object, found in a picture of it in white on black.

use std::ops::ControlFlow;

use crate::film::Image;
use crate::render::{Mode, RenderError, Renderer, Settings};
use crate::scene::{Ambient, Camera, Material, Object, Scene};
use crate::world::MeshStore;

/// The pixels at the edge of an object, in a picture of the size that `settings` give. A bounded object is outlined
/// whole, whatever hides it. A plane has no edge but where other things cut it.
pub(super) fn outline(
    (scene, selected): (&Scene, usize),
    camera: &Camera,
    settings: &Settings,
    store: &mut MeshStore,
) -> Result<Vec<[u32; 2]>, RenderError> {
    let painted = |index: usize| {
        let material = Some(Material::coloured([f32::from(index == selected); 3]));
        Object { material, ..scene.objects[index].clone() }
    };
    let is_bounded = scene.objects[selected].shape.bounds().is_some();
    let stencil = Scene {
        ambient: Ambient { ratio: 1.0, colour: [1.0; 3] },
        cameras: vec![*camera],
        objects: if is_bounded { selected..selected + 1 } else { 0..scene.objects.len() }.map(painted).collect(),
        ..Scene::default()
    };
    let Settings { size, shading, segments, cull_backfaces, .. } = *settings;
    let settings = Settings { size, shading, segments, cull_backfaces, ..Settings::default() };
    let (renderer, mut image) =
        (Renderer::reusing(&stencil, &settings.mode(Mode::Raster).samples(1), store)?, Image::default());
    renderer.draw(camera, &mut image, &|_| ControlFlow::Continue(()))?;
    *store = renderer.store();
    Ok(edges(&image))
}

/// The pixels that differ from the next to the right or below.
fn edges(image: &Image) -> Vec<[u32; 2]> {
    let rows: Vec<_> = image.rgb.as_chunks::<3>().0.chunks(image.width as usize).collect();
    let mut edges = Vec::new();
    for (y, row) in rows.iter().enumerate() {
        let below = rows.get(y + 1).unwrap_or(row);
        if row == below && row[1..] == row[..row.len() - 1] {
            continue;
        }
        let is_at_edge =
            |&x: &usize| row[x][0] != below[x][0] || row.get(x + 1).is_some_and(|next| next[0] != row[x][0]);
        edges.extend((0..row.len()).filter(is_at_edge).map(|x| [x as u32, y as u32]));
    }
    edges
}
