//! A gamepad's motors, through gilrs's force feedback.

use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks};

use crate::view::gamepads::with_gamepad;

/// A running rumble. Dropping it stops the motors.
pub struct DesktopMotor {
    _effect: Effect,
}

impl DesktopMotor {
    /// `None` if the gamepad is gone, or cannot rumble.
    pub fn start(pad: usize, strength: f32, seconds: f64) -> Option<Self> {
        let magnitude = (strength * f32::from(u16::MAX)) as u16;
        let duration = Ticks::from_ms(((seconds * 1000.0) as u32).max(1));
        let scheduling = Replay { play_for: duration, ..Replay::default() };
        let mut builder = EffectBuilder::new();
        for kind in [BaseEffectType::Strong { magnitude }, BaseEffectType::Weak { magnitude }] {
            builder.add_effect(BaseEffect { kind, scheduling, ..BaseEffect::default() });
        }
        let effect =
            with_gamepad(pad, |gilrs, id| builder.repeat(Repeat::For(duration)).gamepads(&[id]).finish(gilrs).ok())?;
        effect.play().ok()?;
        Some(Self { _effect: effect })
    }
}
