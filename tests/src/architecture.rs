//! The invariants of `docs/architecture.md` that are absences.

use std::path::{Path, PathBuf};

use crate::support::repository;

/// A module may name only those before it.
const ENGINE: [&str; 11] =
    ["schema", "ecs", "draw", "content", "sim", "systems", "script", "net", "gpu", "audio", "view"];
const EDITOR: [&str; 15] = [
    "document",
    "export",
    "integration",
    "painting",
    "play",
    "task",
    "theme",
    "widgets",
    "workspace",
    "stage",
    "actions",
    "tools",
    "panels",
    "app",
    "cli",
];

/// Each Rust file at or below a place, with its code, comments left out.
fn sources(place: &Path) -> Vec<(PathBuf, String)> {
    if place.is_dir() {
        return place.read_dir().unwrap().flat_map(|entry| sources(&entry.unwrap().path())).collect();
    }
    let text = std::fs::read_to_string(place.with_extension("rs")).unwrap_or_default();
    vec![(place.to_owned(), text.lines().filter(|line| !line.trim_start().starts_with("//")).collect())]
}

#[track_caller]
fn assert_absent(place: &str, words: &[&str], except: &[&str]) {
    let files = sources(&repository().join(place));
    assert!(files.iter().any(|(_, code)| !code.is_empty()), "{place} has no code");
    for (path, code) in files
        .iter()
        .filter(|(path, _)| !except.iter().any(|allowed| path.starts_with(repository().join(place).join(allowed))))
    {
        assert_eq!(words.iter().find(|word| code.contains(*word)), None, "in {}", path.display());
    }
}

#[test]
fn no_module_imports_upward() {
    for (krate, modules) in [("engine", &ENGINE[..]), ("editor", &EDITOR)] {
        for (height, module) in modules.iter().enumerate() {
            let above: Vec<_> = modules[height + 1..]
                .iter()
                .flat_map(|above| [format!("crate::{above}::"), format!("crate::{above};")])
                .collect();
            assert_absent(&format!("{krate}/src/{module}"), &above.iter().map(String::as_str).collect::<Vec<_>>(), &[]);
        }
    }
}

#[test]
fn libraries_stay_in_their_rooms() {
    assert_absent("engine/src", &["rapier2d"], &["systems/physics"]);
    assert_absent("engine/src", &["wgpu::"], &["gpu", "view/paint.rs"]);
    assert_absent("engine/src", &["renet", "UdpSocket"], &["net/udp"]);
    assert_absent("engine/src", &["kira"], &["audio"]);
    assert_absent("engine/src", &["rhai::"], &["script"]);
    ["editor/src/document", "editor/src/export", "editor/src/integration", "editor/src/painting", "editor/src/play"]
        .into_iter()
        .for_each(|place| assert_absent(place, &["egui"], &[]));
    assert!(!std::fs::read_to_string(repository().join("player/Cargo.toml")).unwrap().contains("weft-editor"));
}

#[test]
fn no_clock_hash_order_or_platform_maths_reaches_the_simulation() {
    for module in ["ecs", "sim", "systems", "script"] {
        assert_absent(
            &format!("engine/src/{module}"),
            &[
                "Instant",
                "SystemTime",
                "HashMap",
                "HashSet",
                ".sin()",
                ".cos()",
                ".tan()",
                ".powf(",
                ".exp()",
                ".atan2(",
            ],
            // Its one hash map is only looked up, never walked.
            &["world.rs"],
        );
    }
}

#[test]
fn only_the_theme_spells_out_colours_and_no_panel_names_a_component() {
    assert_absent("editor/src", &["Color32::"], &["theme.rs"]);
    for place in ["editor/src/panels", "editor/src/widgets", "editor/src/tools"] {
        assert_absent(place, &["\"sprite\"", "\"collider\"", "\"rules\"", "Sprite", "Collider", "Platformer"], &[]);
    }
}
