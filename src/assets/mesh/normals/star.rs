//! The wedges round one vertex, and which of them share a normal.

use nalgebra::Vector3;

use super::wedge::{Surface, Wedge};
use crate::assets::mesh::Row;

/// Beside a face of this many times its area, a chamfer or a fillet starts to lose its say.
const NARROW: f64 = 2.5;
/// Of the faces on one edge, each is compared with this many of the next.
const MOST_PARTNERS: usize = 3;

#[derive(Clone, Copy)]
pub(super) enum Rule<'a> {
    Crease { cosine: f32, half_cosine: f32 },
    Groups(&'a [u32]),
}

/// The normals of a batch beyond each vertex's first, and the corners that take them.
#[derive(Default)]
pub(super) struct Extras {
    pub values: Vec<Row>,
    pub corners: Vec<(u32, u32)>,
}

/// A wedge's place in a forest of the wedges that smooth edges join.
#[derive(Clone, Copy)]
struct Link {
    parent: usize,
    /// It is wound the other way than its parent.
    is_flipped: bool,
    /// For a root: the normal of some wedge under it that is not narrow.
    broad: Option<Vector3<f32>>,
}

/// Wedges with one label share a normal. Label 0 is flat.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Member {
    label: u32,
    is_flipped: bool,
    corner: u32,
    wedge: usize,
}

/// Memory that is reused from vertex to vertex.
#[derive(Default)]
pub(super) struct Star {
    wedges: Vec<Wedge>,
    links: Vec<Link>,
    members: Vec<Member>,
    /// A neighbour, a wedge that has the edge to it, and which of its two edges that is.
    edges: Vec<(u32, usize, usize)>,
    /// Two wedges on one edge, and whether they are wound against each other.
    pairs: Vec<([usize; 2], bool)>,
}

impl Star {
    /// Returns the vertex's first normal, and adds any others to `extras`.
    pub fn normals(&mut self, surface: &Surface, vertex: usize, rule: Rule, extras: &mut Extras) -> Row {
        self.wedges.clear();
        self.wedges.extend(surface.incidence.at(vertex).iter().map(|&corner| surface.wedge(corner)));
        let least_broad = if matches!(rule, Rule::Crease { .. }) { self.weaken_narrow_faces(surface) } else { 0.0 };
        let mean = unit(self.wedges.iter().map(|wedge| wedge.normal * wedge.weight).sum());
        let is_within = |cosine: f32| self.wedges.iter().all(|it| it.area == 0.0 || it.normal.dot(&mean) >= cosine);

        // Normals within half the angle of their mean are within the angle of each other.
        if matches!(rule, Rule::Crease { half_cosine, .. } if is_within(half_cosine)) {
            return mean.push(0.0).into();
        }
        // Neighbours that are wound against each other have normals far apart, even if both lean toward their mean.
        let is_wound_alike = matches!(rule, Rule::Groups(_)) && is_within(std::f32::consts::FRAC_1_SQRT_2);
        self.links.clear();
        self.links.extend(self.wedges.iter().enumerate().map(|(parent, wedge)| Link {
            parent,
            is_flipped: false,
            broad: (wedge.area >= least_broad).then_some(wedge.normal),
        }));
        if !is_wound_alike {
            self.join_across_edges(rule, least_broad);
        }

        self.members.clear();
        for wedge in 0..self.wedges.len() {
            let (root, is_flipped) = self.root(wedge);
            let corner = self.wedges[wedge].corner;
            let label = if let Rule::Groups(groups) = rule { groups[corner as usize / 4] } else { root as u32 + 1 };
            self.members.push(Member { label, is_flipped, corner, wedge });
        }
        self.members.sort_unstable();
        self.normal_of_each_fan(extras)
    }

    /// Lets a large flat face keep its normal beside narrow ones. Returns the area from which a wedge is not narrow.
    fn weaken_narrow_faces(&mut self, surface: &Surface) -> f64 {
        let real = || self.wedges.iter().filter(|wedge| wedge.area > 0.0);
        let by_area = |a: &&Wedge, b: &&Wedge| a.area.total_cmp(&b.area);
        let (Some(least), Some(greatest)) = (real().min_by(by_area), real().max_by(by_area)) else { return 0.0 };
        let least_broad = greatest.area / NARROW;
        if least.area >= least_broad || !(surface.is_in_flat_face(greatest) || surface.is_in_flat_face(least)) {
            return 0.0;
        }
        for wedge in &mut self.wedges {
            wedge.weight *= ((wedge.area / least_broad).min(1.0).powi(4) as f32).max(1e-6);
        }
        least_broad
    }

    fn join_across_edges(&mut self, rule: Rule, least_broad: f64) {
        // Pair the wedges that share an edge. Those that are wound alike run along it opposite ways.
        self.edges.clear();
        for (number, wedge) in self.wedges.iter().enumerate().filter(|(_, wedge)| wedge.area > 0.0) {
            self.edges.extend([0, 1].map(|side| (wedge.neighbours[side], number, side)));
        }
        self.edges.sort_unstable();
        self.pairs.clear();
        for on_edge in self.edges.chunk_by(|a, b| a.0 == b.0) {
            for (at, &(_, a, side)) in on_edge.iter().enumerate() {
                for &(_, b, other_side) in on_edge[at + 1..].iter().take(MOST_PARTNERS) {
                    let is_flipped = side == other_side;
                    let [first, second] = [&self.wedges[a], &self.wedges[b]];
                    let is_smooth = match rule {
                        Rule::Crease { cosine, .. } => first.normal.dot(&signed(second.normal, is_flipped)) >= cosine,
                        Rule::Groups(groups) => {
                            on_edge.len() == 2
                                && groups[first.corner as usize / 4] == groups[second.corner as usize / 4]
                        }
                    };
                    self.pairs.extend(is_smooth.then_some(([a, b], is_flipped)));
                }
            }
        }

        // Join the broad ones first: a narrow face is no bridge between two that a crease would part.
        let is_narrow = |pair: &[usize; 2]| pair.iter().any(|&wedge| self.wedges[wedge].area < least_broad);
        self.pairs.sort_by_key(|(pair, _)| is_narrow(pair));
        let broad_pairs = self.pairs.partition_point(|(pair, _)| !is_narrow(pair));
        for at in 0..self.pairs.len() {
            let ([a, b], is_flipped) = self.pairs[at];
            let ((a, a_is_flipped), (b, b_is_flipped)) = (self.root(a), self.root(b));
            let is_flipped = is_flipped ^ a_is_flipped ^ b_is_flipped;
            let (root, child) = (a.min(b), a.max(b));
            let broad = [self.links[root].broad, self.links[child].broad.map(|normal| signed(normal, is_flipped))];
            let is_parted =
                matches!((rule, broad), (Rule::Crease { cosine, .. }, [Some(a), Some(b)]) if a.dot(&b) < cosine);
            if root != child && (at < broad_pairs || !is_parted) {
                self.links[child] = Link { parent: root, is_flipped, broad: None };
                self.links[root].broad = broad[0].or(broad[1]);
            }
        }
    }

    /// With whether the wedge is wound the other way. It halves the path.
    fn root(&mut self, mut at: usize) -> (usize, bool) {
        let mut is_flipped = false;
        while self.links[at].parent != at {
            let parent = self.links[self.links[at].parent];
            self.links[at].parent = parent.parent;
            self.links[at].is_flipped ^= parent.is_flipped;
            is_flipped ^= self.links[at].is_flipped;
            at = parent.parent;
        }
        (at, is_flipped)
    }

    /// Each corner's normal is on the front of its own triangle.
    fn normal_of_each_fan(&self, extras: &mut Extras) -> Row {
        let mut first = None;
        for fan in self.members.chunk_by(|a, b| a.label == b.label) {
            let weighted =
                |it: &Member| signed(self.wedges[it.wedge].normal, it.is_flipped) * self.wedges[it.wedge].weight;
            let mean = if fan[0].label == 0 { Vector3::zeros() } else { unit(fan.iter().map(weighted).sum()) };
            for side in fan.chunk_by(|a, b| a.is_flipped == b.is_flipped) {
                let normal = signed(mean, side[0].is_flipped).push(0.0).into();
                if first.is_none() {
                    first = Some(normal);
                } else {
                    extras.corners.extend(side.iter().map(|member| (member.corner, extras.values.len() as u32)));
                    extras.values.push(normal);
                }
            }
        }
        first.unwrap_or_default()
    }
}

fn signed(normal: Vector3<f32>, is_flipped: bool) -> Vector3<f32> {
    if is_flipped { -normal } else { normal }
}

fn unit(sum: Vector3<f32>) -> Vector3<f32> {
    sum.try_normalize(f32::MIN_POSITIVE.sqrt()).unwrap_or_default()
}
