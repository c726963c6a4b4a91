//! Small values in two machine words: a tag and 64 bits.
//!
//! Rust passes such an enum in registers. One whose payloads differ in size is written in parts and copied whole, and
//! each of those copies stalls the processor.

use std::fmt;
use std::marker::PhantomData;

use glam::Vec2;

use super::entity::Entity;

/// A value of a bool, int, float or vector field.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    /// A `bool`.
    Bool(Word<bool>),
    /// An `int`.
    Int(i64),
    /// A `float`.
    Float(Word<f32>),
    /// A `vec2`.
    Vec2(Word<Vec2>),
}

/// A `T` as 64 bits.
#[derive(Clone, Copy)]
pub struct Word<T>(u64, PhantomData<T>);

/// A type that fits a [`Word`].
pub trait WordSized: Copy {
    /// The value's bits.
    fn to_word(self) -> u64;

    /// The reverse of [`WordSized::to_word`].
    fn from_word(bits: u64) -> Self;
}

impl<T: WordSized> Word<T> {
    /// The value.
    #[inline(always)]
    pub fn get(self) -> T {
        T::from_word(self.0)
    }
}

impl<T: WordSized> From<T> for Word<T> {
    #[inline(always)]
    fn from(value: T) -> Self {
        Self(value.to_word(), PhantomData)
    }
}

impl<T: WordSized + PartialEq> PartialEq for Word<T> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl<T: WordSized + fmt::Debug> fmt::Debug for Word<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.get().fmt(out)
    }
}

macro_rules! word_sized {
    ($($rust:ty: |$value:pat_param| $to:expr, |$bits:ident| $from:expr;)*) => {$(
        impl WordSized for $rust {
            #[inline(always)]
            fn to_word(self) -> u64 {
                let $value = self;
                $to
            }

            #[inline(always)]
            fn from_word($bits: u64) -> Self {
                $from
            }
        }
    )*};
}

word_sized! {
    bool: |value| value.into(), |bits| bits != 0;
    char: |letter| letter.into(), |bits| char::from_u32(bits as u32).unwrap_or_default();
    f32: |number| number.to_bits().into(), |bits| f32::from_bits(bits as u32);
    [u32; 2]: |[low, high]| u64::from(low) | u64::from(high) << 32, |bits| [bits as u32, (bits >> 32) as u32];
    Vec2: |vector| [vector.x.to_bits(), vector.y.to_bits()].to_word(), |bits| Vec2::new(f32::from_word(bits), f32::from_word(bits >> 32));
    Entity: |entity| [entity.index, entity.generation].to_word(), |bits| Entity { index: bits as u32, generation: (bits >> 32) as u32 };
}
