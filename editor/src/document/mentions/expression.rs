//! Has the script checker read a rule's expression, which it sees as a script with one handler.

use std::ops::Range;

use weft_engine::script::check::{ScriptChecker, ScriptReport};
use weft_engine::script::expression_script;

use super::mention::MentionRole;
use super::script;
use super::symbol::Symbol;
use crate::document::model::Model;

/// Calls `found` for each certain mention, with its bytes in `text`.
pub(super) fn scan(model: &Model, text: &str, mut found: impl FnMut(Symbol, MentionRole, Range<usize>)) {
    let (file, start) = expression_script(text);
    script::scan(model, &file, &mut |mention| {
        if mention.range.start >= start {
            found(mention.symbol, mention.role, mention.range.start - start..mention.range.end - start);
        }
    });
}

/// What the checker finds in an expression. One that does not parse has its error from the compiler.
pub fn check_expression(model: &Model, text: &str, checker: &mut ScriptChecker) -> ScriptReport {
    checker.check(&model.program, &expression_script(text).0).unwrap_or_default()
}
