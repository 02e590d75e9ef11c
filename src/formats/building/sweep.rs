//! Cuts an outline into triangles in n log n time by a plane sweep (Hertel and Mehlhorn 1983).
//!
//! A line moves up the outline. Each corner that it meets cuts off all that the corner sees of those below it.

use std::cmp::Ordering;
use std::collections::BTreeMap;

type Flat = nalgebra::Vector2<f64>;

/// Relative to the largest coordinate: far below the precision of `f32`, and far above that of `f64`.
const INSET: f64 = 1e-10;

/// Triples of places in `outline`, which runs counter-clockwise. One that crosses itself may not be covered.
pub(crate) fn cuts(outline: impl Iterator<Item = [f64; 2]>) -> Vec<usize> {
    let mut distinct: Vec<(usize, Flat)> = outline.map(Flat::from).enumerate().collect();
    distinct.dedup_by_key(|(_, point)| *point);
    distinct.truncate(distinct.iter().rposition(|(_, point)| *point != distinct[0].1).map_or(0, |last| last + 1));
    let (places, points): (Vec<usize>, Vec<Flat>) = distinct.into_iter().unzip();
    let points = inset(&points);
    let count = points.len();
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_unstable_by(|&a, &b| height_order(points[a], points[b]));

    let mut rest = Rest::new(&points);
    // The left edge of each stretch of the line that is inside, and the node met last in that stretch.
    let mut stretches: BTreeMap<Edge, usize> = BTreeMap::new();
    for corner in order {
        let [before, point, after] = [count - 1, 0, 1].map(|step| points[(corner + step) % count]);
        let [comes_up, goes_down] = [before, after].map(|other| height_order(other, point).is_lt());
        if goes_down {
            stretches.remove(&Edge { low: after, high: point });
        }
        let has_inside_on_left = if comes_up == goes_down { turn(before, point, after) < 0.0 } else { comes_up };
        if has_inside_on_left
            && let Some((_, last_met)) = stretches.range_mut(..Edge { low: point, high: point }).next_back()
        {
            *last_met = if comes_up { corner } else { rest.part(corner, *last_met) };
            rest.cut_below(*last_met);
        }
        rest.cut_below(corner);
        if !comes_up {
            stretches.insert(Edge { low: point, high: before }, corner);
        }
    }
    rest.cuts.into_iter().map(|corner| places[corner]).collect()
}

/// Moves each corner inward by a hair, which parts the two sides of the slit that leads to a hole.
fn inset(points: &[Flat]) -> Vec<Flat> {
    let distance = INSET * points.iter().map(Flat::amax).fold(0.0, f64::max);
    let moved = |corner: usize| {
        let [before, point, after] = [points.len() - 1, 0, 1].map(|step| points[(corner + step) % points.len()]);
        let along = ((point - before).normalize() + (after - point).normalize()).try_normalize(0.0).unwrap_or_default();
        point + Flat::new(-along.y, along.x) * distance
    };
    (0..points.len()).map(moved).collect()
}

fn height_order(a: Flat, b: Flat) -> Ordering {
    a.y.total_cmp(&b.y).then(a.x.total_cmp(&b.x))
}

/// Positive to the left.
fn turn(a: Flat, b: Flat, c: Flat) -> f64 {
    (b - a).perp(&(c - a))
}

/// Edges that the line crosses at one time are ordered from left to right.
#[derive(PartialEq)]
struct Edge {
    low: Flat,
    high: Flat,
}

impl Eq for Edge {}

impl Ord for Edge {
    fn cmp(&self, other: &Self) -> Ordering {
        let rightward = match height_order(self.low, other.low) {
            Ordering::Less => turn(self.low, self.high, other.low),
            Ordering::Equal => turn(self.low, self.high, other.high),
            Ordering::Greater => -turn(other.low, other.high, self.low),
        };
        rightward.partial_cmp(&0.0).unwrap_or(Ordering::Equal)
    }
}

impl PartialOrd for Edge {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// What is not yet cut off, as rings of nodes. The first nodes are the corners, in order.
struct Rest<'a> {
    points: &'a [Flat],
    nodes: Vec<Node>,
    cuts: Vec<usize>,
}

#[derive(Clone, Copy)]
struct Node {
    corner: usize,
    previous: usize,
    next: usize,
}

impl<'a> Rest<'a> {
    fn new(points: &'a [Flat]) -> Self {
        let count = points.len();
        let node = |corner| Node { corner, previous: (corner + count - 1) % count, next: (corner + 1) % count };
        Self { points, nodes: (0..count).map(node).collect(), cuts: Vec::new() }
    }

    fn link(&mut self, from: usize, to: usize) {
        (self.nodes[from].next, self.nodes[to].previous) = (to, from);
    }

    /// Parts a ring between the tip of a notch and a node below it. Returns the tip's twin in the left ring.
    fn part(&mut self, tip: usize, below: usize) -> usize {
        let (left_tip, right_below) = (self.nodes.len(), self.nodes.len() + 1);
        self.nodes.extend([self.nodes[tip], self.nodes[below]]);
        self.link(left_tip, self.nodes[tip].next);
        self.link(right_below, self.nodes[below].next);
        self.link(below, left_tip);
        self.link(tip, right_below);
        left_tip
    }

    fn cut_below(&mut self, top: usize) {
        while self.cut_ear(self.nodes[top].next, top) {}
        while self.cut_ear(self.nodes[top].previous, top) {}
    }

    /// Cuts off `ear` if it is convex, and neither it nor a neighbour is above `top`.
    fn cut_ear(&mut self, ear: usize, top: usize) -> bool {
        let Node { previous, next, .. } = self.nodes[ear];
        let corners = [previous, ear, next].map(|node| self.nodes[node].corner);
        let [a, b, c] = corners.map(|corner| self.points[corner]);
        let top = self.points[self.nodes[top].corner];
        // An outline that crosses itself can tangle the rings, and only the count then ends the cutting.
        let has_room = self.cuts.len() / 3 + 2 < self.points.len();
        let is_ear = has_room && turn(a, b, c) > 0.0 && [a, b, c].iter().all(|&it| height_order(it, top).is_le());
        if is_ear {
            self.cuts.extend(corners);
            self.link(previous, next);
        }
        is_ear
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::*;

    /// Triangles that overlap, or lie outside, would add to the area.
    fn assert_covered_in_each_quarter_turn(mut outline: Vec<[f64; 2]>) {
        for _ in 0..4 {
            outline.iter_mut().for_each(|point| *point = [-point[1], point[0]]);
            let area = |a: usize, b: usize, c: usize| turn(outline[a].into(), outline[b].into(), outline[c].into());
            let whole: f64 = (2..outline.len()).map(|corner| area(0, corner - 1, corner)).sum();
            let covered: f64 = cuts(outline.iter().copied()).chunks(3).map(|t| area(t[0], t[1], t[2]).abs()).sum();
            assert!((covered / whole - 1.0).abs() < 1e-9, "{covered} of {whole}: {outline:?}");
        }
    }

    #[test]
    fn jagged_outlines_are_covered_once() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in 4..200 {
            let spike = |corner| {
                let ((y, x), radius) = ((TAU * f64::from(corner) / f64::from(count)).sin_cos(), 0.1 + random.f64());
                [x * radius, y * radius]
            };
            assert_covered_in_each_quarter_turn((0..count).map(spike).collect());
            // Columns on a grid have corners that are level, in line and repeated.
            let columns = |heights: std::ops::Range<i32>, random: &mut fastrand::Rng| -> Vec<[f64; 2]> {
                let column = |x| [[x, x + 1], [random.i32(heights.clone()); 2]];
                (0..count).map(column).flat_map(|[x, y]| [0, 1].map(|end| [x[end].into(), y[end].into()])).collect()
            };
            let (floor, roof) = (columns(-4..0, &mut random), columns(1..5, &mut random));
            assert_covered_in_each_quarter_turn(floor.into_iter().chain(roof.into_iter().rev()).collect());
        }
    }

    #[test]
    fn a_hole_at_the_end_of_a_slit_stays_open() {
        let frame = [[0, 0], [9, 0], [9, 9], [0, 9], [0, 0], [3, 3], [3, 6], [6, 6], [6, 3], [3, 3], [0, 0]];
        assert_covered_in_each_quarter_turn(frame.map(|point| point.map(f64::from)).into());
    }

    #[test]
    fn a_tangle_gives_no_more_triangles_than_its_fan() {
        let mut random = fastrand::Rng::with_seed(2);
        for count in (0..3000_usize).map(|round| round % 300) {
            let side = random.u8(1..40);
            let found = cuts((0..count).map(|_| [(); 2].map(|()| random.u8(..side).into())));
            assert!(found.len() <= 3 * count.saturating_sub(2) && found.iter().all(|&place| place < count));
        }
    }
}
