//! Resolves each word of a script, and infers the type of each operand. One pass from left to right does it, since the
//! type of `a.b` or of a variable depends only on tokens before it.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use weft_engine::content::{FileRole, GAME_ID, ProjectFile};
use weft_engine::prelude::Schema;
use weft_engine::script::{FunctionTable, NamedKind, ScriptFunction, ValueKind, function_table};

use super::code::{CallSite, ScriptCode};
use super::declarations::{Declaration, DeclarationKind, ValueOrigin, declarations};
use super::members::{RAY_HIT_MEMBERS, member};
use super::referent::Referent;
use super::types::{InferredType, accepts, family};
use crate::document::LexemeKind;
use crate::language::context::ScriptContext;
use crate::language::keywords::keyword_help;

/// The name before `::` that means the script itself.
const OWN_MODULE: &str = "global";

/// All that is known of one version of a script.
pub struct ScriptAnalysis<'a> {
    pub context: ScriptContext<'a>,
    pub functions: Arc<FunctionTable>,
    pub code: ScriptCode<'a>,
    pub declarations: Vec<Declaration<'a>>,
    /// The component whose script this is.
    component: Option<&'a Schema>,
    /// For each token that names a variable or a constant, its index in `declarations`.
    bindings: Vec<Option<usize>>,
    /// The indices of the functions in `declarations`, by name.
    own_functions: BTreeMap<&'a str, Vec<usize>>,
    /// For each token, the type of the operand that ends with it.
    types: Vec<InferredType<'a>>,
    /// The type of each declaration, once something has asked for it.
    declared_types: Vec<OnceCell<InferredType<'a>>>,
}

impl<'a> ScriptAnalysis<'a> {
    /// Analyses the context's source.
    pub fn new(context: ScriptContext<'a>) -> Self {
        let model = context.model;
        let code = ScriptCode::new(context.source);
        let declarations = declarations(&code);
        let mut own_functions = BTreeMap::<_, Vec<_>>::new();
        for (index, declared) in declarations.iter().enumerate() {
            if declared.kind == DeclarationKind::Function {
                own_functions.entry(declared.name).or_default().push(index);
            }
        }
        let stem = context.path.rsplit('/').next().and_then(|name| name.strip_suffix(".rhai"));
        let component = stem.filter(|_| FileRole::of(context.path) == FileRole::Script);
        let mut analysis = Self {
            context,
            functions: function_table(model.program.engine()),
            component: component.and_then(|name| model.schemas.get(name)).map(Arc::as_ref),
            bindings: bind_variables(&code, &declarations),
            own_functions,
            types: vec![InferredType::Unknown; code.tokens.len()],
            declared_types: vec![OnceCell::new(); declarations.len()],
            code,
            declarations,
        };
        // A function may use a constant that is declared below it.
        let constants = analysis.declarations.iter().filter_map(|declared| match &declared.origin {
            ValueOrigin::Expression(value) if declared.is_global => Some(value.clone()),
            _ => None,
        });
        let order: Vec<usize> = constants.flatten().chain(0..analysis.types.len()).collect();
        for index in order {
            analysis.types[index] = analysis.infer(index);
        }
        analysis
    }

    /// The type of the operand that ends with the token.
    pub fn type_at(&self, index: usize) -> InferredType<'a> {
        self.types.get(index).cloned().unwrap_or_default()
    }

    /// One of `declarations`, with its type.
    pub fn declared(&self, index: usize) -> Referent<'a> {
        Referent::Declared(self.declarations[index].clone(), self.declared_type(index), None)
    }

    fn declared_type(&self, index: usize) -> InferredType<'a> {
        let declared = &self.declarations[index];
        let infer = || match &declared.origin {
            ValueOrigin::Expression(value) => self.type_of(value.clone()),
            ValueOrigin::ItemOf(items) => self.type_of(items.clone()).item(),
            ValueOrigin::Message(name) => InferredType::Message(name),
            ValueOrigin::Unknown if declared.name == "msg" => InferredType::Kind(ValueKind::Message),
            ValueOrigin::Unknown => InferredType::Unknown,
        };
        self.declared_types[index].get_or_init(infer).clone()
    }

    fn infer(&self, index: usize) -> InferredType<'a> {
        let code = &self.code;
        match (code.tokens[index].kind, code.text(index), code.opener(index)) {
            (LexemeKind::Number, ..) => InferredType::Kind(ValueKind::Number),
            (LexemeKind::Text | LexemeKind::Template, ..) => InferredType::Kind(ValueKind::Text),
            (LexemeKind::Char, ..) => InferredType::Kind(ValueKind::Char),
            (_, "this", _) => InferredType::This(self.component),
            (_, "true" | "false", _) => InferredType::Kind(ValueKind::Bool),
            (LexemeKind::Word, ..) if code.text(index + 1) == "(" => InferredType::Unknown,
            (LexemeKind::Word, name, _) if code.is_dot(index.wrapping_sub(1)) => {
                self.member_type(&self.type_at(index.wrapping_sub(2)), name)
            }
            (LexemeKind::Word, name, _) => match self.bindings[index] {
                Some(declared) if self.declarations[declared].token != index => self.declared_type(declared),
                None if name == GAME_ID => InferredType::Game,
                _ => InferredType::Unknown,
            },
            (_, ")", Some(open)) => match code.call(open) {
                Some(call) => self.result_of(call),
                None => self.type_of(code.inside(open)),
            },
            (_, "]", Some(open)) if code.opens_index(open) => match code.string(open + 1) {
                Some(name) if index == open + 2 => self.member_type(&self.types[open - 1], name),
                _ => self.types[open - 1].item(),
            },
            (_, "]", Some(open)) => {
                let first = self.type_of(open + 1..code.expression_end(open + 1));
                let is_of_entities = family(first.kind()) == ValueKind::Entity;
                InferredType::Kind(if is_of_entities { ValueKind::Entities } else { ValueKind::Array })
            }
            (_, "}", Some(open)) if code.text(open) == "#{" => InferredType::Map(code.keys(open).collect()),
            _ => InferredType::Unknown,
        }
    }

    fn member_type(&self, owner: &InferredType<'a>, name: &'a str) -> InferredType<'a> {
        match (member(self.context.model, owner, name), owner) {
            (Some(member), _) => member.into_type(),
            (None, InferredType::Table(..)) => owner.table_step(Some(name)),
            (None, _) => common_result(&self.properties(owner, name)),
        }
    }

    /// The type of the expression with these tokens.
    fn type_of(&self, range: Range<usize>) -> InferredType<'a> {
        let code = &self.code;
        if range.is_empty() {
            return InferredType::Unknown;
        }
        let mut operands = Vec::new();
        for index in code.top_level(range.clone()) {
            match code.text(index) {
                "if" | "switch" => return InferredType::Unknown,
                "|" | "||" if index == range.start => return InferredType::Kind(ValueKind::Function),
                "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" | "!" | "in" => {
                    return InferredType::Kind(ValueKind::Bool);
                }
                ".." | "..=" => return InferredType::Kind(ValueKind::Range),
                "??" => return self.type_at(index.wrapping_sub(1)),
                "+" | "-" | "*" | "/" | "%" | "**" if index > range.start && code.ends_operand(index - 1) => {
                    operands.push(self.type_at(index - 1));
                }
                _ => {}
            }
        }
        let last = self.type_at(range.end - 1);
        if operands.is_empty() {
            return last;
        }
        operands.push(last);
        let of_family = |kind| operands.iter().find(|operand| family(operand.kind()) == kind);
        if of_family(ValueKind::Text).is_some() {
            InferredType::Kind(ValueKind::Text)
        } else if of_family(ValueKind::Vec2).is_some() {
            InferredType::Kind(ValueKind::Vec2)
        } else if operands.iter().all(|operand| family(operand.kind()) == ValueKind::Number) {
            InferredType::Kind(ValueKind::Number)
        } else {
            of_family(ValueKind::Array).cloned().unwrap_or_default()
        }
    }

    /// The tokens of each argument of a call, a receiver first.
    pub fn arguments(&self, call: CallSite) -> Vec<Range<usize>> {
        call.receiver.map(|last| last..last + 1).into_iter().chain(self.code.items(call.open)).collect()
    }

    /// The text of an argument that is one string, or a constant that holds one.
    pub fn literal(&self, argument: &Range<usize>) -> Option<&'a str> {
        let declared = self.bindings.get(argument.start).copied().flatten().map(|index| &self.declarations[index]);
        let value = match declared.map(|declared| &declared.origin) {
            Some(ValueOrigin::Expression(value)) if argument.len() == 1 => value,
            _ => argument,
        };
        self.code.string(value.start).filter(|_| value.len() == 1)
    }

    /// Whether no argument is known to be of a kind that its parameter refuses.
    pub fn fits(&self, function: &ScriptFunction, arguments: &[Range<usize>]) -> bool {
        let mut pairs = function.params.iter().zip(arguments);
        pairs.all(|((_, kind), argument)| accepts(*kind, self.type_of(argument.clone()).kind()))
    }

    fn result_of(&self, call: CallSite) -> InferredType<'a> {
        let model = self.context.model;
        let mut overloads = self.library_overloads(call);
        let arguments = self.arguments(call);
        narrow(&mut overloads, |function| function.accepts_count(arguments.len()) && self.fits(function, &arguments));
        let Some(function) = overloads.first() else { return InferredType::Unknown };
        let name = arguments.first().and_then(|first| self.literal(first)).unwrap_or_default();
        let first = arguments.first().map(|first| self.type_of(first.clone())).unwrap_or_default();
        match (function.params.first(), self.code.text(call.name)) {
            _ if function.returns == ValueKind::TypeValues
                && let Some(ty) = model.entity_type(name) =>
            {
                InferredType::TypeValues(ty)
            }
            (Some((_, ValueKind::Named(NamedKind::Table))), _) if let Some(file) = model.table_file(name) => {
                InferredType::Table(file, Vec::new())
            }
            (_, "raycast") => InferredType::Record(RAY_HIT_MEMBERS),
            // These hand on the items of their array, of which the table says only that they are values.
            (_, "filter" | "extract" | "drain" | "retain") => first,
            (_, "pick" | "find" | "get" | "pop" | "shift") => first.item(),
            _ => common_result(&overloads),
        }
    }

    /// The library's functions that a call may mean. There are none if it calls a function of a script.
    pub fn library_overloads(&self, call: CallSite) -> Vec<Arc<ScriptFunction>> {
        let name = self.code.text(call.name);
        if self.code.text_before(call.name, 1) == "::"
            || self.own_function(name, self.code.items(call.open).len()).is_some()
        {
            return Vec::new();
        }
        let mut overloads: Vec<_> = self.functions.named(name).into_iter().cloned().collect();
        if let Some(receiver) = call.receiver {
            let kind = self.type_at(receiver).kind();
            narrow(&mut overloads, |function| function.params.first().is_some_and(|(_, first)| accepts(*first, kind)));
        }
        overloads
    }

    fn own_function(&self, name: &str, arity: usize) -> Option<usize> {
        self.own_functions.get(name)?.iter().copied().find(|index| self.declarations[*index].params.len() == arity)
    }

    /// The library's functions that `owner.name` reads.
    fn properties(&self, owner: &InferredType<'a>, name: &str) -> Vec<Arc<ScriptFunction>> {
        let is_read = |function: &&Arc<ScriptFunction>| {
            function.is_property && function.params.first().is_some_and(|(_, first)| accepts(*first, owner.kind()))
        };
        self.functions.named(name).into_iter().filter(is_read).cloned().collect()
    }

    /// The functions and constants that `module::` leads to.
    pub fn exports(&self, module: &str) -> Vec<(Declaration<'a>, Option<&'a ProjectFile>)> {
        let shared = self.context.model.shared_script(module).map(Arc::as_ref);
        let (all, file) = match shared {
            Some(file) if file.path() != self.context.path => {
                (declarations(&ScriptCode::new(file.text().unwrap_or_default())), shared)
            }
            _ if shared.is_some() || module == OWN_MODULE => (self.declarations.clone(), None),
            _ => return Vec::new(),
        };
        let exported = all.into_iter().filter(|declared| declared.is_global && !declared.is_private);
        exported.map(|declared| (declared, file)).collect()
    }

    /// What the word at `index` refers to, unless it is the key of a map.
    pub fn resolve_word(&self, index: usize) -> Option<Referent<'a>> {
        let (code, model) = (&self.code, self.context.model);
        let name = code.text(index);
        let call = code.call(index + 1);
        let arity = call.map(|call| code.items(call.open).len());
        if let Some(help) = keyword_help(name) {
            Some(Referent::Keyword(help))
        } else if let Some(declared) = self.declarations.iter().position(|declared| declared.token == index) {
            Some(self.declared(declared))
        } else if code.text(index + 1) == "::" {
            Some(Referent::Module(model.shared_script(name)?))
        } else if code.text_before(index, 1) == "::" {
            let named =
                self.exports(code.text_before(index, 2)).into_iter().filter(|(declared, _)| declared.name == name);
            let (declared, file) = named.min_by_key(|(declared, _)| Some(declared.params.len()) != arity)?;
            Some(Referent::Declared(declared, InferredType::Unknown, file))
        } else if let Some(call) = call {
            let overloads = self.library_overloads(call);
            if !overloads.is_empty() {
                return Some(Referent::Library(overloads));
            }
            let own = self.own_function(name, arity?).or_else(|| self.own_functions.get(name)?.first().copied());
            Some(self.declared(own?))
        } else if code.is_dot(index.wrapping_sub(1)) {
            let owner = self.type_at(index.wrapping_sub(2));
            let properties = Some(self.properties(&owner, name)).filter(|found| !found.is_empty());
            member(model, &owner, name).or(properties.map(Referent::Library))
        } else if let Some(declared) = self.bindings[index].or_else(|| self.own_functions.get(name)?.first().copied()) {
            Some(self.declared(declared))
        } else {
            (name == GAME_ID).then_some(Referent::Game)
        }
    }
}

/// For each token, the index of the variable or constant that it names.
fn bind_variables(code: &ScriptCode<'_>, declarations: &[Declaration<'_>]) -> Vec<Option<usize>> {
    let mut waiting: Vec<_> =
        declarations.iter().enumerate().filter(|(_, declared)| declared.kind != DeclarationKind::Function).collect();
    waiting.sort_by_key(|(_, declared)| *declared.visible.start());
    let mut waiting = waiting.into_iter().peekable();
    // For each name, the declarations that have come into scope, the innermost last.
    let mut scopes = BTreeMap::<&str, Vec<usize>>::new();
    let mut bindings = Vec::new();
    for token in 0..code.tokens.len() {
        while let Some((index, declared)) = waiting.next_if(|(_, declared)| *declared.visible.start() <= token) {
            scopes.entry(declared.name).or_default().push(index);
        }
        let is_foreign = code.text_before(token, 1) == "::" && code.text_before(token, 2) != OWN_MODULE;
        let is_variable = !is_foreign && !code.is_dot(token.wrapping_sub(1));
        let mut binding = None;
        if is_variable && let Some(scope) = scopes.get_mut(code.text(token)) {
            while scope.pop_if(|index| *declarations[*index].visible.end() < token).is_some() {}
            binding = scope.last().copied();
        }
        bindings.push(binding);
    }
    bindings
}

/// Keeps the overloads that pass the test, unless none does.
fn narrow(overloads: &mut Vec<Arc<ScriptFunction>>, test: impl Fn(&ScriptFunction) -> bool) {
    if overloads.iter().any(|function| test(function)) {
        overloads.retain(|function| test(function));
    }
}

/// The result of the overloads, if they agree on it.
fn common_result<'a>(overloads: &[Arc<ScriptFunction>]) -> InferredType<'a> {
    match overloads {
        [first, rest @ ..] if rest.iter().all(|other| family(other.returns) == family(first.returns)) => {
            InferredType::Kind(first.returns)
        }
        _ => InferredType::Unknown,
    }
}
