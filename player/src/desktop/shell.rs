//! What the window and the headless run share: opening the project, following its files, and writing the results.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

use weft_engine::prelude::*;
use weft_engine::tooling::{
    File, GpuError, Keep, Offscreen, Playtest, Profile, Recording, RenderOptions, Watcher, decode_text, print,
    write_atomically,
};

use super::network::NetworkError;
use super::options::Options;
use super::signals::StopRequest;
use super::user_data::open_profile;
use crate::settings::SettingsKeeper;

/// A slider that is being dragged is written no more often than this.
const SETTINGS_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error(transparent)]
    Start(#[from] StartError),
    #[error("cannot read {}: {}", .0.display(), .1)]
    Read(PathBuf, io::Error),
    #[error("cannot write {}: {}", .0.display(), .1)]
    Write(PathBuf, io::Error),
    #[error("{}: {}", .0.display(), .1)]
    Load(PathBuf, LoadError),
    #[error("the game does not start, because of errors in its content. The first is: {0}")]
    Content(String),
    #[error("the game ran, but with the errors above")]
    WhileRunning,
    #[error(transparent)]
    Network(#[from] NetworkError),
    #[error("{0}")]
    CutOff(String),
    #[error("cannot watch the project: {0}")]
    Watch(io::Error),
    #[error(transparent)]
    Gpu(#[from] GpuError),
    #[error(
        "cannot open a window: {0}. It needs a display and a graphics driver for Vulkan, Metal, DirectX 12 or OpenGL; on Debian and \
         Ubuntu, mesa-vulkan-drivers has one that needs no graphics card. To run with no window, add --headless"
    )]
    Window(eframe::Error),
}

impl Failure {
    /// 2 is a wrong call: something that it names is not there.
    pub fn exit_code(&self) -> ExitCode {
        ExitCode::from(
            if matches!(
                self,
                Self::Open(OpenError::Unreadable { .. })
                    | Self::Start(_)
                    | Self::Read(..)
                    | Self::Network(NetworkError::Address(..) | NetworkError::NoKey(_) | NetworkError::ShortKey)
            ) {
                2
            } else {
                1
            },
        )
    }
}

pub struct Shell {
    root: PathBuf,
    files: Files,
    /// The last load, sound or not, which the next one builds on.
    latest: Arc<Program>,
    watcher: Option<Watcher>,
    /// A replay has none of these two.
    pub profile: Option<Profile>,
    settings: Option<SettingsKeeper>,
    settings_written: Option<Instant>,
    pub stop: StopRequest,
    /// Whether a script or rule has failed.
    pub has_seen_errors: bool,
    /// If they were asked for.
    pub stats: Option<super::stats::Stats>,
}

impl Shell {
    pub fn open(options: &Options, engine: &Engine) -> Result<(Self, Recording), Failure> {
        let root = options.project();
        let files = Files::open(&root)?;
        let program = engine.load(&files);
        tell_and_refuse_errors(&program.diagnostics)?;
        let playtest = options.input.as_deref().map(|path| read_playtest(path, &program)).transpose()?;
        let mut script = playtest.clone().unwrap_or_default();
        let mut game = match &options.load {
            Some(path) => decode_text("", &read(path)?)
                .map_err(|fault| LoadError::Damaged(fault.text))
                .and_then(|text| Game::load(&program, &text))
                .map_err(|error| Failure::Load(path.clone(), error))?,
            None if options.join.is_some() => {
                script.settings.clear();
                Game::replica(&program)
            }
            None => {
                script.world = options.world.as_deref().map(Name::from).or(script.world);

                script.seed = options.seed.unwrap_or(if options.is_casual() {
                    RandomState::new().hash_one(())
                } else {
                    script.seed
                });
                Game::new(&program, &Start::from(&script))?
            }
        };
        let mut warnings = game.take_outbox().diagnostics;
        if let Some(path) = &options.load {
            for warning in &mut warnings {
                warning.file = path.to_string_lossy().into();
            }
        }
        // A replay must neither depend on the user's saves and settings nor overwrite them.
        let profile = if playtest.is_some() { None } else { open_profile(&root, &program, &mut warnings) };
        let settings = profile.clone().map(|profile| SettingsKeeper::open(profile, &mut game, &mut warnings));
        let has_seen_errors = tell_and_refuse_errors(&warnings).is_err();
        // A recording holds the settings that it began with, but could not hold the slots.
        let saves = profile.as_ref().filter(|_| options.record.is_none()).map(Profile::saves).unwrap_or_default();
        let shell = Self {
            root,
            files,
            latest: program,
            watcher: None,
            profile,
            settings,
            settings_written: None,
            stop: StopRequest::listen(),
            has_seen_errors,
            stats: None,
        };
        Ok((
            shell,
            Recording::new(game, saves, script, if options.record.is_some() { Keep::Input } else { Keep::Nothing }),
        ))
    }

    pub fn watch(&mut self, wake: impl Fn() + Send + 'static) -> Result<(), Failure> {
        if self.root.is_file() {
            return Err(Failure::Watch(io::Error::other("a pack does not change; name the project's folder")));
        }
        self.watcher = Some(Watcher::new(&self.root, wake).map_err(Failure::Watch)?);
        eprintln!("watching {}", self.root.display());
        Ok(())
    }

    /// Patches the game if files have changed and are sound.
    pub fn reload(&mut self, game: &mut Game) {
        let changed = self.watcher.as_ref().map(|watcher| watcher.refresh(&mut self.files)).unwrap_or_default();
        if changed.is_empty() {
            return;
        }
        self.latest = self.latest.reload(&self.files);
        if tell_and_refuse_errors(&self.latest.diagnostics).is_ok() {
            game.patch(&self.latest);
            eprintln!("reloaded {}", changed.join(", "));
        } else {
            eprintln!("the game goes on with the last good content");
        }
    }

    /// Stores the settings if they have changed, and the last write was a while ago.
    pub fn follow_settings(&mut self, game: &Game) {
        if self.settings.as_ref().is_some_and(|settings| settings.has_changes(game))
            && self.settings_written.is_none_or(|then| then.elapsed() >= SETTINGS_INTERVAL)
        {
            self.store_settings(game);
            self.settings_written = Some(Instant::now());
        }
    }

    pub fn store_settings(&mut self, game: &Game) {
        if let Some(Err(failure)) = self.settings.as_mut().map(|settings| settings.store(game)) {
            eprintln!("{failure}");
        }
    }

    /// The errors that keep the files from being played, if any.
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.latest.diagnostics.iter().filter(|diagnostic| diagnostic.is_error())
    }

    pub fn tell(&mut self, outbox: &Outbox) {
        outbox.log.iter().for_each(|line| eprintln!("{line}"));
        self.has_seen_errors |= tell_and_refuse_errors(&outbox.diagnostics).is_err();
    }
}

fn tell_and_refuse_errors(diagnostics: &[Diagnostic]) -> Result<(), Failure> {
    diagnostics.iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
    diagnostics
        .iter()
        .find(|diagnostic| diagnostic.is_error())
        .map_or(Ok(()), |first| Err(Failure::Content(first.text.clone())))
}

fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    std::fs::read(path).map_err(|error| Failure::Read(path.to_owned(), error))
}

fn read_playtest(path: &Path, content: &Content) -> Result<Playtest, Failure> {
    let (playtest, diagnostics) = content.read_playtest(&File::new(&path.to_string_lossy(), read(path)?));
    tell_and_refuse_errors(&diagnostics).map(|()| playtest)
}

pub fn write_results(mut run: Recording, seat: Option<u8>, options: &Options) -> Result<(), Failure> {
    let failure = |path: &Path| {
        let path = path.to_owned();
        move |error| Failure::Write(path, error)
    };
    if let Some(path) = &options.record {
        run.cut();
        write_atomically(path, print(&run.playtest().to_value()).as_bytes()).map_err(failure(path))?;
    }
    let game = run.game();
    if let Some(path) = &options.save {
        write_atomically(path, game.save().as_bytes()).map_err(failure(path))?;
    }
    if let Some(path) = &options.dump {
        let text = format!("{}\n", game.dump());
        if path == Path::new("-") {
            io::stdout().write_all(text.as_bytes())
        } else {
            write_atomically(path, text.as_bytes())
        }
        .map_err(failure(path))?;
    }
    if let Some(path) = &options.screenshot {
        let mut view = RenderOptions::default();
        view.seat = seat;
        Offscreen::new()?.draw(&game.render(&view))?.save_png(path).map_err(failure(path))?;
    }
    Ok(())
}
