//! What a host needs to know of the running world: which input it reads, and the touch controls that give that.

mod face;
mod survey;
mod uses;

pub use self::face::touch_button_face;
pub use self::survey::{InputSurvey, StickPlan, WantedInput};
pub use self::uses::reads_typing;
pub use crate::controls::{StickKind, TouchButton, TouchControls, TouchPlace};
