//! Puts the functions of all files together as a program.

use std::sync::OnceLock;

use weft_content::Diagnostic;
use weft_data::schema::NameMap;

use super::declarations::Declarations;
use super::function::{FunctionCompiler, ProgramBuilder};
use super::members::known_members;
use super::sources::{ProjectSources, SourceKind};
use crate::vm::bytecode::Bytecode;
use crate::vm::types::{GlobalConstant, ScriptProgram, ScriptUnit};

/// Compiles the sources, and works out their constants. A traced program also notes the values of its lines; it has
/// the same indices, and counts the same operations.
pub(crate) fn link(sources: &ProjectSources, is_traced: bool) -> (ScriptProgram, Vec<Diagnostic>) {
    let declarations = Declarations::new(&sources.scripts);
    let mut builder = ProgramBuilder {
        sources,
        declarations: &declarations,
        is_traced,
        functions: declarations.bodies.iter().map(|_| Bytecode::default()).collect(),
        members: if sources.scripts.is_empty() {
            NameMap::default()
        } else {
            known_members(&sources.schemas, &sources.library)
        },
        diagnostics: Vec::new(),
    };
    for (index, &(unit, source)) in declarations.bodies.iter().enumerate() {
        builder.functions[index] = FunctionCompiler::compile(&mut builder, unit, source);
    }

    let units = sources.scripts.iter().zip(&declarations.units).map(|(script, scope)| ScriptUnit {
        file: script.file.clone(),
        module: (script.kind == SourceKind::Shared).then(|| script.name.clone()),
        functions: scope
            .functions
            .iter()
            .map(|(name, overloads)| ((*name).clone(), overloads.iter().map(|(index, _)| *index).collect()))
            .collect(),
    });
    let globals = declarations.globals.iter().map(|&function| GlobalConstant { function, value: OnceLock::new() });
    let ProgramBuilder { functions, members, mut diagnostics, .. } = builder;
    let program = ScriptProgram {
        library: sources.library.clone(),
        units: units.collect(),
        functions,
        globals: globals.collect(),
        members,
        tables: sources.tables.clone(),
    };
    if diagnostics.is_empty() {
        diagnostics = program.evaluate_constants();
    }
    (program, diagnostics)
}
