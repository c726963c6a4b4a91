//! The signature of the call that is being typed.

use std::ops::Range;

use super::analysis::{CallTokens, Referent, ScriptAnalysis};
use super::context::ScriptContext;
use crate::document::lex;

/// The function whose arguments the cursor is in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SignatureHelp {
    pub label: String,
    /// The bytes of `label` that name the parameter at the cursor.
    pub active: Option<Range<usize>>,
    /// The function's help.
    pub text: String,
}

impl ScriptContext<'_> {
    /// The signature of the innermost call around `offset`. The body of a closure is in no call.
    pub fn signature(&self, offset: usize) -> Option<SignatureHelp> {
        if self.is_shader() || self.is_story() {
            return None;
        }
        let analysis = ScriptAnalysis::new(*self);
        let code = &analysis.code;
        if code.is_in_comment(offset) {
            return None;
        }
        let last = code.count_before(offset).checked_sub(1)?;
        let brackets = std::iter::successors(code.enclosing(last), |open| code.enclosing(open.checked_sub(1)?));
        let call = brackets.take_while(|open| code.text(*open) != "{").find_map(|open| code.call(open))?;
        signature_of(&analysis, call, code.commas_until(call.open, last))
    }
}

/// The signature of a call in which the cursor is at the argument `position`.
fn signature_of(analysis: &ScriptAnalysis<'_>, call: CallTokens, position: usize) -> Option<SignatureHelp> {
    match analysis.resolve_word(call.name)? {
        Referent::Declared(function, ..) => {
            let label = format!("{}({})", function.name, function.params.join(", "));
            let active = parameter_range(&label, &function.params, 1, position);
            Some(SignatureHelp { label, active, text: function.comment() })
        }
        Referent::Library(overloads) => {
            let position = position + usize::from(call.receiver.is_some());
            let arguments = analysis.arguments(call);
            let count = arguments.len().max(position + 1);
            let fitting = overloads.iter().filter(|function| function.params.len() >= count || function.is_variadic);
            let function = fitting
                .min_by_key(|function| !analysis.fits(function, &arguments))
                .or_else(|| overloads.iter().max_by_key(|function| function.params.len()))?;
            let label = function.signature();
            let names: Vec<_> = function.params.iter().map(|(name, _)| *name).collect();
            let position = if function.is_variadic { position.min(names.len().saturating_sub(1)) } else { position };
            let active = parameter_range(&label, &names, usize::from(!function.is_method), position);
            Some(SignatureHelp { label, active, text: function.help.into() })
        }
        _ => None,
    }
}

/// Where `label` names the parameter at `position`. The first `skipped` lexemes hold no parameter.
fn parameter_range(label: &str, names: &[&str], skipped: usize, position: usize) -> Option<Range<usize>> {
    let lexemes = lex(label);
    // A method's name, which follows a dot, may be that of its parameter too.
    let is_method_name = |start: usize| label[..start].ends_with('.') && label[start..].contains('(');
    let mut words = lexemes.iter().skip(skipped).filter(|word| !is_method_name(word.start));
    let found = names.get(..=position)?.iter().map(|name| words.find(|word| word.text == *name));
    found.fold(None, |_, word| word).map(|word| word.range())
}
