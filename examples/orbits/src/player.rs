//! The player, with the plugin.

fn main() -> std::process::ExitCode {
    weft_player::run(orbits::plugin)
}
