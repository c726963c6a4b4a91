//! A collider fits the picture, by whatever way either arrives, and shows while its entity is selected.

use egui::PointerButton;
use serde_json::{Value as Json, json};
use weft_engine::draw::Image;
use weft_engine::prelude::{Collider, UVec2};

use super::in_game;
use crate::support::{EditorWindow, Folder};

const BAT: &str = "{ components: { sprite: { image: 'assets/bat.png' } } }";

/// The project has the pictures `bat.png` of 48 by 40 and `ogre.png` of 20 by 60, and `strip` with frames of 12 by 40.
fn open(files: &[(&str, &str)]) -> EditorWindow {
    let sheet = ("assets/strip.sheet.json", "{ image: 'assets/bat.png', frame_size: [12, 40] }");
    let folder = Folder::new(&[&[("worlds/level.json", "{ entities: [] }"), sheet], files].concat());
    for (name, size) in [("bat", UVec2::new(48, 40)), ("ogre", UVec2::new(20, 60))] {
        let image = Image { size, rgba: vec![255; size.element_product() as usize * 4] };
        image.save_png(&folder.path().join(format!("assets/{name}.png"))).unwrap();
    }
    EditorWindow::on(folder)
}

fn one_bat(components: &str) -> String {
    format!(
        "{{ entities: [{{ id: 'b', type: 'bat', components: {{ transform: {{ position: [320, 180] }}, {components} }} }}] }}"
    )
}

fn collider(window: &mut EditorWindow, name: &str) -> Json {
    window.saved(&format!("entities/{name}.json"), "/components/collider")
}

#[test]
fn a_collider_fits_by_each_way_that_it_arrives() {
    let ways: [fn(&mut EditorWindow) -> &mut EditorWindow; 5] = [
        |window| window.click("bat sprite").key("Right Space"),
        |window| window.click("bat collider"),
        |window| window.click("bat sprite").choose("Add component", "collider"),
        |window| window.click("bat sprite").choose("Add component", "platformer"),
        |window| window.click("bat sprite").choose("Add component", "pickup"),
    ];
    for way in ways {
        let mut window =
            open(&[("entities/bat.json", BAT), ("entities/wall.json", "{ components: { collider: {} } }")]);
        assert_eq!(collider(way(&mut window), "bat"), json!({ "size": [48, 40] }));
        assert_eq!(collider(window.key("Ctrl+Z"), "bat"), Json::Null, "it is one step");
    }
}

#[test]
fn it_fits_a_frame_a_sized_sprite_a_pivot_and_a_childs_picture() {
    let cases = [
        ("components: { sprite: { image: 'assets/strip.sheet.json' } }", json!({ "size": [12, 40] })),
        ("components: { sprite: { size: [100, 8] } }", json!({ "size": [100, 8] })),
        ("components: { sprite: { image: 'assets/bat.png', size: [0, 10] } }", json!({ "size": [48, 10] })),
        (
            "components: { sprite: { image: 'assets/bat.png', offset: [4, -20], flip_x: true } }",
            json!({ "size": [48, 40], "offset": [-4, -20] }),
        ),
        (
            "components: { sprite: { image: 'assets/bat.png', offset: [4, 4], repeat: true } }",
            json!({ "size": [48, 40] }),
        ),
        (
            "children: { look: { components: { transform: { position: [0, -9] }, sprite: { image: 'assets/ogre.png' } } } }",
            json!({ "size": [20, 60], "offset": [0, -9] }),
        ),
        ("components: { sprite: {} }", json!({})),
    ];
    for (written, expected) in cases {
        let mut window = open(&[("entities/bat.json", &format!("{{ {written} }}"))]);
        window.command("bat").choose("Add component", "collider");
        assert_eq!(collider(&mut window, "bat"), expected, "{written}");
    }
}

#[test]
fn it_follows_the_picture_until_the_designer_sizes_it() {
    let mut window = open(&[("entities/bat.json", "{ components: { sprite: {}, collider: {} } }")]);
    window.click("bat sprite").choose("sprite.image", "bat.png");
    assert_eq!(collider(&mut window, "bat"), json!({ "size": [48, 40] }));
    assert_eq!(collider(window.choose("sprite.image", "ogre.png"), "bat"), json!({ "size": [20, 60] }));
    assert_eq!(collider(window.choose("collider.shape", "circle"), "bat")["radius"], 10);
    window.key("Ctrl+Z").fill("collider.size.x", "9").choose("sprite.image", "bat.png").fill("sprite.offset.x", "5");
    assert_eq!(collider(&mut window, "bat"), json!({ "size": [9, 60] }));
}

#[test]
fn heirs_with_pictures_of_their_own_fit_those_and_the_others_inherit() {
    let mut window = open(&[
        ("entities/bat.json", BAT),
        ("entities/pup.json", "{ extends: 'bat' }"),
        ("entities/ogre.json", "{ extends: 'bat', components: { sprite: { image: 'assets/ogre.png' } } }"),
        ("worlds/level.json", &one_bat("sprite: { size: [7, 7] }")),
    ]);
    window.click("bat sprite").choose("Add component", "collider");
    assert_eq!(
        [collider(&mut window, "pup"), collider(&mut window, "ogre")],
        [Json::Null, json!({ "size": [20, 60] })]
    );
    assert_eq!(window.entity("b", "/components/collider"), json!({ "size": [7, 7] }));
    window.click("TreeItem:b").click("Revert sprite.size");
    assert_eq!(window.entity("b", "/components/collider"), Json::Null, "an override that is needless goes");
}

#[test]
fn it_follows_the_frames_of_a_sheet_and_other_edits_leave_it_alone() {
    let mut window = open(&[
        ("entities/bat.json", "{ components: { sprite: { image: 'assets/bat.png' }, collider: {} } }"),
        ("worlds/level.json", "{ entities: [{ type: 'bat' }] }"),
    ]);
    window.click("bat sprite").fill("sprite.layer", "2").fill("collider.friction", "0.1");
    assert_eq!(collider(&mut window, "bat"), json!({ "friction": 0.1 }));
    window.click("TreeItem:bat").choose("sprite.image", "strip");
    assert_eq!(window.entity("bat", "/components/collider"), json!({ "size": [12, 40] }));
    window.command("strip").fill("sheet.frame_size.x", "24");
    assert_eq!(window.entity("bat", "/components/collider"), json!({ "size": [24, 40] }));
}

#[test]
fn a_projects_own_component_fits_by_the_same_key() {
    let aura = "{ fields: { reach: { type: 'float', hint: 'radius', fits_picture: true }, far: { type: 'float', hint: 'radius' } } }";
    let mut window = open(&[("entities/bat.json", BAT), ("components/aura.json", aura)]);
    window.click("bat sprite").choose("Add component", "aura");
    assert_eq!(window.saved("entities/bat.json", "/components/aura"), json!({ "reach": 20 }));
}

/// The sizes of the closed outlines that the window draws in the colour of field handles.
fn outlines(window: &EditorWindow) -> Vec<[f32; 2]> {
    let shapes = window.harness.output().shapes.iter().filter_map(|clipped| match &clipped.shape {
        egui::Shape::Path(path)
            if path.stroke.color == egui::epaint::ColorMode::Solid(egui::Color32::from_rgb(0xff, 0xc8, 0x57)) =>
        {
            Some(egui::Rect::from_points(&path.points).size().round().into())
        }
        _ => None,
    });
    shapes.collect()
}

#[test]
fn the_shape_and_its_handle_show_while_the_entity_is_selected_also_in_the_paused_game() {
    let mut window =
        open(&[("entities/bat.json", BAT), ("worlds/level.json", &one_bat("collider: { size: [80, 20] }"))]);
    assert!(outlines(&window).is_empty());
    assert_eq!(outlines(window.click_world([320.0, 180.0])), [[80.0, 20.0]]);
    window.drag_world([360.0, 190.0], [350.0, 210.0]);
    assert_eq!(window.entity("b", "/components/collider/size"), json!([60, 60]));

    window.key("F5 F9");
    assert_eq!(outlines(&window).len(), 1);
    window.drag(in_game(&window, [350.0, 210.0]), in_game(&window, [360.0, 220.0]));
    assert_eq!(window.game().world().iter::<&Collider>().next().unwrap().1.size.to_array(), [80.0, 80.0]);
    let empty = in_game(&window, [20.0, 20.0]);
    assert!(outlines(window.click_at(empty, PointerButton::Primary)).is_empty());
}

#[test]
fn resizing_scales_a_picture_with_its_fitted_collider_and_the_inner_handle_sizes_the_collider_alone() {
    let mut window =
        open(&[("entities/bat.json", BAT), ("worlds/level.json", &one_bat("collider: { size: [48, 40] }"))]);
    window.click_world([320.0, 180.0]).drag_world([344.0, 180.0], [368.0, 180.0]);
    assert_eq!(window.entity("b", "/components/transform/scale"), json!([1.5, 1]));
    assert_eq!(window.entity("b", "/components/collider/size"), json!([48, 40]));
    window.key("Ctrl+Z").drag_world([335.5, 193.0], [325.5, 183.0]);
    assert_eq!(window.entity("b", "/components/collider/size"), json!([28, 20]));
}
