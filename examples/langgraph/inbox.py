"""Decides LangGraph's human-in-the-loop interrupts in the hitl inbox, as detached calls."""

import json
import os
import urllib.request
from typing import Any

from langchain.agents.middleware.human_in_the_loop import (
    ActionRequest,
    Decision,
    HITLRequest,
    HITLResponse,
)
from langgraph.types import Interrupt

# Proxies are disabled, since one would receive the token.
OPENER = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def resolve_interrupt(interrupt: Interrupt, thread: str) -> HITLResponse:
    """Waits for a decision on each action. It is idempotent, even after a crash."""
    review: HITLRequest = interrupt.value
    calls = [
        {
            "agent": "LangGraph",
            "sessionId": thread,
            "toolName": action["name"],
            "arguments": action["args"],
            "canEdit": "edit" in config["allowed_decisions"],
        }
        for action, config in zip(review["action_requests"], review["review_configs"], strict=True)
    ]
    calls_by_key = {f"{interrupt.id}:{index}": call for index, call in enumerate(calls)}
    # Submit them all before waiting for one, so that they can be decided in any order.
    for key, call in calls_by_key.items():
        post_call("calls", key, call)
    verdicts = [post_call("calls?wait", key, call) for key, call in calls_by_key.items()]
    return {"decisions": list(map(convert_verdict, review["action_requests"], verdicts))}


def convert_verdict(action: ActionRequest, verdict: dict[str, Any]) -> Decision:
    if not verdict["run"]:
        return {"type": "reject", "message": verdict["message"]}
    if "arguments" in verdict:
        edited_args = verdict["arguments"]
        return {"type": "edit", "edited_action": {"name": action["name"], "args": edited_args}}
    return {"type": "approve"}


def post_call(route: str, key: str, call: dict[str, Any]) -> dict[str, Any]:
    request = urllib.request.Request(
        f"{os.environ['HITL_URL']}/dsh-hitl/{route}",
        data=json.dumps(call).encode(),
        headers={
            "Authorization": f"Bearer {os.environ['HITL_AGENT_TOKEN']}",
            "Content-Type": "application/json",
            "Idempotency-Key": key,
        },
    )
    with OPENER.open(request) as response:
        body: dict[str, Any] = json.load(response)
    return body
