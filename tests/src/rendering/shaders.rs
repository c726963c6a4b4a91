//! What a designer's shader draws.

use weft_engine::content::ProjectFile;
use weft_engine::draw::Image;

use super::scene::{BLACK, GREEN, WHITE, assert_near, at, floor, middle, row, scene_files, start};
use crate::engine::drawing::{BLUE, RED, draw};
use crate::support::{Play, repository};

const SPRITE: &str = "sprite: { image: 'assets/a.png', size: [16, 8] }";

fn with_shader(shader: &str, entities: &str) -> Play {
    let mut files = scene_files("", entities);
    files.insert(ProjectFile::new("assets/s.wgsl", shader));
    start(files)
}

/// A picture of a sprite whose shader has these declarations, and returns `color`.
fn shaded(declarations: &str, color: &str, params: &str) -> Image {
    let shader = format!("{declarations}\nfn fragment(surface: Surface) -> vec4f {{ return {color}; }}");
    draw(&with_shader(
        &shader,
        &middle(&format!("{SPRITE}, material: {{ shader: 'assets/s.wgsl', params: {{ {params} }} }}")),
    ))
}

#[test]
fn a_shader_sees_its_picture_and_its_place() {
    assert_eq!(row(&shaded("", "picture(1.0 - surface.uv)", ""), 32, 31..33), [BLUE, RED]);
    assert_eq!(row(&shaded("", "picture(surface.uv + vec2f(0.5, 0.0))", ""), 32, 31..33), [BLUE, BLACK]);
    assert_near(
        shaded("", "vec4f(surface.position / 255.0, surface.size.x / 255.0, 1.0)", "").pixel(36, 30),
        [36, 30, 2, 255],
    );
    assert_near(shaded("", "vec4f(surface.screen, 0.0, 0.5)", "").pixel(36, 30), [73, 61, 0, 255]);
}

#[test]
fn parameters_of_any_name_reach_the_shader() {
    let declarations =
        "var<private> length: f32 = 0.0; var<private> mix: vec3f = vec3f(0.0, 0.0, 1.0); var<private> pattern: Image;";
    let color = "vec4f(length, mix.gb, 1.0) * sample(pattern, vec2f(-0.75, 3.5))";
    assert_eq!(shaded(declarations, color, "").pixel(32, 32), BLUE);
    assert_eq!(shaded(declarations, color, "length: 1, mix: '#0f0'").pixel(32, 32), [255, 255, 0, 255]);
    assert_eq!(shaded(declarations, color, "length: 1, pattern: 'assets/a.png'").pixel(32, 32), RED);
}

#[test]
fn a_reloaded_shader_shows_at_once() {
    let shader = "fn fragment(surface: Surface) -> vec4f { return vec4f(0.0, 1.0, 0.0, 1.0); }";
    let mut play = with_shader(shader, &middle("sprite: {}, material: { shader: 'assets/s.wgsl' }"));
    assert_eq!(draw(&play).pixel(32, 32), GREEN);
    assert_eq!(draw(play.edit("assets/s.wgsl", "0.0, 1.0, 0.0", "1.0, 0.0, 0.0")).pixel(32, 32), RED);
}

#[test]
fn shaders_on_the_view_follow_each_other() {
    let shader = "fn fragment(surface: Surface) -> vec4f { return picture(surface.uv.yx).brga; }";
    let material = middle("material: { shader: 'assets/s.wgsl', on: 'view' }");
    let world = [floor("#fff"), at(50.0, 10.0, "sprite: { color: '#f00', size: [4, 4] }")].concat();
    let seen = |count: usize| {
        let image = draw(&with_shader(shader, &[world.clone(), material.repeat(count)].concat()));
        [image.pixel(50, 10), image.pixel(10, 50)]
    };
    assert_eq!([1, 2, 3].map(seen), [[WHITE, GREEN], [BLUE, WHITE], [WHITE, RED]]);
}

#[test]
fn an_endless_loop_ends_in_magenta() {
    let declarations = "fn stuck(x: f32) -> f32 { var y = x; while y >= 0.0 { y += 0.001; } return y; }";
    assert_eq!(shaded(declarations, "vec4f(stuck(surface.uv.x))", "").pixel(32, 32), [255, 0, 255, 255]);
}

#[test]
fn each_shader_of_the_manual_changes_the_picture() {
    let manual = std::fs::read_to_string(repository().join("docs/materials.md")).unwrap();
    let shaders = Vec::from_iter(manual.split("```wgsl").skip(1).map(|block| block.split("```").next().unwrap()));
    assert!(shaders.len() > 5);
    for shader in shaders {
        let on = if shader.contains("surface.color") || shader.contains("surface.tint") { "entity" } else { "view" };
        let params = if shader.contains("pattern: Image") { "pattern: 'assets/tile.png'" } else { "" };
        let picture = |enabled: bool| {
            let material = format!(
                "material: {{ shader: 'assets/s.wgsl', on: '{on}', enabled: {enabled}, params: {{ {params} }} }}"
            );
            draw(&with_shader(
                shader,
                &middle(&format!("sprite: {{ image: 'assets/a.png', size: [50, 50] }}, {material}")),
            ))
        };
        assert_ne!(picture(true), picture(false), "{shader}");
    }
}

#[test]
fn what_is_drawn_in_parts_is_one_picture_to_a_shader() {
    let same = "fn fragment(surface: Surface) -> vec4f { return picture(surface.uv) * surface.tint; }";
    let places = "fn fragment(surface: Surface) -> vec4f { return vec4f(surface.uv, surface.size.x / 255.0, 1.0); }";
    for shown in [
        "polygon: { points: [[-20, -10], [20, -10], [20, 10], [-20, 10]], color: '#36c', soft_edges: false }",
        "sprite: { image: 'assets/tile.png', size: [40, 20], slice: [4, 4], color: '#ffffff80' }",
    ] {
        let picture = |shader: &str, pose: &str, enabled: bool| {
            let material = format!("material: {{ shader: 'assets/s.wgsl', enabled: {enabled} }}");
            draw(&with_shader(
                shader,
                &format!("{{ components: {{ transform: {{ position: [32, 32], {pose} }}, {shown}, {material} }} }}"),
            ))
        };
        assert_eq!(picture(same, "", true), picture(same, "", false), "{shown}");
        for (pose, (x, y)) in [("", (42, 27)), ("scale: [-1, 1]", (21, 27)), ("rotation: 90", (36, 42))] {
            let [across, down, width, _] = picture(places, pose, true).pixel(x, y);
            assert!(
                across.abs_diff(194) < 10 && down.abs_diff(70) < 14 && width.abs_diff(40) < 3,
                "{shown} {pose}: {across} {down} {width}"
            );
        }
    }
}

#[test]
fn more_waving_lines_than_fit_the_scratch_texture_all_show_with_their_outlines() {
    let thing = |x: f32| {
        at(
            x,
            32.0,
            "line: { points: [[0, -150], [0, 150], [-250, 150]], width: 2, color: '#f00', soft_edges: false, cap: 'flat' }, wave: { sway: [0, 1] }, outline: {}",
        )
    };
    let image = draw(&start(scene_files("", &[8.0, 24.0, 40.0, 56.0].map(thing).concat())));
    for x in [6, 22, 38, 54] {
        assert_eq!(row(&image, 32, x..x + 5), [WHITE, RED, RED, WHITE, BLACK]);
    }
}

#[test]
fn a_shader_that_shifts_the_view_finds_its_edges_continued() {
    let shader = "fn fragment(surface: Surface) -> vec4f { return picture(surface.uv + 0.2); }";
    let world = [floor("#0f0"), middle("material: { shader: 'assets/s.wgsl', on: 'view' }")].concat();
    assert_eq!(draw(&with_shader(shader, &world)).pixel(63, 63), GREEN);
}
