//! What a host needs to know of the running world: which input it reads, and the touch controls that give that.

mod face;
mod settings;
mod survey;
mod uses;

pub use self::face::touch_button_face;
pub(crate) use self::settings::plugin;
pub use self::settings::{StickKind, TouchButton, TouchControls, TouchPlace};
pub use self::survey::{InputSurvey, StickPlan, WantedInput};
pub use self::uses::reads_typing;
