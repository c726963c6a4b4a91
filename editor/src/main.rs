//! The editor with only the built-in components.

fn main() -> std::process::ExitCode {
    weft_editor::run(|_| {})
}
