//! OBJ models.

#![no_main]

use tessray_fuzz::{open, without_separators};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    // Faces need their slashes. Every keyword that names a file has an `m`, also if the model is read as its own library.
    let confined = |line: &[u8]| {
        if line.contains(&b'm') || line.contains(&b'M') { without_separators(line) } else { line.to_vec() }
    };
    let text: Vec<u8> = text.split_inclusive(|byte| matches!(byte, b'\n' | b'\r')).flat_map(confined).collect();
    open("a.obj", &text, "a.obj");
});
