//! The viewport and the outline.

use egui::{Key, Modifiers, PointerButton};
use serde_json::json;

use crate::engine::drawing::png;
use crate::support::{EditorWindow, Folder};

fn boxes() -> EditorWindow {
    EditorWindow::open(&[
        ("entities/box.json", "{ components: { sprite: {}, collider: {} } }"),
        ("worlds/other.json", "{}"),
        (
            "worlds/level.json",
            "{ entities: [{ id: 'a', type: 'box', components: { transform: { position: [96, 96] } } },
                { id: 'b', type: 'box', components: { transform: { position: [160, 128] } } },
                { id: 'c', type: 'box', components: { transform: { position: [320, 192] } } }] }",
        ),
    ])
}

#[test]
fn things_snap_to_the_middle_of_a_layers_cells_or_else_the_grids() {
    let mut window = boxes();
    window.click("Snap to the middle of cells");
    assert_eq!(window.drag_world([96.0, 96.0], [131.0, 45.0]).position("a"), json!([136, 40]));

    let layer = "{ id: 'floor', components: { transform: { position: [3, 5] },
        tilemap: { tilesets: ['assets/a.tileset.json'], cell_size: [20, 20], cells: { '0,0': '0,0' } } } }";
    let folder = Folder::new(&[
        ("worlds/level.json", &format!("{{ entities: [{layer}] }}")),
        ("entities/box.json", "{ components: { sprite: {} } }"),
        ("assets/a.tileset.json", "{ image: 'assets/a.png' }"),
    ]);
    folder.write("assets/a.png", png(16, &[[9, 99, 9, 255]; 256]));
    let mut window = EditorWindow::on(folder);
    window.click("Snap to the middle of cells").click("ListItem:box").click_world([108.0, 50.0]);
    assert_eq!(window.position("box"), json!([113, 55]));
}

#[test]
fn a_new_types_stand_in_colour_does_not_dye_its_first_picture() {
    let folder = Folder::new(&[("worlds/level.json", "{}")]);
    folder.write("assets/a.png", png(1, &[[9, 99, 9, 255]]));
    let mut window = EditorWindow::on(folder);
    assert!(window.key("Ctrl+T").enter("crate").saved("entities/crate.json", "/components/sprite/color").is_string());
    let sprite = window.choose("sprite.image", "a.png").saved("entities/crate.json", "/components/sprite");
    assert_eq!(sprite, json!({ "image": "assets/a.png" }));
}

#[test]
fn a_new_id_is_followed_by_children_and_links_and_a_taken_one_is_refused() {
    let mut window = EditorWindow::open(&[(
        "worlds/level.json",
        "{ entities: [{ id: 'a', components: { body: {} } }, { id: 'ab' }, { id: 'c', parent: 'a' }, { id: 'd', parent: 'ab' },
            { id: 'e', components: { body: {}, joint: { target: 'a' } } }] }",
    )]);
    assert!(window.click("TreeItem:a").fill("Entity id", "ab").shows("The id 'ab' is taken"));
    window.fill("Entity id", "post");
    let found = [("post", "/id"), ("c", "/parent"), ("d", "/parent"), ("e", "/components/joint/target")];
    assert_eq!(found.map(|(id, pointer)| window.entity(id, pointer)), ["post", "post", "ab", "post"]);
    assert_eq!(window.key("Ctrl+Z").entity("c", "/parent"), "a");
}

#[test]
fn a_drag_snaps_is_one_undo_step_and_escape_cancels_it() {
    let mut window = boxes();
    assert_eq!(window.drag_world([96.0, 96.0], [131.0, 45.0]).position("a"), json!([128, 48]));
    assert_eq!(window.key("Ctrl+Z").position("a"), json!([96, 96]));
    assert_eq!(window.hold(Modifiers::COMMAND).drag_world([96.0, 96.0], [131.0, 45.0]).position("a"), json!([131, 45]));
    assert_eq!(
        window.key("Ctrl+Z").hold(Modifiers::SHIFT).drag_world([96.0, 96.0], [131.0, 45.0]).position("a"),
        json!([96, 48])
    );
    let from = window.world([96.0, 48.0]);
    let to = window.world([400.0, 48.0]);
    window.begin_drag(from, to).set_key(Key::Escape, true).set_key(Key::Escape, false).point(to).button(
        to,
        PointerButton::Primary,
        false,
    );
    assert_eq!(window.position("a"), json!([96, 48]));
    assert_eq!(window.key("Right Shift+Down").position("a"), json!([97, 64]));
}

#[test]
fn setting_x_for_several_leaves_each_y_alone() {
    let mut window = boxes();
    window.drag_world([40.0, 40.0], [200.0, 160.0]);
    assert_eq!(window.value("transform.position.y"), "");
    window.fill("transform.position.x", "10");
    assert_eq!(["a", "b", "c"].map(|id| window.position(id)), [json!([10, 96]), json!([10, 128]), json!([320, 192])]);
}

#[test]
fn handles_resize_the_collider_and_rotate() {
    let mut window = boxes();
    window.click_world([96.0, 96.0]).drag_world([112.0, 112.0], [145.0, 113.0]);
    assert_eq!(
        window.entity("a", "/components"),
        json!({ "transform": { "position": [112, 96] }, "collider": { "size": [64, 32] } })
    );
    window.hold(Modifiers::SHIFT).drag_world([112.0, 58.0], [200.0, 92.0]);
    assert_eq!(window.entity("a", "/components/transform/rotation"), 90);
}

#[test]
fn a_selection_is_aligned_and_distributed() {
    let mut window = boxes();
    window.key("Ctrl+A").command("Align tops").command("Distribute across");
    assert_eq!(["a", "b", "c"].map(|id| window.position(id)), [json!([96, 96]), json!([208, 96]), json!([320, 96])]);
}

#[test]
fn the_outline_reparents_hides_and_locks() {
    let mut window = boxes();
    window.drag(window.center_of("TreeItem:b"), window.center_of("TreeItem:a"));
    assert_eq!((window.entity("b", "/parent"), window.position("b")), (json!("a"), json!([64, 32])));
    window.hover("TreeItem:a").click("Hide or show a").hover("TreeItem:c").click("Lock or unlock c");
    for point in [[96.0, 96.0], [160.0, 128.0], [320.0, 192.0]] {
        assert!(!window.click_world(point).shows("Entity name"), "{point:?}");
    }
    assert!(window.shows("Saved"), "view state is no content");
}

#[test]
fn entities_are_duplicated_deleted_and_copied_to_another_world() {
    let mut window = boxes();
    let count = |window: &mut EditorWindow, world: &str| {
        window.saved(&format!("worlds/{world}.json"), "/entities").as_array().unwrap().len()
    };
    assert_eq!(count(window.click_world([96.0, 96.0]).key("Ctrl+D"), "level"), 4);
    assert_eq!(count(window.hold(Modifiers::ALT).drag_world([320.0, 192.0], [400.0, 192.0]), "level"), 5);
    assert_eq!(window.position("c"), json!([320, 192]));
    let text = window.key("Delete Ctrl+A").copy();
    assert_eq!(count(window.choose("Open a world", "other").paste(&text), "other"), 4);
}

#[test]
fn alt_click_takes_the_one_beneath() {
    let mut window = boxes();
    window.drag_world([160.0, 128.0], [96.0, 96.0]).hold(Modifiers::ALT).click_world([96.0, 96.0]).key("Right");
    assert_eq!([window.position("a"), window.position("b")], [json!([97, 96]), json!([96, 96])]);
}

#[test]
fn hints_give_handles_for_a_path_and_a_polygon_and_a_link_has_an_eyedropper() {
    let mut window = boxes();
    window.click_world([320.0, 192.0]).choose("Add component", "elevator").drag_world([320.0, 96.0], [417.0, 191.0]);
    assert_eq!(window.entity("c", "/components/elevator"), json!({ "offset": [96, 0] }));

    window
        .click_world([96.0, 96.0])
        .key("F4")
        .choose("collider.shape", "polygon")
        .drag_world([112.0, 112.0], [128.0, 128.0])
        .drag_world([96.0, 96.0], [80.0, 64.0]);
    assert_eq!(window.entity("a", "/components/collider/points"), json!([[-16, 16], [-16, -32], [16, -16], [32, 32]]));

    window
        .click_world([160.0, 128.0])
        .choose("Add component", "trigger")
        .click("Pick trigger.to in the viewport")
        .click_world([320.0, 192.0]);
    assert_eq!(window.entity("b", "/components/trigger"), json!({ "to": "c" }));
}

#[test]
fn a_folder_of_assets_and_a_new_component_keep_their_folders() {
    let mut window = boxes();
    let desktop = Folder::new(&[("art/notes.txt", ""), ("art/ui/a.txt", ""), ("art/.old/a.png", "")]);
    for path in ["art/bat.png", "art/ui/heart.png"] {
        image::RgbaImage::new(8, 8).save(desktop.file(path)).unwrap();
    }
    window
        .command("Add an asset")
        .enter(&desktop.file("art"))
        .wait_for("2 assets added")
        .key("Enter Ctrl+Shift+N")
        .enter("../armor");
    assert!(window.shows("cannot be the name"));
    window.fill("Name", "foes/armor").key("Ctrl+S");
    let files = weft_engine::prelude::Files::read(window.folder.path()).unwrap();
    let new =
        files.iter().map(|file| file.path().as_str()).filter(|path| path.contains("art") || path.contains("armor"));
    assert_eq!(Vec::from_iter(new), ["assets/art/bat.png", "assets/art/ui/heart.png", "components/foes/armor.json"]);
}

#[test]
fn a_dropped_image_is_cut_into_frames_animated_and_placed() {
    #[derive(Debug)]
    struct Dropped(std::path::PathBuf);
    impl egui::DroppedFile for Dropped {
        fn path(&self) -> &std::path::Path {
            &self.0
        }

        fn bytes(&self) -> Result<Vec<u8>, String> {
            std::fs::read(&self.0).map_err(|error| error.to_string())
        }
    }
    let mut window = boxes();
    let desktop = tempfile::tempdir().unwrap();
    image::RgbaImage::new(48, 16).save(desktop.path().join("bat.png")).unwrap();
    window.harness.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(desktop.path().join("bat.png"))));
    window.settle().click("Cut into frames").click("Add animation").enter("fly").fill("Frames", "0-1");
    let sheet =
        json!({ "image": "assets/bat.png", "frame_size": [16, 16], "animations": { "fly": { "frames": [0, 1] } } });
    assert_eq!(window.saved("assets/bat.sheet.json", ""), sheet);
    window.wait_for("Preview of frame 0").wait_for("Preview of frame 1").command("level");

    window.drag(window.center_of("assets/bat.sheet.json"), window.world([480.0, 64.0]));
    let entities = window.saved("worlds/level.json", "/entities");
    assert!(
        entities
            .as_array()
            .unwrap()
            .iter()
            .any(|entity| entity["components"]["sprite"]["image"] == "assets/bat.sheet.json")
    );
}

#[test]
fn cut_and_paste_keeps_links_and_what_is_locked_stays_put() {
    let mut window = boxes();
    window.click_world([96.0, 96.0]).choose("Add component", "trigger").choose("trigger.to", "c");
    let text = window.click_world([320.0, 192.0]).event(egui::Event::Cut).settle().clipboard.clone();
    assert_eq!(window.paste(&text).entity("a", "/components/trigger/to"), "c");
    assert!(window.shows("0 errors") && window.key("L Right Delete").shows("c is locked"));
    assert_eq!(window.position("c"), json!([320, 192]));
}
