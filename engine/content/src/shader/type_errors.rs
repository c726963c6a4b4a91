//! Rewords the errors of naga's validator, which names expressions and types by their numbers.

use std::error::Error;

use naga::common::wgsl::TypeContext;
use naga::front::Typifier;
use naga::proc::{ResolveContext, TypeResolution};
use naga::valid::{CallError, ExpressionError, FunctionError, ValidationError};
use naga::{Expression, Function, Handle, Module, WithSpan};

use super::fault::{ShaderFault, with_short_types};

/// Points at the narrowest place that naga names, and gives its innermost cause.
pub(super) fn type_fault(error: &WithSpan<ValidationError>, module: &Module, source: &str) -> ShaderFault {
    let places = error.spans().filter_map(|(span, _)| span.to_range()).filter(|range| range.start < source.len());
    let offset = places.min_by_key(|range| range.len()).map_or(0, |range| range.start);
    let named = match error.as_inner() {
        ValidationError::Function { handle, source, .. } => with_types(source, module, &module.functions[*handle]),
        _ => None,
    };
    ShaderFault::new(offset, named.unwrap_or_else(|| in_plain_words(error.as_inner())))
}

/// The cause with the names of the types that do not fit, for the errors that have such.
fn with_types(error: &FunctionError, module: &Module, function: &Function) -> Option<String> {
    let name_of = |ty: &TypeResolution| with_short_types(&module.to_ctx().type_resolution_to_string(ty));
    let resolved = |expression: Handle<Expression>| {
        let mut types = Typifier::new();
        let context = ResolveContext::with_locals(module, &function.local_variables, &function.arguments);
        types.grow(expression, &function.expressions, &context).ok()?;
        Some(types[expression].clone())
    };
    let type_of = |expression: Handle<Expression>| Some(name_of(&resolved(expression)?));
    let mismatch = |value: Handle<Expression>, what: &str, needed: TypeResolution| {
        let (found, needed) = (type_of(value)?, name_of(&needed));
        Some(format!("this value has the type `{found}`, but {what} is `{needed}`{}", conversion(&found, &needed)))
    };
    match error {
        FunctionError::InvalidReturnType { expression, expected_ty } => {
            mismatch((*expression)?, "the type that the function returns", TypeResolution::Handle((*expected_ty)?))
        }
        FunctionError::InvalidStoreTypes { pointer, value } => {
            let needed = resolved(*pointer)?.inner_with(&module.types).pointer_base_type()?;
            mismatch(*value, "that of the variable", needed)
        }
        FunctionError::InvalidIfType(condition) => {
            Some(format!("a condition must be true or false, but this has the type `{}`", type_of(*condition)?))
        }
        FunctionError::InvalidCall { function: called, error } => {
            let called = &module.functions[*called];
            let name = called.name.as_deref()?;
            match error {
                CallError::ArgumentType { index, required, seen_expression } => {
                    let what = format!("that of argument {} of `{name}`", index + 1);
                    mismatch(*seen_expression, &what, TypeResolution::Handle(*required))
                }
                CallError::ArgumentCount { seen, .. } => {
                    let names = called.arguments.iter().filter_map(|argument| argument.name.as_deref());
                    let names = Vec::from_iter(names).join(", ");
                    Some(format!("`{name}({names})` takes another number of arguments than the {seen} here"))
                }
                _ => None,
            }
        }
        FunctionError::Expression {
            source: ExpressionError::InvalidBinaryOperandTypes { lhs_expr, rhs_expr, .. },
            ..
        } => {
            let (left, right) = (type_of(*lhs_expr)?, type_of(*rhs_expr)?);
            let is_whole = |ty: &str| matches!(ty, "i32" | "u32");
            let advice = match (is_whole(&left), is_whole(&right)) {
                (true, true) => "; convert one with `i32(…)` or `u32(…)`",
                (false, false) => "",
                _ => "; convert the whole number with `f32(…)`",
            };
            Some(format!("this operator does not work on `{left}` and `{right}`{advice}"))
        }
        FunctionError::Expression { handle, .. } => {
            let types_of = |values: &[Handle<Expression>]| {
                Some(values.iter().map(|value| type_of(*value)).collect::<Option<Vec<_>>>()?.join("`, `"))
            };
            match &function.expressions[*handle] {
                Expression::Compose { ty, components } if components.len() <= 4 => {
                    let whole = name_of(&TypeResolution::Handle(*ty));
                    Some(format!("these parts do not make a `{whole}`: `{}`", types_of(components)?))
                }
                Expression::Select { condition, accept, reject } => {
                    let found = types_of(&[*reject, *accept, *condition])?;
                    Some(format!("`select` takes two values of one type and then a condition, but has `{found}`"))
                }
                _ => None,
            }
        }
        _ => None,
    }
}

/// How to get from one type to the other, where there is a usual way.
fn conversion(found: &str, needed: &str) -> String {
    match (found, needed) {
        ("vec3f", "vec4f") => "; add the opacity, as in `vec4f(…, 1.0)`".into(),
        ("vec4f", "vec3f") => "; take `.rgb` of it".into(),
        ("f32" | "i32" | "u32" | "bool", "f32" | "i32" | "u32") | ("f32", "vec2f" | "vec3f" | "vec4f") => {
            format!("; convert it with `{needed}(…)`")
        }
        _ => String::new(),
    }
}

fn in_plain_words(mut cause: &dyn Error) -> String {
    const REWORDINGS: [(&str, &str); 5] = [
        ("The `return` expression None", "this function can end without a `return` of its value"),
        ("The `return` expression", "this function has no `->` with a type, so it can return no value"),
        ("Composing ", "these parts do not make a value of this type"),
        ("Uses operations forbidden", "this shader uses an operation that is only for compute shaders"),
        ("Using `", "this type is not available in a material"),
    ];
    while let Some(inner) = cause.source() {
        cause = inner;
    }
    let cause = cause.to_string();
    let reworded = REWORDINGS.iter().find(|(start, _)| cause.starts_with(start));
    reworded.map_or(cause, |(_, text)| (*text).to_owned())
}
