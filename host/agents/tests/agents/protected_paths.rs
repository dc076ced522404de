//! Tests the protected paths that the agents declare.

use hitl_agents::{list_home_variables, list_protected_paths};

#[test]
fn the_settings_of_every_agent_are_protected() {
    let paths = list_protected_paths();
    let actual: Vec<_> = paths.iter().map(|path| (path.name, path.work_directories)).collect();
    let expected: [(&str, &[&str]); 6] = [
        (".dsh", &[]),
        (".claude", &["plans", "worktrees"]),
        (".claude.json", &[]),
        (".mcp.json", &[]),
        (".codex", &["worktrees"]),
        (".gemini", &["tmp"]),
    ];
    assert_eq!(actual, expected);
    let variables: Vec<_> = list_home_variables().collect();
    assert_eq!(variables, ["DSH_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME"]);
}
