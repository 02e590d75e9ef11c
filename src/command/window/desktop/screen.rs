//! The size of the screen, which minifb does not tell.

use super::x11::screen_size;

/// A window that must shrink takes this share of the screen, to leave room for its frame and the desktop's bars.
const ROOM: f64 = 0.9;
/// Taken where the screen cannot be asked.
const MODEST: (u32, u32) = (1440, 810);

/// `size`, shrunk with its shape kept if the screen is too small for it.
pub(crate) fn fitted_to_screen(size: (u32, u32)) -> (u32, u32) {
    fitted(size, screen_size().unwrap_or(MODEST))
}

fn fitted((width, height): (u32, u32), screen: (u32, u32)) -> (u32, u32) {
    let fit = (f64::from(screen.0) / f64::from(width)).min(f64::from(screen.1) / f64::from(height));
    let side = |side: u32| if fit < 1.0 { (f64::from(side) * fit * ROOM).round().max(1.0) as u32 } else { side };
    (side(width), side(height))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_picture_larger_than_the_screen_shrinks_and_it_keeps_its_shape() {
        let sizes = [(1280, 800), (2000, 1000), (400, 1600), (65_536, 1)].map(|size| fitted(size, (1280, 800)));
        assert_eq!(sizes, [(1280, 800), (1152, 576), (180, 720), (1152, 1)]);
    }
}
