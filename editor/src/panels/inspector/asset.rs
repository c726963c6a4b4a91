//! An asset: an image to cut into frames or tiles, the summary of a sheet or a tileset, or a sound to hear.

use egui::{Sense, Ui, vec2};
use lucide_icons::Icon;
use weft_engine::content::PathSegment;
use weft_engine::draw::{FilterChoice, Frame, Texture};
use weft_engine::prelude::*;
use weft_engine::view::paint_frame;

use super::rows::{body, head, heading, symbol_buttons};
use super::sound::{self, SoundPreview};
use crate::document::{ChangeWords, Model, SymbolKind, rounded_number};
use crate::flows::assets;
use crate::theme::{palette, stage};
use crate::widgets::{FieldMark, Form, Thumbnail, described, labelled_button, quoted};
use crate::workspace::Workspace;

const PICTURE_HEIGHT: f32 = 200.0;

/// Draws the inspector's page of an asset.
pub fn show(ui: &mut Ui, workspace: &mut Workspace, path: &Name, preview: &mut SoundPreview) {
    let (folder, name) = path.rsplit_once('/').unwrap_or_default();
    head(ui, |ui| {
        heading(ui, workspace, &Thumbnail::Asset(path.clone()), name, folder, |ui, workspace| {
            symbol_buttons(ui, workspace, &SymbolKind::Asset.named(path))
        })
    });
    body(ui, |ui| contents(ui, workspace, path, preview));
}

fn contents(ui: &mut Ui, workspace: &mut Workspace, path: &Name, preview: &mut SoundPreview) {
    let model = workspace.model();
    let Some(file) = model.assets().get(path).map(|file| file.path()) else { return };

    if AssetKind::Sound.accepts(path) {
        sound::show(ui, workspace, path, file, preview);
    } else if AssetKind::Shader.accepts(path) {
        let names = model.shader(path).map(|shader| Vec::from_iter(shader.params.iter().map(|param| &*param.name)));
        if let Some(names) = names {
            ui.weak(if names.is_empty() {
                "No parameters".into()
            } else {
                format!("Parameters: {}", names.join(", "))
            });
        }
        let open = labelled_button(ui, Icon::FileCode, "Open the shader");
        if open.on_hover_text("Edit it in a tab beside the worlds").clicked() {
            assets::open(workspace, path);
        }
    } else if AssetKind::Story.accepts(path) {
        let knots = model.story(path).map(|story| Vec::from_iter(story.entries().map(Name::as_str)));
        if let Some(knots) = knots.filter(|knots| !knots.is_empty()) {
            ui.weak(format!("Knots: {}", knots.join(", ")));
        }
        let open = labelled_button(ui, Icon::MessagesSquare, "Open the story");
        if open.on_hover_text("Edit it in a tab beside the worlds").clicked() {
            assets::open(workspace, path);
        }
    } else if let Some(sequence) = model.sequence(path) {
        let count = sequence.tracks.len();
        ui.weak(format!(
            "{count} track{} over {} s",
            if count == 1 { "" } else { "s" },
            rounded_number(sequence.length)
        ));
        if labelled_button(ui, Icon::Clapperboard, "Open the sequence")
            .on_hover_text("Edit it in the dope sheet")
            .clicked()
        {
            assets::open(workspace, path);
        }
    } else if assets::has_tab(path) {
        summary(ui, &model, path);
        let text = match path {
            _ if AssetKind::Tileset.accepts(path) => "Open the tileset",
            _ if AssetKind::TileRules.accepts(path) => "Open the rules",
            _ => "Open the sheet",
        };
        if labelled_button(ui, Icon::SquarePen, text).on_hover_text("Edit it in a tab beside the worlds").clicked() {
            assets::open(workspace, path);
        }
    } else if let Some(sheet) = model.sheet(path) {
        whole_image(ui, &sheet.image);
        ui.weak(format!("{} by {} pixels", sheet.image.size.x, sheet.image.size.y));
        filter_row(ui, workspace, path);
        let cut = labelled_button(ui, Icon::Grid3x3, "Cut into frames");
        if cut.on_hover_text("Make a sheet of animations from this image").clicked() {
            assets::cut_into_frames(workspace, path);
        }
        let tile = labelled_button(ui, Icon::LayoutGrid, "Make a tileset");
        if tile.on_hover_text("Cut this image into tiles to paint with").clicked() {
            assets::make_tileset(workspace, path);
        }
    }
    for problem in model.diagnostics.iter().filter(|problem| problem.file == *file) {
        let animation =
            if let [_, PathSegment::Key(name), ..] = &problem.path[..] { format!("{name}: ") } else { String::new() };
        ui.colored_label(palette(ui).error, animation + quoted(&problem.text).as_str());
    }
}

fn filter_row(ui: &mut Ui, workspace: &mut Workspace, image: &Name) {
    let help = "How it is enlarged and reduced: in crisp pixels, or smoothly. Auto goes by the world.";
    let field = described("filter", FilterChoice::field_type(), help);
    let old = workspace.model().image_filter(image).to_value();
    let mut form = Form::new(workspace.sources(), None, "image.filter".into());
    form.show(ui, &field, &[&old], FieldMark::None).on_hover_text(help);
    let new = form.edit.map(|edit| edit.applied(&field, &old));
    if let Some((new, choice)) = new.as_ref().and_then(|new| Some((new, FilterChoice::from_value(new)?))) {
        let change = ChangeWords::of_setting(assets::short_name(image), "filter", &old, new);
        workspace.edit_value("Set the image's filter", change, |draft| draft.set_image_filter(image, choice));
    }
}

/// The image of a sheet or a tileset, how it is cut, and the names of its animations or terrains.
fn summary(ui: &mut Ui, model: &Model, path: &Name) {
    if let Some(rules) = model.tile_rules(path) {
        let counted = |count: usize, what: &str| format!("{count} {what}{}", if count == 1 { "" } else { "s" });
        ui.weak(format!("{} in {}", counted(rules.rules().count(), "rule"), counted(rules.groups().len(), "group")));
        ui.weak(format!("Used by {}", counted(model.users_of_tile_rules(path).len(), "layer")));
    }
    let (image, count, what, size, parts, names): (_, _, _, _, _, Vec<_>) =
        match (model.sheet(path), model.tileset(path)) {
            (Some(sheet), _) => {
                let (size, names) = (sheet.frame_size.as_vec2(), sheet.animations.keys().map(Name::as_str).collect());
                (Some(&sheet.image), sheet.frame_count() as usize, "frame", size, "Animations", names)
            }
            (_, Some(set)) => {
                let separate = set.separate_tiles().filter(|tile| !tile.place().cmplt(set.grid_size()).all()).count();
                let count = set.grid_size().element_product() as usize + separate;
                let names = set.terrains.keys().map(Name::as_str).collect();
                (set.image.as_ref(), count, "tile", set.layout.tile_size, "Terrains", names)
            }
            _ => return,
        };
    if let Some(image) = image {
        whole_image(ui, image);
    }
    ui.weak(format!("{count} {what}{} of {} by {} pixels", if count == 1 { "" } else { "s" }, size.x, size.y));
    if !names.is_empty() {
        const MAX_NAMES: usize = 12;
        let more =
            if names.len() > MAX_NAMES { format!(" and {} more", names.len() - MAX_NAMES) } else { String::new() };
        ui.weak(format!("{parts}: {}{more}", names[..names.len().min(MAX_NAMES)].join(", ")));
    }
}

fn whole_image(ui: &mut Ui, image: &std::sync::Arc<Texture>) {
    let size = vec2(image.size.x as f32, image.size.y as f32);
    let fit = (vec2(ui.available_width(), PICTURE_HEIGHT) / size).min_elem();
    let (rect, _) = ui.allocate_exact_size(size * if fit > 1.0 { fit.floor().min(6.0) } else { fit }, Sense::hover());
    ui.painter().rect_filled(rect, 0.0, stage::BACKDROP);
    if ui.ctx().content_rect().contains_rect(rect) {
        paint_frame(
            ui.painter(),
            rect,
            Frame::from_picture(image, Rect { min: Vec2::ZERO, max: image.size.as_vec2() }),
        );
    }
}
