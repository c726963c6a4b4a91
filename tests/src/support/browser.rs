//! Headless Chromium, steered through its debugging pipe, and a server for one folder on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value as Json, json};

const FLAGS: &str = "--headless --remote-debugging-pipe --window-size=1280,860 --use-angle=swiftshader --enable-unsafe-swiftshader \
    --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync";

/// Serves until the tests end, and returns the address.
pub fn serve(folder: &Path) -> String {
    let (listener, folder) = (TcpListener::bind("127.0.0.1:0").unwrap(), folder.to_owned());
    let address = format!("http://{}/", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let folder = folder.clone();
            std::thread::spawn(move || answer(stream, folder));
        }
    });
    address
}

fn answer(mut stream: TcpStream, folder: PathBuf) -> Option<()> {
    let head: Vec<_> =
        BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let name = head.first()?.split([' ', '?']).nth(1)?.rsplit('/').next()?;
    let (status, body) = std::fs::read(folder.join(name)).map_or((404, Vec::new()), |body| (200, body));
    let kind = if name.ends_with(".js") { "text/javascript" } else { "text/html" };
    write!(stream, "HTTP/1.0 {status} \r\nContent-Type: {kind}\r\nContent-Length: {}\r\n\r\n", body.len()).ok()?;
    stream.write_all(&body).ok()
}

pub struct Browser {
    process: Child,
    answers: BufReader<ChildStdout>,
    session: Json,
    _profile: tempfile::TempDir,
}

impl Browser {
    /// `CHROMIUM` names the program, if it is not `chromium`.
    pub fn start() -> Self {
        // It reads descriptor 3 and writes 4, and as root it starts only without its sandbox.
        let line = format!(
            r#"exec "${{CHROMIUM:-chromium}}" {FLAGS} --user-data-dir="$0" $([ "$(id -u)" = 0 ] && echo --no-sandbox) 3<&0 4>&1 >/dev/null 2>&1"#
        );
        let (profile, mut command) = (tempfile::tempdir().unwrap(), Command::new("sh"));
        let mut process = command
            .args(["-c", &line])
            .arg(profile.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut browser = Self {
            answers: BufReader::new(process.stdout.take().unwrap()),
            process,
            session: Json::Null,
            _profile: profile,
        };
        browser.new_tab();
        browser
    }

    /// Goes on in a new tab, and returns the one before it.
    pub fn new_tab(&mut self) -> Json {
        let before = self.session.take();
        let target = self.call("Target.createTarget", json!({ "url": "about:blank" }))["targetId"].take();
        self.session =
            self.call("Target.attachToTarget", json!({ "targetId": target, "flatten": true }))["sessionId"].take();
        self.call("Page.enable", json!({}));
        before
    }

    /// Goes on in another tab, and returns the one before it.
    pub fn switch_to(&mut self, tab: Json) -> Json {
        let before = std::mem::replace(&mut self.session, tab);
        self.call("Page.bringToFront", json!({}));
        before
    }

    pub fn call(&mut self, method: &str, parameters: Json) -> Json {
        let mut request = json!({ "id": 1, "method": method, "params": parameters });
        if !self.session.is_null() {
            request["sessionId"] = self.session.clone();
        }
        write!(self.process.stdin.as_ref().unwrap(), "{request}\0").unwrap();
        loop {
            let mut bytes = Vec::new();
            self.answers.read_until(0, &mut bytes).unwrap();
            let mut message: Json =
                serde_json::from_slice(bytes.strip_suffix(&[0]).expect("Chromium has ended")).unwrap();
            if message["id"] == 1 {
                return message["result"].take();
            }
        }
    }

    pub fn open(&mut self, address: &str) -> &mut Self {
        self.value("window.weft = undefined");
        self.call("Page.navigate", json!({ "url": address }));
        self
    }

    pub fn value(&mut self, expression: &str) -> Json {
        self.call("Runtime.evaluate", json!({ "expression": expression, "returnByValue": true }))["result"]["value"]
            .take()
    }

    /// The expression's value, once it is neither missing nor false.
    #[track_caller]
    pub fn wait_for(&mut self, expression: &str) -> Json {
        super::eventually(expression, || {
            let status = self.value("document.getElementById('status').textContent");
            assert!(!status.as_str().is_some_and(|status| status.contains("cannot run")), "{status}");
            !matches!(self.value(expression), Json::Null | Json::Bool(false))
        });
        self.value(expression)
    }

    pub fn press_enter(&mut self) -> &mut Self {
        for kind in ["keyDown", "keyUp"] {
            self.call(
                "Input.dispatchKeyEvent",
                json!({ "type": kind, "key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 13 }),
            );
        }
        self
    }

    pub fn screenshot(&mut self) -> image::RgbaImage {
        let data = self.call("Page.captureScreenshot", json!({}))["data"].take();
        image::load_from_memory(&BASE64_STANDARD.decode(data.as_str().unwrap()).unwrap()).unwrap().into_rgba8()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
