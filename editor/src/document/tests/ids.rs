//! A change of id is followed wherever the id means that entity, and nowhere else.

use serde_json::{Value as Json, json};
use weft_engine::prelude::*;
use weft_engine::sim::Runner;

use super::{Bench, open};
use crate::document::{EditScope, IdChange, UncertainUses};

const SCRIPT: &str = r#"fn on_ring(msg) {
    goto_world("cave", #{ at: "gate" });
    goto_world("level", #{ at: "gate" });
    log(entity("gate/lid"));
    if msg.other.id == "gem" { send(entity("gem"), "ring"); log("gem"); }
}"#;

const FILES: [(&str, &str); 8] = [
    ("components/portal.json", "{ fields: { world: { type: 'world' }, at: { type: 'text', default: 'gate' } } }"),
    ("components/portal.rhai", SCRIPT),
    ("entities/lever.json", "{ components: { trigger: { to: 'gate' } } }"),
    (
        "worlds/level.json",
        "{ entities: [{ id: 'hero', components: { traveller: {}, motion: { spin: 60 } } }, { id: 'gate' }, { id: 'lever', type: 'lever' },
            { id: 'portal', components: { portal: { world: 'cave' } } },
            { id: 'door', components: { timer: { seconds: 0.1 }, rules: { list: [{ on: 'timeout', do: [{ kind: 'goto', world: 'cave', at: 'gate' }] }] } } }] }",
    ),
    (
        "worlds/cave.json",
        "{ entities: [{ id: 'hero' }, { id: 'gate', components: { transform: { position: [9, 0] }, tilemap: {} }, children: { lid: {} } },
            { id: 'gem', parent: 'gate/lid' }, { id: 'lever', type: 'lever' }, { id: 'back', components: { portal: { world: 'level' } } },
            { components: { rules: { list: [{ on: 'touch', if: [{ field: 'msg.other', value: 'gate' }], do: [{ kind: 'cancel' }] }] } } }] }",
    ),
    ("addons/off/worlds/cave.json", "{ entities: [{ id: 'gate', tags: ['old'] }] }"),
    ("playtests/through.json", "{ ticks: 20, set: [{ tick: 15, entity: 'gate', field: 'transform.rotation', value: 5 }], expect: [
        { tick: 1, entity: 'lever', field: 'trigger.to', value: 'gate' }, { entity: 'lever', field: 'trigger.to', value: 'gate' },
        { entity: 'gate', field: 'transform.rotation', value: 5 }, { entity: 'hero', field: 'transform.position.x', value: 9 }] }"),
    ("playtests/inside.json", "{ world: 'cave', at: 'gate', ticks: 1, expect: [{ entity: 'gate', cell: [0, 0], tile: null }] }"),
];

impl Bench {
    /// Changes an id, checks that the playtests pass, and returns the lines of the uncertain uses.
    fn change_id(&mut self, world: Option<&str>, old: &str, new: &str) -> Vec<usize> {
        let change = IdChange::new(self.project.model(), world, old, new).unwrap();
        let uncertain_uses = self.edit(|draft| draft.change_id(&change, UncertainUses::Keep));
        self.assert_sound();
        let model = self.project.model();
        for file in model.playtests().values() {
            let (playtest, _) = model.read_playtest(file);
            let game = Game::new(&model.program, &Start::from(&playtest)).unwrap();
            let mut runner = Runner::new(game, Saves::default(), Some(playtest));
            assert_eq!((runner.play_through(), runner.game.take_outbox().diagnostics), (vec![], vec![]));
        }
        uncertain_uses.iter().map(|found| found.location.line).collect()
    }

    fn json(&self, path: &str, pointer: &str) -> Json {
        self.project
            .model()
            .files
            .get(path)
            .unwrap()
            .root()
            .unwrap()
            .to_json()
            .pointer(pointer)
            .cloned()
            .unwrap_or_default()
    }
}

#[test]
fn an_id_that_another_world_has_too_changes_only_where_it_means_this_one() {
    let mut bench = open(&FILES);
    assert_eq!(bench.change_id(Some("cave"), "gate", "arch"), [4]);
    let get = |world: &str, id, path| bench.get(&EditScope::World(world.into()).subject(id), path);
    assert_eq!([get("level", "portal", "portal.at"), get("cave", "back", "portal.at")], ["arch", "gate"]);
    assert_eq!([get("level", "lever", "trigger.to"), get("cave", "lever", "trigger.to")], ["gate", "arch"]);
    assert_eq!(bench.text("components/portal.rhai"), SCRIPT.replacen("gate", "arch", 1));
    let arches = [
        ("worlds/cave.json", "/entities/5/components/rules/list/0/if/0/value"),
        ("addons/off/worlds/cave.json", "/entities/0/id"),
        ("playtests/inside.json", "/at"),
    ];
    assert_eq!(arches.map(|(path, pointer)| bench.json(path, pointer)), ["arch"; 3]);
    bench.project.go_to(0);
    assert!(bench.project.unsaved().is_empty());
}

#[test]
fn an_id_that_changes_everywhere_is_followed_into_types_defaults_and_scripts_with_no_override() {
    let mut bench = open(&FILES);
    assert_eq!(bench.change_id(None, "gate", "arch"), [0; 0]);
    assert_eq!(bench.change_id(Some("cave"), "gem", "ruby"), [5]);
    assert_eq!(bench.text("components/portal.rhai"), SCRIPT.replace("gate", "arch").replacen("gem", "ruby", 2));
    assert_eq!(bench.json("worlds/level.json", "/entities/2"), json!({ "id": "lever", "type": "lever" }));
    assert_eq!(bench.json("worlds/level.json", "/entities/3/components/portal"), json!({ "world": "cave" }));
}

#[test]
fn a_travellers_id_changes_in_every_world_and_in_saves() {
    let mut bench = open(&FILES);
    let mut game = Game::new(&bench.project.model().program, &Start::default()).unwrap();
    for _ in 0..30 {
        game.step();
    }
    bench.change_id(Some("cave"), "hero", "ada");
    bench.change_id(Some("cave"), "@5", "guard");
    let mut loaded = Game::load(&bench.project.model().program, &game.save()).unwrap();
    let turn = |game: &Game, id| game.world().get::<Transform>(game.world().find(id).unwrap()).unwrap().rotation;
    assert_eq!((turn(&loaded, "ada"), loaded.world().find("hero")), (turn(&game, "hero"), None));
    assert_eq!(
        (loaded.world().entity_count(), loaded.take_outbox().diagnostics),
        (game.world().entity_count(), vec![])
    );
}

#[test]
fn a_missing_invalid_or_taken_id_is_refused_with_the_reason() {
    let bench = open(&FILES);
    let refusal = |world, old, new| IdChange::new(bench.project.model(), world, old, new).err().unwrap().to_string();
    assert_eq!(refusal(Some("level"), "gem", "x"), "There is no entity with the id `gem`");
    assert_eq!(refusal(Some("cav"), "gem", "x"), "There is no world `cav`; did you mean `cave`?");
    assert_eq!(refusal(None, "gate", "gem"), "The id `gem` is taken in `cave`");
    assert!(
        refusal(None, "gate", "a b").contains("cannot be an id") && refusal(None, "gate", "game").contains("taken")
    );
}

#[test]
fn the_game_gets_an_id_once_and_no_undo_takes_it_back() {
    let mut bench = open(&[]);
    bench.project.ensure_game_id(None).unwrap();
    let id = bench.project.model().game.id.clone();
    assert!(id.is_some() && bench.project.unsaved().is_empty());
    bench.project.go_to(0);
    bench.project.ensure_game_id(None).unwrap();
    assert_eq!([&bench.project.model().game.id, &bench.second_editor().model().game.id], [&id, &id]);
}

#[test]
fn two_branches_renames_both_stay_in_the_log() {
    let (mut ours, mut theirs) = (open(&FILES), open(&FILES));
    for bench in [&mut ours, &mut theirs] {
        bench.change_id(None, "gem", "ruby");
        bench.save_and_reopen();
    }
    ours.change_id(None, "door", "exit");
    theirs.change_id(None, "back", "way");
    ours.write("renames.json", &theirs.text("renames.json"));
    ours.save_and_reopen();
    assert_eq!(ours.json("renames.json", "/renames").as_array().unwrap().len(), 3);
}
