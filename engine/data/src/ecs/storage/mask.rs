//! The size of a page, and masks with one bit for each of its slots.

/// The entity indices that one page of a column covers.
pub const PAGE_SLOTS: usize = 512;
pub const WORD_BITS: usize = usize::BITS as usize;
pub const PAGE_WORDS: usize = PAGE_SLOTS / WORD_BITS;

pub type Mask = [usize; PAGE_WORDS];
pub const EMPTY: Mask = [0; PAGE_WORDS];
pub const FULL: Mask = [usize::MAX; PAGE_WORDS];

#[inline]
pub fn is_empty(mask: &Mask) -> bool {
    mask.iter().fold(0, |any, word| any | word) == 0
}

#[inline]
pub fn has(mask: &Mask, slot: usize) -> bool {
    mask[slot / WORD_BITS] >> (slot % WORD_BITS) & 1 == 1
}

#[inline]
pub fn set(mask: &mut Mask, slot: usize) {
    mask[slot / WORD_BITS] |= 1 << (slot % WORD_BITS);
}

#[inline]
pub fn clear(mask: &mut Mask, slot: usize) {
    mask[slot / WORD_BITS] &= !(1 << (slot % WORD_BITS));
}

#[inline]
pub fn intersect<const N: usize>(masks: [Mask; N]) -> Mask {
    std::array::from_fn(|word| masks.iter().fold(usize::MAX, |bits, mask| bits & mask[word]))
}

/// The slots whose bit is set, ascending.
#[inline]
pub fn slots(mask: Mask) -> impl Iterator<Item = usize> {
    mask.into_iter().enumerate().flat_map(|(word, mut bits)| {
        std::iter::from_fn(move || {
            if bits == 0 {
                return None;
            }
            let bit = bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(word * WORD_BITS + bit)
        })
    })
}

/// Calls `visit` with each of [`slots`]. Full words get loops of a fixed length, which have no bounds checks and vectorise.
#[inline(always)]
pub fn visit_slots(mask: Mask, mut visit: impl FnMut(usize)) {
    if mask.iter().all(|&bits| bits == usize::MAX) {
        for slot in 0..PAGE_SLOTS {
            visit(slot);
        }
        return;
    }
    for (word, mut bits) in mask.into_iter().enumerate() {
        if bits == usize::MAX {
            for slot in word * WORD_BITS..word * WORD_BITS + WORD_BITS {
                visit(slot);
            }
            continue;
        }
        while bits != 0 {
            visit(word * WORD_BITS + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
    }
}

/// Like [`visit_slots`] with one loop, so that `visit` is inlined whatever its size.
#[inline(always)]
pub fn visit_slots_singly(mask: Mask, mut visit: impl FnMut(usize)) {
    for (word, mut bits) in mask.into_iter().enumerate() {
        while bits != 0 {
            visit(word * WORD_BITS + bits.trailing_zeros() as usize);
            bits &= bits - 1;
        }
    }
}
