//! What is drawn over the picture: the selection, the status, messages and help.

use super::canvas::{Canvas, GLYPH_WIDTH};
use super::preview::Picture;

const LINE: i32 = 18;
const PADDING: i32 = 6;
/// With this many lines a notice keeps within 60 pixels of the top.
const NOTICE_LINES: usize = 3;

const TEXT: u32 = 0xF0_F0F0;
const SELECTION: u32 = 0xFF_B020;
const PANEL: u32 = 0x14_161A;
const WARNING: u32 = 0x6A_4400;
const ERROR: u32 = 0x70_1418;
const PANEL_OPACITY: u32 = 220;

const HELP: [(&str, &str); 16] = [
    ("W A S D Q E", "fly; faster with Shift"),
    ("drag, right drag, wheel", "orbit, pan, zoom"),
    ("C, F", "next camera; frame the selection or all"),
    ("click, Tab", "select; Tab reaches lights and cameras"),
    ("arrows, PgUp, PgDn", "move across, away, nearer"),
    ("X Y Z", "rotate; Shift reverses"),
    ("= -", "size, ratio or fov; height with Shift"),
    ("K", "store the view in the camera"),
    (if cfg!(target_os = "macos") { "Delete, Cmd+D" } else { "Delete, Ctrl+D" }, "remove, copy"),
    (if cfg!(target_os = "macos") { "Cmd+Z, Cmd+Y" } else { "Ctrl+Z, Ctrl+Y" }, "undo, redo"),
    (if cfg!(target_os = "macos") { "Cmd+S" } else { "Ctrl+S" }, "save the scene"),
    ("M, V", "next mode; next view"),
    ("N, B", "smooth or flat; shadows"),
    ("Space, Enter", "play or pause; a script's next picture"),
    ("P", "save the picture"),
    ("H, Esc", "close this help; quit"),
];

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Captions {
    pub status: String,
    pub selection: Option<String>,
    /// The place of a selection that has no outline of its own.
    pub marker: Option<[f64; 2]>,
    pub notice: Option<Notice>,
    /// The lines of the error in the file on disk.
    pub fault: Vec<String>,
    pub shows_help: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Notice {
    pub text: String,
    pub warns: bool,
}

pub(super) fn compose(canvas: &mut Canvas, picture: Option<&Picture>, captions: &Captions) {
    match picture {
        Some(picture) => {
            canvas.cover(&picture.image);
            draw_outline(canvas, picture);
        }
        None => canvas.pixels.fill(0),
    }
    if let Some(at) = captions.marker {
        draw_marker(canvas, at.map(|at| at.clamp(-1e6, 1e6) as i32));
    }
    let (width, height) = (canvas.width as i32, canvas.height as i32);
    let columns = ((width - 2 * PADDING) / GLYPH_WIDTH).max(1) as usize;
    draw_panel(canvas, [0, height - LINE - 2], std::slice::from_ref(&captions.status), (TEXT, PANEL));
    if let Some(selection) = &captions.selection {
        let lines = &wrapped(selection, columns, 2);
        draw_panel(canvas, [0, height - (1 + lines.len() as i32) * LINE - 4], lines, (SELECTION, PANEL));
    }
    if captions.shows_help {
        let lines = HELP.map(|(keys, meaning)| format!("{keys:<25}{meaning}"));
        let corner = [(width - panel_width(&lines)) / 2, (height - lines.len() as i32 * LINE) / 2];
        draw_panel(canvas, corner.map(|at| at.max(0)), &lines, (TEXT, PANEL));
    }
    let mut top = 0;
    if let Some(Notice { text, warns }) = &captions.notice {
        let lines = wrapped(text, columns, NOTICE_LINES);
        top = draw_panel(canvas, [0, top], &lines, (TEXT, if *warns { WARNING } else { PANEL }));
    }
    if !captions.fault.is_empty() {
        let lines: Vec<_> = captions.fault.iter().flat_map(|line| wrapped(line, columns, NOTICE_LINES)).collect();
        draw_panel(canvas, [0, top], &lines, (TEXT, ERROR));
    }
}

/// A bright line with a dark border, which shows on any colour.
fn draw_outline(canvas: &mut Canvas, picture: &Picture) {
    let scale = [canvas.width as f32 / picture.image.width as f32, canvas.height as f32 / picture.image.height as f32];
    for (border, colour) in [(1, 0), (0, SELECTION)] {
        for at in &picture.outline {
            let [xs, ys] = [0, 1].map(|axis| {
                let edge = |offset: f32| ((at[axis] as f32 + offset) * scale[axis]) as i32;
                edge(0.5) - border..edge(1.5) + 1 + border
            });
            canvas.fill(xs, ys, colour, 256);
        }
    }
}

fn draw_marker(canvas: &mut Canvas, [x, y]: [i32; 2]) {
    for (border, colour) in [(1, 0), (0, SELECTION)] {
        let (long, short) = (10 + border, 1 + border);
        canvas.fill(x - long..x + long, y - short..y + short, colour, 256);
        canvas.fill(x - short..x + short, y - long..y + long, colour, 256);
    }
}

/// Gives its bottom.
fn draw_panel(canvas: &mut Canvas, [left, top]: [i32; 2], lines: &[String], (ink, ground): (u32, u32)) -> i32 {
    let bottom = top + lines.len() as i32 * LINE + 2;
    canvas.fill(left..left + panel_width(lines), top..bottom, ground, PANEL_OPACITY);
    for (y, line) in (top + 2..).step_by(LINE as usize).zip(lines) {
        canvas.write([left + PADDING, y], line, ink);
    }
    bottom
}

fn panel_width(lines: &[String]) -> i32 {
    lines.iter().map(|line| line.chars().count()).max().unwrap_or(0) as i32 * GLYPH_WIDTH + 2 * PADDING
}

/// At most `most` lines, broken after spaces where there are any.
fn wrapped(mut text: &str, columns: usize, most: usize) -> Vec<String> {
    let mut lines = Vec::new();
    while !text.is_empty() && lines.len() < most {
        let end = text.char_indices().nth(columns).map(|(end, _)| text[..end].rfind(' ').map_or(end, |at| at + 1));
        let (line, rest) = text.split_at(end.unwrap_or(text.len()));
        lines.push(line.to_owned());
        text = rest;
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_captions_keep_within_60_pixels_of_the_edge_at_any_size() {
        let long = "wörds \u{1b}[2J 語 ".repeat(90);
        let notice = Some(Notice { text: long.clone(), warns: true });
        let captions = Captions { status: long.clone(), selection: Some(long), notice, ..Captions::default() };
        for size in [(1, 1), (3, 200), (300, 200)] {
            let mut canvas = Canvas::default();
            canvas.resize(size);
            compose(&mut canvas, None, &captions);
            let inked: Vec<_> = canvas.pixels.chunks(canvas.width).map(|row| row.iter().any(|&it| it != 0)).collect();
            assert!(inked[0] && inked[inked.len() - 1]);
            assert!(!inked.iter().take(inked.len().saturating_sub(60)).skip(60).any(|&inked| inked));
        }
    }
}
