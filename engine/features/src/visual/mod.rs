//! The components that say how an entity looks, and the systems that animate them. `render` draws sprites and texts.

pub(crate) mod animator;
pub(crate) mod camera;
pub(crate) mod camera_areas;
pub(crate) mod display;
mod element;
pub(crate) mod material;
pub(crate) mod parallax;
pub(crate) mod particles;
pub mod pose_names;
mod poses;
pub(crate) mod sprite;
pub(crate) mod text;
pub(crate) mod tweens;
mod visibility;

pub use self::camera::{Camera, seat_viewpoint, viewpoint};
pub use self::camera_areas::{CameraLimits, CameraZone};
pub use self::display::DisplaySettings;
pub use self::element::{CrossAlign, Element};
pub use self::material::{Material, MaterialTarget};
pub(crate) use self::parallax::Parallax;
pub use self::sprite::{Sprite, maybe_invisible};
pub use self::text::Text;
pub(crate) use self::tweens::Flash;
pub(crate) use self::visibility::{hides_itself, inherited_opacity};
