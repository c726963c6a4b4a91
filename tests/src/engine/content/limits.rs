//! Content past a limit is refused with the reason, and content near one is no trouble.

use weft_engine::content::ProjectFile;
use weft_engine::prelude::*;
use weft_engine::sim::RenderOptions;

use crate::support::{Folder, Play, files};

fn faults(files: &Files) -> String {
    Engine::new(|_| {}).load(files).diagnostics.iter().map(|fault| format!("{fault}\n")).collect()
}

fn with_types(count: usize, text: impl Fn(usize) -> String, entities: &str) -> Files {
    let mut files =
        files(&[("worlds/level.json", &format!("{{ entities: [{entities}] }}")), ("entities/t0.json", "{}")]);
    for number in 1..=count {
        files.insert(ProjectFile::new(&format!("entities/t{number}.json"), text(number - 1)));
    }
    files
}

#[test]
fn each_limit_is_named() {
    let doubling = |below| format!("{{ children: {{ a: {{ type: 't{below}' }}, b: {{ type: 't{below}' }} }} }}");
    assert!(faults(&with_types(60, doubling, "")).contains("more than 100000 entities"));
    assert!(
        faults(&with_types(15, doubling, &"{ type: 't15' },".repeat(100)))
            .contains("6553500 entities, and the most is 2000000")
    );
    assert!(faults(&with_types(3000, |below| format!("{{ extends: 't{below}' }}"), "")).contains("more than 64 deep"));
    assert!(
        faults(&with_types(1, |_| format!("{{ doc: {}{} }}", "[".repeat(200), "]".repeat(200)), ""))
            .contains("nest more than 128 deep")
    );
    assert!(faults(&with_types(1, |_| "[".repeat(1_000_000), "")).to_lowercase().contains("nest"));

    let folder = Folder::new(&[("worlds/level.json", "{}"), ("assets/wide.png", "")]);
    image::GrayImage::new(8193, 1).save(folder.file("assets/wide.png")).unwrap();
    std::fs::File::create(folder.file("worlds/huge.json")).unwrap().set_len(1 << 30).unwrap();
    let found = faults(&Files::read(folder.path()).unwrap());
    assert!(found.contains("more than 8192 pixels") && found.contains("larger than 256 MB"), "{found}");
}

#[test]
fn a_parent_chain_10000_deep_loads_runs_is_saved_and_dies_without_overflowing_the_stack() {
    let chain: String = (1..10_000)
        .map(|depth| {
            format!(
                "{{ id: 'e{depth}', parent: 'e{}', components: {{ transform: {{ position: [1, 0] }} }} }},",
                depth - 1
            )
        })
        .collect();
    let mut play = Play::world(&format!(
        "{chain} {{ id: 'tip', parent: 'e9999', components: {{ sprite: {{}}, collider: {{}} }} }},
         {{ id: 'e0', components: {{ timer: {{ seconds: 0.05, message: 'damage' }}, health: {{}} }} }}"
    ));
    play.run(1).assert_at("tip", [9999.0, 0.0]);
    play.game().render(&RenderOptions::default());
    assert_eq!(Game::load(play.game().program(), &play.game().save()).unwrap().hash(), play.game().hash());
    assert!(!play.run(5).has("tip"));
}

#[test]
fn no_path_in_content_and_no_link_reads_outside_the_project() {
    let outside = Folder::new(&[("secret.ttf", ""), ("entities/spy.json", "{}")]);
    let secret = serde_json::to_string(&outside.file("secret.ttf")).unwrap();
    let folder = Folder::new(&[
        ("game.json", "{ start: 'level', addons: ['..'] }"),
        (
            "worlds/level.json",
            &format!(
                "{{ entities: [{{ type: '../../entities/spy', components: {{ text: {{ font: {secret} }} }} }}] }}"
            ),
        ),
    ]);
    let found = faults(&Files::read(folder.path()).unwrap());
    assert!(
        ["no add-on `..`", "no type `../../entities/spy`", "no asset"].iter().all(|cause| found.contains(cause)),
        "{found}"
    );
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(outside.file("entities"), folder.file("entities")).unwrap();
        std::os::unix::fs::symlink(outside.file("game.json"), folder.file("worlds/linked.json")).unwrap();
        assert_eq!(faults(&Files::read(folder.path()).unwrap()).matches("leads out of the project").count(), 2);
    }
}

#[test]
fn degenerate_shapes_are_diagnostics_and_panic_nothing_even_when_run() {
    let colliders = [
        "size: [0, 4]",
        "size: [-1, 4]",
        "size: [1e30, 1]",
        "shape: 'circle', radius: 0",
        "shape: 'polygon', points: [[0, 0], [1, 1]]",
        "shape: 'polygon', points: [[0, 0], [1, 1], [2, 2]]",
        "shape: 'polygon', points: [[0, 0], [9, 9], [9, 0], [0, 9]]",
    ];
    for collider in colliders {
        let world = format!(
            "{{ entities: [{{ components: {{ body: {{}}, collider: {{ {collider} }} }} }}, {{ components: {{ platformer: {{}}, transform: {{ scale: [0, 1e30] }} }} }}] }}"
        );
        let program = Engine::new(|_| {}).load(&files(&[("worlds/level.json", &world)]));
        assert!(program.has_errors(), "{collider}");
        let mut game = Game::new(&program, &Start::default()).unwrap();
        for _ in 0..5 {
            game.step();
        }
    }
}

fn with_entities(entities: &str) -> Files {
    files(&[("worlds/level.json", &format!("{{ entities: [\n{entities}] }}"))])
}

#[test]
fn slow_movement_keeps_its_speed_up_to_the_distance_that_gets_a_warning() {
    let speed_at = |x: f32, speed: f32| {
        let mut play = Play::world(&format!(
            "{{ id: 'snail', components: {{ transform: {{ position: [{x}, 0] }}, body: {{ kind: 'kinematic', velocity: [{speed}, 0] }} }} }}"
        ));
        (play.run(600).position("snail").x - x) / 10.0
    };
    for speed in [1.0, 2.0, 3.0, 5.0, 10.0] {
        assert!((speed_at(65_400.0, speed) - speed).abs() < 0.47, "at {speed} px/s");
    }
    assert!(speed_at(65_536.0, 3.0) > 3.7);
}

#[test]
fn all_that_is_too_far_from_the_origin_makes_one_warning_for_its_world() {
    let crowd = "{ parent: 'isle', components: { transform: { position: [0, -10000] } } },\n".repeat(3000);
    let isle = "{ id: 'isle', components: { transform: { position: [0, -50000], scale: [2, 2] } } }";
    assert_eq!(
        faults(&with_entities(&format!("{crowd}{isle}"))),
        "worlds/level.json:2:56: warning: `@0` at [0, -70000] is more than 65536 px from the origin, as are 2999 more \
        entities. Positions are so coarse there that slow movement has the wrong speed or stops; move the content \
        nearer to [0, 0], or split it into several worlds\n"
    );
    let found = faults(&with_entities(&format!("{crowd}{}", isle.replace("-50000", "-80000"))));
    assert!(found.starts_with("worlds/level.json:3002:52: warning: `isle` at"), "{found}");

    let mut files = with_entities(isle);
    assert_eq!(faults(&files), "");
    files.insert(ProjectFile::new("game.json", "{ start: 'level', tick_rate: 120 }"));
    assert!(faults(&files).contains("more than 32768 px"));
}

#[test]
fn the_warning_of_a_far_cell_comes_and_goes_with_each_reload() {
    let with_run = |start: &str| {
        with_entities(&format!(
            "{{ id: 'ground', components: {{ tilemap: {{ cells: {{ '0,0': '0,0',\n'{start}': '. 0,0' }} }} }} }}"
        ))
    };
    let mut files = with_run("4080,2");
    let mut program = Engine::new(|_| {}).load(&files);
    for (start, count) in [("4080,2", 0), ("4096,2", 1), ("16,2", 0)] {
        files.insert(with_run(start).get("worlds/level.json").unwrap().clone());
        program = program.reload(&files);
        assert_eq!(program.diagnostics.len(), count);
        for warning in program.diagnostics.iter().map(ToString::to_string) {
            let start = "worlds/level.json:3:11: warning: the cell 4097,2 of `ground` at [65560, 40] is more than";
            assert!(warning.starts_with(start), "{warning}");
        }
    }
}
