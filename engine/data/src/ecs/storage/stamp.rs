//! Tells versions of a page apart without keeping them alive, which would make each write copy the page.

use std::sync::atomic::{AtomicU64, Ordering};

static LAST_STAMP: AtomicU64 = AtomicU64::new(0);

/// A number that is given out when it is first read, and dropped by each write. A clone keeps it.
#[derive(Default)]
pub(super) struct PageStamp(AtomicU64);

impl PageStamp {
    /// Never 0.
    pub fn get(&self) -> u64 {
        if self.0.load(Ordering::Relaxed) == 0 {
            let fresh = LAST_STAMP.fetch_add(1, Ordering::Relaxed) + 1;
            // Another reader may have come first, and then its number stays.
            _ = self.0.compare_exchange(0, fresh, Ordering::Relaxed, Ordering::Relaxed);
        }
        self.0.load(Ordering::Relaxed)
    }

    #[inline]
    pub fn clear(&mut self) {
        *self.0.get_mut() = 0;
    }
}

impl Clone for PageStamp {
    fn clone(&self) -> Self {
        Self(self.0.load(Ordering::Relaxed).into())
    }
}
