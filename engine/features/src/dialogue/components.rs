//! What a designer says about talks: who speaks, how the box behaves, and which part of his own box shows what.

use weft_content::GAME_ID;
use weft_data::ecs::World;
use weft_data::schema::{Color, Entity, ImagePath, Name, SoundPath, TypeName};
use weft_derive::{Component, Field};

/// Gives those who speak in talks a portrait, a colour and a sound. Put it on `game`, or on whoever talks.
#[derive(Component, Clone)]
#[component(name = "speakers", group = "Interface")]
pub(super) struct SpeakerList {
    /// One for each speaker, and one more for each of his moods.
    pub list: Vec<SpeakerLook>,
}

#[derive(Field, Clone)]
pub(super) struct SpeakerLook {
    /// As it is written before a line: Mara for "Mara: Hello".
    pub name: Name,
    /// As it is written in brackets: angry for "Mara (angry): Go". With none, it is for all other lines.
    pub mood: Name,
    /// The picture beside the line.
    pub portrait: ImagePath,
    /// Which frame of that it shows.
    #[field(min = 0.0)]
    pub frame: i64,
    /// The colour of the name. If it is clear, the theme's accent.
    #[field(default = Color::CLEAR)]
    pub color: Color,
    /// Plays as each page begins.
    pub sound: SoundPath,
}

/// Says how talks are shown. On `game` it is for all, and on whoever talks for his own.
#[derive(Component, Clone)]
#[component(group = "Interface")]
pub(super) struct TalkStyle {
    /// What the game does while the player reads.
    pub meanwhile: TalkBackdrop,
    /// How fast a page types itself out. At 0 it is there at once.
    #[field(default = 50.0, min = 0.0, max = 1e4, unit = "letters/s")]
    pub typing_speed: f32,
    /// The most lines on a page.
    #[field(default = 3, min = 1.0, max = 100.0)]
    pub lines: i64,
    /// Where the ready-made box is.
    pub side: TalkSide,
    /// Enlarges the ready-made box, as suits pixel art.
    #[field(default = 1.0, min = 0.25, max = 16.0)]
    pub scale: f32,
    /// Plays as each page begins, unless its speaker has a sound.
    pub sound: SoundPath,
    /// A type to show in place of the ready-made box. Its parts have a `talk_part`.
    pub box_type: TypeName,
    /// The actions that finish the typing and turn the page.
    #[field(default = ["accept", "jump", "click"].map(Name::from).to_vec(), hint = Action, advanced)]
    pub actions: Vec<Name>,
}

#[derive(Field, Clone, Copy, PartialEq, Eq)]
pub(super) enum TalkBackdrop {
    /// Game time stands still.
    Pauses,
    /// The world goes on, and the heroes take no input and no damage.
    GoesOn,
}

#[derive(Field, Clone, Copy, PartialEq, Eq)]
pub(super) enum TalkSide {
    Bottom,
    Top,
}

/// Makes an entity in a box of your own show one part of a talk. `talk_style` names the box.
#[derive(Component, Clone)]
#[component(group = "Interface")]
pub(super) struct TalkPart {
    /// What it shows.
    pub role: TalkRole,
    /// For the choices, a type with a `button` that shows one. With none, the theme's buttons.
    pub choice_type: TypeName,
}

#[derive(Field, Clone, Copy, PartialEq, Eq)]
pub(super) enum TalkRole {
    /// Its `text` is the page.
    Line,
    /// Its `text` is the speaker's name.
    Name,
    /// Its `sprite` is the speaker's portrait.
    Portrait,
    /// It has a button for each choice as a child.
    Choices,
    /// It shows when a press would go on.
    More,
}

impl TalkStyle {
    /// The style at or above `owner`, or else that of `game`.
    pub fn of(world: &World, owner: Option<Entity>) -> Self {
        let mut holders = owner.into_iter().flat_map(|owner| world.lineage(owner)).chain(world.find(GAME_ID));
        holders.find_map(|holder| world.get::<Self>(holder)).cloned().unwrap_or_default()
    }
}

impl SpeakerLook {
    /// The look of one of `names` in a mood. What the mood leaves unset is as it is with no mood.
    pub fn of(world: &World, owner: Option<Entity>, names: &[Name], mood: &str) -> Self {
        let own = owner.and_then(|owner| world.get::<SpeakerList>(owner));
        let find = |mood: &str| {
            let mut all =
                own.into_iter().chain(world.iter::<&SpeakerList>().map(|(_, all)| all)).flat_map(|all| &all.list);
            let is_same = |one: &str, other: &str| one.trim().to_lowercase() == other.to_lowercase();
            all.find(|look| names.iter().any(|name| is_same(&look.name, name)) && is_same(&look.mood, mood)).cloned()
        };
        match (find(""), find(mood)) {
            (Some(usual), Some(moody)) => Self {
                portrait: ImagePath(moody.portrait.0.clone().or(usual.portrait.0)),
                sound: SoundPath(moody.sound.0.clone().or(usual.sound.0)),
                color: if moody.color == Color::CLEAR { usual.color } else { moody.color },
                ..moody
            },
            (usual, moody) => moody.or(usual).unwrap_or_default(),
        }
    }
}
