//! The parts of an entity's id. `ada/flag` is a child of the entry `ada`; `@2` is an entry that has no id of its own.

use smol_str::format_smolstr;
use weft_content::EntitySpec;
use weft_data::schema::{Name, Value};

/// Follows the `@` number of a traveller, in a world where another entity has that number.
const VISITOR_MARK: char = '\'';

/// In the id of an entity that a system derives from its parent, such as a tile layer's surface.
/// No authored id has it.
pub const PART_MARK: &str = "/#";

/// The id of the entry or instance that the entity is, or is part of.
pub(crate) fn root_of(id: &str) -> &str {
    id.split('/').next().unwrap_or(id)
}

/// Whether the id is only a position in a file.
pub(crate) fn is_positional(id: &str) -> bool {
    id.starts_with('@')
}

pub(crate) fn is_generated(id: &str) -> bool {
    id.contains(PART_MARK)
}

/// Turns the id of a generated entity into that of its parent, which is what a designer knows.
pub(crate) fn hide_generated(id: &mut Name) {
    if let Some((parent, _)) = id.split_once(PART_MARK) {
        *id = parent.into();
    }
}

/// Whether the id is one that a file gives, and not that of something made in play or of a link's gone target.
pub(crate) fn is_authored(id: &str) -> bool {
    !id.is_empty() && !id.starts_with('~') && !is_generated(id)
}

pub(crate) fn with_root(id: &str, root: &str) -> Name {
    format_smolstr!("{root}{}", &id[root_of(id).len()..])
}

/// The id that a traveller's entry has in its own world.
pub(crate) fn unmarked(root: &str) -> &str {
    root.trim_end_matches(VISITOR_MARK)
}

/// `root`, with as many marks as it takes to be free.
pub(crate) fn marked(root: &str, is_taken: impl Fn(&str) -> bool) -> Name {
    let mut id = root.to_owned();
    while is_taken(&id) {
        id.push(VISITOR_MARK);
    }
    id.into()
}

/// Calls `visit` on an entity's own id, its parent's, and those of its links.
pub(crate) fn visit_ids(spec: &mut EntitySpec, visit: &mut impl FnMut(&mut Name)) {
    visit(&mut spec.id);
    if let Some(parent) = &mut spec.parent {
        visit(parent);
    }
    for (_, record) in &mut spec.components {
        record.visit_references(&mut |reference| visit_links(reference, visit));
    }
}

/// Calls `visit` on the id of each link in `value`.
pub(crate) fn visit_links(value: &mut Value, visit: &mut impl FnMut(&mut Name)) {
    value.visit_references(&mut |reference| {
        if let Value::Link(id) = reference {
            visit(id);
        }
    });
}
