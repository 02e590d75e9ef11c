//! Changes to a bare model's materials, so that it shows against a black background.

use std::collections::HashSet;
use std::sync::Arc;

use crate::base::simd::decoded;
use crate::scene::{Finish, Material, Model};

/// A colour whose brightest channel is below this would vanish against the black background.
const DARKEST: f32 = 0.2;
/// The same, for a model that has no brighter colour to show its shape.
const DARKEST_ALONE: f32 = 0.35;
/// Mirrors and glass have only the black background to show, so at least this share of them is matte.
const LEAST_MATTE: f32 = 0.6;

pub(super) fn visible_materials(model: &Model) -> Vec<Material> {
    let mut meshes = HashSet::new();
    let coloured = model.parts.iter().map(|part| &part.mesh).filter(|mesh| mesh.geometry.colours.is_some());
    let colours = coloured.filter(|mesh| meshes.insert(Arc::as_ptr(mesh))).flat_map(|mesh| &mesh.geometry.colours);
    let is_linear = model.materials.iter().any(|it| it.patterns.as_ref().is_some_and(|patterns| patterns.in_light));
    let darkest = if is_linear { decoded([DARKEST; 3])[0] } else { DARKEST };
    let has_bright_vertices =
        colours.flat_map(|it| &it.values).any(|colour| colour[..3].iter().any(|&level| level >= darkest));

    let mut materials = model.materials.to_vec();
    let may_change = |material: &&mut Material| material.physical.as_ref().is_none_or(|physical| !physical.is_unlit);
    materials.iter_mut().filter(may_change).for_each(|material| drop_dark_patterns(material, has_bright_vertices));
    // The first slot is for faces with no material, which a model with materials seldom has.
    let is_dark = materials[1..].iter().all(|it| it.colour.iter().all(|&level| level < DARKEST_ALONE));
    materials.iter_mut().filter(may_change).for_each(|it| lift(it, if is_dark { DARKEST_ALONE } else { DARKEST }));
    materials
}

/// A pattern that is dark all over becomes plain black, which can be lifted.
fn drop_dark_patterns(material: &mut Material, has_bright_vertices: bool) {
    let Some(patterns) = &mut material.patterns else { return };
    if patterns.texture.take_if(|map| map.texture.is_darker_than(DARKEST)).is_some() {
        material.colour = [0.0; 3];
    }
    if patterns.vertex_colours && !has_bright_vertices {
        patterns.vertex_colours = false;
        material.colour = [0.0; 3];
    }
}

fn lift(material: &mut Material, darkest: f32) {
    match material.finish {
        Finish::Glass => {
            material.finish = Finish::Matte;
            material.opacity = LEAST_MATTE;
        }
        Finish::Metal => material.finish = Finish::Matte,
        _ => {}
    }
    material.reflect = material.reflect.min(1.0 - LEAST_MATTE);
    let brightest = material.colour.into_iter().fold(0.0, f32::max);
    if brightest < darkest {
        // A texture multiplies the colour, and would be as good as black under a dim one.
        let is_textured = material.patterns.as_ref().is_some_and(|patterns| patterns.texture.is_some());
        let lift = if is_textured { 1.0 } else { darkest } - brightest;
        material.colour = material.colour.map(|level| level + lift);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assets::texture::Texture;
    use crate::scene::{Map, Patterns};

    #[test]
    fn patterns_are_kept_and_black_is_lifted() {
        let staged = |colour, patterns, has_bright_vertices| {
            let mut material = Material { patterns: Some(Box::new(patterns)), ..Material::coloured([colour; 3]) };
            drop_dark_patterns(&mut material, has_bright_vertices);
            lift(&mut material, DARKEST);
            let patterns = material.patterns.unwrap();
            (material.colour[0], patterns.vertex_colours || patterns.texture.is_some())
        };
        let textured = |red: u8| {
            let image = image::RgbaImage::from_fn(2, 1, |x, _| [x as u8 * red, 0, 0, 255].into());
            Patterns { texture: Some(Map::new(Arc::new(Texture::new(image)))), ..Patterns::default() }
        };
        let painted = Patterns { vertex_colours: true, ..Patterns::default() };
        assert_eq!(staged(0.0, Patterns::default(), false), (DARKEST, false));
        assert_eq!(staged(0.5, textured(200), false), (0.5, true));
        assert_eq!(staged(0.0, textured(200), false), (1.0, true));
        assert_eq!(staged(1.0, textured(9), false), (DARKEST, false));
        assert_eq!(staged(0.5, painted.clone(), true), (0.5, true));
        assert_eq!(staged(0.5, painted, false), (DARKEST, false));
    }
}
