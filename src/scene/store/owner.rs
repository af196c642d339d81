//! The way back from a slot to its handle.

/// Which handle points at a slot: a sprite's, a batch's at its first slot, or none.
#[derive(Clone, Copy, PartialEq)]
pub struct Owner(u32);

impl Owner {
    pub const NONE: Self = Self(u32::MAX);
    /// Marks a sprite that lasts one frame, and has no handle.
    pub const ONCE: Self = Self(u32::MAX - 1);
    /// Set for a batch's index, and clear for a sprite's.
    const BATCH: u32 = 1 << 31;

    #[inline]
    pub fn sprite(index: u32) -> Self {
        Self(index)
    }

    #[inline]
    pub fn batch(index: u32) -> Self {
        Self(index | Self::BATCH)
    }

    #[inline]
    pub fn as_sprite(self) -> Option<u32> {
        (self.0 & Self::BATCH == 0).then_some(self.0)
    }

    #[inline]
    pub fn as_batch(self) -> Option<u32> {
        (self.0 < Self::ONCE.0).then_some(self.0).and_then(|bits| bits.checked_sub(Self::BATCH))
    }
}
