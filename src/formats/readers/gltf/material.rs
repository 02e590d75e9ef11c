//! The values of one material, each within its range.

use serde_json::Value;

use super::json::{number, numbers};
use crate::formats::fault::Fault;
use crate::scene::{AlphaMode, Map, Physical, Rgb, Textured};

/// For the values that have no upper end.
const LARGEST: f64 = 1e15;

/// Gives the map of a `textureInfo`, and is told whether that holds colours.
pub(super) type MapOf<'a> = &'a mut dyn FnMut(&Value, bool) -> Result<Option<Map>, Fault>;

/// Of null, it is glTF's default material. The base colour's picture is asked for first.
pub(super) fn physical(material: &Value, map_of: MapOf) -> Result<Physical, Fault> {
    let mut reader = Reader(map_of);
    let extension = |name: &str| &material["extensions"][format!("KHR_materials_{name}")];
    let [specular, volume, coat, sheen] = ["specular", "volume", "clearcoat", "sheen"].map(extension);
    let core = &material["pbrMetallicRoughness"];
    let glossy = Some(extension("pbrSpecularGlossiness")).filter(|it| it.is_object());
    let (owner, base) = glossy.map_or((core, "baseColor"), |glossy| (glossy, "diffuse"));
    let base_colour = reader.colour(owner, base, 1.0, 1.0)?;
    let strength = within(extension("emissive_strength"), "emissiveStrength", 1.0, LARGEST);
    let emission = reader.colour(material, "emissive", 0.0, LARGEST)?;
    Ok(Physical {
        base: base_colour,
        alpha: numbers::<4>(owner, &format!("{base}Factor"), 1.0)[3].clamp(0.0, 1.0) as f32,
        alpha_mode: match material["alphaMode"].as_str() {
            Some("MASK") => AlphaMode::Mask(within(material, "alphaCutoff", 0.5, LARGEST)),
            Some("BLEND") => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        },
        metallic: match glossy {
            Some(_) => Textured::plain(0.0),
            None => {
                reader.textured(within(core, "metallicFactor", 1.0, 1.0), &core["metallicRoughnessTexture"], false)?
            }
        },
        roughness: match glossy {
            Some(glossy) => Textured::plain(1.0 - within(glossy, "glossinessFactor", 1.0, 1.0)),
            None => {
                reader.textured(within(core, "roughnessFactor", 1.0, 1.0), &core["metallicRoughnessTexture"], false)?
            }
        },
        normal: reader.normals(&material["normalTexture"])?,
        occlusion: reader.textured(
            within(&material["occlusionTexture"], "strength", 1.0, 1.0),
            &material["occlusionTexture"],
            false,
        )?,
        emission: Textured { factor: emission.factor.map(|level| (level * strength).min(LARGEST as f32)), ..emission },
        ior: within(extension("ior"), "ior", 1.5, LARGEST),
        specular: reader.share(specular, "specular", 1.0, 1.0)?,
        specular_colour: reader.colour(specular, "specularColor", 1.0, LARGEST)?,
        reflectance: glossy
            .map(|it| reader.textured(colour(it, "specularFactor", 1.0, 1.0), &it["specularGlossinessTexture"], true))
            .transpose()?,
        transmission: reader.share(extension("transmission"), "transmission", 0.0, 1.0)?,
        thickness: reader.share(volume, "thickness", 0.0, LARGEST)?,
        attenuation_colour: colour(volume, "attenuationColor", 1.0, 1.0),
        attenuation_distance: within(volume, "attenuationDistance", f64::INFINITY, f64::INFINITY),
        clearcoat: reader.share(coat, "clearcoat", 0.0, 1.0)?,
        clearcoat_roughness: reader.share(coat, "clearcoatRoughness", 0.0, 1.0)?,
        clearcoat_normal: reader.normals(&coat["clearcoatNormalTexture"])?,
        sheen_colour: reader.colour(sheen, "sheenColor", 0.0, 1.0)?,
        sheen_roughness: reader.share(sheen, "sheenRoughness", 0.0, 1.0)?,
        is_unlit: extension("unlit").is_object(),
        is_double_sided: material["doubleSided"] == true,
    })
}

fn within(object: &Value, key: &str, default: f64, most: f64) -> f32 {
    number(object, key, default).clamp(0.0, most) as f32
}

fn colour(object: &Value, key: &str, default: f64, most: f64) -> Rgb {
    numbers(object, key, default).map(|level| level.clamp(0.0, most) as f32)
}

struct Reader<'a>(MapOf<'a>);

impl Reader<'_> {
    fn textured<T>(&mut self, factor: T, info: &Value, is_colour: bool) -> Result<Textured<T>, Fault> {
        Ok(Textured { factor, map: (self.0)(info, is_colour)? })
    }

    /// From the keys that start with `name`, and end in `Factor` and `Texture`.
    fn share(&mut self, object: &Value, name: &str, default: f64, most: f64) -> Result<Textured<f32>, Fault> {
        self.textured(within(object, &format!("{name}Factor"), default, most), &object[format!("{name}Texture")], false)
    }

    fn colour(&mut self, object: &Value, name: &str, default: f64, most: f64) -> Result<Textured<Rgb>, Fault> {
        self.textured(colour(object, &format!("{name}Factor"), default, most), &object[format!("{name}Texture")], true)
    }

    fn normals(&mut self, info: &Value) -> Result<Textured<f32>, Fault> {
        self.textured(number(info, "scale", 1.0).clamp(-1000.0, 1000.0) as f32, info, false)
    }
}
