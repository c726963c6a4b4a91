//! Works out what each name can mean after a dot, so that no running script looks a component or a field up.

use weft_data::ecs::{ComponentId, FieldId};
use weft_data::schema::{Name, NameMap, Schemas};

use crate::vm::FunctionTable;
use crate::vm::bytecode::{BuiltinMember, ResolvedMember};

const BUILTINS: [(&str, BuiltinMember); 7] = [
    ("x", BuiltinMember::X),
    ("y", BuiltinMember::Y),
    ("id", BuiltinMember::Id),
    ("type", BuiltinMember::Type),
    ("parent", BuiltinMember::Parent),
    ("children", BuiltinMember::Children),
    ("world_position", BuiltinMember::WorldPosition),
];

/// The names that the schemas and the library give a meaning. Former names of components and fields are among them.
pub(super) fn known_members(schemas: &Schemas, library: &FunctionTable) -> NameMap<ResolvedMember> {
    let mut members = NameMap::default();
    for schema in schemas.iter() {
        for name in schema.was.iter().chain([&schema.name]) {
            entry(&mut members, name).1.component = ComponentId::of(schemas, name);
        }
        for name in schema.fields.iter().flat_map(|field| field.was.iter().chain([&field.name])) {
            entry(&mut members, name).1.fields.extend(FieldId::of(schemas, &schema.name, name));
        }
    }
    for (name, builtin) in BUILTINS {
        let (_, member) = entry(&mut members, &name.into());
        // A project's component may be called `type`.
        if builtin != BuiltinMember::Type || member.component.is_none() {
            member.builtin = Some(builtin);
        }
    }
    for (index, function) in (0..).zip(library.iter()).filter(|(_, function)| function.is_property) {
        entry(&mut members, &function.name.into()).1.properties.push(index);
    }
    members
}

/// The index and the meaning of a name, which is added if it is new.
pub(super) fn entry<'a>(members: &'a mut NameMap<ResolvedMember>, name: &Name) -> (u32, &'a mut ResolvedMember) {
    let entry = members.entry(name.clone());
    (entry.index() as u32, entry.or_insert_with(|| ResolvedMember { name: name.clone(), ..ResolvedMember::default() }))
}
