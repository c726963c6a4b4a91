//! Whole ticks: beside Godot 3 moving nodes from GDScript, and with messages in a large tree.

use std::process::Command;
use std::time::Duration;

use weft_engine::prelude::*;

use crate::support::{Folder, crowd, start};
use crate::timing::{race, report};

/// One loop over all nodes, which is faster than a `_process` in each. It prints the median microseconds of a pass.
const GDSCRIPT: &str = "extends SceneTree
func _init():
\tvar nodes = []
\tfor _group in range(COUNT / 100):
\t\tvar parent = Node2D.new()
\t\troot.add_child(parent)
\t\tfor _i in range(100):
\t\t\tnodes.append(Node2D.new())
\t\t\tparent.add_child(nodes[-1])
\tvar step = Vector2(60, 30) / 60.0
\tvar times = []
\tfor _pass in range(21):
\t\tvar began = OS.get_ticks_usec()
\t\tfor node in nodes:
\t\t\tnode.position += step
\t\ttimes.append(OS.get_ticks_usec() - began)
\ttimes.sort()
\tprint('median ', times[10], ' x ', nodes[-1].position.x)
\tquit()
";

fn godot_for(count: usize) -> Option<Duration> {
    // Each new node queues a call, and the queue must hold them all.
    let settings = "[memory]\nlimits/message_queue/max_size_kb=8192\n";
    let folder =
        Folder::new(&[("move.gd", &GDSCRIPT.replace("COUNT", &count.to_string())), ("project.godot", settings)]);
    let output = Command::new("godot3-server").args(["-s", "move.gd"]).current_dir(folder.path()).output().ok()?;
    let said = String::from_utf8_lossy(&output.stdout);
    Some(Duration::from_micros(said.split_once("median ")?.1.split_once(" x 21")?.0.parse().ok()?))
}

fn tick_of(mut game: Game) -> Duration {
    let [time] = race(30, [&mut || game.step()]);
    let moved =
        game.world().iter::<&Transform>().filter(|(_, transform)| (transform.position.x - 60.0).abs() < 0.01).count();
    assert_eq!(moved + 1, game.world().entity_count(), "not all have moved");
    time
}

/// Each node has ten children. Every so many listen, and the last emits in each tick.
fn tree(size: usize) -> Game {
    let entity = |number: usize| {
        let parent = if number == 0 { String::new() } else { format!("parent: 'e{}',", (number - 1) / 10) };
        let role = if number == size - 1 {
            "crier: {}"
        } else if number.is_multiple_of(size / 100) {
            "health: { current: 1, max: 1e6 }"
        } else {
            ""
        };
        format!("{parent} components: {{ {role} }}")
    };
    start(&crowd(
        size,
        entity,
        &[("components/crier.json", "{}"), ("components/crier.rhai", "fn on_tick() { emit(\"heal\"); }")],
    ))
}

pub fn run() {
    let movers =
        |count| tick_of(start(&crowd(count, |_| "components: { motion: { velocity: [60, 30] } }".into(), &[])));
    let moving = movers(100_000);
    match godot_for(100_000) {
        Some(theirs) => report("a tick of 100,000 with motion", moving, "Godot 3", theirs),
        None => println!("godot3-server is not installed; 100,000 with motion take {moving:.2?}"),
    }
    report("a tick of 100,000 with motion", moving, "10,000", movers(10_000));

    let tween = "components: { transform: {}, rules: { list: [{ on: 'start', do: [
        { kind: 'tween', field: 'transform.position', to: [600, 300], seconds: 60 }] }] } }";
    let slide = "components: { transform: {}, slide: { by: [600, 300], seconds: 60 } }";
    let [mut tweened, mut sliding] = [tween, slide].map(|members| start(&crowd(3000, |_| members.into(), &[])));
    let [ours, theirs] = race(200, [&mut || tweened.step(), &mut || sliding.step()]);
    for game in [&tweened, &sliding] {
        let moved = game.world().iter::<&Transform>().filter(|(_, transform)| transform.position.x > 1.0).count();
        assert_eq!(moved, 3000, "not all have moved");
    }
    report("a tick of 3,000 tweens of a position", ours, "3,000 with slide", theirs);

    let [mut large, mut small] = [50_000, 5_000].map(tree);
    let [ours, theirs] = race(200, [&mut || large.step(), &mut || small.step()]);
    assert!(
        large.world().iter::<&Health>().filter(|(_, health)| health.current > 400.0).count() == 100,
        "not all have heard"
    );
    report("emit to 100 in a tree of 50,000", ours, "a tree of 5,000", theirs);
}
