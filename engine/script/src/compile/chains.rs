//! Compiles chains such as `a.b[i].f(x)`, calls, and assignments.
//!
//! As in Rhai, all of a chain's indices and arguments are worked out first, and only then is the chain followed.

use weft_data::schema::Name;

use super::expressions::binary;
use super::function::{FunctionCompiler, NameMeaning, is_formula, label};
use super::members;
use crate::syntax::{BinaryOp, ChainStep, ChainStepKind, Expr, ExprKind, Identifier, SourcePosition};
use crate::vm::bytecode::{
    AssignTarget, CallReceiver, CallSite, Instruction, Operand, Register, StepKey, TargetStep, WatchSource,
};

/// A step whose index or arguments are in their registers.
#[derive(Clone, Copy)]
enum PreparedStep<'e> {
    Access(StepKey),
    /// The receiver belongs into `first`, and the arguments follow it.
    Method {
        name: &'e Name,
        first: Register,
        arg_count: usize,
    },
}

impl FunctionCompiler<'_, '_> {
    pub(super) fn chain_into(&mut self, root: &Expr, steps: &[ChainStep], to: Register) {
        let variable = self.variable_of(root);
        let root_register = self.allocate();
        let prepared = self.prepare(root, steps);
        let scratch = self.allocate();
        let input_of = |index: usize| match prepared.get(index) {
            Some(PreparedStep::Method { first, .. }) => Some(*first),
            Some(PreparedStep::Access(_)) => None,
            None => Some(to),
        };

        // `current` holds the value so far. `place` is where that came from, in case a method changes it.
        let mut current = match &variable {
            Some(variable) if !variable.is_cell => variable.register,
            _ => {
                let register = input_of(0).unwrap_or(if variable.is_some() { scratch } else { root_register });
                self.expr_into(root, register);
                register
            }
        };
        let mut place = match &variable {
            Some(variable) => variable.place(),
            None => AssignTarget::register(current),
        };
        let mut constant = self.constant_name(root);
        let mut is_of_variable = variable.is_some();
        let mut exits = Vec::new();
        for (index, (step, &prepared_step)) in steps.iter().zip(&prepared).enumerate() {
            if step.is_optional {
                exits.push(self.emit(step.position, Instruction::JumpIfUnit { when: true, value: current, target: 0 }));
            }
            match prepared_step {
                PreparedStep::Access(key) => {
                    let (from, to) = (current, input_of(index + 1).unwrap_or(scratch));
                    let is_consumed = from == scratch && to != scratch;
                    let is_required = matches!(prepared.get(index + 1), Some(PreparedStep::Access(_)))
                        && !steps[index + 1].is_optional;
                    if let Some(&PreparedStep::Access(next)) = prepared.get(index + 1)
                        && is_required
                        && let Some(field) = self.scalar_field(key, next)
                    {
                        self.output.fields.push(field);
                        let (to, field) = (input_of(index + 2).unwrap_or(scratch), self.output.fields.len() as u32 - 1);
                        self.emit(step.position, Instruction::Field { to, from, field });
                    }
                    let instruction = match key {
                        StepKey::Member(member) => Instruction::Member { to, from, member, is_consumed, is_required },
                        StepKey::Index(index) => Instruction::Index { to, from, index, is_consumed },
                    };
                    self.emit(step.position, instruction);
                    place.steps.push(TargetStep { key, is_optional: false });
                    current = to;
                }
                PreparedStep::Method { name, first, arg_count } => {
                    let receiver = match constant.take() {
                        // A local constant may hold an entity, whose fields can still be changed.
                        Some(name) if place.steps.is_empty() || !is_of_variable => CallReceiver::Constant(name),
                        _ if place.is_cell || !place.steps.is_empty() => CallReceiver::Place(self.place(place)),
                        _ if is_of_variable => CallReceiver::Variable(place.root),
                        _ => CallReceiver::Temporary,
                    };
                    if current != first && !matches!(receiver, CallReceiver::Variable(_)) {
                        self.emit(step.position, Instruction::Copy { to: first, from: current });
                    }
                    current = input_of(index + 1).unwrap_or(first);
                    let site = CallSite { receiver, ..self.call_site(step.position, None, name, arg_count + 1, true) };
                    self.emit_call(site, first, current);
                    place = AssignTarget::register(current);
                    is_of_variable = false;
                }
            }
        }
        if let Some(last) = steps.last().filter(|_| !exits.is_empty()) {
            let done = self.emit(last.position, Instruction::Jump { target: 0 });
            self.patch_here(exits);
            self.load_constant(last.position, ().into(), to);
            self.patch_here([done]);
        }
    }

    fn prepare<'e>(&mut self, root: &Expr, steps: &'e [ChainStep]) -> Vec<PreparedStep<'e>> {
        let mut prepared = Vec::new();
        for (position, step) in steps.iter().enumerate() {
            prepared.push(match &step.kind {
                ChainStepKind::Member(name) => self.member_step(name),
                ChainStepKind::Index(index) if let Some(name) = index.as_text() => self.member_step(name),
                // A change moves the root out of its register.
                ChainStepKind::Index(index)
                    if index.variable_name().is_some_and(|name| root.variable_name() == Some(name)) =>
                {
                    PreparedStep::Access(StepKey::Index(self.temporary(index)))
                }
                ChainStepKind::Index(index) => {
                    let later = steps[position + 1..].iter().flat_map(ChainStep::args).chain([root]);
                    PreparedStep::Access(StepKey::Index(self.operand_before(index, later)))
                }
                ChainStepKind::Method(name, args) => {
                    let first = self.allocate();
                    for arg in args {
                        self.argument(arg);
                    }
                    PreparedStep::Method { name, first, arg_count: args.len() }
                }
            });
        }
        prepared
    }

    fn member_step<'e>(&mut self, name: &Name) -> PreparedStep<'e> {
        PreparedStep::Access(StepKey::Member(members::entry(&mut self.program.members, name).0))
    }

    /// Puts an argument into the next register.
    fn argument(&mut self, arg: &Expr) {
        let register = self.temporary(arg);
        if let ExprKind::Chain { .. } = arg.kind
            && self.program.is_traced
            && let Some(label) = label(arg)
        {
            self.watch(arg.position, &label, WatchSource::Value(register));
        }
    }

    /// The name of the constant that `expr` is, if it is one.
    fn constant_name(&self, expr: &Expr) -> Option<Name> {
        let ExprKind::Variable { module, name } = &expr.kind else { return None };
        match self.resolve(module.as_ref(), name) {
            NameMeaning::Global(..) => Some(name.clone()),
            NameMeaning::Variable(variable) if variable.is_constant => Some(variable.name),
            _ => None,
        }
    }

    pub(super) fn call_into(
        &mut self,
        position: SourcePosition,
        module: Option<&Identifier>,
        name: &Name,
        args: &[Expr],
        to: Register,
    ) {
        if let ("is_def_var", [arg]) = (name.as_str(), args)
            && let Some(variable) = arg.as_text()
        {
            return self.load_constant(position, self.variable(variable).is_some().into(), to);
        }
        let mut site = self.call_site(position, module, name, args.len(), false);
        // `shuffle(this.deck.cards)` must change the field, as `this.deck.cards.shuffle()` does.
        let library = &self.program.sources.library;
        if let [Expr { kind: ExprKind::Chain { root, steps }, .. }, rest @ ..] = args
            && site.natives.iter().any(|native| library.at(*native).changes_receiver)
            && !self.program.declarations.units[self.output.unit as usize].functions.contains_key(name)
        {
            let method =
                ChainStep { position, is_optional: false, kind: ChainStepKind::Method(name.clone(), rest.to_vec()) };
            return self.chain_into(root, &[&steps[..], &[method]].concat(), to);
        }
        let first = self.top;
        // A library function can change a variable that is its first argument, as in `push(list, 1)`.
        match args.split_first() {
            Some((receiver, rest)) if let Some(variable) = self.variable_of(receiver) => {
                self.allocate();
                for arg in rest {
                    self.argument(arg);
                }
                if site.functions.is_empty() && !variable.is_constant {
                    site.receiver = if variable.is_cell {
                        CallReceiver::Place(self.place(variable.place()))
                    } else {
                        CallReceiver::Variable(variable.register)
                    };
                }
                if !matches!(site.receiver, CallReceiver::Variable(_)) {
                    self.expr_into(receiver, first);
                }
            }
            _ => {
                for arg in args {
                    self.argument(arg);
                }
            }
        }
        if let Some(name) = args.first().and_then(|receiver| self.constant_name(receiver)) {
            site.receiver = CallReceiver::Constant(name);
        }
        // In `grid = paint(grid)`, the old value is let go of first, so that `paint` need not copy it. Inside a `try`
        // or as `this`, it would be missed if the call failed.
        if !site.functions.is_empty()
            && to != 0
            && self.open_tries == 0
            && self.variables.iter().any(|variable| variable.register == to)
        {
            self.load_constant(position, ().into(), to);
        }
        self.emit_call(site, first, to);
    }

    /// `arg_count` includes a method's receiver.
    fn call_site(
        &self,
        position: SourcePosition,
        module: Option<&Identifier>,
        name: &Name,
        arg_count: usize,
        is_method: bool,
    ) -> CallSite {
        let declarations = self.program.declarations;
        let unit = declarations.unit_of(self.output.unit, module);
        let declared = unit.and_then(|unit| declarations.units[unit as usize].functions.get(name));
        let mut functions: Vec<_> = declared
            .into_iter()
            .flatten()
            .filter(|(_, function)| function.params.len() == arg_count - usize::from(is_method))
            .filter(|(_, function)| is_method || function.this_type.is_none())
            .filter(|(_, function)| !function.is_private || unit == Some(self.output.unit))
            .map(|(index, function)| (function.this_type.clone(), *index))
            .collect();
        functions.sort_by_key(|(this_type, _)| this_type.is_none());
        let library = &self.program.sources.library;
        let natives =
            library.indices(name).filter(|&index| module.is_none() && library.at(index).accepts_count(arg_count));
        CallSite {
            name: name.clone(),
            position,
            module: module.map(|module| module.name.clone()),
            arg_count,
            is_method,
            receiver: CallReceiver::Temporary,
            functions,
            natives: natives.collect(),
        }
    }

    fn emit_call(&mut self, site: CallSite, first: Register, to: Register) {
        let position = site.position;
        self.output.sites.push(site);
        self.emit(position, Instruction::Call { to, first, site: self.output.sites.len() as u32 - 1 });
    }

    pub(super) fn assignment(&mut self, position: SourcePosition, target: &Expr, op: Option<BinaryOp>, value: &Expr) {
        let (root, steps) = match &target.kind {
            ExprKind::Chain { root, steps } => (&**root, &steps[..]),
            _ => (target, &[][..]),
        };
        let variable = self.variable_of(root);
        let place = match variable {
            Some(variable) if variable.is_constant && steps.is_empty() => return self.refuse_assignment(root),
            Some(variable) if steps.is_empty() && !variable.is_cell => {
                self.assign_register(position, variable.register, op, value);
                variable.place()
            }
            None if steps.is_empty() || !matches!(root.kind, ExprKind::Variable { .. }) => {
                return self.refuse_assignment(root);
            }
            _ => {
                let value = self.operand_before(value, steps.iter().flat_map(ChainStep::args));
                let mut path = Vec::new();
                for (prepared, step) in self.prepare(root, steps).into_iter().zip(steps) {
                    let PreparedStep::Access(key) = prepared else { return self.refuse_assignment(target) };
                    path.push(TargetStep { key, is_optional: step.is_optional });
                }
                let place = match variable {
                    Some(variable) => AssignTarget { steps: path, ..variable.place() },
                    None => AssignTarget {
                        steps: path,
                        constant: self.constant_name(root),
                        ..AssignTarget::register(self.temporary(root))
                    },
                };
                self.assign_place(steps.last().map_or(position, |last| last.position), place.clone(), op, value);
                place
            }
        };
        if self.program.is_traced {
            self.watch(position, &label(target).unwrap_or_default(), WatchSource::Place(place));
        }
    }

    pub(super) fn assign_place(
        &mut self,
        position: SourcePosition,
        place: AssignTarget,
        op: Option<BinaryOp>,
        value: Operand,
    ) {
        let place = self.place(place);
        self.emit(position, Instruction::Assign { op, value, place });
    }

    fn assign_register(&mut self, position: SourcePosition, to: Register, op: Option<BinaryOp>, value: &Expr) {
        let instruction = match op {
            None if is_formula(value) => return self.expr_into(value, to),
            None => Instruction::Move { to, from: self.temporary(value) },
            Some(BinaryOp::Add) => Instruction::AddAssign { to, right: self.operand(value) },
            Some(op) => binary(op, to, to, self.operand(value)),
        };
        self.emit(position, instruction);
    }

    fn refuse_assignment(&mut self, target: &Expr) {
        match &target.kind {
            ExprKind::Variable { module: None, name } if matches!(self.resolve(None, name), NameMeaning::Unknown) => {
                self.report_unknown_variable(target.position, name);
            }
            ExprKind::Variable { name, .. } => {
                self.error(
                    target.position,
                    format!("`{name}` cannot be changed; keep state in a field, or change a copy"),
                );
            }
            _ => self.error(target.position, "a call cannot stand left of `=`; name its result first".into()),
        }
    }
}
