//! The invariants of `docs/architecture.md` that neither the compiler nor clippy can check.

mod source;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::support::{Folder, repository};
use source::{Crate, ModulePath};

const CRATES: [&str; 12] = [
    "engine/derive",
    "engine/data",
    "engine/content",
    "engine/sim",
    "engine/features",
    "engine/script",
    "engine/net",
    "engine/devices",
    "engine",
    "editor/import",
    "editor",
    "player",
];
/// A module may import only those before it.
const EDITOR_LAYERS: [&str; 18] = [
    "document",
    "export",
    "integration",
    "language",
    "lsp",
    "painting",
    "play",
    "task",
    "theme",
    "widgets",
    "workspace",
    "flows",
    "stage",
    "actions",
    "tools",
    "panels",
    "app",
    "cli",
];
const MAX_FILES_IN_FOLDER: usize = 16;

fn read(name: &str) -> Crate {
    Crate::read(&repository().join(name).join("src"))
}

/// The files and folders that lead back to themselves by imports. An import counts between the two siblings that hold
/// its ends, so two folders form a cycle even if no two of their files do.
fn cycles(source: &Crate) -> Vec<String> {
    let mut edges = BTreeMap::<ModulePath, BTreeSet<ModulePath>>::new();
    for from in source.0.keys() {
        for to in source.imports(from) {
            let shared = from.iter().zip(&to).take_while(|(from, to)| from == to).count();
            if shared < to.len() {
                edges.entry(from[..=shared].to_vec()).or_default().insert(to[..=shared].to_vec());
            }
        }
    }
    let is_in_cycle = |start: &&ModulePath| {
        let mut reached = BTreeSet::new();
        let mut pending = vec![*start];
        while let Some(module) = pending.pop() {
            pending.extend(edges.get(module).into_iter().flatten().filter(|next| reached.insert(*next)));
        }
        reached.contains(start)
    };
    edges.keys().filter(is_in_cycle).map(|module| module.join("::")).collect()
}

#[test]
fn no_files_or_folders_import_each_other() {
    for name in CRATES {
        assert_eq!(cycles(&read(name)), [""; 0], "in {name}");
    }
}

#[test]
fn a_cycle_is_found_through_groups_re_exports_and_folders() {
    let folder = Folder::new(&[
        ("lib.rs", "pub use a::A; pub use b::B;"),
        ("a.rs", "use crate::{b::{B}, clean};"),
        ("b/mod.rs", "pub use one::B;"),
        ("b/one.rs", "pub struct B;"),
        ("b/two.rs", "fn f(_: crate::A) {}"),
        ("clean.rs", "mod tests { use crate::A; }"),
    ]);
    assert_eq!(cycles(&Crate::read(folder.path())), ["a", "b"]);
}

#[test]
fn no_module_of_the_editor_imports_upward() {
    let editor = read("editor");
    let layer = |module: &ModulePath| {
        let top = module.first()?;
        Some(EDITOR_LAYERS.iter().position(|layer| layer == top).unwrap_or_else(|| panic!("{top} is in no layer")))
    };
    for from in editor.0.keys().filter(|module| **module != ["main"]) {
        for to in editor.imports(from) {
            assert!(layer(&to) <= layer(from), "{from:?} imports {to:?}");
        }
    }
}

#[test]
fn no_folder_is_a_long_list_of_files() {
    for name in CRATES.into_iter().chain(["tests"]) {
        for entry in walkdir::WalkDir::new(repository().join(name).join("src")) {
            let Ok(children) = entry.as_ref().unwrap().path().read_dir() else { continue };
            let files = children.filter(|child| child.as_ref().unwrap().path().is_file()).count();
            assert!(files <= MAX_FILES_IN_FOLDER, "{} has {files} files", entry.unwrap().path().display());
        }
    }
}

#[test]
fn no_two_types_have_one_name() {
    let mut files = BTreeMap::<String, Vec<_>>::new();
    for module in CRATES.into_iter().flat_map(|name| read(name).0.into_values()) {
        for name in module.types {
            files.entry(name).or_default().push(module.file.clone());
        }
    }
    files.retain(|_, files| files.len() > 1);
    assert_eq!(files, BTreeMap::new());
}

/// Cargo keeps each library out of the other crates.
#[test]
fn libraries_stay_in_their_modules() {
    let rules: [(&str, &str, &[&str]); 6] = [
        ("engine/features", "rapier2d", &["physics"]),
        ("engine/devices", "wgpu", &["gpu", "view::paint"]),
        ("engine/devices", "kira", &["audio"]),
        ("engine/net", "renet", &["transport::udp"]),
        ("engine/net", "UdpSocket", &["transport::udp"]),
        ("editor", "egui", &EDITOR_LAYERS[7..]),
    ];
    for (name, library, allowed) in rules {
        let mut users = read(name).0;
        users.retain(|_, module| module.paths.iter().flatten().any(|part| part == library));
        assert!(!users.is_empty(), "{name} does not use {library}");
        for user in users.keys().map(|module| module.join("::")) {
            assert!(allowed.iter().any(|allowed| user.starts_with(allowed)), "{user} of {name} uses {library}");
        }
    }
    assert!(!std::fs::read_to_string(repository().join("player/Cargo.toml")).unwrap().contains("weft-editor"));
}

/// A file's text without its comment lines.
fn code(file: &Path) -> String {
    let text = std::fs::read_to_string(file).unwrap();
    Vec::from_iter(text.lines().filter(|line| !line.trim_start().starts_with("//"))).join("\n")
}

#[test]
fn only_the_theme_spells_out_colours_and_no_panel_names_a_component() {
    const COMPONENTS: [&str; 6] = ["\"sprite\"", "\"collider\"", "\"rules\"", "Sprite", "Collider", "Platformer"];
    for (path, module) in read("editor").0 {
        let top = path.first().map_or("", String::as_str);
        let code = code(&module.file);
        assert!(top == "theme" || !code.contains("Color32::"), "{} spells out a colour", module.file.display());
        if ["panels", "widgets", "tools"].contains(&top) {
            let mut words = code.split(|letter: char| !letter.is_alphanumeric() && !matches!(letter, '_' | '"'));
            assert_eq!(words.find(|word| COMPONENTS.contains(word)), None, "in {}", module.file.display());
        }
    }
}
