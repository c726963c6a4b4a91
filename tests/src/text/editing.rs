//! Texts and fonts in the editor.

use weft_engine::prelude::*;

use super::{label, project};
use crate::support::{EditorWindow, Folder, run};

#[test]
fn a_list_puts_fields_formats_styles_and_icons_into_a_template() {
    const MENU: &str = "Insert into text.text";
    let mut window = EditorWindow::on_files(&project("", &label("Gold ", ""), &[]));
    window.settle().click("a").choose(MENU, "game.stats.whole").choose(MENU, "Thousands").choose(MENU, "gems.png");
    assert_eq!(window.entity("a", "/components/text/text"), "Gold {game.stats.whole:#,##0}[icon=assets/gems.png]");
    window.fill_without_enter("text.text", "Hi").key("Ctrl+A").choose(MENU, "Wave");
    assert_eq!(window.entity("a", "/components/text/text"), "[wave]Hi[/wave]");
    assert_eq!(window.key("Ctrl+Z").entity("a", "/components/text/text"), "Hi");
}

#[test]
fn fonts_icons_fields_and_actions_follow_a_rename_wherever_a_text_is_written() {
    let template =
        "{game.stats.whole:000} [icon=assets/gems.png#{game.stats.whole}] {key:dig} {@hi n=game.stats.whole}";
    let more = [
        ("strings/en.ftl", "hi = [icon=assets/gems.png] { $n } {\"{key:dig}\"}\n"),
        ("components/stats.rhai", "fn on_start(msg) { log(\"\\n[icon=assets/gems.png]\"); }"),
    ];
    let files = project("fonts: ['assets/wide.ttf'], actions: { dig: ['Q'] }", &label(template, ""), &more);
    let folder = Folder::new(&[]);
    for file in files.iter() {
        folder.write(file.path(), file.bytes().unwrap());
    }
    let renames = [
        ["asset", "assets/gems.png", "assets/jewels.png"],
        ["asset", "assets/wide.ttf", "assets/all.ttf"],
        ["field", "stats.whole", "gold"],
        ["action", "dig", "mine"],
    ];
    for [kind, old, new] in renames {
        let (status, _, said) = run("weft", &["rename", &folder.file(""), kind, old, new]);
        assert_eq!(status, 0, "{said}");
    }
    assert!(folder.read("game.json").contains("assets/all.ttf"));
    let renamed = |text: &str| text.replace("gems", "jewels").replace("whole", "gold").replace("dig", "mine");
    assert!(folder.read("worlds/level.json").contains(&renamed(template)));
    for (path, text) in more {
        assert_eq!(folder.read(path), renamed(text));
    }
    let program = Engine::new(|_| {}).load(&Files::read(folder.path()).unwrap());
    assert!(["assets/all.ttf", "assets/jewels.png"].iter().all(|path| program.game_files().get(path).is_some()));
}
