//! The words that the language keeps for itself.

/// Each keyword, with its help.
pub(super) const KEYWORDS: [(&str, &str); 22] = [
    ("this", "The entity that got the message. In a function that is called as a method, the receiver."),
    ("let", "`let name = value;` declares a variable."),
    ("if", "`if condition { ... } else { ... }` chooses a branch, and has that branch's value."),
    ("else", "The branch of an `if` that runs when the condition is false."),
    ("for", "`for item in items { ... }` runs once for each item of an array, a range or a text."),
    (
        "in",
        "Names the items of a `for`. As an operator, tests whether an array, a map, a range or a text holds a value.",
    ),
    ("return", "Ends the function, with a value if one follows."),
    ("true", "The condition that holds."),
    ("false", "The condition that does not hold."),
    ("while", "`while condition { ... }` repeats for as long as the condition is true."),
    ("loop", "`loop { ... }` repeats until a `break`."),
    ("do", "`do { ... } while condition;` runs once before it tests the condition."),
    ("until", "`do { ... } until condition;` repeats until the condition is true."),
    ("break", "Leaves the innermost loop."),
    ("continue", "Goes on with the next turn of the innermost loop."),
    ("switch", "`switch value { 1 => ..., \"a\" | \"b\" => ..., _ => ... }` chooses the first case that matches."),
    ("throw", "Fails the handler with a value, unless a `try` catches it."),
    ("try", "`try { ... } catch (error) { ... }` goes on after an error."),
    ("catch", "The block that runs when its `try` fails."),
    ("const", "`const NAME = value;` declares a constant."),
    ("fn", "`fn name(a, b) { ... }` declares a function. One named `on_MESSAGE` handles that message."),
    ("private", "Hides a function from other scripts."),
];

/// Words that Rhai refuses after a dot, though it gives them no meaning here.
const RESERVED: [&str; 40] = [
    "as",
    "async",
    "await",
    "call",
    "case",
    "curry",
    "debug",
    "default",
    "eval",
    "exit",
    "export",
    "Fn",
    "go",
    "goto",
    "import",
    "is",
    "is_def_fn",
    "is_def_var",
    "is_shared",
    "match",
    "module",
    "new",
    "nil",
    "null",
    "package",
    "print",
    "protected",
    "public",
    "shared",
    "spawn",
    "static",
    "super",
    "sync",
    "thread",
    "type_of",
    "use",
    "var",
    "void",
    "with",
    "yield",
];

/// The help of a keyword, if `word` is one.
pub(super) fn keyword_help(word: &str) -> Option<&'static str> {
    KEYWORDS.iter().find(|(keyword, _)| *keyword == word).map(|(_, help)| *help)
}

/// Whether a member of this name can be written without quotes.
pub fn is_plain_name(name: &str) -> bool {
    name.trim_start_matches('_').starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        && keyword_help(name).is_none()
        && !RESERVED.contains(&name)
}
