//! The words that flags take.

use clap::ValueEnum;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum FovAxisArg {
    Horizontal,
    Vertical,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum CylinderOriginArg {
    #[value(alias = "center")]
    Centre,
    Base,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum LookArg {
    Front,
    Back,
    Left,
    Right,
    Top,
    Bottom,
    Iso,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum UpArg {
    Y,
    Z,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum ModeArg {
    Hybrid,
    Trace,
    Raster,
    Path,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum ViewArg {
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
pub(super) enum SpecularArg {
    Phong,
    Blinn,
    None,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum ToneArg {
    None,
    Aces,
    Neutral,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum MaterialsArg {
    Phong,
    Pbr,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum ShadingArg {
    Smooth,
    Flat,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum TerminalArg {
    Blocks,
    Kitty,
    Iterm,
    Sixel,
}
