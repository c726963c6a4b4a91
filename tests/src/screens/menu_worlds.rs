//! The component `screens`, and worlds that are menus.

use weft_engine::features::title_screen;
use weft_engine::prelude::*;
use weft_engine::sim::RenderOptions;

use crate::support::{Play, files};

const GAME: (&str, &str) = ("game.json", "{ start: 'level', components: { screens: { pause_screen: 'pause' } } }");
const PAUSE: (&str, &str) = ("worlds/pause.json", "{ menu: true, transparent: true, entities: [] }");

fn on(action: &str, actions: &str) -> String {
    let rule = format!("{{ on: 'pressed', if: [{{ field: 'msg.action', value: '{action}' }}], do: [{actions}] }}");
    format!("{{ components: {{ rules: {{ list: [{rule}] }} }} }},")
}

#[test]
fn any_seat_pauses_a_level_with_no_hero_and_nobody_pauses_a_menu() {
    let mut play = Play::with_more("", &[GAME, PAUSE]);
    play.input(|change| (change.seat, change.press) = (1, vec!["pause".into()])).run(2);
    assert_eq!([play.screens(), play.tap("pause").screens()], ["level pause"; 2]);
}

#[test]
fn a_games_own_answer_to_pause_wins() {
    let own = ("worlds/own.json", "{ transparent: true, entities: [] }");
    let mut play = Play::with_more(&on("pause", "{ kind: 'push', world: 'own' }"), &[GAME, PAUSE, own]);
    assert_eq!(play.tap("pause").tap("pause").screens(), "level own");
}

#[test]
fn a_slot_leaves_out_only_menus_and_keeps_what_they_did_to_game() {
    for (is_menu, loaded) in [(true, "level"), (false, "level over")] {
        let saving = on("fire", "{ kind: 'add', field: 'game.score.points' }, { kind: 'save' }");
        let over = format!("{{ menu: {is_menu}, entities: [{saving} {}] }}", on("jump", "{ kind: 'load' }"));
        let game = ("game.json", "{ start: 'level', components: { score: {} } }");
        let mut play =
            Play::with_more(&on("up", "{ kind: 'push', world: 'over' }"), &[game, ("worlds/over.json", &over)]);
        assert_eq!(play.tap("up").tap("fire").screens(), "level over");
        assert_eq!((play.tap("jump").screens(), play.number("game.score.points")), (loaded.into(), 1.0));
        assert_eq!(play.log(), [""; 0]);
    }
}

#[test]
fn a_paused_game_goes_on_alike_from_a_snapshot_and_from_an_exact_save() {
    let mut play = Play::with_more("{ components: { place_name: { name: 'The crypt' } } }", &[GAME, PAUSE]);
    let mut rewound = play.run(1).clone();
    assert_eq!(play.tap("pause").game().hash(), rewound.tap("pause").game().hash());
    assert_eq!(
        (play.save_and_load().run(1).screens(), play.text("game.screens.place")),
        ("level pause".into(), "The crypt".into())
    );
}

#[test]
fn a_new_game_begins_where_a_rule_or_a_script_says() {
    let script = [("components/s.json", "{}"), ("components/s.rhai", "fn on_released() { new_game(\"other\"); }")];
    let other = ("worlds/other.json", "{ entities: [] }");
    let mut by_rule = Play::with_more(&on("up", "{ kind: 'new_game', world: 'other' }"), &[other]);
    let mut by_script = Play::with_more("{ components: { s: {} } }", &[other, script[0], script[1]]);
    assert_eq!([by_rule.tap("up").screens(), by_script.tap("up").screens()], ["other"; 2]);
}

#[test]
fn a_menu_shows_after_its_first_tick_and_can_hide_under_another() {
    let square =
        |covered: bool| format!("{{ components: {{ screen: {{ when_covered: {covered} }}, sprite: {{}} }} }},");
    let pause = format!("{{ menu: true, transparent: true, entities: [{}] }}", square(true).repeat(4));
    let mut play = Play::with_more(&[false, true].map(square).concat(), &[GAME, ("worlds/pause.json", &pause)]);
    let drawn = |play: &Play| -> usize {
        play.game().render(&RenderOptions::default()).passes.iter().map(|pass| pass.items.len()).sum()
    };
    assert_eq!(play.run(1).press("pause").trace(2, drawn), [2, 5]);
}

#[test]
fn a_projects_own_components_of_these_names_keep_their_meaning() {
    let schema = "{ fields: { title_screen: { type: 'world', default: 'level' }, slot: { type: 'text' } } }";
    let project = files(&[
        ("game.json", "{ start: 'level', components: { screens: {}, last_save: {}, place_name: {} } }"),
        (
            "worlds/level.json",
            "{ entities: [{ components: { rules: { list: [{ on: 'start', do: [{ kind: 'save' }] }] } } }] }",
        ),
        ("components/screens.json", schema),
        ("components/last_save.json", schema),
        ("components/place_name.json", schema),
    ]);
    let program = Engine::new(|_| {}).load(&project);
    let runner = weft_engine::sim::Runner::new(Game::new(&program, &Start::default()).unwrap(), Saves::default(), None);
    let mut play = Play { runner, files: project };
    assert_eq!((title_screen(&program), play.tap("pause").screens()), (None, "level".into()));
    assert_eq!(play.text("game.last_save.slot"), "");
}
