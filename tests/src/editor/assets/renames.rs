//! Renaming an animation: its uses and saved games follow, and its namesakes in other sheets stay.

use serde_json::json;
use weft_engine::prelude::*;

use super::project;
use crate::support::{EditorWindow, Folder, Play, repository, run};

const SHEET: &str = "{ image: 'assets/a.png', frame_size: [1, 1], animations: { rest: { frames: [0] }, bite: { frames: [1, 2], fps: 1 } } }";
const BAT: &str = "{ components: { sprite: { image: 'assets/bat.sheet.json' }, fangs: {}, persist: { fields: ['animator.animation'] },
    animator: { animation: 'rest', states: [{ animation: 'bite', if: [{ field: 'sprite.flip_x', value: true }] }] },
    rules: { list: [
        { on: 'pressed', do: [{ kind: 'set', field: 'animator.animation', value: 'bite' }] },
        { on: 'animation_end', if: [{ field: 'msg.animation', value: 'bite' }], do: [{ kind: 'send', message: 'play', data: { animation: 'bite' } }] },
        { on: 'touch', if: [{ expr: 'this.animator.current == \"bite\"' }, { field: 'other.animator.current', value: 'bite' }], do: [] }] } } }";
const RAT: &str = "{ components: { sprite: { image: 'assets/rat.sheet.json' }, animator: { animation: 'rest' },
    rules: { list: [{ on: 'pressed', do: [{ kind: 'set', field: 'animator.animation', value: 'bite' }] }] } } }";
const FANGS: &str = r#"fn on_hurt(msg) { this.animator.animation = "bite"; send(this, "play", #{ animation: "bite" }); }
fn on_animation_end(msg) { if msg.animation == "bite" { log(1); } }
fn on_touch(msg) { send(msg.other, "play", #{ animation: "bite" }); }
"#;
const WORLD: &str = "{ entities: [{ id: 'bat', type: 'bat' }, { id: 'rat', type: 'rat' },
    { id: 'odd', type: 'rat', components: { sprite: { image: 'assets/rat.sheet.json' }, animator: { animation: 'bite' } } },
    { type: 'bat', components: { animator: { animation: 'bite' } } }] }";
const PLAYTEST: &str = "{ ticks: 3, inputs: [{ tick: 1, press: ['jump'] }], expect: [
    { entity: 'bat', field: 'animator.current', value: 'bite' }, { entity: 'rat', field: 'animator.current', value: 'bite' }] }";

fn cave(more: &[(&str, &str)]) -> Folder {
    let files = [
        ("assets/bat.sheet.json", SHEET),
        ("assets/rat.sheet.json", SHEET),
        ("entities/bat.json", BAT),
        ("entities/rat.json", RAT),
        ("components/fangs.json", "{}"),
        ("components/fangs.rhai", FANGS),
        ("worlds/level.json", WORLD),
        ("playtests/bites.json", PLAYTEST),
    ];
    project(&[&files, more].concat(), &[("assets/a.png", [4, 1])])
}

/// Returns the warnings.
#[track_caller]
fn rename(folder: &Folder, old: &str, new: &str) -> String {
    let (status, _, warnings) = run("weft", &["rename", &folder.file(""), "animation", old, new]);
    assert_eq!(status, 0, "{warnings}");
    warnings
}

fn count(folder: &Folder, path: &str) -> [usize; 2] {
    ["nip", "bite"].map(|name| folder.read(path).matches(name).count())
}

#[test]
fn the_uses_of_one_sheet_follow_and_those_that_may_mean_another_are_listed() {
    let mut window = EditorWindow::on(cave(&[]));
    window.command("bat.sheet").click("ListItem:bite").key("F2 Ctrl+A").type_text("rest");
    assert!(window.shows("is taken"));
    window.key("Ctrl+A").enter("nip").wait_for("Check these by hand").key("Enter Ctrl+S");
    assert_eq!(window.value("Frames"), "1, 2");
    let counts = ["assets/bat.sheet.json", "assets/rat.sheet.json", "entities/bat.json", "entities/rat.json"];
    assert_eq!(counts.map(|path| count(&window.folder, path)), [[1, 0], [0, 1], [5, 1], [0, 1]]);
    let counts = ["components/fangs.rhai", "worlds/level.json", "playtests/bites.json"];
    assert_eq!(counts.map(|path| count(&window.folder, path)), [[3, 1], [1, 1], [1, 1]]);
    assert_eq!(window.folder.json("worlds/level.json", "/entities/3/components/animator/animation"), "nip");
    assert_eq!(window.key("Ctrl+Z Ctrl+S").folder.read("entities/bat.json"), BAT);
}

#[test]
fn a_name_that_no_other_sheet_has_follows_everywhere() {
    let folder = cave(&[]);
    rename(&folder, "assets/rat.sheet.json:bite", "gnaw");
    assert_eq!(rename(&folder, "assets/bat.sheet.json:bite", "nip"), "");
    assert_eq!(["entities/bat.json", "components/fangs.rhai"].map(|path| count(&folder, path)), [[6, 0], [4, 0]]);
}

#[test]
fn sheets_that_share_a_use_are_renamed_together_unless_one_has_the_name() {
    let albino = "{ extends: 'bat', components: { sprite: { image: 'assets/albino.sheet.json' } } }";
    let folder = cave(&[("entities/albino.json", albino), ("assets/albino.sheet.json", &SHEET.replace("rest", "nap"))]);
    let (status, _, error) =
        run("weft", &["rename", &folder.file(""), "animation", "assets/bat.sheet.json:bite", "nap"]);
    assert!(status != 0 && error.contains("albino.sheet.json has both"), "{error}");
    rename(&folder, "assets/bat.sheet.json:bite", "nip");
    assert_eq!(
        ["albino", "bat", "rat"].map(|name| count(&folder, &format!("assets/{name}.sheet.json"))),
        [[1, 0], [1, 0], [0, 1]]
    );
    assert_eq!(folder.json("renames.json", "/renames/1/of"), json!("assets/albino.sheet.json"));
}

#[test]
fn a_saved_game_follows_by_each_entitys_sheet_also_when_the_sheet_moves() {
    let folder = cave(&[]);
    let engine = Engine::new(|_| {});
    let mut play = Play::with(&engine, Files::read(folder.path()).unwrap());
    let save = play.run(1).tap("jump").run(70).game().save();
    rename(&folder, "assets/bat.sheet.json:bite", "nip");
    assert_eq!(
        run("weft", &["rename", &folder.file(""), "asset", "assets/bat.sheet.json", "assets/b.sheet.json"]).0,
        0
    );
    play.runner.game = Game::load(&engine.load(&Files::read(folder.path()).unwrap()), &save).unwrap();
    let shown = ["bat.animator.animation", "bat.animator.current", "rat.animator.animation"].map(|path| play.get(path));
    assert_eq!(shown, ["nip", "nip", "bite"].map(Value::from));
    assert_eq!(play.run(1).number("bat.sprite.frame"), 2.0);
    assert_eq!(play.faults(), [""; 0]);
}

#[test]
fn in_the_samples_a_name_of_many_sheets_changes_only_where_it_is_meant() {
    let folder = Folder::copy_of(&repository().join("content"));
    std::fs::remove_dir_all(folder.path().join("playtests")).unwrap();
    rename(&folder, "assets/run/coin.sheet.json:spin", "twirl");
    rename(&folder, "assets/swarm/moth.sheet.json:idle", "flutter");
    let shown = |name: &str| folder.json(&format!("entities/{name}.json"), "/components/animator/animation");
    let names = ["run/coin", "run/fireball", "keep/items/coin", "swarm/pests/pest", "swarm/lantern"];
    assert_eq!(names.map(shown), ["twirl", "spin", "spin", "flutter", "idle"].map(|name| json!(name)));
    assert!(folder.read("assets/swarm/wasp.sheet.json").contains("flutter"));
}
