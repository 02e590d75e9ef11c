//! Streams a file through the threads in blocks that stay in cache, so that it is never held whole.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use super::chunk::Chunk;
use super::cursor::PADDING;
use super::joined::Joined;
use crate::formats::files::{MAX_FILE_BYTES, too_large};
use crate::formats::text::MAX_TEXT_BYTES;

/// Threads take turns to read a block, parse at the same time, and join the chunks in the file's order.
pub(super) fn parse(reader: impl Read + Send, block_bytes: usize, with_coordinates: bool) -> io::Result<Joined> {
    let source = Mutex::new(Source { reader, block_bytes, carried: Vec::new(), blocks: 0, bytes: 0, ended: false });
    let queue = Mutex::new(Queue::default());
    let joined = Mutex::new(Joined::default());
    let drain = |joined: &mut Joined| -> io::Result<()> {
        loop {
            let Some(mut chunk) = lock(&queue).pop() else { return Ok(()) };
            joined.append(&mut chunk)?;
            lock(&queue).spare.push(chunk);
        }
    };
    let threads = rayon::current_num_threads();
    let pushed = Condvar::new();
    let max_waiting = 4 * threads;
    (0..threads).into_par_iter().try_for_each(|_| -> io::Result<()> {
        let mut buffer = Vec::new();
        loop {
            let Some((number, length)) = lock(&source).next_block(&mut buffer)? else { return Ok(()) };
            let mut chunk = lock(&queue).spare.pop().unwrap_or_default();
            if with_coordinates {
                chunk.parse::<true>(&buffer[..length])
            } else {
                chunk.parse::<false>(&buffer[..length])
            }
            let waiting = lock(&queue).push(number, chunk);
            pushed.notify_all();
            // Behind a slow thread, chunks would pile up until they held the whole file.
            let turn = if waiting > max_waiting {
                drop(pushed.wait_while(lock(&queue), |queue| queue.lacks_next()));
                Some(lock(&joined))
            } else {
                joined.try_lock().ok()
            };
            if let Some(mut joined) = turn {
                drain(&mut joined).inspect_err(|_| lock(&source).ended = true)?;
            }
        }
    })?;
    let mut joined = joined.into_inner().unwrap_or_else(PoisonError::into_inner);
    drain(&mut joined)?;
    Ok(joined)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Default)]
struct Queue {
    parsed: BTreeMap<usize, Chunk>,
    next: usize,
    spare: Vec<Chunk>,
}

impl Queue {
    /// Returns how many chunks are waiting.
    fn push(&mut self, number: usize, chunk: Chunk) -> usize {
        self.parsed.insert(number, chunk);
        self.parsed.len()
    }

    /// Whether chunks wait for one that some thread is still parsing.
    fn lacks_next(&self) -> bool {
        self.parsed.keys().next().is_some_and(|&first| first != self.next)
    }

    fn pop(&mut self) -> Option<Chunk> {
        self.parsed.remove(&self.next).inspect(|_| self.next += 1)
    }
}

struct Source<R> {
    reader: R,
    block_bytes: usize,
    /// What was read beyond the last block.
    carried: Vec<u8>,
    blocks: usize,
    bytes: u64,
    ended: bool,
}

impl<R: Read> Source<R> {
    /// Puts whole statements and the padding at the start of `buffer`. Returns the block's number and length.
    fn next_block(&mut self, buffer: &mut Vec<u8>) -> io::Result<Option<(usize, usize)>> {
        if self.ended {
            return Ok(None);
        }
        let length = self.read_statements(buffer).inspect_err(|_| self.ended = true)?;
        buffer[length..][..PADDING.len()].copy_from_slice(&PADDING);
        self.blocks += 1;
        Ok(Some((self.blocks - 1, length + PADDING.len())))
    }

    fn read_statements(&mut self, buffer: &mut Vec<u8>) -> io::Result<usize> {
        let mut filled = self.carried.len();
        let mut wanted = self.block_bytes.max(2 * filled);
        buffer.resize(wanted + PADDING.len(), 0);
        buffer[..filled].copy_from_slice(&self.carried);
        loop {
            while filled < wanted {
                let count = match self.reader.read(&mut buffer[filled..wanted]) {
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                    result => result?,
                };
                if count == 0 {
                    self.ended = true;
                    return Ok(filled);
                }
                filled += count;
                self.bytes += count as u64;
            }
            if self.bytes > MAX_FILE_BYTES {
                return Err(too_large(MAX_FILE_BYTES));
            }
            if let Some(cut) = last_cut(&buffer[..filled]) {
                self.carried.clear();
                self.carried.extend_from_slice(&buffer[cut..filled]);
                return Ok(cut);
            }
            if filled as u64 >= MAX_TEXT_BYTES {
                let limit = MAX_TEXT_BYTES >> 20;
                return Err(io::Error::other(format!("one statement is longer than the limit of {limit} MiB")));
            }
            wanted *= 2;
            buffer.resize(wanted + PADDING.len(), 0);
        }
    }
}

/// The place after the last line end that follows no backslash.
fn last_cut(text: &[u8]) -> Option<usize> {
    // The last byte may be the first half of a CRLF.
    memchr::memrchr2_iter(b'\n', b'\r', &text[..text.len() - 1]).find_map(|at| {
        let (through, after) = text.split_at(at + 1);
        let splits_crlf = text[at] == b'\r' && after[0] == b'\n';
        let line = through.strip_suffix(b"\r\n").unwrap_or(&through[..at]);
        (!splits_crlf && !line.ends_with(b"\\")).then_some(at + 1)
    })
}
