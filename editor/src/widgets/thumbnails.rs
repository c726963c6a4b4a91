//! Small pictures of types and assets, drawn by the game's own renderer.

use std::cell::RefCell;
use std::collections::BTreeMap;

use egui::Ui;
use lucide_icons::Icon;
use weft_engine::draw::Frame;
use weft_engine::features::physics::WIREFRAMES;
use weft_engine::prelude::*;
use weft_engine::sim::RenderOptions;
use weft_engine::view::paint_frame;

use crate::document::{EditScope, EditSubject, InterfacePreview, Model};
use crate::theme::{self, palette, stage};

/// The side of the square around an entity that is rendered, in pixels.
const VIEW_SIDE: f32 = 2048.0;

/// What a thumbnail shows. It is also the payload of a dragged type or asset.
#[derive(Clone)]
pub enum Thumbnail {
    Type(Name),
    Asset(Name),
    /// One frame of a sheet.
    Frame(Name, i64),
    Icon(Icon),
}

impl Thumbnail {
    /// An entity's type, or else its first image, or else an icon.
    pub fn of(model: &Model, subject: &EditSubject) -> Self {
        let spec = model.spec(subject).unwrap_or_default();
        let values = spec.components.iter().flat_map(|(_, record)| record.iter());
        let image = values.filter_map(|(_, value)| Name::from_value(value)).find(|path| model.sheet(path).is_some());
        let icon = icon_for(|component| spec.component(component).is_some());
        spec.type_name.clone().map(Self::Type).or(image.map(Self::Asset)).unwrap_or(Self::Icon(icon))
    }
}

/// The icon of an entity that has no picture, chosen by its components.
fn icon_for(has: impl Fn(&str) -> bool) -> Icon {
    let icons = [
        (Tilemap::NAME, Icon::LayoutGrid),
        ("icon_row", Icon::Heart),
        ("bar", Icon::BatteryMedium),
        ("slider", Icon::SlidersHorizontal),
        ("toggle", Icon::ToggleRight),
        ("choice", Icon::ChevronsLeftRight),
        ("text_field", Icon::TextCursorInput),
        ("button", Icon::MousePointerClick),
        ("item_list", Icon::List),
        ("scroll", Icon::ScrollText),
        ("layout", Icon::LayoutTemplate),
        (Text::NAME, Icon::Type),
        (Camera::NAME, Icon::Video),
        ("light", Icon::Lightbulb),
    ];
    icons.into_iter().find(|(component, _)| has(component)).map_or(Icon::Box, |(_, icon)| icon)
}

/// Draws thumbnails, and caches the frame of each type.
#[derive(Default)]
pub struct Thumbnails(RefCell<BTreeMap<Name, Option<(Frame, Rect)>>>);

impl Thumbnails {
    /// Empties the cache, after the documents have changed.
    pub fn clear(&self) {
        self.0.borrow_mut().clear();
    }

    /// What an instance at the origin draws, and the bounds of that.
    pub fn of_type(&self, model: &Model, name: &Name) -> Option<(Frame, Rect)> {
        self.0.borrow_mut().entry(name.clone()).or_insert_with(|| draw_type(model, name)).clone()
    }

    /// Draws a thumbnail, fitted into `rect`.
    pub fn paint(&self, ui: &Ui, model: &Model, picture: &Thumbnail, rect: egui::Rect) {
        if !ui.is_rect_visible(rect) {
            return;
        }
        let of_sheet = |path: &Name, number| {
            let frame = model.sheet(path).map(|sheet| Frame::from_picture(&sheet.image, sheet.frame(number)))?;
            let bounds = Rect { min: Vec2::ZERO, max: frame.size };
            Some((frame, bounds))
        };
        let (drawn, icon) = match picture {
            Thumbnail::Type(name) => {
                let has =
                    |part: &str| model.types.get(name).is_some_and(|ty| ty.blueprint.components.contains_key(part));
                (self.of_type(model, name), icon_for(has))
            }
            Thumbnail::Asset(path) if AssetKind::Sound.accepts(path) => (None, Icon::Music),
            Thumbnail::Asset(path) if AssetKind::Shader.accepts(path) => (None, Icon::Sparkles),
            Thumbnail::Asset(path) if AssetKind::Story.accepts(path) => (None, Icon::MessagesSquare),
            Thumbnail::Asset(path) if AssetKind::Sequence.accepts(path) => (None, Icon::Clapperboard),
            Thumbnail::Asset(path) if AssetKind::Font.accepts(path) => (None, Icon::Type),
            Thumbnail::Asset(path) if AssetKind::Tileset.accepts(path) => {
                (model.tileset(path).and_then(|set| of_sheet(set.layout.image.0.as_ref()?, 0)), Icon::LayoutGrid)
            }
            Thumbnail::Asset(path) if AssetKind::TileRules.accepts(path) => {
                let set = model.tile_rules(path).and_then(|rules| model.tileset(rules.tileset().0.as_ref()?));
                (set.and_then(|set| of_sheet(set.layout.image.0.as_ref()?, 0)), Icon::WandSparkles)
            }
            Thumbnail::Asset(path) => (of_sheet(path, 0), Icon::File),
            Thumbnail::Frame(path, number) => (of_sheet(path, *number), Icon::File),
            Thumbnail::Icon(icon) => (None, *icon),
        };
        let Some((mut frame, bounds)) = drawn else {
            let font = egui::FontId::proportional((rect.height() * 0.5).clamp(13.0, 28.0));
            ui.painter().text(rect.center(), egui::Align2::CENTER_CENTER, icon.unicode(), font, palette(ui).weak);
            return;
        };
        ui.painter().rect_filled(rect, theme::RADIUS - 1, stage::BACKDROP);
        frame.size = Vec2::new(rect.width(), rect.height());
        let fit = ((frame.size - (rect.height() / 8.0).min(8.0)) / bounds.size().max(Vec2::ONE)).min_element();
        let viewpoint = ViewPose::new(bounds.center(), if fit > 1.0 { fit.floor() } else { fit });
        for pass in &mut frame.passes {
            pass.viewpoint = viewpoint;
        }
        // A picture that reaches out of the window would be squeezed into it.
        if ui.ctx().content_rect().contains_rect(rect) {
            paint_frame(ui.painter(), rect, frame);
        }
    }
}

fn draw_type(model: &Model, name: &Name) -> Option<(Frame, Rect)> {
    let specs = model.specs(&EditScope::Type(name.clone()));
    let mut game = Game::preview(&model.program, specs.values().map(AsRef::as_ref));
    let root = game.world().entities().next()?;
    if let Some(transform) = game.world_mut().get_mut::<Transform>(root) {
        transform.position = Vec2::ZERO;
    }
    let game = InterfacePreview::default().of(model, &game, &mut BTreeMap::new()).unwrap_or(game);
    [&[][..], &[WIREFRAMES]].into_iter().find_map(|forced| {
        let options = RenderOptions {
            observer: Some((ViewPose::new(Vec2::ZERO, 1.0), Vec2::splat(VIEW_SIDE))),
            forced_systems: forced,
            shows_samples: true,
            ..Default::default()
        };
        let mut frame = game.render(&options);
        frame.passes.retain(|pass| !pass.items.is_empty());
        frame.passes.truncate(1);
        frame.remove_lighting_and_effects();
        frame.background = Color::CLEAR;
        let bounds = frame
            .passes
            .first()?
            .items
            .iter()
            .map(|(_, item)| item.primitive.bounds().placed(item.placement))
            .reduce(Rect::union)
            .filter(|bounds| bounds.size().x > 0.0)?;
        Some((frame, bounds))
    })
}
