//! The command line: the window, or one of the tool commands.

mod check;
mod error;
mod export;
mod files;
mod import;
mod output;
mod project;
mod reference;
mod rename;
mod render;
mod strings;
mod test;
mod window;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use weft_engine::prelude::{Engine, Registry};

use crate::document::ProjectTemplate;
use error::CommandError;
use project::{load_program, open_project};

/// The Weft editor, and commands that work on a project.
#[derive(Parser)]
#[command(name = "weft", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// The project's folder; with none, ./content if that is a project
    project: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<ToolCommand>,
}

#[derive(Subcommand)]
enum ToolCommand {
    /// Make a project in a folder
    New {
        folder: PathBuf,
        #[arg(long, value_enum, default_value_t)]
        template: ProjectTemplate,
    },
    /// Bring in a file of Tiled, LDtk, Aseprite or TexturePacker, or what has changed in it
    Import {
        file: PathBuf,
        /// The project, which is made if it is not there
        #[arg(long, value_name = "PROJECT")]
        into: PathBuf,
        #[command(flatten)]
        options: import::ImportArgs,
    },
    /// Draw a world to a PNG file, one pixel for each unit
    Render {
        project: PathBuf,
        #[command(flatten)]
        options: render::RenderArgs,
    },
    /// Check a project, and write a game that others can play
    Export {
        project: PathBuf,
        #[command(flatten)]
        options: export::ExportArgs,
    },
    /// Rename something, and every use of it
    Rename { project: PathBuf, what: rename::RenameKind, old: String, new: String },
    /// Take translations to and from CSV
    #[command(subcommand)]
    Strings(strings::StringsCommand),
    /// List all that is wrong with a project
    Check {
        project: PathBuf,
        #[command(flatten)]
        options: check::CheckArgs,
    },
    /// Give a project's files the canonical layout and spelling; comments stay
    Fmt {
        project: PathBuf,
        /// Change nothing, and fail if anything would change
        #[arg(long)]
        check: bool,
    },
    /// Write an id on each line of a project's Ink stories, so that it keeps its translations when it is reworded
    LineIds { project: PathBuf },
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
    Reference {
        project: Option<PathBuf>,
        /// Write the functions of scripts instead
        #[arg(long, conflicts_with = "project")]
        functions: bool,
    },
    /// Serve checks and completion to a text editor, as a language server on standard input and output
    Lsp {
        /// The project; with none, that of the editor's workspace and of each file that it opens
        project: Option<PathBuf>,
        /// Has no effect; some editors pass it
        #[arg(long, hide = true)]
        stdio: bool,
    },
}

/// Reads the command line and does what it says, with the built-in components and whatever `plugin` registers.
pub fn run(plugin: impl FnOnce(&mut Registry)) -> ExitCode {
    weft_engine::logging::init();
    let arguments = Arguments::parse();
    let engine = Engine::new(plugin);
    // A command returns whether it passed: a check may run to its end, and still find errors.
    let result = match arguments.command {
        Some(ToolCommand::Check { project, options }) => {
            open_project(&engine, &project).map(|project| check::check(project.model(), options))
        }
        Some(ToolCommand::Test { project, names, junit }) => {
            load_program(&engine, &project).and_then(|program| test::test(&program, &names, junit.as_deref()))
        }
        Some(ToolCommand::Reference { functions: true, .. }) => {
            reference::functions(&engine);
            Ok(true)
        }
        Some(ToolCommand::Reference { project, .. }) => reference::reference(&engine, project.as_deref()),
        Some(ToolCommand::Lsp { project, stdio: _ }) => {
            crate::lsp::serve(&engine, project.as_deref(), std::io::stdin(), std::io::stdout()).map_err(Into::into)
        }
        Some(ToolCommand::New { folder, template }) => {
            template.create(&folder).map(|()| true).map_err(CommandError::InvalidArgument)
        }
        Some(ToolCommand::Rename { project, what, old, new }) => rename::rename(&engine, &project, what, &old, &new),
        Some(ToolCommand::Import { file, into, options }) => import::import(&engine, &file, &into, &options),
        Some(ToolCommand::Render { project, options }) => {
            load_program(&engine, &project).and_then(|program| render::render(&program, &options))
        }
        Some(ToolCommand::Export { project, options }) => export::export(&engine, &project, options),
        Some(ToolCommand::Fmt { project, check }) => files::format(&engine, &project, check),
        Some(ToolCommand::LineIds { project }) => files::line_ids(&engine, &project),
        Some(ToolCommand::Merge { base, ours, theirs }) => files::merge(&engine, &base, &ours, &theirs),
        Some(ToolCommand::Strings(command)) => strings::strings(&engine, &command),
        Some(ToolCommand::Schema { project }) => files::schema(&engine, &project),
        None => window::open(engine, arguments.project),
    };
    match result {
        Ok(has_passed) => ExitCode::from(u8::from(!has_passed)),
        Err(error) => {
            tracing::error!("weft: {error}");
            error.exit_code()
        }
    }
}
