//! The syntax of entity ids. `ada/flag` is a child of the entry `ada`, `@2` is an entry with no id of its own (a
//! positional id), and `~7` was made at run time.

use smol_str::format_smolstr;
use weft_content::EntitySpec;
use weft_data::schema::{Name, Value};

/// Appended to a traveller's positional id in a world where another entity has that id.
const VISITOR_MARK: char = '\'';

/// Marks the id of an entity that a system generates from its parent, such as a tile layer's surface. Such an entity is
/// neither saved nor carried to another world, so its system must rebuild it. No authored id contains the marker.
pub const GENERATED_ID_MARKER: &str = "/#";

/// The id of the top-level entry or instance that the entity belongs to.
pub(crate) fn root_of(id: &str) -> &str {
    id.split('/').next().unwrap_or(id)
}

/// Whether the id is only a position in a file.
pub(crate) fn is_positional(id: &str) -> bool {
    id.starts_with('@')
}

/// Whether a system generated the entity from its parent.
pub(crate) fn is_generated(id: &str) -> bool {
    id.contains(GENERATED_ID_MARKER)
}

/// Turns the id of a generated entity into that of its parent, which is what a designer knows.
pub(crate) fn hide_generated(id: &mut Name) {
    if let Some((parent, _)) = id.split_once(GENERATED_ID_MARKER) {
        *id = parent.into();
    }
}

/// Whether the id comes from a file. The empty id is a link whose target is gone.
pub(crate) fn is_authored(id: &str) -> bool {
    !id.is_empty() && !id.starts_with('~') && !is_generated(id)
}

/// `id` with its first segment replaced by `root`.
pub(crate) fn with_root(id: &str, root: &str) -> Name {
    format_smolstr!("{root}{}", &id[root_of(id).len()..])
}

/// The id that a traveller's entry has in its source world.
pub(crate) fn without_visitor_marks(root: &str) -> &str {
    root.trim_end_matches(VISITOR_MARK)
}

/// `root` with as many visitor marks as make it unique.
pub(crate) fn with_visitor_marks(root: &str, is_taken: impl Fn(&str) -> bool) -> Name {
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
