//! Plays in a page. The page's loader has put the pack and its callbacks into `window.weft`.

mod canvas;
mod storage;

use std::process::ExitCode;
use std::time::Duration;

use eframe::wasm_bindgen::{JsCast, JsValue};
use js_sys::{Function, Reflect, Uint8Array};
use weft_engine::content::{Playtest, ProjectFile};
use weft_engine::features::title_screen;
use weft_engine::prelude::*;
use weft_engine::sim::{Profile, Recording, RecordingLevel};
use weft_engine::view::GameView;

use crate::fullscreen::FullscreenLink;
use crate::screen::GameScreen;
use crate::settings::SettingsStore;

const NO_STORAGE: &str = "The browser's storage is turned off, so saves last only while the page is open";
/// How often a paused game checks whether the focus is back, since eframe draws no frame when it returns.
const FOCUS_POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Why the game cannot start. The page shows the message.
#[derive(Debug, thiserror::Error)]
enum WebStartError {
    #[error("game.pack is damaged: {0}")]
    Pack(Box<dyn std::error::Error>),
    #[error("{0}")]
    Content(Box<Diagnostic>),
    #[error(transparent)]
    Start(#[from] StartError),
    #[error(transparent)]
    Canvas(canvas::CanvasError),
}

pub fn play(engine: &Engine) -> ExitCode {
    std::panic::set_hook(Box::new(|panic| call_page("fail", &panic.to_string())));
    let engine = engine.clone();
    wasm_bindgen_futures::spawn_local(async move {
        if let Err(error) = start(&engine).await {
            call_page("fail", &error.to_string());
        }
    });
    ExitCode::SUCCESS
}

fn from_page(key: &str) -> JsValue {
    Reflect::get(&js_sys::global(), &"weft".into())
        .and_then(|page| Reflect::get(&page, &key.into()))
        .unwrap_or_default()
}

fn bytes_from_page(key: &str) -> Option<Vec<u8>> {
    from_page(key).dyn_ref::<Uint8Array>().map(Uint8Array::to_vec)
}

fn call_page(callback: &str, text: &str) {
    if let Some(callback) = from_page(callback).dyn_ref::<Function>() {
        _ = callback.call1(&JsValue::NULL, &text.into());
    }
}

fn log(lines: impl Iterator<Item = String>) {
    for line in lines {
        web_sys::console::log_1(&line.into());
    }
}

fn check_diagnostics(diagnostics: &[Diagnostic]) -> Result<(), WebStartError> {
    match diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        Some(error) => Err(WebStartError::Content(Box::new(error.clone()))),
        None => Ok(()),
    }
}

/// The languages that the user has set the browser to, the favourite first.
fn browser_languages() -> Vec<String> {
    let member = |owner: &JsValue, name: &str| Reflect::get(owner, &name.into());
    let list = member(&js_sys::global(), "navigator").and_then(|navigator| member(&navigator, "languages"));
    let list = list.ok().filter(js_sys::Array::is_array).map(|list| js_sys::Array::from(&list));
    list.into_iter().flatten().filter_map(|code| code.as_string()).collect()
}

async fn start(engine: &Engine) -> Result<(), WebStartError> {
    let files = Files::from_pack(&bytes_from_page("pack").unwrap_or_default())
        .map_err(|error| WebStartError::Pack(error.into()))?;
    let program = engine.load(&files);
    check_diagnostics(&program.diagnostics)?;
    let mut playtest = Playtest::default();
    playtest.seed = (js_sys::Math::random() * f64::from(u32::MAX)) as u64;
    playtest.world = title_screen(&program).filter(|_| !from_page("headless").is_truthy());
    let input = bytes_from_page("input").map(|bytes| program.read_playtest(&ProjectFile::new("input", bytes)));
    // A replay must neither depend on the user's saves and settings nor overwrite them.
    let is_replay = input.is_some();
    let mut warnings = Vec::new();
    let profile = if is_replay { None } else { storage::open_profile(&program, &mut warnings) };
    if let Some((recorded, diagnostics)) = input {
        check_diagnostics(&diagnostics)?;
        playtest = recorded;
    }
    let mut start = Start::from(&playtest);
    // A replay is to end as it does on the desktop.
    start.is_in_page = !is_replay;
    let mut game = Game::new(&program, &start)?;
    let saves = profile.as_ref().map(Profile::saves).unwrap_or_default();
    let settings = profile.map(|profile| SettingsStore::open(profile, &mut game, &browser_languages(), &mut warnings));
    log(warnings.iter().map(Diagnostic::to_string));
    let mut recording = Recording::new(game, saves, playtest, RecordingLevel::Nothing);
    if from_page("headless").is_truthy() {
        recording.seek(recording.length());
        call_page("ended", &recording.game().dump().to_string());
        return Ok(());
    }
    let mut screen = GameScreen::new(recording);
    if from_page("isTouchDevice").is_truthy() {
        screen.view.expect_touch();
    }
    let page = WebPlayer {
        screen,
        fullscreen: FullscreenLink::default(),
        lacks_storage: settings.is_none() && !is_replay,
        settings,
        has_ended: false,
    };
    canvas::show(page, || call_page("started", "")).await.map_err(WebStartError::Canvas)
}

/// As JSON, the game's dump, and where its touch controls and the texts of its top world are on the canvas.
fn describe(view: &GameView) -> String {
    let placed = |(name, at): (Name, egui::Pos2)| (name, Value::Vec2(Vec2::new(at.x, at.y)));
    let [touch, texts] = [view.touch_controls(), view.shown_texts()]
        .map(|all| Value::Record(all.into_iter().map(placed).collect()).to_json());
    format!(r#"{{"game":{},"touch":{touch},"texts":{texts}}}"#, view.run.game().dump())
}

struct WebPlayer {
    screen: GameScreen,
    fullscreen: FullscreenLink,
    settings: Option<SettingsStore>,
    lacks_storage: bool,
    has_ended: bool,
}

impl eframe::App for WebPlayer {
    /// eframe checks only whether the canvas is the page's active element, which stays true behind another window.
    fn raw_input_hook(&mut self, _: &egui::Context, input: &mut egui::RawInput) {
        input.focused &= web_sys::window().and_then(|window| window.document()?.has_focus().ok()).unwrap_or(true);
    }

    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        self.screen.pause_if_unfocused(context);
        if self.screen.view.is_paused() {
            context.request_repaint_after(FOCUS_POLL_INTERVAL);
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let has_saved = matches!(self.screen.view.run.saves(), Saves::Memory(slots) if !slots.is_empty());
        let outbox = self.screen.show(ui, (self.lacks_storage && has_saved).then(|| NO_STORAGE.into()));
        if let Some(wanted) = self.fullscreen.update(&mut self.screen.view.run, from_page("isFullscreen").is_truthy()) {
            call_page(if wanted { "enterFullscreen" } else { "leaveFullscreen" }, "");
        }
        let recording = &self.screen.view.run;
        // A page that sets `weft.state` to null gets the game's state once, for tests and for debugging.
        if from_page("state").is_null() {
            call_page("report", &describe(&self.screen.view));
        }
        // A page is not reliably told that it is closing, so each change is stored at once.
        let store_error = self.settings.as_mut().and_then(|settings| settings.store(recording.game()).err());
        log(outbox.diagnostics.iter().chain(&store_error).map(Diagnostic::to_string).chain(outbox.log));
        if recording.game().has_ended() && !std::mem::replace(&mut self.has_ended, true) {
            call_page("ended", &recording.game().dump().to_string());
        }
    }
}
