//! A scene's materials as rows, for kernels to gather.

use super::{Specular, Style};
use crate::mesh::Row;
use crate::scene::{Finish, Material};

/// The bits of [`Materials::kinds`].
pub(crate) mod kind {
    pub const METAL: u32 = 1;
    pub const GLASS: u32 = 2;
    pub const EMITTER: u32 = 4;
    pub const PATTERNED: u32 = 8;
    /// It sends rays on.
    pub const OPTICAL: u32 = 16;
    /// It gives off light, as an emitter does or besides reflecting it.
    pub const GLOWING: u32 = 32;
    /// Light passes straight through some or all of it.
    pub const SHEER: u32 = 64;
    /// A whole polygon has one colour.
    pub const PER_POLYGON: u32 = 128;
}

#[derive(Default)]
pub(crate) struct Materials {
    pub described: Vec<Material>,
    /// 0 for a plain Phong material.
    pub kinds: Vec<u32>,
    /// Red, green, blue and kd.
    pub diffuse: Vec<Row>,
    /// ks and the shininess.
    pub gloss: Vec<Row>,
    /// The share that is a mirror, the fuzz, the index of refraction and the opacity.
    pub optics: Vec<Row>,
    /// The glow, and how much of its colour an emitter gives off.
    pub glow: Vec<Row>,
    /// The bits of all the kinds.
    pub any: u32,
    /// Some material has another ks or shininess than the default.
    pub gloss_varies: bool,
}

impl Materials {
    /// Returns the index of the first.
    pub(super) fn add(&mut self, materials: &[Material], style: &Style) -> u32 {
        let first = self.described.len() as u32;
        materials.iter().for_each(|material| self.push(material, style));
        first
    }

    fn push(&mut self, material: &Material, style: &Style) {
        let (default, kind) = (Material::default(), kind_of(material, style));
        let row = |[red, green, blue]: [f32; 3], fourth: f32| [red, green, blue, fourth];
        let (kd, ks) = if style.specular == Specular::None { (1.0, [0.0; 3]) } else { (material.kd, material.ks) };
        let (reflect, opacity) = if style.secondary_rays { (material.reflect, material.opacity) } else { (0.0, 1.0) };
        let emit = if let Finish::Emitter(strength) = material.finish { strength } else { 0.0 };
        self.diffuse.push(row(style.light_of(material.colour), kd));
        self.gloss.push(row(ks, material.shininess));
        self.optics.push([if kind & kind::EMITTER == 0 { reflect } else { 0.0 }, material.fuzz, material.ior, opacity]);
        self.glow.push(row(style.light_of(material.glow), emit));
        self.kinds.push(kind);
        self.any |= kind;
        self.gloss_varies |= (material.ks, material.shininess) != (default.ks, default.shininess);
        self.described.push(material.clone());
    }

    /// The bits of the kinds of `count` materials from `first`.
    pub fn kinds_of(&self, first: u32, count: usize) -> u32 {
        self.kinds[first as usize..][..count].iter().fold(0, |all, kind| all | kind)
    }
}

/// Without secondary rays, what would show them is drawn as a plain surface.
fn kind_of(material: &Material, style: &Style) -> u32 {
    let bits = |holds: bool, bits: u32| if holds { bits } else { 0 };
    let sheer = material.opacity < 1.0 || material.patterns.as_ref().is_some_and(|patterns| patterns.opacity.is_some());
    let optical = bits(material.finish == Finish::Metal, kind::METAL | kind::OPTICAL)
        | bits(material.finish == Finish::Glass, kind::GLASS | kind::OPTICAL)
        | bits(material.reflect > 0.0, kind::OPTICAL)
        | bits(sheer, kind::SHEER | kind::OPTICAL);
    bits(style.secondary_rays, optical)
        | bits(matches!(material.finish, Finish::Emitter(_)), kind::EMITTER | kind::GLOWING)
        | bits(material.glow != [0.0; 3], kind::GLOWING)
        | bits(material.patterns.is_some(), kind::PATTERNED)
        | bits(material.per_polygon && !style.smooth && !style.linear, kind::PER_POLYGON)
}
