//! Errors of edits to the tree of entities.

use weft_engine::prelude::Name;

use crate::document::model::{EditScope, EditSubject};

/// Why entities were not added, removed, copied or reparented.
#[derive(Debug, thiserror::Error)]
pub enum EntityEditError {
    #[error("`{used}` cannot be used here: `{edited}` would contain or extend itself")]
    TypeCycle { edited: Name, used: Name },
    #[error("`{0}` cannot be a child of itself")]
    ParentCycle(Name),
    #[error("`{0}` holds everything else in this tab, so it cannot be removed")]
    RemovingRoot(EditSubject),
    #[error("`{0}` holds everything else in this tab, so there can be only one")]
    DuplicatingRoot(EditSubject),
    #[error("`{child}` is written inside `{parent}`, and stays there")]
    InlineChild { child: Name, parent: Name },
    #[error("`{child}` stays where it is, because `{other}` in `{}` is written for that place", other.scope)]
    ChildWrittenElsewhere { child: EditSubject, other: EditSubject },
    #[error("The order in `{parent}` comes from the type `{origin}`. Change it there")]
    OrderInherited { parent: Name, origin: EditScope },
    #[error("The children of `{0}` are written in several places, so they cannot have this order")]
    OrderFromSeveralFiles(Name),
    #[error("`{0}` would lose its id there. Put it after the children that are written inside the layout")]
    IdWouldBeLost(Name),
    #[error("`{0}` holds everything else in this tab, so nothing can be outside it")]
    NothingAroundLayout(Name),
    #[error("The clipboard holds nothing that can be pasted here")]
    EmptyClipboard,
    #[error("Select whole entities of a world first")]
    NotWorldEntities,
}
