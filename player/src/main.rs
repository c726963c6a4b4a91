//! The player with only the built-in components.

fn main() -> std::process::ExitCode {
    weft_player::run(|_| {})
}
