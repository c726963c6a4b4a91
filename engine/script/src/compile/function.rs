//! Compiles one function: its registers, variables, constants and jumps.
//!
//! Registers are a stack. Variables lie at its bottom, and an expression frees its temporaries when it is done.

use std::collections::BTreeSet;

use weft_content::{Diagnostic, GAME_ID, suggestion};
use weft_data::ecs::FieldId;
use weft_data::schema::{Name, NameMap};

use super::declarations::{Declarations, FunctionSource};
use super::sources::{ProjectSources, SourceKind};
use crate::syntax::{ChainStepKind, ConstantDef, Expr, ExprKind, Identifier, SourcePosition};
use crate::value::ScriptValue;
use crate::vm::bytecode::{
    AssignTarget, Bytecode, FIRST_CONSTANT, Instruction, Operand, Register, ResolvedMember, StepKey, WatchPoint,
    WatchSource,
};

/// No variable can have this name, so it stands for `this` among the variables.
const THIS: &str = "this";

/// What all functions of a program are compiled against, and into.
pub(super) struct ProgramBuilder<'a> {
    pub sources: &'a ProjectSources,
    pub declarations: &'a Declarations<'a>,
    pub is_traced: bool,
    pub functions: Vec<Bytecode>,
    pub members: NameMap<ResolvedMember>,
    pub diagnostics: Vec<Diagnostic>,
}

pub(super) struct FunctionCompiler<'a, 'p> {
    pub program: &'p mut ProgramBuilder<'a>,
    pub output: Bytecode,
    /// The variables in scope, the innermost last.
    pub variables: Vec<LocalVariable>,
    /// The first free register.
    pub top: Register,
    pub loops: Vec<OpenLoop>,
    /// The number of `try` blocks around the code that is being compiled.
    pub open_tries: usize,
    /// The register of the error in each `catch` block that is open.
    pub caught_errors: Vec<Register>,
    /// The names that the function's closures use. A variable with such a name lives in a cell.
    captured: BTreeSet<Name>,
    /// The constant that is being worked out. It does not see itself, but an earlier one of its name.
    own_global: Option<u32>,
    is_too_large: bool,
}

#[derive(Clone)]
pub(super) struct LocalVariable {
    pub name: Name,
    pub register: Register,
    pub is_cell: bool,
    pub is_constant: bool,
}

impl LocalVariable {
    /// The variable as something to change.
    pub fn place(&self) -> AssignTarget {
        let constant = self.is_constant.then(|| self.name.clone());
        AssignTarget { is_cell: self.is_cell, constant, ..AssignTarget::register(self.register) }
    }
}

/// A loop whose body is being compiled, with the jumps out of it that still lack their targets.
#[derive(Default)]
pub(super) struct OpenLoop {
    pub result: Option<Register>,
    pub breaks: Vec<usize>,
    pub continues: Vec<usize>,
}

/// What a name means as a value.
pub(super) enum NameMeaning<'a> {
    Variable(LocalVariable),
    Global(u32, &'a ConstantDef),
    Game,
    /// A function of this unit.
    Function(u32),
    Unknown,
}

impl<'a, 'p> FunctionCompiler<'a, 'p> {
    pub fn compile(program: &'p mut ProgramBuilder<'a>, unit: u32, source: FunctionSource<'a>) -> Bytecode {
        let (name, params, body, own_global) = match source {
            FunctionSource::Function(function) => (&function.name, &function.params[..], &function.body, None),
            FunctionSource::Constant(global, constant) => (&constant.name, &[][..], &constant.value, Some(global)),
        };
        let mut compiler = Self::new(program, unit, name.name.clone(), body);
        compiler.own_global = own_global;
        compiler.finish(name.position, &[], params, body)
    }

    /// Compiles a closure, and returns its index in the program. Its first parameters are the cells of `captures`.
    pub fn closure_function(&mut self, captures: &[LocalVariable], params: &[Name], body: &Expr) -> u32 {
        let mut compiler = FunctionCompiler::new(self.program, self.output.unit, self.output.name.clone(), body);
        compiler.own_global = self.own_global;
        let function = compiler.finish(body.position, captures, params, body);
        self.program.functions.push(function);
        self.program.functions.len() as u32 - 1
    }

    fn new(program: &'p mut ProgramBuilder<'a>, unit: u32, name: Name, body: &Expr) -> Self {
        let mut captured = BTreeSet::new();
        body.walk(&mut |expr| {
            if let ExprKind::Closure { params, body } = &expr.kind {
                captured.extend(free_names(params, body));
            }
        });
        Self {
            program,
            output: Bytecode { name, unit, register_count: 1, ..Bytecode::default() },
            variables: vec![LocalVariable { name: THIS.into(), register: 0, is_cell: false, is_constant: false }],
            top: 1,
            loops: Vec::new(),
            open_tries: 0,
            caught_errors: Vec::new(),
            captured,
            own_global: None,
            is_too_large: false,
        }
    }

    fn finish(
        mut self,
        position: SourcePosition,
        captures: &[LocalVariable],
        params: &[Name],
        body: &Expr,
    ) -> Bytecode {
        self.output.param_count = captures.len() + params.len();
        for capture in captures {
            let register = self.allocate();
            self.variables.push(LocalVariable { register, ..capture.clone() });
        }
        for name in params {
            let register = self.allocate();
            self.watch(position, name, WatchSource::Value(register));
            self.declare(&Identifier { name: name.clone(), position }, register, false);
        }
        let value = self.allocate();
        self.expr_into(body, value);
        if let ExprKind::Block(statements) = &body.kind
            && let Some(last) =
                statements.last().filter(|last| is_formula(last) && !self.output.name.starts_with("on_"))
        {
            self.watch(last.position, "", WatchSource::Value(value));
        }
        self.emit(position, Instruction::Return { value });
        if self.is_too_large {
            self.error(position, format!("`{}` is too long; split it, or move its data to a table", self.output.name));
        }
        self.output
    }

    pub fn error(&mut self, position: SourcePosition, text: String) {
        let file = &self.program.sources.scripts[self.output.unit as usize].file;
        self.program.diagnostics.push(Diagnostic::error(file.path(), text).at(position.into()));
    }

    /// Returns the instruction's index.
    pub fn emit(&mut self, position: SourcePosition, instruction: Instruction) -> usize {
        self.output.code.push(instruction);
        self.output.positions.push(position);
        self.output.code.len() - 1
    }

    /// The index of the next instruction.
    pub fn here(&self) -> usize {
        self.output.code.len()
    }

    /// Makes each of these jumps lead to `target`.
    pub fn patch(&mut self, jumps: impl IntoIterator<Item = usize>, target: usize) {
        for jump in jumps {
            if let Some(slot) = self.output.code[jump].target_mut() {
                *slot = target as u32;
            }
        }
    }

    /// Makes each of these jumps lead to the next instruction.
    pub fn patch_here(&mut self, jumps: impl IntoIterator<Item = usize>) {
        self.patch(jumps, self.here());
    }

    pub fn allocate(&mut self) -> Register {
        if self.top == FIRST_CONSTANT - 1 {
            self.is_too_large = true;
            return 0;
        }
        self.top += 1;
        self.output.register_count = self.output.register_count.max(self.top.into());
        self.top - 1
    }

    pub fn constant(&mut self, value: ScriptValue) -> Operand {
        if self.output.constants.len() == usize::from(FIRST_CONSTANT) {
            self.is_too_large = true;
            return FIRST_CONSTANT;
        }
        self.output.constants.push(value);
        FIRST_CONSTANT + (self.output.constants.len() - 1) as Operand
    }

    pub fn load_constant(&mut self, position: SourcePosition, value: ScriptValue, to: Register) {
        let from = self.constant(value);
        self.emit(position, Instruction::Copy { to, from });
    }

    /// The scalar field that `.component.field` means on an entity.
    pub fn scalar_field(&self, component: StepKey, field: StepKey) -> Option<FieldId> {
        let (StepKey::Member(component), StepKey::Member(field)) = (component, field) else { return None };
        let (component, field) = (&self.program.members[component as usize], &self.program.members[field as usize]);
        let component = component.component.filter(|_| component.builtin.is_none())?;
        field.fields.iter().copied().find(|field| field.component == component && field.is_scalar())
    }

    pub fn place(&mut self, mut place: AssignTarget) -> u32 {
        if let [component, field, ..] = place.steps[..] {
            place.field = self.scalar_field(component.key, field.key);
        }
        self.output.places.push(place);
        self.output.places.len() as u32 - 1
    }

    pub fn watch(&mut self, position: SourcePosition, label: &str, source: WatchSource) {
        if self.program.is_traced {
            self.output.watches.push(WatchPoint { line: position.line, label: label.into(), source });
            self.emit(position, Instruction::Watch { watch: self.output.watches.len() as u32 - 1 });
        }
    }

    /// Makes a variable of the value in `register`.
    pub fn declare(&mut self, name: &Identifier, register: Register, is_constant: bool) -> LocalVariable {
        let is_cell = self.captured.contains(&name.name);
        if is_cell {
            self.emit(name.position, Instruction::MakeCell { variable: register });
        }
        self.variables.push_mut(LocalVariable { name: name.name.clone(), register, is_cell, is_constant }).clone()
    }

    pub fn variable(&self, name: &str) -> Option<&LocalVariable> {
        self.variables.iter().rfind(|variable| variable.name == name)
    }

    /// The variable that `expr` is, if it is `this` or a variable's name.
    pub fn variable_of(&self, expr: &Expr) -> Option<LocalVariable> {
        self.variable(expr.variable_name()?).cloned()
    }

    pub fn resolve(&self, module: Option<&Identifier>, name: &Name) -> NameMeaning<'a> {
        if let Some(variable) = self.variable(name).filter(|_| module.is_none()) {
            return NameMeaning::Variable(variable.clone());
        }
        let declarations = self.program.declarations;
        let Some(unit) = declarations.unit_of(self.output.unit, module) else { return NameMeaning::Unknown };
        let scope = &declarations.units[unit as usize];
        let is_own = unit == self.output.unit;
        let mut constants = scope.constants.get(name).into_iter().flatten();
        let is_visible = |(global, _): &&(u32, _)| !is_own || self.own_global.is_none_or(|own| *global < own);
        if let Some((global, constant)) = constants.rfind(is_visible) {
            NameMeaning::Global(*global, constant)
        } else if module.is_none() && name == GAME_ID {
            NameMeaning::Game
        } else if scope.functions.get(name).into_iter().flatten().any(|(_, function)| is_own || !function.is_private) {
            NameMeaning::Function(unit)
        } else {
            NameMeaning::Unknown
        }
    }

    pub fn report_unknown_variable(&mut self, position: SourcePosition, name: &Name) {
        /// Each search for the link after the name walks the whole script.
        const MAX_SEARCHES: usize = 100;
        let constants = self.program.declarations.units[self.output.unit as usize].constants.keys();
        let known =
            self.variables.iter().map(|variable| variable.name.as_str()).chain(constants.map(|name| name.as_str()));
        let mut hint = suggestion(name, known.chain([GAME_ID]).filter(|known| known != name));
        let scripts = &self.program.sources.scripts;
        // A shared script that no `::` names is not among the sources, so a method call on any name may mean one.
        let is_module = scripts.iter().any(|script| script.kind == SourceKind::Shared && script.name == *name);
        if (is_module || hint.is_empty()) && self.program.diagnostics.len() < MAX_SEARCHES {
            scripts[self.output.unit as usize].parsed.tree.walk(&mut |expr| {
                let ExprKind::Chain { root, steps } = &expr.kind else { return };
                match steps.first().filter(|_| root.position == position).map(|step| &step.kind) {
                    Some(ChainStepKind::Method(member, _) | ChainStepKind::Member(member)) if is_module => {
                        hint = format!("; did you mean `{name}::{member}`?");
                    }
                    Some(ChainStepKind::Method(member, _)) => {
                        hint = format!("; if it is a shared script, write `{name}::{member}`");
                    }
                    _ => {}
                }
            });
        }
        self.error(position, format!("there is no variable `{name}`{hint}"));
    }
}

/// The names in a closure that may be variables of the function around it.
pub(super) fn free_names(params: &[Name], body: &Expr) -> BTreeSet<Name> {
    let mut names = BTreeSet::new();
    body.walk(&mut |expr| {
        if let ExprKind::Variable { module: None, name } = &expr.kind
            && !params.contains(name)
        {
            names.insert(name.clone());
        }
    });
    names
}

/// Whether an expression writes its result only with its last instruction, and holds no statement of its own.
pub(super) fn is_formula(expr: &Expr) -> bool {
    use ExprKind::*;
    matches!(
        expr.kind,
        Literal(_)
            | Template(_)
            | Array(_)
            | Map(_)
            | This
            | Variable { .. }
            | Chain { .. }
            | Call { .. }
            | Unary(..)
            | Binary(..)
    )
}

/// What the editor calls a variable or a path, such as `health.current` or `grid[y][…]`.
pub(super) fn label(expr: &Expr) -> Option<String> {
    let ExprKind::Chain { root, steps } = &expr.kind else { return expr.variable_name().map(str::to_owned) };
    let mut text = root.variable_name()?.to_owned();
    for step in steps {
        text += &match &step.kind {
            ChainStepKind::Member(name) => format!(".{name}"),
            ChainStepKind::Index(index) if let Some(name) = index.as_text() => format!(".{name}"),
            ChainStepKind::Index(index) => format!("[{}]", index.variable_name().unwrap_or("…")),
            ChainStepKind::Method(..) => return None,
        };
    }
    Some(text.strip_prefix("this.").unwrap_or(&text).to_owned())
}
