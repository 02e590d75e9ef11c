//! Rays that wait to be traced. They are packed tight, so that every packet is full however many rays have ended.

use crate::base::simd::*;

/// `N` numbers for each ray, last in and first out, which keeps few waiting.
pub(crate) struct RayQueue<const N: usize> {
    fields: [Queue; N],
}

impl<const N: usize> Default for RayQueue<N> {
    fn default() -> Self {
        Self { fields: std::array::from_fn(|_| Queue::default()) }
    }
}

impl<const N: usize> RayQueue<N> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.fields[0].len()
    }

    #[simd]
    #[inline(never)]
    pub fn push<S: Simd>(&mut self, simd: S, fields: &[U<S>; N], lanes: u16) {
        for (queue, &field) in self.fields.iter_mut().zip(fields) {
            queue.tail(1).push(field, mask(simd, lanes));
        }
    }

    /// The last sixteen rays, or failing that all that are left, with the lanes that hold them. There must be one.
    #[inline(always)]
    pub fn pop<S: Simd>(&mut self, simd: S) -> ([U<S>; N], u16) {
        let first = self.len().saturating_sub(LANES);
        let lanes = first_lanes(self.len() - first);
        let mut fields = [U::splat(simd, 0); N];
        for (field, queue) in fields.iter_mut().zip(&mut self.fields) {
            // Spare lanes repeat a real ray, so that they hold nothing from an earlier tile.
            *field = mask(simd, lanes).select(queue.vector_at(simd, first), U::splat(simd, queue[first]));
            queue.truncate(first);
        }
        (fields, lanes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_ray_comes_out_once_with_its_own_fields() {
        let mut random = fastrand::Rng::with_seed(8);
        for level in Level::available() {
            let (mut queue, mut pushed, mut popped) = (RayQueue::<2>::default(), Vec::new(), Vec::new());
            for round in 0..200 {
                let chosen = if round < 100 { random.u16(..) } else { 0 };
                pushed.extend(each_lane(chosen).map(|lane| 16 * round + lane as u32));
                dispatch!(level, simd => {
                    let ids = lane_numbers(simd) + 16 * round;
                    queue.push(simd, &[ids, !ids], chosen);
                });
                if round % 3 == 0 && queue.len() > 0 {
                    let ([ids, others], lanes) = dispatch!(level, simd => {
                        let (fields, lanes) = queue.pop(simd);
                        (fields.map(Lanes::from), lanes)
                    });
                    assert!(each_lane(lanes).all(|lane| others.0[lane] == !ids.0[lane]));
                    popped.extend(each_lane(lanes).map(|lane| ids.0[lane]));
                }
            }
            popped.sort_unstable();
            assert_eq!(popped, pushed);
        }
    }
}
