//! Stories in other languages.

use std::collections::BTreeMap;

use super::{GAME, STORY, read_on, shown, talking};
use crate::support::{Folder, run};

const SHOP: &str = "VAR coins = 1\nVAR name = \"[b]Al\"\n\
    Mara: {name}, you have {coins} {coins > 0: shiny|dull} coins. #id:coins\n* Buy[.] it. #id:buy\n- Untranslated.";
const GERMAN: &str = "speaker-mara = Marie\nbuy = Kaufen.\nbuy-2 = Ich kaufe es.\ncoins-2 = [i]blanke[/i]\n\
    coins = Du hast { $coins ->\n [one] eine { $value } Münze\n *[other] { $coins } Münzen\n }, { $name }.";

#[test]
fn lines_choices_and_names_are_translated_with_their_values_even_in_the_middle_of_a_talk() {
    let mut play = talking(SHOP, &[("strings/de.ftl", GERMAN)]);
    assert_eq!(shown(play.game()), "Mara: [b]Al, you have 1 shiny coins. [Buy.]");
    play.runner.game.prefer_languages(["de"]);
    play.run(1);
    let pages = ["Marie: Du hast eine blanke Münze, [b]Al. [Kaufen.]", "Ich kaufe es.", "Untranslated."];
    assert_eq!(read_on(&mut play, &[0]), pages);
}

#[test]
fn missing_lines_are_named_and_ids_keep_each_key() {
    let ink = "== a\r\nMara: Hello there. // hi\r\n* Yes[.], gladly. -> b\r\n== b\r\n- {&One|Two}\r\n{true:\r\n  Go #tag -> END\r\n}\r\n";
    let world = "{ entities: [{ components: { talker: { story: 'assets/story.ink' } } }] }";
    let folder = Folder::new(&[GAME, (STORY, ink), ("strings/de.ftl", ""), ("worlds/level.json", world)]);
    let texts = || -> BTreeMap<_, _> {
        let program = weft_engine::Engine::new(|_| {}).load(&weft_engine::prelude::Files::read(folder.path()).unwrap());
        assert_eq!(program.diagnostics, []);
        program.source_texts().iter().map(|text| (text.text.clone(), text.key.clone())).collect()
    };
    let before = texts();
    assert_eq!(Vec::from_iter(before.keys()), ["Go", "Hello there.", "Mara", "One", "Two", "Yes, gladly.", "Yes."]);
    let key = &before["Hello there."];
    assert!(
        run("weft", &["check", &folder.file("")])
            .2
            .contains(&format!("de.ftl:1:1: warning: the key `{key}` is missing"))
    );

    assert_eq!(run("weft", &["line-ids", &folder.file("")]).1.trim(), "wrote assets/story.ink");
    assert!(folder.read(STORY).contains(&format!("Hello there. #id:{key} // hi\r\n")) && texts() == before);
    assert_eq!(run("weft", &["line-ids", &folder.file("")]).1, "");
    folder.write(STORY, folder.read(STORY).replace("Hello there", "Good day"));
    assert_eq!(texts()["Good day."], *key);
    folder.write("strings/de.ftl", format!("{key} = Hallo {{ $name }}"));
    assert!(run("weft", &["check", &folder.file("")]).2.contains("has the variable `name`, which it lacks"));
}
