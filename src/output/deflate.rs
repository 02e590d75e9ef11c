//! One zlib stream (RFC 1950 and 1951), from pieces that are compressed apart.

use std::io;

use once_cell::race::OnceBool;

const ZLIB_HEADER_BYTES: usize = 2;
const ADLER_MODULUS: u64 = 65_521;

/// Whole bytes of deflate blocks, none of which is marked as the last.
pub(super) struct Piece {
    bytes: Vec<u8>,
    /// The Adler-32 and the length of what was compressed.
    checksum: u32,
    length: u64,
}

pub(super) struct PieceEncoder {
    compressor: fdeflate::Compressor<Vec<u8>>,
    length: u64,
}

impl PieceEncoder {
    pub fn new() -> io::Result<Self> {
        // `finish` relies on more than fdeflate promises, and a library's user chooses its version.
        static PIECES_JOIN: OnceBool = OnceBool::new();
        if !PIECES_JOIN.get_or_try_init(|| inflates_whole((0..8).map(|length| (1..=length).collect())))? {
            return Err(io::Error::other("the streams of this version of fdeflate cannot be joined; use 0.3.7"));
        }
        Self::unchecked()
    }

    fn unchecked() -> io::Result<Self> {
        Ok(Self { compressor: fdeflate::Compressor::new(Vec::new())?, length: 0 })
    }

    pub fn write(&mut self, data: &[u8]) -> io::Result<()> {
        self.length += data.len() as u64;
        self.compressor.write_data(data)
    }

    /// fdeflate has no flush, and makes a stream of one final block. This reopens it, and ends it as zlib's sync flush
    /// would: with an empty stored block, which reaches the end of a byte.
    pub fn finish(self) -> io::Result<Piece> {
        let mut bytes = self.compressor.finish()?;
        let checksum = u32::from_be_bytes(*bytes.last_chunk().expect("a zlib stream ends in its checksum"));
        bytes.truncate(bytes.len() - size_of_val(&checksum));
        bytes[ZLIB_HEADER_BYTES] &= !1;
        // Its code for the end of a block ends in a 1, so the zeros above that are padding. The stored block's header
        // is three more zeros.
        if bytes[bytes.len() - 1].leading_zeros() < 3 {
            bytes.push(0);
        }
        bytes.extend([0, 0, 0xff, 0xff]);
        Ok(Piece { bytes, checksum, length: self.length })
    }
}

/// Takes at least one piece, in order, and gives the stream's bytes.
#[derive(Default)]
pub(super) struct Joiner {
    checksum: Option<u32>,
}

impl Joiner {
    pub fn add<'a>(&mut self, piece: &'a Piece) -> &'a [u8] {
        let skipped = if self.checksum.is_some() { ZLIB_HEADER_BYTES } else { 0 };
        let halves = |checksum: u32| [checksum & 0xffff, checksum >> 16].map(u64::from);
        let ([low, high], [next_low, next_high]) = (halves(self.checksum.unwrap_or(1)), halves(piece.checksum));
        // The piece's own sum of bytes started from 1, not from `low`, and was added to the high half at every byte.
        let head_start = low + ADLER_MODULUS - 1;
        let high = (high + next_high + piece.length % ADLER_MODULUS * head_start) % ADLER_MODULUS;
        self.checksum = Some(((high << 16) | ((next_low + head_start) % ADLER_MODULUS)) as u32);
        &piece.bytes[skipped..]
    }

    /// An empty final block, and the checksum.
    pub fn finish(self) -> Vec<u8> {
        [&[1, 0, 0, 0xff, 0xff][..], &self.checksum.unwrap_or(1).to_be_bytes()].concat()
    }
}

/// Whether these pieces, compressed apart and joined, decode to themselves. The decoder verifies the checksum.
fn inflates_whole(pieces: impl Iterator<Item = Vec<u8>>) -> io::Result<bool> {
    let mut data = Vec::new();
    let mut stream = Vec::new();
    let mut joiner = Joiner::default();
    for piece in pieces {
        let mut encoder = PieceEncoder::unchecked()?;
        encoder.write(&piece)?;
        stream.extend(joiner.add(&encoder.finish()?));
        data.extend(piece);
    }
    stream.extend(joiner.finish());
    Ok(fdeflate::decompress_to_vec(&stream).is_ok_and(|inflated| inflated == data))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_that_end_on_any_bit_join_into_one_valid_stream() {
        let mut random = fastrand::Rng::with_seed(1);
        let piece = |length| (0..length).map(|_| random.u8(..) * u8::from(random.bool())).collect();
        assert!(inflates_whole((0..200).chain([70_000]).map(piece)).unwrap());
    }
}
