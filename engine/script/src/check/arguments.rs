//! Checks a call of the library against the function table: which overload it means, what its arguments name, and
//! what it returns.

use weft_data::schema::{Name, Schema};

use super::chains::{ChainEnd, means_len};
use super::data_shape::DataShape;
use super::flow::first_position;
use super::inference::Inference;
use super::inferred::{ByAddress, FieldHolder, Inferred, TextOrigin};
use super::report::ReferenceRole;
use crate::compile::table_names;
use crate::syntax::{Expr, ExprKind, SourcePosition};
use crate::vm::{NamedKind, ScriptFunction, ValueKind};

/// The functions on arrays that call their closure with an item first.
const ITEM_VISITORS: [&str; 10] =
    ["all", "dedup", "drain", "filter", "find", "find_map", "index_of", "map", "retain", "some"];
/// The functions on arrays that return one of the items.
const ITEM_PICKERS: [&str; 5] = ["find", "get", "pop", "remove", "shift"];
/// The functions on arrays that return some of the items.
const ITEM_FILTERS: [&str; 9] =
    ["drain", "extract", "filter", "order", "order_by", "order_desc", "retain", "shuffle", "split"];
/// The functions on texts that return a character if they are given only characters.
const LETTER_KEEPERS: [&str; 4] = ["max", "min", "to_lower", "to_upper"];
/// The functions whose numbers are meant to be whole, and those that show that a fraction is dropped on purpose.
const WHOLE_NUMBER_TAKERS: [&str; 14] = [
    "cell_center",
    "contains",
    "floor",
    "is_zero",
    "rgb",
    "set_tile",
    "sign",
    "tile",
    "tile_tags",
    "to_clock",
    "to_float",
    "to_grouped",
    "to_int",
    "to_padded",
];

/// A call whose arguments are being checked, from left to right.
struct LibraryCall<'a, 'c> {
    name: &'c Name,
    /// The overloads that the arguments so far may fit.
    overloads: Vec<&'a ScriptFunction>,
    /// The arguments so far, the receiver first.
    values: Vec<Inferred<'a>>,
    /// The first argument, if it is something that the function can change.
    receiver: ChainEnd<'a>,
    /// The component that the argument before has named.
    component: Option<&'a Schema>,
}

fn kind_at(function: &ScriptFunction, index: usize) -> ValueKind {
    function.params.get(index).map_or(ValueKind::Any, |(_, kind)| *kind)
}

impl LibraryCall<'_, '_> {
    /// The kind of a parameter, if all overloads agree on it.
    fn kind(&self, index: usize) -> Option<ValueKind> {
        let kind = kind_at(self.overloads.first()?, index);
        self.overloads.iter().all(|function| kind_at(function, index) == kind).then_some(kind)
    }

    fn first(&self) -> &Inferred<'_> {
        self.values.first().unwrap_or(&Inferred::Unknown)
    }
}

impl<'a> Inference<'a> {
    pub(super) fn call_library(
        &mut self,
        receiver: Option<ChainEnd<'a>>,
        name: &Name,
        args: &'a [Expr],
        position: SourcePosition,
    ) -> Inferred<'a> {
        let count = args.len() + usize::from(receiver.is_some());
        let overloads: Vec<_> = self
            .library
            .named(name)
            .into_iter()
            .map(|function| &**function)
            .filter(|function| function.accepts_count(count))
            .collect();
        if overloads.is_empty() {
            self.warn_of_function(name, args.len(), receiver.is_some(), position);
            return self.call_unknown(args);
        }
        let mut call =
            LibraryCall { name, overloads, values: Vec::new(), receiver: ChainEnd::default(), component: None };
        if let Some(receiver) = receiver {
            self.take_argument(&mut call, receiver.value.clone(), position);
            call.receiver = receiver;
        }
        for arg in args {
            let value = self.infer_argument(&mut call, arg);
            self.take_argument(&mut call, value, first_position(arg));
        }
        // A call means the first overload that fits.
        let surely_fits = |function: &&ScriptFunction| {
            call.values.iter().enumerate().all(|(index, value)| value.fits(kind_at(function, index)) == Some(true))
        };
        if let Some(index) = call.overloads.iter().position(surely_fits) {
            call.overloads.truncate(index + 1);
        }
        for (index, value) in call.values.iter().enumerate() {
            self.check_argument(&call, index, value, (index + args.len()).checked_sub(count).map(|index| &args[index]));
        }
        self.note_change(&call);
        if self.check_missing_result(&call.overloads, position) { Inferred::Unknown } else { self.result(&call) }
    }

    /// Infers an argument, which its parameter may give a meaning that its form alone does not have.
    fn infer_argument(&mut self, call: &mut LibraryCall<'a, '_>, arg: &'a Expr) -> Inferred<'a> {
        let index = call.values.len();
        let before = call.values.last().and_then(Inferred::only_text).map(|(text, _)| text.clone());
        match (call.kind(index), &arg.kind) {
            (_, ExprKind::Variable { .. } | ExprKind::This) if index == 0 => {
                call.receiver = self.chain(arg, &[], false);
                call.receiver.value.clone()
            }
            (_, ExprKind::Chain { root, steps }) if index == 0 => {
                let end = self.chain(root, steps, false);
                call.receiver = ChainEnd { value: end.value.read(), ..end };
                call.receiver.value.clone()
            }
            (Some(ValueKind::Fields), _) => match call.component {
                Some(schema) => {
                    let is_own = matches!(call.first(), Inferred::Entity(FieldHolder::Own));
                    self.write_fields(schema, if is_own { FieldHolder::Own } else { FieldHolder::Other }, arg)
                }
                None => self.write_unseen(arg),
            },
            (Some(ValueKind::Components), _) => self.write_components(arg),
            (Some(kind @ (ValueKind::Data | ValueKind::StartData)), ExprKind::Map(members))
                if kind == ValueKind::StartData || before.as_deref() == Some("play") =>
            {
                for (key, value) in members {
                    let value = self.infer(value);
                    match (kind, key.name.as_str()) {
                        (ValueKind::StartData, "at") => {
                            self.refer_to_ids(before.as_deref().unwrap_or_default(), &value)
                        }
                        (ValueKind::Data, "animation") => {
                            let is_own = matches!(call.first(), Inferred::Entity(FieldHolder::Own));
                            self.refer_to_animations(&value, is_own);
                            self.check_animation(&value, FieldHolder::Other);
                        }
                        _ => {}
                    }
                }
                Inferred::Map
            }
            (Some(ValueKind::Map), ExprKind::Map(members))
                if matches!(call.name.as_str(), "tween" | "play_sequence") =>
            {
                self.motion_options(call.name, before.as_ref(), members)
            }
            (Some(ValueKind::Map), _) if matches!(call.name.as_str(), "tween" | "play_sequence") => {
                self.write_unseen(arg)
            }
            (Some(ValueKind::Any), _) if index == 2 && call.name == "tween" => {
                let goal = self.infer(arg);
                self.check_tween_operand(before.as_ref(), "to", &goal, first_position(arg));
                goal
            }
            _ if index == 1 && call.name == "talk" => {
                let knot = self.infer(arg);
                if let Some((path, (name, _))) = before.as_ref().zip(knot.only_text())
                    && let Some(refusal) = self.content.story(path).and_then(|story| story.refusal_of(path, name))
                {
                    self.warn(arg.position, || refusal);
                }
                knot
            }
            _ if index == 2 && call.name == "travel" => {
                let place = self.infer(arg);
                self.refer_to_ids(before.as_deref().unwrap_or_default(), &place);
                place
            }
            (_, ExprKind::Closure { params, body }) if index == 1 => {
                if call.name == "for_each" {
                    self.check_for_each(params, body, arg.position);
                }
                let item = call.values[0].item();
                let given = match call.name.as_str() {
                    "sort" | "sort_by" | "order" | "order_by" => {
                        if params.len() != 2 {
                            self.warn(arg.position, || {
                                "this compares two items, as in `|a, b| a.cost - b.cost`".into()
                            });
                        }
                        vec![item.clone(), item]
                    }
                    "reduce" | "reduce_rev" if params.len() >= 2 => vec![Inferred::Unknown, item],
                    name if ITEM_VISITORS.contains(&name) => vec![item],
                    _ => Vec::new(),
                };
                self.closure(params, body, &given)
            }
            _ if index == 1
                && call.name == "push"
                && call.receiver.is_stored
                && let Inferred::Field(list) = &call.receiver.value
                && let Some(item) = list.item() =>
            {
                self.write_field(&item, arg)
            }
            _ => self.infer(arg),
        }
    }

    /// Narrows the overloads to those that take `value`, and warns if there is none.
    fn take_argument(&mut self, call: &mut LibraryCall<'a, '_>, value: Inferred<'a>, position: SourcePosition) {
        let index = call.values.len();
        let may_fit = |function: &&ScriptFunction| value.fits(kind_at(function, index)) != Some(false);
        if !call.overloads.is_empty() && !call.overloads.iter().any(may_fit) {
            self.warn(position, || {
                let mut wanted: Vec<_> =
                    call.overloads.iter().map(|function| kind_at(function, index).describe()).collect();
                wanted.dedup();
                let param_of = |function: &&ScriptFunction| function.params.get(index).map(|(name, _)| *name);
                let param = param_of(&call.overloads[0])
                    .filter(|&name| call.overloads.iter().all(|other| param_of(other) == Some(name)));
                let place = param.map_or(" here".into(), |param| format!(" as its `{param}`"));
                let subject =
                    if call.name == "contains" { "`contains`, like `in`,".into() } else { format!("`{}`", call.name) };
                let found = value.describe().unwrap_or("this");
                let hint = if means_len(&value, call.name) { "; did you mean `len`?" } else { "" };
                format!("{subject} takes {}{place}, not {found}{hint}", wanted.join(" or "))
            });
            // The message of `send(this, "hit", 5)` still counts as sent.
            for (index, value) in call.values.iter().enumerate() {
                self.check_argument(call, index, value, None);
            }
        }
        call.overloads.retain(may_fit);
        call.component = None;
        if let Inferred::Text(origins) = &value {
            let names_component =
                |function: &&ScriptFunction| kind_at(function, index) == ValueKind::Named(NamedKind::Component);
            let is_certain = call.kind(index) == Some(ValueKind::Named(NamedKind::Component));
            // `remove` is also a method of maps.
            let is_likely = matches!(call.first(), Inferred::Entity(_)) && call.overloads.iter().any(names_component);
            let role = if call.name == "remove" { ReferenceRole::Use } else { ReferenceRole::Gives };
            for origin in origins.iter().filter(|_| is_certain || is_likely) {
                call.component = self.component(origin, role, is_certain).filter(|_| origins.len() == 1);
            }
        }
        call.values.push(value);
    }

    /// `arg` is `None` for the value before the dot.
    fn check_argument(&mut self, call: &LibraryCall<'a, '_>, index: usize, value: &Inferred<'a>, arg: Option<&Expr>) {
        match call.kind(index) {
            Some(ValueKind::Named(NamedKind::Table)) if let Some(arg) = arg => self.check_table_name(value, arg),
            Some(ValueKind::Named(NamedKind::Function)) if value.plain() == Inferred::Unknown => {
                self.name_function(&Inferred::any_text())
            }
            Some(ValueKind::Named(NamedKind::Function) | ValueKind::Function) => self.name_function(value),
            Some(ValueKind::Named(NamedKind::Child)) => {
                if let (Inferred::TypeValues(Some(parent)), Some((name, origin))) = (&call.values[0], value.only_text())
                {
                    let is_missing = !parent.children.contains_key(name) && !self.is_probing;
                    self.require(is_missing, "child", origin, parent.0.children.keys());
                }
            }
            Some(ValueKind::Named(kind)) => {
                self.check_name(kind, value, true);
                if let Some(arg) = arg {
                    self.check_cells(kind, value, first_position(arg));
                    self.note_named_param(arg, kind);
                }
            }
            Some(ValueKind::Names(kind)) => self.check_name(kind, &value.item(), true),
            Some(ValueKind::Color) => self.check_color(value),
            Some(ValueKind::Number) if !WHOLE_NUMBER_TAKERS.contains(&call.name.as_str()) => self.use_as_float(value),
            _ => {}
        }
        match (call.name.as_str(), index) {
            ("set_tile", 3) => self.check_tile(value),
            ("contains" | "index_of", 1) => self.compare(&call.values[0].item(), value),
            _ => {}
        }
    }

    fn check_table_name(&mut self, value: &Inferred<'a>, arg: &Expr) {
        let content = self.content;
        let unknown = [TextOrigin::unknown()];
        let origins = match value {
            Inferred::Text(origins) if !origins.is_empty() => &origins[..],
            _ => &unknown,
        };
        // Only a table that some call names is loaded. It need not be this call.
        let is_named = !table_names(self.tree, arg).is_empty();
        for origin in origins {
            let pattern = &origin.pattern;
            let mut tables = content
                .table_names()
                .filter(|name| pattern.whole().is_none() && pattern.matches(name))
                .chain(pattern.whole())
                .filter_map(|name| content.table_file(name))
                .peekable();
            let exists = tables.peek().is_some();
            if let Some(name) = pattern.whole().filter(|_| !exists) {
                let path = name.strip_prefix("data/").unwrap_or(name);
                let bare = path.strip_suffix(".csv").or(path.strip_suffix(".json")).unwrap_or(path);
                if content.table_file(bare).is_some() {
                    let text = || format!("there is no table `{name}`; did you mean `{bare}`?");
                    self.warn_of_missing(origin.position, text);
                }
                self.require(true, "table", origin, content.table_names());
            } else if !is_named && !tables.any(|file| content.is_used(file)) {
                self.warn_of_missing(first_position(arg), || {
                    "this call names no table, so none is loaded for it; write the name or its start here, as in \
                     `data(\"levels/\" + name)`"
                        .into()
                });
            } else if !exists {
                let text =
                    || format!("no table has a name that fits this text, which starts with `{}`", pattern.start());
                self.warn_of_missing(first_position(arg), text);
            }
        }
    }

    /// Notes what a call may have done to the variable that is its first argument.
    fn note_change(&mut self, call: &LibraryCall<'a, '_>) {
        let Some(slot) = call.receiver.variable else { return };
        if matches!(call.name.as_str(), "call" | "for_each") {
            return self.change_freely(&call.receiver);
        }
        let mut changing = call.overloads.iter().filter(|function| function.changes_receiver).peekable();
        if changing.peek().is_none() {
            return;
        }
        let adds_values = changing.any(|function| {
            function
                .params
                .iter()
                .skip(1)
                .any(|(_, kind)| matches!(kind, ValueKind::Any | ValueKind::Array | ValueKind::Map))
        });
        let is_array = matches!(call.receiver.value.plain(), Inferred::Array(_));
        match &call.values[..] {
            [_, item] if is_array && call.name == "push" && call.receiver.is_whole_variable => {
                self.flow_into(slot, &Inferred::array_of(item.clone()));
            }
            _ if is_array && adds_values && call.receiver.is_whole_variable => {
                self.flow_into(slot, &Inferred::array_of(Inferred::Unknown))
            }
            [first, ..] if !adds_values && call.receiver.is_whole_variable => {
                let changed =
                    if matches!(first.plain(), Inferred::Text(_)) { Inferred::any_text() } else { first.clone() };
                self.flow_into(slot, &changed);
            }
            _ if adds_values => self.change_freely(&call.receiver),
            _ => {}
        }
    }

    fn result(&mut self, call: &LibraryCall<'a, '_>) -> Inferred<'a> {
        let name = call.name.as_str();
        let Some(first) = call.overloads.first() else { return Inferred::Unknown };
        let is_array = call.values.first().is_some_and(|first| matches!(first.plain(), Inferred::Array(_)));
        let text = call.values.last().and_then(Inferred::only_text).map(|(text, _)| text);
        let is_open = call.overloads.iter().any(|other| other.returns != first.returns)
            || matches!(first.returns, ValueKind::Any | ValueKind::Array | ValueKind::Range);
        match (first.returns, call.kind(0), &call.values[..]) {
            _ if is_open && call.values.contains(&Inferred::Never) => Inferred::Never,
            // A range from this function may count in floats.
            (ValueKind::Range, ..) if call.values.iter().any(|value| value.fits(ValueKind::Int) != Some(true)) => {
                Inferred::Unknown
            }
            // Chance may pick any item, so each must suit the use.
            (.., [array, ..]) if is_array && name == "pick" => array.item().not_renamable(),
            (.., [array, ..]) if is_array && ITEM_PICKERS.contains(&name) => array.item().without_texts(),
            (.., [array, ..]) if is_array && ITEM_FILTERS.contains(&name) => array.without_texts(),
            (.., [text, ..]) if text.is_text() && matches!(name, "chars" | "to_chars") => {
                Inferred::array_of(Inferred::Char)
            }
            (.., [Inferred::Char] | [Inferred::Char, Inferred::Char]) if LETTER_KEEPERS.contains(&name) => {
                Inferred::Char
            }
            (.., [Inferred::Never]) if LETTER_KEEPERS.contains(&name) => Inferred::Never,
            (.., [value]) if LETTER_KEEPERS.contains(&name) && !value.is_text() => Inferred::Unknown,
            (.., [text, _]) if text.is_text() && name == "get" => Inferred::Char,
            (_, Some(ValueKind::Named(NamedKind::Table)), _) => {
                text.and_then(|name| self.table(name)).unwrap_or(Inferred::Unknown)
            }
            (ValueKind::TypeValues, Some(ValueKind::Named(NamedKind::Type)), _) => {
                let content = self.content;
                let found = text.and_then(|name| Some((name, content.entity_type(name)?)));
                self.read_types.extend(found.map(|(name, ty)| (name.clone(), ty.clone())));
                Inferred::TypeValues(found.map(|(_, ty)| ByAddress(&*ty.blueprint)))
            }
            (.., [Inferred::TypeValues(parent), _]) if name == "child" => {
                let child = parent.zip(text).and_then(|(parent, name)| parent.0.children.get(name));
                Inferred::TypeValues(child.map(|child| ByAddress(&**child)))
            }
            _ if let Some(shape) =
                self.result_shapes.entry(call.name.clone()).or_insert_with(|| DataShape::of_result(name)) =>
            {
                Inferred::of_shape(shape)
            }
            _ => call
                .overloads
                .iter()
                .fold(Inferred::Never, |all, function| all.join(&Inferred::of_kind(function.returns))),
        }
    }

    fn table(&mut self, name: &Name) -> Option<Inferred<'a>> {
        let file = self.content.table_file(name)?;
        let checker = self.checker.as_mut()?;
        self.read_files.insert(file.path().clone(), file.clone());
        checker.table(name, file).as_ref().map(Inferred::of_shape)
    }
}
