//! Refuses a valid shader that some device cannot run: WebGL2 is the least of them. Naga's GLSL writer is no judge of
//! that, since it passes functions that WebGL2 lacks, and of all that it refuses only arrays of arrays get this far.

use naga::{Block, Expression, MathFunction, Module, Statement, TypeInner};

use super::fault::ShaderFault;

/// A driver puts each function's code wherever it is called, so a short file can grow beyond what one compiles.
const MAX_INLINED_EXPRESSIONS: usize = 100_000;
/// A pixel's variables have little room.
const MAX_TYPE_BYTES: u32 = 16 << 10;

pub(super) fn check_portability(module: &Module) -> Result<(), ShaderFault> {
    check_types(module)?;
    // A function comes after all that it calls.
    let mut sizes = Vec::new();
    for (handle, function) in module.functions.iter() {
        for (expression, content) in function.expressions.iter() {
            if matches!(content, Expression::Math { fun, .. } if is_missing_in_webgl(*fun)) {
                let text = "WebGL2 lacks this function, so the game would not run in a browser";
                return Err(ShaderFault::at(function.expressions.get_span(expression), text));
            }
        }
        let size = function.expressions.len() + 1 + called_size(&function.body, &sizes);
        if size > MAX_INLINED_EXPRESSIONS {
            let text = format!("with all that it calls, this function has more than {MAX_INLINED_EXPRESSIONS} steps");
            return Err(ShaderFault::at(module.functions.get_span(handle), text));
        }
        sizes.push(size);
    }
    Ok(())
}

fn check_types(module: &Module) -> Result<(), ShaderFault> {
    let globals = &module.global_variables;
    let mut uses: Vec<_> = globals.iter().map(|(handle, variable)| (variable.ty, globals.get_span(handle))).collect();
    uses.extend(module.constants.iter().map(|(handle, constant)| (constant.ty, module.constants.get_span(handle))));
    for (_, function) in module.functions.iter() {
        let locals = &function.local_variables;
        uses.extend(locals.iter().map(|(handle, variable)| (variable.ty, locals.get_span(handle))));
    }
    uses.extend(module.types.iter().map(|(handle, _)| (handle, module.types.get_span(handle))));
    for (ty, span) in uses {
        let inner = &module.types[ty].inner;
        if matches!(inner, TypeInner::Array { base, .. } if matches!(module.types[*base].inner, TypeInner::Array { .. }))
        {
            return Err(ShaderFault::at(span, "WebGL2 has no arrays of arrays; use one array"));
        }
        if matches!(inner, TypeInner::Image { .. } | TypeInner::Sampler { .. }) {
            return Err(ShaderFault::at(span, "a material has no textures; a parameter of the type `Image` gives one"));
        }
        if inner.try_size(module.to_ctx()).is_none_or(|bytes| bytes > MAX_TYPE_BYTES) {
            return Err(ShaderFault::at(span, format!("a value in a shader has at most {MAX_TYPE_BYTES} bytes")));
        }
    }
    Ok(())
}

/// These came with a later version of GLSL.
fn is_missing_in_webgl(function: MathFunction) -> bool {
    matches!(
        function,
        MathFunction::Frexp
            | MathFunction::Ldexp
            | MathFunction::CountTrailingZeros
            | MathFunction::CountLeadingZeros
            | MathFunction::CountOneBits
            | MathFunction::ReverseBits
            | MathFunction::ExtractBits
            | MathFunction::InsertBits
            | MathFunction::FirstTrailingBit
            | MathFunction::FirstLeadingBit
            | MathFunction::Pack4x8snorm
            | MathFunction::Pack4x8unorm
            | MathFunction::Unpack4xI8
            | MathFunction::Unpack4xU8
            | MathFunction::Dot4I8Packed
            | MathFunction::Dot4U8Packed
    )
}

fn called_size(block: &Block, sizes: &[usize]) -> usize {
    let size_of = |statement: &Statement| match statement {
        Statement::Call { function, .. } => sizes.get(function.index()).copied().unwrap_or_default(),
        Statement::Block(inner) => called_size(inner, sizes),
        Statement::If { accept: one, reject: other, .. } | Statement::Loop { body: one, continuing: other, .. } => {
            called_size(one, sizes) + called_size(other, sizes)
        }
        Statement::Switch { cases, .. } => cases.iter().map(|case| called_size(&case.body, sizes)).sum(),
        _ => 0,
    };
    block.iter().map(size_of).sum()
}
