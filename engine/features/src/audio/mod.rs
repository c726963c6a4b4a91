//! Music, loops, buses and the player's settings are components, from which each frame works out what is heard. So they
//! follow reloads, rewinds, loads and the stack of worlds by themselves.

mod buses;
mod loops;
mod music;
mod settings;

use weft_content::GAME_ID;
use weft_data::draw::SoundListener;
use weft_data::schema::Entity;
use weft_sim::{Registry, RenderContext};

use buses::SoundBus;
use loops::SoundLoop;
use music::Music;
use settings::{Vibration, Volume};

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Music>();
    registry.component::<Volume>();
    registry.component::<SoundLoop>();
    registry.component::<SoundBus>().check(buses::check);
    registry.component::<Vibration>();
    registry
        .render_system("sound", update_soundscape)
        .uses::<Music>()
        .uses::<Volume>()
        .uses::<SoundLoop>()
        .uses::<SoundBus>()
        .uses::<Vibration>();
}

fn update_soundscape(context: &mut RenderContext<'_>) {
    let (world, is_paused) = (context.world, !std::ptr::eq(context.world, context.top_world));
    // Each world has a copy of `game` and its children, and only the top world's counts.
    let is_stale = |entity: Entity| is_paused && world.lineage(entity).last() == world.find(GAME_ID);
    let listener =
        SoundListener { world: context.world_name().clone(), viewpoint: context.view_pose(), view: context.view() };
    music::hear(context);
    settings::hear(context);
    buses::hear(context, is_stale);
    loops::hear(context, &listener, is_paused, is_stale);
    context.soundscape.listeners.push(listener);
}
