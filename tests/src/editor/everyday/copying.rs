//! Duplicating and copying types, worlds and components, also between projects.

use std::collections::BTreeMap;

use serde_json::json;

use crate::support::{EditorWindow, Folder, repository, run};

const LOOT_SCRIPT: &str = r#"fn on_died(msg) {
    game.purse.total += prices::double(this.loot.gold) + data("drops")[0].count;
    if pressed("grab") { create("bat", vec2(0, 0)); }
}"#;
const CAVE: [(&str, &str); 11] = [
    ("game.json", "{ start: 'level', actions: { grab: ['G'], unused: ['U'] }, components: { purse: { total: 5 } } }"),
    ("components/purse.json", "{ fields: { total: { type: 'int' } } }"),
    ("components/foes/loot.json", "{ was: ['booty'], fields: { coins: { type: 'int', was: ['gold'] } } }"),
    ("components/foes/loot.rhai", LOOT_SCRIPT),
    ("scripts/prices.rhai", "fn double(price) { price * 2 }"),
    ("data/drops.csv", "count\n1\n"),
    ("assets/bat.sheet.json", "{ image: 'assets/bat.png' }"),
    ("entities/enemy.json", "{ components: { booty: { gold: 2 } } }"),
    ("entities/wing.json", "{ components: { transform: {} } }"),
    (
        "entities/bat.json",
        "// Flies.\n{ was: ['moth'], extends: 'enemy', components: { sprite: { image: 'assets/bat.sheet.json' }, spawner: { type: 'bat' } }, children: { left: { type: 'wing' } } }",
    ),
    (
        "worlds/level.json",
        "{ map: { name: 'm', position: [0, 0] }, entities: [{ id: 'a', type: 'moth' }, { id: 'd', components: { door: { world: 'level', at: 'a' } } }] }",
    ),
];

fn picture(name: &str) -> Vec<u8> {
    std::fs::read(repository().join("content/assets/ui").join(name)).unwrap()
}

fn cave() -> EditorWindow {
    let folder = Folder::new(&CAVE);
    folder.write("assets/bat.png", picture("button.png"));
    EditorWindow::on(folder)
}

/// Saves, and reads all files.
fn saved_files(window: &mut EditorWindow) -> BTreeMap<String, Vec<u8>> {
    let root = window.key("Ctrl+S").folder.path();
    let entries = walkdir::WalkDir::new(root).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let read = |entry: walkdir::DirEntry| {
        let path = entry.path().strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/");
        (path, std::fs::read(entry.path()).unwrap())
    };
    entries.map(read).filter(|(path, _)| !path.starts_with('.')).collect()
}

fn added(window: &mut EditorWindow, before: &BTreeMap<String, Vec<u8>>) -> Vec<String> {
    saved_files(window).into_keys().filter(|path| !before.contains_key(path)).collect()
}

#[track_caller]
fn assert_no_errors(window: &mut EditorWindow) {
    let (code, output, errors) = run("weft", &["check", &window.key("Ctrl+S").folder.file("")]);
    assert_eq!(code, 0, "{output}{errors}");
}

#[test]
fn a_duplicate_has_a_free_name_no_former_names_and_refers_to_itself() {
    let mut window = cave();
    let before = saved_files(&mut window);
    window.click("ListItem:bat").key("Ctrl+D Ctrl+D");
    assert_eq!(window.saved("entities/bat_2.json", "/components/spawner/type"), "bat_2");
    assert_eq!(window.saved("entities/bat_3.json", "/was"), json!(null));
    assert!(window.folder.read("entities/bat_3.json").starts_with("// Flies."));

    window.command("loot").key("Ctrl+D");
    assert_eq!(window.saved("components/foes/loot_2.json", ""), json!({ "fields": { "coins": { "type": "int" } } }));
    assert_eq!(window.folder.read("components/foes/loot_2.rhai"), LOOT_SCRIPT.replace("loot.gold", "loot_2.coins"));

    window.click("\u{e0e8}  level").key("Ctrl+D");
    assert_eq!(window.saved("worlds/level_2.json", "/entities/1/components/door/world"), "level_2");
    assert_eq!(window.saved("worlds/level_2.json", "/map"), json!(null));
    assert!(window.shows("Viewport of level_2"));
    assert_no_errors(&mut window);
    assert_eq!(saved_files(window.key("Ctrl+Z Ctrl+Z Ctrl+Z Ctrl+Z")), before);
}

#[test]
fn the_menus_duplicate_too_and_a_click_that_selects_nothing_does_not_mean_the_world() {
    let mut window = cave();
    let before = saved_files(&mut window);
    window.click_world([600.0, 20.0]).key("Ctrl+D");
    window.right_click("ListItem:wing").click("Duplicate type");
    window.command("patrol").key("Ctrl+D");
    window.right_click("\u{e0e8}  level").click("Copy world").key("Ctrl+V").command("Duplicate this world");
    let copies = ["components/patrol_2.json", "components/patrol_2.rhai", "entities/wing_2.json"];
    assert_eq!(added(&mut window, &before), [&copies[..], &["worlds/level_2.json", "worlds/level_3.json"]].concat());
    assert!(!window.folder.read(copies[1]).contains("this.patrol."));
    window.command("purse").click("Duplicate or copy component purse").click("Duplicate component");
    assert!(!window.saved("components/purse_2.json", "/fields/total").is_null());
    assert!(window.command("collider").key("Ctrl+C").shows("is built into Weft"));
    assert_no_errors(&mut window);
}

#[test]
fn a_world_is_duplicated_from_the_map() {
    let mut window = cave();
    window.command("Show the map").right_click("Map of worlds").click("Duplicate world");
    assert_eq!(window.saved("worlds/level_2.json", "/entities/0/id"), "a");
}

#[test]
fn a_type_brings_all_that_it_needs_into_another_project_in_one_step() {
    let text = cave().click("ListItem:bat").copy();
    let mut other = EditorWindow::open(&[]);
    let before = saved_files(&mut other);
    assert!(other.paste(&text).shows("The picture assets/bat.png came along") && other.shows("The input action grab"));
    let expected = CAVE[1..10].iter().map(|(path, _)| *path).chain(["assets/bat.png"]);
    assert_eq!(added(other.key("Enter"), &before), Vec::from_iter(std::collections::BTreeSet::from_iter(expected)));
    assert_eq!(other.saved("entities/enemy.json", "/components"), json!({ "loot": { "coins": 2 } }));
    assert_eq!(other.saved("game.json", "/actions"), json!({ "grab": ["G"] }));
    assert_eq!(other.saved("game.json", "/components"), json!({ "purse": { "total": 5 } }));
    assert_no_errors(&mut other);

    let after = saved_files(&mut other);
    assert!(other.paste(&text).shows("This project has type bat already"));
    assert_eq!(saved_files(&mut other), after);
    assert_eq!(saved_files(other.key("Ctrl+Z")), before);
}

#[test]
fn a_sequence_comes_along_with_the_components_that_it_names_and_follows_their_new_names() {
    const OPEN: &str = "assets/open.sequence.json";
    let mut source = EditorWindow::on(Folder::new(&[
        ("worlds/level.json", "{}"),
        ("components/glint.json", "{ fields: { level: { type: 'float' } } }"),
        (OPEN, "{ tracks: [{ id: 't', target: 'hero', field: 'glint.level', keys: [{ time: 1, value: 2 }] }] }"),
        ("entities/chest.json", "{ components: { sequencer: { sequence: 'assets/open.sequence.json' } } }"),
    ]));
    let text = source.click("ListItem:chest").copy();
    let mut other = EditorWindow::on(Folder::new(&[("worlds/level.json", "{}"), ("components/glint.json", "{}")]));
    other.paste(&text).key("Enter");
    assert_eq!(other.saved(OPEN, "/tracks/0/field"), "glint_2.level");
    assert_no_errors(&mut other);
}

#[test]
fn what_differs_takes_a_new_name_once_and_the_references_follow() {
    let text = cave().click("TreeItem:a").copy();
    let folder = Folder::new(&[
        ("worlds/level.json", "{ entities: [] }"),
        ("entities/wing.json", "// The same, in another layout.\n{\"components\":{\"transform\":{}}}"),
        ("entities/Enemy.json", "{}"),
        ("components/loot.json", "{}"),
        ("scripts/prices.rhai", "fn half(price) { price / 2 }"),
        ("data/drops.json", "[]"),
        CAVE[6],
    ]);
    folder.write("assets/bat.png", picture("heart.png"));
    let mut other = EditorWindow::on(folder);
    let mut before = saved_files(&mut other);
    assert!(
        other.paste(&text).shows("The component loot came as loot_2") && other.shows("The type wing was here already")
    );
    let after = saved_files(other.key("Enter"));
    before.retain(|path, _| path != "game.json" && path != "worlds/level.json");
    assert!(before.iter().all(|(path, bytes)| after[path] == *bytes));
    assert_eq!(other.saved("entities/bat.json", "/extends"), "enemy_2");
    assert_eq!(other.saved("entities/bat.json", "/components/sprite/image"), "assets/bat_2.sheet.json");
    assert_eq!(other.saved("assets/bat_2.sheet.json", "/image"), "assets/bat_2.png");
    assert!(
        other
            .folder
            .read("components/foes/loot_2.rhai")
            .contains(r#"prices_2::double(this.loot_2.coins) + data("drops_2")"#)
    );
    assert_no_errors(&mut other);

    assert_eq!(added(other.paste(&text), &after), [""; 0]);
    let entities = other.saved("worlds/level.json", "/entities");
    assert_eq!(Vec::from_iter(entities.as_array().unwrap().iter().map(|entity| &entity["type"])), ["bat", "bat"]);
}

#[test]
fn parts_that_name_each_other_are_renamed_together_and_found_again() {
    let pair = |speed: i32| {
        let script = format!("fn on_start() {{ create(\"egg\", vec2(0, 0)); this.hen.speed = {speed}; }}");
        EditorWindow::open(&[
            ("components/hen.json", "{ fields: { speed: { type: 'int' } } }"),
            ("components/hen.rhai", &script),
            ("entities/egg.json", "{ components: { hen: {} } }"),
        ])
    };
    let text = pair(1).click("ListItem:egg").copy();
    let mut other = pair(2);
    let before = saved_files(&mut other);
    other.paste(&text).key("Enter").paste(&text);
    assert_eq!(added(&mut other, &before), ["components/hen_2.json", "components/hen_2.rhai", "entities/egg_2.json"]);
}

#[test]
fn entities_pasted_at_home_use_their_type_as_it_is_now() {
    let mut window = cave();
    let text = window.click("TreeItem:a").copy();
    window.folder.write("entities/wing.json", "{ components: { sprite: {} } }");
    let before = saved_files(window.wait_for("Reloaded"));
    assert_eq!(added(window.paste(&text), &before), [""; 0]);
    assert_eq!(window.saved("worlds/level.json", "/entities").as_array().unwrap().len(), 3);
}

#[test]
fn a_component_whose_script_does_not_parse_is_neither_duplicated_nor_copied() {
    let mut window = EditorWindow::open(&[("components/hen.json", "{}"), ("components/hen.rhai", "fn on_start( {")]);
    let before = saved_files(&mut window);
    assert!(window.command("hen").key("Ctrl+D").shows("components/hen.rhai has a mistake"));
    assert_eq!(window.copy(), "");
    assert_eq!(saved_files(&mut window), before);
}

#[test]
fn a_clipboard_that_is_damaged_too_large_or_leads_outside_changes_nothing() {
    let mut window = EditorWindow::open(&[("assets/a.txt", "")]);
    let before = saved_files(&mut window);
    let with = |path: &str| {
        let files = json!({ "entities/a.json": "{}", path: "{}" });
        json!({ "weft_clipboard": 1, "copied": ["entities/a.json", path], "files": files }).to_string()
    };
    let outside =
        ["../a.json", "entities/../../a.json", "/a.json", "assets/..\\a.png", "assets/.git/config", "renames.json"];
    for path in outside.into_iter().chain([
        "assets/con.png",
        "addons/x/entities/a.json",
        "components/A-b.json",
        "assets/a.txt/b.png",
    ]) {
        assert!(window.paste(&with(path)).shows(&format!("'{path}' is no place")), "{path}");
    }
    let whole = with("entities/b.json");
    for text in
        [&whole[..whole.len() - 3], &whole.replace(":1", ":2"), &whole.replace("[\"entities/a", "[\"entities/c")]
    {
        assert!(window.paste(&with("..")).paste(text).shows("is damaged"), "{text}");
    }
    assert!(window.paste(&[whole, " ".repeat(15 << 20)].concat()).shows("at most 15 MB"));
    assert_eq!(saved_files(&mut window), before);
}

#[test]
fn the_worlds_of_the_samples_arrive_without_errors_and_fill_their_stand_ins() {
    let mut samples = EditorWindow::on(Folder::copy_of(&repository().join("content")));
    let mut other = EditorWindow::open(&[]);
    let worlds = ["run/level", "run/cave", "keep/hall", "swarm/sky", "breaker/field", "hold/main", "sandbox/hills"];
    let texts =
        worlds.map(|world| samples.command(&format!("{world} world")).command("Copy this world").clipboard.clone());
    for (world, text) in worlds.iter().zip(&texts) {
        assert!(other.paste(text).shows(&format!("Pasted world {world}")), "{world}");
        assert_no_errors(other.key("Escape"));
        let path = format!("worlds/{world}.json");
        assert_eq!(other.folder.json(&path, "/entities"), samples.folder.json(&path, "/entities"));
    }
    let before = saved_files(&mut other);
    for text in &texts {
        assert!(other.paste(text).shows("already, just the same"));
    }
    assert_eq!(saved_files(&mut other), before);
}
