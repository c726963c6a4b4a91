//! Translations in a running game.

use weft_engine::content::Playtest;
use weft_engine::prelude::*;
use weft_engine::sim::{Recording, RecordingLevel};

use super::{shown, world_of};
use crate::support::{Folder, Party, Play, files, run};

const STRINGS: [(&str, &str); 2] = [
    ("strings/en.ftl", "hello = Hello\ngreet = Hi { $name }!\nitem-sword = sword\ngot = { $n } { $item }"),
    ("strings/de.ftl", "hello = Hallo\ngreet = Hallo { $name }!\nitem-sword = Schwert"),
];
const GAME: (&str, &str) = ("game.json", "{ start: 'level', components: { language: {}, bag: {} } }");
const BAG: (&str, &str) = (
    "components/bag.json",
    "{ sync: 'all', fields: { name: { type: 'text', default: 'Ann' }, item: { type: 'text', default: 'sword' } } }",
);

fn play(templates: &[&str], script: &str) -> Play {
    let world = world_of(templates);
    Play::new(&[&STRINGS[..], &[GAME, BAG, ("worlds/level.json", &world), ("components/bag.rhai", script)]].concat())
}

const SWITCH: &str = r#"fn on_pressed(msg) {
    switch msg.action { "left" => game.language.code = "de", "up" => save("one"), "down" => load("one") }
}"#;

#[test]
fn templates_follow_the_setting_and_a_changed_file() {
    let templates =
        ["{@hello}, {@greet name=game.bag.name}", "{@got n=2 item=@item-(game.bag.item)}", "{@nope} {{@hello}}"];
    let mut play = play(&templates, SWITCH);
    assert_eq!(shown(play.game()), ["Hello, Hi Ann!", "2 sword", "{@nope} {@hello}"]);
    assert_eq!(shown(play.tap("left").game())[..2], ["Hallo, Hallo Ann!", "2 Schwert"]);
    assert_eq!(shown(play.edit("strings/de.ftl", "hello = Hallo", "hello = Moin").game())[0], "Moin, Hallo Ann!");
}

#[test]
fn the_language_outlives_a_load_and_is_rewound_and_replayed() {
    let mut saved = play(&["{@hello}"], SWITCH);
    assert_eq!(shown(saved.tap("up").tap("left").tap("down").game()), ["Hallo"]);

    let fresh = || play(&["{@hello}"], SWITCH).game().clone();
    let mut recording =
        Recording::new(fresh(), Saves::default(), Playtest::default(), RecordingLevel::Snapshots(1 << 24));
    recording.step();
    let mut press = InputChange::default();
    press.press.push("left".into());
    recording.game_mut().input(&press);
    recording.step();
    assert_eq!(recording.game().language(), "de");
    recording.seek(1);
    assert_eq!(recording.game().language(), "en");

    let mut game = fresh();
    game.prefer_languages(["fr-FR", "de-CH", "en"]);
    let mut recording = Recording::new(game, Saves::default(), Playtest::default(), RecordingLevel::Input);
    recording.step();
    let mut replay = Recording::new(fresh(), Saves::default(), recording.playtest(), RecordingLevel::Nothing);
    replay.seek(1);
    assert_eq!(shown(replay.game()), ["Hallo"]);
}

#[test]
fn the_systems_language_yields_to_the_players_choice() {
    let mut game = play(&["{@hello}"], "").game().clone();
    game.prefer_languages(["en-US", "de"]);
    assert_eq!(game.language(), "en");
    game.set_language("");
    game.prefer_languages(["de"]);
    assert_eq!(game.language(), "en");
}

#[test]
fn tr_gives_plain_text_that_compares_as_it_reads() {
    let script = r#"fn on_start() {
        log(tr("greet", #{ name: "مريم" }) == "Hi مريم!");
        game.language.code = "de";
        log(tr("hello") + tr("item-" + this.bag.item) + tr("no" + "ne"));
    }"#;
    assert_eq!(play(&[], script).run(1).log(), ["true", "HalloSchwertnone"]);
}

#[test]
fn a_value_is_neither_markup_nor_a_template() {
    let script = r#"fn on_start() {
        game.bag.name = "[b]{game.bag.item}{@hello}[/b]";
        this.text.text = tr("greet", #{ name: game.bag.name });
    }"#;
    let entities = r#"{ id: 'a', components: { text: {}, sign: {} }, children: {
        b: { components: { text: { text: '{@greet name=game.bag.name}' } } },
        c: { components: { text: { text: "{@greet name='مريم'}" } } },
    } }"#;
    let mut play = Play::with_more(
        entities,
        &[STRINGS[0], GAME, BAG, ("components/sign.json", "{}"), ("components/sign.rhai", script)],
    );
    let literal = "Hi [b]{game.bag.item}{@hello}[/b]!";
    assert_eq!(shown(play.run(1).game()), [literal, literal, "Hi \u{2068}مريم\u{2069}!"]);
}

#[test]
fn a_rule_can_translate() {
    let rules = "{ id: 'a', components: { text: {}, rules: { list: [{ on: 'start', do: [\
                 { kind: 'set', field: 'text.text', value: { expr: 'tr(\"greet\", #{ name: 7 })' } }] }] } } }";
    assert_eq!(Play::with_more(rules, &STRINGS).run(1).text("a.text.text"), "Hi 7!");
}

#[test]
fn a_projects_own_tr_and_language_keep_working() {
    let world = world_of(&["{@hello}"]);
    let all = files(&[
        STRINGS[0],
        STRINGS[1],
        ("game.json", "{ start: 'level', components: { language: {} } }"),
        ("worlds/level.json", &world),
        ("components/language.json", "{ fields: { code: { type: 'text', default: 'de' } } }"),
        ("components/language.rhai", "fn tr(word) { word + \"?\" } fn on_start() { log(tr(\"hello\")); }"),
    ]);
    let mut game = Game::new(&Engine::new(|_| {}).load(&all), &Start::default()).unwrap();
    game.prefer_languages(["de"]);
    game.step();
    assert_eq!((game.take_outbox().log, shown(&game)), (vec!["hello?".into()], vec!["Hello".into()]));
}

#[test]
fn a_guest_reads_his_own_language() {
    let world = world_of(&["{@hello}"]);
    let mut party = Party::new(&files(&[STRINGS[0], STRINGS[1], ("worlds/level.json", &world)]));
    party.join().game_mut(1).prefer_languages(["de"]);
    party.run(20);
    assert_eq!([shown(party.game(0)), shown(party.game(1))], [["Hello"], ["Hallo"]]);
}

#[test]
fn the_player_takes_a_language_from_its_flag_and_never_from_the_system_when_headless() {
    let script = "fn on_start() { log(tr(\"hello\")); }";
    let folder = Folder::new(&[STRINGS[0], STRINGS[1], GAME, BAG, super::EMPTY_WORLD, ("components/bag.rhai", script)]);
    let arguments = [&folder.file(""), "--headless", "--ticks", "1"];
    let mut player = crate::support::binary("weft-player");
    let output = player.args(arguments).env("LANGUAGE", "de").env("LANG", "de_DE.UTF-8").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("Hello"));
    assert!(run("weft-player", &[&arguments[..], &["--language", "de"]].concat()).2.contains("Hallo"));
    let (status, _, errors) = run("weft-player", &[&arguments[..], &["--language", "fr"]].concat());
    assert!(status == 2 && errors.contains("no language `fr`; it has `en`, `de`"), "{errors}");
}
