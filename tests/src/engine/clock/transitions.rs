//! Fades and wipes between worlds, and the `curtain`.

use weft_engine::draw::Image;
use weft_engine::prelude::*;
use weft_engine::sim::RenderOptions;

use super::{DOT, FLOOR, HERO, assert_saves_and_rewinds, play, project, set};
use crate::engine::drawing::{BLUE, RED, draw};
use crate::support::{Folder, Play, run};

const BLACK: [u8; 4] = [0, 0, 0, 255];
const WHITE: [u8; 4] = [255; 4];
const CAVE: (&str, &str) = (
    "worlds/cave.json",
    "{ systems: { draw: { background: '#00f' } }, entities: [{ id: 'a', components: { ear: {}, motion: { velocity: [60, 0] } } }] }",
);
const MENU: (&str, &str) = (
    "worlds/menu.json",
    "{ transparent: true, entities: [{ components: { rules: { list: [{ on: 'pressed', do: [{ kind: 'pop' }] }] } } }] }",
);
const GOTO: &str = "{ kind: 'goto', world: 'cave' }";
/// Each half takes ten ticks.
const SECONDS: &str = "seconds: 0.333";

/// An entity that does `actions` on a press.
fn switch(components: &str, actions: &str) -> String {
    format!("{{ components: {{ {components} rules: {{ list: [{{ on: 'pressed', do: [{actions}] }}] }} }} }}")
}

/// A game whose change to the cave has just begun.
fn leaving(style: &str, entities: &[&str]) -> Play {
    let game = format!("transition: {{ style: '{style}', {SECONDS} }}");
    let mut play = play(&game, &[&[switch("", GOTO).as_str()], entities].concat(), &[CAVE]);
    play.press("accept").release("accept").run(1);
    play
}

/// The style of the transition that is under way.
fn style(play: &Play) -> String {
    if play.game().is_in_transition() { play.text("game._transition.style") } else { "none".into() }
}

fn corners(image: &Image) -> [[u8; 4]; 2] {
    [image.pixel(0, 0), image.pixel(639, 359)]
}

#[test]
fn a_fade_covers_the_old_world_with_its_hud_and_uncovers_the_new_one() {
    let hud = "{ components: { screen: {}, sprite: { color: '#f00', layer: 99999999 } } }";
    let mut play = leaving("fade", &[hud]);
    assert_eq!(corners(&draw(&play)), [RED, WHITE]);
    let [hud, old] = corners(&draw(play.run(5)));
    assert!((100..200).contains(&hud[0]) && hud[2] == 0 && old[0] == hud[0] && old[2] == hud[0], "{hud:?} {old:?}");
    assert_eq!(corners(&draw(play.run(5))), [BLACK; 2]);
    let new = draw(play.run(5)).pixel(0, 0);
    assert!(new[0] == 0 && (100..200).contains(&new[2]));
    assert_eq!(corners(&draw(play.run(5))), [BLUE; 2]);
    assert!(!play.game().is_in_transition());
}

#[test]
fn a_wipe_passes_over_the_view_in_one_direction() {
    for (style, is_from_top_left) in
        [("wipe_right", true), ("wipe_down", true), ("wipe_left", false), ("wipe_up", false)]
    {
        let mut play = leaving(style, &[]);
        let halves = [5, 10].map(|ticks| corners(&draw(play.run(ticks))));
        let expected = if is_from_top_left { [[BLACK, WHITE], [BLUE, BLACK]] } else { [[WHITE, BLACK], [BLACK, BLUE]] };
        assert_eq!(halves, expected, "{style}");
    }
}

#[test]
fn an_iris_closes_on_the_hero() {
    let hero = "{ tags: ['player'], components: { transform: { position: [100, 100] } } }";
    let image = draw(leaving("iris", &[hero]).run(9));
    assert_eq!(
        [(100, 100), (150, 100), (100, 170), (320, 180)].map(|(x, y)| image.pixel(x, y)),
        [WHITE, WHITE, BLACK, BLACK]
    );
    assert!((200..640).all(|x| (0..360).all(|y| image.pixel(x, y) == BLACK)) && image.pixel(0, 0) == BLACK);
}

#[test]
fn the_game_stands_still_meanwhile_and_each_press_comes_once_after_it() {
    let mut play = leaving("fade", &[]);
    assert_eq!(play.game().stack(), ["cave"]);
    assert!(play.tap("fire").tap("fire").press("jump").run(12).tap("dash").run(2).log().is_empty());
    play.assert_at("a", [1.0, 0.0]);
    assert_eq!(play.run(1).log(), ["a +dash", "a +fire", "a +jump"]);
    assert_eq!(play.run(3).release("jump").run(1).log(), ["a -dash", "a -fire", "a -jump"]);
    play.assert_at("a", [6.0, 0.0]);
    assert_eq!(play.game().tick(), 26);
}

#[test]
fn a_rule_a_script_and_an_entity_each_choose_their_own() {
    let script = [
        ("components/leave.json", "{}"),
        ("components/leave.rhai", r##"fn on_pressed() { goto_world("cave"); transition("wipe_up", 1, "#f00"); }"##),
    ];
    let chosen = |game: &str, entities: &[&str]| {
        style(play(game, entities, &[CAVE, MENU, script[0], script[1]]).press("fire").run(1))
    };
    let (usual, iris) = ("transition: {}", "{ kind: 'transition', style: 'iris' }");
    let push = |world| format!("{{ kind: 'push', world: '{world}' }}");
    assert_eq!(chosen("", &[&switch("", GOTO)]), "none");
    assert_eq!(chosen("", &[&switch("", &format!("{iris}, {GOTO}"))]), "iris");
    assert_eq!(chosen(usual, &[&switch("transition: { style: 'wipe_up' },", &format!("{GOTO}, {iris}"))]), "iris");
    assert_eq!(chosen(usual, &[&switch("transition: { style: 'none' },", GOTO)]), "none");
    assert_eq!(chosen(usual, &["{ components: { leave: {} } }"]), "wipe_up");
    for change in ["{ kind: 'restart' }", "{ kind: 'new_game' }", &push("cave")] {
        assert_eq!(chosen(usual, &[&switch("", change)]), "fade");
    }
    assert_eq!(chosen(usual, &[&switch("", &push("menu"))]), "none");
    assert_eq!(chosen(usual, &[&switch("", &format!("{iris}, {}", push("menu")))]), "iris");
    // Of two changes at once the first is made, with its own transition.
    assert_eq!(chosen(usual, &[&switch("", GOTO), &switch("", &format!("{iris}, {{ kind: 'restart' }}"))]), "fade");
}

#[test]
fn a_door_a_trigger_and_an_open_edge_each_choose_their_own() {
    let on_the_way = |components: &str| {
        format!(
            "{{ components: {{ transform: {{ position: [60, 84] }}, transition: {{ style: 'iris' }}, {components} }} }}"
        )
    };
    let first_style = |mut play: Play| play.press("right").trace(200, style).into_iter().find(|style| style != "none");
    let game = format!("transition: {{}}, rules: {{ list: [{{ on: 'leave', do: [{GOTO}] }}] }}");
    for way in [
        "door: { world: 'cave' }",
        "collider: { sensor: true }, trigger: { message: 'leave', to: 'game', by_tag: 'player' }",
    ] {
        assert_eq!(first_style(play(&game, &[FLOOR, HERO, &on_the_way(way)], &[CAVE])).unwrap(), "iris", "{way}");
    }
    for (is_own, expected) in [(false, "fade"), (true, "wipe_left")] {
        let level = format!(
            "{{ map: {{ size: [100, 300], open_edges: true }}, entities: [{FLOOR}, {HERO}],
               systems: {{ edges: {{ own_transition: {is_own}, style: 'wipe_left' }} }} }}"
        );
        let worlds = [
            ("worlds/level.json", level.as_str()),
            ("worlds/cave.json", "{ map: { position: [100, 0], size: [900, 300] } }"),
        ];
        assert_eq!(first_style(play("transition: {}", &[], &worlds)).unwrap(), expected);
    }
}

#[test]
fn a_pop_covers_the_whole_stack() {
    let mut play = play("", &[&switch("", "{ kind: 'push', world: 'menu' }")], &[MENU]);
    play.edit(
        "worlds/menu.json",
        "{ kind: 'pop' }",
        "{ kind: 'pop' }, { kind: 'transition', style: 'wipe_right', color: '#f00' }",
    );
    let frame = play.tap("pause").tap("pause").run(8).game().render(&RenderOptions::default());
    assert_eq!((play.game().stack().len(), frame.passes.len(), frame.passes[3].items.len()), (1, 4, 1));
    assert_eq!(corners(&draw(&play)), [RED, WHITE]);
}

#[test]
fn a_world_that_leads_on_at_once_is_never_seen() {
    let hall =
        format!("{{ entities: [{{ components: {{ rules: {{ list: [{{ on: 'start', do: [{GOTO}] }}] }} }} }}] }}");
    let switch = switch("", "{ kind: 'goto', world: 'hall' }");
    let mut play = play(&format!("transition: {{ {SECONDS} }}"), &[&switch], &[CAVE, ("worlds/hall.json", &hall)]);
    play.press("fire").run(10);
    for _ in 0..2 {
        assert_eq!(corners(&draw(play.run(1))), [BLACK; 2]);
    }
    assert_eq!(corners(&draw(play.run(10))), [BLUE; 2]);
}

#[test]
fn a_change_that_fails_covers_nothing_and_a_misspelt_style_is_reported() {
    let script = "fn on_pressed() { transition(\"irsi\"); }";
    let files = project(
        "transition: {}, leave: {}",
        &[],
        &[("components/leave.json", "{}"), ("components/leave.rhai", script)],
    );
    let engine = Engine::new(|registry| {
        registry.system("lost", |context| {
            context.change_world(WorldChange::Goto { world: "gone".into(), data: Record::default() })
        });
    });
    let mut play = Play::with(&engine, files);
    assert!(!play.press("fire").run(1).game().is_in_transition());
    assert!(play.faults().iter().any(|fault| fault.contains("`irsi`") && fault.contains("did you mean `iris`")));
}

#[test]
fn a_misspelt_style_in_a_script_is_found_before_play() {
    let script = "fn on_start() { transition(\"wipe_lft\"); transition(\"iris\"); }";
    let folder =
        Folder::new(&[("worlds/level.json", "{}"), ("components/leave.json", "{}"), ("components/leave.rhai", script)]);
    let (_, out, err) = run("weft", &["check", &folder.file("")]);
    let report = format!("{out}{err}");
    assert!(report.contains("leave.rhai:1:") && report.contains("did you mean `wipe_left`?"), "{report}");
    assert!(!report.contains("iris"), "{report}");
}

#[test]
fn transitions_save_and_rewind_at_any_tick() {
    let restart = "{ components: { rules: { list: [{ on: 'pressed', if: [{ field: 'msg.action', value: 'fire' }], do: [{ kind: 'restart' }] }] } } }";
    for clock in ["", "clock: { scale: 0.6 },"] {
        let files = project(&format!("{clock} transition: {{ {SECONDS} }}"), &[FLOOR, HERO, DOT, restart], &[]);
        assert_saves_and_rewinds(&files, &["jump", "right", "left", "fire"]);
    }
    let mut play = leaving("wipe_left", &[]);
    play.runner.game = Game::load(play.game().program(), &play.clone().run(2).game().save()).unwrap();
    assert_eq!(corners(&draw(&play)), [BLACK; 2]);
    assert_eq!(corners(&draw(play.run(18))), [BLUE; 2]);
}

#[test]
fn a_curtain_covers_as_far_as_it_is_told_while_the_game_goes_on() {
    let title = "{ components: { screen: {}, sprite: { color: '#00f', layer: 2000000 } } }";
    let mut play = play("curtain: { style: 'wipe_left', color: '#f00' }", &[DOT, title], &[]);
    let image = draw(&play);
    assert_eq!([319, 320].map(|x| image.pixel(x, 200)), [WHITE, RED]);
    assert_eq!(corners(&draw(set(&mut play, "game.curtain.cover", Value::Float(1.0)))), [BLUE, RED]);
    play.run(5).assert_at("dot", [5.0, 0.0]);
    assert_eq!(corners(&draw(set(&mut play, "game.curtain.cover", Value::Float(0.0)))), [BLUE, WHITE]);
}
