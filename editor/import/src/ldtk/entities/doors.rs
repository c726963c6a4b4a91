//! Gives the behaviour `door` to the entities that certainly lead somewhere. Their own fields stay as they are.

use std::collections::HashMap;

use serde_json::{Value as Json, json};

use super::fields::{FieldOwner, references};
use crate::common::doors::{is_control_name, is_door_name, is_lock_name};
use crate::common::json::JsonExt;
use crate::common::output::Import;
use crate::ldtk::project::LdtkProject;

pub(super) struct LdtkDoors {
    /// The name of the button or switch that refers to an entity, by that entity's `iid`.
    controls: HashMap<String, String>,
}

impl LdtkDoors {
    pub fn new(project: &LdtkProject) -> Self {
        let mut controls = HashMap::new();
        for entity in project.levels.iter().flat_map(|level| level.entities()) {
            let name = entity.text("__identifier");
            for (_, reference) in references(entity).filter(|_| is_control_name(name)) {
                controls.insert(reference.text("entityIid").into(), name.into());
            }
        }
        Self { controls }
    }

    /// The entity's `door`, if it gets one. A door that has a reference and gets none is noted, with the reason.
    pub fn door(&self, owner: &FieldOwner<'_>, project: &LdtkProject, import: &mut Import) -> Option<Json> {
        let definition = project.definition("entities", &owner.json["defUid"]);
        references(owner.json).next()?;
        let name = definition.text("identifier");
        let mut tags = definition.list("tags").iter().filter_map(Json::as_str);
        if is_control_name(name) || !is_door_name(name) && !tags.any(is_door_name) {
            return None;
        }
        match self.destination(owner, definition, project) {
            Ok(door) => {
                import.count("doors", 1);
                Some(door)
            }
            Err(doubt) => {
                import.note(format!("{}: it is not made a door, as {doubt}", owner.place()));
                None
            }
        }
    }

    fn destination(&self, owner: &FieldOwner<'_>, definition: &Json, project: &LdtkProject) -> Result<Json, String> {
        let field_name = |instance: &Json| {
            let field = definition.list("fieldDefs").iter().find(|field| field["uid"] == instance["defUid"]);
            field.map_or("", |field| field.text("identifier"))
        };
        let [(instance, reference)] = Vec::from_iter(references(owner.json))[..] else {
            return Err("it has several references".into());
        };
        let target = project.target(reference).ok_or("the entity that it refers to is missing")?;
        let (field, target_name) = (field_name(instance), target.json.text("__identifier"));
        if target.json["iid"] == owner.json["iid"] {
            return Err("it refers to itself".into());
        }
        let is_other_door = target.json["defUid"] == owner.json["defUid"];
        if is_control_name(field) || is_control_name(target_name) && !is_other_door {
            return Err(format!("the `{target_name}` in its `{field}` may be what opens it"));
        }
        let is_set = |value: &Json| ![Json::Null, json!(false), json!(0), json!(""), json!([])].contains(value);
        let set_fields = owner.json.list("fieldInstances").iter().filter(|instance| is_set(&instance["__value"]));
        if let Some(lock) = set_fields.map(field_name).find(|name| is_lock_name(name)) {
            return Err(format!("its `{lock}` may keep it shut"));
        }
        if let Some(control) = self.controls.get(owner.json.text("iid")) {
            return Err(format!("a `{control}` refers to it, and may have to open it"));
        }
        Ok(if target.level.world == owner.level.world {
            json!({ "at": target.id })
        } else {
            json!({ "world": target.level.world, "at": target.id })
        })
    }
}
