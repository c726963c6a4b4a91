//! The processor's part in drawing: from the world to a buffer of instances that is ready for the GPU.

use weft_engine::content::ProjectFile;
use weft_engine::gpu::Offscreen;
use weft_engine::sim::RenderOptions;

use crate::support::{crowd, start};
use crate::timing::{median, report, timed};

const COUNT: usize = 100_000;

pub fn run() {
    sprites(1);
    sprites(7);
    shadows();
}

/// Each light moves, so no shadow map is used twice. The crates reach far beyond the view.
fn shadows() {
    const LIGHTS: usize = 32;
    let frame_time = |count: usize| {
        let member = |number: usize| match number.checked_sub(LIGHTS) {
            None => format!(
                "components: {{ transform: {{ position: [{}, {}] }}, motion: {{ velocity: [9, 9] }}, light: {{ shadows: true }} }}",
                number % 8 * 80 + 20,
                number / 8 * 80 + 20
            ),
            Some(number) => format!(
                "components: {{ transform: {{ position: [{}, {}] }}, collider: {{ size: [12, 12] }} }}",
                number % 100 * 40,
                number / 100 * 40
            ),
        };
        let mut game = start(&crowd(count, member, &[]));
        median((0..21).map(|_| {
            game.step();
            timed(|| assert_eq!(game.render(&RenderOptions::default()).passes[0].lighting.sources.len(), LIGHTS))
        }))
    };
    report("32 moving lights with shadows, among 100,000 crates", frame_time(COUNT), "among 2,000", frame_time(2000));
}

fn sprites(layers: usize) {
    let sprite = |number: usize| {
        let (x, y, image, layer) = (number % 600, number / 600, number % 10, number % layers);
        format!(
            "components: {{ transform: {{ position: [{x}, {y}] }}, motion: {{ velocity: [9, 9] }}, sprite: {{ image: 'assets/{image}.png', layer: {layer} }} }}"
        )
    };
    let mut files = crowd(COUNT, sprite, &[]);
    for number in 0..10 {
        let mut bytes = std::io::Cursor::new(Vec::new());
        image::RgbaImage::from_pixel(2, 2, image::Rgba([number * 20, 0, 0, 255]))
            .write_to(&mut bytes, image::ImageFormat::Png)
            .unwrap();
        files.insert(ProjectFile::new(&format!("assets/{number}.png"), bytes.get_ref()));
    }
    let (mut game, mut device, mut bytes) = (start(&files), Offscreen::new().unwrap(), 0);
    let ours = median((0..21).map(|_| {
        let poses = game.poses();
        game.step();
        let options = RenderOptions { interpolation: Some((&poses, 0.5)), ..Default::default() };
        timed(|| bytes = device.prepare_only(&game.render(&options)))
    }));
    assert!(bytes > COUNT * 40, "not all were drawn");
    let (source, mut target) = (vec![1u8; bytes], vec![2u8; bytes]);
    let copy = median((0..21).map(|_| timed(|| std::hint::black_box(&mut target).copy_from_slice(&source))));
    report(
        &format!("draw 100,000 moving sprites in {layers} layer(s), in {} call(s)", device.draw_calls()),
        ours,
        "copying their instances",
        copy,
    );
}
