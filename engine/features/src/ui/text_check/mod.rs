//! Checks the project's texts before Play, in the fonts that will draw them.

mod audit;
mod search;
mod translations;

use weft_content::{Content, Diagnostic};
use weft_sim::Registry;

pub(crate) fn plugin(registry: &mut Registry) {
    registry.content_check(check);
}

fn check(content: &Content) -> Vec<Diagnostic> {
    let (mut problems, fonts) = audit::check_templates(content);
    problems.extend(translations::check(content, &fonts));
    problems
}
