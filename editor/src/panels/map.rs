//! All worlds of one map, with arrows from door to door. A click on each of two doors links them.

use egui::{PointerButton, Sense, Ui};
use lucide_icons::Icon;
use weft_engine::content::MapPlacement;
use weft_engine::prelude::*;

use super::menus::symbol_menu;
use crate::document::{Doorway, EditScope, EditSubject, Model, SymbolKind};
use crate::flows::rooms;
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
    eye: Option<ViewPose>,
    /// The world that is being dragged, and the offset from the pointer to its origin.
    dragged: Option<(Name, Vec2)>,
    /// The world that was last right-clicked.
    with_menu: Option<Name>,
    /// The door that was clicked, and waits for the other of its pair.
    first_door: Option<EditSubject>,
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
                    workspace.edit(&format!("Put {world} on the map"), |draft| draft.put_on_map(world, &self.name));
                    self.eye = None;
                }
                _ if bounds.is_some() => {
                    open_edges_switch(ui, workspace, &worlds);
                    ui.separator();
                    let advice = match self.first_door {
                        Some(_) => "Click the other door. Esc ends".into(),
                        None => format!("{}: drag a world to move it, or click two doors to link them", self.name),
                    };
                    ui.add(egui::Label::new(egui::RichText::new(advice).weak()).truncate());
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
        let fitted = ViewPose::new(bounds.center(), fit);
        let mut canvas = Canvas { painter: ui.painter_at(rect), rect, eye: self.eye.unwrap_or(fitted) };
        let is_panning = canvas.navigate(ui, &response);
        self.eye = Some(canvas.eye).filter(|eye| *eye != fitted || response.dragged());
        canvas.painter.rect_filled(rect, 0.0, stage::BACKDROP);
        self.world_map.paint(&canvas, &model, &worlds, 1.0);
        for world in &worlds {
            paint_arrows(&canvas, &model, world, &worlds);
            if active.as_ref() == Some(&world.name) {
                canvas.outline(world.area.corners(), 2.0, stage::SELECTED);
            }
        }
        let doors: Vec<_> = worlds.iter().flat_map(|world| doors_on_map(&model, world)).collect();
        if !is_panning {
            self.respond(workspace, &canvas, &response, &worlds);
        }
        self.link_doors(ui, workspace, &canvas, &response, &doors);
        if let Some(world) = &self.with_menu {
            response.context_menu(|ui| symbol_menu(ui, workspace, SymbolKind::World.named(world)));
        }
    }

    /// Shows each door as a button, and links two that are clicked in turn.
    fn link_doors(
        &mut self,
        ui: &Ui,
        workspace: &mut Workspace,
        canvas: &Canvas,
        map: &egui::Response,
        doors: &[(Doorway, Vec2)],
    ) {
        const DOOR_SIDE: f32 = 14.0;
        let first = doors.iter().find(|(door, _)| Some(&door.subject) == self.first_door.as_ref());
        if first.is_none() || map.clicked() || ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.first_door = None;
        }
        if let Some(((_, from), pointer)) = first.zip(ui.ctx().pointer_hover_pos()).filter(|_| map.contains_pointer()) {
            canvas.arrow(*from, canvas.to_world(pointer), stage::SELECTED);
        }
        let model = workspace.model();
        for (door, position) in doors {
            let at = canvas.to_screen(*position);
            if !canvas.rect.contains(at) {
                continue;
            }
            let name = format!("{} in {}", model.label(&door.subject), door.home);
            let area = egui::Rect::from_center_size(at, egui::Vec2::splat(DOOR_SIDE));
            let button = ui.interact(area, map.id.with(&door.subject), Sense::CLICK);
            button.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &name));
            let is_first = self.first_door.as_ref() == Some(&door.subject);
            let color = if is_first {
                stage::SELECTED
            } else if door.at.is_some() {
                stage::LINK
            } else {
                stage::HANDLE
            };
            canvas.dot(at, if is_first || button.hovered() { 6.0 } else { 4.0 }, color);
            if button.on_hover_text(&name).clicked() {
                self.first_door = first.is_none().then(|| door.subject.clone());
                if let Some((first, _)) = first.filter(|_| !is_first) {
                    rooms::link(workspace, first, door);
                }
            }
        }
    }

    fn respond(&mut self, workspace: &mut Workspace, canvas: &Canvas, response: &egui::Response, worlds: &[MapWorld]) {
        let Some(pointer) = response.interact_pointer_pos() else {
            self.dragged = None;
            return;
        };
        let origin = canvas.to_world(response.ctx.input(|input| input.pointer.press_origin()).unwrap_or(pointer));
        let under = worlds.iter().rfind(|world| world.area.contains(origin));
        if response.secondary_clicked() {
            self.with_menu = under.map(|world| world.name.clone());
        }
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

/// Draws an arrow from each entity that names a world, to the entity at which it arrives there or else to the middle.
fn paint_arrows(canvas: &Canvas, model: &Model, world: &MapWorld, worlds: &[MapWorld]) {
    let Some(own) = model.worlds.get(&world.name) else { return };
    for spec in own.entities.values().filter(|spec| spec.component(Transform::NAME).is_some()) {
        for link in spec.world_links(&model.schemas) {
            let name = link.world.as_ref().unwrap_or(&world.name);
            let Some((other, there)) = worlds.iter().find(|other| other.name == *name).zip(model.worlds.get(name))
            else {
                continue;
            };
            let end = match link.at.and_then(|at| there.entities.get(&at)) {
                Some(arrival) => other.origin + there.position_of(arrival),
                None if other.name != world.name => other.area.center(),
                None => continue,
            };
            let start = world.origin + own.position_of(spec);
            // It ends short of the door's dot, which would hide its head.
            canvas.arrow(start, end.move_towards(start, 5.0 / canvas.eye.zoom), stage::LINK);
        }
    }
}

/// The doors of a world, each with its position on the map.
fn doors_on_map(model: &Model, world: &MapWorld) -> Vec<(Doorway, Vec2)> {
    let specs = model.specs(&EditScope::World(world.name.clone()));
    let placed = |door: Doorway| {
        let position = world.origin + specs.global_transform(&door.subject.id).position;
        (door, position)
    };
    model.doorways(&world.name).into_iter().map(placed).collect()
}

fn open_edges_switch(ui: &mut Ui, workspace: &mut Workspace, worlds: &[MapWorld]) {
    let model = workspace.model();
    let is_open = |world: &&MapWorld| model.worlds[&world.name].map.as_ref().is_some_and(|map| map.open_edges);
    let open_count = worlds.iter().filter(is_open).count();
    let mut are_open = open_count == worlds.len();
    let is_mixed = !are_open && open_count > 0;
    let switch = ui
        .add(egui::Checkbox::new(&mut are_open, "Open edges").indeterminate(is_mixed))
        .on_hover_text("A hero who walks off a world's edge goes on in the world that lies there");
    if switch.changed() {
        workspace.edit(if are_open { "Open the map's edges" } else { "Close the map's edges" }, |draft| {
            worlds.iter().try_for_each(|world| draft.set_open_edges(&world.name, are_open))
        });
    }
}
