//! The light of a tile's samples, in floats.

use crate::base::simd::*;

/// What sixteen samples have gathered from the scene. The background is not in it.
#[derive(Clone, Copy)]
pub(crate) struct Radiance<S: Simd> {
    /// Times alpha.
    pub light: V3<S>,
    /// One minus alpha: the share of the background that shows. So all zeros is opaque black.
    pub clear: F<S>,
}

impl<S: Simd> Radiance<S> {
    #[inline(always)]
    pub fn opaque(light: V3<S>) -> Self {
        Self { light, clear: splat(light.x.simd, 0.0) }
    }

    #[inline(always)]
    fn load(simd: S, [red, green, blue, clear]: &[Lanes<f32>; 4]) -> Self {
        Self { light: V3::new(red.load(simd), green.load(simd), blue.load(simd)), clear: clear.load(simd) }
    }

    /// `light` in some lanes, and nothing in the rest.
    #[inline(always)]
    pub fn in_lanes(light: V3<S>, lanes: u16) -> Self {
        let simd = light.x.simd;
        if lanes == u16::MAX {
            return Self::opaque(light);
        }
        let lanes = mask(simd, lanes);
        Self { light: light.or(lanes, V3::zero(simd)), clear: lanes.select(splat(simd, 0.0), splat(simd, 1.0)) }
    }

    #[inline(always)]
    pub fn over(self, background: V3<S>) -> Self {
        Self::opaque(background.mul_add(self.clear, self.light))
    }

    /// To divide by.
    #[inline(always)]
    pub(super) fn alpha_above_zero(&self) -> F<S> {
        (-self.clear + 1.0).max(1e-6)
    }

    /// From linear light to sRGB. The curve applies to the colour itself, not to its product with alpha.
    #[inline(always)]
    pub fn encoded(self) -> Self {
        let alpha = self.alpha_above_zero();
        Self { light: (self.light * (splat(alpha.simd, 1.0) / alpha)).encoded() * alpha, ..self }
    }

    /// No brighter than white. Samples are cut off before they are averaged, or a bright edge would stay jagged.
    #[inline(always)]
    pub fn clamped(self) -> Self {
        Self { light: self.light.min(V3::grey(-self.clear + 1.0)), ..self }
    }

    #[inline(always)]
    pub fn scaled(self, factor: f32) -> Self {
        Self { light: self.light * splat(self.clear.simd, factor), clear: self.clear * factor }
    }
}

/// One entry for each packet.
#[derive(Default)]
pub(crate) struct RadianceBuffer(Vec<[Lanes<f32>; 4]>);

impl RadianceBuffer {
    /// What they hold is left over from before.
    pub fn make_room(&mut self, packets: usize) {
        self.0.resize(packets.max(self.0.len()), Default::default());
    }

    pub fn set_black(&mut self, packets: usize) {
        self.0.clear();
        self.make_room(packets);
    }

    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S, packet: usize) -> Radiance<S> {
        Radiance::load(simd, &self.0[packet])
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, packet: usize, Radiance { light, clear }: Radiance<S>) {
        self.0[packet] = [light.x.into(), light.y.into(), light.z.into(), clear.into()];
    }

    #[inline(always)]
    pub fn add<S: Simd>(&mut self, packet: usize, more: Radiance<S>) {
        let sum = self.get(more.clear.simd, packet);
        self.set(packet, Radiance { light: sum.light + more.light, clear: sum.clear + more.clear });
    }

    /// Adds each of `lanes` to the sample that `owners` names: a packet times sixteen, plus a lane.
    #[inline(always)]
    pub fn scatter<S: Simd>(&mut self, owners: U<S>, Radiance { light, clear }: &Radiance<S>, lanes: u16) {
        // One NaN, from a ray that only grazed something, would otherwise spoil a pixel for good.
        let total = light.x + light.y + light.z + *clear;
        for lane in each_lane(lanes & bits(total.simd_gt(0.0) & total.simd_lt(f32::MAX))) {
            let owner = owners[lane] as usize;
            let values = [light.x[lane], light.y[lane], light.z[lane], clear[lane]];
            self.0[owner / LANES].iter_mut().zip(values).for_each(|(sum, value)| sum.0[owner % LANES] += value);
        }
    }

    /// The means of sixteen runs of eight samples, which fill the eight packets from `first`.
    #[inline(always)]
    pub fn means_of_eight<S: Simd>(&self, simd: S, first: usize) -> Radiance<S> {
        let mut means = [Lanes::default(); 4];
        for (at, packet) in self.0[first..first + LANES / 2].iter().enumerate() {
            for (means, channel) in means.iter_mut().zip(packet) {
                for (half, [a, b, c, d, e, f, g, h]) in channel.0.as_chunks::<8>().0.iter().enumerate() {
                    means.0[2 * at + half] = (((a + e) + (c + g)) + ((b + f) + (d + h))) / 8.0;
                }
            }
        }
        Radiance::load(simd, &means)
    }
}
