//! Plays in a page. The page's loader has put the pack and its callbacks into `window.weft`.

mod storage;

use std::process::ExitCode;
use std::time::Duration;

use eframe::wasm_bindgen::{JsCast, JsValue};
use js_sys::{Function, Reflect, Uint8Array};
use web_sys::HtmlCanvasElement;
use weft_engine::prelude::*;
use weft_engine::tooling::{File, Keep, Playtest, Profile, Recording};

use crate::screen::Screen;
use crate::settings::SettingsKeeper;

const NO_STORAGE: &str = "The browser's storage is turned off, so saves last only while the page is open";
/// How often a paused game looks whether the focus is back, since eframe draws no frame for that.
const FOCUS_POLL: Duration = Duration::from_millis(100);

pub fn play(engine: &Engine) -> ExitCode {
    std::panic::set_hook(Box::new(|panic| tell_page("fail", &panic.to_string())));
    let engine = engine.clone();
    wasm_bindgen_futures::spawn_local(async move {
        if let Err(cause) = start(&engine).await {
            tell_page("fail", &cause);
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

fn tell_page(callback: &str, text: &str) {
    _ = from_page(callback).dyn_ref::<Function>().map(|callback| callback.call1(&JsValue::NULL, &text.into()));
}

fn log(lines: impl Iterator<Item = String>) {
    for line in lines {
        web_sys::console::log_1(&line.into());
    }
}

fn refuse_errors(diagnostics: &[Diagnostic]) -> Result<(), String> {
    diagnostics.iter().find(|diagnostic| diagnostic.is_error()).map_or(Ok(()), |error| Err(error.to_string()))
}

async fn start(engine: &Engine) -> Result<(), String> {
    let files = Files::from_pack(&bytes_from_page("pack").unwrap_or_default())
        .map_err(|error| format!("game.pack is damaged: {error}"))?;
    let program = engine.load(&files);
    refuse_errors(&program.diagnostics)?;
    let mut script = Playtest::default();
    script.seed = (js_sys::Math::random() * f64::from(u32::MAX)) as u64;
    let input = bytes_from_page("input").map(|bytes| program.read_playtest(&File::new("input", bytes)));
    // A replay must neither depend on the user's saves and settings nor overwrite them.
    let (is_replay, mut warnings) = (input.is_some(), Vec::new());
    let profile = if is_replay { None } else { storage::open_profile(&program, &mut warnings) };
    if let Some((playtest, diagnostics)) = input {
        script = refuse_errors(&diagnostics).map(|()| playtest)?;
    }
    let mut game = Game::new(&program, &Start::from(&script)).map_err(|error| error.to_string())?;
    let saves = profile.as_ref().map(Profile::saves).unwrap_or_default();
    let settings = profile.map(|profile| SettingsKeeper::open(profile, &mut game, &mut warnings));
    log(warnings.iter().map(Diagnostic::to_string));
    let mut run = Recording::new(game, saves, script, Keep::Nothing);
    if from_page("headless").is_truthy() {
        run.seek(run.length());
        tell_page("ended", &run.game().dump().to_string());
        return Ok(());
    }
    let element = web_sys::window().and_then(|window| window.document()?.get_element_by_id("game"));
    let canvas: HtmlCanvasElement =
        element.and_then(|element| element.dyn_into().ok()).ok_or("the page has no canvas `game`")?;
    let page =
        Page { screen: Screen::new(run), lacks_storage: settings.is_none() && !is_replay, settings, has_ended: false };
    let create = |context: &eframe::CreationContext<'_>| {
        Screen::install(context);
        Ok(Box::new(page) as Box<dyn eframe::App>)
    };
    let started = eframe::WebRunner::new().start(canvas.clone(), eframe::WebOptions::default(), Box::new(create)).await;
    started.map_err(|error| {
        format!("it needs a browser with WebGPU or WebGL2 turned on ({})", error.as_string().unwrap_or_default())
    })?;
    _ = canvas.focus();
    tell_page("started", "");
    Ok(())
}

struct Page {
    screen: Screen,
    settings: Option<SettingsKeeper>,
    lacks_storage: bool,
    has_ended: bool,
}

impl eframe::App for Page {
    /// eframe asks only whether the canvas is the page's active element, which it stays behind another window.
    fn raw_input_hook(&mut self, _: &egui::Context, input: &mut egui::RawInput) {
        input.focused &= web_sys::window().and_then(|window| window.document()?.has_focus().ok()).unwrap_or(true);
    }

    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        self.screen.follow_focus(context);
        if self.screen.view.is_paused() {
            context.request_repaint_after(FOCUS_POLL);
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let has_saved = matches!(self.screen.view.run.saves(), Saves::Memory(slots) if !slots.is_empty());
        let outbox = self.screen.show(ui, (self.lacks_storage && has_saved).then(|| NO_STORAGE.into()));
        let run = &self.screen.view.run;
        // A page gets no sure word of its end, so each change is stored at once.
        let failure = self.settings.as_mut().and_then(|settings| settings.store(run.game()).err());
        log(outbox.diagnostics.iter().chain(&failure).map(Diagnostic::to_string).chain(outbox.log));
        if run.game().has_ended() && !std::mem::replace(&mut self.has_ended, true) {
            tell_page("ended", &run.game().dump().to_string());
        }
    }
}
