//! Making menus and HUDs in the window.

mod arranging;
mod binding;
mod pieces;

use weft_engine::prelude::*;

use crate::support::EditorWindow;

/// A column in the middle of the view, 100 wide, whose children `a`, `b` and `c` are 30 high. Their middles are at
/// x 320, and y 140, 180 and 220.
fn column(is_inline: bool) -> String {
    let own = "screen: { anchor: 'center' }, layout: { gap: 10, padding: [10, 10] }";
    let child = "components: { sprite: { size: [100, 30] } }";
    match is_inline {
        true => format!(
            "{{ id: 'menu', components: {{ {own} }}, children: {{ a: {{ {child} }}, b: {{ {child} }}, c: {{ {child} }} }} }}"
        ),
        false => {
            let children = ["a", "b", "c"].map(|id| format!("{{ id: '{id}', parent: 'menu', {child} }}"));
            format!("{{ id: 'menu', components: {{ {own} }} }}, {}", children.join(", "))
        }
    }
}

fn with_level(entities: &str, more: &[(&str, &str)]) -> EditorWindow {
    EditorWindow::open(&[&[("worlds/level.json", format!("{{ entities: [{entities}] }}").as_str())], more].concat())
}

/// The ids of an entity's children in a game, without those of their parents.
fn children_in(game: &Game, id: &str) -> String {
    let world = game.world();
    let ids = world.children(world.find(id).unwrap()).iter().map(|child| world.id(*child).unwrap());
    Vec::from_iter(ids.map(|id| id.rsplit('/').next().unwrap().to_owned())).join(" ")
}

/// Saves, and starts `level` from the files, which must have no problem.
#[track_caller]
fn saved_game(window: &mut EditorWindow) -> Game {
    let program = Engine::new(|_| {}).load(&Files::read(window.key("Ctrl+S").folder.path()).unwrap());
    assert_eq!(Vec::from_iter(program.diagnostics.iter().map(ToString::to_string)), [""; 0]);
    Game::new(&program, &Start::in_world("level")).unwrap()
}

#[track_caller]
fn order(window: &mut EditorWindow, id: &str) -> String {
    children_in(&saved_game(window), id)
}
