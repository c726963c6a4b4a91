//! Finds a shader's parameters, with the help and the range that their comments give.

use glam::Vec2;
use naga::{Expression, GlobalVariable, Handle, Literal, Module, Scalar, TypeInner, VectorSize};
use weft_data::draw::BoundMaterial;
use weft_data::schema::{AssetKind, Color, FieldSchema, FieldType, Value};

use super::fault::ShaderFault;

/// Whole numbers reach the shader as floats, which hold each one up to this.
const MAX_WHOLE: f64 = 16_777_216.0;
const RANGE_RULE: &str = "write a range as `Range: 0 to 1`, with the smaller number first; a unit may follow";

/// A parameter, with the WGSL expression that reads it.
pub(super) struct ShaderParam {
    pub field: FieldSchema,
    pub reading: String,
}

/// The parameters in the order in which they are written. Values and images are each numbered in that order.
pub(super) fn params_of(module: &Module, source: &str) -> Result<Vec<ShaderParam>, ShaderFault> {
    let offset_of = |handle| module.global_variables.get_span(handle).to_range().map_or(0, |range| range.start);
    let mut variables: Vec<_> =
        module.global_variables.iter().map(|(handle, variable)| (offset_of(handle), variable)).collect();
    variables.sort_by_key(|(offset, _)| *offset);
    let mut params = Vec::new();
    let (mut values, mut images) = (0, 0);
    for (offset, variable) in variables {
        let fault = |text: String| ShaderFault { offset, text };
        let name = variable.name.as_deref().unwrap_or_default();
        if name.starts_with('_') {
            continue;
        }
        let mut param = if module.types[variable.ty].name.as_deref() == Some("Image") {
            images += 1;
            let field = FieldSchema::new(name, FieldType::Asset(AssetKind::Image));
            ShaderParam { field, reading: format!("Image({}u)", images - 1) }
        } else if let Some(param) = value_param(module, variable, values).map_err(fault)? {
            values += 1;
            param
        } else {
            continue;
        };
        if values > BoundMaterial::MAX_VALUES || images > BoundMaterial::MAX_IMAGES {
            let (values, images) = (BoundMaterial::MAX_VALUES, BoundMaterial::MAX_IMAGES);
            return Err(fault(format!("a shader has at most {values} parameters, and {images} images besides")));
        }
        describe(&mut param.field, source, offset)?;
        params.push(param);
    }
    Ok(params)
}

/// `None` for a variable that has no starting value, or whose type no field has.
fn value_param(module: &Module, variable: &GlobalVariable, index: usize) -> Result<Option<ShaderParam>, String> {
    let Some(init) = variable.init else { return Ok(None) };
    let mut parts = numbers_of(module, init);
    parts.resize(4, 0.0);
    let value = format!("weft_value({index}u)");
    let whole = Value::Int(parts[0] as i64);
    let (ty, default, reading) = match module.types[variable.ty].inner {
        TypeInner::Scalar(Scalar::F32) => (FieldType::Float, Value::Float(parts[0] as f32), format!("{value}.x")),
        TypeInner::Scalar(Scalar::I32) => (FieldType::Int, whole, format!("i32({value}.x)")),
        TypeInner::Scalar(Scalar::U32) => (FieldType::Int, whole, format!("u32({value}.x)")),
        TypeInner::Scalar(Scalar::BOOL) => (FieldType::Bool, Value::Bool(parts[0] != 0.0), format!("{value}.x != 0.0")),
        TypeInner::Vector { size: VectorSize::Bi, scalar: Scalar::F32 } => {
            (FieldType::Vec2, Value::Vec2(Vec2::new(parts[0] as f32, parts[1] as f32)), format!("{value}.xy"))
        }
        TypeInner::Vector { size: VectorSize::Tri, scalar: Scalar::F32 } => {
            (FieldType::Color, color([parts[0], parts[1], parts[2], 1.0])?, format!("{value}.xyz"))
        }
        TypeInner::Vector { size: VectorSize::Quad, scalar: Scalar::F32 } => {
            (FieldType::Color, color([parts[0], parts[1], parts[2], parts[3]])?, value)
        }
        _ => return Ok(None),
    };
    let mut field = FieldSchema { default, ..FieldSchema::new(variable.name.as_deref().unwrap_or_default(), ty) };
    if field.ty == FieldType::Int {
        let is_unsigned = module.types[variable.ty].inner == TypeInner::Scalar(Scalar::U32);
        field.min = Some(if is_unsigned { 0.0 } else { -MAX_WHOLE });
        field.max = Some(MAX_WHOLE);
        if parts[0].abs() > MAX_WHOLE {
            return Err(format!("a whole number in a parameter goes up to {MAX_WHOLE}; make this a `const`"));
        }
    }
    Ok(Some(ShaderParam { field, reading }))
}

fn color(parts: [f64; 4]) -> Result<Value, String> {
    if parts.iter().all(|part| (0.0..=1.0).contains(part)) {
        Ok(Value::Color(Color(parts.map(|part| (part * 255.0).round() as u8))))
    } else {
        Err("a parameter of this type is a colour, whose parts go from 0 to 1; for other numbers use `f32` or `vec2f`"
            .into())
    }
}

/// The first four numbers of a constant that naga has evaluated.
fn numbers_of(module: &Module, expression: Handle<Expression>) -> Vec<f64> {
    match &module.global_expressions[expression] {
        Expression::Literal(Literal::F32(number)) => vec![f64::from(*number)],
        Expression::Literal(Literal::I32(number)) => vec![f64::from(*number)],
        Expression::Literal(Literal::U32(number)) => vec![f64::from(*number)],
        Expression::Literal(Literal::Bool(value)) => vec![f64::from(*value)],
        Expression::Constant(constant) => numbers_of(module, module.constants[*constant].init),
        Expression::Splat { size, value } => numbers_of(module, *value).repeat(*size as usize),
        Expression::Compose { components, .. } => {
            components.iter().flat_map(|part| numbers_of(module, *part)).take(4).collect()
        }
        Expression::ZeroValue(ty) => match module.types[*ty].inner {
            TypeInner::Vector { size, .. } => vec![0.0; size as usize],
            _ => vec![0.0],
        },
        _ => Vec::new(),
    }
}

/// Takes the help and the range from the comments right above the declaration at `offset`, and at the end of its line.
fn describe(field: &mut FieldSchema, source: &str, offset: usize) -> Result<(), ShaderFault> {
    let line_start = source[..offset].rfind('\n').map_or(0, |end| end + 1);
    let mut comments = Vec::new();
    let mut start = line_start;
    for line in source[..line_start].split_inclusive('\n').rev().take_while(|line| line.trim_start().starts_with("//"))
    {
        start -= line.len();
        comments.insert(0, (start + line.len() - line.trim_start().len(), line));
    }
    let own_line = source[offset..].lines().next().unwrap_or_default();
    comments.extend(own_line.find("//").map(|start| (offset + start, &own_line[start..])));

    let mut help = Vec::new();
    for (offset, comment) in comments {
        let text = comment.trim().trim_start_matches('/').trim();
        let (sentence, range) = match text.to_ascii_lowercase().rfind("range:") {
            Some(start) if start == 0 || text[..start].ends_with(". ") => (&text[..start], Some(&text[start + 6..])),
            _ => (text, None),
        };
        help.extend(sentence.split_whitespace());
        if let Some(range) = range {
            set_range(field, range).map_err(|text| ShaderFault { offset, text })?;
        }
    }
    field.doc = help.join(" ");
    Ok(())
}

/// `range` is such as `0 to 64 px`.
fn set_range(field: &mut FieldSchema, range: &str) -> Result<(), String> {
    if !matches!(field.ty, FieldType::Float | FieldType::Int | FieldType::Vec2) {
        return Err("only a number or a `vec2f` can have a range".into());
    }
    let words: Vec<_> = range.trim().trim_end_matches('.').split_whitespace().collect();
    let [min, "to", max, unit @ ..] = &words[..] else { return Err(RANGE_RULE.into()) };
    let number = |word: &str| word.parse::<f64>().ok().filter(|number| (*number as f32).is_finite());
    let (min, max) = number(min).zip(number(max)).filter(|(min, max)| min <= max).ok_or(RANGE_RULE)?;
    field.min = Some(field.min.map_or(min, |least| min.ceil().max(least)));
    field.max = Some(field.max.map_or(max, |most| max.floor().min(most)));
    field.unit = unit.join(" ").into();
    if field.min <= field.max && field.convert(&field.default).as_ref() == Some(&field.default) {
        Ok(())
    } else {
        Err(format!("`{}` starts at {}, which is outside this range", field.name, field.default))
    }
}
