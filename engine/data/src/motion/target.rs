//! How a track names an entity.

use crate::schema::{Name, Record, Value};

/// Whom a track acts on, as seen from the entity that plays the sequence.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum TrackTarget {
    /// That entity.
    #[default]
    This,
    /// Its parent.
    Parent,
    /// The hero of its seat.
    Hero,
    /// The camera that its seat looks through.
    Camera,
    /// The entity `game`.
    Game,
    /// Its child of this name, or a path such as `lid/lock`.
    Child(Name),
    /// The entity that its field at this path links to.
    Link(Name),
    /// The entity that its `sequencer.actors` gives this role.
    Actor(Name),
    /// The entity of its world with this id.
    Id(Name),
}

impl TrackTarget {
    /// The targets that a file writes as a word.
    pub const WORDS: [&str; 5] = ["this", "parent", "hero", "camera", "game"];

    /// The keys of the targets that a file writes as an object with a name.
    pub const KEYS: [&str; 4] = ["child", "link", "actor", "id"];

    /// The target that a file's value spells.
    pub fn from_value(written: &Value) -> Option<Self> {
        let Some(record) = written.as_record() else {
            let index = Self::WORDS.iter().position(|word| written.as_text() == Some(word))?;
            return [Self::This, Self::Parent, Self::Hero, Self::Camera, Self::Game].into_iter().nth(index);
        };
        let (key, name) = record.iter().next().filter(|_| record.len() == 1)?;
        let index = Self::KEYS.iter().position(|known| key == known)?;
        Some([Self::Child, Self::Link, Self::Actor, Self::Id][index](name.as_text()?.into()))
    }

    /// As a file writes it.
    pub fn to_value(&self) -> Value {
        let named = |key, name: &Name| Value::Record(Record::from([(key, Value::Text(name.clone()))]));
        match self {
            Self::This => "this".into(),
            Self::Parent => "parent".into(),
            Self::Hero => "hero".into(),
            Self::Camera => "camera".into(),
            Self::Game => "game".into(),
            Self::Child(name) => named("child", name),
            Self::Link(path) => named("link", path),
            Self::Actor(role) => named("actor", role),
            Self::Id(id) => named("id", id),
        }
    }
}
