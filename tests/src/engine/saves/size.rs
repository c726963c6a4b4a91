//! A save holds what play changed, and no more.

use super::{on, reloaded, updated, warnings, watched, world};
use crate::support::{Play, repository};

const DIG: &str =
    r#"fn on_pressed(msg) { if msg.action == "down" { this.set_tile(0, 0, ()); this.set_tile(3, 0, "1:1,0"); } }"#;

fn layer(tilesets: [&str; 2], cells: &str) -> String {
    format!(
        "{{ id: 'g', components: {{ digger: {{}}, persist: {{ fields: ['tilemap.cells'] }}, rules: {{ list: [{}] }},
            tilemap: {{ tilesets: ['assets/{}.tileset.json', 'assets/{}.tileset.json'], cells: {{ {cells} }} }} }} }}",
        on("up", "{ kind: 'goto', world: 'level' }"),
        tilesets[0],
        tilesets[1]
    )
}

fn with_tiles(entities: &str) -> Play {
    let set = "{ image: 'assets/t.png', tile_size: [4, 4], tiles: { '0,0': { collision: 'solid' } } }";
    let mut files = crate::support::files(&[
        ("worlds/level.json", &world(entities)),
        ("components/digger.json", "{}"),
        ("components/digger.rhai", DIG),
        ("assets/a.tileset.json", set),
        ("assets/b.tileset.json", set),
    ]);
    files.set(
        "assets/t.png",
        std::fs::read(repository().join("tests/fixtures/format-1/project/assets/pair.png")).unwrap(),
    );
    Play::with(&weft_engine::prelude::Engine::new(|_| {}), files)
}

#[test]
fn dug_cells_lie_over_what_an_update_paints_and_keep_their_tileset() {
    let mut play = with_tiles(&layer(["a", "b"], "'0,0': '0,0 0,0'"));
    let update = world(&layer(["b", "a"], "'0,0': '1:0,0 1:0,0', '0,9': '0,0'"));
    for action in ["down", "up"] {
        let mut after = updated(play.tap(action), &[("worlds/level.json", &update)]);
        for _ in 0..2 {
            assert_eq!(after.text("g.tilemap.cells"), r#"{"0,0":". 1:0,0 . 1,0","0,9":"0,0"}"#);
            assert_eq!(warnings(after.tap("up")), [""; 0]);
        }
    }
    let painted =
        watched(&play, &[("worlds/level.json", &world(&layer(["a", "b"], "'0,0': '0,0 0,0', '0,9': '0,0'")))]);
    assert_eq!(painted.text("g.tilemap.cells"), r#"{"0,0":". 0,0 . 1:1,0","0,9":"0,0"}"#);
}

#[test]
fn a_save_does_not_grow_with_the_tiles_and_entities_that_play_left_alone() {
    let size = |count: usize| {
        let cells = Vec::from_iter((0..count).map(|row| format!("'0,{}': '0,0 0,0 . 0,0 . 0,0'", 2 * row))).join(", ");
        let idle = "{ components: { collider: {}, sprite: {}, rules: {}, persist: { fields: ['sprite.layer'] } } }, "
            .repeat(count);
        let hero = "{ id: 'hero', components: { transform: { position: [8, -40] }, platformer: {} } }";
        let mut play = with_tiles(
            &format!("{}, {idle} {hero}", layer(["a", "b"], &cells))
                .replace("collider: {}, ", "collider: { sensor: true }, "),
        );
        let mut loaded = reloaded(play.tap("down").tap("up").run(30));
        assert!(
            loaded.is("hero.platformer.grounded")
                && loaded.get("hero.platformer.ground") != weft_engine::prelude::Value::Null
        );
        assert_eq!(loaded.press("right").run(20).position("hero"), play.press("right").run(20).position("hero"));
        play.game().save().len()
    };
    let (small, large) = (size(700), size(2000));
    assert!(small < 3000 && large < small + 20, "{small} and {large} bytes");
}
