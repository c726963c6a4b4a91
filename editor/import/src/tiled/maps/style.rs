//! The tint, visibility and parallax that a group or a layer passes on to its children.

use serde_json::Value as Json;

use crate::common::color::ImportColor;
use crate::common::math::Point;
use crate::tiled::source::{TiledAttributes, as_color};

/// The accumulated style. In Weft a child inherits no tint and no parallax, so each entity gets the product.
#[derive(Clone, Copy)]
pub(super) struct LayerStyle {
    pub color: ImportColor,
    is_visible: bool,
    pub parallax: Point,
}

impl LayerStyle {
    pub const ROOT: Self = Self { color: ImportColor::WHITE, is_visible: true, parallax: [1.0; 2] };

    /// The style of the layer or object `source`, whose parent has this style.
    pub fn child(self, source: &Json) -> Self {
        let tint = as_color(&source["tintcolor"]).unwrap_or(ImportColor::WHITE);
        let opacity = source.float_or("opacity", 1.0).clamp(0.0, 1.0);
        let factor = |axis: usize, key| (self.parallax[axis] * source.float_or(key, 1.0)).clamp(-100.0, 100.0);
        Self {
            color: self.color.multiply(tint.with_alpha(tint.alpha() * opacity)),
            is_visible: self.is_visible && source.flag("visible", true),
            parallax: [factor(0, "parallaxx"), factor(1, "parallaxy")],
        }
    }

    /// Adds the fields that `tilemap`, `sprite` and `text` share.
    pub fn apply(self, mut component: Json, draw_layer: usize) -> Json {
        if self.color != ImportColor::WHITE {
            component["color"] = self.color.to_json();
        }
        component["layer"] = draw_layer.into();
        if !self.is_visible {
            component["visible"] = false.into();
        }
        component
    }
}
