//! The column at the left of a sheet's tab: the list of animations, and how the image is cut.

use egui::{ScrollArea, Ui};
use lucide_icons::Icon;
use weft_engine::draw::{FilterChoice, SpriteSheet};
use weft_engine::prelude::*;

use crate::document::{SymbolKind, WrittenAnimation};
use crate::flows::renaming;
use crate::panels::asset_tabs::parts::{OpenAsset, value_row};
use crate::panels::menus::symbol_menu;
use crate::theme::{ROW_HEIGHT, palette};
use crate::widgets::{described, list_row};
use crate::workspace::Workspace;

/// Lists the animations. Returns the one that was clicked.
pub fn animations(
    ui: &mut Ui,
    workspace: &mut Workspace,
    (asset, last_frame): (OpenAsset<'_>, i64),
    all: &[WrittenAnimation],
    current: Option<&Name>,
) -> Option<Name> {
    let mut clicked = None;
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, all.len(), |ui, rows| {
        for WrittenAnimation { name, steps, looping, .. } in &all[rows] {
            let icon = if steps.is_empty() || steps.iter().any(|step| !(0..=last_frame).contains(&step.frame)) {
                (Icon::TriangleAlert, palette(ui).error)
            } else {
                (if *looping { Icon::Repeat } else { Icon::ArrowRightToLine }, palette(ui).weak)
            };
            let note = format!("{} {}", steps.len(), if steps.len() == 1 { "frame" } else { "frames" });
            let response = list_row(ui, icon, name, &note, current == Some(name));
            let symbol = SymbolKind::Animation(asset.path.clone()).named(name);
            if response.double_clicked() {
                renaming::ask_rename(workspace, symbol.clone());
            } else if response.clicked() || response.secondary_clicked() {
                clicked = Some(name.clone());
            }
            response.context_menu(|ui| symbol_menu(ui, workspace, symbol));
        }
    });
    clicked
}

/// The row that chooses the sheet's image.
pub fn image(ui: &mut Ui, workspace: &mut Workspace, asset: OpenAsset<'_>) {
    let field = described("image", ImagePath::field_type(), "The picture that is cut into frames.");
    let written = asset.model.asset(asset.path).and_then(|file| file.root()?.get("image")).cloned().unwrap_or_default();
    if let Some(new) = value_row(ui, workspace, "sheet", &field, &written).filter(|new| *new != Value::Null) {
        workspace.edit_value("Set the sheet's image", asset.change("image", &written, &new), |draft| {
            draft.set_member(asset.file, &[], "image", Some(new))
        });
    }
}

/// The row of the sheet's own filter.
pub fn filter(ui: &mut Ui, workspace: &mut Workspace, asset: OpenAsset<'_>) {
    let help = "How the frames are enlarged and reduced. Auto goes by the image, or else by the world.";
    let field = described("filter", FilterChoice::field_type(), help);
    let written = asset.model.asset(asset.path).and_then(|file| field.convert(file.root()?.get("filter")?));
    let old = written.unwrap_or_else(|| field.default.clone());
    if let Some(new) = value_row(ui, workspace, "sheet", &field, &old) {
        workspace.edit_value("Set the sheet's filter", asset.change("filter", &old, &new), |draft| {
            draft.set_member(asset.file, &[], "filter", Some(new).filter(|new| *new != field.default))
        });
    }
}

/// The rows that say how the image is cut. No value is taken that would leave no frame.
pub fn grid(ui: &mut Ui, workspace: &mut Workspace, asset: OpenAsset<'_>, sheet: &SpriteSheet) {
    let mut size = described("frame_size", FieldType::Vec2, "The width and the height of one frame, in pixels.");
    size.min = Some(1.0);
    size.unit = "px".into();
    let new = value_row(ui, workspace, "sheet", &size, &Value::Vec2(sheet.frame_size.as_vec2()));
    if let Some(new) = new.and_then(|new| Vec2::from_value(&size.convert(&new)?)) {
        let fitted = Value::Vec2(new.round().min((sheet.image.size - sheet.margin).as_vec2()));
        let change = asset.change("frame_size", &Value::Vec2(sheet.frame_size.as_vec2()), &fitted);
        workspace.edit_value("Set the frame size", change, |draft| {
            draft.set_member(asset.file, &[], "frame_size", Some(fitted))
        });
    }
    let room = sheet.image.size.min_element() - 1;
    let gaps = [
        ("margin", "From the image's top left corner to the first frame.", sheet.margin, room),
        ("spacing", "Between two frames.", sheet.spacing, sheet.image.size.max_element()),
    ];
    for (name, doc, value, max) in gaps {
        let mut field = described(name, FieldType::Int, doc);
        field.min = Some(0.0);
        field.max = Some(max.min(8192).into());
        field.unit = "px".into();
        if let Some(new) = value_row(ui, workspace, "sheet", &field, &Value::Int(value.into())) {
            let change = asset.change(name, &Value::Int(value.into()), &new);
            let new = Some(new).filter(|new| *new != Value::Int(0));
            workspace.edit_value(&format!("Set the sheet's {name}"), change, |draft| {
                // The margin is often set first, while a frame is still as high as the image.
                let margin = new.as_ref().and_then(Value::as_number).filter(|_| name == "margin").unwrap_or(0.0);
                let fitted = sheet.frame_size.as_vec2().min(sheet.image.size.as_vec2() - margin as f32);
                if fitted != sheet.frame_size.as_vec2() {
                    draft.set_member(asset.file, &[], "frame_size", Some(Value::Vec2(fitted)))?;
                }
                draft.set_member(asset.file, &[], name, new)
            });
        }
    }
}
