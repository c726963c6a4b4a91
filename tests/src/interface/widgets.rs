//! Widgets and the fields that they are bound to.

use weft_engine::prelude::*;

use super::menu::{panel, with_data};
use crate::support::{Play, files};

fn one(fields: &str, widget: &str) -> Play {
    let mut play = with_data(fields, &panel("layout: {}", &[("w", &format!("{widget}, spy: {{}}"))]), &[]);
    play.run(1);
    play
}

#[test]
fn a_slider_steps_by_exact_decimals_within_its_fields_range() {
    let mut play =
        one("v: { type: 'float', default: 0.6, min: 0, max: 0.8 }", "slider: { field: 'game.data.v', step: 0.1 }");
    assert_eq!(
        ["right", "right", "right", "left"].map(|key| play.tap(key).text("game.data.v")),
        ["0.7", "0.8", "0.8", "0.7"]
    );
    assert_eq!(play.log().len(), 3);
    assert_eq!(play.text("menu/w.slider.value"), "0.7");
}

#[test]
fn a_slider_of_whole_numbers_follows_a_drag_beyond_its_ends() {
    let mut play = one("v: { type: 'int', min: 1, max: 5 }", "slider: { field: 'game.data.v' }");
    let middle = play.box_of("menu/w").center();
    assert_eq!(play.move_pointer(middle).press("click").run(1).get("game.data.v"), Value::Int(3));
    assert_eq!(play.move_pointer(middle + 500.0).run(1).get("game.data.v"), Value::Int(5));
    assert_eq!(play.release("click").run(1).move_pointer(middle).run(1).tap("left").get("game.data.v"), Value::Int(4));
}

#[test]
fn a_setting_that_game_lacks_is_added_and_kept_as_a_setting() {
    let mut play = one("", "toggle: { field: 'game.vibration.enabled' }");
    assert!(play.is("menu/w.toggle.value"));
    assert_eq!(play.tap("accept").get("game.vibration.enabled"), Value::Bool(false));
    assert_ne!(*play.game().settings(), weft_engine::sim::PlayerSettings::default());
}

#[test]
fn a_choice_goes_around_its_options_or_its_fields_cases() {
    let mut play =
        one("v: { type: 'enum', values: ['easy', 'hard', 'very_hard'] }", "choice: { field: 'game.data.v' }");
    assert_eq!(["left", "accept", "right"].map(|key| play.tap(key).text("game.data.v")), ["very_hard", "easy", "hard"]);
    let left_arrow = Vec2::new(16.0, 15.0);
    assert_eq!(play.move_pointer(left_arrow).tap("click").text("game.data.v"), "easy");

    let options = "options: [{ label: 'Slow', value: 1 }, { label: 'Fast', value: 2.5 }]";
    let mut play = one("v: { type: 'float', default: 1 }", &format!("choice: {{ field: 'game.data.v', {options} }}"));
    assert_eq!(["right", "right"].map(|key| play.tap(key).number("game.data.v")), [2.5, 1.0]);
}

#[test]
fn a_menu_over_the_level_reads_and_writes_the_hero() {
    let hero = "{ id: 'hero', components: { topdown: {}, health: { current: 2, max: 9 }, rules: { list: [{ on: 'start', do: [{ kind: 'push', world: 'menu' }] }] } } }";
    let children = [
        ("w", "slider: { field: 'hero.health.current', max: 9, step: 1 }"),
        ("b", "bar: {}"),
        (
            "out",
            "rules: { list: [{ on: 'pressed', if: [{ field: 'msg.action', value: 'pause' }], do: [{ kind: 'pop' }] }] }",
        ),
    ];
    let mut play = Play::with_more(
        hero,
        &[("worlds/menu.json", &format!("{{ entities: [{}] }}", panel("layout: {}", &children)))],
    );
    assert_eq!(play.run(3).tap("right").number("menu/b.bar.value"), 3.0);
    assert_eq!(play.tap("pause").number("hero.health.current"), 3.0);
}

#[test]
fn bind_shows_an_element_only_while_a_field_has_something() {
    let mut play = one(
        "keys: { type: 'int' }",
        "sprite: {}, element: {}, bind: { fields: [{ to: 'element.visible', from: 'game.data.keys' }] }",
    );
    assert!(!play.is("menu/w.element.visible"));
    assert!(play.edit("game.json", "data: {}", "data: { keys: 2 }").run(1).is("menu/w.element.visible"));
}

#[test]
fn a_wrong_binding_is_named_before_play() {
    let problems = |widget: &str| {
        let world = format!("{{ entities: [{{ components: {{ {widget} }} }}] }}");
        let program = Engine::new(|_| {}).load(&files(&[("worlds/level.json", &world)]));
        String::from_iter(program.diagnostics.iter().map(ToString::to_string))
    };
    for (widget, wanted) in [
        ("slider: { field: 'game.volume.musik' }", "did you mean `music`"),
        ("toggle: { field: 'game.volume.music' }", "this needs a switch"),
        ("bar: { field: 'msg.amount' }", "needs a message"),
        ("choice: { field: 'game.volume.music', options: [{ label: 'Loud' }] }", "`game.volume.music`"),
        ("button: { label: '{game.volume.musik}' }", "did you mean `music`"),
        ("bind: { fields: [{ to: 'game.volume.music', from: 'health.current' }] }", "the entity itself"),
    ] {
        assert!(problems(widget).contains(wanted), "{widget}: {}", problems(widget));
    }
}

#[test]
fn a_projects_own_component_keeps_the_name_of_a_widget() {
    let own = "{ fields: { size: { type: 'int', default: 7 } } }";
    let world = "{ entities: [{ id: 'a', components: { sprite: {}, button: {}, bar: {}, layout: {}, element: {} } }] }";
    let entries = [
        ("worlds/level.json", world),
        ("components/bar.json", own),
        ("components/layout.json", own),
        ("components/element.json", own),
    ];
    let mut game = Game::new(&Engine::new(|_| {}).load(&files(&entries)), &Start::default()).unwrap();
    game.step();
    let frame = game.render(&weft_engine::sim::RenderOptions::default());
    assert_eq!(frame.passes.iter().map(|pass| pass.items.len()).sum::<usize>(), 1);
    assert_eq!(game.world().field(game.world().find("a").unwrap(), "bar", "size"), Some(Value::Int(7)));
}
