//! The values that settings may have.

use std::ops::RangeInclusive;

use super::Settings;
use crate::assets::mesh::normals::CREASES;
use crate::base::film::Region;
use crate::engine::render::RenderError;
use crate::engine::world::Falloff;
use crate::scene::Description;

pub(crate) const SIDES: RangeInclusive<u32> = 1..=65_536;
pub(crate) const MOST_PIXELS: u64 = 1 << 28;
pub(crate) const SAMPLES: RangeInclusive<u32> = 1..=65_536;
pub(crate) const SEGMENTS: RangeInclusive<u32> = 3..=2_048;
pub(crate) const BOUNCES: RangeInclusive<u32> = 0..=65_536;
pub(crate) const MARK_SIZES: RangeInclusive<f64> = 0.5..=256.0;
pub(crate) const STOPS: RangeInclusive<f32> = -64.0..=64.0;

impl Settings {
    pub(crate) fn check(&self, scene: &Description) -> Result<(), RenderError> {
        let (width, height) = self.size_for(scene);
        let region = self.region_for(scene);
        if !SIDES.contains(&width) || !SIDES.contains(&height) || region.pixels() > MOST_PIXELS {
            Err(RenderError::Size)
        } else if region.pixels() == 0 || region.within(&Region::whole((width, height))) != region {
            Err(RenderError::Region)
        } else if self.samples.is_some_and(|count| !SAMPLES.contains(&count)) {
            Err(RenderError::Samples)
        } else if self.segments.is_some_and(|count| !SEGMENTS.contains(&count)) {
            Err(RenderError::Segments)
        } else if self.bounces.is_some_and(|count| !BOUNCES.contains(&count)) {
            Err(RenderError::Bounces)
        } else if !STOPS.contains(&self.exposure) {
            Err(RenderError::Exposure)
        } else if self.clamp.is_some_and(|most| !is_positive(most.into())) {
            Err(RenderError::Clamp)
        } else if matches!(self.falloff, Falloff::At(distance) if !is_positive(distance)) {
            Err(RenderError::Falloff)
        } else if self.occlusion.flatten().is_some_and(|distance| !is_positive(distance)) {
            Err(RenderError::Occlusion)
        } else if !MARK_SIZES.contains(&self.point_size) || !MARK_SIZES.contains(&self.line_width) {
            Err(RenderError::MarkSize)
        } else if !CREASES.contains(&self.edge_crease) {
            Err(RenderError::Crease)
        } else {
            Ok(())
        }
    }
}

pub(crate) fn is_positive(value: f64) -> bool {
    value > 0.0 && value.is_finite()
}
