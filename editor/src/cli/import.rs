//! `weft import`: converts another tool's file into a project, or merges in what has changed since the last time.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use weft_engine::content::GAME_FILE;
use weft_engine::prelude::{Engine, Files};
use weft_import::{CollisionRow, ImportCollision};

use super::error::CommandError;
use super::output::print_line;
use super::project::{open_project, user_data_dir};
use crate::document::{
    AddAssetError, ClashChoices, ClashSide, EditError, ImportClash, ImportPlan, ImportSource, Imported, Model,
    ProjectTemplate, SourceTrust, SymbolKind,
};

#[derive(clap::Args)]
pub struct ImportArgs {
    /// Let the source win where both it and the project have changed something
    #[arg(long, group = "side")]
    overwrite: bool,
    /// Let the project win there
    #[arg(long, group = "side")]
    keep: bool,
    /// Where the project has another file of the same name, give the imported one a new name
    #[arg(long, group = "side")]
    keep_both: bool,
    /// The IntGrid values that are solid, by name or number, such as `walls,Collisions.2`. No other value is
    #[arg(long, value_name = "VALUES", value_delimiter = ',')]
    solid: Option<Vec<String>>,
    /// The collision of an IntGrid value: solid, one_way, sensor, ladder or none
    #[arg(long, value_name = "VALUE=KIND", value_delimiter = ',', value_parser = parse_collision)]
    collision: Vec<(String, ImportCollision)>,
    /// Where the file was at its last import, if it has moved and Weft does not notice
    #[arg(long, value_name = "OLD_FILE")]
    moved_from: Option<PathBuf>,
    /// Also list the notes that an earlier import has shown
    #[arg(long)]
    all_notes: bool,
}

fn parse_collision(text: &str) -> Result<(String, ImportCollision), &'static str> {
    let choice = text.rsplit_once('=').and_then(|(value, kind)| Some((value.into(), ImportCollision::parse(kind)?)));
    choice.ok_or("write a value, `=`, and one of solid, one_way, sensor, ladder and none")
}

/// Imports `file` into the project at `root`, which is created if there is none.
pub fn import(engine: &Engine, file: &Path, root: &Path, arguments: &ImportArgs) -> Result<bool, CommandError> {
    file.metadata().map_err(|source| CommandError::MissingImportFile { path: file.to_owned(), source })?;
    let project = root.join(GAME_FILE).exists().then(|| open_project(engine, root)).transpose()?;
    let empty = || Arc::new(Model::new(engine, Files::default()));
    let model = project.as_ref().map_or_else(empty, |project| project.model().clone());
    let source = match &arguments.moved_from {
        Some(old) => {
            let known = Some(ImportSource::new(&model, root, old)).filter(|source| source.record.is_some());
            known.ok_or_else(|| CommandError::UnknownImport(old.clone()))?.moved_to(file)
        }
        None => ImportSource::new(&model, root, file),
    };
    let mut imported = source.read(&model)?;
    if arguments.solid.is_some() || !arguments.collision.is_empty() {
        let choices = collisions(&imported, arguments)?;
        imported = imported.with_collisions(&model, &choices)?;
    }
    let plan = plan(&model, &imported, arguments)?;
    // Before the save, so that an editor which has the project open may follow the new record at once.
    if let Err(error) = (SourceTrust { home: user_data_dir() }).grant(&imported) {
        tracing::warn!("warning: the editor will ask before it follows this file: {error}");
    }
    if let Some(mut project) = project {
        project.edit("Import", |draft| draft.import(&plan))?;
        project.save()?;
    } else {
        let start = plan.shown.as_ref().filter(|shown| shown.kind == SymbolKind::World);
        ProjectTemplate::Empty.create_with(root, &plan.written_files(), start.map(|world| &world.name))?;
    }
    report(&imported, &plan, arguments.all_notes);
    Ok(true)
}

fn plan(model: &Arc<Model>, imported: &Imported, arguments: &ImportArgs) -> Result<ImportPlan, CommandError> {
    let flags = [
        (arguments.overwrite, ClashSide::Theirs),
        (arguments.keep, ClashSide::Mine),
        (arguments.keep_both, ClashSide::Both),
    ];
    let rest = flags.into_iter().find_map(|(is_given, side)| is_given.then_some(side));
    let choices = ClashChoices { rest, accepts_lost_files: arguments.overwrite, ..ClashChoices::default() };
    let plan = ImportPlan::new(model, std::slice::from_ref(imported), &choices).map_err(|error| match error {
        EditError::Asset(lost @ AddAssetError::LostInput { .. }) => CommandError::LostImportInput(lost),
        error => error.into(),
    })?;
    if let Some(damage) = &plan.damage {
        tracing::warn!("warning: {damage}");
    }
    if plan.clashes.is_empty() {
        return Ok(plan);
    }
    let line = |clash: &ImportClash| match clash.allows_both {
        true => format!("{}; --keep-both gives the import's a new name", clash_line(clash)),
        false => clash_line(clash),
    };
    Err(CommandError::ImportClashes(plan.clashes.iter().map(line).collect()))
}

fn clash_line(ImportClash { file, what, place, mine, theirs, allows_both, .. }: &ImportClash) -> String {
    if *allows_both {
        return format!("{file}: the project has other content in this file");
    }
    let gap = if place.is_empty() { "" } else { " " };
    format!("{file}: {what}{gap}{place}; in the project: {mine}; in the source: {theirs}")
}

/// Whether `name` is the value's name or number, with or without its layer and a dot before it.
fn is_called(row: &CollisionRow, name: &str) -> bool {
    let (name, layer) = (name.trim().to_lowercase(), format!("{}.", row.layer.to_lowercase()));
    let number = row.key.rsplit(':').next().unwrap_or_default();
    [number, &row.value.to_lowercase()].contains(&name.strip_prefix(&layer).unwrap_or(&name))
}

/// The collision of each IntGrid value, by the flags or else as it was.
fn collisions(imported: &Imported, arguments: &ImportArgs) -> Result<Vec<ImportCollision>, CommandError> {
    let rows = &imported.collision_rows;
    let solid =
        arguments.solid.iter().flatten().filter(|name| !name.is_empty()).map(|name| (name, ImportCollision::Solid));
    let named: Vec<_> = solid.chain(arguments.collision.iter().map(|(name, choice)| (name, *choice))).collect();
    if let Some((name, _)) = named.iter().find(|(name, _)| !rows.iter().any(|row| is_called(row, name))) {
        let known = Vec::from_iter(rows.iter().map(|row| format!("{}.{}", row.layer, row.value)));
        let known = if known.is_empty() { "none".into() } else { known.join(", ") };
        return Err(CommandError::UnknownIntGridValue { name: (*name).clone(), known });
    }
    let choice = |row: &CollisionRow| match named.iter().rfind(|(name, _)| is_called(row, name)) {
        Some((_, choice)) => *choice,
        None if arguments.solid.is_some() && imported.collision_of(row) == ImportCollision::Solid => {
            ImportCollision::Sensor
        }
        None => imported.collision_of(row),
    };
    Ok(rows.iter().map(choice).collect())
}

fn report(imported: &Imported, plan: &ImportPlan, lists_all_notes: bool) {
    let earlier = plan.losses.earlier.iter().filter(|_| lists_all_notes);
    for note in earlier.chain(plan.losses.listed()).chain(&plan.notes) {
        tracing::warn!("warning: {note}");
    }
    if let Some(earlier) = plan.losses.earlier_words().filter(|_| !lists_all_notes) {
        print_line(format_args!("{earlier}; --all-notes lists all"));
    }
    if let Some(settled) = plan.settled_words() {
        let lines = String::from_iter(plan.settled.iter().map(|(clash, _)| format!("\n  {}", clash_line(clash))));
        print_line(format_args!("{settled}:{lines}"));
    }
    let nothing = if plan.settled.is_empty() { "nothing has changed" } else { "nothing else has changed" };
    let summary = if plan.summary.is_empty() { nothing } else { plan.summary.as_str() };
    if plan.is_repeated {
        print_line(format_args!("imported {} again: {summary}", imported.source.name()));
    } else {
        print_line(format_args!("imported {summary}"));
    }
}
