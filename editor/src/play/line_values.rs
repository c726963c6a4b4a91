//! The values that scripts' lines had for one entity in one tick. They are found by replaying that tick with a probe,
//! so they cost nothing while the run is recorded.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use weft_engine::content::ProjectFile;
use weft_engine::prelude::*;
use weft_engine::sim::{Probe, Recording, TraceEvent};

/// The last value of one variable, field or condition on a line.
struct TracedValue {
    /// Empty for a condition or a result.
    label: String,
    value: String,
    times: u64,
}

/// The values of one script by line, counted from 1.
type ValuesByLine = BTreeMap<usize, Vec<TracedValue>>;

/// What the scripts did for one entity in one tick.
pub struct TickValues {
    /// The entity's id.
    pub entity: Name,
    /// The step of the run that the tick led to.
    pub step: u64,
    /// The content that the tick ran on.
    program: Arc<Program>,
    scripts: BTreeMap<Name, ValuesByLine>,
}

impl TickValues {
    /// Replays the tick that led to the run's present step.
    pub fn of(mut run: Recording, entity: Name) -> Self {
        let step = run.position();
        let probe = Arc::new(LineProbe { entity: entity.clone(), scripts: Mutex::default() });
        run.seek(step.saturating_sub(1));
        let program = run.game().program().clone();
        if run.position() < step {
            run.game_mut().set_probe(Some(probe.clone()));
            run.step();
        }
        let scripts = std::mem::take(&mut *probe.scripts.lock().unwrap_or_else(PoisonError::into_inner));
        Self { entity, step, program, scripts }
    }

    /// The version of a script that the tick ran on.
    pub fn script(&self, path: &str) -> Option<&Arc<ProjectFile>> {
        script_in(&self.program, path)
    }

    /// Whether any line of the script had a value.
    pub fn has_values(&self, path: &str) -> bool {
        self.scripts.contains_key(path)
    }

    /// The values of a line, counted from 1, as in `way = vec2(3, 4)`. A line that ran again shows its last values.
    pub fn describe_line(&self, path: &str, line: usize) -> Option<String> {
        let values = self.scripts.get(path)?.get(&line)?;
        let describe = |TracedValue { label, value, .. }: &TracedValue| {
            if label.is_empty() { format!("→ {value}") } else { format!("{label} = {value}") }
        };
        let text = values.iter().map(describe).collect::<Vec<_>>().join(", ");
        let times = values.iter().map(|value| value.times).max()?;
        Some(if times > 1 { format!("{text}  ×{times}") } else { text })
    }
}

/// The version of the script at `path` that `content` runs.
pub fn script_in<'a>(content: &'a Content, path: &str) -> Option<&'a Arc<ProjectFile>> {
    let name = path.rsplit('/').next()?.strip_suffix(".rhai")?;
    [content.scripts().get(name), content.shared_script(name)].into_iter().flatten().find(|file| file.path() == path)
}

/// Collects the values of all handler calls on one entity.
struct LineProbe {
    entity: Name,
    scripts: Mutex<BTreeMap<Name, ValuesByLine>>,
}

impl Probe for LineProbe {
    fn watches(&self, world: &World, entity: Entity) -> bool {
        world.id(entity).is_some_and(|id| id == self.entity)
    }

    fn on_event(&self, _: &World, event: TraceEvent<'_>) {
        let TraceEvent::Lines { values, .. } = event else { return };
        let mut scripts = self.scripts.lock().unwrap_or_else(PoisonError::into_inner);
        for new in values {
            let line = scripts.entry(new.file.clone()).or_default().entry(new.line).or_default();
            match line.iter_mut().find(|known| *known.label == *new.label) {
                Some(known) => {
                    known.value.clone_from(&new.value);
                    known.times += u64::from(new.times);
                }
                None => line.push(TracedValue {
                    label: new.label.to_string(),
                    value: new.value.clone(),
                    times: new.times.into(),
                }),
            }
        }
    }
}
