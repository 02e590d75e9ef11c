//! What rays see that meet nothing.

use crate::base::simd::*;
use crate::engine::world::World;
use crate::scene::Backdrop;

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

/// What the camera's own rays see.
#[inline(always)]
pub(crate) fn backdrop<S: Simd>(world: &World, direction: V3<S>) -> V3<S> {
    match (world.style.backdrop, &world.surroundings) {
        (Backdrop::Environment, Some(surroundings)) => surroundings.seen(direction.x.simd, direction.unit()),
        (Backdrop::White, _) => V3::one(direction.x.simd),
        _ => sky(world, direction),
    }
}
