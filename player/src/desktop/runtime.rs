//! What the window and the headless run share: opening the project, hot reloading, settings and the game's log.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tracing::{info, warn};
use weft_engine::content::{FileRole, Playtest, ProjectFile, ProjectWatcher, decode_text};
use weft_engine::features::{origin_of_hero, title_screen};
use weft_engine::logging::log_diagnostics;
use weft_engine::prelude::*;
use weft_engine::sim::{Profile, Recording, RecordingLevel};

use super::error::PlayerError;
use super::options::PlayerOptions;
use super::signals::StopSignal;
use super::stats::TimingStats;
use super::user_data::open_profile;
use crate::settings::SettingsStore;

/// The shortest time between writes of the settings, which change in every frame while a slider is dragged.
const SETTINGS_WRITE_INTERVAL: Duration = Duration::from_millis(500);

pub struct DesktopRuntime {
    root: PathBuf,
    files: Files,
    /// The result of the last load, with errors or not, which the next reload builds on.
    latest: Arc<Program>,
    watcher: Option<ProjectWatcher>,
    /// `None` in a replay, as is `settings`.
    pub profile: Option<Profile>,
    settings: Option<SettingsStore>,
    last_settings_write: Option<Instant>,
    pub stop: StopSignal,
    /// Whether a script or rule has failed.
    pub has_seen_errors: bool,
    /// `None` without `--stats`.
    pub stats: Option<TimingStats>,
}

impl DesktopRuntime {
    pub fn open(options: &PlayerOptions, engine: &Engine) -> Result<(Self, Recording), PlayerError> {
        let root = options.project();
        let files = Files::open(&root)?;
        let program = engine.load(&files);
        check_diagnostics(&program.diagnostics)?;
        let mut playtest = match &options.input {
            Some(path) => read_playtest(path, &program)?,
            None => Playtest::default(),
        };
        let mut game = start_game(options, &program, &mut playtest)?;
        let mut warnings = game.take_outbox().diagnostics;
        if let Some(path) = &options.load {
            for warning in &mut warnings {
                warning.file = path.to_string_lossy().into();
            }
        }
        // A replay must neither depend on the user's saves and settings nor overwrite them.
        let profile = if options.input.is_some() { None } else { open_profile(&root, &program, &mut warnings) };
        let languages = if options.is_interactive() { sys_locale::get_locales().collect() } else { Vec::new() };
        let mut settings =
            profile.clone().map(|profile| SettingsStore::open(profile, &mut game, &languages, &mut warnings));
        if let Some(code) = &options.language {
            game.set_language(&program.translations().require(code)?);
            if let Some(settings) = &mut settings {
                settings.disregard_changes(&game);
            }
        }
        let has_seen_errors = log_diagnostics(&warnings).is_some();
        // A recording holds its initial settings but no save slots, so a recorded game starts with empty slots.
        let saves = match &profile {
            Some(profile) if options.record.is_none() => profile.saves(),
            _ => Default::default(),
        };
        let runtime = Self {
            root,
            files,
            latest: program,
            watcher: None,
            profile,
            settings,
            last_settings_write: None,
            stop: StopSignal::listen(),
            has_seen_errors,
            stats: None,
        };
        let keep = if options.record.is_some() { RecordingLevel::Input } else { RecordingLevel::Nothing };
        Ok((runtime, Recording::new(game, saves, playtest, keep)))
    }

    /// Starts watching the files. A running game polls in every frame or tick, so it needs no wake-up call.
    pub fn watch(&mut self) -> Result<(), PlayerError> {
        if self.root.is_file() {
            return Err(PlayerError::Watch(io::Error::other("a pack does not change; name the project's folder")));
        }
        self.watcher = Some(ProjectWatcher::new(&self.root, || {}).map_err(PlayerError::Watch)?);
        info!("watching {}", self.root.display());
        Ok(())
    }

    /// Patches the game if files have changed and have no errors.
    pub fn reload(&mut self, game: &mut Game) {
        let mut changed = self.watcher.as_ref().map(|watcher| watcher.refresh(&mut self.files)).unwrap_or_default();
        if changed.is_empty() {
            return;
        }
        let reloaded = self.latest.reload(&self.files);
        let before = std::mem::replace(&mut self.latest, reloaded);
        // Another program may keep writing to `data/`, and a patch is not free of effects.
        let used = &before.used_files() | &self.latest.used_files();
        changed.retain(|path| !FileRole::of(path).needs_naming() || used.contains(path));
        if changed.is_empty() && before.diagnostics == self.latest.diagnostics {
            return;
        }
        if log_diagnostics(&self.latest.diagnostics).is_none() {
            game.patch(&self.latest);
            info!("reloaded {}", changed.join(", "));
        } else {
            warn!("the game goes on with the last good content");
        }
    }

    /// Stores the settings if they have changed, and the last write was a while ago.
    pub fn store_settings_throttled(&mut self, game: &Game) {
        if self.settings.as_ref().is_some_and(|settings| settings.has_changes(game))
            && self.last_settings_write.is_none_or(|time| time.elapsed() >= SETTINGS_WRITE_INTERVAL)
        {
            self.store_settings(game);
            self.last_settings_write = Some(Instant::now());
        }
    }

    pub fn store_settings(&mut self, game: &Game) {
        if let Some(Err(error)) = self.settings.as_mut().map(|settings| settings.store(game)) {
            warn!("{error}");
        }
    }

    /// The errors that keep the latest files from being played.
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.latest.diagnostics.iter().filter(|diagnostic| diagnostic.is_error())
    }

    pub fn log_outbox(&mut self, outbox: &Outbox) {
        for line in &outbox.log {
            info!("{line}");
        }
        self.has_seen_errors |= log_diagnostics(&outbox.diagnostics).is_some();
    }
}

/// Loads, joins or starts the game. A new game's world and seed are written to `playtest`, so that it can be replayed.
fn start_game(options: &PlayerOptions, program: &Arc<Program>, playtest: &mut Playtest) -> Result<Game, PlayerError> {
    if let Some(path) = &options.load {
        return decode_text("", &read(path)?)
            .map_err(|error| LoadError::Damaged(error.text))
            .and_then(|text| Game::load(program, &text))
            .map_err(|error| PlayerError::Load(path.clone(), error));
    }
    if options.join.is_some() {
        playtest.assignments.clear();
        playtest.removals.clear();
        return Ok(Game::replica(program));
    }
    if let Some(world) = options.world.as_deref() {
        playtest.world = Some(Name::from(world));
    } else if !options.headless && options.input.is_none() && options.at.is_none() {
        playtest.world = title_screen(program);
    }
    if let Some(at) = options.at.as_deref() {
        let room = playtest.world.as_ref().or(program.game.start.as_ref()).and_then(|name| program.world(name));
        playtest.from = room.map(|(name, _)| origin_of_hero(program, name).unwrap_or_else(|| name.clone()));
        playtest.at = Some(Name::from(at));
    }
    if let Some(seed) = options.seed {
        playtest.seed = seed;
    } else if options.is_interactive() {
        playtest.seed = RandomState::new().hash_one(());
    }
    Ok(Game::new(program, &Start::from(&*playtest))?)
}

/// Logs the diagnostics, and fails if any is an error.
fn check_diagnostics(diagnostics: &[Diagnostic]) -> Result<(), PlayerError> {
    match log_diagnostics(diagnostics) {
        Some(first) => Err(PlayerError::Content(first.text.clone())),
        None => Ok(()),
    }
}

fn read(path: &Path) -> Result<Vec<u8>, PlayerError> {
    std::fs::read(path).map_err(|error| PlayerError::Read(path.to_owned(), error))
}

fn read_playtest(path: &Path, content: &Content) -> Result<Playtest, PlayerError> {
    let (playtest, diagnostics) = content.read_playtest(&ProjectFile::new(&path.to_string_lossy(), read(path)?));
    check_diagnostics(&diagnostics)?;
    Ok(playtest)
}
