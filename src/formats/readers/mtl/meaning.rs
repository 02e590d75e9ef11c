//! What the numbers of an MTL material stand for, given how exporters use them.

use super::clean::Entry;
use super::maps::Role;
use crate::scene::{Finish, Material, Rgb, Textured};

/// Below this exponent a highlight covers most of a surface, so it is dimmed as it spreads.
const BROAD_HIGHLIGHT: f32 = 32.0;
/// The `Ks` that Blender gives every material.
const USUAL_KS: f32 = 0.5;

pub(super) fn material(written: &tobj::Material, entry: &Entry) -> Material {
    let has = |role| entry.maps.iter().any(|map| map.role == role);
    let colour = written.diffuse.unwrap_or(if has(Role::Colour) { [1.0; 3] } else { Material::LIGHT_GREY });
    let mut material = Material::coloured(colour);

    set_highlight(&mut material, written.specular, written.shininess);
    // Without the map that says where, the whole surface would glow.
    material.glow = written.emissive.filter(|_| !entry.has_emission_map).unwrap_or_default();
    let from_transparency = || Some(1.0 - written.unknown_param.get("Tr")?.parse::<f32>().ok()?);
    // Exporters disagree on which end is opaque, and nobody means a material to be invisible.
    material.opacity = written.dissolve.or_else(from_transparency).filter(|&opacity| opacity > 0.0).unwrap_or(1.0);
    let ior = written.optical_density.filter(|&ior| ior > 1.0);
    material.ior = ior.unwrap_or(material.ior);

    // Exporters write a black filter for none.
    let filter = entry.filter.filter(|&filter| filter != [0.0; 3]);
    let mirror = brightest(written.specular.unwrap_or_default());
    match written.illumination_model {
        Some(0) => material.finish = Finish::Emitter(1.0),
        Some(1) => material.set_ks(0.0),
        // Exporters write 3 on anything shiny, so it takes a dominant `Ks` to make a mirror.
        Some(3) if mirror > brightest(colour).max(USUAL_KS) => material.reflect = mirror,
        Some(5) => material.reflect = mirror,
        Some(6 | 7) if (material.opacity < 1.0 || filter.is_some()) && ior.is_some() && !has(Role::Opacity) => {
            let own = if material.opacity < 1.0 {
                colour.map(|level| 1.0 - material.opacity * (1.0 - level))
            } else {
                [1.0; 3]
            };
            material.colour = std::array::from_fn(|channel| own[channel] * filter.map_or(1.0, |it| it[channel]));
            (material.finish, material.opacity) = (Finish::Glass, 1.0);
            material.roughness = None;
        }
        _ => {}
    }

    // A map with no factor stands as it is.
    let share = |key: &str, role: Role| {
        written.unknown_param.get(key).and_then(|it| it.parse().ok()).or(has(role).then_some(1.0))
    };
    material.metallic = share("Pm", Role::Metallic).and_then(Textured::given);
    material.roughness = share("Pr", Role::Roughness).and_then(Textured::given).or(material.roughness);
    material
}

/// From `Ks` and `Ns`, where they are given.
pub(crate) fn set_highlight(material: &mut Material, colour: Option<Rgb>, exponent: Option<f32>) {
    // Blender writes a roughness r as 1000 (1 − r)².
    material.roughness = Textured::given(exponent.map_or(0.5, |exponent| 1.0 - (exponent / 1000.0).min(1.0).sqrt()));
    let exponent = exponent.unwrap_or(material.shininess);
    material.shininess = exponent.max(1.0);
    let colour = colour.unwrap_or(material.ks);
    material.ks = colour.map(|ks| ks * (exponent / BROAD_HIGHLIGHT).min(1.0));
    material.is_dull = colour == [0.0; 3];
}

fn brightest(colour: Rgb) -> f32 {
    colour.into_iter().fold(0.0, f32::max)
}
