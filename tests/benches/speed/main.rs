//! Weft beside its peers, and beside itself at other sizes. Words on the command line pick groups: `cargo bench --workspace --bench speed -- ecs`.

mod content;
mod drawing;
mod ecs;
mod editor;
mod navigation;
mod network;
mod painting;
mod physics;
mod recording;
mod scripts;
mod simulation;
#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../../src/support/mod.rs"]
mod support;
mod tile_rules;
mod timing;

/// As in the editor and the player. The peers in this process have it too.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() {
    let groups: [(&str, fn()); 12] = [
        ("ecs", ecs::run),
        ("simulation", simulation::run),
        ("scripts", scripts::run),
        ("physics", physics::run),
        ("navigation", navigation::run),
        ("drawing", drawing::run),
        ("content", content::run),
        ("recording", recording::run),
        ("network", network::run),
        ("editor", editor::run),
        ("painting", painting::run),
        ("tile_rules", tile_rules::run),
    ];
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (_, run) in groups.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|word| word == name)) {
        run();
    }
}
