//! The editor, with the plugin. Its export ships the `orbits-player` beside it.

fn main() -> std::process::ExitCode {
    weft_editor::run(orbits::plugin)
}
