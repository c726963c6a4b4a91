//! What the check of one script finds: warnings, and the names that the script uses.

use std::ops::Range;
use std::sync::Arc;

use weft_content::{Content, Diagnostic, EntityType, ProjectFile};
use weft_data::schema::Name;

use crate::syntax::SourcePosition;

/// The result of checking one script.
#[derive(Debug, Default)]
pub struct ScriptReport {
    /// In the order of the text.
    pub warnings: Vec<Diagnostic>,
    /// In the order of the text. The literal of a constant is listed once for each of its meanings.
    pub references: Vec<ScriptReference>,
    /// The messages that the script sends under names that it works out.
    pub computed_messages: Vec<NamePattern>,
    /// The tags that the script gives under names that it works out.
    pub computed_tags: Vec<NamePattern>,
    /// The keys that the script translates under names that it works out.
    pub computed_keys: Vec<NamePattern>,
    /// The other scripts, the tables and the sheets that the check has read.
    pub(super) read_files: Vec<Arc<ProjectFile>>,
    pub(super) read_types: Vec<(Name, Arc<EntityType>)>,
}

impl ScriptReport {
    /// Whether the other files that the check has read are unchanged in `content`. The report also depends on the
    /// schemas and on which names exist, which are the same for all scripts, so the caller compares those.
    pub fn has_same_inputs(&self, content: &Content) -> bool {
        let is_same_file =
            |old| content.files().get(ProjectFile::path(old)).is_some_and(|new| std::ptr::eq(old, &**new));
        self.read_files.iter().all(|old| is_same_file(old))
            && self
                .read_types
                .iter()
                .all(|(name, old)| content.entity_type(name).is_some_and(|new| Arc::ptr_eq(old, new)))
    }
}

/// A place where a script names something.
#[derive(Clone, Debug)]
pub struct ScriptReference {
    /// What is named. It need not exist.
    pub name: ScriptName,
    /// What the script does with it.
    pub role: ReferenceRole,
    /// Where the name is written.
    pub position: SourcePosition,
    /// The name's bytes in the source, if a rename may write over them.
    pub range: Option<Range<usize>>,
    /// Whether the script is sound even if the project has no such thing, so that no warning is due.
    pub is_optional: bool,
}

/// Something that a script names. Former names are resolved to current names.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ScriptName {
    /// An entity type.
    Type(Name),
    /// A world.
    World(Name),
    /// The path of an asset.
    Asset(Name),
    /// A component.
    Component(Name),
    /// A component, its field, and any members of records below that.
    Field(Vec<Name>),
    /// The path of an enum or a variant, as for a field, and one of its values.
    Case(Vec<Name>, Name),
    /// A tag.
    Tag(Name),
    /// A message.
    Message(Name),
    /// An input action.
    Action(Name),
    /// A bus of sounds.
    Bus(Name),
    /// A key of a translation.
    Key(Name),
    /// A world, which is empty if the script does not say which it means, and the id of an entity there.
    Id(Name, Name),
    /// An animation, and whether it is one of the handler's own entity.
    Animation(Name, bool),
    /// An animation that some sheet has, and that the handler's own entity shows.
    OwnAnimation(Name),
}

/// What a script does with a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ReferenceRole {
    /// Anything not listed below.
    Use,
    /// Sends the message.
    Sends,
    /// Defines the message's handler.
    Handles,
    /// Calls the message's handler as a function.
    CallsHandler,
    /// Gives the tag or the component to an entity.
    Gives,
    /// Looks for the tag.
    Seeks,
}

/// A text of which only some parts are known, such as `"open_" + door`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NamePattern(Name);

impl NamePattern {
    /// Stands for an unknown part. No source text holds this character.
    const GAP: char = '\0';
    /// No name is longer, and the bound keeps a text that doubles on each line small.
    const MAX_BYTES: usize = 1024;

    pub(super) fn exactly(text: &Name) -> Self {
        Self(text.clone())
    }

    pub(super) fn any() -> Self {
        Self(Name::new_static("\0"))
    }

    pub(super) fn followed_by(&self, other: &Self) -> Self {
        if self.0.len() + other.0.len() > Self::MAX_BYTES {
            return Self::any();
        }
        Self([self.0.as_str(), other.0.as_str()].concat().into())
    }

    /// The text, if all of it is known.
    pub(super) fn whole(&self) -> Option<&Name> {
        (!self.0.contains(Self::GAP)).then_some(&self.0)
    }

    /// What is known of the text's start.
    pub(super) fn start(&self) -> &str {
        self.0.split(Self::GAP).next().unwrap_or_default()
    }

    /// Whether no part is known.
    pub fn is_unknown(&self) -> bool {
        !self.0.is_empty() && self.0.chars().all(|letter| letter == Self::GAP)
    }

    /// Whether the text may be `name`.
    pub fn matches(&self, name: &str) -> bool {
        let mut parts = self.0.split(Self::GAP);
        let Some(rest) = name.strip_prefix(parts.next().unwrap_or_default()) else { return false };
        let Some(end) = parts.next_back() else { return rest.is_empty() };
        rest.strip_suffix(end)
            .and_then(|rest| parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1)))
            .is_some()
    }
}
