//! Calls each of Rhai's functions and operators with every mix of sample values. Whatever has a result in Rhai must have
//! the same in Weft, unless Rhai's is wrong.

use std::collections::BTreeSet;

use super::oracle::{in_rhai, in_weft, rhai_engine};

const SAMPLES: &str = r#"[(), true, -9, -1, 0, 2, 70, 1.5, 'ñ', "", "b", " añb,c b ", [], [3, 1, 1, 2], ["b", "a"],
    #{}, #{ b: 2, a: 1.5 }, 1..3, 1..=2, |x| x == 1, |x, y| x < y]"#;
/// The last two arguments of four are numbers or arrays, so they try fewer.
const FEW_SAMPLES: &str = "[-1, 0, 2, 70, [], [7]]";

/// The lines `ARGUMENTS => RESULT, FIRST ARGUMENT AFTERWARDS` for each mix that `call` does not fail on.
fn sweep(call: &str, count: usize) -> String {
    let names = &["p", "q", "r", "s"][..count];
    let samples = |index| if count == 4 && index > 0 { FEW_SAMPLES } else { SAMPLES };
    let loops: String = names
        .iter()
        .enumerate()
        .map(|(index, name)| format!("for ({name}, {name}_index) in {} {{ ", samples(index)))
        .collect();
    let shown =
        names.iter().map(|name| format!("${{show({name})}} #${{{name}_index}}")).collect::<Vec<_>>().join(" · ");
    format!(
        "fn show(value) {{ if type_of(value) == \"Fn\" {{ \"Fn\" }} else {{ `${{type_of(value)}} ${{value.to_debug()}}` }} }}
         fn on_start() {{ {loops} try {{
             let x = p; let result = {{ {call} }};
             let text = `${{show(result)}}, ${{show(x)}}`;
             if !text.contains(\"Fn(\") {{ this.probe.out.push(`{shown} => ${{text}}`); }}
         }} catch {{}} {} }}",
        "}".repeat(count)
    )
}

/// Whether Rhai's result for these arguments is a fault that Weft corrects.
fn is_corrected(name: &str, line: &str) -> bool {
    let args: Vec<_> = line.split(" => ").next().unwrap().split(" · ").collect();
    match name {
        // Rhai takes an index before the start as the first item.
        "get" | "set" => args[0].starts_with("array") && args[1].starts_with("i64 -9"),
        // Rhai takes a comparer that fails as "equal", and leaves the array as it is. Only the last sample compares.
        "sort" | "sort_by" | "order" | "order_by" | "dedup" => args.len() > 1 && args[1] != "Fn #20",
        // In Rhai, empty text minus a part is that part, and a character plus empty text stays a character.
        "x - q" | "x -= q;" => args[0].starts_with("string \"\""),
        "x += q;" => args[0].starts_with("char") && args[1].starts_with("string \"\""),
        // Rhai uses the platform's `pow`, where scripts have always had that of `libm`.
        "x ** q" => line.contains("=> f32"),
        // Rhai counts a negative index into text from the start when it writes.
        "x[q] = r;" => args[0].starts_with("string") && args[1].starts_with("i64 -"),
        _ => false,
    }
}

fn differences(name: &str, call: &str, count: usize, engine: &rhai::Engine) -> (usize, Vec<String>) {
    let script = sweep(call, count);
    let expected = in_rhai(engine, &script).unwrap_or_else(|error| panic!("{call}: {error}"));
    let found: BTreeSet<_> = in_weft(&script).unwrap_or_else(|error| panic!("{call}: {error}")).into_iter().collect();
    let ours = |line: &str| {
        let start = format!("{} => ", line.split(" => ").next().unwrap());
        found.iter().find(|ours| ours.starts_with(&start)).map_or("an error", |ours| &ours[start.len()..]).to_owned()
    };
    let wrong = expected.iter().filter(|line| !found.contains(*line) && !is_corrected(name, line));
    (expected.len(), wrong.take(4).map(|line| format!("{call}: {line}; in Weft: {}", ours(line))).collect())
}

#[test]
fn each_of_rhais_functions_gives_the_same_results() {
    let engine = rhai_engine();
    let functions =
        engine.collect_fn_metadata(None, |info| Some((info.metadata.name.to_string(), info.metadata.num_params)), true);
    let (mut compared, mut wrong) = (0, Vec::new());
    for (name, count) in BTreeSet::from_iter(functions) {
        let args = ["q", "r", "s"][..count.saturating_sub(1)].join(", ");
        let call = match name.as_str() {
            // Printing gives nothing to compare, and a closure's name is a hash.
            "print" | "debug" | "name" | "get$name" => continue,
            // Rhai never ends when it pads with empty text.
            "pad" => "if r == \"\" && type_of(x) == \"string\" { throw; } x.pad(q, r)".into(),
            // These give something to loop over.
            "chars" | "bits" | "range" | "to_blob" => {
                format!("let all = []; for item in x.{name}({args}) {{ all.push(item); }} all")
            }
            "get$chars" | "get$bits" => format!("let all = []; for item in x.{} {{ all.push(item); }} all", &name[4..]),
            _ if let Some(property) = name.strip_prefix("get$") => format!("x.{property}"),
            _ if name.starts_with(char::is_alphabetic) && count > 0 => format!("x.{name}({args})"),
            _ => continue,
        };
        let (count, differences) = differences(&name, &call, count, &engine);
        compared += count;
        wrong.extend(differences);
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(compared > 3000, "only {compared} results were compared");
}

#[test]
fn each_operator_gives_the_same_results() {
    let engine = rhai_engine();
    let arithmetic = ["+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"];
    let others = ["**", "==", "!=", "<", "<=", ">", ">=", "..", "..=", "in", "&&", "||", "??"];
    let binary = arithmetic.iter().chain(&others).map(|op| format!("x {op} q"));
    let assignments = arithmetic.iter().map(|op| format!("x {op}= q;"));
    let mut calls: Vec<_> =
        binary.chain(assignments).chain(["x[q]".into(), "x?[q]".into()]).map(|call| (call, 2)).collect();
    calls.extend([("-x".into(), 1), ("!x".into(), 1), ("+x".into(), 1), ("x?.b".into(), 1), ("x[q] = r;".into(), 3)]);
    let (mut compared, mut wrong) = (0, Vec::new());
    for (call, count) in calls {
        let (count, differences) = differences(&call, &call, count, &engine);
        compared += count;
        wrong.extend(differences);
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(compared > 3000, "only {compared} results were compared");
}
