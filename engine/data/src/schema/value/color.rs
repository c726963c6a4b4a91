//! Colours as content writes them.

use std::fmt;

/// An sRGB colour with straight alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color(pub [u8; 4]);

impl Color {
    /// Opaque white, which leaves a picture unchanged as a tint.
    pub const WHITE: Self = Self([255; 4]);

    /// Fully transparent.
    pub const CLEAR: Self = Self([0; 4]);

    /// An opaque colour from `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue, 255])
    }

    /// Reads `#rgb`, `#rgba`, `#rrggbb` or `#rrggbbaa`, with or without the `#`.
    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.trim().trim_start_matches('#').chars().map(|digit| Some(digit.to_digit(16)? as u8));
        let digits: Vec<u8> = digits.collect::<Option<_>>()?;
        let width = match digits.len() {
            3 | 4 => 1,
            6 | 8 => 2,
            _ => return None,
        };
        let mut color = Self::WHITE;
        for (channel, pair) in color.0.iter_mut().zip(digits.chunks(width)) {
            *channel = pair[0] * 16 + pair[width - 1];
        }
        Some(color)
    }

    /// This colour with its alpha multiplied by `opacity`.
    #[inline]
    pub fn faded(self, opacity: f32) -> Self {
        let [red, green, blue, alpha] = self.0;
        Self([red, green, blue, (f32::from(alpha) * opacity).round() as u8])
    }

    /// The colour `part` of the way from this one to `other`.
    pub fn mixed(self, other: Self, part: f32) -> Self {
        Self(std::array::from_fn(|channel| {
            (f32::from(self.0[channel]) * (1.0 - part) + f32::from(other.0[channel]) * part).round() as u8
        }))
    }

    /// The alpha, from 0 to 1.
    #[inline]
    pub fn opacity(self) -> f32 {
        f32::from(self.0[3]) / 255.0
    }
}

impl Default for Color {
    fn default() -> Self {
        Self::WHITE
    }
}

impl fmt::Display for Color {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue, alpha] = self.0;
        write!(out, "#{red:02x}{green:02x}{blue:02x}")?;
        if alpha == 255 { Ok(()) } else { write!(out, "{alpha:02x}") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_reads_and_prints_in_the_plain_form() {
        for (written, plain) in
            [("#FC0", "#ffcc00"), ("ffcc00", "#ffcc00"), ("#fc08", "#ffcc0088"), ("#010203ff", "#010203")]
        {
            assert_eq!(Color::parse(written).unwrap().to_string(), plain);
        }
        for wrong in ["", "#12", "red", "#ffcc0", "#ééé"] {
            assert_eq!(Color::parse(wrong), None);
        }
    }
}
