//! The words that flags take.

use clap::ValueEnum;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum FovAxisArg {
    Horizontal,
    Vertical,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum CylinderOriginArg {
    #[value(alias = "center")]
    Centre,
    Base,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum LookArg {
    Front,
    Back,
    Left,
    Right,
    Top,
    Bottom,
    Iso,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum UpArg {
    Y,
    Z,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum ModeArg {
    /// The rasterizer, and rays for shadows, mirrors and glass
    Hybrid,
    /// The same picture, by rays alone
    Trace,
    /// The rasterizer alone, with no shadows
    Raster,
    /// Path tracing, for global illumination
    Path,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum ViewArg {
    /// Surfaces under their lights
    Lit,
    /// Normals in the world, as colours
    Normals,
    /// The distance from the eye, as greys
    Depth,
    /// A colour for each object
    Ids,
    /// The sides of the polygons that are seen
    Wireframe,
    /// Those of hidden polygons too
    WireframeAll,
    /// A drawing of outlines and creases
    Outline,
    /// The surfaces' own colours, unlit
    Albedo,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum SpecularArg {
    Phong,
    Blinn,
    None,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum ToneArg {
    /// Cut it off at white
    None,
    /// A filmic curve
    Aces,
    /// Khronos PBR Neutral, which keeps colours true
    Neutral,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum MaterialsArg {
    Phong,
    Pbr,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum ShadingArg {
    Smooth,
    Flat,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum TerminalArg {
    Blocks,
    Kitty,
    Iterm,
    Sixel,
}
