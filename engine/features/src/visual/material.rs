//! A designer's own shader on an entity or on the view.

use weft_content::{Content, Diagnostic, Shader};
use weft_data::draw::BoundMaterial;
use weft_data::ecs::{Changed, Mut};
use weft_data::motion::TrackKeys;
use weft_data::schema::{Component as _, Entity, FieldSchema, FieldType, Record, ShaderPath, Value, suggestion};
use weft_derive::{Component, Field};
use weft_sim::{Context, Registry};

/// Draws the entity and its children, or the whole view, through a shader of your own.
#[derive(Component, Clone)]
#[component(group = "Looks", sync = All)]
pub struct Material {
    /// A file of WGSL that gives each pixel its colour.
    pub shader: ShaderPath,
    /// Values for the shader's parameters.
    #[field(default = Value::Record(Record::default()), hint = ShaderParams)]
    pub params: Value,
    /// What the shader draws: the entity with its children, or the whole view.
    pub on: MaterialTarget,
    /// When off, all is drawn as with no material.
    #[field(default = true)]
    pub enabled: bool,
}

/// What a material's shader draws.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq)]
pub enum MaterialTarget {
    /// The entity and its children.
    Entity,
    /// The whole view.
    View,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Material>();
    registry.system("material", fit_params).priority(-250).uses::<Material>();
    registry.content_check(check_tracks);
}

/// Warns of each track of a sequence whose parameter no shader has.
fn check_tracks(content: &Content) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for (path, sequence) in content.sequences() {
        let Some(file) = content.asset(path) else { continue };
        for (index, track) in sequence.tracks.iter().enumerate() {
            if let TrackKeys::Field(keys) = &track.keys
                && let Some(Err(text)) = content.shader_param_at(&keys.path)
            {
                let path = vec!["tracks".into(), index.into(), "field".into()];
                warnings.extend(file.locate([Diagnostic { path, ..Diagnostic::warning(file.path(), text) }]));
            }
        }
    }
    warnings
}

impl Material {
    /// The shader with the values of its parameters, or `None` if the material is off or has no good shader.
    pub fn bound(&self, content: &Content) -> Option<BoundMaterial> {
        let shader = self.compiled(content).filter(|_| self.enabled)?;
        let mut bound = BoundMaterial { shader: shader.code.clone(), values: Vec::new(), images: Vec::new() };
        for param in &shader.params {
            let value = self.params.get(&param.name).and_then(|value| param.convert(value));
            let value = value.as_ref().unwrap_or(&param.default);
            if matches!(param.ty, FieldType::Asset(_)) {
                bound
                    .images
                    .push(value.as_text().and_then(|path| content.sheet(path)).map(|sheet| sheet.image.clone()));
                continue;
            }
            bound.values.push(match value {
                Value::Bool(is_on) => [f32::from(*is_on), 0.0, 0.0, 0.0],
                Value::Vec2(vector) => [vector.x, vector.y, 0.0, 0.0],
                Value::Color(color) => color.0.map(|channel| f32::from(channel) / 255.0),
                number => [number.as_number().unwrap_or_default() as f32, 0.0, 0.0, 0.0],
            });
        }
        Some(bound)
    }

    fn compiled<'a>(&self, content: &'a Content) -> Option<&'a Shader> {
        content.shader(self.shader.0.as_ref()?).map(AsRef::as_ref)
    }

    /// What is wrong with the values that play has written. A value for another shader is left from a change of shader.
    fn fault(&self, shader: &Shader, content: &Content) -> Option<String> {
        self.params.as_record()?.iter().find_map(|(name, value)| match FieldSchema::find(&shader.params, name) {
            Some((_, param)) => param.fit(value).err().map(|cause| format!("`material.params.{name}` {cause}")),
            None if content.all_shader_params().iter().any(|param| param.name == *name) => None,
            None => {
                let near = suggestion(name, shader.params.iter().map(|param| &param.name));
                Some(format!("its shader has no parameter `{name}`{near}"))
            }
        })
    }
}

/// No schema says what `params` holds, so play can write anything there, and can change the shader. This gives each
/// changed material exactly its shader's parameters again, with their types and ranges.
fn fit_params(context: &mut Context<'_>) {
    let content = context.content();
    let mut faults: Vec<(Entity, String)> = Vec::new();
    context.world.each::<(Mut<Material>, Changed<Material>)>(|entity, (mut material, ())| {
        let Some(shader) = material.compiled(content) else {
            let missing = material.shader.0.as_ref().filter(|path| content.asset_error(path).is_none());
            return faults.extend(missing.map(|path| (entity, format!("there is no shader `{path}`"))));
        };
        let fitted = Value::Record(shader.fitted(material.params.as_record().unwrap_or(&Record::default())));
        if fitted != material.params {
            faults.extend(material.fault(shader, content).map(|fault| (entity, fault)));
            material.params = fitted;
        }
    });
    for (entity, fault) in faults {
        context.report_in_component(entity, Material::NAME, &["params".into()], (), || fault);
    }
}
