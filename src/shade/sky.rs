//! What rays see that meet nothing.

use crate::simd::*;
use crate::world::World;

#[inline(always)]
pub(crate) fn sky<S: Simd>(world: &World, direction: V3<S>) -> V3<S> {
    let simd = direction.x.simd;
    let background = &world.style.background;
    if background.up == background.down {
        return V3::splat(simd, world.plain_sky);
    }
    let (up, down) = (V3::splat(simd, background.up), V3::splat(simd, background.down));
    let colour = (up - down).mul_add(fma(direction.unit().y, 0.5, 0.5), down);
    if world.style.linear { colour.decoded() } else { colour }
}
