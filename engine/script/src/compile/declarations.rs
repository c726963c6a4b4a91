//! The functions and constants that each file declares, with their indices in the program.

use std::collections::BTreeMap;

use weft_data::schema::Name;

use super::sources::{ScriptSource, SourceKind};
use crate::syntax::{ConstantDef, FunctionDef, Identifier};

#[derive(Default)]
pub(super) struct Declarations<'a> {
    pub units: Vec<UnitScope<'a>>,
    /// The unit of each shared script.
    modules: BTreeMap<&'a Name, usize>,
    /// What the program's first functions are made from, each with its unit. Closures come after them.
    pub bodies: Vec<(u32, FunctionSource<'a>)>,
    /// The function that works out each constant.
    pub globals: Vec<u32>,
}

#[derive(Default)]
pub(super) struct UnitScope<'a> {
    pub functions: BTreeMap<&'a Name, Vec<(u32, &'a FunctionDef)>>,
    /// Each with its index among the program's constants. A later one of the same name hides an earlier one.
    pub constants: BTreeMap<&'a Name, Vec<(u32, &'a ConstantDef)>>,
}

#[derive(Clone, Copy)]
pub(super) enum FunctionSource<'a> {
    Function(&'a FunctionDef),
    Constant(u32, &'a ConstantDef),
}

impl<'a> Declarations<'a> {
    pub fn new(scripts: &'a [ScriptSource]) -> Self {
        let mut all = Self::default();
        for (unit, script) in (0..).zip(scripts) {
            let mut scope = UnitScope::default();
            for function in &script.parsed.tree.functions {
                scope.functions.entry(&function.name.name).or_default().push((all.bodies.len() as u32, function));
                all.bodies.push((unit, FunctionSource::Function(function)));
            }
            for constant in &script.parsed.tree.constants {
                let global = all.globals.len() as u32;
                scope.constants.entry(&constant.name.name).or_default().push((global, constant));
                all.globals.push(all.bodies.len() as u32);
                all.bodies.push((unit, FunctionSource::Constant(global, constant)));
            }
            if script.kind == SourceKind::Shared {
                all.modules.insert(&script.name, all.units.len());
            }
            all.units.push(scope);
        }
        all
    }

    /// The unit that `module::name` looks in, from the code of `unit`.
    pub fn unit_of(&self, unit: u32, module: Option<&Identifier>) -> Option<u32> {
        match module {
            Some(module) if module.name != "global" => self.modules.get(&module.name).map(|unit| *unit as u32),
            _ => Some(unit),
        }
    }
}
