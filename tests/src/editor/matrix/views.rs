//! Views of the matrix that are saved by name.

use super::bestiary;
use crate::support::EditorWindow;

/// The bestiary with the view `Prices`: rows with loot that are foes, and only the coins pinned.
fn with_prices() -> EditorWindow {
    let mut window = bestiary();
    window.click("ColumnHeader:loot").choose("Pin fields", "loot.coins").choose("Filter by component", "loot");
    window.fill("Filter rows", "foes").click("Saved views").click("Save as a new view").enter("Prices");
    window
}

fn shows_prices(window: &EditorWindow, column: &str) -> bool {
    window.shows(&format!("foes/bat {column}")) && !window.shows("Add a component to pot")
}

#[test]
fn a_view_is_saved_chosen_updated_renamed_and_deleted_and_outlives_a_crash() {
    let mut window = with_prices().restart();
    assert!(shows_prices(&window, "loot.coins"));
    assert!(!shows_prices(window.command("Back to the default view"), "loot.coins"));
    assert!(shows_prices(window.click("Saved views").click("View Prices"), "loot.coins"));

    window.choose("Pin fields", "loot.rarity").click("Saved views").click("View Prices");
    assert!(!window.shows("foes/bat loot.rarity"), "a change is not saved unasked");
    window.choose("Pin fields", "loot.rarity").command("Update this view");
    assert!(window.command("Save as a new view").type_text(" Prices").shows("There is a view called Prices already"));
    window.key("Escape").command("Rename this view").key("Ctrl+A").enter("Цены, 2/3");

    let mut window = window.restart();
    window.command("Back to the default view").click("Saved views");
    assert!(!window.shows("View Prices") && shows_prices(window.click("View Цены, 2/3"), "loot.rarity"));
    window.command("Delete this view").key("Enter");
    assert!(!window.restart().click("Saved views").shows("View Цены"));
}

#[test]
fn a_view_follows_renames_and_their_undoing() {
    let mut window = with_prices();
    window.right_click("ColumnHeader:loot.coins").click("Rename field").key("Ctrl+A").enter("gold");
    window.command("Back to the default view");
    window.right_click("ColumnHeader:loot").click("Rename component").key("Ctrl+A").enter("booty");
    assert!(shows_prices(window.click("Saved views").click("View Prices"), "booty.gold"));
    assert!(shows_prices(window.key("Ctrl+Z"), "loot.gold"));
    assert!(shows_prices(window.key("Ctrl+Y"), "booty.gold"));
    window.command("Close project").click("Don't save in the dialog");
    let mut window = window.restart();
    assert!(shows_prices(window.click("Saved views").click("View Prices"), "loot.coins"));
}

#[test]
fn what_a_view_names_can_be_deleted_and_come_back() {
    let mut window = with_prices();
    window.right_click("ColumnHeader:loot").click("Delete component").key("Enter");
    assert!(window.shows("foes/bat health") && !window.shows("foes/bat loot"));
    assert!(shows_prices(window.key("Ctrl+Z"), "loot.coins"));
}
