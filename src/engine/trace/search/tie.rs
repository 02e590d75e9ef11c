//! Which of two surfaces shows where they coincide. The rasterizer and the rays both ask here.
//!
//! The earlier object wins, and any object wins over a plane. Within one mesh a face that is seen from the front wins,
//! and then the earlier face. So the order in which they are tested does not matter.

use crate::base::simd::*;
use crate::engine::trace::Hits;
use crate::engine::world::{Instance, World};

/// Those of `lanes` in which the `primitives` of an instance win over the hits so far.
#[simd]
#[inline(never)]
pub(crate) fn winners_of_ties<S: Simd>(
    simd: S,
    world: &World,
    instance: u32,
    primitives: U<S>,
    old: &Hits,
    lanes: u16,
) -> u16 {
    let challenger = world.instance(instance);
    let mut winners = 0;
    // A tie with the end of the ray is lost.
    let mut holders = old.by_instance(lanes & old.lanes(simd));
    while let Some((holder, lanes)) = holders.next(simd) {
        let holder = world.instance(holder);
        if challenger.rank < holder.rank {
            winners |= lanes;
        } else if challenger.rank == holder.rank {
            let order = side_and_face(challenger, primitives).simd_lt(side_and_face(holder, old.primitive.load(simd)));
            winners |= lanes & bits(order);
        }
    }
    winners
}

#[inline(always)]
fn side_and_face<S: Simd>(instance: &Instance, primitives: U<S>) -> U<S> {
    (primitives & Hits::BACK) | gather(&instance.mesh.faces, primitives & !Hits::BACK)
}
