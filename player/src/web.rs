//! Plays in a page. The page's loader has put the pack and its callbacks into `window.weft`.

use std::collections::BTreeMap;
use std::process::ExitCode;

use eframe::wasm_bindgen::{JsCast, JsValue};
use js_sys::{Function, Reflect, Uint8Array};
use web_sys::{HtmlCanvasElement, Storage};
use weft_engine::prelude::*;
use weft_engine::tooling::{File, Keep, Playtest, Recording, install_renderer};

use crate::screen::{Screen, storage_name};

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
    // A replay must neither depend on the user's saved games nor overwrite them.
    let store = input.is_none().then(|| Store::open(&program.game.title));
    if let Some((playtest, diagnostics)) = input {
        script = refuse_errors(&diagnostics).map(|()| playtest)?;
    }
    let game = Game::new(&program, &Start::from(&script)).map_err(|error| error.to_string())?;
    let saves = Saves::Memory(store.as_ref().map(|store| store.written.clone()).unwrap_or_default());
    let mut run = Recording::new(game, saves, script, Keep::Nothing);
    if from_page("headless").is_truthy() {
        run.seek(run.length());
        tell_page("ended", &run.game().dump().to_string());
        return Ok(());
    }
    let element = web_sys::window().and_then(|window| window.document()?.get_element_by_id("game"));
    let canvas: HtmlCanvasElement =
        element.and_then(|element| element.dyn_into().ok()).ok_or("the page has no canvas `game`")?;
    let page = Page { screen: Screen::new(run), store, has_ended: false };
    let create = |context: &eframe::CreationContext<'_>| {
        context.wgpu_render_state.iter().for_each(install_renderer);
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
    store: Option<Store>,
    has_ended: bool,
}

impl eframe::App for Page {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let outbox = self.screen.show(ui, self.store.as_ref().and_then(|store| store.fault.clone()));
        let lines = outbox.diagnostics.iter().map(Diagnostic::to_string).chain(outbox.log);
        lines.for_each(|line| web_sys::console::log_1(&line.into()));
        let run = &self.screen.view.run;
        if let (Some(store), Saves::Memory(slots)) = (&mut self.store, run.saves()) {
            store.follow(slots);
        }
        if run.game().has_ended() && !std::mem::replace(&mut self.has_ended, true) {
            tell_page("ended", &run.game().dump().to_string());
        }
    }
}

/// The game's saves in the browser's storage.
struct Store {
    /// `None` where the browser allows none.
    storage: Option<Storage>,
    prefix: String,
    written: BTreeMap<Name, String>,
    fault: Option<String>,
}

impl Store {
    fn open(title: &str) -> Self {
        let (storage, prefix) = (
            web_sys::window().and_then(|window| window.local_storage().ok()?),
            format!("weft/{}/", storage_name(title)),
        );
        let slot = |storage: &Storage, index| {
            let key = storage.key(index).ok()??;
            Some((key.strip_prefix(&prefix)?.into(), storage.get_item(&key).ok()??))
        };
        let slots = storage
            .iter()
            .flat_map(|storage| (0..storage.length().unwrap_or(0)).filter_map(move |index| slot(storage, index)));
        Self { written: slots.collect(), storage, prefix, fault: None }
    }

    fn follow(&mut self, slots: &BTreeMap<Name, String>) {
        for (slot, _) in self.written.extract_if(.., |slot, _| !slots.contains_key(slot)) {
            self.storage.iter().for_each(|storage| _ = storage.remove_item(&format!("{}{slot}", self.prefix)));
        }
        for (slot, text) in slots {
            if self.written.get(slot) != Some(text) {
                let is_kept = self
                    .storage
                    .as_ref()
                    .is_some_and(|storage| storage.set_item(&format!("{}{slot}", self.prefix), text).is_ok());
                self.fault = (!is_kept).then(|| {
                    "The browser's storage is full or turned off, so this save lasts only while the page is open".into()
                });
                self.written.insert(slot.clone(), text.clone());
            }
        }
    }
}
