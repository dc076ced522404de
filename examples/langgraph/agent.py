"""A LangGraph agent whose tool calls wait in the hitl inbox. Stop it at any time, and start it again.

pip install -r requirements.txt
export HITL_URL=http://127.0.0.1:3090 HITL_AGENT_TOKEN=$(cat ~/.local/state/hitl/agent-token)
python agent.py my-thread
"""

import sys
from pathlib import Path
from typing import Any, Self

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import tool
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.types import Command

import inbox


@tool
def announce(channel: str, text: str) -> str:
    """Post an announcement. Here, that is a line in announcements.txt."""
    with Path("announcements.txt").open("a", encoding="utf-8") as announcements:
        announcements.write(f"{channel}: {text}\n")
    return f"Posted to {channel}."


class ScriptedModel(BaseChatModel):
    """Stands in for a real model: it makes three calls, then repeats their results."""

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, *_: Any, **__: Any) -> Self:
        return self

    def _generate(self, messages: list[BaseMessage], *_: Any, **__: Any) -> ChatResult:
        results = [message.text for message in messages if isinstance(message, ToolMessage)]
        calls = [
            {"id": name, "name": "announce", "args": {"channel": name, "text": "Version 2 is out."}}
            for name in ("team", "customers", "press")
        ]
        reply = AIMessage("\n".join(results), tool_calls=[] if results else calls)
        return ChatResult(generations=[ChatGeneration(message=reply)])


def main(thread: str) -> None:
    config: RunnableConfig = {"configurable": {"thread_id": thread}}
    with SqliteSaver.from_conn_string("checkpoints.db") as checkpoints:
        gate = HumanInTheLoopMiddleware(interrupt_on={"announce": True})
        agent = create_agent(
            ScriptedModel(), [announce], middleware=[gate], checkpointer=checkpoints
        )
        if not agent.get_state(config).values:
            # "sync" saves the interrupt before it is submitted to the inbox.
            agent.invoke({"messages": [HumanMessage("Announce it.")]}, config, durability="sync")
        while interrupts := agent.get_state(config).interrupts:
            responses = {
                interrupt.id: inbox.resolve_interrupt(interrupt, thread) for interrupt in interrupts
            }
            agent.invoke(Command(resume=responses), config, durability="sync")
        print(agent.get_state(config).values["messages"][-1].text)


if __name__ == "__main__":
    main(sys.argv[1])
