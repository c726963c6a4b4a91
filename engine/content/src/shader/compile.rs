//! The steps from a `.wgsl` file to a [`Shader`].

use std::sync::Arc;

use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Module, Scalar, TypeInner, VectorSize};
use weft_data::draw::ShaderCode;
use weft_data::schema::{FieldSchema, Record};

use super::fault::ShaderFault;
use super::params::params_of;
use super::parse_errors::parse_fault;
use super::portability::check_portability;
use super::rewrite::material_code;
use super::tokens::{check_tokens, tokens_of};
use super::type_errors::type_fault;
use crate::diagnostic::{Diagnostic, suggestion};
use crate::files::{ProjectFile, unreadable_cause};

const MAX_SHADER_BYTES: usize = 256 << 10;
const SIGNATURE: &str = "`fn fragment(surface: Surface) -> vec4f`";
/// Stands in for what the renderer provides.
const STUBS: &str = "
struct Surface { uv: vec2f, size: vec2f, position: vec2f, screen: vec2f, color: vec4f, tint: vec4f, time: f32 }
struct Image { slot: u32 }
fn picture(uv: vec2f) -> vec4f { return vec4f(uv, uv); }
fn sample(image: Image, uv: vec2f) -> vec4f { return vec4f(uv, uv); }
fn weft_value(index: u32) -> vec4f { return vec4f(); }
";
/// Only an entry point makes naga check that each operation suits a fragment shader.
const ENTRY_POINT: &str = "@fragment fn weft_main() -> @location(0) vec4f { return weft_material(Surface()); }";

/// A `.wgsl` file that has passed the checks.
#[derive(Debug)]
pub struct Shader {
    /// What the renderer compiles.
    pub code: Arc<ShaderCode>,
    /// The parameters. The code reads the images by their order among the images, and the others likewise.
    pub params: Vec<FieldSchema>,
}

impl Shader {
    /// Checks a file. The error has the line and the column of the first fault.
    pub fn compile(file: &ProjectFile) -> Result<Self, Diagnostic> {
        let source = file.text()?;
        compile(source).map_err(|fault| {
            let position = fault.position(source);
            let text = if source.is_empty() { fault.text } else { unreadable_cause(source.as_bytes(), fault.text) };
            Diagnostic::error(file.path(), text).at(position)
        })
    }

    /// A value for each parameter: that of `values` if it can be converted, or else the default.
    pub fn fitted(&self, values: &Record) -> Record {
        let value = |param: &FieldSchema| values.get(&param.name).and_then(|value| param.convert(value));
        self.params.iter().map(|param| (param.name.clone(), value(param).unwrap_or(param.default.clone()))).collect()
    }
}

fn compile(source: &str) -> Result<Shader, ShaderFault> {
    if source.len() > MAX_SHADER_BYTES {
        return Err(ShaderFault::new(0, format!("a shader has at most {} KB", MAX_SHADER_BYTES >> 10)));
    }
    let tokens = tokens_of(source)?;
    check_tokens(&tokens)?;
    let module = validated(source, "")?;
    check_signature(&module)?;
    let params = params_of(&module, source)?;
    check_portability(&module)?;

    // The renderer must get no code that fails, so the final text is validated too.
    let code = material_code(source, &tokens, &params);
    validated(&code, ENTRY_POINT).map_err(|fault| {
        let (line, _) = fault.position(&code);
        ShaderFault::new(source.split_inclusive('\n').take(line - 1).map(str::len).sum(), fault.text)
    })?;
    Ok(Shader { code: Arc::new(ShaderCode(code)), params: params.into_iter().map(|param| param.field).collect() })
}

fn validated(source: &str, entry_point: &str) -> Result<Module, ShaderFault> {
    let module = naga::front::wgsl::parse_str(&format!("{source}{STUBS}{entry_point}"))
        .map_err(|error| parse_fault(&error, source))?;
    Validator::new(ValidationFlags::all(), Capabilities::empty())
        .validate(&module)
        .map_err(|error| type_fault(&error, &module, source))?;
    Ok(module)
}

/// Points at a function whose name is nearly right, if there is one.
fn missing_fragment(module: &Module) -> ShaderFault {
    let misspelt = module.functions.iter().find_map(|(handle, function)| {
        let near = suggestion(function.name.as_deref()?, ["fragment"]);
        (!near.is_empty()).then(|| (module.functions.get_span(handle), near))
    });
    let (span, near) = misspelt.unwrap_or_default();
    ShaderFault::at(span, format!("a shader needs {SIGNATURE}{near}"))
}

fn check_signature(module: &Module) -> Result<(), ShaderFault> {
    let (handle, function) = module
        .functions
        .iter()
        .find(|(_, function)| function.name.as_deref() == Some("fragment"))
        .ok_or_else(|| missing_fragment(module))?;
    let color = TypeInner::Vector { size: VectorSize::Quad, scalar: Scalar::F32 };
    let takes_surface =
        matches!(&function.arguments[..], [only] if module.types[only.ty].name.as_deref() == Some("Surface"));
    if takes_surface && function.result.as_ref().is_some_and(|result| module.types[result.ty].inner == color) {
        Ok(())
    } else {
        Err(ShaderFault::at(module.functions.get_span(handle), format!("this must be {SIGNATURE}")))
    }
}
