//! The current animation: its preview, its settings, and a strip of its frames that can be reordered.

use egui::{Align, Align2, DragValue, Key, Layout, Rect, ScrollArea, Sense, StrokeKind, Ui, UiBuilder, vec2};
use lucide_icons::Icon;
use weft_engine::draw::{SpriteAnimation, SpriteSheet};
use weft_engine::prelude::{Name, Value};
use weft_engine::schema::is_valid_name;

use super::edits::{set_key, set_steps};
use super::frames_field::FramesField;
use super::preview::AnimationPreview;
use crate::document::{AnimationStep, WrittenAnimation};
use crate::panels::asset_tabs::image_view::{fitted_canvas, paint_pictures, picture};
use crate::panels::asset_tabs::parts::{BAR_HEIGHT, OpenAsset, area, bar};
use crate::theme::{self, ROW_HEIGHT, palette, stage};
use crate::widgets::{PickerEntry, elided, icon_toggle, popup, search_or_new};
use crate::workspace::Workspace;

const MIN_CARD_WIDTH: f32 = 60.0;
const GAP: f32 = 4.0;
/// The room for the scroll bar under the cards.
const FOOT: f32 = 8.0;

/// A change of the steps, with the start of its undo step's label.
type StepsEdit = (&'static str, Vec<AnimationStep>);

/// What the strip keeps between frames.
#[derive(Default)]
pub struct FrameStrip {
    preview: AnimationPreview,
    frames: FramesField,
    /// The index of the step that the buttons and keys act on.
    selected: Option<usize>,
    /// The selected step is to be scrolled into sight.
    is_reveal_due: bool,
}

impl FrameStrip {
    /// Starts over, for another animation.
    pub fn reset(&mut self) {
        self.selected = None;
        self.frames = FramesField::default();
        self.preview.restart();
    }

    /// Fills `rect`. `last_frame` is the highest number that the sheet has.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        (asset, last_frame): (OpenAsset<'_>, i64),
        animation: &WrittenAnimation,
        rect: Rect,
    ) {
        self.selected.take_if(|index| *index >= animation.steps.len());
        let (left, right) = rect.split_left_right_at_x(rect.left() + rect.height().min(rect.width() / 3.0));
        let shown = self.preview.show(ui, workspace, left.shrink(6.0).translate(vec2(2.0, 0.0)), asset.path, animation);
        let (top, below) = right.split_top_bottom_at_y(right.top() + BAR_HEIGHT);

        let mut row = bar(ui, &format!("settings of {}", animation.name), top);
        let by_button = self.step_buttons(&mut row, workspace, animation);
        row.separator();
        let by_text = settings(&mut row, workspace, (asset, last_frame), animation, &mut self.frames);
        let mut strip = area(ui, &format!("strip of {}", animation.name), below.shrink2(vec2(6.0, 0.0)));
        let by_card = self.cards(&mut strip, (asset, last_frame), animation, shown);
        let by_key = self.take_keys(ui, asset, animation);
        if let Some((verb, steps)) = by_button.or(by_text).or(by_card).or(by_key) {
            set_steps(workspace, asset, animation, verb, &steps);
        }
    }

    fn take_keys(&mut self, ui: &Ui, asset: OpenAsset<'_>, animation: &WrittenAnimation) -> Option<StepsEdit> {
        let count = animation.steps.len();
        for (key, offset) in [(Key::ArrowLeft, count.saturating_sub(1)), (Key::ArrowRight, 1)] {
            if asset.takes_key(ui, key) && count > 0 {
                let index = self.selected.map_or(0, |index| (index + offset) % count);
                self.selected = Some(index);
                self.preview.go_to(index, true);
                self.is_reveal_due = true;
            }
        }
        let is_deleted = asset.takes_key(ui, Key::Delete) | asset.takes_key(ui, Key::Backspace);
        self.selected.filter(|_| is_deleted).map(|index| without(animation, index))
    }

    /// The buttons for the selected step, from right to left.
    fn step_buttons(&mut self, ui: &mut Ui, workspace: &Workspace, animation: &WrittenAnimation) -> Option<StepsEdit> {
        let step = self.selected.map(|index| &animation.steps[index]);
        let mut button = |icon, name: &str, keys: &str, is_enabled: bool| {
            let tip = format!("{name}   {keys}");
            let response = ui.add_enabled_ui(is_enabled, |ui| icon_toggle(ui, icon, name, false)).inner;
            let why = if step.is_some() { "" } else { ". Click a frame of the strip first" };
            response.on_hover_text(tip.trim_end()).on_disabled_hover_text(format!("{name}{why}"))
        };
        let remove = button(Icon::Trash2, "Take the frame out", "Delete", step.is_some() && animation.steps.len() > 1);
        let repeat = button(Icon::CopyPlus, "Repeat the frame", "", step.is_some());
        let reset =
            button(Icon::TimerReset, "Time the frame by the rate", "", step.is_some_and(|step| step.seconds.is_some()));
        let send = button(Icon::Send, "Send a message at the frame", "", step.is_some());
        let index = self.selected?;
        let message = popup(&send, |ui| {
            let entry = |name: &str| PickerEntry::new(Some(Name::from(name)), name);
            let mut entries = vec![PickerEntry::new(None, "No message")];
            entries.extend(workspace.sources().vocabulary.messages.iter().map(|name| entry(name)));
            search_or_new(ui, workspace.sources(), entries, |typed| {
                is_valid_name(typed).then(|| entry(typed).noted("new"))
            })
        });
        if remove.clicked() {
            return Some(without(animation, index));
        }
        let changed = |verb, change: &dyn Fn(&mut Vec<AnimationStep>)| {
            let mut steps = animation.steps.clone();
            change(&mut steps);
            Some((verb, steps))
        };
        if repeat.clicked() {
            changed("Repeat a frame of", &|steps| {
                steps.insert(index + 1, AnimationStep { message: None, ..steps[index] })
            })
        } else if reset.clicked() {
            changed("Time a frame of", &|steps| steps[index].seconds = None)
        } else {
            let message = message?;
            changed("Set a message of", &|steps| steps[index].message.clone_from(&message))
        }
    }

    fn cards(
        &mut self,
        ui: &mut Ui,
        (asset, last_frame): (OpenAsset<'_>, i64),
        animation: &WrittenAnimation,
        shown: usize,
    ) -> Option<StepsEdit> {
        let height = (ui.available_height() - FOOT).max(2.0 * ROW_HEIGHT);
        let picture_height = height - ROW_HEIGHT - GAP;
        let pitch = picture_height.max(MIN_CARD_WIDTH) + GAP;
        let count = animation.steps.len();
        let mut edit = None;
        ui.style_mut().always_scroll_the_only_direction = true;
        ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| {
            let (all, _) = ui.allocate_exact_size(vec2(count as f32 * pitch, height), Sense::hover());
            let card = |index: usize| {
                Rect::from_min_size(all.min + vec2(index as f32 * pitch, 0.0), vec2(pitch - GAP, height))
            };
            let index_at = |x: f32| (((x - all.left()) / pitch) as usize).min(count);
            if let Some(index) = self.selected.filter(|_| std::mem::take(&mut self.is_reveal_due)) {
                ui.scroll_to_rect(card(index), None);
            }
            // The selected card may be the one in hand, so it stays while it is out of sight.
            let visible = index_at(ui.clip_rect().left())..count.min(index_at(ui.clip_rect().right()) + 1);
            let in_hand = self.selected.filter(|index| !visible.contains(index));
            for index in visible.chain(in_hand) {
                let step = &animation.steps[index];
                let (picture, field) = card(index).split_top_bottom_at_y(all.top() + picture_height);
                let response = ui.interact(picture, ui.make_persistent_id(index), Sense::CLICK | Sense::DRAG);
                let is_selected = self.selected == Some(index);
                let name = format!("Place {} of the strip", index + 1);
                response.widget_info(|| egui::WidgetInfo::selected(egui::Role::ListItem, true, is_selected, &name));
                let sheet = (0..=last_frame).contains(&step.frame).then(|| asset.model.sheet(asset.path)).flatten();
                paint_card(ui, picture, sheet, step);
                if is_selected {
                    ui.painter().rect_stroke(picture, theme::RADIUS, (2.0, palette(ui).accent), StrokeKind::Inside);
                }
                if index == shown {
                    ui.painter().hline(picture.x_range(), picture.bottom() + GAP / 2.0, (2.0, stage::FIELD_HANDLE));
                }
                if response.clicked() || response.drag_started() {
                    self.selected = Some(index);
                    self.preview.go_to(index, false);
                }
                let is_dropped = response.drag_stopped() && ui.input(|input| input.pointer.primary_released());
                if let Some(pointer) = ui.ctx().pointer_latest_pos().filter(|_| response.dragged() || is_dropped) {
                    let gap = index_at(pointer.x + pitch / 2.0);
                    let x = (card(gap).left() - GAP / 2.0).max(all.left() + 1.0);
                    ui.painter().vline(x, all.y_range(), (2.0, palette(ui).accent));
                    scroll_toward(ui, pointer.x);
                    let target = gap - usize::from(gap > index);
                    if is_dropped && target != index {
                        let mut steps = animation.steps.clone();
                        let moved = steps.remove(index);
                        steps.insert(target, moved);
                        self.selected = Some(target);
                        edit = Some(("Move a frame of", steps));
                    }
                }
                response.on_hover_text(card_tip(step, sheet.is_some()));
                if let Some(seconds) = time_field(ui, field.with_min_y(field.top() + GAP), animation, index) {
                    let mut steps = animation.steps.clone();
                    steps[index].seconds = seconds;
                    edit = Some(("Time a frame of", steps));
                }
            }
        });
        edit
    }
}

fn without(animation: &WrittenAnimation, index: usize) -> StepsEdit {
    let mut steps = animation.steps.clone();
    steps.remove(index);
    ("Take a frame out of", steps)
}

/// Scrolls the strip while a card is dragged past one of its ends.
fn scroll_toward(ui: &Ui, x: f32) {
    let beyond = x - ui.clip_rect().x_range().shrink(12.0).clamp(x);
    if beyond != 0.0 {
        ui.scroll_with_delta_animation(vec2(-beyond.clamp(-20.0, 20.0), 0.0), egui::style::ScrollAnimation::none());
        ui.ctx().request_repaint();
    }
}

/// Whether it loops, its rate and its frames as text, from right to left.
fn settings(
    ui: &mut Ui,
    workspace: &mut Workspace,
    (asset, last_frame): (OpenAsset<'_>, i64),
    animation: &WrittenAnimation,
    field: &mut FramesField,
) -> Option<StepsEdit> {
    let name = animation.name.as_str();
    let tip = if animation.looping { "It loops. Click to play it once" } else { "It plays once. Click to loop it" };
    if icon_toggle(ui, Icon::Repeat, "Loop", animation.looping).on_hover_text(tip).clicked() {
        set_key(workspace, asset, (name, "loop"), Value::Bool(animation.looping), Value::Bool(!animation.looping));
    }
    let mut fps = animation.fps;
    let rate = DragValue::new(&mut fps).range(0.0..=1000.0).speed(0.1).max_decimals(2).update_while_editing(false);
    let rate = rate.custom_formatter(|fps, _| ((fps * 100.0).round() / 100.0).to_string()).suffix(" fps");
    let total: f32 = animation.steps.iter().map(|step| animation.seconds_of(step)).sum();
    let length = if total.is_finite() { format!(" The animation takes {total:.2} s.") } else { String::new() };
    let tip = format!("Frames in a second, for those with no time of their own.{length}");
    if ui.add(rate).accessible_name("Rate").on_hover_text(tip).changed() && fps != animation.fps {
        set_key(workspace, asset, (name, "fps"), Value::Float(animation.fps), Value::Float(fps));
    }
    let frames = animation.steps.iter().map(|step| step.frame).collect();
    let frames = ui.with_layout(Layout::left_to_right(Align::Center), |ui| field.show(ui, frames, last_frame)).inner?;
    Some(("Set the frames of", animation.steps_for(&frames)))
}

/// A frame with its number and its message. `sheet` is `None` if it has no such frame.
fn paint_card(ui: &Ui, rect: Rect, sheet: Option<&SpriteSheet>, step: &AnimationStep) {
    if let Some(sheet) = sheet {
        let source = sheet.frame(step.frame);
        paint_pictures(ui, &fitted_canvas(ui, rect, source), [picture(&sheet.image, source, source)]);
    } else {
        ui.painter().rect_filled(rect, theme::RADIUS, palette(ui).band);
        elided(ui, rect, Align::Center, &Icon::TriangleAlert.unicode().to_string(), theme::body(), palette(ui).error);
    }
    let number = ui.painter().layout_no_wrap(step.frame.to_string(), theme::small(), stage::HANDLE);
    let plate = Align2::LEFT_TOP.align_size_within_rect(number.size() + vec2(6.0, 0.0), rect.shrink(2.0));
    ui.painter().rect_filled(plate, 3.0, stage::SHADOW);
    ui.painter().galley(plate.center() - number.size() / 2.0, number, stage::HANDLE);
    if let Some(message) = &step.message {
        let plate = rect.shrink(2.0).with_min_y(rect.bottom() - 16.0);
        ui.painter().rect_filled(plate, 3.0, stage::SHADOW);
        elided(ui, plate, Align::Center, message, theme::small(), stage::LINK);
    }
}

fn card_tip(step: &AnimationStep, exists: bool) -> String {
    match &step.message {
        _ if !exists => format!("The grid has no frame {}", step.frame),
        Some(message) => format!("Frame {}, which sends {message}. Drag it to another place", step.frame),
        None => format!("Frame {}. Drag it to another place", step.frame),
    }
}

/// The time of a step in milliseconds, faint while it goes by the rate. Returns the step's new time of its own.
fn time_field(ui: &mut Ui, rect: Rect, animation: &WrittenAnimation, index: usize) -> Option<Option<f32>> {
    let step = &animation.steps[index];
    let in_ms = |seconds: f32| if seconds.is_finite() { (f64::from(seconds) * 1000.0).round() } else { 0.0 };
    let before = in_ms(animation.seconds_of(step));
    let mut time = before;
    let layout = Layout::centered_and_justified(egui::Direction::LeftToRight);
    let mut cell = ui.new_child(UiBuilder::new().id_salt(("time", index)).max_rect(rect).layout(layout));
    cell.shrink_clip_rect(rect.expand(1.0));
    cell.spacing_mut().button_padding.x = 2.0;
    let colors = palette(ui);
    cell.visuals_mut().override_text_color = Some(if step.seconds.is_some() { colors.accent } else { colors.weak });
    let field = DragValue::new(&mut time).max_decimals(0).update_while_editing(false).suffix(" ms");
    cell.add(field)
        .accessible_name(format!("Time of place {}", index + 1))
        .on_hover_text("How long this frame is shown");
    let (min, max) = SpriteAnimation::SECONDS.into_inner();
    let seconds = (time.round() / 1000.0).clamp(min, max) as f32;
    (time != before && time.is_finite()).then(|| (in_ms(seconds) != in_ms(1.0 / animation.fps)).then_some(seconds))
}
