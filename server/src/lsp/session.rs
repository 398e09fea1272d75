//! The message loop and the LSP lifecycle.
//!
//! It replaces tower-lsp's loop, which ends at a malformed message or a panic, drops messages sent
//! before `initialize` is answered, ignores unknown `$/` requests, and keeps reading after `exit`.

use std::future::poll_fn;
use std::io::{BufReader, Read, Write};
use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::process::ExitCode;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use futures_util::{FutureExt, SinkExt, StreamExt};
use serde::Serialize;
use serde_json::{Value, json};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::sync::oneshot;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tower::Service;
use tower_lsp::jsonrpc::{Error, ErrorCode, Id, Request, Response};
use tower_lsp::{ClientSocket, Loopback, LspService};

use super::framing;
use super::server::Server;

/// How long pending responses may take when the session ends.
const EXIT_GRACE: Duration = Duration::from_millis(500);
const CLIENT_POLL_INTERVAL: Duration = Duration::from_secs(1);
const NOT_INITIALIZED: ErrorCode = ErrorCode::ServerError(-32002);

enum Incoming {
    Message(serde_json::Result<Value>),
    ClientIsGone,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    New,
    Running,
    ShutDown,
}

struct Session {
    service: LspService<Server>,
    phase: Phase,
    incoming: UnboundedSender<Incoming>,
    output: Output,
    handlers: JoinSet<()>,
}

/// Needs a single-threaded runtime, so that handlers start in message order.
pub(super) async fn serve(
    (service, socket): (LspService<Server>, ClientSocket),
    input: impl Read + Send + 'static,
    output: impl Write + Send + 'static,
) -> ExitCode {
    let (incoming, mut inbox) = unbounded_channel();
    start_reading(input, incoming.clone());
    let output = Output::start(output, incoming.clone());
    let (mut calls, mut replies) = Loopback::split(socket);
    let to_client = output.clone();
    tokio::spawn(async move {
        while let Some(call) = calls.next().await {
            to_client.send(&call);
        }
    });

    let mut session =
        Session { service, phase: Phase::New, incoming, output, handlers: JoinSet::new() };
    while let Some(Incoming::Message(message)) = inbox.recv().await {
        match message {
            Err(_) => session.output.send_error(Id::Null, Error::parse_error()),
            Ok(message) if message["method"] == "exit" => break,
            Ok(message) if is_reply(&message) => {
                if let Ok(reply) = serde_json::from_value(message) {
                    _ = replies.send(reply).await;
                }
            }
            Ok(message) => session.handle(message).await,
        }
    }
    _ = timeout(EXIT_GRACE, session.handlers.join_all()).await;
    _ = timeout(EXIT_GRACE, session.output.flushed()).await;
    if session.phase == Phase::ShutDown { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn is_reply(message: &Value) -> bool {
    message.get("method").is_none() && message.get("result").or(message.get("error")).is_some()
}

impl Session {
    async fn handle(&mut self, mut message: Value) {
        let id: Option<Id> =
            message.get("id").and_then(|id| serde_json::from_value(id.clone()).ok());
        let client_process = message["params"]["processId"].as_u64();
        normalize(&mut message);
        let request = serde_json::from_value::<Request>(message).ok();
        let Some(request) = request.filter(|request| !request.method().is_empty()) else {
            return self.output.send_error(id.unwrap_or(Id::Null), Error::invalid_request());
        };
        match (self.phase, request.method(), id) {
            (Phase::New, "initialize", Some(_)) => {
                let response = self.call(request).await.await.map(advertise_type_hierarchy);
                if response.as_ref().is_some_and(Response::is_ok) {
                    self.phase = Phase::Running;
                    client_process.inspect(|&id| self.watch_client(id));
                }
                response.inspect(|response| self.output.send(response));
            }
            (Phase::Running, "textDocument/documentSymbol", Some(id)) => self.outline(id, request),
            (Phase::Running, method, id) => {
                if method == "shutdown" && id.is_some() {
                    self.phase = Phase::ShutDown;
                }
                let (response, output) = (self.call(request).await, self.output.clone());
                self.handlers.spawn(response.map(move |it| _ = it.inspect(|it| output.send(it))));
            }
            (Phase::New, _, Some(id)) => {
                let message = "the server is not initialized".into();
                self.output.send_error(id, Error { code: NOT_INITIALIZED, message, data: None });
            }
            (Phase::ShutDown, _, Some(id)) => self.output.send_error(id, Error::invalid_request()),
            (Phase::New | Phase::ShutDown, _, None) => {}
        }
        while self.handlers.try_join_next().is_some() {}
    }

    /// Editors ask after each key. tower-lsp would first make a tree of JSON values, which for a
    /// large file takes longer than all the rest.
    fn outline(&mut self, id: Id, request: Request) {
        let (server, output) = (self.service.inner().clone(), self.output.clone());
        let params = serde_json::from_value(request.into_parts().2.unwrap_or_default());
        self.handlers.spawn(async move {
            match params.map_err(|error| Error::invalid_params(error.to_string())) {
                Ok(params) => output.reply(id, server.outline(params).await),
                Err(error) => output.send_error(id, error),
            }
        });
    }

    /// Every request gets a response, and no notification does.
    async fn call(&mut self, request: Request) -> impl Future<Output = Option<Response>> + use<> {
        let id = request.id().cloned();
        _ = poll_fn(|context| self.service.poll_ready(context)).await;
        AssertUnwindSafe(self.service.call(request)).catch_unwind().map(|outcome| match outcome {
            Ok(Ok(Some(response))) => Some(response),
            Ok(Ok(None)) => Some(Response::from_error(id?, Error::method_not_found())),
            Ok(Err(_)) | Err(_) => Some(Response::from_error(id?, Error::internal_error())),
        })
    }

    /// Ends the session when the client exits, even if one of its children keeps our input open.
    /// Does nothing if the process is not visible: in a container, or without `/proc`.
    fn watch_client(&self, process: u64) {
        let entry = Path::new("/proc").join(process.to_string());
        let incoming = self.incoming.clone();
        if entry.exists() {
            tokio::spawn(async move {
                while entry.exists() {
                    sleep(CLIENT_POLL_INTERVAL).await;
                }
                _ = incoming.send(Incoming::ClientIsGone);
            });
        }
    }
}

/// Rewrites messages that clients send but tower-lsp would reject or misread.
fn normalize(message: &mut Value) {
    if message["method"] == "initialized" {
        message["params"] = json!({});
    } else if message["method"] == "shutdown" {
        message.as_object_mut().map(|message| message.remove("params"));
    } else if let Some(Value::Object(workspace)) =
        message.pointer_mut("/params/capabilities/workspace")
        && let Some(diagnostics) = workspace.remove("diagnostics")
    {
        // lsp-types 0.94 leaves the `s` off this key.
        workspace.insert("diagnostic".to_owned(), diagnostics);
    }
}

/// lsp-types 0.94 has the requests, but no field for this capability.
fn advertise_type_hierarchy(response: Response) -> Response {
    let (id, mut result) = response.into_parts();
    if let Ok(result) = &mut result {
        result["capabilities"]["typeHierarchyProvider"] = true.into();
    }
    Response::from_parts(id, result)
}

fn start_reading(input: impl Read + Send + 'static, incoming: UnboundedSender<Incoming>) {
    thread::spawn(move || {
        let mut input = BufReader::new(input);
        while let Some(message) = framing::read(&mut input) {
            _ = incoming.send(Incoming::Message(message));
        }
        _ = incoming.send(Incoming::ClientIsGone);
    });
}

/// Writes on its own thread, so that a slow client does not block the server.
#[derive(Clone)]
struct Output(mpsc::Sender<OutputItem>);

enum OutputItem {
    Message(String),
    Flush(oneshot::Sender<()>),
}

impl Output {
    fn start(
        mut output: impl Write + Send + 'static,
        incoming: UnboundedSender<Incoming>,
    ) -> Output {
        let (sender, items) = mpsc::channel();
        thread::spawn(move || {
            _ = items.into_iter().try_for_each(|item| match item {
                OutputItem::Message(body) => framing::write(&mut output, &body).ok(),
                OutputItem::Flush(ack) => ack.send(()).ok(),
            });
            _ = incoming.send(Incoming::ClientIsGone);
        });
        Output(sender)
    }

    fn send(&self, message: &impl Serialize) {
        let body = serde_json::to_string(message).expect("a message is made of JSON values");
        _ = self.0.send(OutputItem::Message(body));
    }

    fn reply<T: Serialize>(&self, id: Id, result: Result<T, Error>) {
        #[derive(Serialize)]
        struct Success<T> {
            jsonrpc: &'static str,
            result: T,
            id: Id,
        }
        match result {
            Ok(result) => self.send(&Success { jsonrpc: "2.0", result, id }),
            Err(error) => self.send_error(id, error),
        }
    }

    fn send_error(&self, id: Id, error: Error) {
        self.send(&Response::from_error(id, error));
    }

    async fn flushed(&self) {
        let (ack, acked) = oneshot::channel();
        _ = self.0.send(OutputItem::Flush(ack));
        _ = acked.await;
    }
}

#[cfg(test)]
mod tests {
    use std::io;

    use tower_lsp::jsonrpc::Result;

    use super::*;
    use crate::lsp::{Options, runtime, service};

    async fn panic_in_handler(_: &Server) -> Result<()> {
        panic!("planted in a handler")
    }

    async fn panic_in_worker(server: &Server) -> Result<()> {
        server.run(|_| panic!("planted in a worker")).await
    }

    #[test]
    fn panic_becomes_error_response() {
        let ((input, mut to_server), (from_server, output)) =
            (io::pipe().unwrap(), io::pipe().unwrap());
        thread::spawn(|| {
            runtime().block_on(async {
                let service = service(Options::default())
                    .custom_method("test/handler", panic_in_handler)
                    .custom_method("test/worker", panic_in_worker);
                serve(service.finish(), input, output).await
            })
        });
        let mut from_server = BufReader::new(from_server);
        let mut error_of = |method: &'static str, params: Option<Value>| {
            let request = Request::build(method).id(method);
            let request = params.into_iter().fold(request, |it, params| it.params(params));
            framing::write(&mut to_server, &request.finish().to_string()).unwrap();
            framing::read(&mut from_server).unwrap().unwrap()["error"]["code"].as_i64()
        };
        assert_eq!(error_of("initialize", Some(json!({"capabilities": {}}))), None);
        assert_eq!(error_of("test/handler", None), Some(-32603));
        assert_eq!(error_of("test/worker", None), Some(-32603));
        let document = json!({"textDocument": {"uri": "untitled:A"}});
        assert_eq!(error_of("textDocument/diagnostic", Some(document)), None);
    }
}
