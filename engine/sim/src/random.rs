//! The game's random numbers. The generator (SplitMix64) is written out here because playtests depend on its exact
//! sequence, which a library update could change.

/// A reproducible source of random numbers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Random(pub(crate) u64);

impl Random {
    /// A generator that starts from a seed, or goes on from [`Random::state`].
    #[inline]
    pub fn from_state(state: u64) -> Self {
        Self(state)
    }

    /// The whole state, for a component that keeps a generator of its own in a field.
    #[inline]
    pub fn state(&self) -> u64 {
        self.0
    }

    /// The next 64 bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn unit(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    /// A number between `low` and `high`.
    #[inline]
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sequence_is_that_of_splitmix64() {
        let mut random = Random(0);
        assert_eq!([random.bits(), random.bits()], [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4]);
    }
}
