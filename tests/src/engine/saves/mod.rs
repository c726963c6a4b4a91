//! Saved games, with the same content and after an update.

mod identity;
mod renames;
mod settings;
mod size;
mod slots;
mod updates;

use weft_engine::prelude::*;
use weft_engine::sim::Runner;

use super::physics::bodies::FLOOR;
use super::worlds::rooms;
use crate::support::{Play, files};

fn reloaded(play: &Play) -> Play {
    let mut loaded = play.clone();
    loaded.runner.game = Game::load(&Engine::new(|_| {}).load(&play.files), &play.game().save()).unwrap();
    loaded
}

/// The game after a save, an update that writes these files, and a load. An empty text deletes its file.
fn updated(play: &Play, update: &[(&str, &str)]) -> Play {
    let mut loaded = play.clone();
    for (path, text) in update {
        if text.is_empty() { loaded.files.remove(path) } else { loaded.files.set(path, text) }
    }
    let program = Engine::new(|_| {}).load(&loaded.files);
    assert!(!program.has_errors(), "{:#?}", program.diagnostics);
    loaded.runner.game = Game::load(&program, &play.game().save()).unwrap();
    loaded
}

/// The same update under `--watch`.
fn watched(play: &Play, update: &[(&str, &str)]) -> Play {
    let mut patched = Play { files: updated(play, update).files, ..play.clone() };
    patched.runner.game.patch(&play.game().program().reload(&patched.files));
    patched
}

fn world(entities: &str) -> String {
    format!("{{ entities: [{entities}] }}")
}

/// A rule that does `actions` on the press of an action.
fn on(action: &str, actions: &str) -> String {
    format!("{{ on: 'pressed', if: [{{ field: 'msg.action', value: '{action}' }}], do: [{actions}] }}")
}

/// The warnings of a load, without their location.
fn warnings(play: &mut Play) -> Vec<String> {
    play.runner.game.take_outbox().diagnostics.into_iter().map(|warning| warning.text).collect()
}

fn assert_goes_on_alike(play: &mut Play, ticks: usize) {
    let mut loaded = reloaded(play);
    assert_eq!(loaded.game().dump(), play.game().dump());
    assert_eq!(loaded.trace(ticks, |play| play.game().hash()), play.trace(ticks, |play| play.game().hash()));
}

#[test]
fn a_game_saved_amid_falling_and_spawning_goes_on_with_the_same_hashes() {
    let mut play = Play::with_more(
        &format!(
            "{FLOOR}, {{ components: {{ transform: {{ position: [0, -200] }}, spawner: {{ type: 'rock', seconds: 0.2, area: [60, 0] }} }} }},
             {{ components: {{ transform: {{ position: [-90, -16] }}, platformer: {{}}, health: {{ current: 99, recovery: 0.3 }}, particles: {{}} }} }}"
        ),
        &[("entities/rock.json", "{ components: { body: {}, collider: {}, damager: {}, sprite: {}, fade: { seconds: 2, despawn: true } } }")],
    );
    play.press("right");
    for _ in 0..5 {
        assert_goes_on_alike(play.run(1), 45);
    }
}

#[test]
fn a_save_holds_the_whole_stack_and_what_persists() {
    let mut play = rooms();
    assert_goes_on_alike(&mut play, 2);
    play.press("right").run(40).release("right").tap("jump").tap("pause");
    assert_goes_on_alike(&mut play, 5);
    let mut loaded = reloaded(&play);
    assert!(!loaded.tap("left").tap("jump").has("key") && loaded.has("clock"));
}

#[test]
fn a_script_saves_and_loads_a_slot() {
    let mut play = rooms();
    assert!(!play.tap("up").press("right").run(40).release("right").has("key"));
    assert!(play.tap("down").has("key"));
    assert_eq!(play.faults(), [""; 0]);
}

#[test]
fn a_deleted_save_is_gone_from_memory_and_from_the_disk() {
    let script = r#"fn on_pressed(msg) {
        switch msg.action { "up" => save("a"), "down" => delete_save("a"), _ => this.keeper.has = has_save("a") }
    }"#;
    let schema = ("components/keeper.json", "{ fields: { has: { type: 'bool' } } }");
    let rules = "rules: { list: [{ on: 'released', if: [], do: [{ kind: 'delete_save', slot: 'empty' }] }] }";
    let play = Play::with_more(
        &format!("{{ id: 'a', components: {{ keeper: {{}}, {rules} }} }}"),
        &[schema, ("components/keeper.rhai", script)],
    );
    let folder = tempfile::tempdir().unwrap();
    for (saves, files_kept) in [(Saves::default(), 0), (Saves::Folder(folder.path().into()), 1)] {
        let mut play = play.clone();
        play.runner = Runner::new(play.game().clone(), saves, None);
        let mut after = |action| {
            let has = play.tap(action).tap("left").game().dump()["entities"][0]["components"]["keeper"]["has"] == true;
            (has, folder.path().read_dir().unwrap().count())
        };
        assert_eq!([after("up"), after("down"), after("down")], [(true, files_kept), (false, 0), (false, 0)]);
        assert_eq!(play.faults(), [""; 0]);
    }
}

#[test]
fn an_update_costs_only_what_no_longer_fits() {
    let old = "{ fields: { gold: { type: 'int' }, name: { type: 'text' }, level: { type: 'int' }, speed: { type: 'int', default: 1 } } }";
    let script = "fn on_start(msg) { this.purse.gold = 7; this.purse.name = \"Ada\"; this.purse.level = 3; this.add(\"curse\", #{}); }";
    let entries = [("components/purse.json", old), ("components/purse.rhai", script), ("components/curse.json", "{}")];
    let save = Play::with_more("{ id: 'a', components: { purse: {} } }", &entries).run(1).game().save();

    let new = "{ was: ['purse'], fields: { coins: { type: 'float', was: ['gold'] }, name: { type: 'vec2' }, level: { type: 'text' }, speed: { type: 'int', default: 2 } } }";
    let world = "{ entities: [{ id: 'new' }, { id: 'a', components: { wallet: {} } }] }";
    let mut game = Game::load(
        &Engine::new(|_| {}).load(&files(&[("components/wallet.json", new), ("worlds/level.json", world)])),
        &save,
    )
    .unwrap();
    assert_eq!(
        game.dump()["entities"][1]["components"].to_string(),
        r#"{"wallet":{"coins":7,"name":[0,0],"level":"3","speed":2}}"#
    );
    assert_eq!(game.take_outbox().diagnostics.len(), 2);
}

#[test]
fn a_damaged_or_newer_save_is_refused_with_the_reason() {
    let play = rooms();
    let (save, load) =
        (play.game().save(), |text: &str| Game::load(play.game().program(), text).err().unwrap().to_string());
    assert!(load(&save[..save.len() / 2]).contains("damaged"));
    assert!(load(&save.replace("\"format\":2", "\"format\":3")).contains("format 3"));
}

#[test]
fn a_plugins_resource_comes_back_also_where_the_save_holds_the_solvers_state() {
    #[derive(Clone, Default)]
    struct Ticks(i64);
    let engine = Engine::new(|registry| {
        let count = |context: &mut Context<'_>| {
            let ticks = context.with_resource(|_, ticks: &mut Ticks| std::mem::replace(ticks, Ticks(ticks.0 + 1)).0);
            context.world.each::<&mut Health>(|_, health| health.current = ticks as f32);
        };
        registry.system("clock", count).on_save::<Ticks>(|ticks, _| Value::Int(ticks.0)).on_load(|context, saved| {
            context.with_resource(|_, ticks: &mut Ticks| ticks.0 = i64::from_value(saved).unwrap())
        });
    });
    let level = world("{ id: 'a', components: { health: {} } }");
    let mut play = Play::with(&engine, crate::support::files(&[("worlds/level.json", &level)]));
    let save: serde_json::Value = serde_json::from_str(&play.run(9).game().save()).unwrap();
    assert!(save["resume"].is_object());
    play.runner.game = Game::load(play.game().program(), &save.to_string()).unwrap();
    assert_eq!(play.run(1).number("a.health.current"), 9.0);
}
