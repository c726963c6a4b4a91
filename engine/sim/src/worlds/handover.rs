//! What passes between a traveller and the entity whose place it takes: links to that entity, and the fields that
//! belong to the world.

use std::borrow::Cow;
use std::collections::BTreeMap;

use weft_content::EntitySpec;
use weft_data::schema::{Name, Record, Schema, Value};

use crate::entities::carried::CarriedEntities;
use crate::entities::ids::{root_of, visit_links, with_root};
use crate::plugins::types::Program;

impl CarriedEntities {
    /// Readies travellers that have left the world `from` for the world `to`.
    pub(crate) fn hand_over(&mut self, from: &Name, to: &Name, program: &Program) {
        self.exchange_world_fields(from, to, program);
        if let Some(destination) = program.worlds.get(to) {
            self.resolve_id_clashes(to, destination, &program.hero_test());
        }
    }

    fn exchange_world_fields(&mut self, from: &Name, to: &Name, program: &Program) {
        let replaced_in = |name: &Name| {
            let world = program.worlds.get(name);
            world.map(|world| self.replaced_in(name, world, &program.hero_test())).unwrap_or_default()
        };
        let worlds = [(from, replaced_in(from)), (to, replaced_in(to))];
        let types: BTreeMap<_, _> =
            self.entities.iter().map(|entity| (entity.spec.id.clone(), entity.spec.type_name.clone())).collect();
        let tied = program.plugins.registry.world_fields.iter();
        for (component, fields) in tied.filter(|(component, _)| program.component_file(component).is_none()) {
            for EntitySpec { id, components, .. } in self.entities.iter_mut().map(|entity| &mut entity.spec) {
                for (name, live) in components {
                    let Some(schema) = program.schemas.get(name).filter(|schema| schema.serves_as(component)) else {
                        continue;
                    };
                    let root = root_of(id);
                    let [left, entered] = worlds.each_ref().map(|(world, replaced)| {
                        let native = replaced.get(root).map(|native| with_root(id, native));
                        let native = native.and_then(|native| program.worlds.get(*world)?.entities.get(&native));
                        let own = native.and_then(|native| native.component_as(component, &program.schemas));
                        own.cloned().unwrap_or_else(|| values_of_type(program, types.get(root), id, schema))
                    });
                    if fields.iter().all(|field| live.get(field) == left.get(field)) {
                        for (field, value) in entered.iter().filter(|(field, _)| fields.contains(&field.as_str())) {
                            live.set(field, value.clone());
                        }
                    }
                }
            }
        }
    }
}

/// What the type of an instance gives the component of `id`, which is that instance or one of its children.
fn values_of_type(program: &Program, type_name: Option<&Option<Name>>, id: &str, component: &Schema) -> Record {
    let of_type = type_name.and_then(|name| program.entity_type(name.as_ref()?)).and_then(|found| {
        let part = id.split('/').skip(1).try_fold(&found.blueprint, |parent, name| parent.children.get(name))?;
        part.components.get(&component.name)
    });
    of_type.cloned().unwrap_or_else(|| component.defaults())
}

/// `spec` with each link to a replaced entity turned to its successor. `successors` maps the ids that differ.
pub(super) fn relinked<'a>(spec: &'a EntitySpec, successors: &BTreeMap<&str, &Name>) -> Cow<'a, EntitySpec> {
    let mut is_stale = |link: &Value| matches!(link, Value::Link(id) if successors.contains_key(root_of(id)));
    let mut values = spec.components.iter().flat_map(|(_, record)| record.values());
    if successors.is_empty() || !values.any(|value| value.any_reference(&mut is_stale)) {
        return Cow::Borrowed(spec);
    }
    let mut spec = spec.clone();
    for (_, record) in &mut spec.components {
        record.visit_references(&mut |link| {
            visit_links(link, &mut |id| {
                if let Some(successor) = successors.get(root_of(id)) {
                    *id = with_root(id, successor);
                }
            })
        });
    }
    Cow::Owned(spec)
}
