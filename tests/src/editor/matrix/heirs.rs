//! Edits over a type and the types that extend it.

use egui::Modifiers;
use serde_json::{Value as Json, json};

use crate::support::EditorWindow;

const STATS: &str = "{ fields: { hp: { type: 'int' }, reach: { type: 'vec2' }, flies: { type: 'bool' },
    drops: { type: 'list', of: { type: 'int' } } } }";
/// In the order of the rows.
const FAMILY: [&str; 4] = ["foe", "bat", "pup", "ogre"];

/// `bat` and its child `pup` inherit everything from `foe`. `ogre` has hit points of its own.
fn family() -> EditorWindow {
    let mut window = EditorWindow::open(&[
        ("components/stats.json", STATS),
        ("components/mark.json", "{}"),
        ("entities/foe.json", "{ components: { stats: { hp: 10, reach: [2, 4] } } }"),
        ("entities/bat.json", "{ extends: 'foe' }"),
        ("entities/pup.json", "{ extends: 'bat' }"),
        ("entities/ogre.json", "{ extends: 'foe', components: { stats: { hp: 40 } } }"),
    ]);
    window.click("ColumnHeader:stats");
    window
}

fn column(window: &EditorWindow, name: &str) -> [String; 4] {
    FAMILY.map(|row| window.value(&format!("{row} {name}")))
}

fn written(window: &mut EditorWindow, name: &str) -> Json {
    window.saved(&format!("entities/{name}.json"), "")["components"].clone()
}

#[track_caller]
fn assert_heirs_inherit(window: &mut EditorWindow) {
    assert_eq!([written(window, "bat"), written(window, "pup")], [Json::Null, Json::Null]);
}

fn select<'a>(window: &'a mut EditorWindow, from: &str, to: &str) -> &'a mut EditorWindow {
    window.click(from).hold(Modifiers::SHIFT).click(to).hold(Modifiers::NONE)
}

#[test]
fn children_that_inherit_keep_inheriting_whatever_is_typed() {
    let mut window = family();
    select(&mut window, "foe stats.hp", "ogre stats.hp");
    for (text, hp, ogre) in
        [("*1.5", "15", "60"), ("+5", "20", "65"), ("/5", "4", "13"), ("-=1", "3", "12"), ("7", "7", "7")]
    {
        assert_eq!(column(window.enter(text), "stats.hp"), [hp, hp, hp, ogre], "{text}");
        assert_heirs_inherit(&mut window);
    }
    assert_eq!(written(&mut window, "ogre"), json!({ "stats": { "hp": 7 } }), "an override stays one");
    assert_eq!(column(window.key("Ctrl+Z"), "stats.hp"), ["3", "3", "3", "12"]);
}

#[test]
fn a_child_that_is_edited_without_its_parent_gets_its_own_value() {
    let mut window = family();
    assert_eq!(
        column(select(&mut window, "bat stats.hp", "pup stats.hp").enter("*2"), "stats.hp"),
        ["10", "20", "20", "40"]
    );
    assert_eq!(
        [written(&mut window, "bat"), written(&mut window, "pup")],
        [json!({ "stats": { "hp": 20 } }), Json::Null]
    );
}

#[test]
fn vectors_switches_and_components_are_inherited_too() {
    let mut window = family();
    select(&mut window, "foe stats.reach.x", "ogre stats.reach.y").enter("*2");
    assert_eq!([column(&window, "stats.reach.x"), column(&window, "stats.reach.y")], [["4"; 4], ["8"; 4]]);
    assert_eq!(
        column(select(&mut window, "foe stats.flies", "ogre stats.flies").key("Space"), "stats.flies"),
        ["true"; 4]
    );
    window.click("foe stats").key("Left Shift+PageDown Space");
    assert_eq!(column(&window, "mark"), ["own", "inherited", "inherited", "inherited"]);
    assert_heirs_inherit(&mut window);
    assert_eq!(column(window.key("Space"), "mark"), ["absent"; 4]);
    assert_heirs_inherit(&mut window);
    assert_eq!(written(&mut window, "ogre"), json!({ "stats": { "hp": 40 } }));
}

#[test]
fn filling_pasting_and_importing_override_only_what_differs_from_the_parent() {
    let mut window = family();
    window.click("ColumnHeader:stats.hp").click("ColumnHeader:stats.hp");
    assert_eq!(column(window.click("ogre stats.hp").key("Shift+PageDown Ctrl+D"), "stats.hp"), ["40"; 4]);
    assert_heirs_inherit(&mut window);

    window.click("ColumnHeader:stats.hp").click("foe stats.hp").paste("5\t1\n5\t1\n5\t1\n6\t1\n");
    assert_eq!([column(&window, "stats.hp"), column(&window, "stats.reach.x")], [["5", "5", "5", "6"], ["1"; 4]]);
    assert_heirs_inherit(&mut window);

    window.folder.write("matrix.csv", "type,stats.hp\npup,8\nbat,9\nfoe,8\nogre,6\n");
    assert_eq!(column(window.click("Import CSV").key("Enter"), "stats.hp"), ["8", "9", "8", "6"]);
    window.key("Ctrl+Z").folder.write("matrix.csv", "type,stats.hp\npup,8\nbat,8\nfoe,8\n");
    assert_eq!(column(window.click("Import CSV").key("Enter"), "stats.hp"), ["8", "8", "8", "6"]);
    assert_heirs_inherit(&mut window);
}

#[test]
fn the_inspector_leaves_selected_children_inheriting() {
    let mut window = family();
    select(&mut window, "RowHeader:foe", "RowHeader:pup").fill("SpinButton:stats.hp", "*1.5");
    assert_eq!(column(&window, "stats.hp"), ["15", "15", "15", "40"]);
    window.fill("SpinButton:stats.reach.y", "9").choose("Add component", "mark").click("Add to stats.drops");
    assert_eq!([column(&window, "stats.reach.y"), column(&window, "stats.drops")], [["9"; 4], ["[0]"; 4]]);
    assert_heirs_inherit(&mut window);

    select(&mut window, "RowHeader:foe", "RowHeader:ogre").fill("TextInput:stats.hp", "15");
    assert_eq!(column(&window, "stats.hp"), ["15"; 4]);
    assert_eq!(column(window.click("Remove mark"), "mark"), ["absent"; 4]);
    assert_heirs_inherit(&mut window);
    assert_eq!(column(window.click("Revert stats.hp"), "stats.hp"), ["0"; 4]);
    assert_eq!(written(&mut window, "ogre"), Json::Null);
}

#[test]
fn a_relative_value_in_the_inspector_changes_each_of_several_numbers_from_its_own_value() {
    let mut window = family();
    window.click("ogre stats.reach.y").enter("1");
    select(&mut window, "RowHeader:foe", "RowHeader:ogre");
    for (text, hp, ogre) in [("+5", "15", "45"), ("*1.5", "23", "68"), ("/0", "23", "68"), ("-=3", "20", "65")] {
        assert_eq!(column(window.fill("TextInput:stats.hp", text), "stats.hp"), [hp, hp, hp, ogre], "{text}");
    }
    assert_eq!(column(window.fill("TextInput:stats.reach.y", "/2"), "stats.reach.y"), ["2", "2", "2", "0.5"]);
    assert_eq!(column(&window, "stats.reach.x"), ["2"; 4]);
    assert_heirs_inherit(&mut window);
}

#[test]
fn in_any_family_each_selected_cell_is_scaled_once_and_only_the_topmost_heirs_get_overrides() {
    const COUNT: usize = 12;
    for seed in 0..3 {
        let mut random = fastrand::Rng::with_seed(seed);
        let parents: Vec<_> = (0..COUNT).map(|index| (index > 0).then(|| random.usize(..index))).collect();
        let own: Vec<_> =
            (0..COUNT).map(|index| (index == 0 || random.u8(..3) == 0).then(|| random.i64(1..99))).collect();
        let picked: Vec<_> = (0..COUNT).map(|index| index == 1 || random.bool()).collect();
        let name = |index: usize| format!("{}{index}", if picked[index] { "in" } else { "t" });
        let file = |index: usize| {
            let mut root = json!({});
            if let Some(parent) = parents[index] {
                root["extends"] = name(parent).into();
            }
            if let Some(hp) = own[index] {
                root["components"] = json!({ "stats": { "hp": hp } });
            }
            (format!("entities/{}.json", name(index)), root.to_string())
        };
        let files: Vec<_> = (0..COUNT).map(file).chain([("components/stats.json".into(), STATS.into())]).collect();
        let mut window = EditorWindow::open(&Vec::from_iter(files.iter().map(|(path, text)| (&**path, &**text))));
        window.choose("Pin fields", "stats.hp").fill("Filter rows", "in").click("in1 stats.hp");
        window.key("Ctrl+Up Ctrl+Shift+Down").enter("*3").key("Ctrl+S");

        for index in 0..COUNT {
            let line: Vec<_> = std::iter::successors(Some(index), |index| parents[*index]).collect();
            let source = line.iter().position(|index| own[*index].is_some()).unwrap();
            let before = own[line[source]].unwrap();
            let follows = line[1..=source].iter().any(|above| picked[*above]);
            let expected = if picked[index] && !follows { Some(before * 3) } else { own[index] };
            let root = window.folder.json(&format!("entities/{}.json", name(index)), "");
            assert_eq!(root["components"]["stats"]["hp"].as_i64(), expected, "seed {seed}, {}", name(index));
            if picked[index] {
                assert_eq!(window.value(&format!("{} stats.hp", name(index))), (before * 3).to_string());
            }
        }
    }
}

#[test]
fn both_axes_of_an_instance_with_no_id_take_an_edit() {
    let level = "{ entities: [{ components: { stats: { reach: [2, 4] } } }] }";
    let mut window = EditorWindow::open(&[("components/stats.json", STATS), ("worlds/level.json", level)]);
    window.click("Instances as rows").choose("Pin fields", "stats.reach.x").choose("Pin fields", "stats.reach.y");
    let cell = egui::pos2(window.center_of("ColumnHeader:stats.reach.x").x, window.center_of("Add a column").y);
    let cell = cell + egui::vec2(0.0, window.size_of("Add a column").y / 2.0 + 10.0);
    window.click_at(cell, egui::PointerButton::Primary).key("Shift+Right").enter("*2");
    assert_eq!(window.saved("worlds/level.json", "/entities/0/components/stats/reach"), json!([4, 8]));
}

#[test]
fn both_axes_of_a_running_entity_take_an_edit() {
    let level = "{ entities: [{ id: 'a', components: { stats: { reach: [2, 4] } } }] }";
    let mut window = EditorWindow::open(&[("components/stats.json", STATS), ("worlds/level.json", level)]);
    window.key("F5 F9").click("Instances as rows").click("ColumnHeader:stats");
    select(&mut window, "a stats.reach.x", "a stats.reach.y").enter("*2");
    assert_eq!([window.value("a stats.reach.x"), window.value("a stats.reach.y")], ["4", "8"]);
}
