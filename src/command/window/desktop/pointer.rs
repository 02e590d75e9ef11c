//! The pointer's place and buttons, polled, into clicks and drags.

use crate::command::window::action::Gesture;

/// A press that wanders no farther than this many pixels is a click.
const SLOP: f64 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Button {
    Left,
    Right,
}

/// What happened between two polls.
#[cfg_attr(any(not(unix), target_os = "macos"), expect(dead_code))]
pub(super) enum ButtonEvent {
    /// At this place, the button that is down from now on.
    Change([f64; 2], Option<Button>),
    /// In notches, away from the user.
    Wheel(f64),
}

#[derive(Default)]
pub(super) struct Pointer(Option<Press>);

struct Press {
    button: Button,
    /// Where it began, or once it is a drag, where it was last.
    from: [f64; 2],
    drags: bool,
}

impl Pointer {
    pub fn poll(&mut self, at: [f64; 2], down: Option<Button>) -> Vec<Gesture> {
        let mut gestures = Vec::new();
        if let Some(press) = self.0.take_if(|press| Some(press.button) != down) {
            gestures.extend((press.button == Button::Left && !press.drags).then_some(Gesture::Click(press.from)));
        }
        let Some(button) = down else { return gestures };
        let press = self.0.get_or_insert(Press { button, from: at, drags: false });
        let by = [at[0] - press.from[0], at[1] - press.from[1]];
        if by[0].hypot(by[1]) > if press.drags { 0.0 } else { SLOP } {
            gestures.extend((!press.drags).then_some(Gesture::Grab(press.from)));
            gestures.push(if button == Button::Left { Gesture::Orbit(by) } else { Gesture::Pan(by) });
            (press.from, press.drags) = (at, true);
        }
        gestures
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shaky_press_is_a_click_and_a_drag_is_none() {
        let gestures = |path: &[f64]| {
            let mut pointer = Pointer::default();
            let held: Vec<_> = path.iter().flat_map(|&x| pointer.poll([x, 0.0], Some(Button::Left))).collect();
            [held, pointer.poll([0.0; 2], None)].concat()
        };
        assert_eq!(gestures(&[10.0, 12.0]), [Gesture::Click([10.0, 0.0])]);
        assert_eq!(
            gestures(&[10.0, 12.0, 20.0, 21.0]),
            [Gesture::Grab([10.0, 0.0]), Gesture::Orbit([10.0, 0.0]), Gesture::Orbit([1.0, 0.0])]
        );
    }
}
