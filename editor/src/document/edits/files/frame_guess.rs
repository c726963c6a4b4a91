//! Guesses how an image is cut into frames.

use weft_engine::draw::Image;
use weft_engine::prelude::*;

/// Narrower cells are more likely the gaps of one drawing.
const MIN_FRAME_SIDE: u32 = 4;
const MAX_SPACING: u32 = 8;

/// A sheet's grid, in pixels.
pub struct GuessedGrid {
    pub frame_size: UVec2,
    pub margin: u32,
    pub spacing: u32,
}

/// The finest even grid that runs along transparent gutters. With none, a strip gets square frames.
pub fn guess_grid(image: &Image) -> GuessedGrid {
    let (columns, rows) = profiles(image);
    let gaps = (0..=MAX_SPACING).flat_map(|spacing| [(0, spacing), (spacing, spacing)]);
    let grids = gaps.filter_map(|(margin, spacing)| {
        let ((across, width), (down, height)) = (columns.cut(margin, spacing)?, rows.cut(margin, spacing)?);
        Some((across * down, GuessedGrid { frame_size: UVec2::new(width, height), margin, spacing }))
    });
    // Of equals the last is taken, which is then the one with the smallest gaps.
    let finest = grids.rev().max_by_key(|(count, _)| *count).filter(|(count, _)| *count > 1);
    finest.map(|(_, grid)| grid).unwrap_or_else(|| {
        let side = image.size.min_element();
        let is_strip = image.size.max_element().is_multiple_of(side);
        GuessedGrid { frame_size: if is_strip { UVec2::splat(side) } else { image.size }, margin: 0, spacing: 0 }
    })
}

/// What each column of an image holds, or each row.
struct LineProfile {
    is_drawn: Vec<bool>,
    /// Whether a drawing goes on from the line before.
    is_joined: Vec<bool>,
}

fn profiles(image: &Image) -> (LineProfile, LineProfile) {
    let [mut columns, mut rows] = image.size.to_array().map(|length| {
        let blank = vec![false; length as usize];
        LineProfile { is_drawn: blank.clone(), is_joined: blank }
    });
    let is_drawn = |x, y| image.pixel(x, y)[3] > 0;
    for y in 0..image.size.y {
        for x in (0..image.size.x).filter(|x| is_drawn(*x, y)) {
            columns.is_drawn[x as usize] = true;
            rows.is_drawn[y as usize] = true;
            columns.is_joined[x as usize] |= x > 0 && is_drawn(x - 1, y);
            rows.is_joined[y as usize] |= y > 0 && is_drawn(x, y - 1);
        }
    }
    (columns, rows)
}

impl LineProfile {
    /// The most cells that cut no drawing, and their size. Fewer than half of them may be empty, at the end.
    fn cut(&self, margin: u32, spacing: u32) -> Option<(u32, u32)> {
        let length = self.is_drawn.len() as u32;
        let span = (length + spacing).checked_sub(2 * margin)?;
        let has_drawing = |from: u32, to: u32| self.is_drawn[from as usize..to.min(length) as usize].contains(&true);
        let fits = |count: &u32| {
            let pitch = span / count;
            let starts = || (0..*count).map(|index| margin + index * pitch);
            let is_filled = |start: &u32| has_drawing(*start, start + pitch - spacing);
            let is_cut =
                |start: u32| self.is_joined[start as usize] || has_drawing(start + pitch - spacing, start + pitch);
            let filled = starts().take_while(is_filled).count();
            !starts().any(is_cut)
                && 2 * filled > *count as usize
                && !starts().skip(filled).any(|start| is_filled(&start))
        };
        let counts = (1..=span / (MIN_FRAME_SIDE + spacing)).rev().filter(|count| span.is_multiple_of(*count));
        let count = counts.filter(|_| !has_drawing(0, margin)).find(fits)?;
        Some((count, span / count - spacing))
    }
}
