//! An asset: an image to cut into frames or tiles, a sheet's animations with a preview, or a sound to hear.

use egui::{Rect, Sense, Ui, vec2};
use lucide_icons::Icon;
use weft_engine::prelude::*;
use weft_engine::tooling::{Frame, Sheet, Soundscape, Speakers, Step, is_valid_name, paint_frame};

use super::{heading, plain_row, symbol_buttons};
use crate::document::{Kind, lookup, steps};
use crate::theme::{palette, stage};
use crate::widgets::{
    Picture, described, icon_button, icon_toggle, labelled, labelled_button, row, section, text_field,
};
use crate::workspace::{Dialog, Panel, Request, Workspace};

const PICTURE_HEIGHT: f32 = 200.0;

/// What is being played. Dropping it stops the sound.
#[derive(Default)]
pub struct Preview {
    speakers: Option<Speakers>,
    /// The animation that runs, and that clicked frames are added to.
    animation: Option<Name>,
    tileset: super::tileset::TilesetEditor,
}

pub fn show(ui: &mut Ui, workspace: &mut Workspace, path: &Name, preview: &mut Preview) {
    let model = workspace.model();
    let (folder, name) = path.rsplit_once('/').unwrap_or_default();
    heading(ui, workspace, &Picture::Asset(path.clone()), name, folder, |ui, workspace| {
        symbol_buttons(ui, workspace, &Kind::Asset.named(path))
    });
    let Some(file) = model.assets().get(path).map(|file| file.path()) else { return };

    model.tileset(path).into_iter().for_each(|set| preview.tileset.show(ui, workspace, file, set));
    match model.sheet(path) {
        _ if AssetKind::Sound.accepts(path) => sound(ui, workspace, path, preview),
        Some(sheet) if path.ends_with(".json") => slices(ui, workspace, path, file, sheet, preview),
        Some(sheet) if AssetKind::Image.accepts(path) => {
            whole_image(ui, sheet);
            ui.weak(format!("{} by {} pixels", sheet.image.size.x, sheet.image.size.y));
            if labelled_button(ui, Icon::Grid3x3, "Cut into frames").clicked() {
                workspace
                    .edit("Make a sheet", |draft| draft.create_sheet(path))
                    .into_iter()
                    .for_each(|sheet| workspace.inspect(Kind::Asset.named(&sheet)));
            }
            if labelled_button(ui, Icon::LayoutGrid, "Make a tileset").clicked() {
                let side = workspace.views.grid_size;
                if let Some(set) = workspace.edit("Make a tileset", |draft| draft.create_tileset(path, side)) {
                    workspace.inspect(Kind::Asset.named(&set));
                    workspace.requests.push(Request::Show(Panel::Tiles));
                }
            }
        }
        _ => {}
    }
    for problem in model.diagnostics.iter().filter(|problem| problem.file == *file) {
        let animation =
            if let [_, Step::Key(name), ..] = &problem.path[..] { format!("{name}: ") } else { String::new() };
        ui.colored_label(palette(ui).error, animation + problem.text.as_str());
    }
}

fn sound(ui: &mut Ui, workspace: &mut Workspace, path: &Name, preview: &mut Preview) {
    ui.horizontal(|ui| {
        if labelled_button(ui, Icon::Play, "Listen").clicked() {
            let effect = Sound::effect(path, 1.0, 1.0);
            let faults = preview.speakers.insert(Speakers::default()).play(
                workspace.project.model(),
                &Soundscape::default(),
                &[effect],
            );
            workspace.report(faults.into_iter().next().map_or(Ok(()), |fault| Err(fault.text)));
        }
        if ui.add_enabled(preview.speakers.is_some(), egui::Button::new(labelled(Icon::Square, "Silence"))).clicked() {
            preview.speakers = None;
        }
    });
}

/// Returns where it is drawn, and the response to clicks on it.
fn whole_image(ui: &mut Ui, sheet: &Sheet) -> (Rect, egui::Response) {
    let size = vec2(sheet.image.size.x as f32, sheet.image.size.y as f32);
    let fit = (vec2(ui.available_width(), PICTURE_HEIGHT) / size).min_elem();
    let (rect, response) =
        ui.allocate_exact_size(size * if fit > 1.0 { fit.floor().min(6.0) } else { fit }, Sense::CLICK);
    ui.painter().rect_filled(rect, 0.0, stage::BACKDROP);
    if ui.ctx().content_rect().contains_rect(rect) {
        paint_frame(
            ui.painter(),
            rect,
            Frame::of_picture(
                &sheet.image,
                weft_engine::prelude::Rect { min: Vec2::ZERO, max: sheet.image.size.as_vec2() },
            ),
        );
    }
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Sheet"));
    (rect, response)
}

fn slices(ui: &mut Ui, workspace: &mut Workspace, path: &Name, file: &Name, sheet: &Sheet, preview: &mut Preview) {
    /// More outlines than this would be only a grey veil.
    const MOST_OUTLINED: i64 = 1024;
    let (rect, response) = whole_image(ui, sheet);
    let current = preview.animation.clone().and_then(|name| Some((sheet.animations.get(&name)?, name)));
    for number in 0..sheet.frame_count().min(MOST_OUTLINED) {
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
        if let Some((animation, name)) = current
            .as_ref()
            .filter(|_| response.clicked() && response.interact_pointer_pos().is_some_and(|place| cell.contains(place)))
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
    (size.min, size.unit) = (Some(1.0), "px".into());
    if let Some(new) = plain_row(ui, workspace, "sheet", &size, &Value::Vec2(sheet.frame_size.as_vec2()))
        .and_then(|new| Vec2::from_value(&size.convert(&new)?))
    {
        workspace.edit("Set the frame size", |draft| {
            draft.set_member(file, &[], "frame_size", Some(Value::Vec2(new.round().min(sheet.image.size.as_vec2()))))
        });
    }
    sheet.animations.keys().for_each(|name| animation(ui, workspace, (path, file), sheet, name, preview));
    if labelled_button(ui, Icon::Plus, "Add animation").clicked() {
        let (file, taken): (_, Vec<_>) = (file.clone(), sheet.animations.keys().cloned().collect());
        let check = move |_: &_, name: &str| {
            if is_valid_name(name) && !taken.contains(&name.into()) {
                Ok(())
            } else {
                Err("Use a new name of small letters, digits and `_`".into())
            }
        };
        let create = move |workspace: &mut Workspace, name: &str| {
            workspace.try_edit("Add an animation", |draft| {
                draft.set_member(&file, &steps(["animations", name]), "frames", Some(vec![0].to_value()))
            })
        };
        workspace.dialog = Some(
            Dialog::new("New animation", "An animator component plays it by this name.")
                .name("", check)
                .answer("Create", create),
        );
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
    sheet: &Sheet,
    name: &Name,
    preview: &mut Preview,
) {
    let (animation, is_running, mut is_removed) =
        (&sheet.animations[name], preview.animation.as_ref() == Some(name), false);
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
            workspace.sources().paint(ui, &Picture::Frame(path.clone(), number), rect);
            ui.ctx().request_repaint_after_secs(1.0 / animation.fps.max(1.0) / 2.0);
        }
        let listed = |items: Vec<String>| items.join(" ");
        let (mut frames, mut messages) = (None, None);
        // As written, with any that the sheet no longer has.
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
        let sent = listed(animation.messages.iter().map(|(place, message)| format!("{place}:{message}")).collect());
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
            Some(_) => {
                _ = workspace.report::<()>(Err(format!("Frames are numbers from 0 to {}", sheet.frame_count() - 1)))
            }
            None => {}
        }
        match messages.map(|text| {
            words(&text)
                .iter()
                .map(|word| word.split_once(':').map(|(place, message)| (place.into(), message.into())))
                .collect::<Option<Record>>()
        }) {
            Some(Some(record)) => write(workspace, file, name, "messages", Value::Record(record)),
            Some(None) => {
                _ = workspace.report::<()>(Err("Write each as a place, a colon and a message, such as 2:step".into()))
            }
            None => {}
        }
        let mut fps = FieldSchema::new("fps", FieldType::Float);
        (fps.min, fps.max) = (Some(0.0), Some(1000.0));
        for (field, value) in [
            (fps, Value::Float(animation.fps)),
            (FieldSchema::new("loop", FieldType::Bool), Value::Bool(animation.looping)),
        ] {
            plain_row(ui, workspace, name, &field, &value)
                .into_iter()
                .for_each(|new| write(workspace, file, name, &field.name, new));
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
