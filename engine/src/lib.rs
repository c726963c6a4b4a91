//! Weft: a deterministic, data-driven 2D game engine.
//!
//! A game's own Rust code needs only the [`prelude`]:
//!
//! ```
//! use weft_engine::prelude::*;
//!
//! /// Turns without end.
//! #[derive(Component, Clone)]
//! #[component(requires(Transform))]
//! struct Spin {
//!     #[field(default = 90.0, unit = "°/s")]
//!     speed: f32,
//! }
//!
//! fn plugin(registry: &mut Registry) {
//!     registry.component::<Spin>();
//!     registry.system("spin", |context| {
//!         let dt = context.dt;
//!         context.world.each::<(&mut Transform, &Spin)>(|_, (transform, spin)| transform.rotation += spin.speed * dt);
//!     });
//! }
//!
//! let files = Files::from_iter([
//!     ("game.json", r#"{ "start": "mill" }"#),
//!     ("worlds/mill.json", r#"{ "entities": [{ "id": "wheel", "components": { "spin": { "speed": 60 } } }] }"#),
//! ]);
//! let mut game = Game::new(&Engine::new(plugin).load(&files), &Start::default())?;
//! game.step();
//! let wheel = game.world().find("wheel").unwrap();
//! assert_eq!(game.world().get::<Transform>(wheel).unwrap().rotation, 1.0);
//! # Ok::<(), StartError>(())
//! ```
//!
//! This crate is a facade. Its modules are the engine's crates, lowest layer first:
//!
//! | module | job |
//! |---|---|
//! | [`schema`], [`ecs`], [`components`], [`draw`] | Values and schemas, entities, transforms and seats, the draw list |
//! | [`motion`] | Easings, and sequences of keyframes |
//! | [`tiling`] | Tiles by rule |
//! | [`content`] | From files to resolved content, with diagnostics |
//! | [`sim`] | Plugins, the tick, saves and replays |
//! | [`features`] | The built-in components |
//! | [`script`] | Rhai scripts |
//! | [`net`] | Replication |
//! | `gpu`, `audio`, `view` | Devices, each behind the cargo feature of its name |

mod behaviours;
mod engine;
#[cfg(feature = "logging")]
pub mod logging;

pub use engine::{Engine, ToPack};
pub use weft_data::{collections, components, draw, ecs, motion, schema, template, tiling};
#[cfg(feature = "audio")]
pub use weft_devices::audio;
#[cfg(feature = "gpu")]
pub use weft_devices::gpu;
#[cfg(feature = "view")]
pub use weft_devices::view;
pub use {weft_content as content, weft_features as features, weft_net as net, weft_script as script, weft_sim as sim};

#[cfg(doctest)]
#[doc = include_str!("../../docs/plugins.md")]
struct ExamplesOfTheManual;

/// All that a game's plugin, or a program that embeds the engine, needs.
pub mod prelude {
    pub use glam::{Affine2, IVec2, UVec2, Vec2};
    pub use weft_derive::{Component, Field};

    pub use crate::components::{Seat, Transform};
    pub use crate::content::{Check, Content, Diagnostic, Files, GameSettings, InputChange, OpenError, Severity};
    pub use crate::draw::{Item, Primitive, Rect, Sound, ViewPose, Viewpoint};
    pub use crate::ecs::{ChangeReader, Changed, Commands, Mut, Query, ReadQuery, Storable, With, Without, World};
    pub use crate::features::physics::{
        Body, BodyKind, Collider, Facing, Joint, JointKind, Physics, Platformer, Shape, Topdown,
    };
    pub use crate::features::{
        AutoTiles, Camera, DrawOrder, Health, Motion, Orientation, Sprite, Stagger, Text, Tilemap,
    };
    pub use crate::schema::{
        AssetKind, Cells, Color, Component, Entity, Field, FieldSchema, FieldType, FontPath, Hint, ImagePath, List,
        Name, Record, Replication, Retention, Schema, Schemas, SequencePath, ShaderPath, SoundPath, StoryPath, Tile,
        TileRulesPath, TilesetPath, TypeName, Value, WorldName,
    };
    pub use crate::script::{AddScriptFunctions, NamedKind, ScriptError, ScriptValue, ValueKind};
    pub use crate::sim::{
        ComponentSetup, Context, Game, Input, LoadError, Message, Messages, Outbox, Persist, Phase, Program, Random,
        RayHit, Registry, RenderContext, SaveRequest, Saves, Start, StartError, SystemSetup, Traveller, WorldChange,
    };
    pub use crate::{Engine, ToPack};
}
