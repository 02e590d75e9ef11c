//! The size of the screen, which minifb does not tell.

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

#[cfg(all(unix, not(target_os = "macos")))]
#[allow(unsafe_code)]
fn screen_size() -> Option<(u32, u32)> {
    let xlib = x11_dl::xlib::Xlib::open().ok()?;
    // SAFETY: no other thread uses Xlib yet, and XInitThreads comes before any other call, as minifb's own call of it
    // requires. A null name means the default display, which is checked for null and not used once it is closed.
    let (width, height) = unsafe {
        (xlib.XInitThreads)();
        let display = (xlib.XOpenDisplay)(std::ptr::null());
        if display.is_null() {
            return None;
        }
        let screen = (xlib.XDefaultScreen)(display);
        let size = ((xlib.XDisplayWidth)(display, screen), (xlib.XDisplayHeight)(display, screen));
        (xlib.XCloseDisplay)(display);
        size
    };
    Some((width.try_into().ok()?, height.try_into().ok()?))
}

#[cfg(not(all(unix, not(target_os = "macos"))))]
fn screen_size() -> Option<(u32, u32)> {
    None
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
