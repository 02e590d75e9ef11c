//! What the user asks for, whatever key or button said so.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Quit,
    NextCamera,
    /// A script's next `display`.
    NextPicture,
    SelectNext,
    SelectPrevious,
    /// With a sign, or a number of steps. `repeats` says that a held key goes on with the last edit.
    Nudge {
        nudge: Nudge,
        sign: i32,
        repeats: bool,
    },
    StoreView,
    Delete,
    Copy,
    Undo,
    Redo,
    Save,
    NextMode,
    NextView,
    ToggleShading,
    ToggleShadows,
    Frame,
    SavePicture,
    ToggleHelp,
}

/// One step of an edit of the selection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Nudge {
    /// Along the world's axis that is nearest to the screen's right, up or forward: 0, 1 or 2.
    Move(usize),
    /// About the world's x, y or z.
    Turn(usize),
    Grow,
    Heighten,
}

/// Places and distances are in pixels, from the top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Gesture {
    Click([f64; 2]),
    /// A drag starts here.
    Grab([f64; 2]),
    Orbit([f64; 2]),
    Pan([f64; 2]),
    /// In notches of the wheel, away from the user.
    Zoom(f64),
}
