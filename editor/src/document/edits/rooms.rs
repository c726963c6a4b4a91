//! Finds doors, links them in pairs, and lays worlds out on a map. A door is any component with a world and an id in it.

use weft_engine::content::{EntitySpec, MapPlacement};
use weft_engine::features::{CameraLimits, room_area};
use weft_engine::prelude::*;

use super::draft::Draft;
use crate::document::error::Edited;
use crate::document::model::{EditScope, EditSubject, Model};

/// A component of an entity in a world that leads somewhere, or can.
#[derive(Clone, PartialEq)]
pub struct Doorway {
    pub subject: EditSubject,
    /// The world that it stands in.
    pub home: Name,
    pub component: Name,
    /// The world that it leads to. That is `home` unless it names another.
    pub world: Name,
    pub at: Option<Name>,
    world_field: Name,
    at_field: Name,
}

impl Model {
    /// The door that an entity of a world is, if it is one.
    pub fn doorway(&self, subject: &EditSubject) -> Option<Doorway> {
        let EditScope::World(home) = &subject.scope else { return None };
        self.doorway_of(home, self.worlds.get(home)?.entities.get(&subject.id)?)
    }

    /// The doors of a world.
    pub fn doorways(&self, home: &Name) -> Vec<Doorway> {
        let specs = self.worlds.get(home).into_iter().flat_map(|world| world.entities.values());
        specs.filter_map(|spec| self.doorway_of(home, spec)).collect()
    }

    fn doorway_of(&self, home: &Name, spec: &EntitySpec) -> Option<Doorway> {
        spec.components.iter().find_map(|(component, values)| {
            let fields = &self.schemas.get(component)?.fields;
            let authored = || fields.iter().filter(|field| !field.runtime);
            let world_field = authored().find(|field| field.ty == FieldType::World)?.name.clone();
            let at_field =
                authored().find(|field| field.ty == FieldType::Text && field.names_entity(fields))?.name.clone();
            let text =
                |field| values.get(field).and_then(Value::as_text).filter(|text| !text.is_empty()).map(Name::from);
            Some(Doorway {
                subject: EditScope::World(home.clone()).subject(&spec.id),
                home: home.clone(),
                component: component.clone(),
                world: text(&world_field).unwrap_or_else(|| home.clone()),
                at: text(&at_field),
                world_field,
                at_field,
            })
        })
    }

    /// The area that a world covers on its map.
    pub fn area_on_map(&self, world: &Name) -> Option<Rect> {
        let spec = self.worlds.get(world)?;
        Some(room_area(spec, self.game.view).shifted(spec.map.as_ref()?.position))
    }
}

impl Draft {
    /// Makes each of two doors lead to the other.
    pub fn link_doors(&mut self, one: &Doorway, other: &Doorway) -> Edited {
        let ids = [self.ensure_id(&one.subject)?.id, self.ensure_id(&other.subject)?.id];
        for (door, target, id) in [(one, other, &ids[1]), (other, one, &ids[0])] {
            self.set_field(&door.subject, &door.component, &door.world_field, Value::Text(target.home.clone()))?;
            self.set_field(&door.subject, &door.component, &door.at_field, Value::Text(id.clone()))?;
        }
        Ok(())
    }

    /// Puts a copy of a door into a world, at the same position, and links the two. Returns the copy.
    pub fn add_linked_door(&mut self, door: &Doorway, world: &Name) -> Edited<EditSubject> {
        let text = self.model.copy(std::slice::from_ref(&door.subject));
        let copies = self.paste(&EditScope::World(world.clone()), &text)?;
        self.refresh();
        let Some(copy) = copies.first().and_then(|copy| self.model.doorway(copy)) else {
            return Ok(door.subject.clone());
        };
        self.link_doors(door, &copy).map(|()| copy.subject)
    }

    /// Puts a world on a map, to the right of the worlds that are there.
    pub fn put_on_map(&mut self, world: &Name, map: &Name) -> Edited {
        let model = self.model.clone();
        let others =
            || model.worlds.iter().filter(|(_, other)| other.map.as_ref().is_some_and(|place| place.name == *map));
        let rightmost = others()
            .filter_map(|(name, _)| model.area_on_map(name))
            .max_by(|one, other| one.max.x.total_cmp(&other.max.x));
        let own = model.worlds.get(world).map(|spec| room_area(spec, model.game.view));
        let position = rightmost.zip(own).map_or(Vec2::ZERO, |(beside, own)| beside.corners()[1] - own.min);
        let mut place =
            Record::from([("name", Value::Text(map.clone())), ("position", Value::Vec2(position).to_plain())]);
        if others().any(|(_, other)| other.map.as_ref().is_some_and(|place| place.open_edges)) {
            place.set("open_edges", Value::Bool(true));
        }
        let file = self.file_of(&EditScope::World(world.clone()))?;
        self.set_member(&file, &[], "map", Some(Value::Record(place)))
    }

    /// Puts a world on the map of `neighbour`, after putting that on one if need be.
    pub fn put_on_map_of(&mut self, world: &Name, neighbour: &Name) -> Edited {
        let known = self.model.worlds.get(neighbour).and_then(|spec| spec.map.as_ref()).map(|place| place.name.clone());
        let map = known.clone().unwrap_or_else(|| MapPlacement::default().name);
        if known.is_none() {
            self.put_on_map(neighbour, &map)?;
            self.refresh();
        }
        self.put_on_map(world, &map)
    }

    /// Lets the hero walk off a world's edges into its neighbours, or not.
    pub fn set_open_edges(&mut self, world: &Name, are_open: bool) -> Edited {
        let file = self.file_of(&EditScope::World(world.clone()))?;
        self.set_member(&file, &["map".into()], "open_edges", are_open.then_some(Value::Bool(true)))
    }

    /// Adds an entity that keeps the camera within what is painted in a world.
    pub fn add_camera_limits(&mut self, world: &Name) -> Edited<EditSubject> {
        let view = self.model.game.view;
        let area =
            self.model.worlds.get(world).map_or(Rect { min: Vec2::ZERO, max: view }, |spec| room_area(spec, view));
        let subject = self.place(&EditScope::World(world.clone()), None, area.center())?;
        self.set_key(&subject, "name", Some("camera limits".into()))?;
        self.refresh();
        self.set_field(&subject, CameraLimits::NAME, "size", Value::Vec2(area.size())).map(|()| subject)
    }
}
