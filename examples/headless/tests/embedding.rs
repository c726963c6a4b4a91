//! The example runs, and needs nothing that draws or sounds.

use std::process::Command;

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_faster_hero_leaps_farther() {
    let said = output(&mut Command::new(env!("CARGO_BIN_EXE_headless")));
    let leaps: Vec<f32> = said.lines().map(|line| line.split(' ').nth(2).unwrap().parse().unwrap()).collect();
    assert!(leaps[0] > 20.0 && (leaps[2] / leaps[0] - 3.0).abs() < 0.1, "{said}");
}

#[test]
fn it_depends_on_no_graphics_sound_or_window() {
    let tree =
        output(Command::new(env!("CARGO")).args(["tree", "--package", "headless", "--prefix", "none", "--offline"]));
    let has = |name: &str| tree.lines().any(|line| line.starts_with(name));
    assert!(has("rapier2d") && !["wgpu", "egui", "winit", "kira", "gilrs"].into_iter().any(has), "{tree}");
}
