//! A session's start and end as the protocol has them. tower-lsp alone misreads one capability,
//! refuses a `shutdown` with `params: null`, and goes on reading after `exit`.

use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll};

use serde_json::Value;
use tokio::sync::Notify;
use tower::Service;
use tower_lsp::jsonrpc::Request;

pub(super) struct Lifecycle<S> {
    inner: S,
    ending: Arc<Ending>,
}

#[derive(Default)]
pub(super) struct Ending {
    pub(super) exit: Notify,
    is_shut_down: AtomicBool,
}

impl Ending {
    pub(super) fn status(&self) -> ExitCode {
        if self.is_shut_down.load(Ordering::Relaxed) {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        }
    }
}

impl<S> Lifecycle<S> {
    pub(super) fn new(inner: S) -> (Lifecycle<S>, Arc<Ending>) {
        let ending = Arc::<Ending>::default();
        (Lifecycle { inner, ending: ending.clone() }, ending)
    }
}

impl<S: Service<Request>> Service<Request> for Lifecycle<S> {
    type Response = S::Response;
    type Error = S::Error;
    type Future = S::Future;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(context)
    }

    fn call(&mut self, request: Request) -> S::Future {
        let request = match (request.method(), request.id()) {
            ("initialize", Some(id)) => {
                let mut params = request.params().cloned().unwrap_or_default();
                // lsp-types 0.94 leaves the `s` off this key.
                if let Some(Value::Object(workspace)) =
                    params.pointer_mut("/capabilities/workspace")
                    && let Some(diagnostics) = workspace.remove("diagnostics")
                {
                    workspace.insert("diagnostic".to_owned(), diagnostics);
                }
                Request::build("initialize").id(id.clone()).params(params).finish()
            }
            ("shutdown", Some(id)) => {
                self.ending.is_shut_down.store(true, Ordering::Relaxed);
                Request::build("shutdown").id(id.clone()).finish()
            }
            ("exit", _) => {
                self.ending.exit.notify_one();
                Request::build("exit").finish()
            }
            _ => request,
        };
        self.inner.call(request)
    }
}
