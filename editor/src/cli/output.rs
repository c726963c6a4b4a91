//! A command's own output, which goes to standard output.

/// Writes a line to standard output. Unlike `println!`, it does not panic when the reader has gone, as `head` does.
pub(super) fn print_line(line: impl std::fmt::Display) {
    use std::io::Write;
    _ = writeln!(std::io::stdout(), "{line}");
}

/// A count with its noun, such as `1 error` or `2 errors`.
pub(super) fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}
