//! A probe sees the values of a handler's lines, and changes nothing by that.

use std::sync::{Arc, Mutex};

use weft_engine::prelude::*;
use weft_engine::sim::{Probe, TraceEvent};

use crate::support::Play;

#[derive(Default)]
struct LineProbe(Mutex<Vec<String>>);

impl Probe for LineProbe {
    fn watches(&self, world: &World, entity: Entity) -> bool {
        world.find("a") == Some(entity)
    }

    fn on_event(&self, _: &World, event: TraceEvent<'_>) {
        if let TraceEvent::Lines { values, .. } = event {
            let lines =
                values.iter().map(|line| format!("{}: {} = {} ×{}", line.line, line.label, line.value, line.times));
            self.0.lock().unwrap().extend(lines);
        }
    }
}

fn watched(script: &str) -> (Vec<String>, Vec<String>) {
    let files = [("components/c.json", "{ fields: { n: { type: 'int' } } }"), ("components/c.rhai", script)];
    let mut plain =
        Play::with_more("{ id: 'a', components: { c: {} } }, { id: 'b', components: { c: { n: 50 } } }", &files);
    let mut traced = plain.clone();
    let probe = Arc::new(LineProbe::default());
    traced.runner.game.set_probe(Some(probe.clone()));
    let faults = plain.run(1).faults();
    assert_eq!(traced.run(1).faults(), faults);
    assert_eq!(traced.game().hash(), plain.game().hash());
    (probe.0.lock().unwrap().clone(), faults)
}

#[test]
fn each_line_shows_its_last_value_for_the_watched_entity() {
    let (lines, _) = watched(
        "fn on_tick() {
            let way = vec2(3, 4);
            for i in 0..3 {
                if i == 1 { continue; }
                this.c.n += twice(i);
            }
        }
        fn twice(x) { x * 2 }",
    );
    assert_eq!(
        lines,
        ["2: way = vec2(3, 4) ×1", "3: i = 2 ×3", "4:  = false ×3", "5: c.n = 4 ×2", "8:  = 4 ×2", "8: x = 2 ×2"]
    );
}

#[test]
fn a_watched_handler_reaches_its_limit_at_the_same_step() {
    let (lines, faults) = watched(
        "fn on_tick() { let t = \"\"; t.pad(40000, 'x');\n let n = 0;\n loop {\n n += 1;\n t.contains(\"y\"); this.c.n = n; } }",
    );
    assert!(faults[0].contains("10 million operations"), "{faults:?}");
    assert!(lines.iter().any(|line| line.starts_with("4: n = 9")), "{lines:?}");
}
