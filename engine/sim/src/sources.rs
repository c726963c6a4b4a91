//! Looks up what content says of living entities, and resolves each source once.

use std::collections::BTreeMap;

use weft_content::{Content, EntitySpec};
use weft_data::schema::Name;

use crate::ids::{root_of, unmarked, visit_ids, with_root};
use crate::spawn::{Home, SpecSource};

pub struct Sources<'a> {
    content: &'a Content,
    known: BTreeMap<(Home, Name), Option<Source>>,
}

struct Source {
    specs: SpecSource,
    /// For each parent's id the indices of its children, once they have been asked for.
    children: Option<BTreeMap<Name, Vec<usize>>>,
}

impl<'a> Sources<'a> {
    pub fn new(content: &'a Content) -> Self {
        Self { content, known: BTreeMap::new() }
    }

    fn source(&mut self, home: &Home, id: &str) -> Option<&mut Source> {
        let root = if matches!(home, Home::Type(_)) { root_of(id).into() } else { Name::default() };
        let resolve = || Some(Source { specs: home.specs(self.content, id)?, children: None });
        self.known.entry((home.clone(), root)).or_insert_with(resolve).as_mut()
    }

    /// The authored entity with its index in its home.
    pub fn find(&mut self, home: &Home, id: &Name) -> Option<(usize, EntitySpec)> {
        let (index, _, spec) = self.source(home, id)?.specs.get_full(&authored_id(home, id))?;
        Some((index, as_seen_from(id, spec, home)))
    }

    /// The same for each child that the entity is authored with.
    pub(crate) fn children(&mut self, home: &Home, id: &Name) -> Vec<(usize, EntitySpec)> {
        let Some(Source { specs, children }) = self.source(home, id) else { return Vec::new() };
        let children = children.get_or_insert_with(|| {
            let mut children = BTreeMap::<_, Vec<_>>::new();
            for (index, parent) in
                specs.values().enumerate().filter_map(|(index, spec)| Some((index, spec.parent.clone()?)))
            {
                children.entry(parent).or_default().push(index);
            }
            children
        });
        let indices = children.get(&authored_id(home, id)).into_iter().flatten();
        indices.map(|&index| (index, as_seen_from(id, &specs[index], home))).collect()
    }
}

/// The id under which `home` knows a living entity.
pub(crate) fn authored_id(home: &Home, id: &Name) -> Name {
    let root = root_of(id);
    if matches!(home, Home::World(_)) && unmarked(root) != root { with_root(id, unmarked(root)) } else { id.clone() }
}

/// `spec`, with the marks that the living entity `id` has on its number.
pub(crate) fn as_seen_from(id: &Name, spec: &EntitySpec, home: &Home) -> EntitySpec {
    let (mut spec, root) = (spec.clone(), root_of(id));
    if authored_id(home, id) != *id {
        visit_ids(&mut spec, &mut |other| {
            if root_of(other) == unmarked(root) {
                *other = with_root(other, root);
            }
        });
    }
    spec
}
