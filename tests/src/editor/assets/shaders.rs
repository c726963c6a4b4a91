//! Making a shader, typing in it, and setting its parameters.

use serde_json::{Value as Json, json};

use crate::support::EditorWindow;

const PARAMS: &str = "/components/material/params";
const SHADER: &str = "var<private> strength = 0.5;\nvar<private> count = 2;
fn fragment(surface: Surface) -> vec4f {\n    return surface.color;\n}\n";

fn pond() -> EditorWindow {
    let mut window = EditorWindow::open(&[
        ("assets/ripple.wgsl", SHADER),
        ("assets/calm.wgsl", &SHADER.replace("count", "depth")),
        ("entities/pond.json", "{ components: { material: { shader: 'assets/ripple.wgsl', params: { count: 5 } } } }"),
        ("worlds/level.json", "{ entities: [{ id: 'a', type: 'pond' }, { id: 'b', components: { material: {} } }] }"),
    ]);
    window.click("TreeItem:a");
    window
}

#[test]
fn a_new_shader_is_given_to_its_entity_in_one_step_and_has_no_problem() {
    let mut window = pond();
    window.click("TreeItem:b").click("New shader").enter("shine");
    assert_eq!(window.entity("b", "/components/material"), json!({ "shader": "assets/shine.wgsl" }));
    assert_eq!(window.value("material.params.strength"), "0.6");
    assert!(window.value("Text of assets/shine.wgsl").contains("fn fragment") && !window.shows("Go to the next"));
    assert_eq!(window.key("Ctrl+Z").entity("b", "/components/material"), json!({}));
}

#[test]
fn a_parameter_is_set_and_reverted_on_its_own_and_another_shader_drops_what_it_lacks() {
    let mut window = pond();
    assert_eq!([window.value("material.params.strength"), window.value("material.params.count")], ["0.5", "5"]);
    assert_eq!(window.fill("material.params.strength", "3").entity("a", PARAMS), json!({ "strength": 3 }));
    window.fill("material.params.count", "7").click("Revert material.params.strength");
    assert_eq!(window.entity("a", PARAMS), json!({ "count": 7 }));
    assert_eq!(window.click("Revert material.params.count").entity("a", "/components"), Json::Null);
    window.fill("material.params.count", "7").fill("material.params.strength", "3").choose("material.shader", "calm");
    assert_eq!(window.entity("a", PARAMS), json!({ "strength": 3 }));
}

#[test]
fn typing_shows_errors_and_new_parameters_and_a_rename_takes_the_tab_and_the_uses_along() {
    let mut window = pond();
    window.click("Edit the shader").key("Ctrl+End").paste("var<private> glow = ").key("Ctrl+S");
    assert!(window.shows("Go to the next error of 1") && window.value("material.params.count") == "5");
    assert_eq!(window.paste("4.5;").key("Ctrl+S").value("material.params.glow"), "4.5");
    window.command("ripple.wgsl").command("Rename").key("Ctrl+A").enter("assets/waves.wgsl").wait_for("waves.wgsl");
    assert_eq!(window.saved("entities/pond.json", "/components/material/shader"), "assets/waves.wgsl");
    assert!(window.value("Text of assets/waves.wgsl").ends_with("glow = 4.5;"));
}

#[test]
fn a_parameter_that_is_set_during_play_reaches_the_game_and_the_file() {
    let mut window = pond();
    window.key("F5").frames(3).key("F9").click("TreeItem:a").fill("material.params.strength", "3");
    let world = window.frames(2).game().world();
    let params = world.field(world.find("a").unwrap(), "material", "params").unwrap();
    assert_eq!(params.to_json(), json!({ "strength": 3, "count": 5 }));
    assert_eq!(window.entity("a", PARAMS), json!({ "strength": 3 }));
}
