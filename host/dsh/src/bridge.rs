//! Defines the messages between the module and JavaScript: the jobs that JavaScript starts, and the
//! requests that a job sends back.
//!
//! `Tsify` writes these types to `dist/host.d.ts`, from which `js/bridge.d.ts` types the other side.

mod call;
mod command;
mod file;
mod http;
mod plan;

pub use self::{call::*, command::*, file::*, http::*, plan::*};

use hitl_gate::config::JsHandle;
use serde::{Deserialize, Serialize};
use std::marker::PhantomData;
use tsify::Tsify;

/// An asynchronous task that JavaScript starts with `Engine.runJob`.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Job {
    /// Evaluates a tool call, and waits for a reviewer if it needs one.
    ReviewCall(Invocation<CallInput, CallDecision>),
    /// Returns the reason to refuse an approved edit whose files have changed.
    RecheckFiles(Invocation<ApprovedCall, Option<String>>),
    /// Voids the approval of a call that did not run, and returns the note for its result.
    HandleFailedCall(Invocation<FailedCall, Option<String>>),
    /// Takes a `Call` as JSON, and returns the reason to refuse it if a deny rule now matches.
    RecheckRules(Invocation<String, Option<String>>),
    FindDeniedPaths(Invocation<SearchResult, Vec<String>>),
    /// Returns no result if `resolvePlanTool` has already supplied it.
    ReviewPlan(Invocation<PlanInput, Option<PlanToolResult>>),
    ResumePlanReview(Invocation<PlanSessionInfo, ()>),
    RunSlashCommand(Invocation<SlashCommand, SlashCommandResult>),
    ServeHttp(Invocation<RequestHead, ()>),
    ServeSocket(Invocation<SocketUpgrade, ()>),
}

/// A call from a job to one of the callbacks that JavaScript started it with. List a new variant, or
/// a job's first use of an existing one, in `CallbackNamesByJob` in `js/bridge.d.ts`.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum JsRequest<'a> {
    /// Resolves after the given number of milliseconds.
    Sleep(Invocation<u64, ()>),

    LocateFile(Invocation<FileQuery<'a>, FileLocation>),
    /// Reads the file of the last `locateFile`, and fails if it exceeds the given number of bytes.
    ReadFile(Invocation<usize, Option<Binary>>),

    GetSessionContext(Invocation<(), SessionContext>),
    /// Returns true if the file is the plan of a session in plan mode.
    ClaimPlanFile(Invocation<PlanFile<'a>, bool>),
    /// Calls the function of a mount's computed field.
    ComputeField(Invocation<JsHandle, String>),
    /// Resolves when the tool call's signal aborts.
    WaitForAbort(Invocation<(), ()>),

    GetWorkingDirectory(Invocation<(), String>),
    /// Supplies the result of `exit_plan_mode` while the review continues.
    ResolvePlanTool(Invocation<PlanToolResult, ()>),
    AskQuestion(Invocation<Question<'a>, QuestionResponse>),
    LeavePlanMode(Invocation<(), ()>),
    /// Sends the agent a message with the `user` role.
    SteerAgent(Invocation<&'a str, ()>),
    WaitForAgentDisposal(Invocation<(), ()>),
    WaitForPlanModeExit(Invocation<(), ()>),

    /// Returns no bytes at the end of the stream.
    ReadChunk(Invocation<(), Option<Binary>>),
    WriteChunk(Invocation<Binary, ()>),
    WriteHead(Invocation<ResponseHead<'a>, ()>),
    /// Cancels the turn of the agent with the given id.
    StopAgent(Invocation<&'a str, ()>),
}

/// The input of a job or request, and the type of its output. Only `input` is serialized.
#[derive(Serialize, Deserialize, Tsify)]
#[serde(transparent)]
#[tsify(type = "{ input: Input; output: Output }")]
pub struct Invocation<Input, Output> {
    pub input: Input,
    #[serde(skip)]
    output: PhantomData<Output>,
}

impl<Input, Output> Invocation<Input, Output> {
    pub fn new(input: Input) -> Self {
        Self { input, output: PhantomData }
    }
}

/// A placeholder for bytes, which are passed as a `Uint8Array` outside the JSON.
#[derive(Serialize, Tsify)]
#[tsify(type = "Uint8Array")]
pub struct Binary;

#[wasm_bindgen::prelude::wasm_bindgen(typescript_custom_section)]
const JS_HANDLE_DECLARATION: &str = "export type JsHandle = number;";
