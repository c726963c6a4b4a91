//! Stories in the editor, in renames and in packs.

use serde_json::json;
use weft_engine::prelude::*;

use super::STORY;
use crate::support::{EditorWindow, Folder, run};

#[test]
fn a_new_story_is_given_to_its_talker_and_its_knots_are_picked_from_a_list() {
    let mut window =
        EditorWindow::open(&[("worlds/level.json", "{ entities: [{ id: 'a', components: { talker: {} } }] }")]);
    window.click("TreeItem:a").click("New story").enter("mara");
    assert!(window.value("Text of assets/mara.ink").contains("=== hello ===") && !window.shows("Go to the next"));
    window.key("Ctrl+End").paste("== später").key("Ctrl+S");
    assert!(window.shows("Go to the next error of 1"));
    window.key("Ctrl+Z").key("Ctrl+End").paste("== later\nMara: Grüße {&a|b} // é").key("Ctrl+S");
    window.choose("Choose talker.knot", "later");
    assert_eq!(window.entity("a", "/components/talker"), json!({ "story": "assets/mara.ink", "knot": "later" }));
    window.command("Give the lines of stories ids");
    assert!(window.value("Text of assets/mara.ink").contains("Mind the trolls. #id:mind-the-trolls-"));
}

#[test]
fn fields_messages_and_included_files_follow_a_rename_and_go_into_a_pack() {
    let folder = Folder::new(&[
        (STORY, "INCLUDE more.ink\n{get(\"game.purse.coins\")} // get(\"game.purse.coins\")\n~ send(\"pay\")"),
        ("assets/more.ink", "~ add(\"hero.purse.coins\", 1)"),
        ("components/purse.json", "{ fields: { coins: { type: 'int' } }, rules: [{ on: 'pay' }] }"),
        ("worlds/level.json", "{ entities: [{ components: { purse: {}, talker: { story: 'assets/story.ink' } } }] }"),
    ]);
    for [kind, old, new] in [
        ["field", "purse.coins", "gold"],
        ["component", "purse", "wallet"],
        ["message", "pay", "buy"],
        ["asset", "assets/more.ink", "assets/far/rest.ink"],
        ["asset", STORY, "assets/mara.ink"],
    ] {
        let (status, _, errors) = run("weft", &["rename", &folder.file(""), kind, old, new]);
        assert_eq!(status, 0, "{errors}");
    }
    let renamed = "INCLUDE far/rest.ink\n{get(\"game.wallet.gold\")} // get(\"game.purse.coins\")\n~ send(\"buy\")";
    assert_eq!(
        [folder.read("assets/mara.ink"), folder.read("assets/far/rest.ink")],
        [renamed, "~ add(\"hero.wallet.gold\", 1)"]
    );
    let engine = Engine::new(|_| {});
    let pack = Files::from_pack(&engine.load(&Files::read(folder.path()).unwrap()).to_pack().unwrap()).unwrap();
    assert_eq!(engine.load(&pack).story("assets/mara.ink").unwrap().files.len(), 2);
}
