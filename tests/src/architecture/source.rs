//! Parses a crate into its modules, with the types that each defines and the modules that each imports.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};

/// A path from the crate's root, which is the empty one.
pub type ModulePath = Vec<String>;

/// One file of a crate. Its inline `mod tests` is left out.
#[derive(Default)]
pub struct Module {
    pub file: PathBuf,
    /// The names of its structs, enums and traits.
    pub types: Vec<String>,
    /// Each path that it imports or spells out, as written. A `pub use` is no import.
    pub paths: Vec<Vec<String>>,
    /// What each name that a `use` brings in stands for.
    aliases: BTreeMap<String, Vec<String>>,
}

pub struct Crate(pub BTreeMap<ModulePath, Module>);

impl Crate {
    /// Reads the modules below `src`, other than those called `tests`.
    pub fn read(src: &Path) -> Self {
        let mut modules = BTreeMap::new();
        for entry in walkdir::WalkDir::new(src) {
            let file = entry.unwrap().into_path();
            let stem = file.strip_prefix(src).unwrap().with_extension("");
            let mut path: ModulePath = stem.iter().map(|part| part.to_str().unwrap().to_owned()).collect();
            path.pop_if(|last| last == "mod" || last == "lib");
            if file.extension().is_some_and(|ending| ending == "rs") && !path.iter().any(|part| part == "tests") {
                let syntax = syn::parse_file(&std::fs::read_to_string(&file).unwrap()).unwrap();
                let mut module = Module { file, ..Module::default() };
                module.visit_file(&syntax);
                modules.insert(path, module);
            }
        }
        assert!(modules.contains_key(&ModulePath::new()), "{} has no lib.rs", src.display());
        Self(modules)
    }

    /// The modules that define what `module` imports. Its own descendants are the tree, and no imports.
    pub fn imports(&self, module: &ModulePath) -> BTreeSet<ModulePath> {
        let targets = self.0[module].paths.iter().filter_map(|path| self.resolve(module, path));
        targets.filter(|target| !target.starts_with(module)).collect()
    }

    /// The module of this crate that defines `path`, through any re-exports.
    fn resolve(&self, from: &ModulePath, path: &[String]) -> Option<ModulePath> {
        let mut module = from.clone();
        for (index, name) in path.iter().enumerate() {
            let child = [&module[..], std::slice::from_ref(name)].concat();
            match name.as_str() {
                "crate" => module.clear(),
                "super" => module.truncate(module.len().saturating_sub(1)),
                "self" => {}
                _ if self.0.contains_key(&child) => module = child,
                _ if index == 0 => return None,
                _ => match self.0[&module].aliases.get(name) {
                    Some(alias) => return self.resolve(&module, &[alias, &path[index + 1..]].concat()),
                    None => break,
                },
            }
        }
        Some(module)
    }
}

impl Module {
    fn add_use(&mut self, prefix: &[String], tree: &syn::UseTree, is_import: bool) {
        let joined = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        let (alias, path) = match tree {
            syn::UseTree::Path(step) => return self.add_use(&joined(&step.ident), &step.tree, is_import),
            syn::UseTree::Group(group) => {
                for tree in &group.items {
                    self.add_use(prefix, tree, is_import);
                }
                return;
            }
            syn::UseTree::Name(leaf) => (leaf.ident.to_string(), joined(&leaf.ident)),
            syn::UseTree::Rename(leaf) => (leaf.rename.to_string(), joined(&leaf.ident)),
            syn::UseTree::Glob(_) => ("*".into(), prefix.to_vec()),
        };
        if is_import {
            self.paths.push(path.clone());
        }
        self.aliases.insert(alias, path);
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &syn::Item) {
        match item {
            syn::Item::Mod(inner) if inner.ident == "tests" => return,
            syn::Item::Use(item) => self.add_use(&[], &item.tree, matches!(item.vis, syn::Visibility::Inherited)),
            syn::Item::Struct(item) => self.types.push(item.ident.to_string()),
            syn::Item::Enum(item) => self.types.push(item.ident.to_string()),
            syn::Item::Trait(item) => self.types.push(item.ident.to_string()),
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }
}
