//! What a material has beyond plain Phong shading, as bits. A packet takes only the steps that its lanes' bits ask for.

pub(crate) const METAL: u32 = 1;
pub(crate) const GLASS: u32 = 1 << 1;
/// Some share of it is a plain mirror.
pub(crate) const MIRROR: u32 = 1 << 2;
/// Light passes straight through some or all of it.
pub(crate) const SHEER: u32 = 1 << 3;
/// It gives off light, and reflects none.
pub(crate) const EMITTER: u32 = 1 << 4;
/// It gives off light, as an emitter does or besides reflecting it.
pub(crate) const GLOWING: u32 = 1 << 5;
pub(crate) const PATTERNED: u32 = 1 << 6;
/// A whole polygon has one colour.
pub(crate) const PER_POLYGON: u32 = 1 << 7;
/// Its kd, ks or shininess is not the default.
pub(crate) const OWN_WEIGHTS: u32 = 1 << 8;
/// Its only pattern is a picture of its colour. It has this in place of [`PATTERNED`].
pub(crate) const COLOUR_MAP: u32 = 1 << 9;
/// It is sheer, and mixes with what lies behind it as linear light.
pub(crate) const BLENDS_LIGHT: u32 = 1 << 10;
/// No material has this, but an item of points or lines does.
pub(crate) const MARKS: u32 = 1 << 11;

/// Only under the physically based model: it has a clear coat, or a sheen, or its glass fills the mesh.
pub(crate) const COAT: u32 = 1 << 12;
pub(crate) const SHEEN: u32 = 1 << 13;
pub(crate) const SOLID: u32 = 1 << 14;
/// In forward shading, its alpha lets the pixel behind it show.
pub(crate) const BLENDED: u32 = 1 << 15;

pub(crate) const ANY_PATTERN: u32 = PATTERNED | COLOUR_MAP;
/// It sends rays on.
pub(crate) const SCATTERS: u32 = METAL | GLASS | MIRROR | SHEER;
/// Rays get to its other side.
pub(crate) const SEE_THROUGH: u32 = GLASS | SHEER;

pub(super) fn those_that_hold(features: impl IntoIterator<Item = (bool, u32)>) -> u32 {
    features.into_iter().fold(0, |all, (holds, bits)| if holds { all | bits } else { all })
}
