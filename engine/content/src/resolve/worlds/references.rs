//! Checks the references between a world's entities: parents, and links in fields.

use std::sync::Arc;

use indexmap::IndexSet;
use weft_data::schema::Value;

use super::WorldSpec;
use crate::diagnostic::{Diagnostic, PathSegment, suggestion};
use crate::json::MemberPart;
use crate::resolve::entity_spec::EntitySpec;
use crate::resolve::reader::ValueReader;
use crate::resolve::settings::GameSettings;

impl WorldSpec {
    /// Reports an error at `path` inside the entity `id`, in the last layer that writes the entity.
    fn report(&self, readers: &mut [ValueReader<'_>], id: &str, path: &[&str], text: String) {
        let mut parts = id.split('/');
        let Some(written) = parts.next().and_then(|root| self.entry(root)?.written.last()) else { return };
        let segments = parts.flat_map(|child| ["children", child]).chain(path.iter().copied()).map(PathSegment::from);
        let path = ["entities".into(), written.index.into()].into_iter().chain(segments).collect();
        readers[written.layer].report(Diagnostic { path, ..Diagnostic::error("", text) }, MemberPart::Value);
    }

    /// Reports and removes each parent that is missing or that closes a cycle.
    pub(super) fn check_parents(&mut self, readers: &mut [ValueReader<'_>], game: &GameSettings) {
        let mut is_checked = vec![false; self.entities.len()];
        for start in 0..self.entities.len() {
            is_checked[start] |= self.entities[start].parent.is_none();
            let mut ancestry = IndexSet::new();
            let mut current = start;
            while !is_checked[current] && ancestry.insert(current) {
                let spec = self.entities[current].clone();
                let Some(parent) = &spec.parent else { break };
                let message = match self.entities.get_index_of(parent) {
                    Some(next) if !ancestry.contains(&next) => {
                        current = next;
                        continue;
                    }
                    Some(_) => format!("`{}` is its own ancestor, through `{parent}`", spec.id),
                    None if game.entities.contains_key(parent) => "only game.json can give `game` children".to_owned(),
                    None => format!(
                        "there is no entity `{parent}` to be the parent{}",
                        suggestion(parent, self.entities.keys())
                    ),
                };
                self.report(readers, &spec.id, &["parent"], message);
                Arc::make_mut(&mut self.entities[current]).parent = None;
            }
            for visited in ancestry {
                is_checked[visited] = true;
            }
        }
    }

    /// Reports each link of `spec` whose target is neither in this world nor in `game.json`.
    pub(super) fn check_links(&self, spec: &EntitySpec, readers: &mut [ValueReader<'_>], game: &GameSettings) {
        for (component, record) in &spec.components {
            for (field, value) in record.iter() {
                value.any_reference(&mut |link| {
                    if let Value::Link(target) = link
                        && !self.entities.contains_key(target)
                        && !game.entities.contains_key(target)
                    {
                        let near = suggestion(target, self.entities.keys());
                        let text = format!(
                            "`{component}.{field}` of `{}` points at `{target}`, which this world does not have{near}",
                            spec.id
                        );
                        self.report(readers, &spec.id, &["components", component, field], text);
                    }
                    false
                });
            }
        }
    }
}
