//! Little-endian fields, taken from a slice that may end too soon.

/// The unread rest of some bytes. Every method gives `None` past the end.
pub(crate) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    pub fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub fn word(&mut self) -> Option<u16> {
        self.take(2).map(|bytes| word_at(bytes, 0))
    }

    /// A number of `width` bytes, at most four.
    pub fn number(&mut self, width: usize) -> Option<usize> {
        Some(self.take(width)?.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte)))
    }

    /// A length of `width` bytes, and then that many bytes.
    pub fn counted(&mut self, width: usize) -> Option<&'a [u8]> {
        let count = self.number(width)?;
        self.take(count)
    }
}

/// The word at a fixed offset of a header.
pub(crate) fn word_at(header: &[u8], offset: usize) -> u16 {
    u16::from_le_bytes([header[offset], header[offset + 1]])
}

/// Copies `bytes` to a fixed offset of a header.
pub(crate) fn put(header: &mut [u8], offset: usize, bytes: impl AsRef<[u8]>) {
    let bytes = bytes.as_ref();
    header[offset..offset + bytes.len()].copy_from_slice(bytes);
}
