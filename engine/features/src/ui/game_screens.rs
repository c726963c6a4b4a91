//! Ties a game to its title screen and its pause screen, and gives them what they show.

use weft_content::{Content, GAME_ID};
use weft_data::ecs::World;
use weft_data::schema::{Component as _, Entity, Field as _, Name, Record, WorldName};
use weft_derive::Component;
use weft_sim::{Context, LastSave, Registry, WorldChange};

use super::widgets::readable;
use crate::save_slots::PlayTime;
use crate::text::TextScope;

/// After the game's own logic, whose change of world wins over the pause screen, and before the widgets follow fields.
const PRIORITY: i64 = -180;

/// Opens the game's title screen and pause screen, and has the fields that such screens show. Put it on `game`.
#[derive(Component, Clone, PartialEq)]
#[component(name = "screens", group = "Interface", requires(PlayTime, LastSave), sync = All)]
pub(crate) struct GameScreens {
    /// What a player sees first. Play in the editor, playtests and `new_game` go straight to the first world.
    pub title_screen: WorldName,
    /// What `pause` opens over any world that is neither a menu nor transparent.
    pub pause_screen: WorldName,
    /// The game's title.
    #[field(runtime)]
    pub title: Name,
    /// What the world in play is called: its `place_name`, or else the name of its file.
    #[field(runtime)]
    pub place: Name,
    /// The slot to continue from: the last one that was used, or else any that is filled. With none it is empty.
    #[field(runtime)]
    pub latest_save: Name,
    /// Whether quitting makes sense, which it does not in a browser.
    #[field(runtime)]
    pub can_quit: bool,
    /// Whether the game has more than one language.
    #[field(runtime)]
    pub has_languages: bool,
}

/// Names its world for the player, as in the description of a saved game.
#[derive(Component, Clone)]
#[component(group = "Interface")]
pub(crate) struct PlaceName {
    /// What the place is called.
    #[field(hint = Template)]
    pub name: Name,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<LastSave>();
    registry.component::<GameScreens>().on("start", |context, entity, _| refresh(context, entity));
    registry.component::<PlaceName>();
    registry.system("screens", update).run_in_real_time().priority(PRIORITY).uses::<GameScreens>().uses::<PlaceName>();
}

/// The world that a player sees first, if that is not the game's first world.
pub fn title_screen(content: &Content) -> Option<Name> {
    // A project's own component of this name means something else.
    if content.component_file(GameScreens::NAME).is_some() {
        return None;
    }
    let screens = content.game.entities.get(GAME_ID)?.component(GameScreens::NAME)?;
    WorldName::from_value(screens.get("title_screen")?)?.0
}

/// Gives a world that never ticks the title, for an editor to show.
pub(super) fn preview(world: &mut World, content: &Content) {
    if let Some(screens) = world.find(GAME_ID).and_then(|game| world.get_mut::<GameScreens>(game)) {
        screens.title = content.game.title.clone();
    }
}

fn update(context: &mut Context<'_>) {
    let Some((entity, screens)) = context.world.iter::<&GameScreens>().next() else { return };
    let pause_screen = screens.pause_screen.0.clone();
    refresh(context, entity);
    let inputs = context.inputs;
    let is_pressed = inputs.taken_seats().any(|seat| inputs.of_seat(seat).pressed("pause"));
    let name = context.world_name();
    let is_level = || context.content().worlds.get(name).is_some_and(|world| !world.menu && !world.transparent);
    if let Some(world) = pause_screen.filter(|world| is_pressed && world != name && is_level()) {
        context.change_world(WorldChange::Push { world, data: Record::default(), by: Some(entity) });
    }
}

fn refresh(context: &mut Context<'_>, entity: Entity) {
    let Some(known) = context.world.get::<GameScreens>(entity) else { return };
    let last = context.world.get::<LastSave>(entity).map(|last| &last.slot);
    let latest = last.filter(|slot| context.save_info(slot).is_some()).or_else(|| context.saved_slots().next());
    let screens = GameScreens {
        title: context.content().game.title.clone(),
        place: present_place(context).unwrap_or_else(|| known.place.clone()),
        latest_save: latest.cloned().unwrap_or_default(),
        can_quit: context.can_quit(),
        has_languages: TextScope::of(context).languages().len() > 1,
        ..known.clone()
    };
    if screens != *known {
        context.world.insert(entity, screens);
    }
}

/// `None` in a menu or another overlay, where the place stays that of the world below.
fn present_place(context: &Context<'_>) -> Option<Name> {
    let name = context.world_name();
    context.content().worlds.get(name).filter(|world| !world.menu && !world.transparent)?;
    Some(match context.world.iter::<&PlaceName>().find(|(_, place)| !place.name.is_empty()) {
        Some((entity, place)) => Name::from(&*TextScope::of(context).fill(entity, &place.name)),
        None => readable(name.rsplit('/').next().unwrap_or_default()),
    })
}
