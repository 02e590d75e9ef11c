//! How a scene's file holds its text.

#[derive(Clone, Copy)]
pub(super) enum Encoding {
    /// UTF-8, or any other that extends ASCII.
    Bytes,
    Utf16(fn(u16) -> [u8; 2]),
}

impl Encoding {
    /// With the length of the byte-order mark.
    pub fn of(file: &[u8]) -> (Self, usize) {
        match file {
            [0xef, 0xbb, 0xbf, ..] => (Self::Bytes, 3),
            [0xff, 0xfe, ..] => (Self::Utf16(u16::to_le_bytes), 2),
            [0xfe, 0xff, ..] => (Self::Utf16(u16::to_be_bytes), 2),
            _ => (Self::Bytes, 0),
        }
    }

    /// How many bytes of the file a piece of its decoded text came from.
    pub fn length(self, text: &[u8]) -> usize {
        match self {
            Self::Bytes => text.len(),
            Self::Utf16(_) => 2 * String::from_utf8_lossy(text).encode_utf16().count(),
        }
    }

    pub fn append(self, text: &str, file: &mut Vec<u8>) {
        match self {
            Self::Bytes => file.extend(text.bytes()),
            Self::Utf16(to_bytes) => file.extend(text.encode_utf16().flat_map(to_bytes)),
        }
    }
}
