//! A small blocking client for the real binary, in a folder of its own.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{fs, thread};

use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use crate::folder::Folder;

/// Only a hang takes this long.
const TIMEOUT: Duration = Duration::from_secs(60);

pub(crate) struct Client {
    pub(crate) folder: Folder,
    server: Child,
    stdin: Option<ChildStdin>,
    inbox: Receiver<Value>,
    last_id: u64,
    versions: HashMap<String, i64>,
    /// Everything that the server has sent.
    pub(crate) log: Vec<Value>,
}

impl Client {
    pub(crate) fn start(files: &[(&str, &str)], capabilities: Value) -> Client {
        let mut client = Client::spawn(files, &[]);
        client.initialize(capabilities, Value::Null);
        client
    }

    /// Starts, and opens one file.
    pub(crate) fn opening(name: &str, files: &[(&str, &str)], capabilities: Value) -> Client {
        let mut client = Client::start(files, capabilities);
        client.open(name);
        client
    }

    /// Opens `Toy.td`, which includes the prelude on its first line and then has `text`.
    pub(crate) fn on_target(text: &str, capabilities: Value, mut options: Value) -> Client {
        let mut client = Client::spawn(&[("Toy.td", &format!("include \"tiny.td\"\n{text}"))], &[]);
        options["includeDirs"] = json!([crate::PRELUDE]);
        client.initialize(capabilities, options);
        client.open("Toy.td");
        client
    }

    pub(crate) fn spawn(files: &[(&str, &str)], arguments: &[&str]) -> Client {
        Client::spawn_in(Folder::with(files), arguments)
    }

    pub(crate) fn spawn_in(folder: Folder, arguments: &[&str]) -> Client {
        let mut command = folder.binary();
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let mut stdout = BufReader::new(server.stdout.take().unwrap());
        let (sender, inbox) = mpsc::channel();
        thread::spawn(move || {
            while read_message(&mut stdout).is_some_and(|message| sender.send(message).is_ok()) {}
        });
        let stdin = server.stdin.take();
        let (versions, log) = Default::default();
        Client { folder, server, stdin, inbox, last_id: 0, versions, log }
    }

    pub(crate) fn initialize(&mut self, capabilities: Value, options: Value) {
        let params = json!({
            "rootUri": self.uri(""), "capabilities": capabilities, "initializationOptions": options,
        });
        self.request("initialize", params);
        self.notify("initialized", json!({}));
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path(name)
    }

    /// A name with a scheme is used as the URI.
    pub(crate) fn uri(&self, name: &str) -> String {
        Url::parse(name).unwrap_or_else(|_| Url::from_file_path(self.path(name)).unwrap()).into()
    }

    pub(crate) fn open(&mut self, name: &str) {
        self.open_with(name, &fs::read_to_string(self.path(name)).unwrap());
    }

    pub(crate) fn open_with(&mut self, name: &str, text: &str) {
        self.versions.insert(name.to_owned(), 1);
        let item =
            json!({"uri": self.uri(name), "languageId": "tablegen", "version": 1, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": item}));
    }

    pub(crate) fn edit(&mut self, name: &str, start: (u32, u32), end: (u32, u32), text: &str) {
        *self.versions.get_mut(name).unwrap() += 1;
        let params = json!({
            "textDocument": {"uri": self.uri(name), "version": self.versions[name]},
            "contentChanges": [{"range": range(start, end), "text": text}],
        });
        self.notify("textDocument/didChange", params);
    }

    pub(crate) fn configure(&mut self, settings: Value) {
        let params = json!({"settings": {"tablegen-analyzer": settings}});
        self.notify("workspace/didChangeConfiguration", params);
    }

    /// Sends one notification per file, as a file watcher does.
    pub(crate) fn notify_changed(&mut self, names: &[&str]) {
        for name in names {
            let kind = if self.path(name).exists() { 2 } else { 3 };
            let changes = json!({"changes": [{"uri": self.uri(name), "type": kind}]});
            self.notify("workspace/didChangeWatchedFiles", changes);
        }
    }

    pub(crate) fn document(&self, name: &str) -> Value {
        json!({"textDocument": {"uri": self.uri(name)}})
    }

    pub(crate) fn ask(&mut self, feature: &str, name: &str, at: (u32, u32)) -> Value {
        self.ask_with(feature, name, json!({"position": position(at)}))
    }

    pub(crate) fn ask_with(&mut self, feature: &str, name: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({"uri": self.uri(name)});
        self.request(&format!("textDocument/{feature}"), params)
    }

    pub(crate) fn pull(&mut self, name: &str) -> Vec<String> {
        summary(&self.request("textDocument/diagnostic", self.document(name))["items"])
    }

    /// Waits for the diagnostics of an open document's current version.
    pub(crate) fn pushed(&mut self, name: &str) -> Vec<String> {
        let version = self.versions[name];
        self.wait(|client| client.last_push(name).is_some_and(|push| push["version"] == version));
        summary(&self.last_push(name).unwrap()["diagnostics"])
    }

    /// Waits until the last push for a file is `wanted`.
    pub(crate) fn expect_push(&mut self, name: &str, wanted: &[&str]) {
        self.wait(|client| {
            client.last_push(name).is_some_and(|push| summary(&push["diagnostics"]) == wanted)
        });
    }

    pub(crate) fn last_push(&self, name: &str) -> Option<&Value> {
        self.pushes(name).next_back()
    }

    /// Every push for a file so far.
    pub(crate) fn history(&self, name: &str) -> Vec<Vec<String>> {
        self.pushes(name).map(|push| summary(&push["diagnostics"])).collect()
    }

    fn pushes(&self, name: &str) -> impl DoubleEndedIterator<Item = &Value> {
        let uri = self.uri(name);
        let pushes = self.log.iter().filter(|m| m["method"] == "textDocument/publishDiagnostics");
        pushes.map(|message| &message["params"]).filter(move |params| params["uri"] == uri)
    }

    pub(crate) fn expect_call(&mut self, method: &str) -> Value {
        self.expect_message(|message| message["method"] == method)["params"].take()
    }

    pub(crate) fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"method": method, "params": params}));
    }

    pub(crate) fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.send_request(method, params);
        let mut response = self.response(id);
        assert_eq!(response["error"], Value::Null);
        response["result"].take()
    }

    pub(crate) fn error_code(&mut self, method: &str, params: Value) -> Value {
        let id = self.send_request(method, params);
        self.response(id)["error"]["code"].take()
    }

    pub(crate) fn send_request(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.send(json!({"id": self.last_id, "method": method, "params": params}));
        self.last_id
    }

    pub(crate) fn response(&mut self, id: u64) -> Value {
        self.expect_message(|message| message["id"] == id && message["method"].is_null())
    }

    /// Sends `exit`, and keeps standard input open.
    pub(crate) fn exit_code(&mut self) -> Option<i32> {
        self.notify("exit", Value::Null);
        self.wait_for_exit()
    }

    pub(crate) fn close_stdin(&mut self) {
        self.stdin = None;
    }

    pub(crate) fn wait_for_exit(&mut self) -> Option<i32> {
        while self.inbox.recv_timeout(TIMEOUT).is_ok() {}
        assert_eq!(self.inbox.try_recv(), Err(mpsc::TryRecvError::Disconnected));
        self.server.wait().unwrap().code()
    }

    pub(crate) fn expect_message(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        self.wait(|client| client.log.iter().any(&is_wanted));
        self.log.iter().find(|message| is_wanted(message)).unwrap().clone()
    }

    /// Answers each of the server's requests with `null`.
    fn wait(&mut self, is_done: impl Fn(&Client) -> bool) {
        while !is_done(self) {
            let message = self.inbox.recv_timeout(TIMEOUT);
            let message =
                message.unwrap_or_else(|error| panic!("{error}, after {:#}", json!(self.log)));
            if message["method"].is_string() && !message["id"].is_null() {
                self.send(json!({"id": message["id"], "result": null}));
            }
            self.log.push(message);
        }
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        self.send_body(&message.to_string());
    }

    pub(crate) fn send_body(&mut self, body: &str) {
        self.send_bytes(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    pub(crate) fn send_bytes(&mut self, bytes: &[u8]) {
        self.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

fn read_message(stream: &mut impl BufRead) -> Option<Value> {
    let mut headers = stream.lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let mut body = vec![0; headers.next()?.strip_prefix("Content-Length: ")?.parse().ok()?];
    headers.for_each(drop);
    stream.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}

fn position((line, character): (u32, u32)) -> Value {
    json!({"line": line, "character": character})
}

pub(crate) fn range(start: (u32, u32), end: (u32, u32)) -> Value {
    json!({"start": position(start), "end": position(end)})
}

/// Each diagnostic as `line:column code`, counted from 0.
fn summary(diagnostics: &Value) -> Vec<String> {
    let describe = |diagnostic: &Value| {
        let (start, code) = (&diagnostic["range"]["start"], diagnostic["code"].as_str().unwrap());
        format!("{}:{} {code}", start["line"], start["character"])
    };
    diagnostics.as_array().unwrap().iter().map(describe).collect()
}
