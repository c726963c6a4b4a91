//! Every use follows a rename.

use weft_engine::prelude::Engine;

use super::{Bench, open};
use crate::document::{Kind, Vocabulary};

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
        (Kind::Type.named("bat"), "foes/moth", vec![], 0),
        (Kind::World.named("cave"), "den", vec![], 0),
        (Kind::Asset.named("assets/a.ttf"), "assets/fonts/b.ttf", vec![], 0),
        (Kind::Tag.named("rich"), "wealthy", vec![], 0),
        (Kind::Message.named("rob"), "steal", vec![], 0),
        (Kind::Action.named("dig"), "mine", vec![], 0),
        (Kind::Case("loot.rarity".into()).named("rare"), "epic", vec![], 0),
        // The comment, the key of a message's data and the template's text stay; the key is a doubt.
        (Kind::Field("loot".into()).named("gold"), "coins", in_script(3), 1),
        (Kind::Component.named("loot"), "purse", vec![("components/purse.rhai".to_owned(), 1)], 0),
    ];
    for (symbol, new, left, doubts) in cases {
        let mut bench = open(&FILES);
        let found = bench.edit(|draft| draft.rename(&symbol, new, false));
        bench.assert_sound();
        assert_eq!((leftovers(&bench, &symbol.name), found.len()), (left, doubts), "{symbol}");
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
        (Kind::Field("loot".into()).named("gold"), "coins"),
        (Kind::Component.named("loot"), "purse"),
        (Kind::World.named("cave"), "den"),
    ] {
        bench.edit(|draft| draft.rename(&symbol, new, true));
    }
    let loaded =
        Game::load(&Engine::new(|_| {}).load(&bench.save_and_reopen().project.model().files), &game.save()).unwrap();
    assert_eq!((loaded.dump()["game"]["purse"]["coins"].as_i64(), loaded.stack()), (Some(42), vec![&"den".into()]));
}

#[test]
fn what_the_engine_owns_and_names_that_are_taken_are_refused() {
    let mut bench = open(&FILES);
    let cases = [
        (Kind::Component.named("sprite"), "art"),
        (Kind::Message.named("damage"), "harm"),
        (Kind::Action.named("jump"), "hop"),
        (Kind::Message.named("rob"), "touch"),
        (Kind::Component.named("loot"), "if"),
        (Kind::Type.named("bat"), "Boss"),
        (Kind::Type.named("bat"), "../x"),
        (Kind::Asset.named("assets/a.ttf"), "assets/a.png"),
    ];
    for (symbol, new) in cases {
        assert!(bench.project.edit("", |draft| draft.rename(&symbol, new, false)).is_err(), "{symbol}");
    }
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
    bench.edit(|draft| draft.delete_symbol(&Kind::Field("loot".into()).named("drops")));
    assert_eq!(leftovers(&bench, "drops"), []);
    bench.assert_sound();
}

#[test]
fn a_message_that_nobody_handles_is_a_warning() {
    let bench = open(&[(
        "worlds/level.json",
        "{ entities: [{ id: 'a', components: {\n  timer: { message: 'rign' }, trigger: { message: 'damage' }, rules: { list: [{ on: 'ring' }] } } }] }",
    )]);
    let mut vocabulary = Vocabulary::default();
    vocabulary.update(bench.project.model());
    let problems: Vec<_> = vocabulary.problems.iter().map(ToString::to_string).collect();
    assert_eq!(problems, ["worlds/level.json:2:21: warning: nobody handles the message `rign`; did you mean `ring`?"]);
}
