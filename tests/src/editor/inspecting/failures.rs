//! A failed playtest says what failed, in its panel and on the timeline.

use crate::support::EditorWindow;

const COINS: &str =
    "{ entities: [{ id: 'hero', components: { transform: { position: [100.25, 242.67778] }, health: { current: 3 } } },
    { id: 'a1a1a1a1', type: 'coin' }, { id: 'b2b2b2b2', type: 'coin' }, { id: 'c3c3c3c3', type: 'coin' }] }";

/// The world `copy` has the same ids as `level`.
fn tested(expectations: &str) -> EditorWindow {
    let mut window = EditorWindow::open(&[
        ("entities/coin.json", "{ components: { sprite: {} } }"),
        ("worlds/level.json", COINS),
        ("worlds/copy.json", COINS),
        ("playtests/walk.json", &format!("{{ world: 'level', ticks: 9, expect: [{expectations}] }}")),
    ]);
    window.command("Show the playtests");
    window
}

#[test]
fn both_panels_say_what_should_be_and_what_is() {
    let bound = |tick, axis, is, value| {
        format!("{{ tick: {tick}, entity: 'hero', field: 'transform.position.{axis}', is: '{is}', value: {value} }},")
    };
    let jump = [bound(2, "y", ">=", 174), bound(2, "y", "<=", 178)];
    let end = [bound(4, "x", ">=", 98), bound(4, "x", "<=", 102), bound(4, "y", ">=", 8), bound(4, "y", "<=", 12)];
    let rest = "{ tick: 5, entity: 'b2b2b2b2', exists: false }, { tick: 6, entity: 'hero', field: 'transform.position.x', value: 100.24 },
        { tick: 7, world: 'copy' }, { tick: 8, entity: 'hero', field: 'health.current', value: 3 }";
    let mut window = tested(&[jump.concat(), end.concat(), rest.into()].concat());
    let failures = [
        "hero should be near y 176, but is at y 242.7",
        "hero should be near (100, 10), but is at (100.2, 242.7)",
        "coin 2 should be gone, but is still there",
        "hero: transform.position.x should be 100.24, but is 100.25",
    ];
    window.wait_for("0 passed, 1 failed").wait_for("and 1 more");
    for failure in failures {
        assert!(window.shows(failure), "{failure}");
    }
    assert_eq!(window.click(failures[2]).wait_for("Failed: 5 of 6 expectations").game().tick(), 5);
    let others =
        ["The game should be in the world copy, but is in the world level", "Holds: hero: health.current is 3"];
    for line in failures.iter().chain(&others) {
        assert!(window.shows(line), "{line}");
    }
    assert_eq!(window.click(failures[0]).game().tick(), 2);
}

#[test]
fn a_deleted_entity_is_not_called_by_the_number_of_another() {
    let mut window = tested("{ tick: 0, entity: 'b2b2b2b2', exists: true }");
    window.wait_for("1 passed, 0 failed");
    window.folder.write("worlds/level.json", COINS.replace("{ id: 'b2b2b2b2', type: 'coin' },", ""));
    let deleted = "An entity that this playtest expects was deleted from the world level";
    window.wait_for(deleted).click("walk").wait_for("Failed: 1 of 1");
    assert!(window.shows(deleted) && !window.shows("coin 2 should"));
}
