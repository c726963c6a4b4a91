//! The matrix as a spreadsheet.

mod columns;
mod heirs;
mod views;
mod window;

use egui::Modifiers;
use serde_json::json;

use crate::support::EditorWindow;

fn bestiary() -> EditorWindow {
    let mut window = EditorWindow::open(&[
        (
            "components/loot.json",
            "{ fields: { coins: { type: 'int' }, rarity: { type: 'enum', values: ['common', 'rare'] } } }",
        ),
        ("components/thief.json", "{}"),
        ("components/thief.rhai", "fn on_touch(msg) { log(msg.other.loot.coins); }"),
        ("entities/foes/bat.json", "{ tags: ['flying'], components: { loot: { coins: 30 }, health: {} } }"),
        ("entities/foes/boss.json", "{ extends: 'foes/bat' }"),
        ("entities/pot.json", "{ components: { loot: { coins: 10 } } }"),
        (
            "worlds/level.json",
            "{ entities: [{ id: 'b1', type: 'foes/bat', components: { loot: { coins: 1 } } }, { id: 'b2', type: 'foes/boss' }] }",
        ),
    ]);
    window.click("ColumnHeader:loot");
    window
}

fn coins(window: &EditorWindow) -> [String; 3] {
    ["foes/bat", "foes/boss", "pot"].map(|row| window.value(&format!("{row} loot.coins")))
}

#[test]
fn a_cell_adds_a_component_and_delete_and_space_take_it_away() {
    let mut window = bestiary();
    assert_eq!(window.click("pot health").value("pot health"), "own");
    assert_eq!(window.key("Space").value("pot health"), "absent");
    assert_eq!(window.key("Up").value("foes/boss health"), "inherited");
    assert_eq!(window.key("Delete").value("foes/boss health"), "removed");
    assert_eq!(window.saved("entities/foes/boss.json", "/components"), json!({ "health": null }));
}

#[test]
fn a_range_is_filled_scaled_and_reverted_by_keyboard() {
    let mut window = bestiary();
    assert_eq!(coins(window.click("foes/bat loot.coins").enter("40")), ["40", "40", "10"]);
    assert_eq!(coins(window.key("Shift+Down").enter("*1.1")), ["40", "44", "11"]);
    assert_eq!(coins(window.enter("+5")), ["40", "49", "16"]);
    assert_eq!(coins(window.key("Ctrl+D")), ["40", "49", "49"]);
    assert_eq!(coins(window.key("Delete")), ["40", "40", "0"]);
    assert_eq!(coins(window.key("Ctrl+Z")), ["40", "49", "49"]);
    assert_eq!(window.key("Right Enter").enter("rare").value("pot loot.rarity"), "rare");
}

#[test]
fn rows_are_sorted_and_filtered_by_text_tag_and_folder() {
    let mut window = bestiary();
    let is_pot_first =
        |window: &EditorWindow| window.center_of("RowHeader:pot").y < window.center_of("RowHeader:foes/bat").y;
    assert!(
        !is_pot_first(&window)
            && is_pot_first(window.click("ColumnHeader:loot.coins"))
            && !is_pot_first(window.click("ColumnHeader:loot.coins"))
    );
    let rows = |window: &EditorWindow| ["foes/bat loot", "foes/boss loot", "pot loot"].map(|cell| window.shows(cell));
    assert_eq!(rows(window.choose("Filter by tag", "flying")), [true, true, false]);
    assert_eq!(rows(window.choose("Filter by tag", "any")), [true; 3]);
    assert_eq!(rows(window.choose("Folder of rows", "foes")), [true, true, false]);
    assert_eq!(rows(window.fill("Filter rows", "BOSS")), [false, true, false]);
    assert!(!window.shows("foes/boss sprite") && window.click("Show unused columns").shows("foes/boss sprite"));
}

#[test]
fn instances_can_be_the_rows() {
    let mut window = bestiary();
    window.click("Instances as rows").click("b2 loot.coins").enter("5");
    assert_eq!(window.entity("b2", "/components"), json!({ "loot": { "coins": 5 } }));
}

#[test]
fn ranges_go_to_the_clipboard_and_doubts_are_shown_before_a_paste_changes_anything() {
    let mut window = bestiary();
    window.click("foes/bat loot.coins").hold(Modifiers::SHIFT).click("pot loot.rarity").hold(Modifiers::NONE);
    assert_eq!(window.copy(), "30\tcommon\n30\tcommon\n10\tcommon\n");
    assert!(
        window
            .paste("7\tRARE\r\n8\tcommon\r\n1,250\trare\r\n")
            .shows("pot, loot.coins: '1,250' could be 1.250 or 1250")
    );
    assert_eq!(coins(&window), ["30", "30", "10"]);
    assert_eq!(coins(window.click("Write the others in the dialog")), ["7", "8", "10"]);
}

#[test]
fn a_csv_file_goes_out_and_comes_back() {
    let mut window = bestiary();
    window.click("Export CSV").key("Enter");
    assert_eq!(
        window.folder.read("matrix.csv"),
        "\u{feff}type,loot.coins,loot.rarity\nfoes/bat,30,common\nfoes/boss,30,common\npot,10,common\n"
    );
    window.folder.write("matrix.csv", "Prices\n\nType;Loot.Coins\nPOT;12,0\n");
    assert_eq!(coins(window.click("Import CSV").key("Enter")), ["30", "30", "12"]);
}

#[test]
fn cells_and_columns_tell_where_values_come_from_and_who_uses_them() {
    let mut window = bestiary();
    assert!(window.hover("foes/boss loot.coins").shows("Inherited from foes/bat"));
    assert!(window.hover("foes/bat loot.coins").shows("1 of 2 instances override it"));
    assert!(window.hover("ColumnHeader:loot").shows("Scripts: components/thief.rhai"));
    assert!(window.hover("ColumnHeader:health").shows("Systems: health"));
}

#[test]
fn the_keys_stay_with_the_matrix_through_fast_typing_tab_and_a_menu() {
    let mut window = bestiary();
    window.click("foes/bat loot.coins");
    for text in ["1", "2", "3"] {
        let enter = egui::Event::Key {
            key: egui::Key::Enter,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers: Modifiers::NONE,
        };
        window.harness.input_mut().events.extend([egui::Event::Text(text.into()), enter]);
    }
    assert_eq!(coins(window.settle()), ["1", "2", "3"]);
    assert_eq!(coins(window.type_text("4").key("Tab Left Up").type_text("5").key("Up").enter("6")), ["6", "5", "4"]);
    assert_eq!(
        coins(window.type_text("7").key("Escape").right_click("pot loot.coins").click("Copy cells").key("Delete")),
        ["6", "5", "0"]
    );
}
