//! Maps unchanged ranges between the texts before and after an edit.

use rowan::{TextRange, TextSize};

/// Everything between the first and the last difference counts as replaced.
pub struct Edit {
    pub(crate) start: TextSize,
    pub(crate) old_end: TextSize,
    new_end: TextSize,
}

impl Edit {
    pub fn between(old: &str, new: &str) -> Edit {
        let (old, new) = (old.as_bytes(), new.as_bytes());
        let start = common_length(old.chunks(STRIDE), new.chunks(STRIDE), false);
        let tail = common_length(old[start..].rchunks(STRIDE), new[start..].rchunks(STRIDE), true);
        let [start, old_end, new_end] =
            [start, old.len() - tail, new.len() - tail].map(|it| TextSize::new(it as u32));
        Edit { start, old_end, new_end }
    }

    /// `None` if the edit touches it.
    pub fn forward(&self, old: TextRange) -> Option<TextRange> {
        match old {
            _ if old.end() <= self.start => Some(old),
            _ if old.start() >= self.old_end => Some(old - self.old_end + self.new_end),
            _ => None,
        }
    }

    /// As [`Edit::forward`], but an end that was replaced moves to where the edit starts.
    pub fn nearest(&self, old: TextRange, new_text: &str) -> TextRange {
        let edit = TextSize::new(new_text.floor_char_boundary(self.start.into()) as u32);
        let moved = |offset: TextSize| match offset >= self.old_end {
            true => offset - self.old_end + self.new_end,
            false => offset.min(edit),
        };
        self.forward(old).unwrap_or_else(|| TextRange::new(moved(old.start()), moved(old.end())))
    }

    /// Undoes [`Edit::forward`].
    pub fn back(&self, new: TextRange) -> TextRange {
        if new.end() <= self.start { new } else { new - self.new_end + self.old_end }
    }
}

/// Comparing many bytes at once is far quicker.
const STRIDE: usize = 256;

fn common_length<'a>(
    left: impl Iterator<Item = &'a [u8]>,
    right: impl Iterator<Item = &'a [u8]>,
    is_backwards: bool,
) -> usize {
    let mut length = 0;
    for (left, right) in left.zip(right) {
        if left != right {
            let same = |(left, right): &(&u8, &u8)| left == right;
            return length
                + match is_backwards {
                    true => left.iter().rev().zip(right.iter().rev()).take_while(same).count(),
                    false => left.iter().zip(right).take_while(same).count(),
                };
        }
        length += left.len();
    }
    length
}
