//! Tests of the state that a plugin saves. The rest is tested through whole games.

use std::sync::Arc;

use weft_content::Files;
use weft_data::schema::Entity;
use weft_derive::Field;

use crate::{Game, PluginSet, Program, Start};

#[derive(Field, Clone, Debug, PartialEq)]
struct Tally {
    ticks: i64,
    target: Option<Entity>,
}

fn program(world: &'static str) -> Arc<Program> {
    let plugins = PluginSet::new(|registry| {
        registry
            .system("tally", |context| {
                context.with_resource(|context, tally: &mut Tally| {
                    tally.ticks += 1;
                    tally.target = context.world.find("goal");
                });
            })
            .saved_resource::<Tally>();
    });
    plugins.load(&Files::from_iter([("game.json", r#"{ "start": "room" }"#), ("worlds/room.json", world)]))
}

#[test]
fn a_saved_resource_survives_a_load_with_and_without_an_update() {
    let original = program(r#"{ "entities": [{ "id": "goal" }] }"#);
    let updated = program(r#"{ "entities": [{ "id": "added" }, { "id": "goal" }] }"#);
    let mut game = Game::new(&original, &Start::default()).unwrap();
    for _ in 0..3 {
        game.step();
    }
    for program in [original, updated] {
        let mut loaded = Game::load(&program, &game.save()).unwrap();
        let target = loaded.world().find("goal");
        assert!(target.is_some());
        assert_eq!(loaded.top.state.resources.get(), Some(&Tally { ticks: 3, target }));
        assert!(loaded.take_outbox().diagnostics.is_empty());
    }
}
