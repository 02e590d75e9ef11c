//! Filtering many packets' footprints on one picture, with a short loop for each stage so that the core overlaps them.

use super::probes::{Probe, ProbeLine, ProbeSink};
use super::{Addressing, Footprint, Layer, Texture};
use crate::base::simd::*;

/// Gives the same bits as [`Texture::filtered_together`].
#[derive(Default)]
pub(crate) struct ReadBatch {
    reads: Vec<Read>,
    lines: Vec<ProbeLine>,
    probes: Probes,
    sums: Vec<[Lanes<f32>; 3]>,
}

struct Read {
    /// The fields of a [`Footprint`].
    footprint: [Lanes<f32>; 5],
    lanes: u16,
    target: usize,
}

/// With the length of each one's rows, and the index of its read.
#[derive(Default)]
struct Probes {
    probes: Vec<Probe>,
    owners: Vec<(u32, u32)>,
    read: u32,
}

impl ProbeSink for Probes {
    #[inline(always)]
    fn take(&mut self, probe: Probe, row_length: u32) {
        self.probes.push(probe);
        self.owners.push((row_length, self.read));
    }
}

impl ReadBatch {
    /// Asks for some lanes of the colour of index `target`.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, footprint: &Footprint<S>, lanes: u16, target: usize) {
        let Footprint { centre: [u, v], squares: [uu, vv], mixed } = *footprint;
        self.reads.push(Read { footprint: [u.into(), v.into(), uu.into(), vv.into(), mixed.into()], lanes, target });
    }

    /// Writes all that has been asked for to `colours`, and forgets it.
    #[simd]
    #[inline(never)]
    pub fn read<S: Simd>(
        &mut self,
        simd: S,
        texture: &Texture,
        layer: Layer,
        addressing: Addressing,
        colours: &mut [[Lanes<f32>; 3]],
    ) {
        let pyramid = texture.pyramid(layer);

        // Find the long axis and the level of each footprint.
        self.lines.resize(self.lines.len().max(self.reads.len()), ProbeLine::default());
        for (Read { footprint: [u, v, uu, vv, mixed], .. }, line) in self.reads.iter().zip(&mut self.lines) {
            let centre = [u.load(simd), v.load(simd)];
            let footprint = Footprint { centre, squares: [uu.load(simd), vv.load(simd)], mixed: mixed.load(simd) };
            *line = ProbeLine::new(simd, pyramid, &footprint);
        }

        // Place the probes along them.
        for (index, (read, line)) in (0..).zip(self.reads.iter().zip(&self.lines)) {
            self.probes.read = index;
            line.send_probes(simd, pyramid, addressing, read.lanes, &mut self.probes);
        }

        // Add up their texels.
        self.probes.probes.iter().for_each(|probe| probe.prefetch(pyramid));
        self.sums.clear();
        self.sums.resize(self.reads.len(), Default::default());
        for (probe, &(row_length, read)) in self.probes.probes.iter().zip(&self.probes.owners) {
            let sum = &mut self.sums[read as usize];
            *sum = probe.add_to(V3::load(simd, sum), pyramid, row_length).stored();
        }
        for (read, sum) in self.reads.iter().zip(&self.sums) {
            let colour = &mut colours[read.target];
            let mean = pyramid.scaled(V3::load(simd, sum));
            *colour = mean.or(mask(simd, read.lanes), V3::load(simd, unmasked(simd, colour))).stored();
        }
        self.reads.clear();
        self.probes.probes.clear();
        self.probes.owners.clear();
    }
}
