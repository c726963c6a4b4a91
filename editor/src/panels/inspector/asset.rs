//! An asset: an image to cut into frames or tiles, a sheet's animations with a preview, or a sound to hear.

use egui::{Rect, Sense, Ui, vec2};
use lucide_icons::Icon;
use weft_engine::audio::Speakers;
use weft_engine::content::PathSegment;
use weft_engine::draw::{Frame, Soundscape, SpriteSheet};
use weft_engine::prelude::*;
use weft_engine::schema::is_valid_name;
use weft_engine::view::paint_frame;

use super::rows::{heading, plain_row, symbol_buttons};
use crate::document::{SymbolKind, lookup, steps};
use crate::theme::{palette, stage};
use crate::widgets::{
    Thumbnail, described, icon_button, icon_toggle, labelled, labelled_button, row, section, text_field,
};
use crate::workspace::{Command, Dialog, Panel, UiError, Workspace};

const PICTURE_HEIGHT: f32 = 200.0;

/// The sound or animation that is being previewed. Dropping the preview stops the sound.
#[derive(Default)]
pub struct AssetPreview {
    speakers: Option<Speakers>,
    /// The animation that runs, and that clicked frames are added to.
    animation: Option<Name>,
    tileset: super::tileset::TilesetEditor,
}

/// Draws the inspector's page of an asset.
pub fn show(ui: &mut Ui, workspace: &mut Workspace, path: &Name, preview: &mut AssetPreview) {
    let model = workspace.model();
    let (folder, name) = path.rsplit_once('/').unwrap_or_default();
    heading(ui, workspace, &Thumbnail::Asset(path.clone()), name, folder, |ui, workspace| {
        symbol_buttons(ui, workspace, &SymbolKind::Asset.named(path))
    });
    let Some(file) = model.assets().get(path).map(|file| file.path()) else { return };

    if let Some(set) = model.tileset(path) {
        preview.tileset.show(ui, workspace, file, set);
    }
    match model.sheet(path) {
        _ if AssetKind::Sound.accepts(path) => sound(ui, workspace, path, preview),
        Some(sheet) if path.ends_with(".json") => slices(ui, workspace, path, file, sheet, preview),
        Some(sheet) if AssetKind::Image.accepts(path) => {
            whole_image(ui, sheet);
            ui.weak(format!("{} by {} pixels", sheet.image.size.x, sheet.image.size.y));
            if labelled_button(ui, Icon::Grid3x3, "Cut into frames").clicked()
                && let Some(sheet) = workspace.edit("Make a sheet", |draft| draft.create_sheet(path))
            {
                workspace.inspect(SymbolKind::Asset.named(&sheet));
            }
            if labelled_button(ui, Icon::LayoutGrid, "Make a tileset").clicked() {
                let side = workspace.views().grid_size;
                if let Some(set) = workspace.edit("Make a tileset", |draft| draft.create_tileset(path, side)) {
                    workspace.inspect(SymbolKind::Asset.named(&set));
                    workspace.send(Command::Show(Panel::Tiles));
                }
            }
        }
        _ => {}
    }
    for problem in model.diagnostics.iter().filter(|problem| problem.file == *file) {
        let animation =
            if let [_, PathSegment::Key(name), ..] = &problem.path[..] { format!("{name}: ") } else { String::new() };
        ui.colored_label(palette(ui).error, animation + problem.text.as_str());
    }
}

fn sound(ui: &mut Ui, workspace: &mut Workspace, path: &Name, preview: &mut AssetPreview) {
    ui.horizontal(|ui| {
        if labelled_button(ui, Icon::Play, "Listen").clicked() {
            let effect = Sound::effect(path, 1.0, 1.0);
            let faults = preview.speakers.insert(Speakers::default()).play(
                workspace.project().model(),
                &Soundscape::default(),
                &[effect],
            );
            if let Some(fault) = faults.first() {
                workspace.shell_mut().show_error(&fault.text);
            }
        }
        if ui.add_enabled(preview.speakers.is_some(), egui::Button::new(labelled(Icon::Square, "Silence"))).clicked() {
            preview.speakers = None;
        }
    });
}

/// Draws the whole image. Returns its rectangle, and the response to clicks on it.
fn whole_image(ui: &mut Ui, sheet: &SpriteSheet) -> (Rect, egui::Response) {
    let size = vec2(sheet.image.size.x as f32, sheet.image.size.y as f32);
    let fit = (vec2(ui.available_width(), PICTURE_HEIGHT) / size).min_elem();
    let (rect, response) =
        ui.allocate_exact_size(size * if fit > 1.0 { fit.floor().min(6.0) } else { fit }, Sense::CLICK);
    ui.painter().rect_filled(rect, 0.0, stage::BACKDROP);
    if ui.ctx().content_rect().contains_rect(rect) {
        paint_frame(
            ui.painter(),
            rect,
            Frame::from_picture(
                &sheet.image,
                weft_engine::prelude::Rect { min: Vec2::ZERO, max: sheet.image.size.as_vec2() },
            ),
        );
    }
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Sheet"));
    (rect, response)
}

fn slices(
    ui: &mut Ui,
    workspace: &mut Workspace,
    path: &Name,
    file: &Name,
    sheet: &SpriteSheet,
    preview: &mut AssetPreview,
) {
    /// More outlines than this would only make a grey veil.
    const MAX_OUTLINED_FRAMES: i64 = 1024;
    let (rect, response) = whole_image(ui, sheet);
    let current = preview.animation.clone().and_then(|name| Some((sheet.animations.get(&name)?, name)));
    for number in 0..sheet.frame_count().min(MAX_OUTLINED_FRAMES) {
        let to_screen = |point: Vec2| rect.min + vec2(point.x, point.y) * rect.width() / sheet.image.size.x as f32;
        let cell = Rect::from_min_max(to_screen(sheet.frame(number).min), to_screen(sheet.frame(number).max));
        let is_used = current.as_ref().is_some_and(|(animation, _)| animation.frames.contains(&number));
        ui.painter().rect_stroke(
            cell,
            0.0,
            (1.0, if is_used { stage::FIELD_HANDLE } else { stage::AXIS }),
            egui::StrokeKind::Inside,
        );
        if cell.width() >= 18.0 {
            ui.painter().text(
                cell.min + vec2(2.0, 1.0),
                egui::Align2::LEFT_TOP,
                number,
                egui::FontId::proportional(9.0),
                stage::MARKER,
            );
        }
        if response.clicked()
            && response.interact_pointer_pos().is_some_and(|pointer| cell.contains(pointer))
            && let Some((animation, name)) = &current
        {
            write(workspace, file, name, "frames", [&animation.frames[..], &[number]].concat().to_value());
        }
    }
    ui.weak(if current.is_some() {
        "Click a frame to add it to the animation.".into()
    } else {
        match sheet.frame_count() {
            1 => "One frame. Set frame_size to cut it into more".into(),
            count => format!("{count} frames"),
        }
    });
    let mut size = described("frame_size", FieldType::Vec2, "Of one frame, in pixels.");
    size.min = Some(1.0);
    size.unit = "px".into();
    if let Some(new) = plain_row(ui, workspace, "sheet", &size, &Value::Vec2(sheet.frame_size.as_vec2()))
        .and_then(|new| Vec2::from_value(&size.convert(&new)?))
    {
        workspace.edit("Set the frame size", |draft| {
            draft.set_member(file, &[], "frame_size", Some(Value::Vec2(new.round().min(sheet.image.size.as_vec2()))))
        });
    }
    for name in sheet.animations.keys() {
        animation(ui, workspace, (path, file), sheet, name, preview);
    }
    if labelled_button(ui, Icon::Plus, "Add animation").clicked() {
        let file = file.clone();
        let taken: Vec<_> = sheet.animations.keys().cloned().collect();
        let check = move |_: &_, name: &str| {
            if is_valid_name(name) && !taken.contains(&name.into()) {
                Ok(())
            } else {
                Err(UiError::AnimationName.into())
            }
        };
        let create = move |workspace: &mut Workspace, name: &str| {
            workspace.try_edit("Add an animation", |draft| {
                draft.set_member(&file, &steps(["animations", name]), "frames", Some(vec![0].to_value()))
            })
        };
        let dialog = Dialog::new("New animation", "An animator component plays it by this name.")
            .name("", check)
            .answer("Create", create);
        workspace.shell_mut().open_dialog(dialog);
    }
}

fn write(workspace: &mut Workspace, file: &str, animation: &str, key: &str, value: Value) {
    workspace.edit(&format!("Set {key} of {animation}"), |draft| {
        draft.set_member(file, &steps(["animations", animation]), key, Some(value))
    });
}

fn animation(
    ui: &mut Ui,
    workspace: &mut Workspace,
    (path, file): (&Name, &Name),
    sheet: &SpriteSheet,
    name: &Name,
    preview: &mut AssetPreview,
) {
    let animation = &sheet.animations[name];
    let is_running = preview.animation.as_ref() == Some(name);
    let mut is_removed = false;
    let tools = |ui: &mut Ui| {
        is_removed = icon_button(ui, Icon::Trash2, &format!("Delete animation {name}")).clicked();
        if icon_toggle(ui, Icon::Play, &format!("Preview {name}"), is_running)
            .on_hover_text("Preview it, and add frames by clicking them")
            .clicked()
        {
            preview.animation = (!is_running).then(|| name.clone());
        }
    };
    section(ui, name, true, tools, |ui| {
        if is_running {
            let number = animation.frames
                [(ui.input(|input| input.time) * f64::from(animation.fps)) as usize % animation.frames.len()];
            let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 96.0), Sense::hover());
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, format!("Frame {number}")));
            workspace.sources().paint(ui, &Thumbnail::Frame(path.clone(), number), rect);
            ui.ctx().request_repaint_after_secs(1.0 / animation.fps.max(1.0) / 2.0);
        }
        let listed = |items: Vec<String>| items.join(" ");
        let mut frames = None;
        let mut messages = None;
        // The frames as the file lists them, with any that the sheet no longer has.
        let written = workspace.model().files.get(file).and_then(|file| {
            lookup(file.root()?, &steps(["animations", name, "frames"]))?.as_list().map(<[_]>::to_vec)
        });
        row(ui, "frames", None, |ui| {
            frames = text_field(
                ui,
                &format!("{name}.frames"),
                &listed(written.iter().flatten().map(Value::to_string).collect()),
                "",
                false,
            )
        });
        let sent = listed(animation.messages.iter().map(|(index, message)| format!("{index}:{message}")).collect());
        row(ui, "messages", None, |ui| {
            messages = text_field(ui, &format!("{name}.messages"), &sent, "such as 2:step", false)
        })
        .on_hover_text("Sent to the entity at these places in frames, counted from 0");
        let words =
            |text: &str| text.split([' ', ',']).filter(|word| !word.is_empty()).map(str::to_owned).collect::<Vec<_>>();
        match frames.map(|text| {
            words(&text)
                .iter()
                .map(|word| word.parse().ok().filter(|number| (0..sheet.frame_count()).contains(number)))
                .collect::<Option<Vec<i64>>>()
        }) {
            Some(Some(numbers)) if !numbers.is_empty() => write(workspace, file, name, "frames", numbers.to_value()),
            Some(_) => workspace.shell_mut().show_error(UiError::FrameNumbers { last: sheet.frame_count() - 1 }),
            None => {}
        }
        match messages.map(|text| {
            words(&text)
                .iter()
                .map(|word| word.split_once(':').map(|(index, message)| (index.into(), message.into())))
                .collect::<Option<Record>>()
        }) {
            Some(Some(record)) => write(workspace, file, name, "messages", Value::Record(record)),
            Some(None) => workspace.shell_mut().show_error(UiError::FrameMessages),
            None => {}
        }
        let mut fps = FieldSchema::new("fps", FieldType::Float);
        fps.min = Some(0.0);
        fps.max = Some(1000.0);
        for (field, value) in [
            (fps, Value::Float(animation.fps)),
            (FieldSchema::new("loop", FieldType::Bool), Value::Bool(animation.looping)),
        ] {
            if let Some(new) = plain_row(ui, workspace, name, &field, &value) {
                write(workspace, file, name, &field.name, new);
            }
        }
    });
    if is_removed
        && workspace
            .model()
            .files
            .get(file)
            .and_then(|file| lookup(file.root()?, &steps(["animations", name])))
            .is_some()
    {
        workspace.edit("Delete an animation", |draft| draft.set_member(file, &steps(["animations"]), name, None));
    }
}
