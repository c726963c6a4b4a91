//! Reads the project's shaders, and the values that content gives to their parameters.

use std::collections::BTreeMap;
use std::sync::Arc;

use weft_data::schema::{Name, Record, Value};

use crate::diagnostic::{Diagnostic, Severity};
use crate::files::{FileRole, ProjectFile};
use crate::resolve::index::{LoadedShader, ProjectIndex};
use crate::resolve::reader::ValueReader;
use crate::shader::Shader;

/// Adds the shaders to `index`. Those whose file is unchanged since `previous` are kept.
pub(crate) fn read_shaders(index: &mut ProjectIndex, previous: Option<&ProjectIndex>) {
    let read = |(path, file): (&Name, &Arc<ProjectFile>)| {
        let loaded = match previous.and_then(|old| old.shaders.get(path)) {
            Some(old) if Arc::ptr_eq(&old.file, file) => old.clone(),
            old => {
                let (shader, error) = match Shader::compile(file) {
                    Ok(shader) => (Some(Arc::new(shader)), None),
                    Err(error) => (old.and_then(|old| old.shader.clone()), Some(error)),
                };
                LoadedShader { file: file.clone(), shader, error }
            }
        };
        (path.clone(), loaded)
    };
    let shaders: BTreeMap<_, _> =
        index.assets.iter().filter(|(_, file)| file.role() == FileRole::Shader).map(read).collect();
    for (path, loaded) in shaders.iter().filter(|(_, loaded)| loaded.error.is_some()) {
        index.unusable.insert(path.clone(), cause_of(loaded));
    }
    index.shaders = shaders;
}

/// It is the same for every error, so that typing in a broken shader resolves no world again.
fn cause_of(loaded: &LoadedShader) -> String {
    format!("{}: this shader has an error", loaded.file.path())
}

/// The shaders' own faults. One is an error if `found` has a use of its shader, and else keeps no game from starting.
pub(crate) fn shader_faults(index: &ProjectIndex, found: &[Diagnostic]) -> Vec<Diagnostic> {
    let fault = |loaded: &LoadedShader| {
        let (error, cause) = (loaded.error.clone()?, cause_of(loaded));
        let is_used = found.iter().any(|problem| problem.text.ends_with(&cause));
        Some(Diagnostic { severity: if is_used { Severity::Error } else { Severity::Warning }, ..error })
    };
    index.shaders.values().filter_map(fault).collect()
}

impl ValueReader<'_> {
    /// Gives the field `params` of `record` a value for each parameter of the shader that its field `shader` names:
    /// as `written`, or else as `below`. A layer that picks another shader starts from that shader's defaults.
    pub(in crate::resolve) fn shader_params(
        &mut self,
        [shader, params]: [&Name; 2],
        written: &Record,
        below: &Record,
        record: &mut Record,
    ) {
        let index = self.index;
        let path = record.get(shader).and_then(Value::as_text);
        let inherited =
            below.get(params).and_then(Value::as_record).filter(|_| below.get(shader) == record.get(shader));
        let mut values = inherited.cloned().unwrap_or_default();
        let compiled = path.and_then(|path| index.shaders.get(path)?.shader.as_ref());
        if let Some(compiled) = compiled.filter(|_| values.is_empty()) {
            values = compiled.fitted(&values);
        }
        self.member(written, params, |reader, own| {
            let own = reader.record(own)?;
            match compiled.zip(path) {
                Some((compiled, path)) => reader.overlay(path, &compiled.params, own, &mut values),
                // A shader that is missing or broken has been reported.
                None if path.is_some()
                    || own.is_empty()
                    || written.get(shader).is_some_and(|it| *it != Value::Null) => {}
                None => reader.warn_at_key(format!("with no `{shader}` these values have no effect")),
            }
            Some(())
        });
        record.set(params, Value::Record(values));
    }
}
