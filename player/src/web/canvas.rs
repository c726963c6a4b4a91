//! Shows an app on the page's canvas, and on a new one whenever the browser takes the graphics context away.

use std::cell::RefCell;
use std::rc::Rc;

use eframe::wasm_bindgen::closure::Closure;
use eframe::wasm_bindgen::{JsCast, JsValue};
use js_sys::Promise;
use wasm_bindgen_futures::JsFuture;
use web_sys::HtmlCanvasElement;
use weft_engine::gpu::LossWatch;
use weft_engine::view::{graphics_configuration, watch_device};

use crate::screen::GameScreen;

const LOSS_POLL_MILLISECONDS: i32 = 250;
/// A browser may give no context for a while after its graphics process has failed.
const MAX_FAILED_RESTARTS: u32 = 120;

/// Why the page cannot show the game.
#[derive(Debug, thiserror::Error)]
pub enum CanvasError {
    #[error("the page has no canvas `game`")]
    Missing,
    #[error("it needs a browser with WebGPU or WebGL2 turned on ({0})")]
    Graphics(String),
}

impl From<JsValue> for CanvasError {
    fn from(error: JsValue) -> Self {
        Self::Graphics(error.as_string().unwrap_or_default())
    }
}

/// Returns only if the app cannot be shown. `on_start` runs once it first is.
pub async fn show(app: impl eframe::App + 'static, on_start: impl FnOnce()) -> Result<(), CanvasError> {
    let element = web_sys::window().and_then(|window| window.document()?.get_element_by_id("game"));
    let mut canvas: HtmlCanvasElement =
        element.and_then(|element| element.dyn_into().ok()).ok_or(CanvasError::Missing)?;
    let app: Rc<RefCell<dyn eframe::App>> = Rc::new(RefCell::new(app));
    let runner = eframe::WebRunner::new();
    let mut loss = start(&runner, &canvas, &app).await?;
    on_start();
    let mut failed_restarts = 0;
    loop {
        sleep(LOSS_POLL_MILLISECONDS).await;
        if !loss.is_lost() {
            continue;
        }
        runner.destroy();
        // A canvas keeps its lost context for good.
        let fresh: HtmlCanvasElement = canvas.clone_node()?.unchecked_into();
        canvas.replace_with_with_node_1(&fresh)?;
        canvas = fresh;
        match start(&runner, &canvas, &app).await {
            Ok(watch) => (loss, failed_restarts) = (watch, 0),
            Err(error) if failed_restarts == MAX_FAILED_RESTARTS => return Err(error),
            Err(_) => failed_restarts += 1,
        }
    }
}

async fn start(
    runner: &eframe::WebRunner,
    canvas: &HtmlCanvasElement,
    app: &Rc<RefCell<dyn eframe::App>>,
) -> Result<LossWatch, CanvasError> {
    let loss = Rc::new(RefCell::new(LossWatch::default()));
    let (app, shared_loss, watched) = (app.clone(), loss.clone(), canvas.clone());
    let create = move |creation: &eframe::CreationContext<'_>| {
        GameScreen::install(creation);
        let state = creation.wgpu_render_state.as_ref();
        let loss = state.map(|state| watch_device(&creation.egui_ctx, state)).unwrap_or_default();
        shared_loss.replace(loss.clone());
        let reporter = loss.clone();
        let on_loss = Closure::once_into_js(move || reporter.report());
        _ = watched.add_event_listener_with_callback("webglcontextlost", on_loss.unchecked_ref());
        Ok(Box::new(SharedApp { app, loss }) as Box<dyn eframe::App>)
    };
    let options = eframe::WebOptions { wgpu_options: graphics_configuration(), ..Default::default() };
    runner.start(canvas.clone(), options, Box::new(create)).await?;
    _ = canvas.focus();
    Ok(loss.take())
}

async fn sleep(milliseconds: i32) {
    let timer = Promise::new(&mut |resolve, _| {
        if let Some(window) = web_sys::window() {
            _ = window.set_timeout_with_callback_and_timeout_and_arguments_0(&resolve, milliseconds);
        }
    });
    _ = JsFuture::from(timer).await;
}

/// An app that outlives its canvas, and stands still while that is lost.
struct SharedApp {
    app: Rc<RefCell<dyn eframe::App>>,
    loss: LossWatch,
}

impl eframe::App for SharedApp {
    fn raw_input_hook(&mut self, context: &egui::Context, input: &mut egui::RawInput) {
        self.app.borrow_mut().raw_input_hook(context, input);
    }

    fn logic(&mut self, context: &egui::Context, frame: &mut eframe::Frame) {
        self.app.borrow_mut().logic(context, frame);
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        if !self.loss.is_lost() {
            self.app.borrow_mut().ui(ui, frame);
        }
    }
}
