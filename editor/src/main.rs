//! The editor with only the built-in components.

/// A load or a script's call makes many small allocations, at which the system's allocator is slow.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    weft_editor::run(|_| {})
}
