//! Cues, buses and loops in the window.

use serde_json::json;

use crate::support::{EditorWindow, Folder, repository};

fn window(entities: &str) -> EditorWindow {
    let world = format!("{{ entities: [{entities}] }}");
    let folder = Folder::new(&[("game.json", "{ start: 'level' }"), ("worlds/level.json", &world)]);
    let bytes = std::fs::read(repository().join("content/assets/sounds/blip.wav")).unwrap();
    for name in ["step_1", "step_2", "stone"] {
        folder.write(&format!("assets/{name}.wav"), &bytes);
    }
    EditorWindow::on(folder)
}

#[test]
fn a_recording_becomes_a_cue_of_its_variants_which_a_form_edits() {
    const CUE: &str = "assets/step.sound.json";
    let mut window = window("");
    window.command("step_1.wav").click("Make a cue");
    assert_eq!(
        window.saved(CUE, ""),
        json!({ "files": ["assets/step_1.wav", "assets/step_2.wav"], "random_pitch": 1 })
    );
    window.choose("cue.files.0", "stone").fill("cue.max_voices", "2").choose("Choose cue.bus", "master");
    window.click("Remove cue.files.1").fill("cue.random_pitch", "0");
    assert_eq!(window.saved(CUE, ""), json!({ "files": ["assets/stone.wav"], "max_voices": 2, "bus": "master" }));
    assert_eq!(window.key("Ctrl+Z").saved(CUE, "/random_pitch"), 1);
    assert!(window.shows("Listen"));
}

#[test]
fn a_loop_picks_its_bus_from_a_list_and_has_a_handle_for_its_range() {
    let mut window = window(
        "{ id: 'fire', components: { transform: { position: [320, 180] }, sound_loop: { sound: 'assets/stone.wav', range: 100 } } },
         { id: 'desk', components: { sound_bus: { name: 'ambience' } } }",
    );
    window.settle().click("fire").choose("Choose sound_loop.bus", "ambience");
    window.drag_world([320.0 + 86.6, 230.0], [320.0 + 160.0, 180.0]);
    let written = window.entity("fire", "/components/sound_loop");
    assert_eq!(written["bus"], "ambience");
    assert!((written["range"].as_f64().unwrap() - 160.0).abs() < 2.0, "{written}");
    window.settle().command("Rename bus ambience").enter("nature");
    assert_eq!(window.entity("desk", "/components/sound_bus/name"), "nature");
}
