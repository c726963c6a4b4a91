//! What an update adds is there, travellers outlive their worlds, and whatever is dropped is named.

use weft_engine::prelude::*;

use super::{on, reloaded, updated, warnings, world};
use crate::support::Play;

const LEVEL: &str = "worlds/level.json";
const COUNTER: [(&str, &str); 2] =
    [("components/counter.json", "{}"), ("components/counter.rhai", "fn on_start(msg) { log(this.id); }")];

fn hero_type(children: &str) -> String {
    let rules = [
        on("up", "{ kind: 'goto', world: 'cave' }, { kind: 'add', field: 'health.current' }"),
        on("down", "{ kind: 'restart' }"),
        on("fire", "{ kind: 'spawn', type: 'pet' }"),
    ];
    format!(
        "{{ components: {{ transform: {{}}, traveller: {{}}, health: {{}}, counter: {{}}, rules: {{ list: [{}] }} }}, children: {{ {children} }} }}",
        rules.join(", ")
    )
}

const HERO: &str = "{ id: 'hero', type: 'hero', tags: ['first'], components: { health: { current: 3, max: 9 } }, children: { cape: null, ring: { tags: ['ring'] } } }";
const CHILDREN: &str =
    "cape: {}, hat: { components: { rules: { list: [{ on: 'start', do: [{ kind: 'despawn' }] }] } } }";

fn in_the_cave() -> Play {
    let (hero, cave) =
        (hero_type(CHILDREN), world("{ id: 'hero', type: 'hero' }, { id: 'bat', components: { counter: {} } }"));
    let more = [
        ("entities/hero.json", &hero[..]),
        ("entities/pet.json", "{}"),
        ("worlds/cave.json", &cave),
        COUNTER[0],
        COUNTER[1],
    ];
    let mut play = Play::with_more(HERO, &more);
    play.tap("up").tap("fire").log();
    play
}

#[test]
fn what_an_update_adds_is_there_and_alone_gets_start() {
    let new = "new: { components: { counter: {} } }";
    let update = [
        ("entities/hero.json", &hero_type(&format!("{CHILDREN}, {new}"))[..]),
        ("entities/pet.json", &format!("{{ children: {{ {new} }} }}")),
        ("game.json", &format!("{{ start: 'level', children: {{ {new} }} }}")),
        (
            "worlds/cave.json",
            &world(
                "{ id: 'imp', components: { counter: {} } }, { id: 'hero', type: 'hero' }, { id: 'bat', components: { counter: {} } }",
            ),
        ),
    ];
    let mut after = updated(&in_the_cave(), &update);
    let mut started = reloaded(&after).run(1).log();
    started.sort();
    assert_eq!(started, ["game/new", "hero/new", "imp", "~1/new"]);
    assert!(!after.run(1).has("hero/hat") && !after.has("hero/cape"));
    after.log();
    assert_eq!(updated(&after, &[("worlds/more.json", "{}")]).run(1).log(), [""; 0]);
    assert!(after.tap("down").log().contains(&"hero/new".into()), "a restart brings the hero back as he came");
}

#[test]
fn a_traveller_outlives_the_world_that_he_came_from_with_all_that_it_said_of_him() {
    let intro = world(HERO);
    let updates: [&[(&str, &str)]; 5] = [
        &[(LEVEL, "{}")],
        &[(LEVEL, ""), ("game.json", "{ start: 'cave' }")],
        &[(LEVEL, "{}"), ("worlds/intro.json", &intro), ("game.json", "{ start: 'intro' }")],
        &[(LEVEL, &world("{ id: 'hero' }"))],
        &[(LEVEL, "{}"), ("worlds/cave.json", "{}")],
    ];
    for update in updates {
        let once = updated(&in_the_cave(), update);
        for mut after in [reloaded(&once), updated(&once, &[("worlds/more.json", "{}")]), once] {
            for _ in 0..2 {
                assert_eq!(
                    [after.number("hero.health.current"), after.number("hero.health.max")],
                    [4.0, 9.0],
                    "{update:?}"
                );
                assert_eq!([after.count("first"), after.count("ring")], [1, 1], "{update:?}");
                assert!(!after.has("hero/cape") && !after.has("hero/hat"), "{update:?}");
                assert_eq!(warnings(&mut after), [""; 0]);
                after.tap("down");
            }
        }
    }
}

#[test]
fn a_travellers_id_that_was_changed_by_hand_makes_no_second_hero() {
    let update = [
        (LEVEL, &world(&HERO.replace("id: 'hero'", "id: 'ada'"))[..]),
        ("worlds/cave.json", &world("{ id: 'ada', type: 'hero' }")),
    ];
    let mut after = updated(&in_the_cave(), &update);
    assert_eq!((after.number("ada.health.current"), after.has("hero")), (4.0, false));
    assert!(warnings(&mut after).iter().any(|warning| warning.contains("goes on as `ada`")));
}

#[test]
fn a_traveller_is_set_down_when_an_update_removes_his_parent() {
    let room = "{ id: 'room', components: { transform: { position: [50, 0] } } }, { id: 'hero', type: 'hero', parent: 'room' }";
    let mut play = Play::with_more(
        HERO,
        &[
            ("entities/hero.json", &hero_type("")),
            ("entities/pet.json", "{}"),
            ("worlds/cave.json", &world(room)),
            COUNTER[0],
            COUNTER[1],
        ],
    );
    updated(play.tap("up"), &[("worlds/cave.json", "{}")]).assert_at("hero", [50.0, 0.0]);
}

#[test]
fn each_loss_is_named_and_the_rest_is_kept() {
    let bag = |gold: &str, items: &str| {
        format!(
            "{{ fields: {{ {gold}, items: {{ type: 'list', of: {{ type: 'enum', values: [{items}] }} }}, home: {{ type: 'world' }}, pal: {{ type: 'entity' }} }} }}"
        )
    };
    let script = r#"fn on_start(msg) { this.bag.gold = 77; this.bag.items = ["sword", "axe"]; this.bag.home = "inn"; this.bag.pal = entity("cat");
        create("pet", vec2(0, 0)); after(9, "ring"); }"#;
    let (gold, items, level) =
        ("gold: { type: 'int' }", "'stick', 'sword', 'axe'", "{ id: 'cat' }, { id: 'hero', components: { bag: {} } }");
    let files = [
        ("components/bag.json", &bag(gold, items)[..]),
        ("components/bag.rhai", script),
        ("entities/pet.json", "{}"),
        ("worlds/inn.json", "{}"),
    ];
    let mut play = Play::with_more(level, &files);
    let cases = [
        (
            "components/bag.json",
            bag("coins: { type: 'int' }", items),
            "the field `bag.gold` no longer exists, so its value is dropped: `hero` in `level`",
        ),
        (
            "components/bag.json",
            bag("gold: { type: 'int', max: 50 }", items),
            "`bag.gold` can no longer be 77, so it is 50",
        ),
        ("components/bag.json", bag(gold, "'stick', 'axe'"), "`bag.items` can no longer hold `sword`"),
        ("entities/pet.json", String::new(), "the type `pet` no longer exists"),
        ("worlds/inn.json", String::new(), "the world `inn` no longer exists, so it is dropped from `bag.home`"),
        (LEVEL, world("{ id: 'hero', components: { bag: {} } }"), "`bag.pal` links to `cat`"),
        (LEVEL, world("{ id: 'cat' }, { id: 'hero' }"), "an update has taken `bag` away"),
        (LEVEL, world("{ id: 'cat' }"), "the message `ring` is dropped"),
    ];
    play.run(1);
    for (path, text, named) in &cases {
        let warnings = warnings(&mut updated(&play, &[(path, text)]));
        assert!(warnings.iter().any(|warning| warning.contains(named)) && warnings.len() <= 2, "{named}: {warnings:?}");
    }
    assert_eq!(updated(&play, &[(cases[2].0, &cases[2].1)]).text("hero.bag.items"), r#"["axe"]"#);
}

#[test]
fn a_thousand_lost_entities_are_all_named() {
    let spinners =
        Vec::from_iter((0..1000).map(|index| format!("{{ id: 's{index}', components: {{ motion: {{ spin: 9 }} }} }}")));
    let warnings = warnings(&mut updated(Play::world(&spinners.join(", ")).run(1), &[(LEVEL, "{}")]));
    assert_eq!((warnings.len(), warnings[0].matches("in `level`").count()), (1, 1000));
}

#[test]
fn an_update_reaches_the_members_of_a_record_that_play_left_alone() {
    let stats = |speed| {
        format!(
            "{{ fields: {{ base: {{ type: 'record', fields: {{ level: {{ type: 'int' }}, speed: {{ type: 'int', default: {speed} }} }} }} }} }}"
        )
    };
    let hero = "{ id: 'a', components: { stats: {}, rules: { list: [{ on: 'start', do: [{ kind: 'set', field: 'stats.base.level', value: 4 }] }] } } }";
    let mut play = Play::with_more(hero, &[("components/stats.json", &stats(1))]);
    assert_eq!(
        updated(play.run(1), &[("components/stats.json", &stats(2))]).text("a.stats.base"),
        r#"{"level":4,"speed":2}"#
    );
}

#[test]
fn after_an_update_old_touches_are_not_told_again_and_new_ones_are() {
    let zone = |id, x| {
        format!(
            "{{ id: '{id}', components: {{ transform: {{ position: [{x}, 0] }}, collider: {{ sensor: true }}, feeler: {{}} }} }}"
        )
    };
    let level = format!(
        "{{ id: 'hero', components: {{ motion: {{ velocity: [60, 0] }}, collider: {{}} }} }}, {}, {}",
        zone("behind", -20),
        zone("ahead", 37)
    );
    let script = r#"fn on_touch(msg) { log("touch " + this.id); } fn on_untouch(msg) { log("untouch " + this.id); }"#;
    let play = Play::with_more(&level, &[("components/feeler.json", "{}"), ("components/feeler.rhai", script)]);
    for ticks in 1..16 {
        let mut straight = play.clone();
        straight.run(ticks).log();
        let mut after = updated(&straight, &[("worlds/more.json", "{}")]);
        assert_eq!(after.run(20).log(), straight.run(20).log(), "saved after {ticks} ticks");
    }
}

#[test]
fn children_keep_their_order() {
    let script = r#"fn on_start(msg) { let first = create("item", vec2(0, 0)); create("item", vec2(0, 0), #{}, this); first.set_parent(this); }"#;
    let files = [("components/pack.json", "{}"), ("components/pack.rhai", script), ("entities/item.json", "{}")];
    let after =
        updated(Play::with_more("{ id: 'a', components: { pack: {} } }", &files).run(1), &[("worlds/more.json", "{}")]);
    let world = after.game().world();
    assert_eq!(
        Vec::from_iter(world.children(world.find("a").unwrap()).iter().flat_map(|child| world.id(*child))),
        ["~2", "~1"]
    );
}

#[test]
fn a_lost_overlay_leaves_the_level_with_the_latest_game_and_an_overlay_alone_is_refused() {
    let level = "{ components: { rules: { list: [{ on: 'start', do: [{ kind: 'push', world: 'shop' }] }] } } }";
    let shop = "{ transparent: true, entities: [{ components: { rules: { list: [{ on: 'start', do: [{ kind: 'add', field: 'game.health.max' }] }] } } }] }";
    let mut play = Play::with_more(
        level,
        &[("game.json", "{ start: 'level', components: { health: { max: 5 } } }"), ("worlds/shop.json", shop)],
    );
    let mut after = updated(play.run(2), &[("worlds/shop.json", ""), (LEVEL, &world(&level.replace("shop", "level")))]);
    assert_eq!((after.number("game.health.max"), after.game().stack().len()), (6.0, 1));
    assert!(warnings(&mut after)[0].contains("the world `shop` no longer exists"));
    let program =
        Engine::new(|_| {}).load(&Files::from_iter([("game.json", "{ start: 'shop' }"), ("worlds/shop.json", shop)]));
    assert!(matches!(Game::load(&program, &play.game().save()), Err(LoadError::WorldGone(name)) if name == "level"));
}

/// A level whose chest remembers a record and two links, with these `others` beside it.
fn level_with_chest(base: &str, others: &str) -> String {
    let open = on("fire", "{ kind: 'add', field: 'chest.base.level' }, { kind: 'goto', world: 'cave' }");
    let persist = "{ fields: ['chest.base', 'chest.key', 'chest.others'] }";
    world(&format!(
        "{{ id: 'chest', components: {{ chest: {{ base: {base} }}, persist: {persist}, rules: {{ list: [{open}] }} }} }}, {others}"
    ))
}

fn chest_schema(members: &str) -> String {
    format!(
        "{{ fields: {{ key: {{ type: 'entity' }}, others: {{ type: 'list', of: {{ type: 'entity' }} }},
            base: {{ type: 'record', fields: {{ level: {{ type: 'int' }}, speed: {{ type: 'int' }}, {members} }} }} }} }}"
    )
}

fn away_from_the_chest() -> Play {
    let back = on("up", "{ kind: 'goto', world: 'level' }");
    let script = "fn on_pressed(msg) { this.chest.key = entity(\"key\"); this.chest.others = [entity(\"game\"), create(\"pet\", vec2(0, 0))]; }";
    let more = [
        (LEVEL, &level_with_chest("{ speed: 1 }", "{ id: 'key' }")[..]),
        ("worlds/cave.json", &world(&format!("{{ components: {{ rules: {{ list: [{back}] }} }} }}"))),
        ("components/chest.json", &chest_schema("")),
        ("components/chest.rhai", script),
        ("entities/pet.json", "{}"),
    ];
    let mut play = Play::with_more("", &more);
    play.tap("fire");
    assert_eq!(play.game().stack(), ["cave"]);
    assert_eq!(warnings(&mut play), [""; 0]);
    play
}

#[test]
fn a_record_that_another_world_remembers_counts_by_member() {
    let mut play = away_from_the_chest();
    super::assert_goes_on_alike(&mut play, 2);
    let update = [
        (LEVEL, &level_with_chest("{ speed: 5, reach: 7 }", "{ id: 'key' }")[..]),
        ("components/chest.json", &chest_schema("reach: { type: 'int' }")),
    ];
    let mut after = updated(&play, &update);
    assert_eq!(warnings(&mut after), [""; 0]);
    let later = updated(&after, &[(LEVEL, &level_with_chest("{ speed: 6, reach: 8 }", "{ id: 'key' }"))]);
    for (mut play, expected) in [(after, [1, 5, 7]), (later, [1, 6, 8])] {
        let world = play.tap("up").game().world();
        let base = world.field(world.find("chest").unwrap(), "chest", "base").unwrap();
        assert_eq!(
            ["level", "speed", "reach"].map(|member| base.get(member).unwrap().clone()),
            expected.map(Value::Int)
        );
    }
}

#[test]
fn a_remembered_link_to_an_entity_that_an_update_deletes_is_named() {
    let mut after = updated(&away_from_the_chest(), &[(LEVEL, &level_with_chest("{ speed: 1 }", ""))]);
    let told = warnings(&mut after);
    assert!(
        matches!(&told[..], [only] if only.contains("`chest.key` links to `key`, which no longer exists")),
        "{told:?}"
    );
}

#[test]
fn a_save_in_a_deleted_world_goes_on_in_the_one_that_has_its_name_as_was() {
    let update = [("worlds/cave.json", ""), (LEVEL, &format!("{{ was: ['cave'], entities: [{HERO}] }}")[..])];
    let (before, after) = (in_the_cave(), updated(&in_the_cave(), &update));
    let health =
        |play: &Play| play.game().world().field(play.game().world().find("hero").unwrap(), "health", "current");
    assert_eq!(after.game().stack(), ["level"]);
    assert_eq!(health(&after), health(&before));
}
