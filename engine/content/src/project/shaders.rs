//! Finds shaders and their parameters.

use std::sync::Arc;

use weft_data::schema::{FieldSchema, FieldType, Record, Schema};

use super::Content;
use crate::diagnostic::suggestion;
use crate::files::nfc;
use crate::shader::Shader;

impl Content {
    /// The shader at `path`. While its file has an error, this is the last good version that a reload has seen.
    pub fn shader(&self, path: &str) -> Option<&Arc<Shader>> {
        self.index.shaders.get(&*nfc(path))?.shader.as_ref()
    }

    /// Whether the project has any shader.
    pub fn has_shaders(&self) -> bool {
        !self.index.shaders.is_empty()
    }

    /// The shader that the values of a component with [shader fields](Schema::shader_fields) name.
    pub fn shader_of(&self, schema: &Schema, values: &Record) -> Option<&Arc<Shader>> {
        let [shader, _] = schema.shader_fields()?;
        self.shader(values.get(shader)?.as_text()?)
    }

    /// The parameters of all shaders. Of several with one name, the first stands for all.
    pub fn all_shader_params(&self) -> Vec<&FieldSchema> {
        let shaders = self.index.shaders.values().filter_map(|loaded| loaded.shader.as_ref());
        let mut params: Vec<_> = shaders.flat_map(|shader| &shader.params).collect();
        params.sort_by_key(|param| &param.name);
        params.dedup_by_key(|param| param.name.clone());
        params
    }

    /// If a field path leads to a shader's parameter, as `material.params.strength` does: a parameter of that name, or
    /// the complaint that no shader has one. A path does not tell which shader is meant.
    pub fn shader_param_at(&self, path: &str) -> Option<Result<FieldSchema, String>> {
        let steps: Vec<_> = path.split('.').collect();
        let is_params = |steps: &[&str]| {
            let fields = self.schemas.get(steps[0]).and_then(|schema| schema.shader_fields());
            fields.is_some_and(|[_, params]| params == steps[1])
        };
        let [name, parts @ ..] = &steps[steps.windows(3).position(is_params)? + 2..] else { return None };
        let params = self.all_shader_params();
        match (params.iter().find(|param| param.name == *name), parts) {
            (Some(param), []) => Some(Ok(FieldSchema::clone(param))),
            (Some(_), [axis @ ("x" | "y")]) => Some(Ok(FieldSchema::new(axis, FieldType::Float))),
            (Some(_), _) => Some(Err(format!("`{name}` has no part `{}`", parts.join(".")))),
            (None, _) if self.index.shaders.values().any(|loaded| loaded.error.is_some()) => None,
            (None, _) => {
                let near = suggestion(name, params.iter().map(|param| &param.name));
                Some(Err(format!("no shader has the parameter `{name}`{near}")))
            }
        }
    }
}
