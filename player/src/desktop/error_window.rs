//! Shows a fatal error in a window, for a player that was started with no terminal.

use super::error::PlayerError;

const TITLE: &str = "The game cannot run";

/// Uses an egui window, or the system's message box if opening a window is what fails.
pub fn show(error: &PlayerError) {
    let text = error.to_string();
    let viewport = egui::ViewportBuilder::default().with_inner_size([520.0, 200.0]);
    let create = |_: &eframe::CreationContext<'_>| Ok(Box::new(ErrorWindow(text.clone())) as Box<dyn eframe::App>);
    if matches!(error, PlayerError::Window(_))
        || eframe::run_native(TITLE, eframe::NativeOptions { viewport, ..Default::default() }, Box::new(create))
            .is_err()
    {
        rfd::MessageDialog::new().set_level(rfd::MessageLevel::Error).set_title(TITLE).set_description(text).show();
    }
}

struct ErrorWindow(String);

impl eframe::App for ErrorWindow {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        egui::CentralPanel::default().frame(egui::Frame::central_panel(ui.style()).inner_margin(20)).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 12.0;
            ui.heading(TITLE);
            egui::ScrollArea::vertical().max_height(90.0).show(ui, |ui| ui.label(&self.0));
            if ui.button("Close").clicked() {
                ui.send_viewport_cmd(egui::ViewportCommand::Close);
            }
        });
    }
}
