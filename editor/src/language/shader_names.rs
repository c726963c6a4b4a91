//! Completion and help for what the engine provides to a shader.

use std::ops::Range;

/// Each name, with its declaration and its help.
type ProvidedName = (&'static str, &'static str, &'static str);

const SURFACE: [ProvidedName; 7] = [
    ("color", "color: vec4f", "The colour that the pixel has with no material."),
    ("tint", "tint: vec4f", "The entity's own colour."),
    ("uv", "uv: vec2f", "Where the pixel is in the picture, from 0 to 1."),
    ("size", "size: vec2f", "The picture's size, in its own pixels."),
    ("position", "position: vec2f", "Where the pixel is in the world."),
    ("screen", "screen: vec2f", "Where the pixel is in the view, from 0 to 1."),
    ("time", "time: f32", "The seconds of play."),
];
const FUNCTIONS: [ProvidedName; 2] = [
    (
        "picture",
        "picture(uv: vec2f) -> vec4f",
        "The picture's colour at a place, with no tint. It is clear outside 0 to 1.",
    ),
    ("sample", "sample(image: Image, uv: vec2f) -> vec4f", "An image's colour at a place. The image repeats."),
];

/// The word at `offset`, and the provided names that could stand there.
pub(super) fn provided_at(source: &str, offset: usize) -> (Range<usize>, &'static [ProvidedName]) {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let offset = source.floor_char_boundary(offset);
    let before = source[..offset].trim_end_matches(is_in_word);
    let end = source.len() - source[offset..].trim_start_matches(is_in_word).len();
    let names: &[ProvidedName] = match before {
        _ if before.ends_with("surface.") => &SURFACE,
        _ if before.ends_with('.') => &[],
        _ => &FUNCTIONS,
    };
    (before.len()..end, names)
}
