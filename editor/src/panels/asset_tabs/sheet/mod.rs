//! A sheet's tab: its animations at the left, its image in the middle, and the current animation below.

mod choice;
mod edits;
mod frames_field;
mod preview;
mod ranges;
mod side;
mod strip;

use egui::{Align, Key, Layout, Rect, Ui};
use lucide_icons::Icon;
use weft_engine::draw::SpriteSheet;
use weft_engine::prelude::Name;

use super::image_view::ImageView;
use super::parts::{BAR_HEIGHT, OpenAsset, area, bar, hint};
use crate::document::{SymbolKind, WrittenAnimation};
use crate::flows::{prompts, renaming};
use crate::theme::{ROW_HEIGHT, palette};
use crate::widgets::{empty_state, icon_button, icon_toggle, padded, primary_button};
use crate::workspace::Workspace;
use edits::{ask_new_animation, plain_steps, set_steps};

/// What a sheet's tab keeps between frames.
#[derive(Default)]
pub struct SheetTab {
    view: ImageView,
    choice: choice::FrameChoice,
    strip: strip::FrameStrip,
    current: Option<Name>,
    /// The names of the animations in the last frame, if there was one.
    known: Option<Vec<Name>>,
}

impl SheetTab {
    /// Draws the tab.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, asset: OpenAsset<'_>) {
        let Some(sheet) = asset.model.sheet(asset.path) else {
            empty_state(ui, Icon::ImageOff, "This sheet's image is missing or cannot be read. Choose another.");
            return padded(ui, |ui| side::image(ui, workspace, asset));
        };
        let animations = asset.model.written_animations(asset.path);
        self.follow(&animations);
        let current = animations.iter().find(|animation| Some(&animation.name) == self.current.as_ref());
        let last_frame = sheet.frame_count() - 1;

        let whole = ui.available_rect_before_wrap();
        let (left, right) = whole.split_left_right_at_x(whole.left() + (whole.width() * 0.22).clamp(200.0, 260.0));
        let (above, below) = right.split_top_bottom_at_y(right.bottom() - (right.height() * 0.27).clamp(112.0, 170.0));
        let (top, middle) = above.split_top_bottom_at_y(above.top() + BAR_HEIGHT);
        ui.painter().vline(left.right() - 0.5, left.y_range(), (1.0, palette(ui).line));

        self.side(ui, workspace, (asset, sheet), &animations, left);
        let mut row = bar(ui, "view", top);
        self.view.buttons(&mut row);
        row.with_layout(Layout::left_to_right(Align::Center), |ui| {
            self.choice_buttons(ui, workspace, (asset, sheet), current)
        });
        if middle.is_positive() {
            let (canvas, response) = self.view.show(ui, middle, "Sheet", sheet.image.size.as_vec2());
            let doubled = self.choice.show(ui, (&canvas, response.as_ref()), sheet, current, !self.view.hides_grid);
            if let Some((frame, animation)) = doubled.zip(current) {
                append(workspace, asset, animation, &[frame]);
            }
            asset.paint_problem(&canvas);
        }
        match current {
            Some(animation) => self.strip.show(ui, workspace, (asset, last_frame), animation, below),
            None => {
                let advice = "No animations yet. Drag over some frames, then press New animation.";
                empty_state(&mut area(ui, "no animation", below), Icon::Film, advice);
            }
        }
        self.take_keys(ui, workspace, asset);
    }

    /// Goes to an animation that is new, also by a rename or an undo, and leaves one that is gone.
    fn follow(&mut self, animations: &[WrittenAnimation]) {
        let names: Vec<_> = animations.iter().map(|animation| animation.name.clone()).collect();
        if self.known.as_ref() == Some(&names) {
            return;
        }
        let added = self.known.as_ref().and_then(|known| names.iter().find(|name| !known.contains(name)));
        if added.is_some() {
            self.choice = choice::FrameChoice::default();
        }
        let kept = self.current.as_ref().filter(|name| names.contains(name));
        self.go_to(added.or(kept).or(names.first()).cloned());
        self.known = Some(names);
    }

    fn go_to(&mut self, animation: Option<Name>) {
        if self.current != animation {
            self.current = animation;
            self.strip.reset();
        }
    }

    fn take_keys(&mut self, ui: &Ui, workspace: &mut Workspace, asset: OpenAsset<'_>) {
        if asset.takes_key(ui, Key::Escape) {
            self.choice = choice::FrameChoice::default();
        }
        if asset.takes_key(ui, Key::F) {
            self.view.fit();
        }
        self.view.hides_grid ^= asset.takes_key(ui, Key::G);
        let Some((names, current)) = self.known.clone().zip(self.current.clone()) else { return };
        if asset.takes_key(ui, Key::F2) {
            renaming::ask_rename(workspace, SymbolKind::Animation(asset.path.clone()).named(&current));
        }
        let index = names.iter().position(|name| *name == current).unwrap_or(0);
        for (key, offset) in [(Key::ArrowUp, names.len() - 1), (Key::ArrowDown, 1)] {
            if asset.takes_key(ui, key) {
                self.go_to(Some(names[(index + offset) % names.len()].clone()));
                ui.ctx().request_repaint();
            }
        }
    }

    fn side(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        (asset, sheet): (OpenAsset<'_>, &SpriteSheet),
        animations: &[WrittenAnimation],
        rect: Rect,
    ) {
        let (top, rest) = rect.split_top_bottom_at_y(rect.top() + BAR_HEIGHT);
        let grid_height = 5.0 * (ROW_HEIGHT + ui.spacing().item_spacing.y) + 12.0;
        let (list, grid) = rest.split_top_bottom_at_y((rest.bottom() - grid_height).max(rest.top() + ROW_HEIGHT));
        let mut row = bar(ui, "animations", top);
        let symbol = self.current.as_ref().map(|name| SymbolKind::Animation(asset.path.clone()).named(name));
        row.add_enabled_ui(symbol.is_some(), |ui| {
            let is_deleted = icon_button(ui, Icon::Trash2, "Delete the animation").clicked();
            let rename = icon_toggle(ui, Icon::Pencil, "Rename the animation", false);
            match (symbol, rename.on_hover_text("Rename the animation   F2").clicked()) {
                (Some(symbol), true) => renaming::ask_rename(workspace, symbol),
                (Some(symbol), _) if is_deleted => prompts::ask_delete(workspace, symbol),
                _ => {}
            }
        });
        if icon_button(&mut row, Icon::Plus, "Add animation").clicked() {
            ask_new_animation(workspace, asset, &self.choice.frames);
        }
        row.with_layout(Layout::left_to_right(Align::Center), |ui| ui.strong("Animations"));

        let of_sheet = (asset, sheet.frame_count() - 1);
        let mut list = area(ui, "list", list.with_max_x(list.right() - 1.0));
        if let Some(name) = side::animations(&mut list, workspace, of_sheet, animations, self.current.as_ref()) {
            self.go_to(Some(name));
            ui.ctx().request_repaint();
        }
        ui.painter().hline(grid.x_range(), grid.top(), (1.0, palette(ui).line));
        padded(&mut area(ui, "grid", grid), |ui| {
            side::image(ui, workspace, asset);
            side::grid(ui, workspace, asset, sheet);
            side::filter(ui, workspace, asset);
        });
    }

    /// What can be done with the chosen frames, or else how to choose some.
    fn choice_buttons(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        (asset, sheet): (OpenAsset<'_>, &SpriteSheet),
        current: Option<&WrittenAnimation>,
    ) {
        let frames = &self.choice.frames;
        if frames.is_empty() {
            return match sheet.frame_count() {
                1 => hint(ui, "One frame. Set the frame size to cut the image into more"),
                count => hint(ui, &format!("{count} frames. Drag or Shift+click to choose a range")),
            };
        }
        if primary_button(ui, "New animation").on_hover_text("Make an animation of the chosen frames").clicked() {
            ask_new_animation(workspace, asset, frames);
        }
        if let Some(animation) = current {
            let name = &animation.name;
            let tip = format!("Add the chosen frames to the end of {name}. A double click on a frame does that too");
            if ui.button("Append").on_hover_text(tip).clicked() {
                append(workspace, asset, animation, frames);
            }
            if ui
                .button("Replace")
                .on_hover_text(format!("Give {name} the chosen frames in place of its own"))
                .clicked()
            {
                set_steps(workspace, asset, animation, "Set the frames of", &animation.steps_for(frames));
            }
        }
        ui.add_space(4.0);
        hint(ui, &format!("Chosen: {}", ranges::format(frames)));
    }
}

fn append(workspace: &mut Workspace, asset: OpenAsset<'_>, animation: &WrittenAnimation, frames: &[i64]) {
    set_steps(workspace, asset, animation, "Add frames to", &[animation.steps.clone(), plain_steps(frames)].concat());
}
