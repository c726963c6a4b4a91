//! Seeded random programs must do in Weft's VM what they do in Rhai's evaluator.
//!
//! A comparer must never overflow, since Rhai hides an error inside one and Weft reports it.

use fastrand::Rng;

use super::oracle::{in_rhai, in_weft, rhai_engine};

const HELPERS: &str = r#"
fn twice(x) { x + x }
fn fib(n) { if n < 2 { return n; } fib(n - 1) + fib(n - 2) }
fn bump(by) { this += by; this }
fn grow(item) { this.push(item); this.len() }
fn spoil(list) { list.push(0); list[0] = 9; list.len() }
fn checked(n) { if n % 3 == 0 { throw n; } n }
fn int.describe() { `int ${this}` }
fn describe() { `other ${this}` }
fn count_up() { this.probe.n += 1; this.probe.n }
fn first_even(list) { for item in list { if item % 2 == 0 { return item; } } -1 }
"#;

/// For each kind, its letter, its leaves and its forms. In a form, `$` and a letter stand for a part of that kind.
/// `@` stands for a number that is new in the program.
const GRAMMAR: [(char, &str, &str); 8] = [
    (
        'I',
        "0 ¦ 1 ¦ 2 ¦ 3 ¦ (-1) ¦ 7 ¦ (-12) ¦ i ¦ i ¦ j ¦ j ¦ this.probe.n ¦ a.len() ¦ t.len ¦ g[1][0] ¦ this.probe.grid[0][1]",
        "($I + $I) ¦ ($I - $I) ¦ ($I * $I % 1000) ¦ ($I / 3) ¦ ($I % 5) ¦ (100 / $I) ¦ (-$I) ¦ ($I & $I) ¦ ($I | $I) ¦ ($I ^ $I)
         ¦ ($I % 9 << 2) ¦ ($I >> $I) ¦ (($I % 4) ** 3) ¦ ($I + $I * 2 - $I) ¦ abs($I) ¦ min($I, $I) ¦ max($I, $I) ¦ sign($I)
         ¦ twice($I) ¦ fib($I % 7) ¦ i.bump($I) ¦ g[0][0].bump($I) ¦ a.grow($I) ¦ this.probe.list.grow($I) ¦ spoil($A) ¦ this.count_up()
         ¦ first_even($A) ¦ $A.len() ¦ $T.len() ¦ $M.len() ¦ ($A[$I % 2]) ¦ (a.pop() ?? $I) ¦ (this.probe.list.pop() ?? $I)
         ¦ (a.shift() ?? 0) ¦ (m.a ?? $I) ¦ (m[$K] ?? $I) ¦ (m.remove($K) ?? 0) ¦ (this.probe.free[$K] ?? 0) ¦ (m.none?.deep[1] ?? $I)
         ¦ $A.index_of($I) ¦ $T.index_of($K) ¦ $A.reduce(|sum, x| sum + x + j, 0) ¦ (if $B { $I } else { $I })
         ¦ ({ let i = $I; i + $I }) ¦ ({ i += 1; $I }) ¦ ({ $S $I }) ¦ (loop { $S break $I; }) ¦ (|x| x * 2 + j).call($I)
         ¦ Fn(\"twice\").curry($I).call() ¦ (switch $I { 0 => $I, 1 | 2 if $B => $I, 2 => 20, 3..6 => $I, 5..=9 if $B => 9, _ => $I })
         ¦ (switch $T { \"a\" => 1, \"one\" | \"\" => $I, _ => 0 }) ¦ (switch $A { [] => 0, [1, 2] => 1, _ => $I })",
    ),
    (
        'F',
        "0.0 ¦ 0.5 ¦ (-1.25) ¦ 0.1 ¦ 0.10000001 ¦ 3.0 ¦ 1e-9 ¦ f ¦ f",
        "($F + $F) ¦ ($F - $I) ¦ ($I * 0.25) ¦ ($F * 0.3) ¦ ($F / 4) ¦ ($F % 2.5) ¦ (-$F) ¦ abs($F) ¦ min($F, $I) ¦ max($F, $F)
         ¦ (if $B { $F } else { $F })",
    ),
    (
        'B',
        "true ¦ false ¦ b ¦ b",
        "($I < $I) ¦ ($I <= $I) ¦ ($I == $I) ¦ ($I != $I) ¦ ($F > $F) ¦ ($F >= $I) ¦ ($F == $F) ¦ ($I < $F) ¦ ($F <= $F) ¦ ($T < $T)
         ¦ ($T == $T) ¦ ($A == $A) ¦ ($M != $M) ¦ ($I == $T) ¦ ($I > ()) ¦ ($B && $B) ¦ ($B || $B) ¦ ($B && $B || $B && $B) ¦ (!$B)
         ¦ ($B ^ $B) ¦ ($B & $B) ¦ ($I in $A) ¦ ($I !in 0..5) ¦ ($K in $M) ¦ ($K in $T) ¦ $A.some(|x| x > j) ¦ $A.all(|x, n| x >= n)
         ¦ $T.starts_with($K) ¦ $A.is_empty ¦ i[$I % 4]",
    ),
    ('K', "\"a\" ¦ \"b\" ¦ \"ñ\" ¦ \"one\"", "`k${$I % 2}` ¦ (if $B { $K } else { $K })"),
    (
        'T',
        "\"\" ¦ \"a\" ¦ \"añb, c\" ¦ t ¦ t ¦ this.probe.text",
        "($K + $T) ¦ ($T + $I) ¦ ($F + $K) ¦ ($T + 'x') ¦ (\"t\" + $T - $K) ¦ `${$I}:${$F} ${$B}` ¦ `${$A}${$M}` ¦ $T.to_upper() ¦ $T.sub_string($I, $I)
         ¦ $I.describe() ¦ $F.describe() ¦ type_of($I) ¦ $T.to_debug() ¦ t.pop($I) ¦ ($K + $T[1..3])",
    ),
    (
        'A',
        "[] ¦ [1, 2] ¦ [5, 3, 8, 3] ¦ a ¦ a ¦ g[0] ¦ this.probe.list ¦ this.probe.grid[1]",
        "[$I, $I, $I] ¦ ($A + [$I]) ¦ $A.map(|x| x + i) ¦ $A.map(|x, n| { j += 1; x * n }) ¦ $A.filter(|x| x % 2 == 0) ¦ $A.extract($I)
         ¦ a.drain($I, $I) ¦ a.split($I) ¦ $M.values() ¦ $A.order() ¦ $A.order(|x, y| y % 99 - x % 99)
         ¦ $A.zip($A, |x, y| x - y)",
    ),
    (
        'M',
        "#{} ¦ #{ b: 1, a: 2 } ¦ m ¦ m ¦ this.probe.free",
        "#{ a: $I, \"ñ\": $I } ¦ ($M + $M) ¦ $M.filter(|key, value| value > 1)",
    ),
    (
        'S',
        "i += 1; ¦ b = !b; ¦ this.probe.out.push(`${i} ${a}`);",
        "i = $I; ¦ j -= $I; ¦ i %= 7; ¦ j = j + $I; ¦ i = $I - i; ¦ f = $F; ¦ f += $I; ¦ b = $B; ¦ b |= $B; ¦ t = $T; ¦ t += $I; ¦ t = t + $K;
         ¦ a = $A; ¦ a += $I; ¦ a += $A; ¦ m = $M; ¦ m += $M; ¦ a.push($I); ¦ push(a, $I); ¦ a.insert($I, $I); ¦ a.sort(); ¦ a.reverse(); ¦ j = twice(j); ¦ i = checked(i + $I);
         ¦ a.truncate($I); ¦ a.retain(|x| x != j); ¦ a.for_each(|| this += 1); ¦ t.trim(); ¦ t.replace($K, $K); ¦ t.truncate(9);
         ¦ try { a[$I] = $I; } catch { j += 100; } ¦ g[$I % 2][$I % 2] += $I; ¦ g[1] = [$I, $I]; ¦ g[0].push($I); ¦ m[$K] = $I; ¦ m.b = $I;
         ¦ j[$I % 4] = $B; ¦ this.probe.n = $I; ¦ this.probe.n += $I; ¦ this.probe.text = $T; ¦ this.probe.text += $K; ¦ this.probe.list = $A;
         ¦ this.probe.list.push($I); ¦ this.probe.list += $I; ¦ this.probe.list.sort(); ¦ this.probe.grid[$I % 2][$I % 2] -= $I;
         ¦ this.probe.grid[0].push($I); ¦ this.probe.free[$K] = $I; ¦ try { this.probe.list[$I] *= 2; } catch { i = 0; }
         ¦ let i = $I; ¦ let a = $A; ¦ let copy = a; copy.push(1); ¦ { let t = $T; $S } ¦ if $B { $S $S } ¦ if $B { $S } else if $B { $S } else { $S }
         ¦ for k in 0..$I % 4 { $S j += k; } ¦ for j in $I % 3..=3 { if $B { continue; } $S } ¦ for (x, n) in $A.extract(0, 3) { i += x * n; if $B { break; } $S }
         ¦ for k in range(6, $I % 3, -2) { $S i += k; } ¦ for letter in $K { t += letter; }
         ¦ let w@ = 0; while w@ < 3 && $B { w@ += 1; if $B { continue; } $S } ¦ let d@ = 0; do { d@ += 1; $S } until d@ > 1 || $B;
         ¦ try { $S i = checked($I); $S } catch (error) { if type_of(error) == \"i64\" { j = error; } }
         ¦ try { try { checked($I); } catch { $S throw; } } catch { b = true; }
         ¦ let add = |x| { i += x; i }; add.call($I); j = add.call(1);
         ¦ let counter = #{ n: $I, up: |by| { this.n += by; this.n } }; counter.up($I); j = counter.up(1);
         ¦ switch $I % 3 { 0 => { $S }, 1 => { $S } }",
    ),
];

struct ProgramGenerator {
    random: Rng,
    last_number: u32,
}

impl ProgramGenerator {
    fn part(&mut self, kind: char, depth: u32) -> String {
        let (_, leaves, forms) = GRAMMAR.iter().find(|(letter, ..)| *letter == kind).unwrap();
        let is_leaf = depth == 0 || kind != 'S' && self.random.u32(..3) == 0;
        let choices: Vec<_> = if is_leaf { leaves } else { forms }.split('¦').map(str::trim).collect();
        self.last_number += 1;
        let form = self.random.choice(choices).unwrap().replace('@', &self.last_number.to_string());
        let mut text = String::new();
        let mut letters = form.chars().peekable();
        while let Some(letter) = letters.next() {
            match letters.next_if(|next| letter == '$' && next.is_ascii_uppercase()) {
                Some(kind) => text += &self.part(kind, depth - 1),
                None => text.push(letter),
            }
        }
        text
    }

    /// Each statement stands in a `try`, so that a fault is compared too, and the program goes on after it.
    fn program(&mut self) -> String {
        let mut body = String::from(
            "let i = 2; let j = 5; let f = 1.5; let b = true; let t = \"a\"; let a = [1, 2, 3]; let m = #{ a: 4 }; let g = [[0, 1], [2, 3]];\n",
        );
        for _ in 0..12 {
            let (first, second) = (self.part('S', 3), self.part('S', 2));
            body += &format!("try {{ {first} {second} }} catch {{ this.probe.out.push(\"failed\"); }}\n");
            body += "this.probe.out.push(`${[i, j, f, b, t, a, m, g]}`);\n";
            body += "this.probe.out.push(`${[this.probe.n, this.probe.text, this.probe.list, this.probe.free, this.probe.grid]}`);\n";
        }
        format!("{HELPERS}\nfn on_start() {{\n{body}}}")
    }
}

#[test]
fn generated_programs_do_what_they_do_in_rhai() {
    let rounds = std::env::var("WEFT_SCRIPT_ROUNDS").map_or(300, |rounds| rounds.parse().unwrap());
    let engine = rhai_engine();
    let (mut lines, mut failures) = (0, 0);
    for seed in 0..rounds {
        let script = ProgramGenerator { random: Rng::with_seed(seed), last_number: 0 }.program();
        let expected =
            in_rhai(&engine, &script).unwrap_or_else(|error| panic!("seed {seed}, in Rhai: {error}\n{script}"));
        let found = in_weft(&script).unwrap_or_else(|error| panic!("seed {seed}: {error}\n{script}"));
        if let Some(index) = (0..expected.len().max(found.len())).find(|&index| expected.get(index) != found.get(index))
        {
            panic!(
                "seed {seed}, output {index}:\nRhai: {:?}\nWeft: {:?}\n{script}",
                expected.get(index),
                found.get(index)
            );
        }
        lines += expected.len();
        failures += expected.iter().filter(|line| *line == "failed").count();
    }
    assert!(failures > 0 && failures * 8 < lines, "{failures} of {lines} lines are faults, so little is compared");
}
