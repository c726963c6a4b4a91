//! Keeps apart names that differ in Tiled but would be spelt alike in Weft, such as `Max HP` and `maxHP`.

use std::collections::BTreeMap;

use crate::common::names::{UniqueNames, folded, mark};

/// The names of one scope, each with whether the Tiled project declares it.
#[derive(Default)]
pub struct SourceNames(BTreeMap<String, bool>);

impl SourceNames {
    pub fn insert(&mut self, name: &str, is_declared: bool) {
        *self.0.entry(name.into()).or_default() |= is_declared;
    }

    /// Weft's name for each. Of several names that `spell` makes alike, at most one keeps that spelling: the only
    /// declared one, or else the one that is spelt so in Tiled. The others end in their mark.
    /// So the result depends on no order, and a new name that is a slip of the pen takes over no field.
    pub fn spelt(&self, spell: impl Fn(&str) -> String) -> BTreeMap<String, String> {
        let mut groups = BTreeMap::<String, Vec<(&str, String)>>::new();
        for name in self.0.keys() {
            let spelling = spell(name);
            groups.entry(folded(&spelling)).or_default().push((name, spelling));
        }
        let (mut plain, mut marked) = (Vec::new(), Vec::new());
        for group in groups.into_values() {
            let keeper = only(group.iter())
                .or_else(|| only(group.iter().filter(|(name, _)| self.0[*name])))
                .or_else(|| only(group.iter().filter(|(name, spelling)| name == spelling)))
                .map(|(name, _)| *name);
            for (name, spelling) in group {
                if keeper == Some(name) {
                    plain.push((name, spelling));
                } else {
                    marked.push((name, format!("{spelling}_{}", mark(name))));
                }
            }
        }
        let mut used = UniqueNames::default();
        plain.into_iter().chain(marked).map(|(name, spelling)| (name.into(), used.claim(&spelling))).collect()
    }
}

impl<'a> FromIterator<&'a str> for SourceNames {
    fn from_iter<T: IntoIterator<Item = &'a str>>(names: T) -> Self {
        Self(names.into_iter().map(|name| (name.into(), false)).collect())
    }
}

/// The item, if there is exactly one.
pub fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
