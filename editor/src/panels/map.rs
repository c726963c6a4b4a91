//! All worlds of one map, with an arrow from each door to the world that it names.

use egui::{PointerButton, Sense, Ui};
use lucide_icons::Icon;
use weft_engine::content::MapPlacement;
use weft_engine::prelude::*;

use crate::document::{EditScope, Model, members_of};
use crate::stage::{Canvas, MapWorld, WorldMap, worlds_on};
use crate::theme::stage;
use crate::widgets::{empty_state, icon_button, labelled, toolbar};
use crate::workspace::Workspace;

/// The Map tab.
#[derive(Default)]
pub struct MapPanel {
    world_map: WorldMap,
    /// The name of the map that is shown.
    name: Name,
    /// `None` while the whole map is fitted into the panel.
    eye: Option<Viewpoint>,
    /// The world that is being dragged, and the offset from the pointer to its origin.
    dragged: Option<(Name, Vec2)>,
}

impl MapPanel {
    /// Draws the panel.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let model = workspace.model();
        let active = if let EditScope::World(name) = workspace.scope() { Some(name) } else { None };
        let location = active.as_ref().and_then(|name| model.worlds.get(name)?.map.as_ref());
        let known = || model.worlds.values().filter_map(|world| world.map.as_ref());
        let shown = location.or_else(|| known().find(|location| location.name == self.name)).or_else(|| known().next());
        let name = shown.map_or_else(|| MapPlacement::default().name, |location| location.name.clone());
        if std::mem::replace(&mut self.name, name) != self.name {
            self.eye = None;
        }
        let worlds = worlds_on(&model, &self.name, Vec2::ZERO);
        let bounds = worlds.iter().map(|world| world.area).reduce(Rect::union);
        toolbar(ui, |ui| {
            if self.eye.is_some() && icon_button(ui, Icon::Scan, "Show the whole map").clicked() {
                self.eye = None;
            }
            match &active {
                Some(world)
                    if location.is_none()
                        && ui
                            .button(labelled(Icon::MapPin, &format!("Put {world} on the map")))
                            .accessible_name("Put on the map")
                            .clicked() =>
                {
                    let position = bounds.map_or(Vec2::ZERO, |bounds| bounds.corners()[1]);
                    put_on_map(
                        workspace,
                        world,
                        MapPlacement { name: self.name.clone(), position, size: model.game.view },
                    );
                    self.eye = None;
                }
                _ if bounds.is_some() => {
                    ui.weak(format!("{}: drag a world to move it, and double-click to open it", self.name));
                }
                _ => {}
            }
        });
        let Some(bounds) = bounds else {
            return empty_state(
                ui,
                Icon::Map,
                "Worlds on a map are shown together here, and around each other in the viewport.",
            );
        };
        let (rect, response) =
            ui.allocate_exact_size(ui.available_size().max(egui::Vec2::splat(1.0)), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, "Map of worlds"));
        let fit = (Vec2::new(rect.width(), rect.height()) * 0.92 / bounds.size().max(Vec2::ONE)).min_element();
        let fitted = Viewpoint { center: bounds.center(), zoom: fit };
        let mut canvas = Canvas { painter: ui.painter_at(rect), rect, eye: self.eye.unwrap_or(fitted) };
        let is_panning = canvas.navigate(ui, &response);
        self.eye = Some(canvas.eye).filter(|eye| *eye != fitted || response.dragged());
        canvas.painter.rect_filled(rect, 0.0, stage::BACKDROP);
        self.world_map.paint(&canvas, &model, &worlds, 1.0);
        for world in &worlds {
            for (from, target) in doors(&model, &world.name) {
                let other = worlds.iter().find(|other| other.name == target && other.name != world.name);
                if let Some(other) = other {
                    canvas.arrow(world.origin + from, other.area.center(), stage::LINK);
                }
            }
            if active.as_ref() == Some(&world.name) {
                canvas.outline(world.area.corners(), 2.0, stage::SELECTED);
            }
        }
        if !is_panning {
            self.respond(workspace, &canvas, &response, &worlds);
        }
    }

    fn respond(&mut self, workspace: &mut Workspace, canvas: &Canvas, response: &egui::Response, worlds: &[MapWorld]) {
        let Some(pointer) = response.interact_pointer_pos() else {
            self.dragged = None;
            return;
        };
        let origin = canvas.to_world(response.ctx.input(|input| input.pointer.press_origin()).unwrap_or(pointer));
        let under = worlds.iter().rfind(|world| world.area.contains(origin));
        if response.drag_started_by(PointerButton::Primary) {
            self.dragged = under.map(|world| (world.name.clone(), world.origin - origin));
        }
        if response.dragged()
            && let Some((name, offset)) = &self.dragged
        {
            let step = workspace.views().grid_size;
            let position = ((canvas.to_world(pointer) + offset) / step).round() * step;
            workspace.edit(&format!("Move {name} on the map"), |draft| draft.set_map_position(name, position));
        } else if response.double_clicked()
            && let Some(world) = under
        {
            workspace.open(EditScope::World(world.name.clone()));
        }
    }
}

fn put_on_map(workspace: &mut Workspace, world: &Name, location: MapPlacement) {
    workspace.edit(&format!("Put {world} on the map"), |draft| {
        let file = draft.file_of(&EditScope::World(world.clone()))?;
        draft.set_member(&file, &[], "map", Some(location.to_value()))
    });
}

/// The position of each entity that names a world, with that world.
fn doors(model: &Model, world: &Name) -> Vec<(Vec2, Name)> {
    let specs = model.specs(&EditScope::World(world.clone()));
    let mut doors = Vec::new();
    for spec in specs.values().filter(|spec| spec.component(Transform::NAME).is_some()) {
        for (schema, record) in
            spec.components.iter().filter_map(|(name, record)| Some((model.schemas.get(name)?, record)))
        {
            find_worlds_among(&schema.fields, record, &mut |target| {
                doors.push((specs.global_transform(&spec.id).position, target.clone()))
            });
        }
    }
    doors
}

fn find_worlds_among(fields: &[FieldSchema], record: &Record, found: &mut dyn FnMut(&Name)) {
    for (field, value) in fields.iter().filter_map(|field| Some((field, record.get(&field.name)?))) {
        find_worlds(field, value, found);
    }
}

fn find_worlds(field: &FieldSchema, value: &Value, found: &mut dyn FnMut(&Name)) {
    match (&field.ty, value) {
        (FieldType::World, Value::Text(name)) => found(name),
        (FieldType::List(item), Value::List(items)) => {
            for value in items.iter() {
                find_worlds(item, value, found);
            }
        }
        (_, Value::Record(record)) => find_worlds_among(members_of(field, value), record, found),
        _ => {}
    }
}
