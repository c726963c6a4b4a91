//! What ignores the clock.

use weft_engine::prelude::*;

use super::{DOT, FLOOR, HERO, assert_saves_and_rewinds, at_scale, play, project, set};
use crate::support::Play;

fn in_real_time(entity: &str) -> String {
    entity.replacen("components: {", "components: { real_time: {},", 1)
}

#[test]
fn an_entity_in_real_time_keeps_its_pace_with_its_children_at_any_scale() {
    let parent = "{ id: 'a', components: { real_time: {}, motion: { velocity: [0, 60] } } }";
    let child = "{ id: 'b', parent: 'a', components: { slide: { by: [60, 0], seconds: 1 }, timer: { seconds: 0.5 },
        text: { text: 'abcdefgh', typing_speed: 10 }, health: {}, rules: { list: [
        { on: 'timeout', do: [{ kind: 'wait', seconds: 0.25 }, { kind: 'add', field: 'health.current' }] }] } } }";
    let follower =
        "{ id: 'c', parent: 'a', components: { real_time: { enabled: false }, motion: { velocity: [60, 0] } } }";
    for scale in [0.0, 0.25, 1.0, 3.0] {
        let mut play = at_scale(scale, &[parent, child, follower]);
        assert_eq!(play.run(44).trace(2, |play| play.number("b.health.current")), [2.0, 2.0], "at {scale}");
        play.run(14).assert_at("b", [60.0, 60.0]);
        play.assert_at("c", [60.0 * scale, 60.0]);
        assert!(!play.is("b.text.typing"));
    }
}

#[test]
fn a_script_on_the_screen_counts_real_ticks_and_delays() {
    let script = r#"fn on_start() { after(0.1, "ring"); } fn on_ring() { print(`${this.id} ${tick()}`); }"#;
    let entities = ["{ id: 'hud', components: { screen: {}, bell: {} } }", "{ id: 'foe', components: { bell: {} } }"];
    let mut play =
        play("clock: { scale: 0.1 }", &entities, &[("components/bell.json", "{}"), ("components/bell.rhai", script)]);
    assert_eq!(play.run(10).log(), ["hud 6"]);
    assert_eq!(play.run(60).log(), ["foe 6"]);
}

#[test]
fn a_pushed_menu_ignores_the_clock_and_holds_its_freeze_but_a_pushed_level_follows_it() {
    let game = |in_menus: bool| {
        format!(
            "clock: {{ scale: 0.5, freeze: 0.5, in_menus: {in_menus} }},
             rules: {{ list: [{{ on: 'pressed', do: [{{ kind: 'push', world: 'top' }}] }}] }}"
        )
    };
    for (in_menus, entities, x) in
        [(false, DOT.into(), 49.0), (true, DOT.into(), 10.0), (false, format!("{DOT}, {HERO}"), 10.0)]
    {
        let mut play = play(&game(in_menus), &[], &[("worlds/top.json", &format!("{{ entities: [{entities}] }}"))]);
        play.press("pause").run(50).assert_at("dot", [x, 0.0]);
        assert_eq!(play.number("game.clock.freeze") > 0.4, x == 49.0);
    }
}

#[test]
fn a_hero_in_real_time_runs_and_jumps_as_ever_while_the_world_stands_still() {
    let hero = in_real_time(HERO);
    let falling = "{ id: 'rock', components: { transform: { position: [-300, -900] }, body: { velocity: [30, 0] }, collider: {} } }";
    let path = |play: &mut Play| play.run(5).press("right").press("jump").trace(55, |play| play.position("hero"));
    let mut normal = play("", &[FLOOR, HERO, falling], &[]);
    let expected = path(&mut normal);
    for scale in [0.0, 0.25, 2.0] {
        let mut play = at_scale(scale, &[FLOOR, &hero, falling]);
        assert_eq!(path(&mut play), expected, "at {scale}");
        let rock = super::play("", &[FLOOR, falling], &[]).run((60.0 * scale) as usize).position("rock");
        play.assert_at("rock", rock.into());
    }
}

#[test]
fn frozen_bodies_block_a_hero_in_real_time_who_still_touches_things() {
    let hero = in_real_time(HERO);
    let coin = "{ id: 'coin', components: { transform: { position: [60, 84] }, collider: { sensor: true },
        rules: { list: [{ on: 'touch', by_tag: 'player', do: [{ kind: 'despawn' }] }] } } }";
    let stack = [84, 52].map(|y| {
        format!(
            "{{ id: 'crate{y}', components: {{ transform: {{ position: [150, {y}] }}, body: {{}}, collider: {{}} }} }}"
        )
    });
    let mut play = at_scale(1.0, &[FLOOR, &hero, coin, &stack[0], &stack[1]]);
    let rest = set(play.run(20), "game.clock.scale", Value::Float(0.0)).position("crate84");
    play.press("right").run(120);
    assert!(!play.has("coin") && (115.0..119.5).contains(&play.position("hero").x), "{}", play.position("hero"));
    assert_eq!(play.position("crate84"), rest);
    set(play.release("right").run(20), "game.clock.scale", Value::Float(0.2)).run(300);
    assert!(play.position("crate52").distance(Vec2::new(150.0, 52.0)) < 3.0, "{}", play.position("crate52"));
}

#[test]
fn bodies_in_both_times_save_and_rewind() {
    let rock = "{ components: { transform: { position: [60, 0] }, body: {}, collider: {} } }";
    let files = project("clock: { scale: 0.4 }", &[FLOOR, &in_real_time(HERO), rock], &[]);
    assert_saves_and_rewinds(&files, &["jump", "right"]);
}

#[test]
fn a_plugins_system_can_serve_each_entity_in_its_own_time() {
    let engine = Engine::new(|registry| {
        let sink = |context: &mut Context<'_>| {
            for entity in Vec::from_iter(context.world.tagged("sinks")) {
                let dt = context.dt_of(entity);
                context.world.get_mut::<Transform>(entity).unwrap().position.y += 60.0 * dt;
            }
        };
        registry.system("sink", sink).run_in_real_time();
    });
    let slow = "{ id: 'slow', tags: ['sinks'], components: { transform: {} } }";
    let files = project("clock: { scale: 0.5 }", &[slow, &in_real_time(&slow.replace("slow", "fast"))], &[]);
    let mut play = Play::with(&engine, files);
    play.run(20).assert_at("slow", [0.0, 10.0]);
    play.assert_at("fast", [0.0, 20.0]);
}
