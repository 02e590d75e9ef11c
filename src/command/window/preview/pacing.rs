//! How much to draw while the view moves, so that frames keep coming.

use std::time::Duration;

/// The resolution changes only for a frame outside the first and the last, toward the middle one. The last leaves
/// time to show 30 frames a second.
const QUICK: Duration = Duration::from_millis(17);
const AIM: Duration = Duration::from_millis(21);
const SLOW: Duration = Duration::from_millis(26);
/// A finished picture that takes no longer than this needs no draft.
const INSTANT: Duration = Duration::from_millis(10);
const LEAST_SHARE: f64 = 1.0 / 20.0;
const FASTEST_GROWTH: f64 = 1.25;

#[derive(Clone, Copy, Debug)]
pub(super) struct Pacer {
    /// Of the window's width and height.
    share: f64,
    finishes_instantly: bool,
    /// One slow frame is more often the system's doing than the scene's.
    was_slow: bool,
}

impl Default for Pacer {
    fn default() -> Self {
        Self { share: 0.5, finishes_instantly: false, was_slow: true }
    }
}

impl Pacer {
    /// The size of the next draft, or `None` if it can as well be the finished picture.
    pub fn draft_size(&self, (width, height): (u32, u32)) -> Option<(u32, u32)> {
        let side = |side: u32| (f64::from(side) * self.share).ceil() as u32;
        (!self.finishes_instantly).then(|| (side(width), side(height)))
    }

    pub fn drafted_in(&mut self, time: Duration) {
        if time < QUICK || (time > SLOW && self.was_slow) {
            let factor = AIM.div_duration_f64(time).sqrt().min(FASTEST_GROWTH);
            self.share = (self.share * factor).clamp(LEAST_SHARE, 1.0);
        }
        self.was_slow = time > SLOW;
    }

    pub fn finished_in(&mut self, time: Duration) {
        self.finishes_instantly = time <= INSTANT;
        // A draft costs less than that for each pixel.
        self.share = self.share.max(SLOW.div_duration_f64(time).sqrt().min(1.0));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The width and the time of the drafts, once they have settled, if a whole one takes this many milliseconds.
    fn settled(pacer: &mut Pacer, milliseconds: f64) -> (u32, Duration) {
        let mut draft = || {
            let (width, height) = pacer.draft_size((1000, 500)).unwrap();
            let time = Duration::from_secs_f64(milliseconds / 1e3 * f64::from(width * height) / 5e5);
            pacer.drafted_in(time);
            (width, time)
        };
        (0..20).map(|_| draft()).last().unwrap()
    }

    #[test]
    fn the_resolution_falls_only_as_far_as_it_must_and_comes_back() {
        let mut pacer = Pacer::default();
        assert_eq!(settled(&mut pacer, 12.0).0, 1000);
        pacer.drafted_in(Duration::from_millis(200));
        assert_eq!(pacer.draft_size((1000, 500)), Some((1000, 500)));
        assert!((QUICK..=SLOW).contains(&settled(&mut pacer, 400.0).1));
        assert_eq!(settled(&mut pacer, 1e5).0, 50);
        assert_eq!(settled(&mut pacer, 12.0).0, 1000);
    }

    #[test]
    fn a_quick_scene_gets_no_drafts_until_it_slows() {
        let mut pacer = Pacer::default();
        pacer.finished_in(Duration::from_millis(3));
        assert_eq!(pacer.draft_size((3, 1)), None);
        pacer.finished_in(Duration::from_millis(15));
        assert_eq!(pacer.draft_size((3, 1)), Some((3, 1)));
    }
}
