//! The tab of translations, keys in the inspector, and the language that the editor shows.

use weft_engine::content::SourceText;

use super::{shown, world_of};
use crate::support::{EditorWindow, Folder};

const ENGLISH: &str = "## Greetings\n\n# Said once\nhello   = Hello\nbye = Bye\n";

fn open(german: &str) -> EditorWindow {
    let world = world_of(&["{@hello}"]);
    let mut window =
        EditorWindow::open(&[("worlds/level.json", &world), ("strings/en.ftl", ENGLISH), ("strings/de.ftl", german)]);
    window.command("Show the translations");
    window
}

fn saved(window: &mut EditorWindow, code: &str) -> String {
    window.key("Ctrl+S").folder.read(&format!("strings/{code}.ftl"))
}

#[test]
fn cells_are_typed_as_in_a_spreadsheet_and_each_is_one_undo_step() {
    let mut window = open("# Draft\r\nhello=Hallo\r\n");
    assert!(window.shows("German (de), 1 missing"));
    window.click("hello in de").enter("Moin").type_text("Bis").key("Shift+Enter").enter("[b]bald[/b]");
    assert_eq!(saved(&mut window, "de"), "# Draft\r\nhello= Moin\r\nbye =\r\n    Bis\r\n    {\"[\"}b]bald[/b]\r\n");
    assert!(window.shows("German (de), complete"));
    assert_eq!(window.value("bye in de"), "Bis\n[b]bald[/b]");
    window.click("hello in comment").key("F2").enter(", at the gate").type_text("never").key("Escape");
    assert_eq!(saved(&mut window, "en"), ENGLISH.replace("once", "once, at the gate"));
    window.key("Ctrl+Z Ctrl+Z");
    assert_eq!([saved(&mut window, "en"), saved(&mut window, "de")], [ENGLISH, "# Draft\r\nhello= Moin\r\n"]);
    window.click("hello in de").paste("Tag\tNew\nTschüss\t\n").key("Delete");
    assert_eq!(saved(&mut window, "de"), "# Draft\r\nhello=\r\nbye = Tschüss\r\n");
}

#[test]
fn a_cell_with_an_error_keeps_its_text_and_says_why() {
    let mut window = open("");
    window.click("hello in de").enter("Hallo { $").enter("Bis { $bald }");
    assert!(window.shows("has the variable 'bald'"));
    assert!(window.click("hello in de").shows("is missing here"));
    assert_eq!([window.value("hello in de"), window.value("bye in de")], ["Hallo { $", "Bis { $bald }"]);
}

#[test]
fn keys_and_languages_are_added_renamed_and_deleted() {
    let mut window = open("hello = Hallo\n# Soon\nbye = Tschüss\n    .short = Ciao\n");
    window.click("Add a key").enter("again").enter("Again").choose("Choose a new language", "French");
    assert!(window.shows("French (fr), 4 missing"));
    window.click("Key hello").click("Uses of hello");
    assert!(window.shows("t0 in level"));
    window.key("Escape").click("Key hello").key("F2").enter("hi").click("Key bye").key("Delete Enter");
    assert_eq!(saved(&mut window, "en"), "## Greetings\n\n# Said once\nhi   = Hello\nagain = Again\n");
    assert_eq!([saved(&mut window, "de"), saved(&mut window, "fr")], ["hi = Hallo\n", ""]);
    assert_eq!(window.entity("t0", "/components/text/text"), "{@hi}");
}

#[test]
fn a_filter_lists_what_is_missing_and_keeps_a_row_that_is_filled_in() {
    let mut window = open("hello = Hallo\n");
    assert!(window.click("Only what is missing or wrong").shows("Key, 1 of 2") && !window.shows("Key hello"));
    assert!(window.click("bye in de").enter("Ciao").shows("Key bye"));
    window.click("Only what is missing or wrong").fill("Find a key or a text", "HALL");
    assert!(window.shows("Key hello") && !window.shows("Key bye"));
}

#[test]
fn edits_merge_with_changes_on_the_disk_even_on_the_next_line() {
    let mut window = open("hello = Hallo\n");
    window.click("hello in en").enter("Hi").click("Add a key").enter("ours").enter("1");
    window.folder.write("strings/en.ftl", ENGLISH.replace("Bye\n", "Farewell\ntheirs = 2\n"));
    window.wait_for("Key theirs");
    let merged = "## Greetings\n\n# Said once\nhello   = Hi\nbye = Farewell\ntheirs = 2\nours = 1\n";
    assert_eq!(saved(&mut window, "en"), merged);
    window.click("hello in en").key("Ctrl+Z Ctrl+Z Ctrl+Z");
    assert_eq!(saved(&mut window, "en"), ENGLISH.replace("Bye\n", "Farewell\ntheirs = 2\n"));
}

#[test]
fn a_sheet_goes_out_and_comes_back_after_a_report() {
    let mut window = open("hello = Hallo\n");
    window.click("Export translations as CSV").key("Enter");
    window.folder.write("translations.csv", window.folder.read("translations.csv").replace("Bye,,", "Bye,Ciao,"));
    window.click("Import translations from CSV").key("Enter");
    assert!(window.shows("1 added, 0 changed") && window.shows("bye, de: Ciao"));
    assert_eq!(saved(window.click("Import in the dialog"), "de"), "hello = Hallo\nbye = Ciao\n");
}

#[test]
fn only_the_rows_in_sight_are_made() {
    let many: String = (0..5000).map(|index| format!("key{index} = Text\n")).collect();
    let mut window = EditorWindow::open(&[("strings/en.ftl", &many)]);
    assert!(window.command("Show the translations").shows("Key, 5000 in all") && !window.shows("Key key200"));
    assert!(window.click("key0 in en").key("Ctrl+ArrowDown").shows("Key key4999"));
}

#[test]
fn a_literal_text_becomes_a_key_and_a_field_offers_the_keys() {
    let world = world_of(&["You're at [b]{transform.position.x:0}[/b] {{m}}", "Other"]);
    let mut window = EditorWindow::open(&[("worlds/level.json", &world)]);
    assert!(window.command("Show the translations").shows("Add the first key"));
    window.click("t0").choose("Translate text.text", "Make a key").key("Enter");
    assert_eq!(saved(&mut window, "en"), "youre-at-m = You're at [b]{ $x }[/b] {\"{{\"}m{\"}}\"}\n");
    assert_eq!(window.entity("t0", "/components/text/text"), "{@youre-at-m x=transform.position.x:0}");
    window.click("t1").choose("Translate text.text", "youre");
    assert_eq!(window.entity("t1", "/components/text/text"), "{@youre-at-m}");
    assert_eq!(shown(window.key("F5").game())[0], "You're at 0 {m}");
}

#[test]
fn play_shows_the_chosen_language_and_changes_no_file() {
    let world = world_of(&["{@hello}"]);
    let files =
        [("worlds/level.json", world.as_str()), ("strings/en.ftl", ENGLISH), ("strings/de.ftl", "hello = Hallo")];
    let mut window = EditorWindow::open(&files);
    assert_eq!(shown(window.choose("Shown language", "German").key("F5").game()), ["Hallo"]);
    assert_eq!(shown(window.command("Show a stretched fake").game()), ["[Héllööö]"]);
    assert!(!window.key("F8").shows("Keep these changes"));
    assert_eq!(window.saved("game.json", "/components"), serde_json::Value::Null);
}

#[test]
fn the_games_language_is_chosen_in_its_settings() {
    let mut window = EditorWindow::open(&[]);
    window.command("Game settings").choose("settings.language", "Polish");
    assert_eq!(window.saved("game.json", "/language"), "pl");
}

#[test]
fn a_text_of_another_reader_is_translated_but_not_edited() {
    let folder = Folder::new(&[super::EMPTY_WORLD, ("strings/de.ftl", "")]);
    let mut window = EditorWindow::start(folder, tempfile::tempdir().unwrap(), true, |registry| {
        registry.content_check(|content| {
            let (key, text, comment, file) = ("line-1".into(), "Halt!".into(), "Guard".into(), "talk.txt".into());
            content.add_source_texts([SourceText { key, text, comment, file, line: 3 }]);
            Vec::new()
        });
    });
    window.command("Show the translations");
    assert_eq!([window.value("line-1 in en"), window.value("line-1 in comment")], ["Halt!", "Guard"]);
    assert!(window.click("line-1 in en").enter("Stop").shows("is written in talk.txt"));
    assert_eq!(saved(window.click("line-1 in de").enter("Stehen bleiben!"), "de"), "line-1 = Stehen bleiben!\n");
    assert!(!window.click("Problems").shows("nothing uses"));
}
