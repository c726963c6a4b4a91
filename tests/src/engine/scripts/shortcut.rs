//! The shortcut for plain handlers, against Rhai itself: seeded random handlers must do the same either way.

use fastrand::Rng;

use crate::support::Play;

/// The shortcut does not know this call, so a handler that begins with it is left to Rhai.
const DETOUR: &str = "world_name();";
const WORLD: &str = "{ id: 'a', tags: ['one'], components: { probe: {}, seat: {}, transform: { position: [1, 2] } },
      children: { hat: { components: { transform: {} } } } },
    { id: 'wall', components: { transform: { position: [100, 2] } } }";
const SCHEMA: &str = "{ fields: { n: { type: 'int', default: 3 }, f: { type: 'float', default: 0.1, max: 500 },
    b: { type: 'bool' }, v: { type: 'vec2', default: [3, 4] }, t: { type: 'text', default: 'one' },
    hat: { type: 'entity', default: 'a/hat' }, wall: { type: 'entity', default: 'wall' } } }";

#[derive(Clone, Copy)]
enum Kind {
    Number,
    Bool,
    Vec2,
    Other,
}

impl Kind {
    const ALL: [Self; 4] = [Self::Number, Self::Bool, Self::Vec2, Self::Other];

    /// What can be assigned to. The wall is not the handler's to write.
    fn targets(self) -> &'static str {
        match self {
            Self::Number => {
                "this.probe.n; this.probe.f; this.probe.v.x; this.transform.position.y; this[\"probe\"][\"n\"]; n; n; v.y;
                 game.transform.rotation; this.probe.hat.transform.rotation; own.probe.f; part.n; own.transform.rotation"
            }
            Self::Bool => "this.probe.b; this.probe.b; b",
            Self::Vec2 => "this.probe.v; v; this.transform.scale; game.transform.position; this.probe.hat.transform.position",
            Self::Other => "this.probe.t; this.probe.wall; this.probe.wall.transform.rotation; own; msg.dt",
        }
    }

    fn leaves(self) -> &'static str {
        match self {
            Self::Number => {
                "0; 1; 2; -3; 7; 0.0; 0.5; -1.25; 0.1; 0.10000001; 90; 1e30; 9223372036854775807; LIMIT; msg.dt;
                 strength(\"right\"); this.world_position.x"
            }
            Self::Bool => {
                "true; false; held(\"right\"); pressed(\"right\"); this.has(\"body\"); this.has(\"probe\");
                 own.has_tag(this.probe.t)"
            }
            Self::Vec2 => "this.world_position; this.probe.hat.world_position; this.probe.wall.transform.position",
            Self::Other => {
                "(); \"one\"; \"two\"; \"a text that is too long to hold in place\"; this; game; this.parent; this.body;
                 this.probe.hat.parent; this.probe; this.id; msg.nothing; held(\"nothing\")"
            }
        }
    }

    /// `N`, `B`, `V` and `O` stand for an expression of each kind.
    fn forms(self) -> &'static str {
        match self {
            Self::Number => {
                "(N + N); (N - N); (N * N); (N / N); (N % N); (-(N)); abs(N); min(N, N); max(N, N); clamp(N, N, N);
                 sin(N); floor(N); (N).round(); atan2(N, N); sign(N); (V).length(); (V).x; twice(N); this.bump(N);
                 this.bump(N).max(N); (if B { N } else { N })"
            }
            Self::Bool => {
                "(N < N); (N <= N); (N > N); (N >= N); (N == N); (N != N); (B && B); (B || B); (!(B)); (B == B);
                 (V == V); (O == O); (O != ()); (N == ()); (O == N)"
            }
            Self::Vec2 => "vec2(N, N); (V + V); (V - V); (V * N); (N * V); (V / N); (-(V)); twice(V)",
            Self::Other => "(if B { O } else { O }); (if B { N })",
        }
    }
}

fn pick(random: &mut Rng, choices: &'static str) -> &'static str {
    random.choice(choices.split(';').map(str::trim).collect::<Vec<_>>()).unwrap()
}

fn expression(random: &mut Rng, kind: Kind, depth: u32) -> String {
    // Now and then of the wrong kind, for the faults.
    let kind = if random.u32(..60) == 0 { random.choice(Kind::ALL).unwrap() } else { kind };
    match random.u32(..2 + depth * 2) {
        0 => pick(random, kind.leaves()).into(),
        1 => pick(random, kind.targets()).into(),
        _ => {
            let form = pick(random, kind.forms());
            let fill = |letter: char| match "NBVO".find(letter) {
                Some(kind) => expression(random, Kind::ALL[kind], depth - 1),
                None => letter.to_string(),
            };
            form.chars().map(fill).collect()
        }
    }
}

fn statement(random: &mut Rng, depth: u32) -> String {
    let kind = Kind::ALL[[0, 0, 0, 0, 0, 1, 1, 2, 2, 3][random.usize(..10)]];
    let (target, value) = (pick(random, kind.targets()), expression(random, kind, 2));
    match (random.u32(..12), kind) {
        (0..3, _) if depth > 0 => {
            let [then, otherwise] = [(); 2].map(|()| [depth - 1, 0].map(|depth| statement(random, depth)).concat());
            format!("if {} {{ {then} }} else {{ {otherwise} }}\n", expression(random, Kind::Bool, 2))
        }
        (3, Kind::Number) => format!("let n = {value};\n"),
        (4, Kind::Bool) => format!("if {value} {{ return; }}\n"),
        (5..9, Kind::Number) => format!("{target} {} {value};\n", pick(random, "+=; -=; *=; /=; %=")),
        (5..9, Kind::Vec2) => format!("{target} {} {value};\n", pick(random, "+=; -=")),
        _ => format!("{target} = {value};\n"),
    }
}

/// The state and the faults after a few ticks, and how many allocations the last one made.
fn outcome(first_line: &str, body: &str) -> ((u64, Vec<String>), u64) {
    let script = format!(
        "const LIMIT = 4;
        fn twice(n) {{ n += n; n }}
        fn bump(by) {{ if by < 0 {{ return 1; }} this.probe.n += 1; by }}
        fn on_tick(msg) {{
            {first_line}
            let n = 2; let b = this.probe.b; let v = this.probe.v; let own = this; let part = this.probe;
            {body}
            this.transform.position += v * 0.5 + vec2(n, if b {{ 1 }} else {{ 0 }});
        }}"
    );
    let game = ("game.json", "{ start: 'level', components: { transform: {} } }");
    let mut play =
        Play::with_more(WORLD, &[game, ("components/probe.json", SCHEMA), ("components/probe.rhai", &script)]);
    play.run(1).press("right").run(2);
    let allocations = allocation_counter::measure(|| _ = play.run(1)).count_total;
    ((play.game().hash(), play.faults()), allocations)
}

#[test]
fn a_handler_that_reads_after_its_own_write_sees_what_it_would_in_rhai() {
    for body in [
        "this.probe.f = this.bump(0).max(this.probe.n);",
        "this.seat.number = 1; this.probe.b = held(\"right\"); this.seat.number = 0;",
    ] {
        let (short, long) = (outcome("", body).0, outcome(DETOUR, body).0);
        assert!(short == long && long.1.is_empty(), "{body}: {short:?} and {long:?}");
    }
}

#[test]
fn random_handlers_leave_the_same_state_and_faults_with_and_without_the_shortcut() {
    let (cases, mut taken, mut failed) = (400, 0, 0);
    for seed in 0..cases {
        let mut random = Rng::with_seed(seed);
        let body: String = (0..3).map(|_| statement(&mut random, 1)).collect();
        let ((short, few), (long, many)) = (outcome("", &body), outcome(DETOUR, &body));
        assert_eq!(short, long, "seed {seed}:\n{body}");
        taken += u64::from(few + 5 < many);
        failed += u64::from(!long.1.is_empty());
    }
    assert!(taken > cases / 4 && failed > cases / 10, "{taken} took the shortcut and {failed} failed");
}
