//! A plugin: one component, and the system that acts on it.

use weft_engine::prelude::*;

/// Circles around its parent.
#[derive(Component, Clone)]
#[component(group = "Orbits", requires(Transform))]
pub struct Orbit {
    /// How far from its parent it stays.
    #[field(default = 100.0, min = 0.0, unit = "px")]
    pub radius: f32,
    /// Clockwise.
    #[field(default = 90.0, unit = "°/s")]
    pub speed: f32,
    /// How far it has come in this lap.
    #[field(runtime)]
    pub angle: f32,
}

/// Both programs are made from this.
pub fn plugin(registry: &mut Registry) {
    registry.component::<Orbit>();
    registry.uses_message("lap");
    registry.system("orbits", circle).uses::<Transform>().uses::<Orbit>();
}

/// Each sends itself `lap` when it has come round.
fn circle(context: &mut Context<'_>) {
    context.world.each::<(&mut Transform, &mut Orbit)>(|entity, (transform, orbit)| {
        orbit.angle += orbit.speed * context.dt;
        if orbit.angle.abs() >= 360.0 {
            orbit.angle %= 360.0;
            context.messages.notify(entity, "lap");
        }
        // Unlike `f32::sin`, this gives the same bits on every system.
        transform.position = Vec2::from_angle(orbit.angle.to_radians()) * orbit.radius;
    });
}
