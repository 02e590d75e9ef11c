//! Rays that wait to be traced. They are packed tight, so that every packet is full however many rays have ended.

use crate::simd::*;

/// `N` numbers for each ray, last in and first out, which keeps few waiting.
pub(crate) struct Stream<const N: usize> {
    fields: Vec<[Lanes<u32>; N]>,
    len: usize,
}

impl<const N: usize> Default for Stream<N> {
    fn default() -> Self {
        Self { fields: Vec::new(), len: 0 }
    }
}

impl<const N: usize> Stream<N> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn push<S: Simd>(&mut self, fields: &[U<S>; N], chosen: Mask<S>) {
        let (simd, packet, filled) = (fields[0].simd, self.len / LANES, self.len % LANES);
        if self.fields.len() < packet + 2 {
            self.fields.resize(packet + 2, [Lanes::default(); N]);
        }
        // The chosen lanes, in order, turned round so that they follow those that the packet holds already.
        let order = lane_numbers(simd).compress(chosen).swizzle_dyn(byte_indices(lane_numbers(simd) - filled as u32));
        let (order, free) = (byte_indices(order), mask(simd, !first_lanes(filled)));
        let (open, next) = self.fields[packet..packet + 2].split_at_mut(1);
        for ((field, open), next) in fields.iter().zip(&mut open[0]).zip(&mut next[0]) {
            let packed = field.swizzle_dyn(order);
            (*open, *next) = (free.select(packed, open.load(simd)).into(), packed.into());
        }
        self.len += bits(chosen).count_ones() as usize;
    }

    /// The last full packet, or failing that the rays that are left, with the lanes that hold them.
    #[inline(always)]
    pub fn pop(&mut self) -> ([Lanes<u32>; N], u16) {
        let full = self.len / LANES;
        if full == 0 {
            return (self.fields[0], first_lanes(std::mem::take(&mut self.len)));
        }
        self.len -= LANES;
        let open = self.fields[full];
        (std::mem::replace(&mut self.fields[full - 1], open), u16::MAX)
    }
}

/// The indices of the four bytes of each of these lanes, which count modulo sixteen.
#[inline(always)]
fn byte_indices<S: Simd>(lanes: U<S>) -> fearless_simd::u8x64<S> {
    ((lanes & (LANES as u32 - 1)) * 0x0404_0404 + 0x0302_0100).to_bytes()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_ray_comes_out_once_with_its_own_fields() {
        let mut random = fastrand::Rng::with_seed(8);
        for level in Level::available() {
            let (mut stream, mut pushed, mut popped) = (Stream::<2>::default(), Vec::new(), Vec::new());
            for round in 0..200 {
                let chosen = if round < 100 { random.u16(..) } else { 0 };
                pushed.extend(each_lane(chosen).map(|lane| 16 * round + lane as u32));
                dispatch!(level, simd => {
                    let ids = lane_numbers(simd) + 16 * round;
                    stream.push(&[ids, !ids], mask(simd, chosen));
                });
                if round % 3 == 0 {
                    let ([ids, others], lanes) = stream.pop();
                    assert!(each_lane(lanes).all(|lane| others.0[lane] == !ids.0[lane]));
                    popped.extend(each_lane(lanes).map(|lane| ids.0[lane]));
                }
            }
            popped.sort_unstable();
            assert_eq!(popped, pushed);
        }
    }
}
