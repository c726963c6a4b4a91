//! Creates a shader.

use weft_engine::content::ProjectFile;
use weft_engine::prelude::*;

use crate::document::edits::draft::Draft;
use crate::document::error::Edited;
use crate::document::mentions::SymbolKind;
use crate::document::model::Model;

const STARTER: &str = "\
// A shader, in WGSL. `fragment` runs for each pixel, and returns its colour:
// red, green, blue and opacity, from 0 to 1.
//
//   surface.color      the colour that the pixel has with no material
//   surface.tint       the entity's own colour
//   surface.uv         where the pixel is in the picture, from 0 to 1
//   surface.size       the picture's size, in its own pixels
//   surface.position   where the pixel is in the world
//   surface.screen     where the pixel is in the view, from 0 to 1
//   surface.time       the seconds of play
//   picture(uv)        the picture's colour at another place
//   sample(image, uv)  the colour of a parameter of the type Image
//
// Each `var<private>` with a starting value is a parameter in the inspector.
// Its comment is its help.

/// The colour of the shine.
var<private> shine: vec3f = vec3f(1.0, 0.8, 0.2);

/// How much of the shine shows.
/// Range: 0 to 1
var<private> strength: f32 = 0.6;

/// How fast the bands move.
var<private> speed: f32 = 3.0;

fn fragment(surface: Surface) -> vec4f {
    let band = 0.5 + 0.5 * sin((surface.uv.x + surface.uv.y) * 8.0 - surface.time * speed);
    let color = mix(surface.color.rgb, shine, band * strength);
    return vec4f(color, surface.color.a);
}
";

impl Model {
    /// The path of a new shader, if `name` is valid and free.
    pub fn new_shader_path(&self, name: &str) -> Edited<Name> {
        let name = name.trim_start_matches("assets/").trim_end_matches(".wgsl");
        // An empty name is refused as such.
        let path = if name.is_empty() { String::new() } else { format!("assets/{name}.wgsl") };
        self.check_new_name(&SymbolKind::Asset.named(&path))?;
        Ok(path.into())
    }
}

impl Draft {
    /// Creates a shader that shows how to write one, and returns its path.
    pub fn create_shader(&mut self, name: &str) -> Edited<Name> {
        let path = self.model.new_shader_path(name)?;
        self.put(&path, Some(ProjectFile::new(&path, STARTER)));
        Ok(path)
    }
}
