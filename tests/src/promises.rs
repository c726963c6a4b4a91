//! What was stored and written for format 1 must work for good. Neither the fixtures nor these values may change.

#[path = "../fixtures/format-1/plugin.rs"]
#[rustfmt::skip]
mod plugin;

use serde_json::{Value as Json, json};
use weft_engine::prelude::*;

use crate::support::{repository, run};

fn fixture(name: &str) -> String {
    repository().join("tests/fixtures/format-1").join(name).to_str().unwrap().to_owned()
}

/// The entities of the dump by id, and `game`, each as its components and `tags`.
fn played(content: &str, arguments: &[&str]) -> Json {
    let (status, out, errors) =
        run("weft-player", &[&[&fixture(content), "--headless", "--dump", "-"], arguments].concat());
    assert_eq!(status, 0, "{errors}");
    let mut dump: Json = serde_json::from_str(&out).unwrap();
    for mut entity in dump["entities"].as_array().unwrap().clone() {
        entity["components"]["tags"] = entity["tags"].take();
        dump[entity["id"].as_str().unwrap()] = entity["components"].clone();
    }
    dump
}

#[track_caller]
fn assert_near(position: &Json, [x, y]: [f64; 2]) {
    assert!(
        (position[0].as_f64().unwrap() - x).abs() < 4.0 && (position[1].as_f64().unwrap() - y).abs() < 1.0,
        "{position}"
    );
}

#[test]
fn the_project_and_its_pack_open_whole() {
    for content in ["project", "game.pack"] {
        let world = played(content, &["--ticks", "0"]);
        let cargo = json!({
            "open": true, "tons": 40, "label": "Salt", "grade": "high", "berth": [1, 2], "paint": "#ffcc00", "flag": "assets/pair.png",
            "owner": "hero", "spills": "coin", "bound": "hall", "stops": [3, 4], "seal": { "number": 7 },
            "goods": { "kind": "fish", "fresh": true }, "notes": { "a": [1] },
        });
        assert_eq!(world["crate"]["cargo"], cargo);
        assert_eq!(
            (&world["hero"]["tags"], &world["hero/hat"]["sprite"]["color"]),
            (&json!(["figure", "player"]), &json!("#cc3333"))
        );
        assert!(world["floor"]["tilemap"]["cells"]["0,2"].as_str().unwrap().ends_with("0,0 . 1,0dy"));
        assert_eq!(world["game/hud"]["screen"]["anchor"], "top");
    }
}

#[test]
fn the_playtest_passes_and_plays_the_pack_too() {
    let (status, out, errors) = run("weft", &["test", &fixture("project")]);
    assert!(status == 0 && out.contains("1 passed"), "{out}{errors}");
    let world = played("game.pack", &["--input", &fixture("project/playtests/through.json"), "--ticks", "60"]);
    assert_near(&world["hero"]["transform"]["position"], [132.0, 24.0]);
    assert_near(&world["friend"]["transform"]["position"], [29.0, -99.0]);
    assert_eq!(
        [&world["hero"]["bell"]["current"], &world["game"]["score"]["points"], &world["coin"]],
        [&json!(4), &json!(4), &Json::Null]
    );
}

#[test]
fn the_saved_game_goes_on_with_its_keys_its_spawns_and_its_pending_message() {
    let at = |ticks| played("project", &["--load", &fixture("saved.json"), "--ticks", ticks]);
    let (loaded, later) = (at("0"), at("60"));
    assert_near(&loaded["hero"]["transform"]["position"], [92.0, 24.0]);
    assert_eq!(
        [&loaded["tick"], &loaded["crate"]["cargo"]["seal"]["number"], &loaded["~1"]["sprite"]["layer"]],
        [40, 8, 9]
    );
    assert_eq!([&loaded["coin"], &loaded["hero"]["bell"]["heard"]], [&Json::Null, &json!("")]);
    assert_eq!([&later["stack"], &later["hero"]["bell"]["heard"]], [&json!(["hall"]), &json!("yard 1")]);
    assert_eq!(
        [&later["hero"]["bell"]["rung"], &later["hero"]["bell"]["current"], &later["game"]["score"]["points"]],
        [1, 4, 4]
    );
}

#[test]
fn the_plugin_compiles_and_does_what_it_did() {
    let farm = "{ systems: { wind: { strength: 2 } }, entities: [{ id: 'miller', components: { collider: {} } },
        { id: 'mill', components: { mill: { pace: 180, turn: 'against', reach: 50, miller: 'miller', makes: 'sack' }, thatch: {}, health: { current: 9 } } }] }";
    let files = Files::from_iter([
        ("game.json", "{ start: 'farm' }"),
        ("worlds/farm.json", farm),
        ("entities/sack.json", "{ tags: ['sack'] }"),
    ]);
    let game = plugin::play(&files, 90).unwrap();
    let (world, mill) = (game.world(), game.world().find("mill").unwrap());
    assert!((world.get::<Transform>(mill).unwrap().rotation + 180.0).abs() < 0.1);
    assert_eq!(
        (world.get::<Health>(mill).unwrap().current, world.field(mill, "mill", "neighbours")),
        (7.0, Some(Value::Int(1)))
    );
    assert_eq!((world.tagged("sack").count(), world.find("miller")), (1, None));
    assert!(plugin::play(&files, 130).unwrap().world().find("miller").is_some(), "the second lap restarts the world");
}

/// What is written of each entity, by id, so that neither their order nor fields that later versions add count.
#[track_caller]
fn assert_holds(now: &Json, dump: &str) {
    fn is_within(old: &Json, new: &Json) -> bool {
        match (old, new) {
            (Json::Object(members), _) => members.iter().all(|(key, old)| is_within(old, &new[key])),
            (Json::Array(old), Json::Array(new)) => {
                old.len() == new.len() && old.iter().zip(new).all(|(old, new)| is_within(old, new))
            }
            _ => old == new,
        }
    }
    let old: Json =
        serde_json::from_slice(&std::fs::read(fixture(&format!("voyage-saves/{dump}.json"))).unwrap()).unwrap();
    let lasting = |dump: &Json| {
        let entities = dump["entities"].as_array().unwrap().iter();
        let by_id = entities.map(|entity| (entity["id"].as_str().unwrap().to_owned(), entity.clone()));
        Json::Object(by_id.filter(|(id, _)| !id.contains("/#")).collect())
    };
    let (before, after) = (lasting(&old), lasting(now));
    assert_eq!(before.as_object().unwrap().len(), after.as_object().unwrap().len());
    assert!(is_within(&before, &after), "{before:#}\n{after:#}");
    assert!(["tick", "stack", "game"].iter().all(|key| is_within(&old[key], &now[key])), "{now:#}");
}

#[test]
fn the_released_players_saves_load_whole_and_go_on_as_it_did() {
    for (save, tick) in [("isle", 18), ("paused", 25)] {
        for end in [tick, 99, 105] {
            let (save, input) = (fixture(&format!("voyage-saves/{save}.json")), fixture("voyage/playtests/out.json"));
            let arguments = ["--load", &save, "--input", &input, "--ticks", &(end - tick).to_string()];
            let (status, out, errors) =
                run("weft-player", &[&[&fixture("voyage"), "--headless", "--dump", "-"], &arguments[..]].concat());
            assert_eq!((status, errors.as_str()), (0, ""));
            assert_holds(&serde_json::from_str(&out).unwrap(), &format!("dump-{end}"));
        }
    }
}

#[test]
fn a_released_save_outlasts_an_update_too() {
    let mut files = Files::read(fixture("voyage").as_ref()).unwrap();
    let isle = files.get("worlds/isle.json").unwrap().text().unwrap();
    files.set("worlds/isle.json", isle.replacen('[', "[{ id: 'well', components: { purse: {} } },", 1));
    files.remove("worlds/port.json");
    files.set("game.json", "{ start: 'isle', components: { volume: {}, purse: {} } }");
    let save = std::fs::read_to_string(fixture("voyage-saves/isle.json")).unwrap();
    let mut game = Game::load(&Engine::new(|_| {}).load(&files), &save).unwrap();
    game.step();
    let world = game.world();
    let starts = |id| world.field(world.find(id).unwrap(), "purse", "starts").unwrap().to_string();
    assert_eq!(["well", "hut", "hero"].map(starts), ["1", "1", "1"]);
    assert_eq!(["exit", "coin", "armed", "worn"].map(|tag| world.tagged(tag).count()), [1, 0, 1, 1]);
}

#[test]
fn what_a_released_save_remembers_of_an_entity_with_no_id_outlasts_an_insertion() {
    let mut files = Files::read(fixture("voyage").as_ref()).unwrap();
    let port = files.get("worlds/port.json").unwrap().text().unwrap();
    files.set("worlds/port.json", port.replacen('[', "[{ id: 'well' },", 1));
    let save = std::fs::read_to_string(fixture("voyage-saves/isle.json")).unwrap();
    let mut game = Game::load(&Engine::new(|_| {}).load(&files), &save).unwrap();
    let mut tap = InputChange::default();
    tap.press.push("right".into());
    game.input(&tap);
    game.step();
    let found =
        (game.world().find("well").is_some(), game.world().find("pier").is_some(), game.world().tagged("coin").count());
    assert_eq!((found, game.take_outbox().diagnostics), ((true, true, 0), vec![]));
}
