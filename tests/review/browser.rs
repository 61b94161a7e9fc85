//! Headless Chromium, driven through its DevTools pipe, so that keys and the pointer are real.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(180);
/// Chromium wants the pipe on descriptors 3 and 4.
const START: &str = "exec chromium \"$@\" 3<&0 4>&1 </dev/null >log 2>&1";
const FLAGS: &str = "--headless --remote-debugging-pipe --user-data-dir=profile --disable-gpu \
    --disable-quic --no-first-run --disable-background-networking --disable-component-update \
    --disable-sync --disable-extensions --disable-dev-shm-usage";

pub struct Browser {
    process: Child,
    messages: Receiver<Value>,
    folder: TempDir,
    session: Value,
    calls: u64,
    events: Vec<Value>,
}

impl Browser {
    pub fn open(html: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let page = folder.path().join("page.html");
        fs::write(&page, html).unwrap();
        let mut command = Command::new("sh");
        command.args(["-c", START, "sh"]).args(FLAGS.split(' ')).current_dir(&folder);
        // It does not start as root with its sandbox.
        command.args((page.metadata().unwrap().uid() == 0).then_some("--no-sandbox"));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, messages)) =
            (BufReader::new(process.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            let mut all = output.split(0).map_while(|it| serde_json::from_slice(&it.ok()?).ok());
            all.try_for_each(|message| sender.send(message))
        });
        let mut browser =
            Self { process, messages, folder, session: Value::Null, calls: 0, events: Vec::new() };
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": target["targetId"], "flatten": true });
        browser.session = browser.call("Target.attachToTarget", attach)["sessionId"].take();
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.resize(1400, 900);
        browser.events.clear();
        browser.call("Page.navigate", json!({ "url": format!("file://{}", page.display()) }));
        while !browser.events.iter().any(|event| event["method"] == "Page.loadEventFired") {
            let event = browser.receive();
            browser.events.push(event);
        }
        browser
    }

    fn receive(&self) -> Value {
        self.messages.recv_timeout(PATIENCE).unwrap_or_else(|cause| {
            let log = fs::read_to_string(self.folder.path().join("log")).unwrap_or_default();
            panic!("chromium does not answer ({cause}); is it on the PATH?\n{log}")
        })
    }

    fn send(&mut self, method: &str, parameters: Value) {
        self.calls += 1;
        let mut call = json!({ "id": self.calls, "method": method, "params": parameters });
        if self.session.is_string() {
            call["sessionId"] = self.session.clone();
        }
        // If it has gone, `receive` says why.
        let _ = self.process.stdin.as_ref().unwrap().write_all(format!("{call}\0").as_bytes());
    }

    pub fn call(&mut self, method: &str, parameters: Value) -> Value {
        self.send(method, parameters);
        loop {
            let mut message = self.receive();
            if message["id"] == self.calls {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }

    /// The value of a script, once the page has settled.
    #[track_caller]
    pub fn run(&mut self, script: &str) -> Value {
        let frame = "await new Promise(requestAnimationFrame);".repeat(3);
        let expression = format!("(async () => {{ {frame} return {script}; }})()");
        let parameters =
            json!({ "expression": expression, "awaitPromise": true, "returnByValue": true });
        let mut result = self.call("Runtime.evaluate", parameters);
        assert!(result["exceptionDetails"].is_null(), "{script}: {result}");
        result["result"]["value"].take()
    }

    /// The text of each element that matches.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let script = format!(
            "[...document.querySelectorAll({selector:?})].map((it) => it.textContent.trim())"
        );
        serde_json::from_value(self.run(&script)).unwrap()
    }

    /// A point of the first element that matches, if nothing hides it there.
    pub fn place(&mut self, selector: &str) -> Option<[f64; 2]> {
        let script = format!(
            "((it, box = it.getBoundingClientRect(), at = [box.x + box.width / 2, box.y + 8]) =>
                it.contains(document.elementFromPoint(...at)) ? at : null)(document.querySelector({selector:?}))"
        );
        serde_json::from_value(self.run(&script)).unwrap()
    }

    fn mouse(&mut self, selector: &str, kinds: &[&str]) {
        let [x, y] = self.place(selector).unwrap_or_else(|| panic!("{selector} does not show"));
        for &kind in kinds {
            let button = if kind == "mouseMoved" { "none" } else { "left" };
            let event = json!({ "type": kind, "x": x, "y": y, "button": button, "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    pub fn point(&mut self, selector: &str) {
        self.mouse(selector, &["mouseMoved"]);
    }

    pub fn click(&mut self, selector: &str) {
        self.mouse(selector, &["mouseMoved", "mousePressed", "mouseReleased"]);
    }

    /// Takes the names of keys, with spaces between them.
    pub fn press(&mut self, keys: &str) {
        for key in keys.split(' ') {
            let (code, text) = match key {
                "Tab" => (9, ""),
                "Enter" => (13, "\r"),
                _ => (0, ""),
            };
            for kind in ["keyDown", "keyUp"] {
                let event = json!({ "type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text });
                self.call("Input.dispatchKeyEvent", event);
            }
        }
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        let size =
            json!({ "width": width, "height": height, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", size);
    }

    /// The page has asked for nothing but itself, and has had no error, log entry or dialog.
    #[track_caller]
    pub fn assert_quiet(&mut self) {
        self.run("0");
        let is_noise = |event: &&Value| match event["method"].as_str().unwrap_or_default() {
            "Network.requestWillBeSent" => {
                let url = event["params"]["request"]["url"].as_str().unwrap();
                !url.ends_with("/page.html") && url != "data:,"
            }
            "Runtime.exceptionThrown" | "Log.entryAdded" | "Page.javascriptDialogOpening" => true,
            _ => false,
        };
        assert_eq!(self.events.iter().find(is_noise), None);
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.session = Value::Null;
        self.send("Browser.close", json!({}));
        // The pipe closes once it has left its profile alone.
        while self.messages.recv_timeout(Duration::from_secs(10)).is_ok() {}
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
