//! The random numbers and the noise of rules. Both are pure functions of a seed and a cell, and both give LDtk's values,
//! so that its levels keep their look. Stored layers depend on these values too.

use glam::{DVec2, IVec2};

use super::gradients::GRADIENTS;

/// The noise repeats after this many steps of its lattice.
const NOISE_PERIOD: i64 = 50;

/// A number from 0 up to `count`, which must not be 0.
pub(super) fn roll(seed: i64, cell: IVec2, count: u32) -> u32 {
    let mixed = seed.wrapping_add(i64::from(cell.x) * 374_761_393 + i64::from(cell.y) * 668_265_263) as i32;
    // LDtk runs as JavaScript, which rounds this product to 53 bits before it takes the low 32.
    let product = (f64::from(mixed ^ mixed >> 13) * 1_274_126_177.0) as i64 as i32;
    (product ^ product >> 16).cast_unsigned() % count
}

/// Perlin noise around 0. Each octave has twice the frequency and half the strength of the one before.
pub(super) fn noise(seed: i64, point: DVec2, octaves: i64) -> f64 {
    let octave = |index: i64| {
        let frequency = f64::from(1 << index);
        gradient_noise(seed.wrapping_add(index), point * frequency) / frequency
    };
    (0..octaves.clamp(1, 8)).map(octave).sum()
}

fn gradient_noise(seed: i64, point: DVec2) -> f64 {
    let corner = point.floor();
    let slope_from = |step: DVec2| {
        let [x, y] = (corner + step).to_array().map(|part| (part as i64).rem_euclid(NOISE_PERIOD));
        let index = seed.wrapping_mul(1013).wrapping_add(x * 1619 + y * 31337) as u32;
        DVec2::from(GRADIENTS[(index ^ index >> 8) as usize % GRADIENTS.len()]).dot(point - corner - step)
    };
    let inside = point - corner;
    let weight = inside * inside * inside * (inside * (inside * 6.0 - 15.0) + 10.0);
    let blend = |from: f64, to: f64, weight: f64| from + (to - from) * weight;
    let top = blend(slope_from(DVec2::ZERO), slope_from(DVec2::X), weight.x);
    let bottom = blend(slope_from(DVec2::Y), slope_from(DVec2::ONE), weight.x);
    blend(top, bottom, weight.y)
}

/// A positive number that stands for a text.
pub(super) fn hash_text(text: &str) -> i64 {
    hash_words(text.bytes().map(u32::from))
}

/// A hash of 31 bits. Files hold its results, so it must never change.
pub(super) fn hash_words(words: impl IntoIterator<Item = u32>) -> i64 {
    i64::from(
        words.into_iter().fold(0x811c_9dc5_u32, |hash, word| (hash ^ word).wrapping_mul(0x0100_0193).rotate_left(5))
            >> 1,
    )
}
