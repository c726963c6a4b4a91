//! The ready-made behaviours of play: pickups, keys, switches, things to use, and shots.

use super::rules::reloaded;
use crate::support::{Party, Play};

const HERO: &str = "{ id: 'hero', tags: ['player'], components: { collider: { size: [10, 10] }, topdown: {}, health: { current: 5 }, traveller: {} } }";

fn thing(id: &str, x: i32, components: &str) -> String {
    format!("{{ id: '{id}', components: {{ transform: {{ position: [{x}, 0] }}, {components} }} }}")
}

fn room(things: &[String]) -> Play {
    Play::world(&format!("{HERO}, {}", things.join(",")))
}

/// `fire` restarts the world, and `jump` leaves it and comes back.
fn director() -> String {
    let on =
        |action, what| format!("{{ on: 'pressed', if: [{{ field: 'msg.action', value: '{action}' }}], do: [{what}] }}");
    thing(
        "director",
        0,
        &format!(
            "rules: {{ list: [{}, {}] }}",
            on("fire", "{ kind: 'restart' }"),
            on("jump", "{ kind: 'goto', world: 'level' }")
        ),
    )
}

#[test]
fn a_pickup_counts_once_whatever_happens_to_its_world() {
    let mut play = room(&[
        director(),
        thing("coin", 40, "pickup: {}"),
        thing("heart", 90, "pickup: { counter: '', message: 'heal', amount: 2 }"),
    ]);
    play.press("right").run(60);
    assert_eq!((play.number("game.score.points"), play.number("hero.health.current")), (1.0, 7.0));
    let mut play = reloaded(play.tap("fire").run(60).tap("jump").run(2), &[]);
    assert!(!play.run(2).has("coin"));
    assert_eq!(play.number("game.score.points"), 1.0);
    assert_eq!(play.log(), [""; 0]);
}

#[test]
fn only_the_hero_collects_and_with_no_tag_that_is_what_the_keys_move() {
    let walker = |id, x, input| thing(id, x, &format!("collider: {{ size: [10, 10] }}, topdown: {{ input: {input} }}"));
    let mut play = Play::world(
        &[
            walker("me", 0, true),
            walker("slime", 200, false),
            thing("near", 40, "pickup: {}"),
            thing("far", 200, "pickup: {}"),
        ]
        .join(","),
    );
    play.press("right").run(30);
    assert_eq!((play.has("near"), play.has("far")), (false, true));
}

#[test]
fn a_lock_needs_a_key_of_its_kind_and_stays_open() {
    let things = [
        director(),
        thing("red", 30, "key: { kind: 'red' }"),
        thing("gold", -60, "key: {}"),
        thing("lock", 80, "key_lock: {}"),
    ];
    let mut play = room(&things);
    assert!(play.press("right").run(90).position("hero").x < 60.0);
    play.release("right").press("left").run(70).release("left").press("right").run(120);
    assert!(play.position("hero").x > 100.0);
    assert_eq!(play.text("game.keyring.keys.0"), "red");
    play.release("right").tap("fire").run(2);
    assert_eq!((play.has("lock"), play.has("gold"), play.number("game.keyring.count")), (false, false, 1.0));
    assert_eq!(play.log(), [""; 0]);
}

#[test]
fn a_locked_chest_is_used_only_with_its_key() {
    let chest = "collider: { sensor: true }, interactable: { once: true }, key_lock: {}, rules: { list: [{ on: 'used', do: [{ kind: 'send', message: 'heal' }] }] }";
    let mut play = room(&[thing("chest", 30, chest), thing("key", 60, "collider: { size: [4, 4] }, key: {}")]);
    assert_eq!(play.run(2).tap("accept").number("hero.health.current"), 5.0);
    play.press("right").run(30).release("right").run(10).tap("accept").tap("accept");
    assert_eq!(play.number("hero.health.current"), 6.0);
    assert_eq!(play.run(200).log(), [""; 0]);
}

#[test]
fn only_the_nearest_thing_in_reach_shows_its_prompt_and_is_used() {
    let sign = |id, x| thing(id, x, &format!("interactable: {{ says: 'I am {id}' }}"));
    let mut play = room(&[sign("near", 20), sign("far", -30), sign("beyond", 300)]);
    let labels = |play: &Play| {
        let texts = play.game().world().iter::<&weft_engine::prelude::Text>();
        Vec::from_iter(texts.map(|(_, label)| label.text.to_string()))
    };
    assert_eq!(labels(play.run(2)), ["!"]);
    assert_eq!(labels(&reloaded(play.tap("accept"), &[])), ["I am near"]);
    assert_eq!(labels(play.press("down").run(60)), [""; 0]);
}

#[test]
fn a_switch_with_no_targets_opens_the_gates_and_they_stay_open() {
    let mut play = room(&[
        director(),
        thing("lever", 40, "switch: {}"),
        thing("bars", 120, "gate: {}"),
        thing("trap", -99, "gate: { inverted: true }"),
    ]);
    let blocks = |play: &Play| ["bars", "trap"].map(|id| play.is(&format!("{id}.collider.enabled")));
    assert_eq!(blocks(play.run(2)), [true, false]);
    assert_eq!(blocks(play.press("right").run(90)), [false, true]);
    assert!(play.position("hero").x > 150.0);
    assert_eq!(blocks(play.release("right").tap("jump").run(2)), [false, true]);
    assert_eq!(play.log(), [""; 0]);
}

#[test]
fn a_plate_runs_its_lift_only_while_it_is_held() {
    let mut play =
        room(&[thing("plate", 40, "switch: { mode: 'hold', targets: ['lift'] }"), thing("lift", 900, "elevator: {}")]);
    play.run(20).assert_at("lift", [900.0, 0.0]);
    let risen = play.press("right").run(60).position("lift");
    assert!(risen.y < -10.0 && play.is("lift.collider.enabled"));
    play.run(20).assert_at("lift", risen.into());
}

#[test]
fn the_heros_shots_hurt_what_is_ahead_and_stop_at_walls() {
    let gunner = HERO.replace("topdown: {}", "topdown: {}, shooter: {}");
    let victim = |id, x| thing(id, x, "collider: {}, health: { current: 2 }, drop: {}");
    let mut play = Play::world(
        &[gunner, victim("front", 80), thing("wall", 140, "collider: {}"), victim("behind", 200)].join(","),
    );
    let before = play.game().world().entity_count();
    play.tap("right").run(5).press("fire").run(150).release("fire").run(90);
    assert_eq!(
        (play.has("front"), play.number("behind.health.current"), play.number("hero.health.current")),
        (false, 2.0, 5.0)
    );
    assert_eq!(play.game().world().entity_count(), before, "only the dropped coin has taken the victim's place");
    assert_eq!(play.press("right").run(60).number("game.score.points"), 1.0);
    assert_eq!(play.log(), [""; 0]);
}

#[test]
fn a_turret_fires_at_the_hero_in_range_and_spares_its_own_side() {
    let guard = thing("guard", 60, "collider: {}, health: {}");
    let turret = |id, x| thing(id, x, "collider: {}, shooter: { seconds: 1 }");
    let mut play = room(&[turret("near", 120), turret("far", -400), guard]);
    let mut play = reloaded(play.run(10), &[]);
    assert_eq!((play.run(110).number("hero.health.current"), play.has("guard")), (3.0, true));
    assert_eq!(play.log(), [""; 0]);
}

#[test]
fn a_shot_with_a_damager_of_its_own_spares_its_shooter() {
    let turret =
        thing("turret", 100, "collider: {}, health: {}, shooter: { type: 'bolt', seconds: 9, count: 3, spread: 1 }");
    let bolt = "{ components: { collider: { size: [4, 4] }, damager: { amount: 0.5 } } }";
    let mut play = Play::with_more(&format!("{HERO}, {turret}"), &[("entities/bolt.json", bolt)]);
    assert_eq!((play.run(60).number("hero.health.current"), play.number("turret.health.current")), (3.5, 1.0));
}

#[test]
fn a_lifetime_ends_on_time() {
    let mut play = Play::world("{ id: 'puff', components: { lifetime: { seconds: 0.5 } } }");
    assert_eq!([play.run(30).has("puff"), play.run(1).has("puff")], [true, false]);
}

#[test]
fn a_rule_that_cancels_collected_leaves_the_thing_for_later() {
    let picky = "rules: { list: [{ on: 'collected', if: [{ held: 'right' }], do: [{ kind: 'cancel' }] }] }";
    let mut play =
        room(&[thing("coin", 40, &format!("pickup: {{}}, {picky}")), thing("key", 40, &format!("key: {{}}, {picky}"))]);
    assert!(play.press("right").run(50).has("coin") && play.has("key"));
    play.release("right").press("left").run(50);
    assert_eq!((play.number("game.score.points"), play.number("game.keyring.count")), (1.0, 1.0));
}

#[test]
fn a_target_of_several_switches_is_on_while_any_is() {
    let switch = |id, x, more| thing(id, x, &format!("switch: {{ targets: ['bars', 'lift'], {more} }}"));
    let mut play = room(&[
        switch("on", -99, "on: true"),
        switch("plate", 40, "mode: 'hold'"),
        thing("lift", 900, "elevator: {}"),
        thing("bars", 500, "gate: {}"),
        "{ id: 'bar', parent: 'bars', components: { collider: {} } }".into(),
    ]);
    let states = |play: &Play| {
        ["lift.elevator.enabled", "bars.collider.enabled", "bar.collider.enabled"].map(|path| play.is(path))
    };
    assert_eq!(states(play.run(2)), [true, false, false]);
    assert_eq!(states(play.press("right").run(60)), [true, false, false]);
}

#[test]
fn a_locked_door_that_takes_a_press_takes_the_key_only_then() {
    let door = "door: { at: 'beyond', action: 'accept' }, key_lock: {}";
    let mut play = room(&[thing("key", 0, "key: {}"), thing("door", 60, door), thing("beyond", 900, "sprite: {}")]);
    assert_eq!(play.press("right").run(30).release("right").run(10).number("game.keyring.count"), 1.0);
    play.tap("accept").run(2).assert_at("hero", [900.0, 0.0]);
    assert_eq!((play.number("game.keyring.count"), play.log()), (0.0, vec![]));
}

#[test]
fn a_gun_that_is_a_child_fires_for_its_parent() {
    let gun = |id, parent| format!("{{ id: '{id}', parent: '{parent}', components: {{ shooter: {{ seconds: 9 }} }} }}");
    let mut play = room(&[
        gun("pistol", "hero"),
        thing("foe", 80, "collider: {}, health: {}"),
        thing("tower", -99, "collider: {}"),
        gun("cannon", "tower"),
    ]);
    play.tap("right").run(5).tap("fire").run(60);
    assert_eq!((play.has("foe"), play.number("hero.health.current"), play.log()), (false, 4.0, vec![]));
}

#[test]
fn a_hero_who_dies_in_a_doorway_takes_the_game_nowhere() {
    let trap = thing("door", 60, "door: { world: 'cave' }, damager: { amount: 9 }");
    let mut play = Play::with_more(&format!("{HERO}, {trap}"), &[("worlds/cave.json", "{}")]);
    assert!(!play.press("right").run(60).has("hero") && play.has("door"));
}

#[test]
fn enemies_that_can_be_stomped_do_not_hurt_each_other() {
    let enemy = |id, x, way| {
        thing(id, x, &format!("body: {{}}, patrol: {{ direction: [{way}, 0] }}, stomp: {{}}, damager: {{}}"))
    };
    let floor = "{ components: { transform: { position: [0, 32] }, collider: { size: [900, 32] } } }";
    let mut play = Play::world(&[floor.into(), enemy("a", -40, 1), enemy("b", 40, -1)].join(","));
    assert!(play.run(120).has("a") && play.has("b"));
}

#[test]
fn a_guard_seen_from_above_goes_back_to_its_beat_after_a_chase() {
    let guard = "{ id: 'guard', components: { transform: { position: [0, -70] }, collider: { size: [10, 10] }, topdown: { speed: 50 },
        patrol: { range: 30 }, chase: { sight: 90 } } }";
    let mut play = Play::world(&format!("{HERO}, {guard}"));
    assert!(play.run(40).position("guard").y > -50.0);
    assert!((play.press("down").run(600).position("guard").y + 70.0).abs() < 5.0);
}

#[test]
fn a_fault_of_a_behaviour_is_reported_at_its_entity() {
    let faults = room(&[thing("gun", 90, "shooter: { trigger: 'key', action: 'shoot' }")]).run(3).faults();
    assert!(
        faults.len() == 1 && faults[0].starts_with("worlds/level.json") && faults[0].contains("`gun`: its `shooter`"),
        "{faults:?}"
    );
}

#[test]
fn a_guest_shoots_collects_and_goes_through_a_door() {
    let hero = "{ tags: ['hero'], components: { topdown: {}, collider: { size: [10, 10] }, sprite: {}, seat: {}, authority: {}, shooter: { seconds: 9, speed: 10 } } }";
    let cave = "{ entities: [{ id: 'way_in', components: { transform: { position: [900, 0] } } }] }";
    let things = [thing("coin", 40, "pickup: {}"), thing("exit", 120, "door: { world: 'cave', at: 'way_in' }")];
    let mut party = Party::in_world(&things.join(","), &[("entities/hero.json", hero), ("worlds/cave.json", cave)]);
    party.join().run(30).hold(1, "fire", 1.0).run(20).assert_agreed();
    assert_eq!(party.game(1).world().iter::<&weft_engine::prelude::Sprite>().count(), 2, "the hero and its shot");
    party.hold(1, "right", 1.0).run(70).hold(1, "right", 0.0).run(30).assert_agreed();
    let world = party.game(1).world();
    assert!(party.position(1, 1).x >= 900.0, "{}", party.position(1, 1));
    assert_eq!(world.field(world.find("game").unwrap(), "score", "points").unwrap().to_string(), "1");
}
