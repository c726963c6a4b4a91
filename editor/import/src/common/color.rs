//! Colours: parses the hexadecimal forms of Tiled and LDtk, and writes Weft's.

use serde_json::Value as Json;

/// Red, green, blue and alpha, from 0 to 1.
#[derive(Clone, Copy, PartialEq)]
pub struct ImportColor([f64; 4]);

impl ImportColor {
    pub const WHITE: Self = Self([1.0; 4]);
    pub const BLACK: Self = Self([0.0, 0.0, 0.0, 1.0]);
    pub const TRANSPARENT: Self = Self([0.0; 4]);

    /// Parses `#rrggbb` or `#aarrggbb`, as Tiled writes them. The `#` is optional.
    pub fn parse_argb(text: &str) -> Option<Self> {
        let digits = text.trim_start_matches('#');
        let argb = u32::from_str_radix(digits, 16).ok()?;
        match digits.len() {
            6 => Some(Self::from_argb(argb).with_alpha(1.0)),
            8 => Some(Self::from_argb(argb)),
            _ => None,
        }
    }

    /// Parses an opaque colour from the last six digits of a hexadecimal number. Invalid text gives black.
    pub fn parse_rgb(text: &str) -> Self {
        Self::from_argb(u32::from_str_radix(text.trim_start_matches('#'), 16).unwrap_or(0)).with_alpha(1.0)
    }

    fn from_argb(argb: u32) -> Self {
        let [alpha, red, green, blue] = argb.to_be_bytes();
        Self([red, green, blue, alpha].map(|channel| f64::from(channel) / 255.0))
    }

    pub fn alpha(self) -> f64 {
        self.0[3]
    }

    pub fn with_alpha(mut self, alpha: f64) -> Self {
        self.0[3] = alpha;
        self
    }

    pub fn multiply(self, other: Self) -> Self {
        Self(std::array::from_fn(|channel| self.0[channel] * other.0[channel]))
    }

    pub fn to_rgba8(self) -> [u8; 4] {
        self.0.map(|channel| (channel * 255.0).round() as u8)
    }

    /// `#rrggbbaa`, or `#rrggbb` if the colour is opaque.
    pub fn to_json(self) -> Json {
        let text = format!("#{:08x}", u32::from_be_bytes(self.to_rgba8()));
        text.strip_suffix("ff").unwrap_or(&text).into()
    }
}
