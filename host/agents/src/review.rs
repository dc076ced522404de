//! Runs the preview, submit and recheck loop for edits and plans.
//!
//! An approval is valid only for the files that the reviewer saw. They are read again after each
//! approval. If one has changed, the approval is stale, and the call is resubmitted in a new round.

mod rewrite;

use crate::reader::{FileReader, read_edit_snapshots, read_snapshot, read_snapshots};
use crate::{Adapter, Edit, FileSnapshot, PreviewError};
use hitl_gate::{Approval, Refusal, Verdict, VoidReason, message::Language};
use hitl_protocol::{Action, Call, Outcome, Plan, RequestId};
use serde_json::value::RawValue;
use std::fmt::Display;

/// The connection to the host, for one call.
#[expect(async_fn_in_trait, reason = "each platform polls these futures on one thread")]
pub trait Submitter {
    /// Ends the review without a verdict. After the first round, it becomes a refusal instead.
    type Error: Display;

    /// Receives each round's files after they are screened and before they are previewed. `files` is
    /// empty for a plan, and `stale_approval` is `None` in the first round.
    async fn begin_round(&mut self, _files: &[FileSnapshot], _stale_approval: Option<&Approval>) {}

    /// Returns a refusal if a deny rule covers one of the call's paths. It precedes every preview,
    /// whose errors would reveal a denied file's content. It is not called for a plan.
    async fn screen_paths(&mut self, is_resubmission: bool)
    -> Result<Option<Verdict>, Self::Error>;

    /// Submits `call` and waits for its verdict. A refusal that has the id of `stale_approval` is
    /// assumed to include the reviewer's input from that approval.
    async fn submit_call(
        &mut self,
        call: Call,
        stale_approval: Option<&Approval>,
    ) -> Result<Verdict, Self::Error>;

    /// Reports that the agent receives `refusal` instead of the approval of request `id`.
    fn report_void(&self, id: &RequestId, refusal: &Refusal);

    /// Returns the language of the message that voids a plan's approval.
    fn get_language(&self) -> Language {
        Language::default()
    }
}

/// A tool call to review.
pub struct CallSubject<'a, R> {
    pub reader: &'a R,
    /// The call, with a resolved `cwd`.
    pub call: &'a Call,
    /// With `None`, `call` is submitted unchanged, and a change to the files in its own action voids its approval.
    pub edit: Option<&'a dyn Edit>,
    /// Parses rewritten arguments in order to verify them. `None` if the platform cannot rewrite arguments.
    pub adapter: Option<Adapter>,
    /// If false, an edit that cannot be previewed is submitted with no action.
    pub refuses_on_preview_error: bool,
}

/// A plan file to review.
pub struct PlanSubject<'a, R, P> {
    pub reader: &'a R,
    /// The call to submit, without its action.
    pub call: &'a Call,
    /// The plan's path as the agent gave it, relative to `call.cwd`.
    pub path: &'a str,
    /// Converts the file to a plan, with [`crate::plan::parse_plan`] and any checks that the platform adds.
    pub parse: P,
}

/// The steps in which the reviews of calls and plans differ.
trait Subject {
    /// The state that was previewed. An approval is stale if a later value differs.
    type State: PartialEq;

    fn get_tool_name(&self) -> &str;

    /// Reads the state after an approval. An error voids the approval without a new round.
    async fn reread_state(&self, submitter: &impl Submitter) -> Result<Self::State, VoidReason>;

    /// Previews the call on `state`, submits it, and waits for its verdict.
    async fn run_round<S: Submitter>(
        &self,
        submitter: &mut S,
        state: &Self::State,
        stale_approval: Option<&Approval>,
    ) -> Result<Verdict, S::Error>;
}

/// Returns the final verdict, given the `verdict` on `reviewed_state`. Resubmits the call while
/// each approval is stale.
///
/// If a later round ends without an approval or a reviewer's decision, its refusal includes the
/// reviewer's input from the stale approval, and that approval is reported as void.
async fn recheck_verdict<T: Subject>(
    subject: &T,
    submitter: &mut impl Submitter,
    mut reviewed_state: T::State,
    mut verdict: Verdict,
) -> Verdict {
    loop {
        let approval = match verdict {
            // A rule's approval does not depend on what a reviewer saw.
            Verdict::Allow(approval) if approval.get_outcome() != Outcome::Rule => approval,
            verdict => return verdict,
        };
        let result = match subject.reread_state(submitter).await {
            Ok(state) if state == reviewed_state => return approval.into(),
            Ok(state) => {
                reviewed_state = state;
                let result = subject.run_round(submitter, &reviewed_state, Some(&approval)).await;
                result.map_err(|error| VoidReason::ResubmitFailed { cause: format!("{error:#}") })
            }
            Err(reason) => Err(reason),
        };
        let refusal = match result {
            Ok(Verdict::Deny(refusal)) if refusal.id.as_ref() == Some(&approval.id) => refusal,
            Ok(Verdict::Deny(refusal)) if refusal.get_outcome() != Outcome::User => {
                refusal.with_reviewer_input(&approval)
            }
            Ok(next_verdict) => {
                verdict = next_verdict;
                continue;
            }
            Err(reason) => approval.to_refusal(subject.get_tool_name(), reason),
        };
        submitter.report_void(&approval.id, &refusal);
        return refusal.into();
    }
}

impl<R: FileReader> CallSubject<'_, R> {
    /// Screens, previews and submits the call, and returns its final verdict. If the call needs
    /// pinning (see [`Edit::needs_pinning`]), an approval has the pinned arguments.
    pub async fn review<S: Submitter>(&self, submitter: &mut S) -> Result<Verdict, S::Error> {
        if let Some(refusal) = submitter.screen_paths(false).await? {
            return Ok(refusal);
        }
        let snapshots = self.read_files().await;
        let verdict = self.run_round(submitter, &snapshots, None).await?;
        Ok(recheck_verdict(self, submitter, snapshots, verdict).await)
    }

    /// Returns the call with a preview of the current files. The caller must screen its paths first.
    pub async fn preview(&self) -> Result<Call, PreviewError> {
        Ok(self.build_preview(&self.read_files().await).await?.call)
    }

    async fn read_files(&self) -> Vec<FileSnapshot> {
        let cwd = self.call.cwd.as_deref();
        match self.edit {
            Some(edit) => read_edit_snapshots(self.reader, edit, cwd, &[]).await,
            None => {
                let changes = self.call.get_file_changes().iter();
                read_snapshots(self.reader, changes.map(|change| &*change.resolved_path), cwd).await
            }
        }
    }

    async fn build_preview(&self, snapshots: &[FileSnapshot]) -> Result<Preview, PreviewError> {
        let (mut call, mut pinned_arguments) = (self.call.clone(), None);
        if let Some(edit) = self.edit {
            match edit.attach_preview(&mut call, snapshots) {
                Err(error) if self.refuses_on_preview_error => return Err(error),
                Ok(()) if edit.needs_pinning(call.get_file_changes()) => {
                    let arguments = self.build_arguments(call.get_file_changes()).await;
                    pinned_arguments = Some(arguments.ok_or(PreviewError::InexactMatch)?);
                }
                Ok(()) | Err(_) => {}
            }
        }
        Ok(Preview { call, pinned_arguments })
    }

    fn build_refusal(&self, error: &PreviewError, stale_approval: Option<&Approval>) -> Refusal {
        let tool_name = self.get_tool_name();
        match stale_approval {
            Some(approval) => {
                approval.to_refusal(tool_name, VoidReason::FileChanged { cause: error.to_string() })
            }
            None => Refusal::new_would_fail(tool_name, error),
        }
    }
}

struct Preview {
    call: Call,
    /// The arguments that produce exactly the preview, if the call's own might not.
    pinned_arguments: Option<Box<RawValue>>,
}

impl<R: FileReader> Subject for CallSubject<'_, R> {
    type State = Vec<FileSnapshot>;

    fn get_tool_name(&self) -> &str {
        &self.call.tool_name
    }

    async fn reread_state(&self, _submitter: &impl Submitter) -> Result<Self::State, VoidReason> {
        Ok(self.read_files().await)
    }

    async fn run_round<S: Submitter>(
        &self,
        submitter: &mut S,
        snapshots: &Self::State,
        stale_approval: Option<&Approval>,
    ) -> Result<Verdict, S::Error> {
        // A path may now resolve to a different file.
        if stale_approval.is_some()
            && let Some(refusal) = submitter.screen_paths(true).await?
        {
            return Ok(refusal);
        }
        submitter.begin_round(snapshots, stale_approval).await;
        let preview = match stale_approval.is_some() && self.edit.is_none() {
            true => Err(PreviewError::StalePreview),
            false => self.build_preview(snapshots).await,
        };
        let Preview { call, pinned_arguments } = match preview {
            Ok(preview) => preview,
            Err(error) => return Ok(self.build_refusal(&error, stale_approval).into()),
        };
        let mut verdict = submit_replacement(submitter, call, stale_approval).await?;
        if let (Verdict::Allow(approval), Some(arguments)) = (&mut verdict, pinned_arguments) {
            approval.arguments = Some(arguments);
        }
        Ok(verdict)
    }
}

impl<R, P, E> PlanSubject<'_, R, P>
where
    R: FileReader,
    P: AsyncFn(&FileSnapshot) -> Result<Plan, E>,
    E: Display,
{
    /// Reads and submits the plan, and returns its final verdict. Returns an error if the file
    /// cannot be reviewed in the first round.
    pub async fn review<S>(&self, submitter: &mut S) -> Result<Verdict, S::Error>
    where
        S: Submitter<Error: From<E>>,
    {
        let plan = self.read_plan().await?;
        let verdict = self.run_round(submitter, &plan, None).await?;
        Ok(self.recheck(submitter, plan, verdict).await)
    }

    /// Returns the final verdict, given the `verdict` on a `plan` that the caller has submitted or
    /// resumed itself.
    pub async fn recheck(
        &self,
        submitter: &mut impl Submitter,
        plan: Plan,
        verdict: Verdict,
    ) -> Verdict {
        recheck_verdict(self, submitter, plan, verdict).await
    }

    pub async fn read_plan(&self) -> Result<Plan, E> {
        let snapshot = read_snapshot(self.reader, self.path, self.call.cwd.as_deref()).await;
        (self.parse)(&snapshot).await
    }

    /// Returns true if the file still contains `plan`.
    pub async fn is_current(&self, plan: &Plan) -> bool {
        self.read_plan().await.is_ok_and(|current_plan| current_plan == *plan)
    }

    pub fn build_call(&self, plan: &Plan) -> Call {
        Call { action: Some(Action::Plan(plan.clone())), ..self.call.clone() }
    }
}

impl<R, P, E> Subject for PlanSubject<'_, R, P>
where
    R: FileReader,
    P: AsyncFn(&FileSnapshot) -> Result<Plan, E>,
    E: Display,
{
    type State = Plan;

    fn get_tool_name(&self) -> &str {
        &self.call.tool_name
    }

    async fn reread_state(&self, submitter: &impl Submitter) -> Result<Plan, VoidReason> {
        self.read_plan().await.map_err(|error| VoidReason::PlanChanged {
            cause: error.to_string(),
            language: submitter.get_language(),
        })
    }

    async fn run_round<S: Submitter>(
        &self,
        submitter: &mut S,
        plan: &Plan,
        stale_approval: Option<&Approval>,
    ) -> Result<Verdict, S::Error> {
        submitter.begin_round(&[], stale_approval).await;
        submit_replacement(submitter, self.build_call(plan), stale_approval).await
    }
}

/// Submits `call`, with `replaces` set to the id of `stale_approval` if there is one.
async fn submit_replacement<S: Submitter>(
    submitter: &mut S,
    mut call: Call,
    stale_approval: Option<&Approval>,
) -> Result<Verdict, S::Error> {
    if let Some(approval) = stale_approval {
        call.replaces = Some(approval.id.clone());
    }
    submitter.submit_call(call, stale_approval).await
}
