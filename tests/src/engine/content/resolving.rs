//! Layers, inheritance and diagnostics.

use weft_engine::prelude::*;

use crate::support::{Play, files};

const LOOT: (&str, &str) = (
    "components/loot.json",
    "{ requires: ['transform'], fields: { coins: { type: 'int', default: 3, min: 0, was: ['gold'] },
       rarity: { type: 'enum', values: ['common', 'rare'] }, owner: { type: 'entity' },
       box: { type: 'record', fields: { a: { type: 'int' }, b: { type: 'int' } } } } }",
);

fn diagnostics(entries: &[(&str, &str)]) -> Vec<String> {
    let program = Engine::new(|_| {}).load(&files(&[&[("worlds/level.json", "{}"), LOOT], entries].concat()));
    program.diagnostics.iter().map(ToString::to_string).collect()
}

#[test]
fn the_default_then_each_type_then_the_instance_decide() {
    let play = Play::with_more(
        "{ id: 'a', type: 'chest', tags: ['-heavy'], components: { loot: { rarity: 'rare' } } }",
        &[
            LOOT,
            ("entities/crate.json", "{ tags: ['heavy', 'wood'], components: { loot: { box: { a: 1 } }, body: {} } }"),
            (
                "entities/chest.json",
                "{ extends: 'crate', components: { loot: { gold: 10, box: { b: 2 } }, body: null } }",
            ),
        ],
    );
    let entity = &play.game().dump()["entities"][0];
    assert_eq!(entity["tags"].to_string(), r#"["wood"]"#);
    assert_eq!(entity["components"].as_object().unwrap().keys().collect::<Vec<_>>(), ["loot", "transform"]);
    assert_eq!(
        entity["components"]["loot"].to_string(),
        r#"{"coins":10,"rarity":"rare","owner":null,"box":{"a":1,"b":2}}"#
    );
}

#[test]
fn each_instance_gets_its_own_children_and_links() {
    let play = Play::with_more(
        "{ id: 'a', type: 'chest', components: { transform: { position: [10, 0] } } },
         { id: 'b', type: 'chest', children: { lid: { components: { loot: { coins: 9 } } } } },
         { id: 'c', type: 'chest', children: { lid: null } }",
        &[
            LOOT,
            (
                "entities/chest.json",
                "{ children: { lid: { components: { transform: { position: [0, -12] }, loot: { owner: '.' } } } } }",
            ),
        ],
    );
    play.assert_at("a/lid", [10.0, -12.0]);
    assert_eq!(play.get("b/lid.loot.owner"), Value::Entity(play.game().world().find("b").unwrap()));
    assert_eq!(
        (play.number("a/lid.loot.coins"), play.number("b/lid.loot.coins"), play.has("c/lid")),
        (3.0, 9.0, false)
    );
}

#[test]
fn an_add_on_patches_a_type_and_brings_its_own_components() {
    let entries = |game| {
        [
            ("game.json", game),
            ("entities/bat.json", "{ components: { health: { current: 2, max: 5 } } }"),
            ("addons/hard/entities/bat.json", "{ components: { health: { current: 4 }, angry: {} } }"),
            ("addons/hard/components/angry.json", "{}"),
            ("addons/hard/components/angry.rhai", "fn on_start(msg) { log(this.has(\"frozen\")); }"),
            ("addons/ice/components/frozen.json", "{}"),
            ("addons/ice/entities/bat.json", "{ components: { frozen: {} } }"),
        ]
    };
    let start = |game| Play::with_more("{ id: 'bat', type: 'bat' }", &entries(game));
    assert_eq!(start("{ start: 'level' }").number("bat.health.current"), 2.0);
    let mut hard = start("{ start: 'level', addons: ['hard'] }");
    assert_eq!((hard.number("bat.health.current"), hard.number("bat.health.max")), (4.0, 5.0));
    assert_eq!(hard.run(1).log(), ["false"]);
    assert_eq!(start("{ start: 'level', addons: ['hard', 'ice'] }").run(1).log(), ["true"]);
}

#[test]
fn an_extender_takes_its_bases_place_and_answers_to_its_name() {
    let mut play = Play::with_more(
        "{ id: 'a', type: 'bat', components: { tough: {} } }",
        &[
            ("entities/bat.json", "{ components: { health: { current: 5 } } }"),
            ("components/tough.json", "{ extends: 'health', fields: { rating: { type: 'int', default: 2 } } }"),
            ("components/tough.rhai", "fn on_start(msg) { send(this, \"damage\", #{ amount: this.tough.rating }); }"),
        ],
    );
    assert_eq!((play.run(1).number("a.health.current"), play.number("a.tough.current")), (3.0, 3.0));
}

#[test]
fn an_abstract_base_only_lends_fields() {
    let mut entries = vec![
        ("components/stat.json", "{ abstract: true, fields: { value: { type: 'int', default: 1 } } }"),
        ("components/wit.json", "{ extends: 'stat' }"),
        ("components/luck.json", "{ extends: 'stat' }"),
        ("entities/hero.json", "{ components: { wit: { value: 2 }, luck: {} } }"),
    ];
    assert_eq!(diagnostics(&entries), [""; 0]);
    entries[0].1 = "{ fields: { value: { type: 'int' } } }";
    assert!(diagnostics(&entries)[0].contains("both extend `stat`"));
}

#[test]
fn each_fault_is_told_with_its_place_and_cause() {
    let cases = [
        (
            "{ components: { sprite: { colour: '#fff' } } }",
            "1:27: warning: `sprite` has no field `colour`; did you mean `color`?",
        ),
        ("{\n  components: { lot: {} } }", "2:17: warning: there is no component `lot`; did you mean `loot`?"),
        ("{ components: { loot: { coins: -1 } } }", "1:32: error: `coins` must be at least 0, but is -1"),
        ("{ components: { loot: { coins: 'x' } } }", "1:32: error: expected a whole number, but found \"x\""),
        ("{ extends: 'bat' }", "1:12: error: types extend or contain each other in a circle: bat > bat"),
        ("{ extends: 'rat' }", "1:12: error: there is no type `rat`; did you mean `bat`?"),
        ("{ tags: [], tags: [] }", "1:13: error: the key `tags` is written twice; keep one"),
        ("{ components: { sprite: { image: 'assets/a.png' } } }", "1:34: error: there is no asset `assets/a.png`"),
    ];
    for (text, expected) in cases {
        assert_eq!(diagnostics(&[("entities/bat.json", text)]), [format!("entities/bat.json:{expected}")]);
    }
}

#[test]
fn all_faults_of_a_world_are_told_at_once() {
    let world = "{ entities: [\n{ id: 'a', parent: 'b' },\n{ id: 'b', parent: 'a' },\n{ id: 'a' },\n{ components: { loot: { owner: 'z9' } } } ] }";
    let found = diagnostics(&[("worlds/level.json", world), ("game.json", "{ format: 2, start: 'level' }")]);
    let causes = ["format 2", "its own ancestor", "used twice", "points at `z9`"];
    assert!(found.len() == 4 && found.iter().zip(causes).all(|(line, cause)| line.contains(cause)), "{found:#?}");
}

#[derive(Component, Clone)]
struct Beats {
    started: i64,
    updates: i64,
    seconds: f32,
    order: Name,
}

#[test]
fn content_sets_the_order_and_pace_of_systems() {
    fn beat(context: &mut Context<'_>, change: impl Fn(&mut Beats, f32)) {
        let dt = context.dt;
        context.world.each::<&mut Beats>(|_, beats| change(beats, dt));
    }
    let engine = Engine::from(weft_engine::sim::PluginSet::new(|registry| {
        registry.component::<Beats>();
        let update = |context: &mut Context<'_>| {
            beat(context, |beats, dt| {
                (beats.updates, beats.seconds, beats.order) = (beats.updates + 1, dt, "slow".into())
            });
        };
        let start = |context: &mut Context<'_>| beat(context, |beats, _| beats.started += 1);
        let stop = |context: &mut Context<'_>| beat(context, |beats, _| beats.started -= 10);
        registry.system("slow", update).on_start(start).on_stop(stop);
        registry.system("other", |context| beat(context, |beats, _| beats.order = "other".into()));
    }));
    let game = "{ start: 'level', systems: { slow: { every: 2, priority: -1 } } }";
    let world = "{ systems: { slow: { every: 3 } }, entities: [{ id: 'a', components: { beats: {} } }] }";
    let mut play = Play::with(&engine, files(&[("game.json", game), ("worlds/level.json", world)]));
    assert_eq!(
        ["started", "updates", "order"].map(|field| play.clone().run(7).text(&format!("a.beats.{field}"))),
        ["1", "3", "slow"]
    );
    assert!((play.run(1).number("a.beats.seconds") - 0.05).abs() < 1e-6);
    assert_eq!(play.edit("worlds/level.json", "every: 3", "enabled: false").run(1).number("a.beats.started"), -9.0);
}

#[test]
fn an_extender_takes_over_a_written_value_even_if_it_is_the_bases_default() {
    let play = Play::with_more(
        "{ id: 'a', type: 'cart', components: { big: {} } }, { id: 'b', components: { big: {} } }",
        &[
            ("components/cargo.json", "{ fields: { tons: { type: 'int' } } }"),
            ("components/big.json", "{ extends: 'cargo', fields: { tons: { default: 5 } } }"),
            ("entities/cart.json", "{ components: { cargo: { tons: 0 } } }"),
        ],
    );
    assert_eq!([play.number("a.big.tons"), play.number("b.big.tons")], [0.0, 5.0]);
}
