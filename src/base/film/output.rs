//! What one drawing can give.

/// A plane of an [`Image`](crate::Image), which has a method for each.
///
/// The last six are those of the first surface at each pixel's centre, as a pinhole sees it, in every mode and for any
/// number of samples. Asking for them changes no colour, and asking only for them shades nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Output {
    /// The picture, in 8 bits.
    Rgb,
    /// The picture with no background.
    Rgba,
    /// The picture in floats, neither clamped nor rounded.
    Linear,
    /// The surfaces' own colours, with no light.
    Albedo,
    /// The distance along the camera's axis.
    Depth,
    /// The unit shading normal in the world.
    Normals,
    /// The point in the world.
    Positions,
    /// The number of the object.
    Ids,
    /// The number of the mesh's face.
    Faces,
    /// The weights of that face's corners.
    Barycentrics,
}

impl Output {
    pub(crate) const ALL: [Self; 10] = [
        Self::Rgb,
        Self::Rgba,
        Self::Linear,
        Self::Albedo,
        Self::Depth,
        Self::Normals,
        Self::Positions,
        Self::Ids,
        Self::Faces,
        Self::Barycentrics,
    ];

    /// The one that has this [name](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|output| output.name() == name)
    }

    /// What the command and Python call it. That of [`Output::Faces`] is `triangles`.
    pub fn name(self) -> &'static str {
        ["rgb", "rgba", "linear", "albedo", "depth", "normals", "positions", "ids", "triangles", "barycentrics"]
            [self as usize]
    }

    /// The numbers for each pixel in its [`Array`](crate::Array).
    pub fn channels(self) -> usize {
        match self {
            Self::Rgba => 4,
            Self::Depth | Self::Ids | Self::Faces => 1,
            _ => 3,
        }
    }

    /// The 32-bit words that a pixel takes in a tile.
    pub(super) fn words(self) -> usize {
        match self {
            Self::Linear => 4,
            Self::Normals | Self::Positions | Self::Barycentrics => 3,
            _ => 1,
        }
    }

    /// The bytes that a pixel takes in a picture.
    pub(super) fn bytes(self) -> usize {
        if matches!(self, Self::Rgb | Self::Albedo) { 3 } else { 4 * self.words() }
    }
}

/// A set of outputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Outputs(u16);

impl Outputs {
    pub const RGB: Self = Self::of(&[Output::Rgb]);
    /// Those that show the lit scene.
    pub const PICTURES: Self = Self::of(&[Output::Rgb, Output::Rgba, Output::Linear]);
    pub const GEOMETRY: Self = Self::of(Output::ALL.split_at(Output::Depth as usize).1);

    pub const fn of(mut outputs: &[Output]) -> Self {
        let mut bits = 0;
        while let [first, rest @ ..] = outputs {
            bits |= 1 << *first as u16;
            outputs = rest;
        }
        Self(bits)
    }

    #[inline(always)]
    pub fn has(self, output: Output) -> bool {
        self.0 >> output as u16 & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn with(self, output: Output, is_wanted: bool) -> Self {
        Self(self.0 & !(1 << output as u16) | u16::from(is_wanted) << output as u16)
    }

    pub fn among(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn iter(self) -> impl Iterator<Item = Output> {
        Output::ALL.into_iter().filter(move |&output| self.has(output))
    }
}
