//! `weft lsp`, driven over its standard input and output as an editor drives it.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::support::{Folder, binary, run};

const FILES: [(&str, &str); 4] = [
    ("my gäme/game.json", "{ start: 'level' }"),
    ("my gäme/worlds/level.json", "{ entities: [{ id: 'a', components: { guard: {} } }] }"),
    ("my gäme/components/guard.json", "{ fields: {\n  speed: { type: 'float', doc: 'How fast.' } } }"),
    ("my gäme/components/guard.rhai", "fn on_tick(msg) { this.guard.speed += 1; }"),
];

struct LspClient {
    server: Child,
    messages: Receiver<Json>,
    /// The URI of the folder, with a slash at its end.
    base: String,
    /// What the server has published and not cleared, by path in the folder.
    diagnostics: BTreeMap<String, Vec<Json>>,
}

impl LspClient {
    fn start(folder: &Folder, arguments: &[&str]) -> Self {
        let mut server =
            binary("weft").arg("lsp").args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = channel();
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).unwrap() > 0 && output.read_line(&mut header).unwrap() > 0 {
                let mut body = vec![0; header.strip_prefix("Content-Length:").unwrap().trim().parse().unwrap()];
                output.read_exact(&mut body).unwrap();
                _ = sender.send(serde_json::from_slice(&body).unwrap());
                header.clear();
            }
        });
        let path = folder.path().to_str().unwrap().replace('\\', "/");
        let base = format!("file:///{}/", path.trim_start_matches('/'));
        Self { server, messages, base, diagnostics: BTreeMap::new() }
    }

    fn initialized(mut self, params: Json) -> Self {
        assert_eq!(self.request("initialize", params)["result"]["capabilities"]["hoverProvider"], true);
        self.notify("initialized", json!({}));
        self
    }

    fn uri(&self, path: &str) -> String {
        format!("{}{}", self.base, path.replace(' ', "%20").replace('ä', "%C3%A4"))
    }

    fn send(&mut self, body: &str) {
        write!(self.server.stdin.as_mut().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    fn notify(&mut self, method: &str, params: Json) {
        self.send(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    /// The time limit only keeps a failure from hanging.
    fn receive(&mut self) -> Json {
        let message = self.messages.recv_timeout(Duration::from_secs(60)).unwrap();
        if message["method"] == "textDocument/publishDiagnostics" {
            let uri = message["params"]["uri"].as_str().unwrap().strip_prefix(&self.base).unwrap();
            let found = message["params"]["diagnostics"].as_array().unwrap().clone();
            self.diagnostics.insert(uri.replace("%20", " ").replace("%C3%A4", "ä"), found);
            self.diagnostics.retain(|_, found| !found.is_empty());
        }
        message
    }

    fn response(&mut self) -> Json {
        std::iter::repeat_with(|| self.receive()).find(|message| message["method"].is_null()).unwrap()
    }

    fn request(&mut self, method: &str, params: Json) -> Json {
        self.send(&json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string());
        self.response()
    }

    fn open(&mut self, path: &str, text: &str) {
        self.notify(
            "textDocument/didOpen",
            json!({ "textDocument": { "uri": self.uri(path), "version": 1, "text": text } }),
        );
    }

    fn close(&mut self, path: &str) {
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(path) } }));
    }

    fn ask(&mut self, what: &str, path: &str, line: u32, character: u32) -> Json {
        let position = json!({ "line": line, "character": character });
        let params = json!({ "textDocument": { "uri": self.uri(path) }, "position": position });
        self.request(&format!("textDocument/{what}"), params).get("result").unwrap().clone()
    }

    /// The server publishes what it has before it answers any request.
    fn problems(&mut self) -> &BTreeMap<String, Vec<Json>> {
        self.request("none", json!({}));
        &self.diagnostics
    }

    fn exit(mut self) -> Option<i32> {
        self.notify("exit", Json::Null);
        self.server.wait().unwrap().code()
    }
}

fn range(line: u32, start: u32, end: u32) -> Json {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

#[test]
fn an_editor_gets_problems_and_help_for_the_text_that_it_has_not_saved() {
    let folder = Folder::new(&FILES);
    let script = FILES[3].0;
    let mut client = LspClient::start(&folder, &[]).initialized(json!({ "capabilities": {} }));
    client.open(script, "\u{feff}fn on_tick(msg) {\r\n/*🦇*/ this.guard.sped = random(1, 2);\r\n}");
    let problem = client.problems()[script][0].clone();
    assert!(problem["message"].as_str().unwrap().contains("`speed`"), "{problem}");
    assert_eq!((&problem["range"], &problem["severity"]), (&range(1, 18, 22), &json!(2)));

    let completion = client.ask("completion", script, 1, 20);
    assert_eq!(completion["items"][0]["textEdit"], json!({ "range": range(1, 18, 22), "newText": "speed" }));
    let changes = json!([{ "range": range(1, 18, 22), "text": "speed" }]);
    let document = json!({ "uri": client.uri(script), "version": 2 });
    client.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }));
    assert_eq!(client.problems(), &BTreeMap::new());

    let hover = client.ask("hover", script, 1, 19);
    assert!(hover["contents"]["value"].as_str().unwrap().starts_with("guard.speed: float\n\nHow fast."), "{hover}");
    assert_eq!(client.ask("hover", script, 0, 5)["range"], range(0, 4, 11));
    assert_eq!(client.ask("signatureHelp", script, 1, 36)["signatures"][0]["parameters"], json!([{ "label": "high" }]));
    let target = client.ask("definition", script, 1, 19);
    assert_eq!((&target["uri"], &target["range"]["start"]["line"]), (&json!(client.uri(FILES[2].0)), &json!(1)));

    // An open schema overrides the disk too, until it is closed.
    client.open(FILES[2].0, "{ fields: {} }");
    assert_eq!(Vec::from_iter(client.problems().keys()), [script]);
    client.close(FILES[2].0);
    assert_eq!(client.problems(), &BTreeMap::new());

    // A shared script is checked before anything uses it, and before it is first saved.
    let shared = "my gäme/scripts/new.rhai";
    for (text, severity) in [("fn f() { craete(1) }", 2), ("fn f( {", 1)] {
        client.open(shared, text);
        assert_eq!(client.problems()[shared][0]["severity"], severity);
        client.close(shared);
        assert_eq!(client.problems(), &BTreeMap::new());
    }

    assert_eq!(client.request("shutdown", Json::Null).get("result"), Some(&Json::Null));
    assert_eq!(client.exit(), Some(0));
    let on_disk = walkdir::WalkDir::new(folder.path().join("my gäme")).into_iter();
    assert_eq!(on_disk.filter(|entry| entry.as_ref().unwrap().file_type().is_file()).count(), FILES.len());
    assert_eq!(folder.read(script), FILES[3].1);
}

#[test]
fn the_server_lists_what_weft_check_lists_and_follows_the_disk() {
    let folder = Folder::new(&FILES);
    folder.write(FILES[1].0, "{ entities: [{ type: 'nobody' }] }");
    folder.write(FILES[3].0, "fn on_tick(msg) { goto_world(\"levle\"); emit(\"unheard\"); }");
    let project = folder.file("my gäme");
    let checked: Vec<Json> = serde_json::from_str(&run("weft", &["check", &project, "--json"]).1).unwrap();
    let mut expected = Vec::from_iter(checked.iter().map(|problem| problem["message"].to_string()));
    expected.sort();
    assert!(expected.len() >= 3, "{expected:?}");

    let by_argument = LspClient::start(&folder, &[&project]).initialized(json!({}));
    let by_workspace = LspClient::start(&folder, &[]);
    let root = json!({ "rootUri": by_workspace.uri("my gäme") });
    let mut clients = [by_argument, by_workspace.initialized(root)];
    for client in &mut clients {
        let mut found = Vec::from_iter(client.problems().values().flatten().map(|found| found["message"].to_string()));
        found.sort();
        assert_eq!(found, expected);
    }
    folder.write(FILES[1].0, FILES[1].1);
    folder.write(FILES[3].0, FILES[3].1);
    for mut client in clients {
        while !client.diagnostics.is_empty() {
            client.receive();
        }
        assert_eq!(client.exit(), Some(1), "the protocol asks for 1 where no shutdown came first");
    }
}

#[test]
fn what_the_server_cannot_serve_gets_a_proper_answer() {
    let (folder, elsewhere) = (Folder::new(&FILES), "elsewhere/a.rhai");
    let mut client = LspClient::start(&folder, &["--stdio"]);
    assert_eq!(client.request("textDocument/hover", json!({}))["error"]["code"], -32002);
    let mut client = client.initialized(Json::Null);
    for (body, id, code) in
        [("{ oops", Json::Null, -32700), ("[]", Json::Null, -32600), (r#"{"id":7}"#, json!(7), -32600)]
    {
        client.send(body);
        let response = client.response();
        assert_eq!((response.get("id"), &response["error"]["code"]), (Some(&id), &json!(code)), "{body}");
    }
    client.notify("textDocument/didOpen", json!(5));
    client.notify("$/unknown", json!({}));
    assert_eq!(client.request("initialize", json!({}))["error"]["code"], -32600);
    assert_eq!(client.request("textDocument/rename", json!({}))["error"]["code"], -32601);
    assert_eq!(client.request("textDocument/hover", json!({ "position": -1 }))["error"]["code"], -32602);

    client.open(elsewhere, "fn (");
    client.open(FILES[3].0, "");
    assert_eq!(client.ask("completion", elsewhere, 0, 0), Json::Null);
    assert_eq!(client.ask("completion", FILES[2].0, 0, 0), Json::Null);
    assert_eq!(client.ask("hover", FILES[3].0, 99, 99), Json::Null);
    assert_eq!(client.problems(), &BTreeMap::new());

    client.request("shutdown", Json::Null);
    assert_eq!(client.request("textDocument/hover", json!({}))["error"]["code"], -32600);
    assert_eq!(client.exit(), Some(0));
    let (status, output, errors) = run("weft", &["lsp", &folder.file("none")]);
    assert!(status == 2 && output.is_empty() && errors.contains("cannot open"), "{errors}");
}
