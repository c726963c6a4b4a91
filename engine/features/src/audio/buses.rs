//! The volume and the effects of a group of sounds.

use weft_content::Check;
use weft_data::draw::{BusDuck, BusMix};
use weft_data::schema::{Entity, Name};
use weft_derive::Component;
use weft_sim::RenderContext;

/// Gives a group of sounds a volume, reverb, filters and ducking, for as long as the entity's world is shown. Several
/// for one bus add up.
#[derive(Component, Clone)]
#[component(group = "Sound", sync = All)]
pub struct SoundBus {
    /// `effects`, `music`, `master` for all sound, or a new name that cues and loops can then play on.
    #[field(default = Name::new_static(BusMix::EFFECTS), hint = BusName)]
    pub name: Name,
    /// When off, it leaves the bus as it is.
    #[field(default = true)]
    pub enabled: bool,
    /// How loud the bus is.
    #[field(default = 1.0, min = 0.0, max = 4.0)]
    pub volume: f32,
    /// How much the sounds echo: 0.2 for a room, and 0.6 for a cave.
    #[field(min = 0.0, max = 1.0)]
    pub reverb: f32,
    /// How long the echo lasts.
    #[field(default = 1.5, min = 0.1, max = 20.0, unit = "s")]
    pub reverb_seconds: f32,
    /// Cuts what is higher. 600 is muffled, as under water, and 20000 cuts nothing.
    #[field(default = BusMix::MAX_HERTZ, min = 20.0, max = 20000.0, unit = "Hz")]
    pub low_pass: f32,
    /// Cuts what is lower. 1000 is thin, as from a radio, and 0 cuts nothing.
    #[field(min = 0.0, max = 20000.0, unit = "Hz")]
    pub high_pass: f32,
    /// This bus dips while that one sounds, as music does under speech.
    #[field(hint = Bus)]
    pub ducked_by: Name,
    /// How loud this bus is while it dips.
    #[field(default = 0.3, min = 0.0, max = 1.0)]
    pub ducked_volume: f32,
    /// How long it takes to come back from a dip.
    #[field(default = 0.5, min = 0.01, max = 20.0, unit = "s", advanced)]
    pub ducked_seconds: f32,
}

impl SoundBus {
    /// The master bus holds the sound of every other, so a bus would duck itself through it.
    fn ducks_itself(&self) -> bool {
        self.ducked_by == self.name || self.ducked_by == BusMix::MASTER
    }
}

pub(super) fn check(bus: &SoundBus, check: &mut Check<'_>) {
    if bus.name.is_empty() {
        check.warning("name", "this does nothing until it names a bus, such as `effects`");
    } else if bus.ducks_itself() {
        let text = format!("`{}` cannot dip under `{}`, which holds its own sound", bus.name, bus.ducked_by);
        check.warning("ducked_by", text);
    }
}

pub(super) fn hear(context: &mut RenderContext<'_>, is_stale: impl Fn(Entity) -> bool) {
    for (entity, bus) in context.world.iter::<&SoundBus>() {
        if !bus.enabled || is_stale(entity) {
            continue;
        }
        let SoundBus { volume, reverb, reverb_seconds, low_pass, high_pass, .. } = *bus;
        let mut mix = BusMix { volume, reverb, reverb_seconds, low_pass, high_pass, ducks: Vec::new() };
        if !bus.ducked_by.is_empty() && !bus.ducks_itself() {
            mix.ducks.push(BusDuck {
                by: bus.ducked_by.clone(),
                volume: bus.ducked_volume,
                seconds: bus.ducked_seconds,
            });
        }
        context.soundscape.buses.entry(bus.name.clone()).or_default().combine(mix);
    }
}
