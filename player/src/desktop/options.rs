//! The command line.

use std::path::PathBuf;

use weft_engine::content::PACK_FILE;

/// Plays a Weft project.
#[derive(clap::Parser)]
#[command(
    name = "weft-player",
    version,
    after_help = "In the window, F3 shows frame times, F4 outlines colliders and F11 or Alt+Enter fills the screen."
)]
pub struct PlayerOptions {
    /// A project's folder or a pack; with neither, game.pack beside this program, or else ./content
    project: Option<PathBuf>,
    /// Start in this world
    #[arg(long, value_name = "W", conflicts_with = "load")]
    pub world: Option<String>,
    /// Start at the entity with this id, with the hero of the first world
    #[arg(long, value_name = "ID", conflicts_with = "load")]
    pub at: Option<String>,
    /// Seed the random numbers; 0 unless given, but by chance in a window with no --input, --ticks or --dump
    #[arg(long, value_name = "N", conflicts_with = "load")]
    pub seed: Option<u64>,
    /// Take the input, and the world and seed unless they are given, from a playtest file
    #[arg(long, value_name = "PLAYTEST")]
    pub input: Option<PathBuf>,
    /// Show this language, such as de, in this run only; pseudo is a stretched fake one
    #[arg(long, value_name = "CODE")]
    pub language: Option<String>,
    /// Stop after this many ticks
    #[arg(long, value_name = "N")]
    pub ticks: Option<u64>,
    /// Run with no window: as fast as it can, or at real speed with --watch, --host or --join
    #[arg(long)]
    pub headless: bool,
    /// Patch the running game whenever a file changes
    #[arg(long)]
    pub watch: bool,
    /// On exit, write the top world as JSON; - is standard output
    #[arg(long, value_name = "FILE")]
    pub dump: Option<PathBuf>,
    /// On exit, print the time of the load, and percentiles of the ticks and frames
    #[arg(long)]
    pub stats: bool,
    /// On exit, write a picture of the view
    #[arg(long, value_name = "PNG")]
    pub screenshot: Option<PathBuf>,
    /// On exit, write a saved game
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// On exit, write all input as a playtest, which the editor opens on its timeline
    #[arg(long, value_name = "FILE", conflicts_with = "load")]
    pub record: Option<PathBuf>,
    /// Go on from a saved game
    #[arg(long, value_name = "FILE")]
    pub load: Option<PathBuf>,
    /// Run the game for guests, at a port of this machine, or at an address such as 0.0.0.0:7777
    #[arg(long, value_name = "ADDRESS", group = "network")]
    pub host: Option<String>,
    /// Take the next seat in a host's game
    #[arg(long, value_name = "ADDRESS", group = "network", conflicts_with_all = ["load", "save", "record"])]
    pub join: Option<String>,
    /// The secret that a host and its guests share; by default WEFT_KEY. Off loopback, a host with none prints a join code
    #[arg(long, value_name = "TEXT", requires = "network")]
    pub key: Option<String>,
}

impl PlayerOptions {
    pub fn project(&self) -> PathBuf {
        let executable = std::env::current_exe().and_then(|executable| executable.canonicalize()).unwrap_or_default();
        let pack = executable.with_file_name(PACK_FILE);
        let folder = PathBuf::from("content");
        // If neither exists, the error should name the pack, which is what an exported game lacks.
        self.project.clone().unwrap_or(if pack.exists() || !folder.exists() { pack } else { folder })
    }

    /// Whether to hot reload. A guest gets its host's changes and ignores its own files.
    pub fn watches_files(&self) -> bool {
        self.watch && self.join.is_none()
    }

    /// Whether a person is just playing. Any other run must be repeatable, so it has no random seed or window state.
    pub fn is_interactive(&self) -> bool {
        !self.headless && self.input.is_none() && self.ticks.is_none() && self.dump.is_none()
    }
}
