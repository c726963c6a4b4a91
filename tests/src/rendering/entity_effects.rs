//! Outlines, glows, shadows, dissolving, palettes and waves.

use weft_engine::draw::Image;

use super::scene::{
    BLACK, CLEAR, GREEN, WHITE, assert_near, at, count, floor, middle, row, scene_files, shot, shot_with, start,
};
use crate::engine::drawing::{BLUE, RED, draw, png};

const BOX: &str = "sprite: { color: '#f00', size: [8, 8] }";

#[test]
fn an_outline_follows_the_pixels_of_a_picture_at_any_zoom() {
    let cross = png(4, &[[CLEAR; 4], [CLEAR, RED, RED, CLEAR], [CLEAR, RED, CLEAR, CLEAR], [CLEAR; 4]].concat());
    for zoom in [1, 4] {
        let sprite = middle(&format!("camera: {{ zoom: {zoom} }}, sprite: {{ image: 'assets/b.png' }}, outline: {{}}"));
        let image = shot_with(cross.clone(), "", &sprite);
        assert_eq!([count(&image, RED), count(&image, WHITE)], [3 * zoom * zoom, 12 * zoom * zoom]);
    }
}

#[test]
fn an_entity_and_its_children_get_one_outline() {
    let image = shot(
        "",
        &format!(
            "{{ components: {{ transform: {{ position: [28, 32] }}, {BOX}, outline: {{ width: 2, color: '#0f0' }} }},
                children: {{ arm: {} }} }}",
            at(8.0, 0.0, BOX)
        ),
    );
    assert_eq!([count(&image, RED), count(&image, GREEN)], [16 * 8, 20 * 12 - 16 * 8]);
}

#[test]
fn texts_tiles_and_polygons_get_outlines_too() {
    for shown in [
        "text: { text: 'Hi', size: 20, color: '#f00' }",
        "tilemap: { tilesets: ['assets/set.tileset.json'], cells: { '0,0': '0,0' } }",
        "sprite: { color: '#f00' }, collider: { shape: 'polygon', points: [[0, 0], [20, 0], [0, 20]] }",
    ] {
        let image = shot("", &middle(&format!("{shown}, outline: {{ color: '#0f0', width: 2 }}")));
        assert!((60..400).contains(&count(&image, GREEN)), "{shown}: {}", count(&image, GREEN));
    }
}

#[test]
fn an_outline_fades_with_its_entity_and_does_not_fill_it() {
    let image = shot("", &middle("sprite: { color: '#ff000040', size: [8, 8] }, outline: { color: '#0f0' }"));
    assert_near(image.pixel(27, 32), [0, 64, 0, 255]);
    assert_near(image.pixel(32, 32), [64, 0, 0, 255]);
}

#[test]
fn a_glow_dies_away_within_its_radius_and_shines_in_the_dark() {
    let image = shot("ambient: '#000'", &middle(&format!("{BOX}, glow: {{ color: '#0f0', radius: 10 }}")));
    let greens = Vec::from_iter(row(&image, 32, 36..50).iter().map(|pixel| pixel[1]));
    assert!(
        greens[0] > 100 && greens[5] > 0 && greens[11] == 0 && greens.is_sorted_by(|near, far| near >= far),
        "{greens:?}"
    );
}

#[test]
fn a_drop_shadow_is_the_shifted_silhouette() {
    let image =
        shot("", &(floor("#fff") + &*middle(&format!("{BOX}, drop_shadow: {{ offset: [3, 0], color: '#00f' }}"))));
    assert_eq!(row(&image, 32, 35..40), [RED, BLUE, BLUE, BLUE, WHITE]);
    assert_eq!(count(&image, BLUE), 3 * 8);
}

#[test]
fn the_halo_of_what_rests_just_out_of_view_shows() {
    let play =
        start(scene_files("", &at(-30.0, 32.0, &format!("{BOX}, drop_shadow: {{ offset: [40, 0], color: '#00f' }}"))));
    for _ in 0..3 {
        assert_eq!(count(&draw(&play), BLUE), 64);
    }
}

#[test]
fn more_halos_than_fit_the_scratch_textures_all_show() {
    let dot = |number: usize| {
        let (x, y) = ((number % 16 * 4 + 2) as f32, (number / 16 * 4 + 2) as f32);
        at(x, y, "sprite: { size: [2, 2], color: '#f00' }, glow: { color: '#0000', radius: 20 }, outline: {}")
    };
    let image = shot("", &(0..256).map(dot).collect::<String>());
    assert_eq!([count(&image, RED), count(&image, WHITE)], [256 * 4, 256 * 12]);
}

#[test]
fn dissolving_goes_from_whole_to_gone_and_a_hole_never_closes() {
    let dissolved = |amount: f32| {
        shot(
            "",
            &middle(&format!(
                "sprite: {{ color: '#f00', size: [64, 64] }}, dissolve: {{ amount: {amount}, edge_color: '#0f0' }}"
            )),
        )
    };
    let images = [0.0, 0.3, 0.6, 1.0].map(dissolved);
    assert_eq!([count(&images[0], RED), count(&images[3], BLACK)], [4096; 2]);
    assert!(count(&images[1], BLACK) > 100 && count(&images[1], GREEN) > 100 && count(&images[2], RED) > 100);
    assert!(
        (0..4096).all(|at| images[1].pixel(at % 64, at / 64) != BLACK || images[2].pixel(at % 64, at / 64) == BLACK)
    );
}

#[test]
fn a_palette_swaps_its_colours_once_and_leaves_the_others() {
    let swaps = "[{ from: '#f00', to: '#0f0' }, { from: '#0f0', to: '#fff' }]";
    let image = shot(
        "",
        &middle(&format!("sprite: {{ image: 'assets/a.png', size: [4, 2] }}, palette_swap: {{ swaps: {swaps} }}")),
    );
    assert_eq!(row(&image, 32, 30..34), [GREEN, GREEN, BLUE, BLUE]);
}

#[test]
fn a_wave_shifts_rows_beyond_the_sprite_and_runs() {
    let mut play = start(scene_files("", &middle("sprite: { color: '#f00', size: [8, 48] }, wave: { sway: [4, 0] }")));
    let lefts = |image: &Image| {
        assert_eq!(count(image, RED), 8 * 48);
        Vec::from_iter((8..56).map(|y| row(image, y, 0..64).iter().position(|pixel| *pixel == RED).unwrap()))
    };
    let before = lefts(&draw(&play));
    assert_eq!((before.iter().min(), before.iter().max()), (Some(&24), Some(&32)));
    assert_eq!(lefts(&draw(play.run(15)))[6..], before[..42]);
}

#[test]
fn an_effect_that_is_off_changes_nothing_and_extreme_ones_draw() {
    let plain = shot("", &middle(BOX));
    for effect in ["outline", "glow", "drop_shadow", "dissolve", "wave"] {
        assert_eq!(shot("", &middle(&format!("{BOX}, {effect}: {{ enabled: false }}"))), plain);
    }
    let all = "outline: { width: 64 }, glow: { radius: 256 }, drop_shadow: { blur: 256 }, wave: { sway: [256, 256] }, dissolve: {}";
    for (zoom, scale) in [(100.0, 1.0), (0.01, 1.0), (1.0, 0.0), (100.0, 1e6)] {
        let entity = format!(
            "{{ components: {{ transform: {{ scale: [{scale}, 1] }}, camera: {{ zoom: {zoom} }}, {BOX}, {all} }} }}"
        );
        assert_eq!(shot("", &entity).pixel(0, 0)[3], 255);
    }
}

#[test]
fn a_wave_bends_a_line_as_it_does_a_sprite() {
    let tops = |shown: &str| {
        let image = shot("", &middle(&format!("{shown}, wave: {{ sway: [0, 4] }}")));
        Vec::from_iter((4..60).map(|x| (0..64).find(|y| image.pixel(x, *y)[0] > 128).unwrap()))
    };
    let line = tops("line: { points: [[-900, 0], [900, 0]], width: 4, soft_edges: false }");
    let sprite = tops("sprite: { size: [1800, 4] }");
    assert!(line.iter().zip(&sprite).all(|(line, sprite)| line.abs_diff(*sprite) <= 1), "{line:?} {sprite:?}");
    assert_eq!((line.iter().min(), line.iter().max()), (Some(&26), Some(&34)));
}

#[test]
fn halos_stay_out_of_what_is_added_or_see_through() {
    let added = shot("", &middle("sprite: { color: '#008000', size: [16, 16], blend: 'add' }, glow: {}"));
    assert!(added.pixel(32, 32) == [0, 128, 0, 255] && added.pixel(41, 32)[0] > 50);
    let pair = format!(
        "{{ components: {{ transform: {{ position: [16, 32] }}, {BOX}, outline: {{ color: '#0f0' }} }}, children: {{ ghost: {} }} }}",
        at(20.0, 0.0, "sprite: { color: '#ff000080', size: [8, 8] }")
    );
    let image = shot("", &pair);
    assert_near(image.pixel(36, 32), [128, 0, 0, 255]);
    assert_near(image.pixel(40, 32), [0, 128, 0, 255]);
}
