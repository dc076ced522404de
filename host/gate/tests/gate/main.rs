//! Tests the gate's public interface. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` vary the property tests.
#![cfg(test)]

mod config;
mod errors;
mod malformed_input;
mod paths;
mod queue;
mod secrets;
mod shell;
mod verdict;

use hitl_gate::config::Config;
use hitl_gate::{
    AgentPath, ComputedValues, EvaluationContext, MountRegistry, PathContext, PendingRequest,
    Policy, PolicyEvaluation, Profile, ValidatedCall,
};
use proptest::test_runner::{Config as ProptestConfig, RngSeed};
use serde_json::Value;
use std::sync::Arc;

/// Returns a configuration with a fixed seed, unless the environment sets one.
fn create_proptest_config(case_multiplier: u32) -> ProptestConfig {
    let default_config = ProptestConfig::default();
    let rng_seed = if default_config.rng_seed == RngSeed::Random {
        RngSeed::Fixed(1)
    } else {
        default_config.rng_seed
    };
    ProptestConfig {
        cases: default_config.cases * case_multiplier,
        rng_seed,
        failure_persistence: None,
        ..default_config
    }
}

fn create_policy(config: Value) -> Policy {
    create_profile_policy(config, Profile::Standalone)
}

fn create_profile_policy(config: Value, profile: Profile) -> Policy {
    let (config, problems) = Config::parse(config, profile);
    assert_eq!(problems, []);
    let switches = config.get_switches();
    let path_context = PathContext {
        home_directory: None,
        protected_paths: Vec::new(),
        agent_paths: vec![AgentPath { name: ".agent", work_directories: &["worktrees"] }],
        resolve_links: None,
    };
    Policy::new(Arc::new(config), profile, Arc::new(path_context), Vec::new(), switches).unwrap()
}

fn prepare_request(
    policy: &Policy,
    id: &str,
    call: ValidatedCall,
) -> (PolicyEvaluation, PendingRequest) {
    let mount =
        MountRegistry::from_config(&policy.config).find_mount_by_name(&call.call().tool_name);
    let context = EvaluationContext { mount, ..EvaluationContext::default() };
    let evaluation = policy.evaluate_call(&call, &context);
    let pending_request =
        PendingRequest::new(id.into(), call, &evaluation, policy, &context, &ComputedValues::new());
    (evaluation, pending_request)
}

fn parse_call(call: &Value) -> ValidatedCall {
    ValidatedCall::parse(call.to_string().as_bytes()).unwrap()
}

fn create_command_call(line: &str) -> ValidatedCall {
    parse_call(&serde_json::json!({
        "sessionId": "s",
        "toolName": "bash",
        "arguments": { "command": line },
        "action": { "command": { "line": line, "shell": "bash", "cwd": "/project" } },
    }))
}
