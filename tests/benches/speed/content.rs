//! Loading and reloading, and how the commands grow with ten times the work.

use std::time::Duration;

use weft_engine::content::ProjectFile;
use weft_engine::prelude::*;

use crate::support::{Folder, crate_world, run as call, start};
use crate::timing::{median, report, timed};

fn five<T>(mut work: impl FnMut() -> T) -> Duration {
    median((0..5).map(|_| timed(&mut work)))
}

/// A file keeps what was parsed from it, so each load needs files of its own.
fn unread(files: &Files) -> Files {
    files.iter().map(|file| (file.path(), file.bytes().unwrap())).collect()
}

fn first_tick(files: &Files) -> Game {
    let mut game = start(&unread(files));
    game.step();
    game
}

fn reload() {
    let kind = |number: usize| {
        (
            format!("entities/t{number}.json"),
            format!("{{ components: {{ sprite: {{ layer: {number} }}, collider: {{}} }} }}"),
        )
    };
    let world = |number: usize| {
        let entities: String =
            (0..100).map(|index| format!("{{ id: 'e{index}', type: 't{}' }},", (number * 10 + index) % 2000)).collect();
        (format!("worlds/w{number}.json"), format!("{{ entities: [{entities}] }}"))
    };
    let mut files: Files = (0..2000)
        .map(kind)
        .chain((0..200).map(world))
        .chain([("game.json".into(), "{ start: 'w0' }".into())])
        .collect();
    let engine = Engine::new(|_| {});
    let (whole, program) = (five(|| engine.load(&unread(&files))), engine.load(&files));
    let mut game = Game::new(&program, &Start::default()).unwrap();
    let mut layers = 1..;
    let one = five(|| {
        files.insert(ProjectFile::new(
            "entities/t7.json",
            format!("{{ components: {{ sprite: {{ layer: -{} }} }} }}", layers.next().unwrap()),
        ));
        game.patch(&game.program().reload(&files));
    });
    assert_eq!(game.world().get::<Sprite>(game.world().find("e7").unwrap()).unwrap().layer, -5);
    report("one changed type of 2,000, with 200 worlds", one, "loading that project", whole);
}

/// Checking, exporting, saving a game and importing, with so many entities.
fn commands(count: usize) -> [Duration; 4] {
    let (files, folder) = (crate_world(count), Folder::new(&[]));
    for file in files.iter() {
        folder.write(file.path(), file.bytes().unwrap());
    }
    let objects: String = (1..=count)
        .map(|id| format!(r#"<object id="{id}" class="Box" x="{id}" y="0" width="8" height="8"/>"#))
        .collect();
    folder.write("map.tmx", format!(r#"<map orientation="orthogonal" width="9" height="9" tilewidth="8" tileheight="8"><objectgroup id="1">{objects}</objectgroup></map>"#));
    // A stand-in for the player, or its size would hide the content's.
    folder.write("player", b"\x7fELF");
    let weft = |arguments: &[&str]| timed(|| assert_eq!(call("weft", arguments).0, 0, "{arguments:?}"));
    let ([root, out, player, map, new], game) =
        (["", "out", "player", "map.tmx", "new"].map(|path| folder.file(path)), first_tick(&files));
    [
        weft(&["check", &root]),
        weft(&["export", &root, "--out", &out, "--player", &player]),
        timed(|| game.save()),
        weft(&["import", &map, "--into", &new]),
    ]
}

pub fn run() {
    let (large, small) = (crate_world(100_000), crate_world(10_000));
    let (text, load) = (large.get("worlds/level.json").unwrap().text().unwrap(), five(|| first_tick(&large)));
    report(
        "load 100,000 instances to the first tick",
        load,
        "serde_json to a Value",
        five(|| serde_json::from_str::<serde_json::Value>(text).unwrap()),
    );
    report("load 100,000 instances to the first tick", load, "10,000", five(|| first_tick(&small)));
    reload();
    for ((name, large), small) in
        ["check", "export", "save a game of", "import"].into_iter().zip(commands(100_000)).zip(commands(10_000))
    {
        report(&format!("{name} 100,000 instances"), large, "10,000", small);
    }
}
