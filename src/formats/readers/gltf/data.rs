//! Bytes that buffers, views and accessors share, and the numbers in them.

use std::ops::{Deref, Range};
use std::sync::Arc;

use crate::assets::mesh::Row;

#[derive(Clone)]
pub(super) struct Data {
    all: Arc<Vec<u8>>,
    range: Range<usize>,
}

impl From<Vec<u8>> for Data {
    fn from(bytes: Vec<u8>) -> Self {
        Self { range: 0..bytes.len(), all: Arc::new(bytes) }
    }
}

impl Deref for Data {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.all[self.range.clone()]
    }
}

impl Data {
    /// `None` if it reaches past the end.
    pub fn part(&self, start: usize, length: usize) -> Option<Self> {
        let end = start.checked_add(length).filter(|&end| end <= self.len())?;
        Some(Self { all: Arc::clone(&self.all), range: self.range.start + start..self.range.start + end })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    pub fn of(code: usize) -> Option<Self> {
        Some(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            // Signed words are not allowed, but are written for indices.
            5124 | 5125 => Self::U32,
            5126 => Self::F32,
            _ => return None,
        })
    }

    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// What stands for 1 where it is normalised.
    pub fn one(self) -> Option<f32> {
        match self {
            Self::I8 => Some(127.0),
            Self::U8 => Some(255.0),
            Self::I16 => Some(32_767.0),
            Self::U16 => Some(65_535.0),
            Self::U32 | Self::F32 => None,
        }
    }
}

/// An accessor's elements, which all lie within its data.
#[derive(Clone)]
pub(super) struct Elements {
    pub data: Data,
    pub count: usize,
    pub stride: usize,
    pub component: Component,
    /// The numbers in each.
    pub width: usize,
    /// What stands for 1, if they are normalised.
    pub one: Option<f32>,
}

impl Elements {
    pub fn bytes(&self, element: usize) -> &[u8] {
        &self.data[element * self.stride..][..self.width * self.component.size()]
    }

    /// The first number of an element.
    #[inline]
    pub fn index(&self, element: usize) -> u32 {
        match *self.bytes(element) {
            [a, b, c, d, ..] if self.component == Component::U32 => u32::from_le_bytes([a, b, c, d]),
            ref bytes => Some(self.raw(bytes)).filter(|&index| index >= 0.0).map_or(u32::MAX, |index| index as u32),
        }
    }

    /// The first four numbers of an element. `fill` stands for whatever it lacks.
    #[inline]
    pub fn row(&self, element: usize, mut fill: Row) -> Row {
        if element < self.count {
            fill.iter_mut().zip(self.numbers_of(element)).for_each(|(part, number)| *part = number);
        }
        fill
    }

    pub fn numbers(&self) -> Vec<f32> {
        (0..self.count).flat_map(|element| self.numbers_of(element)).collect()
    }

    #[inline]
    fn numbers_of(&self, element: usize) -> impl Iterator<Item = f32> {
        let raw = self.bytes(element).chunks(self.component.size()).map(|bytes| self.raw(bytes));
        raw.map(|raw| self.one.map_or(raw, |one| (raw / one).max(-1.0)))
    }

    #[inline]
    fn raw(&self, bytes: &[u8]) -> f32 {
        match self.component {
            Component::I8 => bytes[0].cast_signed().into(),
            Component::U8 => bytes[0].into(),
            Component::I16 => i16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Component::U16 => u16::from_le_bytes([bytes[0], bytes[1]]).into(),
            Component::U32 => u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]) as f32,
            Component::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
        }
    }
}
