//! Scripts, beside the same game in typed GDScript on Godot 4.

use std::process::Command;
use std::time::Duration;

use weft_engine::prelude::*;

use crate::support::{Folder, crowd, start};
use crate::timing::{median, race, report, timed};

const TICKS: usize = 60;

/// Prints the median microseconds of a frame, and the `result` of the last node.
const GODOT_MAIN: &str = "extends SceneTree
var times := []
var last := 0
func _init():
\tfor i in COUNT:
\t\troot.add_child(preload('res://actor.gd').new())
func _physics_process(_dt: float) -> bool:
\tvar now := Time.get_ticks_usec()
\tif last > 0: times.append(now - last)
\tlast = now
\tif times.size() < TICKS: return false
\ttimes.sort()
\tprint('median ', times[TICKS / 2], ' result ', root.get_child(-1).result)
\treturn true
";

/// One script in both languages. After `TICKS` ticks, each entity's `result` must be the one given here.
struct Workload {
    name: &'static str,
    count: usize,
    rhai: &'static str,
    gdscript: &'static str,
    result: i64,
}

const HOMING: Workload = Workload {
    name: "10,000 home in on a target by on_tick",
    count: 10_000,
    rhai: "fn on_tick(msg) {
        let offset = this.actor.target - this.transform.position;
        this.transform.rotation = offset.angle;
        this.transform.position += offset.normalized * 120.0 * msg.dt;
        if offset.length < 3.0 { this.actor.target = -this.actor.target; this.actor.result += 1; }
    }",
    gdscript: "extends Node2D
var target := Vector2(16, 12)
var result := 0
func _physics_process(dt: float) -> void:
\tvar offset := target - position
\trotation = offset.angle()
\tposition += offset.normalized() * 120.0 * dt
\tif offset.length() < 3.0:
\t\ttarget = -target
\t\tresult += 1
",
    result: 3,
};

const DISTANCES: Workload = Workload {
    name: "distances over a grid of 64 by 64",
    count: 1,
    rhai: "fn on_tick() {
        let steps = [];
        steps.pad(4096, 0);
        steps[0] = 1;
        let edge = [0];
        while !edge.is_empty() {
            let next = [];
            for here in edge {
                for there in [here + 1, here + 64, here - 1, here - 64] {
                    if there < 0 || there >= 4096 || there % 10 == 5 || steps[there] > 0 { continue; }
                    steps[there] = steps[here] + 1;
                    next.push(there);
                }
            }
            edge = next;
        }
        this.actor.result = steps[4094];
    }",
    gdscript: "extends Node
var result := 0
func _physics_process(_dt: float) -> void:
\tvar steps: Array[int] = []
\tsteps.resize(4096)
\tsteps[0] = 1
\tvar edge: Array[int] = [0]
\twhile not edge.is_empty():
\t\tvar next: Array[int] = []
\t\tfor here in edge:
\t\t\tfor there: int in [here + 1, here + 64, here - 1, here - 64]:
\t\t\t\tif there < 0 or there >= 4096 or there % 10 == 5 or steps[there] > 0: continue
\t\t\t\tsteps[there] = steps[here] + 1
\t\t\t\tnext.append(there)
\t\tedge = next
\tresult = steps[4094]
",
    result: 67,
};

fn game_of(count: usize, script: &str) -> Game {
    let schema = "{ requires: ['transform'], fields: {
        result: { type: 'int' }, target: { type: 'vec2', default: [16, 12] }, cells: { type: 'list', of: { type: 'int' } },
    } }";
    let actor = [("components/actor.json", schema), ("components/actor.rhai", script)];
    start(&crowd(count, |_| "components: { actor: {} }".into(), &actor))
}

fn result_of(game: &Game) -> i64 {
    let dump = game.dump();
    let last =
        dump["entities"].as_array().and_then(|entities| entities.iter().rev().find(|entity| entity["id"] != "game"));
    last.and_then(|entity| entity["components"]["actor"]["result"].as_i64()).unwrap()
}

fn weft_tick(workload: &Workload) -> Duration {
    let mut game = game_of(workload.count, workload.rhai);
    let time = median((0..TICKS).map(|_| timed(|| game.step())));
    assert_eq!(result_of(&game), workload.result);
    time
}

/// `None` if the program that `GODOT` names, or else `godot`, does not start.
fn godot_tick(workload: &Workload) -> Option<Duration> {
    let main = GODOT_MAIN.replace("COUNT", &workload.count.to_string()).replace("TICKS", &TICKS.to_string());
    let folder =
        Folder::new(&[("main.gd", &main), ("actor.gd", workload.gdscript), ("project.godot", "config_version=5\n")]);
    let mut godot = Command::new(std::env::var_os("GODOT").unwrap_or("godot".into()));
    godot.args(["--headless", "--fixed-fps", "60", "--quit-after", "600", "-s", "main.gd"]).current_dir(folder.path());
    let output = godot.output().ok()?;
    let printed = String::from_utf8_lossy(&output.stdout);
    let ending = format!(" result {}\n", workload.result);
    let time = printed.split_once("median ").and_then(|(_, rest)| rest.split_once(&ending)?.0.parse().ok());
    Some(Duration::from_micros(time.unwrap_or_else(|| panic!("Godot ended otherwise: {output:?}"))))
}

/// Each tick reads and writes 1,000 items of a list in a field.
fn list_game(length: usize) -> Game {
    let script = format!(
        "fn on_start() {{ let cells = []; cells.pad({length}, 0); this.actor.cells = cells; }}
        fn on_tick() {{ for i in 0..1000 {{ this.actor.cells[i % 16] += 1; }} this.actor.result = this.actor.cells[15]; }}"
    );
    game_of(1, &script)
}

pub fn run() {
    for workload in [HOMING, DISTANCES] {
        let ours = weft_tick(&workload);
        match godot_tick(&workload) {
            Some(theirs) => report(workload.name, ours, "Godot 4", theirs),
            None => println!("Godot 4 is not installed; in Weft, {} takes {ours:.2?}", workload.name),
        }
    }
    let [mut long, mut short] = [65_536, 16].map(list_game);
    let [ours, theirs] = race(100, [&mut || long.step(), &mut || short.step()]);
    assert_eq!([result_of(&long), result_of(&short)], [200 * 62; 2]);
    report("1,000 writes to a field's list of 65,536", ours, "a list of 16", theirs);
}
