//! Sixteen points or directions, one vector for each component.

use std::ops::{Add, Mul, Neg, Sub};

use super::{F, Lanes, Mask, Select, Simd, SimdBase, SimdFloat, U, fma, from_bits, inverse_sqrt, splat, times_sign};

#[derive(Clone, Copy)]
pub(crate) struct V3<S: Simd> {
    pub x: F<S>,
    pub y: F<S>,
    pub z: F<S>,
}

impl<S: Simd> V3<S> {
    #[inline(always)]
    pub fn new(x: F<S>, y: F<S>, z: F<S>) -> Self {
        Self { x, y, z }
    }

    #[inline(always)]
    pub fn splat(simd: S, value: impl Into<[f32; 3]>) -> Self {
        let [x, y, z] = value.into();
        Self::new(splat(simd, x), splat(simd, y), splat(simd, z))
    }

    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self::splat(simd, [0.0; 3])
    }

    #[inline(always)]
    pub fn one(simd: S) -> Self {
        Self::splat(simd, [1.0; 3])
    }

    /// The same value in all three components.
    #[inline(always)]
    pub fn grey(value: F<S>) -> Self {
        Self::new(value, value, value)
    }

    #[inline(always)]
    pub fn load(simd: S, [x, y, z]: &[Lanes<f32>; 3]) -> Self {
        Self::new(x.load(simd), y.load(simd), z.load(simd))
    }

    /// The corners of sixteen triangles.
    #[inline(always)]
    pub fn load_corners(simd: S, [a, b, c]: &[[Lanes<f32>; 3]; 3]) -> [Self; 3] {
        [Self::load(simd, a), Self::load(simd, b), Self::load(simd, c)]
    }

    #[inline(always)]
    pub fn stored(self) -> [Lanes<f32>; 3] {
        [self.x.into(), self.y.into(), self.z.into()]
    }

    #[inline(always)]
    pub fn to_bits(self) -> [U<S>; 3] {
        [self.x.to_bits(), self.y.to_bits(), self.z.to_bits()]
    }

    /// From the first three of `bits`.
    #[inline(always)]
    pub fn from_bits(bits: &[U<S>]) -> Self {
        Self::new(from_bits(bits[0]), from_bits(bits[1]), from_bits(bits[2]))
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> [f32; 3] {
        [self.x[lane], self.y[lane], self.z[lane]]
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> F<S> {
        fma(self.x, other.x, fma(self.y, other.y, self.z * other.z))
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            fma(self.y, other.z, -(self.z * other.y)),
            fma(self.z, other.x, -(self.x * other.z)),
            fma(self.x, other.y, -(self.y * other.x)),
        )
    }

    #[inline(always)]
    pub fn length_squared(self) -> F<S> {
        self.dot(self)
    }

    #[inline(always)]
    pub fn length(self) -> F<S> {
        self.length_squared().sqrt()
    }

    /// Zero stays zero.
    #[inline(always)]
    pub fn unit(self) -> Self {
        self * inverse_sqrt(self.length_squared())
    }

    /// `self × factor + offset`.
    #[inline(always)]
    pub fn mul_add(self, factor: F<S>, offset: Self) -> Self {
        Self::new(fma(self.x, factor, offset.x), fma(self.y, factor, offset.y), fma(self.z, factor, offset.z))
    }

    /// Component by component.
    #[inline(always)]
    pub fn times(self, other: Self) -> Self {
        Self::new(self.x * other.x, self.y * other.y, self.z * other.z)
    }

    /// [`Self::times`], plus an offset.
    #[inline(always)]
    pub fn times_plus(self, other: Self, offset: Self) -> Self {
        Self::new(fma(self.x, other.x, offset.x), fma(self.y, other.y, offset.y), fma(self.z, other.z, offset.z))
    }

    #[inline(always)]
    pub fn times_sign(self, sign: F<S>) -> Self {
        Self::new(times_sign(self.x, sign), times_sign(self.y, sign), times_sign(self.z, sign))
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs(), self.z.abs())
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self::new(self.x.min(other.x), self.y.min(other.y), self.z.min(other.z))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self::new(self.x.max(other.x), self.y.max(other.y), self.z.max(other.z))
    }

    #[inline(always)]
    pub fn largest(self) -> F<S> {
        self.x.max(self.y).max(self.z)
    }

    #[inline(always)]
    pub fn smallest(self) -> F<S> {
        self.x.min(self.y).min(self.z)
    }

    /// `self` in the chosen lanes, and `other` in the rest.
    #[inline(always)]
    pub fn or(self, chosen: Mask<S>, other: Self) -> Self {
        Self::new(chosen.select(self.x, other.x), chosen.select(self.y, other.y), chosen.select(self.z, other.z))
    }

    /// The mirror image in a plane with this unit normal.
    #[inline(always)]
    pub fn reflected(self, normal: Self) -> Self {
        normal.mul_add(normal.dot(self) * -2.0, self)
    }

    /// The blend of three corners' values.
    #[inline(always)]
    pub fn blend(corners: &[Self; 3], weights: Self) -> Self {
        corners[0].mul_add(weights.x, corners[1].mul_add(weights.y, corners[2] * weights.z))
    }

    /// The largest coordinate of three corners, without its sign. Their rounding grows with it.
    #[inline(always)]
    pub fn magnitude_of([a, b, c]: &[Self; 3]) -> F<S> {
        a.abs().max(b.abs()).max(c.abs()).largest()
    }

    /// a·x + b·y + c, for a plane that is held as (a, b, c).
    #[inline(always)]
    pub fn plane_at(self, x: F<S>, y: F<S>) -> F<S> {
        fma(x, self.x, fma(y, self.y, self.z))
    }

    /// The least of three such planes. With a triangle's edges, it is below 0 outside the triangle.
    #[inline(always)]
    pub fn least_plane_at([first, second, third]: &[Self; 3], x: F<S>, y: F<S>) -> F<S> {
        first.plane_at(x, y).min(second.plane_at(x, y)).min(third.plane_at(x, y))
    }

    /// The least of `low` and the greatest of `high` among the chosen lanes, in every lane.
    #[inline(always)]
    pub fn extremes(low: Self, high: Self, chosen: Mask<S>) -> (Self, Self) {
        let simd = low.x.simd;
        let low = low.or(chosen, Self::splat(simd, [f32::MAX; 3]));
        let high = high.or(chosen, Self::splat(simd, [f32::MIN; 3]));
        (
            Self::splat(simd, [low.x.reduce_min(), low.y.reduce_min(), low.z.reduce_min()]),
            Self::splat(simd, [high.x.reduce_max(), high.y.reduce_max(), high.z.reduce_max()]),
        )
    }

    /// One row of a matrix times this point.
    #[inline(always)]
    pub fn point_by_row(self, row: &[f32; 4]) -> F<S> {
        fma(self.x, row[0], fma(self.y, row[1], fma(self.z, row[2], row[3])))
    }

    /// One row of a matrix times this direction.
    #[inline(always)]
    pub fn direction_by_row(self, row: &[f32; 4]) -> F<S> {
        fma(self.x, row[0], fma(self.y, row[1], self.z * row[2]))
    }
}

impl<S: Simd> Add for V3<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl<S: Simd> Sub for V3<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl<S: Simd> Mul<F<S>> for V3<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: F<S>) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

impl<S: Simd> Neg for V3<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}
