//! Limits on the work of an import, since a small file can decompress to any size or name another file many times.

use crate::error::ImportLimit;

/// The largest width or height of an image that the engine loads, in pixels.
pub const MAX_IMAGE_SIDE: u32 = 8192;

/// An allowance of pixels, cells or other units.
pub struct ImportBudget {
    remaining: u64,
    /// The error to return once the allowance is exceeded.
    limit: ImportLimit,
}

impl ImportBudget {
    pub fn new(allowance: u64, limit: ImportLimit) -> Self {
        Self { remaining: allowance, limit }
    }

    pub fn spend(&mut self, amount: u64) -> Result<(), ImportLimit> {
        self.remaining = self.remaining.checked_sub(amount).ok_or_else(|| self.limit.clone())?;
        Ok(())
    }

    /// Spends the pixels of an image of this size, and refuses a size that the engine could not load.
    pub fn spend_image(&mut self, size: impl Into<[u32; 2]>) -> Result<(), ImportLimit> {
        let [width, height] = size.into();
        if width.max(height) > MAX_IMAGE_SIDE {
            return Err(self.limit.clone());
        }
        self.spend(u64::from(width) * u64::from(height))
    }
}
