//! `weft test`: runs playtests, and can report them as JUnit XML.

use std::path::Path;
use std::sync::Arc;

use quick_xml::escape::escape;
use weft_engine::content::{suggestion, write_atomically};
use weft_engine::logging::log_diagnostics;
use weft_engine::prelude::{Name, Program};

use super::error::CommandError;
use super::output::print_line;
use crate::play::PlaytestResult;

/// Runs the named playtests, or all. A name may also be a folder of playtests. Returns whether all passed.
pub fn test(program: &Arc<Program>, names: &[String], junit: Option<&Path>) -> Result<bool, CommandError> {
    log_diagnostics(&program.diagnostics);
    if program.has_errors() {
        return Err(CommandError::PlaytestsNotRun);
    }
    let all = program.playtests();
    let selects = |wanted: &str, name: &str| {
        name.strip_prefix(wanted.trim_end_matches(".json").trim_end_matches('/'))
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    if let Some(unknown) = names.iter().find(|wanted| !all.keys().any(|name| selects(wanted, name))) {
        return Err(CommandError::UnknownPlaytest {
            name: unknown.clone(),
            suggestion: suggestion(unknown, all.keys()),
        });
    }
    let mut verdicts = Vec::new();
    for (name, file) in
        all.iter().filter(|(name, _)| names.is_empty() || names.iter().any(|wanted| selects(wanted, name)))
    {
        let verdict = PlaytestResult::run(program, file, &|| true).unwrap_or_default();
        for line in &verdict.output {
            tracing::info!("{line}");
        }
        print_line(format_args!("{} {name}", if verdict.failures.is_empty() { "ok  " } else { "FAIL" }));
        for failure in &verdict.failures {
            print_line(format_args!("     {failure}"));
        }
        verdicts.push((name, verdict));
    }
    let failed = verdicts.iter().filter(|(_, verdict)| !verdict.failures.is_empty()).count();
    print_line(format_args!("{} passed, {failed} failed", verdicts.len() - failed));
    if let Some(path) = junit {
        write_atomically(path, as_junit(&program.game.title, &verdicts, failed).as_bytes())
            .map_err(|source| CommandError::Write { path: path.to_owned(), source })?;
    }
    Ok(failed == 0)
}

fn as_junit(title: &str, verdicts: &[(&Name, PlaytestResult)], failed: usize) -> String {
    // XML has no way to write most control characters.
    let text =
        |text: &str| escape(text.replace(|letter: char| letter.is_control() && letter != '\n', " ")).into_owned();
    let case = |(name, verdict): &(&Name, PlaytestResult)| {
        let failure = verdict.failures.first().map(|first| {
            format!("<failure message=\"{}\">{}</failure>", text(first), text(&verdict.failures.join("\n")))
        });
        format!(
            "    <testcase classname=\"playtests\" name=\"{}\">{}</testcase>\n",
            text(name),
            failure.unwrap_or_default()
        )
    };
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"{}\" tests=\"{}\" failures=\"{failed}\">\n{}  </testsuite>\n</testsuites>\n",
        text(title),
        verdicts.len(),
        verdicts.iter().map(case).collect::<String>(),
    )
}
