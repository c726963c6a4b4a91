//! Makes the texels of a mip level. Each frame of a sheet has levels of its own, so that no neighbour bleeds into it,
//! and each axis is halved on its own, so that a squashed image stays sharp along its length.

use glam::UVec2;
use weft_data::draw::Image;

/// The size of a part of an image after each axis is halved so many times.
pub fn size_at(size: UVec2, levels: UVec2) -> UVec2 {
    UVec2::new(size.x.div_ceil(1 << levels.x), size.y.div_ceil(1 << levels.y))
}

/// A part of an image, averaged down to `reduced`. Alpha is premultiplied, so that blending leaves no dark fringe.
pub fn texels(image: &Image, corner: UVec2, size: UVec2, reduced: UVec2) -> Vec<u8> {
    let pixels = image.rgba.as_chunks::<4>().0;
    let row = |y: u32| &pixels[((corner.y + y) * image.size.x + corner.x) as usize..][..size.x as usize];
    let span = |index: u32, whole: u32, parts: u32| index * whole / parts..(index + 1) * whole / parts;
    let mut texels = Vec::with_capacity(reduced.element_product() as usize * 4);
    let mut columns = vec![[0u32; 4]; size.x as usize];
    for y in 0..reduced.y {
        let rows = span(y, size.y, reduced.y);
        columns.fill([0; 4]);
        for source in rows.clone() {
            for (sum, &[red, green, blue, alpha]) in columns.iter_mut().zip(row(source)) {
                for (sum, channel) in sum.iter_mut().zip([red, green, blue, 255]) {
                    *sum += u32::from(channel) * u32::from(alpha);
                }
            }
        }
        if reduced == size {
            texels.extend(columns.as_flattened().iter().map(|sum| ((sum + 127) / 255) as u8));
            continue;
        }
        for x in 0..reduced.x {
            let span = span(x, size.x, reduced.x);
            let block = &columns[span.start as usize..span.end as usize];
            let divisor = 255 * block.len() as u64 * rows.len() as u64;
            let total = |channel: usize| block.iter().map(|sum| u64::from(sum[channel])).sum::<u64>();
            texels.extend([0, 1, 2, 3].map(|channel| ((total(channel) + divisor / 2) / divisor) as u8));
        }
    }
    texels
}
