//! Choosing, renaming and checking the fields of widgets.

use serde_json::json;

use super::with_level;
use crate::support::{Folder, run};

const GAME: (&str, &str) = ("game.json", "{ format: 1, start: 'level', components: { bag: {} } }");
const BAG: (&str, &str) = (
    "components/bag.json",
    "{ fields: { gold: { type: 'int' }, most: { type: 'int' }, open: { type: 'bool' },
        pace: { type: 'enum', values: ['slow', 'fast'] },
        items: { type: 'list', of: { type: 'record', fields: { title: { type: 'text' }, count: { type: 'int' } } } },
        quests: { type: 'list', of: { type: 'record', fields: { title: { type: 'text' } } } } } }",
);
const LISTS: &str = "{ id: 'items', components: { layout: {}, item_list: { field: 'game.bag.items', type: 'slot' } } },
    { id: 'quests', components: { layout: {}, item_list: { field: 'game.bag.quests', type: 'quest' } } }";
const SLOT: (&str, &str) = (
    "entities/slot.json",
    "{ components: { button: { label: '{list_item.value.title}' }, slider: { field: 'list_item.value.count' } } }",
);
const QUEST: (&str, &str) = ("entities/quest.json", "{ components: { text: { text: '{list_item.value.title}' } } }");

fn project(entities: &str, more: &[(&str, &str)]) -> Folder {
    let level = format!("{{ entities: [{LISTS}, {entities}] }}");
    Folder::new(&[&[GAME, BAG, SLOT, QUEST, ("worlds/level.json", &level)], more].concat())
}

#[test]
fn a_widget_is_offered_the_fields_that_fit_and_none() {
    let slider = "{ id: 'knob', components: { slider: {} } }";
    let hero = "{ id: 'hero', tags: ['player'], components: { health: {} } }";
    let mut window = with_level(&format!("{LISTS}, {slider}, {hero}"), &[GAME, BAG, SLOT, QUEST]);
    window.click("TreeItem:knob").click("Choose slider.field").type_text("bag");
    assert!(window.shows("game.bag.gold") && !window.shows("game.bag.open") && !window.shows("game.bag.items"));
    window.key("Escape");
    for path in ["hero.health.current", "game.volume.music"] {
        assert_eq!(window.choose("Choose slider.field", path).entity("knob", "/components/slider/field"), json!(path));
    }
    assert_eq!(window.choose("Choose slider.field", "none").entity("knob", "/components/slider/field"), json!(""));
    window.command("slot").click("Choose slider.field");
    assert!(window.shows("list_item.index") && !window.shows("list_item.key"));
}

#[test]
fn bindings_follow_renames() {
    let widgets = "{ id: 'w', components: { element: {}, bar: { field: 'game.bag.gold', max_field: 'game.bag.most' },
        tooltip: { text: '{game.bag.most}' }, bind: { fields: [{ to: 'element.visible', from: 'game.bag.most' }] } } },
        { id: 'pace', components: { choice: { field: 'game.bag.pace', options: [{ label: 'Quick', value: 'fast' }] } } }";
    let folder = project(widgets, &[]);
    let renames = [
        ("field", "bag.most", "limit"),
        ("field", "bag.items.title", "name"),
        ("value", "bag.pace.fast", "quick"),
        ("component", "bag", "pack"),
    ];
    for (kind, old, new) in renames {
        let (code, out, error) = run("weft", &["rename", &folder.file(""), kind, old, new]);
        assert_eq!(code, 0, "{out}{error}");
    }
    let level = folder.read("worlds/level.json");
    assert_eq!((level.matches("game.pack.limit").count(), level.matches("bag").count()), (3, 0), "{level}");
    assert!(level.contains("quick") && !level.contains("fast"), "{level}");
    assert!(folder.read(SLOT.0).contains("{list_item.value.name}"));
    assert_eq!(folder.read(QUEST.0), QUEST.1);
}

#[test]
fn the_check_warns_only_of_what_is_missing() {
    let warnings = |entities: &str, more: &[(&str, &str)]| {
        let (_, out, error) = run("weft", &["check", &project(entities, more).file("")]);
        Vec::from_iter(
            [out, error].concat().lines().filter_map(|line| Some(line.split_once("names nothing: ")?.1.to_owned())),
        )
    };
    let settings =
        "{ components: { button: { label: '{game.display.shake}' }, slider: { field: 'game.volume.music' } } }";
    assert_eq!(warnings(settings, &[]), [""; 0]);
    assert_eq!(warnings("{ components: { bar: { field: 'health.current' } } }", &[]), ["this entity has no `health`"]);
    let over = "{ components: { health: {} } }, { children: { bar: { components: { bar: { field: 'parent.health.current' } } } } }";
    assert_eq!(warnings(over, &[]), ["its parent has no `health`"]);
    let quest = (QUEST.0, "{ components: { text: { text: '{list_item.value.count}' } } }");
    assert_eq!(warnings("", &[quest]), ["the items of `game.bag.quests` have no `count`"]);
}

#[test]
fn a_look_unfolds_and_an_option_is_picked_from_the_cases_of_its_field() {
    let choice = "choice: { field: 'game.bag.pace', options: [{ label: 'Quick', value: 'slow' }] }";
    let entities =
        format!("{{ id: 'skin', components: {{ theme: {{}} }} }}, {{ id: 'pace', components: {{ {choice} }} }}");
    let mut window = with_level(&entities, &[GAME, BAG]);
    assert!(!window.click("TreeItem:skin").shows("theme.panel.fill"));
    window.click("Fold or unfold theme.panel").fill("theme.panel.fill", "#102030");
    assert_eq!(window.entity("skin", "/components/theme"), json!({ "panel": { "fill": "#102030" } }));
    window.click("TreeItem:pace").choose("choice.options.0.value", "fast").fill("choice.options.0.label", "Fast");
    assert_eq!(window.entity("pace", "/components/choice/options"), json!([{ "label": "Fast", "value": "fast" }]));
}
