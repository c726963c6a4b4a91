//! Finds the function that a call means, and calls it: the script's own, a closure, or the library's.

use std::sync::Arc;

use weft_data::schema::Name;

use super::budget::{MAX_CALL_DEPTH, TEXT_BYTES_PER_OPERATION};
use super::bytecode::{Bytecode, CallReceiver, CallSite, Register};
use super::error::{Failure, ScriptError, ScriptResult};
use super::kind::ValueKind;
use super::types::{Callee, ScriptArgs, ScriptCall, ValueChange};
use crate::value::{CallTarget, Callable, ScriptArray, ScriptValue, ValueTypes};

const NATIVE_CALL_COST: i64 = 4;

/// A method changes what these refer to, and never the value itself.
const HANDLES: ValueTypes =
    ValueTypes::ENTITY.or(ValueTypes::COMPONENT).or(ValueTypes::MESSAGE).or(ValueTypes::FUNCTION).or(ValueTypes::TYPE);

impl ScriptCall<'_, '_> {
    /// Calls with the arguments in the registers from `first` on, and empties those.
    #[inline(never)]
    pub(super) fn call_site(
        &mut self,
        function: &Bytecode,
        site: &CallSite,
        registers: &mut [ScriptValue],
        first: Register,
    ) -> ScriptResult {
        self.position = site.position;
        let (below, above) = registers.split_at_mut(usize::from(first));
        let args = &mut above[..site.arg_count];
        if let CallReceiver::Variable(variable) = site.receiver {
            std::mem::swap(&mut below[usize::from(variable)], &mut args[0]);
        }
        let result = self.resolve_and_call(function, site, below, args);
        if let CallReceiver::Variable(variable) = site.receiver {
            std::mem::swap(&mut below[usize::from(variable)], &mut args[0]);
        }
        for arg in args {
            arg.set(ScriptValue::Unit);
        }
        result
    }

    #[inline(always)]
    fn resolve_and_call(
        &mut self,
        function: &Bytecode,
        site: &CallSite,
        registers: &mut [ScriptValue],
        args: &mut [ScriptValue],
    ) -> ScriptResult {
        let callee = match args.first() {
            Some(ScriptValue::Map(members))
                if site.is_method
                    && let Some(ScriptValue::Function(member)) = members.get(&site.name) =>
            {
                Callee::Member(member.clone())
            }
            _ if let Some((_, own)) = site.functions.iter().find(|(this_type, _)| is_of_type(args, this_type)) => {
                if !site.is_method {
                    return self.call_script(*own, None, args.iter_mut().map(ScriptValue::take));
                }
                Callee::Script(*own)
            }
            _ if let Some(native) = self.fitting_native(&site.natives, args) => {
                if !self.program.library.at(native).changes_receiver {
                    return self.call_native(native, args);
                }
                Callee::Native(native)
            }
            _ => return Err(self.call_error(&site.name, site.module.as_ref(), site.is_method, args)),
        };
        match &site.receiver {
            CallReceiver::Place(place) if !HANDLES.includes(&args[0]) => {
                // With the copy gone, the value in the place may be unshared, and so be changed without copying it.
                args[0].set(ScriptValue::Unit);
                let mut result = ScriptValue::Unit;
                let mut change = ValueChange::Call { callee: &callee, args, result: &mut result };
                self.change_place(&function.places[*place as usize], registers, &function.constants, &mut change)?;
                Ok(result)
            }
            CallReceiver::Constant(name) if matches!(callee, Callee::Native(native) if self.program.library.at(native).returns == ValueKind::Unit) => {
                Err(Failure::ChangedConstant(name.clone()).into())
            }
            _ => self.call_method(&callee, args),
        }
    }

    /// The first of `args` is the receiver.
    #[inline]
    pub(super) fn call_method(&mut self, callee: &Callee, args: &mut [ScriptValue]) -> ScriptResult {
        let (receiver, rest) = args.split_at_mut(1);
        match callee {
            Callee::Script(function) => {
                self.call_script(*function, receiver.first_mut(), rest.iter_mut().map(ScriptValue::take))
            }
            Callee::Member(function) => self.invoke(function, receiver.first_mut(), rest),
            Callee::Native(native) => self.call_native(*native, args),
        }
    }

    /// The first of `candidates` whose parameters accept `args`.
    #[inline(always)]
    pub(super) fn fitting_native(&self, candidates: &[u32], args: &[ScriptValue]) -> Option<u32> {
        candidates.iter().copied().find(|&native| self.program.library.at(native).first_misfit(args).is_none())
    }

    #[inline(always)]
    pub(super) fn call_native(&mut self, native: u32, args: &mut [ScriptValue]) -> ScriptResult {
        let function = self.program.library.at(native);
        self.fuel -= NATIVE_CALL_COST;
        if !function.is_instant {
            for arg in &*args {
                if let ScriptValue::Text(text) = arg {
                    self.spend(text.len() / TEXT_BYTES_PER_OPERATION)?;
                }
            }
        }
        let result = (function.body)(self, ScriptArgs(args))?;
        self.pay_for(result)
    }

    /// A function, or the one that a text names in the running script.
    pub(crate) fn callable(&self, value: &ScriptValue) -> ScriptResult<Arc<Callable>> {
        match value {
            ScriptValue::Function(function) => Ok(function.clone()),
            ScriptValue::Text(name) => {
                let target = CallTarget::Named { name: (***name).into(), unit: self.unit };
                Ok(Arc::new(Callable { target, curried: ScriptArray::default() }))
            }
            other => {
                Err(Failure::Expected { expected: ValueKind::Function.describe(), found: other.describe() }.into())
            }
        }
    }

    /// The script's function that `function` means when it is given `count` arguments.
    pub(crate) fn script_function(&self, function: &Callable, count: usize) -> Option<u32> {
        let fits = |index: &u32| self.program.functions[*index as usize].param_count == function.curried.len() + count;
        match &function.target {
            CallTarget::Closure(index) => Some(*index).filter(fits),
            CallTarget::Named { name, unit } => {
                self.program.units[*unit as usize].functions.get(name)?.iter().copied().find(fits)
            }
        }
    }

    /// Calls a function that is a value, and takes the arguments out of `args`.
    pub(crate) fn invoke(
        &mut self,
        function: &Callable,
        mut receiver: Option<&mut ScriptValue>,
        args: &mut [ScriptValue],
    ) -> ScriptResult {
        let count = args.len();
        self.spend(function.curried.len())?;
        let all_args = function.curried.iter().cloned().chain(args.iter_mut().map(ScriptValue::take));
        if let Some(index) = self.script_function(function, count) {
            return self.call_script(index, receiver, all_args);
        }
        let CallTarget::Named { name, .. } = &function.target else {
            return Err(Failure::WrongClosureArity(count).into());
        };
        let library = &self.program.library;
        let mut args: Vec<_> = receiver.as_deref().cloned().into_iter().chain(all_args).collect();
        let candidates: Vec<_> =
            library.indices(name).filter(|&index| library.at(index).accepts_count(args.len())).collect();
        let Some(native) = self.fitting_native(&candidates, &args) else {
            return Err(self.call_error(name, None, false, &args));
        };
        // `call` can call itself with no script function in between.
        if self.depth == MAX_CALL_DEPTH {
            return Err(Failure::CallsTooDeep(MAX_CALL_DEPTH).into());
        }
        self.spend(20 + 2 * args.len())?;
        self.depth += 1;
        let result = self.call_native(native, &mut args);
        self.depth -= 1;
        if let Some(receiver) = &mut receiver {
            **receiver = args.swap_remove(0);
        }
        result
    }

    /// Why no function takes these arguments.
    #[cold]
    fn call_error(&self, name: &Name, module: Option<&Name>, is_method: bool, args: &[ScriptValue]) -> ScriptError {
        let count = args.len() - usize::from(is_method);
        if let Some(module) = module {
            let fault = match self.program.units.iter().find(|unit| unit.module.as_ref() == Some(module)) {
                Some(unit) => {
                    let count = unit.functions.contains_key(name).then_some(count);
                    Failure::UnknownExport { module: module.clone(), name: name.clone(), count }
                }
                None => Failure::UnknownModule(module.clone()),
            };
            return fault.into();
        }
        let natives = self.program.library.named(name);
        let is_own = self.program.units[self.unit as usize].functions.contains_key(name);
        // The function that accepts the most arguments is most likely the one that was meant.
        let nearest = natives
            .iter()
            .rev()
            .filter(|native| native.accepts_count(args.len()))
            .filter_map(|native| Some((native.first_misfit(args)?, native)))
            .max_by_key(|(misfit, _)| *misfit);
        let fault = match nearest {
            Some((0, native)) if is_method || native.is_method => {
                Failure::WrongReceiver { name: name.clone(), found: args[0].describe() }
            }
            Some((index, native)) => {
                let (param, kind) = native.params[index];
                Failure::WrongArgument {
                    function: native.name,
                    param,
                    expected: kind.describe(),
                    found: args[index].describe(),
                }
            }
            None if is_own => Failure::WrongArity { name: name.clone(), count, hint: String::new() },
            None if natives.is_empty() => Failure::UnknownFunction(name.clone()),
            None => {
                let receiver = &args[..args.len().min(1)];
                let meant =
                    natives.iter().find(|native| native.first_misfit(receiver).is_none()).unwrap_or(&natives[0]);
                Failure::WrongArity { name: name.clone(), count, hint: format!("; it is `{}`", meant.signature()) }
            }
        };
        fault.into()
    }
}

/// Whether the receiver is what `fn TYPE.name()` asks for.
#[inline]
fn is_of_type(args: &[ScriptValue], this_type: &Option<Name>) -> bool {
    this_type.as_ref().is_none_or(|wanted| args.first().is_some_and(|receiver| receiver.type_name() == wanted))
}
