//! `weft test`.

use std::path::Path;
use std::sync::Arc;

use quick_xml::escape::escape;
use weft_engine::prelude::{Name, Program};
use weft_engine::tooling::{suggestion, write_atomically};

use super::{Failure, say};
use crate::play::Verdict;

/// Returns whether all passed. A name may also be a folder of playtests.
pub fn test(program: &Arc<Program>, names: &[String], junit: Option<&Path>) -> Result<bool, Failure> {
    program.diagnostics.iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
    if program.has_errors() {
        return Err(Failure::Other("no playtest was run, because of the errors above".into()));
    }
    let all = program.playtests();
    let selects = |wanted: &str, name: &str| {
        name.strip_prefix(wanted.trim_end_matches(".json").trim_end_matches('/'))
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    if let Some(unknown) = names.iter().find(|wanted| !all.keys().any(|name| selects(wanted, name))) {
        return Err(Failure::WrongCall(format!("there is no playtest `{unknown}`{}", suggestion(unknown, all.keys()))));
    }
    let mut verdicts = Vec::new();
    for (name, file) in
        all.iter().filter(|(name, _)| names.is_empty() || names.iter().any(|wanted| selects(wanted, name)))
    {
        let verdict = Verdict::of(program, file, &|| true).unwrap_or_default();
        verdict.output.iter().for_each(|line| eprintln!("{line}"));
        say(format_args!("{} {name}", if verdict.faults.is_empty() { "ok  " } else { "FAIL" }));
        verdict.faults.iter().for_each(|fault| say(format_args!("     {fault}")));
        verdicts.push((name, verdict));
    }
    let failed = verdicts.iter().filter(|(_, verdict)| !verdict.faults.is_empty()).count();
    say(format_args!("{} passed, {failed} failed", verdicts.len() - failed));
    if let Some(path) = junit {
        write_atomically(path, as_junit(&program.game.title, &verdicts, failed).as_bytes())
            .map_err(|error| Failure::Other(format!("{} cannot be written: {error}", path.display())))?;
    }
    Ok(failed == 0)
}

fn as_junit(title: &str, verdicts: &[(&Name, Verdict)], failed: usize) -> String {
    // XML has no way to write most control characters.
    let text =
        |text: &str| escape(text.replace(|letter: char| letter.is_control() && letter != '\n', " ")).into_owned();
    let case = |(name, verdict): &(&Name, Verdict)| {
        let failure = verdict.faults.first().map(|first| {
            format!("<failure message=\"{}\">{}</failure>", text(first), text(&verdict.faults.join("\n")))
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
