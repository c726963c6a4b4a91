//! Every use follows a rename.

use weft_engine::prelude::Engine;

use super::{Bench, open};
use crate::document::{IdChange, Model, SymbolKind, UncertainUses};

const SCRIPT: &str = r#"// loot and gold
fn on_rob(msg) {
    if msg.action == "dig" && held("dig") && msg.other.has_tag("rich") && this.loot.rarity == "rare" {
        send(create("bat", vec2(0, 0)), "rob", #{ gold: this.loot.gold });
        log(`gold: ${game["loot"].gold}`);
        let own = this.loot;
        this.add("loot", #{ gold: own.gold });
        create("bat", vec2(0, 0), #{ loot: #{ gold: 1 } });
        goto_world("cave");
        this.sprite.image = "assets/a.ttf";
    }
}"#;

const FILES: [(&str, &str); 9] = [
    ("game.json", "{ start: 'cave', actions: { dig: ['E'] }, components: { loot: { gold: 1 } } }"),
    ("assets/a.ttf", ""),
    ("components/loot.json", "{ fields: { gold: { type: 'int' }, rarity: { type: 'enum', values: ['plain', 'rare'], default: 'rare' }, drops: { type: 'list', of: { type: 'type' } } } }"),
    ("components/loot.rhai", SCRIPT),
    ("components/hoard.json", "{ extends: 'loot', fields: { gold: { default: 9 } } }"),
    ("entities/bat.json", "{ tags: ['rich'], components: { hoard: { /* many */ gold: 2, drops: ['bat'] }, text: { text: '{{ {game.loot.gold}', font: 'assets/a.ttf' } } }"),
    ("entities/boss.json", "{ extends: 'bat', tags: ['-rich'], children: { pet: { type: 'bat' } }, components: { persist: { fields: ['loot.gold'] } } }"),
    (
        "worlds/cave.json",
        "{ entities: [{ id: 'b', type: 'bat', components: { trigger: { message: 'rob', by_tag: 'rich' }, rules: { list: [
            { on: 'rob', if: [{ field: 'other.loot.rarity', value: 'rare' }, { field: 'msg.action', value: 'dig' }],
              do: [{ kind: 'add', field: 'game.loot.gold', value: { from: 'loot.gold' } }, { kind: 'spawn', type: 'bat' }, { kind: 'goto', world: 'cave' }] }] } } }] }",
    ),
    ("playtests/p.json", "{ world: 'cave', game: { loot: { gold: 3 } }, inputs: [{ press: ['dig'], strength: { dig: 1 } }], expect: [{ field: 'game.loot.rarity', value: 'rare' }, { tag: 'rich', count: 1 }, { world: 'cave' }] }"),
];

/// The files that still have `word`, each with how often. The log of renames is meant to.
fn leftovers(bench: &Bench, word: &str) -> Vec<(String, usize)> {
    let counts = bench.project.model().files.iter().filter(|file| file.path() != "renames.json").map(|file| {
        (file.path().to_string(), file.path().matches(word).count() + file.text().unwrap().matches(word).count())
    });
    counts.filter(|(_, count)| *count > 0).collect()
}

#[test]
fn each_kind_of_name_is_followed_everywhere_and_one_undo_reverses_it() {
    let in_script = |count| vec![("components/loot.rhai".to_owned(), count)];
    let cases = [
        (SymbolKind::Type.named("bat"), "foes/moth", vec![], 0),
        (SymbolKind::World.named("cave"), "den", vec![], 0),
        (SymbolKind::Asset.named("assets/a.ttf"), "assets/fonts/b.ttf", vec![], 0),
        (SymbolKind::Tag.named("rich"), "wealthy", vec![], 0),
        (SymbolKind::Message.named("rob"), "steal", vec![], 0),
        (SymbolKind::Action.named("dig"), "mine", vec![], 0),
        (SymbolKind::Case("loot.rarity".into()).named("rare"), "epic", vec![], 0),
        // The comment, the key of a message's data and the template's text stay. The key is an uncertain use.
        (SymbolKind::Field("loot".into()).named("gold"), "coins", in_script(3), 1),
        (SymbolKind::Component.named("loot"), "purse", vec![("components/purse.rhai".to_owned(), 1)], 0),
    ];
    for (symbol, new, left, uncertain_uses) in cases {
        let mut bench = open(&FILES);
        let found = bench.edit(|draft| draft.rename(&symbol, new, false, UncertainUses::Keep));
        bench.assert_sound();
        assert_eq!((leftovers(&bench, &symbol.name), found.len()), (left, uncertain_uses), "{symbol}");
        assert!(!leftovers(&bench, "/* many */").is_empty());
        bench.project.go_to(0);
        assert!(bench.project.unsaved().is_empty(), "{symbol}");
    }
}

#[test]
fn a_saved_game_loads_after_a_rename() {
    use weft_engine::prelude::{Game, Start, Value};
    let mut bench = open(&FILES);
    let mut game = Game::new(&bench.project.model().program, &Start::default()).unwrap();
    let holder = game.world().find("game").unwrap();
    game.world_mut().set_field(holder, "loot", "gold", &Value::Int(42));
    for (symbol, new) in [
        (SymbolKind::Field("loot".into()).named("gold"), "coins"),
        (SymbolKind::Component.named("loot"), "purse"),
        (SymbolKind::World.named("cave"), "den"),
    ] {
        bench.edit(|draft| draft.rename(&symbol, new, true, UncertainUses::Keep));
    }
    let loaded =
        Game::load(&Engine::new(|_| {}).load(&bench.save_and_reopen().project.model().files), &game.save()).unwrap();
    assert_eq!((loaded.dump()["game"]["purse"]["coins"].as_i64(), loaded.stack()), (Some(42), vec![&"den".into()]));
}

#[test]
fn what_the_engine_owns_and_names_that_are_taken_are_refused() {
    let mut bench = open(&FILES);
    let cases = [
        (SymbolKind::Component.named("sprite"), "art"),
        (SymbolKind::Message.named("damage"), "harm"),
        (SymbolKind::Action.named("jump"), "hop"),
        (SymbolKind::Message.named("rob"), "touch"),
        (SymbolKind::Component.named("loot"), "if"),
        (SymbolKind::Type.named("bat"), "Boss"),
        (SymbolKind::Type.named("bat"), "../x"),
        (SymbolKind::Asset.named("assets/a.ttf"), "assets/a.png"),
    ];
    for (symbol, new) in cases {
        assert!(
            bench.project.edit("", |draft| draft.rename(&symbol, new, false, UncertainUses::Keep)).is_err(),
            "{symbol}"
        );
    }
}

#[test]
fn a_rename_replaces_no_file_and_captures_no_other_name() {
    let files = [
        ("components/bag.json", "{ fields: { size: { type: 'enum', values: ['big', 'small'] } } }"),
        ("components/ai/sack.rhai", "// no schema yet"),
        ("entities/a.json", "{}"),
        ("entities/twin.json", "{}"),
        ("entities/Twin.json", "{}"),
        ("assets/a.ttf", ""),
        ("addons/off/entities/b.json", "{}"),
        ("addons/off/worlds/Bonus.json", "{}"),
        ("addons/off/assets/b.ttf", ""),
        ("addons/off/components/pouch.json", "{}"),
        (
            "addons/off/components/bag.json",
            "{ fields: { size: { type: 'enum', values: ['big', 'huge'] }, mass: { type: 'int' } } }",
        ),
        ("addons/heir/components/purse.json", "{ extends: 'bag', fields: { coins: { type: 'int' } } }"),
        ("entities/odd.json", "{ components: { bag: { size: 'big', unknown: 1 } } }"),
    ];
    let mut bench = open(&files);
    let cases = [
        (SymbolKind::Component.named("bag"), "sack", "components/ai/sack.rhai"),
        (SymbolKind::Component.named("bag"), "pouch", "addons/off/components/pouch.json"),
        (SymbolKind::Type.named("a"), "b", "addons/off/entities/b.json"),
        (SymbolKind::Type.named("twin"), "Twin", "entities/Twin.json"),
        (SymbolKind::World.named("level"), "bonus", "addons/off/worlds/Bonus.json"),
        (SymbolKind::Asset.named("assets/a.ttf"), "assets/B.ttf", "addons/off/assets/b.ttf"),
        (SymbolKind::Case("bag.size".into()).named("big"), "Small", "`small` is taken"),
        (SymbolKind::Case("bag.size".into()).named("big"), "huge", "in an add-on that is off"),
        (SymbolKind::Field("bag".into()).named("size"), "mass", "in an add-on that is off"),
        (SymbolKind::Field("bag".into()).named("size"), "coins", "`purse` has a field `coins`"),
        (SymbolKind::Field("bag".into()).named("size"), "unknown", "has both"),
    ];
    for (symbol, new, cause) in cases {
        let refusal =
            bench.project.edit("", |draft| draft.rename(&symbol, new, true, UncertainUses::Keep)).unwrap_err();
        assert!(refusal.to_string().contains(cause), "{refusal}");
    }
}

#[test]
fn a_name_that_a_script_could_not_hold_is_refused() {
    let mut bench = open(&FILES);
    let cases = [
        (SymbolKind::Component.named("loot"), &["parent", "children", "type", "world_position", "switch"][..]),
        (SymbolKind::Field("loot".into()).named("gold"), &["print", "in", "this", "true"]),
        (SymbolKind::Tag.named("rich"), &["a\"b", "a\\n", "a`b", "${a}"]),
    ];
    for (symbol, names) in cases {
        for new in names {
            assert!(
                bench.project.edit("", |draft| draft.rename(&symbol, new, false, UncertainUses::Keep)).is_err(),
                "{new}"
            );
        }
    }
}

#[test]
fn a_file_that_calls_another_type_by_the_new_name_goes_on_meaning_that_one() {
    let world = ("worlds/level.json", "{ entities: [{ id: 'x', type: 'foe' }] }");
    let mut bench = open(&[("entities/bat.json", "{}"), ("entities/ogre.json", "{ was: ['foe'] }"), world]);
    bench.edit(|draft| draft.rename(&SymbolKind::Type.named("bat"), "foe", true, UncertainUses::Keep));
    assert_eq!(bench.project.model().spec(&super::placed("x")).unwrap().type_name.as_deref(), Some("ogre"));
}

#[test]
fn each_certain_shape_of_code_follows() {
    let schema = "{ fields: { mood: { type: 'enum', values: ['calm', 'old'] } } }";
    let cases = [
        (
            SymbolKind::Tag.named("old"),
            r#"nearest("old"); tagged(`old`); "old" in this.tile_tags(0, f(1)); this.tile_tags(0, 0).contains("old");"#,
        ),
        (SymbolKind::Tag.named("old"), "this.has_tag(NAME); tagged(global::NAME);"),
        (SymbolKind::Type.named("old"), r#"this.type == "old"; "old" != msg.other.type;"#),
        (SymbolKind::World.named("old"), r#"world_name() == "old"; switch world_name() { "old" => 1, _ => 2 }"#),
        (SymbolKind::Message.named("old"), "on_old(msg); this.on_old(msg);"),
        (
            SymbolKind::Case("c.mood".into()).named("old"),
            r#"switch this.c.mood { "calm" | "old" => 1 }; this.add("c", #{ mood: "old" });"#,
        ),
    ];
    for (symbol, code) in cases {
        let constant = if code.contains("NAME") { r#"const NAME = "old";"# } else { "" };
        let handler = if symbol.kind == SymbolKind::Message { "on_old" } else { "on_tick" };
        let script = format!("{constant} fn {handler}(msg) {{ {code} }}");
        let things = [("entities/old.json", "{ tags: ['old'] }"), ("worlds/old.json", "{}")];
        let mut bench = open(&[&things[..], &[("components/c.json", schema), ("components/c.rhai", &script)]].concat());
        let uncertain_uses = bench.edit(|draft| draft.rename(&symbol, "fresh", false, UncertainUses::Keep));
        assert_eq!((bench.text("components/c.rhai"), uncertain_uses.len()), (script.replace("old", "fresh"), 0));
    }
}

#[test]
fn a_constant_that_names_two_things_and_a_name_that_is_put_together_are_uncertain() {
    let script = r#"const BAT = "bat1"; fn on_tick(msg) { tagged(BAT); create(BAT, vec2(0, 0)); create("bat" + 1, vec2(0, 0)); create(`bat${1}`, vec2(0, 0)); }"#;
    let mut bench = open(&[("entities/bat1.json", "{}"), ("components/c.json", "{}"), ("components/c.rhai", script)]);
    let uncertain_uses =
        bench.edit(|draft| draft.rename(&SymbolKind::Type.named("bat1"), "moth", true, UncertainUses::Keep));
    assert_eq!((bench.text("components/c.rhai").as_str(), uncertain_uses.len()), (script, 3));
}

#[test]
fn keys_of_tables_and_free_text_are_uncertain_and_the_path_of_an_asset_follows_anywhere() {
    let script = r#"fn on_poke(msg) { #{ bat: 1 }[this.type]; Fn("on_poke"); }"#;
    let rules = "rules: { list: [{ on: 'start', do: [{ kind: 'send', message: 'poke', data: { what: 'bat', with: ['assets/a.wav'] } }] }] }";
    let mut bench = open(&[
        ("assets/a.wav", ""),
        ("components/c.json", "{ fields: { kind: { type: 'text' } } }"),
        ("components/c.rhai", script),
        (
            "entities/bat.json",
            &format!("{{ name: 'bat', components: {{ c: {{ kind: 'bat' }}, text: {{ text: 'bat' }}, {rules} }} }}"),
        ),
    ]);
    let mut uncertain_uses =
        |symbol, new| bench.edit(|draft| draft.rename(&symbol, new, false, UncertainUses::Keep)).len();
    let renames = [
        (SymbolKind::Type.named("bat"), "moth"),
        (SymbolKind::Message.named("poke"), "prod"),
        (SymbolKind::Asset.named("assets/a.wav"), "assets/b.wav"),
    ];
    assert_eq!(renames.map(|(symbol, new)| uncertain_uses(symbol, new)), [3, 1, 0]);
    assert_eq!(leftovers(&bench, "a.wav"), []);
}

#[test]
fn uses_in_an_addon_that_is_off_and_in_the_settings_of_systems_follow() {
    let nest = "{ fields: { of: { type: 'type', default: 'bat' }, near: { type: 'text', hint: 'tag' }, to: { type: 'entity' } } }";
    let mut bench = open(&[
        ("game.json", "{ start: 'level', systems: { seats: { zone_tag: 'room' } } }"),
        ("entities/bat.json", "{ tags: ['room'] }"),
        ("worlds/level.json", "{ entities: [{ id: 'gate', components: { nest: { of: 'bat' } } }] }"),
        ("addons/off/entities/bat.json", "{}"),
        ("addons/off/components/nest.json", nest),
        ("addons/off/components/nest.rhai", r#"fn on_tick(msg) { this.nest.of = "bat"; this.nest.near = "room"; }"#),
        (
            "addons/off/worlds/level.json",
            "{ entities: [{ id: 'egg', components: { nest: { of: 'bat', near: 'room', to: 'gate' } } }] }",
        ),
    ]);
    bench.edit(|draft| draft.rename(&SymbolKind::Tag.named("room"), "hall", false, UncertainUses::Keep));
    assert!(IdChange::new(bench.project.model(), None, "gate", "egg").is_err());
    bench.edit(|draft| draft.change_id(&IdChange::new(&draft.model, None, "gate", "door")?, UncertainUses::Keep));
    bench.edit(|draft| draft.rename(&SymbolKind::Type.named("bat"), "moth", true, UncertainUses::Keep));
    assert_eq!(["room", "gate"].map(|word| leftovers(&bench, word)), [[], []]);
    // All that is left is the `was`, and it stands in the project's own file.
    assert_eq!(leftovers(&bench, "bat"), [("entities/moth.json".to_owned(), 1)]);
}

#[test]
fn a_renamed_component_keeps_its_turn_among_those_of_equal_priority() {
    use weft_engine::prelude::{Game, Start};
    let mut bench = open(&[
        ("worlds/level.json", "{ entities: [{ id: 'x', components: { first: {}, second: {} } }] }"),
        ("components/first.json", "{}"),
        ("components/first.rhai", "fn on_start(msg) { log(1); }"),
        ("components/second.json", "{}"),
        ("components/second.rhai", "fn on_start(msg) { log(2); }"),
    ]);
    bench.edit(|draft| draft.rename(&SymbolKind::Component.named("first"), "third", true, UncertainUses::Keep));
    let mut game = Game::new(&bench.project.model().program, &Start::default()).unwrap();
    game.step();
    assert_eq!(game.take_outbox().log, ["1", "2"]);
}

#[test]
fn a_renamed_playtest_stays_in_its_addon_and_may_keep_its_name() {
    let (old, text) = ("addons/wings/playtests/glide.json", "{ ticks: 3 }");
    for name in ["glide", "far/soar"] {
        let mut bench = open(&[("game.json", "{ start: 'level', addons: ['wings'] }"), (old, text)]);
        let file = bench.project.model().playtests()["glide"].clone();
        bench.edit(|draft| draft.move_playtest(&file, Some(name)));
        assert_eq!(bench.text(&format!("addons/wings/playtests/{name}.json")), text);
        assert_eq!(bench.project.model().playtests().len(), 1);
    }
}

#[test]
fn deleting_a_field_takes_it_off_every_entity() {
    let mut bench = open(&FILES);
    bench.edit(|draft| draft.delete_symbol(&SymbolKind::Field("loot".into()).named("drops")));
    assert_eq!(leftovers(&bench, "drops"), []);
    bench.assert_sound();
}

#[test]
fn a_rename_reaches_used_shared_scripts_and_types_values_and_lists_the_cells_of_tables() {
    let script =
        r#"fn on_start(msg) { u::make(); data("foes"); entity_type("bat").c.gold; for e in this.children { e.c; } }"#;
    let shared = r#"fn make() { let made = create("bat", vec2(0, 0)); made.c.gold = 1; }"#;
    let mut bench = open(&[
        ("entities/bat.json", "{ components: { c: {} } }"),
        ("components/c.json", "{ fields: { gold: { type: 'int' } } }"),
        ("components/c.rhai", script),
        ("scripts/u.rhai", shared),
        ("scripts/unused.rhai", shared),
        ("data/foes.csv", "type,note\nbat,a bat\n"),
    ]);
    let renames = [
        (SymbolKind::Type.named("bat"), "moth"),
        (SymbolKind::Field("c".into()).named("gold"), "coins"),
        (SymbolKind::Component.named("c"), "purse"),
    ];
    let uncertain_uses =
        renames.map(|(symbol, new)| bench.edit(|draft| draft.rename(&symbol, new, false, UncertainUses::Rename)).len());
    assert_eq!(uncertain_uses, [1, 0, 0]);
    let renamed =
        |text: &str| text.replace("bat", "moth").replace(".c.gold", ".purse.coins").replace("e.c;", "e.purse;");
    let paths = ["components/purse.rhai", "scripts/u.rhai", "scripts/unused.rhai", "data/foes.csv"];
    let expected = [renamed(script), renamed(shared), shared.into(), "type,note\nmoth,a bat\n".into()];
    assert_eq!(paths.map(|path| bench.text(path)), expected);
}

#[test]
fn a_script_that_does_not_parse_stops_the_rename_of_a_name_that_it_holds() {
    let script = r#"fn on_start(msg) { create("bat", vec2(0, 0)); let }"#;
    let types = [("entities/bat.json", "{}"), ("entities/fox.json", "{}")];
    let mut bench = open(&[&types[..], &[("components/c.json", "{}"), ("components/c.rhai", script)]].concat());
    let mut rename = |old| {
        bench.project.edit("", |draft| draft.rename(&SymbolKind::Type.named(old), "moth", true, UncertainUses::Keep))
    };
    assert!(rename("bat").unwrap_err().to_string().contains("mend it first. components/c.rhai:1:"));
    assert!(rename("fox").is_ok());
}

#[test]
fn the_name_that_a_plugins_function_takes_follows() {
    use weft_engine::prelude::Files;
    use weft_engine::script::{AddScriptFunctions, NamedKind, ValueKind};
    let engine = Engine::new(|registry| {
        let params = [("type", ValueKind::Named(NamedKind::Type))];
        registry.script_functions(|table| {
            table.function("summon", &params, ValueKind::Unit, "Summons.", |_, _| Ok(()));
        });
    });
    let script = ("components/c.rhai", r#"fn on_start(msg) { summon("bat"); }"#);
    let model =
        Model::new(&engine, Files::from_iter([("entities/bat.json", "{}"), ("components/c.json", "{}"), script]));
    let uses = model.uses(&SymbolKind::Type.named("bat"));
    assert_eq!(Vec::from_iter(uses.iter().map(|found| (found.location.column, found.is_certain))), [(28, true)]);
}
