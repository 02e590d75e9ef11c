//! What the options of an object's line change in its material.

use std::sync::Arc;

use crate::formats::readers::rt::syntax::options::is_checker_word;
use crate::formats::readers::rt::syntax::{Liberty, Line, advice};
use crate::formats::spelling::nearest;
use crate::scene::{Finish, MAX_MAGNITUDE, Material, Patterns, Rgb, Textured};

const FINISHES: [(&str, Finish); 3] = [("matte", Finish::Matte), ("metal", Finish::Metal), ("glass", Finish::Glass)];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Look {
    /// The diffuse and the specular weight.
    weights: Option<(f32, f32)>,
    shininess: Option<f32>,
    reflect: Option<f32>,
    finish: Option<Finish>,
    fuzz: Option<f32>,
    ior: Option<f32>,
    checker: Option<Checker>,
    bump_depth: Option<f32>,
    tile: Option<f32>,
    metallic: Option<f32>,
    roughness: Option<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Checker {
    Coloured(Rgb),
    /// Black or white, whichever stands out from the object's colour.
    Contrasting,
}

impl Look {
    pub fn parse(line: &mut Line) -> Self {
        if line.options.is_empty() {
            return Self::default();
        }
        let mut within = |key, range| line.option_within(key, range).map(|value| value as f32);
        let [kd, ks, reflect, fuzz, metallic, roughness] =
            ["kd", "ks", "reflect", "fuzz", "metallic", "roughness"].map(|key| within(key, 0.0..=1.0));
        let [shininess, emit] = ["shininess", "emit"].map(|key| within(key, 0.0..=MAX_MAGNITUDE));
        let bump_depth = within("bump_depth", -1000.0..=1000.0);
        let [ior, tile] = ["ior", "tile"].map(|key| line.option_above_zero(key).map(|value| value as f32));
        Self {
            weights: kd.or(ks.map(|ks| 1.0 - ks)).map(|kd| (kd, ks.unwrap_or(1.0 - kd))),
            finish: emit.map(Finish::Emitter).or(finish(line)),
            checker: checker(line),
            shininess,
            reflect,
            fuzz,
            ior,
            bump_depth,
            tile,
            metallic,
            roughness,
        }
    }

    pub fn has_checker(&self) -> bool {
        self.checker.is_some()
    }

    pub fn apply(&self, material: &mut Material) {
        if let Some((kd, ks)) = self.weights {
            material.kd = kd;
            material.set_ks(ks);
        }
        material.shininess = self.shininess.unwrap_or(material.shininess);
        material.reflect = self.reflect.unwrap_or(material.reflect);
        material.finish = self.finish.unwrap_or(material.finish);
        material.fuzz = self.fuzz.unwrap_or(material.fuzz);
        material.ior = self.ior.unwrap_or(material.ior);
        self.apply_to_physical(material);
        if self.checker.is_some() || self.bump_depth.is_some() || self.tile.is_some() {
            let is_dark = material.colour.iter().all(|&level| level < 0.5);
            let patterns: &mut Patterns = material.patterns.get_or_insert_default();
            patterns.checker = self.checker.map(|checker| match checker {
                Checker::Coloured(colour) => colour,
                Checker::Contrasting => [f32::from(is_dark); 3],
            });
            patterns.bump_depth *= self.bump_depth.unwrap_or(1.0);
            patterns.tile = self.tile.unwrap_or(patterns.tile);
        }
    }

    /// The options win over the physical values that a model's own material has.
    fn apply_to_physical(&self, material: &mut Material) {
        if self.finish.is_some() {
            material.physical = None;
            material.metallic = None;
        }
        let is_fuzzy = matches!(material.finish, Finish::Metal | Finish::Glass);
        if self.finish.is_some() || if is_fuzzy { self.fuzz } else { self.shininess }.is_some() {
            material.roughness = Textured::given(material.roughness_of_phong());
        }
        if let Some(physical) = material.physical.as_mut().map(Arc::make_mut) {
            physical.ior = self.ior.unwrap_or(physical.ior);
        }
        material.metallic = self.metallic.and_then(Textured::given).or(material.metallic.take());
        material.roughness = self.roughness.and_then(Textured::given).or(material.roughness.take());
    }
}

fn finish(line: &mut Line) -> Option<Finish> {
    let setting = line.option("material")?;
    let named = FINISHES.iter().find(|(name, _)| name.as_bytes().eq_ignore_ascii_case(setting.value.unquoted()));
    if named.is_none() {
        let guess =
            nearest(setting.value.unquoted(), FINISHES.map(|(name, _)| name)).map(|name| format!("material={name}"));
        let guess = guess.or_else(|| advice::as_options(std::slice::from_ref(&setting.value)));
        line.reject_for(&setting, guess, "`matte`, `metal` or `glass`");
    }
    named.map(|&(_, finish)| finish)
}

fn checker(line: &mut Line) -> Option<Checker> {
    let word = match line.option("checker") {
        Some(setting) => match line.rgb(&setting.value) {
            Some(colour) => return Some(Checker::Coloured(colour)),
            None => setting.field,
        },
        None => line.options.remove(line.options.iter().position(is_checker_word)?),
    };
    let help = "give the colour of the other squares, as in `checker=0,0,0`";
    line.warn(Liberty::CheckerWord, &word, "is taken to mean a plain checker", help);
    Some(Checker::Contrasting)
}
