//! Errors of edits to components, their fields and tags.

use weft_engine::prelude::Name;

use crate::document::model::EditSubject;

/// Why a component, a field or a tag was not changed.
#[derive(Debug, thiserror::Error)]
pub enum ComponentEditError {
    #[error("there is no component `{0}`")]
    Unknown(Name),
    #[error("`{component}` has no field `{field}`")]
    UnknownField { component: Name, field: Name },
    #[error("`{0}` is abstract; add a component that extends it")]
    Abstract(Name),
    #[error("`{subject}` has `{existing}`, which stands in for `{base}`")]
    SameBase { subject: EditSubject, existing: Name, base: Name },
    #[error("`{required_by}` needs `{component}`; remove that first")]
    Required { component: Name, required_by: Name },
    #[error("`{0}` has no type")]
    NoType(EditSubject),
    #[error("`{field}` points at `{target}`, which is no part of the type")]
    LinkLeavesType { field: Name, target: Name },
    #[error("a tag needs a name that does not start with `-`")]
    InvalidTag,
    #[error("Only a component of the project can have a script")]
    ScriptForBuiltIn,
    #[error("{0} exists already; rename or delete it first")]
    FileInTheWay(Name),
    #[error("That is no tile layer")]
    NotATileLayer,
}
