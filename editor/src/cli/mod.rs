//! The command line: the window, or one of the tool commands.

mod check;
mod export;
mod files;
mod import;
mod reference;
mod rename;
mod render;
mod test;
mod window;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use clap::{Parser, Subcommand};
use weft_engine::prelude::{Engine, OpenError, Program, Registry};

use crate::document::{Project, Template};

/// The Weft editor, and commands that work on a project.
#[derive(Parser)]
#[command(name = "weft", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// The project's folder; with none, ./content if that is a project
    project: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Make a project in a folder
    New {
        folder: PathBuf,
        #[arg(long, value_enum, default_value_t)]
        template: Template,
    },
    /// Bring in a file of Tiled, LDtk, Aseprite or TexturePacker
    Import {
        file: PathBuf,
        /// The project, which is made if it is not there
        #[arg(long, value_name = "PROJECT")]
        into: PathBuf,
        #[command(flatten)]
        choice: import::Choice,
    },
    /// Draw a world to a PNG file, one pixel for each unit
    Render {
        project: PathBuf,
        #[command(flatten)]
        options: render::Options,
    },
    /// Check a project, and write a game that others can play
    Export {
        project: PathBuf,
        #[command(flatten)]
        options: export::Options,
    },
    /// Rename something, and every use of it
    Rename { project: PathBuf, what: rename::What, old: String, new: String },
    /// List all that is wrong with a project
    Check {
        project: PathBuf,
        /// Write the list to standard output as JSON
        #[arg(long)]
        json: bool,
    },
    /// Give a project's files the canonical layout and spelling; comments stay
    Fmt {
        project: PathBuf,
        /// Change nothing, and fail if anything would change
        #[arg(long)]
        check: bool,
    },
    /// Merge three versions of a file by entity and by field, into OURS; a merge driver for git
    Merge { base: PathBuf, ours: PathBuf, theirs: PathBuf },
    /// Write JSON Schemas of a project's files into its folder `schemas`, and set VS Code up to use them
    Schema { project: PathBuf },
    /// Run a project's playtests, or those that are named
    Test {
        project: PathBuf,
        names: Vec<String>,
        /// Write the results as JUnit XML too
        #[arg(long, value_name = "FILE")]
        junit: Option<PathBuf>,
    },
    /// Write a reference of the components and systems as Markdown, with a project's own if one is named
    Reference { project: Option<PathBuf> },
}

/// Why a command could not do its work.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error("{0}")]
    WrongCall(String),
    #[error("{0}")]
    Other(String),
}

/// Reads the command line and does what it says, with the built-in components and whatever `plugin` registers.
pub fn run(plugin: impl FnOnce(&mut Registry)) -> ExitCode {
    let (arguments, engine) = (Arguments::parse(), Engine::new(plugin));
    let result = match arguments.command {
        Some(Command::Check { project, json }) => {
            open(&engine, &project).map(|project| check::check(project.model(), json))
        }
        Some(Command::Test { project, names, junit }) => {
            load(&engine, &project).and_then(|program| test::test(&program, &names, junit.as_deref()))
        }
        Some(Command::Reference { project }) => reference::reference(&engine, project.as_deref()),
        Some(Command::New { folder, template }) => template.create(&folder).map(|()| true).map_err(Failure::WrongCall),
        Some(Command::Rename { project, what, old, new }) => rename::rename(&engine, &project, what, &old, &new),
        Some(Command::Import { file, into, choice }) => import::import(&engine, &file, &into, &choice),
        Some(Command::Render { project, options }) => {
            load(&engine, &project).and_then(|program| render::render(&program, &options))
        }
        Some(Command::Export { project, options }) => export::export(&engine, &project, options),
        Some(Command::Fmt { project, check }) => files::format(&engine, &project, check),
        Some(Command::Merge { base, ours, theirs }) => files::merge(&engine, &base, &ours, &theirs),
        Some(Command::Schema { project }) => files::schema(&engine, &project),
        None => window::open(engine, arguments.project),
    };
    match result {
        Ok(is_sound) => ExitCode::from(u8::from(!is_sound)),
        Err(failure) => {
            eprintln!("weft: {failure}");
            ExitCode::from(if matches!(failure, Failure::Open(OpenError::Unreadable { .. }) | Failure::WrongCall(_)) {
                2
            } else {
                1
            })
        }
    }
}

fn open(engine: &Engine, root: &Path) -> Result<Project, Failure> {
    let mut project = Project::open(engine, root)?;
    project.recovery_notes.drain(..).for_each(|note| eprintln!("weft: warning: {note}"));
    Ok(project)
}

fn load(engine: &Engine, root: &Path) -> Result<Arc<Program>, Failure> {
    Ok(open(engine, root)?.model().program.clone())
}

/// Weft's folder of the user's data.
fn user_data() -> Option<PathBuf> {
    dirs::data_dir().map(|folder| folder.join("weft"))
}

/// Writes a line to standard output. A reader that has gone, as `head` does, is no error.
fn say(line: impl std::fmt::Display) {
    use std::io::Write;
    _ = writeln!(std::io::stdout(), "{line}");
}

fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}
