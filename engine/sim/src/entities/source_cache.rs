//! Finds the authored form of live entities, resolving each source once.

use std::collections::BTreeMap;

use weft_content::{Content, EntitySpec};
use weft_data::collections::Rank;
use weft_data::schema::Name;

use super::ids::{root_of, visit_ids, with_root, without_visitor_marks};
use super::origin::{EntitySource, SourceSpecs};

/// Looks up what the content says about live entities. Keep one for a batch of lookups: it caches each source.
pub struct SourceCache<'a> {
    content: &'a Content,
    /// Keyed by source and, for a type, by the instance's root id.
    resolved: BTreeMap<(EntitySource, Name), Option<ResolvedSource>>,
}

struct ResolvedSource {
    specs: SourceSpecs,
    /// The ranks of each parent's children, built on first use.
    children: Option<BTreeMap<Name, Vec<Rank>>>,
}

impl<'a> SourceCache<'a> {
    /// An empty cache.
    pub fn new(content: &'a Content) -> Self {
        Self { content, resolved: BTreeMap::new() }
    }

    fn resolve(&mut self, source: &EntitySource, id: &str) -> Option<&mut ResolvedSource> {
        let root = if matches!(source, EntitySource::Type(_)) { root_of(id).into() } else { Name::default() };
        let resolve_specs = || Some(ResolvedSource { specs: source.specs(self.content, id)?, children: None });
        self.resolved.entry((source.clone(), root)).or_insert_with(resolve_specs).as_mut()
    }

    /// The authored form of the live entity `id`, with its rank in its source.
    pub fn find(&mut self, source: &EntitySource, id: &Name) -> Option<(Rank, EntitySpec)> {
        let specs = &self.resolve(source, id)?.specs;
        let authored = authored_id(source, id);
        Some((specs.rank_of(&authored)?, with_live_ids(id, specs.get(&authored)?, source)))
    }

    /// The authored children of the live entity `id`, each with its rank in the source.
    pub(crate) fn children(&mut self, source: &EntitySource, id: &Name) -> Vec<(Rank, EntitySpec)> {
        let Some(ResolvedSource { specs, children }) = self.resolve(source, id) else { return Vec::new() };
        let children = children.get_or_insert_with(|| {
            let mut children = BTreeMap::<_, Vec<_>>::new();
            for (rank, spec) in specs.ranked().iter() {
                if let Some(parent) = &spec.parent {
                    children.entry(parent.clone()).or_default().push(rank);
                }
            }
            children
        });
        let ranks = children.get(&authored_id(source, id)).into_iter().flatten();
        ranks.filter_map(|&rank| Some((rank, with_live_ids(id, specs.ranked().get(rank)?, source)))).collect()
    }
}

/// The id that the live entity `id` has in its source.
pub(crate) fn authored_id(source: &EntitySource, id: &Name) -> Name {
    let root = root_of(id);
    if matches!(source, EntitySource::World(_)) && without_visitor_marks(root) != root {
        with_root(id, without_visitor_marks(root))
    } else {
        id.clone()
    }
}

/// `spec` with the visitor marks of the live entity `id` added to the ids of its entry.
pub(crate) fn with_live_ids(id: &Name, spec: &EntitySpec, source: &EntitySource) -> EntitySpec {
    let mut spec = spec.clone();
    let root = root_of(id);
    if authored_id(source, id) != *id {
        visit_ids(&mut spec, &mut |other| {
            if root_of(other) == without_visitor_marks(root) {
                *other = with_root(other, root);
            }
        });
    }
    spec
}
