//! `hitl demo`: runs a host and a scripted agent, whose approved calls are executed.

use crate::gate_client::{GateClient, ParsedToolCall};
use crate::terminal::{print_notice, print_text};
use crate::{process, serve, state_dir::StateDir};
use anyhow::{Context, Result};
use hitl_agents::dsh;
use hitl_gate::{Verdict, message::render_verdict};
use hitl_protocol::{Action, Call, Outcome, RefusalCode, SessionId};
use serde_json::{Value, json, value::to_raw_value};
use std::path::{Path, PathBuf};
use std::{fs, io, thread};

const PROJECT_FILES: [(&str, &str); 2] = [
    ("src/retry.py", include_str!("demo/retry.py.txt")),
    ("build/retry.log", "attempt 1 failed\nattempt 2 failed\n"),
];
const PLAN_PATH: &str = "docs/plans/safe-retries.md";
const PLAN_TEXT: &str = include_str!("demo/plan.md");
const BACKOFF_SOURCE: &str = include_str!("demo/retry-backoff.py.txt");

/// Run a demo, with a scripted agent that works in a temporary directory
///
/// Without --state-dir, its rules and decisions are deleted when it exits.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hitl demo --port 0")]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    serve_args: serve::Args,
}

/// A tool name and its arguments.
type ScriptStep = (&'static str, Value);

/// Returns the id and steps of two concurrent sessions, so that the page shows several requests.
fn build_scripts() -> [(&'static str, Vec<ScriptStep>); 2] {
    let build_bash_step =
        |description, command| ("bash", json!({ "command": command, "description": description }));
    let cleanup_steps = vec![
        build_bash_step(
            "Save the failures, then delete the build directory",
            "grep -c failed build/retry.log > failures.txt && rm -r build",
        ),
        build_bash_step("See what is left", "ls -l && wc -l src/retry.py"),
        build_bash_step("Look again", "ls"),
    ];
    let backoff_steps = vec![
        ("write", json!({ "file_path": "src/retry.py", "content": BACKOFF_SOURCE })),
        (
            "edit",
            json!({ "file_path": "src/retry.py", "old_string": "TIMEOUT = 10", "new_string": "TIMEOUT = 30" }),
        ),
    ];
    [("tidy-up", cleanup_steps), ("add-backoff", backoff_steps)]
}

pub fn run_demo(args: &Args, state_path: Option<PathBuf>) -> Result<()> {
    process::find_shell().context("the demo's commands need a shell")?;
    let temporary_directory = tempfile::Builder::new().prefix("hitl-demo-").tempdir()?;
    let project_path = temporary_directory.path().join("project");
    for (path, text) in PROJECT_FILES {
        write_file(&project_path.join(path), text)?;
    }
    let state_path = state_path.unwrap_or_else(|| temporary_directory.path().join("state"));
    let state_dir = StateDir::locate(Some(state_path))?;
    serve::run_host(&args.serve_args, &state_dir, |host_client| {
        print_status(&format!(
            "A scripted agent is working in {}. Press Ctrl-C to stop and remove it.",
            project_path.display()
        ));
        let create_client = || GateClient::new(Some(host_client.clone()), &state_dir);
        for (session_id, steps) in build_scripts() {
            let (client, project_path) = (create_client(), project_path.clone());
            thread::spawn(move || {
                run_script(&client, &project_path, session_id.into(), steps)
                    .unwrap_or_else(print_notice)
            });
        }
        let client = create_client();
        thread::spawn(move || run_plan_script(&client, &project_path).unwrap_or_else(print_notice));
    })
}

/// Submits a plan and, unless it is approved, one revision, so that there are versions to compare.
fn run_plan_script(client: &GateClient, project_path: &Path) -> Result<()> {
    const REVISIONS: [(&str, &str); 4] = [
        ("five attempts or two minutes", "four attempts or one minute"),
        ("<!-- Also delete the old logs under build/. -->\n\n", ""),
        ("- [ ] Remove", "- [ ] Count retries for each endpoint\n- [ ] Remove"),
        ("to all workers on Friday", "to a tenth of the workers on Monday"),
    ];
    let call = Call {
        session_id: "plan-retries".into(),
        cwd: Some(project_path.to_string_lossy().into()),
        agent: Some("demo".into()),
        ..Call::default()
    };
    let revised_text = REVISIONS
        .iter()
        .fold(PLAN_TEXT.to_owned(), |text, (old_text, new_text)| text.replace(old_text, new_text));
    for text in [PLAN_TEXT, &revised_text] {
        write_file(&project_path.join(PLAN_PATH), text)?;
        let verdict = client.review_plan(call.clone(), PLAN_PATH)?;
        if verdict.get_outcome() != Outcome::User {
            return Ok(());
        }
        let message = render_verdict(&verdict).unwrap_or_default();
        print_status(&format!("[{}] Message to the agent: {message}", call.session_id));
        if verdict.is_allowed() {
            break;
        }
    }
    print_status(&format!("[{}] Finished.", call.session_id));
    Ok(())
}

fn run_script(
    client: &GateClient,
    project_path: &Path,
    session_id: SessionId,
    steps: Vec<ScriptStep>,
) -> Result<()> {
    for (tool_name, arguments) in steps {
        let mut call = Call {
            session_id: session_id.clone(),
            tool_name: tool_name.into(),
            arguments: to_raw_value(&arguments)?,
            cwd: Some(project_path.to_string_lossy().into()),
            agent: Some("demo".into()),
            can_edit: true,
            ..Call::default()
        };
        let verdict = client.review_call(call.clone(), dsh::parse_intent)?;
        if verdict.get_outcome() == Outcome::Host
            && verdict.get_refusal_code() != Some(RefusalCode::WouldFail)
        {
            return Ok(());
        }
        if let Some(message) = render_verdict(&verdict) {
            print_status(&format!("[{session_id}] Message to the agent: {message}"));
        }
        if let Verdict::Allow(approval) = verdict {
            call.arguments = approval.arguments.unwrap_or(call.arguments);
            print_status(&format!("[{session_id}] {}", execute_call(call, project_path)?));
        }
    }
    print_status(&format!("[{session_id}] Finished."));
    Ok(())
}

/// Runs the command or writes the file of `call`, and returns a description of the result.
fn execute_call(call: Call, project_path: &Path) -> Result<String> {
    let call = ParsedToolCall::parse(call, dsh::parse_intent)?.build_preview()?;
    if let Some(Action::Command(command)) = &call.action {
        let output =
            process::build_shell_command(&command.line)?.current_dir(project_path).output()?;
        let output_text = String::from_utf8_lossy_owned([output.stdout, output.stderr].concat());
        return Ok(format!("$ {}\n{output_text}", command.line).trim_end().into());
    }
    let change =
        call.get_file_changes().first().context("the call is neither a command nor an edit")?;
    let text = change.after.as_deref().context("the file is not text")?;
    write_file(Path::new(&change.resolved_path), text)?;
    Ok(format!("Wrote {}", change.path))
}

/// Writes `text` to `path`, and creates its parent directories if they do not exist.
fn write_file(path: &Path, text: &str) -> io::Result<()> {
    path.parent().into_iter().try_for_each(fs::create_dir_all)?;
    fs::write(path, text)
}

/// Prints `text` and ignores a write error, so that the demo continues if stdout is closed.
fn print_status(text: &str) {
    let _ = print_text(text);
}
