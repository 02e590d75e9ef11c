//! The shadows of a tile's packets, as masks of their lanes.

use super::kept::PlacedMap;
use super::meshes::{Job, MeshShadows};
use super::receivers::bound_blocks;
use super::soft::mark_obstructed;
use super::solids::SolidShadows;
use super::{GroupBounds, Receivers};
use crate::base::simd::*;
use crate::engine::world::{Light, Plane, World};

/// What is known of one light at one packet.
#[derive(Clone, Copy)]
pub(crate) struct Shadow {
    /// The lanes that it does not reach.
    pub dark: u16,
    /// The lanes where it takes rays to tell how much of it arrives.
    pub traced: u16,
}

impl Shadow {
    pub const NONE: Self = Self { dark: 0, traced: 0 };
    pub const UNKNOWN: Self = Self { dark: 0, traced: u16::MAX };
}

#[derive(Default)]
pub(crate) struct ShadowMasks {
    /// For each light in turn, an entry for each packet.
    dark: Vec<u16>,
    traced: Vec<u16>,
    /// For each packet, the union of `traced` over the lights.
    traced_for_any: Vec<u16>,
    packets: usize,
    groups: Vec<GroupBounds>,
    nodes: Vec<u32>,
    solids: SolidShadows,
    meshes: MeshShadows,
}

impl ShadowMasks {
    #[inline(always)]
    pub fn of(&self, light: usize, packet: usize) -> Shadow {
        let at = light * self.packets + packet;
        Shadow { dark: self.dark[at], traced: self.traced[at] }
    }

    /// For each light in turn.
    #[inline(always)]
    pub fn dark(&self, packet: usize) -> impl Iterator<Item = u16> {
        self.dark[packet.min(self.dark.len())..].iter().step_by(self.packets).copied()
    }

    /// Whether a packet needs no shadow rays.
    #[inline(always)]
    pub fn are_known(&self, packet: usize) -> bool {
        self.traced_for_any[packet] == 0
    }

    /// Leaves every shadow to rays.
    pub fn skip(&mut self, world: &World, packets: usize) {
        self.clear(world, packets);
        if world.style.shadows {
            self.traced.fill(u16::MAX);
            self.traced_for_any.fill(u16::MAX);
        }
    }

    fn clear(&mut self, world: &World, packets: usize) {
        self.packets = packets;
        self.traced_for_any.clear();
        self.traced_for_any.resize(packets, 0);
        for masks in [&mut self.dark, &mut self.traced] {
            masks.clear();
            masks.resize(world.lights.len() * packets, 0);
        }
    }

    /// Settles all that opaque things do to point lights. Rays are left with what lies behind translucent things, and
    /// with the lights that have a size where something may be in their way.
    #[simd]
    #[inline(never)]
    pub fn cast<S: Simd>(&mut self, simd: S, world: &World, maps: &[Option<PlacedMap>], receivers: Receivers) {
        self.clear(world, receivers.seen.len());
        if !world.style.shadows || receivers.seen.iter().all(|&lanes| lanes == 0) {
            return;
        }
        self.groups.clear();
        if world.has_solid_casters || world.has_triangle_casters {
            bound_blocks(simd, receivers, world.has_triangle_casters, &mut self.groups);
        }
        let masks = self.dark.chunks_exact_mut(self.packets).zip(self.traced.chunks_exact_mut(self.packets));
        for (index, (light, (dark, traced))) in world.lights.iter().zip(masks).enumerate() {
            if light.radius > 0.0 {
                mark_obstructed(simd, world, light, receivers, &self.groups, &mut self.nodes, traced);
                continue;
            }
            for plane in world.planes.iter().filter(|plane| plane.is_straddled || plane.is_translucent) {
                mark_behind(simd, plane, light, receivers, if plane.is_opaque { &mut *dark } else { &mut *traced });
            }
            if world.has_solid_casters {
                self.solids.cast(simd, world, light, receivers, &self.groups, dark);
            }
            if world.has_triangle_casters {
                let map = maps.get(index).and_then(Option::as_ref);
                self.meshes.cast(simd, &Job { world, light, map, receivers, groups: &self.groups }, [dark, traced]);
            }
        }
        for traced in self.traced.chunks_exact(self.packets) {
            self.traced_for_any.iter_mut().zip(traced).for_each(|(any, traced)| *any |= traced);
        }
    }
}

/// A segment meets a plane's triangle just if its ends lie on opposite sides.
#[inline(always)]
fn mark_behind<S: Simd>(simd: S, plane: &Plane, light: &Light, receivers: Receivers, marks: &mut [u16]) {
    let height = plane.height_of(&light.position);
    if height != 0.0 {
        let toward_light = plane.row().map(|factor| factor * height.signum() as f32);
        for (packet, marks) in marks.iter_mut().enumerate() {
            *marks |= bits(receivers.points(simd, packet).point_by_row(&toward_light).simd_lt(0.0));
        }
    }
}
