//! The language that a player has chosen.

use weft_content::GAME_ID;
use weft_data::ecs::World;
use weft_data::schema::Name;
use weft_derive::Component;

/// The player's choice of language. Put it on `game`.
#[derive(Component, Clone)]
#[component(name = "language", group = "Interface", sync = All, keep = Settings)]
#[non_exhaustive]
pub struct LanguageSetting {
    /// Which file in `strings/` the texts come from. When empty, that of the game's own language.
    #[field(hint = Language)]
    pub code: Name,
}

impl LanguageSetting {
    /// The code that the entity `game` of this world holds, which may be empty or unknown.
    pub fn chosen_in(world: &World) -> &str {
        let setting = world.column::<Self>().and_then(|_| world.get::<Self>(world.find(GAME_ID)?));
        setting.map_or("", |setting| setting.code.as_str())
    }
}
