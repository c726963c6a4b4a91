//! The stack of worlds, and what crosses between them.

use crate::support::Play;

const ROOMS: [(&str, &str); 7] = [
    ("game.json", "{ start: 'hall', components: { health: { current: 0 } }, children: { hud: { components: { text: {} } } } }"),
    ("entities/hero.json", "{ components: { traveller: {}, topdown: {}, pilot: {} }, children: { bag: {} } }"),
    ("components/pilot.json", "{}"),
    (
        "components/pilot.rhai",
        "fn on_pressed(msg) {
            switch msg.action {
                \"jump\" => goto_world(if world_name() == \"hall\" { \"cellar\" } else { \"hall\" }, #{ at: \"stairs\" }),
                \"pause\" => push_world(\"menu\", #{ title: \"Paused\" }),
                \"fire\" => restart_world(),
                \"up\" => save(\"one\"),
                \"down\" => load(\"one\"),
            }
         }
         fn on_resumed(msg) { log(msg.result); }",
    ),
    (
        "worlds/hall.json",
        "{ entities: [{ id: 'hero', type: 'hero' }, { id: 'stairs', components: { transform: { position: [-200, 0] } } },
           { id: 'key', components: { transform: { position: [60, 0] }, collider: { sensor: true }, persist: {}, rules: { list: [
               { on: 'touch', do: [{ kind: 'add', field: 'game.health.current' }, { kind: 'despawn' }] }] } } },
           { id: 'clock', components: { motion: { spin: 60 }, persist: { fields: ['transform.rotation'] } } }] }",
    ),
    (
        "worlds/cellar.json",
        "{ entities: [{ id: 'hero', type: 'hero' },
           { id: 'stairs', components: { transform: { position: [500, 9] }, collider: { sensor: true }, rules: { list: [
               { on: 'touch', do: [{ kind: 'goto', world: 'hall' }] }] } } }] }",
    ),
    (
        "worlds/menu.json",
        "{ transparent: true, entities: [{ id: 'title', components: { text: {}, rules: { list: [
            { on: 'start', do: [{ kind: 'set', field: 'text.text', value: { from: 'msg.title' } }] },
            { on: 'pressed', do: [{ kind: 'add', field: 'game.health.max' }, { kind: 'pop', result: 'retry' }] }] } } }] }",
    ),
];

pub fn rooms() -> Play {
    Play::new(&ROOMS)
}

#[test]
fn a_traveller_arrives_at_the_door_without_touching_it_and_a_taken_key_stays_taken() {
    let mut play = rooms();
    play.press("right").run(40).release("right").run(19).press("jump").run(10);
    assert_eq!((play.game().stack(), play.has("hero/bag"), play.has("game/hud")), (vec![&"cellar".into()], true, true));
    play.assert_at("hero", [500.0, 9.0]);
    play.release("jump").press("jump").run(1).assert_at("hero", [-200.0, 0.0]);
    assert_eq!(
        (play.has("key"), play.number("game.health.current"), play.number("clock.transform.rotation")),
        (false, 1.0, 60.0)
    );
}

#[test]
fn an_overlay_stops_the_world_below_and_returns_a_result() {
    let mut play = rooms();
    play.press("pause").run(30);
    assert_eq!((play.game().stack().len(), play.text("title.text.text")), (2, "Paused".into()));
    assert_eq!(play.game().render(&Default::default()).passes.len(), 4, "both worlds are drawn");
    assert_eq!(play.press("left").run(2).log(), ["retry"]);
    assert_eq!((play.number("clock.transform.rotation"), play.number("game.health.max")), (2.0, 1.0));
}

#[test]
fn a_restart_puts_the_world_back_and_keeps_game() {
    let mut play = rooms();
    play.press("right").run(40).release("right").press("fire").run(1).assert_at("hero", [0.0, 0.0]);
    assert_eq!((play.has("key"), play.number("game.health.current")), (true, 1.0));
}

#[test]
fn popping_the_last_world_ends_the_game() {
    let mut play = Play::world("{ components: { rules: { list: [{ on: 'start', do: [{ kind: 'pop' }] }] } } }");
    assert!(play.run(3).game().has_ended() && play.game().stack().is_empty());
}
