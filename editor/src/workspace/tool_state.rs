//! The current tool, the tile brush, and the pointer's position in the world.

use weft_engine::content::PathSegment;
use weft_engine::prelude::{Name, Vec2};

use crate::document::Model;
use crate::painting::{Brush, PaintMode};

/// What a click in the viewport does.
#[derive(Clone, Default, PartialEq)]
pub enum Tool {
    #[default]
    Select,
    /// Places instances of a type.
    Place(Name),
    Paint(PaintMode),
    /// Points a link of the selected entities at what is clicked.
    Eyedropper {
        component: Name,
        field: Name,
        path: Vec<PathSegment>,
    },
}

/// The state of the tools that outlasts a gesture.
#[derive(Default)]
pub struct ToolState {
    current: Tool,
    brush: Brush,
    pointer: Option<Vec2>,
}

impl ToolState {
    /// The current tool.
    pub fn current(&self) -> &Tool {
        &self.current
    }

    /// Changes the tool.
    pub fn set(&mut self, tool: Tool) {
        self.current = tool;
    }

    /// Whether the select tool is current.
    pub fn is_selecting(&self) -> bool {
        self.current == Tool::Select
    }

    /// Whether a tile tool is current.
    pub fn is_painting(&self) -> bool {
        matches!(self.current, Tool::Paint(_))
    }

    /// What the tile tools paint with, and the selected cells.
    pub fn brush(&self) -> &Brush {
        &self.brush
    }

    /// For changing the brush.
    pub fn brush_mut(&mut self) -> &mut Brush {
        &mut self.brush
    }

    /// The pointer's position in the world, if it was over the active viewport when the dock was last drawn.
    pub fn pointer(&self) -> Option<Vec2> {
        self.pointer
    }

    /// The window calls this once a frame, after it has drawn the dock.
    pub fn set_pointer(&mut self, pointer: Option<Vec2>) {
        self.pointer = pointer;
    }

    /// Stops placing a type that no longer exists.
    pub fn retain_existing(&mut self, model: &Model) {
        if matches!(&self.current, Tool::Place(name) if !model.types.contains_key(name)) {
            self.current = Tool::Select;
        }
    }
}
