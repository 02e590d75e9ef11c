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
    Hybrid,
    Trace,
    Raster,
    Path,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum ViewArg {
    Lit,
    Normals,
    Depth,
    Ids,
    Wireframe,
    WireframeAll,
    Outline,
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
    None,
    Aces,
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
