//! The colours of a tile's samples, before they are rounded.

use crate::simd::*;

/// Sixteen colours.
#[derive(Clone, Copy)]
pub(crate) struct Colour<S: Simd> {
    /// Times alpha.
    pub light: V3<S>,
    /// One minus alpha, so that all zeros is opaque black.
    pub clear: F<S>,
}

impl<S: Simd> Colour<S> {
    #[inline(always)]
    pub fn opaque(light: V3<S>) -> Self {
        Self { light, clear: splat(light.x.simd, 0.0) }
    }
}

/// One entry for each packet.
#[derive(Default)]
pub(crate) struct Colours(Vec<([Lanes<f32>; 3], Lanes<f32>)>);

impl Colours {
    /// What they hold is left over from before.
    pub fn make_room(&mut self, packets: usize) {
        self.0.resize(packets.max(self.0.len()), Default::default());
    }

    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, packet: usize) -> Colour<S> {
        Colour { light: V3::load(simd, &self.0[packet].0), clear: self.0[packet].1.load(simd) }
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, packet: usize, colour: &Colour<S>) {
        self.0[packet] = (colour.light.stored(), colour.clear.into());
    }

    pub fn red(&self, packet: usize, lane: usize) -> f32 {
        self.0[packet].0[0].0[lane]
    }

    pub fn set_black(&mut self, packets: usize) {
        self.0.clear();
        self.make_room(packets);
    }

    /// Adds each of `lanes` to the sample that `owners` names: a packet times sixteen, plus a lane.
    #[inline(always)]
    pub fn add<S: Simd>(&mut self, owners: U<S>, colour: &Colour<S>, lanes: u16) {
        // One NaN, from a ray that only grazed something, would otherwise spoil a pixel for good.
        let sum = colour.light.x + colour.light.y + colour.light.z + colour.clear;
        for lane in each_lane(lanes & bits(sum.simd_gt(0.0) & sum.simd_lt(f32::MAX))) {
            let ((light, clear), at) = (&mut self.0[owners[lane] as usize / LANES], owners[lane] as usize % LANES);
            light.iter_mut().zip(colour.light.lane(lane)).for_each(|(sum, value)| sum.0[at] += value);
            clear.0[at] += colour.clear[lane];
        }
    }
}
