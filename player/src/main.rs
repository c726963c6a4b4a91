//! The player with only the built-in components.

/// Loading and script calls make many small allocations, at which the system's allocator is slow.
#[cfg(not(target_family = "wasm"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    weft_player::run(|_| {})
}
