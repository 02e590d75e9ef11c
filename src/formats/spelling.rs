//! Guesses at what a misspelt word was meant to be.

/// Comparing takes time as the product of the lengths, and no name is this long.
const MAX_WORD_BYTES: usize = 256;

/// The candidate that is fewest slips from `written`, if any is within one slip for three letters.
pub(crate) fn nearest<T: AsRef<str>>(written: &[u8], candidates: impl IntoIterator<Item = T>) -> Option<T> {
    if written.len() > MAX_WORD_BYTES {
        return None;
    }
    let written = String::from_utf8_lossy(written).to_lowercase();
    let most_slips = (written.chars().count() / 3).clamp(1, 3);
    let measured =
        candidates.into_iter().map(|word| (strsim::osa_distance(&written, &word.as_ref().to_lowercase()), word));
    measured.filter(|&(slips, _)| slips <= most_slips).min_by_key(|&(slips, _)| slips).map(|(_, word)| word)
}

/// `help`, led by the guess if there is one.
pub(crate) fn suggesting(guess: Option<impl AsRef<str>>, help: &str) -> String {
    guess.map_or_else(|| help.to_owned(), |guess| format!("did you mean `{}`? Otherwise, {help}", guess.as_ref()))
}
