//! What `weft check` says of keys, and renaming them.

use weft_engine::prelude::*;

use super::{shown, world_of};
use crate::support::{Folder, Play, run};

fn warnings(templates: &[&str], more: &[(&str, &str)]) -> Vec<String> {
    let world = world_of(templates);
    let folder = Folder::new(&[&[("worlds/level.json", world.as_str())], more].concat());
    run("weft", &["check", &folder.file("")]).2.lines().map(str::to_owned).collect()
}

#[test]
fn missing_misspelt_and_unused_keys_and_stray_variables_are_named() {
    let found = warnings(
        &["{@hello} {@bye name=1}", "{@helo}", "{@bye}"],
        &[
            ("strings/en.ftl", "hello = Hello\nbye = Bye { $name }\nspare = x"),
            ("strings/de.ftl", "hello = Hallo { $who }\nspare = x\nhallo = y"),
            ("strings/de-AT.ftl", "bye = Baba"),
            ("strings/en-GB.ftl", ""),
            ("game.json", "{ start: 'level', components: { language: { code: 'fr' } } }"),
        ],
    );
    let expected = [
        "warning: there is no key `helo`; did you mean `hello`?",
        "game.json:1:51: warning: the game has no language `fr`",
        "warning: `bye` needs a value for `name`",
        "strings/de.ftl:1:1: warning: the key `bye` is missing",
        "strings/de.ftl:1:1: warning: `hello` has the variable `who`, which it lacks in `en`",
        "strings/en.ftl:3:1: warning: nothing uses the key `spare`",
        "strings/de.ftl:3:1: warning: nothing uses the key `hallo`, and `en` lacks it; did you mean `hello`?",
    ];
    for part in expected {
        assert!(found.iter().any(|line| line.contains(part)), "{part}: {found:#?}");
    }
    assert_eq!(found.len(), expected.len(), "{found:#?}");
}

#[test]
fn keys_that_are_made_at_run_time_are_not_unused() {
    let script = r#"fn on_start() {
        log(tr("item-" + this.bag.item) + tr(`tip${random_int(1, 2)}`) + tr(this.bag.title) + tr("literl"));
        this.text.text = "{@rank-" + this.bag.item + "}";
        this.text.text = "{@written}";
    }"#;
    let found = warnings(
        &["{@foe-(game.bag.item)} {@uses-term}"],
        &[
            ("game.json", "{ start: 'level', components: { bag: { title: 'from-field' }, text: {} } }"),
            (
                "components/bag.json",
                "{ requires: ['text'], fields: { item: { type: 'text' }, title: { type: 'text' } } }",
            ),
            ("components/bag.rhai", script),
            (
                "strings/en.ftl",
                "item-axe = a\ntip1 = a\nfrom-field = a\nrank-one = a\nwritten = a\nfoe-bat = a\nliteral = a\n\
                 language-name = a\n-term = a\nuses-term = { -term }",
            ),
        ],
    );
    let about_keys: Vec<_> = found.iter().filter(|line| line.contains(" key ")).collect();
    assert_eq!(about_keys.len(), 2, "{found:#?}");
    assert!(about_keys[0].starts_with("components/bag.rhai:2:") && about_keys[0].ends_with("did you mean `literal`?"));
    assert!(about_keys[1].ends_with("nothing uses the key `literal`"));
}

#[test]
fn a_rename_follows_each_use_and_an_older_save() {
    let world = "{ entities: [{ id: 'a', components: { text: { text: '{@door} {@door.hint} {@doors n=@door}' } } },
                 { id: 'b', components: { text: {}, bag: {} } }] }";
    let script = "fn on_start() { log(tr(\"door\")); this.text.text = \"{@door.hint}!\"; }";
    let entries = [
        ("worlds/level.json", world),
        ("components/bag.json", "{}"),
        ("components/bag.rhai", script),
        ("strings/en.ftl", "# door\r\ndoor   = A door\r\n  .hint = Push\r\ndoors = { door } { door.hint } { $n }\r\n"),
    ];
    let save = Play::new(&entries).run(1).game().save();
    let folder = Folder::new(&entries);
    for (old, new) in [("door", "gate"), ("gate.hint", "gate.tip")] {
        let (status, _, errors) = run("weft", &["rename", &folder.file(""), "key", old, new]);
        assert_eq!(status, 0, "{errors}");
    }
    let strings = "# door\r\ngate   = A door\r\n  .tip = Push\r\ndoors = { gate } { gate.tip } { $n }\r\n";
    assert_eq!(folder.read("strings/en.ftl"), strings);
    assert!(folder.read("worlds/level.json").contains("{@gate} {@gate.tip} {@doors n=@gate}"));
    assert_eq!(folder.read("components/bag.rhai"), script.replace("door.hint", "gate.tip").replace("door", "gate"));
    let program = Engine::new(|_| {}).load(&Files::read(folder.path()).unwrap());
    assert_eq!(shown(&Game::load(&program, &save).unwrap())[1], "Push!");
    assert_eq!(run("weft", &["rename", &folder.file(""), "key", "gate", "doors"]).0, 2);
}
